r"""Repeating properties. `\x01` separates nodes; a node is `\x03` for each level, then name, value and flag."""

from collections.abc import Iterator

TREE_START = "\x02\x020"
NODE, PART, LEVEL = "\x01", "\x02", "\x03"


def tree_nodes(name: str, tree: str) -> Iterator[tuple[str, str, bool]]:
    """Yield the key, text and password flag of each node after the empty root."""
    path = [name]
    seen: dict[str, int] = {}
    for node in tree.split(NODE)[1:]:
        body = node.lstrip(LEVEL)
        depth = max(1, min(len(node) - len(body), len(path)))
        label, text, flag, *_ = [*body.split(PART), "", ""]
        key = name if depth == 1 and label.strip() == name.strip() else f"{path[depth - 1]}/{label}"
        use = seen[key] = seen.get(key, -1) + 1
        if use or depth == 1:
            key = f"{key}[{use}]"
        path[depth:] = [key]
        yield key, text, flag == "1"
