"""Data, exact fits, questions, papers and marking."""
