import random
import subprocess
from xml.etree import ElementTree

import pytest

from render.document import Chain, Document, Figure, Heading, Line, Link, Listing, Math, Paragraph, Table, memo_of
from render.drawing import axis, draw
from render.html import html_fragment, html_inline, to_html
from render.latex import attachments, to_latex
from render.plot import Bars, Curve, Label, Plot, Points, Rule
from render.svg import to_svg
from render.tables import gutters, table_pages
from render.text import blocks_to_text, to_text

MARKUP = '<b onclick="x">&amp;\'</b>]]>'


def test_a_tex_file_compiles_by_itself_with_no_overfull_box(program, specimens, tmp_path):
    for document in (memo_of(specimens["exam"]()), specimens["awkward"]()):
        for name, content in {**attachments(document), "paper.tex": to_latex(document).encode()}.items():
            (tmp_path / name).write_bytes(content)
        command = [program("pdflatex"), "-interaction=nonstopmode", "paper"]
        assert b"Overfull" not in subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout


def test_a_tex_file_is_written_even_for_a_script_that_tex_lacks():
    assert "Иван" in to_latex(Document("Иван", ()))


def test_a_page_is_well_formed_and_needs_no_other_file(specimens):
    for document in (memo_of(specimens["exam"]()), specimens["awkward"]()):
        page = ElementTree.fromstring(to_html(document))
        names = {"#" + element.get("id") for element in page.iter() if element.get("id")}
        targets = [element.get(key) for element in page.iter() for key in ("href", "src") if element.get(key)]
        assert targets
        assert all(target in names or target.startswith("data:") for target in targets)
        assert "MEMORANDUM" in "".join(page.itertext())


def test_text_never_becomes_html():
    plot = Plot((Label((0, 0), MARKUP),), MARKUP, "y", MARKUP)
    blocks = (
        Heading((MARKUP,), anchor=MARKUP),
        Paragraph((Link(MARKUP, MARKUP),), (MARKUP,)),
        Listing(MARKUP + "\x00"),
    )
    page = ElementTree.fromstring(to_html(Document(MARKUP, (*blocks, Figure((plot,))), MARKUP, ((MARKUP, MARKUP),))))
    assert not [element for element in page.iter() if element.tag.endswith("}b") or element.tag == "b"]
    assert "".join(page.itertext()).count(MARKUP) == 12
    assert ElementTree.fromstring(to_svg(plot)).get("aria-label") == MARKUP
    assert html_inline(("a < b",)) == "a &lt; b"


def test_a_platform_can_have_its_own_mathematics_and_plots(specimens):
    blocks = specimens["paper"]().blocks
    text = html_fragment(blocks, lambda math, display: f"[{display}:{math.tex}]", lambda plot: plot.description)
    assert "[False:x]" in text
    assert "[True:= 2.447]" in text
    assert "Eight bars." in text
    assert "<math" not in text


def test_a_chain_is_aligned_in_a_terminal():
    lines = (Line(Math(r"= \frac{a}{b}"), reason=("definition",)), Line(Math("= 1.5"), ("kg",), ("given",), ("A",)))
    assert blocks_to_text((Chain(Math(r"\hat\beta_1"), lines),)).split("\n") == [
        "  β̂₁ = a/b      definition",
        "     = 1.5 kg   given  ✓ A",
    ]


def test_a_gap_follows_its_own_relation():
    document = Document("T", (Chain(Math("a"), (Line(None, relation=Math(r"\le")),)),))
    assert "a ≤ ___" in to_text(document)
    assert r"\le{}\missing" in to_latex(document)
    assert "≤" in to_html(document)


def test_a_terminal_gets_every_part_and_no_control_character(specimens):
    text = to_text(memo_of(specimens["exam"]()))
    assert all(words in text for words in ("MEMORANDUM", "Question 1  [25]", "1.4  Complete", "(9)", "✓ RT"))
    assert "\x1b" not in to_text(Document("\x1b[2J", (Paragraph(("\x1b[2J",)),)))


def test_an_axis_takes_in_its_values_and_its_numbers_are_true():
    rng = random.Random(1)
    for _ in range(500):
        centre, spread = rng.choice([0, 1, -40, 1.7e9]), 10 ** rng.uniform(-3, 9) * rng.choice([1, 1e-9, 0])
        values = [centre + spread * rng.gauss(0, 1) for _ in range(5)]
        found = axis(values, 6, ",")
        slack = (found.high - found.low) * 1e-3
        assert found.low - slack <= min(values) <= max(values) <= found.high + slack
        assert 2 <= len({text for _, text in found.ticks}) == len(found.ticks) <= 7
        for value, text in found.ticks:
            assert float(text.replace(",", ".").replace("−", "-")) * 10**found.power == pytest.approx(value, rel=1e-14)


@pytest.mark.parametrize("scales", [True, False])
def test_every_layer_stays_inside_its_plot(scales):
    layers = (Points(((1, 2), (float("nan"), 1))), Curve(((-5, 9), (3, float("inf")), (4, 4))), Bars(((7, -3),)))
    drawing = draw(Plot((*layers, Rule(20), Rule(-9, True), Label((7, 20), "a corner")), "x", "y", "", scales=scales))
    spots = [point for stroke in drawing.strokes for line in stroke.lines for point in line]
    assert all(0 <= x <= drawing.width and 0 <= y <= drawing.height for x, y, *_ in (*spots, *drawing.words))
    assert (len(drawing.words) > 3) == scales


def test_a_table_too_large_for_a_page_loses_no_cell():
    rows = tuple(tuple((f"{row}.{column}00",) for column in range(25)) for row in range(100))
    pages = [page for page, _ in table_pages(Table(rows[0], rows[1:-1], "r" * 25, rows[-1], ("Data",), ("A",)))]
    shown = {cell for page in pages for row in (page.head, *page.rows, page.foot) for cell in row}
    assert shown == {cell for row in rows for cell in row}
    assert max(len(page.rows) for page in pages) <= 44
    assert [bool(page.caption) for page in pages] == [bool(page.ticks) for page in reversed(pages)]


def test_a_long_narrow_table_stands_in_panels_that_read_downwards():
    rows = tuple(((str(row),), (str(row * row),)) for row in range(1, 26))
    ((page, _),) = table_pages(Table((("i",), ("square",)), rows, "lr", ticks=("A",)))
    assert (page.align, len(page.rows), page.ticks) == ("lrclrclr", 9, ("A",))
    assert [row[at : at + 2] for at in (0, 3, 6) for row in page.rows] == [*rows, *[((), ())] * 2]
    assert gutters(page) == [2, 5]


def test_a_column_to_fill_in_is_no_gutter():
    assert gutters(Table(((), ("df",), ("SS",)), ((("Error",), (), ("4",)),), "lrr")) == []


def test_an_axis_stops_short_of_a_distant_round_number():
    assert axis([-52, 56], 5)[:3] == (-52, 56, [(-50, "−50"), (0, "0"), (50, "50")])
    assert axis([-48, 37], 5)[:2] == (-60, 40)


def test_an_axis_named_by_a_letter_is_in_italics():
    drawing = draw(Plot((Label((0, 0), "A"),), "x", "residual", "", title="B"))
    assert [words.text for words in drawing.words if words.italic] == ["x"]
