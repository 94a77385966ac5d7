"""An assessment as JSON. The same document serves as a baseline."""

from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

import orjson

from dsmigrate.model import Location, ReportedFinding
from dsmigrate.output.documents import ROWS_AT_ONCE, Row, file_rows, write_document
from dsmigrate.output.plan_tables import plan_document
from dsmigrate.plan.assessment import AssessedAsset, Assessment
from dsmigrate.plan.plan import plan_of
from dsmigrate.plan.totals import totals_of

_FINDING_KEYS = (
    *("rule", "severity", "scope", "asset", "stage", "link", "message", "location", "fix", "fix_note", "cause"),
    *("unverified", "waiver", "in_baseline", "fingerprint"),
)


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


class _Fields:
    """Python sets an attribute in half the time that it takes to set a dictionary's item."""

    def __init__(self, keys: Iterable[str]) -> None:
        self.__dict__ = dict.fromkeys(keys)


def _findings(findings: Sequence[ReportedFinding]) -> Iterator[bytes]:
    """There can be millions, and filling one row again takes half the time of building each its own."""
    row: Any = _Fields(_FINDING_KEYS)
    place: Any = _Fields(Location._fields)
    fields, row.location = vars(row), vars(place)
    for start in range(0, len(findings), ROWS_AT_ONCE):
        lines = []
        for (
            row.rule, row.severity, row.scope, row.asset, row.stage, row.link, row.message, place.file, place.member,
            place.line, row.fingerprint, cause, row.unverified, row.fix, note, _, row.waiver, row.in_baseline,
        ) in findings[start : start + ROWS_AT_ONCE]:  # fmt: skip
            row.fix_note, row.cause = note or None, cause or None
            lines.append(orjson.dumps(fields))
        yield b",\n".join(lines)
