import pickle

import pytest
from attrs import frozen
from attrs.exceptions import FrozenInstanceError

from dsmigrate.formats import read_assets
from dsmigrate.model import Element, Job, Owner, Value, outline
from dsmigrate.model.secrets import conceal, reveal
from support import builder, rich_assets

OWNER = Owner("a.dsx", None, ("stages", "V0S1"), "Load")


@frozen(kw_only=True)
class Marked(Element):
    mark: str


def test_an_element_keeps_its_place_and_its_secret():
    copy = pickle.loads(pickle.dumps(Value(OWNER, 7, "Password", conceal("tiger"), ("properties", "Password"))))
    assert (str(copy.location), copy.owner, copy.text, reveal(copy.text)) == ("a.dsx:7", OWNER, "***", "tiger")


def test_fields_that_go_by_keyword_are_kept():
    copy = pickle.loads(pickle.dumps(Marked(OWNER, 7, "Load", mark="x")))
    assert (copy.owner, copy.line, copy.name, copy.mark) == (OWNER, 7, "Load", "x")


def test_an_element_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        Element(OWNER, 7, "Load").name = "Other"


def test_jobs_come_back_equal_and_in_their_places(tmp_path):
    jobs = [it for it in read_assets(builder.write(tmp_path, "dsx", *rich_assets.RICH_ASSETS)) if isinstance(it, Job)]
    copies = pickle.loads(pickle.dumps(jobs))
    assert [*map(outline, copies)] == [*map(outline, jobs)] != []
    for copy, job in zip(copies, jobs, strict=True):
        assert [(type(it), it.location) for it in copy.stages] == [(type(it), it.location) for it in job.stages]
