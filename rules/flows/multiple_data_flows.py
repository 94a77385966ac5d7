"""A canvas holds several flows that are not linked to each other.

## Why it matters
They start together and fail together. Neither can be scheduled, restarted or tested by itself, and nothing makes one
wait for the other.

## What to do
Give each flow a job of its own, and run them from a sequence.
"""

from collections import defaultdict
from collections.abc import Iterator

from dsmigrate.analysis.flow import reached
from dsmigrate.model import Engine, Finding, Job, RuleSet
from dsmigrate.rules import rule


@rule(RuleSet.QUALITY, engines=[Engine.PARALLEL, Engine.SERVER], mettleci=["One data flow"])
def check(job: Job) -> Iterator[Finding[None]]:
    if len(job.links) < 2:
        return
    neighbours = defaultdict(list)
    for link in job.links:
        neighbours[link.source.stage_id].append(link.target.stage_id)
        neighbours[link.target.stage_id].append(link.source.stage_id)
    seen: set[str] = set()
    flows = defaultdict(list)
    for stage in job.stages:
        if stage.id in neighbours and stage.id not in seen:
            members = reached([stage.id], neighbours.__getitem__)
            if len(members) == len(neighbours):
                return
            seen |= members
            flows[stage.container].append(min(job.by_id[key].name for key in members if key in job.by_id))
    for container, names in sorted(flows.items()):
        if len(names) > 1:
            message = f"{container or job.name} holds {len(names)} separate flows, through {', '.join(sorted(names))}"
            yield Finding(job, message, key=container)
