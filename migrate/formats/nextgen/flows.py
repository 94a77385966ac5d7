"""A flow or subflow, as a parallel job."""

import re
from collections.abc import Iterator

from dsmigrate.formats.legacy.items import guard_default
from dsmigrate.formats.nextgen import mapping
from dsmigrate.formats.nextgen.canvas import Canvas, Ends, box, label
from dsmigrate.formats.nextgen.columns import read_columns, read_variables
from dsmigrate.formats.nextgen.document import Json, at, members, string, text_of
from dsmigrate.formats.nextgen.mapping import Part, found_in, properties_of
from dsmigrate.formats.nextgen.parameters import read_parameters, read_set_references
from dsmigrate.formats.nextgen.tables import Found
from dsmigrate.model import Link, LinkType, Parameter, Port, Properties, Stage, Value, view_of
from dsmigrate.model.caching import cached_property
from dsmigrate.model.secrets import mask_prose
from dsmigrate.model.views.databases import Connector

CONTAINER_CALL = "CContainerStage"
LINK_TYPES = {"PRIMARY": LinkType.STREAM, "REFERENCE": LinkType.REFERENCE, "REJECT": LinkType.REJECT}
SUBROUTINES = {"BEFORE": "BeforeSubr", "AFTER": "AfterSubr"}
OWN_CONNECTIONS = ("local", "app_defined")
WITH_TWO_VOCABULARIES = ("JDBCConnectorPX", "SnowflakeConnectorPX")
_SUBFLOW_ID = re.compile(r"/subflows/([^/?]+)|$")


def is_boundary(node: Json) -> bool:
    return not node.get("op") and "subflow_ref" not in node


def stage_parts(node: Json) -> list[Part]:
    op, usage = node.get("op") or "", at(node, "connection", "properties")
    parts = [Part(at(node, "parameters"), mapping.of_stage(op))]
    if node.get("connection"):
        is_platform = op in WITH_TWO_VOCABULARIES and not usage.get("_use_datastage", True)
        parts.append(Part(usage, mapping.of_connector("" if is_platform else op)))
    return parts


def port_part(ends: Ends, side: str) -> Part:
    if side == "source":
        return Part(at(ends.output, "parameters"), mapping.of_output(ends.source.get("op") or ""))
    return Part(at(ends.input, "parameters"), mapping.of_input(ends.target.get("op") or ""))


class Flow(Canvas):
    @cached_property
    def schemas(self) -> dict[str, Json]:
        return {schema["id"]: schema for schema in self.root.get("schemas") or ()}

    def fields(self, ends: Ends) -> list[Json]:
        references = [port["schema_ref"] for port in (ends.output, ends.input) if port.get("schema_ref")]
        schema = next((self.schemas[key] for key in references if key in self.schemas), None)
        is_container = "subflow_ref" in ends.source or "subflow_ref" in ends.target  # Genuine ones can lack it.
        if references and schema is None and not is_container:
            self.gap(ends.link, f"the columns of a link into {label(ends.target)} are not in the document")
        return (schema or {}).get("fields") or []

    def link(self, key: str, ends: Ends) -> Link:
        name, line = string(ends.link.get("link_name") or ""), self.document.line(ends.link)
        owners = self.link_owners(key, name)
        source, target = (
            Port(
                node["id"],
                (self.container(node) if is_boundary(node) else "") or label(node),
                properties_of(self.document, owner, line, found_in(port_part(ends, side)), side),
            )
            for node, owner, side in zip((ends.source, ends.target), owners, ("source", "target"), strict=True)
        )
        output, input = at(ends.output, "parameters"), at(ends.input, "parameters")
        columns = read_columns(self.document, self.fields(ends), owners[0], output, input)
        kind = LINK_TYPES.get(ends.link.get("type_attr", ""), LinkType.STREAM)
        return Link(owners[0], line, name, key, kind, source, target, columns)

    def stages(self, node: Json, inputs: tuple[Link, ...], outputs: tuple[Link, ...]) -> Iterator[Stage]:
        if is_boundary(node):
            return
        owner, line, look = self.stage_owner(node), self.document.line(node), at(node, "app_data", "ui_data")
        stage_type, parameters = string(node.get("op") or CONTAINER_CALL), at(node, "parameters")
        found, view = found_in(*stage_parts(node)), view_of(stage_type)
        if connection := node.get("connection"):
            view = Connector if view is Stage else view
            if connection.get("ref") not in OWN_CONNECTIONS:
                found.append((Found("DataConnection", connection.get("name") or "", ["name"]), connection))
        if "subflow_ref" in node and not self.is_local(node):
            found.append((Found("ContainerName", self._subflow(node), ["subflow_ref"]), node))
        passed = at(parameters, "external_parameters")
        arguments = (
            Value(owner, self.document.line(passed, [key]), key, guard_default(key, text_of(text)), ("arguments", key))
            for key, text in members(passed)
        )
        yield view(
            owner,
            line,
            label(node),
            node["id"],
            stage_type,
            properties_of(self.document, owner, line, found),
            inputs,
            outputs,
            tuple(read_variables(self.document, parameters, owner)),
            tuple(arguments),
            mask_prose(node.get("description") or look.get("description") or parameters.get("stageDescription") or ""),
            box(look),
            self.container(node),
        )

    def _subflow(self, node: Json) -> str:
        reference = node["subflow_ref"]
        asset_id = _SUBFLOW_ID.findall(reference.get("url") or "")[0]
        known = reference.get("name") or self.name_of(asset_id) or self.name_of(reference.get("pipeline_id_ref"))
        return known or label(node)

    def job_parts(self) -> list[Part]:
        return [Part(at(holder, "app_data", "datastage"), mapping.JOB) for holder in (self.top, self.root)]

    def job_values(self) -> Iterator[tuple[Found, Json]]:
        yield from (pair for pair in found_in(*self.job_parts()) if pair[0].key != "version")
        for subroutines in (at(part.values, "subroutines") for part in self.job_parts()):
            for call in subroutines.get("function_calls") or ():
                key, name = SUBROUTINES[call["call_context"].upper()], call.get("function_name")
                if name and name.lower().strip("()") != "none":
                    yield Found(key, f"DSU.{name}", ["function_name"]), call
                    yield Found(f"{key}/argument", text_of(call.get("input_value")), ["input_value"]), call
            if subroutines.get(switch := "run_after_routine_if_job_success"):
                yield Found("ControlAfterSubr", "1", [switch]), subroutines

    def properties(self) -> Properties:
        return properties_of(self.document, self.owner, self.document.line(self.top), self.job_values())

    def parameters(self) -> Iterator[Parameter]:
        own = at(self.root, "parameters").get("local_parameters") or ()
        yield from read_parameters(self.document, own, self.owner)
        yield from read_set_references(self.document, self.root.get("external_paramsets") or (), self.owner)
