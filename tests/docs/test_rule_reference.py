from docs.make_rule_reference import DOCS, fired_as_written, fired_on, pages

from dsmigrate.api import list_rules

REMEDY = "run tests/docs/make_rule_reference.py"


def test_the_pages_are_current():
    paths = [DOCS / "rules.md", *(DOCS / "rules").iterdir()]
    written = {path.relative_to(DOCS).as_posix(): path.read_text("utf-8") for path in paths}
    assert written == pages(fired_as_written()), REMEDY


def test_the_rules_have_fired_where_the_index_says(corpus):
    assert fired_as_written() == fired_on(corpus), f"{REMEDY} on the corpus"


def test_every_mettleci_rule_has_one_counterpart():
    titles = [title for rule in list_rules() for title in rule.mettleci]
    assert len(titles) == len(set(titles)) == 54
