"""Every address of every asset is edited, and the asset must read back with just that change."""

import io

import pytest

from dsmigrate.engine.fixing.intent import Intent
from dsmigrate.engine.fixing.originals import original
from dsmigrate.formats import format_of, index, load_piece, open_inputs, read_piece
from dsmigrate.formats.scratch import store
from dsmigrate.model import AddParameter, Asset, Kind, Parameter, ParameterType, Remove, SetText, outline
from dsmigrate.model.changes import EditError
from dsmigrate.model.secrets import Secret, reveal
from support import builder, rich_assets
from support.fixing import assert_sound_member

EDITABLE = {"description", "default", "prompt", "help", "derivation", "lookup_key", "expression", "initial", "text"}
TABLES = {"properties", "source", "target", "arguments"}
DERIVED = ("RoutineType", "DataConnection", "DSDataConnectionRefs/", "EncHiddenParam/")
ENDING = ' "q" \\ <é&> Ж'


def leaves(part, address=()):
    for key, value in part.items():
        if isinstance(value, dict):
            yield from leaves(value, (*address, key))
        elif isinstance(value, str):
            yield (*address, key), value


def rewrites(asset):
    for address, text in leaves(outline(asset)):
        in_table = (len(address) > 1 and address[-2] in TABLES) or address[0] == "value_sets"
        is_stage_name = address[::2] == ("stages", "name") and len(address) == 3
        is_stage_name &= not any(stage.container == text for stage in getattr(asset, "stages", ()))  # It is refused.
        is_editable = in_table or is_stage_name or (address[-1] in EDITABLE and address[0] != "columns")
        if text and is_editable and not address[-1].startswith(DERIVED):
            yield SetText(
                asset.id,
                address,
                reveal(text) + ("x" if isinstance(text, Secret) or address[-1].endswith("Subr") else ENDING),
            )


def removals(asset):
    for address, _ in leaves(outline(asset)):
        if address[0] == "parameters" or address[2:3] in (("variables",), ("arguments",)):
            yield Remove(asset.id, address[: 2 if address[0] == "parameters" else 4])
        elif address[-1] != "RoutineType" and len(address) > 1 and address[-2] in TABLES:
            yield Remove(asset.id, address)


def additions(asset):
    if asset.kind in (Kind.PARALLEL_JOB, Kind.SERVER_JOB, Kind.SEQUENCE, Kind.SHARED_CONTAINER, Kind.PARAMETER_SET):
        for kind in set(ParameterType) - {ParameterType.TIMESTAMP}:
            yield AddParameter(asset.id, Parameter.new(f"new_{kind}", kind, "1", help=ENDING))
    for stage in getattr(asset, "stages", ()):
        texts = {("description",): ENDING}
        if stage.type == "CTransformerStage":
            texts["variables", "added", "expression"] = "new_string : 1"
        elif stage.type == "CUserVarsActivity":
            texts["variables", "added", "expression"] = "new_string"
        elif stage.type == "CJobActivity":
            texts |= {("arguments", "added"): "new_string", ("properties", "InvocationId"): "#new_string#"}
        elif stage.type.endswith("ConnectorPX"):
            texts["properties", "Usage/Added/Deeper"] = "]]>" + ENDING
        elif stage.type.startswith("Px"):
            keys = ("added", "list[0]", "list[0]/child", "list[1]", "APT/Added")
            texts |= {("properties", key): ENDING for key in keys}
        yield from (SetText(asset.id, (*stage.address, *steps), text) for steps, text in texts.items())
        for link in stage.outputs if stage.type == "CTransformerStage" else ():
            yield SetText(asset.id, (*link.address, "source", "Constraint"), "added > 0")
    for link in getattr(asset, "links", ()):
        for column in link.columns[-1:]:
            yield SetText(asset.id, column.derivation_value.address, "added : 'a'")
            yield SetText(asset.id, column.lookup_key_value.address, "in.KEY")
    if asset.kind is Kind.PARALLEL_JOB:
        yield SetText(asset.id, ("properties", "AfterSubr"), "DSU.ExecSH")
        yield SetText(asset.id, ("properties", "AfterSubr/argument"), "ls C:\\x")


def check(path, make_edits):
    edited, faults = 0, []
    with open_inputs([path]) as inputs:
        for piece in (piece for item in inputs for piece in index(item.source)):
            content = load_piece(piece)
            assets = {n: found for n, found in enumerate(read_piece(piece)) if isinstance(found, Asset)}
            intents = {
                n: Intent(original(a), make_edits(a)) for n, a in assets.items() if a.kind is not Kind.STAGE_TYPE
            }
            if edits := {position: intent.edits for position, intent in intents.items() if intent.edits}:
                changed = format_of(piece.source).edit(piece, content, edits)
                for position, found in enumerate(read_piece(piece, changed)):
                    assert found.gaps == ()
                    if position in edits:
                        try:
                            intents[position].confirm(found)
                        except EditError as error:
                            faults.append(f"{found.location}: {error}")
                        edited += len(edits[position])
                if piece.member:
                    assert_sound_member(changed.decode())
    assert not faults, "\n".join(faults)
    return edited


@pytest.mark.parametrize("make_edits", [rewrites, removals, additions])
def test_corpus(corpus, make_edits):
    assert check(corpus / "legacy", make_edits) > 1000


@pytest.mark.parametrize("make_edits", [rewrites, removals, additions])
@pytest.mark.parametrize(
    ("export_format", "options"),
    [("dsx", {}), ("dsx", {"version": "7.5"}), ("xml", {}), ("isx", {}), ("isx", {"packed": True})],
)
def test_built(tmp_path, make_edits, export_format, options):
    assert check(builder.write(tmp_path, export_format, *rich_assets.RICH_ASSETS, **options), make_edits) > 50


def test_pieces_written_back_give_the_same_text_export(corpus, tmp_path):
    with open_inputs([corpus / "legacy"]) as inputs:
        for item in (item for item in inputs if item.source.format != "isx"):
            pieces = [piece._replace(replacement=store(load_piece(piece), tmp_path)) for piece in index(item.source)]
            format_of(item.source).write(item.source, pieces, out := io.BytesIO())
            assert out.getvalue() == item.path.read_bytes()
