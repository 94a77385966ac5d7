"""Writing so that a kill or a full disk leaves nothing half-written that looks whole, and no input is overwritten."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from dsmigrate.formats.detection import HEAD_SIZE, text_form
from dsmigrate.formats.paths import PathLike, matching
from dsmigrate.model import DsmigrateError

LEDGER = ".dsmigrate-output"
"""Lists the files that we wrote in a folder. Only these are ever replaced or deleted."""
UNFINISHED = "INCOMPLETE.txt"
"""Stands in a folder while finished files are moved into it."""
_STAGING = ".dsmigrate-partial"
_ARCHIVES = (".isx", ".zip", ".gz")


@contextmanager
def atomic_file(path: PathLike, inputs: Iterable[PathLike] = ()) -> Iterator[BinaryIO]:
    """A file that appears under its name only once the block has ended well."""
    with _explained(path):
        target = Path(path)
        if target.is_dir():
            raise DsmigrateError(f"{path}: it is a folder; name a file to write")
        if target.exists() and not target.is_file():  # A device or a pipe cannot be replaced.
            with target.open("wb") as device:
                yield device
            return
        target = target.resolve()
        if target.exists() and any(_is_read_from(target, given) for given in _expanded(inputs)):
            raise DsmigrateError(f"{path}: it is one of the inputs, which are never changed; name another file")
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f"{_STAGING}-{os.urandom(4).hex()}")
        try:
            with partial.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: PathLike, inputs: Iterable[PathLike] = ()) -> Iterator[Path]:
    """A hidden folder to write in. Once the block has ended well, its files replace those of our last run in `path`.

    Given such a hidden folder, it yields that: an inner writer joins the outer one's all-or-nothing.
    """
    folder = Path(path).resolve()
    if folder.name.startswith(_STAGING):
        yield folder
        return
    with _explained(path):
        for given in _expanded(inputs):
            if given.is_relative_to(folder) or folder.is_relative_to(given):
                raise DsmigrateError(f"{path}: the output would lie among the inputs; name a folder outside them")
        is_new = not folder.exists()
        ours = set() if is_new else _earlier_files(folder, path)
        staging = folder / f"{_STAGING}-{os.urandom(4).hex()}"
        staging.mkdir(parents=True)
        try:
            yield staging
            _publish(staging, folder, ours)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            if is_new:
                with suppress(OSError):
                    folder.rmdir()  # It goes only if nothing was published.


@contextmanager
def _explained(path: PathLike) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DsmigrateError(f"{path}: it cannot be written ({error.strerror or error})") from None


def _expanded(inputs: Iterable[PathLike]) -> Iterator[Path]:
    for given in (os.fspath(path) for path in inputs):
        matches = [given] if os.path.lexists(given) else matching(given)
        yield from (Path(os.path.realpath(match)) for match in matches)


def _is_read_from(file: Path, given: Path) -> bool:
    if not file.is_relative_to(given) or file == given:
        return file.samefile(given)
    with file.open("rb") as content:  # An earlier report in a folder of exports may be replaced.
        return file.suffix.lower() in _ARCHIVES or text_form(content.read(HEAD_SIZE), file.name) is not None


def _earlier_files(folder: Path, shown: PathLike) -> set[str]:
    if not folder.is_dir():
        raise DsmigrateError(f"{shown}: it is a file; name a folder to write in")
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith(_STAGING)]
    try:
        listed = json.loads((folder / LEDGER).read_bytes()) if entries else []
        return {name for name in listed if (folder / name).parent.resolve().is_relative_to(folder)}
    except FileNotFoundError, ValueError, TypeError:
        raise DsmigrateError(f"{shown}: it holds files that dsmigrate did not write; name an empty folder") from None


def _publish(staging: Path, folder: Path, ours: set[str]) -> None:
    names = {file.relative_to(staging).as_posix() for file in staging.rglob("*") if file.is_file()}
    for name in sorted(names):
        target = folder / name
        if (name not in ours and os.path.lexists(target)) or not target.parent.resolve().is_relative_to(folder):
            raise DsmigrateError(f"{target}: dsmigrate did not write it and will not replace it; move it away")
        with (staging / name).open("r+b") as file:
            os.fsync(file.fileno())
    _record(folder, ours | names)
    (folder / UNFINISHED).write_text("dsmigrate was stopped while it wrote this folder. Run it again.\n", "utf-8")
    for name in ours:
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            os.removedirs((folder / name).parent)  # Stops at the first folder that still holds something.
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).replace(folder / name)
    _record(folder, names)
    (folder / UNFINISHED).unlink()
    for abandoned in folder.glob(f"{_STAGING}-*"):
        shutil.rmtree(abandoned, ignore_errors=True)


def _record(folder: Path, names: set[str]) -> None:
    with atomic_file(folder / LEDGER) as ledger:
        ledger.write(json.dumps(sorted(names), indent=0).encode())
