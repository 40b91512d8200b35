"""An unexpected error goes to the log and to a dialog, and the work is kept."""

import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from engine.version import VERSION
from gui.widgets.dialogs import Dialogs

_MOST_LOG_BYTES = 1_000_000


def catch_errors(log: Path, dialogs: Dialogs, keep_work: Callable[[], object]) -> None:
    seen: set[str] = set()

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        # An error in painting comes again with every paint, the dialog's included.
        if details in seen:
            return
        seen.add(details)
        with suppress(OSError):
            is_long = log.exists() and log.stat().st_size > _MOST_LOG_BYTES
            with log.open("w" if is_long else "a", encoding="utf-8") as file:
                file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} TreeStep {VERSION}\n{details}\n")
        keep_work()
        text = f"Something went wrong inside TreeStep. Your work is still here to save.\n\nThe details are in {log}."
        dialogs.tell(text, problem=True, details=details)

    sys.excepthook = hook
