"""What the table seems to call for, each with the one click that does it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine.data.ticks import SEVERAL_TICKS
from engine.id3.scores import shares
from engine.project import commands
from engine.project.changes import Change
from engine.project.interest import rare_class, set_interest
from engine.project.preparing import split_ticks
from engine.project.roles import set_weight
from engine.project.work import Work
from engine.reading.tabulate import DOUBTFUL_HEADER, NO_HEADER
from engine.wording import percent, quoted


class Offer(NamedTuple):
    sentence: str
    button: str
    change: Change
    command: Callable[[Work], Work]


def offers_for(work: Work) -> list[Offer]:
    offers, table = [], work.table
    for note, button, line in ((DOUBTFUL_HEADER, "It is data", 0), (NO_HEADER, "It is the names", None)):
        if note in table.notes and table.source is not None and table.lines is not None and not table.edited:
            options = replace(table.options, header=int(table.lines[0]) if line is None else line)
            offers.append(Offer(note, button, Change.READ_AGAIN, partial(commands.read_again, options=options)))
    if name := work.possible_weight:
        sentence = f"Does {quoted(name)} say how much each row counts? For now it is an ordinary column."
        offers.append(Offer(sentence, "Use as weight", Change.ROLE, partial(set_weight, name=name)))
    if names := [field.attribute.name for field in work.schema.set_aside if field.aside == SEVERAL_TICKS]:
        sentence = "Tick-all-that-apply answers can become a yes/no column for each option."
        offers.append(Offer(sentence, "Split them", Change.SPLIT_TICKS, partial(_split_all, names=names)))
    if work.tree and (rare := rare_class(work.tree)):
        rate = percent(float(shares(work.tree.statistics[0]).min()))
        sentence = (
            f"{quoted(work.tree.target.name)} is {quoted(rare)} in only {rate} of the rows, so few leaves will say so."
        )
        offers.append(Offer(sentence, "Show its rate", Change.INTEREST, partial(set_interest, label=rare)))
    return offers


def _split_all(work: Work, names: Sequence[str]) -> Work:
    for name in names:
        work = split_ticks(work, name, as_targets=False)
    return work
