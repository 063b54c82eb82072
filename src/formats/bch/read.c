/* Reads a whole BCH file, or the parts of one that another model lacks. */
#include "anim/clips.h"
#include "formats/bch/bch.h"
#include "formats/bch/reader.h"

static bool recognise(const mr_input *input)
{
    return input->head_size >= sizeof MR_BCH_MAGIC &&
           memcmp(input->head, MR_BCH_MAGIC, sizeof MR_BCH_MAGIC) == 0;
}

const mr_codec mr_bch_codec = {
    .recognise = recognise,
    .probe = mr_bch_probe,
    .read = mr_bch_read,
    .links_by_name = true,
    .read_neighbour = mr_bch_read_neighbour,
    .prepare = mr_bch_prepare,
    .patch = mr_bch_patch,
};

int mr_bch_version_of(const marrow_model *model)
{
    const mr_origin *origin = &model->origin;
    return origin->codec == &mr_bch_codec && origin->bytes.size > MR_BCH_HEADER_VERSION
               ? origin->bytes.bytes[MR_BCH_HEADER_VERSION]
               : MR_NONE;
}

/* The root follows the header in every known file, but it need not. */
static bool fetch_root(mr_input *input, uint8_t root[MR_BCH_ROOT_SIZE])
{
    uint32_t left = 0;
    if (input->head_size < MR_BCH_HEADER_SECTIONS + sizeof left)
        return false;
    memcpy(&left, input->head + MR_BCH_HEADER_SECTIONS, sizeof left);
    for (size_t step = 0; left; left -= (uint32_t)step) {
        step = mr_input_read(input, root, MR_MIN(left, MR_BCH_ROOT_SIZE));
        if (!step)
            return false;
    }
    return mr_input_read(input, root, MR_BCH_ROOT_SIZE) == MR_BCH_ROOT_SIZE;
}

unsigned mr_bch_probe(mr_input *input)
{
    static const unsigned holds[] = {[MR_BCH_MODELS] = MARROW_HOLDS_MODELS,
                                     [MR_BCH_TEXTURES] = MARROW_HOLDS_TEXTURES,
                                     [MR_BCH_TABLE_SETS] = MARROW_HOLDS_TABLES,
                                     [MR_BCH_SKELETAL_CLIPS] = MARROW_HOLDS_CLIPS,
                                     [MR_BCH_MATERIAL_CLIPS] = MARROW_HOLDS_CLIPS,
                                     [MR_BCH_VISIBILITY_CLIPS] = MARROW_HOLDS_CLIPS,
                                     [MR_BCH_LIGHT_CLIPS] = MARROW_HOLDS_CLIPS,
                                     [MR_BCH_CAMERA_CLIPS] = MARROW_HOLDS_CLIPS,
                                     [MR_BCH_FOG_CLIPS] = MARROW_HOLDS_CLIPS};
    uint8_t root[MR_BCH_ROOT_SIZE];
    if (!fetch_root(input, root))
        return 0;
    uint32_t counts[MR_COUNT(holds)];
    unsigned found = 0;
    for (mr_bch_slot slot = 0; slot < MR_COUNT(holds); slot++) {
        memcpy(&counts[slot], root + mr_bch_slot_field(slot) + MR_BCH_ARRAY_COUNT, sizeof *counts);
        found |= counts[slot] ? holds[slot] : 0;
    }
    return found |
           (counts[MR_BCH_TEXTURES] == 1 && !counts[MR_BCH_MODELS] ? MARROW_HOLDS_PICTURE : 0);
}

static const char *model_name(mr_records items, int index)
{
    mr_record record = mr_record_at(items, index);
    return mr_string(record,
                     mr_bch_model_field(mr_bch_of(record)->has_culling_array, MR_BCH_MODEL_NAME));
}

static const char *texture_name(mr_records items, int index)
{
    return mr_string(mr_record_at(items, index), MR_BCH_TEXTURE_NAME);
}

static const char *table_set_name(mr_records items, int index)
{
    return mr_string(mr_record_at(items, index), MR_BCH_TABLE_SET_NAME);
}

static mr_shelf textures_of(mr_record root)
{
    return (mr_shelf){mr_bch_contents(root, MR_BCH_TEXTURES), texture_name, mr_bch_read_texture};
}

static mr_shelf table_sets_of(mr_record root)
{
    return (mr_shelf){mr_bch_contents(root, MR_BCH_TABLE_SETS), table_set_name,
                      mr_bch_read_table_set};
}

static void report_shaders(mr_record root)
{
    root.kind = "file";
    if (mr_u32(root, mr_bch_slot_field(MR_BCH_SHADERS) + MR_BCH_ARRAY_COUNT))
        mr_record_unread(root, mr_bch_slot_field(MR_BCH_SHADERS), "shaders");
}

void mr_bch_read_contents(mr_record root, const char *wanted)
{
    mr_read_models((mr_shelf){mr_bch_contents(root, MR_BCH_MODELS), model_name, mr_bch_read_model},
                   wanted);
    mr_read_shelf(textures_of(root));
    mr_read_shelf(table_sets_of(root));
    mr_bch_read_staging(root);
    mr_bch_read_clips(root);
    report_shaders(root);
}

bool mr_bch_read(mr_input *input, marrow_model *model, const char *wanted)
{
    mr_bch reader = {{&mr_bch_dialect, input->context, model, model->path}};
    mr_binary_open(&reader.binary, input);
    model->origin.bytes = reader.binary.file;
    model->origin.could_hold_fog = true;
    mr_record root = mr_bch_open(&reader);
    mr_bch_read_contents(root, wanted);
    if (mr_is_sound(&reader.binary))
        mr_share_with_layer_copies(model->arena, model, model->clips, model->clip_count);
    mr_bch_close(&reader);
    return mr_is_sound(&reader.binary);
}

bool mr_bch_read_neighbour(mr_input *input, marrow_model *model, mr_wants *wants)
{
    mr_bch reader = {{&mr_bch_dialect, NULL, model, input->path}};
    mr_binary_open(&reader.binary, input);
    mr_record root = mr_bch_open(&reader);
    const mr_shelf shelves[] = {
        [MR_TEXTURES] = textures_of(root), [MR_TABLE_SETS] = table_sets_of(root)};
    bool is_whole = mr_take_wanted(input->context, shelves, wants);
    mr_bch_close(&reader);
    return is_whole;
}
