"""Compares two sets of exports: digests of everything first, then the designs whose digests differ."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product, zip_longest
from typing import NamedTuple

from dsmigrate.analysis.diff.alterations import Alteration, alterations
from dsmigrate.analysis.diff.designs import design_of, digest
from dsmigrate.analysis.diff.generations import common_ground, family
from dsmigrate.analysis.limits import refusals
from dsmigrate.engine.options import Paths, listed
from dsmigrate.engine.survey import Survey, sizes_of, surveys
from dsmigrate.engine.workers import Progress, one_by_one, rare_collections, run_all
from dsmigrate.formats import Damage, Piece, open_inputs, read_piece
from dsmigrate.formats.pieces import Read
from dsmigrate.model import Asset, DsmigrateError, Generation, Location, ProjectDefaults, Value
from dsmigrate.plan.comparison import AssetDifference, Comparison, Side, Status

DEFAULTS = "project_defaults"


class _Seen(NamedTuple):
    family: str
    name: str
    kind: str
    project: str
    location: Location
    digest: bytes
    piece: Piece
    position: int
    generation: Generation = Generation.LEGACY
    gaps: tuple[Value, ...] = ()
    refusals: tuple[Value, ...] = ()
    """Code past a limit is an error, but its text can still be compared."""


class _Pair(NamedTuple):
    old: _Seen | None
    new: _Seen | None
    is_copy: bool


_Designs = dict[bytes, _Seen]
_Index = dict[tuple[str, str], dict[str, _Designs]]
"""By name and family, then by project."""


def compare(
    old: Paths, new: Paths, encoding: str | None = None, workers: int | None = None, progress: Progress | None = None
) -> Comparison:
    with rare_collections(), open_inputs(listed(old), encoding) as olds, open_inputs(listed(new), encoding) as news:
        both_sides = surveys([olds, news], one_by_one(_look_at), workers, progress)
        indexes = [_index(surveyed) for surveyed in both_sides]
        # Against nothing, everything would seem added or removed.
        pairs = list(_pairs(*indexes)) if all(indexes) else []
        both = [(one, other) for one, other, _ in pairs if one and other]
        altered = _alterations(
            [(a, b) for a, b in both if a.digest != b.digest and not (a.gaps or b.gaps)], workers, progress
        )
    differences = [difference for pair in pairs if (difference := _difference(pair, altered))]
    sides = [
        Side(surveyed.files(lambda seen: seen.gaps + seen.refusals), sum(map(len, index.values())))
        for surveyed, index in zip(both_sides, indexes, strict=True)
    ]
    return Comparison(
        sides[0],
        sides[1],
        differences,
        unchanged=len(pairs) - len(differences),
        across_generations=sum(one.generation is not other.generation for one, other in both),
        projects=sorted({(one.project, other.project) for one, other in both if one.project != other.project}),
    )


def _look_at(piece: Piece, held: Iterable[Read]) -> list[_Seen | Damage]:
    return [
        found if isinstance(found, Damage) else _seen(found, piece, position) for position, found in enumerate(held)
    ]


def _seen(found: Asset | ProjectDefaults, piece: Piece, position: int) -> _Seen:
    place = (found.location, digest(design_of(found)), piece, position)
    if isinstance(found, ProjectDefaults):
        return _Seen(DEFAULTS, "DSParams", DEFAULTS, "", *place)
    identity = family(found.kind), found.name, found.kind, found.project
    return _Seen(*identity, *place, found.generation, found.gaps, refusals(found))


def _index(surveyed: Survey[_Seen | Damage]) -> _Index:
    """Identical copies count once, as each ISX repeats its dependencies."""
    index: _Index = {}
    everything = [seen for found in surveyed.found for seen in found if isinstance(seen, _Seen)]
    for seen in sorted(everything, key=lambda seen: (seen.location.file, seen.location.member or "")):
        index.setdefault((seen.name, seen.family), {}).setdefault(seen.project, {}).setdefault(seen.digest, seen)
    return index


def _pairs(old: _Index, new: _Index) -> Iterator[_Pair]:
    """A project goes with its namesake. One without any goes with those that share the most names with it."""
    shared = Counter(pair for key in old.keys() & new.keys() for pair in product(old[key], new[key]))
    on_both_sides = {one for one, other in shared if one == other}
    for key in sorted(old.keys() | new.keys()):
        olds, news = dict(old.get(key, {})), dict(new.get(key, {}))
        for one, other in sorted(product(olds, news), key=lambda pair: (pair[0] != pair[1], -shared[pair], pair)):
            if one in olds and other in news and (one == other or not {one, other} <= on_both_sides):
                yield from _copies(olds.pop(one), news.pop(other))
        for project in sorted(olds.keys() | news.keys()):
            yield from _copies(olds.get(project, {}), news.get(project, {}))


def _copies(old: _Designs, new: _Designs) -> Iterator[_Pair]:
    is_copy = len(old) > 1 or len(new) > 1
    yield from (_Pair(old[same], new[same], is_copy) for same in old if same in new)
    gone = [seen for seen in old.values() if seen.digest not in new]
    come = [seen for seen in new.values() if seen.digest not in old]
    yield from (_Pair(one, other, is_copy) for one, other in zip_longest(gone, come))


def _alterations(
    pairs: Sequence[tuple[_Seen, _Seen]], workers: int | None, progress: Progress | None
) -> dict[_Seen, list[Alteration]]:
    """By the old side. A piece can hold thousands of assets, so pairs that share their pieces go together."""
    by_pieces = defaultdict(list)
    for one, other in pairs:
        by_pieces[one.piece, other.piece].append((one, other))
    work = list(by_pieces.values())
    results = run_all(
        one_by_one(_compare), work, sizes_of(piece for piece, _ in by_pieces), workers, progress, "Comparing"
    )
    return {
        one: found
        for group, result in zip(work, results, strict=True)
        for (one, _), found in zip(group, result, strict=True)
    }


def _compare(pairs: list[tuple[_Seen, _Seen]]) -> list[list[Alteration]]:
    olds, news = (dict(enumerate(read_piece(seen.piece))) for seen in pairs[0])
    results = []
    for one, other in pairs:
        old, new = olds.get(one.position), news.get(other.position)
        if not (isinstance(old, Asset | ProjectDefaults) and isinstance(new, Asset | ProjectDefaults)):
            raise DsmigrateError(f"{one.location.file} or {other.location.file} changed while it was read; run again")
        designs = design_of(old), design_of(new)
        results.append(alterations(*(designs if one.generation is other.generation else common_ground(*designs))))
    return results


def _difference(pair: _Pair, altered: dict[_Seen, list[Alteration]]) -> AssetDifference | None:
    old, new, is_copy = pair
    found: list[Alteration] = []
    if not (old and new):
        status = Status.REMOVED if old else Status.ADDED
    elif old.gaps or new.gaps:
        status = Status.UNREAD
    elif found := altered.get(old, []):
        status = Status.CHANGED
    else:
        return None
    seen = old or new
    assert seen
    locations = [side.location if side else None for side in (old, new)]
    return AssetDifference(seen.name, seen.kind, seen.project, status, locations[0], locations[1], (*found,), is_copy)
