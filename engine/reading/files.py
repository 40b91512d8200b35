"""Read a table from a file or from pasted text. The content tells the format, not the suffix."""

import os
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from engine.data.table import ReadOptions, Table
from engine.errors import MAX_FILE_BYTES, InputError, cause_of, check_limit
from engine.progress import part, report
from engine.reading import archive, arff, statistical, webpage
from engine.reading.delimited import read_delimited
from engine.reading.foreign import refuse_if_a_document, refuse_if_foreign
from engine.reading.parquet import read_parquet
from engine.reading.records import JSON_SIGNATURE, read_json
from engine.reading.text import as_utf8
from engine.reading.workbook import read_workbook

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = ("xl/", "content.xml")
_MOST_WRAPPINGS = 3


def read_table(source: Path | bytes, options: ReadOptions = ReadOptions()) -> Table:
    """`source` is a file, or pasted text as UTF-8."""
    name = os.fsencode(source.name).decode(errors="replace") if isinstance(source, Path) else "Pasted table"
    try:
        table = _unwrapped(contents(source), options, source) if isinstance(source, Path) else _read(source, options)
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
        raise InputError(cause_of(error, path)) from None


def _unwrapped(data: bytes, options: ReadOptions, path: Path) -> Table:
    for _ in range(_MOST_WRAPPINGS):
        try:
            if archive.PACKED.match(data):
                data = archive.unpacked(data)
            elif data.startswith(archive.ZIP):
                with archive.opened_zip(data) as packed:
                    refuse_if_a_document(packed.namelist())
                    if any(name.replace("\\", "/").startswith(_WORKBOOK_PARTS) for name in packed.namelist()):
                        return read_workbook(data, options)
                    data = packed.read(archive.table_in(packed))
        except archive.DAMAGE as error:
            raise InputError(
                f"It is not a readable workbook or archive; it may be cut off or have a password ({error})."
            ) from None
    if data.startswith(_OLD_WORKBOOK):
        return read_workbook(data, options)
    if reader := statistical.reader_for(data):
        return statistical.read_statistical(data, reader, options, path)
    refuse_if_foreign(data)
    return _read(data, options)


def _read(data: bytes, options: ReadOptions) -> Table:
    if options.sheet is not None:
        raise InputError("It is not a workbook, so it has no sheets.")
    if data.startswith(b"PAR1\x15"):
        return read_parquet(data)

    report(0.05)
    data, encoding = as_utf8(data, options)
    with part(0.2, 1):
        if arff.SIGNATURE.match(data):
            table = arff.read_arff(data)
        elif JSON_SIGNATURE.match(data):
            table = read_json(data)
        elif webpage.SIGNATURE.match(data):
            table = webpage.read_webpage(data.decode(), options)
        else:
            table = read_delimited(data, options)
    notes = table.notes
    # A few accented letters fit several code pages, so the user should know which was taken.
    if not (options.encoding or options.code_page) and not encoding.startswith("utf"):
        notes = (f"Read as {encoding} text. If letters look wrong, choose another encoding.", *notes)
    return replace(table, notes=notes, options=replace(table.options, encoding=encoding))
