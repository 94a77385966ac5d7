"""Deliberately bad fixers, from a plug-in folder. Each edits two jobs in two files."""

import pytest

from dsmigrate.engine.fixing import fix, loop
from dsmigrate.engine.settings import Run, Settings
from dsmigrate.formats import read_assets
from support import builder as b
from support.fixing import files_under, members_of, rolled_back

RULE = '''"""A job's description says TODO."""
from collections.abc import Iterator
from dsmigrate.model import Finding, Job, RuleSet, Severity
from dsmigrate.rules import rule

@rule(RuleSet.MIGRATION, Severity.ACTION)
def check(job: Job) -> Iterator[Finding[None]]:
    if "TODO" in job.description:
        yield Finding(job, "it says TODO")
'''
FIXER = '''"""Mends one job, and does something to another."""
from dsmigrate.fixers import fixer
from dsmigrate.model import *
from . import todo

OTHER = "dstage1/parallel_job/Other"
PASSWORD = ("stages", "V0S3", "properties", "Connection/Password")

@fixer(todo.check, Safety.SAFE)
def fix(finding, asset, estate):
    done = SetText(asset.id, ("description",), "done")
    note = SetText(OTHER, ("long_description",), "noted")
    return Fix("Mend it", {edits}, Safety.{safety})
'''


def run_with(tmp_path, edits, *, safety="SAFE", jobs=("Todo",), out="out"):
    (plugins := tmp_path / "plugins").mkdir(exist_ok=True)
    (plugins / "todo.py").write_text(RULE)
    (plugins / "mend.py").write_text(FIXER.format(edits=edits, safety=safety))
    flow = b.seq_file("src", "/data/in.csv") >> b.transformer("tx") >> b.oracle("db", table="T", password="hunter2")
    todos = [b.job(name, b.row_generator("rows") >> b.peek("pk"), description="TODO") for name in jobs]
    b.write(tmp_path / "in", "dsx", *todos, executables=True)
    b.write(tmp_path / "in", "isx", b.job("Other", flow, description="a b"), executables=True)
    run = Run(Settings(select=("todo", "hard-coded-path")), plugins=(plugins,))
    return fix([tmp_path / "in"], run, tmp_path / out)


def designs(tmp_path):
    return {asset.name: asset for asset in read_assets(tmp_path / "out/exports")}


def test_a_good_fix_reaches_both_files(tmp_path):
    result = run_with(tmp_path, "[done, note]")
    assert (result.passes, result.unapplied) == (1, [])
    assert (designs(tmp_path)["Todo"].description, designs(tmp_path)["Other"].long_description) == ("done", "noted")


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ("[note]", "the finding was still there"),
        ("[]", "change nothing"),
        ('[done, SetText(OTHER, ("description",), "TODO too")]', "would bring on todo in Other"),
        ('[done, SetText(OTHER, PASSWORD, "***")]', "a mask in place of a secret"),
        ('[done, SetText(OTHER, ("stages", "V0S99", "name"), "x")]', "no record V0S99"),
        ('[done, SetText(OTHER, ("kind",), "sequence")]', "cannot be edited"),
        ('[done, SetText(OTHER, ("description",), " padded ")]', "did not read back"),
        ('[done, SetText(OTHER, ("links", "V0S2P2", "columns", "A", "derivation"), "1 +")]', "would not parse"),
        ('[done, ReplaceText(OTHER, ("description",), "absent", "x")]', "text to replace is not in"),
        ('[done, SetText("nowhere", ("description",), "x")]', "not among the inputs"),
    ],
)
def test_a_bad_fix_is_undone_everywhere_and_the_others_stay(tmp_path, edits, reason):
    result = run_with(tmp_path, edits)
    ((rule, _, said),) = rolled_back(result)
    assert rule == "todo"
    assert reason in said
    assert "hunter2" not in repr([result.changes, result.unapplied])
    assert [change.rule for change in result.changes] == ["hard-coded-path"]
    written = files_under(tmp_path / "out/exports")
    assert written["export.dsx"] == (tmp_path / "in/export.dsx").read_bytes()
    other = designs(tmp_path)["Other"]
    assert (other.description, other.long_description) == ("a b", "")
    assert b"hunter2" in b"".join(members_of(tmp_path / "out/exports/export.isx").values())


def test_conflicting_fixes_take_turns(tmp_path):
    result = run_with(tmp_path, '[done, SetText(OTHER, ("long_description",), asset.name)]', jobs="ABC")
    assert (result.passes, result.unapplied) == (3, [])
    assert designs(tmp_path)["Other"].long_description == "C"


def test_replacements_meet_in_one_value(tmp_path):
    result = run_with(tmp_path, '[done, ReplaceText(OTHER, ("description",), asset.name, asset.name * 2)]', jobs="ab")
    assert (result.passes, designs(tmp_path)["Other"].description) == (1, "aa bb")


def test_the_passes_have_a_cap(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "MAX_PASSES", 2)
    result = run_with(tmp_path, '[done, SetText(OTHER, ("long_description",), asset.name)]', jobs="ABC")
    assert [asset for _, asset, _ in rolled_back(result)] == ["dstage1/parallel_job/C"]


def test_an_unsafe_fix_is_withheld(tmp_path):
    result = run_with(tmp_path, "[done]", safety="UNSAFE")
    assert [(item.rule, item.status) for item in result.unapplied] == [("todo", "withheld")]


def test_a_replaced_secret_shows_masked(tmp_path):
    result = run_with(tmp_path, '[done, SetText(OTHER, PASSWORD, "swordfish")]')
    (change,) = (change for change in result.changes if change.rule == "todo")
    assert ("stage db: Connection/Password", "***", "***") in [difference[1:] for difference in change.differences]
    assert {type(text) for difference in change.differences for text in difference} == {str}


@pytest.mark.parametrize("export_format", b.LEGACY_FORMATS)
def test_a_long_chain_of_unused_variables_goes_in_one_pass_and_is_listed_once(tmp_path, export_format):
    chained = {f"sv{n}": f"sv{n - 1}" if n else '"a"' for n in range(150)}
    flow = b.row_generator("rows") >> b.transformer("idle", variables=chained) >> b.peek("pk")
    b.write(tmp_path / "in", export_format, b.job("Idle", flow))
    result = fix([tmp_path / "in"], Run(Settings(select=("unused-stage-variable",))), tmp_path / "out")
    assert (result.passes, len(result.changes), result.after.findings) == (1, 150, [])
    assert sorted(len(change.differences) for change in result.changes if change.differences) == [1, 150]
