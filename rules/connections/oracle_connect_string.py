"""An Oracle server parameter holds a whole connect string.

## Why it matters
A NextGen Oracle connection has separate fields for host, port and service. The importer cannot split a value that comes
from a parameter: all of `host:port/service`, or the whole descriptor, lands in the host field, and the new parameters
`oracle_db_port` and `oracle_service_name` stay empty.

## What to do
After the import, leave only the host in the parameter and fill in the other two. The import kit's worksheet of
connections has the split values.
"""

from collections.abc import Iterator

from dsmigrate.analysis.addresses import oracle_endpoint
from dsmigrate.analysis.connections import connection_uses, connections_of, resolve
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.resolution import names_in
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import Finding, Generation, RuleSet, Scope, Severity
from dsmigrate.model.views.databases import Role
from dsmigrate.rules import rule

_ROLES = {Generation.LEGACY: (Role.SERVER, Role.HOST, Role.DATABASE), Generation.NEXTGEN: (Role.HOST,)}
"""On NextGen the server is the connection's own field for a connect string."""


@rule(RuleSet.MIGRATION, Severity.ACTION, needs=[connection_uses])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    for use, details, connection in connections_of(asset, estate):
        for role, value, texts, _ in details if connection.product == "oracle" else ():
            if role not in _ROLES[asset.generation]:
                continue
            # A literal server is split by the importer, but nothing splits what already stands in the host field.
            suspects = [(value.name, texts)] if role is Role.HOST else []
            suspects[:0] = [(name, resolve(estate, asset, f"#{name}#").texts) for name in names_in(value.text)]
            found = ((name, end) for name, values in suspects for text in values if (end := oracle_endpoint(text)))
            if first := next(found, None):
                name, (host, port, service) = first
                parts = f"host {host}, port {port}, service {service or '(none)'}"
                message = f"{use.at.name} takes a whole connect string from {name}: split it into {parts}"
                yield Finding(use.at, message, scope=Scope.ESTATE, cause=connection.cause)
