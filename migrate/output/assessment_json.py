"""An assessment as JSON. The same document serves as a baseline."""

from collections.abc import Iterator, Sequence
from typing import IO

from msgspec import Struct
from msgspec.json import Encoder

from dsmigrate.model import ReportedFinding, Safety, Scope, Severity
from dsmigrate.output.documents import ROWS_AT_ONCE, Row, file_rows, write_document
from dsmigrate.output.plan_tables import plan_document
from dsmigrate.plan.assessment import AssessedAsset, Assessment
from dsmigrate.plan.plan import plan_of
from dsmigrate.plan.totals import totals_of


def write(assessment: Assessment, out: IO[bytes]) -> None:
    document = {
        "totals": totals_of(assessment),
        "plan": plan_document(plan_of(assessment)),
        "files": file_rows(assessment.files),
        "failures": iter(assessment.failures),
        **({"unused_waivers": iter(assessment.unused_waivers)} if assessment.unused_waivers else {}),
        "assets": (_asset(asset, assessment) for asset in assessment.assets),
        "findings": _findings(assessment.findings),
    }
    write_document(document, out)


def _asset(asset: AssessedAsset, assessment: Assessment) -> Row:
    summary = asset.summary
    return {
        "id": summary.id,
        "name": summary.name,
        "kind": summary.kind,
        "project": summary.project,
        "folder": summary.folder,
        "file": summary.owner.file,
        "locations": assessment.estate.locations(summary),
        "readiness": asset.readiness,
        "held_back_by": asset.held_back_by,
        "unchecked": asset.unchecked,
        "unread": [gap.text for gap in summary.gaps],
    }


class _Location(Struct, gc=False):
    file: str
    member: str | None
    line: int


class _Finding(Struct, gc=False):
    """There can be millions, and a struct is built and encoded in half the time of a dictionary."""

    rule: str
    severity: Severity
    scope: Scope
    asset: str
    stage: str | None
    link: str | None
    message: str
    location: _Location
    fix: Safety | None
    fix_note: str | None
    cause: str | None
    unverified: bool
    waiver: str | None
    in_baseline: bool
    fingerprint: str


def _findings(findings: Sequence[ReportedFinding]) -> Iterator[bytes]:
    encoder = Encoder(enc_hook=str)  # The hook gives a secret its masked text.
    for start in range(0, len(findings), ROWS_AT_ONCE):
        rows = [
            _Finding(
                rule, severity, scope, asset, stage, link, message, _Location(file, member, line),
                fix, fix_note or None, cause or None, unverified, waiver, in_baseline, fingerprint,
            )
            for (
                rule, severity, scope, asset, stage, link, message, file, member, line, fingerprint,
                cause, unverified, fix, fix_note, _, waiver, in_baseline,
            ) in findings[start : start + ROWS_AT_ONCE]
        ]  # fmt: skip
        yield encoder.encode_lines(rows).replace(b"\n", b",\n")[:-2]
