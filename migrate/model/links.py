"""Links, and what each of their two stages sets on them."""

from enum import StrEnum

from attrs import frozen

from dsmigrate.model.caching import Caching, cached_property
from dsmigrate.model.columns import Column
from dsmigrate.model.partitioning import Partitioning, SortKey, link_sort, partitioning
from dsmigrate.model.places import Element
from dsmigrate.model.properties import Properties


class LinkType(StrEnum):
    STREAM = "stream"
    REFERENCE = "reference"
    REJECT = "reject"
    LOOP = "loop"


@frozen
class Port:
    """One end of a link. At a container's boundary, `stage` names the container and no stage has `stage_id`."""

    stage_id: str
    stage: str
    properties: Properties


@frozen
class Link(Element, Caching):
    """Findings on a link or its columns are pinned on its source stage; `target.properties` pin on the target."""

    id: str
    type: LinkType
    source: Port
    target: Port
    columns: tuple[Column, ...] = ()

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def partitioning(self) -> Partitioning:
        return partitioning(self.target.properties.text("APT/Part/Col"))

    @property
    def sort_keys(self) -> tuple[SortKey, ...]:
        return link_sort(self.target.properties.text("APT/Sort"))

    @property
    def propagates_columns(self) -> bool:
        return self.target.properties.flag("APT/RTColumnProp")
