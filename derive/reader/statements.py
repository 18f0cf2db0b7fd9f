"""Read one line, in the light of the lines before it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, pairwise

from derive.formulas.simple import n, x, xbar, ybar
from derive.notation import DEFAULT, Notation
from derive.printing import latex, plain, unicode
from derive.reader.characters import LENT, canonical
from derive.reader.choices import Choices, every
from derive.reader.clauses import Clause, Role, Tokens, clauses_of
from derive.reader.grammar import Branch, parse
from derive.reader.hypotheses import stated_null
from derive.reader.lexicon import ESTIMATE_OF, OWN, is_free, spelling, split, tex_of
from derive.reader.products import free_indices
from derive.reader.shapes import sized
from derive.reader.terms import Builder
from derive.reader.tokens import NULL, Letter, Token, depths, tokens_of
from derive.reader.typed import Typed, Unreadable
from derive.reader.vocabulary import Vocabulary, weights
from derive.structure import SCALAR, Undecided, letters, shape_of, subterms
from derive.term import Op, Quantity, Symbol, Term, define, op, reindex, sqrt

MAX_LENGTH, MAX_TOKENS, MAX_DEPTH, MAX_READINGS = 1000, 300, 60, 8
_RELATIONS = {"≔": "=", "≠": "!=", "≤": "<=", "≥": ">=", "∼": "~"}
_LABELS = ("LHS", "RHS")
_SPARE = tuple("acklptwCJLMNPQST")  # the course has a use for them, but a student may have another


@dataclass(frozen=True)
class Setting:
    """What earlier lines have settled."""

    notation: Notation = DEFAULT
    own: tuple[tuple[Letter, Symbol], ...] = ()
    general: bool | None = None  # whether they were of the general model, if they have shown it
    likelihood: bool = False
    null: str = NULL  # the hypothesis that was last stated
    names: tuple[str, ...] = ()  # of a goal's symbols, where they are more than a letter
    head: Tokens = ()  # the first side of the last chain
    tail: Tokens = ()  # and its last, which a line that begins with = continues


def lending(symbols: Iterable[Symbol], notation: Notation, general: bool) -> Setting:
    """A setting in which these symbols are known by each of the ways that they are printed."""
    own: dict[Letter, Symbol] = {}
    names: list[str] = []
    for symbol in symbols:
        for name in dict.fromkeys((plain(symbol), unicode(symbol, notation), latex(symbol, notation))):
            first, *rest = tokens_of(name)
            if rest or first.kind != "LETTER":
                own[Letter(chr(LENT + len(names)))] = symbol
                names.append(name)
            else:
                key, row = split(first.letter)
                own[key if row == symbol.index == "i" else replace(first.letter, bold=False)] = symbol
    return Setting(notation, tuple(own.items()), general, names=tuple(names))


@dataclass(frozen=True)
class Reading:
    sides: tuple[Term, ...]
    relations: tuple[str, ...]

    @property
    def links(self) -> list[Op]:
        return [op(relation, *pair) for relation, pair in zip(self.relations, pairwise(self.sides), strict=True)]


@dataclass(frozen=True)
class Statement:
    role: Role
    readings: tuple[Reading, ...]  # the usual one first
    continues: bool = False  # its first side is the last one of the line before
    doubts: frozenset[str] = frozenset()  # the kinds of choice on which its readings differ
    is_aside: bool = False  # it follows the line's claim, as "where c = ..." does, and is no part of any chain
    may_be_condition: bool = False


def _sides(tokens: Tokens) -> tuple[list[Tokens], list[Token]]:
    cuts = [
        at
        for at, (token, depth) in enumerate(zip(tokens, depths(tokens), strict=True))
        if token.kind == "RELATION" and depth <= 0
    ]
    return [tokens[start + 1 : end] for start, end in pairwise([-1, *cuts, len(tokens)])], [tokens[at] for at in cuts]


def _is_reasonable(choose: Choices, whole: Term, usual: Term) -> bool:
    """A reading that is only there to mend a dangling index must do so."""
    dangles = any(isinstance(part, Quantity) and part.name == weights.name for part in _outside_sums(usual))
    return not (
        (choose.departs("long sum") and free_indices(whole))
        or (choose.departs("short sum") and not free_indices(usual))
        or (("constant" in {question[0] for question in choose.asked}) and choose.departs("constant") != dangles)
    )


def _outside_sums(node: Term) -> list[Term]:
    return (
        [part for arg in node.args for part in _outside_sums(arg)]
        if isinstance(node, Op) and node.op != "sum"
        else [node]
    )


def _depth(node: Term) -> int:
    """With that of the student's own definitions, so that no later walk of the tree can overflow the stack."""
    depth, level = 0, [node]
    while level:
        own = [part.definition for part in level if isinstance(part, Quantity) and part.name.startswith(OWN)]
        depth, level = depth + 1, own + [arg for part in level if isinstance(part, Op) for arg in part.args]
    return depth


def _readings(trees: list[Branch], vocabulary: Vocabulary) -> tuple[list[tuple[Term, ...]], frozenset[str]]:
    def build(choose: Choices) -> Op:
        sides = Op("=", tuple(map(Builder(vocabulary, choose), trees)))
        if _depth(sides) > MAX_DEPTH:
            raise Unreadable(vocabulary.tokens[-1].place, f"at most {MAX_DEPTH} terms or factors in a row")
        whole = sized(sides)
        assert isinstance(whole, Op)
        return whole

    built = list(islice(every(build), 4 * MAX_READINGS + 1))
    kept = {whole: choose for choose, whole in built if _is_reasonable(choose, whole, built[0][1])}
    fitting = [whole for whole in kept if _fits(whole)] or list(kept)
    if len(built) > 4 * MAX_READINGS or len(fitting) > MAX_READINGS:
        raise Unreadable(vocabulary.tokens[-1].place, "more brackets: this line can be read in too many ways")
    doubts = {str(question[0]) for whole in fitting for question, answer in kept[whole].answers.items() if answer}
    return [whole.args for whole in fitting], frozenset(doubts)


def _fits(node: Term) -> bool:
    try:
        return bool(shape_of(node))
    except Undecided:
        return False


def _named(side: Tokens) -> tuple[Letter, bool] | None:
    """The letter that a side could be defining, as in c_i, Q(a, b) or s^2; and whether it is squared."""
    rest = "".join(token.text for token in side[1:])
    is_call = rest.startswith("(") and rest.endswith(")") and all(t.kind != "SIGN" for t in side)
    if (
        side
        and side[0].kind == "LETTER"
        and (rest in ("", "^2", "^{2}") or (is_call and side[0].letter.stem in "QSLlfSSRSS"))
    ):
        return side[0].letter, rest.startswith("^")
    return None


def _is_course_formula(letter: Letter, meaning: Term, formula: Term) -> bool:
    """Whether "let" merely recalls one of the course's definitions, which can be wrong."""
    if isinstance(meaning, Symbol) and meaning.name.startswith(OWN):
        return False
    if letter.stem in "xyXYnβ" and not letter.accents:
        return True
    used = {part for part in subterms(formula) if isinstance(part, Symbol) and not isinstance(part, Quantity)}
    is_general = not used.isdisjoint(ESTIMATE_OF) or any(part.name.startswith(OWN) for part in used)
    is_spare = letter.stem in _SPARE and not letter.accents and not letter.subscript.isdigit()
    return not (is_general or is_spare or bool(free_indices(meaning)) != bool(free_indices(formula)))


def _size(node: Term) -> int:
    parts = subterms(node)
    return sum(_size(p.definition) + 1 if isinstance(p, Quantity) and p.name.startswith(OWN) else 1 for p in parts)


def _defined(letter: Letter, is_squared: bool, formula: Term, place: int) -> Quantity:
    key, row = split(letter)
    running = sorted(free_indices(formula))
    if len(running) > 1 or (running and running != [row or "i"]):
        raise Unreadable(place, "a definition with the same index on both sides")
    if _size(formula) > MAX_TOKENS:
        raise Unreadable(place, f"a definition of at most {MAX_TOKENS} symbols, with those of your own that it uses")
    shape = shape_of(formula) if _fits(formula) else SCALAR
    index = running[0] if running else row
    body = sqrt(formula) if is_squared else formula
    body = body if index is None else reindex(body, index, "i")
    tex = tex_of(key)[:-1] + ",#}" if "_" in tex_of(key) and index else tex_of(key)
    return define(OWN + spelling(key), tex, body, None if index is None else "i", None if shape == SCALAR else shape)


def _is_defining(clause: Clause, name: Letter, vocabulary: Vocabulary, implicit: bool) -> bool:
    """By saying so, by being a label, or by having a new letter on the left."""
    if clause.role in ("reason", "denial") or name.stem in "ij" or (name.stem == "ρ" and clause.role == "condition"):
        return False
    if clause.role == "definition" or any(token.text == "≔" for token in clause.tokens):
        return True
    others = [token.letter for token in clause.tokens[1:]]
    if name.stem in _LABELS:
        return not any(letter.stem in _LABELS for letter in others)
    meaning = vocabulary.meaning(name, Choices({}))
    is_new = isinstance(meaning, Symbol) and is_free(meaning)
    is_used = any(split(letter)[0] == split(name)[0] for letter in others) or vocabulary.own_symbol(name)
    return is_new and not is_used and (implicit or clause.role != "claim")


def _moved_on(setting: Setting, vocabulary: Vocabulary) -> Setting:
    shows_model = vocabulary.is_general or vocabulary.is_straight or vocabulary.has("x")
    general = vocabulary.is_general if shows_model else setting.general
    return replace(setting, general=general, likelihood=vocabulary.has_likelihood)


def _statement(clause: Clause, setting: Setting, implicit: bool) -> tuple[Statement, Setting]:
    sides, relations = _sides(clause.tokens)
    ends = [*(relation.place for relation in relations), clause.tokens[-1].end]
    continues = not sides[0]
    if continues and not setting.tail:
        raise Unreadable(ends[0], "a left side, since no line above was read that it could continue")
    head, sides[0] = (setting.head, setting.tail) if continues else (sides[0], sides[0])
    trees = [parse(side, end) for side, end in zip(sides, ends, strict=True)]
    context = (*head, *setting.tail, *clause.tokens) if continues else clause.tokens
    vocabulary = Vocabulary(context, dict(setting.own), setting.general, setting.likelihood, setting.notation)
    signs = tuple(_RELATIONS.get(relation.text, relation.text) for relation in relations)
    if clause.role != "reason":
        setting = replace(_moved_on(setting, vocabulary), head=head, tail=sides[-1])
    name = _named(sides[0]) if signs[:1] == ("=",) and not continues else None
    if name and _is_defining(clause, name[0], vocabulary, implicit):
        meaning = vocabulary.meaning(name[0], choose := Choices({}))
        formulas, doubts = _readings(trees[1:], vocabulary)
        if choose.asked or not _is_course_formula(name[0], meaning, formulas[0][0]):
            return _definition(name, formulas, signs, doubts, setting, ends[0])
    found, doubts = _readings(trees, vocabulary)
    is_of_moment = clause.tokens[0].text in ("E", "V", "Var", "Cov") and not clause.may_be_condition
    role: Role = clause.role if clause.role != "definition" else "premise" if is_of_moment else "claim"
    role = "assumption" if clause.role == "definition" and _is_choice(found[0]) else role
    setting = _remembering(setting, found[0]) if role in ("premise", "assumption", "case") else setting
    return Statement(role, tuple(Reading(sides, signs) for sides in found), continues, doubts), setting


def _is_choice(sides: tuple[Term, ...]) -> bool:
    """Whether "let" picks a case, as x0 = x̄ and β1 = 0 do, and so recalls no formula."""
    left, right = sides[0], sides[-1]
    return (left == x.at(0) and not free_indices(right)) or (
        left in (xbar, ybar, n, *ESTIMATE_OF) and not letters(right)
    )


def _definition(
    name: tuple[Letter, bool],
    formulas: list[tuple[Term, ...]],
    signs: tuple[str, ...],
    doubts: frozenset[str],
    setting: Setting,
    place: int,
) -> tuple[Statement, Setting]:
    letter, is_squared = name
    key, row = split(letter)
    symbols = [_defined(letter, is_squared, sides[0], place) for sides in formulas]
    shown = [symbol.at(row) if row is not None else symbol for symbol in symbols]
    readings = [Reading((s**2 if is_squared else s, *sides), signs) for s, sides in zip(shown, formulas, strict=True)]
    setting = _remembering(setting, formulas[0])
    # A doubtful formula defines nothing, so that no later line is judged by a guess.
    meant = (
        symbols[0] if len(symbols) == 1 else Symbol(symbols[0].name, symbols[0].tex, symbols[0].index, symbols[0].shape)
    )
    own = tuple((dict(setting.own) | {key: meant}).items())
    return Statement("definition", tuple(readings), False, doubts), replace(setting, own=own)


def _remembering(setting: Setting, sides: tuple[Term, ...]) -> Setting:
    """A free letter keeps the size, and the index, that it first had."""
    free = (s for side in sides for s in letters(side) if is_free(s))
    found = {
        Letter(name): s if s.index is None else s.at("i") for s in free if len(name := s.name.removeprefix(OWN)) == 1
    }
    return replace(setting, own=tuple((dict(sorted(found.items(), key=str)) | dict(setting.own)).items()))


@lru_cache(maxsize=1024)
def read(line: str, setting: Setting = Setting(), implicit: bool = True) -> tuple[tuple[Statement, ...], Setting]:
    """A line's statements, and the setting for the next line. Raises Unreadable.

    With `implicit`, an equation for a new letter defines it, though the line does not say "let".
    """
    if len(line) > MAX_LENGTH:
        raise Unreadable(MAX_LENGTH, f"a line of at most {MAX_LENGTH} characters")
    tokens = tuple(tokens_of(line, setting.notation.decimal_mark, setting.names, setting.null))
    if re.search("H|[Nn]ull", line) and (null := stated_null(canonical(Typed.of(line)))):
        setting = replace(setting, null=null)
    if len(tokens) > MAX_TOKENS:
        raise Unreadable(tokens[MAX_TOKENS].place, f"a line of at most {MAX_TOKENS} symbols")
    statements: list[Statement] = []
    clauses = clauses_of(tokens)
    trailing = [clause for clause in clauses[1:] if clause.role == "definition" and clauses[0].role != "definition"]
    for clause in [*trailing, *(clause for clause in clauses if clause not in trailing)]:
        try:
            statement, after = _statement(clause, setting, implicit)
        except Unreadable:
            if clause.role != "reason":
                raise
        else:
            is_aside = clause in trailing or (clause.role in ("condition", "case") and clause != clauses[0])
            setting = replace(after, head=setting.head, tail=setting.tail) if is_aside else after
            statements.append(
                replace(
                    statement,
                    is_aside=is_aside,
                    may_be_condition=clause.may_be_condition and statement.role != "definition",
                )
            )
    return tuple(statements), setting
