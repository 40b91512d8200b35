"""Read a table from a file or from pasted text. The content tells the format, not the suffix."""

import codecs
import os
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from engine.data.table import ReadOptions, Table
from engine.errors import MAX_FILE_BYTES, InputError, check_limit
from engine.progress import part, report
from engine.reading import arff, webpage
from engine.reading.delimited import read_delimited
from engine.reading.records import JSON_SIGNATURE, read_json, read_parquet

# The UTF forms and the common Windows code pages.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
ENCODINGS = (
    *_UNICODE,
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950"),
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(source: Path | bytes, options: ReadOptions = ReadOptions()) -> Table:
    """`source` is a file, or pasted text as UTF-8."""
    name = os.fsencode(source.name).decode(errors="replace") if isinstance(source, Path) else "Pasted table"
    try:
        table = _read(contents(source) if isinstance(source, Path) else source, options)
    except InputError as error:
        raise InputError(f"Cannot read {name}. {error}") from None
    # Arrow would keep the memory of the blocks, while NumPy asks for more to grow the tree.
    pa.default_memory_pool().release_unused()
    return replace(table, name=name, source=source)


def contents(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError("It is a folder, not a file.")
        check_limit(path.stat().st_size, MAX_FILE_BYTES, "bytes in it")
        with path.open("rb") as file:
            # A pipe or a device does not know its size.
            return file.read() if path.is_file() else file.read(MAX_FILE_BYTES // 8)
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None


def _read(data: bytes, options: ReadOptions) -> Table:
    if data.startswith(_WORKBOOKS):
        from engine.reading.workbook import read_workbook

        return read_workbook(data, options)
    if options.sheet is not None:
        raise InputError("It is not a workbook, so it has no sheets.")
    if data.startswith(b"PAR1\x15"):
        return read_parquet(data)

    report(0.05)
    data, encoding = _as_utf8(data, options)
    with part(0.2, 1):
        if arff.SIGNATURE.match(data):
            table = arff.read_arff(data.decode())
        elif JSON_SIGNATURE.match(data):
            table = read_json(data.decode())
        elif webpage.SIGNATURE.match(data):
            table = webpage.read_webpage(data.decode(), options)
        else:
            table = read_delimited(data, options)
    notes = table.notes
    # A few accented letters fit several code pages, so the user should know which was taken.
    if not (options.encoding or options.code_page) and not encoding.startswith("utf"):
        notes = (f"Read as {encoding} text. If letters look wrong, choose another encoding.", *notes)
    return replace(table, notes=notes, options=replace(table.options, encoding=encoding))


def _as_utf8(data: bytes, options: ReadOptions) -> tuple[bytes, str]:
    encoding = options.encoding
    if encoding is None:
        import chardet

        encoding = chardet.detect(
            data,
            # Plain ASCII has nothing more to tell after its first page, and reading on would double the load time.
            max_bytes=4096 if data.isascii() else len(data),
            include_encodings=_UNICODE if options.code_page else ENCODINGS,
            no_match_encoding=None if options.code_page else "cp1252",
        )["encoding"]
        encoding = encoding or options.code_page
        if encoding is None:
            raise InputError("It is a binary file, not a table in a format that TreeStep knows.")
        if encoding in ("ascii", "utf-8"):
            return data, "utf-8"
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode(), codecs.lookup(encoding).name
    except (UnicodeError, LookupError) as error:
        raise InputError(f"It cannot be read as {encoding} text: {error}.") from None
