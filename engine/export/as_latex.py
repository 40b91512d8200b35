"""A handout, or one working, as LaTeX. The tree is drawn by the forest package, so that it can be edited."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from engine.explain.formula import Fraction, Line, Name, Piece, written
from engine.id3.describing import prediction_text, statistics_text
from engine.id3.naming import asked_at, label_of, way_in
from engine.id3.nodes import Status
from engine.id3.tree import Tree
from engine.progress import report
from engine.teaching.blocks import Blanks, Block, Cells, Drawing, Heading, NewPage, Paragraph, Room, Tone
from engine.teaching.handouts import Paper
from engine.wording import shortened, told_apart, weight_text

_MOST_NODES = 40
# Beyond this many characters in a row, a table's cells must wrap.
_WIDEST_TABLE = 75
# Beyond this many rows, it may go on over the page.
_LONGEST_TABLE = 20
_MATHEMATICS = {
    "−": "-",
    "×": r"\times ",
    "log₂": r"\log_2",
    "²": "^2",
    "ln": r"\ln",
    "Σ": r"\sum ",
    "√": r"\surd ",
    "·": r"\cdot ",
}
_TEXT = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"${character}$" for character in "<>|"},
    # In braces they start no optional argument, and join no dash or quotation mark.
    **{character: f"{{{character}}}" for character in "[]*-`'"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\textquotedbl{}",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "−": "$-$",
    "★": r"$\star$",
    "…": r"\dots{}",
}
_PREAMBLE = r"""\documentclass[a4paper,11pt]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{iftex,array,longtable,adjustbox,forest}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\fi
\setlength{\parindent}{0pt}\setlength{\parskip}{5pt}\setlength{\LTleft}{0pt}\setlength{\LTpre}{4pt}\setlength{\LTpost}{4pt}
\setlength{\lineskip}{4pt}\renewcommand{\arraystretch}{1.15}\setcounter{LTchunksize}{500}\raggedright"""
_OTHER_ALPHABETS = (
    r"\IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}[Scale=0.9]}{\setmainfont{Times New Roman}}"
)
_CHINESE = r"\usepackage[scheme=plain]{ctex}"


def as_latex(paper: Paper) -> str:
    body = latex_of(paper.blocks)
    beyond_latin = {character for character in body if ord(character) > 0x17F and character not in "€–—‘’“”"}
    wide = {character for character in beyond_latin if unicodedata.east_asian_width(character) in "WF"}
    lines = ["% !TEX program = xelatex", _PREAMBLE] if beyond_latin else [_PREAMBLE]
    if wide:
        lines.append(_CHINESE)
    if beyond_latin - wide:
        lines.append(_OTHER_ALPHABETS)
    return "\n".join([*lines, r"\begin{document}", body, r"\end{document}", ""])


def latex_of(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def latex_text(text: str) -> str:
    return "".join(_TEXT.get(each, each if each.isprintable() else " ") for each in text)


def _block(block: Block) -> str:
    report()
    match block:
        case Heading(text, level):
            command = ("section*", "subsection*", "subsubsection*", "textit")[level - 1]
            return rf"\{command}{{{latex_text(text)}}}"
        case Paragraph(text, tone):
            return {Tone.PLAIN: "%s", Tone.STRONG: r"\textbf{%s}", Tone.QUIET: r"{\small %s}"}[tone] % latex_text(text)
        case Cells():
            return _table(block)
        case Blanks(prompts):
            return r"\medskip " + r"\quad ".join(
                rf"{latex_text(each)}~\leaders\hrule\hskip 1cm plus 1filll\kern0pt " for each in prompts
            )
        case Room(millimetres):
            return rf"\framebox[\linewidth]{{\rule{{0pt}}{{{millimetres}mm}}}}"
        case Drawing(tree, _):
            return _forest(tree)
        case Line():
            # Inline mathematics, which LaTeX breaks over lines when it is long.
            return f"${written(block, _piece)}$"
        case NewPage():
            return r"\clearpage"


def _piece(piece: Piece) -> str:
    if isinstance(piece, Fraction):
        return rf"\frac{{{_piece(piece.top)}}}{{{_piece(piece.bottom)}}}"
    if isinstance(piece, Name):
        return rf"\mbox{{{latex_text(piece)}}}"
    pattern = "|".join([*_MATHEMATICS, r"(?<=\d)e[-+]\d+", "[A-Za-z]{2,}(?: [a-z]+)*"])
    text = re.sub(pattern, lambda found: _MATHEMATICS.get(found[0]) or rf"\mbox{{{found[0]}}}", piece)
    # A bare comma would be followed by a space.
    return re.sub(r"(?<=\d),(?=\d)", "{,}", text)


def _table(cells: Cells) -> str:
    lengths = [max(map(len, column)) + 3 for column in zip(*cells.rows, strict=True)]
    if cells.is_form:
        lengths = [round(100 * share) for share in cells.form_shares]
    columns, size = ["l"] * len(lengths), ""
    if sum(lengths) > _WIDEST_TABLE:
        lengths = lengths if cells.is_form else [min(length, 33) for length in lengths]
        width = r">{\raggedright\arraybackslash\hspace{0pt}}p{\dimexpr %.3f\linewidth-2\tabcolsep-1pt}"
        columns = [width % (length / sum(lengths)) for length in lengths]
        size = r"\tiny\setlength{\tabcolsep}{1pt}" if sum(lengths) > 2 * _WIDEST_TABLE else r"\small"
    ending = r" \\[7mm] \hline" if cells.is_form else r" \\ \hline"
    heading, *rows = [" & ".join(map(latex_text, row)) for row in cells.rows]
    kind = "longtable" if len(rows) > _LONGEST_TABLE else "tabular"
    start = rf"{{{size}\begin{{{kind}}}{{|{'|'.join(columns)}|}} \hline"
    return "\n".join([start, heading + r" \\ \hline", *(row + ending for row in rows), rf"\end{{{kind}}}}}"])


def _forest(tree: Tree) -> str:
    """The levels that fit; a node with more below it ends in dots."""
    deepest = int(tree.depth[_MOST_NODES]) - 1 if len(tree) > _MOST_NODES else len(tree.levels)

    def lines(node: int) -> Iterator[str]:
        indent, is_shown = "  " * int(tree.depth[node]), tree.depth[node] < deepest
        title = f"{asked_at(tree, node, 40)}?" if tree.is_split[node] else shortened(prediction_text(tree, node), 40)
        title = (
            "open"
            if tree.status(node) == Status.OPEN
            else title + (" …" if tree.is_split[node] and not is_shown else "")
        )
        counts = r" \\ \small ".join(map(latex_text, _figures(tree, node)))
        options = "" if tree.is_split[node] else ", rounded corners"
        if node:
            way = shortened(label_of(*way_in(tree, node)), 30)
            # A node is wider than the label above it, or neighbouring labels would meet.
            options += f", minimum width={0.8 * len(way) + 1:.1f}em"
            way = latex_text(way)
            options += rf", edge label={{node[pos=0.72, fill=white, inner sep=1pt, font=\small]{{{way}}}}}"
        yield rf"{indent}[{{\textbf{{{latex_text(title)}}} \\ \small {counts}}}{options}"
        for child in tree.children(node) if is_shown else ():
            yield from lines(child)
        yield f"{indent}]"

    start = r"\begin{center}\begin{adjustbox}{max width=\linewidth, max totalheight=0.8\textheight}\begin{forest}"
    style = "for tree={draw, align=center, l sep=14mm, s sep=4mm, child anchor=north, parent anchor=south}"
    return "\n".join([start, style, *lines(0), r"\end{forest}\end{adjustbox}\end{center}"])


def _figures(tree: Tree, node: int) -> list[str]:
    """On one line if they are short, and otherwise a class to a line."""
    text, names = statistics_text(tree, node), told_apart(tree.dataset.classes, 30)
    if len(text) <= 44 or not names:
        return [text]
    counts = zip(tree.dataset.classes, tree.statistics[node].tolist(), strict=True)
    return [f"{names[name]}: {weight_text(count)}" for name, count in counts if count]
