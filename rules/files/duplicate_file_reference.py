"""Two stages of a flow name the same file.

## Why it matters
Two readers do the same work twice, and their layouts can drift apart. Two writers run at the same time and overwrite
each other's rows. Often a stage was copied and its path was never changed.

## What to do
Read the file once and split the rows with a Copy, or join the rows with a Funnel and write once. For a file that is
both read and written, see `source-is-target`.
"""

from collections.abc import Iterator

from dsmigrate.analysis.data_uses import Access, FileUse, Storage
from dsmigrate.analysis.files import repeated_files
from dsmigrate.model import Engine, Finding, Job, RuleSet
from dsmigrate.rules import rule


@rule(RuleSet.QUALITY, mettleci=["Duplicate file references"])
def check(job: Job) -> Iterator[Finding[None]]:
    for group in repeated_files(job):
        uses = {use.at.owner.stage or "": use for use in group if not _is_shared(use, job)}
        first, *others = sorted(uses) or [""]
        for name in others:
            verb, first_verb = ("reads" if uses[each].access is Access.READ else "writes" for each in (name, first))
            also = f"as {first} does" if verb == first_verb else f"which {first} {first_verb}"
            yield Finding(uses[name].at, f"{name} {verb} {uses[name].path}, {also}")


def _is_shared(use: FileUse, job: Job) -> bool:
    """Stages are meant to share a key file, and a server job reads a file back, or looks it up, by several stages."""
    return use.storage is Storage.KEY_FILE or (job.engine is Engine.SERVER and use.access is Access.READ)
