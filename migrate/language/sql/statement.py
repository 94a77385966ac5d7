"""Read one query, INSERT, UPDATE, DELETE or MERGE with sqlglot."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError

from dsmigrate.language.sql.plain import HASH, as_written, without_doubtful_forms
from dsmigrate.language.sql.result import OrderKey, Sql, Star, Table

logging.getLogger("sqlglot").setLevel(logging.CRITICAL)

_MAX_LENGTH_FOR_RETRIES = 100_000
_MAX_OPEN_JOINS = 12
# ODBC and JDBC reach any database, so the text itself has to show the dialect.
_SIGNS = {
    "teradata": r"(?i)\b(?:sel|del|ins|upd|qualify|sample|format|casespecific)\s|\smod\s",
    "tsql": r"(?i)\[\w|\btop\b|\bnolock\b|@|\bapply\b|\bconvert\s*\(",
    "mysql": r"`",
    "oracle": r"(?i)\b(?:minus|connect\s+by|keep|partition|unique|log\s+errors|xml\w+)\b",
    "postgres": r"(?i)::|~|\bon\s+conflict\b",
}
_TELLING = frozenset({exp.Table, exp.TableAlias, exp.CTE, exp.Where})
_NAMED = (exp.Alias, exp.Column, exp.Subquery)
_CHANGES = (exp.Insert, exp.Update, exp.Delete, exp.Merge)

# The base class of sqlglot's nodes differs between its releases.
Node = Any


class Unreadable(Exception):
    def __init__(self, offset: int, cause: str) -> None:
        self.offset = offset
        self.cause = cause


def read_statement(plain: str, dialect: str) -> Sql:
    tree = _parse(plain, dialect)
    nodes = [node for node in tree.dfs() if type(node) in _TELLING]
    reads, writes = _tables(nodes)
    selects = list(_result_selects(tree))
    if not selects:
        return Sql(reads=reads, writes=writes)
    if into := selects[0].args.get("into"):
        is_temporary = writes and (into.args.get("temporary") or writes[0].name.count("#") == 1)
        return Sql(reads=reads, writes=writes, session_state=("CREATE TEMPORARY TABLE",) if is_temporary else ())
    columns = tuple(_output_name(column) for column in selects[0].expressions)
    return Sql(
        reads=reads,
        writes=writes,
        stars=tuple(_star(column, plain) for select in selects for column in select.expressions if _is_star(column)),
        columns=columns,
        filters=any(map(_is_filter, nodes)),
        order_by=_order_by(tree, selects[0].expressions, columns),
        limits_rows=any(map(_limits_rows, (tree, *selects)))
        or ("rownum" in plain.lower() and any(map(_tests_rownum, (tree, *selects)))),
    )


@cache
def _dialect(name: str) -> Dialect:
    return Dialect.get_or_raise(name)


def _attempts(plain: str, dialect: str) -> Iterator[tuple[str, str]]:
    yield plain, dialect or ("tsql" if "[" in plain else "")
    if len(plain) <= _MAX_LENGTH_FOR_RETRIES:
        yield from ((plain, other) for other, sign in _SIGNS.items() if other != dialect and re.search(sign, plain))
    plainer = without_doubtful_forms(plain)
    if dialect or plainer != plain:
        yield plainer, "tsql" if " TOP" in plainer else ""


def _parse(plain: str, dialect: str) -> Node:
    _check_joins(plain)
    furthest = 0
    for text, name in _attempts(plain, dialect):
        try:
            tree = _dialect(name).parse(text)[0]
        except ParseError as error:
            if isinstance(error.__cause__, RecursionError):
                raise Unreadable(0, "the statement is nested too deeply") from None
            furthest = max(furthest, _offset_of(error, text))
        except Exception:  # sqlglot's function builders fail in many ways on arguments that they do not expect.
            continue
        else:
            if isinstance(tree, (exp.Query, exp.MultitableInserts, *_CHANGES)) and all(
                s.expressions for s in _result_selects(tree)
            ):
                return tree
    raise Unreadable(furthest, "the syntax is not understood")


def _check_joins(plain: str) -> None:
    """sqlglot tries each join without a condition as a nested one, and its time doubles with each."""
    if plain.lower().count("join") <= _MAX_OPEN_JOINS:
        return
    waiting = 0
    for word in re.finditer(r"(?i)\b(?:(?:cross|natural)(?:\s++\w++){0,2}?\s++join|(join)|(on|using))\b", plain):
        waiting = max(0, waiting + bool(word[1]) - bool(word[2]))
        if waiting > _MAX_OPEN_JOINS:
            raise Unreadable(word.start(), f"more than {_MAX_OPEN_JOINS} joins wait for their conditions")


def _offset_of(error: ParseError, text: str) -> int:
    place = error.errors[0] if error.errors else {}
    lines_before = text.splitlines(keepends=True)[: (place.get("line") or 1) - 1]
    return max(0, sum(map(len, lines_before)) + (place.get("col") or 0) - len(place.get("highlight") or ""))


def _tables(nodes: list[Node]) -> tuple[tuple[Table, ...], tuple[Table, ...]]:
    tables = [node for node in nodes if isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier)]
    common = {node.alias.lower() for node in nodes if isinstance(node, exp.CTE)}
    shadowed = {id(table) for node in nodes if isinstance(node, exp.CTE) for table in _namesakes(node)}
    aliases = {table.alias.lower(): table for table in tables if table.alias}
    reads, writes = [], []
    for table in tables:
        if _is_target(table):
            named = table if table.db else aliases.get(table.name.lower(), table)
            writes.append(_table(named))
        elif isinstance(table.parent, exp.Lock):  # FOR UPDATE OF names columns.
            continue
        elif table.db or table.name.lower() not in common or id(table) in shadowed:
            reads.append(_table(table))
    return tuple(reads), tuple(writes)


def _is_target(table: exp.Table) -> bool:
    node: Node = table.parent if isinstance(table.parent, exp.Schema) else table
    if isinstance(node.parent, exp.Delete) and node.parent.args.get("tables"):
        return bool(node.arg_key == "tables")
    return node.arg_key == "this" and isinstance(node.parent, (*_CHANGES, exp.Into))


def _namesakes(common: exp.CTE) -> list[exp.Table]:
    """A common table expression can take the name of a table that it reads; only a union can be recursive."""
    if isinstance(common.this, exp.SetOperation):
        return []
    return [table for table in common.find_all(exp.Table) if table.name.lower() == common.alias.lower()]


def _table(table: exp.Table) -> Table:
    schema = f"{table.catalog}.{table.db}" if table.catalog else table.db
    return Table(as_written(table.name), as_written(schema))


def _result_selects(tree: Node) -> Iterator[exp.Select]:
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, exp.Select):
            yield node
        elif isinstance(node, exp.SetOperation):
            pending += node.expression, node.this
        elif isinstance(node, exp.Subquery):
            pending.append(node.this)


def _is_star(column: Node) -> bool:
    return isinstance(column.this if isinstance(column, exp.Column) else column, exp.Star)


def _star(column: Node, plain: str) -> Star:
    parts = column.parts if isinstance(column, exp.Column) else [column]
    start, last = parts[0].meta.get("start", 0), parts[-1].meta.get("start", 0)
    if plain[last] != "*":  # sqlglot supplies a star for a query that opens with FROM.
        raise Unreadable(start, "a query has no select list")
    return Star(start, last + 1, "")


def _output_name(column: Node) -> str:
    if _is_star(column):
        return "*"
    column = column.unnest() if isinstance(column, exp.Paren) else column
    return as_written(column.output_name) if isinstance(column, _NAMED) else ""


def _is_filter(node: Node) -> bool:
    if isinstance(node, exp.TableAlias):
        return node.name.startswith(HASH)  # `FROM t #clause#`
    return isinstance(node, exp.Where) and not isinstance(node.parent, exp.Filter)


def _order_by(tree: Node, selected: list[Node], names: tuple[str, ...]) -> tuple[OrderKey, ...]:
    order = tree.args.get("order") or tree.unnest().args.get("order")
    if not order:
        return ()

    def name_of(key: Node) -> str:
        if key.is_int:
            position = int(key.name)
            return names[position - 1] if 0 < position <= len(names) and "*" not in names[:position] else ""
        if isinstance(key, exp.Column) and not key.table and as_written(key.name).lower() in map(str.lower, names):
            return as_written(key.name)
        renamed = (name for column, name in zip(selected, names, strict=True) if column.unalias() == key)
        return next(renamed, _output_name(key))

    return tuple(OrderKey(name_of(key.this), bool(key.args.get("desc"))) for key in order.expressions)


def _limits_rows(query: Node) -> bool:
    if query.args.get("limit") or query.args.get("sample"):
        return True
    source = query.args.get("from_") or query.args.get("from")
    return bool(source and source.this.args.get("sample"))


def _tests_rownum(query: Node) -> bool:
    where = query.args.get("where")
    conditions = where.walk(prune=lambda node: isinstance(node, exp.Query)) if where else ()
    return any(isinstance(node, exp.Column) and node.name.lower() == "rownum" for node in conditions)
