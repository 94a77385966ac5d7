"""A stage, link or job still has the name that the canvas gave it.

## Why it matters
Log messages, derivations and lineage all use these names. `DSLink14` tells the person on call nothing about the data
that failed.

## What to do
Name each stage for what it does and each link for what it carries.
"""

from collections.abc import Iterator

from attrs import frozen

from dsmigrate.analysis.facts.stages import stage_type
from dsmigrate.analysis.memo import compiled
from dsmigrate.model import Engine, Finding, Job, RuleSet, Stage
from dsmigrate.rules import option, rule


@frozen
class Options:
    links: str = option(
        r"(Copy_(\d+_)?of_)*(DSLink|Link_?)\d+(_\d+)*", pattern=True, help="The whole of a default link name."
    )
    jobs: str = option(
        r"(?i)Untitled[ _]?(flow|pipeline)?[ _]?\d*", pattern=True, help="The whole of a default job name."
    )


@rule(RuleSet.STYLE, mettleci=["Default stage naming"])
def check(job: Job, options: Options) -> Iterator[Finding[None]]:
    if compiled(options.jobs).fullmatch(job.name):
        yield Finding(job, f"The job {job.name} has a default name")
    for stage in job.stages:
        if stage.name[-1:].isdigit() and _is_default(stage, job.engine):
            yield Finding(stage, f"The stage {stage.name} has a default name")
    is_default_link = compiled(options.links).fullmatch
    for link in job.links:
        if is_default_link(link.name):
            yield Finding(link, f"The link {link.name} has a default name")


def _is_default(stage: Stage, engine: Engine) -> bool:
    facts = stage_type(stage.type, engine)
    return facts.is_default_name(stage.name) if facts else stage.name.rpartition("_")[0] == stage.type
