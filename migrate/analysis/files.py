"""The files that a job names."""

from collections.abc import Iterator

from dsmigrate.analysis.data_uses import Access, FileUse, Storage
from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.path_text import identity
from dsmigrate.analysis.summary import summarised
from dsmigrate.model import Engine, Job, Stage, Value
from dsmigrate.model.views import files, records
from dsmigrate.model.views.activities import WaitForFile
from dsmigrate.model.views.assemblies import Hierarchical
from dsmigrate.model.views.databases import Connector
from dsmigrate.model.views.transformers import Transformer

_STORAGE: dict[type[Stage], Storage] = {
    files.DataSet: Storage.DATA_SET,
    files.FileSet: Storage.FILE_SET,
    files.LookupFileSet: Storage.FILE_SET,
    files.HashedFile: Storage.HASHED_FILE,
    files.SurrogateKeyGenerator: Storage.KEY_FILE,
}


@summarised(Job)
def file_uses(job: Job) -> Iterator[FileUse]:
    """`use.at.owner.stage` names the stage."""
    for stage in job.stages:
        if isinstance(stage, files.FileStage):
            storage = _STORAGE.get(type(stage), Storage.FILE)
            for file in stage.files:
                yield file_use(file, storage)
        elif isinstance(stage, Transformer) and (key_file := stage.key_file):
            if _may_draw_keys(stage, job):
                yield file_use(key_file, Storage.KEY_FILE)
        elif isinstance(stage, Hierarchical):
            yield from (file_use(file, Storage.FILE) for file in stage.files)


def _may_draw_keys(stage: Transformer, job: Job) -> bool:
    """The setting stays behind when the call is removed."""
    expressions = expressions_of(job)
    calls = (call for _, expression in expressions.by_stage[stage.id] for call in expression.calls)
    return stage.id in expressions.unread_stages or any(call.function == "nextsurrogatekey" for call in calls)


def file_use(file: files.NamedFile, storage: Storage) -> FileUse:
    path = file.value.text.strip()
    if file.directory:
        path = "/".join([file.directory.text.strip().rstrip("/\\"), path])
    access = Access.APPEND if file.keeps_contents else Access.WRITE if file.is_written else Access.READ
    return FileUse(file.value, path, storage, access)


@summarised(Job, Engine.PARALLEL)
def schema_files(job: Job) -> Iterator[Value]:
    for stage in job.stages:
        yield from records.schema_files(stage)


@summarised(Job)
def other_paths(job: Job) -> Iterator[Value]:
    """The paths that hold neither rows nor schemas: awaited files, SQL files, lists of programs, loaders' files."""
    for stage in job.stages:
        if isinstance(stage, WaitForFile):
            yield from filter(None, [stage.path])
        elif isinstance(stage, records.ExternalStage):
            yield from stage.program_files
        elif isinstance(stage, Connector):
            yield from (statement.value for statement in stage.statements if statement.from_file)
            yield from stage.working_paths


@remembered
def repeated_files(job: Job) -> list[list[FileUse]]:
    """The uses of each file that a job names more than once. Within a job, a parameter has one value."""
    if len(named := file_uses(job)) < 2:
        return []
    uses: dict[str, list[FileUse]] = {}
    for use in named:
        if not use.path.startswith("/dev/"):
            uses.setdefault(identity(use.path), []).append(use)
    return [group for group in uses.values() if len(group) > 1]
