"""The ways a job can stop."""

from collections.abc import Iterable
from difflib import get_close_matches

_LISTED = 8


class InputError(ValueError):
    """Bad input. The message names the file, the place and the remedy."""


class VerificationError(RuntimeError):
    """The two judges disagree, so nothing may be written."""


class Unsuitable(Exception):
    """These data would make a poor question, for the reason given. Another draw may do."""


def some(items: Iterable[str]) -> str:
    """As many as a message has room for, and a count of the rest."""
    listed = list(items)
    return ", ".join(listed[:_LISTED]) + f" and {len(listed) - _LISTED} more" * (len(listed) > _LISTED)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The sentence that ends a message about an unknown name."""
    names = list(known)
    if close := get_close_matches(word.lower(), names, n=1) or get_close_matches(word, names, n=1):
        return f'Did you mean "{close[0]}"?'
    names = [name for name in names if word.lower() in name] or names
    return f"Choose from: {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}"
