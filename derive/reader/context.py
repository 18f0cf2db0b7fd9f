"""What the rest of a line says about its letters: which model it is of, and whether y is a vector or one response."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from derive.reader.characters import TILDE
from derive.reader.lexicon import NUMBERS, spelling, spellings, split
from derive.reader.tokens import OPENING, Letter, Token
from derive.term import Quantity, Symbol

_STRAIGHT = {"xbar", "SSx", "SSxy", "b0", "b1", "beta0", "beta1", "sx"}


@dataclass(frozen=True)
class Context:
    tokens: tuple[Token, ...]  # all of the line, and of the chain that it continues
    own: Mapping[Letter, Symbol]
    general_so_far: bool | None  # whether earlier lines were of the general model, if they showed it
    likelihood_so_far: bool

    def own_symbol(self, letter: Letter) -> Symbol | None:
        key, row = split(letter)
        if (exact := self.own.get(replace(letter, bold=False))) is not None:
            return exact
        found = self.own.get(key)
        return found.at(row) if found is not None and found.index is not None else None

    @cached_property
    def letters(self) -> list[Letter]:
        return [token.letter for token in self.tokens if token.kind == "LETTER"]

    @cached_property
    def own_symbols(self) -> list[Symbol]:
        return list(filter(None, map(self.own_symbol, self.letters)))

    @cached_property
    def written(self) -> frozenset[str]:
        """Each spelling, with its row and without, and each function and sign."""
        signs = (token.text.partition("‹")[0] for token in self.tokens if token.kind != "LETTER")
        return frozenset([*map(spelling, self.letters), *(spelling(split(each)[0]) for each in self.letters), *signs])

    def has(self, written: str) -> bool:
        """Whether it has any of these spellings."""
        return not self.written.isdisjoint(spellings(written))

    def has_bare(self, written: str) -> bool:
        """The same, for letters that have no row and are not the student's."""
        return any(spelling(each) in spellings(written) for each in self.letters if not self.own_symbol(each))

    def arguments(self) -> Iterator[tuple[Token, Token]]:
        """Each function that has brackets, with the first token inside them."""
        triples = zip(self.tokens, self.tokens[1:], self.tokens[2:], strict=False)
        return ((name, first) for name, opening, first in triples if name.kind == "PREFIX" and opening.kind in OPENING)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(NUMBERS.get(written, "") for written in self.written - {"b", "β", "a"})

    @cached_property
    def has_moments(self) -> bool:
        return self.has("E V Var var VAR Cov cov COV sd SD bias Bias ∼")

    @cached_property
    def has_derivative(self) -> bool:
        return any(token.kind == "PARTIAL" for token in self.tokens)

    @cached_property
    def has_likelihood(self) -> bool:
        return (
            self.likelihood_so_far or self.has("π") or ((self.has_derivative or self.has("ln log")) and self.has("σ"))
        )

    @cached_property
    def has_deletion(self) -> bool:
        is_deleted = any(letter.subscript.endswith("(i)") for letter in self.letters)
        return is_deleted or (self.has("ri ti Di") and self.has("h p k ∼"))

    @cached_property
    def is_straight(self) -> bool:
        """Whether it names something that only the straight line has."""
        is_own = not self.general_so_far and any(isinstance(symbol, Quantity) for symbol in self.own_symbols)
        return is_own or bool(self.names & _STRAIGHT)

    @cached_property
    def has_matrices(self) -> bool:
        is_marked = any(letter.bold for letter in self.letters) or any(symbol.shape for symbol in self.own_symbols)
        if is_marked or self.has("' tr Tr trace Trace det inv solve transpose rank ‖ b(i) β^(i)"):
            return True
        if self.has_bare("H H1 I In Ip J M P") or (self.has("[") and self.has(";")):
            return True
        has_rows = any(split(letter)[1] is not None for letter in self.letters)
        if has_rows or self.is_straight or self.has("Σ x a α α^") or self.has_random_x:
            return False
        return self.has_bare({True: "X C β β^ b e y Y ε", None: "X C β β^", False: "X C"}[self.general_so_far])

    @cached_property
    def is_general(self) -> bool:
        if self.has_matrices or self.is_straight or self.has("x"):
            return self.has_matrices
        return bool(self.general_so_far) or self.has_bare("k p Cjj cjj") or self.has_deletion

    @cached_property
    def has_random_x(self) -> bool:
        """Whether X and Y are any random variables, as in Var(aX + Y)."""
        is_regression = self.has("Σ β β^ B ε e") or self.is_straight or self.general_so_far
        return Letter("X") in self.letters and self.has_moments and not is_regression

    @cached_property
    def has_constants(self) -> bool:
        """Whether a and b are any constants, as in Var(aY + b), and not the fitted line's."""
        neighbours = pairwise(token.letter for token in self.tokens if token.text != "*")
        scaled = (after.stem for letter, after in neighbours if letter in (Letter("a"), Letter("b")))
        return self.has_moments and not set(scaled).isdisjoint("yYXZUWεβb")

    @cached_property
    def has_sample_moments(self) -> bool:
        """Cov(x, y)/Var(x) can only mean the sample's moments, since x is fixed."""
        of_x = any(name.text[0] in "VvCcsS" and first.letter == Letter("x") for name, first in self.arguments())
        return of_x and not self.has("σ E ε 0") and (self.has("Σ") or not self.has("xi"))

    @cached_property
    def defines_rival(self) -> bool:
        """In "let β̃ = Σwy" the weights are any weights, and not those of least squares."""
        first = self.tokens[0].letter
        return first.accents == TILDE and not self.own_symbol(first)
