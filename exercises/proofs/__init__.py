"""The book of proofs on paper: as a handout, as a report, and as questions with ticked memos."""

from exercises.proofs.lookup import find, gives_away
from exercises.proofs.pages import handout, report
from exercises.proofs.questions import WAYS, set_proof

__all__ = ["WAYS", "find", "gives_away", "handout", "report", "set_proof"]
