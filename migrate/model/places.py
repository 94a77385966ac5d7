"""Where things are: in a file, on a canvas, and in the model."""

import re
from typing import NamedTuple

from attrs import field, frozen

from dsmigrate.model.pickling import PickledByPosition

Address = tuple[str, ...]
"""The path to an element in its asset's `outline`, such as `("stages", "V0S3", "properties", "Path")`."""

REFERENCE = re.compile(r"#(\$?[^\W\d][\w$]*(?:(?: [\w$]+)*\.\$?[\w$]+)?)#")
"""`#name#`, `#$NAME#` or `#Set.name#` in a property. On NextGen a set's name can hold spaces."""
_UNDECODED = re.compile("[\udc80-\udcff]+")


def printable(path: str) -> str:
    """A name is read as UTF-8 whatever the locale, and its other bytes are shown as `\\xe9`."""
    return _UNDECODED.sub(lambda run: run[0].encode(errors="surrogateescape").decode(errors="backslashreplace"), path)


class Location(NamedTuple):
    file: str
    member: str | None
    line: int

    def __str__(self) -> str:
        return f"{self.file}{f'!{self.member}' if self.member else ''}:{self.line}"


@frozen
class Owner(PickledByPosition):
    """What an element belongs to: a file and, within its asset, perhaps a stage and a link."""

    file: str = ""
    member: str | None = None
    address: Address = ()
    stage: str | None = None
    link: str | None = None

    def within(self, *steps: str, stage: str | None = None, link: str | None = None) -> Owner:
        return Owner(self.file, self.member, self.address + steps, stage or self.stage, link or self.link)


@frozen
class Element(PickledByPosition):
    """Anything that a finding can point at. Two elements are equal whatever their place."""

    owner: Owner = field(eq=False, repr=False)
    line: int = field(eq=False, repr=False)
    name: str

    @property
    def location(self) -> Location:
        return Location(self.owner.file, self.owner.member, self.line)

    @property
    def address(self) -> Address:
        return self.owner.address

    @property
    def anchor(self) -> Element:
        """The place alone, light enough to keep after the asset is gone."""
        return Element(self.owner, self.line, self.name)


@frozen
class Value(Element):
    """One piece of text that an edit can replace. It is false when blank.

    Text that holds a password is a `Secret`, which reads as its masked form: rewrite only `reveal(value.text)`.
    """

    text: str
    steps: Address = field(eq=False, repr=False)

    def __bool__(self) -> bool:
        return bool(self.text.strip())

    @property
    def address(self) -> Address:
        return self.owner.address + self.steps

    @property
    def references(self) -> list[str]:
        """The names between `#` marks."""
        return REFERENCE.findall(self.text) if "#" in self.text else []
