"""A paper: its file, each student's version of it, and the pages that go with it."""
