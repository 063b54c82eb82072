/* Reads a whole CGFX file, or the parts of one that another model lacks. */
#include "formats/cgfx/cgfx.h"
#include "formats/cgfx/reader.h"
#include "model/staging.h"

static mr_shelf shelf_of(mr_record data, mr_cgfx_slot slot, void (*read)(mr_record, const char *))
{
    return (mr_shelf){mr_cgfx_contents(data, slot), mr_key_at, read};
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
    mr_read_shelf(shelf_of(data, MR_SLOT_MATERIALS, mr_cgfx_read_material));
    mr_read_models(shelf_of(data, MR_SLOT_MODELS, mr_cgfx_read_model), wanted);
    mr_read_shelf(shelf_of(data, MR_SLOT_TEXTURES, mr_cgfx_read_texture));
    mr_read_shelf(shelf_of(data, MR_SLOT_TABLE_SETS, mr_cgfx_read_table_set));
    mr_cgfx_read_lights(data);
    mr_cgfx_read_cameras(data);
    mr_read_shelf(shelf_of(data, MR_SLOT_FOGS, read_fog));
    mr_cgfx_read_clips(data);
    report_unread(data);
    return mr_is_sound(&reader);
}

bool mr_cgfx_read_neighbour(mr_input *input, marrow_model *model, mr_wants *wants)
{
    mr_binary reader = {&mr_cgfx_dialect, NULL, model, input->path};
    mr_record data = mr_cgfx_open(&reader, input);
    const mr_shelf shelves[] = {
        [MR_TEXTURES] = shelf_of(data, MR_SLOT_TEXTURES, mr_cgfx_read_texture),
        [MR_TABLE_SETS] = shelf_of(data, MR_SLOT_TABLE_SETS, mr_cgfx_read_table_set)};
    return mr_take_wanted(input->context, shelves, wants);
}
