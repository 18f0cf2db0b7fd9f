import io
import random
import re
import string
import unicodedata
from dataclasses import replace

import pikepdf
import pytest

from render import tex_engine
from render.document import (
    Answer,
    Bullets,
    Chain,
    Cover,
    Display,
    Document,
    Heading,
    Line,
    Listing,
    Math,
    Note,
    Paragraph,
    Part,
    Question,
    Styled,
    Table,
    memo_of,
    sheet_of,
)
from render.errors import RenderError
from render.maths import math_text
from render.pdf import choose_engine, concatenate, engine_for, standing_by, typeset, typeset_with_piles, unprintable

NAMES = ["Ṱhanyani Muḓau", "Trần Thị Hương", "O'Neill & Co", "Łukasz Şahin Ștefan", "Ọláṣẹ́", "ḽṋṅ Đặng"]
SIGNS = ["β − ° € “a” ‘b’ ½ ≤ x̄", "--", "---", "<<", ">>", "?`", "!`", ",,", "``a''", "‘‘a’’", "–-", "[1]", "*", "^^5c"]
quick_engines = pytest.mark.parametrize("engine", ["pdflatex", "typst"], indirect=True)


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


def words_on(pdf, read_pdf):
    """For each page, its width and every word with its left and right ends."""
    for page in read_pdf(pdf, "-bbox").split("<page ")[1:]:
        found = re.findall(r'xMin="(.*?)".*?xMax="(.*?)".*?>(.*)</word>', page)
        yield float(page.split('"')[1]), [(word, float(left), float(right)) for left, right, word in found]


def test_text_prints_literally(engine, read_pdf):
    draw = random.Random(9)
    texts = NAMES + SIGNS + ["".join(draw.choices(string.punctuation + "ab ", k=12)) for _ in range(40)]
    places = {
        "paragraph": lambda text: Paragraph((text,)),
        "heading": lambda text: Heading((text,)),
        "code": lambda text: Paragraph((Styled("code", text),)),
        "cell": lambda text: Table((), (((text,),),), "l"),
        "listing": Listing,
        "formula": lambda text: Display((Math(math_text(text)),)),
    }
    documents = [Document(name, tuple(map(place, texts))) for name, place in places.items()]
    documents += [Document(text, (), details=((text, text),), code=text, cover=Cover((text,))) for text in texts[-3:]]
    printed = [squeezed(read_pdf(pdf, "-raw")) for pdf in typeset(documents, engine)]
    for name, page in zip(places, printed, strict=False):
        assert [text for text in texts if squeezed(text) not in page] == [], name
    for text, page in zip(texts[-3:], printed[-3:], strict=True):
        assert page.count(squeezed(text)) == 6


def test_pages_are_counted_and_nothing_overflows(engine, specimens, read_pdf):
    documents = [sheet_of(specimens["exam"]()), memo_of(specimens["paper"]()), specimens["awkward"]()]
    pdfs = typeset(documents, engine)
    for document, pdf in zip(documents, pdfs, strict=True):
        pages = read_pdf(pdf).split("\f")[:-1]
        for number, page in enumerate(pages, 1):
            assert f"Page {number} of {len(pages)}" in page
            assert ("Memorandum" in page) == document.memo
        for width, words in words_on(pdf, read_pdf):
            assert [word for word, left, right in words if left < 50 or right > width - 43] == []
    assert f"{len(pikepdf.open(io.BytesIO(pdfs[0])).pages)}, including this one" in read_pdf(pdfs[0])
    assert all(title in read_pdf(pdfs[1], "-nopgbrk") for title in ("Sales (thousand units)", "Fitted value ŷ"))
    listed = int(re.search(r"The end[ .]*(\d+)", read_pdf(pdfs[2]))[1])
    assert read_pdf(pdfs[2]).split("\f")[listed - 1].lstrip().startswith("The end")


@quick_engines
def test_an_opening_stays_with_what_follows_and_a_table_stays_whole(engine, read_pdf):
    table = Table((("first",),), ((("row",),),) * 5, "l", (("last",),))
    working = Answer((Chain(Math("a"), (Line(Math("= 4242")),)),))
    parts = (Part("1.1", 1, (Paragraph(("Begin.",)), working)), Part("1.2", 1, (Paragraph(("See.",)), table)))
    question = Question(("Question",), 2, parts)
    documents = [Document("T", (*[Paragraph(("filler",))] * count, question)) for count in range(24, 42)]
    cuts = set()
    for pdf in typeset(documents, engine):
        pages = read_pdf(pdf).split("\f")
        for together in (("Question", "Begin.", "4242"), ("See.", "first", "last")):
            assert any(all(word in page for word in together) for page in pages)
        cuts.add(("Question" in pages[0], "See." in pages[0]))
    assert len(cuts) == 3  # the page ended before, between and after the parts


@quick_engines
def test_a_sheet_is_the_same_whatever_its_memo_says(engine):
    def sheet_beside(answer):
        secret = Answer((Heading((answer,), anchor="a"), Display((Math(f"{answer}^{{{answer}}}"),))))
        whole = Document("Test", (Heading(("Question",)), Paragraph(("Find ", Math("1^2"))), secret))
        return typeset([sheet_of(whole), memo_of(whole)], engine)[0]

    sheet = sheet_beside("35.7")
    assert sheet == sheet_beside("90.8")
    with pikepdf.open(io.BytesIO(sheet)) as pdf:
        assert set(pdf.Root.keys()) == {"/Type", "/Pages"}
        assert dict(pdf.docinfo.items()) == {"/Title": "Test"}
        assert (
            sum(isinstance(entry, pikepdf.Dictionary) and entry.get("/Type") == "/Page" for entry in pdf.objects) == 1
        )


def test_piles_hold_their_own_documents_in_order_each_from_an_odd_page(engine, specimens, read_pdf, monkeypatch):
    monkeypatch.setattr("render.pdf.TYPST_RUN", 2)
    sheets = [replace(sheet_of(specimens["exam"]()), code=f"copy{copy}") for copy in range(2)]
    documents = [sheets[0], Document("Secret", ()), Document("Apart", ()), sheets[1]]
    pdfs, piles = typeset_with_piles(documents, engine, ["sheets", "memos", "", "sheets"])
    texts = [text + "\f" * (text.count("\f") % 2) for text in map(read_pdf, pdfs)]
    assert {name: read_pdf(pile) for name, pile in piles.items()} == {"sheets": texts[0] + texts[3], "memos": texts[1]}
    both = concatenate([piles["memos"], piles["sheets"]])
    assert read_pdf(both) == texts[1] + texts[0] + texts[3]
    with pikepdf.open(io.BytesIO(both)) as pdf:
        links = [link for page in pdf.pages for link in page.get("/Annots", [])]
        targets = {(link.Dest if "/Dest" in link else link.A.D)[0].objgen for link in links}
        assert len(targets & {page.objgen for page in pdf.pages}) == (0 if engine == "xelatex" else 2)


def test_the_shortcuts_give_the_pages_of_the_plain_tex_file(program, specimens, read_pdf):
    def places(preamble):
        pdfs = typeset([replace(document, preamble=preamble) for document in documents], "pdflatex")
        text = "".join(read_pdf(pdf, "-bbox") for pdf in pdfs)
        return re.findall(r">(.*)</word>", text), list(map(float, re.findall(r'[xy]M..="(.*?)"', text)))

    program("pdflatex")
    tex = r"\operatorname*{arg}_x \Big(\mathtt{a}\mathcal{N}\mathbb{R}\mathrm{d}^{\boldsymbol{\beta}\text{on}}\Big)"
    tex += (
        r"\begin{aligned} a &= \begin{vmatrix} \dfrac{1}{2} \\ 3 & 4 \\ \end{vmatrix} \\ &= \sqrt[3]{2} \end{aligned}"
    )
    line = ("it's −2 m² ", Math(tex), Styled("strong", "β"))
    varied = Document("Varied", (Heading(line), Note(line), Paragraph(line), Table((line,), ((line,),), "c")))
    documents = [varied, memo_of(varied), specimens["exam"](), memo_of(specimens["paper"]()), specimens["awkward"]()]
    (words, spots), (plain_words, plain_spots) = places(""), places("% A course's own, so there are no shortcuts.")
    assert words == plain_words
    assert spots == pytest.approx(plain_spots, abs=0.05)


@quick_engines
def test_a_character_with_no_font_is_named(engine):
    assert unprintable("".join(NAMES) + "µ²β̂₁\n", engine) == []
    assert unprintable("Li 李\x07", engine) in (["李", "\x07"], ["\x07", "李"])
    with pytest.raises(RenderError, match=r"李 \(U\+674E"):
        typeset([Document("Test", (), details=(("Student", "Li 李"),))], engine)


def test_every_character_that_is_promised_is_printed(program, read_pdf):
    program("pdflatex")
    candidates = "".join(map(chr, (*range(0xA1, 0x300), *range(0x370, 0x400), *range(0x1E00, 0x1F00))))
    candidates += "".join(map(chr, range(0x2010, 0x2270)))
    candidates = unicodedata.normalize("NFC", candidates)
    refused = {*unprintable(candidates, "pdflatex")}
    promised = [sign for sign in candidates if sign not in refused and sign.isprintable()]
    text = " ".join(promised)
    blocks = (Paragraph((text,)), Heading((text,)), Paragraph((Styled("emphasis", text), Styled("code", text))))
    printed = squeezed(read_pdf(*typeset([Document("All", blocks)], "pdflatex"), "-raw"))
    assert len(promised) > 600
    assert [sign for sign in promised if sign.isalpha() and squeezed(sign) not in printed] == []


def test_a_name_with_a_built_letter_is_copied_as_one_word(program, read_pdf):
    program("pdflatex")
    assert NAMES[0] in read_pdf(*typeset([Document("Test", (), details=(("Name", NAMES[0]),))], "pdflatex"))


def test_an_answer_may_run_to_many_pages(program, read_pdf):
    program("pdflatex")
    table = Table((), tuple(((f"row{count}",),) for count in range(1300)), "l")
    assert read_pdf(*typeset([Document("Long", (Answer((table,)),))], "pdflatex")).count("row") == 1300


def test_the_engine_is_chosen_for_the_text(program, specimens, read_pdf, monkeypatch):
    program("pdflatex")
    assert choose_engine(None, " ".join(NAMES)) == engine_for(None, [specimens["paper"]()]) == "pdflatex"
    assert engine_for(None, [Document("Test", (Paragraph(("Иван",)),))]) == "typst"
    for name in ("Иван Петров", "Νίκος"):
        assert name in read_pdf(*typeset([Document(name, ())], choose_engine(None, name)))
    monkeypatch.setenv("PATH", "")
    assert choose_engine(None) == "typst"
    with pytest.raises(RenderError, match="xelatex is not installed"):
        choose_engine("xelatex")
    with pytest.raises(RenderError, match="no engine called"):
        choose_engine("word")


@pytest.mark.parametrize(
    ("preamble", "cause"),
    [(r"\usepackage{absent}", "absent.sty' not found"), (r"\nonsense", r"Undefined control sequence.*\\nonsense")],
)
def test_a_failure_names_its_cause(program, preamble, cause):
    program("pdflatex")
    with pytest.raises(RenderError, match=cause):
        typeset([Document("Test", (), preamble=preamble)], "pdflatex")


def test_an_engine_that_stands_by_sets_one_run_and_the_next_starts_its_own(engine, read_pdf):
    with standing_by(engine):
        for title in ("First", "Second"):
            assert title in read_pdf(typeset([Document(title, ())], engine)[0])


def test_a_run_that_never_ends_is_stopped(program, monkeypatch):
    program("pdflatex")
    monkeypatch.setattr(tex_engine, "SECONDS", -0.6)
    with pytest.raises(RenderError, match="did not finish"):
        typeset([Document("Test", (), preamble=r"\def\again{\again}\again")], "pdflatex")


@quick_engines
def test_a_broken_logo_or_pdf_is_refused(engine):
    for logo in (b"GIF89a", b"\x89PNG and no more"):
        with pytest.raises(RenderError, match="logo"):
            typeset([Document("Test", (), cover=Cover(logo=logo))], engine)
    with pytest.raises(RenderError, match="could not be read"):
        concatenate([b"not a PDF"])


@quick_engines
def test_no_page_ends_within_a_questions_opening_or_a_parts_wording(engine, read_pdf):
    table = Table((("x",),), ((("1",),), (("2",),)), "r")
    wording = (Paragraph(("Prove it.",)), Bullets((("one",), ("two",))), Paragraph(("Give reasons.",)))
    part = Part("1.1", 7, (*wording, Answer((Paragraph(("So.",)),))))
    question = Question(("Question 1",), 7, (Paragraph(("A story. " * 40,)), Paragraph(("The data:",)), table, part))
    documents = [Document("T", (*[Paragraph(("Filler.",))] * count, question)) for count in range(24, 40)]
    for pdf in typeset(documents, engine):
        (page,) = (page for page in read_pdf(pdf).split("\f") if "Question 1" in page)
        assert "Give reasons." in page


@quick_engines
def test_a_line_breaks_in_no_short_formula_and_no_product(engine, read_pdf):
    short = [Paragraph(("i " * count, Math("77 + 88 = 99"), " of observation 6")) for count in range(45, 66)]
    long = [Chain(Math("a"), (Line(Math(f"= {'1' * count}" + r" + 22 \times 33" * 12)),)) for count in range(1, 9)]
    lines = [
        squeezed(line) for line in read_pdf(typeset([Document("T", (*short, *long))], engine)[0], "-layout").split("\n")
    ]
    assert sum("77+88=99" in line for line in lines) == sum("observation6" in line for line in lines) == len(short)
    assert sum(line.count("+22×33") for line in lines) == 12 * len(long)
