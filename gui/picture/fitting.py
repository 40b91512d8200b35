"""Fitting a tree into some room: first by its direction and the size of its cards, and then by folding."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from engine.drawing.folding import Folding
from engine.drawing.graph import drawn_count
from engine.drawing.options import CardSize, Style
from engine.id3.tree import Tree
from gui.picture.captions import Marks
from gui.picture.fonts import SMALL
from gui.picture.scene import Scene, build_scene

# Text is never drawn smaller than this many pixels, unless the user zooms out.
LEAST_TEXT = 10
READABLE = LEAST_TEXT / SMALL.size
# With fewer cards than this in view, narrower ones are worth a try.
_ENOUGH_CARDS = 14
# The most handsome first: the size of the cards, and whether sideways.
_ARRANGEMENTS = (
    (CardSize.FULL, False),
    (CardSize.FULL, True),
    (CardSize.WIDE, True),
    (CardSize.WIDE, False),
    (CardSize.SLIM, True),
    (CardSize.NARROW, False),
    (CardSize.NARROW, True),
    (CardSize.LINE, True),
)


@dataclass(frozen=True)
class Fitting:
    tree: Tree
    folding: Folding
    style: Style
    marks: Marks
    fits: Callable[[Scene], bool]
    # No arrangement could fit more than this.
    most_nodes: int

    @property
    def styles(self) -> list[Style]:
        """Those that the user's direction allows."""
        style = self.style
        either = style.may_turn and not style.sideways
        return [
            replace(style, cards=cards, sideways=sideways)
            for cards, sideways in _ARRANGEMENTS
            if either or sideways == style.sideways
        ]

    def scene(self, style: Style, budget: int, spread: tuple[float, float] = (0, 0)) -> Scene:
        return build_scene(self.tree, replace(self.folding, budget=budget), style, self.marks, spread)

    def unfolded(self, styles: Iterable[Style]) -> Iterator[Scene]:
        """In each style, all that the user has not folded; nothing, if that is too much to fit in any."""
        if drawn_count(self.tree, replace(self.folding, budget=2 * self.most_nodes)) <= self.most_nodes:
            for style in styles:
                scene = self.scene(style, 2 * self.most_nodes)
                if scene.is_whole_under(self.folding):
                    yield scene

    def best(self, so_far: Style | None = None) -> Scene:
        """The style `so_far` is kept if it will do, and a more handsome one is not tried."""
        styles = self.styles
        styles = styles[styles.index(so_far) :] + styles[: styles.index(so_far)][::-1] if so_far in styles else styles
        return next(filter(self.fits, self.unfolded(styles)), None) or self.folded(so_far)

    def folded(self, so_far: Style | None = None) -> Scene:
        """As many nodes as fit. If not even those that must be shown do, those.

        Compact cards keep their direction, or the arrow keys would change their meaning from node to node.
        """
        styles = [each for each in self.styles if each.cards != CardSize.FULL]
        if so_far in styles:
            others = [each for each in styles if each.sideways == so_far.sideways and each != so_far]
            fitting = filter(None, map(self._most_in, [so_far, *others]))
            return next(fitting, None) or self.scene(so_far, 1)
        best = None
        for style in styles:
            if (scene := self._most_in(style)) and (best is None or len(scene.nodes) > len(best.nodes)):
                best = scene
            if best and len(best.nodes) >= _ENOUGH_CARDS:
                break
        return best or self.scene(styles[0], 1)

    def _most_in(self, style: Style) -> Scene | None:
        best, fitting, too_many = self.scene(style, 1), 1, self.most_nodes + 1
        if not self.fits(best):
            return None
        # Small scenes are quick to lay out, so start low.
        while too_many - fitting > max(2, fitting // 12):
            budget = min(max(3 * fitting, 24), (fitting + too_many) // 2)
            scene = self.scene(style, budget)
            if self.fits(scene):
                best, fitting = scene, budget
            else:
                too_many = budget
        return best


def fitted_to(
    width: float, height: float, tree: Tree, folding: Folding, style: Style, marks: Marks, so_far: Style | None = None
) -> Scene:
    """For a screen, in whose units text must stay readable. A folding with a budget of its own is not fitted."""
    if folding.budget is not None:
        return build_scene(tree, folding, style, marks)

    def fits(scene: Scene) -> bool:
        return scene.bounds.width() * READABLE <= width and scene.bounds.height() * READABLE <= height

    return Fitting(tree, folding, style, marks, fits, most_nodes=max(round(width * height / 7_000), 20)).best(so_far)
