"""A worked solution, or a worksheet with the solution as its key, in one self-contained page."""

import base64
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape

from engine.arrays import Array
from engine.data.target import Quantity
from engine.explain.formula import as_html
from engine.explain.narration import after_split, ranked_by, standing
from engine.explain.working import Working, work_out
from engine.id3.candidates import candidates_at
from engine.id3.moves import as_of_step
from engine.id3.naming import rule
from engine.id3.partition import rows_at
from engine.id3.tree import Tree
from engine.progress import report
from engine.project.work import Work
from engine.wording import capitalised, counted, listed

MOST_STEPS, MOST_ROWS, MOST_COLUMNS, MOST_WORKED = 20, 200, 30, 10

_STYLE = """
body { font: 15px/1.5 Inter, system-ui, sans-serif; color: #1b2330; max-width: 52rem;
  margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.4rem; border-bottom: 1px solid #d5dae2 }
h4 { margin: .9rem 0 .1rem; color: #5a6577; font-size: .85rem }
.table { overflow-x: auto } table { border-collapse: collapse; margin: .6rem 0; font-variant-numeric: tabular-nums }
th, td { border: 1px solid #d5dae2; padding: .2rem .7rem; text-align: left } th { background: #f1f4f8 }
img { max-width: 100%; display: block; margin: 1rem auto } .line { margin: .3rem 0 .3rem 2rem; text-indent: -1.5rem }
.term { display: inline-block; white-space: pre; text-indent: 0 } .note { color: #5a6577 }
.fraction { display: inline-flex; flex-direction: column; vertical-align: middle; text-align: center; font-size: .85em;
  line-height: 1.25; margin: .15em .1em } .fraction span + span { border-top: 1px solid }
details { border: 1px solid #d5dae2; border-radius: 8px; padding: .4rem .9rem; margin: .5rem 0; break-inside: avoid }
summary { font-weight: 600; cursor: pointer } .blank { display: inline-block; width: 7rem; border-bottom: 1px solid }
.exercise td { height: 1.8rem; min-width: 7rem } .key { break-before: page; margin-top: 5rem }
"""
_BLANK = '<span class="blank"></span>'


@dataclass(frozen=True)
class _Step:
    number: int
    node: int
    rows: Array
    # The split that was made comes first, then the other candidates, best first.
    workings: list[Working]
    unworked: int


def as_page(work: Work, title: str, picture: Callable[[Tree], bytes], *, worksheet: bool) -> str:
    """`picture` draws a tree as SVG."""
    tree = work.grown
    title = title or f"Predicting {tree.dataset.target.name} with ID3"
    steps = [_step(tree, number, node) for number, node in enumerate(tree.steps[:MOST_STEPS].tolist(), 1)]
    parts = [f"<h1>{escape(title)}</h1>", *_data(work)]
    if work.procedure.pruning:
        parts.append(_note(f"The splits given are those that {work.procedure.pruning.method} pruning kept."))
    if len(tree.steps) > MOST_STEPS:
        parts.append(_note(f"The tree has {len(tree.steps):,} steps. Only the first {MOST_STEPS} are given here."))
    if worksheet:
        parts += [part for step in steps for part in _exercise(tree, step)]
        parts.append('<h2>The tree</h2><p>Draw the tree that these steps give.</p><h1 class="key">Answer key</h1>')
    for step in steps:
        report(step.number / len(steps))
        parts += _solution(tree, step, picture)
    parts += ["<h2>The tree</h2>", f"<p>{escape(standing(tree))}</p>", _image(picture(tree), "The tree")]
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
    return (
        f'<!doctype html>\n<html lang="en"><head>{head}<style>{_STYLE}</style></head>\n<body>\n'
        + "\n".join(parts)
        + "\n</body></html>\n"
    )


def _step(tree: Tree, number: int, node: int) -> _Step:
    rows, asked = rows_at(tree, node), tree.question(node)
    others = [c.question for c in candidates_at(tree, node, rows) if c.question.attribute != asked.attribute]
    workings = [work_out(tree, rows, question) for question in [asked, *others][:MOST_WORKED]]
    return _Step(number, node, rows, workings, len(others) + 1 - len(workings))


def _data(work: Work) -> list[str]:
    dataset = work.grown.dataset
    weights = [dataset.target.weights.attribute] if dataset.target.weights else []
    columns, rows = (
        [*dataset.attributes[:MOST_COLUMNS], *weights, dataset.target.attribute],
        dataset.rows[:MOST_ROWS].tolist(),
    )
    cells = [[str(row + 1), *(column.show(column.values[row]) for column in columns)] for row in rows]
    parts = ["<h2>The table</h2>", _table([["#", *(column.name for column in columns)], *cells])]
    if len(dataset.rows) > MOST_ROWS or len(dataset.attributes) > MOST_COLUMNS:
        whole = f"{counted(len(dataset.rows), 'row')} and {len(dataset.attributes) + 1:,} columns"
        parts.append(_note(f"Shown: {len(rows)} rows and {len(columns)} columns, of {whole}."))
    return parts + [_note(note) for note in work.notes]


def _where(tree: Tree, step: _Step, *, discreet: bool = False) -> str:
    """`discreet` gives rows by number where it can: their rule is the answer to an earlier step."""
    count, which = len(step.rows), f"all {len(step.rows):,} rows"
    numbers = listed([str(row + 1) for row in step.rows.tolist()], count) if count <= 30 else ""
    if step.node and numbers and discreet and tree.sizes[0] <= MOST_ROWS:
        which = f"the node with rows {numbers}"
    elif step.node:
        which = f"the {counted(count, 'row')} where {rule(tree, step.node)}" + (f" (rows {numbers})" if numbers else "")
    return f"<p>Take {escape(which)}.</p>"


def _exercise(tree: Tree, step: _Step) -> list[str]:
    measure, summary = tree.measure, "Rows and mean" if isinstance(tree.target, Quantity) else "Class counts"
    go_on = f"<p>Whatever you found, go on by splitting on {escape(step.workings[0].title)}.</p>"
    # In the order of the columns: the order of the ranking would give the answer away.
    titles = [working.title for working in sorted(step.workings, key=lambda working: working.question.attribute)]
    heading = [
        "Split on",
        f"{summary} in each branch",
        f"Weighted {measure.impurity.name}",
        capitalised(measure.score_name),
    ]
    return [
        f"<h2>Step {step.number}</h2>",
        _where(tree, step, discreet=True),
        f"<p>{summary}: {_BLANK} &nbsp; The node's {measure.impurity.name}: {_BLANK}</p>",
        _table([heading, *([title, "", "", ""] for title in titles)], "exercise"),
        f"<p>The split with the highest {ranked_by(tree)}: {_BLANK}</p>",
        *_charges(tree, step),
        *([go_on] if tree.is_forced[step.node] else []),
    ]


def _charges(tree: Tree, step: _Step) -> list[str]:
    if not tree.rules.charge:
        return []
    candidates = sorted(
        candidates_at(tree, step.node, step.rows)[:MOST_WORKED], key=lambda each: each.question.attribute
    )
    charges = [
        f"{tree.dataset.attributes[each.question.attribute].name} {tree.measure.show(each.charge)}"
        for each in candidates
    ]
    return [_note(f"Each column is charged for the splits that it offers: {', '.join(charges)}.")]


def _solution(tree: Tree, step: _Step, picture: Callable[[Tree], bytes]) -> list[str]:
    measure, so_far = tree.measure, as_of_step(tree, step.number)
    node = so_far.find(tree.key(step.node)) or 0
    ranking = sorted(step.workings, key=lambda working: -round(working.score / (working.before or 1), 12))
    heading = ["Split on", f"Weighted {measure.impurity.name}", capitalised(measure.score_name)]
    parts = [
        f"<h2>Step {step.number}</h2>",
        _where(tree, step),
        _table([heading, *([w.title, measure.show(w.after), measure.show(w.score)] for w in ranking)]),
        *([_note(f"{counted(step.unworked, 'more column')} with lower scores.")] if step.unworked else []),
        *_charges(tree, step),
        f"<p><b>{escape(after_split(so_far, node, who='we'))}</b></p>",
        _image(picture(so_far), f"The tree after step {step.number}"),
    ]
    for working in ranking:
        parts += [f"<details open><summary>{escape(working.title)}</summary>", _table(working.table())]
        for line in working.lines:
            if line.heading:
                parts.append(f"<h4>{line.heading}</h4>")
            parts.append(f'<p class="line">{as_html(line)}</p>')
        parts.append("</details>")
    return parts


def _table(rows: Sequence[Iterable[str]], style: str = "") -> str:
    def row(cells: Iterable[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return (
        f'<div class="table {style}"><table>{row(rows[0], "th")}{"".join(row(r, "td") for r in rows[1:])}</table></div>'
    )


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def _image(svg: bytes, description: str) -> str:
    return f'<img alt="{description}" src="data:image/svg+xml;base64,{base64.b64encode(svg).decode()}">'
