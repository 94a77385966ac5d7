"""Assess, repair and plan the move from legacy IBM DataStage to DataStage NextGen."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dsmigrate.api import (
        DsmigrateError,
        assess,
        convert,
        demo,
        diff,
        fix,
        init,
        inspect,
        lineage,
        list_rules,
        load,
        report,
        routines,
    )

__version__ = "0.2.0"
__all__ = [
    "DsmigrateError",
    "assess",
    "convert",
    "demo",
    "diff",
    "fix",
    "init",
    "inspect",
    "lineage",
    "list_rules",
    "load",
    "report",
    "routines",
]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    """The calls load on first use, so that `--help` and a worker start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'dsmigrate' has no attribute {name!r}")
    from dsmigrate import api

    return getattr(api, name)
