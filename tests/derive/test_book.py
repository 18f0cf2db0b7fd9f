import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from derive import models
from derive.book import proofs, theorems
from derive.book.line import least_squares_estimators, residuals_sum_zero, sse_shortcut
from derive.formulas import simple
from derive.formulas.simple import SSE, SSx, SSxy, SSy, b1, beta1, e, n, sigma, x, xbar, y, ybar
from derive.mutation import slips
from derive.proof import Argument, Section, calc, have
from derive.refute import counterexample, trials
from derive.term import Cov, E, Eq, Gt, Lt, Sum, Var
from derive.verify import ProofError, check_step, conditions_of, setting_of, verify

BOOK = proofs()
STEPS = [(proof, step) for proof in BOOK.values() for step in proof.steps]
scratch = Section(9, 9, "Scratch")


def declared(body, *claims, **options):
    return scratch.proof("A test", *claims, **options)(lambda: body)


def about(id):
    return {assumption.about for assumption in BOOK[id].assumptions} - {"setting"}


def test_the_book_is_the_syllabus(cases):
    rows = re.findall(r"^\| ([a-z0-9-]+) \| (yes)? \|", (cases.parent / "course" / "proofs.md").read_text(), re.M)
    assert [(id, proof.core) for id, proof in BOOK.items()] == [(id, bool(core)) for id, core in rows]


def test_every_proof_checks_and_nearly_every_step_is_proved():
    statuses = Counter(outcome.status for proof in BOOK.values() for outcome in verify(proof).values())
    assert len(BOOK) == 70
    assert statuses["proved"] > 0.95 * statuses.total()
    for proof in (proof for proof in BOOK.values() if proof.chapter == 1):
        assert all(outcome.status == "proved" for step, outcome in verify(proof).items() if step.relation.op != "~")


def test_a_proof_cites_only_earlier_ones():
    place = {proof: at for at, proof in enumerate(BOOK.values())}
    assert all(place[earlier] < place[proof] for proof in place for earlier in proof.prerequisites)


def test_the_exact_evaluator_agrees_with_every_step_and_assumption():
    for proof in BOOK.values():
        assumed = [fact for assumption in proof.assumptions if assumption in proof.reasons for fact in assumption.facts]
        for relation in [step.relation for step in proof.steps] + assumed:
            if relation.op != "~":
                outcomes = list(islice(trials(relation, setting_of(proof)), 2))
                assert outcomes == [None, None], (proof.id, relation)


def test_no_reason_can_be_left_out():
    for proof, step in STEPS:
        for reason in (reason for reason in step.reasons if not isinstance(reason, str)):
            fewer = replace(step, reasons=tuple(other for other in step.reasons if other != reason))
            assert check_step(proof, fewer) is None, (proof.id, step.relation, reason)


def test_no_false_mutant_is_accepted():
    mutants = [(proof, step, slip.line) for proof, step in STEPS for slip in slips(step.relation)]
    sample = Random(1).sample(mutants, 150)
    accepted = [(proof, line) for proof, step, line in sample if check_step(proof, replace(step, relation=line))]
    assert len(accepted) < 15
    assert not any(counterexample(line, setting_of(proof)) for proof, line in accepted)


def test_each_result_assumes_only_what_it_needs():
    assert about("sse-shortcut") == about("hat-properties") == set()
    assert about("slope-unbiased") == about("intercept-unbiased") == about("matrix-unbiased") == {"model", "mean"}
    assert about("slope-variance") == {"model", "variance", "correlation"}
    assert "normality" not in about("mse-unbiased")
    assert "normality" in about("slope-t-pivot")


@pytest.mark.parametrize(
    ("id", "assumption"),
    [
        ("slope-variance", models.uncorrelated),
        ("slope-variance", models.equal_variance),
        ("slope-unbiased", models.zero_mean),
        ("matrix-covariance", models.spherical),
    ],
)
def test_a_result_is_false_without_an_assumption_that_it_states(id, assumption):
    model = setting_of(BOOK[id])
    weaker = replace(model, assumptions=tuple(other for other in model.assumptions if other != assumption))
    assert counterexample(BOOK[id].claims[0], model) is None
    assert counterexample(BOOK[id].claims[0], weaker) is not None


def test_conditions_are_inherited():
    assert conditions_of(BOOK["normal-equations"]) == ()
    assert Gt(SSx, 0) in conditions_of(BOOK["slope-unbiased"])
    assert set(conditions_of(BOOK["slope-t-pivot"])) == {Gt(n, 2), Gt(SSx, 0), Gt(SSE, 0)}
    assert Lt(models.multiple.h, 1) in conditions_of(BOOK["cooks-shortcut"])


def test_claims_are_the_formulas_that_memos_use():
    assert sse_shortcut.claims[0] is simple.sse_shortcut
    assert least_squares_estimators.claims[0] is simple.slope_from_sums


@pytest.mark.parametrize(
    "body",
    [
        calc(SSE).eq(SSy - b1 * SSxy, "a jump"),
        calc(SSE).eq(SSy - b1 * SSxy, residuals_sum_zero[0]),
        calc(b1).eq(SSxy / SSx, b1),
        calc(b1).eq(b1 * SSy / SSy, "a divisor that is not known to be positive"),
        calc(Sum(x - xbar)).eq(0, "the mean is not defined"),
        calc(Var(Sum(y))).eq(Sum(Var(y)), "no assumption is cited"),
        calc(Sum(Sum(Cov(simple.eps, simple.eps.at("j")), "j"))).eq(0, models.uncorrelated),
        calc(E(simple.eps**4)).eq(3 * sigma**4, models.zero_mean, models.equal_variance),
        calc(Var(y.at(0))).eq(sigma**2, BOOK["response-moments"][1]),
        have(Eq(b1 * xbar, 0), "nothing").so(Eq(b1, 0), "divide"),
        calc(Sum(e * x**2)).eq(0, Argument("a false argument")),
        have(theorems.residual_chi_square.gives, theorems.residual_chi_square),
    ],
)
def test_a_bad_proof_fails(body):
    with pytest.raises(ProofError, match="step 1"):
        verify(declared(body, body.result))


def test_a_proof_must_end_in_its_claim():
    with pytest.raises(ProofError, match="never reaches"):
        verify(declared(calc(ybar).eq(Sum(y) / n, ybar), Eq(E(b1), beta1)))


def test_a_chain_cannot_cite_one_that_is_not_checked_before_it():
    unchecked = calc(SSE).eq(0, "nothing")
    with pytest.raises(ProofError, match="step 1"):
        verify(declared(calc(2 * SSE).eq(0, unchecked), Eq(2 * SSE, 0)))


def test_listing_the_book_does_not_import_sympy():
    script = "import sys, exercises.proofs, derive.book; derive.book.proofs(); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
