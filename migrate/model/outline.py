"""An asset's design as plain nested data: what addresses point into, and what diffs compare.

Secrets in it are still `Secret`s, so they compare and print in their masked form.
"""

from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter
from typing import Any

from dsmigrate.model.assets import Asset, DataConnection, Job, ParameterSet, Routine, TableDefinition
from dsmigrate.model.links import Link
from dsmigrate.model.places import Element
from dsmigrate.model.stages import Stage

Outline = dict[str, Any]


def outline(asset: Asset) -> Outline:
    design: Outline = {
        "name": asset.name,
        "kind": asset.kind,
        "folder": asset.folder,
        "description": asset.description,
        "long_description": asset.long_description,
        "properties": dict(asset.properties.texts),
        "parameters": _by_name(asset.parameters),
    }
    match asset:
        case Job():
            design["stages"] = {stage.id: _stage(stage) for stage in asset.stages}
            design["links"] = {link.id: _link(link) for link in asset.links}
            design["annotations"] = {note.name: {"text": note.text} for note in asset.annotations}
        case ParameterSet():
            design["value_sets"] = {values.name: dict(values.texts) for values in asset.value_sets}
        case Routine():
            design |= {"type": asset.type, "arguments": list(asset.arguments)}
        case DataConnection():
            design["stage_type"] = asset.stage_type
        case TableDefinition():
            design["columns"] = _by_name(asset.columns)
    return design


def _by_name(elements: Iterable[Element]) -> Outline:
    """A name that repeats, as subrecords allow, is numbered from its second use."""
    named: Outline = {}
    for position, element in enumerate(elements):
        kind: type = type(element)
        name, (keys, values) = element.name, _own_fields(kind)
        named[f"{name}[{position}]" if name in named else name] = dict(zip(keys, values(element), strict=True))
    return named


@cache
def _own_fields(kind: Any) -> tuple[tuple[str, ...], Callable[[Element], tuple[object, ...]]]:
    keys = kind.__match_args__[len(Element.__match_args__) :]
    return keys, attrgetter(*keys)


def _stage(stage: Stage) -> Outline:
    variables = _by_name(stage.variables) if stage.variables else {}
    for fields in variables.values():
        fields |= {"expression": fields["expression"].text, "initial": fields["initial"].text}
    return {
        "name": stage.name,
        "type": stage.type,
        "container": stage.container,
        "description": stage.description,
        "properties": dict(stage.properties.texts),
        "inputs": [link.name for link in stage.inputs],
        "outputs": [link.name for link in stage.outputs],
        "variables": variables,
        "arguments": {argument.name: argument.text for argument in stage.arguments},
    }


def _link(link: Link) -> Outline:
    return {
        "name": link.name,
        "type": link.type,
        "from": link.source.stage_id,
        "to": link.target.stage_id,
        "source": dict(link.source.properties.texts),
        "target": dict(link.target.properties.texts),
        "columns": _by_name(link.columns),
    }
