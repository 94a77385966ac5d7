"""What would stop a flow from compiling: wrong numbers of links, missing properties and columns that are not there."""

from collections.abc import Iterator

from dsmigrate.formats.nextgen.compounds import SORTED_BY_KEYS
from dsmigrate.formats.nextgen.connector_tables import CONNECTORS
from dsmigrate.formats.nextgen.flows import CONTAINER_CALL
from dsmigrate.formats.nextgen.writer import is_plain_mapping
from dsmigrate.model import Job, Link, LinkType, Stage

MANY = 1 << 16
LINKS = {
    "CTransformerStage": (1, 1, 1, MANY),
    "PxLookup": (2, MANY, 1, 1),
    "PxJoin": (2, MANY, 1, 1),
    "PxMerge": (2, MANY, 1, MANY),
    "PxFunnel": (2, MANY, 1, 1),
    "PxChangeCapture": (2, 2, 1, 1),
    "PxCopy": (1, 1, 0, MANY),
    "PxPeek": (1, 1, 0, MANY),
    "PxFilter": (1, 1, 1, MANY),
    "PxSample": (1, 1, 1, MANY),
    "PxRowGenerator": (0, 0, 1, 1),
    **dict.fromkeys(["PxSurrogateKeyGeneratorN", "PxSequentialFile", "PxDataSet", "PxFileSet"], (0, 1, 0, 1)),
    **dict.fromkeys(CONNECTORS, (0, MANY, 0, 1)),
    CONTAINER_CALL: (0, MANY, 0, MANY),
}
"""The least and most inputs, then outputs other than rejects. Any other stage has one of each."""
COLLECTORS = ("ordered", "sortmerge", "roundrobin_coll")
METHODS = ("auto", "hash", "modulus", *SORTED_BY_KEYS, *COLLECTORS)
NEEDED = {
    "PxSequentialFile": ("file[0]", "file [0]", "filepattern", "filepattern[0]"),
    "PxDataSet": ("dataset",),
    "PxFileSet": ("fileset",),
    "PxSurrogateKeyGeneratorN": ("sk_id",),
    "PxFilter": ("where[0]",),
    **dict.fromkeys(["PxJoin", "PxMerge", "PxSort", "PxRemDup"], ("key[0]",)),
}
"""The stage or one of its links must have one of these."""


def faults_of(job: Job) -> Iterator[str]:
    for stage in job.stages:
        faults = (*_link_faults(stage), *_partitioning_faults(stage), *_reference_faults(stage))
        yield from (f"stage {stage.name} {fault}" for fault in faults)


def _link_faults(stage: Stage) -> Iterator[str]:
    least_in, most_in, least_out, most_out = LINKS.get(stage.type, (1, 1, 1, 1))
    inputs, outputs = len(stage.inputs), sum(link.type is not LinkType.REJECT for link in stage.outputs)
    if not stage.inputs and not stage.outputs and stage.type not in ("PxSurrogateKeyGeneratorN", CONTAINER_CALL):
        yield "has no links"
    elif not (least_in <= inputs <= most_in and least_out <= outputs <= most_out):
        yield f"has {inputs} input and {outputs} output links, which IBM's SDK does not allow for its type"
    elif stage.type in CONNECTORS and (inputs > 1 or (inputs and outputs)):
        yield "has settings for each of several links, whose NextGen form is not known"
    elif least_out and all(link.type is not LinkType.STREAM for link in stage.outputs):
        yield "feeds only a Lookup's reference link, which does not pass IBM's SDK: put a Copy stage on that link"
    elif "ContainerName" in stage.properties.texts and not _pairs_links(stage):
        yield "passes several links one way to a shared container, and the export does not say how they pair"
    elif (needed := NEEDED.get(stage.type)) and not any(it.first(*needed) for it in stage.all_properties):
        yield f"lacks its {needed[0].partition('[')[0]}"


def _pairs_links(call: Stage) -> bool:
    sides = [link.target for link in call.inputs], [link.source for link in call.outputs]
    return all(len(ends) < 2 or all(end.properties.text("PartnerLink") for end in ends) for ends in sides)


def _partitioning_faults(stage: Stage) -> Iterator[str]:
    mode = stage.properties.text("APT/Execmode", "seq" if stage.type == "PxSequentialFile" else "par")
    for link in stage.inputs:
        method = link.partitioning.method
        if method not in METHODS:
            yield f"partitions link {link.name} by {method}, which has no known NextGen form"
        elif mode == "seq" and method not in ("auto", *COLLECTORS):
            yield f"runs sequentially, yet partitions link {link.name} by {method}, which IBM's SDK refuses"
        elif method == "modulus" and not link.sort_keys:
            yield f"partitions link {link.name} by modulus without a sort, which does not pass IBM's SDK"
        elif link.sort_keys and method == "auto" and mode != "seq":
            yield f"sorts link {link.name} with auto partitioning, which IBM's SDK refuses: use a Sort stage"


def _lacks(link: Link, column: str) -> bool:
    """With column propagation, or a parameter for a name, only a run can tell."""
    return "#" not in column and not link.propagates_columns and column.partition(".")[0] not in link.by_name


def _reference_faults(stage: Stage) -> Iterator[str]:
    keys = [stage.properties.text(key) for key in stage.properties.repeats("key")]
    for link in stage.inputs:
        named = dict.fromkeys([*keys, *link.partitioning.keys, *(key.name for key in link.sort_keys)])
        yield from (f"has the key {name}, which link {link.name} lacks" for name in named if _lacks(link, name))
    inputs = {link.name: link for link in stage.inputs}
    for link in stage.outputs if inputs else ():
        for column in link.columns:
            origin, _, name = column.derivation.strip().partition(".")
            if origin in inputs and _lacks(inputs[origin], name) and is_plain_mapping(stage, f"{origin}.{name}"):
                yield f"maps {link.name}.{column.name} from {origin}.{name}, which is not there"
