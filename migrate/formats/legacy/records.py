"""A record in DSX's vocabulary, with its text decoded."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import repeat

from attrs import define, field

Fields = dict[str, str]
Item = tuple[int, Fields]
"""A subrecord: the line of its `Value` or first field, and its fields, which may be shared and must not change."""
ColumnRow = tuple[int, Sequence[str], str, tuple[str, ...]]
"""A column's line, `COLUMN_TEXTS`, table and `COLUMN_CODES`. Columns are too many for a table of fields each."""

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
_ABSENT = repeat("")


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
    return [
        (line, [*map(get, COLUMN_TEXTS, _ABSENT)], get("TableDef", ""), (*map(get, COLUMN_CODES, _ABSENT),))
        for line, fields in items
        for get in [fields.get]
    ]


@lru_cache(maxsize=1024)
def number(text: str | None) -> int:
    try:
        return int(text or 0)
    except ValueError:
        return 0
