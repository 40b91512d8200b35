"""Tables that come packed: in a zip, or by gzip, bzip2 or xz."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from typing import Any

from engine.errors import MAX_FILE_BYTES, InputError, check_limit
from engine.progress import report
from engine.wording import listed, quoted

ZIP = b"PK\x03\x04"
PACKED = re.compile(rb"\x1f\x8b|BZh[1-9]1AY&SY|\xfd7zXZ")
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)
# No real table packs smaller than this, and unpacking one that claims to would only waste time and memory.
_MOST_RATIO, _ALWAYS_ALLOWED = 200, 100_000_000
_PIECE, _KEPT_AT_ONCE = 1 << 24, 1 << 28
_NOT_A_TABLE = re.compile(
    r"(?i)__MACOSX/.*|(?:.*/)?(?:\.[^/]*|(?:read ?me|licen[cs]e|index|description)(?:\.txt)?"
    r"|[^/]*\.(?:md|names|info|pdf|docx?|rtf|png|jpe?g|py|r|ipynb|ini))"
)


def most_unpacked(data: bytes) -> int:
    return min(MAX_FILE_BYTES, max(_MOST_RATIO * len(data), _ALWAYS_ALLOWED))


def unpacked(data: bytes) -> bytes:
    """What is large is measured before it is kept, so that a refusal takes no memory."""
    opener: Any = {b"\x1f": gzip.open, b"B": bz2.open}.get(data[:1], lzma.open)
    pieces, size = [], 0
    with opener(io.BytesIO(data)) as file:
        while piece := file.read(_PIECE):
            report()
            size += len(piece)
            if size > most_unpacked(data):
                raise InputError(f"It unpacks to more than {most_unpacked(data):,} bytes, the limit for its size.")
            if size <= _KEPT_AT_ONCE:
                pieces.append(piece)
        if size <= _KEPT_AT_ONCE:
            return b"".join(pieces)
        file.seek(0)
        return bytes(file.read())


def opened_zip(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_limit(sum(entry.file_size for entry in archive.infolist()), most_unpacked(data), "bytes once unpacked")
    return archive


def table_in(archive: zipfile.ZipFile) -> str:
    """The name of its one table."""
    names = [
        each.filename for each in archive.infolist() if each.file_size and not _NOT_A_TABLE.fullmatch(each.filename)
    ]
    if not names:
        raise InputError("It is a zip with no table in it.")
    if len(names) > 1:
        raise InputError(f"It is a zip of several files: {listed([*map(quoted, names)], 8)}. Unpack it, and open one.")
    return names[0]
