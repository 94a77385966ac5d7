"""Move a connection's parameters into a parameter set, or write their values in their place.

With `strategy = "parameter-set"`, each distinct connection gets a set named `conn_...`. The parameters move into it
with their names, types and defaults. Every use in the job follows, and each calling sequence passes its old expression
to the member. A shared container changes together with its callers, if they all give it the same connection. A
scheduler that passes `-param name=` must pass `-param set.name=` instead, which is why the fix is unsafe.
Check the activities that the fix names: DataStage accepts a value for one member, but its Designer shows one row for a
whole set, and may drop that value when the activity is opened. How the importer treats it is unverified.

With `strategy = "inline"`, each reference is replaced by the value under `[connections]`, or else by that of the chosen
`value_set` or the default. Passwords stay references, and move into a set. It declines if a caller overrides one.

In a NextGen connection, the references are replaced by the values under `[connections]`. A password is accepted there
only in encrypted form, or as a reference to a set's member.
"""

from collections.abc import Iterator

from dsmigrate.analysis.connections import SET_PREFIX, Connection, Located, ResolvedDetail, address_keys, is_set_member
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.resolution import AT_RUN_TIME, resolver_of
from dsmigrate.analysis.summary import Summary
from dsmigrate.fixers import fixer
from dsmigrate.fixers.parameter_moves import ImmovableError, Move, is_secret, movers
from dsmigrate.model import (
    REFERENCE,
    Address,
    Declined,
    Edit,
    Finding,
    Fix,
    Kind,
    ReplaceText,
    Safety,
    Scope,
    SetText,
    Severity,
)
from dsmigrate.model.edits import ALREADY_IN_A_SET
from dsmigrate.model.secrets import Secret, holds_clear_password, reveal
from dsmigrate.model.views.databases import Role
from dsmigrate.rules.connections import connection_parameter_references
from dsmigrate.rules.connections.connection_parameter_references import Options


@fixer(connection_parameter_references.check, Safety.UNSAFE, leaves_review=True)
def fix(finding: Finding[Located], asset: Summary, estate: Estate, options: Options) -> Fix | Declined:
    if asset.kind is Kind.CONNECTION:
        return _fill_in(asset, finding.subject)
    if asset.kind is Kind.DATA_CONNECTION:
        return Declined("a data connection is corrected after the import, as a connection asset")
    has_own = finding.severity is Severity.ACTION and finding.scope is Scope.ASSET
    if options.strategy == "inline":
        return _inline(asset, finding.subject, estate, options.value_set, has_own=has_own)
    if not has_own:
        return ALREADY_IN_A_SET
    move = movers(estate)[0].move(asset)
    if isinstance(move, Declined):
        return move
    return Fix(f"Move {_described(move, estate)}", move.edits, Safety.UNSAFE)


def _described(move: Move, estate: Estate) -> str:
    moves = ", ".join(f"{name} to {target.strip('#')}" for name, target in move.targets.items())
    passing = [edit.asset for edit in move.edits if isinstance(edit, SetText) and _is_member_argument(edit.address)]
    callers = sorted({estate.by_id[caller].name for caller in passing})
    return f"{moves}; check the values passed to single members by {', '.join(callers)}" if callers else moves


def _is_member_argument(address: Address) -> bool:
    return address[-2:-1] == ("arguments",) and address[-1].startswith(SET_PREFIX) and "." in address[-1]


def _given(connection: Connection, detail: ResolvedDetail) -> str:
    host, port, service = (connection.given.get(key) for key in address_keys(connection.product))
    if connection.product == "oracle" and detail.role is Role.SERVER and host and port and service:
        return f"{host}:{port}/{service}"
    return connection.given.get(detail.key, "")


def _fill_in(asset: Summary, located: Located) -> Fix | Declined:
    _, (detail,), connection = located
    text = _given(connection, detail)
    references = REFERENCE.findall(text)
    if not text or reveal(text) == detail.value.text or not all(is_set_member(asset, name) for name in references):
        return Declined(f"[connections.{connection.name}] gives no {detail.key}")
    if holds_clear_password(text):
        return Declined("a password is not written in clear: enter it in the connection, or keep it in a vault")
    edit = SetText(asset.id, detail.value.address, reveal(text))
    return Fix(f"Set the {detail.key} from [connections.{connection.name}]", [edit], Safety.UNSAFE)


def _inline(asset: Summary, located: Located, estate: Estate, value_set: str, *, has_own: bool) -> Fix | Declined:
    try:
        edits = [edit for detail in located.details for edit in _inlined(asset, located, detail, estate, value_set)]
    except ImmovableError as obstacle:
        return Declined(str(obstacle))
    description = "Write the values in place of the references"
    if has_own:
        move = movers(estate)[1].move(asset)
        if isinstance(move, Declined):
            return move
        edits += move.edits
        description += f"; move {_described(move, estate)}" if move.targets else ""
    if not edits:
        return Declined("only passwords, and members of the sets that fixes made, are left as references")
    return Fix(description, list(dict.fromkeys(edits)), Safety.UNSAFE)


def _inlined(
    asset: Summary, located: Located, detail: ResolvedDetail, estate: Estate, value_set: str
) -> Iterator[Edit]:
    written = detail.value
    names = [n for n in written.references if not (is_secret(asset, detail, n) or n.startswith(SET_PREFIX))]
    given = _given(located.connection, detail) if names == written.references else ""
    if isinstance(given, Secret) or (given and isinstance(written.text, Secret)):
        raise ImmovableError(f"the {detail.key} holds a password")
    for name in names:
        _refuse_override(asset, name, estate)
    changes = {written.text.strip(): given} if given else {f"#{n}#": _value(asset, n, estate, value_set) for n in names}
    for place in (written, *located.use.copies):
        yield from (ReplaceText(asset.id, place.address, old, new) for old, new in changes.items() if old in place.text)


def _refuse_override(asset: Summary, name: str, estate: Estate) -> None:
    """Handing on a parameter that has no value, or the same one, changes nothing."""
    candidates = resolver_of(estate).candidates(asset, name)
    own = [found.text for found in candidates if not found.origin.startswith("passed")][:1]
    for text, origin, _, _ in candidates:
        is_blank = not text.strip() or (REFERENCE.fullmatch(text) and text != AT_RUN_TIME)
        if origin.startswith("passed") and text not in own and not is_blank:
            raise ImmovableError(f"another value for {name} is {origin}")


def _value(asset: Summary, name: str, estate: Estate, value_set: str) -> str:
    candidates = [c for c in resolver_of(estate).candidates(asset, name) if not c.origin.startswith("passed")]
    chosen = [found for found in candidates if found.origin == f"value set {value_set}"]
    texts = {found.text for found in chosen or candidates if found.text.strip()}
    if len(texts) > 1:
        raise ImmovableError(f"{name} has several values: choose a value_set, or give one under [connections]")
    if not texts or REFERENCE.search(text := texts.pop()):
        raise ImmovableError(f"{name} has no value: give one under [connections]")
    if isinstance(text, Secret):
        raise ImmovableError(f"{name} holds a secret")
    return text
