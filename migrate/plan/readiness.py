"""How ready an asset is: by its own findings, and then by what it uses."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, product

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.memo import remembered
from dsmigrate.model import Kind, Readiness, ReportedFinding, RuleSet, Scope, Severity
from dsmigrate.model.findings import READINESS_RANK
from dsmigrate.plan.assessment import AssessedAsset, Assessment
from dsmigrate.plan.dependencies import users_by_id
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
    ranks = [_RANKS[f.severity, f.scope, f.fix_applies] for f in findings if not f.waiver]
    ranks.append(_READY if is_known else _UNKNOWN)
    return _BY_RANK[min(ranks)]


@remembered
def obstacles_of(assessment: Assessment) -> dict[str, list[ReportedFinding]]:
    """By asset: the findings that keep it from being ready."""
    return {
        asset.id: [f for f in asset.migration_findings if f.severity in _IN_THE_WAY and not f.waiver]
        for asset in assessment.assets
    }


def inherit(assets: Sequence[AssessedAsset], estate: Estate) -> None:
    """An asset is no readier than what it uses."""
    by_id = {asset.id: asset for asset in assets}
    for user, readiness, used in _held_back({asset.id: asset.own_readiness for asset in assets}, estate):
        by_id[user].readiness, by_id[user].held_back_by = readiness, used
    _reflect_calls(assets)


def _reflect_calls(assets: Sequence[AssessedAsset]) -> None:
    """A routine's findings stand where it is called, yet it must not read as ready while they do."""
    routines = {(a.summary.project, f"routine {a.name}"): a for a in assets if a.kind is Kind.ROUTINE}
    causes = {cause for _, cause in routines}
    for caller in assets if routines else ():
        for finding in caller.migration_findings:
            if finding.cause in causes and (routine := routines.get((caller.summary.project, finding.cause))):
                states = routine.readiness, own_readiness([finding], True)
                routine.readiness = min(states, key=READINESS_RANK.__getitem__)


def _held_back(own: Mapping[str, Readiness], estate: Estate) -> Iterator[tuple[str, Readiness, str]]:
    """Each asset that something it uses makes less ready. The least ready spread first, so each is visited once."""
    users = users_by_id(estate)
    lowered: set[str] = set()
    for rank, origin in sorted([(READINESS_RANK[own[asset]], asset) for asset in users]):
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


def forecast(assessment: Assessment, is_fixed: Callable[[ReportedFinding], object]) -> dict[str, Readiness]:
    """The readiness of every asset, once some findings are gone."""
    doubtful = in_doubt(assessment)
    own = {}
    for asset, (key, obstacles) in zip(assessment.assets, obstacles_of(assessment).items(), strict=True):
        is_same = not any(map(is_fixed, obstacles))
        own[key] = (
            asset.own_readiness if is_same else own_readiness(filterfalse(is_fixed, obstacles), key not in doubtful)
        )
    return own | {user: readiness for user, readiness, _ in _held_back(own, assessment.estate)}


def tally(states: Iterable[Readiness]) -> Counts:
    counts = Counter(states)
    return {readiness: counts[readiness] for readiness in reversed(READINESS_RANK)}
