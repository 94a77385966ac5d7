"""Walks along the links of a job. They are too small and too frequent to pay for loading a graph library."""

from collections.abc import Callable, Hashable, Iterable

from dsmigrate.analysis.memo import remembered
from dsmigrate.model import Job, Stage


def reached[Item: Hashable](starts: Iterable[Item], neighbours: Callable[[Item], Iterable[Item]]) -> set[Item]:
    """The starts, and all that they lead to."""
    found = set(starts)
    pending = list(found)
    while pending:
        for item in neighbours(pending.pop()):
            if item not in found:
                found.add(item)
                pending.append(item)
    return found


@remembered
def in_flow_order(job: Job) -> list[Stage]:
    """Each stage after all that feed it. Those in or below a cycle, which no parallel job can run, are left out."""
    stages = job.by_id
    waiting = dict.fromkeys(stages, 0)
    for link in job.links:
        if link.source.stage_id in stages and link.target.stage_id in stages:
            waiting[link.target.stage_id] += 1
    order = [stages[key] for key, count in waiting.items() if not count]
    for stage in order:
        for link in stage.outputs:
            if (key := link.target.stage_id) in waiting:
                waiting[key] -= 1
                if not waiting[key]:
                    order.append(stages[key])
    return order


def feeder(stage: Stage, job: Job) -> Stage | None:
    """The stage at the start of the first input link."""
    return job.source(stage.inputs[0]) if stage.inputs else None
