"""The assets that an export holds."""

from enum import StrEnum

from attrs import field, frozen

from dsmigrate.model.caching import Caching, cached_property
from dsmigrate.model.columns import Column
from dsmigrate.model.kinds import Engine, Generation, Kind
from dsmigrate.model.links import Link
from dsmigrate.model.parameters import Parameter, ValueSet
from dsmigrate.model.places import Element, Value
from dsmigrate.model.properties import Properties
from dsmigrate.model.stages import Annotation, Stage


def asset_id(project: str, kind: Kind, name: str) -> str:
    return f"{project}/{kind}/{name}"


class WithParameters(Caching):
    parameters: tuple[Parameter, ...]

    def parameter(self, name: str) -> Parameter | None:
        """The first of that name."""
        return self._parameters_by_name.get(name) if self.parameters else None

    @cached_property
    def _parameters_by_name(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in reversed(self.parameters)}


@frozen(kw_only=True)
class Asset(Element, WithParameters):
    kind: Kind
    project: str
    properties: Properties
    folder: str = ""
    """As in `Jobs/Finance`."""
    description: str = ""
    long_description: str = ""
    parameters: tuple[Parameter, ...] = ()
    generation: Generation = Generation.LEGACY
    version: str = field(default="", eq=False)
    """The version of DataStage that made the export, if it says."""
    gaps: tuple[Value, ...] = ()
    """The parts that could not be read, each with the cause as its text."""

    @property
    def id(self) -> str:
        return asset_id(self.project, self.kind, self.name)


@frozen
class Subroutine:
    when: str
    """`before` or `after`."""
    routine: Value
    argument: Value

    @property
    def name(self) -> str:
        return self.routine.text.strip().removeprefix("DSU.")


def subroutines(properties: Properties) -> list[Subroutine]:
    """The before and after subroutines of a job, or of a server stage."""
    found = []
    for when, key in (("before", "BeforeSubr"), ("after", "AfterSubr")):
        if key in properties.texts and properties.text(key):
            found.append(Subroutine(when, properties.value(key), properties.value(f"{key}/argument")))
    return found


@frozen(kw_only=True)
class Job(Asset):
    """Anything with a canvas: a job, sequence, container, flow or pipeline. Local containers' stages are included."""

    engine: Engine
    stages: tuple[Stage, ...] = ()
    links: tuple[Link, ...] = ()
    annotations: tuple[Annotation, ...] = ()

    @cached_property
    def by_id(self) -> dict[str, Stage]:
        return {stage.id: stage for stage in self.stages}

    def stages_of[View: Stage](self, view: type[View]) -> list[View]:
        return [stage for stage in self.stages if isinstance(stage, view)]

    def source(self, link: Link) -> Stage | None:
        """None at a container's boundary."""
        return self.by_id.get(link.source.stage_id)

    def target(self, link: Link) -> Stage | None:
        return self.by_id.get(link.target.stage_id)

    @cached_property
    def all_properties(self) -> list[Properties]:
        found = [self.properties, *[stage.properties for stage in self.stages]]
        for link in self.links:
            found += link.source.properties, link.target.properties
        return found

    def properties_containing(self, fragment: str) -> list[Value]:
        return [each.value(key) for each in self.all_properties for key, text in each.texts.items() if fragment in text]

    @cached_property
    def expressions(self) -> list[Value]:
        return [value for stage in self.stages for value in stage.expressions()]

    @cached_property
    def parameterised(self) -> list[Value]:
        """The properties, and the arguments to containers, that hold a `#name#`."""
        values = self.properties_containing("#")
        if self.engine is not Engine.SEQUENCE:
            values += [argument for stage in self.stages for argument in stage.arguments]
        expressions = {value.address for value in self.expressions if "#" in value.text}
        return [v for v in values if v.name != "JobControlCode" and v.references and v.address not in expressions]

    @property
    def subroutines(self) -> list[Subroutine]:
        return subroutines(self.properties)

    @property
    def job_control(self) -> Value | None:
        """Hand-written job control BASIC. The code generated for a sequence is not part of the model."""
        return self.properties.first("JobControlCode")

    @property
    def is_multi_instance(self) -> bool:
        return self.properties.flag("AllowMultipleInvocations")

    @property
    def sequence_options(self) -> list[str]:
        """Any of `handleaborts`, `checkpoints`, `logjoberrors` and `logjobreports`."""
        return self.properties.text("JobSeqCodeGenOpts").replace(",", " ").split()


@frozen(kw_only=True)
class ParameterSet(Asset):
    value_sets: tuple[ValueSet, ...] = ()


class RoutineType(StrEnum):
    FUNCTION = "function"
    SUBROUTINE = "subroutine"
    PARALLEL = "parallel"
    OTHER = "other"


@frozen(kw_only=True)
class Routine(Asset):
    type: RoutineType
    arguments: tuple[str, ...] = ()

    @property
    def source(self) -> Value:
        return self.properties.value("Source")

    @property
    def library(self) -> str:
        """The object file or shared library of a parallel routine."""
        return self.properties.text("LibraryPath")


@frozen(kw_only=True)
class DataConnection(Asset):
    """A legacy data connection or a NextGen connection. Its details are under `Connection/`, as in a connector."""

    stage_type: str


@frozen(kw_only=True)
class TableDefinition(Asset):
    columns: tuple[Column, ...] = ()


@frozen(kw_only=True)
class StageType(Asset):
    @property
    def operator(self) -> str:
        return self.properties.text("RunProg", self.name)

    @property
    def is_from_vendor(self) -> bool:
        """It came with the product or one of its packs."""
        return any(vendor in self.properties.text("Vendor") for vendor in ("IBM", "Ascential", "Ardent", "Informix"))


@frozen
class ProjectDefaults(Element):
    """A DSParams file. Its `parameters` are named as jobs name them, with `$`; one with no value has no default."""

    parameters: tuple[Parameter, ...]
    settings: dict[str, str] = field(hash=False)
    """The rest, as `section/key`."""
