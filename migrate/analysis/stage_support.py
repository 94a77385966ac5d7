"""The stages that do not simply carry over, and the stage types that a team has built itself."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.facts import StageType as StageFacts
from dsmigrate.analysis.facts import Support, stage_type
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import Element, Engine, Finding, Generation, Job, Severity, StageType

_CARRIED_OVER = frozenset({Support.SAME, Support.CONVERTED})
_SAP_PACKS = {
    "SAP Delta Extract": "sap.*delta|delta.*r3",
    "SAP ABAP Extract": "abap",
    "SAP BAPI": "bapi",
    "SAP IDoc": "idoc",
    "SAP BW Open Hub": r"sapbw|for_bw|openhub",
}
"""No export of the SAP packs has been seen, so their types are told by what their names are likely to hold."""


@lru_cache(maxsize=256)
def _facts(name: str) -> StageFacts | None:
    packs = (stage_type(pack) for pack, pattern in _SAP_PACKS.items() if re.search(pattern, name.lower()))
    return stage_type(name) or (next(packs, None) if name.upper().endswith("PX") else None)


class ForeignStage(NamedTuple):
    at: Element
    type: str

    @property
    def facts(self) -> StageFacts | None:
        return _facts(self.type)

    def finding(self, message: str, severity: Severity | None = None) -> Finding[None]:
        """The message follows the stage's name and label, and the remedy follows it."""
        known = self.facts
        label, remedy = (known.label, known.remedy) if known else (self.type, "")
        return Finding(
            self.at,
            f"{self.at.name} ({label}) {message}. {remedy}".rstrip(". "),
            severity=severity,
            cause=f"stage type {self.type}",
            unverified=not (known and known.documented),
        )


@summarised(Job)
def foreign_stages(job: Job) -> Iterator[ForeignStage]:
    """Of legacy parallel jobs and sequences. Any other job is unsupported as a whole."""
    if job.generation is Generation.LEGACY and job.engine in (Engine.PARALLEL, Engine.SEQUENCE):
        for stage in job.stages:
            known = _facts(stage.type)
            if known is None or known.support not in _CARRIED_OVER:
                yield ForeignStage(stage.anchor, stage.type)


def stages_with(support: Support, job: Job) -> list[ForeignStage]:
    return [stage for stage in foreign_stages(job) if stage.facts and stage.facts.support is support]


@summarised(StageType)
def custom_operator(definition: StageType) -> Iterator[str]:
    """The program of a Build, Custom or Wrapped stage type; nothing for one of IBM's."""
    if _facts(definition.name) is None and not definition.is_from_vendor:
        yield definition.operator


def is_custom(stage: ForeignStage, user: Summary, estate: Estate) -> bool:
    projects = _custom_types(estate).get(stage.type, ())
    return any(project == user.project or not project or not user.project for project in projects)


@remembered
def _custom_types(estate: Estate) -> dict[str, set[str]]:
    projects: dict[str, set[str]] = {}
    for asset in estate.having(custom_operator):
        projects.setdefault(asset.name, set()).add(asset.project)
    return projects
