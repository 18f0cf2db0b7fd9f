"""The two judges against each other: a random term and its normal form must have the same exact value."""

from contextlib import suppress
from itertools import islice
from random import Random

import pytest

from derive.decide import prover_for
from derive.formulas import multiple
from derive.formulas.matrix import I, J, errors, fitted, ones, residuals, row, unit
from derive.formulas.multiple import C, H, X, Y, b, beta
from derive.formulas.simple import SSE, SSx, b0, b1, beta0, beta1, e, eps, h, n, r, sigma, x, xbar, y, ybar, yhat
from derive.models import GENERAL, SIMPLE
from derive.printing import plain
from derive.prover.algebra import Algebra
from derive.refute import trials
from derive.structure import Undecided, shape_of
from derive.term import Abs, Cov, E, Eq, Ge, Gt, Partial, Sum, Var, ln, sqrt, term, tr

SCALARS = [x, y, x.at("j"), y.at("j"), y.at(1), y.at(0), e, e.at("j"), eps, yhat, h, xbar, ybar, b0, b1]
SCALARS += [n, sigma, beta0, beta1, SSx, SSE, r, term(2), term(-3)]
MATRICES = [X, Y, H, C, I, J, b, beta, errors, residuals, fitted, ones, unit, row, y, multiple.e, multiple.h, sigma]
COMMON = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    *[lambda a, b: a * b] * 3,
    Cov,
    lambda a, _: Var(a),
    lambda a, _: E(a),
]
COMMON += [lambda a, _: Sum(a), lambda a, _: Sum(a, "j"), lambda a, b: a / b]
ON_SCALARS = [lambda a, _: a**2, lambda a, _: sqrt(a), lambda a, _: Abs(a), lambda a, _: ln(a)]
ON_SCALARS += [lambda a, _: Partial(a, beta1), lambda a, _: Partial(a, b0), lambda a, _: Partial(a, sigma**2)]
ON_MATRICES = [lambda a, _: a.T, lambda a, _: tr(a), lambda a, _: Partial(a, beta), lambda a, _: Partial(a, b)]
ON_MATRICES += [lambda a, b: a.T * b, lambda a, b: a * b.T] * 3
WORLDS = {"simple": (SIMPLE, SCALARS, COMMON + ON_SCALARS), "general": (GENERAL, MATRICES, COMMON + ON_MATRICES)}


def grown(dice, leaves, operations, depth):
    while depth and dice.random() < 0.9:
        node = dice.choice(operations)(*(grown(dice, leaves, operations, depth - 1) for _ in range(2)))
        with suppress(Undecided):
            shape_of(node)
            return node
    return dice.choice(leaves)


def disagreements(world, seed, count, depth=3):
    """Each wrong normal form or wrongly proved sign, and how many claims were compared."""
    (model, leaves, operations), dice, wrong, compared = WORLDS[world], Random(seed), [], 0
    for _ in range(count):
        node, prover = grown(dice, leaves, operations, depth), prover_for(model).branch()
        with suppress(Undecided):
            form = prover.form(node)
            claims = [
                Eq(
                    node,
                    prover.matrix_term(form, shape_of(node)[0]) if any(form) else prover.ratio_term(prover.ratio(node)),
                )
            ]
            claims = [Eq(node, claims[0].args[1] * I)] if shape_of(node) == I.shape and not any(form) else claims
            shape_of(claims[0])
            claims += [
                sign for sign in (Ge(node, 0), Gt(node, 0)) if shape_of(node) == ("1", "1") and prover.prove(sign)
            ]
            for claim in claims:
                outcomes = list(islice(trials(claim, model, model.conditions if claim.op != "=" else ()), 5, 18, 4))
                compared += bool(outcomes)
                wrong += [plain(claim)] * any(outcomes)
    return wrong, compared


@pytest.mark.parametrize("world", WORLDS)
def test_a_normal_form_has_the_value_of_its_term(world):
    wrong, compared = disagreements(world, 0, 20, depth=2)
    assert not wrong
    assert compared > 10


def test_the_comparison_catches_a_fault_in_the_prover(monkeypatch):
    prover_for(SIMPLE)  # which is cached, and must not be built with the fault in it
    monkeypatch.setattr(Algebra, "pairing", lambda *_: {})
    assert disagreements("simple", 0, 8, depth=2)[0]
