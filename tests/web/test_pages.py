"""The pages and their guards, without a browser."""

import io
import json
import re
import socket
import tomllib
from html import unescape
from zipfile import ZipFile

import pytest

from betahat.web import check, limits, serve
from betahat.web.draft import as_toml, ready_table, safe_paper
from derive.book import proofs
from exercises.errors import InputError
from exercises.paper.files import ready_made
from exercises.practice import WHOLE_QUESTIONS, practice

QUESTION = '[[question]]\nparts = ["fit-line"]\n'
TOKEN = "0123456789abcdef" * 2


def alert(response):
    return unescape(re.search(r'role="alert"[^>]*>([^<]*)', response.text)[1])


def build(client, **form):
    response = client.post("/paper", data={"action": "build", "format": "tex", "paper": QUESTION} | form)
    return ZipFile(io.BytesIO(response.data))


def seed(client, **form):
    return json.loads(build(client, **form).read("staff/key.json"))["seed"]


@pytest.mark.parametrize("path", ["/", "/check", "/proofs", "/practise", "/solve", "/paper", "/math.ttf"])
def test_a_page_allows_nothing_from_elsewhere(client, path):
    with client.get(path) as response:
        assert response.status_code == 200
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
        assert "Set-Cookie" not in response.headers


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:8000", 200), ("127.0.0.1", 200), ("[::1]:80", 200), ("example.test", 403), ("localhost.test", 403)],
)
def test_on_loopback_it_answers_only_to_its_own_name(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


def test_another_site_cannot_send_a_form(client):
    assert client.post("/check", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403


def test_a_port_in_use_is_bad_input():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="Cannot listen"):
        serve("127.0.0.1", taken.getsockname()[1], False)


@pytest.mark.parametrize(
    ("paper", "message"),
    [
        ('preamble = "x"\n' + QUESTION, 'no "preamble"'),
        ('logo = "data:,"\n' + QUESTION, 'no "logo"'),
        ('course = "course.toml"\n' + QUESTION, 'no "course"'),
        ('symbols = { b1 = "b" }\n' + QUESTION, 'no "symbols"'),
        ('instructions = ["Find $x$"]\n' + QUESTION, "no mathematics"),
        ('[[question]]\ntext = "Why?"\nmarks = 1\nmemo = ["As $r = 7$."]', "no mathematics"),
        (QUESTION + 'data = { file = "plant.csv" }', "data file can be named only"),
        (QUESTION * 26, "limit of 25 questions"),
        ("question = 3", "must be a list"),
        ("[[question", "not valid TOML"),
        ("", "no questions yet"),
    ],
)
@pytest.mark.parametrize("action", ["preview", "build"])
def test_a_paper_names_no_file_and_brings_no_latex(client, paper, message, action):
    response = client.post("/paper", data={"action": action, "format": "tex", "paper": paper})
    assert response.status_code == 422
    assert message in alert(response)
    assert paper.strip() in unescape(response.text)  # what was typed is not lost


def test_the_name_of_a_file_is_only_text(client, tmp_path):
    (data := tmp_path / "data.csv").write_text("y,x\n1,1\n2,3\n4,4\n4,7\n")
    (paper := tmp_path / "paper.toml").write_text(QUESTION)
    assert client.post("/solve", data={"cells": data.read_text()}).status_code == 200
    assert client.post("/solve", data={"cells": str(data)}).status_code == 422
    assert "from the list" in alert(client.post("/paper", data={"action": "ready", "ready": str(paper)}))


@pytest.mark.parametrize("name", ready_made())
def test_a_ready_made_paper_survives_the_form(name):
    table = ready_table(name)
    assert tomllib.loads(as_toml(table)) == table
    assert safe_paper(table).questions


def test_no_request_chooses_the_seed_of_a_build(client):
    first = seed(client, token=TOKEN)
    assert first == seed(client, token=TOKEN, seed="1") != TOKEN
    others = [seed(client, token=first), seed(client, token=TOKEN, title="Test 2"), seed(client), seed(client)]
    assert len({first, *others}) == 5


def test_parts_that_clash_leave_the_paper_as_it_was(client):
    response = client.post("/paper", data={"action": "add-parts", "paper": QUESTION, "part": ["fit-line", "vif"]})
    assert "cannot" in alert(response)
    assert "Remove question 1" in response.text
    assert "Remove question 2" not in response.text


@pytest.mark.parametrize(
    ("path", "form", "message"),
    [
        ("/check", {"text": "x" * 10_001}, "10,000 characters"),
        ("/check", {"text": "x = x", "goal": "nothing"}, "no result called"),
        ("/solve", {"cells": "y,x\n" + "1,2\n" * 2001}, "2,000 rows"),
        ("/solve", {"cells": "1" * limits.REQUEST_BYTES}, "2 MB"),
        ("/solve", {"cells": "y,x\n1,2\n2,4\n4,5", "at": "x=1,x=2"}, "“Predict at” takes"),
        ("/solve", {"cells": "y,x\n1,2\n2,4\n4,5", "alpha": "five"}, "such as 0.05"),
        ("/solve", {}, "Paste cells"),
        ("/paper", {"action": "build", "paper": QUESTION, "format": "tex", "versions": "401"}, "400 students"),
        ("/paper", {"action": "propose", "chapter": "1", "marks": "many"}, "whole number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_explained(client, path, form, message):
    assert message in alert(client.post(path, data=form))


def test_what_is_typed_stays_text(client):
    tag = "</textarea><u>x"
    forms = {
        "/check": {"text": f"x = {tag}"},
        "/solve": {"cells": f"y,{tag}\n1,2\n2,4\n4,5\n4,9"},
        "/practise/fit-line/1": {"1.1.b1": f'">{tag}'},
        "/paper": {"action": "preview", "paper": QUESTION, "title": tag, "students": f"id,name\n1,{tag}"},
    }
    for path, form in forms.items():
        response = client.post(path, data=form)
        assert (response.status_code, response.headers["Cache-Control"]) == (200, "no-store")
        assert "&lt;u&gt;x" in response.text
        assert "<u>" not in response.text


def test_a_fault_is_reported_without_what_was_typed(client, monkeypatch, capsys):
    monkeypatch.setattr(check, "judged", lambda form: int(form["text"]))
    assert client.post("/check", data={"text": "private"}).status_code == 500
    printed = capsys.readouterr().err
    assert "ValueError" in printed
    assert "private" not in printed


def test_a_proof_shows_just_the_steps_asked_for(client):
    for proof in list(proofs().values())[::7]:
        for steps in (0, len(proof.steps) // 2, len(proof.steps)):
            assert client.get(f"/proofs/{proof.id}?steps={steps}").text.count('class="step"') == steps
    assert client.get("/proofs/nothing").status_code == 404


@pytest.mark.parametrize("topic", WHOLE_QUESTIONS)
def test_a_practice_question_keeps_its_memo_until_asked(client, topic):
    path = f"/practise/{topic}/1"
    assert 'class="entry"' in client.get(path).text
    assert 'class="answer"' not in client.post(path).text
    assert client.post(path, data={"memo": ""}).text.count('class="answer"') == len(WHOLE_QUESTIONS[topic].parts)


def test_the_label_of_a_box_gives_nothing_away(client):
    labels = re.findall(r'<input id="answer[^>]*aria-label="([^"]*)"', client.get("/practise/forward-selection/1").text)
    assert labels
    assert not any("x" in label for label in labels)  # it would tell which predictor enters


def test_each_code_brings_its_own_question():
    first, again, other = (practice("fit-line", code).questions[0].block() for code in "112")
    assert first == again != other
