"""Phrases that several outputs share."""

import re
from collections.abc import Iterable, Iterator

from dsmigrate.model.places import printable
from dsmigrate.plan.assessment import Assessment, Failure, FileStatus, InputFile

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    """Users' text without the characters that would steer a terminal or break XML."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", printable(text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def file_problems(files: Iterable[InputFile], found_any: bool) -> list[str]:
    files = list(files)
    lines = [f"{file.path}: {file.error}" for file in files if file.error]
    if not lines and not found_any:
        skipped = sum(file.status is FileStatus.SKIPPED for file in files)
        aside = f" ({counted(skipped, 'unrelated file')} skipped)" if skipped else ""
        lines.append(f"no DataStage asset was found to read{aside}")
    return lines


def problems(assessment: Assessment) -> Iterator[str]:
    """Why an assessment is not complete."""
    yield from file_problems(assessment.files, bool(assessment.assets))
    yield from rule_problems(assessment.failures)


def unchecked_notes(assessment: Assessment) -> Iterator[str]:
    """For a format that holds only findings, where their absence would read as clean."""
    for asset in assessment.assets:
        for item in asset.unchecked:
            yield f"{item.location}: not checked in {asset.name}: {item.reason} ({item.rule})"


def unused_settings(assessment: Assessment) -> Iterator[str]:
    """A mistyped connection is no error, as the same settings also serve a run on part of the estate."""
    if given := assessment.estate.connections:
        from dsmigrate.plan.titles import connection_titles

        known = connection_titles(assessment.estate)
        if unused := [name for name, details in given.items() if details and name not in known]:
            yield f"[connections] names what these exports do not use: {', '.join(unused)}"


def rule_problems(failures: Iterable[Failure]) -> Iterator[str]:
    for failure in failures:
        yield f"{failure.location}: rule {failure.rule} failed on {failure.asset} ({failure.cause})"
