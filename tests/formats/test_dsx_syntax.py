"""The lines of a DSX, as its reader, its cutter and its editor take them."""

import pytest

from dsmigrate import load
from dsmigrate.formats import Damage, format_of, index, load_piece, open_inputs, read_assets
from dsmigrate.formats.detection import text_format
from dsmigrate.formats.dsx.fields import fold, parse_fields
from dsmigrate.formats.dsx.grammar import parse_records
from dsmigrate.model import ReadError, SetText, outline
from dsmigrate.model.changes import EditError
from support import builder as b

both_line_ends = pytest.mark.parametrize("end", ["\n", "\r\n"])
MARKS = "BEGIN DSJOB\nEND DSJOB\nEND DSRECORD\nBEGIN DSRECORD\nEND DSSUBRECORD\nBEGIN DSSUBRECORD"
RECORD = """\
   BEGIN DSRECORD
      Identifier "{}"
      Properties "CCustomProperty"
      BEGIN DSSUBRECORD
         Name "sql"
         Value =+=+=+=
END DSSUBRECORD
END DSRECORD
=+=+=+=
      END DSSUBRECORD
      Columns "COutputColumn"
      BEGIN DSSUBRECORD
         Name "A"
      END DSSUBRECORD
      BEGIN DSSUBRECORD
         Name "B"
         Derivation "\\"END DSSUBRECORD\\""
      END DSSUBRECORD
      Last "1"
   END DSRECORD
"""


@both_line_ends
@pytest.mark.parametrize(
    ("lines", "value"),
    [
        (' A ""\n', ""),
        ('\tA "x" \n\n', "x"),
        ('A "\\"x\\" B \\"y\\""\n', '"x" B "y"'),
        (' A "C:\\\\"\n', "C:\\"),
        (' A "1 + 2 =+=+=+="\n', "1 + 2 =+=+=+="),
        (" A =+=+=+=\n=+=+=+=\n", ""),
        (' A =+=+=+=\n"\n\nx =+=+=+=\n C "z"\n=+=+=+=\n', '"\n\nx =+=+=+=\n C "z"'),
        (" A =+=+=+=\nx\ry\n=+=+=+=\n", "x\ny"),
        (' COMMENT a "b"\n A "x"\n', "x"),
        (' COMMENT "b"\n A "x"\n', "x"),
        (' COMMENT 3" disk\n A "x"\n', "x"),
        (' COMMENT 3" disk\n A "x"\n COMMENT 5" disk\n', "x"),
    ],
)
def test_a_field(lines, value, end):
    text = fold(f'{lines} Z "z"\n'.replace("\n", end))
    assert parse_fields(text) == ({"A": value, "Z": "z"}, "Z", lines.count("\n") + 1)


@both_line_ends
@pytest.mark.parametrize("line", ['B "x', 'B x"', "B", '"x"', 'B "x" y', 'B "x"\r C "y"', "=+=+=+=", "B =+=+=+="])
def test_a_bad_line_is_counted_past_a_multi_line_value(line, end):
    with pytest.raises(ReadError) as caught:
        parse_fields(fold(f' A =+=+=+=\nx\n=+=+=+=\n{line}\n Z "z"\n'.replace("\n", end)))
    cause = "a multi-line value is never closed" if line == "B =+=+=+=" else 'expected Key "value"'
    assert (caught.value.cause, caught.value.line) == (cause, 3)


@both_line_ends
@pytest.mark.parametrize("between", ["", "COMMENT here\n"])
def test_records_and_their_lines(between, end):
    text = f'   Identifier "Job"\n{RECORD.format("one")}{between}{RECORD.format("two")}'
    head, (_, record), errors = parse_records(fold(text.replace("\n", end)), 1)
    first = 22 + between.count("\n")
    assert (head, errors) == ({"Identifier": "Job"}, [])
    assert (record.line, record.fields) == (first, {"Identifier": "two", "Last": "1"})
    assert record.line_of("Last") == first + 18
    assert record.items("Properties") == [(first + 5, {"Name": "sql", "Value": "END DSSUBRECORD\nEND DSRECORD"})]
    columns = [(record.first_lines["Columns"] + line, *texts[:2]) for line, texts, _, _ in record.columns]
    assert columns == [(first + 12, "A", ""), (first + 15, "B", '"END DSSUBRECORD"')]


@pytest.mark.parametrize("lost", [3, 9, 11, 13, 14, 17, 19])
def test_a_lost_mark_costs_one_record(lost):
    lines = RECORD.format("two").splitlines(keepends=True)
    del lines[lost]
    _, records, errors = parse_records(fold("".join([RECORD.format("one"), *lines, RECORD.format("three")])), 1)
    assert [(record.fields["Identifier"], record.line) for record in records] == [("one", 1), ("three", 40)]
    assert [21 <= error.line <= 40 for error in errors] == [True]


def export(folder, description="plain"):
    jobs = [b.job(name, b.seq_file("src", "in.csv") >> b.peek("p"), description=description) for name in ("One", "Two")]
    return b.write(folder, "dsx", jobs[0], b.routine("R", "Ans = 1"), jobs[1])


def first_lines(path):
    with open_inputs([path]) as (item,):
        pieces = [*index(item.source)]
        assert not any(isinstance(piece, Damage) for piece in pieces)
        return [load_piece(piece).split(None, 2)[1] for piece in pieces]


@pytest.mark.parametrize("description", [MARKS, MARKS.partition("\n")[2], "END DSJOB", "a JOB"])
def test_a_job_does_not_end_within_a_value(tmp_path, description):
    jobs = [asset for asset in read_assets(export(tmp_path, description)) if asset.name != "R"]
    assert [(job.name, job.description, job.gaps) for job in jobs] == [(n, description, ()) for n in ("One", "Two")]


@pytest.mark.parametrize("job", [0, 1])
def test_a_job_without_its_end_stops_at_the_next_block(tmp_path, job):
    whole = first_lines(path := export(tmp_path))
    parts = path.read_bytes().split(b"END DSJOB\r\n")
    parts[job : job + 2] = [parts[job] + parts[job + 1]]
    path.write_bytes(b"END DSJOB\r\n".join(parts))
    assert first_lines(path) == whole
    assert [asset.name for asset in load(path).assets if asset.gaps] == [("One", "Two")[job]]


@pytest.mark.parametrize("end", [b"\r", b"\r\r\n"])
@pytest.mark.parametrize("after", [b'Name "src"', b'Identifier "R"', b"END DSSUBRECORD", b"BEGIN DSRECORD"])
def test_an_odd_line_end_among_ordinary_ones(tmp_path, after, end):
    clean = [*map(outline, read_assets(path := export(tmp_path)))]
    content = path.read_bytes()
    assert after + b"\r\n" in content
    path.write_bytes(content.replace(after + b"\r\n", after + end))
    assert [*map(outline, read_assets(path))] == clean


def test_an_edit_does_not_swallow_the_field_after_a_lone_return(tmp_path):
    with open_inputs([export(tmp_path)]) as (item,):
        piece = next(index(item.source))
        content = load_piece(piece).replace(b'"plain"\r\n', b'"plain"\r      NextID "1"\r\n')
        with pytest.raises(EditError, match="carriage return"):
            format_of(item.source).edit(piece, content, {0: [SetText("", ("description",), "new")]})


def test_a_mention_of_a_section_does_not_make_a_dsparams():
    assert text_format(b"# Copy all below [EnvVarDefns]\n") is None
    assert text_format(b"[PROJECT]\n  [EnvVarDefns]\n") == "dsparams"


@both_line_ends
@pytest.mark.parametrize("lines", [' B "wrapped\n by an editor"\n', ' B "open\n C closed"\n'])
def test_a_quoted_value_cannot_span_lines(lines, end):
    with pytest.raises(ReadError, match="expected Key") as refusal:
        parse_fields(f' A "a"\n{lines}'.replace("\n", end))
    assert refusal.value.line == 1
