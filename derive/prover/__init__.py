"""The symbolic judge. It alone may accept a step, and what it accepts holds for every n and p."""
