"""A column is carried or looked up, and nothing uses it.

## Why it matters
It is read, sorted, moved between nodes and held in lookup memory for nothing, and it makes the job look as if it
depended on that data.

## What to do
Remove it from the link that is named, which is the first where it can go, and from the links after it. The layout of a
flat file is not reported, as the file cannot be read without it.
"""

from collections.abc import Iterator
from itertools import chain

from dsmigrate.analysis.columns import mappings, qualified, unused_columns
from dsmigrate.model import Engine, Finding, Job, LinkType, RuleSet, Stage
from dsmigrate.model.views.databases import Connector
from dsmigrate.model.views.files import DataSet
from dsmigrate.model.views.processing import MappingStage
from dsmigrate.rules import rule


@rule(RuleSet.STYLE, engines=[Engine.PARALLEL])
def check(job: Job) -> Iterator[Finding[None]]:
    unused = unused_columns(job)
    if not unused:
        return
    choosing = [stage for stage in job.stages if stage.outputs and _chooses_columns(stage)]
    links = [(stage, link) for stage in choosing for link in stage.outputs if link.type is not LinkType.REJECT]
    removable = unused.intersection(map(id, chain.from_iterable([link.columns for _, link in links])))
    for stage, link in links:
        if removable.isdisjoint(map(id, link.columns)):
            continue
        inherited = {id(new) for new, old in mappings(stage)[link.id] if id(old) in removable}
        verb = "looked up" if link.type is LinkType.REFERENCE else "carried"
        for column in link.columns:
            if id(column) in removable and id(column) not in inherited:
                yield Finding(column, f"{qualified(column)} is {verb} and never used")


def _chooses_columns(stage: Stage) -> bool:
    return isinstance(stage, MappingStage | DataSet) or (isinstance(stage, Connector) and stage.is_database)
