"""Sizes for I and for the student's own matrices, read from the places where they stand."""

from dataclasses import dataclass, field, replace
from itertools import count

from derive.formulas.matrix import ones
from derive.formulas.simple import ybar
from derive.structure import SCALAR, Shape
from derive.term import RELATIONS, Num, Op, Symbol, Term, term


@dataclass
class _Sizes:
    """Unification. Sizes that clash are left for the prover, which says what does not fit."""

    same: dict[str, str] = field(default_factory=dict)
    fresh: "count[int]" = field(default_factory=count)

    def find(self, size: str) -> str:
        return self.find(self.same[size]) if size in self.same else size

    def join(self, one: str, other: str) -> None:
        unknown, known = sorted((self.find(one), self.find(other)), key=lambda size: not size.startswith("?"))
        if unknown.startswith("?") and unknown != known:
            self.same[unknown] = known

    def walk(self, node: Term) -> tuple[Term, Shape]:
        if isinstance(node, Symbol) and node.shape and "?" in node.shape:
            names = [f"?{next(self.fresh)}"] * 2 if node.name == "I" else [f"?{side} {node.name}" for side in "rc"]
            rows, columns = (name if size == "?" else size for name, size in zip(names, node.shape, strict=True))
            return replace(node, shape=(rows, columns)), (rows, columns)
        if not isinstance(node, Op):
            return node, (node.shape if isinstance(node, Symbol) else None) or SCALAR
        walked = [self.walk(arg) for arg in node.args]
        args, shapes = [arg for arg, _ in walked], [(self.find(r), self.find(c)) for _, (r, c) in walked]
        if node.op in ("+", "-", *RELATIONS) and ones.shape in shapes:  # H1 = 1, and y - ȳ
            args = [ones if arg == term(1) else ybar * ones if arg == ybar else arg for arg in args]
        name = "det" if node.op == "abs" and shapes[0] != SCALAR else node.op
        return Op(name, tuple(args)), self.shape(Op(name, node.args), shapes)

    def shape(self, node: Op, shapes: list[Shape]) -> Shape:
        (rows, columns), last = shapes[0], shapes[-1]
        arrays = [shape for shape in shapes if shape != SCALAR]
        match node.op:
            case "*" if len(arrays) == 2:
                self.join(columns, last[0])
                return rows, last[1]
            case "T":
                return columns, rows
            case "^" | "inv" | "tr" | "det":
                self.join(rows, columns)
                return SCALAR if node.op in ("tr", "det") else shapes[0]
            case "rank":
                return SCALAR
            case "Var" | "Cov":
                return rows, last[0]
            case "matrix":
                return str(len(shapes)), columns
            case "row":
                return "1", str(len(shapes))
        if node.op in ("+", "-", *RELATIONS):
            sized = [shape for shape, arg in zip(shapes, node.args, strict=True) if not isinstance(arg, Num)]
            for shape in sized[1:]:
                self.join(shape[0], sized[0][0])
                self.join(shape[1], sized[0][1])
        return arrays[0] if arrays else SCALAR

    def filled(self, node: Term) -> Term:
        if isinstance(node, Op):
            return Op(node.op, tuple(map(self.filled, node.args)))
        if isinstance(node, Symbol) and node.shape and "?" in "".join(node.shape):
            rows, columns = ("n" if size.startswith("?") else size for size in map(self.find, node.shape))
            return replace(node, shape=None if (rows, columns) == SCALAR and node.name != "I" else (rows, columns))
        return node


def sized(node: Term) -> Term:
    """A size that nothing settles is n."""
    sizes = _Sizes()
    return sizes.filled(sizes.walk(node)[0])
