"""The commands within a POSIX shell script or a Windows command line."""

import re
from functools import lru_cache

from dsmigrate.language.shell.result import Command, Quote, Redirection, Script, Segment, Word

__all__ = ["Command", "Quote", "Redirection", "Script", "Segment", "Word", "parse"]

_WINDOWS_COMMAND = r"""(?ix) \s*+ (?:
    (?:"[^"]*|\S*) \.(?:bat|cmd) (?![\w.]) | (?:\S*\\)? cmd(?:\.exe)? \s++ / | %\w++% | @?echo\s++off\b
  | if \s++ (?:not\s++)? (?:exist|errorlevel|defined) \s | for \s++ (?:/\w|%)
  | (?:copy|xcopy|robocopy|del|erase|ren|move|md|rd|findstr|call) \s | (?:dir|type) \s [^|\n]*\\ )"""


def parse(text: str, *, windows: bool = False) -> Script:
    """Read a command line or script. Unbalanced input is told in `error`, never raised.

    Text that starts like a Windows command is read as one; `windows` says so where the caller knows. Offsets count in
    the string given: to edit a `Secret`, parse what `reveal` returns.
    """
    return _parse(str(text), windows)


@lru_cache(maxsize=2048)
def _parse(text: str, windows: bool) -> Script:
    from dsmigrate.language.shell.parser import read_script

    return read_script(text, windows or bool(re.match(_WINDOWS_COMMAND, text)))
