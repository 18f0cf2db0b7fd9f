"""Worked steps as the words and blocks of a Document."""
