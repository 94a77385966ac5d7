"""How large and intricate a design is, and what its copies share."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import NamedTuple

from dsmigrate.analysis.routine_calls import basic_code
from dsmigrate.analysis.summary import summarised
from dsmigrate.model import Job, Link, Stage

EXPRESSIONS_PER_POINT = 5
COLUMNS_PER_POINT = 100
CODE_LINES_PER_POINT = 10
_new_digest = blake2b(digest_size=12).copy


class Size(NamedTuple):
    stages: int = 0
    links: int = 0
    columns: int = 0
    expressions: int = 0
    code_lines: int = 0
    """Of job control BASIC."""

    @property
    def points(self) -> int:
        """The measure of complexity. A link counts where it is more than a straight chain needs."""
        return (
            max(self.stages, self.links + 1)
            + self.expressions // EXPRESSIONS_PER_POINT
            + self.columns // COLUMNS_PER_POINT
            + self.code_lines // CODE_LINES_PER_POINT
        )


@summarised(Job)
def sizes(job: Job) -> Iterator[Size]:
    columns = sum([len(link.columns) for link in job.links])
    code_lines = len(code.text.splitlines()) if (code := basic_code(job)) else 0
    yield Size(len(job.stages), len(job.links), columns, len(job.expressions), code_lines)


@summarised(Job)
def stage_types(job: Job) -> Iterable[tuple[str, int]]:
    counts: dict[str, int] = {}  # A `Counter` costs five times as much for so few.
    for stage in job.stages:
        counts[stage.type] = counts.get(stage.type, 0) + 1
    return counts.items()


@summarised(Job)
def tables_loaded(job: Job) -> list[str]:
    return sorted({column.table for link in job.links for column in link.columns} - {""})


@summarised(Job)
def signatures(job: Job) -> Iterator[bytes]:
    """Equal for designs that differ only in layout, descriptions, and the names of the job, its stages and links.

    Passwords enter it masked. A job with nothing in it, or that was not fully read, has none.
    """
    if job.gaps or not (job.stages or job.job_control):
        return
    stages = {stage.id: _stage_digest(stage) for stage in job.stages}
    links = [stages.get(link.source.stage_id, b"") + stages.get(link.target.stage_id, b"") for link in job.links]
    texts = [b"".join(sorted(stages.values()) + sorted(links)).hex(), job.kind, job.properties.text("JobControlCode")]
    for call in job.subroutines:
        texts += call.when, call.name, call.argument.text
    if job.parameters:
        texts += sorted([f"{parameter.name}={parameter.default}" for parameter in job.parameters])
    yield _digest("\0".join(texts))


def _stage_digest(stage: Stage) -> bytes:
    texts = [stage.type]
    for properties in stage.all_properties:
        if table := properties.texts:
            for key in sorted(table):
                texts.append(key)
                texts.append(table[key])
    for argument in stage.arguments:
        texts += argument.name, argument.text
    for variable in stage.variables:
        texts += variable.name, variable.initial.text, variable.expression.text
    for link in stage.outputs:
        texts.append(_columns(link))
    text = "\0".join(texts)
    if "$" in text:
        text = text.replace(f"{stage.name}.$", "\1.$")
    inputs: Iterable[tuple[int, Link]] = enumerate(stage.inputs)
    if len(stage.inputs) > 1:
        inputs = sorted(inputs, key=lambda pair: -len(pair[1].name))
    for position, link in inputs:
        text = text.replace(f"{link.name}.", f"\1{position}.")
    return _digest(text)


def _columns(link: Link) -> str:
    texts: list[str] = [link.type]
    numbers: list[int] = []
    for c in link.columns:
        texts += c.name, c.type, c.format, c.derivation, c.lookup_key
        numbers += c.precision, c.scale, c.nullable, c.key, c.extended, c.level, c.occurs
    texts.append(str(hash(tuple(numbers))))  # Unlike a text's, it is the same in every process.
    return "\0".join(texts).replace(f"{link.name}.", "\1.")


def _digest(text: str) -> bytes:
    digest = _new_digest()
    digest.update(text.encode("utf-8", "replace"))
    return digest.digest()
