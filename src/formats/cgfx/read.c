/* Reads a whole CGFX file, or the parts of one that another model lacks. */
#include "formats/cgfx/cgfx.h"
#include "formats/cgfx/reader.h"
#include "model/staging.h"

static void read_each(mr_record data, mr_cgfx_slot slot, void (*read)(mr_record, const char *))
{
    mr_records items = mr_cgfx_contents(data, slot);
    MR_EACH(at, items)
        read(mr_record_at(items, at), mr_key_at(items, at));
}

static void read_models(mr_record data, const char *wanted)
{
    mr_binary *reader = data.reader;
    mr_records models = mr_cgfx_contents(data, MR_SLOT_MODELS);
    mr_suggestion nearest = {.word = wanted};
    MR_EACH(at, models) {
        const char *name = mr_key_at(models, at);
        if (!wanted || mr_same(name, wanted))
            mr_cgfx_read_model(mr_record_at(models, at), name);
        else
            mr_suggest(&nearest, name);
    }
    reader->model->origin.is_outgrown = reader->model->submodel_count < models.count;
    if (wanted && mr_is_sound(reader) && reader->model->submodel_count == 0) {
        mr_fail(reader->context, MARROW_BAD_ARGUMENT, (mr_place){reader->path}, "no-such-model",
                "the file has no model \"%s\"; %s", wanted,
                mr_advise(&nearest, "the file's tree lists its models").text);
        reader->failed = true;
    }
}

static void read_fog(mr_record record, const char *name)
{
    marrow_model *model = record.reader->model;
    if (MR_APPEND(model->arena, model->fogs, model->fog_count))
        model->fogs[model->fog_count - 1].name = name;
    mr_record_unread(record, 0, "a colour and a density");
}

static void report_unread(mr_record data)
{
    static const struct {
        mr_cgfx_slot slot;
        const char *what;
    } unread[] = {{MR_SLOT_SHADERS, "shaders"},
                  {MR_SLOT_CAMERA_CLIPS, "camera animation"},
                  {MR_SLOT_LIGHT_CLIPS, "light animation"},
                  {MR_SLOT_LIGHT_CLIPS + 1, "emitters or fog animation"},
                  {MR_SLOT_LIGHT_CLIPS + 2, "emitters"}};
    data.kind = "file";
    int count =
        MR_COUNT(unread) - mr_has_magic(data, MR_FIFTEEN_SLOTS_END - MR_DATA_BLOCK, MR_MAGIC_DICT);
    for (int at = 0; at < count; at++) {
        size_t field = mr_slot_field(unread[at].slot) - MR_DATA_BLOCK;
        if (mr_u32(data, field))
            mr_record_unread(data, field, unread[at].what);
    }
}

bool mr_cgfx_read(mr_input *input, marrow_model *model, const char *wanted)
{
    mr_binary reader = {&mr_cgfx_dialect, input->context, model, model->path};
    mr_record data = mr_cgfx_open(&reader, input);
    model->origin.bytes = reader.file;
    /* Before the models, so that they belong to none. */
    read_each(data, MR_SLOT_MATERIALS, mr_cgfx_read_material);
    read_models(data, wanted);
    read_each(data, MR_SLOT_TEXTURES, mr_cgfx_read_texture);
    read_each(data, MR_SLOT_TABLE_SETS, mr_cgfx_read_table_set);
    mr_cgfx_read_lights(data);
    mr_cgfx_read_cameras(data);
    read_each(data, MR_SLOT_FOGS, read_fog);
    mr_cgfx_read_clips(data);
    report_unread(data);
    return mr_is_sound(&reader);
}

static void take_wanted(marrow_context *context, mr_record data, mr_wants *wants,
                        mr_resource_kind kind)
{
    mr_binary *reader = data.reader;
    marrow_model *model = reader->model;
    mr_records items =
        mr_cgfx_contents(data, kind == MR_TEXTURES ? MR_SLOT_TEXTURES : MR_SLOT_TABLE_SETS);
    MR_EACH(at, items) {
        const char *name = mr_key_at(items, at);
        if (!mr_claim(model->arena, wants, kind, name))
            continue;
        /* From here on its faults are the model's too. */
        reader->context = context;
        int textures = model->texture_count;
        (kind == MR_TEXTURES ? mr_cgfx_read_texture
                             : mr_cgfx_read_table_set)(mr_record_at(items, at), name);
        if (model->texture_count > textures)
            model->textures[textures].extras.file = reader->path;
    }
}

bool mr_cgfx_read_neighbour(mr_input *input, marrow_model *model, mr_wants *wants)
{
    mr_binary reader = {&mr_cgfx_dialect, NULL, model, input->path};
    mr_record data = mr_cgfx_open(&reader, input);
    take_wanted(input->context, data, wants, MR_TEXTURES);
    take_wanted(input->context, data, wants, MR_TABLE_SETS);
    if (!reader.context)
        mr_release_bytes(model->arena, reader.file);
    return !reader.context || !reader.failed;
}
