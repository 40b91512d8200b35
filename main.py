"""Start TreeStep: the window or, with --export, the command line."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.export.formats import Painter


def tune_collector() -> None:
    """Modules, scenes and exports are many objects with no cycles: collecting often would only stall them."""
    gc.set_threshold(250_000)
    # Nor is there any point in a last collection, which takes longer than growing most trees.
    atexit.register(gc.freeze)


def start_painter() -> "Painter":
    from gui.desktop.system import check_qt

    check_qt()
    from gui.picture.exports import pictures, start_painting

    start_painting()
    return pictures


def main(arguments: list[str] | None = None) -> int:
    # Installed, this file sits beside `engine` and `gui` inside the treestep package.
    if (home := str(Path(__file__).resolve().parent)) not in sys.path:
        sys.path.insert(0, home)
    # No matrices are multiplied here, and idle BLAS threads spin while the app starts.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    tune_collector()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")

    from engine.command.options import parse
    from engine.errors import InputError

    try:
        options = parse(arguments)
        if options.add_to_menu:
            from engine.command.menu_entry import add_to_menu

            print(add_to_menu())
        elif options.export:
            from engine.command.run import export

            export(options, start_painter)
        else:
            from gui.desktop.system import check_display

            check_display()
            # PySide reads the source of every module that is imported after it, so the large ones go first.
            import engine.command.recipe
            import engine.drawing.graph  # noqa: F401
            from gui.shell.app import run

            return run(options)
    except InputError as error:
        print("treestep:", " ".join(str(error).split()), file=sys.stderr)
        return 2
    except MemoryError:
        print("treestep: There is not enough memory for this table.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
