"""Columns, variables, arguments and parameters, from their subrecords."""

from dsmigrate.formats.legacy.records import SQL_TYPES, Record, number
from dsmigrate.formats.legacy.secrecy import guard_expression
from dsmigrate.model import Column, Engine, Owner, Parameter, ParameterType, SqlType, Value, Variable, VariableRole
from dsmigrate.model.secrets import conceal, is_secret_name, mask, mask_prose

PARAMETER_TYPES = {
    "0": ParameterType.STRING,
    "1": ParameterType.ENCRYPTED,
    "2": ParameterType.INTEGER,
    "3": ParameterType.FLOAT,
    "4": ParameterType.PATH,
    "5": ParameterType.LIST,
    "6": ParameterType.DATE,
    "7": ParameterType.TIME,
    "13": ParameterType.PARAMETER_SET,
}
VARIABLE_COLLECTIONS = {
    "StageVars": VariableRole.STAGE,
    "LoopCondition": VariableRole.LOOP_CONDITION,
    "LoopVars": VariableRole.LOOP,
    "Variables": VariableRole.USER,
}


def read_columns(record: Record, owner: Owner) -> tuple[Column, ...]:
    columns, first_line = [], record.first_lines.get("Columns", 0)
    for line, (name, derivation, lookup_key, description, field_format), table, column_type in record.columns:
        sql_type, precision, scale, nullable, key, extended, level, occurs = column_type
        derivation = derivation and guard_expression(name, derivation)
        lookup_key = lookup_key and guard_expression(name, lookup_key)
        description = description and mask_prose(description)
        columns.append(
            Column(
                owner,
                first_line + line,
                name,
                sql_type,
                precision,
                scale,
                nullable,
                key,
                extended,
                derivation,
                lookup_key,
                description,
                field_format,
                table,
                level,
                occurs,
            )
        )
    return tuple(columns)


def read_variables(record: Record, owner: Owner) -> tuple[Variable, ...]:
    if record.collections.keys().isdisjoint(VARIABLE_COLLECTIONS):
        return ()
    variables = []
    for collection, role in VARIABLE_COLLECTIONS.items():
        for line, fields in record.items(collection) if collection in record.collections else ():
            get = fields.get
            name = get("Name", "")
            text = get("Description" if collection == "Variables" else "Expression", "")
            if text or collection != "LoopCondition":  # Every Transformer has an empty condition.
                text, first = guard_expression(name, text), guard_expression(name, get("InitialValue", ""))
                expression = Value(owner, line, name, text, ("variables", name, "expression"))
                initial = Value(owner, line, name, first, ("variables", name, "initial"))
                sql_type = SQL_TYPES.get(get("SqlType", "")) or SqlType.UNKNOWN
                size = number(get("Precision")), number(get("ColScale")), get("ExtendedPrecision", "0") != "0"
                variables.append(Variable(owner, line, name, role, expression, initial, sql_type, *size))
    return tuple(variables)


def read_arguments(record: Record, owner: Owner, engine: Engine) -> tuple[Value, ...]:
    arguments, guard = [], guard_expression if engine is Engine.SEQUENCE else guard_default
    for line, fields in record.items("ParameterValues"):
        name, text = fields.get("Name", ""), fields.get("Description", "")
        arguments.append(Value(owner, line, name, guard(name, text), ("arguments", name)))
    return tuple(arguments)


def guard_default(name: str, text: str, parameter_type: ParameterType | None = None) -> str:
    if parameter_type is ParameterType.PARAMETER_SET:
        return text
    encrypted = parameter_type is ParameterType.ENCRYPTED
    return conceal(text, encrypted=encrypted) if encrypted or is_secret_name(name) else mask(text)


def read_parameters(record: Record, owner: Owner) -> tuple[Parameter, ...]:
    parameters = []
    for line, fields in record.items("Parameters"):
        get = fields.get
        name = get("Name", "")
        parameter_type = PARAMETER_TYPES.get(get("ParamType", "0"), ParameterType.STRING)
        default = guard_default(name, get("Default", ""), parameter_type)
        choices: tuple[str, ...] = ()
        if listed := get("ListValues"):
            choices = tuple([guard_default(name, choice, parameter_type) for choice in listed.split("\t") if choice])
        prompt, help_text = mask_prose(get("Prompt", "")), mask_prose(get("HelpTxt", ""))
        parameters.append(Parameter(owner, line, name, parameter_type, default, prompt, help_text, choices))
    return tuple(parameters)
