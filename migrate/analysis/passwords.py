"""Every secret that an asset holds, and whether it is encrypted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.property_texts import property_texts
from dsmigrate.analysis.summary import summarised
from dsmigrate.model import REFERENCE, Asset, Generation, Job, Kind, ParameterSet, Properties, Value
from dsmigrate.model.secrets import MASK, Secret, holds_clear_password, mask, reveal

_COPIES = ("DSDataConnectionRefs/", "EncHiddenParam/")
_OLDEST_FORM = r"(?:[!-`]{3})+"


class HeldSecret(NamedTuple):
    value: Value
    place: str
    """In words: `parameter pPassword`, `Password of load`."""
    in_clear: bool


@remembered
def secrets_of(asset: Asset) -> list[HeldSecret]:
    found = {}
    for properties in _properties_to_search(asset):
        for key, text in properties.texts.items():
            if isinstance(text, Secret) and not key.startswith(_COPIES) and not _is_key_id(key, properties):
                value = properties.value(key)
                in_clear = holds_clear_password(text) and not _is_oldest_form(asset, value)
                found[value.address] = HeldSecret(value, _place(value, asset), in_clear)
    for value, place in _other_secrets(asset):
        found.setdefault(value.address, HeldSecret(value, place, holds_clear_password(value.text)))
    return list(found.values())


@summarised(Job)
def hidden_references(job: Job) -> Iterator[str]:
    """The job's parameters that are named within a masked password, where `parameter_uses` cannot see them."""
    for value, _, _ in secrets_of(job):
        names = REFERENCE.findall(reveal(value.text))
        yield from (name for name in names if job.parameter(name) and names.count(name) > value.references.count(name))


def _properties_to_search(asset: Asset) -> list[Properties]:
    if not isinstance(asset, Job):
        return [asset.properties]
    return asset.all_properties if Secret in map(type, property_texts(asset)) else []


def _is_key_id(key: str, properties: Properties) -> bool:
    """Beside a secret key, an access key only says whose it is."""
    return key == "Connection/access_key" and "Connection/secret_key" in properties.texts


def _is_oldest_form(asset: Asset, value: Value) -> bool:
    """The Designer encrypts the password field of a data connection or an older stage, and writes no prefix."""
    is_field = asset.kind is Kind.DATA_CONNECTION or not value.name.startswith(("Connection/", "Usage/"))
    is_whole = asset.generation is Generation.LEGACY and is_field and str(value.text) == MASK
    return is_whole and bool(re.fullmatch(_OLDEST_FORM, reveal(value.text)))


def _place(value: Value, asset: Asset) -> str:
    name = value.name.removesuffix("/argument").rpartition("/")[2].partition("[")[0].strip()
    return f"{name} of {value.owner.stage or asset.name}"


def _gives_secret(expression: Secret) -> bool:
    """All literals are masked where an expression gives a password, but a routine's argument may only look it up."""
    return "(" not in expression or isinstance(mask(reveal(expression)), Secret)


def _other_secrets(asset: Asset) -> Iterator[tuple[Value, str]]:
    for parameter in asset.parameters:
        if type(parameter.default) is Secret:
            yield parameter.default_value, f"the default of {parameter.name}"
    for value_set in asset.value_sets if isinstance(asset, ParameterSet) else ():
        secrets = (value for value in value_set.values if isinstance(value.text, Secret))
        yield from ((value, f"{value.name} in value set {value_set.name}") for value in secrets)
    for name, text in (("description", asset.description), ("long_description", asset.long_description)):
        if type(text) is Secret:
            yield Value(asset.owner, asset.line, name, text, (name,)), f"the description of {asset.name}"
    if isinstance(asset, Job):
        for value in (*asset.expressions, *[argument for stage in asset.stages for argument in stage.arguments]):
            if type(value.text) is Secret and _gives_secret(value.text):
                yield value, _place(value, asset)
        for note in asset.annotations:
            if type(note.text) is Secret:
                yield note.value, "an annotation"
