"""Whether a finished tree has learnt its own rows, and not much else."""

from dataclasses import replace

from engine.explain.narration import ROWS_OF_A_REAL_TABLE
from engine.judge.evaluate import training_fit
from engine.judge.figures import fit_name, fit_text
from engine.project.work import Work

# A textbook's table is too small to say, and a gap below this is no cause for alarm.
_FEWEST_LEAVES, _LEAST_GAP = 12, 0.1
_FOLDS, _ROWS_FOR_ONE_FOLD = 5, 20_000


def may_overfit(work: Work) -> bool:
    """Whether it is worth finding out."""
    tree = work.tree
    if tree is None or len(tree.open_nodes) or tree.sizes[0] < ROWS_OF_A_REAL_TABLE or tree.leaf_count < _FEWEST_LEAVES:
        return False
    pruning = work.procedure.pruning
    # The plot of sizes has told the user already.
    is_sized = pruning is not None and (pruning.is_best_size or work.sizing is not None)
    return not is_sized or work.procedure.is_steered_since


def overfitting(work: Work) -> str | None:
    """One sentence, if the tree does far better on its own rows than on others."""
    if not may_overfit(work):
        return None
    tree = work.grown
    tried = 1 if tree.sizes[0] > _ROWS_FOR_ONE_FOLD else None
    answers = work.trial.answers if work.trial else work.cross_validated(_FOLDS, tried).answers
    own, new = training_fit(tree), answers.fit
    if own - new < _LEAST_GAP:
        return None
    guess = replace(answers, predicted=answers.guessed).fit
    verdict = ", no better than a guess" if new <= guess + 0.01 else ""
    about = "" if work.trial else "about "
    scores = f"{fit_text(tree.target, own)} on their own rows, but {about}{fit_text(tree.target, new)} on new ones"
    return f"These {tree.leaf_count:,} leaves have an {fit_name(tree.target)} of {scores}{verdict}."
