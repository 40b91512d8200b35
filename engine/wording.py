"""How counts, figures and lists are written, so that they read the same everywhere."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

MISSING = "(missing)"
USUAL_DECIMALS = 3
# XML has no way to write these characters.
NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def figure(value: float, decimals: int = USUAL_DECIMALS) -> str:
    """As on paper: halves round up, and what is not zero never reads as zero."""
    half = 0.5 * 10.0**-decimals
    if 1e-12 < value < half:
        return f"{value + 1e-15:.{decimals + 2}f}" if value >= half / 100 else f"{value:.0e}"
    return f"{value + 1e-12:.{decimals}f}"


def amount(value: float, decimals: int = USUAL_DECIMALS) -> str:
    """A figure in the user's own units. A large one has fewer decimals, and a small one more."""
    size = abs(value)
    if size and not 1e-5 <= size < 1e12:
        return f"{value:.{decimals}e}"
    if 0 < size < 0.1:
        return with_decimals(value, decimals - 1 - math.floor(math.log10(size)))
    fewer = 0 if size < 1_000 else 2 if size < 100_000 else 3 if size < 1e8 else decimals
    return with_decimals(value, max(decimals - fewer, 0))


def with_decimals(value: float, decimals: int) -> str:
    """Halves round away from zero, as on paper."""
    return f"{value + math.copysign(1e-9 * 10.0**-decimals, value):z,.{decimals}f}"


def brief_amount(value: float, decimals: int = USUAL_DECIMALS) -> str:
    """As `amount`, where room is short."""
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if size <= abs(value) < 1e15:
            return f"{value / size:.4g} {word}"
    return amount(value, decimals)


def weight_text(weight: float) -> str:
    """A count of rows, or a sum of their weights."""
    if weight % 1 == 0:
        return f"{weight:,.0f}"
    return with_decimals(weight, 2 if weight < 100 else 1) if weight >= 1 else f"{weight:.3g}"


def percent(share: float) -> str:
    """One decimal, which reaches 0 or 100 only when the share does."""
    shown = min(max(share, 0.001), 0.999) if 0 < share < 1 else share
    return f"{100 * shown + 1e-9:.1f}%"


def number(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def listed(items: Sequence[str], most: int = 4, joiner: str = "and") -> str:
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def shortened(text: str, most: int = 60) -> str:
    """Cut from the middle: survey questions often differ only at the end."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2].rstrip()}…{text[1 - most // 2 :].lstrip()}"


def quoted(text: str) -> str:
    return f'"{shortened(" ".join(text.split()))}"'


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def told_apart(texts: Iterable[str], most: int) -> dict[str, str]:
    """Each text cut to about `most` characters, but never so that two come out alike."""
    alike: dict[str, list[str]] = defaultdict(list)
    for text in dict.fromkeys(texts):
        alike[shortened(text, most)].append(text)
    cut = {group[0]: short for short, group in alike.items() if len(group) == 1}
    for group in (group for group in alike.values() if len(group) > 1):
        # Keep the stretch in which they differ, from the start of its word.
        same = len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*group, strict=False))))
        start = max(group[0].rfind(" ", 0, same) + 1, same - most // 4)
        if start > most // 4:
            endings = told_apart((text[start:] for text in group), most)
            cut |= {text: f"{text[: most // 4].rstrip()}…{endings[text[start:]]}" for text in group}
        else:
            cut |= told_apart(group, 2 * most)
    return cut


def whole_percent(share: float) -> str:
    """It reaches 0 or 100 only when the share does."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{100 * share + 1e-9:.0f}%"


def rate_percent(share: float) -> str:
    """Whole per cents, but for a small rate, where 1.4% is nearly three times 0.5%."""
    return f"{100 * share:.2g}%" if 0.00001 <= share < 0.0995 else whole_percent(share)


def lift_text(lift: float) -> str:
    return with_decimals(lift, 2 if lift < 0.995 else 1)


def cutoff_text(cutoff: float) -> str:
    return f"{100 * cutoff:.4g}%"
