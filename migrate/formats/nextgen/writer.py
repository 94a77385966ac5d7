"""A parallel job or container, as a flow document. It writes what it is given; `review` decides what may be."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from dsmigrate.formats.nextgen import mapping
from dsmigrate.formats.nextgen.columns import write_field, write_variables
from dsmigrate.formats.nextgen.connector_tables import CONNECTORS, TARGET_DEFAULTS
from dsmigrate.formats.nextgen.document import Json, id_of
from dsmigrate.formats.nextgen.flows import CONTAINER_CALL, LINK_TYPES, SUBROUTINES, WITH_TWO_VOCABULARIES
from dsmigrate.formats.nextgen.parameters import write_parameter, write_set_reference
from dsmigrate.formats.nextgen.tables import Unconvertible
from dsmigrate.model import CONTAINERS, Box, Job, Link, LinkType, Port, Properties, Stage
from dsmigrate.model.secrets import reveal
from dsmigrate.model.views.databases import Connector
from dsmigrate.model.views.transformers import Transformer

SCHEMA = "https://api.dataplatform.ibm.com/schemas/common-pipeline/pipeline-flow/pipeline-flow-v3-schema.json"
RUNTIME = "pxOsh"
BINDINGS = frozenset({"PxSequentialFile", "PxDataSet", "PxFileSet", "PxRowGenerator"})
_CONNECTORS_OWN = ("Usage/", "Connection/", "DataConnection")
_GRAPHICS = "/data-intg/flows/graphics"
_TYPE_NAMES = {link_type: name for name, link_type in LINK_TYPES.items()}
_COLUMN = re.compile(r"([\w$#]+)\.[\w$#.]+")
_WORDS = re.compile(r""""[^"]*"|'[^']*'|([\w$]+(?:\.[\w$#]+)?)""")
SUBROUTINE_KEYS = re.compile(r"(?:Before|After)Subr(?:/argument)?|ControlAfterSubr")

Texts = dict[str, str]


def revealed(properties: Properties) -> Texts:
    return {key: reveal(text) for key, text in properties.texts.items()}


def envelope(name: str, graphs: list[Json], *, is_container: bool = False) -> Json:
    return {
        "doc_type": "subpipeline" if is_container else "pipeline",
        "version": "3.0",
        "json_schema": SCHEMA,
        "id": id_of("document", name),
        "primary_pipeline": graphs[0]["id"],
        "pipelines": graphs,
        "schemas": [],
    }


def expression_item(stage: Stage | None, column: str, expression: str) -> Json:
    """An expression, with the lists of the columns and variables that it reads."""
    words = dict.fromkeys(filter(None, _WORDS.findall(expression)))
    links = {link.name for link in stage.inputs} if stage else ()
    variables = {variable.name for variable in stage.variables} if stage else ()
    reads = {
        "sourceColumn": ";".join(word for word in words if "." in word and word.partition(".")[0] in links),
        "stageVars": ";".join(word for word in words if word in variables),
    }
    return {"columnName": column, "parsedExpression": expression} | {key: text for key, text in reads.items() if text}


def is_plain_mapping(stage: Stage | None, derivation: str) -> bool:
    found = _COLUMN.fullmatch(derivation)
    if found and isinstance(stage, Transformer):  # There, it could be a member of a parameter set.
        return any(link.name == found[1] for link in stage.inputs)
    return bool(found)


class ConnectorUse(NamedTuple):
    """What a connector stage does with its connection."""

    op: str
    texts: Texts
    is_target: bool
    has_rejects: bool

    @classmethod
    def of(cls, stage: Stage, texts: Texts) -> ConnectorUse:
        own = {key: text for key, text in texts.items() if key.startswith(_CONNECTORS_OWN)}
        return cls(stage.type, own, bool(stage.inputs), any(link.type is LinkType.REJECT for link in stage.outputs))

    def document(self, more: Texts) -> Json:
        texts = self.texts | more
        name = texts.pop("DataConnection", "")
        properties = mapping.of_connector(self.op).write(texts)
        if self.is_target:
            properties = TARGET_DEFAULTS.get(self.op, {}) | properties
        if self.has_rejects:
            properties["has_reject_output"] = True
        if self.op in WITH_TWO_VOCABULARIES:
            properties["_use_datastage"] = True
        reference: Json = {"ref": id_of("connection", name), "name": name} if name else {"ref": "local"}
        return reference | {"properties": properties}


class FlowWriter:
    def __init__(self, job: Job, texts_of: Callable[[Properties], Texts] = revealed) -> None:
        self.job = job
        self.texts_of = texts_of
        self.schemas: list[Json] = []
        self._ids = _distinct_ids(job)

    def document(self) -> Json:
        job = self.job
        local = [stage.name for stage in job.stages if self._is_local_container(stage)]
        graphs = [self._graph(container) for container in ("", *local)]
        if description := "\n\n".join(filter(None, map(reveal, (job.description, job.long_description)))):
            graphs[0]["description"] = description
        graphs[0]["app_data"]["datastage"] = self._settings()
        return envelope(job.name, graphs, is_container=job.kind in CONTAINERS) | {
            "schemas": self.schemas,
            "runtimes": [{"id": RUNTIME, "name": RUNTIME}],
            "parameters": {"local_parameters": [write_parameter(it) for it in job.parameters if not it.is_set]},
            "external_paramsets": [write_set_reference(it.name) for it in job.parameters if it.is_set],
            "app_data": {"datastage": {"version": "3.0.5"}},
        }

    def _settings(self) -> Json:
        texts = self.texts_of(self.job.properties)
        settings = mapping.JOB.write({key: text for key, text in texts.items() if not SUBROUTINE_KEYS.fullmatch(key)})
        calls = [
            {
                "call_context": context,
                "function_name": texts[key].strip().removeprefix("DSU."),
                "input_value": texts.get(f"{key}/argument", ""),
            }
            for context, key in SUBROUTINES.items()
            if texts.get(key, "").strip()
        ]
        if calls:
            on_success = texts.get("ControlAfterSubr") == "1"
            settings["subroutines"] = {"function_calls": calls, "run_after_routine_if_job_success": on_success}
        return {"runtime_column_propagation": "false"} | settings

    @staticmethod
    def _is_local_container(stage: Stage) -> bool:
        return stage.type == CONTAINER_CALL and "ContainerName" not in stage.properties.texts

    def _graph(self, container: str) -> Json:
        stages = [stage for stage in self.job.stages if stage.container == container]
        comments = [
            {"id": id_of(self.job.name, "comment", container, str(number)), "content": reveal(note.text)}
            | _position(note.box)
            | {"width": note.box.width, "height": note.box.height, "associated_id_refs": []}
            for number, note in enumerate(sorted(self.job.annotations, key=lambda it: (it.box.y, it.box.x, it.text)))
            if note.container == container
        ]
        stages.sort(key=lambda stage: stage.name)
        return {
            "id": id_of(self.job.name, "graph", container),
            "runtime_ref": RUNTIME,
            "nodes": [*map(self._node, stages), *(node for stage in stages for node in self._boundaries(stage))],
            "app_data": {"ui_data": {"comments": comments}},
        }

    def _node(self, stage: Stage) -> Json:
        texts = dict(self.texts_of(stage.properties))
        look = {"label": stage.name, "image": f"{_GRAPHICS}/palette/{stage.type}.svg"} | _position(stage.box)
        node: Json = {"id": self._ids[stage.id]}
        if stage.type == CONTAINER_CALL:
            node |= {"type": "super_node", "subflow_ref": self._subflow(stage, texts.pop("ContainerName", ""))}
            look["image"] = f"{_GRAPHICS}/flows/{'localsubflow' if self._is_local_container(stage) else 'subflow'}.svg"
        else:
            is_connector = isinstance(stage, Connector)
            node |= {
                "type": "binding" if is_connector or stage.type in BINDINGS else "execution_node",
                "op": stage.type,
            }
            if is_connector:
                node["connection"] = self.connection(stage)
                texts = {key: text for key, text in texts.items() if not key.startswith(_CONNECTORS_OWN)}
        if stage.description:
            node["description"] = reveal(stage.description)
        parameters = mapping.of_stage(stage.type).write(texts) | write_variables(stage.variables)
        if stage.type == CONTAINER_CALL:
            parameters["external_parameters"] = {value.name: reveal(value.text) for value in stage.arguments}
        inputs, outputs = _links_in_port_order(stage)
        ports = {
            "inputs": [self._input(link, stage) for link in inputs],
            "outputs": [self._output(link, stage) for link in outputs],
        }
        if self._is_local_container(stage):
            self._bind(stage, ports)
        order = {f"{side}_order": "|".join(port["id"] for port in ports[side]) for side in ports if ports[side]}
        return node | {
            **{side: listed for side, listed in ports.items() if listed},
            "parameters": parameters | {"input_count": len(stage.inputs), "output_count": len(stage.outputs)},
            "app_data": {"datastage": order, "ui_data": look},
        }

    def connection(self, stage: Stage) -> object:
        return ConnectorUse.of(stage, self.texts_of(stage.properties)).document({})

    def _subflow(self, stage: Stage, name: str) -> Json:
        if not name:
            return {"pipeline_id_ref": id_of(self.job.name, "graph", stage.name)}
        url = f"/data_intg/v3/data_intg_flows/subflows/{id_of('document', name)}"
        return {"name": name, "pipeline_id_ref": id_of(name, "graph", ""), "url": url}

    def _bind(self, call: Stage, ports: dict[str, list[Json]]) -> None:
        """Ties each link of a local container to the one that carries on within it."""
        within = [stage for stage in self.job.stages if stage.container == call.name]
        entries = [link for stage in within for link in stage.inputs if not self.job.source(link)]
        exits = [link for stage in within for link in stage.outputs if not self.job.target(link)]
        sides = (
            (ports["inputs"], [(link, link.target) for link in call.inputs], entries),
            (ports["outputs"], [(link, link.source) for link in call.outputs], exits),
        )
        for listed, outer, inner in sides:
            for port, (link, end) in zip(listed, outer, strict=True):
                name = end.properties.text("PartnerLink", link.name)
                partners = [it for it in inner if it.name == name or len(inner) == 1]
                if len(partners) != 1:
                    raise Unconvertible(f"link {link.name} matches no single link within container {call.name}")
                port["subflow_node_ref"] = self._id(partners[0], "boundary")

    def _boundaries(self, stage: Stage) -> Iterator[Json]:
        def node(link: Link, label: str, image: str, shift: int) -> Json:
            look = {"label": f"{label} {link.name}", "image": f"{_GRAPHICS}/palette/{image}.svg"}
            place = _position(Box(max(0, stage.box.x + shift), stage.box.y))
            return {"id": self._id(link, "boundary"), "type": "binding", "app_data": {"ui_data": look | place}}

        for link in stage.inputs:
            if not self.job.source(link):
                yield node(link, "Entry", "Input", -192) | {"outputs": [self._output(link, None)]}
        for link in stage.outputs:
            if not self.job.target(link):
                yield node(link, "Exit", "Output", 192) | {"inputs": [self._input(link, None)]}

    def _id(self, link: Link, part: str) -> str:
        return id_of(self._ids[link.id], part)

    def _port(self, link: Link, end: Port, side: str, table: mapping.Mapping) -> Json:
        return {
            "id": self._id(link, side),
            "schema_ref": self._id(link, "schema"),
            "parameters": table.write(self.texts_of(end.properties)),
            "app_data": {"ui_data": {"label": side}},
        }

    def _input(self, link: Link, stage: Stage | None) -> Json:
        port = self._port(link, link.target, "inPort", mapping.of_input(stage.type if stage else ""))
        keyed = (column for column in link.columns if column.lookup_key)
        if keys := [expression_item(stage, it.name, reveal(it.lookup_key)) | {"keyType": "0"} for it in keyed]:
            port["parameters"]["lookupDerivation"] = keys
        caption = {"id": link.name, "label": link.name, "position": "middle"}
        arrival: Json = {
            "id": self._ids[link.id],
            "link_name": link.name,
            "node_id_ref": self._ids[link.source.stage_id] if self.job.source(link) else self._id(link, "boundary"),
            "port_id_ref": self._id(link, "outPort"),
            "type_attr": _TYPE_NAMES[link.type],
            "app_data": {"ui_data": {"decorations": [caption]}},
        }
        ends = {"partner_link_in": link.target, "partner_link_out": link.source}
        if partners := {key: name for key, end in ends.items() if (name := end.properties.text("PartnerLink"))}:
            arrival["app_data"]["datastage"] = partners
        return port | {"links": [arrival]}

    def _output(self, link: Link, stage: Stage | None) -> Json:
        port = self._port(link, link.source, "outPort", mapping.of_output(stage.type if stage else ""))
        port["app_data"]["datastage"] = {"is_source_of_link": self._ids[link.id]}
        fields, derivations = [], []
        for column in link.columns:
            is_mapped = bool(column.derivation) and is_plain_mapping(stage, column.derivation.strip())
            fields.append(write_field(column, is_mapped=is_mapped))
            if column.derivation and not is_mapped:
                derivations.append(expression_item(stage, column.name, reveal(column.derivation)))
        self.schemas.append({"id": port["schema_ref"], "fields": fields})
        if derivations:
            port["parameters"]["valueDerivation"] = derivations
        if link.type is LinkType.REJECT:
            port["parameters"]["is_reject_output"] = True
        return port


def _links_in_port_order(stage: Stage) -> tuple[Sequence[Link], Sequence[Link]]:
    """A legacy Lookup may list its links in any order; IBM's tools put the primary ones first."""
    if stage.type != "PxLookup":
        return stage.inputs, stage.outputs
    inputs = sorted(stage.inputs, key=lambda link: link.type is LinkType.REFERENCE)
    return inputs, sorted(stage.outputs, key=lambda link: link.type is LinkType.REJECT)


def _position(box: Box) -> dict[str, Any]:
    return {"x_pos": box.x, "y_pos": box.y}


def _distinct_ids(job: Job) -> dict[str, str]:
    """From names, and numbered where a name repeats."""
    names = {stage.id: f"stage/{stage.container}/{stage.name}" for stage in job.stages}
    names |= {link.id: f"link/{link.source.stage}/{link.name}" for link in job.links}
    uses: dict[str, int] = {}
    ids = {}
    for key, name in names.items():
        uses[name] = uses.get(name, 0) + 1
        ids[key] = id_of(job.name, name, str(uses[name]))
    return ids


def write_connection(name: str, op: str, details: Texts, description: str = "") -> Json:
    """A connection asset holds every value as text."""
    values = mapping.of_connector(op).write(details)
    properties = {key: str(value).lower() if isinstance(value, bool) else value for key, value in values.items()}
    datasource_type = CONNECTORS[op].datasource_type if op in CONNECTORS else op
    connection = {"name": name, "datasource_type": datasource_type, "origin_country": "us", "properties": properties}
    return connection | ({"description": description} if description else {})
