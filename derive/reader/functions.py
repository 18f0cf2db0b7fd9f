"""What a function of its arguments means: Var, Cov, se, mean and the rest."""

from derive.formulas import simple
from derive.formulas.simple import n, sigma
from derive.reader.characters import BOLD, HAT
from derive.reader.choices import Choices
from derive.reader.lexicon import ESTIMATE_OF
from derive.reader.products import free_indices
from derive.reader.tokens import Token
from derive.reader.typed import Unreadable
from derive.reader.vocabulary import Vocabulary
from derive.term import Abs, Cov, E, Op, Sum, Term, Var, op, sqrt

_NAMES = {"v": "Var", "var": "Var", "cov": "Cov", "cor": "corr", "trace": "tr", "solve": "inv", "log": "ln"}
_NAMES |= {"transpose": "T", "avg": "mean", "√": "sqrt", "e": "E", "n": "N", "ⓣ": "t", "ⓧ": "chi2", "ⓕ": "F"}
_ARITY = {"Cov": (1, 2), "corr": (2,), "N": (2,), "F": (2,)}
_MEANS: dict[Term, Term] = {simple.x: simple.xbar, simple.y: simple.ybar}
_STANDARD_ERRORS: dict[Term, Term] = {simple.b0: simple.se_b0, simple.b1: simple.se_b1}
_PARAMETER_OF = {estimate: parameter for parameter, estimate in ESTIMATE_OF.items()}


def function_name(token: Token) -> str:
    written = token.text.rstrip(HAT + BOLD).lower()
    return _NAMES.get(written, written)


def listed(inside: Term) -> list[Term]:
    """The arguments that commas keep apart, which the brackets have made a matrix of."""
    if isinstance(inside, Op) and inside.op in ("matrix", "row"):
        return [cell for part in inside.args for cell in (listed(part) if inside.op == "matrix" else [part])]
    return [inside]


def _mean(node: Term) -> Term:
    return _MEANS.get(node, Sum(node) / n)


def _products(one: Term, other: Term) -> Term:
    return Sum((one - _mean(one)) ** 2 if one == other else (one - _mean(one)) * (other - _mean(other)))


def called(token: Token, inside: Term, vocabulary: Vocabulary, choose: Choices) -> Term:
    name = function_name(token)
    args = listed(inside) if name in _ARITY else [inside]
    if len(args) not in _ARITY.get(name, (1,)):
        raise Unreadable(token.place, f"two arguments for {token.text}, with a comma between them")
    moment: Term = Var(inside) if len(args) == 1 else Cov(*args)
    estimated = moment * vocabulary.named("MSE") / sigma**2
    if name in ("Var", "Cov", "sd") and vocabulary.has_sample_moments:
        moment = _products(args[0], args[-1]) / choose(("divisor",), n - 1, n)
    match name:
        case "Var" | "Cov":
            return estimated if HAT in token.text else moment
        case "sd" | "se" if name == "sd" or vocabulary.has("σ"):
            return sqrt(moment)
        case "se":
            return _STANDARD_ERRORS.get(inside, sqrt(estimated))
        case "corr" if all(map(free_indices, args)) and len(free_indices(moment)) == 1 and not vocabulary.has("h"):
            one, other = args
            return _products(one, other) / sqrt(_products(one, one) * _products(other, other))
        case "corr":
            return moment / sqrt(Var(args[0]) * Var(args[1]))
        case "sgn":
            return inside / Abs(inside)
        case "mean":
            return _mean(inside) if free_indices(inside) else E(inside)
        case "bias" if inside in _PARAMETER_OF:
            return E(inside) - _PARAMETER_OF[inside]
    return op(name, *args)
