"""Every command from end to end, on the sample estate."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.resources import files
from pathlib import Path

import pytest

import dsmigrate
from dsmigrate.cli import app
from support import builder as b
from support.cli import document, run, validated

COMMANDS = [command.callback.__name__ for command in app.registered_commands]


@pytest.fixture
def sample(here):
    return Path(shutil.copytree(files("dsmigrate") / "sample", "exports"))


def contents(folder):
    return {file: file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def test_the_demo_shows_every_state_and_runs_again(here):
    for _ in range(2):
        assert run("demo").exit_code == 0
    assessed = validated(json.loads(Path("dsmigrate-demo/assessment.json").read_bytes()), "assess")
    assert all(assessed["totals"]["job_readiness"].values())
    assert str(here) not in Path("dsmigrate-demo/report.html").read_text("utf-8")
    assert Path.cwd() == here


def test_fix_writes_its_four_parts_and_does_what_assess_forecast(sample):
    before = contents(sample)
    forecast = document("assess", sample)["plan"]["readiness"]["after_unsafe_fix"]
    assert run("fix", sample, "-o", "out", "--unsafe").exit_code == 0
    assert {"exports", "import", "report.html", "changes.json"} <= {entry.name for entry in Path("out").iterdir()}
    changes = validated(json.loads(Path("out/changes.json").read_bytes()), "changes")
    assert changes["after"]["job_readiness"] == forecast == document("assess", "out/exports")["totals"]["job_readiness"]
    assert (run("diff", sample, "out/exports").exit_code, run("diff", sample, sample).exit_code) == (1, 0)
    assert contents(sample) == before


def test_a_dry_run_writes_nothing(sample, here):
    before = contents(here)
    result = run("fix", sample, "-o", "out", "--dry-run")
    assert (result.exit_code, "Would fix" in result.stdout, contents(here)) == (0, True, before)
    assert run("fix", sample).exit_code == 2


def test_routines_exits_1_if_one_is_declined(sample, here):
    assert run("routines", sample, "-o", "scripts").exit_code == 1
    listed = validated(json.loads(Path("scripts/routines.json").read_bytes()), "routines")["routines"]
    assert {routine["status"] for routine in listed} == {"translated", "declined"}
    assert all(Path("scripts", routine["script"]).is_file() for routine in listed if not routine["reasons"])
    export = b.write(here / "one", "dsx", b.routine("Twice", "Ans = Arg1 * 2"))
    assert run("routines", export, "-o", "twice").exit_code == 0


def test_convert_says_that_it_is_not_import_tested(sample):
    result = run("convert", sample, "-o", "project.zip")
    assert (result.exit_code, "not been import-tested" in result.stdout) == (1, True)
    assert zipfile.is_zipfile("project.zip")
    assert "FactSales" in Path("project.report.html").read_text("utf-8")


def test_lineage_goes_one_way_or_both(sample):
    (both,) = document("lineage", "DimCustomer", sample)["matches"]
    (upstream,) = document("lineage", "DimCustomer", sample, "--upstream")["matches"]
    assert "StgCustomers" in [step["name"] for step in upstream["upstream"]]
    assert both["downstream"]
    assert not upstream.get("downstream")


def test_init_never_replaces_settings(sample):
    assert run("init", sample).exit_code == 0
    Path("dsmigrate.toml").write_text("# mine")
    assert (run("init").exit_code, Path("dsmigrate.toml").read_text()) == (2, "# mine")


def test_rules_arrive_by_entry_point(sample, here):
    source = "from dsmigrate.model import *\nfrom dsmigrate.rules import rule\n"
    source += "@rule(RuleSet.QUALITY)\ndef check(job: Job):\n    yield Finding(job, 'seen')\n"
    (here / "our_rules").mkdir()
    (here / "our_rules" / "__init__.py").touch()
    (here / "our_rules" / "always.py").write_text(source)
    (here / "our_rules-1.dist-info").mkdir()
    (here / "our_rules-1.dist-info" / "METADATA").write_text("Name: our-rules\nVersion: 1\n")
    (here / "our_rules-1.dist-info" / "entry_points.txt").write_text("[dsmigrate.plugins]\nours = our_rules\n")
    command = [sys.executable, "-m", "dsmigrate", "assess", "exports", "--select", "our-rules"]
    assert b"always: seen" in subprocess.run(command, capture_output=True, check=True).stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_and_the_library_has_the_call(command):
    assert f"dsmigrate {command}" in run(command, "--help").stdout.partition("Examples:")[2]
    assert callable(getattr(dsmigrate, "list_rules" if command == "rules" else command))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_examples_in_help_run_on_the_sample(sample, command):
    copies = {"sales.isx": ("jobs.isx", "april.isx"), "master_data.dsx": ("jobs.dsx", "march.dsx")}
    for original, names in (copies | {"glossary.csv": ("terms.csv",)}).items():
        for name in names:
            shutil.copy(sample / original, name)
    if command == "diff":
        shutil.copytree(sample, "fixed/exports")
    run("assess", sample, "-o", "last.json")
    for example in run(command, "--help").stdout.partition("Examples:")[2].strip().splitlines():
        result = run(*example.split()[1:])
        assert result.exit_code in (0, 1), result.stderr
        Path("dsmigrate.toml").unlink(missing_ok=True)


@pytest.mark.parametrize(
    ("typed", "completed"),
    [("ass", "assess"), ("rules engine-pa", "engine-path"), ("fix --select files,qual", "files,quality")],
)
def test_the_shell_completes(here, typed, completed):
    (here / "dsmigrate.toml").write_text("not valid")
    words = {"COMP_WORDS": f"dsmigrate {typed}", "COMP_CWORD": str(len(typed.split()))}
    environment = os.environ | words | {"_DSMIGRATE_COMPLETE": "complete_bash"}
    program = shutil.which("dsmigrate", path=Path(sys.executable).parent)
    assert subprocess.check_output([program], env=environment, text=True).split() == [completed]


def test_an_empty_path_does_not_mean_the_current_folder(sample):
    result = run("assess", "")
    assert (result.exit_code, result.stderr) == (2, 'error: "": the path is empty\n')


def test_css_selectors_load_only_for_a_program_that_uses_them(here):
    export = b.write(here, "dsx", b.job("Größe", b.data_set("source") >> b.data_set("target")), encoding="utf-8")
    script = f"""import sys, dsmigrate
dsmigrate.load({str(export)!r})
print("bs4" in sys.modules, "soupsieve" in sys.modules)
print(sys.modules["bs4"].BeautifulSoup("<p>text</p>", "lxml").select_one("p").text)"""
    assert subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split() == [
        "True",
        "False",
        "text",
    ]


def test_a_plain_assessment_loads_no_heavy_library(here):
    export = b.write(here, "dsx", b.job("Plain", b.data_set("source") >> b.data_set("target")))
    command = [sys.executable, "-X", "importtime", "-m", "dsmigrate", "assess", export, "--format", "json"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    heavy = "bs4 cattrs deepdiff jinja2 numpy rapidfuzz rich sqlglot xlsxwriter".split()
    assert json.loads(result.stdout)["assets"]
    assert "dsmigrate.api" in loaded
    assert not loaded & {*heavy, "dsmigrate.formats.isx.reader", "dsmigrate.language.basic.parser"}
