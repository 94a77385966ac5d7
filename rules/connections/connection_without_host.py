"""A connection names its database by an alias, so the export has no host or port for it.

## Why it matters
A TNS alias, a catalogued Db2 database and an ODBC data source are looked up in files on the old engine: `tnsnames.ora`,
the Db2 catalogue, `.odbc.ini`. None of these is exported, and a NextGen connection needs the address itself.

## What to do
Look up each connection once on the old engine, and enter its host, port and service or database under `[connections]`
in the settings. `dsmigrate init` lists the connections, and the import kit carries the values over.
"""

from collections.abc import Iterator

from dsmigrate.analysis.connections import LOCATING, address_keys, connection_uses, connections_of, lacks_host
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import Finding, Generation, RuleSet, Scope, Severity
from dsmigrate.rules import rule


@rule(RuleSet.MIGRATION, Severity.ACTION, generation=Generation.LEGACY, needs=[connection_uses])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    for use, details, connection in connections_of(asset, estate):
        if ("host" in connection.missing or "port" in connection.missing) and lacks_host(connection.product, details):
            missing = ", ".join(key for key in address_keys(connection.product) if key in connection.missing)
            names = (d.value.text if d.unresolved else " or ".join(d.texts[:3]) for d in details if d.role in LOCATING)
            place = next(names, "the engine's default database")
            message = f"{use.at.name} connects to {place} by name only: [connections.{connection.name}] needs {missing}"
            is_documented = connection.product == "odbc"
            yield Finding(use.at, message, scope=Scope.ESTATE, cause=connection.cause, unverified=not is_documented)
