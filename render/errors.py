import unicodedata


class RenderError(Exception):
    """Something could not be printed. The message is for the user."""


def refuse_characters(characters: list[str], engine: str) -> None:
    """A character that would be missing from the page is named instead."""
    if not characters:
        return
    names = [
        f"{sign + ' ' if sign.isprintable() else ''}(U+{ord(sign):04X} {unicodedata.name(sign, 'unnamed')})"
        for sign in characters[:8]
    ]
    more = f" and {len(characters) - 8} more" if len(characters) > 8 else ""
    is_european = all(unicodedata.name(sign, "").startswith(("LATIN", "GREEK", "CYRILLIC")) for sign in characters)
    other = "the typst engine" if is_european and engine != "typst" else "the html format"
    raise RenderError(f"{engine} has no font for {', '.join(names)}{more}. Respell the text, or use {other}.")
