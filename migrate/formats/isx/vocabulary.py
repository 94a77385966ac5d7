"""How ISX spells what DSX calls fields."""

from collections.abc import Mapping
from functools import cache

from dsmigrate.formats.legacy.escapes import unescape_isx
from dsmigrate.formats.legacy.records import SQL_TYPES, Fields
from dsmigrate.formats.markup import Node

BOOKKEEPING = frozenset(
    """sDOVersion objectID lastModificationTimestamp optimisticLockID createdByUser creationTimestamp modifiedByUser
    xmetaLockingRoot isSystem dSNameSpace stageTypeIsActive isSourceOf_Link isTargetOf_Link jobType nextID
    nextRecordID allowColumnMapping leftTextPos topTextPos tXNBehaviour transactionSize enableTxGroup
    """.split()
)
_FIELDS = {
    "internalID": "Identifier",
    "shortDescription": "Description",
    "longDescription": "FullDescription",
    "dSJobType": "JobType",
    "container_": "Container",
    "stageTypeClassName": "OLEType",
    "pinType": "OLEType",
    "routineName": "Routinename",
    "jobName": "Jobname",
    "sourceCode": "Source",
    "moduleName": "Catalog",
    "userName": "UserName",
    "username": "UserName",
}
FLAGS = {"true": "1", "false": "0"}
PARAMETER_FIELDS = {
    "name": "Name",
    "displayCaption": "Prompt",
    "defaultValue": "Default",
    "longDescription": "HelpTxt",
    "validList": "ListValues",
}
META_FIELDS = {"owner": "Owner", "name": "Name", "value": "Value", "condition": "Conditions"}
EXTENDED_TYPES = {"Encrypted": "1", "Pathname": "4", "Stringlist": "5", "Parameterset": "13"}
TYPE_CODES = {"Int64": "2", "Int32": "2", "Sfloat": "3", "Dfloat": "3", "Date": "6", "Time": "7"}
ODBC_TYPES = {sql_type.name: code for code, sql_type in SQL_TYPES.items()}
ODBC_TYPES |= {"WCHAR": "-8", "WVARCHAR": "-9", "WLONGVARCHAR": "-10"}


@cache
def field_name(attribute: str) -> str | None:
    """Most attributes are the field's name with its first letter lowered."""
    if attribute in BOOKKEEPING or attribute.startswith("{"):
        return None
    return _FIELDS.get(attribute) or attribute[0].upper() + attribute[1:]


def all_fields(element: Node) -> Fields:
    fields = {
        name: FLAGS.get(text) or unescape_isx(text)
        for attribute, text in element.items()
        if (name := field_name(attribute)) and text
    }
    if "OLEType" in fields:
        fields["OLEType"] = f"C{fields['OLEType']}"
    if name := element.get("name"):  # A name is never a flag.
        fields["Name"] = unescape_isx(name)
    return fields


def some_fields(element: Node, names: Mapping[str, str]) -> Fields:
    return {name: unescape_isx(text) for attribute, name in names.items() if (text := element.get(attribute))}


def property_name(parameter_name: str) -> str:
    """A trailing space is kept by a plus sign after it."""
    return unescape_isx(parameter_name[:-1] if parameter_name.endswith(" +") else parameter_name)


def line_of(element: Node) -> int:
    return element.sourceline or 1
