/* Textures and lookup tables. */
#include "formats/cgfx/reader.h"

enum { FIRST_TABLE_REGISTER = 0x1C8, TABLE_REGISTERS = 8 };

static const uint8_t *read_face(mr_record record, int face, size_t size)
{
    mr_record image = mr_required(record, 0x38 + 4 * (size_t)face, "image");
    mr_records blob = mr_array(image, 8, 1, "texel data");
    if ((size_t)blob.count < size)
        mr_record_fault(image, 8, "texture-data", "has %d bytes, but its texture needs %zu",
                        blob.count, size);
    return mr_record_bytes(blob.slots, 0, size);
}

static const uint8_t *read_texels(mr_record record, const mr_texture *texture)
{
    size_t size = mr_level_offset(texture, texture->level_count);
    const uint8_t *first = read_face(record, 0, size);
    if (!first || (!texture->is_cube && (uintptr_t)first % sizeof(uint64_t) == 0))
        return first;
    int faces = mr_face_count(texture);
    uint8_t *texels = mr_alloc(record.reader->model->arena, (size_t)faces, size);
    for (int face = 0; texels && face < faces; face++) {
        const uint8_t *bytes = read_face(record, face, size);
        if (bytes)
            memcpy(texels + (size_t)face * size, bytes, size);
    }
    return texels;
}

void mr_cgfx_read_texture(mr_record record, const char *name)
{
    mr_expect_magic(record, 4, "TXOB");
    uint32_t type = mr_u32(record, 0);
    if (type != MR_TYPE_IMAGE_TEXTURE && type != MR_TYPE_CUBE_TEXTURE) {
        mr_record_unread(record, 0, "procedural or shadow content");
        return;
    }
    mr_texture texture = {name, .is_cube = type == MR_TYPE_CUBE_TEXTURE};
    texture.height = mr_choice(record, 0x18, MARROW_MAX_IMAGE_SIDE + 1, "height");
    texture.width = mr_choice(record, 0x1C, MARROW_MAX_IMAGE_SIDE + 1, "width");
    texture.format = mr_choice(record, 0x34, MR_TEXEL_FORMAT_COUNT, "format");
    uint32_t claimed = mr_u32(record, 0x28);
    int most = mr_most_levels(texture.width, texture.height);
    if (most == 0) {
        mr_record_fault(record, 0x18, "texture-size", "is %dx%d, which is not whole tiles of 8x8",
                        texture.width, texture.height);
        return;
    }
    if (claimed > (uint32_t)most)
        mr_record_unread(record, 0x28, "mipmaps smaller than 8x8");
    texture.level_count = (int)MR_CLAMP(claimed, 1, (uint32_t)most);
    texture.texels = read_texels(record, &texture);
    texture.extras = mr_cgfx_read_extras(record, 0x10);
    marrow_model *model = record.reader->model;
    if (MR_APPEND(model->arena, model->textures, model->texture_count))
        model->textures[model->texture_count - 1] = texture;
}

/* The entries are the values of GPU commands, which tools split in different ways. */
static void read_entries(mr_record table, mr_key keys[MR_TABLE_ENTRIES])
{
    mr_records blob = mr_array(table, 0xC, 1, "table's commands");
    int count = 0;
    for (size_t at = 0; at + 8 <= (size_t)blob.count && !table.reader->failed;) {
        uint32_t header = mr_u32(blob.slots, at + 4);
        size_t further = header >> 20 & 0xFF;
        bool holds_entries = (header & 0xFFFF) - FIRST_TABLE_REGISTER < TABLE_REGISTERS;
        for (size_t k = 0; holds_entries && k <= further && count < MR_TABLE_ENTRIES; k++) {
            uint32_t entry = mr_u32(blob.slots, at + (k ? 4 + 4 * k : 0));
            keys[count] = (mr_key){(float)count, (float)(entry & 0xFFF) / 0xFFF};
            count++;
        }
        at += 8 + (further + 1) / 2 * 8;
    }
    if (count < MR_TABLE_ENTRIES)
        mr_record_fault(table, 0xC, "cgfx-structure", "has %d entries, not 256", count);
}

void mr_cgfx_read_table_set(mr_record record, const char *name)
{
    marrow_model *model = record.reader->model;
    mr_table_set *set = MR_APPEND(model->arena, model->table_sets, model->table_set_count);
    if (!set || !mr_expect_magic(record, 4, "LUTS"))
        return;
    mr_records tables = mr_dictionary(record, 0x18, "lookup table");
    *set = (mr_table_set){name, name, MR_NEW(model->arena, mr_table, tables.count),
                          .extras = mr_cgfx_read_extras(record, 0x10)};
    MR_EACH(at, tables) {
        mr_segment *segment = MR_NEW(model->arena, mr_segment, 1);
        mr_key *keys = MR_NEW(model->arena, mr_key, MR_TABLE_ENTRIES);
        if (!segment || !keys)
            return;
        mr_record table = mr_record_at(tables, at);
        read_entries(table, keys);
        *segment = (mr_segment){MR_LINEAR, keys, MR_TABLE_ENTRIES};
        set->tables[set->table_count++] = (mr_table){
            mr_key_at(tables, at), mr_u8(table, 8), .curve = {0, MR_TABLE_ENTRIES - 1, segment, 1}};
    }
}
