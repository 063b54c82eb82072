/* Textures, whose texels go in as they are, and lookup tables. */
#include "formats/cgfx/writer.h"

void mr_cgfx_describe_texture(mr_cgfx_writer *out, size_t at, size_t image,
                              const mr_texture *texture)
{
    static const uint32_t gl_codes[MR_TEXEL_FORMAT_COUNT][2] = {
        {0x6752, 0x1401}, {0x6754, 0x1401}, {0x6752, 0x8034}, {0x6754, 0x8363}, {0x6752, 0x8033},
        {0x6758, 0x1401}, {0x6759, 0x1401}, {0x6757, 0x1401}, {0x6756, 0x1401}, {0x6758, 0x6760},
        {0x6757, 0x6761}, {0x6756, 0x6761}, {0x675A, 0},      {0x675B, 0}};
    uint32_t height = (uint32_t)texture->height, width = (uint32_t)texture->width;
    MR_SET_WORDS(out, at + 0x18, height, width, gl_codes[texture->format][0],
                 gl_codes[texture->format][1], (uint32_t)texture->level_count);
    mr_set_word(out, at + 0x34, texture->format);
    MR_SET_WORDS(out, image, height, width);
    mr_set_word(out, image + 0x14, (uint32_t)mr_texel_bits(texture->format));
}

void mr_cgfx_write_texture(mr_cgfx_writer *out, size_t field, const mr_texture *texture)
{
    size_t faces = (size_t)mr_face_count(texture),
           size = mr_level_offset(texture, texture->level_count);
    size_t at = mr_new_child(out, field, 0x38 + 4 * faces);
    mr_set_header(out, at, texture->is_cube ? MR_TYPE_CUBE_TEXTURE : MR_TYPE_IMAGE_TEXTURE, "TXOB",
                  0x05000000, texture->name);
    for (size_t face = 0; face < faces; face++) {
        size_t image = mr_new_child(out, at + 0x38 + 4 * face, 0x20);
        mr_cgfx_describe_texture(out, at, image, texture);
        if (texture->texels) /* a banner is measured before its pictures are encoded */
            mr_set_blob(out, image + 8, texture->texels + face * size, size, MR_IMAG_ALIGNMENT);
    }
    mr_set_user_data(out, at + 0x10, &texture->extras);
}

static void write_table(mr_cgfx_writer *out, size_t field, const mr_table *table)
{
    enum { HALF = MR_TABLE_ENTRIES / 2, COMMAND_SIZE = 4 * HALF + 8 };
    size_t at = mr_new_child(out, field, 0x14);
    MR_SET_WORDS(out, at, MR_PLAIN_TYPE, 0, table->absolute);
    mr_set_string(out, at + 4, table->name);
    size_t commands = mr_new_array(out, at + 0xC, (size_t)2 * COMMAND_SIZE, 1);
    float values[MR_TABLE_ENTRIES + 1];
    mr_sample_table(table, values);
    for (size_t entry = 0; entry < MR_TABLE_ENTRIES; entry++) {
        /* A signed input is two's complement, so its negative half comes second. */
        const float *value = &values[table->absolute ? entry : entry ^ HALF];
        float step = value[1] - value[0];
        size_t command = commands + entry / HALF * COMMAND_SIZE, within = entry % HALF;
        mr_set_word(out, command + 4, 0x07FF01C8);
        mr_set_word(out, command + (within ? 4 + 4 * within : 0),
                    (uint32_t)lroundf(*value * 0xFFF) |
                        (uint32_t)lroundf(fabsf(step) * 0x7FF) << 12 | (uint32_t)(step < 0) << 23);
    }
}

void mr_cgfx_write_table_set(mr_cgfx_writer *out, size_t field, const mr_table_set *set)
{
    size_t at = mr_new_child(out, field, 0x20);
    mr_set_header(out, at, 0x04000000, "LUTS", 0x04000000, set->name);
    size_t dictionary = MR_DICTIONARY_OF(out, at + 0x18, set->tables, set->table_count);
    for (int index = 0; index < set->table_count; index++)
        write_table(out, mr_dictionary_slot(dictionary, index), &set->tables[index]);
    mr_set_user_data(out, at + 0x10, &set->extras);
}
