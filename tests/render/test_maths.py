import random
from xml.etree import ElementTree

import pytest

from render.document import Display, Document, Math, Paragraph
from render.errors import RenderError
from render.maths import check_math, math_text, to_unicode
from render.maths.mathml import to_mathml
from render.maths.shape import cut, shape
from render.maths.symbols import ARGUMENTS, ATOMS, DELIMITERS, GRIDS, SIZES
from render.pdf import typeset


def vocabulary():
    yield from (f"a {name} b" for name in ATOMS)
    yield from (f"\\{name}" + "{XY}" * count + "_1" for name, count in ARGUMENTS.items())
    yield from (rf"\left{name} \frac12 \right{name}" for name in DELIMITERS)
    yield from (f"{size}( x {size})" for size in sorted(SIZES))
    yield from (rf"\begin{{{name}}} a &= b \\ c \end{{{name}}}" for name in GRIDS if name != "array")
    yield r"\begin{array}{l|r} 1 & 2 \\ \end{array} \begin{bmatrix} 1 \end{bmatrix} \begin{matrix}\end{matrix}"
    yield r"\sqrt[3]{x} + \operatorname*{arg\,min}_b \sum\limits_{i=1}^n x''_i + x'^2 + 3{,}14 + {}^2 + \textbf{a}"
    yield math_text('R&D_cost {50%} \\ ^ ~ # $ "é" -- <<')


def scrambles(count):
    """Whatever the reader accepts of random tokens, which is mostly what no author would write."""
    tokens = [*"{}{}{}^_^_'' x1.,;+-=()[]|&*!", *sorted(ATOMS)[::9], *("\\" + name for name in ARGUMENTS)]
    tokens += [r"\left(", r"\right.", r"\\", r"\begin{cases}", r"\end{cases}", r"\text{a b}", r"\big", "2.5", "{,}"]
    tokens += [r"\limits", r"\sum", r"\displaystyle", "{x}", "{-1}", r"\operatorname{se}", r"\dots", r"\ne", "β"]
    draw = random.Random(count)
    while count:
        tex = draw.choice(["", " "]).join(draw.choices(tokens, k=draw.randint(2, 7)))
        try:
            check_math(tex)
        except RenderError:
            continue
        count -= 1
        yield tex


FORMULAS = (*vocabulary(), *scrambles(250))


def test_whatever_is_accepted_compiles(engine, read_pdf):
    blocks = (Display(tuple(map(Math, FORMULAS))), Paragraph(("The last line.",)))
    assert "The last line." in read_pdf(*typeset([Document("All", blocks)], engine))


def test_whatever_is_accepted_is_well_formed_mathml_and_plain_text():
    children = {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3, "mover": 2, "munder": 2, "munderover": 3, "mroot": 2}
    for tex in FORMULAS:
        for element in ElementTree.fromstring(to_mathml(tex)).iter():
            assert len(element) == children.get(element.tag.split("}")[1], len(element)), tex
        assert "\\" not in to_unicode(tex) or "backslash" in tex


@pytest.mark.parametrize(
    ("tex", "named"),
    [
        (r"\input{notes}", r"unknown macro \input"),
        (r"\hat\betta_1", r"unknown macro \betta"),
        (r"\text{\input{notes}}", "balanced braces"),
        (r"\text{a \relax b}", r"\relax inside \text"),
        (r"\text{^^5c}", r"^ inside \text"),
        ("^^5cinput", "^ without an argument"),
        (r"\frac{123}{2", r"\frac{123}{2$ has an unbalanced brace {"),
        ("x}", "unbalanced brace }"),
        ("5%", r"write \%"),
        ("#1", r"write \#"),
        ("a $ b", r"write \$"),
        ("a & b", "misplaced &"),
        (r"a \\ b", r"misplaced \\"),
        ("a\n\nb", "blank line"),
        ("x^2^3", "double superscript"),
        ("x'_1^2", "double superscript"),
        (r"\left( x", r"\left without \right"),
        (r"\begin{document}", "unknown environment document"),
        (r"\begin{cases} a & b & c \end{cases}", "more than 2 columns"),
        (r"\begin{bmatrix} 1 \end{pmatrix}", r"without its \end"),
        ("{" * 500, "nesting"),
        (r"\boldsymbol{" * 8 + "x" + "}" * 8, "nesting"),
        ("x\\", "outside"),
    ],
)
def test_a_fault_is_named(tex, named):
    with pytest.raises(RenderError) as refusal:
        check_math(tex)
    assert named in str(refusal.value)


@pytest.mark.parametrize(
    ("tex", "reading"),
    [
        (r"\hat\beta_1 = \frac{\mathit{SS}_{xy}}{\mathit{SS}_x}", "β̂₁ = SSxy/SSx"),
        (r"\frac{a - b}{2 n}", "(a − b)/(2n)"),
        (r"\frac{1}{n} \sum x_i^2", "(1/n)Σxᵢ²"),
        (r"a / \frac{b}{c}", "a/(b/c)"),
        (r"\frac{{a + b}}{\mathbf{c + d}}", "(a + b)/(c + d)"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"-3{,}5 \times 10^{-6}", "−3,5 × 10⁻⁶"),
        (r"\sqrt{n - 2}", "√(n − 2)"),
        (r"\sqrt{2} x", "√(2)x"),
        (r"(\mathbf{X}'\mathbf{X})^{-1}", "(X′X)⁻¹"),
        (r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}", "[1, 2; 3, 4]"),
        (math_text("50% of R&D_cost"), "50% of R&D_cost"),
    ],
)
def test_a_line_of_unicode_keeps_the_meaning(tex, reading):
    assert to_unicode(tex) == reading


def test_a_formula_breaks_at_relations_then_at_sums_and_last_at_products():
    first, last = cut(r"= -a (b - c) + 6.4 \times \frac{d + e}{2} = f").parts
    assert last == ("{}= f", ())
    assert [part.tex for part in first.parts] == ["= -a (b - c) ", r"{}+ 6.4 \times \frac{d + e}{2} "]
    assert [part.tex for part in first.parts[1].parts] == ["{}+ 6.4 ", r"{}\times \frac{d + e}{2} "]


def test_a_short_left_side_stays_with_its_relation():
    assert cut(r"\ell = \sum \ln f(y_i) = 0").parts[0].tex == r"\ell = \sum \ln f(y_i) "


@pytest.mark.parametrize(("entry", "crowded"), [(r"\frac{a}{b}", True), (r"n \sum x", True), ("a_1", False)])
def test_only_tall_entries_part_the_rows_of_a_matrix(entry, crowded):
    assert shape(rf"\frac12 \left(\begin{{bmatrix}} {entry} \\ 1 \end{{bmatrix}}\right)").is_crowded == crowded
