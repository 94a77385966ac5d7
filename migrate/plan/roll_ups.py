"""Readiness and effort by business area and steward, or else by project and folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import translate

from dsmigrate.analysis.summary import Summary
from dsmigrate.model import JOBS, Readiness
from dsmigrate.plan.assessment import Assessment
from dsmigrate.plan.business import Term
from dsmigrate.plan.causes import gravity
from dsmigrate.plan.effort import NO_HOURS, added
from dsmigrate.plan.graph import Graph, Relation, graph_of
from dsmigrate.plan.readiness import tally
from dsmigrate.plan.records import Cause, Hours, RollUp

NO_AREA = "(no business area)"
NO_STEWARD = "(no steward)"
NO_PROJECT = "(no project)"
Spellings = Sequence[tuple[str, str]]
"""Texts in lower case, each with the id of an asset that it stands for."""


def roll_ups_of(
    assessment: Assessment,
    after_fix: Mapping[str, Readiness],
    shares: Mapping[str, Hours],
    gravest: Mapping[str, Cause],
) -> dict[str, list[RollUp]]:
    now = {asset.id: asset.readiness for asset in assessment.assets if asset.kind in JOBS}

    def roll_up(name: str, assets: Iterable[str], terms: Sequence[Term] = ()) -> RollUp:
        members = sorted(assets)
        jobs = [asset for asset in members if asset in now]
        return RollUp(
            name,
            next((term.description for term in terms if term.description), ""),
            sorted({term.steward for term in terms if term.steward}),
            jobs,
            tally([now[job] for job in jobs]),
            tally([after_fix[job] for job in jobs]),
            added([shares.get(asset, NO_HOURS) for asset in members]),
            _obstacle([gravest[job] for job in jobs if job in gravest]),
        )

    counted = [asset for asset in assessment.estate.assets if asset.id in shares]
    terms = defaultdict(list)
    for term in assessment.glossary:
        terms[term.name].append(term)
    groupings = _by_glossary(counted, assessment.glossary, graph_of(assessment.estate)) if terms else _by_place(counted)
    return {
        grouping: [
            roll_up(name, groups[name], terms.get(name, ()) if grouping == "area" else ())
            for name in sorted(groups, key=lambda name: (name.startswith("("), name.casefold(), name))
        ]
        for grouping, groups in groupings.items()
    }


def _obstacle(causes: Sequence[Cause]) -> str:
    jobs = Counter([cause.name for cause in causes])
    distinct = {cause.name: cause for cause in causes}
    return min([(gravity(cause), -jobs[name], name) for name, cause in distinct.items()])[-1] if causes else ""


def _by_place(assets: Sequence[Summary]) -> dict[str, dict[str, set[str]]]:
    projects, folders = defaultdict(set), defaultdict(set)
    for asset in assets:
        project = asset.project or NO_PROJECT
        projects[project].add(asset.id)
        folders[f"{project}/{asset.folder}".rstrip("/")].add(asset.id)
    return {"project": projects, "folder": folders}


def _by_glossary(assets: Sequence[Summary], glossary: Sequence[Term], graph: Graph) -> dict[str, dict[str, set[str]]]:
    names = [(asset.name.casefold(), asset.id) for asset in assets]
    paths = [(f"/{path}/".casefold(), asset.id) for asset in assets for path in _paths(asset)]
    data = [(graph.nodes[store].name.casefold(), user) for store, user in _data_uses(graph)]
    areas: dict[str, set[str]] = defaultdict(set)
    stewards: dict[str, set[str]] = defaultdict(set)
    for term in glossary:
        members = {asset for pattern in term.patterns for asset in _members(pattern, names, paths, data)}
        areas[term.name] |= members
        stewards[term.steward or NO_STEWARD] |= members
    if rest := {asset.id for asset in assets} - set().union(*areas.values()):
        areas[NO_AREA] |= rest
        stewards[NO_STEWARD] |= rest
    return {"area": areas, "steward": stewards}


def _paths(asset: Summary) -> tuple[str, ...]:
    return f"{asset.project}/{asset.folder}/{asset.name}", f"{asset.project}/{asset.name}", asset.id


def _data_uses(graph: Graph) -> Iterator[tuple[str, str]]:
    for source, relation, target in graph.edges:
        if relation in (Relation.READ, Relation.WRITE):
            yield (source, target) if relation is Relation.READ else (target, source)


def _members(written: str, names: Spellings, paths: Spellings, data: Spellings) -> list[str]:
    """A pattern means assets; failing that a folder, with all below it; failing that, tables or files."""
    pattern = written.casefold().replace("\\", "/").replace("%", "*")
    return (
        _matching(pattern, names)
        or _matching(f"*/{pattern.strip('/')}/*", paths)
        or [*_matching(pattern, data), *_matching(f"*[./]{pattern}", data)]
    )


def _matching(pattern: str, spellings: Spellings) -> list[str]:
    fragment = max(re.split(r"[*?]|\[.*\]", pattern), key=len)
    matches = re.compile(translate(pattern)).match
    return [asset for text, asset in spellings if fragment in text and matches(text)]
