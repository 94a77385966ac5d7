"""The SQL that stages run, and the tables that jobs read and write."""

from collections.abc import Iterator
from typing import NamedTuple

from dsmigrate.analysis.data_uses import Access, TableUse
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.summary import summarised
from dsmigrate.language.sql import Sql, Table, analyse, dialect_of
from dsmigrate.model import Job, Unchecked, Value
from dsmigrate.model.views.databases import Connector, Purpose, Role, Transfer

_NAMING_ROLES = (Role.DATABASE, Role.SERVICE, Role.SERVER, Role.DATA_SOURCE, Role.URL, Role.HOST, Role.ACCOUNT)
_IN_A_FILE = Sql(error="it is read from a file")


class StageSql(NamedTuple):
    value: Value
    purpose: Purpose
    sql: Sql
    """It has an `error` if it does not parse, or stands in a file."""

    @property
    def unchecked(self) -> Unchecked:
        return Unchecked(self.value, f"the {self.purpose} SQL of {self.value.owner.stage}: {self.sql.error}")


@remembered
def sql_of(stage: Connector) -> tuple[StageSql, ...]:
    """Every statement of the user's that a stage runs, read in its database's dialect."""
    return tuple(
        StageSql(value, purpose, _IN_A_FILE if from_file else analyse(value.text, dialect_of(stage.type)))
        for value, purpose, from_file in (stage.statements if stage.is_database else ())
    )


def row_sql(stage: Connector, transfer: Transfer) -> list[StageSql]:
    """The statements that read or write one link's rows; none where the stage generates them."""
    addresses = [statement.value.address for statement in transfer.row_statements]
    return [found for found in sql_of(stage) if found.value.address in addresses] if addresses else []


@remembered
def queries_of(stage: Connector) -> list[tuple[Transfer, StageSql]]:
    return [(transfer, query) for transfer in stage.reads for query in row_sql(stage, transfer)]


def database_name(column: str) -> str:
    """DataStage spells `$` and `#` in a column's name by their codes."""
    return column.replace("__036__", "$").replace("__035__", "#")


@remembered
def database_stages(job: Job) -> list[Connector]:
    return [stage for stage in job.stages if isinstance(stage, Connector) and stage.is_database]


@summarised(Job)
def table_uses(job: Job) -> Iterator[TableUse]:
    for stage in database_stages(job):
        named = {role: value.text.strip() for role, value in stage.details}
        database = next((named[role] for role in _NAMING_ROLES if role in named), stage.data_connection)
        for transfer in stage.transfers:
            if table := transfer.table:
                access = Access.READ if transfer.reads else Access.WRITE if transfer.replaces else Access.APPEND
                yield TableUse(table, str(Table.named(transfer.table_name)), access, database)
        for value, purpose, sql in sql_of(stage):
            at = value.anchor
            yield from (TableUse(at, str(table), Access.READ, database) for table in sql.reads)
            yield from (TableUse(at, str(table), Access.APPEND, database) for table in sql.writes)
            if sql.error:
                is_query = purpose is Purpose.SELECT or not stage.inputs
                yield TableUse(at, "", Access.READ if is_query else Access.APPEND, database)
