"""A job's elements, as the records that DSX would have."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest

from dsmigrate.formats.isx.columns import link_columns, variable
from dsmigrate.formats.isx.vocabulary import (
    EXTENDED_TYPES,
    META_FIELDS,
    PARAMETER_FIELDS,
    TYPE_CODES,
    all_fields,
    line_of,
    property_name,
    some_fields,
)
from dsmigrate.formats.legacy.canvas import ANNOTATION, GEOMETRY, VIEW
from dsmigrate.formats.legacy.escapes import unescape_isx
from dsmigrate.formats.legacy.records import Fields, Item, Record, column_rows
from dsmigrate.formats.markup import Node

ID = "{http://www.omg.org/XMI}id"
TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"
LOCAL_CONTAINER = "DSLocalContainerDefSDO"
"""It holds a local container's stages, pins and view. The stage that stands for it is a separate object."""
VARIABLE_GROUPS = {"1": "LoopVars", "2": "LoopCondition"}
DIRECT = "Direct"
"""The `paramType` of a plain property, which as the default is mostly left out."""
_PACKED_BAG = {"owners": "Owner", "names": "Name", "values": "Value", "conditions": "Conditions"}
_SHAPE = ("stageXPosition", "stageYPosition", "stageXSize", "stageYSize")
_PINS = {"has_InputPin": ("isTargetOf_Link", "In"), "has_OutputPin": ("isSourceOf_Link", "Out")}


def job_records(root: Node) -> list[Record]:
    objects = list(root.iter("contains_JobObject"))
    links = {element.get(ID, ""): element for element in objects if element.get(TYPE, "").endswith("DSLinkSDO")}
    records = [root_record(root)]
    records[0].fields["Identifier"] = "ROOT"
    for element in objects:
        if element.get(ID, "") not in links and not element.get(TYPE, "").endswith(LOCAL_CONTAINER):
            records.append(_stage(element))
    records += [_pin(pin, links) for pin in root.iter(*_PINS)]
    views = sorted(root.iter("has_DSDesignView"), key=lambda view: view.getparent() is not root)
    for view in views:
        records += _view(view)
    if not views:
        records[0].fields.pop("Container", None)
    elif "Container" not in records[0].fields:
        records[0].fields.setdefault("View", views[0].get("internalID", ""))
    return records


def root_record(root: Node) -> Record:
    fields = all_fields(root)
    collections = _collections(root, fields)
    collections["Parameters"] = [_parameter(element) for element in root.iterchildren("has_ParameterDef")]
    return Record(line_of(root), fields, dict(collections))


def _parameter(element: Node) -> Item:
    code = EXTENDED_TYPES.get(element.get("extendedType", "")) or TYPE_CODES.get(element.get("typeCode", ""), "0")
    return line_of(element), some_fields(element, PARAMETER_FIELDS) | {"ParamType": code}


def _named_value(element: Node, field: str) -> Item:
    return line_of(element), _pair(element.get("parameterName", ""), field, element.get("valueExpression", ""))


@lru_cache(maxsize=1024)
def _pair(name: str, field: str, text: str) -> Fields:
    """Most are a default, and repeat all over an estate."""
    return {"Name": property_name(name), field: unescape_isx(text)}


def _collections(parent: Node, fields: Fields) -> defaultdict[str, list[Item]]:
    """What a job, stage or pin holds. A call of a routine goes into its `fields`."""
    collections: defaultdict[str, list[Item]] = defaultdict(list)
    is_variables = fields.get("StageType") == "CUserVarsActivity"
    for child in parent:
        match child.tag:
            case "has_ParameterVal" if child.get("paramType") == "Jobinvocationid":
                fields["InvocationId"] = unescape_isx(child.get("valueExpression", ""))
            case "has_ParameterVal" if child.get("paramType", DIRECT) != DIRECT or child.get("valueType"):
                collections["Variables" if is_variables else "ParameterValues"].append(
                    _named_value(child, "Description")
                )
            case "has_ParameterVal":
                collections["Properties"].append(_named_value(child, "Value"))
            case "has_DSMetaBag" | "of_DSMetaBag":
                collections["MetaBag"] += [(line_of(item), some_fields(item, META_FIELDS)) for item in child]
                if child.get("names"):
                    collections["MetaBag"] += _packed_bag(child)
            case "contains_FlowVariable":
                group = "Variables" if is_variables else VARIABLE_GROUPS.get(child.get("group", ""), "StageVars")
                collections[group].append(variable(child))
            case "has_FunctionCall":
                _call(child, fields, collections)
    return collections


def _packed_bag(bag: Node) -> Iterator[Item]:
    """IBM's own job generator keeps the items in parallel lists."""
    lists = (unescape_isx(bag.get(attribute, "")).split("\xa0") for attribute in _PACKED_BAG)
    for texts in zip_longest(*lists):
        yield line_of(bag), {field: text for field, text in zip(_PACKED_BAG.values(), texts, strict=True) if text}


def _call(call: Node, fields: Fields, collections: defaultdict[str, list[Item]]) -> None:
    routine, context = unescape_isx(call.get("functionName", "")), call.get("callContext", "")
    if not context and fields.get("StageType") != "CRoutineActivity":
        context = "Before"  # XMI leaves out an attribute that has its default.
    arguments = [_named_value(value, "Description") for value in call.iterchildren("has_ParameterVal")]
    if context in ("Before", "After"):
        text = "\\".join([routine, *[argument["Description"] for _, argument in arguments[:1]]])
        collections["Properties"].append((line_of(call), {"Name": f"{context}Subr", "Value": text}))
    elif fields.get("StageType") == "CRoutineActivity":
        fields.setdefault("CatalogueName", routine)
        collections["ParameterValues"] += arguments


def _stage(element: Node) -> Record:
    fields = all_fields(element)
    return Record(line_of(element), fields, dict(_collections(element, fields)))


def _pin(element: Node, links: dict[str, Node]) -> Record:
    fields = all_fields(element)
    collections = _collections(element, fields)
    reference, usage = _PINS[str(element.tag)]
    link = links.get(element.get(reference, ""))
    if link is None:
        return Record(line_of(element), fields, dict(collections))
    fields["Name"] = unescape_isx(link.get("name", ""))
    for child in link.iterchildren("has_ParameterVal", "has_FilterConstraint"):
        if child.get("usage", "Out") != usage:
            continue
        if child.tag == "has_ParameterVal":
            collections["Properties"].append(_named_value(child, "Value"))
        else:
            name, text = "Constraint" if usage == "Out" else "Condition", child.get("filterExpression", "")
            collections["Properties"].append((line_of(child), {"Name": name, "Value": unescape_isx(text)}))
    columns = column_rows(link_columns(link)) if usage == "Out" else ()
    return Record(line_of(link), fields, dict(collections), columns=columns)


def _view(view: Node) -> Iterator[Record]:
    shapes = list(view.iterchildren("has_DSDesignViewStageSDO"))
    fields = all_fields(view) | {"OLEType": VIEW}
    if shapes:  # Otherwise the view has these lists itself.
        for name, attribute in zip(("StageList", *GEOMETRY), ("stageID", *_SHAPE), strict=True):
            fields[name] = "|".join(shape.get(attribute, "") for shape in shapes)
    yield Record(line_of(view), fields)
    for note in view.iterchildren("has_DSCanvasAnnotation"):
        yield Record(line_of(note), all_fields(note) | {"OLEType": ANNOTATION})
