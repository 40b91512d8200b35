"""The words on the cards and edges of one tree."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.drawing.graph import empty_leaf_of
from engine.drawing.options import Style
from engine.explain.practice import Practice
from engine.id3.naming import STOP_NAMES, branch_label, question_text, values_without_rows
from engine.id3.scores import TOLERANCE
from engine.id3.tree import Question, Status, Tree
from engine.judge.evaluate import Trial
from engine.wording import counted, figure, listed, shortened
from gui.picture.cards import Content, Look


def captions(
    tree: Tree, nodes: Sequence[int], folded: set[int], style: Style, trial: Trial | None, practice: Practice | None
) -> Iterator[tuple[Content, str]]:
    """For each node, parents first: its card's content, and the label of the edge into it."""
    real = np.array([node if node >= 0 else empty_leaf_of(node) for node in nodes])
    records, classes, attributes = tree.nodes.take(real), tree.dataset.classes, tree.dataset.attributes
    criterion, waiting = tree.rules.criterion, practice.undecided(tree) if practice else tree.open_nodes
    impurity_name, score_name = criterion.impurity_name, criterion.score_name
    is_open, next_node = np.isin(real, waiting), int(waiting[0]) if len(waiting) else -1
    below = tree.total_below(np.ones(len(tree), np.intp)) - 1 if folded else None
    fields = [records[name] for name in ("status", "forced", "branch", "attribute", "threshold", "chosen", "counts")]
    fields += [tree.parent[real], tree.prediction[real], tree.impurity[real], tree.score[real], is_open]
    # A leaf that says only "1" tells nothing on a slide.
    target = shortened(tree.dataset.target.name, 20)
    answers = [f"{target} = {name}" for name in classes] if all(map(str.isdecimal, classes)) else classes
    questions: dict[int, Question] = {}
    known: dict[tuple[int, ...], tuple[tuple[tuple[int, str, int], ...], str]] = {}
    split, shows_scores = int(Status.SPLIT), practice is None

    for node, *values in zip(nodes, *(field.tolist() for field in fields), strict=True):
        status, forced, branch, attribute, threshold, chosen, counts, parent, majority, impurity, score, opened = values
        if node < 0:
            empty = listed(values_without_rows(tree, empty_leaf_of(node)), 4, "or")
            yield Content(Look.EMPTY, answers[majority], (), majority, verdict="no rows"), empty
            continue
        if (key := tuple(counts)) not in known:
            present = tuple((index, classes[index], count) for index, count in enumerate(counts) if count)
            known[key] = present, f"{impurity_name} {figure(impurity)}" if style.entropy else ""
        present, measure = known[key]
        extras: tuple[tuple[str, str], ...] = ()
        if status == split:
            question = questions[node] = Question(attribute, threshold, chosen)
            look, title = Look.FORCED if forced else Look.SPLIT, question_text(attributes[attribute], question)
            title = title if title.endswith("?") else f"{title}?"
            verdict = f"{score_name} {figure(score)}" if style.gain else ""
            if forced:
                cost = tree.given_up(node)
                how = f", gave up {figure(cost)}" if cost > TOLERANCE else ", at no cost"
                extras = ((f"forced{how * style.gain}", "forced"),)
        elif opened:
            look, title, verdict = (Look.NEXT, "next", "") if node == next_node else (Look.OPEN, "open", "")
            measure *= shows_scores
        else:
            look, title, verdict = Look.LEAF, answers[majority], STOP_NAMES[status]
            verdict += ", tie" * (len(present) > 1 and counts.count(counts[majority]) > 1)
        if trial:
            reached = trial.reached[node]
            extras += ((f"test: {trial.right[node]:,} of {reached:,} right" if reached else "no test rows", "muted"),)
        mark = ""
        if below is not None and node in folded:
            mark = f"+ {counted(int(below[node]), 'node')}, {counted(sum(counts), 'row')}"
        asked = questions.get(parent)
        edge = branch_label(attributes[asked.attribute], asked, branch) if asked else ""
        digits = len(str(node)) if style.numbers else 0
        yield Content(look, title, present, majority, measure, verdict, extras, digits, mark), edge
