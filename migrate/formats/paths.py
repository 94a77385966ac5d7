"""From what a user types to files: folders and wildcards."""

# Path would rewrite what was typed, raise where it may not look, and be slow for thousands of files.
# ruff: noqa: PTH112, PTH114, PTH118, PTH207

import glob
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

PathLike = str | os.PathLike[str]
_GIT = ".git"


class Found(NamedTuple):
    given: str
    real: str
    """The same however the file is reached."""
    relative: PurePath
    """Its place under the folder that was named."""
    is_named: bool = False
    error: str | None = None


def files_meant(given: str) -> Iterator[Found]:
    if not given:  # As a script's unset variable leaves it.
        yield Found('""', given, PurePath(), error="the path is empty")
    elif os.path.isdir(given):
        yield from _files_under(given)
    elif matches := [] if os.path.lexists(given) else matching(given):
        for match in matches:
            yield from (found._replace(is_named=False) for found in files_meant(match))
    else:
        yield Found(given, os.path.realpath(given), PurePath(PurePath(given).name), is_named=True)


def matching(pattern: str) -> list[str]:
    """`glob` would follow `**` round a loop of links without end; `Path.glob` does not enter links."""
    parts = PurePath(pattern).parts
    if "**" not in parts:
        return sorted(glob.glob(pattern))
    first = next(position for position, part in enumerate(parts) if glob.has_magic(part))
    with suppress(ValueError, OSError):
        found = Path(*parts[:first]).glob("/".join(parts[first:]))
        return sorted(str(path) for path in found if _GIT not in path.parts[first:])
    return []


def _files_under(top: str) -> Iterator[Found]:
    failures: list[OSError] = []
    entered = set()
    for folder, folders, files in os.walk(top, onerror=failures.append, followlinks=True):
        if (real := os.path.realpath(folder)) in entered:
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if name != _GIT and not _leads_back(Path(folder, name), top))
        place = PurePath(folder).relative_to(top)
        for name in sorted(files):
            given = os.path.join(folder, name)
            real_file = os.path.realpath(given) if os.path.islink(given) else os.path.join(real, name)
            yield Found(given, real_file, place / name)
    for failure in failures:
        yield Found(failure.filename, os.path.realpath(failure.filename), PurePath(), error=os_cause(failure))


def _leads_back(folder: Path, top: str) -> bool:
    """A link into the tree would rename files that are found anyway, and one above it would bring in strangers."""
    if not os.path.islink(folder):
        return False
    target, tree = folder.resolve(), Path(top).resolve()
    return target.is_relative_to(tree) or tree.is_relative_to(target)


def os_cause(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "there is no such file or folder"
    return f"it cannot be read ({error.strerror or error})"
