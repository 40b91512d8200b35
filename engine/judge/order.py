"""How a table of segments is sorted."""

from typing import NamedTuple


class Order(NamedTuple):
    figure: str = "value"
    descending: bool = True
