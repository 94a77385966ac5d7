"""A team's rule works however it writes its annotations, or is told what is missing."""

import inspect

import pytest
from attrs import field, make_class

import dsmigrate
from dsmigrate import DsmigrateError, assess
from dsmigrate.engine.validation import structure
from support import builder as b

RULE = '''"""A job of ours."""
{future}
from typing import TYPE_CHECKING
from attrs import frozen
from dsmigrate.analysis.summary import summarised
from dsmigrate.model import Finding, Job, Routine, RuleSet
from dsmigrate.rules import option, rule
if TYPE_CHECKING:
    from collections.abc import Iterator
    from dsmigrate.model import Asset

@frozen
class Options:
    word: str = option("hello", help="What to say.")

@summarised(Job)
def names(job: Asset) -> Iterator[str]:
    yield job.name

@rule(RuleSet.QUALITY)
def check({parameters}) -> Iterator[Finding[None]]:
    yield Finding(job, f"{{options.word}} {{names(job)[0]}}")
'''
FUTURE = "from __future__ import annotations"


def assessed(here, parameters, future=""):
    (here / "team").mkdir()
    (here / "team" / "greeting.py").write_text(RULE.format(future=future, parameters=parameters))
    (here / "dsmigrate.toml").write_text('[rules.greeting]\nword = "hi"\n')
    export = b.write(here, "dsx", b.job("J", b.row_generator("g") >> b.peek("p")))
    return assess(export, plugins=here / "team", select="greeting", config="dsmigrate.toml")


@pytest.mark.parametrize("future", ["", FUTURE])
@pytest.mark.parametrize("subject", ["Job", "Job | Routine"])
def test_deferred_annotations(here, future, subject):
    assert [each.message for each in assessed(here, f"job: {subject}, options: Options", future).findings] == ["hi J"]


def test_quoted_annotations(here):
    assert [each.message for each in assessed(here, "job: 'Job', options: 'Options'").findings] == ["hi J"]


@pytest.mark.parametrize("future", ["", FUTURE])
@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ("job, options: Options", "annotate the first parameter"),
        ("job: Asset, options: Options", "annotate the first parameter"),
        ("job: str, options: Options", "annotate the first parameter"),
        ("job: list[Job], options: Options", "annotate the first parameter"),
        ("job: 'a job', options: Options", "annotate the first parameter"),
        ("job: Job, options", "annotate `options`"),
        ("job: Job, options: Absent", "annotate `options`"),
    ],
)
def test_an_annotation_that_is_needed_and_lacking(here, future, parameters, cause):
    with pytest.raises(DsmigrateError, match=f"greeting.py: {cause}"):
        assessed(here, parameters, future)


@pytest.mark.parametrize("kind", [list, set, frozenset])
def test_one_name_for_an_option_of_many_is_not_cut_into_letters(kind):
    options = make_class("Options", {"areas": field(type=kind[str])})
    assert structure({"areas": "scratch"}, options).areas == kind(["scratch"])


@pytest.mark.parametrize("name", ["assess", "fix", "diff", "convert", "lineage", "routines", "demo"])
def test_the_public_calls_have_signatures(name):
    assert inspect.signature(getattr(dsmigrate, name)).parameters
