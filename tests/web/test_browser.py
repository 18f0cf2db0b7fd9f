"""Each job from end to end, in Chromium, against the real command."""

import json
import re
import tomllib
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from exercises import key
from exercises.practice import practice

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
PATIENCE = 60_000  # milliseconds: the first job waits for a worker to start
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, server):
    """Opens a page on a phone. Nothing may be loaded from elsewhere, be blocked, or overflow the screen."""
    pages, faults = [], []

    def open_page(path, **options):
        page = browser.new_page(base_url=server, viewport={"width": 360, "height": 740}, **options)
        page.set_default_timeout(PATIENCE)
        page.on("request", lambda request: request.url.startswith(server) or faults.append(request.url))
        page.on("console", lambda message: "422" in message.text or faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(path)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def download(page, name):
    with page.expect_download() as arriving:
        press(page, name)
    return arriving.value.path()


def test_check_judges_as_one_types(visit):
    page = visit("/check")
    page.get_by_label("Your derivation").fill("sum (x_i - xbar)^2\n= sum x_i^2 - xbar^2")
    expect(page.get_by_role("status")).to_have_text("The first wrong line is line 2.")
    wrong = page.locator(".lines > li").last
    expect(wrong).to_contain_text(re.compile("✗ wrong.*Take.*The left side is", re.DOTALL))
    expect(wrong.locator("math").first).to_be_visible()
    expect(page.get_by_label("Your derivation")).to_be_focused()

    page.get_by_label("Your derivation").fill("sum (x_i - xbar)^2\n= sum x_i^2 - n xbar^2")
    expect(page.get_by_role("status")).to_have_text("Every line is proved.")
    page.get_by_label("Goal").select_option("slope-variance")
    page.get_by_label("Give me a hint").check()
    expect(page.get_by_role("status")).to_contain_text("Goal: not reached")
    expect(page.locator("#verdicts")).to_contain_text("Hint.")

    page.get_by_label("Your derivation").fill("x = x\n" * 101)
    expect(page.get_by_role("alert")).to_contain_text("limit of 100 lines")
    expect(page.locator(".lines")).to_have_count(0)


@pytest.mark.parametrize("script", [True, False])
def test_a_proof_unfolds_and_its_reasons_lead_on(visit, script):
    page = visit("/proofs", java_script_enabled=script)
    page.get_by_role("link", name=re.compile(r"\d The variance of the slope$")).click()
    expect(page.locator(".step")).to_have_count(1)
    press(page, "Next step")
    expect(page.locator(".step")).to_have_count(2)
    if script:
        expect(page.get_by_role("button", name="Next step")).to_be_focused()
    press(page, "Show all")
    expect(page.get_by_role("status")).to_contain_text("the proof is complete")
    reason = page.locator(".reason a").first
    title = reason.get_attribute("title")
    reason.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)


def test_practice_is_marked_with_follow_through(visit):
    page = visit("/practise")
    page.get_by_role("link", name="From the data to a test of the slope").click()
    expect(page).to_have_url(re.compile("/practise/data-to-slope-test/[0-9a-f]+$"))
    assert visit(page.url).inner_text("main") == page.inner_text("main")

    page.goto("/practise/data-to-slope-test/1")
    data = key.record(practice("data-to-slope-test", "1"))["questions"][0]["data"]
    x, y = ([float(cell) for cell in data[name]] for name in "xy")
    ssx = sum(a * a for a in x) - sum(x) ** 2 / len(x)
    slipped = sum(a * b for a, b in zip(x, y, strict=True)) - sum(x) * sum(y)
    for name, value in {"1.1.SSx": ssx, "1.1.SSxy": slipped, "1.2.b1": slipped / ssx}.items():
        page.locator(f'[name="{name}"]').fill(f"{value:.4f}")
    page.keyboard.press("Enter")
    verdicts = page.locator(".feedback")
    expect(verdicts.nth(0)).to_contain_text("✓ Right")
    expect(verdicts.nth(2)).to_contain_text(re.compile("A known slip.*sample size", re.DOTALL))
    expect(verdicts.nth(3)).to_contain_text("Follows through")
    expect(page.get_by_role("status")).to_contain_text("You have 4 out of")
    page.get_by_text("Statistical tables").click()
    expect(page.get_by_role("cell", name="2.447")).to_be_visible()
    expect(page.locator(".memo")).to_have_count(0)
    press(page, "Show the memo")
    expect(page.locator(".memo").nth(1)).to_contain_text("The fitted line is")


def test_solve_takes_a_workbook_and_gives_its_pdf_and_tex(visit, tmp_path):
    book = Workbook()
    for row in [("cost", "size"), (1, 1), (1, 2), (2, 3), (2, 4), (4, 5)]:
        book.active.append(row)
    book.save(tmp_path / "plant.xlsx")
    page = visit("/solve", java_script_enabled=False)
    page.get_by_label("Or a file").set_input_files(tmp_path / "plant.xlsx")
    page.get_by_label("Model").fill("cost ~ sise")
    press(page, "Solve")
    expect(page.get_by_role("alert")).to_contain_text('"size"')
    page.get_by_label("Model").fill("cost ~ size")
    press(page, "Solve")
    expect(page.get_by_role("row", name=re.compile("^size 0.7")).first).to_be_visible()  # SSxy/SSx = 7/10
    expect(page.get_by_role("img").first).to_be_visible()
    assert download(page, "Download the PDF").read_bytes().startswith(b"%PDF")
    assert r"\begin{document}" in download(page, "Download the .tex").read_text("utf-8")


def test_a_paper_is_set_previewed_and_downloaded(visit):
    page = visit("/paper")
    page.get_by_label("Marks").fill("12")
    press(page, "Propose a paper")
    expect(page.locator(".total")).to_have_text("Total: 12 marks")
    proposed = page.locator(".outline > li").count()
    page.get_by_text("Add a question, part by part").click()
    page.locator("summary", has_text="1. Simple linear").click()
    page.get_by_label("Slope, intercept and fitted equation").check()
    press(page, "Add the question")
    expect(page.locator(".outline > li")).to_have_count(proposed + 1)
    press(page, "Remove question 1")
    expect(page.locator(".outline > li")).to_have_count(proposed)

    page.get_by_label("Title").fill("Test <1> & more")
    class_list = {"name": "class.csv", "mimeType": "text/csv", "buffer": "id,name\n007,Ṱanga Ḓau\n8,Bo Li\n".encode()}
    page.get_by_label("Or a file").set_input_files(class_list)
    press(page, "Preview")
    expect(page.locator("#preview")).to_contain_text("Name: Ṱanga Ḓau")
    previewed = page.locator("#preview .typeset").first.inner_text()

    page.get_by_label("HTML").check()
    with ZipFile(download(page, "Download the build")) as build:
        assert {"students/007.pdf", "students/8.pdf", "staff/memos/007.pdf"} <= set(build.namelist())
        paper = tomllib.loads(build.read("paper.toml").decode())
        assert (paper["title"], paper["question"][-1]) == ("Test <1> & more", {"parts": ["fit-line"]})
        first = json.loads(build.read("staff/key.json"))["variants"][0]
    assert all(cell in previewed for cell in first["questions"][-1]["data"]["y"])
