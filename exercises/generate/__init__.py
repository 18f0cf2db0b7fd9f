"""Data made to order: `cast` a story once for a paper, then `draw` once for each student."""

from exercises.generate.casting import cast
from exercises.generate.drawing import draw
from exercises.generate.effects import EFFECTS, Effect, effect_named
from exercises.generate.patterns import diagnose, strength

__all__ = ["EFFECTS", "Effect", "cast", "diagnose", "draw", "effect_named", "strength"]
