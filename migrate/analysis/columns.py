"""Where each column comes from, and whether anything uses it.

Columns of one name and type are equal, so sets of them hold each one's `id`.
"""

from collections.abc import Iterable

from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.flow import in_flow_order
from dsmigrate.analysis.memo import remembered
from dsmigrate.language.expression import ParseError, parse
from dsmigrate.model import Column, Job, Link, LinkType, Stage
from dsmigrate.model.views.processing import (
    Aggregator,
    Filter,
    Funnel,
    KeyedStage,
    MappingStage,
    Peek,
)
from dsmigrate.model.views.transformers import ExpressionStage, Lookup

Mapping = tuple[Column, Column]
"""An output column, and the input column whose value it takes unchanged."""


@remembered
def mappings(stage: Stage) -> dict[str, list[Mapping]]:
    """By the id of the output link."""
    return {link.id: _mappings(stage, link) if stage.inputs and link.columns else [] for link in stage.outputs}


def _mappings(stage: Stage, link: Link) -> list[Mapping]:
    if isinstance(stage, Funnel):
        names = [(column, column.derivation.rpartition(".")[2] or column.name) for column in link.columns]
        return [(column, each.by_name[name]) for each in stage.inputs for column, name in names if name in each.by_name]
    known = stage.input_columns
    found = [(column, known[column.derivation]) for column in link.columns if column.derivation in known]
    if len(found) < len(link.columns) and isinstance(stage, MappingStage):
        unmapped = [column for column in link.columns if not column.derivation]  # The engine fills them by name.
        by_name = (
            {name: old for each in reversed(stage.inputs) for name, old in each.by_name.items()} if unmapped else {}
        )
        found += [(column, by_name[column.name]) for column in unmapped if column.name in by_name]
    return found


@remembered
def changed_mappings(job: Job) -> list[tuple[Stage, Link, Column, Column]]:
    """The mappings that alter a name, type or size, each after its stage and output link."""
    return [
        (stage, link, new, old)
        for stage in job.stages
        if stage.inputs
        for link in stage.outputs
        for new, old in mappings(stage)[link.id]
        if new.name != old.name or new.type is not old.type or new.precision != old.precision or new.scale != old.scale
    ]


def qualified(column: Column) -> str:
    return f"{column.owner.link}.{column.name}"


def filtered_names(stage: Filter) -> set[str] | None:
    """The columns that a Filter tests; None if a condition uses `like`, `is null` or another form of its own."""
    try:
        return {node.name for condition in stage.conditions for node in parse(condition.text).names}
    except ParseError:
        return None


def unused_columns(job: Job) -> set[int]:
    """The columns whose values no stage reads and no target receives. In doubt, a column is used."""
    unused: set[int] = set()
    for stage in reversed(in_flow_order(job)):
        if not stage.inputs or not _uses_only_what_it_names(stage):
            continue
        idle = set(map(id, stage.input_columns.values()))
        for pairs in mappings(stage).values():
            idle.difference_update([id(old) for new, old in pairs if id(new) not in unused])
        if idle and (read := _columns_read(stage, job)) is not None:
            unused |= idle.difference(map(id, read))
    return unused


def _uses_only_what_it_names(stage: Stage) -> bool:
    compares_whole_rows = type(stage) is KeyedStage
    if not stage.outputs or not isinstance(stage, MappingStage) or compares_whole_rows or isinstance(stage, Peek):
        return False
    for link in stage.outputs:
        if not link.columns or link.propagates_columns or link.type is LinkType.REJECT:
            return False
    return True


def _columns_read(stage: Stage, job: Job) -> list[Column] | None:
    names = _names_read(stage)
    expressions = expressions_of(job)
    if names is None or stage.id in expressions.unread_stages:
        return None
    written = [node.name for _, expression in expressions.by_stage[stage.id] for node in expression.names]
    read = []
    for link in stage.inputs:
        keys = [*names, *link.partitioning.keys, *[key.name for key in link.sort_keys]]
        written += [f"{link.name}.{name}" for name in keys]
        if isinstance(stage, ExpressionStage) and len(stage.inputs) > 1:
            matched = [c for c in link.columns if c.lookup_key or (c.key and link.type is LinkType.REFERENCE)]
            read += matched
            written += [column.lookup_key for column in matched]
    return [*read, *filter(None, map(stage.input_columns.get, written))]


def _names_read(stage: Stage) -> Iterable[str] | None:
    """The columns that a stage's properties name on every input; None if they are not known."""
    match stage:
        case Filter():
            return filtered_names(stage)
        case Lookup():  # Without key expressions, as in a sparse lookup, the match is made elsewhere.
            return () if all(any(c.lookup_key for c in link.columns) for link in stage.references) else None
        case KeyedStage():
            names = stage.named_columns if isinstance(stage, Aggregator) else stage.key_names
            return None if any("#" in name for name in names) else names
    return ()
