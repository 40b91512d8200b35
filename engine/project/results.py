"""How the trees of several targets do together."""

from collections.abc import Sequence

from engine.judge.figures import JointFigures, joint_figures
from engine.judge.folds import CrossValidation
from engine.project.work import Work


def joint_results(work: Work, folds: Sequence[CrossValidation] = ()) -> dict[str, JointFigures]:
    """On the training rows, the test rows and the folds: as far as there are any."""
    works = work.each_target
    if len(works) == 1 or not all(each.tree for each in works):
        return {}
    trials = [each.trial for each in works]
    found = {
        "training": joint_figures([each.training_trial.answers for each in works]),
        "test": joint_figures([trial.answers for trial in trials if trial]) if all(trials) else None,
        "evaluation": joint_figures([each.answers for each in folds]),
    }
    return {name: figures for name, figures in found.items() if figures}
