"""The command line's --export: grow, write the files, and open no window."""

import errno
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

from engine.command import recipe
from engine.command.preparation import matches_in
from engine.data.attribute import Kind
from engine.data.prepare import NeedsBands
from engine.drawing.options import Frames, Handout, HandoutKind, Picture, Size, Style, Subject, Versions
from engine.errors import InputError
from engine.export import formats
from engine.export.as_text import as_outline
from engine.project.history import History
from engine.project.matching import asked_columns, unmatched
from engine.project.work import Work
from engine.reading.companion import read_companion
from engine.storage.writing import check_writable
from engine.wording import counted, quoted


def export(options: Namespace, get_painter: Callable[[], formats.Painter]) -> None:
    """`get_painter` starts Qt, so it is called only if there is a picture to write."""
    paths = [Path(name) for name in options.export if name != "-"]
    suffixes = {formats.suffix_of(path) for path in paths}
    tables = {"--predict": options.predict, "--segments": options.segments, "--rows": options.rows is not None}
    for option, is_wanted in tables.items():
        if is_wanted and not suffixes.intersection(formats.TABLE_SUFFIXES):
            raise InputError(f"{option} needs a table to write: add --export NAME.csv, or NAME.xlsx.")
    paint = get_painter() if suffixes.intersection(formats.PICTURE_SUFFIXES) else None
    history = recipe.opened(options)
    for each in history.now.each_target:
        _refuse_doubts(each)
    inputs = [path for path in (options.test, options.validation, options.predict, options.replace) if path]
    for path in paths:
        check_writable(path, [*history.sources, *inputs])
    # A project that the options have changed no longer has its saved steps.
    told = [history.now.said] if recipe.is_project(options.file) and not history.now.lesson else []
    history = recipe.grown(options, history)
    work, folds = history.now, []
    for each in work.each_target:
        told += each.notes
        if each.giveaway:
            told.append(each.giveaway.sentence)
        if each.test_problem and options.test:
            raise InputError(each.test_problem)
        if options.folds:
            folds.append(each.cross_validated(options.folds))
    if weight := work.possible_weight:
        told.append(
            f"{quoted(weight)} is used as an ordinary column. If it says how much each row counts, give it as --weight."
        )
    style = Style(sideways=options.left_to_right, may_turn=not options.top_down, plain=options.plain)
    view = Subject.OVERVIEW if options.overview else Subject.CARDS if options.regions is None else Subject.REGIONS
    picture = Picture(
        style,
        options.theme,
        options.transparent,
        options.title,
        options.scale,
        whole=options.whole,
        size=Size(options.size) if options.size else None,
        view=view,
        columns=tuple(map(work.table.named, options.regions or ())),
        frames=Frames(options.frames) if options.frames else None,
        handout=_handout(options),
    )
    for path in paths:
        if formats.suffix_of(path) == ".xlsx" or (formats.suffix_of(path) == ".csv" and any(tables.values())):
            told += _export_table(options, path, history)
        elif paint and formats.suffix_of(path) in formats.PICTURE_SUFFIXES:
            told += formats.export_picture_of_each(path, history, picture, paint, inputs)
        else:
            formats.export_data(path, history, folds)
        if recipe.is_project(path):
            told.append(f"{path.name} holds {formats.project_contents(history)}.")
    if "-" in options.export:
        _print(as_outline(work, folds), sys.stdout)
    _print("".join(f"note: {note}\n" for note in dict.fromkeys(told)), sys.stderr)


def _print(text: str, stream: TextIO | None) -> None:
    """The reader may be `head`, which leaves early. Windows calls that an invalid argument."""
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        # Python would try what is left again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), (stream or sys.stdout).fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise InputError(f"Cannot print the tree. {error.strerror}.") from None


def _handout(options: Namespace) -> Handout | None:
    if not options.worksheet:
        return Handout() if options.solution else None
    seed = 1 if options.seed is None else options.seed
    versions = Versions(options.versions, seed, options.ties) if options.versions else None
    return Handout(HandoutKind.KEY if options.key else HandoutKind.WORKSHEET, versions)


def _export_table(options: Namespace, path: Path, history: History) -> list[str]:
    from engine.export import tables

    work = history.now
    if options.predict:
        table = read_companion(options.predict, work.schema, verbatim=True)
        matches = matches_in(options, work, table)
        for name, candidates in unmatched(work, table.with_names(matches), asked_columns(work)):
            hint = f"If it is {quoted(candidates[0])}, add --match {quoted(candidates[0])} {quoted(name)}."
            raise InputError(f"{table.name} has no column {quoted(name)}. {hint}")
        return tables.export_predictions(path, history, table, matches)
    if options.rows is None:
        tables.export_segments(path, history)
        return []
    if options.rows >= len(work.grown):
        raise InputError(f"There is no node {options.rows}: the tree's nodes are 0 to {len(work.grown) - 1}.")
    return [f"Node {options.rows} has {counted(tables.export_rows(path, history, options.rows), 'row')}."]


def _refuse_doubts(work: Work) -> None:
    """The window can ask; here the message names the option that answers."""
    for field in work.schema.fields:
        if field.doubt and work.settings.used.get(field.attribute.name) is not False:
            is_date = field.attribute.kind == Kind.DATE
            option = "--dates day-first or month-first" if is_date else "--decimal point or comma"
            raise InputError(f"Column {quoted(field.attribute.name)}: {field.doubt} Say which with {option}.")
    if isinstance(work.problem, NeedsBands):
        raise InputError(f"{work.problem} Cut it with --target-bins N, or choose another column with --target.")
    if work.problem:
        raise work.problem
