"""The question types, a package to a chapter."""
