"""The model's edits, as operations on records. The three legacy formats share this translation."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from dsmigrate.formats.legacy import twins
from dsmigrate.formats.legacy.escapes import SUBVALUE_MARK, VALUE_MARK
from dsmigrate.formats.legacy.items import PARAMETER_TYPES, VARIABLE_COLLECTIONS
from dsmigrate.formats.legacy.parts import Design, OpenRecord, Part
from dsmigrate.formats.legacy.property_edits import set_connection_detail, set_property
from dsmigrate.formats.pieces import Read
from dsmigrate.model import AddParameter, Address, Asset, Parameter, ParameterType, Remove, SetText
from dsmigrate.model.changes import EditError, PlainEdit

_TYPE_CODES = {str(parameter_type): code for code, parameter_type in PARAMETER_TYPES.items()}
_PARAMETER_FIELDS = {"default": "Default", "prompt": "Prompt", "help": "HelpTxt"}
_COLUMN_EXPRESSIONS = {"derivation": "Derivation", "lookup_key": "KeyExpression"}
_CANVAS_TEXTS = {"description": "Description", "long_description": "FullDescription"}
_RECORD_TEXTS = {"description": "ShortDesc", "long_description": "Description"}


def edit_designs(
    designs: Sequence[Design], edits: Mapping[int, Sequence[PlainEdit]], read: Callable[[], Iterable[Read]]
) -> None:
    """`read` gives what the piece holds, where positions also count what is damaged or is no asset."""
    names = [found.name if isinstance(found, Asset) else None for found in read()] if len(designs) > 1 else []
    chosen = {}
    for position in edits:
        alike = [design for design in designs if not names or design.name == names[position]]
        if len(alike) != (names.count(names[position]) if names else 1):
            raise EditError("its record cannot be told from a damaged one")
        chosen[position] = alike[names[:position].count(names[position]) if names else 0]
    for position, design in chosen.items():
        if any(isinstance(edit, Remove) and not edit.address for edit in edits[position]):
            design.remove()
        else:
            _Editor(design).apply(edits[position])


class _Editor:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.root = design.root
        self.has_canvas = design.record("ROOT") is not None
        self.expressions = twins.Expressions(design)
        self._indexes: dict[tuple[str, ...], dict[str, list[Part]]] = {}

    def apply(self, edits: Sequence[PlainEdit]) -> None:
        for edit in edits:
            if isinstance(edit, AddParameter):
                self._add_parameter(edit.parameter)
        for edit in edits:
            if not isinstance(edit, AddParameter):
                self._set(edit.address, edit.text if isinstance(edit, SetText) else None)
        self.expressions.list_parameters()
        if self.has_canvas:
            twins.drop_generated_code(self.design)
        else:
            self.design.drop_object_code()

    def _set(self, address: Address, text: str | None) -> None:
        """None removes what is there."""
        match address:
            case ("description" | "long_description" as part,):
                self.root.set((_CANVAS_TEXTS if self.has_canvas else _RECORD_TEXTS)[part], text or "")
            case ("properties", key) if self.root.get("OLEType") == "CDataConnection":
                set_connection_detail(self.root, key.removeprefix("Connection/"), text)
            case ("properties", key):
                set_property(self.root, key, text)
            case ("parameters", name, *part):
                self._set_parameter(name, part, text)
            case ("value_sets", name, *member) if len(member) == 1 or (not member and text is None):
                self._set_value(name, member[0] if member else None, text)
            case ("annotations", key, "text"):
                self._record(key).set("AnnotationText", text or "")
            case ("stages", key, *rest):
                self._set_on_stage(key, rest, text)
            case ("links", key, *rest):
                self._set_on_link(key, rest, text)
            case _:
                raise _unsupported(address)

    def _record(self, key: str) -> OpenRecord:
        if (record := self.design.record(key)) is None:
            raise EditError(f"the job has no record {key}")
        return record

    def _named(self, key: str, collections: Collection[str], name: str) -> list[Part]:
        """Among a record's items as they first were, which will do since no two edits meet. There may be thousands."""
        if (place := (key, *collections)) not in self._indexes:
            record, index = self.root if key == "ROOT" else self._record(key), self._indexes.setdefault(place, {})
            for item in (item for collection in collections for item in record.items(collection)):
                index.setdefault(item.get("Name"), []).append(item)
        return self._indexes[place].get(name, [])

    def _add_parameter(self, parameter: Parameter) -> None:
        fields = {
            "Name": parameter.name,
            "Prompt": parameter.prompt,
            "Default": parameter.default,
            "HelpTxt": parameter.help,
            "ListValues": "\t".join(parameter.choices),
            "ParamType": _type_code(parameter.type),
        }
        self.root.add("Parameters", fields | {"ParamLength": "0", "ParamScale": "0"})
        for name in self._value_sets():
            self._set_value(name, parameter.name, parameter.default)

    def _set_parameter(self, name: str, part: list[str], text: str | None) -> None:
        parameter = _one(self._named("ROOT", ["Parameters"], name), name, "parameter")
        match part:
            case [] if text is None:
                parameter.remove()
                twins.forget_parameter(self._named("ROOT", ["MetaBag"], name))
                for value_set in self._value_sets():
                    self._set_value(value_set, name, None)
            case ["type"]:
                parameter.set("ParamType", _type_code(text or ""))
                if text != ParameterType.LIST:
                    parameter.set("ListValues", "")
            case [field] if field in _PARAMETER_FIELDS:
                parameter.set(_PARAMETER_FIELDS[field], text or "")
            case _:
                raise _unsupported(("parameters", name, *part))

    def _value_sets(self) -> list[str]:
        listed = "" if self.has_canvas else self.root.get("ParamValues")
        return [values.partition(SUBVALUE_MARK)[0] for values in listed.split(VALUE_MARK) if values]

    def _set_value(self, name: str, member: str | None, text: str | None) -> None:
        listed = self.root.get("ParamValues")
        sets = [values.split(SUBVALUE_MARK) for values in listed.split(VALUE_MARK)] if listed else []
        values = next((values for values in sets if values[0] == name), None)
        if values is None:
            sets.append(values := [name])
        at = next((n for n, pair in enumerate(values) if n and pair.startswith(f"{member}=")), len(values))
        values[at : at + 1] = [] if text is None else [f"{member}={text}"]
        if member is None:
            sets.remove(values)
        self.root.set("ParamValues", VALUE_MARK.join(map(SUBVALUE_MARK.join, sets)))

    def _set_on_stage(self, key: str, address: list[str], text: str | None) -> None:
        stage = self._record(key)
        match address:
            case ["name"] if text:
                twins.rename_stage(self.design, key, stage, text)
            case ["description"]:
                stage.set("Description", text or "")
            case ["properties", name]:
                twins.follow_property(self.design, key, stage, name, set_property(stage, name, text), text)
            case ["arguments", name]:
                _set_argument(stage, self._named(key, ["ParameterValues"], name), name, text)
            case ["variables", name] if text is None:
                self._remove_variable(key, name)
            case ["variables", name, "expression" | "initial" as part]:
                self._set_variable(key, stage, name, part, text or "")
            case _:
                raise _unsupported(("stages", key, *address))

    def _remove_variable(self, key: str, name: str) -> None:
        variable = _one(self._named(key, VARIABLE_COLLECTIONS, name), name, "variable")
        self.expressions.set(key, variable, "Expression", "")
        if name != "$LoopCondition":  # Every Transformer has one, empty if it has no loop.
            variable.remove()

    def _set_variable(self, key: str, stage: OpenRecord, name: str, part: str, text: str) -> None:
        is_activity = stage.get("StageType") == "CUserVarsActivity"
        if not self._named(key, VARIABLE_COLLECTIONS, name):
            del self._indexes[key, *VARIABLE_COLLECTIONS]
            if is_activity:
                stage.add("Variables", {"Name": name, "ValueType": "0"})
            else:
                stage.add("StageVars", {"Name": name, "SqlType": "12", "Precision": "255", "ColScale": "0"})
        variable = _one(self._named(key, VARIABLE_COLLECTIONS, name), name, "variable")
        if is_activity:
            variable.set("Description", text)
        else:
            self.expressions.set(key, variable, "Expression" if part == "expression" else "InitialValue", text)

    def _set_on_link(self, key: str, address: list[str], text: str | None) -> None:
        pin = self._record(key)
        source_id = key.rpartition("P")[0]
        target_id, target_key = self._partner(pin)
        match address:
            case ["source", "Constraint"]:
                self.expressions.set(source_id, pin, "Constraint", text or "")
            case ["source" | "target" as end, name]:
                key = key if end == "source" else target_key
                pin = self._record(key)
                twins.follow_property(self.design, key, pin, name, set_property(pin, name, text), text)
            case ["columns", name, part] if part in (*_COLUMN_EXPRESSIONS, "description"):
                columns = self._named(key, ["Columns"], name) or self._named(target_key, ["Columns"], name)
                column = _one(columns, name, "column")
                if part == "description":
                    column.set("Description", text or "")
                else:
                    user = source_id if part == "derivation" else target_id
                    self.expressions.set(user, column, _COLUMN_EXPRESSIONS[part], text or "")
            case _:
                raise _unsupported(("links", key, *address))

    def _partner(self, pin: OpenRecord) -> tuple[str, str]:
        stage, _, key = pin.get("Partner").strip().partition("|")
        if not key:  # Version 7.5 names only the stage.
            pins = {key: self.design.record(key) for key in self._record(stage).get("InputPins").split("|")}
            key = next((key for key, other in pins.items() if other and other.get("Name") == pin.get("Name")), "")
        return stage, key


def _set_argument(stage: OpenRecord, arguments: list[Part], name: str, text: str | None) -> None:
    if not arguments and text is not None:
        stage.add("ParameterValues", {"Name": name, "Description": text, "ValueType": "4", "DisplayValue": text})
    for argument in arguments:
        if text is None:
            argument.remove()
            continue
        if argument.get("DisplayValue") or not argument.get("Description"):
            argument.set("DisplayValue", text)
        argument.set("Description", text)


def _one(found: list[Part], name: str, what: str) -> Part:
    if len(found) != 1:
        raise EditError(f"there is {'more than one' if found else 'no'} {what} called {name}")
    return found[0]


def _type_code(parameter_type: str) -> str:
    if parameter_type not in _TYPE_CODES:
        raise EditError("legacy DataStage has no such type of parameter")
    return _TYPE_CODES[parameter_type]


def _unsupported(address: Address) -> EditError:
    return EditError(f"{'/'.join(address)} cannot be edited in this way")
