"""A flow reads and writes the same file or table.

## Why it matters
All the stages of a flow run at once. A file can be emptied before it is read, and a query can see the rows that the
flow has just written, or wait on their locks. What worked by lucky timing on the old engine may not work on the new.

## What to do
Write to another file and rename it afterwards, or split the flow in two with a Data Set between them. A read that ends
before any write begins, such as the reference of a normal Lookup, is harmless: waive the finding there.
"""

from collections.abc import Iterator
from typing import NamedTuple

from dsmigrate.analysis.data_uses import Access
from dsmigrate.analysis.files import repeated_files
from dsmigrate.analysis.tables import table_uses
from dsmigrate.model import Element, Engine, Finding, Job, RuleSet
from dsmigrate.rules import rule


class _Use(NamedTuple):
    stage: str
    link: str
    name: str
    at: Element
    access: Access
    identity: tuple[str, ...]


@rule(RuleSet.QUALITY, engines=[Engine.PARALLEL])
def check(job: Job) -> Iterator[Finding[None]]:
    if not repeated_files(job) and len(table_uses(job)) < 2:
        return
    uses = sorted(_uses(job), key=lambda use: (use.stage, use.link, use.at.name), reverse=True)
    readers: dict[tuple[str, ...], dict[str, None]] = {}
    for use in reversed(uses):
        if use.access is Access.READ:
            readers.setdefault(use.identity, {})[use.stage] = None
    for use in {(use.stage, use.identity): use for use in uses if use.access is not Access.READ}.values():
        # One stage may well read what it writes, as an UPDATE with a subquery does.
        if reader := next((stage for stage in readers.get(use.identity, ()) if stage != use.stage), None):
            yield Finding(use.at, f"{use.stage} writes {use.name}, which {reader} reads", key=use.name)


def _uses(job: Job) -> Iterator[_Use]:
    for number, files in enumerate(repeated_files(job)):
        yield from (_use(file.path, file.at, file.access, str(number)) for file in files)
    for table in table_uses(job):
        if table.table and table.database:
            yield _use(table.table, table.at, table.access, table.database.lower(), table.table.lower())


def _use(name: str, at: Element, access: Access, *identity: str) -> _Use:
    return _Use(at.owner.stage or "", at.owner.link or "", name, at, access, identity)
