"""Root causes, in the order that makes the most jobs ready soonest. A set of jobs is the bits of an integer."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from operator import attrgetter, or_
from typing import NamedTuple

from dsmigrate.model import JOBS, Scope
from dsmigrate.model.findings import SEVERITY_RANK
from dsmigrate.plan.assessment import Assessment
from dsmigrate.plan.dependencies import users_by_id
from dsmigrate.plan.effort import Task, added
from dsmigrate.plan.groups import Group
from dsmigrate.plan.ordering import in_order
from dsmigrate.plan.readiness import in_doubt, obstacles_of
from dsmigrate.plan.records import Cause
from dsmigrate.plan.titles import cause_title

CANDIDATES = 200
CHOSEN = 25
"""So many causes are chosen one by one, from among the widest candidates. The rest follow, the widest first."""
_NATURE = attrgetter("rule", "severity", "scope")
_DOUBT = ""
"""Holds back a job like a cause, but is never cleared."""


class Causes(NamedTuple):
    ranked: list[Cause]
    gravest: dict[str, Cause]
    """For each job that a cause holds back, by id."""


def gravity(cause: Cause) -> tuple[int, bool]:
    """Blockers sort first, and set-up steps last."""
    return SEVERITY_RANK[cause.severity], cause.scope is Scope.ESTATE


def causes_of(assessment: Assessment, tasks: Iterable[Task]) -> Causes:
    obstacles: dict[str, list[Group]] = defaultdict(list)
    assets: dict[str, set[str]] = defaultdict(set)
    for obstacle in obstacles_of(assessment):
        obstacles[obstacle.name].append(obstacle)
        assets[obstacle.name].update(obstacle.assets)
    if not obstacles:
        return Causes([], {})
    held = _jobs_held(assessment, assets | {_DOUBT: in_doubt(assessment)})
    still_held = held.pop(_DOUBT)
    order = list(_ranked(held, still_held))
    all_held = reduce(or_, held.values(), still_held).bit_count()
    hours = defaultdict(list)
    for task in tasks:
        hours[task.cause].append(task.hours)
    causes = []
    for name in reversed(order):
        own = obstacles[name]
        rules, severities, scopes = map(set, zip(*map(_NATURE, own), strict=True))
        is_setup = scopes == {Scope.ESTATE}
        causes.append(
            Cause(
                name,
                cause_title(name, assessment),
                is_setup or bool(own[0].cause),
                sorted(rules),
                min(severities, key=SEVERITY_RANK.__getitem__),
                Scope.ESTATE if is_setup else Scope.ASSET,
                len(assets[name]),
                held[name].bit_count(),
                all_held - still_held.bit_count(),
                added(hours[name]),
            )
        )
        still_held |= held[name]
    return Causes(causes[::-1], dict(_gravest(assessment, causes, held)))


def _gravest(assessment: Assessment, causes: Iterable[Cause], held: Mapping[str, int]) -> Iterator[tuple[str, Cause]]:
    taken = 0
    for cause in sorted(causes, key=lambda cause: (gravity(cause), -cause.jobs, cause.name)):
        jobs = held[cause.name] & ~taken
        taken |= jobs
        yield from ((assessment.assets[position].id, cause) for position in _members(jobs))


def _members(jobs: int) -> Iterator[int]:
    last = jobs.bit_length() - 1
    return (last - one.start() for one in re.finditer("1", f"{jobs:b}" if jobs else ""))


def _as_bits(positions: Collection[int]) -> int:
    """In one pass: each `|` would copy the whole integer."""
    first = min(positions, default=0)
    octets = bytearray((max(positions, default=0) - first) // 8 + 1)
    for position in positions:
        octets[(position - first) // 8] |= 1 << (position - first) % 8
    return int.from_bytes(octets, "little") << first


def _jobs_held(assessment: Assessment, by_cause: Mapping[str, set[str]]) -> dict[str, int]:
    """For each cause, the jobs that have it or use something that has it."""
    jobs = {asset.id: position for position, asset in enumerate(assessment.assets) if asset.kind in JOBS}
    users = users_by_id(assessment.estate)
    held, inherited = {}, defaultdict(list)
    for cause, assets in by_cause.items():
        held[cause] = _as_bits([jobs[asset] for asset in assets if asset in jobs])
        for asset in users.keys() & assets:
            inherited[asset].append(cause)
    for asset, above in _jobs_above(users, jobs):
        for cause in inherited.get(asset, ()):
            held[cause] |= above
    return held


def _jobs_above(users: Mapping[str, Sequence[str]], jobs: Mapping[str, int]) -> Iterator[tuple[str, int]]:
    """Each asset that is used, with the jobs that use it, directly or not."""
    names = list(users)
    index = {name: position for position, name in enumerate(names)}
    edges = [(index[user], index[used]) for used in names for user in users[used] if user in index]
    ordered = in_order(len(names), edges)
    reaching: dict[int, int] = defaultdict(int)
    for position, group in enumerate(ordered.groups):
        direct = [jobs[user] for member in group for user in users[names[member]] if user in jobs]
        above = reaching.pop(position, 0) | _as_bits(direct)
        yield from ((names[member], above) for member in group)
        for successor in ordered.successors[position]:
            reaching[successor] |= above


def _ranked(held: Mapping[str, int], doubtful: int) -> Iterator[str]:
    """Next is always the cause that is the last obstacle of the most jobs; among equals, the widest."""
    widest = sorted(held, key=lambda name: (-held[name].bit_count(), name))
    candidates, rest = widest[:CANDIDATES], widest[CANDIDATES:]
    out_of_reach = reduce(or_, [held[name] for name in rest], doubtful)
    for _ in range(min(CHOSEN, len(candidates))):
        once = twice = out_of_reach
        for name in candidates:
            twice |= once & held[name]
            once |= held[name]
        alone = once ^ twice
        gains = [(held[name] & alone).bit_count() for name in candidates]
        yield candidates.pop(gains.index(max(gains)))
    yield from candidates + rest
