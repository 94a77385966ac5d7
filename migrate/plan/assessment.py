"""What the engine hands over."""

from collections.abc import Sequence
from enum import StrEnum

from attrs import define, field, frozen

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.metrics import Size, sizes
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import Kind, Location, Readiness, ReportedFinding, ReportedUnchecked, Severity
from dsmigrate.model.catalogue import RuleInfo
from dsmigrate.model.changes import Difference
from dsmigrate.plan.assumptions import Assumptions
from dsmigrate.plan.baseline import Baseline
from dsmigrate.plan.business import JobRun, Term
from dsmigrate.plan.groups import Group


class FileStatus(StrEnum):
    OK = "ok"
    PARTIAL = "partial"
    FAILED = "failed"
    SKIPPED = "skipped"


@frozen
class InputFile:
    path: str
    status: FileStatus
    error: str | None = None
    format: str | None = None


def all_read(files: Sequence[InputFile]) -> bool:
    """There was an export among them, and none failed."""
    return {file.status for file in files} - {FileStatus.SKIPPED} == {FileStatus.OK}


@frozen
class Failure:
    """A rule or fixer that raised an exception."""

    rule: str
    asset: str
    cause: str
    location: Location


@frozen
class UnusedWaiver:
    """As the settings have it."""

    rule: str
    asset: str
    reason: str


@define
class AssessedAsset:
    summary: Summary
    own_readiness: Readiness
    """Leaving aside what it calls."""
    unchecked: list[ReportedUnchecked]
    migration_findings: list[ReportedFinding] = field(repr=False)
    """Selected or not: readiness and the plan rest on these."""
    readiness: Readiness = field(init=False)
    held_back_by: str | None = None
    """The id of the asset that it uses and that makes it less ready than it is itself."""
    id: str = field(init=False)
    kind: Kind = field(init=False)
    size: Size = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.id, self.kind, self.readiness = self.summary.id, self.summary.kind, self.own_readiness
        self.size = found[0] if (found := sizes.of(self.summary)) else Size()

    @property
    def name(self) -> str:
        return self.summary.name


@define(slots=False, repr=False)
class Assessment:
    files: list[InputFile]
    rules: dict[str, RuleInfo]
    """Those that ran."""
    estate: Estate
    assumptions: Assumptions
    assets: list[AssessedAsset] = field(factory=list)
    findings: list[ReportedFinding] = field(factory=list)
    """Of the selected rules, by asset and then rule. Waived ones are here too, with their `waiver`."""
    groups: list[Group] = field(factory=list)
    """Of `findings`, without the waived ones."""
    migration_groups: list[Group] = field(factory=list)
    """Likewise, of the assets' `migration_findings`."""
    failures: list[Failure] = field(factory=list)
    unused_waivers: list[UnusedWaiver] = field(factory=list)
    """Those that matched neither a finding nor a place that could not be checked."""
    previews: dict[str, tuple[Difference, ...]] = field(factory=dict)
    """In a detailed run, what each offered fix would change, by its finding's fingerprint."""
    baseline: Baseline | None = None
    glossary: Sequence[Term] = ()
    runs: Sequence[JobRun] = ()
    """Set the last three before the first `plan_of`, which is remembered."""

    def compare_with(self, baseline: Baseline) -> None:
        """Mark the findings that the baseline has. One that has grown more severe counts as new."""
        self.baseline = baseline
        for position, finding in enumerate(self.findings):
            if (known := baseline.severities.get(finding.fingerprint)) and known.reaches(finding.severity):
                self.findings[position] = finding._replace(in_baseline=True)

    def fails(self, threshold: Severity) -> bool:
        severe = {severity for severity in Severity if severity.reaches(threshold)}
        return any(finding.fails(threshold) for finding in self.findings if finding.severity in severe)

    @property
    def is_complete(self) -> bool:
        """Something was read, and no input or rule failed."""
        return all_read(self.files) and bool(self.assets) and not self.failures
