"""The name of a job, link, file or column breaks the team's pattern.

## Why it matters
Names that follow one convention can be searched for, sorted and mapped automatically.

## What to do
Rename it, or change the pattern. Each pattern must match the whole name, and a blank one allows any. Only the columns
of flat files are checked until you set others.
"""

from collections.abc import Iterator
from itertools import filterfalse

from attrs import frozen

from dsmigrate.analysis.memo import compiled
from dsmigrate.model import JOBS, Element, Finding, Job, LinkType, RuleSet
from dsmigrate.model.views.files import FileStage, FlatFile, ServerSequentialFile
from dsmigrate.rules import option, rule


@frozen
class Options:
    job: str = option("", pattern=True, help="For jobs and sequences.")
    link: str = option("", pattern=True, help="For links.")
    file: str = option("", pattern=True, help="For the files of file stages, without their directory.")
    column: str = option("", pattern=True, help="For columns, where each name first appears.")
    flat_file_column: str = option("[^a-z]+", pattern=True, help="For the columns of flat files; by default, capitals.")


SHOWN = 3
_FLAT_FILES = FlatFile, ServerSequentialFile


@rule(RuleSet.STYLE)
def check(job: Job, options: Options) -> Iterator[Finding[None]]:
    if options.job and job.kind in JOBS:
        yield from _breaches(job, "job", [job.name], options.job)
    for link in job.links if options.link else ():
        yield from _breaches(link, "link", [link.name], options.link)
    for stage in job.stages:
        if options.file and isinstance(stage, FileStage):
            for file in stage.files:
                name = file.value.text.strip().replace("\\", "/").rpartition("/")[2]
                yield from _breaches(file.value, "file", [name], options.file)
        if options.flat_file_column and isinstance(stage, _FLAT_FILES):
            for link in (*stage.inputs, *stage.outputs):
                if link.type is not LinkType.REJECT or link.target.stage_id == stage.id:
                    names = [column.name for column in link.columns]
                    yield from _breaches(link, "flat-file column", names, options.flat_file_column)
        if options.column:
            known = {column.name for column in stage.input_columns.values()}
            for link in stage.outputs:
                yield from _breaches(
                    link, "column", [c.name for c in link.columns if c.name not in known], options.column
                )


def _breaches(at: Element, noun: str, names: list[str], pattern: str) -> Iterator[Finding[None]]:
    if wrong := [*filterfalse(compiled(pattern).fullmatch, names)]:
        listed = ", ".join(wrong[:SHOWN]) + (f" and {len(wrong) - SHOWN} more" if len(wrong) > SHOWN else "")
        yield Finding(at, f"The {noun} pattern {pattern} is not met by {listed}", key=noun)
