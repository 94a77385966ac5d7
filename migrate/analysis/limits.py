"""Code that is past one of the limits in the manual. It is refused like a part that cannot be read."""

from collections.abc import Iterator

from attrs import evolve

from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.routine_calls import basic_code, program_of
from dsmigrate.analysis.summary import summarised
from dsmigrate.analysis.tables import database_stages, sql_of
from dsmigrate.language.expression import MAX_DEPTH, LimitError
from dsmigrate.language.sql import script
from dsmigrate.model import Asset, Job, Value


@summarised(Asset)
def refusals(asset: Asset) -> Iterator[Value]:
    """As in `Asset.gaps`, each has its cause as its text. Expressions and SQL that are too short are not parsed."""
    if (code := basic_code(asset)) and isinstance(error := program_of(asset), LimitError):
        yield _refusal(code, f"the BASIC code of {asset.name}", error)
    if not isinstance(asset, Job):
        return
    if any(len(value.text) >= MAX_DEPTH for value in asset.expressions):
        for value, error in expressions_of(asset).refused:
            yield _refusal(value, f"the expression for {value.name} in {value.owner.stage} of {asset.name}", error)
    for stage in database_stages(asset):
        if any(len(statement.value.text) > script.MAX_LENGTH for statement in stage.statements):
            for value, purpose, sql in sql_of(stage):
                if sql.is_past_limit:
                    yield _refusal(value, f"the {purpose} SQL in {stage.name} of {asset.name}", sql.error)


def _refusal(code: Value, place: str, error: object) -> Value:
    return evolve(code, text=f"{place} is over the limit at its {error}")
