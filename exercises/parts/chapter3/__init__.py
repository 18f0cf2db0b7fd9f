"""Multiple regression."""
