"""A Canvas quiz in QTI 1.2: a group for each answer, which picks one of its versions."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from hashlib import sha256
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from render.document import Math
from render.lms.exercise import Band, Choice, Exercise, Number, Package, digits, listed
from render.lms.items import Item, drawn_apart, items, pools
from render.lms.markup import Markup, add, plain_text, xml_bytes

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_MANIFEST = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_PLACE = Decimal("0.0001")  # Canvas rounds what a student types to this
_SMALL = Decimal("0.01")  # below it, that would leave fewer than three digits
_RESPONSE = "response1"
_TYPES = {Number: "numerical_question", Choice: "multiple_choice_question", type(None): "essay_question"}


@dataclass(frozen=True)
class Version:
    items: tuple[Item, ...]
    files: dict[str, bytes]
    scaled: tuple[str, ...]  # the boxes that ask for a multiple of their answer


def _power(box: Number | Choice) -> int:
    """Of ten, by which an answer must be multiplied to survive Canvas's rounding."""
    if isinstance(box, Choice) or box.right.low <= 0 <= box.right.high or abs(box.value) >= _SMALL:
        return 0
    return -box.value.adjusted() if any(end % _PLACE for end in box.right) else 0


def _to_four_places(box: Number | Choice) -> Number | Choice:
    if isinstance(box, Choice):
        return box
    power = _power(box)
    low, high = (end.scaleb(power) / _PLACE for end in box.right)
    right = Band(low.to_integral_value(ROUND_FLOOR) * _PLACE, high.to_integral_value(ROUND_CEILING) * _PLACE)
    prompt = (*box.prompt, ", multiplied by ", Math(f"10^{{{power}}}")) if power else box.prompt
    return replace(box, prompt=prompt, value=box.value.scaleb(power), right=right)


def version(exercise: Exercise) -> Version:
    page = Markup(exercise.decimal_mark, "$IMS-CC-FILEBASE$/plots/")
    tasks = tuple(replace(task, boxes=tuple(map(_to_four_places, task.boxes))) for task in exercise.tasks)
    scaled = tuple(box.name for task in exercise.tasks for box in task.boxes if _power(box))
    return Version(tuple(items(replace(exercise, tasks=tasks), page)), page.files, scaled)


def _ident(*words: str) -> str:
    return "g" + sha256("\n".join(words).encode(errors="replace")).hexdigest()[:32]


def _add_fields(parent: Element, **fields: str) -> None:
    for label, entry in fields.items():
        field = add(parent, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)


def _add_response(presentation: Element, box: Number | Choice | None) -> None:
    if isinstance(box, Choice):
        choices = add(add(presentation, "response_lid", ident=_RESPONSE, rcardinality="Single"), "render_choice")
        for i, option in enumerate(box.options, 1):
            label = add(choices, "response_label", ident=str(i))
            add(label, "material/mattext", plain_text(option), texttype="text/plain")
    else:
        response = add(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
        add(add(response, "render_fib", fibtype="Decimal" if box else "String"), "response_label", ident="answer1")


def _add_scoring(processing: Element, box: Number | Choice | None) -> None:
    """Canvas gives full marks for every numeric condition, so only the right range has one."""
    add(processing, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    always = add(processing, "respcondition", **{"continue": "Yes"})
    add(always, "conditionvar/other")
    add(always, "displayfeedback", feedbacktype="Response", linkrefid="general_fb")
    if box is None:
        return
    right = add(processing, "respcondition", **{"continue": "No"})
    condition = add(right, "conditionvar")
    if isinstance(box, Choice):
        add(condition, "varequal", str(box.options.index(box.right) + 1), respident=_RESPONSE)
    else:
        add(condition, "vargte", digits(box.right.low), respident=_RESPONSE)
        add(condition, "varlte", digits(box.right.high), respident=_RESPONSE)
    add(right, "setvar", "100", action="Set", varname="SCORE")


def _add_item(group: Element, item: Item, quiz: str) -> None:
    title = plain_text(f"{item.name}, version {item.version}")
    element = add(group, "item", ident=_ident(quiz, title), title=title)
    metadata = add(element, "itemmetadata/qtimetadata")
    _add_fields(metadata, question_type=_TYPES[type(item.box)], points_possible=str(item.marks))
    presentation = add(element, "presentation")
    add(presentation, "material/mattext", f"<div>{''.join(item.asked)}</div>", texttype="text/html")
    _add_response(presentation, item.box)
    _add_scoring(add(element, "resprocessing"), item.box)
    add(
        add(element, "itemfeedback", ident="general_fb"),
        "flow_mat/material/mattext",
        item.solution,
        texttype="text/html",
    )


def _assessment(title: str, quiz: str, groups: dict[str, list[Item]]) -> bytes:
    root = Element("questestinterop", xmlns=_QTI)
    assessment = add(root, "assessment", ident=quiz, title=plain_text(title))
    _add_fields(add(assessment, "qtimetadata"), cc_maxattempts="1")
    section = add(assessment, "section", ident="root_section")
    for name, versions in groups.items():
        group = add(section, "section", ident=_ident(quiz, name), title=name)
        add(group, "selection_ordering/selection/selection_number", "1")  # a group is worth what its items are
        for item in versions:
            _add_item(group, item, quiz)
    return xml_bytes(root)


def _manifest(quiz: str, paths: Sequence[str]) -> bytes:
    root = Element("manifest", identifier=_ident(quiz, "manifest"), xmlns=_MANIFEST)
    metadata = add(root, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(root, "organizations")
    resources = add(root, "resources")
    add(add(resources, "resource", identifier=quiz, type="imsqti_xmlv1p2"), "file", href=paths[0])
    for path in paths[1:]:
        add(add(resources, "resource", identifier=_ident(path), type="webcontent", href=path), "file", href=path)
    return xml_bytes(root)


def package(title: str, questions: Sequence[Sequence[Version]]) -> Package:
    versions = [version for question in questions for version in question]
    groups = pools([version.items for version in versions])
    quiz = _ident(title, *(piece for version in versions for item in version.items[-1:] for piece in item.asked))
    files = {f"{quiz}/{quiz}.xml": _assessment(title, quiz, groups)}
    files |= {f"plots/{name}": svg for version in versions for name, svg in version.files.items()}
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for path, data in {"imsmanifest.xml": _manifest(quiz, list(files)), **files}.items():
            archive.writestr(ZipInfo(path), data, ZIP_DEFLATED)  # undated, so that a rebuild gives the same bytes
    notes = drawn_apart("Canvas", len(questions[0]))
    if scaled := [name for version in versions for name in version.scaled]:
        notes.append(
            f"Canvas keeps four decimals, so small answers are asked for times a power of ten: {listed(scaled)}."
        )
    return {"canvas.zip": content.getvalue()}, notes
