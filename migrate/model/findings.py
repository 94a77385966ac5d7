"""What a rule yields, and what the engine makes of it."""

from enum import StrEnum
from typing import NamedTuple

from attrs import field, frozen

from dsmigrate.model.pickling import PickledByPosition
from dsmigrate.model.places import Element, Location


class RuleSet(StrEnum):
    MIGRATION = "migration"
    QUALITY = "quality"
    STYLE = "style"


class Severity(StrEnum):
    """From worst to mildest."""

    BLOCKER = "blocker"
    ACTION = "action"
    REVIEW = "review"
    ADVICE = "advice"

    def reaches(self, threshold: Severity) -> bool:
        return SEVERITY_RANK[self] <= SEVERITY_RANK[threshold]


SEVERITY_RANK = {severity: rank for rank, severity in enumerate(Severity)}


class Scope(StrEnum):
    ASSET = "asset"
    ESTATE = "estate"


class Safety(StrEnum):
    SAFE = "safe"
    UNSAFE = "unsafe"


class Readiness(StrEnum):
    """From least ready to ready."""

    BLOCKED = "blocked"
    UNKNOWN = "unknown"
    MANUAL = "manual"
    FIXABLE = "fixable"
    SETUP = "setup"
    READY = "ready"


READINESS_RANK = {readiness: rank for rank, readiness in enumerate(Readiness)}


@frozen
class Finding[Subject](PickledByPosition):
    """One place where someone must act."""

    at: Element
    message: str
    subject: Subject = field(default=None)
    """What the rule's fixer needs. It crosses processes: values and names, never a stage, link or job."""
    severity: Severity | None = None
    """Where it differs from the rule's."""
    scope: Scope = Scope.ASSET
    cause: str = ""
    """What findings in other assets may share, in words: `routine NextKey`, `directory /data`. Work is counted once."""
    key: str = ""
    """What tells this finding from another of the rule at the same element. It enters the fingerprint."""
    unverified: bool = False
    """It rests on a fact that IBM's documentation does not confirm."""


@frozen
class Unchecked(PickledByPosition):
    """SQL, an expression or a command that a rule could not parse or resolve."""

    at: Element
    reason: str


class ReportedFinding(NamedTuple):
    """A tuple, since a large estate has millions."""

    rule: str
    severity: Severity
    scope: Scope
    asset: str
    stage: str | None
    link: str | None
    message: str
    file: str
    member: str | None
    line: int
    fingerprint: str
    cause: str = ""
    unverified: bool = False
    fix: Safety | None = None
    fix_note: str = ""
    """What the fix does, or why the fixer declines."""
    fix_applies: bool = False
    """`fix` would apply it with the present settings."""
    waiver: str | None = None
    """The reason given in the settings."""
    in_baseline: bool = False

    @property
    def location(self) -> Location:
        return Location(self.file, self.member, self.line)

    def fails(self, threshold: Severity) -> bool:
        return self.severity.reaches(threshold) and not (self.waiver or self.in_baseline)


class ReportedUnchecked(NamedTuple):
    rule: str
    stage: str | None
    link: str | None
    reason: str
    location: Location
