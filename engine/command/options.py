"""The options of the command line. Nothing heavy is imported, so --help is instant."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from engine.errors import MAX_VERSIONS, InputError
from engine.version import VERSION


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _within(kind: type, low: float, high: float = 2**31 - 2) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            span = f"from {low} to {high}" if high < 1e9 else f"of at least {low}"
            raise argparse.ArgumentTypeError(f"{text!r} is not a {'whole number' if kind is int else 'number'} {span}")
        return value

    return convert


def _separator(text: str) -> str:
    named = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "pipe": "|", "space": " ", "spaces": " "}
    if len(separator := named.get(text, text)) != 1 or not separator.isascii() or separator in '"\r\n':
        raise argparse.ArgumentTypeError(f"{text!r} is not one plain character, tab or spaces")
    return separator


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = _Parser(prog="treestep", description="Grow an ID3 decision tree, in a window or straight to files.")
    many: dict[str, Any] = {"action": "append", "default": []}
    column: dict[str, Any] = {**many, "metavar": "COLUMN"}
    switch: dict[str, Any] = {"action": "store_true"}
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a table, or a .treestep project")
    add("--sample", metavar="NAME", help="a built-in table in place of FILE, such as tennis or iris")
    add("--export", metavar="OUT", **many, help="write OUT and open no window; the suffix picks the format, - prints")
    add("--add-to-menu", **switch, help="add TreeStep to the desktop's application menu")
    add("--version", action="version", version=f"TreeStep {VERSION}")

    add = parser.add_argument_group("reading").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header", type=_within(int, 0), metavar="LINE", help="the line with the column names; 0 for none")
    add("--separator", type=_separator, metavar="CHAR", help="one character, tab or spaces")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--missing", metavar="WORD", **many, help="another value that means missing")
    add("--dates", choices=("day-first", "month-first"), help="settle dates such as 01/02/2024")
    add("--decimal", choices=("point", "comma"), help="settle numbers such as 1,234")

    add = parser.add_argument_group("columns").add_argument
    add("--target", **column, help="the column to predict, by default the last; repeat it for a tree for each")
    add("--weight", metavar="COLUMN", help="each row counts this much: a number of repeats, or a survey weight")
    add("--ignore", **column, help="set a column aside")
    add("--use", **column, help="bring a column back")
    add("--categorical", **column, help="read a column of numbers as categories, or a target as classes")
    add("--all-categorical", **switch, help="read every column as categories")
    add("--numeric", **column, help="read a column as numbers, or a target as a quantity; other cells count as missing")
    add("--bins", type=int, metavar="N", help="cut numeric columns into N bins and use them as categories")
    add("--target-bins", type=int, metavar="N", help="cut a numeric target into N classes")
    add(
        "--target-edge",
        metavar="X",
        **many,
        help="cut a numeric target here; repeatable",
    )
    add("--equal-count", **switch, help="make bins of equal count, not of equal width")

    add("--positive", metavar="CLASS", help="the class of interest: nodes give its rate, and --best keeps it in sight")

    add = parser.add_argument_group("preparing").add_argument
    add("--split-ticks", **column, help="a yes/no column for each option; with --target COLUMN, a tree for each")
    add("--merge", nargs="+", metavar=("COLUMN NEW", "VALUE"), **many, help="give values one new name; '' for missing")
    add("--where", nargs="+", metavar=("COLUMN", "VALUE"), **many, help="keep only the rows with these values")
    add("--between", nargs=3, metavar=("COLUMN", "LOW", "HIGH"), **many, help="keep only the rows in this range")
    add("--replace", type=Path, metavar="FILE", help="grow a project's tree again on a newer table")
    add("--match", nargs=2, metavar=("THEIRS", "OURS"), **many, help="a column that another file has renamed")

    add = parser.add_argument_group("growing").add_argument
    measures = "gain", "gain-ratio", "gini", "accuracy", "variance", "deviation"
    add("--criterion", choices=measures, help="how splits are scored (gain, or variance for a quantity)")
    add("--levels", type=_within(int, 0), metavar="N", help="stop after N levels of splits")
    add("--min-rows", type=_within(int, 1), metavar="N", help="do not split a node with fewer rows")
    add("--min-gain", type=_within(float, 0), metavar="X", help="do not split for a lower score")
    add("--split-at-no-gain", **switch, help="keep splitting at no gain, as the textbook algorithm does")
    add("--yes-no", **switch, help="ask about one category against the rest")
    add("--groups", **switch, help="split categories into the best two groups")
    add(
        "--order",
        nargs="+",
        metavar=("COLUMN", "VALUE"),
        **many,
        help="the order of a column's categories; with no values, none",
    )
    add("--min-leaf", type=_within(int, 1), metavar="N", help="leave no branch with fewer rows")
    add("--max-leaves", type=_within(int, 1), metavar="N", help="stop at N leaves, taking the most useful splits first")
    add("--best-first", **switch, help="take the most useful split anywhere, and not level by level")
    add("--force", nargs=2, metavar=("NODE", "COLUMN"), **many, help="split that node on that column")
    add(
        "--threshold",
        nargs=2,
        metavar=("NODE", "VALUE"),
        **many,
        help="the threshold of a forced split; or several, as 30;50",
    )
    add("--finish", **switch, help="grow the open nodes of a project too")

    add = parser.add_argument_group("judging").add_argument
    add("--best", **switch, help="the smallest tree that cross-validates as well as any")
    add("--prune-cost-complexity", **switch, help="prune to the best size, with no change to the questions")
    add("--validation", type=Path, metavar="FILE", help="prune against the rows of this file")
    add("--prune", **switch, help="prune as C4.5 does, or a quantity by cost-complexity")
    add("--prune-reduced-error", **switch, help="prune on validation rows, a quarter of the training rows")
    add("--folds", type=_within(int, 2), metavar="K", help="cross-validate all that made the tree")
    add("--test", type=Path, metavar="FILE", help="test on the rows of this file")
    add("--test-share", type=_within(float, 0, 0.9), metavar="X", help="hold out this share of the rows to test on")
    add("--seed", type=_within(int, 0), metavar="N", help="picks the rows that are held out, and the folds (1)")
    add("--predict", type=Path, metavar="FILE", help="predict every row of this file; export to a .csv or .xlsx")
    add("--cutoff", type=_within(float, 0, 1), metavar="X", help="predict --positive where its rate is at least this")
    costs = "MISS", "FALSE_ALARM"
    add("--costs", nargs=2, type=_within(float, 1e-9, 1e15), metavar=costs, help="set the cut-off from these costs")
    add("--segments", **switch, help="make the .csv or .xlsx the table of leaves")
    add("--rows", type=_within(int, 0), metavar="NODE", help="make the .csv or .xlsx the rows of that node")

    add = parser.add_argument_group("pictures and pages").add_argument
    add("--scale", type=_within(float, 1, 8), default=2.0, metavar="X", help="times screen resolution (2)")
    add("--size", choices=("slide", "slide-4-3", "page"), help="fill a 16:9 or 4:3 slide, or an A4 page")
    add("--whole", **switch, help="draw as much of the tree as a PNG can hold, whatever its shape")
    add("--plain", **switch, help="for an audience: shares, rows and names, with no entropy or gain")
    add("--name", nargs=2, metavar=("NODE", "TEXT"), **many, help="your own name for a node")
    add("--overview", **switch, help="draw the whole tree as bars, each as wide as its rows")
    add("--regions", nargs="*", metavar="COLUMN", help="draw the rows and regions over two columns, or over one")
    add("--top-down", **switch, help="never turn the tree to make it fit")
    add("--theme", choices=("light", "dark", "print"), default="light", help="print is black and white")
    add("--transparent", **switch, help="leave the background clear")
    add("--left-to-right", **switch, help="draw sideways")
    add("--title", default="", metavar="TEXT", help="a title above the picture or page")
    add("--frames", choices=("step", "level"), help="a PNG, GIF frame or slide for each step or level")
    add("--decimals", type=_within(int, 1, 8), metavar="N", help="of every entropy and gain (3)")
    add("--solution", **switch, help="make the .pdf a worked solution, as an .html or .tex is")
    add("--worksheet", **switch, help="make the .pdf, .html or .tex a worksheet, with no answers")
    add("--key", **switch, help="with --worksheet: its answers")
    add(
        "--versions",
        type=_within(int, 1, MAX_VERSIONS),
        metavar="N",
        help="with --worksheet: N small tables, drawn by --seed",
    )
    add("--ties", **switch, help="let those versions have ties")
    options = parser.parse_args(arguments)
    if options.test and options.test_share:
        parser.error("Give --test or --test-share, not both.")
    if options.target_bins is not None and options.target_edge:
        parser.error("Give --target-bins or --target-edge, not both.")
    if options.yes_no and (options.groups or options.best):
        parser.error("Give --yes-no without --groups or --best, which group the categories.")
    if (options.best or options.prune_cost_complexity) and (
        options.prune or options.prune_reduced_error or options.validation
    ):
        parser.error("--best and --prune-cost-complexity choose the size by cross-validation: give no other pruning.")
    if options.cutoff is not None and options.costs:
        parser.error("Give --cutoff or --costs, not both.")
    if sum([options.segments, options.rows is not None, options.predict is not None]) > 1:
        parser.error("Give one of --segments, --rows and --predict: each says what the table is to hold.")
    if any(len(words) < 3 for words in options.merge) or any(len(words) < 2 for words in options.where):
        parser.error("Give --merge a column, a new name and its values; and --where a column and its values.")
    if (options.key or options.versions or options.ties) and not options.worksheet:
        parser.error("--key, --versions and --ties go with --worksheet.")
    if options.solution and options.worksheet:
        parser.error("Give --solution or --worksheet, not both. A worksheet's solution is its --key.")
    if options.top_down and options.left_to_right:
        parser.error("Choose one of --top-down and --left-to-right.")
    if len(options.regions or ()) > 2 or (options.overview and options.regions is not None):
        parser.error("Give --overview, or --regions with two columns at most.")
    return options
