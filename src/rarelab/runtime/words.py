"""Splitting text into words, in any script, and numbering the words that a model knows."""

import re
import unicodedata
from functools import cache

import numpy as np
import pandas as pd

from .cells import canonical

# Thai, Lao, Tibetan, Myanmar, Khmer, Japanese kana and Chinese are written without spaces.
_HAN = "\u3400-\u9fff\U00020000-\U0002ffff"
UNSPACED = re.compile(f"[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff{_HAN}]+")
_HAN_CHARACTER = re.compile(f"[{_HAN}]")
_PLAIN_WORD = re.compile(r"\w+")


def words_of(text: str, any_script: bool = True) -> set[str]:
    """Return a text's words. Without `any_script`, they are its runs of letters and digits.

    Where a script has no spaces, each two neighbouring characters count as a word, and so does
    each Chinese character.
    """
    text = canonical(text).casefold()
    if text.isascii() or not any_script:
        return set(_PLAIN_WORD.findall(text))
    words = set(_word_pattern().findall(UNSPACED.sub(" ", text)))
    for run in UNSPACED.findall(text):
        words.update(run[start : start + 2] for start in range(max(len(run) - 1, 1)))
    return words.union(_HAN_CHARACTER.findall(text))


@cache
def _word_pattern() -> re.Pattern[str]:
    """Python's \\w leaves out combining marks, such as the vowel signs of Hindi, and joiners."""
    marks = [chr(code) for code in range(0x20000) if unicodedata.category(chr(code))[0] == "M"]
    return re.compile(rf"\w[\w{''.join(marks)}\u200c\u200d]*")


def to_word_ids(
    column: pd.Series, vocabulary: dict[str, int], slots: int, any_script: bool
) -> np.ndarray:
    """Number each cell's known words from 1, the rarest first. Unused slots hold 0."""
    codes, distinct = pd.factorize(column)
    ids = np.zeros((len(distinct) + 1, slots), dtype=np.float32)
    for row, text in enumerate(distinct.tolist()):
        known = (vocabulary[word] for word in words_of(str(text), any_script) if word in vocabulary)
        rarest = sorted(known, reverse=True)[:slots]
        ids[row, : len(rarest)] = rarest
    return ids[codes]
