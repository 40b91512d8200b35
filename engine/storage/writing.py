"""Writing files whole or not at all, and never over the user's data."""

import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from engine.data.table import Table
from engine.errors import InputError, cause_of
from engine.progress import monitor, report

# What is too large to hold twice in memory is given as a function that writes it.
Contents = bytes | Callable[[BinaryIO], object]
# A file that must not be written to, or a table that came from one.
Source = Path | Table


class FileStamp(NamedTuple):
    """Differs whenever a file has been written again."""

    number: int
    size: int
    changed: int


def stamp_of(path: Path) -> FileStamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return FileStamp(status.st_ino, status.st_size, status.st_mtime_ns)


def write_file(path: Path, contents: Contents, sources: Iterable[Source] = ()) -> None:
    write_files({path: contents}, sources)


def write_files(files: dict[Path, Contents], sources: Iterable[Source] = ()) -> None:
    """Each is written under a hidden name first. A failure, a kill or Cancel until then changes no file."""
    sources = list(sources)
    scratches: dict[Path, Path] = {}
    try:
        for path in files:
            check_writable(path, sources)
        for path, contents in files.items():
            report()
            target = _real(path)
            scratches[path] = target.with_name(f".treestep-{os.urandom(6).hex()}.part")
            _write(scratches[path], contents)
            if target.exists():
                shutil.copymode(target, scratches[path])
        monitor().commit()
        for path, scratch in scratches.items():
            scratch.replace(_real(path))
    except OSError as error:
        raise InputError(f"Cannot write {path}. {cause_of(error, path)}") from None
    finally:
        for scratch in scratches.values():
            with suppress(OSError):
                scratch.unlink()


def check_writable(path: Path, sources: Iterable[Source]) -> None:
    if not os.path.exists(path):
        return
    if any(_is_file_of(source, path) for source in sources):
        raise InputError(f"Cannot write {path.name}: the data was read from it. Choose another name.")
    if not (path.is_file() and os.access(path, os.W_OK)):
        raise InputError(f"Cannot write {path.name}: it is read-only, or not a file.")


def _is_file_of(source: Source, path: Path) -> bool:
    if isinstance(source, Path):
        return os.path.exists(source) and path.samefile(source)
    if isinstance(source.source, Path):
        return _is_file_of(source.source, path)
    # A project knows only the name of its table's file, which may have moved since.
    return source.name.casefold() in (path.name.casefold(), _real(path).name.casefold())


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _write(path: Path, contents: Contents) -> None:
    with path.open("xb") as file:
        if isinstance(contents, bytes):
            file.write(contents)
        else:
            contents(file)
        file.flush()
        os.fsync(file.fileno())
