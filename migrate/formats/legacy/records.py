"""A record in DSX's vocabulary, with its text decoded."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from attrs import define, field

from dsmigrate.model import SqlType

ColumnType = tuple[SqlType, int, int, bool, bool, bool, int, int]
Fields = dict[str, str]
Item = tuple[int, Fields]
"""A subrecord: the line of its `Value` or first field, and its fields, which may be shared and must not change."""
ColumnRow = tuple[int, Sequence[str], str, ColumnType]
"""A column's line, `COLUMN_TEXTS`, table and type. Columns are too many for a table of fields each."""

COLUMN_TEXTS = "Name Derivation KeyExpression Description APTFieldProp".split()
COLUMN_CODES = "SqlType Precision Scale Nullable KeyPosition ExtendedPrecision LevelNo Occurs".split()
UNREAD_FIELDS = frozenset(
    # Bookkeeping and the look of the editor.
    """Readonly NextID NextRecordID NextAliasID DateModified TimeModified JobVersion Version ValidationStatus Built
    LeftTextPos TopTextPos LinkMinimised StageVarsMinimised LoopVarsMaximised AllowColumnMapping TransactionSize
    TXNBehaviour EnableTxGroup TestValues APT/IdentList APT/ClientCodePage APT/JobParameterNames APT/RefKeysUsed
    XMLConnectorDescriptor XMLRejectSettings RegistrationTimestamp
    """.split()
    # Derived from the design, and stale until the next compile.
    + """OrchestrateCode ParsedConstraint ParsedCondition SourceColumns StageVars RoutineTransforms APT/TrxGenCode
    APT/TrxGenCache APT/TrxClassName APT/TrxGenWarnings APT/Schema APT/LookupOptions sqlBuilderSyntax
    """.split()
)
"""The fields and properties that the model leaves out."""
SQL_TYPES = {
    "1": SqlType.CHAR,
    "2": SqlType.NUMERIC,
    "3": SqlType.DECIMAL,
    "4": SqlType.INTEGER,
    "5": SqlType.SMALLINT,
    "6": SqlType.FLOAT,
    "7": SqlType.REAL,
    "8": SqlType.DOUBLE,
    "9": SqlType.DATE,
    "10": SqlType.TIME,
    "11": SqlType.TIMESTAMP,
    "12": SqlType.VARCHAR,
    "-1": SqlType.LONGVARCHAR,
    "-2": SqlType.BINARY,
    "-3": SqlType.VARBINARY,
    "-4": SqlType.LONGVARBINARY,
    "-5": SqlType.BIGINT,
    "-6": SqlType.TINYINT,
    "-7": SqlType.BIT,
    "-8": SqlType.NCHAR,
    "-9": SqlType.NVARCHAR,
    "-10": SqlType.LONGNVARCHAR,
}
"""By ODBC's type numbers."""
_OFF = ("", "0")


class SharedItems(tuple[Item, ...]):
    """Subrecords that many records have alike, so that what is made of them can be cached by their identity."""

    __slots__ = ()
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other


@define
class Record:
    line: int
    fields: Fields
    collections: dict[str, Sequence[Item]] = field(factory=dict)
    find_field: Callable[[str], int | None] | None = None
    first_lines: dict[str, int] = field(factory=dict)
    """For a collection whose items count their lines from its own start."""
    columns: Sequence[ColumnRow] = ()

    def line_of(self, name: str) -> int:
        return (self.find_field and self.find_field(name)) or self.line

    def items(self, collection: str) -> Sequence[Item]:
        if not self.collections.get(collection):
            return ()
        first = self.first_lines.get(collection, 0)
        return [(first + line, fields) for line, fields in self.collections[collection]]


def column_rows(items: Iterable[Item]) -> list[ColumnRow]:
    rows: list[ColumnRow] = []
    for line, fields in items:
        texts = [fields.get(name, "") for name in COLUMN_TEXTS]
        codes = [fields.get(name, "") for name in COLUMN_CODES]
        rows.append((line, texts, fields.get("TableDef", ""), column_type(*codes)))
    return rows


@lru_cache(maxsize=1024)
def column_type(
    sql_type: str, precision: str, scale: str, nullable: str, key: str, extended: str, level: str, occurs: str
) -> ColumnType:
    return (
        SQL_TYPES.get(sql_type, SqlType.UNKNOWN),
        number(precision),
        number(scale),
        nullable not in _OFF,
        key not in _OFF,
        extended not in _OFF,
        number(level),
        number(occurs),
    )


@lru_cache(maxsize=1024)
def number(text: str | None) -> int:
    try:
        return int(text or 0)
    except ValueError:
        return 0
