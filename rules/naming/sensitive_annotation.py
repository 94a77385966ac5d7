"""An annotation holds a word that often stands beside sensitive details.

## Why it matters
Annotations travel with every export and screenshot. One that speaks of a password or a host name often gives it too.
The finding names the word and never quotes the annotation.

## What to do
Read the annotation and take out what should not be shared. Change any password that it held. Annotations are numbered
from the top of the canvas.
"""

from collections.abc import Iterator

from attrs import frozen

from dsmigrate.analysis.annotations import numbered_annotations
from dsmigrate.model import Finding, Job, RuleSet
from dsmigrate.rules import option, rule


@frozen
class Options:
    words: tuple[str, ...] = option(
        ("hostname", "password", "organisation", "organization"), help="The words to look for, in any letter case."
    )


@rule(RuleSet.QUALITY, mettleci=["Audit annotation"])
def check(job: Job, options: Options) -> Iterator[Finding[None]]:
    for place, annotation in numbered_annotations(job) if job.annotations else ():
        text = annotation.text.casefold()
        if found := [word for word in options.words if word and word.casefold() in text]:
            yield Finding(place, f"{place.name} mentions {', '.join(found)}")
