"""Which jobs move together, and in what order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from math import sqrt
from typing import NamedTuple

from dsmigrate.model import JOBS, SEQUENCES, Readiness
from dsmigrate.model.findings import READINESS_RANK
from dsmigrate.plan.assessment import Assessment
from dsmigrate.plan.dependencies import users_by_id
from dsmigrate.plan.effort import Task, added
from dsmigrate.plan.graph import Graph
from dsmigrate.plan.ordering import Ordered, in_order
from dsmigrate.plan.readiness import tally
from dsmigrate.plan.records import Wave
from dsmigrate.plan.runs import scheduled_pairs

MOST_WAVES = 12


class Schedule(NamedTuple):
    waves: list[Wave]
    places: dict[str, tuple[int, int]]
    """Each job's wave and group."""


def schedule_of(assessment: Assessment, graph: Graph, tasks: Iterable[Task]) -> Schedule:
    readiness = {asset.id: asset.readiness for asset in assessment.assets if asset.kind in JOBS}
    if not readiness:
        return Schedule([], {})
    pairs = list(_precedence(assessment, graph))
    # Data that one job writes and none reads orders nothing.
    ends = Counter(chain.from_iterable(pairs))
    pairs = [pair for pair in pairs if ends[pair[1]] > 1 or pair[1] in readiness]
    # What is no job comes first, so that it is placed as soon as it can be, and holds no job up.
    names = [*sorted({name for pair in pairs for name in pair} - readiness.keys()), *readiness]
    index = {name: position for position, name in enumerate(names)}
    ranks = [READINESS_RANK[readiness.get(name, Readiness.READY)] for name in names]
    ordered = in_order(
        len(names),
        [(index[first], index[then]) for first, then in pairs],
        lambda family: (-min(map(ranks.__getitem__, family)), max(family)),
    )
    first_job = len(names) - len(readiness)
    groups = [[names[member] for member in group if member >= first_job] for group in ordered.groups]
    wanted = assessment.assumptions.waves or min(max(round(sqrt(len(readiness)) / 2), 1), MOST_WAVES)
    numbers = list(_wave_numbers([len(group) for group in groups], wanted))
    members = defaultdict(list)
    places = {}
    for position, (number, group) in enumerate(filter(lambda pair: pair[1], zip(numbers, groups, strict=True)), 1):
        members[number].append(group)
        places.update(dict.fromkeys(group, (number, position)))
    needed = _first_needed(assessment, places)
    hours = defaultdict(list)
    for task in tasks:
        hours[min(map(needed.get, task.assets, repeat(len(members)))) if task.assets else 1].append(task.hours)
    after = _waves_before(ordered, numbers)
    waves = []
    for number, own in members.items():
        jobs = [job for group in own for job in group]
        states = tally(map(readiness.__getitem__, jobs))
        waves.append(Wave(number, jobs, after[number], max(map(len, own)), states, added(hours[number])))
    return Schedule(waves, places)


def _precedence(assessment: Assessment, graph: Graph) -> Iterator[tuple[str, str]]:
    """Pairs of which the first moves no later than the second."""
    users = users_by_id(assessment.estate)
    # Only what some job leads to can order jobs: not a parameter set, nor a table that none writes.
    jobs = [asset.id for asset in assessment.assets if asset.kind in JOBS]
    yield from [(edge.source, edge.target) for _, edge in graph.walk(jobs, downstream=True)]
    for asset in assessment.assets:
        if len(callers := users.get(asset.id, ())) == 1 and asset.kind in JOBS and asset.kind not in SEQUENCES:
            yield callers[0], asset.id
    yield from scheduled_pairs(assessment)


def _wave_numbers(sizes: Sequence[int], wanted: int) -> Iterator[int]:
    """Cut the groups into waves, each near an equal share of the jobs that are left. A group of no jobs gets 0."""
    number, filled, left = 1, 0, sum(sizes)
    for size in sizes:
        if size and filled and number < wanted and filled + size / 2 > left / (wanted - number + 1):
            number, filled, left = number + 1, 0, left - filled
        filled += size
        yield number if size else 0


def _waves_before(ordered: Ordered, numbers: Sequence[int]) -> dict[int, list[int]]:
    feeding: dict[int, set[int]] = defaultdict(set)
    before: dict[int, set[int]] = defaultdict(set)
    for position, number in enumerate(numbers):
        waves = feeding.pop(position, set())
        if number:
            before[number] |= waves
            waves = {number}
        for successor in ordered.successors[position]:
            feeding[successor] |= waves
    return {number: sorted(waves - {number}) for number, waves in before.items()}


def _first_needed(assessment: Assessment, places: Mapping[str, tuple[int, int]]) -> dict[str, int]:
    """The wave of each job, and the first that needs each other asset."""
    used_by = defaultdict(list)
    for used, users in users_by_id(assessment.estate).items():
        for user in users if used not in places else ():
            used_by[user].append(used)
    needed: dict[str, int] = {}
    for job, (number, _) in places.items():
        pending = [job]
        while pending:
            if (asset := pending.pop()) not in needed:
                needed[asset] = number
                pending += used_by.get(asset, ())
    return needed
