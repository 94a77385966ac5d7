"""The texts of an asset that is being read, as places that can still be rewritten."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from dsmigrate.model import Asset, Job, ParameterSet, ProjectDefaults, TableDefinition

Holder = Asset | ProjectDefaults


class _Fields:
    """An element's fields, as a table."""

    def __init__(self, element: object) -> None:
        self.element = element

    def __getitem__(self, name: str) -> Any:
        return getattr(self.element, name)

    def __setitem__(self, name: str, value: object) -> None:
        object.__setattr__(self.element, name, value)


class Slot(NamedTuple):
    """An entry of a table of texts, or a field of a frozen element that no reader has handed out yet."""

    table: dict[str, Any] | _Fields
    key: str

    @property
    def text(self) -> str:
        text: str = self.table[self.key]
        return text

    def put(self, text: str) -> None:
        self.table[self.key] = text


def field(element: object, name: str) -> Slot:
    return Slot(_Fields(element), name)


def tables(holder: Holder) -> list[dict[str, str]]:
    if isinstance(holder, Job):
        return [properties.texts for properties in holder.all_properties]
    return [holder.properties.texts if isinstance(holder, Asset) else holder.settings]


def stated_values(holder: Holder) -> Iterator[tuple[str, Slot]]:
    """Defaults and the entries of value sets, each with the name of its parameter."""
    yield from ((p.name, field(p, "default")) for p in holder.parameters if not p.is_set)
    for value_set in holder.value_sets if isinstance(holder, ParameterSet) else ():
        yield from ((name, Slot(value_set.texts, name)) for name in value_set.texts)


def prose(holder: Holder) -> Iterator[Slot]:
    yield from (field(parameter, name) for parameter in holder.parameters for name in ("prompt", "help"))
    if isinstance(holder, Asset):
        yield from (field(holder, "description"), field(holder, "long_description"))
    if isinstance(holder, TableDefinition):
        yield from (field(column, "description") for column in holder.columns)
    if isinstance(holder, Job):
        columns = [column for link in holder.links for column in link.columns if column.description]
        yield from (field(element, "description") for element in (*holder.stages, *columns))
        yield from (field(note, "text") for note in holder.annotations)


def computed(job: Job) -> Iterator[Slot]:
    """Arguments, variables and derivations."""
    for stage in job.stages:
        yield from (field(argument, "text") for argument in stage.arguments)
        yield from (field(part, "text") for each in stage.variables for part in (each.expression, each.initial))
    yield from (field(column, "derivation") for link in job.links for column in link.columns if column.derivation)


def forget_derived(holder: Holder) -> None:
    """Drop what was worked out from the texts before they changed."""
    for element in (holder, *holder.stages) if isinstance(holder, Job) else ():
        vars(element).clear()
