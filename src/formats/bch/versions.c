/* Where tools disagree on the layout of an early version, the file's own pointers decide. */
#include "formats/bch/reader.h"

/* Whether a mesh's vertices have the number that version 7 gives their kind. */
static bool has_later_numbers(mr_records models)
{
    const int later = mr_bch_number_of_kind(MR_BCH_DISPUTED_VERSION + 1, MR_BCH_TO_VERTICES);
    mr_bch_commands commands;
    MR_EACH(model, models) {
        mr_records meshes =
            mr_array(mr_record_at(models, model), MR_BCH_MODEL_MESHES, MR_BCH_MESH_SIZE, "mesh");
        MR_EACH(at, meshes) {
            mr_bch_run(mr_element_at(meshes, at), MR_BCH_MESH_SET_UP, "mesh's set-up", &commands);
            if (mr_bch_kind_at(mr_bch_register(&commands, MR_PICA_BUFFERS), 0) ==
                mr_bch_kind_of_number(MR_BCH_DISPUTED_VERSION, later))
                return true;
        }
    }
    return false;
}

/* Without it a table set's name stands there. Its kind may be one that this numbering misreads. */
static bool has_commands_again(mr_records models)
{
    MR_EACH(model, models) {
        mr_records materials = mr_array(
            mr_record_at(models, model), MR_BCH_MODEL_MATERIALS,
            mr_bch_material_field(MR_BCH_DISPUTED_VERSION, MR_BCH_MATERIAL_SIZE), "material");
        MR_EACH(at, materials) {
            mr_record settings =
                mr_optional(mr_element_at(materials, at), MR_BCH_MATERIAL_SETTINGS, "material");
            mr_bch_kind kind = mr_bch_kind_at(settings, MR_BCH_SETTINGS_COMMANDS_AGAIN);
            if (settings.kind)
                return kind != MR_BCH_TO_NOTHING && kind != MR_BCH_TO_STRING;
        }
    }
    return false;
}

void mr_bch_settle_disputes(mr_record root)
{
    mr_bch *reader = mr_bch_of(root);
    reader->has_culling_array = reader->has_commands_again =
        reader->version > MR_BCH_DISPUTED_VERSION;
    if (reader->version > MR_BCH_DISPUTED_VERSION)
        return;
    mr_records models = mr_bch_contents(root, MR_BCH_MODELS);
    reader->has_commands_again = has_commands_again(models);
    if (reader->version < MR_BCH_DISPUTED_VERSION || !models.count)
        return;
    reader->has_culling_array =
        mr_bch_kind_at(mr_record_at(models, 0), MR_BCH_MODEL_NAME) == MR_BCH_TO_STRING;
    reader->numbering += has_later_numbers(models);
}
