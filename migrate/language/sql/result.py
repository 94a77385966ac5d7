"""The facts that SQL yields. Names keep their letter case and `#parameter#` references, and lose their quotes."""

import re
from functools import lru_cache

from attrs import frozen

_NAME_PART = re.compile(r"""(?:"[^"]*"|`[^`]*`|\[\[[\w-]+\]\]|\[[^\]]*\]|#\$?\w+\.\$?\w+#|[^.])+|(?<=\.)(?=\.)""")
_QUOTED = re.compile(r'".*"|`.*`|\[[^\[].*\]')


def _unquoted(quoted: re.Match[str]) -> str:
    return quoted[0][1:-1]


@frozen
class Table:
    name: str
    schema: str = ""
    """Everything before the table's own name, such as `sales` or `warehouse.sales`."""

    @staticmethod
    @lru_cache(maxsize=1024)
    def named(text: str) -> Table:
        """Split a name as it is written in SQL or in a stage's table property."""
        *schema, name = [_QUOTED.sub(_unquoted, part.strip()) for part in _NAME_PART.findall(text)] or [""]
        return Table(name, ".".join(schema))

    @property
    def is_qualified(self) -> bool:
        return bool(self.schema)

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name


@frozen
class Star:
    """A `*` or `t.*` in a result, at `text[start:end]`."""

    start: int
    end: int
    qualifier: str
    """What precedes the `*`, as written: `t.` or nothing."""


@frozen
class OrderKey:
    name: str
    """The result column, also where the query gives its position; blank for a computed key."""
    descending: bool = False


@frozen(slots=False)
class Sql:
    """With an `error`, the other fields hold what the readable statements gave."""

    error: str | None = None
    reads: tuple[Table, ...] = ()
    writes: tuple[Table, ...] = ()
    """Filled, changed, emptied, created or dropped. Like `reads`, without temporary tables that the text creates."""
    stars: tuple[Star, ...] = ()
    columns: tuple[str, ...] = ()
    """The last query's output names: `*` for a star, blank for an expression without a name."""
    filters: bool = False
    """Whether that query, or one within it, has a WHERE clause."""
    order_by: tuple[OrderKey, ...] = ()
    limits_rows: bool = False
    """Whether that query returns only its first rows, or a sample."""
    system_time: tuple[str, ...] = ()
    random: tuple[str, ...] = ()
    session_state: tuple[str, ...] = ()
    """The opening keywords of each statement that sets some, such as `SET SCHEMA`."""
    procedures: tuple[str, ...] = ()
    is_past_limit: bool = False
    """The error is that a statement is too long to be read."""

    @property
    def is_query(self) -> bool:
        return bool(self.columns)

    @property
    def lists_columns(self) -> bool:
        """Whether `columns` is the whole result: no star or parameter stands for others."""
        return self.is_query and not any(name == "*" or name.count("#") > 1 for name in self.columns)
