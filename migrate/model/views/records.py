"""Stages whose rows come from, or go to, records outside the job: the base of file stages, and external programs.

No genuine legacy export of the external stages has been seen: their keys are those of NextGen, and unverified.
"""

from typing import NamedTuple

from dsmigrate.model.caching import cached_property
from dsmigrate.model.links import Link, LinkType
from dsmigrate.model.places import Value
from dsmigrate.model.properties import Properties
from dsmigrate.model.stages import Stage

_COLUMN_STAGES = frozenset({"PxColumnImport", "PxColumnExport", "PxColumnGenerator"})


class End(NamedTuple):
    """A link on which a stage reads or writes, with the stage's settings for it."""

    link: Link
    properties: Properties
    is_written: bool


def listed(properties: Properties, *keys: str) -> list[Value]:
    """The values of the first of these properties that is set, whether it repeats or not."""
    texts = properties.texts
    for key in keys:
        if key in texts or f"{key}[0]" in texts:
            found = []
            for name in (key, *properties.repeats(key)):
                if texts.get(name, "").strip():
                    found.append(properties.value(name))
            if found:
                return found
    return []


class RecordStage(Stage):
    """What file stages and external stages share."""

    @cached_property
    def ends(self) -> list[End]:
        """A parallel stage is a source or a target: a target's output, like a source's second, holds rejects."""
        if self.inputs:
            return [End(link, link.target.properties, True) for link in self.inputs]
        for link in self.outputs:
            if link.type is not LinkType.REJECT:
                return [End(link, link.source.properties, False)]
        return []

    def _settings(self, *keys: str) -> list[Value]:
        found = []
        for end in self.ends:
            found += listed(end.properties, *keys)
        return found or listed(self.properties, *keys)

    @cached_property
    def read_link(self) -> Link | None:
        for end in self.ends:
            if not end.is_written:
                return end.link
        return None

    @property
    def commands(self) -> list[Value]:
        """The shell commands that the stage runs."""
        return []

    @property
    def schema_files(self) -> list[Value]:
        return []


class ExternalStage(RecordStage, types=["PxExternalSource", "PxExternalTarget"]):
    @property
    def _has_program_files(self) -> bool:
        return any(value.text.strip() == "file" for value in self._settings("selection"))

    @property
    def commands(self) -> list[Value]:
        return [] if self._has_program_files else self._settings("source" if self.read_link else "destination")

    @property
    def program_files(self) -> list[Value]:
        """Files that list the commands, which the export therefore lacks."""
        return self._settings("sourcelist" if self.read_link else "destinationlist") if self._has_program_files else []

    @property
    def schema_files(self) -> list[Value]:
        return self._settings("schemafile")


class ExternalFilter(Stage, types=["PxExternalFilter"]):
    @property
    def command(self) -> Value:
        return self.properties.value("command")

    @property
    def command_arguments(self) -> Value:
        return self.properties.value("args")


def schema_files(stage: Stage) -> list[Value]:
    """Of a file stage, or of a stage that takes its columns from a schema file in place of the link."""
    if isinstance(stage, RecordStage):
        return stage.schema_files
    if stage.type == "PxRowGenerator":
        return [value for link in stage.outputs for value in listed(link.source.properties, "schemafile")]
    if stage.type in _COLUMN_STAGES and stage.properties.text("selection") != "explicit":
        return listed(stage.properties, "schemafile")
    return []
