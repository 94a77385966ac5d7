"""An assessment as a formatted xlsx workbook."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from itertools import chain, count, islice
from tempfile import TemporaryDirectory
from traceback import clear_frames
from typing import IO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from dsmigrate.model import Severity
from dsmigrate.output.plan_tables import plan_sheets, plan_summary
from dsmigrate.output.tables import FINDING_COLUMNS, Cell, finding_rows
from dsmigrate.output.wording import problems
from dsmigrate.plan.assessment import Assessment
from dsmigrate.plan.plan import plan_of
from dsmigrate.plan.totals import READINESS_MEANINGS, totals_of

MAX_ROWS = 1_048_575
SAMPLED_ROWS = 200
COLOURS = {
    "#F8D7DA": ("blocker", "blocked", "failed"),
    "#FFE5CC": ("action", "manual", "partial"),
    "#E2E3E5": ("unknown",),
    "#DCE9F9": ("review", "fixable", "setup"),
    "#D8EEDB": ("ready",),
}
COLOURED_COLUMNS = ("severity", "readiness", "status")


class Workbook:
    def __init__(self, out: IO[bytes], scratch: str) -> None:
        self.book = xlsxwriter.Workbook(out, {"constant_memory": True, "use_zip64": True, "tmpdir": scratch})
        self.heading = self.book.add_format({"bold": True, "font_color": "white", "bg_color": "#1F3A5F"})
        self.fills = {
            word: self.book.add_format({"bg_color": colour}) for colour, words in COLOURS.items() for word in words
        }

    def add_table(self, name: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
        """A table too long for one sheet goes on in `Name 2`, `Name 3`..."""
        remaining = iter(rows)
        for number in count(1):
            sample = list(islice(remaining, min(SAMPLED_ROWS, MAX_ROWS)))
            if number > 1 and not sample:
                return
            sheet = self.book.add_worksheet(name if number == 1 else f"{name} {number}")
            for column, cells in enumerate(zip(header, *sample, strict=True)):
                sheet.set_column(column, column, min(max(len(str(cell or "")) for cell in cells) + 3, 80))
            sheet.freeze_panes(1, 0)
            last = self._write(sheet, 0, header, islice(chain(sample, remaining), MAX_ROWS))
            sheet.autofilter(0, 0, last, len(header) - 1)

    def add_tables(self, name: str, tables: Mapping[Sequence[str], Iterable[Sequence[Cell]]]) -> None:
        """Several short tables, one below another."""
        sheet = self.book.add_worksheet(name)
        sheet.set_column(0, 0, 38)
        sheet.set_column(1, 8, 14)
        row = 0
        for header, rows in tables.items():
            row = self._write(sheet, row, header, rows) + 2

    def _write(
        self, sheet: xlsxwriter.worksheet.Worksheet, top: int, header: Sequence[str], rows: Iterable[Sequence[Cell]]
    ) -> int:
        for column, title in enumerate(header):
            sheet.write_string(top, column, title.replace("_", " ").capitalize(), self.heading)
        fills = [self.fills if title in COLOURED_COLUMNS else {} for title in header]
        row = top
        for row, cells in enumerate(rows, top + 1):
            for column, cell in enumerate(cells):
                if isinstance(cell, int | float):
                    sheet.write_number(row, column, cell)
                elif cell:  # Never `write`, which makes formulas and links of text. `<r>` would pass as raw markup.
                    text = f" {cell}" if cell.startswith("<r>") else str(cell)
                    sheet.write_string(row, column, text, fills[column].get(cell))
        return row


def write(assessment: Assessment, out: IO[bytes]) -> None:
    """XlsxWriter leaves its scratch files and its zip open when a disk is full, so it is given ones of its own."""
    with TemporaryDirectory(prefix="dsmigrate-", ignore_cleanup_errors=True) as scratch:
        try:
            _fill(Workbook(packed := BytesIO(), scratch), assessment)
        except FileCreateError as error:
            clear_frames(error.args[0].__traceback__)  # The zip must close before what it writes to does.
            raise error.args[0] from None
    out.write(packed.getbuffer())


def _fill(workbook: Workbook, assessment: Assessment) -> None:
    workbook.add_tables("Summary", _summary(assessment))
    header = ["project", "asset", "kind", "folder", "readiness", "held_back_by", *Severity, "unchecked", "file", "id"]
    workbook.add_table("Assets", header, _assets(assessment))
    workbook.add_table("Findings", FINDING_COLUMNS, finding_rows(assessment))
    unchecked = (
        (asset.name, item.rule, item.stage, item.reason, str(item.location))
        for asset in assessment.assets
        for item in asset.unchecked
    )
    workbook.add_table("Unchecked", ["asset", "rule", "stage", "reason", "place"], unchecked)
    files = ((file.path, file.status, file.format, file.error) for file in assessment.files)
    workbook.add_table("Files", ["file", "status", "format", "error"], files)
    workbook.add_tables("Plan", plan_summary(plan_of(assessment)))
    for name, table in plan_sheets(plan_of(assessment)).items():
        workbook.add_table(name, *table)
    workbook.book.close()


def _summary(assessment: Assessment) -> dict[Sequence[str], Iterable[Sequence[Cell]]]:
    totals = totals_of(assessment)
    errors = [[problem] for problem in problems(assessment)]
    return {
        ("total", "count"): [
            ("Jobs", totals.jobs),
            ("Assets", totals.assets),
            ("Findings", totals.findings),
            ("Waived findings", totals.waived),
            ("Unchecked places", totals.unchecked),
        ],
        ("readiness", "jobs", "assets", "meaning"): [
            (readiness, totals.job_readiness[readiness], totals.asset_readiness[readiness], meaning)
            for readiness, meaning in READINESS_MEANINGS.items()
        ],
        ("severity", "findings"): list(totals.severities.items()),
        **({("could not be read or checked",): errors} if errors else {}),
        ("rule", "severity", "findings", "assets", "safe_fixes", "unsafe_fixes", "what_it_finds"): [
            (*total, assessment.rules[total.rule].summary) for total in totals.rules
        ],
    }


def _assets(assessment: Assessment) -> Iterator[Sequence[Cell]]:
    counts = Counter((finding.asset, finding.severity) for finding in assessment.findings if not finding.waiver)
    for asset in assessment.assets:
        summary = asset.summary
        yield (
            *(summary.project, summary.name, summary.kind, summary.folder, asset.readiness, asset.held_back_by),
            *(counts[summary.id, severity] for severity in Severity),
            *(len(asset.unchecked), summary.owner.file, summary.id),
        )
