/* Textures and lookup tables. */
#include "formats/cgfx/reader.h"
#include "formats/pica/commands.h"
#include "formats/pica/state.h"

static const uint8_t *read_face(mr_record record, int face, size_t size)
{
    mr_record image = mr_required(record, MR_TEXTURE_IMAGES + 4 * (size_t)face, "image");
    mr_records blob = mr_array(image, MR_IMAGE_TEXELS, 1, "texel data");
    if ((size_t)blob.count < size)
        mr_record_fault(image, MR_IMAGE_TEXELS, "texture-data",
                        "has %d bytes, but its texture needs %zu", blob.count, size);
    return mr_record_bytes(blob.slots, 0, size);
}

void mr_cgfx_read_texture(mr_record record, const char *name)
{
    mr_expect_magic(record, MR_OBJECT_MAGIC, MR_MAGIC_TEXTURE);
    uint32_t type = mr_u32(record, MR_OBJECT_TYPE);
    if (type != MR_TYPE_IMAGE_TEXTURE && type != MR_TYPE_CUBE_TEXTURE) {
        mr_record_unread(record, MR_OBJECT_TYPE, "procedural or shadow content");
        return;
    }
    mr_texture texture = {name, .is_cube = type == MR_TYPE_CUBE_TEXTURE};
    texture.height = mr_choice(record, MR_TEXTURE_HEIGHT, MARROW_MAX_IMAGE_SIDE + 1, "height");
    texture.width = mr_choice(record, MR_TEXTURE_WIDTH, MARROW_MAX_IMAGE_SIDE + 1, "width");
    texture.format = mr_choice(record, MR_TEXTURE_FORMAT, MR_TEXEL_FORMAT_COUNT, "format");
    if (!mr_settle_levels(mr_record_within(record, MR_TEXTURE_HEIGHT, record.kind), record,
                          MR_TEXTURE_LEVEL_COUNT, mr_u32(record, MR_TEXTURE_LEVEL_COUNT), &texture))
        return;
    const uint8_t *faces[MR_CUBE_FACES] = {0};
    for (int face = 0; face < mr_face_count(&texture); face++)
        faces[face] = read_face(record, face, mr_level_offset(&texture, texture.level_count));
    texture.extras = mr_cgfx_read_extras(record, MR_OBJECT_USER_DATA);
    mr_add_stored_texture(record.reader->model, texture, faces);
}

/* The entries are the values of GPU commands, which tools split in different ways. */
static void read_entries(mr_record table, uint32_t entries[MR_TABLE_ENTRIES])
{
    mr_records blob = mr_array(table, MR_TABLE_COMMANDS, 1, "table's commands");
    int count = 0;
    for (size_t at = 0;
         at + MR_PICA_LEAST_COMMAND_SIZE <= (size_t)blob.count && !table.reader->failed;) {
        mr_pica_command command =
            mr_pica_decode_header(mr_u32(blob.slots, at + MR_PICA_HEADER_OFFSET));
        bool holds_entries = mr_pica_is_table_port(command.first_register);
        for (int k = 0; holds_entries && k < command.count && count < MR_TABLE_ENTRIES; k++)
            entries[count++] = mr_u32(blob.slots, at + mr_pica_value_offset(k));
        at += mr_pica_command_size(command);
    }
    if (count < MR_TABLE_ENTRIES)
        mr_record_fault(table, MR_TABLE_COMMANDS, "cgfx-structure", "has %d entries, not 256",
                        count);
}

void mr_cgfx_read_table_set(mr_record record, const char *name)
{
    marrow_model *model = record.reader->model;
    mr_table_set *set = MR_APPEND(model->arena, model->table_sets, model->table_set_count);
    if (!set || !mr_expect_magic(record, MR_OBJECT_MAGIC, MR_MAGIC_TABLE_SET))
        return;
    mr_records tables = mr_dictionary(record, MR_TABLE_SET_TABLES, "lookup table");
    *set = (mr_table_set){name, name, MR_NEW(model->arena, mr_table, tables.count),
                          .extras = mr_cgfx_read_extras(record, MR_OBJECT_USER_DATA)};
    MR_EACH(at, tables) {
        uint32_t entries[MR_TABLE_ENTRIES] = {0};
        mr_record table = mr_record_at(tables, at);
        read_entries(table, entries);
        const bool absolute = mr_u8(table, MR_TABLE_ABSOLUTE);
        set->tables[set->table_count++] =
            (mr_table){mr_key_at(tables, at), absolute,
                       .curve = mr_pica_decode_table(model->arena, entries, absolute)};
    }
}
