"""Which tables and compounds apply to each part of a flow, and reading a part by them."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from dsmigrate.formats.legacy.secrecy import guard_property
from dsmigrate.formats.nextgen import stage_tables
from dsmigrate.formats.nextgen.compounds import AGGREGATIONS, PARTITIONING, RECORD_FORMAT
from dsmigrate.formats.nextgen.connector_tables import CONNECTORS, OTHER_DETAILS, PLATFORM, REJECTS
from dsmigrate.formats.nextgen.document import Document, Json, string
from dsmigrate.formats.nextgen.rejects import reject_choices
from dsmigrate.formats.nextgen.tables import Compound, Found, Table
from dsmigrate.model import Owner, Properties

NOT_PROPERTIES = frozenset(
    # What the model holds elsewhere.
    """valueDerivation lookupDerivation StageVariables LoopVariables LoopWhile is_reject_output external_parameters
    input_count output_count subroutines has_reject_output
    """.split()
    # The canvas's own state, and its copies of the design.
    + """inputcolProperties outputcolProperties deletedInputColumns InputlinkOrderingList OutputlinkOrderingList
    inputName outputName isInputLink enableFlowAcpControl enableSchemalessDesign outputAcpShouldHide flow_dirty
    currentOutputLinkType db2InstanceSelect db2NameSelect node_count node_number allow_column_mapping
    sortInstructions sortInstructionsText stageDescription runtimecolumnpropagation parameterSetListRuntime
    additionalPropertiesSet_option
    """.split()
    + ["\0", ""]
)
UNSTATED = {
    "execmode": ("default_par", "default_seq"),
    "combinability": ("auto",),
    "preserve": (-1, -2, -3),
    "buf_mode": ("default",),
    "collation_sequence": ("OFF",),
    "nls_locale": ("OFF",),
    "part_type": ("auto",),
    "BlockSizeSelectedType": ("systemSelected",),
}
"""Defaults that a legacy export shows by leaving the property out."""
_CANVAS_SWITCH = re.compile(r"(?:show|hide)[A-Z_]").match


class Mapping:
    def __init__(self, table: Table, compounds: tuple[Compound, ...] = ()) -> None:
        self.table, self.compounds = table, compounds
        self._not_in_table = NOT_PROPERTIES.union(*(compound.nextgen for compound in compounds))
        self.compound_of = lru_cache(maxsize=256)(self._compound_of)

    def read(self, part: Json) -> list[Found]:
        found = [it for compound in self.compounds for it in compound.read(part)]
        for name, value in part.items():
            if name not in self._not_in_table and value not in UNSTATED.get(name, ()) and not _CANVAS_SWITCH(name):
                found += self.table.read(name, value)
        return found

    def knows(self, key: str) -> bool:
        return bool(self.table.row(key) or self.compound_of(key))

    def _compound_of(self, key: str) -> Compound | None:
        return next((compound for compound in self.compounds if compound.legacy.fullmatch(key)), None)

    def write(self, texts: dict[str, str]) -> Json:
        part: Json = {}
        for key, text in texts.items():
            if not self.compound_of(key):
                self.table.write(part, key, text)
        for compound in self.compounds:
            part |= compound.write(texts)
        return part


PLAIN = Mapping(Table())
JOB = Mapping(Table(stage_tables.JOB))


@cache
def of_stage(op: str) -> Mapping:
    own = stage_tables.STAGES.get(op) or stage_tables.OTHER_STAGES.get(op, "")
    return Mapping(Table(own, stage_tables.STAGE), (AGGREGATIONS,) if op == "PxAggregator" else ())


@cache
def of_input(op: str) -> Mapping:
    return Mapping(Table(stage_tables.INPUTS.get(op, ""), stage_tables.INPUT), (PARTITIONING, *_layout(op)))


@cache
def of_output(op: str) -> Mapping:
    if op in CONNECTORS:
        return Mapping(Table(REJECTS, stage_tables.OUTPUT), (reject_choices(op),))
    return Mapping(Table(stage_tables.OUTPUTS.get(op, ""), stage_tables.OUTPUT), _layout(op))


def _layout(op: str) -> tuple[Compound, ...]:
    return (RECORD_FORMAT,) if op in stage_tables.WITH_RECORD_FORMAT else ()


def _below(prefix: str, rows: str) -> str:
    return "\n".join(prefix + row.strip() for row in re.split("[,\n]", rows) if row.strip())


@cache
def of_connector(op: str) -> Mapping:
    """A connector's usage and the details of its connection, which a connection asset holds alone."""
    connector = CONNECTORS.get(op, PLATFORM)
    others = ",".join(f"{name} = {name}" for name in OTHER_DETAILS.split())
    details = _below("Connection/", f"{connector.details}, {others}")
    return Mapping(Table(_below("Usage/", connector.usage), details, spell=connector.spell))


class Part(NamedTuple):
    """An object of a document, and the mapping that it is read by."""

    values: Json
    mapping: Mapping


def found_in(*parts: Part) -> list[tuple[Found, Json]]:
    return [(found, values) for values, mapping in parts for found in mapping.read(values)]


def properties_of(
    document: Document, owner: Owner, line: int, values: Iterable[tuple[Found, Json]], step: str = "properties"
) -> Properties:
    texts, origins = {}, {}
    for (key, text, steps), part in values:
        if text:
            texts[key] = guard_property(key, string(text))
            origins[key] = part, steps
    return Properties(owner, texts, lambda key: document.line(*origins[key], line) if key in origins else line, (step,))
