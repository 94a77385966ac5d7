"""What each asset was before an edit. The first reading keeps it on disk, as loading it is far quicker than reading."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

from dsmigrate.engine.checker import Checker, Scanned
from dsmigrate.formats import Piece, read_piece
from dsmigrate.formats.pieces import Read
from dsmigrate.formats.scratch import Stored, store
from dsmigrate.model import Asset, Job, Location, Outline, outline


class Original(NamedTuple):
    id: str
    name: str
    location: Location
    is_whole: bool
    design: Outline


class Shelved(list[Scanned]):
    """What a piece holds, and where its originals are."""

    shelf: Stored


@frozen
class ShelvingChecker:
    checker: Checker
    scratch: Path

    def __call__(self, pieces: Sequence[Piece], held: Sequence[Sequence[Read]]) -> list[list[Scanned]]:
        return [*map(self._shelved, self.checker(pieces, held), held, strict=True)]

    def _shelved(self, found: list[Scanned], held: Sequence[Read]) -> list[Scanned]:
        if not any(isinstance(item, Job) for item in held):  # Fixes seldom touch anything else.
            return found
        shelved = Shelved(found)
        shelved.shelf = store(pickle.dumps([*map(original, held)]), self.scratch)
        return shelved


def shelf_of(found: Sequence[Scanned]) -> Stored | None:
    return found.shelf if isinstance(found, Shelved) else None


def originals_of(piece: Piece, content: bytes, shelf: Stored | None) -> list[Original | None]:
    """By position in the piece, with None for what is no asset."""
    return list(pickle.loads(shelf.read_bytes()) if shelf else map(original, read_piece(piece, content)))


def original(item: Read) -> Original | None:
    return (
        Original(item.id, item.name, item.location, not item.gaps, outline(item)) if isinstance(item, Asset) else None
    )
