import pytest

from dsmigrate import DsmigrateError, assess
from support import builder as b
from support.cli import run

SETTINGS = '# Réglages\nselect = ["generic-operator"]\n\n[rules.generic-operator]\nseverity = "blocker"\n'


@pytest.fixture
def export(here):
    return b.write(here, "dsx", b.job("J", b.row_generator("g") >> b.stage("x", "PxGeneric", {"operator": "mine"})))


@pytest.mark.parametrize(
    "content",
    [
        SETTINGS.encode(),
        SETTINGS.encode("utf-8-sig"),
        SETTINGS.replace("\n", "\r\n").encode("utf-16"),
        SETTINGS.encode("cp1252"),
        SETTINGS.replace("select", "Select").replace("blocker", "BLOCKER").replace("c-op", "c_op").encode(),
        SETTINGS.replace('["generic-operator"]', '"generic-operator"').encode(),
    ],
)
def test_settings_as_people_save_them(export, here, content):
    (here / "dsmigrate.toml").write_bytes(content)
    assert [(finding.rule, finding.severity) for finding in assess(export).findings] == [
        ("generic-operator", "blocker")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('selct = ["all"]', "no setting called 'selct'; did you mean 'select'"),
        ('ignore = ["engine-paht"]', "did you mean 'engine-path'"),
        ("[rules.enginepath]", "did you mean 'engine-path'"),
        ("[rules.reserved-name]\ncharacter = '!'", "rules.reserved-name: there is no setting called 'character'; did"),
        ("[rules.reserved-name]\ncharacters = true", "rules.reserved-name.characters: expected text"),
        ("[rules.parameter-naming]\nparameter = '('", "not a regular expression"),
        ("[rules.engine-path]\nseverity = 'high'", "expected one of blocker, action"),
        ("[rules.engine-path]\nseverty = 'review'", "did you mean 'severity'"),
        ("[rules.connection-parameter-references]\nstrategy = 'inlin'", "expected one of parameter-set, inline"),
        ("[[waivers]]\nrule = 'engine-path'", r"waivers\[1\].reason: it is required"),
        ("[[waivers]]\nrule = 'engine-path'\nreason = ' '", "needs a reason"),
        ("[fix]\nunsafe = ['apt-config']", "did you mean 'apt-config-file'"),
        ('[paths]\n"C:\\data" = "/x"', "line 2.*single quotes"),
        ('[paths]\n"C:\\temp" = "/x"', "single quotes"),
        ("version = 2", "newer dsmigrate"),
        ("fix = 1", "fix: expected a table"),
    ],
)
def test_a_mistake_is_named(export, here, content, message):
    (here / "dsmigrate.toml").write_text(content)
    with pytest.raises(DsmigrateError, match=f"^dsmigrate.toml: .*{message}"):
        assess(export)


def test_a_named_file_must_exist(export):
    with pytest.raises(DsmigrateError, match=r"absent\.toml: it cannot be read"):
        assess(export, config="absent.toml")


def test_an_option_has_a_least_value(here):
    (here / "dsmigrate.toml").write_text("[rules.too-many-stages]\nmax_stages = 0\n")
    assert "rules.too-many-stages: 'max_stages' must be >= 1: 0" in run("rules").stderr
    (here / "dsmigrate.toml").write_text("[rules.too-many-stages]\nmax_stages = 1\n")
    assert run("rules").exit_code == 0


def test_a_fault_of_the_plugins_is_not_laid_to_the_settings(here):
    (here / "dsmigrate.toml").write_text("version = 1\n")
    assert run("rules", "--plugins", "absent").stderr == "error: absent: there is no such folder of rules\n"
