"""A password stands in clear.

## Why it matters
Anyone who can open the asset, an export of it or a job log can read the password. That holds wherever it stands: in a
connector, a URL, SQL, a command, a note, or the value of a plain parameter that feeds a password.

## What to do
Change the password, as it has been exposed. Keep the new one in an Encrypted member of a parameter set, or in a vault.
"""

from collections.abc import Iterator

from dsmigrate.analysis.connections import connection_uses, feeds_password
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.passwords import secrets_of
from dsmigrate.analysis.resolution import resolver_of
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import Asset, Element, Finding, Kind, RuleSet
from dsmigrate.model.secrets import holds_clear_password
from dsmigrate.rules import rule


@summarised(Asset)
def clear_passwords(asset: Asset) -> Iterator[tuple[Element, str]]:
    if asset.kind is not Kind.STAGE_TYPE:
        yield from ((held.value.anchor, held.place) for held in secrets_of(asset) if held.in_clear)


@rule(RuleSet.QUALITY, mettleci=["Unencrypted database passwords"], needs=[clear_passwords, connection_uses])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    for at, place in clear_passwords.of(asset):
        yield Finding(at, f"{place} holds a password in clear", key=place)
    for use in connection_uses.of(asset) if estate.project_defaults else ():
        for role, value in use.details:
            for name in (name for name in value.references if feeds_password(role, value, name)):
                candidates = resolver_of(estate).candidates(asset, name)
                # Any other value is reported in the asset that holds it.
                if any(found.asset is None and holds_clear_password(found.text) for found in candidates):
                    message = f"{use.at.name} takes its password from {name}, which is in clear (DSParams)"
                    yield Finding(value, message, key=name)
