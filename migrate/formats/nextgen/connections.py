"""A legacy connector's connection details, as NextGen needs them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dsmigrate.formats.nextgen import mapping
from dsmigrate.formats.nextgen.connector_tables import CONNECTORS
from dsmigrate.formats.nextgen.review import sifted
from dsmigrate.formats.nextgen.writer import Texts
from dsmigrate.model import REFERENCE

PREFIX = "Connection/"
SETTINGS = {
    "host": "Hostname",
    "port": "Port",
    "service": "ServiceName",
    "database": "Database",
    "user": "Username",
    "url": "URL",
    "account": "AccountName",
    "warehouse": "Warehouse",
    "driver": "Driver",
    "dsn_type": "DataSourceType",
}
"""The keys of a table in the settings' `[connections]`, and the details that they give."""
LOCATIONS = {
    "OracleConnectorPX": "Server",
    "TeradataConnectorPX": "Server",
    "ODBCConnectorPX": "DataSource",
    "NetezzaConnectorPX": "DataSource",
    "JDBCConnectorPX": "URL",
    "SnowflakeConnectorPX": "AccountName",
}
"""What the `ConnectionString` of a data connection is, where it is not the database."""
_USUAL_SWITCHES = {"KeepConductorConnectionAlive": "1", "AutoMapCharsetEncoding": "1", "UseConnectionString": "1"}


class Destination(NamedTuple):
    """Where one use's connection goes, as decided from the whole estate."""

    name: str
    """Of the connection asset. Empty for a connection that stays in its flow."""
    given: Mapping[str, str]
    """By the keys of `SETTINGS`: what the settings give, and the parts of an Oracle connect string."""
    is_address: bool
    """Every value that its Oracle server parameter can take says where the database is."""


class Details(NamedTuple):
    texts: Texts
    problems: tuple[str, ...]
    missing: list[tuple[str, str]]
    """What is still to be entered, and why."""
    variant: str
    """Ends the asset's name. It tells apart connections that differ only in a switch, which summaries leave out."""


def details_for(op: str, properties: Texts, destination: Destination) -> Details:
    own = {key.removeprefix(PREFIX): text for key, text in properties.items() if key.startswith(PREFIX)}
    if "ConnectionString" in own:
        own.setdefault(LOCATIONS.get(op, "Database"), own.pop("ConnectionString"))
    table, needs = mapping.of_connector(op), CONNECTORS[op].needs
    known_as = next((own[name] for name in ("Server", "DataSource", "Database") if own.get(name)), "")
    for key, name in SETTINGS.items():
        if destination.given.get(key) and table.knows(PREFIX + name):
            own[name] = destination.given[key]
    missing = []
    if op == "OracleConnectorPX":
        server = own.pop("Server", "")
        if REFERENCE.search(server) and "Hostname" not in own:
            own |= {"Server": server, "UseConnectionString": "1"}
            needs = ()
            if not destination.is_address:
                missing.append(
                    ("connection_string", f"{server} must come to host:port/service; a TNS alias will not do")
                )
    elif op == "NetezzaConnectorPX":
        own.pop("DataSource", "")
    elif op == "SnowflakeConnectorPX" and (region := own.pop("Region", "")):
        own["AccountName"] = f"{own.get('AccountName', '')}.{region}"
    pairs, problems = sifted(table, tuple((PREFIX + name, text) for name, text in own.items()))
    texts = dict(pairs)
    return Details(texts, problems, [*missing, *_missing(needs, table.write(texts), known_as)], _variant(texts, table))


def _variant(texts: Texts, table: mapping.Mapping) -> str:
    switches = (key for key in sorted(texts) if (row := table.table.row(key)) and (row.type or row.codes))
    names = {key.removeprefix(PREFIX): texts[key] for key in switches}
    return "".join(f"_{name}" for name, text in names.items() if text != _USUAL_SWITCHES.get(name, "0"))


def _missing(needs: tuple[str, ...], written: Mapping[str, object], known_as: str) -> Iterator[tuple[str, str]]:
    if absent := [name for name in needs if not written.get(name)]:
        yield ", ".join(absent), "the export does not say" + (f"; it has only the name {known_as}" if known_as else "")
