"""Every input cut into pieces, and what a task made of each."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

from attrs import define

from dsmigrate.engine.password_hints import Hints
from dsmigrate.engine.workers import Progress, one_by_one, run_all
from dsmigrate.formats import Damage, Input, Piece, Source, index, read_piece
from dsmigrate.formats.passwords import Trace
from dsmigrate.formats.pieces import Read
from dsmigrate.model import Value
from dsmigrate.plan.assessment import FileStatus, InputFile

type Task[Found] = Callable[[Sequence[Piece], Sequence[Sequence[Read]]], Sequence[Sequence[Found]]]
"""Makes something of what each piece of a batch holds. It may be run again on the same piece, and must pickle."""
MAX_ERRORS_SHOWN = 5
BYTES_WORTH_A_FILE = 4 << 10
"""Cutting a small file takes about as long as checking this much."""


@define
class Survey[Found]:
    inputs: Sequence[Input]
    pieces: list[Piece]
    found: list[Sequence[Found]]
    """For each piece."""
    damage: dict[str, list[Damage]]
    """By file: what was wrong between its pieces."""

    def files(self, gaps_of: Callable[[Any], Iterable[Value]]) -> list[InputFile]:
        """The status of every file. `gaps_of` gives the unread parts of what the task found."""
        damage = defaultdict(list, {name: [*faults] for name, faults in self.damage.items()})
        has_content = set()
        for piece, results in zip(self.pieces, self.found, strict=True):
            for result in results:
                if isinstance(result, Damage):
                    damage[piece.source.name].append(result)
                    continue
                gaps = list(gaps_of(result))
                damage[piece.source.name] += [Damage(gap.text, gap.line, piece.member) for gap in gaps]
                has_content.add(piece.source.name)
        leaves = (leaf for given in self.inputs for leaf in given.leaves())
        return [_status(leaf, damage[leaf.name], leaf.name in has_content) for leaf in leaves]


def _status(item: Input, damage: list[Damage], has_content: bool) -> InputFile:
    if item.source is None:
        return InputFile(item.name, FileStatus.FAILED if item.error else FileStatus.SKIPPED, item.error)
    if not damage:
        return InputFile(item.name, FileStatus.OK, None, item.source.format)
    shown = [str(fault) for fault in damage[:MAX_ERRORS_SHOWN]]
    if len(damage) > MAX_ERRORS_SHOWN:
        shown.append(f"and {len(damage) - MAX_ERRORS_SHOWN} more")
    status = FileStatus.PARTIAL if has_content else FileStatus.FAILED
    return InputFile(item.name, status, "; ".join(shown), item.source.format)


def survey[Found](
    inputs: Sequence[Input], task: Task[Found], workers: int | None, progress: Progress | None
) -> Survey[Found]:
    return surveys([inputs], task, workers, progress)[0]


def surveys[Found](
    groups: Sequence[Sequence[Input]], task: Task[Found], workers: int | None, progress: Progress | None
) -> list[Survey[Found]]:
    """What any group shows to be a password is hidden in all of them."""
    indexed = [_cut(inputs, workers) for inputs in groups]
    pieces = [piece for own, _ in indexed for piece in own]
    found = _run(task, pieces, workers, progress)
    ends = list(accumulate([len(own) for own, _ in indexed], initial=0))
    return [
        Survey(inputs, pieces[start:end], found[start:end], damage)
        for inputs, (_, damage), (start, end) in zip(groups, indexed, pairwise(ends), strict=True)
    ]


def _cut(inputs: Sequence[Input], workers: int | None) -> tuple[list[Piece], dict[str, list[Damage]]]:
    sources = [leaf.source for given in inputs for leaf in given.leaves() if leaf.source]
    indexes = run_all(one_by_one(_index), sources, [BYTES_WORTH_A_FILE] * len(sources), workers)
    pieces: list[Piece] = []
    damage = defaultdict(list)
    for source, indexed in zip(sources, indexes, strict=True):
        for found in indexed:
            if isinstance(found, Damage):
                damage[source.name].append(found)
            else:
                pieces.append(found)
    return pieces, dict(damage)


def _index(source: Source) -> list[Piece | Damage]:
    return [*index(source)]


def _run[Found](
    task: Task[Found], pieces: list[Piece], workers: int | None, progress: Progress | None
) -> list[Sequence[Found]]:
    """A piece that turns out to hold a password gets a hint in `pieces`, and its first results are thrown away."""
    found: list[Sequence[Found]] = [()] * len(pieces)
    traces: list[Sequence[Trace]] = [()] * len(pieces)
    hints = Hints(traces)
    due: Collection[int] = range(len(pieces))
    while due:
        work = [pieces[number] for number in due]
        results = run_all(partial(_traced, task), work, sizes_of(work), workers, progress)
        for number, result in zip(due, results, strict=True):
            found[number], traces[number] = result
            # A fix may rename or remove the use that gave a password away.
            _tell(pieces, number, {name for trace in traces[number] for name in trace.passwords})
        due = told = hints.after(due)
        for number, names in told.items():
            _tell(pieces, number, names)
        progress = None
    return found


def _tell(pieces: list[Piece], number: int, names: set[str]) -> None:
    if names:
        pieces[number] = pieces[number]._replace(passwords=pieces[number].passwords | names)


def _traced[Found](task: Task[Found], pieces: Sequence[Piece]) -> list[tuple[Sequence[Found], list[Trace]]]:
    traces: list[list[Trace]] = [[] for _ in pieces]
    held = [[*read_piece(piece, traces=own)] for piece, own in zip(pieces, traces, strict=True)]
    return [*zip(task(pieces, held), traces, strict=True)]


def sizes_of(pieces: Iterable[Piece]) -> list[int]:
    return [0 if piece.executable_of else piece.end - piece.start for piece in pieces]
