"""A quick way to learn that no property of a job holds something, which is the usual answer."""

from dsmigrate.analysis.memo import remembered
from dsmigrate.model import Job


@remembered
def property_texts(job: Job) -> list[str]:
    texts: list[str] = []
    for properties in job.all_properties:
        texts += properties.texts.values()
    return texts
