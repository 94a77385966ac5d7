"""The settings of a job, a stage or one end of a link."""

from collections.abc import Callable, Iterator

from attrs import field, frozen

from dsmigrate.model.places import Owner, Value

NO = frozenset({"", "0", "false", "no"})


@frozen
class Properties:
    r"""A flat table in legacy spelling, whatever the format. An empty value is absent; one space means "not set".

    | Key                                             | Holds                                                     |
    |-------------------------------------------------|-----------------------------------------------------------|
    | `Jobname`, `append\overwrite`                   | a field or plain property                                 |
    | `key[0]`, `key[0]/asc\desc`, `reduce[0]/min[1]` | a repeating property, its child, a child's second use     |
    | `Connection/Server`, `Usage/SQL/SelectStatement`| an element of a connector's XML                           |
    | `APT/Part/Col`, `APT/Sort`                      | a MetaBag item, by owner and name                         |
    | `Triggers[0]/Name`                              | a field of an item in any other collection                |
    """

    owner: Owner = field(eq=False, repr=False)
    texts: dict[str, str] = field(hash=False)
    line_of: Callable[[str], int] = field(eq=False, repr=False)
    steps: tuple[str, ...] = field(default=("properties",), eq=False, repr=False)

    def text(self, key: str, default: str = "") -> str:
        """The text without surrounding space."""
        return self.texts.get(key, "").strip() or default

    def flag(self, key: str) -> bool:
        return key in self.texts and self.texts[key].strip().lower() not in NO

    def value(self, key: str) -> Value:
        """The value with its place; blank if the property is absent."""
        return Value(self.owner, self.line_of(key), key, self.texts.get(key, ""), (*self.steps, key))

    def first(self, *keys: str) -> Value | None:
        """The first of these properties that is set."""
        for key in keys:
            if self.texts.get(key, "").strip():
                return self.value(key)
        return None

    def repeats(self, name: str) -> Iterator[str]:
        """The keys of a repeating property: `key[0]`, `key[1]` and so on."""
        index = 0
        while (key := f"{name}[{index}]") in self.texts:
            yield key
            index += 1
