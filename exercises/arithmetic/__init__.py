"""How numbers are rounded, put into a formula, bounded and looked up."""
