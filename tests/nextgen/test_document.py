import json

from hypothesis import given, settings
from hypothesis import strategies as st

from dsmigrate.formats.nextgen.document import Document, unmarked

TEXTS = st.text('{}[]",: \\\na', max_size=4)
VALUES = st.recursive(TEXTS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(VALUES, st.sampled_from([None, 2]))
def test_marking_objects_changes_no_value(value, indent):
    document = Document(json.dumps({"first": value, "last": {"a": 1, "b": 2}}, indent=indent).encode())
    assert unmarked(document.root)["first"] == value
    assert '"b": 2' in document.text.split("\n")[document.line(document.root["last"], ["b"]) - 1]
