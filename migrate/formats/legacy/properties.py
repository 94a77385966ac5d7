"""A record's fields and collections, as the model's flat properties."""

from collections.abc import Callable, Container, Sequence
from functools import lru_cache, partial
from itertools import filterfalse
from sys import intern

from dsmigrate.formats.legacy.connector_xml import connector_elements
from dsmigrate.formats.legacy.records import UNREAD_FIELDS, Item, Record, SharedItems
from dsmigrate.formats.legacy.secrecy import guard_property
from dsmigrate.formats.legacy.trees import TREE_START, tree_nodes
from dsmigrate.model import Owner, Properties, ReadError, Value
from dsmigrate.model.secrets import conceal, mask

NOT_PROPERTIES = UNREAD_FIELDS.union(
    # What the model holds elsewhere.
    """Identifier OLEType Name StageType InputPins OutputPins Partner LinkType Category Description FullDescription
    ShortDesc Container View ContainerView ParamValues SourceID
    """.split()
)
_is_no_property = NOT_PROPERTIES.__contains__
MODELLED_COLLECTIONS = frozenset(
    "Parameters ParameterValues Variables StageVars LoopVars LoopCondition Arguments Dependencies".split()
)
SUBROUTINES = ("BeforeSubr", "AfterSubr")
POINTERS = ("/Connection/", "/Usage/")
"""A connector's `Password` and its like hold the path of the real value."""

Pairs = Sequence[tuple[str, str]]


def read_properties(
    record: Record, owner: Owner, gaps: list[Value], step: str = "properties", ignored: Container[str] = ()
) -> Properties:
    texts: dict[str, str] = {}
    fields = record.fields
    for name in filterfalse(_is_no_property, fields):
        if name not in ignored and (value := fields[name]):
            for key, text in _flatten(name, value):
                texts[key] = text
    places = []
    for collection, items in record.collections.items():
        if collection not in MODELLED_COLLECTIONS:
            flatten = _shared_collection if type(items) is SharedItems else _collection
            own, lines, faults = flatten(collection, items)
            first = record.first_lines.get(collection, 0)
            texts |= own
            places.append((lines, first))
            for line, name, cause in faults:
                gaps.append(Value(owner, first + line, name, f"{name} of {owner.stage}: {cause}", (step, name)))
    return Properties(owner, texts, partial(_line_of, record, places), (step,))


def _line_of(record: Record, places: list[tuple[dict[str, int], int]], key: str) -> int:
    for lines, first in places:
        if key in lines:
            return first + lines[key]
    return record.line_of(key.partition("/")[0])


_Flat = tuple[dict[str, str], dict[str, int], list[tuple[int, str, str]]]
"""Texts and lines by key, and the line, name and cause of each fault."""


def _collection(collection: str, items: Sequence[Item]) -> _Flat:
    flat: _Flat = {}, {}, []
    texts, lines, faults = flat
    for index, (line, item) in enumerate(items):
        try:
            if collection == "Properties":
                pairs = _flatten(item.get("Name", ""), item.get("Value", ""))
            elif collection == "MetaBag":
                pairs = _meta_item(item.get("Owner"), item.get("Name"), item.get("Value"), item.get("Conditions"))
            else:
                pairs = [pair for n, t in item.items() for pair in _flatten(f"{collection}[{index}]/{n}", t)]
        except ReadError as error:
            faults.append((line, item.get("Name", collection), error.cause))
            continue
        for key, text in pairs:
            texts[key] = text
            lines[key] = line
    return flat


_shared_collection: Callable[[str, Sequence[Item]], _Flat] = lru_cache(maxsize=2048)(_collection)


@lru_cache(maxsize=2048)
def _flatten(name: str, text: str) -> Pairs:
    """Cached, since most of an estate's properties are defaults that repeat."""
    if not text or name in NOT_PROPERTIES or text.startswith(POINTERS):
        return ()
    if text.startswith(TREE_START):
        nodes = tree_nodes(name, text)
        return [(key, conceal(v, encrypted=True) if hidden else guard_property(key, v)) for key, v, hidden in nodes]
    if name == "XMLProperties":
        return _connector(text) if text.strip() else ()
    if name in SUBROUTINES:
        routine, _, argument = text.partition("\\")
        return ((name, routine), (f"{name}/argument", mask(argument))) if argument else ((name, routine),)
    return ((intern(name), guard_property(name, text)),)


def _connector(document: str) -> Pairs:
    pairs = []
    for key, element in connector_elements(document):
        if (text := element.text) and not (text.isspace() and len(element)):
            if len(text) > 1:
                is_protected = element.get("type") == "protectedstring"
                text = conceal(text, encrypted=True) if is_protected else guard_property(key, text)
            pairs.append((intern(key), text))
    return pairs


@lru_cache(maxsize=512)
def _meta_item(owner: str | None, name: str | None, text: str | None, condition: str | None) -> Pairs:
    key = f"{owner}/{name}"
    if text == "#DSProjectARTOptions#":  # Every job has this; it is no parameter.
        return ()
    if owner == "EncHiddenParam":
        return ((key, conceal(text or "", encrypted=True)),)
    if owner == "DSDataConnectionRefs" and condition:
        return (("DataConnection", condition), *_flatten(key, text or ""))
    return _flatten(key, text or "")
