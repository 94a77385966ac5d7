"""What a Hierarchical Data stage names in its assembly: an XML document, gzipped and in Base64.

The attribute names for files are those that IBM's SDK writes; no genuine assembly that names a file has been seen.
"""

import re
import zlib
from binascii import a2b_base64
from collections.abc import Iterator

from dsmigrate.model.caching import cached_property
from dsmigrate.model.places import Value
from dsmigrate.model.secrets import mask
from dsmigrate.model.stages import Stage
from dsmigrate.model.views.files import NamedFile

MAX_ASSEMBLY_BYTES = 1 << 24
_ASSEMBLY = "Usage/E2Assembly"
_GZIP = 16 + zlib.MAX_WBITS


class Hierarchical(Stage, types=["XMLStagePX"]):
    @cached_property
    def _assembly(self) -> str | None:
        unpacker = zlib.decompressobj(_GZIP)
        try:
            unpacked = unpacker.decompress(a2b_base64(self.properties.text(_ASSEMBLY)), MAX_ASSEMBLY_BYTES)
        except ValueError, zlib.error:
            return None
        return unpacked.decode(errors="replace") if unpacker.eof else None

    @property
    def schema_libraries(self) -> list[str] | None:
        """None if the assembly cannot be read."""
        if self._assembly is None:
            return None
        return sorted(set(re.findall(r'libraryID="urn\|library\|([^"]+)"', self._assembly)))

    @property
    def files(self) -> Iterator[NamedFile]:
        assembly = self._assembly or ""
        if "staticFilePath" not in assembly and "outputDirectory" not in assembly:
            return
        from html import unescape

        paths = set()
        for tag in re.findall(r"<[^<>]*>", assembly):
            attributes = dict(re.findall(r'\s(\w+)="([^"]+)"', tag))
            if "staticFilePath" in attributes and not {"DYNAMIC_FILE", "STRING"} & set(attributes.values()):
                paths.add((attributes["staticFilePath"], False))
            elif "outputDirectory" in attributes:
                paths.add((f"{attributes['outputDirectory']}/{attributes.get('fileNamePrefix', '')}*", True))
        packed = self.properties.value(_ASSEMBLY)
        for index, (path, is_written) in enumerate(sorted(paths)):
            value = Value(packed.owner, packed.line, _ASSEMBLY, mask(unescape(path)), (*packed.steps, str(index)))
            yield NamedFile(value, None, is_written)


def is_in_assembly(value: Value) -> bool:
    """No edit can reach such a value."""
    return value.name == _ASSEMBLY
