"""A stage has its database's location or credentials written into it.

## Why it matters
The job reaches the same database, as the same user, in every project that it is promoted to. A new password means
editing and compiling it again.

## What to do
Keep the details in a parameter set that all jobs with this connection share. Do not use the job's own parameters, which
a NextGen connection asset cannot see.
"""

from collections.abc import Iterator

from dsmigrate.analysis.connections import Located, connection_uses, connections_of
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import CONNECTIONS, Finding, RuleSet
from dsmigrate.model.views.databases import Role
from dsmigrate.rules import rule


@rule(RuleSet.QUALITY, mettleci=["Hard-coded DB credentials"], needs=[connection_uses])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[Located]]:
    for use, details, connection in connections_of(asset, estate) if asset.kind not in CONNECTIONS else ():
        if literals := tuple([d for d in details if not d.references and d.role is not Role.OTHER]):
            listed = ", ".join(f"{detail.role.replace('_', ' ')} {detail.texts[0]}" for detail in literals)
            subject = Located(use, literals, connection)
            yield Finding(use.at, f"{use.at.name} has fixed details: {listed}", subject, cause=connection.cause)
