"""One reader for data tables, class lists and answer tables, as people save them."""

from exercises.tables.cells import Ambiguous, decimal_mark, is_missing, read_number
from exercises.tables.class_list import Student, read_class_list
from exercises.tables.data import read_dataset
from exercises.tables.delimited import write_csv
from exercises.tables.table import Table, read_table
from exercises.tables.text import read_text

__all__ = [
    "Ambiguous",
    "Student",
    "Table",
    "decimal_mark",
    "is_missing",
    "read_class_list",
    "read_dataset",
    "read_number",
    "read_table",
    "read_text",
    "write_csv",
]
