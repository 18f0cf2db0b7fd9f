"""Numbers as people type them into cells."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from exercises.errors import InputError
from exercises.model.values import DECIMAL, decimal

_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", ".", "..", "?", "-", "--", "–", "—", "−"}
_SPELLINGS = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **str.maketrans("−–—‐‑‒\u00a0\u2009\u202f’'⁄", "------     /", "$€£¥"),
}
_NUMBER = re.compile(
    r"""(?P<sign>[-+]?)\ ?(?=[.,]?[0-9])
        (?P<whole>[0-9]*|[1-9][0-9]{0,2}(?P<group>[ .,])(?:[0-9]{3}(?P=group))*[0-9]{3})
        (?:(?!(?P=group))(?P<mark>[.,])(?P<decimals>[0-9]*))?
        (?:(?:[eE]|\ ?[×x*]\ ?10\^)(?P<exponent>[-+]?[0-9]+))?\ ?(?P<percent>%?)""",
    re.VERBOSE,
)
_CLEAN = re.compile(r"(?:-(?=.*[1-9]))?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?")  # as most cells are already
_LEDGER = re.compile(r"\( ?([0-9][0-9., ]*)\)|([0-9][0-9., ]*)-")  # an accountant's negatives
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}(?: ?%)?")  # thousands, or three decimals


class Ambiguous(InputError):
    """A number such as 1,234, whose comma may be a decimal mark or may group thousands."""


def _plain(text: str) -> str:
    plain = text.translate(_SPELLINGS).strip()
    if plain.endswith((")", "-")) and (match := _LEDGER.fullmatch(plain)):
        return f"-{match[1] or match[2]}"
    return plain


def is_missing(text: str) -> bool:
    return text.strip().lower() in _MISSING


def is_number(text: str) -> bool:
    return bool(DECIMAL.fullmatch(text) or _NUMBER.fullmatch(_plain(text)))


def undecided_by(text: str) -> str:
    """The point of 1.234 or the comma of 1,234; nothing for any other text."""
    return match[1] if (match := _EITHER.fullmatch(_plain(text))) else ""


def groups_with_points(text: str) -> bool:
    return bool((match := _NUMBER.fullmatch(_plain(text))) and match["group"] == ".")


def decimal_mark(cells: Iterable[str]) -> str:
    """The point or comma that these cells show to be their decimal mark; nothing if they show neither, or both."""
    marks = set()
    for cell in cells:
        if (match := _NUMBER.fullmatch(_plain(cell))) and not undecided_by(cell):
            marks.add(match["mark"] or {",": ".", ".": ","}.get(match["group"], ""))
    marks.discard("")
    return marks.pop() if len(marks) == 1 else ""


def decimal_text(text: str, mark: str = "") -> str | None:
    """The number in plain digits, with the decimals that were typed; None if the text is no number."""
    if _CLEAN.fullmatch(text):
        return text
    if undecided_by(text) == ",":
        point, grouped = _plain(text).replace(",", "."), _plain(text).replace(",", "")
        if not mark:
            raise Ambiguous(f'"{text}" could mean {point} or {grouped}. Type one of those.')
        text = point if mark == "," else grouped
    if not (match := _NUMBER.fullmatch(_plain(text))):
        return None
    whole = match["whole"].replace(match["group"], "") if match["group"] else match["whole"]
    number = f"{match['sign']}{whole or 0}.{match['decimals'] or ''}"
    number += f"e{match['exponent']}" if match["exponent"] else ""
    negative = decimal(number) < 0
    _, digits, exponent = Decimal(number).as_tuple()
    return f"{Decimal((negative, digits, int(exponent) - 2 * len(match['percent']))):f}"


def read_number(text: str, mark: str = "") -> Fraction | None:
    """A decimal, percentage or fraction; None for a blank or any other text.

    `mark` is the `decimal_mark` of its neighbours, without which 1,234 raises Ambiguous. A number past the limits
    raises InputError.
    """
    top, slash, bottom = _plain(text).partition("/")
    parts = [decimal_text(part, mark) for part in (top, bottom if slash else "1")]
    if parts[0] is None or parts[1] is None or not Fraction(parts[1]):
        return None
    return Fraction(parts[0]) / Fraction(parts[1])
