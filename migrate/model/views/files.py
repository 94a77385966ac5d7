"""Stages that read and write files.

The Designer leaves a pin's old properties in place when its link is moved to another stage, so each view reads only
the keys of its own type and direction. No genuine legacy export of the Complex Flat File, Lookup File Set, XML,
Excel or File connector stages has been seen: their keys are those of the NextGen stages, and unverified.
"""

from typing import ClassVar, NamedTuple

from dsmigrate.model.caching import cached_property
from dsmigrate.model.links import Link, LinkType
from dsmigrate.model.places import Value
from dsmigrate.model.properties import Properties
from dsmigrate.model.views.databases import Connector
from dsmigrate.model.views.records import End, RecordStage, listed


class NamedFile(NamedTuple):
    value: Value
    link: Link | None
    is_written: bool
    keeps_contents: bool = False
    """A write that adds to what is there."""
    directory: Value | None = None
    """Where the stage gives the directory apart from the name."""


def _named(properties: Properties, *names: str) -> list[Value]:
    """The set properties with one of these names, at any depth and however it is spelt."""
    return [
        properties.value(key)
        for key, text in properties.texts.items()
        if key.rpartition("/")[2].partition("[")[0].replace("_", "").replace(" ", "").lower() in names and text.strip()
    ]


class FileStage(RecordStage):
    PATH_KEYS: ClassVar[tuple[str, ...]] = ()

    @cached_property
    def files(self) -> list[NamedFile]:
        """A file that the stage names once for several links is listed once."""
        files = []
        for end in self.ends:
            link, properties, is_written = end
            for value in self._paths(end, properties) or self._paths(end, self.properties):
                files.append(NamedFile(value, link, is_written, is_written and self._keeps_contents(properties)))
        return list({file.value.address: file for file in files}.values()) if len(self.ends) > 1 else files

    def _paths(self, end: End, properties: Properties) -> list[Value]:
        return listed(properties, *self.PATH_KEYS)

    def _keeps_contents(self, properties: Properties) -> bool:
        return False


class ImportingFile(FileStage):
    """A file whose records are converted to and from rows, which can fail."""

    @property
    def commands(self) -> list[Value]:
        return self._settings("filter")

    @property
    def schema_files(self) -> list[Value]:
        return self._settings("schemafile")

    @cached_property
    def reject_mode(self) -> str:
        """`continue`, `fail`, or `save` for a reject link."""
        modes = self._settings("rejects")
        return modes[0].text.strip() if modes else "continue"

    @property
    def has_reject_link(self) -> bool:
        return LinkType.REJECT in [link.type for link in self.outputs]


class FlatFile(ImportingFile):
    @property
    def row_limit(self) -> Value | None:
        for limit in self._settings("first") if self.read_link else ():
            if limit.text.strip() != "0":
                return limit
        return None

    def _reads_pattern(self, properties: Properties) -> bool:
        return "pattern" in properties.text("selection")

    def _paths(self, end: End, properties: Properties) -> list[Value]:
        if properties.text("file_location") == "connection":
            return []
        if not end.is_written:
            keys = ("filepattern",) if self._reads_pattern(properties) else ("file ", *self.PATH_KEYS, "filepattern")
            return listed(properties, *keys)
        if (properties.text("writemethod[0]") or properties.text("writemethod")) == "filepattern":
            return _named(properties, "filepath")
        return listed(properties, *self.PATH_KEYS, "file ")

    def _keeps_contents(self, properties: Properties) -> bool:
        return "append" in (properties.text("append\\overwrite"), self.properties.text("append\\overwrite"))


class SequentialFile(FlatFile, types=["PxSequentialFile"]):
    PATH_KEYS = ("file",)

    @property
    def has_one_reader(self) -> bool:
        """One file, read by one process, gives one partition."""
        if not self.read_link or len(self.files) > 1:
            return False
        properties = self.ends[0].properties
        in_parallel = properties.text("readers", "1") != "1" or properties.flag("multinode")
        return not (in_parallel or self._reads_pattern(properties))


class ComplexFlatFile(FlatFile, types=["PxCFF"]):
    PATH_KEYS = ("filename", "file")

    def _paths(self, end: End, properties: Properties) -> list[Value]:
        return super()._paths(end, properties) or listed(properties, "filename")


class DataSet(FileStage, types=["PxDataSet"]):
    PATH_KEYS = ("dataset",)

    def _keeps_contents(self, properties: Properties) -> bool:
        return properties.text("datasetmode").startswith(">>")


class FileSet(ImportingFile, types=["PxFileSet"]):
    PATH_KEYS = ("fileset",)

    def _keeps_contents(self, properties: Properties) -> bool:
        return properties.text("create\\replace\\discard_records\\discard_schema_and_records") == "append"


class LookupFileSet(FileStage, types=["PxLookupFileSet"]):
    def _paths(self, end: End, properties: Properties) -> list[Value]:
        return _named(properties, "fileset")


class RangeMap(FileStage, types=["PxWriteRangeMap"]):
    PATH_KEYS = ("rangemap",)


class XmlOutput(FileStage, types=["XMLOutputPX", "PxXMLOutput", "XMLOutput"]):
    """The XML Input stage has no view, as it takes its documents, or their names, from a column."""

    @cached_property
    def files(self) -> list[NamedFile]:
        return [
            NamedFile(value, None, True)
            for properties in self.all_properties
            if all(properties.flag(switch.name) for switch in _named(properties, "writetofile", "writetofileoutput"))
            for value in _named(properties, "outputfile", "outputfileoutput")
        ]


class Excel(FileStage, types=["UnstructuredDataConnectorPX"]):
    def _paths(self, end: End, properties: Properties) -> list[Value]:
        return [] if _named(properties, "dataassetid") else _named(properties, "filename")


class FileConnector(FileStage, Connector, types=["FileConnectorPX", "LocalFileConnectorPX"]):
    """Only its files on the engine count: those in HDFS stay where they are."""

    def _paths(self, end: End, properties: Properties) -> list[Value]:
        is_local = self.properties.text("Connection/FileSystem", "0").lower() in ("0", "local")
        return _named(properties, "filename") if is_local else []


class ServerFile(FileStage, types=["CFF", "Folder"]):
    """A server stage can write on some links and read on others."""

    @cached_property
    def ends(self) -> list[End]:
        written = [End(link, link.target.properties, True) for link in self.inputs]
        return written + [End(link, link.source.properties, False) for link in self.outputs]

    def _paths(self, end: End, properties: Properties) -> list[Value]:
        return _named(properties, "filename", "pathname", "folderpathname")


class ServerSequentialFile(ServerFile, types=["CSeqFileStage"]):
    @property
    def commands(self) -> list[Value]:
        return self._settings("FilterCommand", "Filter") if self.properties.flag("WithFilter") else []

    def _keeps_contents(self, properties: Properties) -> bool:
        return properties.flag("Append")


class HashedFile(ServerFile, types=["CHashedFileStage"]):
    @cached_property
    def files(self) -> list[NamedFile]:
        """Without a directory, a hashed file lives in the project's account."""
        directory = self.properties.first("Directory")
        return [
            NamedFile(name, link, is_written, is_written and not is_emptied, directory)
            for link, properties, is_written in self.ends
            for is_emptied in [properties.flag("ClearFile") or properties.flag("DeleteFile")]
            for name in listed(properties, "FileName")
        ]


class SurrogateKeyGenerator(FileStage, types=["PxSurrogateKeyGeneratorN"]):
    @cached_property
    def files(self) -> list[NamedFile]:
        """With an output it draws keys from the file; without one it creates or updates the file."""
        text = self.properties.text
        is_created = not self.outputs and (not self.inputs or text("update_action") == "admin create")
        paths = listed(self.properties, "sk_id") if text("keysourcetype", "file") == "file" else []
        return [NamedFile(path, None, True, not is_created) for path in paths]
