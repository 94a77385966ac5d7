"""Rewrite a path as `[paths]` maps it, and turn the backslashes of a file's path into forward slashes.

A parameter's value is followed to each use, in called jobs too. The fix is safe if every use is a file or a Unix
command that then names the mapped file, with its separators right. It is unsafe if a use cannot be followed. It is
declined if jobs spell a Windows path in different letter case, as they would then stop sharing the file. Copying the
files is still a step in the runbook.
"""

import re
from functools import lru_cache

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.moves import Move, destination, forward_slashes
from dsmigrate.analysis.path_text import is_absolute, is_windows, root_of
from dsmigrate.analysis.paths import Place, relocation_of
from dsmigrate.analysis.resolution import resolver_of
from dsmigrate.analysis.summary import Summary
from dsmigrate.fixers import fixer
from dsmigrate.model import Declined, Edit, Finding, Fix, Safety, SetText, Value
from dsmigrate.model.secrets import mask, reveal
from dsmigrate.model.views.assemblies import is_in_assembly
from dsmigrate.rules.files import engine_path
from dsmigrate.rules.files.engine_path import Subject

_NEEDS_QUOTING = re.compile(r"[^\w./-]")


@fixer(engine_path.check, Safety.SAFE)
def fix(finding: Finding[Subject], asset: Summary, estate: Estate) -> Fix | Declined:
    (at, path, place), written = finding.subject
    if is_in_assembly(at):
        return Declined("the path is inside the stage's assembly: change it in the assembly editor")
    if not is_absolute(path):
        return _separators(at, asset, estate)
    if not (new_path := destination(path, estate)):
        if estate.paths and relocation_of(estate).move(path):
            return Declined("[paths] maps it into a directory that is itself mapped")
        return _unmapped(root_of(path))
    if place is Place.PROJECT_DEFAULT:
        return Declined(f"the value comes from DSParams: change it to {new_path} in the new project's defaults")
    if place is not Place.FILE and not set(_NEEDS_QUOTING.findall(new_path)) <= set(path):
        return Declined(f"{new_path} has characters that a command or expression would have to quote")
    if (text := _rewritten(at, written, estate)) is None:
        return Declined("the path is written in pieces, or also stands as part of another")
    move = Move(estate)
    old, new = at.text.strip(), mask(text).strip()
    if place is Place.PARAMETER:
        move.follow_parameter(asset, at.name, old, new)
    elif place is not Place.EXPRESSION:
        move.compare(asset, at, old, new)
    elif old[1:-1] == path:
        move.follow_argument(asset, at, path, new_path)
    else:
        move.doubts.append("it is part of an expression or of a longer setting")
    if move.case_clashes:
        return Declined(f"{min(move.case_clashes)} is also spelt in other letter case, which on Linux is another path")
    edits: list[Edit] = [SetText(asset.id, at.address, text), *move.edits]
    description = f"Change {path} to {new_path}"
    if move.doubts:
        return Fix(f"{description}; {min(move.doubts)}", edits, Safety.UNSAFE)
    return Fix(description, edits, Safety.SAFE)


@lru_cache(maxsize=256)
def _unmapped(root: str) -> Declined:
    return Declined(f"[paths] does not say where {root} will be")


def _rewritten(at: Value, written: tuple[str, ...], estate: Estate) -> str | None:
    """With every mapped path moved, so that the findings in one value share one edit."""
    moves = {path: new for path in written if (new := destination(path, estate))}
    paths = "|".join(map(re.escape, sorted(moves, key=len, reverse=True)))
    pattern = rf"(?<![\w#./\\}})-])(?:{paths})(?![\w#./\\-])"
    text, count = re.subn(pattern, lambda found: moves[found[0]], reveal(at.text))
    return text if count == sum(path in moves for path in written) else None


def _separators(at: Value, asset: Summary, estate: Estate) -> Fix:
    """Windows takes both kinds of slash; on Unix, a backslash was part of the name."""
    paths = resolver_of(estate).expand(asset, at.text.strip()).texts
    edits = [forward_slashes(asset, at)]
    if all(map(is_windows, paths)):
        return Fix("Use forward slashes", edits, Safety.SAFE)
    return Fix("Use forward slashes; the path is not known to be for Windows", edits, Safety.UNSAFE)
