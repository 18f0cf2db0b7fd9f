"""The exact fit, its floating-point judge, and selection by either."""
