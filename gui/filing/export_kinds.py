"""What can be exported, and in which formats."""

from enum import Enum


class Product(Enum):
    TREE = "The tree"
    OVERVIEW = "The overview"
    REGIONS = "The regions"
    SLIDES = "Slides, step by step"
    SOLUTION = "A worked solution"
    WORKSHEET = "A worksheet and its key"
    CODE = "Rules and code"


STILL_FORMATS = {"PNG picture": ".png", "SVG picture": ".svg", "PDF page": ".pdf"}
_PAPER_FORMATS = {"PDF": ".pdf", "HTML": ".html", "LaTeX": ".tex"}
FORMATS = {
    Product.TREE: STILL_FORMATS,
    Product.OVERVIEW: STILL_FORMATS,
    Product.REGIONS: STILL_FORMATS,
    Product.SLIDES: {
        "PowerPoint": ".pptx",
        "PDF slides": ".pdf",
        "A PNG for each": ".png",
        "Animated GIF": ".gif",
    },
    Product.SOLUTION: _PAPER_FORMATS,
    Product.WORKSHEET: _PAPER_FORMATS,
    Product.CODE: {
        "If-then rules (text)": ".txt",
        "Python function": ".py",
        "SQL query": ".sql",
        "Graphviz DOT": ".dot",
        "GraphML": ".graphml",
        "JSON": ".json",
    },
}
