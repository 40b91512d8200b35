"""The worked solution: the table, and each step with its candidates, picture and arithmetic."""

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.explain.curve import threshold_curve
from engine.explain.narration import after_split, standing
from engine.explain.threshold_table import threshold_table
from engine.explain.working import each_value_alone, work_out
from engine.id3.candidates import candidates_at
from engine.id3.measures import GAIN
from engine.id3.moves import as_of_step
from engine.id3.naming import rule
from engine.id3.nodes import Status
from engine.id3.partition import rows_at
from engine.id3.questions import Cuts, OneValue, Question
from engine.id3.tree import Tree
from engine.progress import report
from engine.project.work import Work
from engine.teaching.blocks import Block, Cells, Drawing, Heading, Paragraph, Tone, note, working_blocks
from engine.wording import capitalised, counted, listed

MOST_STEPS, MOST_ROWS, MOST_COLUMNS, MOST_WORKED = 20, 200, 30, 10
_MOST_THRESHOLDS = 30


def solution(work: Work) -> list[Block]:
    tree = work.grown
    blocks = [*table_blocks(tree.dataset), *map(note, work.notes)]
    if work.procedure.pruning and (tree.statuses == Status.PRUNED).any():
        blocks.append(note(f"The splits given are those that {work.procedure.pruning.method} pruning kept."))
    if len(tree.steps) > MOST_STEPS:
        blocks.append(note(f"The tree has {len(tree.steps):,} steps. Only the first {MOST_STEPS} are given here."))
    steps = tree.steps[:MOST_STEPS].tolist()
    for number, node in enumerate(steps, 1):
        report()
        blocks += _step(tree, number, node)
    return [*blocks, Heading("The tree"), Paragraph(standing(tree)), Drawing(tree, "The tree")]


def table_blocks(dataset: Dataset) -> list[Block]:
    weights = [dataset.target.weights.attribute] if dataset.target.weights else []
    columns = [*dataset.attributes[:MOST_COLUMNS], *weights, dataset.target.attribute]
    rows = dataset.rows[:MOST_ROWS].tolist()
    cells = [[str(row + 1), *(column.show(column.values[row]) for column in columns)] for row in rows]
    blocks: list[Block] = [Heading("The table"), Cells([["#", *(column.name for column in columns)], *cells])]
    if len(dataset.rows) > MOST_ROWS or len(dataset.attributes) > MOST_COLUMNS:
        whole = f"{counted(len(dataset.rows), 'row')} and {len(dataset.attributes) + 1:,} columns"
        blocks.append(note(f"Shown: {len(rows)} rows and {len(columns)} columns, of {whole}."))
    return blocks


def _step(tree: Tree, number: int, node: int) -> list[Block]:
    rows, asked, measure = rows_at(tree, node), tree.question(node), tree.measure
    candidates = candidates_at(tree, node, rows)
    others = [each.question for each in candidates if each.question.attribute != asked.attribute]
    workings = [work_out(tree, rows, question) for question in [asked, *others][:MOST_WORKED]]
    workings.sort(key=lambda working: -round(working.score / (working.before or 1), 12))
    heading = ["Split on", f"Weighted {measure.impurity.name}", capitalised(measure.score_name)]
    ranking = [[working.title, tree.show(working.after), tree.show(working.score)] for working in workings]
    if measure.is_ratio:
        heading[2:2] = ["Gain", "Split information"]
        for line, working in zip(ranking, workings, strict=True):
            line[2:2] = [tree.show(working.score_by(GAIN)), tree.show(working.split_information)]
    if tree.rules.charge:
        charges = {each.question.attribute: tree.show(each.charge) for each in candidates}
        heading.append("Charge")
        for line, working in zip(ranking, workings, strict=True):
            line.append(charges.get(working.question.attribute, ""))
    blocks: list[Block] = [
        Heading(f"Step {number}"),
        Paragraph(_which_rows(tree, node, rows)),
        Cells([heading, *ranking]),
    ]
    if unworked := len(others) + 1 - len(workings):
        blocks.append(note(f"{counted(unworked, 'more column')} with lower scores."))
    so_far = as_of_step(tree, number)
    blocks.append(Paragraph(after_split(so_far, so_far.find(tree.key(node)) or 0, who="we"), Tone.STRONG))
    blocks.append(Drawing(so_far, f"The tree after step {number}"))
    for working in workings:
        title, *arithmetic = working_blocks(working)
        blocks += [
            title,
            *_thresholds(tree, rows, working.question),
            *_values(tree, rows, working.question),
            *arithmetic,
        ]
    return blocks


def _which_rows(tree: Tree, node: int, rows: Array) -> str:
    if not node:
        return f"Take all {len(rows):,} rows."
    numbers = f" (rows {listed([str(row + 1) for row in rows.tolist()], len(rows))})" if len(rows) <= 30 else ""
    return f"Take the {counted(len(rows), 'row')} where {rule(tree, node)}{numbers}."


def _thresholds(tree: Tree, rows: Array, question: Question) -> list[Block]:
    joins = question.missing_joins_with(1)
    curve = threshold_curve(tree, rows, question.attribute, joins) if isinstance(question, Cuts) else None
    if curve is None:
        return []
    table = threshold_table(tree, curve, _MOST_THRESHOLDS if len(rows) <= MOST_ROWS else 5)
    return [Cells([table.heading, *table.rows]), note(table.note)]


def _values(tree: Tree, rows: Array, question: Question) -> list[Block]:
    """The other values that a yes/no question could have asked about."""
    rivals = each_value_alone(tree, rows, question) if isinstance(question, OneValue) else []
    if not 2 < len(rivals) <= _MOST_THRESHOLDS:
        return []
    measure = tree.measure.without_ratio
    lines = [[each.title, tree.show(each.after), tree.show(each.score_by(measure))] for each in rivals]
    return [Cells([["Question", f"Weighted {measure.impurity.name}", capitalised(measure.score_name)], *lines])]
