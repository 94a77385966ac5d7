"""A file's path uses none of the parameters that are set aside for its kind of stage.

## Why it matters
When each kind of file takes its directory from an agreed parameter, one change moves them all, and a new environment
needs only a short list of values.

## What to do
Begin the path with one of the agreed parameters. List yours in the option `parameters`; until then, any parameter is
accepted.
"""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from attrs import frozen

from dsmigrate.model import Finding, Job, RuleSet
from dsmigrate.model.views.files import FileStage
from dsmigrate.rules import option, rule

_STAGE_TYPES = ("PxSequentialFile", "PxDataSet", "PxFileSet", "PxLookupFileSet", "PxCFF", "CSeqFileStage")


@frozen
class Options:
    parameters: dict[str, tuple[str, ...]] = option(
        dict.fromkeys(_STAGE_TYPES, ("*",)),
        help="For each stage type, the names of which a path must use one, such as `Paths.Landing`. `*` is a wildcard.",
    )


@rule(RuleSet.STYLE, mettleci=["File reference missing required parameter"])
def check(stage: FileStage, job: Job, options: Options) -> Iterator[Finding[None]]:
    wanted = options.parameters.get(stage.type)
    if not wanted:
        return
    for file in stage.files:
        names = file.value.references + (file.directory.references if file.directory else [])
        if not names or not any(fnmatchcase(name, pattern.strip("#")) for name in names for pattern in wanted):
            expected = "a parameter" if "*" in wanted else " or ".join(wanted)
            yield Finding(file.value, f"the path {file.value.text.strip()} of {stage.name} does not use {expected}")
