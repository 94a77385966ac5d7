"""What is kept of an asset once it has been checked. Checks across assets, fixers and the plan see only this."""

import copyreg
from collections.abc import Callable, Iterable
from typing import Any, get_args

from attrs import field, frozen

from dsmigrate.analysis.hints import hint
from dsmigrate.model import (
    Asset,
    Element,
    Engine,
    Generation,
    Job,
    Kind,
    Parameter,
    ParameterSet,
    Value,
    ValueSet,
    asset_id,
)
from dsmigrate.model.assets import WithParameters


@frozen(eq=False)
class Summary(Element, WithParameters):
    id: str
    """Unique in the estate. Where designs of one name differ, all but the first end in `~2`, `~3`..."""
    kind: Kind
    project: str
    folder: str
    description: str
    generation: Generation
    version: str
    engine: Engine | None
    parameters: tuple[Parameter, ...]
    value_sets: tuple[ValueSet, ...]
    gaps: tuple[Value, ...]
    parts: dict[str, tuple[Any, ...]] = field(repr=False)

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    @property
    def base_id(self) -> str:
        return asset_id(self.project, self.kind, self.name)


class Part[Item]:
    """One kind of fact that summaries keep: `part(asset)` in a worker, `part.of(summary)` afterwards."""

    def __init__(
        self, gather: Callable[[Any], Iterable[Item]], asset_type: type[Asset], engine: Engine | None, is_detail: bool
    ) -> None:
        self.name = f"{gather.__module__}.{gather.__qualname__}"
        self.gather = gather
        self.asset_type = asset_type
        self.engine = engine
        self.is_detail = is_detail

    def __call__(self, asset: Asset) -> tuple[Item, ...]:
        memory = asset.__dict__
        items: tuple[Item, ...] | None = memory.get(self.name)
        if items is None:
            applies = isinstance(asset, self.asset_type) and (self.engine is None or self.engine is _engine_of(asset))
            items = memory[self.name] = (*self.gather(asset),) if applies else ()
        return items

    def of(self, summary: Summary) -> tuple[Item, ...]:
        return summary.parts.get(self.name, ())


PARTS: dict[str, Part[Any]] = {}


def summarised[Gathered: Asset, Item](
    asset_type: type[Gathered], engine: Engine | None = None, *, detail: bool = False
) -> Callable[[Callable[[Gathered], Iterable[Item]]], Part[Item]]:
    """Keep what a function yields for each asset of a type and engine. It may stand in `analysis`, or in a rule.

    The items cross processes and are held for the whole estate, so they are few and small: tuples of names, `Value`s
    and anchors, never a stage or a link. A `detail` is gathered only for `report` and `fix`.
    """

    def register(gather: Callable[[Gathered], Iterable[Item]]) -> Part[Item]:
        part = Part(gather, asset_type, engine, detail)
        PARTS[part.name] = part
        for item_type in get_args(hint(gather, "return")):
            if getattr(item_type, "__bases__", None) == (tuple,) and hasattr(item_type, "_fields"):
                copyreg.pickle(item_type, _by_position)
        return part

    return register


def _by_position(item: tuple[Any, ...]) -> tuple[type, tuple[Any, ...]]:
    """Pickles a named tuple with less ado than the default way."""
    return type(item), item[:]


def _engine_of(asset: Asset) -> Engine | None:
    return asset.engine if isinstance(asset, Job) else None


def summarise(asset: Asset, parts: dict[str, tuple[Any, ...]]) -> Summary:
    return Summary(
        asset.owner,
        asset.line,
        asset.name,
        id=asset.id,
        kind=asset.kind,
        project=asset.project,
        folder=asset.folder,
        description=asset.description,
        generation=asset.generation,
        version=asset.version,
        engine=_engine_of(asset),
        parameters=asset.parameters,
        value_sets=asset.value_sets if isinstance(asset, ParameterSet) else (),
        gaps=asset.gaps,
        parts=parts,
    )
