"""Another file may call a column by another name. The user says which is which."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from engine.data.recoding import source_of
from engine.data.table import Table
from engine.judge.predict import asked_attributes
from engine.project.work import Work


class Unmatched(NamedTuple):
    """A column that is wanted, and the file's spare ones that it could be, likeliest first."""

    name: str
    candidates: list[str]


def asked_columns(work: Work) -> list[str]:
    trees = [each.grown for each in work.each_target]
    return [tree.dataset.attributes[index].name for tree in trees for index in asked_attributes(tree)]


def unmatched(work: Work, table: Table, wanted: Iterable[str]) -> list[Unmatched]:
    table = work.prepared(table)
    taken = {table.match(name) for name in work.table.names}
    spare = [name for name in table.names if name not in taken]
    lacking = (source_of(name, work.settings.recodings) for name in wanted if not table.match(name))
    return [
        Unmatched(name, _likeliest_first(name, spare))
        for name in dict.fromkeys(lacking)
        if spare and not table.match(name)
    ]


def _likeliest_first(name: str, others: Sequence[str]) -> list[str]:
    return sorted(others, key=lambda other: -SequenceMatcher(None, name.casefold(), other.casefold()).quick_ratio())
