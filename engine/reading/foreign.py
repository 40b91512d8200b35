"""Formats that TreeStep knows by sight and does not read."""

import re
from collections.abc import Collection

from engine.errors import InputError

_BY_START = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|RIFF....WEBP": "a picture",
    rb"SQLite format 3": "an SQLite database",
    rb"\x00\x01\x00\x00Standard (?:Jet|ACE)": "an Access database",
    rb"RD[XA][23]\n|X\n\x00\x00\x00[\x02\x03]": "an R data file",
    rb"\x89HDF": "an HDF5 file",
    rb"MATLAB \d": "a MATLAB file",
    rb"ARROW1|FEA1": "a Feather file",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x80[\x04\x05]\x95|\x80[\x02\x03]c": "a Python pickle",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar": "an archive other than zip, gzip, bzip2 or xz",
    rb"\{\\rtf": "a Rich Text document",
    rb"\xff\xff\x00\x00\x03\x00\x00\x00": "a JMP table",
    rb".{40}ASCII SPSS PORT FILE": "an SPSS portable file",
    rb".{0,3}<\?xml.*<Workbook.*office:spreadsheet": "an Excel 2003 XML workbook",
    rb".{0,3}<\?xml(?!.*(?i:<html|<table|<!doctype html))": "an XML document",
}
_BY_MEMBER = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint deck",
    "Index/Document.iwa": "an Apple Numbers or Pages file",
    "project.json": "a TreeStep project, whose name should end in .treestep",
}


def refuse_if_foreign(data: bytes) -> None:
    for pattern, name in _BY_START.items():
        if re.match(pattern, data[:2_000], re.DOTALL):
            raise _refusal(name)


def refuse_if_a_document(members: Collection[str]) -> None:
    for member, name in _BY_MEMBER.items():
        if member in members:
            raise _refusal(name)


def _refusal(name: str) -> InputError:
    return InputError(f"It is {name}, which TreeStep does not read as a table. Save the table as CSV or Excel.")
