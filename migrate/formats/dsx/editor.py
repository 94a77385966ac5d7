"""Edits one block of a DSX, and makes new ones."""

from collections.abc import Iterator, Mapping, Sequence

from dsmigrate.formats.dsx.blocks import CANVAS_BLOCKS
from dsmigrate.formats.dsx.open_blocks import Block, Record
from dsmigrate.formats.dsx.reader import read
from dsmigrate.formats.dsx.spelling import Spelling
from dsmigrate.formats.legacy.editor import edit_designs
from dsmigrate.formats.legacy.parts import new_set_fields
from dsmigrate.formats.pieces import Piece
from dsmigrate.formats.splicing import line_end
from dsmigrate.formats.splicing import write_ranges as write
from dsmigrate.model.changes import EditError, PlainEdit

__all__ = ["edit", "new_parameter_set", "write"]


class _Canvas:
    def __init__(self, block: Block) -> None:
        self.block, self.name = block, block.get("Identifier")
        self._places = {identifier: at for at, identifier in block.identifiers("DSRECORD").items()}
        self.root = block.record(self._places["ROOT"])

    def record(self, identifier: str) -> Record | None:
        return self.block.record(self._places[identifier]) if identifier in self._places else None

    def records(self, word: str) -> Iterator[Record]:
        return (self.block.record(at) for at in self._places.values() if word in self.block.entries[at])

    def remove(self) -> None:
        self.block.remove()

    def drop_object_code(self) -> None:
        """A job's executable is a piece of its own."""


class _Lone:
    """An asset that one record holds."""

    def __init__(self, block: Block, place: int, name: str) -> None:
        self.block, self.place, self.name = block, place, name

    @property
    def root(self) -> Record:
        return self.block.record(self.place)

    def record(self, identifier: str) -> None:
        return None

    def records(self, word: str) -> Iterator[Record]:
        yield self.root

    def remove(self) -> None:
        self.drop_object_code()
        self.root.remove()

    def drop_object_code(self) -> None:
        catalog = self.root.get("Catalog")
        if code := [at for at, name in self.block.identifiers("DSUBINARY").items() if name == catalog]:
            twins = [at for at, name in self.block.identifiers("DSRECORD").items() if name == self.name]
            for at in [code[twins.index(self.place)]] if len(code) == len(twins) else code:
                self.block.record(at).remove()


def _open(piece: Piece, content: bytes) -> Block:
    text = content.decode("latin-1")
    return Block(text, Spelling(piece.header.encoding, line_end(text)))


def edit(piece: Piece, content: bytes, edits: Mapping[int, Sequence[PlainEdit]]) -> bytes:
    block = _open(piece, content)
    if block.type in CANVAS_BLOCKS:
        edit_designs([_Canvas(block)], edits, tuple)
    else:
        designs = [_Lone(block, at, name) for at, name in block.identifiers("DSRECORD").items()]
        edit_designs(designs, edits, lambda: read(piece, content))
    try:
        return str(block).encode("latin-1")
    except UnicodeError:
        raise EditError(f"a name cannot be written in {piece.header.encoding}") from None


def new_parameter_set(beside: Piece, content: bytes, name: str, description: str, folder: str) -> tuple[Piece, bytes]:
    model = _open(beside, content)
    end = model.spelling.line_end
    fields = {
        "Identifier": name,
        **{field: model.get(field) for field in ("DateModified", "TimeModified")},
        "OLEType": "CParameterSet",
        "Readonly": "0",
        **new_set_fields(description, folder),
    }
    text = Block(f"BEGIN DSPARAMETERSETS{end}END DSPARAMETERSETS{end}", model.spelling).holding(fields)
    at = beside.end if content.endswith(b"\n") else beside.start  # A block must begin a line.
    return Piece(beside.source, beside.header, at, at, beside.line), text.encode("latin-1")
