"""Commands about the class of interest and its cut-off."""

from dataclasses import replace

from engine.data.alike import codes_of
from engine.data.conventions import Conventions
from engine.data.target import Interest, with_interest
from engine.errors import InputError
from engine.id3.scores import shares
from engine.id3.tree import Tree
from engine.judge.ranking import cutoff_from_costs
from engine.project.work import Work, revise
from engine.wording import cutoff_text, listed, quoted

# Below this share, a tree will seldom predict a class by majority.
_RARE, _FEWEST_ROWS = 0.1, 200


def set_interest(work: Work, label: str | None) -> Work:
    name = work.schema.target_name
    interests = {target: each for target, each in work.settings.interests.items() if target != name}
    said = "No class is of special interest now."
    if label is not None:
        interests[name] = Interest(class_named(work.grown, label))
        said = f"Each node now gives its rate of {quoted(interests[name].label)}."
    return revise(work, said, settings=replace(work.settings, interests=interests))


def class_named(tree: Tree, text: str) -> str:
    """The class that the user means, forgiving its spelling as a cell's would be."""
    classes, name = tree.dataset.classes, quoted(tree.target.name)
    if not classes:
        raise InputError(f"{name} is a quantity, so it has no class of interest.")
    code = codes_of(classes, [text], Conventions())[0]
    if code >= len(classes):
        raise InputError(f"{name} has no class {quoted(text)}. It has {listed([*map(quoted, classes)], 12)}.")
    return classes[code]


def set_costs(work: Work, miss: float, false_alarm: float) -> Work:
    return set_cutoff(work, cutoff_from_costs(miss, false_alarm), (miss, false_alarm))


def set_cutoff(work: Work, cutoff: float | None, costs: tuple[float, float] | None = None) -> Work:
    """Only the leaves' answers change, so nothing is read or grown again."""
    target = with_interest(work.grown.target)
    if target is None or target.interest is None:
        raise InputError("A cut-off needs a class of interest.")
    if (interest := Interest(target.interest.label, cutoff, costs)) == target.interest:
        return work
    interests = {**work.settings.interests, target.name: interest}

    def with_settings(each: Work) -> Work:
        return replace(each, schema=replace(each.schema, settings=replace(each.settings, interests=interests)))

    tree = work.grown.with_target(replace(target, interest=interest))
    said = "Each leaf predicts its majority."
    if cutoff is not None:
        said = f"A leaf predicts {quoted(interest.label)} where its rate is {cutoff_text(cutoff)} or more."
    return replace(
        with_settings(work),
        tree=tree,
        lesson=work.lesson and replace(work.lesson, dataset=tree.dataset),
        sizing=work.sizing and work.sizing.on(tree.dataset),
        others=tuple(map(with_settings, work.others)),
        said=said,
        stamp=object(),
    )


def rare_class(tree: Tree) -> str | None:
    """The rarer of two classes, if it is rare and the user has not chosen one."""
    if len(tree.dataset.classes) != 2 or with_interest(tree.target) or tree.sizes[0] < _FEWEST_ROWS:
        return None
    rates = shares(tree.statistics[0])
    return tree.dataset.classes[rates.argmin()] if 0 < rates.min() < _RARE else None
