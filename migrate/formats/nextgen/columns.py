"""Columns and Transformer variables, in both directions."""

from collections.abc import Iterable, Iterator

from dsmigrate.formats.legacy.secrecy import guard_expression
from dsmigrate.formats.nextgen.document import Document, Json, string, text_of
from dsmigrate.model import Column, Owner, SqlType, Value, Variable, VariableRole
from dsmigrate.model.columns import INTEGERS, STRINGS
from dsmigrate.model.secrets import mask_prose, reveal

TYPES = {
    SqlType.CHAR: ("CHAR", "string", "STRING"),
    SqlType.VARCHAR: ("VARCHAR", "string", "STRING"),
    SqlType.LONGVARCHAR: ("LONGVARCHAR", "string", "STRING"),
    SqlType.NCHAR: ("WCHAR", "string", "STRING"),
    SqlType.NVARCHAR: ("WVARCHAR", "string", "STRING"),
    SqlType.LONGNVARCHAR: ("WLONGVARCHAR", "string", "STRING"),
    SqlType.NUMERIC: ("NUMERIC", "double", "DECIMAL"),
    SqlType.DECIMAL: ("DECIMAL", "double", "DECIMAL"),
    SqlType.TINYINT: ("TINYINT", "integer", "INT8"),
    SqlType.SMALLINT: ("SMALLINT", "integer", "INT16"),
    SqlType.INTEGER: ("INTEGER", "integer", "INT32"),
    SqlType.BIGINT: ("BIGINT", "integer", "INT64"),
    SqlType.FLOAT: ("FLOAT", "double", "SFLOAT"),
    SqlType.REAL: ("REAL", "double", "SFLOAT"),
    SqlType.DOUBLE: ("DOUBLE", "double", "DFLOAT"),
    SqlType.BIT: ("BIT", "boolean", "BOOLEAN"),
    SqlType.DATE: ("DATE", "date", "DATE"),
    SqlType.TIME: ("TIME", "time", "TIME"),
    SqlType.TIMESTAMP: ("TIMESTAMP", "timestamp", "DATETIME"),
    SqlType.BINARY: ("BINARY", "binary", "BINARY"),
    SqlType.VARBINARY: ("VARBINARY", "binary", "BINARY"),
    SqlType.LONGVARBINARY: ("LONGVARBINARY", "binary", "BINARY"),
    SqlType.UNKNOWN: ("UNKNOWN", "string", "UNKNOWN"),
}
"""`odbc_type`, `type` and `type_code`."""
SQL_TYPES = {sql_type.name: sql_type for sql_type in SqlType} | {names[0]: known for known, names in TYPES.items()}
TIMES = frozenset({SqlType.TIME, SqlType.TIMESTAMP})
_FIXED_LENGTH = frozenset({SqlType.CHAR, SqlType.NCHAR, SqlType.BINARY})
_WITH_DIGITS = TIMES | {SqlType.DECIMAL, SqlType.NUMERIC}
MICROSECONDS = 6
VARIABLE_LISTS = {VariableRole.STAGE: "StageVariables", VariableRole.LOOP: "LoopVariables"}
LOOP_CONDITION = "$LoopCondition"


def whole(value: object) -> int:
    if type(value) is int:
        return value
    text = text_of(value).partition(".")[0]
    return int(text) if text.lstrip("-").isdecimal() else 0


def expressions_in(items: Iterable[Json] | None) -> dict[str, Json]:
    return {item["columnName"]: item for item in items or () if item.get("parsedExpression")}


def read_columns(
    document: Document, fields: Iterable[Json], owner: Owner, source: Json, target: Json
) -> tuple[Column, ...]:
    """`source` and `target` are the ports' parameters."""
    derivations, keys = expressions_in(source.get("valueDerivation")), expressions_in(target.get("lookupDerivation"))
    columns = []
    for field in fields:
        name, metadata, extra = string(field["name"]), field.get("metadata") or {}, field.get("app_data") or {}
        sql_type = SQL_TYPES.get(extra.get("odbc_type") or field.get("type", "").upper(), SqlType.UNKNOWN)
        if sql_type in INTEGERS:
            is_extended = not metadata.get("is_signed", True)
        else:
            is_extended = bool(extra.get("time_scale" if sql_type in TIMES else "is_unicode_string"))
        computed, key = derivations.get(name), keys.get(name)
        mapped = metadata.get("source_field_id") or ""
        columns.append(
            Column(
                owner,
                document.line(computed or key or field),
                name,
                sql_type,
                whole(metadata.get("max_length")) or whole(metadata.get("decimal_precision")),
                whole(metadata.get("decimal_scale")),
                bool(field.get("nullable")),
                bool(metadata.get("is_key")),
                is_extended,
                guard_expression(name, string(computed["parsedExpression"] if computed else mapped)),
                guard_expression(name, string(key["parsedExpression"])) if key else "",
                mask_prose(metadata.get("description") or ""),
                string(extra.get("apt_field_properties") or ""),
                string(extra.get("table_def") or ""),
            )
        )
    return tuple(columns)


def write_field(column: Column, *, is_mapped: bool) -> Json:
    sql_type, precision = column.type, column.precision
    odbc_type, json_type, type_code = TYPES[sql_type]
    metadata: Json = {
        "item_index": 0,
        "is_key": column.key,
        "min_length": precision if sql_type in _FIXED_LENGTH else 0,
        "max_length": precision,
        "decimal_precision": precision if sql_type in _WITH_DIGITS else 0,
        "decimal_scale": column.scale,
        "is_signed": not column.extended and sql_type in INTEGERS,
    }
    is_unicode = column.extended and sql_type in STRINGS
    extra: Json = {"odbc_type": odbc_type, "type_code": type_code, "is_unicode_string": is_unicode}
    if is_mapped:
        metadata["source_field_id"] = column.derivation.strip()
    if column.description:
        metadata["description"] = reveal(column.description)
    if column.extended and sql_type in TIMES:
        extra["time_scale"] = MICROSECONDS
    if column.format:
        extra["apt_field_properties"] = column.format
    if column.table:
        extra["table_def"] = column.table
    return {
        "name": column.name,
        "type": json_type,
        "nullable": column.nullable,
        "metadata": metadata,
        "app_data": extra,
    }


def read_variables(document: Document, node: Json, owner: Owner) -> Iterator[Variable]:
    """In the order in which they are evaluated."""
    condition = [{"Name": LOOP_CONDITION, "Derivation": node["LoopWhile"]}] if node.get("LoopWhile") else []
    for role in (VariableRole.STAGE, VariableRole.LOOP_CONDITION, VariableRole.LOOP):
        for item in node.get(VARIABLE_LISTS[role]) or () if role in VARIABLE_LISTS else condition:
            name, line = string(item["Name"]), document.line(item, default=0) or document.line(node, ["LoopWhile"])
            expression, initial = (
                Value(owner, line, name, guard_expression(name, text_of(item.get(key))), ("variables", name, part))
                for key, part in (("Derivation", "expression"), ("InitialValue", "initial"))
            )
            size = whole(item.get("Precision")), whole(item.get("Scale")), bool(item.get("Extended"))
            sql_type = SQL_TYPES.get(item.get("SqlType", ""), SqlType.UNKNOWN)
            yield Variable(owner, line, name, role, expression, initial, sql_type, *size)


def write_variables(variables: Iterable[Variable]) -> Json:
    node: Json = {}
    for variable in variables:
        expression = reveal(variable.expression.text)
        if variable.role is VariableRole.LOOP_CONDITION:
            node["LoopWhile"] = expression
            continue
        item = {"Name": variable.name, "SqlType": variable.type.name, "Derivation": expression}
        sizes = {"Precision": variable.precision, "Scale": variable.scale}
        optional = {"InitialValue": reveal(variable.initial.text), "Extended": variable.extended}
        node.setdefault(VARIABLE_LISTS[variable.role], []).append(
            item | sizes | {key: value for key, value in optional.items() if value}
        )
    return node
