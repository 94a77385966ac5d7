r"""The escapes that all legacy formats use: `\\`, `\"`, `\(1B)`, and the list marks `\V`, `\S` and `\T`."""

import re
from functools import lru_cache

VALUE_MARK, SUBVALUE_MARK, TEXT_MARK = "\ufffd", "\ufffc", "\ufffb"
"""The list marks, decoded as ISX writes them."""

_SIMPLE = {"\\": "\\", '"': '"', "V": VALUE_MARK, "S": SUBVALUE_MARK, "T": TEXT_MARK}
_CODE_POINT = r"\([0-9A-Fa-f]{1,5}\)"
_DSX = re.compile(rf'\\([\\"VST]|{_CODE_POINT})')
_ISX = re.compile(rf"\\(\\|{_CODE_POINT})")
_XML = re.compile(rf"\\({_CODE_POINT})")


@lru_cache(maxsize=1024)
def _character(escape: str) -> str:
    return _SIMPLE.get(escape) or chr(int(escape[1:-1], 16))


def _unescape(pattern: re.Pattern[str], text: str) -> str:
    if "\\" in text:
        parts = pattern.split(text)
        parts[1::2] = map(_character, parts[1::2])
        text = "".join(parts)
        if not text.isascii():  # A character beyond the basic plane is escaped as two surrogates.
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\r\n", "\n") if "\r" in text else text


def unescape_dsx(text: str) -> str:
    if "\\" not in text:
        return text
    if "\\(" not in text and "\\" not in text.replace("\\\\", ""):  # Only doubled backslashes, as in a path.
        return text.replace("\\\\", "\\")
    return _unescape(_DSX, text)


def unescape_isx(text: str) -> str:
    return _unescape(_ISX, text) if "\\" in text or "\r" in text else text


def unescape_xml(text: str) -> str:
    return _unescape(_XML, text)
