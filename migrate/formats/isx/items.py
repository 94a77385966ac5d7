"""ISX elements as the items of DSX's collections. A field that ISX does not have is passed over."""

from collections.abc import Callable, Mapping

from attrs import define

from dsmigrate.formats.isx.columns import PACKED
from dsmigrate.formats.isx.vocabulary import PARAMETER_FIELDS, property_name
from dsmigrate.formats.isx.xmi import Member, decode, get, put, spell
from dsmigrate.formats.legacy.records import Fields
from dsmigrate.formats.tags import Tag, unescape
from dsmigrate.model.changes import EditError

VARIABLES_MARK = "\x1b"
"""Begins a list of stage variables."""
_TYPES = {
    "0": ("String", ""),
    "1": ("String", "Encrypted"),
    "2": ("Int64", ""),
    "3": ("Sfloat", ""),
    "4": ("String", "Pathname"),
    "5": ("String", "Stringlist"),
    "6": ("Date", ""),
    "7": ("Time", ""),
    "13": ("String", "Parameterset"),
}
"""No export at hand has a float, date or time parameter: their codes are those that columns have."""
_OWN = {"Name": "name", "InitialValue": "defaultValue", "Description": "shortDescription"}
_VALUE, _LOOKUP = "hasValue_Derivation", "hasLookup_Derivation"
_DERIVED = {
    "Derivation": (_VALUE, "expression"),
    "Expression": (_VALUE, "expression"),
    "ParsedDerivation": (_VALUE, "parsedExpression"),
    "ParsedExpression": (_VALUE, "parsedExpression"),
    "SourceColumn": (_VALUE, "sourceColumn"),
    "StageVars": (_VALUE, "stageVars"),
    "KeyExpression": (_LOOKUP, "expression"),
    "PKeyParsedDerivation": (_LOOKUP, "parsedExpression"),
    "PKeySourceColumn": (_LOOKUP, "sourceColumn"),
    "PKeyStageVars": (_LOOKUP, "stageVars"),
}
_PACKED_KEYS = {field: key for key, field in PACKED.items()} | {
    "ParsedDerivation": ">P",
    "PKeyParsedDerivation": "<P",
    "PKeySourceColumn": "<C",
    "PKeyStageVars": "<V",
}
_COLUMN, _PROPERTY = "&#x1D;", "&#x1E;"


def get_derived(tag: Tag | None, attribute: str) -> str:
    return get(tag, attribute).removeprefix(VARIABLES_MARK if attribute == "stageVars" else "")


def put_derived(tag: Tag, attribute: str, text: str) -> None:
    put(tag, attribute, VARIABLES_MARK + text if text and attribute == "stageVars" else text)


@define
class Item:
    member: Member
    tag: Tag
    attributes: Mapping[str, str]
    """By field."""

    def get(self, field: str) -> str:
        if self.attributes.get(field) == "parameterName":
            return property_name(unescape(self.tag.get("parameterName")))
        return get(self.tag, self.attributes[field]) if field in self.attributes else ""

    def set(self, field: str, text: str) -> None:
        if field in self.attributes:
            put(self.tag, self.attributes[field], text)

    def remove(self) -> None:
        self.member.remove(self.tag)


class ParameterItem(Item):
    def __init__(self, member: Member, tag: Tag, set_id: Callable[[str], str]) -> None:
        super().__init__(member, tag, {field: attribute for attribute, field in PARAMETER_FIELDS.items()})
        self.set_id = set_id

    @classmethod
    def add(cls, member: Member, parent: Tag, fields: Fields, set_id: Callable[[str], str]) -> None:
        type_code, extended_type = _TYPES[fields["ParamType"]]
        attributes = {
            "name": fields["Name"],
            "longDescription": fields["HelpTxt"],
            "defaultValue": fields["Default"],
            "typeCode": type_code,
            "oDBCType": "Unknown",
            "usage": "In",
            "displayCaption": fields["Prompt"],
            "validList": fields["ListValues"],
            "extendedType": extended_type,
        }
        tag = member.add(parent, "has_ParameterDef", {name: text for name, text in attributes.items() if text})
        if extended_type == "Parameterset":
            cls(member, tag, set_id)._link()

    def set(self, field: str, text: str) -> None:
        if field != "ParamType":
            return super().set(field, text)
        if self.tag.get("extendedType") == "Parameterset":
            self.member.unlink(self.tag, "is_ParameterSet")
        type_code, extended_type = _TYPES[text]
        put(self.tag, "typeCode", type_code)
        put(self.tag, "extendedType", extended_type)
        if extended_type == "Parameterset":
            self._link()
        return None

    def _link(self) -> None:
        name = self.get("Name")
        self.member.link(self.tag, "DSParameterDef", "is_ParameterSet", "DSParameterSet", name, self.set_id(name))


class FlowVariable(Item):
    """A column, or a variable of a Transformer or a sequence."""

    def __init__(self, member: Member, tag: Tag, *, is_user_variable: bool = False) -> None:
        super().__init__(member, tag, _OWN)
        self.derived = _DERIVED | {"Description": _DERIVED["Expression"]} if is_user_variable else _DERIVED

    def get(self, field: str) -> str:
        if field not in self.derived:
            return super().get(field)
        name, attribute = self.derived[field]
        if (derivation := self.tag.child(name)) is None and field in ("Derivation", "SourceColumn"):
            return get(self.tag, "sourceColumnID")  # A plain copy may have no more than this.
        return get_derived(derivation, attribute)

    def set(self, field: str, text: str) -> None:
        if field not in self.derived:
            return super().set(field, text)
        name, attribute = self.derived[field]
        derivation = self.tag.child(name)
        is_unmapped = name == _VALUE and attribute == "expression" and bool(self.tag.get("sourceColumnID"))
        if is_unmapped:
            self.tag.set("sourceColumnID", "")
        if is_unmapped or field == "SourceColumn":  # The lineage would name columns that it no longer reads.
            self.member.cut_references(self.tag, "hasSource_FlowVariable", "isSourceOf_FlowVariable")
        if attribute == "expression" and not text:
            return self.member.remove(derivation) if derivation else None
        if derivation or attribute == "expression":
            put_derived(derivation or self.member.add(self.tag, name, {"name": ""}), attribute, text)
        return None


@define
class PackedColumn:
    """One of the columns that a link holds in three attributes."""

    link: Tag
    position: int
    name: str

    @classmethod
    def all_of(cls, link: Tag) -> list[PackedColumn]:
        names = link.get("dSFlowVarNames").split(_COLUMN)
        return [cls(link, position, decode(name)) for position, name in enumerate(names[1:-1], 1)]

    def get(self, field: str) -> str:
        if field == "Name":
            return self.name
        if field == "SourceColumn":
            return decode(self._slot("dSFlowVarSourceColumnIDs").partition(_PROPERTY)[0]).strip(";")
        settings = self._slot("dSFlowVarProps").split(_PROPERTY)
        at = self._find(settings, field)
        text = "" if at is None else decode(settings[at].partition("=")[2])
        return text or (self.get("SourceColumn") if field == "Derivation" else "")

    def set(self, field: str, text: str) -> None:
        if field == "SourceColumn":
            old, mark, rest = self._slot("dSFlowVarSourceColumnIDs").partition(_PROPERTY)
            self._fill("dSFlowVarSourceColumnIDs", spell(old, f";{text};" if text else "") + mark + rest)
        elif field in _PACKED_KEYS:
            if "\x1d" in text or "\x1e" in text:
                raise EditError("a packed column cannot hold the characters that separate columns")
            settings = (self._slot("dSFlowVarProps") or _PROPERTY).split(_PROPERTY)
            if (at := self._find(settings, field)) is None:
                settings.insert(at := len(settings) - (not settings[-1]), spell("", f"{_PACKED_KEYS[field]}="))
            key, _, old = settings[at].partition("=")
            settings[at : at + 1] = [f"{key}={spell(old, text)}"] if text else []
            self._fill("dSFlowVarProps", _PROPERTY.join(settings))

    def remove(self) -> None:
        raise EditError("a column cannot be removed")

    @staticmethod
    def _find(settings: list[str], field: str) -> int | None:
        keys = [unescape(setting.partition("=")[0]) for setting in settings]
        return keys.index(_PACKED_KEYS[field]) if _PACKED_KEYS.get(field) in keys else None

    def _slot(self, attribute: str) -> str:
        return "".join(self.link.get(attribute).split(_COLUMN)[self.position : self.position + 1])

    def _fill(self, attribute: str, raw: str) -> None:
        slots = self.link.get(attribute).split(_COLUMN)
        slots += [""] * (self.link.get("dSFlowVarNames").count(_COLUMN) + 1 - len(slots))
        slots[self.position] = raw
        self.link.set(attribute, _COLUMN.join(slots))
