"""What the lines so far have settled, and how a statement adds to it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derive.checker.criterion import is_of_another_fit, slopes_in
from derive.checker.laws import judge_law
from derive.checker.premises import bears_on_model, states_model
from derive.checker.questions import ZERO, Ground, Wording, question
from derive.checker.variants import ORIGIN, freed, has_op, names_in, rewritten_relation
from derive.formulas import matrix, multiple, simple
from derive.formulas.simple import beta0, beta1, x, y
from derive.one_predictor import ONE_PREDICTOR
from derive.proof import Proof
from derive.reader import ESTIMATE_OF, OWN, Setting, Statement, is_free
from derive.structure import MOMENTS, is_random, letters, rows_of
from derive.term import Eq, Op, Partial, Symbol, Term, is_op, op, term

REMEMBERED = 4  # chains, for a later line to follow from
_OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_SPECIAL = ("x", "xbar", "ybar", "beta0", "beta1", "beta", "n", "k", "p")


@dataclass(frozen=True)
class Shown:
    """A chain as far as it has gone."""

    line: int
    sides: tuple[Term, ...]
    relations: tuple[str, ...] = ()
    is_sound: bool = True  # every link is proved, and none rests on a wrong line or a special case
    wrong_from: int | None = None  # the line whose error it carries
    is_solved: bool = False  # its coefficients are the unknowns of the premises
    conditions: tuple[Statement, ...] = ()  # under which it was begun

    @property
    def equation(self) -> Op:
        """What a later line may be drawn from. A derivative is there to be set to zero."""
        last = next((side for side in reversed(self.sides) if side != ZERO), ZERO)
        return Eq(last, 0) if is_op(self.sides[0], "partial") else Eq(self.sides[0], self.sides[-1])


@dataclass(frozen=True)
class State:
    setting: Setting
    ground: Ground
    goal: Proof | None = None
    recent: tuple[Shown, ...] = ()


def has_free_letters(node: Term) -> bool:
    return any(map(is_free, letters(node)))


def is_supposed(statement: Statement) -> bool:
    """Whether the student supposes it, as against claiming it."""
    links = statement.readings[0].links
    if not links or statement.role in ("claim", "definition", "reason", "denial"):
        return False
    left, right = links[0].args
    is_case = (
        isinstance(left, Symbol) and left.name in _SPECIAL and (not is_random(right) or ESTIMATE_OF.get(left) == right)
    )
    return (
        statement.role in ("assumption", "condition")
        or has_free_letters(links[0])
        or (statement.role == "case" and is_case)
    )


def supposing(statement: Statement, ground: Ground) -> Ground:
    for link in statement.readings[0].links:
        ground = _supposing(link, statement.role == "assumption" or ground.wording.every_row, ground)
    return ground


def _supposing(link: Op, is_of_every_row: bool, ground: Ground) -> Ground:
    names = {name.removeprefix(OWN) for name in names_in(link)}
    if names == {"i", "j"} and link.op == "=":
        return replace(ground, rows=(("j", "i"),))
    if names & {"i", "j"}:
        return replace(ground, is_partial=ground.is_partial or not names <= {"i", "j", "n"})
    if link.op == "=" and (names, link.args[1]) in (({"k"}, term(1)), ({"p"}, term(2))):
        return replace(ground, model=ONE_PREDICTOR)
    if link.op == "=" and names in ({"k"}, {"p"}):
        several = Wording(several=True)
        ground = replace(ground, standing=ground.standing.joined(several), wording=ground.wording.joined(several))
    if judge_law(link, ground).verdict.status == "proved" if link.op == "~" else question(link, ground).is_proved():
        # SSE > 0 adds nothing to a proof, but a counterexample must keep to it.
        return ground if link.op in ("=", "~") else replace(ground, assumed=(*ground.assumed, link))
    if bears_on_model(link):
        if _is_through_origin(link.args, [], ground):
            return replace(ground, model=ORIGIN)
        is_of_errors = states_model(link) and has_op(link, *MOMENTS, "~")  # any other may also say what the data are
        return replace(ground, is_altered=True, is_partial=ground.is_partial or not is_of_errors)
    if "ρ" in names:
        return replace(ground, is_partial=True)  # x is fixed here, so nothing ties ρ to the slope
    is_point = link.op == "=" and link.args[0] == x  # x = x̄ is one point: on every row it would leave no line to fit
    if is_contradicted := _is_contradicted(link, ground):  # the later premise takes over
        ground = replace(ground, assumed=tuple(it for it in ground.assumed if not names_in(it) & names_in(link)))
        is_contradicted = _is_contradicted(link, ground)
    if (is_point and is_of_every_row and not rows_of(link.args[1])) or is_contradicted:
        return replace(ground, is_partial=True)  # anything at all would follow
    rows = (("i", 0),) if is_point and not is_of_every_row else ground.rows
    declared = ground.declared | names_in(*letters(link))
    return replace(ground, assumed=(*ground.assumed, link), declared=declared, rows=rows)


def _is_contradicted(link: Op, ground: Ground) -> bool:
    """By the premises so far, or by the model. What only its conditions rule out, such as SSE = 0, may be supposed."""
    if link.op not in _OPPOSITE:
        return False
    verdict = question(op(_OPPOSITE[link.op], *link.args), ground).proof()
    return verdict is not None and "SSE" not in names_in(*verdict.conditions)


def _is_through_origin(sides: tuple[Term, ...], slopes: list[Op], ground: Ground) -> bool:
    """Whether it gives a model or a criterion that has no intercept."""
    if criterion := names_in(*(symbol for slope in slopes for symbol in letters(slope) if symbol != slope.args[0])):
        return "beta1" in criterion and criterion <= {"x", "y", "beta1", "sigma", "n", "pi"}
    is_plain = (
        len(sides) > 1 and sides[0] in (y, simple.Q) and names_in(*sides) <= {"y", "Q", "x", "eps", "beta1", "b1"}
    )
    return is_plain and question(rewritten_relation(Eq(*sides[:2]), freed), replace(ground, model=ORIGIN)).is_proved()


def _is_normal_equation(sides: tuple[Term, ...]) -> bool:
    """Whether it could be one, having the responses in it."""
    return bool(names_in(*sides) & {"y", "Y", "ybar", "SSxy", "e"})


def differentiating(statement: Statement, ground: Ground) -> Ground:
    """With the derivatives that the statement takes, which the lines from here on may set to zero."""
    if ground.each:
        return ground
    sides = statement.readings[0].sides
    slopes = slopes_in(sides)
    ground = replace(ground, model=ORIGIN) if _is_through_origin(sides, slopes, ground) else ground
    ground = replace(ground, is_own_fit=True) if any(is_of_another_fit(slope, ground) for slope in slopes) else ground
    is_set = statement.role in ("premise", "case") and not any(has_op(side, *MOMENTS) for side in sides)
    if is_set and _is_normal_equation(sides) and not slopes and not ground.stationary:
        straight = [Partial(simple.Q, beta0), Partial(simple.Q, beta1)]
        slopes = [Partial(matrix.Q, multiple.beta)] if "X" in names_in(*sides) else straight[ground.model == ORIGIN :]
    return replace(ground, stationary=tuple(dict.fromkeys((*ground.stationary, *(Eq(slope, 0) for slope in slopes)))))
