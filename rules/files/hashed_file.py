"""A job uses a hashed file, which NextGen does not have.

## Why it matters
Hashed files belong to the server engine. Their keys replace earlier rows, and a row can be looked up as soon as it is
written. How hard one is to replace depends on who uses it, so the finding says whether it is private to one job, shared
between jobs, or read and written at once.

## What to do
Replace a private file with a Lookup or a Data Set, removing duplicate keys first. Move a shared one to a database table
or a Lookup File Set, and convert its jobs together. Redesign one that is read and written at once, with stage variables
on sorted rows or with a database table.
"""

from collections.abc import Iterable, Iterator

from dsmigrate.analysis.data_uses import Access, FileUse, Storage
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.files import file_use, file_uses
from dsmigrate.analysis.flow import reached
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.path_text import file_name, identity, is_absolute
from dsmigrate.analysis.resolution import resolver_of
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import Element, Engine, Finding, Generation, Job, RuleSet, Severity
from dsmigrate.model.views.databases import Connector
from dsmigrate.model.views.files import FileStage, HashedFile
from dsmigrate.rules import rule


@summarised(Job)
def hashed_uses(job: Job) -> list[FileUse]:
    return [use for use in file_uses(job) if use.storage is Storage.HASHED_FILE]


@summarised(Job)
def unnamed_hashed_files(job: Job) -> Iterator[Element]:
    return (stage.anchor for stage in job.stages_of(HashedFile) if not stage.files)


@rule(RuleSet.MIGRATION, Severity.BLOCKER, generation=Generation.LEGACY, needs=[hashed_uses, unnamed_hashed_files])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    for use in _first_uses(hashed_uses.of(asset)):
        stage, name = use.at.owner.stage, file_name(use.path)
        message = f"{stage} uses the hashed file {use.path}, {_grade(use, asset, estate)}"
        yield Finding(use.at, message, cause=f"hashed file {name}", key=name)
    for unnamed in unnamed_hashed_files.of(asset):
        yield Finding(unnamed, f"{unnamed.name} is a Hashed File stage, and names no file")


def _first_uses(uses: Iterable[FileUse]) -> Iterable[FileUse]:
    """Of each file by each stage."""
    ordered = sorted(uses, key=lambda use: use.at.owner.link or "", reverse=True)
    return {(use.at.owner.stage, use.path): use for use in ordered}.values()


def _grade(use: FileUse, asset: Summary, estate: Estate) -> str:
    if identity(use.path) in read_while_written.of(asset):
        return "which is read and written at once"
    users = _users(estate)
    sharing = [users[key] for key in _keys(use, asset, estate)]
    count = len(max(sharing, key=len)) - 1
    if count:
        other = min(next(name for name in jobs if name != asset.base_id) for jobs in sharing if len(jobs) > 1)
        return f"shared with {other.rpartition('/')[2]}" + (f" and {count - 1} more" if count > 1 else "")
    accesses = {other.access for other in hashed_uses.of(asset) if other.path == use.path}
    if Access.READ not in accesses:
        return "which no job in the input reads"
    return "private to this job" if len(accesses) > 1 else "which no job in the input writes"


def _keys(use: FileUse, asset: Summary, estate: Estate) -> list[tuple[str, str]]:
    """A path that is not absolute lies in the project."""
    paths = resolver_of(estate).expand(asset, use.path).texts
    return [("" if is_absolute(path) else asset.project, identity(path)) for path in paths]


@remembered
def _users(estate: Estate) -> dict[tuple[str, str], dict[str, None]]:
    users: dict[tuple[str, str], dict[str, None]] = {}
    for asset in estate.having(hashed_uses):
        for use in hashed_uses.of(asset):
            for key in _keys(use, asset, estate):
                users.setdefault(key, {})[asset.base_id] = None
    return users


@summarised(Job, Engine.SERVER)
def read_while_written(job: Job) -> Iterator[str]:
    """A file or table between two stages makes the second wait; stages joined without one run together."""
    hashed = job.stages_of(HashedFile)
    group = _groups(job) if hashed else {}
    ends = {
        (identity(file_use(file, Storage.HASHED_FILE).path), group[neighbour.stage_id], file.is_written)
        for stage in hashed
        for file in stage.files
        if file.link
        for neighbour in [file.link.source if file.is_written else file.link.target]
        if neighbour.stage_id in group
    }
    yield from sorted({path for path, running, is_written in ends if is_written and (path, running, False) in ends})


def _groups(job: Job) -> dict[str, str]:
    active = {stage.id: stage for stage in job.stages if not isinstance(stage, FileStage | Connector)}

    def neighbours(key: str) -> Iterator[str]:
        ports = (port for link in (*active[key].inputs, *active[key].outputs) for port in (link.source, link.target))
        return (port.stage_id for port in ports if port.stage_id in active)

    group: dict[str, str] = {}
    for first in active:
        if first not in group:
            group |= dict.fromkeys(reached([first], neighbours), first)
    return group
