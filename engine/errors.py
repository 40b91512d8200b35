"""The one error that is shown to the user as it stands, and the limits that raise it."""

import os
import sys
from pathlib import Path

MAX_FILE_BYTES = 4_000_000_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 250_000_000
MAX_CLASSES = 1_000
MAX_VERSIONS = 100
# Every node holds a count for every class.
MAX_TREE_COUNTS = 250_000_000


class InputError(Exception):
    """Something in the user's file or request is wrong; the message names the cause."""


def cause_of(error: OSError, path: Path) -> str:
    """Windows reports a file that another program holds as one that the user may not touch."""
    if sys.platform == "win32" and isinstance(error, PermissionError) and os.path.isfile(path):
        return "It seems to be open in another program, such as Excel. Close it there, and try again."
    return f"{error.strerror}."


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InputError(f"There are {amount:,} {what}; TreeStep's limit is {limit:,}.")


def check_table_size(rows: int, columns: int) -> None:
    check_limit(columns, MAX_COLUMNS, "columns")
    check_limit(rows, MAX_ROWS, "rows")
    check_limit(rows * columns, MAX_CELLS, "cells")


def check_density(filled: int, rows: int, columns: int) -> None:
    """A small file can scatter its values over a vast table."""
    check_table_size(rows, columns)
    if rows * columns > max(5_000_000, 200 * filled):
        raise InputError(
            f"Its {filled:,} values lie scattered over {rows:,} rows and {columns:,} columns: it is no table."
        )
