"""Model building."""
