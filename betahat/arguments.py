"""The command line's words. Nothing here imports the product, so that --help is instant."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable

EPILOG = """\
To begin:  betahat build tutorial-1
Exit status: 0 done; 1 check met a line that it could not prove; 2 bad input."""


def _output(command: ArgumentParser, where: str, formats: str = "pdf, tex, html", default: str = "pdf") -> None:
    command.add_argument("--out", "-o", metavar="DIR", help=where)
    command.add_argument("--format", default=default, metavar="F,...", help=f"{formats} (default: {default})")
    command.add_argument(
        "--engine", metavar="E", help="pdflatex, lualatex, xelatex or typst (default: the best there is)"
    )


def _json(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON value, and write no document")


def _course(command: ArgumentParser) -> None:
    command.add_argument("--course", metavar="FILE", help="a course file, or a notation: kutner, montgomery, hayter")


def build(command: ArgumentParser) -> None:
    """write a paper's sheets, memos and key"""
    command.add_argument("paper", metavar="PAPER", help="a TOML file, or the name of a ready-made paper")
    cohort = command.add_mutually_exclusive_group()
    cohort.add_argument("--variants", "-n", type=int, metavar="N", help="how many versions (default: 1)")
    cohort.add_argument("--students", metavar="FILE", help="a class list: CSV or a workbook")
    command.add_argument("--seed", metavar="S", help="fixes the data (default: a secret one, kept in the key)")
    _output(command, "default: output/PAPER", "pdf, tex, html, moodle, qti, blackboard")
    command.add_argument("--workers", type=int, metavar="N", help="processes to use (default: one a core)")


def solve(command: ArgumentParser) -> None:
    """write the worked solution of your own data"""
    command.add_argument("data", metavar="DATA", nargs="?", help="CSV or a workbook, with a heading on each column")
    command.add_argument("--model", help='in R\'s spelling, as "y ~ x1 + x2" (default: y on the other columns)')
    command.add_argument(
        "--sums", metavar="n=8,...", help="instead of DATA: n,x,y,xx,yy,xy or n,xbar,ybar,SSx,SSy,SSxy"
    )
    command.add_argument("--at", metavar="x1=10,x2=50", help="where to predict")
    command.add_argument("--select", metavar="METHOD", help="forward, backward or stepwise")
    command.add_argument("--enter", type=float, metavar="A", help="the level at which a term enters (default: 0.05)")
    command.add_argument("--remove", type=float, metavar="A", help="the level at which it leaves (default: 0.10)")
    command.add_argument("--alpha", type=float, metavar="A", help="the level of tests and intervals (default: 0.05)")
    _output(command, "default: output")
    _course(command)
    _json(command)


def prove(command: ArgumentParser) -> None:
    """show derivations, with each step checked"""
    command.add_argument("ids", metavar="ID", nargs="*", help='see "betahat list proofs"')
    command.add_argument("--all", action="store_true", help="the whole book")
    command.add_argument("--prerequisites", "-p", action="store_true", help="with the proofs that they rest on")
    command.add_argument("--data", metavar="FILE", help="illustrate each claim on this table")
    command.add_argument("--model", help="the model for --data")
    _output(command, "write a handout here, rather than to the terminal")
    _course(command)
    _json(command)


def check(command: ArgumentParser) -> None:
    """find the first wrong line of a derivation"""
    command.add_argument("file", metavar="FILE", nargs="?", help="- reads standard input; with none, it prompts")
    command.add_argument("--goal", metavar="ID", help="the proof that it should reach")
    command.add_argument("--each", action="store_true", help="take every line as a separate claim")
    command.add_argument("--hint", action="store_true", help="offer a next step")
    _course(command)
    _json(command)


def mark(command: ArgumentParser) -> None:
    """mark a table of answers, or rework one student's memo"""
    command.add_argument("folder", metavar="DIR", help="what build wrote")
    command.add_argument("answers", metavar="ANSWERS", nargs="?", help="staff/answers.csv, filled in")
    command.add_argument("--student", metavar="ID", help="with --set: whose memo to rework")
    command.add_argument("--set", action="append", metavar="b1=1.2", help="a wrong value, by quantity or field")
    _output(command, "default: DIR/staff/marks", default="html")
    _json(command)


def reprint(command: ArgumentParser) -> None:
    """print papers again from their key.json"""
    command.add_argument("folder", metavar="DIR", help="what build wrote, or its key.json")
    command.add_argument("--student", action="append", default=[], metavar="ID", help="default: everyone")
    _output(command, "default: reprint, beside the key")


def listing(command: ArgumentParser) -> None:
    """list what there is to choose from"""
    command.add_argument("kind", choices=["questions", "proofs", "papers", "stories", "effects"])
    _json(command)


def new(command: ArgumentParser) -> None:
    """write a paper file to edit"""
    command.add_argument("paper", metavar="PAPER", nargs="?", help="the file to write, or a ready-made paper to copy")
    command.add_argument("--chapters", metavar="1-3", help="set a paper on these chapters")
    command.add_argument("--marks", type=int, metavar="N", help="of exactly this many marks")
    command.add_argument("--like", metavar="PAPER", help="a parallel of this paper or build: other stories and proofs")
    command.add_argument("--course", action="store_true", help="write a course file instead")
    command.add_argument("--seed", metavar="S", help="fixes the choice of questions")
    command.add_argument("--out", "-o", metavar="FILE", help="default: paper.toml")


def serve(command: ArgumentParser) -> None:
    """open the web page"""
    command.add_argument(
        "--host", default="127.0.0.1", metavar="H", help="0.0.0.0 opens it to a class (default: loopback)"
    )
    command.add_argument("--port", type=int, default=8000, metavar="P", help="default: 8000")
    command.add_argument("--no-browser", action="store_true", help="do not open a browser")


COMMANDS: dict[str, Callable[[ArgumentParser], None]] = {
    "build": build, "solve": solve, "prove": prove, "check": check, "mark": mark,
    "reprint": reprint, "list": listing, "new": new, "serve": serve,
}  # fmt: skip


def parser() -> ArgumentParser:
    about = "Verified problem sets, marking memos and checked derivations for linear regression."
    top = ArgumentParser("betahat", description=about, epilog=EPILOG, formatter_class=RawDescriptionHelpFormatter)
    top.add_argument("--version", action="store_true", help="print the version")
    commands = top.add_subparsers(dest="command", metavar="COMMAND")
    for name, declare in COMMANDS.items():
        declare(commands.add_parser(name, help=declare.__doc__, description=declare.__doc__))
    return top
