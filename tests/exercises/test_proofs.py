import json
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from derive.book import proofs
from derive.notation import NOTATIONS
from derive.refute import counterexample
from derive.verify import setting_of
from exercises.errors import InputError, VerificationError
from exercises.proofs import WAYS, gives_away, handout, report, set_proof
from exercises.proofs.lookup import checked
from exercises.proofs.questions import BLANK, _plant
from render.document import Answer, Chain, Contents, Document, Heading, Link, sheet_of
from render.text import rich_to_text, to_text

BOOK = proofs()
LINE = {"y": [2, 3, 7, 8, 11], "x": [1, 2, 3, 5, 6]}
PLANE = {"y": [2, 3, 7, 8, 11, 4], "x1": [1, 2, 3, 5, 6, 2], "x2": [Fraction(1, 2), 4, 1, 0, 3, 2]}


def everything(item):
    yield item
    for part in item if isinstance(item, tuple) else vars(item).values() if hasattr(item, "__dict__") else ():
        yield from everything(part)


def of_kind(kind, item):
    return [part for part in everything(item) if isinstance(part, kind)]


def lines_of(item):
    return [line for chain in of_kind(Chain, item) for line in chain.lines]


def question(part):
    return sheet_of(Document("", (part,)))


def test_the_whole_handout_has_contents_and_no_broken_link():
    document = handout(list(BOOK))
    assert of_kind(Contents, document)
    assert {link.anchor for link in of_kind(Link, document)} <= {
        heading.anchor for heading in of_kind(Heading, document)
    }
    assert len(lines_of(document)) == sum(len(proof.steps) for proof in BOOK.values())


def test_a_proof_prints_its_conditions_reasons_and_statuses():
    text = to_text(handout(["slope-variance"]))
    assert all(words in text for words in ("SSx > 0", "uncorrelated", "proved", "slope-linear"))


def test_prerequisites_come_first():
    anchors = [heading.anchor for heading in of_kind(Heading, handout(["residuals-sum-zero"], prerequisites=True))]
    assert anchors == ["normal-equations", "residuals-sum-zero"]


def test_the_notation_drives_the_page():
    text = to_text(handout(["sse-shortcut", "slope-variance"], NOTATIONS["hayter"]))
    assert "SSx" not in text
    assert "Var(" in text


def test_a_claim_is_illustrated_on_data():
    # By hand: SSx = 17.2, SSxy = 29.6 and SSy = 54.8.
    assert to_text(handout(["sse-shortcut"], data=LINE)).count(f"= {54.8 - 29.6**2 / 17.2:.4f}") == 2


@pytest.mark.parametrize("data", [LINE, PLANE])
def test_every_claim_holds_on_data(data):
    text = to_text(handout(list(BOOK), data=data))
    assert text.count("On the data") > 60
    assert "no value" not in text


def test_data_that_break_a_condition_are_said_to():
    assert "no value" in to_text(handout(["sse-shortcut"], data={"y": [1, 2, 4], "x": [3, 3, 3]}))


def test_the_report_is_json_with_a_status_a_step():
    (entry,) = json.loads(json.dumps(report(["slope-t-pivot"])))
    assert entry["id"] == "slope-t-pivot"
    assert {step["status"] for step in entry["steps"]} == {"proved", "cited"}
    assert all(step["text"] and step["reason"] for proof in report(list(BOOK)) for step in proof["steps"])


def test_a_proof_that_fails_is_never_printed():
    with pytest.raises(VerificationError, match="never reaches"):
        checked(replace(BOOK["ssr-forms"], claims=BOOK["sse-shortcut"].claims))


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: handout(["sse-shortcat"]), 'Did you mean "sse-shortcut"'),
        (lambda: set_proof("sse-shortcut", "gap", "1"), 'Did you mean "gaps"'),
        (lambda: set_proof("sse-shortcut", "prove", "1", later=["line-through-means"]), "Swap"),
        (lambda: handout(["sse-shortcut"], data={"y": [1, 2], "x": [1]}), "one length"),
    ],
)
def test_bad_input_says_what_to_do(job, message):
    with pytest.raises(InputError, match=message):
        job()


@pytest.mark.parametrize("way", WAYS)
def test_ticks_add_up_to_marks_that_no_seed_changes(way):
    for id in list(BOOK)[:: 6 if way == "error" else 1]:
        (one,), (other,) = set_proof(id, way, "1"), set_proof(id, way, "2")
        assert 2 <= one.marks == other.marks <= 10
        for part in (one, other):
            assert (
                sum(len(getattr(item, "ticks", ())) for item in everything(tuple(of_kind(Answer, part)))) == part.marks
            )
            assert not any(getattr(item, "ticks", ()) for item in everything(question(part)))


def test_the_sheet_withholds_what_is_asked_for():
    sheets = {way: lines_of(question(*set_proof("sse-shortcut", way, "7"))) for way in WAYS}
    assert not sheets["prove"]
    assert sum(line.math is None for line in sheets["gaps"]) == 3
    assert all(line.reason == (BLANK,) for line in sheets["reasons"])


def test_a_seed_fixes_the_question_and_seeds_differ():
    questions = [set_proof("mse-unbiased", "error", str(seed)) for seed in range(6)]
    assert questions[0] == set_proof("mse-unbiased", "error", "0")
    assert len(set(questions)) > 3


def test_a_planted_line_is_false_and_no_line_before_it_is_changed():
    for proof in BOOK.values():
        error = _plant(proof, Random("1"))
        assert counterexample(error.shown[error.step], setting_of(proof)) is not None
        assert min(map(proof.steps.index, error.shown)) == proof.steps.index(error.step)


def test_a_formula_sheet_is_told_what_to_leave_out():
    assert gives_away("least-squares-estimators") == {"b0", "b1"}
    assert gives_away("slope-variance") == {"se_b1"}
    assert gives_away("residuals-sum-zero") == set()


def test_every_blank_carries_a_mark_and_no_gap_more_than_two():
    for id in BOOK:
        (reasons,), (gaps,) = set_proof(id, "reasons", "1"), set_proof(id, "gaps", "1")
        asked, marked = lines_of(question(reasons)), lines_of(tuple(of_kind(Answer, reasons)))
        assert [line.reason == (BLANK,) for line in asked] == [bool(line.ticks) for line in marked]
        assert max(len(line.ticks) for line in lines_of(tuple(of_kind(Answer, gaps)))) <= 2


def test_a_derivation_is_not_handed_its_method():
    asked = repr(question(*set_proof("normal-equations", "prove", "1")))
    assert "Derive the normal equations" in asked
    assert "least squares" in asked
    assert "zero" not in asked


def asked_in_words(id):
    return " ".join(to_text(question(*set_proof(id, "prove", "1"))).split())


def test_a_question_states_the_model_that_its_results_rest_on():
    assert "with fixed x" in asked_in_words("intercept-unbiased")
    assert "n × p" in asked_in_words("matrix-covariance")


def test_what_a_proof_argues_in_words_is_not_listed_as_assumed():
    (entry,) = report(["gauss-markov-matrix"])
    assert "DX = 0" in entry["deductions"][0]
    assert not any("rival" in words for words in entry["assumptions"])
    assert "DX" not in asked_in_words("gauss-markov-matrix")
    assert "Argued in words" in to_text(handout(["gauss-markov-matrix"]))


@pytest.mark.parametrize("id", ["matrix-reduces-to-simple", "matrix-sums-of-squares", "extra-ss-identity"])
def test_the_encodings_of_the_prover_are_not_printed(id):
    text = to_text(handout([id]))
    assert "uᵢ" not in text
    assert "a₀" not in text


def test_a_lemma_is_cited_by_its_line():
    lines = lines_of(handout(["intercept-unbiased", "mse-unbiased"]))
    assert rich_to_text(lines[2].after).endswith("(1)")
    assert any("(Result 1, line (1))" in " ".join(rich_to_text(line.reason).split()) for line in lines)


def test_a_scene_is_set_once_until_it_changes():
    text = to_text(handout(["slope-unbiased", "slope-variance", "matrix-unbiased"]))
    assert (text.count("A straight line is fitted"), text.count("The vector y holds")) == (1, 1)
