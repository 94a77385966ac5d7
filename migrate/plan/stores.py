"""The tables and files that each job reads and writes, with parameters resolved."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from dsmigrate.analysis.calls import Target, uses
from dsmigrate.analysis.data_uses import Access
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.files import file_uses
from dsmigrate.analysis.path_text import identity, is_absolute, normalise
from dsmigrate.analysis.resolution import DEFERRED, MAX_ALTERNATIVES, resolver_of
from dsmigrate.analysis.summary import Summary
from dsmigrate.analysis.tables import table_uses
from dsmigrate.model import CONTAINERS, REFERENCE
from dsmigrate.model.secrets import MASK

TABLE = "table"
MAX_ARGUMENT = 4096
"""Nested containers can double a value at each level. A longer one is left unresolved."""


class Node(NamedTuple):
    id: str
    kind: str
    """An asset's kind, `table`, a value of `Storage`, or of `Target` for a connection or what is not in the input."""
    name: str
    place: str
    """An asset's project or a table's database."""
    resolved: bool = True
    """If not, it is missing from the input, or has a name that is not fully known and so joins no two jobs."""


def stores_of(estate: Estate) -> Iterator[tuple[str, Node, bool]]:
    """An asset's id, a table or file, and whether it reads that. A container's data counts as that of its jobs."""
    expand, read = resolver_of(estate).expand, Access.READ

    def texts(asset: Summary, written: str, given: Mapping[str, str]) -> tuple[str, ...]:
        return expand(asset, _bound(written, given) if given else written).texts if "#" in written else (written,)

    for asset in estate.assets:
        if asset.kind in CONTAINERS and estate.users(asset):
            continue
        for part, given in _with_containers(asset, estate) if uses.of(asset) else [(asset, {})]:
            for _, path, storage, access in file_uses.of(part):
                for text in texts(asset, path, given):
                    if not text.startswith("/dev/"):
                        yield asset.id, _file(text, storage, asset), access is read
            for _, table, access, database in table_uses.of(part):
                for place, text in product(texts(asset, database, given), texts(asset, table, given)):
                    yield asset.id, _table(text, place, asset), access is read


def _with_containers(asset: Summary, estate: Estate) -> Iterator[tuple[Summary, Mapping[str, str]]]:
    """The asset and each container within it, with the container's parameters in the asset's own terms."""
    pending: list[tuple[Summary, Mapping[str, str]]] = [(asset, {})]
    followed: dict[tuple[str, int], list[dict[str, str]]] = {}
    while pending:
        user, given = pending.pop()
        yield user, given
        for position, use in enumerate(uses.of(user)):
            if use.target is not Target.CONTAINER:
                continue
            passed = {argument.name: _bound(argument.text, given) for argument in use.arguments if argument}
            seen = followed.setdefault((user.id, position), [])
            if passed not in seen and len(seen) < MAX_ALTERNATIVES:  # Containers can call each other in a circle.
                seen.append(passed)
                for container in estate.find(user, use.target, use.name):
                    defaults = {p.name: p.default for p in container.parameters if p.default.strip() not in DEFERRED}
                    values = (defaults | passed).items()
                    pending.append((container, {k: v for k, v in values if v.strip() and len(v) <= MAX_ARGUMENT}))


def _bound(text: str, given: Mapping[str, str]) -> str:
    return REFERENCE.sub(lambda found: given.get(found[1], found[0]), text) if given else text


def _is_known(text: str) -> bool:
    return bool(text.strip()) and text != MASK and "`" not in text and not ("#" in text and REFERENCE.search(text))


def _file(path: str, storage: str, asset: Summary) -> Node:
    is_known = MASK not in path and _is_known(path)
    # A relative path starts at the project's directory.
    scope = asset.id if not is_known else "" if is_absolute(path) else asset.project or asset.id
    name = normalise(path) if path.strip() else "(no name)"
    return Node(f"file:{scope}:{identity(path)}", storage, name, "", is_known)


def _table(table: str, database: str, asset: Summary) -> Node:
    is_known = _is_known(table) and MASK not in table and _is_known(database)
    key = table_key(table, database, "" if is_known else asset.id)
    return Node(key, TABLE, table.strip() or "(SQL that could not be read)", database.strip(), is_known)


def table_key(table: str, database: str, scope: str = "") -> str:
    return f"table:{scope}:{database.strip().lower()}:{table.strip().lower()}"
