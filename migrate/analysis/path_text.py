"""Unix and Windows paths as text, which may hold `#parameters#`."""

import re
from collections.abc import Mapping
from functools import lru_cache

NEXTGEN_STORAGE = ("/ds-storage", "/px-storage", "/mnts")
EVERYWHERE = ("/dev", "/proc", "/bin", "/sbin", "/usr/bin", "/usr/sbin")
"""What any Linux engine has."""
_PARENTS_OF_ROOTS = frozenset({"home", "opt", "mnt", "usr", "var", "srv", "media", "export", "users", "program files"})
_WINDOWS = re.compile(r"[A-Za-z]:(?:[/\\]|$)|\\\\\w|//[\w.$-]+/\w")
_ABSOLUTE = re.compile(r"[A-Za-z]:(?:[/\\]|$)|\\\\[\w.$-]+\\|/+\.?\w")
_VARIES = re.compile(r"[#*?\[{`]|\$[\w{(]")


def is_windows(path: str) -> bool:
    return bool(_WINDOWS.match(path))


@lru_cache(maxsize=1024)
def is_absolute(path: str) -> bool:
    return bool(_ABSOLUTE.match(path))


@lru_cache(maxsize=8192)
def normalise(path: str) -> str:
    """With single forward slashes, none at the end, and a capital drive letter. `..` stays, as links may lie there."""
    path = path.strip()
    slashed = path.replace("\\", "/")
    steps = "/".join([step for step in slashed.split("/") if step not in ("", ".")])
    if slashed.startswith("/"):
        return f"//{steps}" if is_windows(path) else f"/{steps}"
    return steps[0].upper() + steps[1:] if is_windows(path) else steps or "."


@lru_cache(maxsize=8192)
def identity(path: str) -> str:
    """What two spellings of one file share: Windows ignores letter case."""
    path = normalise(path)
    return path.lower() if is_windows(path) else path


def file_name(path: str) -> str:
    return normalise(path).rpartition("/")[2]


def split_fixed(path: str) -> tuple[str, str]:
    """The directories before any parameter or wildcard, and the rest, without the separator between them."""
    varies = _VARIES.search(path)
    head = path[: varies.start()] if varies else path
    cut = max(head.rfind("/"), head.rfind("\\"))
    return (path[:cut] or "/", path[cut + 1 :]) if cut >= 0 else ("", path)


@lru_cache(maxsize=8192)
def root_of(path: str) -> str:
    """The directory to mount or copy for an absolute path: `/data`, `/home/dsadm`, `C:/Files`, `//host/share`."""
    is_file = "." in file_name(path)[1:] or _VARIES.search(path)
    directory = normalise(split_fixed(path)[0] if is_file else path)
    steps = directory.split("/")
    depth = 4 if directory.startswith("//") else 3 if steps[1:] and steps[1].lower() in _PARENTS_OF_ROOTS else 2
    return "/".join(steps[:depth])


class Relocation:
    """The settings' `[paths]`. The longest directory that holds a path decides for it."""

    def __init__(self, paths: Mapping[str, str]) -> None:
        moves = {_key(old): normalise(new) for old, new in paths.items() if new.strip()}
        settled = {_key(new): None for new in (*NEXTGEN_STORAGE, *EVERYWHERE, *moves.values())}
        self._targets = settled | {old: None if old == _key(new) else new for old, new in moves.items()}
        self._starts = tuple(self._targets)

    def is_old(self, path: str) -> bool:
        """Whether a path is absolute, and in no directory that NextGen is known to have."""
        return is_absolute(path) and not self._look_up(path)[0]

    def move(self, path: str) -> str | None:
        """Where a path is on NextGen, with any separator that it ends in. None unless `[paths]` moves it."""
        moved = self._look_up(path)[1] if is_absolute(path) else None
        return f"{moved.rstrip('/')}/" if moved and path.endswith(("/", "\\")) else moved

    def _look_up(self, path: str) -> tuple[bool, str | None]:
        if identity(path).startswith(self._starts):
            steps, keys = normalise(path).split("/"), identity(path).split("/")
            for depth in range(len(steps), 0, -1):
                if (key := "/".join(keys[:depth])) in self._targets:
                    new = self._targets[key]
                    return new is None, new and normalise("/".join([new.rstrip("/"), *steps[depth:], ""]))
        return False, None


def _key(directory: str) -> str:
    """Empty for `/`, which holds every path."""
    return identity(directory).rstrip("/")
