"""A field that the model lacks declines its asset by name, in every format, unless it is unset or without effect."""

import re
import zipfile

import pytest

from dsmigrate.engine.convert import convert
from dsmigrate.engine.settings import Run
from support import builder as b

SPELLINGS = {"dsx": '{} "{}"\r\n', "xml": '<Property Name="{}">{}</Property>', "isx": '{}="{}" '}
PLACES = {
    "stage ref, link ref: column A": ("KeyExpression ", '<Property Name="KeyExpression"', 'expression="in.A"'),
    "stage t: variable v": ("InitialValue ", '<Property Name="InitialValue"', 'defaultValue="7"'),
    "parameter p": ("Prompt ", '<Property Name="Prompt"', "displayCaption="),
    "annotation V0A": ("AnnotationText ", '<Property Name="AnnotationText"', "annotationText="),
}


def job():
    tables = [b.seq_file("src", "#p#/a"), b.seq_file("ref", "#p#/b") >> b.reference()]
    stage = b.transformer("t", variables=[b.column("v", derivation="1", initial="7")])
    flow = tables >> b.lookup("l") >> "looked" >> stage >> b.data_set("out", "#p#/c")
    return b.job("J", flow, parameters=["p = /data"], annotations=["Mind the gap"])


@pytest.fixture
def reasons(tmp_path):
    """Why an asset is declined once a pattern in its export has been replaced."""

    def run(asset, format, pattern, replacement, **options):
        path = b.write(tmp_path / "in", format, asset, **options)
        if format == "isx":
            with zipfile.ZipFile(path) as archive:
                [member] = [name for name in archive.namelist() if name.endswith((".pjb", ".pst"))]
                path = path.with_suffix(member[-4:])
                path.write_bytes(archive.read(member))
        content, count = re.subn(pattern.encode(), replacement.encode(), path.read_bytes())
        assert count
        path.write_bytes(content)
        result = convert([path], Run(), tmp_path / "out.zip")
        assert result.is_complete
        return " | ".join(reason for declined in result.declined for reason in declined.reasons)

    return run


@pytest.fixture
def adding(reasons):
    def run(asset, format, place, field, value):
        anchor = PLACES[place][[*SPELLINGS].index(format)]
        return reasons(asset, format, f"(?={anchor})", SPELLINGS[format].format(field, value))

    return run


@pytest.mark.parametrize("format", SPELLINGS)
@pytest.mark.parametrize("place", PLACES)
def test_an_unknown_field_declines_unless_it_is_unset(adding, format, place):
    told = adding(job(), format, place, "Novel", "hunter2")
    assert re.search(rf"{place}\d* has Novel set", told)
    assert "hunter2" not in told
    assert adding(job(), format, place, "Novel", "0") == adding(job(), format, place, "Novel", "") == ""


@pytest.mark.parametrize("format", SPELLINGS)
def test_an_unknown_field_declines_a_parameter_set(adding, format):
    assert "parameter p has Novel set" in adding(b.parameter_set("ps", {"p": "x"}), format, "parameter p", "Novel", 1)


@pytest.mark.parametrize("format", SPELLINGS)
def test_a_field_may_have_any_name(adding, format):
    assert "parameter p has SEQ-Novel.x set" in adding(job(), format, "parameter p", "SEQ-Novel.x", 1)


def test_a_field_is_known_only_where_it_belongs(adding):
    assert "column A has InitialValue" in adding(job(), "dsx", "stage ref, link ref: column A", "InitialValue", 1)
    assert "variable v has Nullable" in adding(job(), "dsx", "stage t: variable v", "Nullable", 1)
    assert adding(job(), "dsx", "stage ref, link ref: column A", "NativeType", "NUMBER") == ""


def test_a_field_is_found_after_a_value_of_several_lines(reasons):
    lines = 'HelpTxt =+=+=+=\r\nGhost "1"\r\nEND DSSUBRECORD\r\n=+=+=+=\r\nNovel "1"\r\n'
    told = reasons(job(), "dsx", "(?=ParamType )", lines)
    assert told == "parameter p has Novel set, a property with no known NextGen form"


@pytest.mark.parametrize(
    ("format", "pattern", "replacement", "field"),
    [
        ("dsx", 'ParamType "0"', 'ParamType "10"', "ParamType"),
        ("xml", '"ParamType">0', '"ParamType">10', "ParamType"),
        ("isx", 'usage="In" (?=[^>]*displayCaption)', 'usage="In" extendedType="Novel" ', "extendedType"),
    ],
)
def test_an_unknown_type_of_parameter_declines(reasons, format, pattern, replacement, field):
    assert f"parameter p has {field} set" in reasons(job(), format, pattern, replacement)


def test_an_unknown_type_of_variable_declines(reasons):
    told = reasons(job(), "dsx", r'(?s)(Name "v".*?SqlType ")\d+', r"\g<1>99")
    assert told == "stage t: variable v has no known SQL type"


@pytest.mark.parametrize(
    ("format", "anchor", "flag", "packed"),
    [
        ("dsx", "KeyPosition ", 'PKeyIsCaseless "1"\r\n', False),
        ("xml", '<Property Name="KeyPosition"', '<Property Name="PKeyIsCaseless">1</Property>', False),
        ("isx", "isKey=", 'pKeyIsCaseless="1" ', False),
        ("isx", "&#x1E;o=", "&#x1E;I=1", True),
    ],
)
def test_only_a_lookups_key_is_declined_for_being_caseless(reasons, format, anchor, flag, packed):
    told = reasons(job(), format, f"(?={anchor})", flag, packed=packed)
    assert re.fullmatch("stage l, link ref: column A has [pP]KeyIsCaseless set, [^|]*", told)


def test_an_unknown_packed_field_declines(reasons):
    told = reasons(job(), "isx", "(?=&#x1E;o=)", "&#x1E;Z=4", packed=True)
    assert "stage src, link in: column B has the packed field Z set" in told
