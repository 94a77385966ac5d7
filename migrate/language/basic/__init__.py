"""Whole DataStage BASIC programs: routines and job control code."""

from functools import lru_cache
from typing import NamedTuple

from dsmigrate.language.basic.calls import CallFinder, CallSite, constant, pieces
from dsmigrate.language.basic.statements import Body
from dsmigrate.language.expression import ParseError

__all__ = ["CallSite", "ParseError", "Program", "constant", "parse_program", "pieces"]


class Program(NamedTuple):
    body: Body

    def calls(self, *, follows_values: bool = True) -> list[CallSite]:
        """Every function call and CALL statement, in source order. Most of the cost is following variables."""
        return CallFinder(self.body, follows_values).sites

    def __repr__(self) -> str:
        return f"Program({len(self.body)} statements)"  # A comment may hold a password.


@lru_cache(maxsize=32)
def parse_program(text: str) -> Program:
    """Parse a routine, with or without its FUNCTION or SUBROUTINE line, or raise `ParseError`."""
    from dsmigrate.language.basic.parser import ProgramParser

    parser = ProgramParser(text)
    return Program(parser.guarded(parser.program))
