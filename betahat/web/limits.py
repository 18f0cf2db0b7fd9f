"""What one request may ask of a server that others share. The command line allows more."""

from exercises.limits import Limit

CONNECTIONS = 480  # select() on Windows takes 512
REQUEST_BYTES = 2_000_000
MEMORY_BYTES = 2_000_000_000  # of a worker

DERIVATION = Limit(10_000, "characters", "Check it in pieces.")
LINES = Limit(100, "lines", "Check it in pieces.")
ROWS = Limit(2_000, "rows on this page", 'The command "betahat solve" takes more.')
COLUMNS = Limit(100, "columns on this page", "Leave out those that the model does not use.")
FIELD = Limit(500, "characters", "Shorten it.")
PAPER = Limit(100_000, "characters on this page", 'The command "betahat build" takes more.')
QUESTIONS = Limit(25, "questions on this page", 'The command "betahat build" takes more.')
STUDENTS = Limit(400, "students on this page", 'Download the paper file, and run "betahat build" on it.')
