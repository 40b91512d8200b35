"""A handout as one self-contained page."""

import base64
from collections.abc import Callable, Iterable
from html import escape

from engine.explain.formula import Answer, Fraction, Line, Piece, written
from engine.id3.tree import Tree
from engine.progress import report
from engine.teaching.blocks import Blanks, Block, Cells, Drawing, Heading, NewPage, Paragraph, Room
from engine.teaching.handouts import Paper

_STYLE = """
body { font: 15px/1.5 Inter, system-ui, sans-serif; color: #1b2330; max-width: 52rem;
  margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2rem; border-bottom: 1px solid #d5dae2 } h2, h3, h4 { break-after: avoid }
h4 { margin: .9rem 0 .1rem; color: #5a6577; font-size: .85rem }
.table { overflow-x: auto } table { border-collapse: collapse; margin: .6rem 0; font-variant-numeric: tabular-nums }
th, td { border: 1px solid #d5dae2; padding: .2rem .7rem; text-align: left } th { background: #f1f4f8 }
img { max-width: 100%; display: block; margin: 1rem auto } .line { margin: .3rem 0 .3rem 2rem; text-indent: -1.5rem }
.term { display: inline-block; white-space: pre; text-indent: 0 } .quiet { color: #5a6577 } .strong { font-weight: 600 }
.fraction { display: inline-flex; flex-direction: column; vertical-align: middle; text-align: center; font-size: .85em;
  line-height: 1.25; margin: .15em .1em } .fraction span + span { border-top: 1px solid }
.blanks { display: flex; gap: .6rem; margin-top: 1.4rem } .blanks span { flex: 1; border-bottom: 1px solid }
.form { break-inside: avoid } .form table { width: 100% } .form td { height: 2.6rem }
.form th:nth-child(2) { width: 50% }
.room { border: 1px solid #d5dae2; break-inside: avoid } hr { break-after: page; border: none; margin: 3rem }
"""


def as_html(paper: Paper, picture: Callable[[Tree], bytes]) -> str:
    """`picture` draws a tree as SVG."""
    title = f"<title>{escape(paper.title)}</title>"
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width">{title}<style>{_STYLE}</style>'
    body = "\n".join(_block(block, picture) for block in paper.blocks)
    return f'<!doctype html>\n<html lang="en"><head>{head}</head>\n<body>\n{body}\n</body></html>\n'


def _block(block: Block, picture: Callable[[Tree], bytes]) -> str:
    report()
    match block:
        case Heading(text, level):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Paragraph(text, tone):
            return f'<p class="{tone.name.lower()}">{escape(text)}</p>'
        case Cells(rows, is_form):
            lines = _row(rows[0], "th") + "".join(_row(row, "td") for row in rows[1:])
            return f'<div class="table{" form" if is_form else ""}"><table>{lines}</table></div>'
        case Blanks(prompts):
            return f'<p class="blanks">{"".join(f"{escape(prompt)}<span></span>" for prompt in prompts)}</p>'
        case Room(millimetres):
            return f'<div class="room" style="height: {millimetres}mm"></div>'
        case Drawing(tree, description):
            return (
                f'<img alt="{description}" src="data:image/svg+xml;base64,{base64.b64encode(picture(tree)).decode()}">'
            )
        case Line():
            terms = written(block, _piece, '</span> <span class="term">')
            return f'<p class="line"><span class="term">{terms}</span></p>'
        case NewPage():
            return "<hr>"


def _row(cells: Iterable[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _piece(piece: Piece) -> str:
    if isinstance(piece, Fraction):
        return f'<span class="fraction"><span>{piece.top}</span><span>{piece.bottom}</span></span>'
    return f"<b>{piece}</b>" if isinstance(piece, Answer) else escape(piece)
