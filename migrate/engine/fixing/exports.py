"""Gives every input a place under `exports/`, and writes it there without the executables that have gone stale."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import count
from pathlib import Path, PurePosixPath

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.held_secrets import holds_secret
from dsmigrate.engine.checker import Checked, Scanned
from dsmigrate.engine.fixing.verdict import base_of
from dsmigrate.engine.survey import Survey
from dsmigrate.engine.workers import Progress
from dsmigrate.formats import Input, Piece, Source
from dsmigrate.formats.outputs import Output, Outputs
from dsmigrate.formats.scratch import store
from dsmigrate.model import CONTAINERS, DsmigrateError, Kind, ProjectDefaults
from dsmigrate.model.places import printable
from dsmigrate.model.secrets import Secret
from dsmigrate.plan.fix_result import FixResult, WrittenFile

FOLDER = "exports"
_NOT_COMPILED = (Kind.PARAMETER_SET, Kind.TABLE_DEFINITION, Kind.DATA_CONNECTION, Kind.CONNECTION)
_COMPILED_IN = (*CONTAINERS, Kind.PARAMETER_SET)


class Exports:
    def __init__(self, inputs: Sequence[Input], scratch: Path) -> None:
        self.inputs, self.scratch = inputs, scratch
        self.states = {item: _state(item) for item in inputs}

    def write(
        self, survey: Survey[Scanned], result: FixResult, folder: Path | None, progress: Progress | None
    ) -> list[WrittenFile]:
        nothing = store(b"", self.scratch)
        changes: defaultdict[Source, list[Piece]] = defaultdict(list)
        for piece in survey.pieces:
            if piece.replacement:
                changes[piece.source].append(piece)
        changed = {base_of(difference.asset) for change in result.changes for difference in change.differences}
        for piece in _stale_executables(survey, result.after.estate, changed):
            changes[piece.source].append(piece._replace(replacement=nothing))
        outputs = Outputs(changes, self.scratch)
        placed = list(_place(outputs.of(self.inputs)))
        secretive = _holding_secrets(survey)
        for done, (output, path) in enumerate(placed if folder else (), 1):
            assert folder
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            outputs.write(output, folder / path)
            if _state(output.item) != self.states[output.item]:
                raise DsmigrateError(f"{output.item.name}: it changed while dsmigrate was reading it; run again")
            if progress:
                progress("Writing", done, len(placed))
        return [
            WrittenFile(
                item.name,
                printable(path),
                output.is_changed,
                any(x.error or x.name in secretive for x in item.leaves()),
            )
            for output, path in placed
            for item in [output.item]
        ]


def _state(item: Input) -> tuple[int, int] | None:
    try:
        status = item.path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _place(outputs: Iterator[Output]) -> Iterator[tuple[Output, str]]:
    """If its path is taken, in any letter case, a file or a whole unpacked export goes into a numbered folder."""
    files: dict[str, Output] = {}
    folders: set[str] = set()

    def is_free(output: Output, path: str) -> bool:
        other = files.get(path.casefold())
        is_same_set = bool(other and other.new and output.new and other.item.path.parent == output.item.path.parent)
        is_blocked = any(str(folder) in files for folder in PurePosixPath(path.casefold()).parents)
        return (not other or is_same_set) and path.casefold() not in folders and not is_blocked

    groups: defaultdict[object, list[Output]] = defaultdict(list)
    for output in outputs:
        groups[_group(output)].append(output)
    tried: Counter[str] = Counter()
    for group in groups.values():
        for number in count(tried[group[0].path.casefold()] + 1):
            prefix = f"{FOLDER}/{number}/" if number > 1 else f"{FOLDER}/"
            if all(is_free(output, prefix + output.path) for output in group):
                break
        tried[group[0].path.casefold()] = number
        for output in group:
            path = prefix + output.path
            if output.new and path.casefold() in files:
                continue  # Neighbouring files share one new set.
            while not is_free(output, path):  # Two files of one unpacked export differ only in letter case.
                path = path.replace("/", "/2/", 1)
            files[path.casefold()] = output
            folders.update(map(str, PurePosixPath(path.casefold()).parents))
            yield output, path


def _group(output: Output) -> object:
    item = output.item
    if item.source and item.source.format == "nextgen-file":
        return item.path.parts[: -len(item.relative.parts)]
    return output.root or item


def _stale_executables(survey: Survey[Scanned], estate: Estate, changed: Container[str]) -> Iterator[Piece]:
    """Those of changed designs, and of the jobs into which a changed container or parameter set was compiled."""
    executables = [piece for piece in survey.pieces if piece.executable_of is not None]
    if not executables:
        return
    designs = [
        (piece, item.summary)
        for piece, found in zip(survey.pieces, survey.found, strict=True)
        for item in found
        if isinstance(item, Checked) and item.summary.kind not in _NOT_COMPILED
    ]
    users = _built_on(changed, estate)
    is_stale: defaultdict[tuple[object, ...], bool] = defaultdict(bool)
    for piece, summary in designs:
        is_routine_block = summary.kind is Kind.ROUTINE and not piece.member  # Its neighbours may be unchanged.
        for key in () if is_routine_block else _keys(piece, summary.project, summary.name):
            is_stale[key] |= bool(piece.replacement) or summary.base_id in users
    for piece, found in zip(survey.pieces, survey.found, strict=True):
        if piece.replacement and piece.member and not found:
            is_stale[_keys(piece, "", "")[0]] = True
    for piece in executables:
        keys = _keys(piece, piece.header.project, piece.executable_of or "")
        if next((is_stale[key] for key in keys if key in is_stale), False):
            yield piece


def _keys(piece: Piece, project: str, name: str) -> list[tuple[object, ...]]:
    """How an executable finds its design, from the nearest way to the farthest."""
    beside = [(piece.source.name, piece.member.rpartition(".")[0])] if piece.member else []
    return [*beside, (piece.source.name, project, name), (None, project, name)]


def _built_on(changed: Container[str], estate: Estate) -> set[str]:
    """An executable holds its containers, and the members and defaults of its sets."""
    due = [asset for asset in estate.assets if asset.kind in _COMPILED_IN and asset.base_id in changed]
    users: set[str] = set()
    while due:
        for user, _ in estate.users(due.pop()):
            if user.base_id not in users and user.kind in CONTAINERS:
                due += estate.designs(user)
            users.add(user.base_id)
    return users


def _holding_secrets(survey: Survey[Scanned]) -> set[str]:
    """The names of files with a secret, or with a part that could not be read and so may hold one."""
    names = {name for name, damage in survey.damage.items() if damage}
    for piece, found in zip(survey.pieces, survey.found, strict=True):
        if any(map(_may_hold_secret, found)):
            names.add(piece.source.name)
    return names


def _may_hold_secret(found: Scanned) -> bool:
    if isinstance(found, ProjectDefaults):
        texts = (*(parameter.default for parameter in found.parameters), *found.settings.values())
        return any(isinstance(text, Secret) for text in texts)
    return not isinstance(found, Checked) or bool(found.summary.gaps or holds_secret.of(found.summary))
