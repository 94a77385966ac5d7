"""What a view worked out before a password was masked must not outlive the masking."""

from dsmigrate import load
from dsmigrate.formats.passwords.asset_texts import computed, forget_derived
from support import builder as b


def test_a_view_forgets_texts_that_were_rewritten(here):
    flow = b.row_generator("r") >> b.transformer("tx") >> b.link("out", b.column("A", derivation='"hunter2"'))
    (job,) = load(b.write(here, "dsx", b.job("J", flow >> b.peek("p"))))
    assert '"hunter2"' in [value.text for value in job.expressions]
    for slot in computed(job):
        slot.put('"***"')
    forget_derived(job)
    assert {value.text for value in job.expressions} == {'"***"'}
