/* Reads a whole CGFX file, and links its parts. */
#include "formats/cgfx/cgfx.h"
#include "formats/cgfx/reader.h"
#include "formats/cmdl/cmdl.h"

static void read_each(mr_record data, mr_cgfx_slot slot, void (*read)(mr_record, const char *))
{
    mr_records items = mr_cgfx_contents(data, slot);
    MR_EACH(at, items)
        read(mr_record_at(items, at), mr_key_at(items, at));
}

static void read_models(mr_record data, const char *wanted)
{
    mr_cgfx *reader = data.reader;
    mr_records models = mr_cgfx_contents(data, MR_SLOT_MODELS);
    mr_suggestion nearest = {.word = wanted};
    MR_EACH(at, models) {
        const char *name = mr_key_at(models, at);
        if (!wanted || mr_same(name, wanted))
            mr_cgfx_read_model(mr_record_at(models, at), name);
        else
            mr_suggest(&nearest, name);
    }
    reader->model->outgrew_binary = reader->model->submodel_count < models.count;
    if (wanted && mr_cgfx_is_sound(reader) && reader->model->submodel_count == 0) {
        mr_fail(reader->context, MARROW_BAD_ARGUMENT, (mr_place){reader->path}, "no-such-model",
                "the file has no model \"%s\"; %s", wanted,
                mr_advise(&nearest, "marrow tree lists its models").text);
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
    enum { SIXTEENTH_SLOT = 0x80 };
    data.kind = "file";
    int count = MR_COUNT(unread) - mr_has_magic(data, SIXTEENTH_SLOT, "DICT");
    for (int at = 0; at < count; at++)
        if (mr_u32(data, 8 + 8 * (size_t)unread[at].slot))
            mr_record_unread(data, 8 + 8 * (size_t)unread[at].slot, unread[at].what);
}

bool mr_cgfx_read(mr_input *input, marrow_model *model, const char *wanted)
{
    mr_cgfx reader = {input->context, model, model->path};
    mr_record data = mr_cgfx_open(&reader, input, wanted);
    model->binary = reader.file;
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
    if (!mr_cgfx_is_sound(&reader) || !mr_cgfx_search(input->context, model))
        return false;
    mr_link_materials(input->context, model);
    mr_bind_clips(model->arena, model, model->clips, model->clip_count);
    return true;
}
