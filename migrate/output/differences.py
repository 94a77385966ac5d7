"""A comparison, as text and as JSON."""

from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import IO

from dsmigrate.model import JOBS, SEQUENCES
from dsmigrate.output.documents import Row, file_rows, write_document
from dsmigrate.output.terminal import Page
from dsmigrate.output.wording import counted, file_problems
from dsmigrate.plan.comparison import Alteration, AssetDifference, Comparison, Status, Verb

LONGEST_IN_A_LINE = 160
_WORDS = {Status.UNREAD: "not compared, as it could not be read in full"}


def problems(comparison: Comparison) -> Iterator[str]:
    """Why a comparison is not complete."""
    for label, side in (("old", comparison.old), ("new", comparison.new)):
        yield from (f"{label} side: {problem}" for problem in file_problems(side.files, bool(side.assets)))


def write_json(comparison: Comparison, out: IO[bytes]) -> None:
    statuses = Counter(asset.status for asset in comparison.assets)
    document = {
        "complete": comparison.is_complete,
        "totals": {
            **{status.value: statuses[status] for status in Status},
            "unchanged": comparison.unchanged,
            "across_generations": comparison.across_generations,
        },
        "projects": ({"old": old, "new": new} for old, new in comparison.projects),
        "old_files": file_rows(comparison.old.files),
        "new_files": file_rows(comparison.new.files),
        "assets": map(_asset_row, comparison.assets),
    }
    write_document(document, out)


def _asset_row(asset: AssetDifference) -> Row:
    return {
        "name": asset.name,
        "kind": asset.kind,
        "project": asset.project,
        "status": asset.status,
        "old": asset.old,
        "new": asset.new,
        "differences": [
            {"place": place, "what": what, "change": verb, "before": before, "after": after}
            for place, what, verb, before, after in asset.alterations
        ],
    }


def write_text(comparison: Comparison, out: IO[bytes]) -> None:
    page = Page(out)
    has_projects = len({asset.project for asset in comparison.assets} - {""}) > 1
    for asset in comparison.assets:
        title = _title(asset, has_projects)
        if asset.status is not Status.CHANGED:
            page.line((title, "bold"), f": {_WORDS.get(asset.status, asset.status)}")
        for alteration in asset.alterations:
            first, *rest = _sentence(alteration)
            page.line((title, "bold"), *[f", {step}" for step in alteration.place], f": {first}")
            for line in rest:
                page.line(f"    {line}")
    if comparison.assets:
        page.line()
    for line in _conclusion(comparison):
        page.line(line)


def _title(asset: AssetDifference, has_projects: bool) -> str:
    noun = "job" if asset.kind in JOBS - SEQUENCES else asset.kind.replace("_", " ")
    name = f"{asset.project}/{asset.name}" if has_projects and asset.project else asset.name
    return f"{noun} {name}" + (f" (the copy at {asset.old or asset.new})" if asset.is_copy else "")


def _sentence(alteration: Alteration) -> list[str]:
    _, what, verb, before, after = alteration
    if before == after:
        return [f"{what} changed (a secret differs; it is not shown)"]
    texts = [text for text in (before, after) if text]
    if any("\n" in text or len(text) > LONGEST_IN_A_LINE for text in texts):
        return [f"{what} {verb}", *_differing_lines(before, after)]
    if verb is Verb.CHANGED:
        return [f'{what} changed from "{before}" to "{after}"']
    return [f"{what} {verb}" + "".join(f" ({text})" for text in texts)]


def _differing_lines(before: str | None, after: str | None) -> Iterator[str]:
    """Line by line where the two are equally long; otherwise all between the first difference and the last."""
    old, new = (text.split("\n") if text else [] for text in (before, after))
    if len(old) == len(new):
        for number, (one, other) in enumerate(zip(old, new, strict=True), 1):
            if one != other:
                yield from (f"{number:>4} - {one}", f"{number:>4} + {other}")
        return
    start = _lines_alike(old, new)
    end = _lines_alike(old[start:][::-1], new[start:][::-1])
    for sign, lines in (("-", old), ("+", new)):
        yield from (f"{number + 1:>4} {sign} {lines[number]}" for number in range(start, len(lines) - end))


def _lines_alike(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new, strict=False)))


def _conclusion(comparison: Comparison) -> Iterator[str]:
    for old, new in comparison.projects:
        if old and new:
            yield f"Project {old} was compared with project {new}."
    if count := comparison.across_generations:
        yield f"{counted(count, 'asset')} compared between legacy and NextGen, only in what both of them store."
    statuses = Counter(asset.status for asset in comparison.assets)
    if comparison.assets or not comparison.is_complete:
        counts = [f"{statuses[status]:,} {status}" for status in Status if statuses[status]]
        yield f"Assets: {', '.join([*counts, f'{comparison.unchanged:,} unchanged'])}."
    else:
        yield f"No differences in {counted(comparison.unchanged, 'asset')}."
    if not comparison.is_complete:
        yield "The comparison is incomplete: what could not be read may differ, or may show as added or removed."
