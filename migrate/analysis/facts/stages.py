"""The stage support matrix."""

import re
from enum import StrEnum, auto
from functools import cache, lru_cache

from attrs import frozen

from dsmigrate.analysis.facts.tables import read_table, source_urls


class Family(StrEnum):
    ACTIVITY = auto()
    APPLICATION = auto()
    CONTAINER = auto()
    DATA_QUALITY = auto()
    DATABASE = auto()
    DEBUG = auto()
    FILE = auto()
    """Files on the engine's own disks."""
    PROCESSING = auto()
    REAL_TIME = auto()
    RESTRUCTURE = auto()
    STORAGE = auto()
    """Files reached through a connection."""


class Support(StrEnum):
    SAME = auto()
    CONVERTED = auto()
    """The importer makes another stage or node of it."""
    DEPRECATED = auto()
    """A connector replaces it, best before the export."""
    REWORK = auto()
    """It imports, but does not run as it is."""
    UNCONFIRMED = auto()
    """NextGen has a likely replacement; that the importer converts to it is not confirmed."""
    UNSUPPORTED = auto()


@frozen
class StageType:
    type: str
    engine: str
    label: str
    family: Family
    support: Support
    remedy: str
    """A sentence; blank where there is nothing to say."""
    prefixes: tuple[tuple[str, str], ...]
    """MettleCI's name prefixes, each after its mode (`left`, `unique`...), which is blank for most types."""
    default_stems: tuple[str, ...]
    """What the legacy and NextGen canvases put before a number to name a new stage; mostly inferred from the label."""
    source: str
    """A URL; blank where there is none."""
    documented: bool
    """Whether the source states the support. If not, someone must confirm it."""

    def prefix(self, mode: str = "") -> str:
        """The name prefix for a mode, else the type's first; blank if it has none."""
        return dict(self.prefixes).get(mode) or next((prefix for _, prefix in self.prefixes), "")

    def is_default_name(self, name: str) -> bool:
        return _default_name(self.default_stems).fullmatch(name) is not None


@cache
def _default_name(stems: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?:Copy_(?:\d+_)?of_)*(?:{'|'.join(stems)})_?\d+")


@lru_cache(maxsize=1024)
def stage_type(name: str, engine: str = "parallel") -> StageType | None:
    """The facts for a legacy type or NextGen op; None for an unknown one, such as a custom stage.

    Outside server jobs, a type that the given engine lacks is sought on the others.
    """
    engines = (engine,) if engine == "server" else (engine, "parallel", "sequence", "server")
    rows = _rows()
    return next((_stage_type(key) for each in engines if (key := (name.lower(), each)) in rows), None)


def all_stage_types() -> tuple[StageType, ...]:
    return tuple(map(_stage_type, _rows()))


@cache
def _rows() -> dict[tuple[str, str], dict[str, str]]:
    return {(row["type"].lower(), row["engine"]): row for row in read_table("stages.csv")}


@cache
def _stage_type(key: tuple[str, str]) -> StageType:
    row = _rows()[key]
    return StageType(
        type=row["type"],
        engine=row["engine"],
        label=row["label"],
        family=Family(row["family"]),
        support=Support(row["support"]),
        remedy=row["remedy"],
        prefixes=tuple(re.findall(r"(?:(\w+):)?(\w+)", row["prefixes"])),
        default_stems=tuple(row["default_stems"].split()),
        source=source_urls()[row["source"]],
        documented=row["documented"] == "true",
    )
