"""Past a limit the refusal is quick, small and clear, from every command, and the rest of the batch goes on."""

import gzip
import io
import struct
import zipfile
from pathlib import Path

import pytest

from dsmigrate import assess, fix, inspect, load
from dsmigrate.engine.fixing import loop
from dsmigrate.formats import inputs, limits
from dsmigrate.language import expression
from dsmigrate.language.basic import parser as basic
from dsmigrate.language.sql import script
from support import builder as b
from support.cli import run
from support.processes import COMMANDS, finished, linux_only

HEADER = b'BEGIN HEADER\n   CharacterSet "CP1252"\nEND HEADER\n'
JOB = HEADER + b'BEGIN DSJOB\n   Identifier "Big"\n'
ENTITIES = b'<!DOCTYPE a [<!ENTITY a "aaaaaaaaaa"><!ENTITY b "&a;&a;&a;&a;&a;">]>'
DESIGN = b'<d:DSJobDefSDO xmlns:d="http:///com/ibm/datastage/ai/dtm/ds.ecore" name="J">'


def zipped(name, content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return packed.getvalue()


def nested(content, depth):
    return nested(zipped("a.zip", content), depth - 1) if depth else content


def with_stated_members(count):
    record = b"PK\x06\x06" + struct.pack("<28xQ16x", count)
    return zipped("a", b"") + record + bytes(42)


@pytest.fixture(scope="module")
def excessive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("excessive")
    blank = b"\n" * (48 << 20)
    cases = {
        "ratio.dsx.gz": (gzip.compress(HEADER) + gzip.compress(blank, 6) * 40, "times its size"),
        "ratio.zip": (zipped("a.dsx", HEADER + blank), "times its size"),
        "ratio.isx": (isx := zipped("h/p/J.pjb", DESIGN + blank), "times its size"),
        "ratio, cut.isx": (isx[:-100], "times its size"),
        "deep.zip": (nested(HEADER, 6), "nested over 4 deep"),
        "members.isx": (with_stated_members(2_000_000), "2,000,000 members"),
        "line.dsx": (JOB + b'   Key "' + b"x" * (17 << 20) + b'"\nEND DSJOB\n', "line 6: the line is longer"),
        "entities.xml": (ENTITIES + b"<DSExport><Header a='&b;'/></DSExport>", "declares entities"),
        "entities.isx": (zipped("h/p/J.pjb", ENTITIES + DESIGN + b"&b;</d:DSJobDefSDO>"), "declares entities"),
        "deep.isx": (zipped("h/p/J.pjb", DESIGN + b"<a>" * 100_000), "J.pjb, line 1"),
        "marks.dsx": (JOB + b"END DSX\n" * 300_000, "cut short"),
        "unclosed.dsx": (JOB + b"   BEGIN DSUBINARY\n" * 100_000 + b"END DSJOB\n", "line 6: expected"),
        "unclosed.xml": (b"<DSExport><Header/><Routines>" + b"<Record a>" * 100_000, "cut short"),
        "deep.json": (b'{"doc_type": "pipeline", "a": ' + b"[" * 100_000, "line 1"),
    }
    for name, (content, _) in cases.items():
        (folder / name).write_bytes(content)
    b.write(folder, "dsx", b.job("Good", b.row_generator("r") >> b.peek("p")))
    return folder, {name: cause for name, (_, cause) in cases.items()}


def test_each_refusal_names_its_limit(excessive):
    folder, causes = excessive
    loaded = load(folder)
    errors = {Path(file.path.partition("!")[0]).name: file.error for file in loaded.files if file.error}
    assert {name: error for name, error in errors.items() if causes[name] not in error} == {}
    assert errors.keys() == causes.keys()
    assert [asset.name for asset in loaded if not asset.gaps] == ["Good"]


@linux_only
@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_refuses_under_a_cap(here, excessive, command):
    folder, causes = excessive
    outcome = finished(*COMMANDS[command](folder, "Good"), "--workers", 1, AS=700 << 20, CPU=20)
    assert outcome.returncode == 2
    assert [name for name in causes if name not in outcome.stderr] == []


@pytest.mark.parametrize("export_format", ["dsx", "xml", "isx", "nextgen"])
def test_the_size_of_an_asset(here, monkeypatch, export_format):
    path = b.write(
        here, export_format, b.job("Small", b.peek("p")), b.job("Big", b.peek("p", description="x" * 50_000))
    )
    monkeypatch.setattr(limits, "MAX_ASSET_BYTES", 40_000)
    loaded = load(path)
    assert "over the limit" in loaded.files[0].error
    assert [asset.name for asset in loaded if not asset.gaps] == ["Small"]


@pytest.mark.parametrize("export_format", ["dsx", "xml"])
def test_the_size_of_a_section(here, monkeypatch, export_format):
    monkeypatch.setattr(limits, "MAX_SECTION_BYTES", 100)
    assert "one section is" in load(b.write(here, export_format, b.routine("R", "Ans = 1"))).files[0].error


def job_with(name, text):
    computing = b.transformer("tx", variables={"v": text})
    return b.job(name, b.row_generator("r") >> computing >> b.peek("p"))


DEEP = "(" * 5000 + "1" + ")" * 5000


@pytest.mark.parametrize("export_format", b.LEGACY_FORMATS)
@pytest.mark.parametrize("command", COMMANDS)
def test_an_expression_past_the_limit_is_refused(here, export_format, command):
    path = b.write("in", export_format, job_with("Deep", DEEP), job_with("Plain", "1"))
    result = run(*COMMANDS[command](path, "Plain"))
    said = " ".join(result.stderr.split())
    assert result.exit_code == 2
    assert path.name in said
    assert "the expression for v in tx of Deep is over the limit" in said
    assert f"{expression.MAX_DEPTH} levels" in said


@pytest.mark.parametrize(
    ("asset", "cause"),
    [
        (job_with("Big", DEEP), "200 levels"),
        (job_with("Big", "1" + "+1-1" * 500), "200 levels"),
        (b.routine("Big", "Loop\n" * 100 + "Repeat\n" * 100), "80 levels"),
        (b.job("Big", b.oracle("db", sql="SELECT " + "a, " * 500 + "b FROM t") >> b.peek("p")), "1,000 characters"),
    ],
)
def test_code_past_a_limit_costs_only_its_asset(here, monkeypatch, asset, cause):
    monkeypatch.setattr(script, "MAX_LENGTH", 1000)
    assessed = assess(path := b.write(here, "dsx", asset, job_with("Plain", "1")))
    assert inspect(path).files == assessed.files
    assert not assessed.is_complete
    assert cause in assessed.files[0].error
    assert {each.summary.name: bool(each.summary.gaps) for each in assessed.assets} == {"Big": True, "Plain": False}


def test_an_expression_that_does_not_parse_is_only_unchecked(here):
    assessed = assess(b.write(here, "dsx", job_with("J", "1 +")))
    assert assessed.is_complete
    assert "does not parse" in assessed.assets[0].unchecked[0].reason


@pytest.mark.parametrize("export_format", b.LEGACY_FORMATS)
@pytest.mark.parametrize("command", COMMANDS)
def test_assets_that_call_themselves(here, export_format, command):
    def container(name, called):
        return b.shared_container(name, b.container_input() >> b.container_call("c", called) >> b.container_output())

    job = b.job("J", b.seq_file("src", "/in/a.csv") >> b.container_call("c", "A") >> b.peek("p"))
    sequences = [b.sequence(name, b.job_activity("run", called)) for name, called in ("SS", "TU", "UT")]
    routines = b.routine("R", 'Deffun R(A) Calling "DSU.R"\nAns = R(1)')
    path = b.write(
        "in", export_format, container("A", "B"), container("B", "A"), container("C", "C"), job, *sequences, routines
    )
    assert run(*COMMANDS[command](path, "J")).exit_code in (0, 1)


@pytest.mark.parametrize("name", ["../../escape", "/escape", "C:\\escape", "..\\..\\escape"])
def test_no_name_places_a_file_outside_the_output(here, name):
    job = b.job(name, b.seq_file("src", "/in/a.csv") >> b.peek("p"))
    export = b.write(here / "made", "dsx", job, b.routine(name, "Ans = 1"))
    (here / "in").mkdir()
    (here / "in/a.zip").write_bytes(zipped(f"{name}.dsx", export.read_bytes()))
    before = set(here.rglob("*"))
    fix("in", "a/b/c/fixed", unsafe=True)
    run("routines", "in", "-o", "a/b/c/scripts")
    run("convert", "in", "-o", "a/b/c/flows.zip")
    made = {path.relative_to(here).parts[:4] for path in set(here.rglob("*")) - before if path.is_file()}
    assert made <= {("a", "b", "c", part) for part in ("fixed", "scripts", "flows.zip", "flows.report.html")}
    assert not [path for path in (here / "a").rglob("*") if set(path.name) & set('\\:*?"<>|')]


def test_the_manual_states_the_limits():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")
    figures = (
        f"{limits.MAX_ASSET_BYTES >> 20} MB",
        f"{limits.MAX_SECTION_BYTES >> 30} GB",
        f"{limits.MAX_LINE_BYTES >> 20} MB",
        f"{limits.MAX_INFLATED_BYTES >> 30} GB",
        f"{limits.MAX_RATIO} times, from {limits.RATIO_APPLIES_FROM >> 20} MB",
        f"{limits.MAX_MEMBERS:,}",
        f"{inputs.MAX_NESTING} deep",
        f"{expression.MAX_DEPTH} deep",
        f"{expression.MAX_LENGTH:,} characters",
        f"{script.MAX_LENGTH:,} characters",
        f"{basic.MAX_NESTING} deep",
    )
    assert [figure for figure in figures if f"| {figure} |" not in page] == []
    assert f"at most {loop.MAX_PASSES} passes" in page
