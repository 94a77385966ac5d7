"""The estate as a graph. An edge points the way that a change spreads: from what is read or used to its user."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

from dsmigrate.analysis.calls import Target
from dsmigrate.analysis.connections import Connection, distinct_connections
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.memo import remembered
from dsmigrate.model import Kind
from dsmigrate.plan.dependencies import dependencies
from dsmigrate.plan.stores import TABLE, Node, stores_of, table_key
from dsmigrate.plan.titles import connection_titles


class Relation(StrEnum):
    READ = "read by"
    WRITE = "writes"
    CALL = "called by"
    USE = "used by"
    MATCH = "matches"
    """From a file to a wildcard pattern that some job reads, or between two names of one table."""


class Edge(NamedTuple):
    source: str
    relation: Relation
    target: str


class Graph(NamedTuple):
    """Data stands between its writers and readers, so edges grow with uses and never with pairs of jobs."""

    nodes: dict[str, Node]
    """By id, which for an asset is its own."""
    edges: list[Edge]

    def count_unresolved(self) -> int:
        unresolved = {key for key, node in self.nodes.items() if not node.resolved}
        return len([source for source, _, target in self.edges if source in unresolved or target in unresolved])

    def walk(self, starts: Iterable[str], *, downstream: bool) -> Iterator[tuple[int, Edge]]:
        """Every edge that can be reached, once, with its distance; the nearest first."""
        onward = defaultdict(list)
        for edge in self.edges:
            onward[edge.source if downstream else edge.target].append(edge)
        pending = deque([(1, start) for start in starts])
        while pending:
            distance, node = pending.popleft()
            for edge in onward.pop(node, ()):
                yield distance, edge
                pending.append((distance + 1, edge.target if downstream else edge.source))


@remembered
def graph_of(estate: Estate) -> Graph:
    nodes = {asset.id: Node(asset.id, asset.kind, asset.name, asset.project) for asset in estate.assets}
    edges = []
    for user, target, name, used in dependencies(estate):
        relation = Relation.CALL if target is Target.JOB else Relation.USE
        edges += [Edge(asset.id, relation, user.id) for asset in used]
        if not used and target is not Target.CONNECTION:  # A stage's connection is found by its details, below.
            key = f"missing:{user.project if name else user.id}/{target}/{name}"
            nodes[key] = Node(key, target, name or "(known only at run time)", user.project, False)
            edges.append(Edge(key, relation, user.id))
    for connection in distinct_connections(estate):
        key = connection_key(connection)
        nodes.setdefault(key, Node(key, Target.CONNECTION, connection_titles(estate)[connection.name], ""))
        edges += [Edge(key, Relation.USE, user.id) for user, _ in connection.users if user.id != key]
    stores: dict[str, Node] = {}
    written = set()
    for asset, node, is_read in stores_of(estate):
        stores.setdefault(key := node.id, node)
        edges.append(Edge(key, Relation.READ, asset) if is_read else Edge(asset, Relation.WRITE, key))
        if not is_read:
            written.add(key)
    edges += [*_matches(stores, written), *_aliases(stores, written)]
    return Graph(nodes | stores, list(dict.fromkeys(edges)))


def connection_key(connection: Connection) -> str:
    """The id of its node. A NextGen connection is an asset, and has one already."""
    holder = connection.users[0][0]
    return holder.id if holder.kind is Kind.CONNECTION else f"connection:{connection.name}"


def _matches(stores: dict[str, Node], written: set[str]) -> Iterator[Edge]:
    files = sorted(written)
    for pattern, node in stores.items():
        if ("*" in pattern or "?" in pattern) and node.resolved and node.kind != TABLE:
            fixed = pattern.replace("?", "*").replace("[", "*").partition("*")[0]
            for file in files[bisect_left(files, fixed) : bisect_left(files, fixed + "\U0010ffff")]:
                if file != pattern and file.count("/") == pattern.count("/") and fnmatchcase(file, pattern):
                    yield Edge(file, Relation.MATCH, pattern)


def _aliases(stores: dict[str, Node], written: set[str]) -> Iterator[Edge]:
    """An Oracle alias is as a rule named after its service, so `DWH` may well be `host:1521/DWH`."""
    for key, node in stores.items():
        if node.kind == TABLE and node.resolved and "/" in node.place:
            alias = table_key(node.name, node.place.rpartition("/")[2])
            if alias in stores:
                yield from (Edge(a, Relation.MATCH, b) for a, b in ((key, alias), (alias, key)) if a in written)
