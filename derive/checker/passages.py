"""Cut a text into the passages that are judged: a line each, except where a formula runs over several."""

import re
from dataclasses import dataclass

_STEP_NUMBER = re.compile(
    r"[\s$]*(?:\\item\b|[•◦▪‣*](?=\s)|(?i:step|line|eq(?:uation)?\.?)\s*\d+\s*[:.)]?|\d{1,3}[a-z]?(?:[):]|\.(?!\d))"
    r"|(?:\d{1,2}\.\d{1,2}[.)]|[(\[](?:\d{1,3}|[a-h]|[ivx]{1,4})[)\]][.:]?|(?:[a-h]|[ivx]{1,4})[.)])(?=\s+[^\s*/^]))"
)
_MARGIN = r"(?:[\s&$]|\\q?quad|\\\\|\\[,;:! ]|\\(?:left|right)\.|\\nonumber|\\notag|\\[hv]?phantom\{[^{}]*\})*"
_RELATION = re.compile(r"[=<>≤≥≠∼~]|\\(?:[lg]eq?|neq?|sim)\b")
_UNFINISHED = re.compile(rf"(?:[-+−=×·]|\\times|\\cdot){_MARGIN}$")
_MATRIX = re.compile(r"\\(begin|end)\{(?:[pbv]?matrix|array)\}")


@dataclass(frozen=True)
class Passage:
    number: int  # of its first line
    typed: str
    text: str  # the same, with blanks for its step number

    def locate(self, place: int) -> tuple[int, int]:
        """The line and the column of a character, both from 1."""
        before = self.typed[:place]
        return self.number + before.count("\n"), len(before) - before.rfind("\n")


def _runs_on(text: str, line: str) -> bool:
    """Whether the line is the rest of a formula that the text leaves unfinished."""
    ends = _MATRIX.findall(text)
    if ends.count("begin") > ends.count("end"):
        return True
    if not _RELATION.search(text) or not line.strip():
        return False
    is_tail = not _RELATION.search(line) and not re.search(r"(?<![\\{\w])[A-Za-z]{4,} [A-Za-z]{2}", line)
    return bool(
        (re.match(rf"{_MARGIN}[-+−×]", line) and is_tail and "--" not in line)
        or (_UNFINISHED.search(text[-80:]) and is_tail)
    )


def passages(text: str) -> list[Passage]:
    lines = re.split(r"\r\n|[\r\n]", text)
    written = [line for line in lines if line.strip()]
    is_listed = len(written) > 1 and all(re.match(r"\s*[-–] ", line) for line in written)
    found: list[Passage] = []
    for number, line in enumerate(lines, 1):
        label = re.match(r"\s*[-–]", line) if is_listed else _STEP_NUMBER.match(line)
        if found and not label and _runs_on((last := found[-1]).text, line):
            above = re.sub(r"\\\\(?=\s*$)", "  ", last.text) if not _MATRIX.search(last.text + line) else last.text
            found[-1] = Passage(last.number, f"{last.typed}\n{line}", f"{above} {line}")
        else:
            found.append(Passage(number, line, " " * label.end() + line[label.end() :] if label else line))
    return [passage for passage in found if passage.text.strip()]
