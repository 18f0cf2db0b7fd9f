"""From a model in R's spelling and its data to the exact columns of X and y."""

from exercises.model.columns import design, design_row, variables
from exercises.model.fitting import fit

__all__ = ["design", "design_row", "fit", "variables"]
