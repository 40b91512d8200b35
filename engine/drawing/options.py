"""What a picture shows and how large it is."""

from dataclasses import dataclass

from engine.id3.tree import ROOT_KEY


@dataclass(frozen=True)
class Style:
    sideways: bool = False
    counts: bool = True
    bar: bool = True
    entropy: bool = True
    gain: bool = True
    numbers: bool = True


@dataclass(frozen=True)
class Picture:
    style: Style = Style()
    theme: str = "light"
    transparent: bool = False
    title: str = ""
    scale: float = 2.0
    # "slide" or "page", in place of a scale.
    size: str | None = None
    root: int = ROOT_KEY
    levels: int | None = None
    # "step" or "level", for a series of pictures.
    frames: str | None = None
    worksheet: bool = False
