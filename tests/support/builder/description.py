"""Assets as plain data, in legacy vocabulary. The constructors make these and the writers read them."""

from dataclasses import dataclass, field

TRANSFORMERS = ("CTransformerStage", "PxSVTransformer")
CONTAINER_INPUT, CONTAINER_OUTPUT = "ID_PALETTEINPUT", "ID_PALETTEOUTPUT"


@dataclass(frozen=True)
class Options:
    """How an export is written. A writer ignores what its format lacks."""

    name: str = "export"  # of the file, without its extension
    project: str = "dstage1"
    host: str = "ENGINE1"
    version: str = "11.7"  # below 8, a DSX takes the 7.5 form
    date: str = "2024-06-03"  # of the export
    newline: str = "\r\n"
    encoding: str = "cp1252"
    character_set: str = "CP1252"  # what the header claims
    executables: bool = False
    generated_code: bool = True  # OrchestrateCode and TrxGenCode; a sequence always has its BASIC
    shuffle: int | None = None  # a seed: reorders the records of each job
    packed: bool = False  # ISX columns as three attributes of the link

    @property
    def is_version_7(self):
        return self.version.startswith("7")


@dataclass(frozen=True)
class Column:
    """A column, or a stage or loop variable."""

    name: str
    type: str | None = None  # None until it is taken from the input column of this name
    length: int = 0
    scale: int = 0
    nullable: bool = False
    key: bool = False
    unicode: bool = False
    derivation: str = ""
    lookup_key: str = ""
    initial: str = ""
    description: str = ""


@dataclass(frozen=True)
class Pin:
    """Raw settings of one end of a link. `xml` joins the connector properties of the pin's stage."""

    properties: dict = field(default_factory=dict)
    metabag: dict = field(default_factory=dict)
    fields: dict = field(default_factory=dict)
    xml: dict = field(default_factory=dict)

    def __or__(self, other):
        return Pin(**{name: mine | getattr(other, name) for name, mine in vars(self).items()})


class Chainable:
    """What `>>` joins."""

    def __rshift__(self, other):
        return Chain(self, other)

    def __rrshift__(self, other):
        return Chain(other, self)


@dataclass(frozen=True)
class Chain(Chainable):
    left: object
    right: object


@dataclass(frozen=True, eq=False)
class Stage(Chainable):
    """A stage, activity or container call. Stages are told apart by identity, so two can share a name."""

    name: str
    type: str
    record_type: str = "CCustomStage"
    properties: dict = field(default_factory=dict)  # a list repeats, of values or (value, {child: value})
    fields: dict = field(default_factory=dict)  # plain fields of the record
    metabag: dict = field(default_factory=dict)  # by name (owner APT), (owner, name) or (owner, name, condition)
    xml: dict = field(default_factory=dict)  # connector properties by path, such as Usage/TableName
    input: Pin = Pin()  # for every input pin
    output: Pin = Pin()
    maps_columns: bool = True  # whether its output columns have derivations
    variables: tuple[Column, ...] = ()
    loop_variables: tuple[Column, ...] = ()
    loop_while: str = ""
    arguments: dict = field(default_factory=dict)  # passed to a job, routine or shared container
    user_variables: dict = field(default_factory=dict)
    canvas: Canvas | None = None  # of a local container
    description: str = ""
    at: tuple[int, int] | None = None

    @property
    def is_boundary(self):
        return self.type in (CONTAINER_INPUT, CONTAINER_OUTPUT)


@dataclass(frozen=True, eq=False)
class Link(Chainable):
    name: str = ""
    columns: tuple[Column, ...] | None = None  # None until they flow from the source's inputs
    kind: str = "stream"  # stream, reference, reject, loop
    constraint: str = ""
    otherwise: bool = False
    abort_after: int = 0
    keys: dict | None = None  # lookup keys: reference column -> expression
    condition: str = ""
    on_miss: str = "fail"  # fail, continue, drop, reject
    on_unmet: str = "fail"
    duplicates: bool = False
    partition: str = ""  # same, entire, roundrobin, hash, modulus, range...
    partition_keys: tuple[str, ...] = ()
    sort: tuple[str, ...] = ()  # each a column, then any of: desc ci
    propagate: bool = False
    trigger: str = "unconditional"  # otherwise, ok, failed, warning, return_value, custom, user_status
    expression: str = ""  # of the trigger
    output: Pin = Pin()  # on the source stage
    input: Pin = Pin()  # on the target stage
    source: Stage | None = None
    target: Stage | None = None


@dataclass(frozen=True)
class Annotation:
    text: str
    at: tuple[int, int] | None = None
    size: tuple[int, int] = (480, 48)


@dataclass(frozen=True)
class Canvas:
    """A finished graph: every link has its name, ends and columns, and everything has its place."""

    stages: tuple[Stage, ...]
    links: tuple[Link, ...]
    positions: dict  # Stage -> (x, y)
    annotations: tuple[Annotation, ...]

    def inputs(self, stage):
        return [link for link in self.links if link.target is stage]

    def outputs(self, stage):
        return [link for link in self.links if link.source is stage]


@dataclass(frozen=True)
class Parameter:
    name: str
    default: str = ""
    type: str = "string"  # encrypted, integer, float, path, list, date, time, set
    choices: tuple[str, ...] = ()
    prompt: str = ""
    help: str = ""


@dataclass(frozen=True, kw_only=True)
class Asset:
    name: str
    category: str
    description: str = ""
    long_description: str = ""
    modified: str = "2024-03-18 09.30.00"
    fields: dict = field(default_factory=dict)  # raw fields of its (ROOT) record
    metabag: dict = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Job(Asset):
    """A job, sequence or shared container."""

    kind: str  # parallel, server, mainframe, sequence
    canvas: Canvas
    is_container: bool = False
    parameters: tuple[Parameter, ...] = ()
    before: tuple[str, str] | None = None  # subroutine and its input value
    after: tuple[str, str] | None = None
    control_code: str = ""
    multi_instance: bool = False
    propagate: bool = False
    sequence_options: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ParameterSet(Asset):
    parameters: tuple[Parameter, ...]
    value_sets: dict  # name -> {parameter: value}


@dataclass(frozen=True, kw_only=True)
class Routine(Asset):
    kind: str  # function, subroutine, parallel
    arguments: tuple[str, ...] = ()
    source: str = ""
    library: str = ""


@dataclass(frozen=True, kw_only=True)
class DataConnection(Asset):
    stage_type: str
    connection_string: str = ""
    user: str = ""
    password: str = ""
    properties: dict = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class TableDefinition(Asset):
    columns: tuple[Column, ...]


@dataclass(frozen=True, kw_only=True)
class StageType(Asset):
    operator: str


@dataclass(frozen=True)
class ProjectDefaults:
    """A DSParams file."""

    values: dict
