"""What can be exported, and in which formats."""

from enum import Enum
from typing import NamedTuple


class Format(NamedTuple):
    suffix: str
    frames: str | None = None


class Product(Enum):
    TREE = "The tree"
    OVERVIEW = "The overview"
    REGIONS = "The regions"
    SLIDES = "Slides, step by step"
    SOLUTION = "A worked solution"
    WORKSHEET = "A worksheet and its key"
    CODE = "Rules and code"


STILL_FORMATS = {"PNG picture": Format(".png"), "SVG picture": Format(".svg"), "PDF page": Format(".pdf")}
_PAPER_FORMATS = {"PDF": Format(".pdf"), "HTML": Format(".html"), "LaTeX": Format(".tex")}
FORMATS = {
    Product.TREE: STILL_FORMATS,
    Product.OVERVIEW: STILL_FORMATS,
    Product.REGIONS: STILL_FORMATS,
    Product.SLIDES: {
        "PowerPoint, by step": Format(".pptx", "step"),
        "PowerPoint, by level": Format(".pptx", "level"),
        "PDF slides, by step": Format(".pdf", "step"),
        "PDF slides, by level": Format(".pdf", "level"),
        "A PNG for each step": Format(".png", "step"),
        "A PNG for each level": Format(".png", "level"),
        "Animated GIF, by step": Format(".gif", "step"),
        "Animated GIF, by level": Format(".gif", "level"),
    },
    Product.SOLUTION: _PAPER_FORMATS,
    Product.WORKSHEET: _PAPER_FORMATS,
    Product.CODE: {
        "If-then rules (text)": Format(".txt"),
        "Python function": Format(".py"),
        "SQL query": Format(".sql"),
        "Graphviz DOT": Format(".dot"),
        "GraphML": Format(".graphml"),
        "JSON": Format(".json"),
    },
}
