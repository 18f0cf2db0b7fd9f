"""A paper or course file to edit."""

import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from os.path import relpath
from pathlib import Path
from typing import Any

import tomlkit

from exercises.errors import InputError
from exercises.paper.files import Notify, Table, find_paper, load, parse, ready_made
from exercises.tables import read_text

TEMPLATES = Path(__file__).parent
CHAPTERS = range(1, 6)


def chapters_of(chapters: str | Sequence[int]) -> list[int]:
    """From 1-3, or 1,3."""
    if isinstance(chapters, str):
        spans = [re.fullmatch(r"\s*(\d)\s*(?:[-–]\s*(\d)\s*)?", piece) for piece in chapters.split(",")]
        found = [chapter for it in spans for chapter in (range(int(it[1]), int(it[2] or it[1]) + 1) if it else [0])]
    else:
        found = list(chapters)
    if not found or not set(found) <= set(CHAPTERS):
        raise InputError(f'--chapters takes numbers from 1 to 5, as in 1-3 or 1,3, and not "{chapters}".')
    return sorted(set(found))


def inline(value: Any) -> Any:
    """With its tables in braces, which tomlkit would otherwise set under headings of their own."""
    if isinstance(value, dict):
        (table := tomlkit.inline_table()).update({key: inline(it) for key, it in value.items()})
        return table
    if isinstance(value, list):
        (array := tomlkit.array()).extend(map(inline, value))
        return array
    return value


def _laid_out(key: str, value: Any) -> Any:
    """A question's value as a lecturer would type it."""
    return inline(value).multiline(len(value) > 3) if key == "parts" else inline(value)


def from_blueprint(chapters: Sequence[int], marks: int, seed: str) -> str:
    from exercises.paper.blueprint import questions

    page = tomlkit.document()
    page.add(
        tomlkit.comment(f'{marks} marks. "betahat list questions" and "betahat list proofs" show what else may be set.')
    )
    covered = f"chapter{'s' * (len(chapters) > 1)} {', '.join(map(str, chapters))}"
    page.update(
        {
            "title": f"Test on {covered}",
            "module": "Applied Linear Regression",
            "kind": "test",
            "question": tomlkit.aot(),
        }
    )
    for table in questions(chapters, marks, seed):
        page["question"].append({key: _laid_out(key, table[key]) for key in sorted(table, key=lambda it: it != "data")})
    return tomlkit.dumps(page).replace('"test"\n', '"test"\n\n', 1)


def _rename_files(page: Table, old: Path, new: Path) -> None:
    """A paper names other files from its own folder, so one that is written elsewhere must name them afresh."""
    named = [(page, "course"), (page, "logo"), *((it.get("data", {}), "file") for it in page["question"])]
    for table, key in named:
        if table.get(key) and not Path(table[key]).is_absolute():
            path = (old / table[key]).resolve()
            with suppress(ValueError):  # on another drive
                path = Path(relpath(path, new.resolve()))
            table[key] = path.as_posix()


def parallel_to(like: str | Path, seed: str, folder: Path, notify: Notify) -> str:
    """A build tells which stories its seed chose. So does a paper that was built into the usual folder."""
    from exercises import key
    from exercises.paper.parallel import make_parallel
    from exercises.paper.reading import read_paper

    is_build = Path(like).is_dir() or Path(like).suffix == ".json"
    built = Path(like) if is_build else Path("output") / Path(like).stem
    stored = key.read_key(built) if is_build or (built / "staff" / "key.json").is_file() else None
    table = stored["paper"] if stored and is_build else load(find_paper(like), lambda note: None)
    paper = read_paper(table, Path(like).name)
    try:
        page: Any = tomlkit.parse(tomlkit.dumps(table) if is_build else read_text(find_paper(like)))
    except tomlkit.exceptions.ParseError:  # as Word saved it, with curly quotes
        page = tomlkit.parse(tomlkit.dumps(parse(read_text(find_paper(like)), "")))
    told = [settled["story"]["id"] for settled in stored["settled"].values()] if stored else []
    tables = page.unwrap()["question"]
    notes = list(make_parallel(paper, tables, told, seed))
    page["title"] = f"{paper.front.title} (parallel paper)"
    for question, changed in zip(page["question"], tables, strict=True):  # what is not replaced keeps its comments
        for name in (name for name in changed if changed[name] != question.unwrap().get(name)):
            question[name] = _laid_out(name, changed[name])
    if not is_build:
        _rename_files(page, find_paper(like).parent, folder)
    for note in notes:
        notify(note)
    return "".join(f"# {note}\n" for note in notes) + tomlkit.dumps(page)


def write_new(
    paper: str | Path | None,
    chapters: str | Sequence[int] | None,
    marks: int | None,
    like: str | Path | None,
    course_file: bool,
    seed: str | None,
    out: str | Path | None,
    notify: Notify = lambda note: None,
) -> Path:
    seed, copied, by_blueprint = (
        seed or secrets.token_hex(8),
        str(paper) in ready_made(),
        (chapters, marks) != (None, None),
    )
    if by_blueprint + bool(like) + course_file > 1:
        raise InputError("Choose one of --chapters with --marks, --like and --course.")
    usual = "course" if course_file else f"{Path(like).stem}-parallel" if like else "paper"
    path = Path(out or paper or usual)
    path = path / usual if path.is_dir() else path
    path = path if path.suffix.lower() == ".toml" else path.with_name(path.name + ".toml")
    if path.exists():
        raise InputError(f"{path} exists already, and was left as it is. Give another name.")
    if by_blueprint:
        text = from_blueprint(
            CHAPTERS if chapters is None else chapters_of(chapters), 50 if marks is None else marks, seed
        )
    elif like:
        text = parallel_to(like, seed, path.parent, notify)
    else:
        template = (
            TEMPLATES / "course.toml"
            if course_file
            else ready_made()[str(paper)]
            if copied
            else TEMPLATES / "starter.toml"
        )
        text = template.read_text("utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    return path
