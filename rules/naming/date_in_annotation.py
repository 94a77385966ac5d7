"""An annotation holds a date, or other text that the team rules out.

## Why it matters
Dates on a canvas are usually a change log kept by hand. It falls behind the job, and version control has the true one.

## What to do
Let the annotation say what the job does now, and keep its history in version control. Annotations are numbered from the
top of the canvas.
"""

from collections.abc import Iterator

from attrs import frozen

from dsmigrate.analysis.annotations import numbered_annotations
from dsmigrate.analysis.memo import compiled
from dsmigrate.model import Finding, Job, RuleSet
from dsmigrate.rules import option, rule

DAY, YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:19|20)\d\d"
MONTH_NUMBER = r"(?:0?[1-9]|1[0-2])"
MONTH_NAME = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?"
MONTH = f"(?:{MONTH_NUMBER}|{MONTH_NAME})"
DATES = (
    rf"(?i)(?<![\d.]){YEAR}([-/. ]){MONTH}\1{DAY}(?!\d)",
    rf"(?i)(?<![\d.]){DAY}([-/. ]){MONTH}\1{YEAR}(?!\d)",
    rf"(?i)\b{MONTH}([-/ ]){DAY},?\1{YEAR}(?!\d)",
)


@frozen
class Options:
    patterns: tuple[str, ...] = option(
        DATES,
        pattern=True,
        help="What an annotation must not hold. By default, dates with the year, the day or the month first.",
    )


@rule(RuleSet.STYLE, mettleci=["Data format in annotation"])
def check(job: Job, options: Options) -> Iterator[Finding[None]]:
    for place, annotation in numbered_annotations(job) if job.annotations else ():
        if options.patterns is DATES and not compiled(YEAR).search(annotation.text):
            continue  # A year is found far faster than a date.
        if any(compiled(pattern).search(annotation.text) for pattern in options.patterns):
            yield Finding(place, f"{place.name} holds a date or other text that is ruled out")
