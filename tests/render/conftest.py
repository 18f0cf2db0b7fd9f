"""Documents to set: a paper as a course would have it, and one that is awkward in every way."""

# ruff: noqa: E501
import io
import random
import subprocess

import pytest

from render.document import (
    Answer,
    Bullets,
    Chain,
    Contents,
    Cover,
    Display,
    Document,
    Figure,
    Heading,
    Line,
    Link,
    Listing,
    Math,
    Note,
    PageBreak,
    Paragraph,
    Part,
    Question,
    Space,
    Styled,
    Table,
)
from render.plot import Bars, Curve, Label, Plot, Points, Rule


def rich(text):
    return tuple(Math(part) if index % 2 else part for index, part in enumerate(text.split("$")) if part)


def say(text, *ticks):
    return Paragraph(rich(text), ticks)


def work(left, *lines):
    return Chain(left and Math(left), tuple(line if isinstance(line, Line) else Line(Math(line)) for line in lines))


def step(tex, *ticks, unit="", why=""):
    return Line(Math(tex), rich(unit), rich(why), ticks)


def table(head, rows, align, foot=(), caption="", ticks=()):
    cells = [tuple(rich(str(cell)) for cell in row) for row in (head, foot, *rows)]
    return Table(cells[0], tuple(cells[2:]), align, cells[1], rich(caption), ticks)


def part(number, marks, ask, *answer, space=None):
    return Part(number, marks, (say(ask), *([space] if space else []), Answer(answer)))


def logo():
    from PIL import Image, ImageDraw

    image, file = Image.new("RGB", (240, 240), "white"), io.BytesIO()
    ImageDraw.Draw(image).regular_polygon((120, 120, 110), 6, fill="navy")
    image.save(file, "PNG")
    return file.getvalue()


def calculations(seed):
    draw = random.Random(seed)
    xs = sorted(draw.sample(range(8, 32), 8))
    ys = [x + draw.randint(-3, 3) for x in xs]
    points, (a, b, c) = tuple(zip(xs, ys, strict=True)), (draw.randint(300, 999) for _ in range(3))
    rows = [(x, y, x * x, y * y, x * y) for x, y in points]
    line = Curve(((xs[0], xs[0]), (xs[-1], xs[-1])))
    scatter = Plot(
        (Points(points), line), "Advertising (R1 000)", "Sales (thousand units)", "Eight points near a line."
    )
    residuals = tuple((x, y - x) for x, y in points)
    around = Plot(
        (Points(residuals, "ring"), Rule(0), Label(residuals[5], "6")),
        "Fitted value ŷ",
        "Residual",
        "No pattern.",
        "Residuals against fits",
    )
    cook = Plot(
        (Bars(tuple((i + 1, e * e / 11) for i, (_, e) in enumerate(residuals))), Rule(0.5)),
        "Observation",
        "Cook’s distance",
        "Eight bars.",
        "Influence",
    )
    return Question(("Question 1",), 25, (
        say("A chain of shops in Limpopo recorded what it spent on advertising, $x$ (in R1 000), and its sales, $y$ (in thousands of units), in eight months chosen at random. The manager wants to know whether advertising pays."),
        table((), [("Advertising, $x$", *xs), ("Sales, $y$", *ys)], "l" + "r" * 8),
        part("1.1", 6, r"Calculate $\mathit{SS}_x$, $\mathit{SS}_y$ and $\mathit{SS}_{xy}$.",
            table(("$x$", "$y$", "$x^2$", "$y^2$", "$xy$"), rows, "rrrrr", tuple(map(sum, zip(*rows, strict=True))), ticks=("A", "A")),
            work(r"\mathit{SS}_x", step(rf"= \sum x_i^2 - \frac{{\left(\sum x_i\right)^2}}{{n}} = 3{a} - \frac{{{b}^2}}{{8}}", "M"), step(f"= {c}", "A")),
            work(r"\mathit{SS}_{xy}", step(rf"= \sum x_i y_i - \frac{{\left(\sum x_i\right)\left(\sum y_i\right)}}{{n}} = 3{b} - \frac{{{a} \times {c}}}{{8}}", "M"), step(f"= {a}", "A")),
            space=Space(4)),
        part("1.2", 4, "Find the least-squares line, and draw it on a scatter plot of the data.",
            work(r"\hat\beta_1", step(rf"= \frac{{\mathit{{SS}}_{{xy}}}}{{\mathit{{SS}}_x}} = \frac{{{a}}}{{{c}}}", "M"), step(f"= {a / c:.4f}", "CA", unit="thousand units per R1 000")),
            Note(rich(rf"Accept 1.085 to 1.095. Likely slip: dividing by $\mathit{{SS}}_y$ gives {a / b:.4f}.")),
            work(r"\hat\beta_0", step(rf"= \bar y - \hat\beta_1 \bar x = 20.5 - {a / c:.6f} \times 19 = -0.{b}", "CA")),
            Figure((scatter,), ticks=("A",)), space=Space(8, grid=True)),
        part("1.3", 6, r"Test at the 5% level whether the slope differs from zero. State the hypotheses, the test statistic and the critical value, and conclude in the manager’s words.",
            Display((Math(r"H_0\colon \beta_1 = 0"), Math(r"H_1\colon \beta_1 \ne 0")), ("A",)),
            work(r"\operatorname{se}(\hat\beta_1)", step(rf"= \sqrt{{\frac{{\mathit{{MSE}}}}{{\mathit{{SS}}_x}}}} = \sqrt{{\frac{{1.{a}}}{{{c}}}}} = 0.07{b}", "CA")),
            work("t", step(rf"= \frac{{\hat\beta_1}}{{\operatorname{{se}}(\hat\beta_1)}} = \frac{{1.089{a}}}{{0.073{b}}}", "M"), step(f"= 14.{c}", "CA")),
            Note(rich(f"Accept 14.7 to 15.0. Also full marks: $F = 220.{a}$ against 5.99.")),
            work(r"t_{0.025;\,6}", step("= 2.447", "RT")),
            say(f"Since $14.{c} > 2.447$, reject $H_0$: at the 5% level, mean sales change linearly with the amount spent on advertising.", "CA")),
        part("1.4", 9, "Complete the analysis of variance, and comment on the residuals.",
            table(("Source", "df", "Sum of squares", "Mean square", "$F$"), [("Regression", 1, f"412.{a}", f"412.{a}", "220.36"), ("Error", 6, f"11.{b}", "1.8731", "")], "lrrrr", ("Total", 7, 424, "", ""), "Analysis of variance", ("M", "CA", "CA")),
            Figure((around, cook), ticks=("A", "A")),
            Bullets((rich("The residuals show no curve and no funnel."), rich("No month has $D_i > 1$.")))),
    ))  # fmt: skip


def theory():
    return Question(("Question 2",), 12, (
        part("2.1", 5, r"Prove that $\mathit{SSE} = \mathit{SS}_y - \hat\beta_1 \mathit{SS}_{xy}$.",
            work(r"\mathit{SSE}",
                step(r"= \sum (y_i - \hat y_i)^2", why="definition of $\\mathit{SSE}$"),
                step(r"= \sum \left((y_i - \bar y) - \hat\beta_1 (x_i - \bar x)\right)^2", "M", why=r"the fitted line passes through the point $(\bar x, \bar y)$ of the means"),
                step(r"= \sum (y_i - \bar y)^2 - 2 \hat\beta_1 \sum (x_i - \bar x)(y_i - \bar y) + \hat\beta_1^2 \sum (x_i - \bar x)^2", "M", "A", why="expand the square"),
                step(r"= \mathit{SS}_y - \hat\beta_1 \mathit{SS}_{xy}", "A", why=r"$\hat\beta_1 = \mathit{SS}_{xy}/\mathit{SS}_x$"))),
        Part("2.2", 4, (
            say("A model with two predictors gives"),
            Display((Math(r"(\mathbf{X}'\mathbf{X})^{-1} = \begin{bmatrix} 1.25 & -0.25 & 0 \\ -0.25 & 0.1 & 0.02 \\ 0 & 0.02 & 0.5 \end{bmatrix}"), Math(r"\mathbf{X}^{\mathsf{T}}\mathbf{y} = \begin{pmatrix} 12 \\ 40{,}5 \\ 7 \end{pmatrix}"))),
            say(r"Fill in the missing line, given $\boldsymbol{\varepsilon} \sim N(\mathbf{0}, \sigma^2 \mathbf{I})$ and $\sum_{i=1}^{n} e_i = 0$."),
            work(r"\operatorname{Var}(\hat{\boldsymbol{\beta}})", Line(None, reason=("linearity",)), step(r"= \sigma^2 (\mathbf{X}'\mathbf{X})^{-1}", why="cancel")),
            Answer((work("d_i", step(r"= \begin{cases} 1 & \text{if } |t_i| \ge 2 \text{ and } p < 5\% \\ 0 & \text{otherwise} \end{cases}", "A")),)))),
        Part("2.3", 3, (
            Listing("            Estimate Std. Error t value Pr(>|t|)\n(Intercept)  -0.1925     1.4753  -0.131      0.9\nadvertising   1.0891     0.0734  14.845 5.88e-06 ***\n---\nSignif. codes:  0 '***' 0.001 '**' 0.01"),
            Paragraph(("Read the ", Styled("emphasis", "p"), "-value of ", Styled("code", "advertising"), " from the output, using the ", Link("formulas", "formula sheet"), ".")),
            Answer((say(r"$p = 5.88 \times 10^{-6}$", "A", "A", "CA"),)))),
    ))  # fmt: skip


def paper(seed=0, cover=None):
    sheet = (Heading(("Formula sheet",), anchor="formulas"), Display(tuple(map(Math, (
        r"\bar x = \frac{1}{n}\sum_{i=1}^{n} x_i", r"r = \frac{\mathit{SS}_{xy}}{\sqrt{\mathit{SS}_x \mathit{SS}_y}}",
        r"R^2_{\mathrm{adj}} = 1 - \frac{(1 - R^2)(n - 1)}{n - k - 1}", r"\frac{\partial Q}{\partial \beta_0} = 0 \iff \overline{e} = 0",
        r"\hat y_0 \pm t_{\alpha/2}\, s \sqrt{1 + \frac{1}{n} + \frac{(x_0 - \bar x)^2}{\mathit{SS}_x}}", r"\min_{\beta} \ln L(\tilde\sigma^2 \mid y)",
    )))))  # fmt: skip
    details = (
        ("Student", f"Ṱhanyani Muḓau ({seed:05})"),
        ("Tutor", "Trần Thị Hương"),
        ("Duration", "1½ hours"),
        ("Total", "37 marks"),
        ("Seat", ""),
    )
    return Document(
        "Test 1",
        (calculations(seed), theory(), *sheet),
        "STA 2641 Applied Linear Regression",
        details,
        cover,
        f"K7-{seed:04}",
    )


def awkward():
    word, words = "Donau_dampf" * 18, "the mean response rises steadily " * 7
    terms = " + ".join(f"({k}.125 - 20.5)^2" for k in range(14))
    matrix = r"\begin{bmatrix}" + r" \\ ".join([" & ".join(["-12345.678"] * 14)] * 3) + r"\end{bmatrix}"
    huge = Plot(
        (Points(((1.7e9, 2e-9), (1.7e9 + 60, 5e-9)), "cross"), Label((1.7e9 + 60, 5e-9), "the last")), words, word, ""
    )
    return Document(words, (
        Contents(), Heading((words,)), say(word + " $" + terms + "$", *["CA"] * 5), Heading(("Tables",), 2),
        table(range(30), [range(1000, 1030)], "r" * 30), table(("Term", "Meaning", word), [("slope", words, 1)] * 2, "llr"),
        Question((words,), 100, (part("10.12", 12, words,
            work(terms, step("= " + terms, "M1", "A1 ft", why=words), step("= " + matrix, unit=words), step(rf"= \frac{{{terms}}}{{2}}", why=word)),
            Display((Math(matrix), Math(terms))), Listing("wide " * 60 + "\n--  <<  ?`"), Figure((huge, Plot((), "", "", "", scales=False), huge), 3),
            table(("i", "Value"), [(k, k * k) for k in range(100)], "rr", ("Total", 1), "A long table"), say(words * 30)), Part("10.13", 1, ()))),
        PageBreak(), Heading(("The end",), 3), Space(40),
    ), words, ((word, words),), code=word, memo=True, paper="letter")  # fmt: skip


def exam():
    instructions = (
        rich("Answer all the questions, and show your working."),
        rich(
            r"Give final answers to four decimals. Keep more digits in between, and use $\alpha = 0.05$ unless a question says otherwise."
        ),
    )
    return paper(cover=Cover(("University of the North", "Department of Statistics"), instructions, logo()))


@pytest.fixture(scope="session")
def specimens():
    return {"paper": paper, "exam": exam, "awkward": awkward}


@pytest.fixture(params=["pdflatex", "xelatex", "lualatex", "typst"])
def engine(request, program):
    if request.param != "typst":
        program(request.param)
    return request.param


@pytest.fixture(scope="session")
def read_pdf(program):
    def read(pdf, *options):
        command = [program("pdftotext"), *(options or ["-layout"]), "-", "-"]
        return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()

    return read
