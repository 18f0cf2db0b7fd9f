"""A claim worked out on numbers: a lecturer's data, or a counterexample."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import cycle

from derive.formulas.multiple import X
from derive.formulas.simple import n, x, y
from derive.instance import NOISE, Instance, Rows, related
from derive.models import Model
from derive.proof import Witness
from derive.structure import MOMENTS, Arbitrary, Undecided, letters, pairs, rows_of, subterms
from derive.term import Eq, Matrix, Num, Op, Quantity, Symbol, Term, is_op
from derive.values import Grid, Undefined, Value, cells_in, grid, rows_in
from exercises.arithmetic.rounding import Rounding
from exercises.errors import InputError, VerificationError
from exercises.proofs.board import Board, joined
from render.document import Block, Display, Math, Paragraph, Rich, Styled

Data = Mapping[str, Sequence[Fraction]]
MOST_ROWS = 300
MOST_HEAVY_ROWS = 40  # for a claim that needs an n × n matrix or an expectation
LARGEST_PRINTED = 6
_X2 = Symbol("x2", "", "i")


def printed(value: Value) -> Term:
    if isinstance(value, Grid):
        return Matrix(map(printed, row) for row in value.rows)
    return Rounding()(Fraction(0) if abs(value) < NOISE else value)


def values_in_words(board: Board, given: Mapping[Symbol, Value], rows: Rows) -> Rich:
    """A column is listed, as in x = 0, 1, 3."""

    def one(symbol: Symbol, value: Value) -> Rich:
        if symbol.index != "i":
            return (board.math(Eq(symbol, printed(value))),)
        cells = ", ".join(board.math(printed(cell)).tex for cell in cells_in(value))
        return (Math(f"{board.math(symbol.at(None)).tex} = ({cells})"),)

    places = [(board.math(Eq(Symbol(index, index), at)),) for index, at in rows.items()]
    return joined([*(one(symbol, value) for symbol, value in given.items()), *places], last=" and ")


def columns_of(data: Data) -> dict[Symbol, Value]:
    names = ["x"] if "x" in data else [f"x{k}" for k in range(1, len(data))]
    if not names or not {"y", *names} <= set(data) or {len(data[name]) for name in names} != {len(data["y"])}:
        raise InputError("To illustrate a proof, give columns of one length named y and x, or y, x1, x2 and so on.")
    if not 2 <= len(data["y"]) <= MOST_ROWS:
        raise InputError(f"To illustrate a proof, give from 2 to {MOST_ROWS} rows of data, not {len(data['y'])}.")
    design = grid(map(Fraction, (1, *row)) for row in zip(*(data[name] for name in names), strict=True))
    named = zip((y, x, _X2), ("y", *names), strict=False)
    return {X: design} | {symbol: grid([Fraction(cell)] for cell in data[name]) for symbol, name in named}


def _symbols(node: Term) -> list[Symbol]:
    return [part for part in subterms(node) if isinstance(part, Symbol)]


def _is_heavy(claim: Op) -> bool:
    return any(is_op(part, *MOMENTS) for part in subterms(claim)) or any(s.shape == ("n", "n") for s in letters(claim))


def _sides(board: Board, instance: Instance, claim: Op, rows: Rows) -> Iterator[Math]:
    values = {side: instance.value(side, rows) for side in claim.args}
    if not all(related(pair.op, *(values[side] for side in pair.args)) for pair in pairs(claim)):
        if claim.op in ("<", ">"):
            raise Undefined  # the data break a condition
        raise VerificationError(f"{board.proof.id} fails on these data.")
    for side, value in values.items():
        if not isinstance(side, Num) and max(len(rows_in(value)), len(rows_in(value)[0])) <= LARGEST_PRINTED:
            yield board.math(Eq(side, printed(value)))


def _choices(board: Board, instance: Instance, columns: Mapping[Symbol, Value], rows: Rows) -> Rich:
    """What was chosen beyond the data. An example that stands behind a Witness is known by the Witness's name."""
    used = {part for step in board.proof.steps for part in _symbols(step.relation)}
    used |= {
        part for s in used if isinstance(s, Quantity) and not isinstance(s, Witness) for part in _symbols(s.definition)
    }
    shown = {
        s: v for s, v in instance.given.items() if s not in columns and (s in used or not isinstance(s, Arbitrary))
    }
    examples = [
        s for s in used if isinstance(s, Witness) and any(isinstance(p, Arbitrary) for p in _symbols(s.definition))
    ]
    shown |= {s: instance.value(s) for s in examples if s.shape == ("p", "1")}
    others = [s for s in examples if s not in shown]
    example = (", and one choice of ", *board.listed(others)) if others else ()
    return (*values_in_words(board, {n: Fraction(instance.n)} | shown, rows), *example)


def illustration(board: Board, model: Model, columns: Mapping[Symbol, Value]) -> Iterator[Block]:
    """Each side of each claim. Parameters, which no data can tell, are given small whole values."""
    size, width = len(rows_in(columns[X])), len(rows_in(columns[X])[0])
    last = grid([Fraction(place == width - 1)] for place in range(width))  # so that predictor j is the last one
    behind = sorted(frozenset().union(*map(letters, board.proof.claims)), key=lambda symbol: symbol.name)
    vectors: dict[Symbol, Value] = {s: last for s in behind if isinstance(s, Arbitrary) and s.shape == ("p", "1")}
    instance = Instance(model, size, width, cycle((2, 3, 1)).__next__, {**columns, **vectors})
    claims = [
        claim for claim in board.proof.claims if claim.op != "~" and (size <= MOST_HEAVY_ROWS or not _is_heavy(claim))
    ]
    running = dict.fromkeys(row for claim in claims for row in rows_of(claim) if isinstance(row, str))
    rows = {index: at for at, index in enumerate(running, 1)}
    lead = Styled("strong", "On the data. ")
    try:
        sides = [tuple(_sides(board, instance, claim, rows)) for claim in claims]
    except (Undefined, Undecided):
        yield Paragraph((lead, "They do not meet the conditions, so the claim has no value on them."))
        return
    if sides:
        first = ", on the first predictor" if width > 2 and x in behind else ""
        ending = ":" if any(sides) else ", the two sides agree in every entry."
        yield Paragraph((lead, "With ", *_choices(board, instance, columns, rows), first, ending))
        yield from (Display(formulas) for formulas in sides if formulas)
