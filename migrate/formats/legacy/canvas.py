"""The stages, links and annotations of a job, from its records."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, repeat, starmap, zip_longest

from dsmigrate.formats.legacy.items import read_arguments, read_columns, read_variables
from dsmigrate.formats.legacy.properties import read_properties
from dsmigrate.formats.legacy.records import Record, number
from dsmigrate.model import Annotation, Box, Engine, Link, LinkType, Owner, Port, Stage, Value, view_of
from dsmigrate.model.secrets import mask_prose

VIEW, ANNOTATION, CONTAINER_CALL = "CContainerView", "CAnnotation", "CContainerStage"
UNATTACHED = "CUnattachedDst"
"""Stands at the loose end of a link."""
LINK_TYPES = {"2": LinkType.REFERENCE, "3": LinkType.REJECT, "4": LinkType.LOOP}
GEOMETRY = ("StageXPos", "StageYPos", "StageXSize", "StageYSize")
PIN_ENDINGS = ("Input", "Output", "Pin")
_NOT_DRAWN = Box(), ""


def _listed(record: Record, field: str) -> list[str]:
    text = record.fields.get(field, "")
    return [text] if text.isalnum() else [*filter(str.strip, text.split("|"))]


@lru_cache(maxsize=1024)
def _box(*sizes: str | None) -> Box:
    """Cached, as stages snap to a grid."""
    return Box(*[number(size) for size in sizes if size is not None])


class Canvas:
    """What does not join up is put in `gaps`, and the rest is still read."""

    def __init__(self, records: Iterable[Record], top_view: str, owner: Owner, engine: Engine) -> None:
        self.records = {record.fields.get("Identifier", ""): record for record in records}
        self.owner = owner
        self.engine = engine
        self.gaps: list[Value] = []
        self.stages: list[Stage] = []
        self.links: list[Link] = []
        self.annotations: list[Annotation] = []
        self._views = {key: r for key, r in self.records.items() if r.fields.get("OLEType") == VIEW}
        self._local_names = {v.fields.get("Name", key) for key, v in self._views.items() if key != top_view}
        self._drawn: dict[str, tuple[Box, str]] = {}
        self._link_at: dict[str, Link] = {}
        self._outputs: dict[str, list[Link]] = {}
        for key, view in self._views.items():
            self._read_view(view, "" if key == top_view else self._container_name(key, view))
        if top_view and top_view not in self._views:
            self._gap(self.records["ROOT"], f"its canvas {top_view} has no record")
        stages: dict[str, Record] = {}
        for key, record in self.records.items():
            record_type = record.fields.get("OLEType", "")
            if record_type == ANNOTATION:
                self._read_annotation(key, record)
            elif "Partner" not in record.fields and self._is_stage(key, record, record_type):
                stages[key] = record
        self._ends = self._views | stages
        for key, record in self.records.items():
            if "OutputPins" in record.fields:
                for pin in _listed(record, "OutputPins"):
                    self._read_link(key, record, pin)
        for key, record in stages.items():
            self._read_stage(key, record)

    def _container_name(self, key: str, view: Record) -> str:
        """Stage `C3` stands for view `V3`. Its name comes first, since the model ties the two by that."""
        call = self.records.get(f"C{key[1:]}")
        return (call if call and "ContainerName" not in call.fields else view).fields.get("Name", key)

    def _gap(self, record: Record, cause: str) -> None:
        self.gaps.append(Value(self.owner, record.line, record.fields.get("Name", ""), cause, ()))

    def _is_stage(self, key: str, record: Record, record_type: str) -> bool:
        if key == "ROOT" or record_type == VIEW or record_type.endswith(PIN_ENDINGS):
            return False
        return "StageType" in record.fields or key in self._drawn or record_type.endswith(("Stage", "Activity"))

    def _read_view(self, view: Record, container: str) -> None:
        geometry = [view.fields.get(field, "").split("|") for field in GEOMETRY]
        boxes = chain(starmap(_box, zip_longest(*geometry)), repeat(_box()))
        for shape, box in zip(_listed(view, "StageList"), boxes, strict=False):
            self._drawn[shape] = box, container
            if shape not in self.records and "A" not in shape:
                self._gap(view, f"the canvas shows stage {shape}, which has no record")

    def _read_link(self, stage_id: str, stage: Record, pin_id: str) -> None:
        stage_name = stage.fields.get("Name", stage_id)
        pin = self.records.get(pin_id)
        if pin is None:
            return self._gap(stage, f"stage {stage_name} lists pin {pin_id}, which has no record")
        if pin_id in self._link_at or stage_id not in self._ends:
            return self._gap(stage, f"{stage_name} lists pin {pin_id}, which cannot be its own")
        name = pin.fields.get("Name", "")
        target_id, _, target_pin_id = pin.fields.get("Partner", "").strip().partition("|")
        if not target_id:
            return None  # The Designer saves a link that is not yet attached.
        target = self.records.get(target_id)
        if target and not target_pin_id:  # Version 7.5 names only the stage.
            pins = (key for key in _listed(target, "InputPins") if key in self.records)
            target_pin_id = next((key for key in pins if self.records[key].fields.get("Name", "") == name), "")
        target_pin = self.records.get(target_pin_id)
        if target is not None and target_id not in self._ends and target.fields.get("OLEType") == UNATTACHED:
            return None
        if target is None or target_pin is None or target_id not in self._ends:
            return self._gap(pin, f"link {name} of stage {stage_name} leads to a stage or pin that has no record")
        target_name = target.fields.get("Name", target_id)
        file, member, address = self.owner.file, self.owner.member, ("links", pin_id)
        owner = Owner(file, member, address, stage_name, name)
        target_owner = Owner(file, member, address, target_name, name)
        link = Link(
            owner,
            pin.line,
            name,
            pin_id,
            LINK_TYPES.get(target_pin.fields.get("LinkType", ""), LinkType.STREAM),
            Port(stage_id, stage_name, read_properties(pin, owner, self.gaps, "source")),
            Port(target_id, target_name, read_properties(target_pin, target_owner, self.gaps, "target")),
            read_columns(pin if pin.columns else target_pin, owner),
        )
        self._link_at[pin_id] = self._link_at[target_pin_id] = link
        self._outputs.setdefault(stage_id, []).append(link)
        return self.links.append(link)

    def _read_stage(self, key: str, record: Record) -> None:
        fields = record.fields
        name, record_type = fields.get("Name", key), fields.get("OLEType", "")
        stage_type = CONTAINER_CALL if record_type == CONTAINER_CALL else fields.get("StageType", record_type)
        owner = Owner(self.owner.file, self.owner.member, ("stages", key), name)
        is_local = fields.get("ContainerName") in self._local_names
        inputs = []
        for pin in _listed(record, "InputPins"):
            if pin in self._link_at:
                inputs.append(self._link_at[pin])
            elif pin not in self.records or _listed(self.records[pin], "Partner"):
                self._gap(record, f"input {pin} of stage {name} comes from a stage or pin that has no record")
        box, container = self._drawn.get(key, _NOT_DRAWN)
        stage = view_of(stage_type)(
            owner,
            record.line,
            name,
            key,
            stage_type,
            read_properties(record, owner, self.gaps, ignored=("ContainerName",) if is_local else ()),
            tuple(inputs),
            tuple(self._outputs.get(key, ())),
            read_variables(record, owner),
            read_arguments(record, owner, self.engine) if "ParameterValues" in record.collections else (),
            mask_prose(fields["Description"]) if "Description" in fields else "",
            box,
            container,
        )
        self.stages.append(stage)

    def _read_annotation(self, key: str, record: Record) -> None:
        if text := record.fields.get("AnnotationText"):  # One without text shows the job's description.
            owner = self.owner.within("annotations", key)
            line = record.line_of("AnnotationText")
            self.annotations.append(Annotation(owner, line, key, mask_prose(text), *self._drawn.get(key, _NOT_DRAWN)))
