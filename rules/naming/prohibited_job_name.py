"""A job's name marks it as a copy, a draft or a dated backup.

## Why it matters
Such a job is either left over, and need not be migrated, or it runs in production under a name that invites someone to
delete it.

## What to do
Find out whether anything runs it. Delete it if not, and otherwise give it a proper name.
"""

from collections.abc import Iterator

from attrs import frozen

from dsmigrate.analysis.memo import compiled
from dsmigrate.model import Finding, Job, RuleSet
from dsmigrate.rules import option, rule

DAY, MONTH = r"(0[1-9]|[12]\d|3[01])", "(0[1-9]|1[0-2])"


def _date(year: str) -> str:
    return rf"(?<!\d)({year}{MONTH}{DAY}|{DAY}{MONTH}{year}|{MONTH}{DAY}{year})(?!\d)"


@frozen
class Options:
    patterns: tuple[str, ...] = option(
        ("^(Copy_?Of|Untitled)", "(_WIP|DEBUG|ORIGINAL|TEMP|TMP)$", _date(r"[12]\d{3}"), _date(r"\d\d")),
        pattern=True,
        help="What a name must not hold, in any letter case. The last two defaults are dates of eight and six digits.",
    )


@rule(RuleSet.QUALITY, mettleci=["Flow naming"])
def check(job: Job, options: Options) -> Iterator[Finding[None]]:
    for pattern in options.patterns:
        if found := compiled(f"(?i){pattern}").search(job.name):
            yield Finding(job, f"The name {job.name} holds the prohibited {found[0]}")
            return
