"""The user's choices about a table. Whatever is not chosen is worked out from the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from engine.data.attribute import Kind
from engine.data.bins import Binning
from engine.data.conventions import Conventions
from engine.data.forms import Form
from engine.data.recoding import Recoding
from engine.data.subgroup import Filter
from engine.data.target import Interest
from engine.wording import USUAL_DECIMALS


@dataclass(frozen=True)
class Settings:
    # The column whose tree is on show and, if there are several to predict, all of them.
    target: str | None = None
    targets: tuple[str, ...] | None = None
    # How each target of numbers is predicted.
    forms: Mapping[str, Form] = field(default_factory=dict)
    weight: str | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    used: Mapping[str, bool] = field(default_factory=dict)
    # The user's own order for a column's categories; an empty one says that they have none.
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # By target.
    interests: Mapping[str, Interest] = field(default_factory=dict)
    filters: tuple[Filter, ...] = ()
    # Those that the table has had already, in order.
    recodings: tuple[Recoding, ...] = ()
    conventions: Conventions = Conventions()
    binning: Binning | None = None
    # Shares of the rows that are held out of growing: to test the tree, and to prune it.
    test_share: float = 0.0
    validation_share: float = 0.0
    seed: int = 1
    # Of every entropy and gain that is shown.
    decimals: int = USUAL_DECIMALS

    def renaming(self, old: str, new: str) -> "Settings":
        def named(name: str) -> str:
            return new if name == old else name

        return replace(
            self,
            target=self.target and named(self.target),
            targets=self.targets and tuple(map(named, self.targets)),
            forms={named(name): form for name, form in self.forms.items()},
            orders={named(name): order for name, order in self.orders.items()},
            interests={named(name): interest for name, interest in self.interests.items()},
            filters=tuple(replace(each, column=named(each.column)) for each in self.filters),
            recodings=tuple(each.renaming(named) for each in self.recodings),
            weight=self.weight and named(self.weight),
            kinds={named(name): kind for name, kind in self.kinds.items()},
            used={named(name): used for name, used in self.used.items()},
        )
