"""Which spellings are one category, and the order that categories are shown in."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Array
from engine.progress import report

# With more values than this a column is a key, and nobody reads its categories in order.
MANY_VALUES = 20_000

SHORT_WORDS = frozenset({"no", "si", "sí", "sì", "ja", "da", "да", "ne", "ok", "on", "up", "hi", "lo"})
_LETTER_PAIRS = ({"y", "n"}, {"t", "f"}, {"m", "f"})
# Three letters in a row make a word, unless they only come in pairs, as in the genotype AaBb.
WORD = r"(?!(?:(.)\1+(?!\1))+$).*[^\W\d_]{3}"
TURKISH_I = "\u0131|i\u0307"
WHOLE_ENDING = r"\.00?$"
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
_DIGITS = re.compile(r"(\d{1,300})")


def _folded(text: str, edition: int) -> str:
    """Turkish capitals part the dotted i from the dotless, and other capitals do not, so all four are one."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(TURKISH_I, "i", folded) if edition > 2 and not folded.isascii() else folded


def spelling_key(text: str, edition: int) -> str:
    """The same for every spelling of a word. A short code is its own key."""
    folded = _folded(text, edition).removesuffix(".")
    return folded if folded in SHORT_WORDS or re.match(WORD, folded) else text


def is_letter_pair(texts: Iterable[str]) -> bool:
    """Y and N, say: single letters whose case means nothing."""
    return {text.casefold() for text in texts} in _LETTER_PAIRS


def number_key(text: str) -> str:
    """Numbers that are categories go by their spelling, so 1.1 is not 1.10; but 7.0 is 7."""
    return re.sub(WHOLE_ENDING, "", text)


def natural_key(text: str) -> tuple[Any, ...]:
    """2 before 10, and apple before Banana."""
    if _NUMBER.fullmatch(text):
        return ["", float(text), ""], text
    parts = _DIGITS.split(text.casefold())
    return [float(part) if index % 2 else part for index, part in enumerate(parts)], text


def key_categories(
    texts: pa.Array, count_rows: Callable[[], Array], edition: int, *, exact: bool
) -> tuple[tuple[str, ...], Array, str]:
    """As `merge_spellings`, for more than `MANY_VALUES` texts, which are put in plain order."""
    note = ""
    if not exact and (alike := _may_be_merged(texts, edition)).any():
        labels, codes, note = merge_spellings(
            texts.filter(alike).to_pylist(), lambda: count_rows()[alike], edition, exact=False
        )
        texts = pc.replace_with_mask(texts, alike, pa.array(labels, pa.string()).take(codes))
    codes = pc.rank(texts, tiebreaker="dense").to_numpy().astype(np.intp) - 1
    report()
    example = np.empty(codes.max() + 1, np.intp)
    example[codes] = np.arange(len(codes))
    return tuple(texts.take(example).to_numpy(zero_copy_only=False)), codes, note


def _may_be_merged(texts: pa.Array, edition: int) -> Array:
    """The texts that are the same as another but for letter case or a final full stop."""
    folded = pc.ascii_lower(texts)
    accented = pc.invert(pc.string_is_ascii(texts))
    others = [_folded(text, edition) for text in texts.filter(accented).to_pylist()]
    folded = pc.replace_with_mask(folded, accented, pa.array(others, pa.string()))
    codes = pc.ascii_rtrim(folded, ".").dictionary_encode().indices.to_numpy()
    return np.bincount(codes)[codes] > 1


def _with_turkish_words_apart(texts: Sequence[str], keys: list[str]) -> list[str]:
    """In small letters, sınır and sinir are two words. Only a capital I can stand for either letter."""
    dotless: dict[str, set[tuple[bool, ...]]] = defaultdict(set)
    for text, key in zip(texts, keys, strict=True):
        if "I" not in text:
            dotless[key].add(tuple(letter == "ı" for letter in text if letter in "ıiİ"))
    return [f" {text}" if len(dotless[key]) > 1 else key for text, key in zip(texts, keys, strict=True)]


def merge_spellings(
    texts: Sequence[str], count_rows: Callable[[], Array], edition: int, *, exact: bool
) -> tuple[tuple[str, ...], Array, str]:
    """The categories in order, the category of each text, and a note of what was merged."""
    keys = list(texts)
    if not exact:
        is_pair = is_letter_pair(texts)
        keys = [text.casefold() if is_pair else spelling_key(text, edition) for text in texts]
        keys = _with_turkish_words_apart(texts, keys) if len(set(keys)) < len(keys) else keys
    uses: dict[str, int] = defaultdict(int)
    if len(set(keys)) < len(keys):
        for text, count in zip(texts, count_rows().tolist(), strict=True):
            uses[text] += count
    # The commonest spelling names the category; order settles a draw, so row order never does.
    label_of: dict[str, str] = {}
    merged = []
    for text, key in zip(texts, keys, strict=True):
        rival = label_of.setdefault(key, text)
        if rival != text:
            label_of[key] = max(rival, text, key=lambda spelled: (uses[spelled], spelled))
            merged.append((text if label_of[key] == rival else rival, key))
    labels = sorted(label_of.values(), key=natural_key)
    code_of = {label: code for code, label in enumerate(labels)}
    note = ""
    if merged:
        spelled, key = min(merged)
        more = f", and {len(merged) - 1:,} more like it" if len(merged) > 1 else ""
        note = f'"{spelled}" is read as "{label_of[key]}"{more}.'
    return tuple(labels), np.array([code_of[label_of[key]] for key in keys], np.intp), note
