"""Blocks of every kind, empty ones too, nested in orders that no author planned."""

import random
from xml.etree import ElementTree

import pytest

from render import document as doc
from render.html import to_html
from render.pdf import typeset
from render.plot import Bars, Curve, Plot, Points
from render.text import to_text

INLINES = ("", " ", "word", "[", "*", doc.Math(""), doc.Math("-x^2"), doc.Math(" + ".join("abcdefghijklmnop")))
INLINES += (doc.Styled("strong", ""), doc.Styled("code", "a_b"), doc.Link("here", "link"), doc.Link("absent", "link"))
PLOTS = (Plot((), "", "", ""), Plot((Points(((1, 1),)), Curve(()), Curve(((0, 0),)), Bars(())), "x", "y", "One."))


def any_blocks(draw, depth=0):
    def some(make, most=3):
        return tuple(make() for _ in range(draw.randint(0, most)))

    def rich():
        return some(lambda: draw.choice(INLINES))

    def ticks():
        return some(lambda: draw.choice(("M", "A1 ft", "")))

    def math():
        return draw.choice((None, doc.Math(""), doc.Math("= 1"), doc.Math("= " + " - ".join("x" * 40))))

    makers = [
        lambda: doc.Heading(rich(), draw.randint(0, 4), draw.choice(("", "here"))),
        lambda: doc.Paragraph(rich(), ticks()),
        lambda: doc.Note(rich()),
        lambda: doc.Display(some(lambda: math() or doc.Math("y")), ticks()),
        lambda: doc.Chain(math(), some(lambda: doc.Line(math(), rich(), rich(), ticks()))),
        lambda: doc.Bullets(some(rich), draw.random() < 0.5),
        lambda: doc.Table(some(rich), some(lambda: some(rich)), draw.choice(("", "lcr")), some(rich), rich(), ticks()),
        lambda: doc.Listing(draw.choice(("", "\n", " a\tb\n\n[c]"))),
        lambda: doc.Figure(some(lambda: draw.choice(PLOTS)), draw.randint(0, 4), ticks()),
        lambda: doc.Space(draw.randint(0, 3), draw.random() < 0.3),
        doc.PageBreak,
        doc.Contents,
    ]
    nests = [
        lambda: doc.Answer(any_blocks(draw, depth + 1)),
        lambda: doc.Part(draw.choice(("", "1.1")), draw.choice((None, 0, 4)), any_blocks(draw, depth + 1)),
        lambda: doc.Question(rich(), draw.choice((None, 9)), any_blocks(draw, depth + 1)),
    ]
    return some(lambda: draw.choice(makers + nests * (4 - 2 * depth))(), most=6)


def any_documents(count):
    for seed in range(count):
        draw = random.Random(seed)
        blocks = (*any_blocks(draw), doc.Paragraph((f"End of {seed}.",)))
        yield doc.Document(draw.choice(("", "Title")), blocks, cover=draw.choice((None, doc.Cover())))


@pytest.mark.parametrize("engine", ["pdflatex", "typst"], indirect=True)
def test_any_document_is_set_whole_and_apart_from_the_others(engine, read_pdf):
    for seed, pdf in enumerate(typeset(list(any_documents(15)), engine)):
        text = read_pdf(pdf)
        assert text.count("End of") == 1
        assert f"End of {seed}." in text.split("\f")[-2]


def test_any_document_is_written_as_html_and_text():
    for seed, document in enumerate(any_documents(100)):
        assert f"End of {seed}." in "".join(ElementTree.fromstring(to_html(document)).itertext())
        assert f"End of {seed}." in to_text(document)
