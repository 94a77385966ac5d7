"""Edits pieces, reads them again and checks them. This is a worker's job."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

from dsmigrate.analysis.drawing import drawings
from dsmigrate.engine.checker import Checked, Checker, Scanned
from dsmigrate.engine.fixing.intent import Intent, PieceEdit
from dsmigrate.engine.fixing.originals import Original, originals_of
from dsmigrate.formats import Piece, format_of, load_piece, read_piece
from dsmigrate.formats.pieces import Read
from dsmigrate.formats.scratch import Stored, store
from dsmigrate.model import Asset, outline
from dsmigrate.model.changes import Difference, EditError


class Patch(NamedTuple):
    piece: Piece
    edits: dict[int, list[tuple[int, PieceEdit]]]
    """By author, each with its asset's position in the piece."""
    shelf: Stored | None = None


class Patched(NamedTuple):
    replacement: Stored | None
    """None if all was already as the edits ask."""
    found: Sequence[Scanned]
    differences: dict[int, list[Difference]]


class Refused(NamedTuple):
    faults: dict[int, str]
    """By author."""
    deferred: list[int]
    """Authors whose edits work, but not together with the others."""


@frozen
class Patcher:
    checker: Checker
    scratch: Path

    def __call__(self, patches: Sequence[Patch]) -> list[Patched | Refused]:
        results, held = zip(*map(self._edit, patches), strict=True)
        checked = self.checker([patch.piece for patch in patches], held)
        for item in chain.from_iterable(checked):
            if isinstance(item, Checked):
                item.summary.parts.pop(drawings.name, None)  # The report draws the designs as they were.
        return [
            result._replace(found=found) if isinstance(result, Patched) else result
            for result, found in zip(results, checked, strict=True)
        ]

    def _edit(self, patch: Patch) -> tuple[Patched | Refused, list[Read]]:
        """With what the piece then holds, which has yet to be checked."""
        attempt = _Attempt(patch)
        try:
            content, held, differences = attempt.make(patch.edits)
        except EditError:
            return attempt.isolate([*patch.edits]), []
        if content == attempt.content:
            return Patched(None, (), {}), []
        return Patched(store(content, self.scratch), (), differences), held


class _Attempt:
    def __init__(self, patch: Patch) -> None:
        self.piece, self.edits, shelf = patch
        self.content = load_piece(self.piece)
        self.found = originals_of(self.piece, self.content, shelf)

    def make(self, authors: Iterable[int]) -> tuple[bytes, list[Read], dict[int, list[Difference]]]:
        by_position = defaultdict(list)
        for author in authors:
            for position, edit in self.edits[author]:
                by_position[position].append(edit)
        intents = {position: Intent(self._asset(position), edits) for position, edits in by_position.items()}
        content = self._edited({position: intent for position, intent in intents.items() if intent.edits})
        found = list(read_piece(self.piece, content)) if content else []
        kept = [at for at in range(len(self.found)) if at not in intents or not intents[at].removes_asset]
        if len(found) != len(kept):
            raise EditError("the result did not read back as the same assets")
        for position, new in zip(kept, found, strict=True):
            old = self.found[position]
            if isinstance(new, Asset) != (old is not None) or (
                isinstance(new, Asset) and new.gaps and position in intents
            ):
                raise EditError("the result could not be read back")
            if position in intents and isinstance(new, Asset):
                intents[position].confirm(new)
            elif old and isinstance(new, Asset) and old.design != outline(new):
                raise EditError(f"it would also change {old.name}")
        differences = {
            author: [difference for at, edit in self.edits[author] for difference in intents[at].differences(edit)]
            for author in authors
        }
        return content, found, differences

    def isolate(self, authors: list[int]) -> Refused:
        """Find those at fault by halving."""
        try:
            self.make(authors)
        except EditError as error:
            if len(authors) == 1:
                return Refused({authors[0]: str(error)}, [])
            first, second = authors[: len(authors) // 2], authors[len(authors) // 2 :]
            one, other = self.isolate(first), self.isolate(second)
            faults, deferred = one.faults | other.faults, one.deferred + other.deferred
            return Refused(faults, deferred if faults or deferred else second)
        return Refused({}, [])

    def _asset(self, position: int) -> Original:
        asset = self.found[position] if position < len(self.found) else None
        if not (asset and asset.is_whole):
            raise EditError(f"{asset.name if asset else 'its asset'} could not be read whole")
        return asset

    def _edited(self, intents: dict[int, Intent]) -> bytes:
        if not intents:
            return self.content
        edits = {position: intent.edits for position, intent in intents.items()}
        try:
            return format_of(self.piece.source).edit(self.piece, self.content, edits)
        except EditError, OSError:
            raise
        except Exception as error:  # Its text may quote a password.
            raise EditError(f"the editor failed on this asset with {type(error).__name__}") from None
