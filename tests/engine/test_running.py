import multiprocessing
import os
from importlib.resources import files

import pytest

from dsmigrate import DsmigrateError, assess
from support import builder as b
from support.cli import document, run
from support.pooling import pool_every_piece

SAMPLE = files("dsmigrate") / "sample"
RULE = '''"""A job of ours."""
import os
from dsmigrate.model import Finding, Job, RuleSet
from dsmigrate.rules import rule

@rule(RuleSet.QUALITY)
def check(job: Job):
    if job.name == "Bad":
        {}
    yield Finding(job, f"seen {{job.name}}")
'''


def job(name, path="a.txt"):
    return b.job(name, b.row_generator("g") >> b.seq_file("f", path))


def results(assessment):
    findings = [finding._replace(file="", member=None, line=0) for finding in assessment.findings]
    return findings, [(asset.id, asset.readiness) for asset in assessment.assets]


@pytest.fixture
def pool(monkeypatch):
    pool_every_piece(monkeypatch)


def plugin(folder, statement):
    (folder / "team").mkdir()
    (folder / "team" / "house_rule.py").write_text(RULE.format(statement))
    return folder / "team"


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_change_nothing(pool, method, tmp_path, monkeypatch):
    options = {"select": "all", "plugins": plugin(tmp_path, "pass")}
    alone = assess(SAMPLE, workers=1, **options)
    context = multiprocessing.get_context(method)
    monkeypatch.setattr(multiprocessing, "get_context", lambda *_: context)
    assert assess(SAMPLE, workers=2, **options).findings == alone.findings
    assert "house-rule" in {finding.rule for finding in alone.findings}


def test_order_of_files_changes_nothing(corpus):
    exports = sorted((corpus / "legacy").glob("*/*"))
    assert assess(exports, select="all").findings == assess(exports[::-1], select="all").findings


def test_order_of_records_and_format_change_nothing(tmp_path):
    from sample.make_sample import MASTER_DATA, SALES

    assets = {asset.name: asset for asset in (*MASTER_DATA, *SALES)}.values()
    forms = [("dsx", None), ("dsx", 1), ("dsx", 2), ("xml", 3), ("isx", None), ("isx", 4)]
    exports = [b.write(tmp_path / f"{name}{seed}", name, *assets, shuffle=seed) for name, seed in forms]
    first, *others = (results(assess(export, select="all")) for export in exports)
    assert len(first[0]) > 100
    for other in others:
        assert other == first


def test_copies_count_once_and_differing_designs_each(tmp_path):
    b.write(tmp_path, "dsx", job("Same"), job("Differs"), name="a")
    b.write(tmp_path, "isx", job("Same"), job("Differs", "b.txt"), name="b")
    b.write(tmp_path, "dsx", job("Same"), name="c", project="other")
    assessed = document("assess", tmp_path, "--select", "all")
    places = {
        asset["id"].partition("/")[2]: len(asset["locations"])
        for asset in assessed["assets"]
        if asset["project"] != "other"
    }
    assert places == {"parallel_job/Same": 2, "parallel_job/Differs": 1, "parallel_job/Differs~2": 1}
    assert len(assessed["assets"]) == 4
    assert len({finding["fingerprint"] for finding in assessed["findings"]}) == len(assessed["findings"])


def test_a_rule_that_raises_stops_nothing_else(here):
    team = plugin(here, "raise ValueError('hunter22')")
    export = b.write(here, "dsx", job("Bad"), job("Good"))
    result = run("assess", export, "--plugins", team)
    assert result.exit_code == 2
    assert "rule house-rule failed on" in result.stderr
    assert "/Bad (ValueError at house_rule.py:9)" in result.stderr
    assert "hunter22" not in result.output
    assessed = document("assess", export, "--plugins", team)
    assert [asset["name"] for asset in assessed["assets"] if asset["readiness"] == "unknown"] == ["Bad"]
    assert "seen Good" in [finding["message"] for finding in assessed["findings"]]


def test_a_finding_may_give_none_as_its_cause(tmp_path):
    team = plugin(tmp_path, "yield Finding(job, 'alone', cause=None)")
    assessed = document("assess", b.write(tmp_path, "dsx", job("Bad")), "--plugins", team)
    assert [finding["cause"] for finding in assessed["findings"] if finding["message"] == "alone"] == [None]


PART = '''"""A stage of ours."""
from collections.abc import Iterator
from typing import NamedTuple
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import Element, Finding, Job, RuleSet
from dsmigrate.rules import rule

class Named(NamedTuple("Pair", [("at", Element), ("job", str)])):
    pass

@summarised(Job)
def first_stages(job: Job) -> Iterator[Named]:
    first = Named(job.stages[0].anchor, job.name)
    first.note = "noted"
    yield first

@rule(RuleSet.QUALITY, needs=[first_stages])
def check(asset: Summary, estate: Estate):
    for first in first_stages.of(asset):
        yield Finding(first.at, f"{first.note} in {first.job}")
'''


def test_a_teams_own_part_comes_back_whole_from_workers(pool, tmp_path):
    (team := tmp_path / "parts").mkdir()
    (team / "first_stage.py").write_text(PART)
    export = b.write(tmp_path, "dsx", job("A"), job("B"))
    findings = assess(export, plugins=team, select="first-stage", workers=2).findings
    assert [finding.message for finding in findings] == ["noted in A", "noted in B"]
    assert assess(b.write(tmp_path / "later", "dsx", b.server_job("Empty"))).failures == []


def test_a_killed_worker_is_reported(pool, tmp_path):
    team = plugin(tmp_path, f"os._exit(9) if os.getpid() != {os.getpid()} else None")
    export = b.write(tmp_path, "dsx", job("Bad"), job("Good"))
    with pytest.raises(DsmigrateError, match="worker process was killed"):
        assess(export, plugins=team, workers=2)


def test_a_plugin_that_does_not_load_is_named(tmp_path):
    with pytest.raises(DsmigrateError, match=r"house_rule\.py: it does not load \(SyntaxError"):
        assess(SAMPLE, plugins=plugin(tmp_path, "raise raise"))
