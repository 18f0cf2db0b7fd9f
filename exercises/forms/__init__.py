"""The forms in which a question can give its data."""
