"""One field of a DSX, between its bytes and its text. Bytes are held as Latin-1 text, so that none is ever lost."""

import re
from functools import partial

from attrs import frozen

from dsmigrate.formats.dsx.fields import DELIMITER
from dsmigrate.formats.legacy.escapes import SUBVALUE_MARK, TEXT_MARK, VALUE_MARK, unescape_dsx
from dsmigrate.formats.splicing import respell

_FIELD = re.compile(r'([ \t]*\S+ )(?:"(.*)"[ \t]*|=\+=\+=\+=\r?\n(.*)=\+=\+=\+=)(\r?\n)', re.DOTALL)
_UNIT = re.compile(r'\\\(D\)\\\(A\)|\\[\\"VST]|\\\([0-9A-Fa-f]{1,5}\)|\r\n|.', re.DOTALL)
_PRINTABLE = bytes(range(ord(" "), ord("~") + 1))
_DELIMITER_START = re.compile(r"=(?=\+=\+=\+=)")
_MARKS = {VALUE_MARK: "\\V", SUBVALUE_MARK: "\\S", TEXT_MARK: "\\T"}


def _parts(field: str) -> tuple[str, str, str, str]:
    """The indent and name, the quoted value or else the multi-line one, and the line end."""
    found = _FIELD.fullmatch(field)
    assert found  # The reader has accepted it.
    start, quoted, body, end = found.groups("")
    return start, quoted, body.removesuffix("\n").removesuffix("\r"), end


def _decode(raw: str) -> str:
    return unescape_dsx(raw.replace("\r\n", "\n"))


def _unprintable(text: str) -> set[str]:
    return set(text.encode(errors="surrogatepass").translate(None, _PRINTABLE).decode(errors="surrogatepass"))


def _is_plain(raw: str) -> bool:
    return _unprintable(raw) <= {*"\t\r\n"} and "\\(" not in raw.replace("\\\\", "")


@frozen
class Spelling:
    encoding: str
    line_end: str

    def text(self, field: str) -> str:
        _, quoted, body, _ = _parts(field)
        return _decode(self._characters(quoted or body))

    def value(self, raw: str) -> str:
        return raw if raw.isascii() and "\\" not in raw else unescape_dsx(self._characters(raw))

    def field(self, old: str, text: str) -> str:
        """The field `old`, which may be empty (`Key ""`), with another text."""
        start, quoted, body, end = _parts(old)
        raw = self._characters(quoted or body)
        if "\n" not in text or "\\(A)" in quoted:
            spelled = self._respell("" if body else raw, text, {})
            return f'{start}"{self._bytes(spelled)}"{end}'
        # A body is in one of two modes: with any escape or foreign character, its quotes and tabs are escaped too.
        escaping = {"\n": self.line_end}
        plain = escaping | {'"': '"', "\t": "\t"}
        was_plain = _is_plain(raw)
        spelled = self._respell(raw if body else "", text, plain if was_plain else escaping)
        if was_plain != _is_plain(spelled) or DELIMITER in spelled:
            spelled = self._escape(plain, text)
            spelled = spelled if _is_plain(spelled) else self._escape(escaping, text)
        return f"{start}{DELIMITER}{self.line_end}{self._bytes(spelled)}{self.line_end}{DELIMITER}{end}"

    def line(self, start: str, text: str) -> str:
        """A new field, whose indent and name are given."""
        if "\n" in text:
            return self.field(f'{start} ""{self.line_end}', text)
        return f'{start} "{self._bytes(self._escape({}, text))}"{self.line_end}'

    def _respell(self, raw: str, text: str, kept: dict[str, str]) -> str:
        return respell(raw, text, _UNIT, _decode, partial(self._escape, kept))

    def _escape(self, kept: dict[str, str], text: str) -> str:
        """One replacement for each distinct character, as a connector's XML has hundreds of quotes."""
        text = text.replace("\\", "\\\\").replace('"', kept.get('"', '\\"'))
        if not (text.isascii() and text.isprintable()):
            for found in sorted(_unprintable(text), key="\n".__eq__):  # A line end may bring a return.
                text = text.replace(found, kept.get(found) or _MARKS.get(found) or self._spell(found))
        return _DELIMITER_START.sub(r"\\(3D)", text) if DELIMITER in text else text

    def _spell(self, character: str) -> str:
        if character >= "\xa0" and character.encode(self.encoding, "ignore").decode(self.encoding) == character:
            return character
        units = character.encode("utf-16-be", "surrogatepass")
        return "".join(f"\\({int.from_bytes(units[at : at + 2]):X})" for at in range(0, len(units), 2))

    def _characters(self, raw: str) -> str:
        return raw if raw.isascii() else raw.encode("latin-1").decode(self.encoding)

    def _bytes(self, characters: str) -> str:
        return characters if characters.isascii() else characters.encode(self.encoding).decode("latin-1")
