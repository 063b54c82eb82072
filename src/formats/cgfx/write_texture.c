/* Textures, whose texels go in as they are, and lookup tables. */
#include "formats/cgfx/writer.h"
#include "formats/pica/state.h"

void mr_cgfx_describe_texture(mr_cgfx_writer *out, size_t at, size_t image,
                              const mr_texture *texture)
{
    static const struct {
        uint32_t format, type;
    } gl_codes[MR_TEXEL_FORMAT_COUNT] = {
        [MR_RGBA8] = {MR_GL_RGBA, MR_GL_UBYTE},
        [MR_RGB8] = {MR_GL_RGB, MR_GL_UBYTE},
        [MR_RGBA5551] = {MR_GL_RGBA, MR_GL_USHORT_5_5_5_1},
        [MR_RGB565] = {MR_GL_RGB, MR_GL_USHORT_5_6_5},
        [MR_RGBA4] = {MR_GL_RGBA, MR_GL_USHORT_4_4_4_4},
        [MR_LA8] = {MR_GL_LUMINANCE_ALPHA, MR_GL_UBYTE},
        [MR_HILO8] = {MR_GL_HILO8, MR_GL_UBYTE},
        [MR_L8] = {MR_GL_LUMINANCE, MR_GL_UBYTE},
        [MR_A8] = {MR_GL_ALPHA, MR_GL_UBYTE},
        [MR_LA4] = {MR_GL_LUMINANCE_ALPHA, MR_GL_UBYTE_4_4},
        [MR_L4] = {MR_GL_LUMINANCE, MR_GL_4_BITS},
        [MR_A4] = {MR_GL_ALPHA, MR_GL_4_BITS},
        [MR_ETC1] = {MR_GL_ETC1, 0},
        [MR_ETC1A4] = {MR_GL_ETC1_ALPHA, 0},
    };
    uint32_t height = (uint32_t)texture->height, width = (uint32_t)texture->width;
    mr_set_word(out, at + MR_TEXTURE_HEIGHT, height);
    mr_set_word(out, at + MR_TEXTURE_WIDTH, width);
    mr_set_word(out, at + MR_TEXTURE_GL_FORMAT, gl_codes[texture->format].format);
    mr_set_word(out, at + MR_TEXTURE_GL_TYPE, gl_codes[texture->format].type);
    mr_set_word(out, at + MR_TEXTURE_LEVEL_COUNT, (uint32_t)texture->level_count);
    mr_set_word(out, at + MR_TEXTURE_FORMAT, texture->format);
    mr_set_word(out, image + MR_IMAGE_HEIGHT, height);
    mr_set_word(out, image + MR_IMAGE_WIDTH, width);
    mr_set_word(out, image + MR_IMAGE_TEXEL_BITS, (uint32_t)mr_texel_bits(texture->format));
}

void mr_cgfx_write_texture(mr_cgfx_writer *out, size_t field, const mr_texture *texture)
{
    size_t faces = (size_t)mr_face_count(texture),
           size = mr_level_offset(texture, texture->level_count);
    size_t at = mr_new_child(out, field, MR_TEXTURE_IMAGES + 4 * faces);
    mr_set_header(out, at, texture->is_cube ? MR_TYPE_CUBE_TEXTURE : MR_TYPE_IMAGE_TEXTURE,
                  MR_MAGIC_TEXTURE, MR_REVISION_TEXTURE, texture->name);
    for (size_t face = 0; face < faces; face++) {
        size_t image = mr_new_child(out, at + MR_TEXTURE_IMAGES + 4 * face, MR_IMAGE_SIZE);
        mr_cgfx_describe_texture(out, at, image, texture);
        if (texture->texels) /* a banner is measured before its pictures are encoded */
            mr_set_blob(out, image + MR_IMAGE_TEXELS, texture->texels + face * size, size,
                        MR_IMAG_ALIGNMENT);
    }
    mr_set_user_data(out, at + MR_OBJECT_USER_DATA, &texture->extras);
}

/* Official files send each half of the entries in a command of its own. */
static void write_table(mr_cgfx_writer *out, size_t field, const mr_table *table)
{
    const mr_pica_command half = {MR_PICA_TABLE_DATA, MR_TABLE_ENTRIES / 2, MR_PICA_ALL_BYTES};
    size_t at = mr_new_child(out, field, MR_TABLE_SIZE), size = mr_pica_command_size(half);
    mr_set_word(out, at + MR_OBJECT_TYPE, MR_PLAIN_TYPE);
    mr_set_string(out, at + MR_TABLE_NAME, table->name);
    mr_set_word(out, at + MR_TABLE_ABSOLUTE, table->absolute);
    uint32_t entries[MR_TABLE_ENTRIES];
    mr_pica_encode_table(table, entries);
    size_t commands = mr_new_array(out, at + MR_TABLE_COMMANDS, 2 * size, 1);
    mr_set_command(out, commands, half, entries);
    mr_set_command(out, commands + size, half, entries + half.count);
}

void mr_cgfx_write_table_set(mr_cgfx_writer *out, size_t field, const mr_table_set *set)
{
    size_t at = mr_new_child(out, field, MR_TABLE_SET_SIZE);
    mr_set_header(out, at, MR_TYPE_TABLE_SET, MR_MAGIC_TABLE_SET, MR_REVISION_TABLE_SET, set->name);
    size_t dictionary =
        MR_DICTIONARY_OF(out, at + MR_TABLE_SET_TABLES, set->tables, set->table_count);
    for (int index = 0; index < set->table_count; index++)
        write_table(out, mr_dictionary_slot(dictionary, index), &set->tables[index]);
    mr_set_user_data(out, at + MR_OBJECT_USER_DATA, &set->extras);
}
