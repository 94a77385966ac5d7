"""The name of a stage or activity breaks the pattern for its type.

## Why it matters
A prefix tells what a stage is wherever only its name appears, as in a log. For a Join, Funnel, Sort or container it
also tells the mode, which the canvas does not show.

## What to do
Rename the stage, or put your own standard in `patterns`. By default a name is MettleCI's prefix for the type, then a
capital letter or a digit: `txCleanOrders`, or `jlCustomer` for a left Join.

The modes are `inner`, `left`, `right` and `full` for a Join; `continuous`, `sort` and `sequence` for a Funnel;
`standard` and `unique` for a Sort; and `local` and `shared` for a container.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from attrs import frozen

from dsmigrate.analysis.facts.stages import stage_type
from dsmigrate.model import Engine, Finding, Job, RuleSet, Stage
from dsmigrate.model.views.activities import ContainerCall
from dsmigrate.model.views.processing import MappingStage
from dsmigrate.rules import option, rule


@frozen
class Options:
    patterns: dict[str, str] = option(
        {},
        pattern=True,
        help="How names must start, by type (`PxCopy`) or by type and mode (`PxJoin:left`). Blank allows any.",
    )


@rule(RuleSet.STYLE, mettleci=["Stage naming"])
def check(job: Job, options: Options) -> Iterator[Finding[None]]:
    own, engine = options.patterns, job.engine
    for stage in job.stages:
        name, mode = stage.name, _mode(stage)
        pattern = own.get(f"{stage.type}:{mode}", own.get(stage.type)) if own else None
        if pattern is not None:
            if not re.match(pattern, name):
                yield Finding(stage, f"{name} does not match {pattern}")
        elif prefix := _prefix(stage.type, engine, mode):
            initial = name[len(prefix) : len(prefix) + 1] if name.startswith(prefix) else ""
            if not (initial.isupper() or initial.isdigit()):
                yield Finding(stage, f"{name} does not start with {prefix} and a capital or digit")


def _mode(stage: Stage) -> str:
    if isinstance(stage, ContainerCall):
        return "shared" if stage.shared_container else "local"
    return stage.mode if isinstance(stage, MappingStage) else ""


@lru_cache(maxsize=1024)
def _prefix(type_name: str, engine: Engine, mode: str) -> str:
    facts = stage_type(type_name, engine)
    return facts.prefix(mode) if facts else ""
