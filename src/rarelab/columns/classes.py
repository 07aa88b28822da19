"""Telling a label of several classes from a faulty binary one, and from a measurement."""

import re
import shlex
from collections.abc import Mapping
from itertools import combinations

from rarelab.errors import InputError, listing
from rarelab.runtime.cells import loose_key
from rarelab.wording import counted

MOST_CLASSES = 20
ALL_CLASSES = "(all)"  # in place of a class's name, for a classifier that learns them together
LEAST_ROWS_A_CLASS = 8
_YES = {1.0, "yes", "y", "t", "positive", "pos"}
_NO = {0.0, "no", "n", "f", "negative", "neg"}
# The most rows that a stray value has, as a share of those of the label that it resembles.
_STRAY_SHARE, _STRAY_SHARE_AMONG_MANY = 0.5, 0.1
_THIRD_ANSWER_SHARE = 0.25  # beside yes and no, as a share of the rarer of those
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+|\+|-$")

Counts = Mapping[str, int]  # the rows of each label, the commonest first


def described(name: str, counts: Counts) -> str:
    """Say which classes a target has."""
    shown = ", ".join(f"{label!r}: {rows:,}" for label, rows in list(counts.items())[:8])
    classes = f"{len(counts):,} classes" if len(counts) > 1 else "only one class"
    return f"The target {name!r} has {classes} ({shown}{' …' * (len(counts) > 8)})."


def check_classes(name: str, counts: Counts, are_declared: bool) -> None:
    """Refuse three or more labels that cannot be searched as so many classes.

    If the user has declared them to be categories, none is taken for a typo.
    """
    said, small = described(name, counts), [c for c in counts if counts[c] < LEAST_ROWS_A_CLASS]
    if _is_continuous(counts, len(small)):
        numbers = sorted(counts, key=loose_key)
        raise InputError(
            f"The target {name!r} seems to be continuous: it has {len(counts):,} different "
            f"numbers, from {numbers[0]} to {numbers[-1]}. RareLab finds classes, so add a column "
            "that says whether the number is over a limit, and give that to --target."
        )
    if len(counts) > MOST_CLASSES:
        raise InputError(
            f"{said} The limit is {MOST_CLASSES}, so merge the rarest classes into one. Or name "
            "the one to find with --positive."
        )
    if ALL_CLASSES in counts:
        raise InputError(f"{said} RareLab calls them {ALL_CLASSES!r} together. Rename that class.")
    if not are_declared and (stray := stray_label(counts)):
        fixes = f" If it is a class of its own, pass --categorical {shlex.quote(name)}."
        raise InputError(f"{said} {stray}{'' if small else fixes}")
    if small:
        fix = "Add such rows, merge small classes into one, or remove their rows."
        if len(counts) - len(small) == 2:
            fix = f"If that is a stray value, correct it. {fix}"
        raise InputError(
            f"{said} A class needs at least {LEAST_ROWS_A_CLASS} rows to be learnt and tested, "
            f"which {listing(small)} {'lack' if len(small) > 1 else 'lacks'}. {fix} Or name the "
            "one class to find with --positive."
        )


def stray_label(counts: Counts) -> str:
    """Say which label seems to be a slip for another, and how to mend it, if any does."""
    twins = {rarer: label for label, rarer in combinations(counts, 2) if _are_alike(label, rarer)}
    leaves_two = len(counts) - len(twins) <= 2
    share = _STRAY_SHARE if leaves_two else _STRAY_SHARE_AMONG_MANY
    causes = {
        rarer: f"a slip for {label!r}"
        for rarer, label in twins.items()
        if counts[rarer] < share * counts[label] or _plain(rarer) == _plain(label)
    }
    for label, cause in (causes | _beside_yes_and_no(counts)).items():
        return (
            f"{label!r} seems to be {cause}. Correct or remove its {counted(counts[label], 'row')}."
        )
    return ""


def _is_continuous(counts: Counts, small: int) -> bool:
    numbers = [key for key in map(loose_key, counts) if isinstance(key, float)]
    if len(numbers) < len(counts):
        return False
    are_whole = all(number.is_integer() for number in numbers)
    if are_whole:
        return len(counts) > 5 * MOST_CLASSES
    return len(counts) > MOST_CLASSES or small > len(counts) / 2


def _beside_yes_and_no(counts: Counts) -> dict[str, str]:
    """Find the stray values of a label that has both a yes and a no, each with what it is."""
    keys = {label: loose_key(label) for label in counts}
    answers = [next((c for c in counts if keys[c] in words), None) for words in (_NO, _YES)]
    no, yes = answers
    if no is None or yes is None:
        return {}
    others, strays = [label for label in counts if label not in answers], {}
    few = _THIRD_ANSWER_SHARE * min(counts[no], counts[yes])
    are_numbers = all(isinstance(key, float) for key in keys.values())
    if are_numbers and {-1.0, 0.5, 2.0} & set(keys.values()):  # they go on counting
        return {}
    for label in others:
        for answer, words in ((no, _NO), (yes, _YES)):
            is_slip = len(answer) > 1 and _is_one_edit(_plain(label), _plain(answer))
            if keys[label] in words or is_slip:
                strays[label] = f"another spelling of {answer!r}"
    rest = [label for label in others if label not in strays]
    if not all(counts[label] < few for label in rest) and not (are_numbers and len(rest) == 1):
        # Among many codes, such as the letters of the alphabet, N and Y answer no question.
        return strays if len(rest) == 1 and len(no) > 1 else {}
    return strays | dict.fromkeys(rest, f"a stray value beside {no!r} and {yes!r}")


def _plain(label: str) -> str:
    """Write a label without its case, its spaces and its punctuation. A number keeps those."""
    if isinstance(key := loose_key(label), float):
        return f"{key:g}"
    return "".join(_WORDS.findall(label)).casefold() or label


def _are_alike(label: str, other: str) -> bool:
    """Tell whether two labels differ by one slip in a word. Codes such as A1 and A2 do not."""
    if _plain(label) == _plain(other):
        return not re.search(r"\d\W+\d|[<>=≤≥]", label + other)
    words = [_WORDS.findall(text) for text in (label, other)]
    if len(words[0]) != len(words[1]):  # a slip of a key can also split a word
        words = [["".join(parts)] for parts in words]
    pairs = [(a, b) for a, b in zip(*words, strict=True) if a.casefold() != b.casefold()]
    if len(pairs) != 1:
        return False
    shorter, longer = sorted(pairs[0], key=len)
    is_code = re.fullmatch(r"[A-Z]{1,4}|[ivx]+|.{1,3}", longer) or longer[-1] in "+-"
    if is_code or re.search(r"\d", shorter) or not shorter:
        return False
    shorter, longer = shorter.casefold(), longer.casefold()
    is_opposite = longer == f"a{shorter}"  # as atypical is
    is_cut_short = len(shorter) >= 3 and len(words[0]) == 1 and longer.startswith(shorter)
    is_cut_short = is_cut_short and len(_WORDS.findall(label)) == len(_WORDS.findall(other))
    return not is_opposite and (is_cut_short or _is_one_edit(shorter, longer))


def _is_one_edit(text: str, other: str) -> bool:
    """Tell whether one letter is added, lost or changed, or two neighbours are swapped."""
    while text and other and text[0] == other[0]:
        text, other = text[1:], other[1:]
    while text and other and text[-1] == other[-1]:
        text, other = text[:-1], other[:-1]
    return max(len(text), len(other)) <= 1 or (len(text) == 2 and text == other[::-1])
