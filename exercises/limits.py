"""The stated limits, each well above real use. Input past one is refused before any work is done on it."""

from dataclasses import dataclass

from exercises.errors import InputError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str
    remedy: str

    def check(self, count: int, what: str) -> None:
        """`what` is the subject of the message: a file's name, say, or "The model"."""
        if count > self.most:
            raise InputError(f"{what} has more than the limit of {self.most:,} {self.unit}. {self.remedy}")


ROWS = Limit(20_000, "rows", "Use a sample of them.")
PREDICTORS = Limit(40, "predictors", "Use fewer: each level of a factor but the first counts as one.")
DIGITS = Limit(64, "digits in a number", "Round it.")
ROW_DIGITS = Limit(2_500, "digits in a row of X", "Round the data, or use lower powers or fewer predictors.")
EXPONENT = Limit(60, "as a power of ten", "Measure it in other units.")
FORMULA = Limit(10_000, "characters", "Shorten the columns' names.")
NESTING = Limit(100, "operations, one inside another", "Work part of it out as a column of the data.")
FILE_BYTES = Limit(20_000_000, "bytes", "Save only the part that is needed as a new file.")
UNPACKED_BYTES = Limit(100_000_000, "bytes when unpacked", "Copy the table into a new workbook, or save it as CSV.")
CELLS = Limit(2_000_000, "cells", "Copy the table alone into a new file.")
COLUMNS = Limit(20_000, "columns", "Copy those that are needed into a new file.")
VARIANTS = Limit(5_000, "variants", "Build the class in groups.")
QUESTIONS = Limit(100, "questions", "Split it into several papers.")
