"""Simple linear regression and correlation."""
