"""Any text survives every format, encoding and line end, and nothing else moves."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsmigrate.formats import format_of, index, load_piece, open_inputs, read_piece
from dsmigrate.formats.dsx.spelling import Spelling
from dsmigrate.formats.tags import parse_tags
from dsmigrate.model import AddParameter, Parameter, ParameterType, Remove, SetText
from dsmigrate.model.changes import EditError
from dsmigrate.model.secrets import reveal
from support import builder as b

FRAGMENTS = [
    *"\\\"'\n\t <>&;#a=é€Ж表ソ\x85\xa0\u2028😀",
    "\\(41)",
    "\\V",
    "=+=+=+=",
    "]]>",
    "&#10;",
    "\nEND DSRECORD\n",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=8).map("".join)
CONTROLS = st.lists(st.sampled_from([*FRAGMENTS, "\x01", "\x1b", "\x1d", "\x7f", "\rx"]), max_size=8).map("".join)
FORMS = [
    *(("dsx", e, n) for e in ("ascii", "cp1252", "cp1251", "utf-8", "shift_jis", "gbk") for n in ("\n", "\r\n")),
    *(("xml", e, n) for e in ("utf-8", "cp1252") for n in ("\n", "\r\n")),
    ("isx", "utf-8", "\n"),
]
JOB = b.job(
    "J",
    b.seq_file("src", "/data/in.csv")
    >> b.transformer("tx", variables={"v": "in.A + 1", "w": "2"})
    >> b.link("out", "A = v", "B = NullToEmpty(in.B) : pOld", constraint="v > 0")
    >> b.oracle("db", table="T", password=b.encrypted("secret")),
    parameters=["pOld = x"],
    description="one",
)


def first_piece(folder, export_format, *assets, **options):
    with open_inputs([b.write(folder, export_format, *assets, **options)]) as (item,):
        piece = next(index(item.source))
        return piece, load_piece(piece)


def edited(piece, content, *edits):
    changed = format_of(piece.source).edit(piece, content, {0: edits})
    return changed, next(read_piece(piece, changed))


@pytest.mark.parametrize(("export_format", "encoding", "newline"), FORMS)
def test_any_text_reads_back(tmp_path, export_format, encoding, newline):
    piece, content = first_piece(tmp_path, export_format, JOB, newline=newline, generated_code=False)
    piece = piece._replace(header=piece.header._replace(encoding=encoding))
    source, _, connector = next(read_piece(piece, content)).stages
    file = source.outputs[0].source.properties.value("file [0]").address
    table = connector.properties.value("Usage/TableName").address
    default = ("parameters", "pOld", "default")

    @settings(max_examples=15)
    @given(CONTROLS, CONTROLS, TEXTS)
    def check(first, second, printable):
        changed = content
        for text in (first, first + second, second):  # Each is spliced into the spelling of the one before.
            edits = SetText("", default, text), SetText("", file, printable), SetText("", table, printable)
            changed, job = edited(piece, changed, *edits)
            assert job.gaps == ()
            assert reveal(job.parameters[0].default) == text
            assert reveal(job.links[0].source.properties.texts["file [0]"]) == printable
            assert reveal(job.stages[2].properties.texts["Usage/TableName"]) == printable
            assert set(re.findall(rb"\r?\n", changed)) == {newline.encode()}
        restored = SetText("", default, "x"), SetText("", file, "/data/in.csv"), SetText("", table, "T")
        if export_format == "dsx" or (export_format == "isx" and first and second):  # Attributes have no set order.
            assert edited(piece, changed, *restored)[0] == content

    check()


@pytest.mark.parametrize("export_format", b.LEGACY_FORMATS)
def test_only_the_edit_changes_bytes(tmp_path, export_format):
    piece, content = first_piece(tmp_path, export_format, JOB, generated_code=False)
    file = next(read_piece(piece, content)).links[0].source.properties.value("file [0]")
    changed, _ = edited(piece, content, SetText("", file.address, "/new/in.csv"))
    assert changed == content.replace(b"/data/in.csv", b"/new/in.csv") != content


@pytest.mark.parametrize("export_format", b.LEGACY_FORMATS)
@pytest.mark.parametrize("kind", [ParameterType.STRING, ParameterType.PARAMETER_SET])
def test_adding_and_removing_a_parameter_gives_the_original(tmp_path, export_format, kind):
    job = b.job("J", b.seq_file("src", "/in.csv") >> b.peek("pk"))
    piece, content = first_piece(tmp_path, export_format, job, generated_code=False)
    added, read = edited(piece, content, AddParameter("", Parameter.new("p", kind, "1")))
    assert [(parameter.name, parameter.type) for parameter in read.parameters] == [("p", kind)]
    removed, _ = edited(piece, added, Remove("", ("parameters", "p")))
    assert re.sub(rb"\s*<details [^>]*LinkPointElements[^>]*>", b"", removed) == re.sub(
        rb"\s*<details [^>]*LinkPointElements[^>]*>", b"", content
    )


@pytest.mark.parametrize("export_format", b.LEGACY_FORMATS)
def test_no_twin_keeps_the_old_text(tmp_path, export_format):
    piece, content = first_piece(tmp_path, export_format, JOB, generated_code=True)
    job = next(read_piece(piece, content))
    changed, _ = edited(
        piece,
        content,
        AddParameter("", Parameter.new("ps", ParameterType.PARAMETER_SET)),
        SetText("", job.links[1].by_name["B"].derivation_value.address, "NullToEmpty(in.B) : ps.pNew"),
        SetText("", (*job.stages[0].address, "name"), "renamed"),
        SetText("", job.stages[2].properties.value("Connection/Password").address, "#ps.Password#"),
        Remove("", ("parameters", "pOld")),
    )
    for old in (rb"pOld", rb"\bsrc\b", rb"TrxGenCode", rb"OrchestrateCode", rb"protectedstring", rb"iisenc"):
        assert not re.search(old, changed), old
    assert changed.count(b"NullToEmpty(in.B) : ps.pNew") == 2


@pytest.mark.parametrize("export_format", b.LEGACY_FORMATS)
def test_a_changed_sequence_cannot_run_its_old_code(tmp_path, export_format):
    sequence = b.sequence("S", b.job_activity("run", "J", {"p": '"old"'}))
    piece, content = first_piece(tmp_path, export_format, sequence, generated_code=True)
    argument = next(read_piece(piece, content)).stages[0].arguments[0]
    changed, _ = edited(piece, content, SetText("", argument.address, '"new"'))
    assert b"DSRunJob" in content
    assert not re.search(rb"DSRunJob|\bold\b", changed)
    assert b"DSLogFatal" in changed


@pytest.mark.parametrize(
    ("old", "text", "new"),
    [
        ('K "a\\(A)b"\n', "a\nc", 'K "a\\(A)c"\n'),
        ('K "a"\n', 'a\t"b"\nc', 'K =+=+=+=\na\t"b"\nc\n=+=+=+=\n'),
        ('K =+=+=+=\na\t"b"\nc\n=+=+=+=\n', 'a\t"b"\né', 'K =+=+=+=\na\\(9)\\"b\\"\né\n=+=+=+=\n'),
        ('K =+=+=+=\n\\"b\\"\né\n=+=+=+=\n', '"b"\ne', 'K =+=+=+=\n"b"\ne\n=+=+=+=\n'),
        ("K =+=+=+=\na\\(A)b\nc\n=+=+=+=\n", 'a\nb\n"d"', 'K =+=+=+=\na\\(A)b\n\\"d\\"\n=+=+=+=\n'),
        ('K "a"\n', "Ж", 'K "\\(416)"\n'),
    ],
)
def test_dsx_escaping_modes(old, text, new):
    assert Spelling("cp1252", "\n").field(old, text) == new


def test_a_plain_dsx_body_keeps_its_line_ends_when_a_word_in_it_changes():
    spelling, old = Spelling("cp1252", "\r\n"), "K =+=+=+=\r\nselect a\r\nfrom b\r\n=+=+=+=\r\n"
    assert spelling.field(old, spelling.text(old).replace("from b", "from c")) == old.replace("from b", "from c")


def test_damaged_markup_is_refused():
    with pytest.raises(EditError):
        parse_tags("<a><b></a>")
