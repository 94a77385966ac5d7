"""The fields of legacy columns, variables, parameters and annotations that a flow holds, or does without.

Names are patterns in DSX's spelling, and `name=values` is known only with those values. ISX lowers the first letter.
"""

from enum import StrEnum

from dsmigrate.formats.isx.vocabulary import EXTENDED_TYPES, TYPE_CODES
from dsmigrate.formats.legacy.items import PARAMETER_TYPES


class Holder(StrEnum):
    COLUMN = "column"
    VARIABLE = "variable"
    PARAMETER = "parameter"
    ARGUMENT = "argument"
    ANNOTATION = "annotation"


COLLECTIONS = {
    "Columns": Holder.COLUMN,
    **dict.fromkeys(["StageVars", "LoopVars", "LoopCondition"], Holder.VARIABLE),
    "Parameters": Holder.PARAMETER,
    "ParameterValues": Holder.ARGUMENT,
}
CASELESS = "PKeyIsCaseless"

_TYPED = "Name SqlType Precision ExtendedPrecision Description SourceColumn StageVars Transform"
_FROM_TABLE_DEFINITIONS = """DisplaySize ColumnReference DataType NativeType FieldType Usage SignOption SyncIndicator
StorageLength DateMask Desc FieldPos Picture Group SortKey SortType SortingOrder SCDPurpose ArrayHandling AllowCRLF
PadNulls PadChar"""
"""The parallel engine goes by the type and `APTFieldProp` alone."""
KNOWN = {
    Holder.COLUMN: rf"""{_TYPED} TableDef Derivation Parsed\w+ Nullable Scale KeyPosition APTFieldProp LevelNo
        Occurs KeyExpression PKey(?!IsCaseless)\w+ {_FROM_TABLE_DEFINITIONS}""",
    Holder.VARIABLE: f"{_TYPED} Expression ParsedExpression InitialValue ColScale",
    Holder.PARAMETER: f"Name Prompt Default HelpTxt ListValues Description ParamType={'|'.join(PARAMETER_TYPES)}",
    Holder.ARGUMENT: "Name Description DisplayValue ValueType",
    Holder.ANNOTATION: """Name Identifier OLEType Readonly NextID AnnotationType AnnotationText TextFont TextColor
        TextHorizontalJustification TextVerticalJustification BackgroundColor BackgroundTransparent BorderVisible""",
}

_ISX_COMMON = r"""xsi:type xmi:id sDOVersion objectID lastModificationTimestamp optimisticLockID createdByUser
creationTimestamp modifiedByUser xmetaLockingRoot name isSystem shortDescription longDescription sequenceNumber"""
_ISX_TYPED = r"""typeCode oDBCType maximumLength minimumLength fractionDigits isSigned isUString sourceColumnID scale
displaySize expression parsedExpression sourceColumn stageVars functionName callContext group"""
_ISX_REFERENCES = r"[a-z][A-Za-z]*+_[A-Z]\w+"
"""Such as `hasSource_FlowVariable`: the repository's lineage, which is derived from the expressions."""
_ISX_OWN = {
    Holder.COLUMN: f"""{_ISX_TYPED} isNullable isKey tableDef aPTFieldProperties levelNumber fieldPosition
        {" ".join(name[0].lower() + name[1:] for name in _FROM_TABLE_DEFINITIONS.split())}""",
    Holder.VARIABLE: f"{_ISX_TYPED} defaultValue",
    Holder.PARAMETER: f"""defaultValue displayCaption validList oDBCType usage=In
        typeCode=String|{"|".join(TYPE_CODES)} extendedType={"|".join(EXTENDED_TYPES)}""",
    Holder.ANNOTATION: " ".join(["internalID", *(it[0].lower() + it[1:] for it in KNOWN[Holder.ANNOTATION].split())]),
}
KNOWN_IN_ISX = {holder: f"{_ISX_COMMON} {names} {_ISX_REFERENCES}" for holder, names in _ISX_OWN.items()}

KNOWN_PACKED = frozenset("o y x n f d i K U s l 3 E >e >P >C >V >1 <e <P <C <V <1".split())
"""The keys of the columns that an ISX link holds in one attribute."""
PACKED_CASELESS = "I"
