"""The connections that assets use, and which of them are one and the same."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from hashlib import blake2b
from operator import attrgetter
from typing import NamedTuple

from dsmigrate.analysis.addresses import oracle_endpoint, url_endpoint
from dsmigrate.analysis.calls import Target
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.resolution import AT_RUN_TIME, Resolved, names_in, resolver_of
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import CONNECTIONS, REFERENCE, Asset, DataConnection, Element, Job, Kind, Value
from dsmigrate.model.secrets import MASK, conceal, is_secret_name, mask
from dsmigrate.model.views.databases import Connector, Detail, Role, details_of, product_of

SET_PREFIX = "conn_"
"""Starts the name of the parameter set that fixers make for a connection."""
FROM_STAGE = "Moved here from the stage by dsmigrate"
"""The help text of a member that holds what was once a fixed detail."""
MAX_NAME = 56
LOCATING = (Role.SERVER, Role.DATA_SOURCE, Role.URL, Role.ACCOUNT, Role.HOST, Role.SERVICE, Role.DATABASE)
_CLIENT_NAMED = ("oracle", "db2", "odbc", "sybase", "informix", "sqlserver", "netezza")
"""The products whose legacy stages leave the address to a client's configuration."""
_VALUES = attrgetter("role", "texts", "unresolved")


class ConnectionUse(NamedTuple):
    at: Element
    """The stage, or the connection asset."""
    type: str
    details: tuple[Detail, ...]
    copies: tuple[Value, ...] = ()
    named: str = ""
    """The connection asset that a stage names."""


class ResolvedDetail(NamedTuple):
    role: Role
    value: Value
    texts: tuple[str, ...]
    """What it can come to, the default first. A password is always masked."""
    unresolved: tuple[str, ...]

    @property
    def references(self) -> tuple[str, ...]:
        return names_in(self.value.text)

    @property
    def key(self) -> str:
        """Its key in the connection's table in the settings."""
        return self.value.name.rpartition("/")[2].lower() if self.role is Role.OTHER else self.role.value


class Connection(NamedTuple):
    name: str
    """Its key in the settings' `[connections]`. It depends on nothing but the connection's own details."""
    product: str
    type: str
    users: list[tuple[Summary, ConnectionUse]]
    details: tuple[ResolvedDetail, ...]
    """As its first user has them."""
    found: dict[str, str]
    """What the exports give, by `Role`, with connect strings and URLs split. Never a password."""
    given: dict[str, str]
    """What the settings give, without blanks. A password is a `Secret`."""
    missing: tuple[str, ...]
    """The keys that neither gives. `password` is among them only where a reference has no value."""

    @property
    def cause(self) -> str:
        return f"connection {self.name}"

    @property
    def values(self) -> dict[str, str]:
        return self.found | {key: text for key, text in self.given.items() if not is_secret_name(key)}


@summarised(Asset)
def connection_uses(asset: Asset) -> Iterator[ConnectionUse]:
    if isinstance(asset, DataConnection):
        yield ConnectionUse(asset.anchor, asset.stage_type, details_of(asset.properties))
    for stage in asset.stages_of(Connector) if isinstance(asset, Job) else ():
        # An Enterprise stage holds its details on each link.
        variants = {t.details: t.copies for t in stage.transfers} if stage.transfers else {stage.details: ()}
        for details, copies in variants.items():
            if details or stage.data_connection:
                yield ConnectionUse(stage.anchor, stage.type, details, copies, stage.data_connection)


def resolve(estate: Estate, asset: Summary, text: str) -> Resolved:
    """As `Resolver.expand`, but a connection asset needs no declaration to reach a parameter set."""
    resolver = resolver_of(estate)
    if asset.kind not in CONNECTIONS:
        return resolver.expand(asset, text)
    texts = [text]
    for group in dict.fromkeys(name.partition(".")[0] for name in REFERENCE.findall(text) if "." in name):
        sets = estate.find(asset, Target.PARAMETER_SET, group)
        local = [written.replace(f"#{group}.", "#") for written in texts]
        found = [resolver.expand(parameter_set, written) for parameter_set in sets for written in local]
        if found and not any(f"#{group}.{name}#" in text for result in found for name in result.unresolved):
            texts = list(dict.fromkeys(alternative for result in found for alternative in result.texts))
    return Resolved(tuple(texts), tuple(dict.fromkeys(REFERENCE.findall(" ".join(texts)))))


def _resolved(estate: Estate, asset: Summary, details: Iterable[Detail]) -> tuple[ResolvedDetail, ...]:
    expand = partial(resolve, estate) if asset.kind in CONNECTIONS else resolver_of(estate).expand
    found = []
    for role, value in details:
        texts, unresolved = expand(asset, value.text) if "#" in value.text else ((value.text,), ())
        found.append(ResolvedDetail(role, value, _shown(role, texts), unresolved))
    return tuple(found)


@lru_cache(maxsize=1024)
def _shown(role: Role, texts: tuple[str, ...]) -> tuple[str, ...]:
    # A plain set member can feed a password, and nothing else marks it.
    return (MASK,) if role is Role.PASSWORD else tuple([str(mask(text)).strip() for text in texts])


def is_set_member(asset: Summary, name: str) -> bool:
    group, dot, _ = name.partition(".")
    declared = asset.parameter(group) if dot else None
    return declared.is_set if declared else bool(dot) and asset.kind in CONNECTIONS


def feeds_password(role: Role, written: Value, name: str) -> bool:
    """Whether a reference stands where a password stands: as a whole detail, or within one such as a URL."""
    if role is Role.PASSWORD or written.text == f"#{name}#":
        return role is Role.PASSWORD
    sample = "Sample1x"
    return sample not in mask(written.text.replace(f"#{name}#", sample))


def _is_shared(asset: Summary, name: str) -> bool:
    """Whether a name without a value at least means the same throughout the project."""
    if declared := asset.parameter(name):
        return declared.default.strip() == "$PROJDEF"
    return name.startswith("$") or is_set_member(asset, name)


class _Identity(NamedTuple):
    product: str
    scope: str
    """Blank where the values are known; otherwise the project, asset or stage within which the references hold."""
    values: tuple[tuple[Role, tuple[str, ...]], ...]


def _identity(asset: Summary, use: ConnectionUse, details: tuple[ResolvedDetail, ...]) -> _Identity:
    if asset.kind is Kind.CONNECTION:
        return _Identity(product_of(use.type), asset.id, ())
    identity, is_located, unresolved = _by_values(use.type, *map(_VALUES, details))
    if not is_located:
        scope = f"{asset.base_id}/{use.at.name}"
    elif unresolved:
        scope = f"{asset.project}/" if all(_is_shared(asset, name) for name in unresolved) else asset.base_id
    else:
        return identity
    return _Identity(identity.product, scope, identity.values)


@lru_cache(maxsize=1024)
def _by_values(
    stage_type: str, *details: tuple[Role, tuple[str, ...], tuple[str, ...]]
) -> tuple[_Identity, bool, Sequence[str]]:
    """The identity without a scope, whether the values say where the database is, and the names that lack one."""
    known = [(role, texts) for role, texts, _ in details if role is not Role.PASSWORD]
    unresolved = [name for role, _, names in details if role is not Role.PASSWORD for name in names]
    is_located = any(role in LOCATING for role, _ in known) and not any(MASK in texts for _, texts in known)
    values = tuple(sorted([(role, _folded(texts)) for role, texts in known]))
    return _Identity(product_of(stage_type), "", values), is_located, unresolved


def _folded(texts: tuple[str, ...]) -> tuple[str, ...]:
    default, *others = (text.lower() for text in texts)
    return default, *sorted(set(others) - {default})


def _with_digest(name: str, identity: _Identity) -> str:
    described = [identity.product, identity.scope, *[text for _, texts in identity.values for text in texts]]
    return f"{name}_{blake2b(ascii(described).encode(), digest_size=3).hexdigest()}"


def _name(identity: _Identity, asset: Summary) -> str:
    """The product, place and user. A digest follows where those words do not tell all."""
    if asset.kind is Kind.CONNECTION:
        return asset.name
    texts = [texts[0] for roles in (LOCATING, [Role.USER]) for role, texts in identity.values if role in roles]
    if texts and (made := re.match(rf"#{SET_PREFIX}(\w+)\.", texts[0])):
        return made[1]  # It keeps the name that it had before a fixer moved its parameters.
    texts = [text.replace(AT_RUN_TIME.lower(), "") for text in texts]
    endpoints = [(url_endpoint(text) or oracle_endpoint(text), text) for text in texts]
    places = [f"{end.host} {end.name}" if end else text for end, text in endpoints]
    owner = asset.name if identity.scope.startswith(asset.base_id) else ""
    name = "_".join(re.findall("[a-z0-9]+", " ".join([identity.product, owner.lower(), *places])))
    is_whole = len(name) <= MAX_NAME and all(len(texts) == 1 for _, texts in identity.values)
    return name if is_whole else _with_digest(name[:MAX_NAME].rstrip("_"), identity)


def _found(product: str, details: tuple[ResolvedDetail, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    for role, _, (text, *_), _ in details:
        if role not in (Role.PASSWORD, Role.OTHER) and not REFERENCE.search(text):
            found.setdefault(role.value, text)
    if endpoint := url_endpoint(found.get("url", "")):
        is_oracle = "oracle" in found["url"].lower().partition("//")[0]
    elif is_oracle := product == "oracle":
        endpoint = oracle_endpoint(found.get("host") or found.get("server") or found.get("database", ""))
    if endpoint:
        parts = zip(("host", "port", "service" if is_oracle else "database"), endpoint, strict=True)
        found |= {key: text for key, text in parts if text}
    return found


def lacks_host(product: str, details: tuple[ResolvedDetail, ...]) -> bool:
    """Whether some value of the details leaves the host to a client's configuration, or is not known."""
    roles = {detail.role: detail for detail in details}
    if Role.HOST in roles:
        return False
    if url := roles.get(Role.URL):
        return any(text.lower().startswith("jdbc:") and not url_endpoint(text) for text in url.texts)
    if product == "oracle" and (server := roles.get(Role.SERVER) or roles.get(Role.DATABASE)):
        return not all(map(oracle_endpoint, server.texts))
    return product in _CLIENT_NAMED or Role.DATA_SOURCE in roles


def address_keys(product: str) -> tuple[str, ...]:
    return "host", "port", "service" if product == "oracle" else "database"


def _missing(product: str, details: tuple[ResolvedDetail, ...], found: Mapping[str, str]) -> list[str]:
    wanted = [detail.key for detail in details if detail.unresolved]
    if not lacks_host(product, details):
        return wanted
    known = found.keys() & {"database"}  # A host that only the default gives is not enough.
    address = [key for key in address_keys(product) if key not in known]
    return [*address, *[key for key in wanted if key not in (Role.SERVER, Role.DATA_SOURCE)]]


def _given(table: Mapping[str, str]) -> dict[str, str]:
    texts = {key.lower(): str(text).strip() for key, text in table.items()}
    return {key: conceal(text) if is_secret_name(key) else mask(text) for key, text in texts.items() if text}


def _place(asset: Summary, use: ConnectionUse) -> str:
    return f"{asset.id}/{use.at.name}/{use.details[0].value.owner.link if use.details else ''}"


def _table(estate: Estate, name: str, users: list[tuple[Summary, ConnectionUse]]) -> Mapping[str, str]:
    """The settings' table of this name, or else the one that all its users had before a fix."""
    if name in estate.connections or not estate.connections:
        return estate.connections.get(name, {})
    first, *others = (estate.connections.get(_place(*user), {}) for user in users)
    return first if all(other == first for other in others) else {}


def tables_by_place(estate: Estate) -> dict[str, dict[str, str]]:
    """The settings' tables under keys that outlast a fix, which may change the details that name a connection."""
    return {
        _place(estate.by_id[key], use): {**_table(estate, connection.name, [(estate.by_id[key], use)])}
        for key, uses in _index(estate).by_asset.items()
        for use, _, connection in uses
        if connection.given
    }


class Located(NamedTuple):
    """One use of a connection, with the details as they resolve in its asset."""

    use: ConnectionUse
    details: tuple[ResolvedDetail, ...]
    connection: Connection


class _Index(NamedTuple):
    connections: list[Connection]
    by_asset: dict[str, list[Located]]


@remembered
def _index(estate: Estate) -> _Index:
    groups: dict[_Identity, list[tuple[Summary, ConnectionUse, tuple[ResolvedDetail, ...]]]] = {}
    naming = []
    for asset in estate.having(connection_uses):
        for use in connection_uses.of(asset):
            if use.details or asset.kind in CONNECTIONS:
                details = _resolved(estate, asset, use.details)
                groups.setdefault(_identity(asset, use, details), []).append((asset, use, details))
            else:
                naming.append((asset, use))
    names = {identity: _name(identity, members[0][0]) for identity, members in groups.items()}
    counts = Counter(names.values())
    index = _Index([], {})
    for identity, members in groups.items():
        name = names[identity] if counts[names[identity]] == 1 else _with_digest(names[identity], identity)
        _, first, details = members[0]
        found = _found(identity.product, details)
        users = [(asset, use) for asset, use, _ in members]
        given = _given(_table(estate, name, users))
        missing = tuple(key for key in dict.fromkeys(_missing(identity.product, details, found)) if key not in given)
        connection = Connection(name, identity.product, first.type, users, details, found, given, missing)
        index.connections.append(connection)
        for asset, use, resolved in members:
            index.by_asset.setdefault(asset.id, []).append(Located(use, resolved, connection))
    for asset, use in naming:
        for named in estate.find(asset, Target.CONNECTION, use.named):
            for located in index.by_asset.get(named.id, ()):
                located.connection.users.append((asset, use))
    index.connections.sort(key=lambda connection: connection.name)
    return index


def distinct_connections(estate: Estate) -> list[Connection]:
    """In the order of their names."""
    return _index(estate).connections


def connections_of(asset: Summary, estate: Estate) -> list[Located]:
    """The connections whose details an asset itself holds."""
    return _index(estate).by_asset.get(asset.id, [])
