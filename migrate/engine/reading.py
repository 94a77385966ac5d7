"""Reading exports without checking them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from attrs import frozen

from dsmigrate.analysis.limits import refusals
from dsmigrate.engine.survey import survey
from dsmigrate.engine.workers import Progress, one_by_one, rare_collections
from dsmigrate.formats import Damage, Piece, open_inputs
from dsmigrate.formats.paths import PathLike
from dsmigrate.formats.pieces import Read
from dsmigrate.model import Asset, ProjectDefaults, Value
from dsmigrate.plan.assessment import InputFile, all_read


@frozen(repr=False)
class Loaded[Kept]:
    files: list[InputFile]
    assets: list[Kept]
    """Every occurrence, in file order."""
    project_defaults: list[ProjectDefaults]

    def __iter__(self) -> Iterator[Kept]:
        return iter(self.assets)

    @property
    def is_complete(self) -> bool:
        """Something was read, and nothing failed."""
        return all_read(self.files) and bool(self.assets)


class _Read[Kept](NamedTuple):
    kept: Kept | None
    gaps: tuple[Value, ...]


def read_all[Kept](
    paths: Iterable[PathLike],
    keep: Callable[[Asset], Kept | None],
    encoding: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    *,
    limits_code: bool = False,
) -> Loaded[Kept]:
    """Keep what `keep` makes of each asset, unless that is None. With workers, it and its results must pickle."""
    with rare_collections(), open_inputs(paths, encoding) as inputs:
        surveyed = survey(inputs, one_by_one(partial(_read, keep, limits_code)), workers, progress)
    results = [result for found in surveyed.found for result in found]
    return Loaded(
        surveyed.files(lambda result: result.gaps if isinstance(result, _Read) else ()),
        [result.kept for result in results if isinstance(result, _Read) and result.kept is not None],
        [result for result in results if isinstance(result, ProjectDefaults)],
    )


def _read[Kept](
    keep: Callable[[Asset], Kept | None], limits_code: bool, piece: Piece, held: Iterable[Read]
) -> list[_Read[Kept] | ProjectDefaults | Damage]:
    return [
        _Read(keep(found), found.gaps + (refusals(found) if limits_code else ())) if isinstance(found, Asset) else found
        for found in held
    ]
