"""Tells identical copies of an asset, which are normal, from differing designs under one name."""

from collections import defaultdict
from hashlib import blake2b
from typing import NamedTuple

from attrs import evolve

from dsmigrate.engine.checker import Checked, Scanned
from dsmigrate.engine.survey import Survey, sizes_of
from dsmigrate.engine.workers import one_by_one, run_all
from dsmigrate.formats import Piece, read_piece
from dsmigrate.model import Asset, outline
from dsmigrate.model.secrets import reveal


class Occurrence(NamedTuple):
    piece: int
    position: int
    """Among what its piece holds."""
    checked: Checked


def distinct_designs(survey: Survey[Scanned], workers: int | None) -> dict[str, list[Occurrence]]:
    """By id, in the order of ids. The first occurrence of each speaks for the rest, and its summary bears the id."""
    by_name = defaultdict(list)
    for piece, results in enumerate(survey.found):
        for position, result in enumerate(results):
            if isinstance(result, Checked):
                by_name[result.summary.id].append(Occurrence(piece, position, result))
    repeated = sorted({copy.piece for copies in by_name.values() if len(copies) > 1 for copy in copies})
    pieces = [survey.pieces[number] for number in repeated]
    digests = dict(zip(repeated, run_all(one_by_one(_digests), pieces, sizes_of(pieces), workers), strict=True))
    designs: dict[str, list[Occurrence]] = {}
    for base_id in sorted(by_name):
        if len(copies := by_name[base_id]) == 1:
            designs[base_id] = copies
            continue
        by_design = defaultdict(list)
        for copy in sorted(copies, key=lambda copy: str(copy.checked.summary.location._replace(line=0))):
            by_design[digests[copy.piece][copy.position]].append(copy)
        for number, (first, *rest) in enumerate(by_design.values(), 1):
            unique_id = f"{base_id}~{number}" if number > 1 else base_id
            checked = first.checked._replace(summary=evolve(first.checked.summary, id=unique_id))
            designs[unique_id] = [first._replace(checked=checked), *rest]
    return designs


def _digests(piece: Piece) -> list[bytes]:
    return [
        blake2b(ascii(_canonical([outline(found), len(found.gaps)])).encode()).digest()
        if isinstance(found, Asset)
        else b""
        for found in read_piece(piece)
    ]


def _canonical(part: object) -> object:
    if isinstance(part, dict):
        return sorted((key, _canonical(value)) for key, value in part.items())
    if isinstance(part, list | tuple):
        return [_canonical(item) for item in part]
    return reveal(part) if isinstance(part, str) else part
