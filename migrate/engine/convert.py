"""A whole conversion: fix, then write legacy assets as a NextGen export."""

import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path

import orjson

from dsmigrate.analysis.summary import Summary
from dsmigrate.engine.conclusion import Conclusion
from dsmigrate.engine.convert_drafts import DraftingChecker, Work, draft_of, finish, for_converting
from dsmigrate.engine.convert_plan import Attempt, ConversionPlan, name_of, united_members
from dsmigrate.engine.fixing.loop import Loop
from dsmigrate.engine.fixing.originals import ShelvingChecker
from dsmigrate.engine.settings import Run
from dsmigrate.engine.survey import sizes_of, survey
from dsmigrate.engine.workers import Progress, one_by_one, rare_collections, run_all
from dsmigrate.formats import Piece, open_inputs
from dsmigrate.formats.archives.packing import add_packed, pack
from dsmigrate.formats.atomic import atomic_file
from dsmigrate.formats.nextgen.converter import Output, stand_in_set, united_set
from dsmigrate.formats.nextgen.export import listing
from dsmigrate.formats.nextgen_layout import FOLDERS, INDEX
from dsmigrate.formats.paths import PathLike
from dsmigrate.plan.conversion import Conversion, Converted, Entry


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
            archive.add(stand_in_set(name, parameters), "")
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
    checker = DraftingChecker(for_converting(run))
    with (
        tempfile.TemporaryDirectory(prefix="dsmigrate-", ignore_cleanup_errors=True) as scratch,
        open_inputs(paths, run.encoding) as inputs,
    ):
        first_reading = ShelvingChecker(checker, Path(scratch))
        loop = Loop(survey(inputs, first_reading, run.workers, progress), checker, Path(scratch), progress)
        loop.run()
        yield loop


def _converted(
    plan: ConversionPlan, pieces: Sequence[Piece], conclusion: Conclusion, run: Run, progress: Progress | None
) -> Iterator[tuple[Summary, list[Output]]]:
    """In the plan's order, so that what an asset uses has been decided before it."""
    candidates = plan.candidates
    places = [conclusion.occurrences[asset.id][0] for asset in candidates]
    work = [
        Work(pieces[place.piece], place.position, draft_of(asset), plan.destinations.get(asset.id, {}))
        for asset, place in zip(candidates, places, strict=True)
    ]
    results = run_all(
        one_by_one(finish), work, sizes_of(item.piece for item in work), run.workers, progress, "Converting"
    )
    outcomes = zip(candidates, results, strict=True)
    for _, group in groupby(outcomes, key=lambda outcome: name_of(outcome[0])):
        tried = [(asset, result.outputs, result.reasons) for asset, result in group]
        assets = [asset for asset, _, _ in tried]
        if parameters := united_members(assets):
            united = [united_set(assets[0].name, assets[0].description, parameters)]
            tried = [(asset, [] if reasons else united, reasons) for asset, _, reasons in tried]
        if plan.admit([Attempt(asset, reasons, [it.packed for it in members]) for asset, members, reasons in tried]):
            yield tried[0][:2]


class _Archive:
    """Opened with its first member."""

    def __init__(self, stack: ExitStack, destination: PathLike, inputs: list[PathLike]) -> None:
        self._stack, self._file = stack, atomic_file(destination, inputs)
        self._zip: zipfile.ZipFile | None = None
        self.converted: dict[str, Converted] = {}
        self.to_enter: list[Entry] = []

    def add(self, output: Output, origin: str) -> None:
        path = f"{FOLDERS[output.kind]}/{output.name}.json"
        if path not in self.converted:
            self._zip = self._zip or self._stack.enter_context(
                zipfile.ZipFile(self._stack.enter_context(self._file), "w")
            )
            add_packed(self._zip, path, output.packed)
            self.converted[path] = Converted(output.name, output.kind, path, origin, output.holds_secret)
        self.to_enter += [Entry(output.name, output.kind, *entry) for entry in output.to_enter]

    def finish(self, project: str) -> None:
        if self._zip:
            assets = list(listing(sorted(self.converted)))
            index = {"project_name": project, "created_by": "dsmigrate", "environment": "cp4d", "assets": assets}
            add_packed(self._zip, INDEX, pack(orjson.dumps(index, option=orjson.OPT_INDENT_2)))
