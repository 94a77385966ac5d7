"""What an export holds twice: the copies that must follow an edit, and the code that was generated from the design."""

import re
from functools import cached_property

from dsmigrate.formats.legacy.items import VARIABLE_COLLECTIONS
from dsmigrate.formats.legacy.parts import Design, OpenRecord, Part, named
from dsmigrate.formats.legacy.property_edits import meta_items, plain_text, set_property

_TWINS = {
    "Derivation": ("ParsedDerivation", "SourceColumn", "StageVars"),
    "KeyExpression": ("PKeyParsedDerivation", "PKeySourceColumn", "PKeyStageVars"),
    "Expression": ("ParsedExpression", "SourceColumn", "StageVars"),
    "Constraint": ("ParsedConstraint", "SourceColumns", "StageVars"),
}
"""For each kind of expression: its parsed form, the columns that it reads, and the variables."""
_TOKEN = re.compile(r""""[^"]*"|'[^']*'|[\w$@%.#]+|\S""")
_TRANSFORMER_CODE = ("TrxGenCode", "TrxGenCache", "TrxClassName", "TrxGenWarnings")
_SEQUENCE = "2"
UNCOMPILED = 'Call DSLogFatal("This sequence was changed by dsmigrate. Compile it again.", "JobControl")\n'
"""A sequence's code until the compiler writes it anew. With none at all, a run would do nothing and report success."""


def drop_generated_code(design: Design) -> None:
    root = design.root
    root.set("OrchestrateCode", "")
    if root.get("JobType") == _SEQUENCE and root.get("JobControlCode"):
        root.set("JobControlCode", UNCOMPILED)
    for stage in design.records("TrxGenCode"):
        for item in meta_items(stage, "APT"):
            if item.get("Name") in _TRANSFORMER_CODE:
                item.remove()


def forget_parameter(namesakes: list[Part]) -> None:
    """The compiler notes each parameter that it hands to a plug-in stage, in the job's MetaBag."""
    for item in namesakes:
        if item.get("Owner") == "EncOrpheusParam":
            item.remove()


def rename_stage(design: Design, key: str, stage: OpenRecord, name: str) -> None:
    old = stage.get("Name")
    stage.set("Name", name)
    for view in design.records("StageNames"):
        shapes, names = view.get("StageList").split("|"), view.get("StageNames").split("|")
        if key in shapes[: len(names)]:
            names[shapes.index(key)] = name
            view.set("StageNames", "|".join(names))
    for item in named(meta_items(design.root, "APT"), "IdentList"):
        before, found, after = f"|{item.get('Value')}|".rpartition(f"|{old}|")
        if found:
            item.set("Value", f"{before}|{name}|{after}"[1:-1])


def follow_property(design: Design, key: str, record: OpenRecord, name: str, old: str, text: str | None) -> None:
    """Update the copies of a property of a stage or pin, which was `old`."""
    last = name.rpartition("/")[2].partition("[")[0]
    if name == "Condition" and (parsed := plain_text(record, "ParsedCondition")):
        set_property(record, "ParsedCondition", _parsed_form(old, parsed, text or ""))
    for item in meta_items(record, "DSDataConnectionRefs") if old else ():
        is_place = item.get("Name") == "ConnectionString" and last.lower() not in ("username", "user", "password")
        if item.get("Value") == old and (is_place or item.get("Name").lower() == last.lower()):
            item.set("Value", text or "")
    if last.lower() == "password":  # Version 7.5 keeps a second copy, which would bring the old password back.
        for item in named(meta_items(design.root, "EncHiddenParam"), f"__{key}_{last}"):
            item.remove()
    if name == "Jobname" and text and not named(design.root.items("Dependencies"), text):
        is_still_run = any(other.get("Jobname") == old for other in design.records("JobActivity"))
        for item in () if is_still_run else named(design.root.items("Dependencies"), old):
            item.set("Name", text)


class Expressions:
    """Sets expressions together with what the Designer derives from them."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.changed_stages: set[str] = set()

    @cached_property
    def parameters(self) -> set[str]:
        return {parameter.get("Name") for parameter in self.design.root.items("Parameters")}

    def set(self, stage_id: str, part: Part, field: str, text: str) -> None:
        old = part.get(field)
        if old == text:
            return
        self.changed_stages.add(stage_id)
        part.set(field, text)
        if field not in _TWINS:
            return
        parsed, columns, variables = _TWINS[field]
        part.set(parsed, _parsed_form(old, part.get(parsed), text))
        names = _names(text)
        stage = self.design.record(stage_id) if names else None
        declared = {item.get("Name") for name in VARIABLE_COLLECTIONS for item in stage.items(name)} if stage else ()
        _list(part, columns, ";", [name for name in names if "." in name and not self._is_parameter(name)])
        _list(part, variables, ";", [name for name in names if name in declared])

    def list_parameters(self) -> None:
        """A Transformer lists the parameters that it reads, and is handed only those."""
        for stage in filter(None, map(self.design.record, sorted(self.changed_stages))):
            for item in named(meta_items(stage, "APT"), "JobParameterNames"):
                names = _names("\n".join(self._expressions_of(stage)))
                _list(item, "Value", "|", [name for name in names if self._is_parameter(name)])

    def _is_parameter(self, name: str) -> bool:
        return name.partition(".")[0] in self.parameters

    def _expressions_of(self, stage: OpenRecord) -> list[str]:
        variables = [item for name in VARIABLE_COLLECTIONS for item in stage.items(name)]
        texts = [variable.get(field) for variable in variables for field in ("InitialValue", "Expression")]
        for pin in filter(None, map(self.design.record, stage.get("OutputPins").split("|"))):
            texts += [pin.get("Constraint"), *(column.get("Derivation") for column in pin.items("Columns"))]
        return texts


def _names(expression: str) -> list[str]:
    tokens = _TOKEN.findall(expression)
    pairs = zip(tokens, [*tokens[1:], ""], strict=False)
    return [*dict.fromkeys(name for name, then in pairs if then != "(" and (name[0].isalpha() or name[0] in "$_"))]


def _list(part: Part, field: str, separator: str, names: list[str]) -> None:
    listed = [name for name in part.get(field).split(separator) if name]
    if set(listed) != set(names):
        part.set(field, separator.join(dict.fromkeys([*(name for name in listed if name in names), *names])))


def _parsed_form(old: str, parsed: str, text: str) -> str:
    """The parsed form has macros and transforms expanded. Where an edit only swaps names or literals, it keeps them."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(text)
    if len(before) == len(after):
        swaps = {token: new for token, new in zip(before, after, strict=True) if token != new}
        found = _TOKEN.findall(parsed)
        is_plain = all(len(token) > 1 and not token[0].isdigit() and token in found for token in swaps)
        if parsed and is_plain and [swaps.get(token, token) for token in before] == after:
            return _TOKEN.sub(lambda token: swaps.get(token[0], token[0]), parsed)
    return text
