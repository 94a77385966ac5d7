"""Writes an assessment in any of its formats. Each writer loads on first use."""

from enum import StrEnum
from importlib import import_module
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from dsmigrate.model import Severity
    from dsmigrate.plan.assessment import Assessment


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    JUNIT = "junit"
    CSV = "csv"
    XLSX = "xlsx"


_WRITERS = {
    Format.TEXT: "assessment_text",
    Format.JSON: "assessment_json",
    Format.SARIF: "sarif",
    Format.XLSX: "workbook",
}


def write_assessment(assessment: Assessment, format: Format, out: IO[bytes], fail_on: Severity | None) -> None:
    if format is Format.JUNIT:
        from dsmigrate.output import junit

        junit.write(assessment, out, fail_on)
    elif format is Format.CSV:
        from dsmigrate.output import tables

        tables.write_csv(tables.FINDING_COLUMNS, tables.finding_rows(assessment), out)
    else:
        import_module(f"dsmigrate.output.{_WRITERS[format]}").write(assessment, out)
