"""A Lookup's stream and reference come from the same fork.

## Why it matters
A Lookup reads all of its reference before it takes the first stream row. The fork cannot finish the one without sending
the other, so the whole stream waits in buffers and on scratch disk, and the job may hang.

## What to do
Use a Join on sorted inputs, or write the reference to a data set in an earlier job.
"""

from collections import defaultdict
from collections.abc import Iterator

from dsmigrate.analysis.flow import in_flow_order
from dsmigrate.model import Engine, Finding, Job, LinkType, RuleSet, Stage
from dsmigrate.model.views.activities import ContainerCall
from dsmigrate.model.views.transformers import Lookup
from dsmigrate.rules import rule


@rule(RuleSet.QUALITY, engines=[Engine.PARALLEL])
def check(job: Job) -> Iterator[Finding[None]]:
    if len(job.links) < 3 or not job.stages_of(Lookup) or not any(map(_is_fork, job.stages)):
        return
    forks: list[tuple[int, str]] = []
    above: defaultdict[str, int] = defaultdict(int)  # For each stage, a bit for every fork at or above it.
    for stage in in_flow_order(job):
        if isinstance(stage, Lookup) and stage.inputs:
            stream = next((link for link in stage.inputs if link.type is not LinkType.REFERENCE), None)
            for link in stage.references:
                if stream and (shared := above[stream.source.stage_id] & above[link.source.stage_id]):
                    _, nearest = max(fork for bit, fork in enumerate(forks) if shared >> bit & 1)
                    message = f"{stage.name} gets both its stream and {link.name} from {nearest}"
                    yield Finding(stage, message, key=link.name)
        for link in stage.inputs:
            above[stage.id] |= above[link.source.stage_id]
        if _is_fork(stage):
            above[stage.id] |= 1 << len(forks)
            forks.append((above[stage.id].bit_count(), stage.name))


def _is_fork(stage: Stage) -> bool:
    """The outputs of a source or a container may have nothing to do with each other."""
    return len(stage.outputs) > 1 and bool(stage.inputs) and not isinstance(stage, ContainerCall)
