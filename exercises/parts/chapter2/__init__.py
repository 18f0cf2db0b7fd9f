"""Diagnostics for simple regression."""
