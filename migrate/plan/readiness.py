"""How ready an asset is: by its own findings, and then by what it uses."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.memo import remembered
from dsmigrate.model import Kind, Readiness, ReportedFinding, RuleSet, Scope, Severity
from dsmigrate.model.findings import READINESS_RANK
from dsmigrate.plan.assessment import AssessedAsset, Assessment
from dsmigrate.plan.dependencies import users_by_id
from dsmigrate.plan.groups import Group
from dsmigrate.plan.records import Counts

_IN_THE_WAY = frozenset({Severity.BLOCKER, Severity.ACTION})


def _state(severity: Severity, scope: Scope, fix_applies: bool) -> Readiness:
    if severity not in _IN_THE_WAY:
        return Readiness.READY
    if severity is Severity.BLOCKER:
        return Readiness.FIXABLE if fix_applies else Readiness.BLOCKED
    if scope is Scope.ESTATE:
        return Readiness.SETUP
    return Readiness.FIXABLE if fix_applies else Readiness.MANUAL


_RANKS = {key: READINESS_RANK[_state(*key)] for key in product(Severity, Scope, (False, True))}
_BY_RANK = tuple(READINESS_RANK)
_READY, _UNKNOWN = READINESS_RANK[Readiness.READY], READINESS_RANK[Readiness.UNKNOWN]


def own_readiness(findings: Iterable[ReportedFinding], is_known: bool) -> Readiness:
    least = _READY if is_known else _UNKNOWN
    for finding in findings:
        if (rank := _RANKS[finding.severity, finding.scope, finding.fix_applies]) < least and not finding.waiver:
            least = rank
    return _BY_RANK[least]


def obstacles_of(assessment: Assessment) -> list[Group]:
    """The findings that keep assets from being ready, and that `fix` leaves."""
    return [group for group in assessment.migration_groups if group.severity in _IN_THE_WAY and not group.fix_applies]


def inherit(assessment: Assessment) -> None:
    """An asset is no readier than what it uses."""
    by_id = {asset.id: asset for asset in assessment.assets}
    own = {asset.id: asset.own_readiness for asset in assessment.assets}
    for user, readiness, used in _held_back(own, assessment.estate):
        by_id[user].readiness, by_id[user].held_back_by = readiness, used
    _reflect_calls(by_id, assessment.migration_groups)


def _reflect_calls(assets: Mapping[str, AssessedAsset], groups: Iterable[Group]) -> None:
    """A routine's findings stand where it is called, yet it must not read as ready while they do."""
    routines = {(a.summary.project, f"routine {a.name}"): a for a in assets.values() if a.kind is Kind.ROUTINE}
    causes = {cause for _, cause in routines}
    for group in groups:
        for caller in group.assets if group.cause in causes else ():
            if routine := routines.get((assets[caller].summary.project, group.cause)):
                states = routine.readiness, _state(group.severity, group.scope, group.fix_applies)
                routine.readiness = min(states, key=READINESS_RANK.__getitem__)


def _held_back(own: Mapping[str, Readiness], estate: Estate) -> Iterator[tuple[str, Readiness, str]]:
    """Each asset that something it uses makes less ready. The least ready spread first, so each is visited once."""
    users = users_by_id(estate)
    lowered: set[str] = set()
    for rank, origin in sorted([(READINESS_RANK[own[asset]], asset) for asset in users]):
        if rank == _READY:
            return
        pending = deque([] if origin in lowered else [origin])
        while pending:
            used = pending.popleft()
            for user in users.get(used, ()):
                if user not in lowered and READINESS_RANK[own[user]] > rank:
                    lowered.add(user)
                    pending.append(user)
                    yield user, own[origin], used


@remembered
def in_doubt(assessment: Assessment) -> set[str]:
    """The assets that were not fully read or checked, those whose blocker hides that among them."""
    failed = {failure.asset for failure in assessment.failures}
    lesser = {name for name, rule in assessment.rules.items() if rule.set is not RuleSet.MIGRATION}
    return {
        asset.id
        for asset in assessment.assets
        if asset.own_readiness is Readiness.UNKNOWN
        or (
            asset.own_readiness is Readiness.BLOCKED
            and (asset.summary.gaps or asset.id in failed or any(item.rule not in lesser for item in asset.unchecked))
        )
    }


def forecasts(assessment: Assessment) -> tuple[dict[str, Readiness], dict[str, Readiness]]:
    """The readiness of every asset after `fix`, and after every fix that is offered."""
    fixed = dict.fromkeys(assessment.estate.by_id, _READY) | dict.fromkeys(in_doubt(assessment), _UNKNOWN)
    all_fixed = fixed.copy()
    for obstacle in obstacles_of(assessment):
        rank = _RANKS[obstacle.severity, obstacle.scope, False]
        for ranks in (fixed,) if obstacle.fix else (fixed, all_fixed):
            ranks.update({asset: rank for asset in obstacle.assets if ranks[asset] > rank})
    return _inherited(fixed, assessment.estate), _inherited(all_fixed, assessment.estate)


def _inherited(ranks: Mapping[str, int], estate: Estate) -> dict[str, Readiness]:
    own = {asset: _BY_RANK[rank] for asset, rank in ranks.items()}
    return own | {user: readiness for user, readiness, _ in _held_back(own, estate)}


def tally(states: Iterable[Readiness]) -> Counts:
    counts = Counter(states)
    return {readiness: counts[readiness] for readiness in reversed(READINESS_RANK)}
