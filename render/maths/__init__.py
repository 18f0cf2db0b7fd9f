"""The subset of LaTeX that Math nodes hold, and its spellings for the other writers."""

from render.maths.shape import shape
from render.maths.symbols import TEXT_ESCAPES
from render.maths.unicode import to_unicode

__all__ = ["check_math", "math_text", "to_unicode"]


def check_math(tex: str) -> None:
    """Raises a RenderError that names the fault, unless every writer can print this and no engine is harmed by it."""
    shape(tex)


def math_text(words: str) -> str:
    """LaTeX that shows these words literally inside a formula, such as a column's name."""
    return r"\text{" + "".join(TEXT_ESCAPES.get(sign, sign) for sign in " ".join(words.split())) + "}"
