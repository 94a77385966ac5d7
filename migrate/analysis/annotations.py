"""The notes on a canvas."""

from dsmigrate.analysis.memo import remembered
from dsmigrate.model import Annotation, Element, Job


@remembered
def numbered_annotations(job: Job) -> list[tuple[Element, Annotation]]:
    """Each with a place that is named in reading order, since its own id changes with the format."""
    ordered = sorted(job.annotations, key=lambda note: (note.container, note.box.y, note.box.x))
    return [(Element(note.owner, note.line, f"Annotation {n}"), note) for n, note in enumerate(ordered, 1)]
