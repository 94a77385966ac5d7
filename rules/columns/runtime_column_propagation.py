"""A link propagates columns at run time, although all of its columns are declared.

## Why it matters
The setting does nothing today. Once a source gains a column, that column travels unseen through the job and can break a
target or clash with another in a Join. Lineage cannot show it either.

## What to do
Turn runtime column propagation off for the link. Keep it for jobs and containers that are built to take any layout.
"""

from collections.abc import Iterator

from dsmigrate.analysis.columns import mappings
from dsmigrate.analysis.flow import in_flow_order
from dsmigrate.analysis.tables import queries_of
from dsmigrate.language.sql import Table
from dsmigrate.model import Engine, Finding, Job, Link, RuleSet, Stage
from dsmigrate.model.views.activities import ContainerCall
from dsmigrate.model.views.databases import Connector
from dsmigrate.model.views.processing import MappingStage
from dsmigrate.model.views.records import RecordStage
from dsmigrate.rules import rule


@rule(RuleSet.STYLE, engines=[Engine.PARALLEL])
def check(job: Job) -> Iterator[Finding[None]]:
    propagating = {link.id for link in job.links if link.propagates_columns}
    if not propagating:
        return
    undeclared = set(propagating)
    for stage in in_flow_order(job):
        for link in stage.outputs:
            if link.id in propagating and link.columns and _declares_all(stage, link, undeclared):
                undeclared.remove(link.id)
                yield Finding(link, f"{link.name} propagates columns, though all that reach it are declared")


def _declares_all(stage: Stage, link: Link, undeclared: set[str]) -> bool:
    if isinstance(stage, Connector) and stage.is_database:
        return _selects_only_declared(stage, link)
    if not stage.inputs:
        return not isinstance(stage, ContainerCall) and not (isinstance(stage, RecordStage) and stage.schema_files)
    if not isinstance(stage, MappingStage) or not undeclared.isdisjoint([each.id for each in stage.inputs]):
        return False
    dropped = {column.name for column in stage.input_columns.values()}.difference(link.by_name)
    return not dropped or dropped <= {old.name for _, old in mappings(stage)[link.id]}


def _selects_only_declared(stage: Connector, link: Link) -> bool:
    """A table whose own name is a parameter may have any layout."""
    if queries := [query.sql for read, query in queries_of(stage) if read.link is link]:
        return all(sql.lists_columns and len(sql.columns) <= len(link.columns) for sql in queries)
    return any(read.link is link and "#" not in Table.named(read.table_name).name for read in stage.reads)
