"""A whole conversion: fix, then write legacy assets as a NextGen export."""

import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import orjson
from attrs import evolve

from dsmigrate.analysis.summary import Summary
from dsmigrate.engine.checker import Checker
from dsmigrate.engine.conclusion import Conclusion
from dsmigrate.engine.convert_plan import Attempt, ConversionPlan, name_of, united_members
from dsmigrate.engine.fixing.loop import Loop
from dsmigrate.engine.settings import Run
from dsmigrate.engine.survey import sizes_of, survey
from dsmigrate.engine.workers import Progress, rare_collections, run_all
from dsmigrate.formats import Piece, load_piece, open_inputs, read_piece
from dsmigrate.formats.archives.packing import Packed, add_packed, pack
from dsmigrate.formats.atomic import atomic_file
from dsmigrate.formats.nextgen.connections import Destination
from dsmigrate.formats.nextgen.converter import Output, Result, convert_asset, stand_in_set, united_set
from dsmigrate.formats.nextgen.export import listing
from dsmigrate.formats.nextgen.stray_fields import field_problems
from dsmigrate.formats.nextgen_layout import FOLDERS, INDEX
from dsmigrate.formats.paths import PathLike
from dsmigrate.model import Asset, ReadError
from dsmigrate.plan.conversion import Conversion, Converted, Entry


class _Work(NamedTuple):
    piece: Piece
    position: int
    destinations: dict[str, Destination]


class _Member(NamedTuple):
    output: Output
    packed: Packed


def convert(paths: Iterable[PathLike], run: Run, destination: PathLike, progress: Progress | None = None) -> Conversion:
    """The ZIP appears whole or not at all, and is not written if nothing converts."""
    paths = list(paths)
    with rare_collections(), _fixed(paths, run, progress) as loop, ExitStack() as stack:
        assessment = loop.state.assessment
        plan = ConversionPlan(assessment.estate)
        archive = _Archive(stack, destination, paths)
        for asset, members in _converted(plan, loop.survey.pieces, loop.state, run, progress):
            for position, member in enumerate(members):
                archive.add(member, "" if position else asset.id)
        for name, parameters in plan.missing_sets().items():
            archive.add(_packed(stand_in_set(name, parameters)), "")
        archive.finish(plan.project)
    return Conversion(
        assessment.files,
        Path(destination) if archive.converted else None,
        sorted(archive.converted.values(), key=lambda converted: converted.member),
        sorted(plan.declined.values()),
        sorted(plan.left_out),
        sorted(set(archive.to_enter)),
        len(loop.result.changes),
        assessment.failures,
    )


@contextmanager
def _fixed(paths: list[PathLike], run: Run, progress: Progress | None) -> Iterator[Loop]:
    """The corrected assets live in scratch files until the block ends."""
    checker = Checker(evolve(run, detailed=True))
    with (
        tempfile.TemporaryDirectory(prefix="dsmigrate-", ignore_cleanup_errors=True) as scratch,
        open_inputs(paths, run.encoding) as inputs,
    ):
        loop = Loop(survey(inputs, checker, run.workers, progress), checker, Path(scratch), progress)
        loop.run()
        yield loop


def _converted(
    plan: ConversionPlan, pieces: Sequence[Piece], conclusion: Conclusion, run: Run, progress: Progress | None
) -> Iterator[tuple[Summary, list[_Member]]]:
    """In the plan's order, so that what an asset uses has been decided before it."""
    candidates = plan.candidates
    places = [conclusion.occurrences[asset.id][0] for asset in candidates]
    work = [
        _Work(pieces[place.piece], place.position, plan.destinations.get(asset.id, {}))
        for asset, place in zip(candidates, places, strict=True)
    ]
    results = run_all(_convert, work, sizes_of(item.piece for item in work), run.workers, progress, "Converting")
    outcomes = zip(candidates, results, strict=True)
    for _, group in groupby(outcomes, key=lambda outcome: name_of(outcome[0])):
        tried = [(asset, members, reasons) for asset, (members, reasons) in group]
        assets = [asset for asset, _, _ in tried]
        if parameters := united_members(assets):
            united = [_packed(united_set(assets[0].name, assets[0].description, parameters))]
            tried = [(asset, [] if reasons else united, reasons) for asset, _, reasons in tried]
        if plan.admit([Attempt(asset, reasons, [it.packed for it in members]) for asset, members, reasons in tried]):
            yield tried[0][:2]


def _convert(work: _Work) -> tuple[list[_Member], list[str]]:
    try:
        content = load_piece(work.piece)
    except (OSError, ReadError):
        content = b""
    found = list(read_piece(work.piece, content))[work.position :]
    if not found or not isinstance(found[0], Asset):
        return [], ["its file changed while it was being read"]
    try:
        result = convert_asset(found[0], work.destinations)
        result.reasons += field_problems(found[0], work.piece, content)
    except Exception as error:  # The message could quote a secret, and one asset must not stop the rest.
        result = Result(reasons=[f"dsmigrate failed on it with {type(error).__name__}; please report this"])
    return ([] if result.reasons else [*map(_packed, result.outputs)]), result.reasons


def _packed(output: Output) -> _Member:
    return _Member(evolve(output, content=b""), pack(output.content))


class _Archive:
    """Opened with its first member."""

    def __init__(self, stack: ExitStack, destination: PathLike, inputs: list[PathLike]) -> None:
        self._stack, self._file = stack, atomic_file(destination, inputs)
        self._zip: zipfile.ZipFile | None = None
        self.converted: dict[str, Converted] = {}
        self.to_enter: list[Entry] = []

    def add(self, member: _Member, origin: str) -> None:
        output = member.output
        path = f"{FOLDERS[output.kind]}/{output.name}.json"
        if path not in self.converted:
            self._zip = self._zip or self._stack.enter_context(
                zipfile.ZipFile(self._stack.enter_context(self._file), "w")
            )
            add_packed(self._zip, path, member.packed)
            self.converted[path] = Converted(output.name, output.kind, path, origin, output.holds_secret)
        self.to_enter += [Entry(output.name, output.kind, *entry) for entry in output.to_enter]

    def finish(self, project: str) -> None:
        if self._zip:
            assets = list(listing(sorted(self.converted)))
            index = {"project_name": project, "created_by": "dsmigrate", "environment": "cp4d", "assets": assets}
            add_packed(self._zip, INDEX, pack(orjson.dumps(index, option=orjson.OPT_INDENT_2)))
