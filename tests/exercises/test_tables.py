import csv
import io
import random
import zipfile
from fractions import Fraction

import openpyxl
import pytest

from exercises import limits
from exercises.errors import InputError
from exercises.tables import (
    Ambiguous,
    Student,
    read_class_list,
    read_dataset,
    read_number,
    read_table,
    read_text,
    write_csv,
)

CLEAN = "y,x\n1.5,-2\n2.25,3.5\n1200,4\n"
DATA = {"y": ("1.5", "2.25", "1200"), "x": ("-2", "3.5", "4")}


def data(source, model=None):
    return dict(read_dataset(read_table(source), model)[0].data)


def xlsx(rows, adjust=lambda book: None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    adjust(book)
    book.save(file)
    return file.getvalue()


def ods(rows):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def ods_row(cells, rows=1, columns=1):
    kinds = [("string", "string-value") if cell.isalpha() else ("float", "value") for cell in cells]
    xml = "".join(
        f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="{kind}" '
        f'office:{attribute}="{cell}"/>'
        for cell, (kind, attribute) in zip(cells, kinds, strict=True)
    )
    return f'<table:table-row table:number-rows-repeated="{rows}">{xml}</table:table-row>'


@pytest.mark.parametrize(
    "source",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        "y;x\n1,5;−2\n2,25;3,5\n1\u00a0200;4\n",
        "sep=;\ny;x\n1,5;(2)\n2,25;3,5\n1200;4\n",
        'y,x\n1.5,-2\n2.25,3.5\n"1,200",4\n',
        "My data\ny x\n1,5 -2\n2,25 3,5\n1200 4\n",
        "    y    x\n1 1.5   -2\n2 2.25 3.5\n3 1200   4\n",
        '"","y","x"\n"1",1.5,-2\n"2",2.25,3.5\n"3",1200,4\n',
        "Plant data, 2024\nBy month, in full\n\n,,,\n, y ,,x\n,(kg),,(cm)\n,1.5,,-2\n,,,\n,2.25,,3.5\n,1.2e3,,+4\n",
        "Exported:,2024\n" + CLEAN + "\nSource: our own\n",
        "Report,2024\nUnit,3\n\n" + CLEAN,
        "Table 1\nx: -2 3.5 4\ny: 1.5 2.25 1200\n",
        "x\t-2\t3.5\t4\ny\t1.5\t2.25\t1200\n",
        "```\n| y | x |\n|---|---|\n| 1.5 | -2 |\n| 2.25 | 3.5 |\n| 1200 | 4 |\n```",
        xlsx([["Title"], [], [None, "y", "x"], [None, 1.5, -2], [None, "2.25", 3.5], [None, 1200.0, 4]]),
        ods("".join(ods_row(line.split(",")) for line in CLEAN.split())),
    ],
    ids=range(17),
)
def test_files_as_people_save_them_give_the_clean_result(source):
    assert data(source) == DATA


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["José", "Zoë Müller", "O’Neill", "Šimon", "ÉÈ", "Søren Å", "20 °C", ""])
def test_short_texts_keep_their_accents(encoding, text):
    assert read_text(f"{text}\r\n".encode(encoding)) == f"{text}\n"


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ("−1,5", "", "-1.5"),
        ("3/8", "", "0.375"),
        ("97,3 %", "", "0.973"),
        ("1.234,5", "", "1234.5"),
        ("1,234,567", "", "1234567"),
        ("0,123", "", "0.123"),
        ("1,234", ",", "1.234"),
        ("1,234", ".", "1234"),
        ("1.234", "", "1.234"),
        ("2.5×10^-3", "", "0.0025"),
        *[(text, "", None) for text in ("", "NA", "yes", "1/0", "1/2/2024", "1,23,4", "1 2", "1.2.3", "inf")],
    ],
)
def test_numbers_as_people_type_them(text, mark, value):
    assert read_number(text, mark) == (value and Fraction(value))


def test_a_comma_that_could_be_either_is_not_guessed():
    with pytest.raises(Ambiguous):
        read_number("1,234")


@pytest.mark.parametrize(
    ("source", "model", "message"),
    [
        ("y;x\n1;2\n1,234;3\n", None, 'row 3, column "y": "1,234" could mean 1.234 or 1234'),
        ("y;x\n1,5;2\n1.234;3\n", None, 'row 3, column "y": among decimal commas'),
        ("T\n\ny,x\n1,2\n2,l0\n3,4\n", None, 'row 5, column "x": "l0" is not a number'),
        ("x,1,2,oops,4\ny,1,2,3,4\n", None, 'row "x", column 4'),
        ("y,x\n1,2 kg\n2,2 kg\n3,4 kg\n", None, '"2 kg" is not a number'),
        ("y,g\n1,North\n2,north\n3,South\n", None, "Spell them alike"),
        ("who,y,x\nAnn,1,2\nBob,2,3\nCy,4,4\n", None, '--model "y ~ x"'),
        ("usage,production\n1,2\n", None, '--model "usage ~ production"'),
        ("y,x\n1,5,2,5\n", None, "row 2: the header in row 1 has 2 cells"),
        ("y x z\n1 2 3\n4 5\n6 7 8\n", "y ~ x", "Write NA"),
        ('y,x\n1,"2\n3,4\n', None, "row 2: a cell runs on"),
        ("y,x\n1,2\ny,x\n3,4\n", None, 'row 3, column "y": "y" is not'),
        ("y,x\n1,1." + "0" * 5000, None, "limit of 64"),
        ("1,2\n3,4\n", None, "no column names"),
        ("y,x,x\n1,2,3\n", None, 'two columns named "x"'),
        ("who,y,x\nAnn,1,2\nBob,2,3\nTotal,3,5\n", "y ~ x", "marks a summary"),
        ("y,x\n1,1e400\n", None, "limit of 60"),
        ("y,x\n1," + "1" * 65 + "\n", None, "limit of 64"),
        (xlsx([["y", "x"], [1, "#DIV/0!"], [2, 3]]), None, '"#DIV/0!" is not a number'),
        (xlsx([["y", "x"]])[:900], None, "damaged"),
        (b"", None, "is empty"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_doubtful_table_is_refused_with_its_place(source, model, message):
    with pytest.raises(InputError) as caught:
        data(source, model)
    assert message in str(caught.value)


def test_a_table_on_its_side_may_hold_a_factor():
    assert data("x,1,2,3\ng,a,b,a\ny,4,5,7\n") == {"y": ("4", "5", "7"), "x": ("1", "2", "3"), "g": ("a", "b", "a")}


def test_only_the_models_own_gaps_leave_a_row_out():
    table = read_table("Y,x,note,size\n1,2,,1\nNA,3,a,2\n4,,b,3+\n5,6,,3+\n")
    dataset, left_out = read_dataset(table, "y ~ . - note - size + factor(size)")
    assert (dataset.model, left_out) == ("Y ~ x + factor(size)", (2, 3))
    assert dataset.data == {"Y": ("1", "5"), "x": ("2", "6"), "size": ("1", "3+")}


@pytest.mark.parametrize(
    "source",
    [
        "id,name\n00417,Zoë Müller\n00418,Ann Lee\n".encode("cp1252"),
        "List\nModule:;STA201\n\nNo;ID Number;Student No.;Surname;Name\n1;99;00417;Müller;Zoë\n2;98;00418;Lee;Ann",
        "Student list,Group A\nid,name\n00417,Zoë Müller\n00418,Ann Lee\nTotal,2",
        '"First name","Last name","ID number","Email address"\nZoë,Müller,00417,z@example.org\nAnn,Lee,00418,\n',
        "Student,ID,SIS User ID,SIS Login ID,Section,Test 1 (31)\n,,,,,Manual Posting\n    Points Possible,,,,,50.00\n"
        '"Müller, Zoë",7,00417,zm,A,\n"Lee, Ann",8,00418,al,A,\n"Student, Test",9,,f00d,A,\n',
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Müller"\t"Zoë"\t"00417"\t""\n"Lee"\t"Ann"\t"00418"\t""\n'
        '"Roe_PreviewUser"\t"Jo"\t"jr_previewuser"\t""\n'.encode("utf-16"),
        "ID,id,name\n5,00417,Zoë Müller\n6,00418,Ann Lee\n",
        "ID,Start time,Name,Username\n1,x,Zoë Müller,00417\n2,x,Ann Lee,00418\n",
        "Student #,Reg No,Name\n1,00417,Zoë Müller\n2,00418,Ann Lee\n",
        'Student number,Full name\n="00417",Zoë Müller\n\'00418,Ann Lee\n',
        xlsx(
            [["List"], [], ["id", "name"], [417, "Zoë Müller"], [418, "Ann Lee"]],
            lambda book: [setattr(cell, "number_format", "00000") for cell in book.active["A"]],
        ),
    ],
    ids=[
        "plain",
        "registry",
        "titled",
        "moodle",
        "canvas",
        "blackboard",
        "exact",
        "form",
        "counted",
        "guarded",
        "formatted",
    ],
)
def test_class_lists(source):
    assert read_class_list(read_table(source)) == (Student("00417", "Zoë Müller"), Student("00418", "Ann Lee"))


def test_a_class_list_may_be_ids_alone():
    assert read_class_list(read_table("Student number\n007\n008\n")) == (Student("007"), Student("008"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\nab1,Ann\nc2,Bo\nAB1,Cy\n", '"ab1" in row 2 and "AB1" in row 4'),
        ("id,name\n1,Ann\n,Bo\n", 'row 3, column "id": the id is missing'),
        ("id,name\n2.01E+11,Ann\n", "has cut the id"),
        ("name,group\nAnn,1\n", 'Head that column "id"'),
        ("2021,Ann\n2022,Bo\n2023,Cy\n", "Add a row of names"),
        ("Student number,Candidate number\n71,5\n72,9\n", '"Student number" and "Candidate number"'),
    ],
)
def test_a_bad_class_list_is_explained(text, message):
    with pytest.raises(InputError) as caught:
        read_class_list(read_table(text))
    assert message in str(caught.value)


def test_an_answer_table_may_be_mostly_blank():
    table = read_table("Test 1\nid,1.1.b0,1.1.b1,1.2.reject\ns1,,,\ns2,,,yes\ns3,1.5\n")
    assert table.header == ("id", "1.1.b0", "1.1.b1", "1.2.reject")
    assert (table.column(1), table.numbers) == (("", "", "1.5"), (3, 4, 5))


def test_written_text_is_never_a_formula_and_reads_back():
    dice = random.Random(2)
    pieces = [*"=+-@'\",;|\t\n 1aṰ", "-1.5", "SUM(A1)", '="7"', "007"]
    for _ in range(400):
        rows = [("id", "name", "answer")]
        rows += [tuple("".join(dice.choices(pieces, k=dice.randint(0, 4))).strip() for _ in "ab") for _ in "abc"]
        rows[1:] = [(f"s{i}", *row) for i, row in enumerate(rows[1:])]
        content = write_csv(rows)
        table = read_table(content)
        assert [table.header, *table.rows] == rows
        for cell in (cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row):
            assert not cell.startswith(("=", "+", "-", "@")) or float(cell) is not None
    assert write_csv([["x"], [-1.5]]) == b"\xef\xbb\xbfx\r\n-1.5\r\n"


def test_any_bytes_give_a_table_or_an_input_error():
    dice, read = random.Random(3), 0
    for _ in range(1200):
        content = bytearray(dice.choice([CLEAN.encode(), b"id;name\n1;Ann\n", b"x 1 2 3\ny 4 5 7\n"]))
        for _ in range(dice.randint(1, 4)):
            at = dice.randrange(len(content))
            content[at : at + dice.randint(0, 3)] = bytes([dice.choice(b'\0\xff\x81\xe9,;\t\n\r "e.-%9|(:')])
        for reader in (read_dataset, read_class_list):
            try:
                read += bool(reader(read_table(bytes(content))))
            except InputError:
                continue
    assert read > 100


def test_the_row_limit_is_exact():
    text = "y,x\n" + "1,2\n" * limits.ROWS.most
    assert len(read_table(text).rows) == limits.ROWS.most
    with pytest.raises(InputError, match="limit of 20,000 rows"):
        read_table(text + "1,2\n")


def test_a_small_file_that_would_fill_the_memory_is_refused():
    far = xlsx([["y", "x"], [1, 2]], lambda book: book.active.cell(1_048_576, 16_384, 1))
    for content in (far, ods(ods_row(["1"], rows=1_000_000, columns=16_000))):
        with pytest.raises(InputError, match="farthest cell"):
            read_table(content)
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open("a", "w") as part:
        for _ in range(101):
            part.write(bytes(1_000_000))
    with pytest.raises(InputError, match="when unpacked"):
        read_table(bomb.getvalue())


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.csv cannot be opened"):
        read_table(tmp_path / "nowhere.csv")
