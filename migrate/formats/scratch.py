"""Working copies on disk. Each process appends to one file, as a file for each costs more to make than to fill."""

import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple


class Stored(NamedTuple):
    path: Path
    offset: int
    size: int

    def read_bytes(self) -> bytes:
        with self.path.open("rb") as file:
            file.seek(self.offset)
            return file.read(self.size)


@lru_cache(maxsize=1)
def _file_of(process: int, scratch: Path) -> Path:
    """Paths are slow to make and to pickle, so a batch has just one."""
    return scratch / f"stored-{process}"


def store(content: bytes, scratch: Path) -> Stored:
    with (path := _file_of(os.getpid(), scratch)).open("ab") as file:
        offset = file.tell()
        file.write(content)
    return Stored(path, offset, len(content))
