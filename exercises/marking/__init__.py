"""Marking with follow-through, from the key alone."""

from exercises.marking.marked import Marked, mark
from exercises.marking.question import Mark, mark_question
from exercises.marking.reworking import rework
from exercises.marking.scripts import blank_table
from exercises.marking.versions import earlier_keys, version_cell

__all__ = ["Mark", "Marked", "blank_table", "earlier_keys", "mark", "mark_question", "rework", "version_cell"]
