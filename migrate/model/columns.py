"""Columns, and the variables of Transformers and sequences."""

from enum import StrEnum

from attrs import field, frozen

from dsmigrate.model.places import Address, Element, Value


class SqlType(StrEnum):
    CHAR = "Char"
    VARCHAR = "VarChar"
    LONGVARCHAR = "LongVarChar"
    NCHAR = "NChar"
    NVARCHAR = "NVarChar"
    LONGNVARCHAR = "LongNVarChar"
    NUMERIC = "Numeric"
    DECIMAL = "Decimal"
    TINYINT = "TinyInt"
    SMALLINT = "SmallInt"
    INTEGER = "Integer"
    BIGINT = "BigInt"
    FLOAT = "Float"
    REAL = "Real"
    DOUBLE = "Double"
    BIT = "Bit"
    DATE = "Date"
    TIME = "Time"
    TIMESTAMP = "Timestamp"
    BINARY = "Binary"
    VARBINARY = "VarBinary"
    LONGVARBINARY = "LongVarBinary"
    UNKNOWN = "Unknown"


STRINGS = frozenset(sql_type for sql_type in SqlType if sql_type.name.endswith("CHAR"))
INTEGERS = frozenset({SqlType.TINYINT, SqlType.SMALLINT, SqlType.INTEGER, SqlType.BIGINT})
NUMBERS = INTEGERS | {SqlType.NUMERIC, SqlType.DECIMAL, SqlType.FLOAT, SqlType.REAL, SqlType.DOUBLE}


@frozen
class Column(Element):
    type: SqlType
    precision: int = 0
    scale: int = 0
    nullable: bool = False
    key: bool = False
    extended: bool = False
    """Unicode for a string, microseconds for a time, unsigned for an integer."""
    derivation: str = ""
    """`link.column` for a plain mapping, in any stage."""
    lookup_key: str = ""
    """On a reference link: the expression that this column is matched with."""
    description: str = ""
    format: str = ""
    """Field-level format properties, as in `quote=none, null_field=''`."""
    table: str = ""
    """The table definition that the column was loaded from."""
    level: int = 0
    occurs: int = 0

    @property
    def address(self) -> Address:
        return (*self.owner.address, "columns", self.name)

    @property
    def derivation_value(self) -> Value:
        return Value(self.owner, self.line, self.name, self.derivation, ("columns", self.name, "derivation"))

    @property
    def lookup_key_value(self) -> Value:
        return Value(self.owner, self.line, self.name, self.lookup_key, ("columns", self.name, "lookup_key"))


class VariableRole(StrEnum):
    STAGE = "stage"
    LOOP = "loop"
    LOOP_CONDITION = "loop_condition"
    USER = "user"


@frozen
class Variable(Element):
    role: VariableRole
    expression: Value
    initial: Value
    type: SqlType = SqlType.UNKNOWN
    precision: int = 0
    scale: int = 0
    extended: bool = field(default=False, repr=False)

    @property
    def address(self) -> Address:
        return (*self.owner.address, "variables", self.name)
