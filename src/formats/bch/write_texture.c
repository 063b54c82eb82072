/* Textures, whose texels go in as they are, and lookup tables. */
#include "formats/bch/write_parts.h"
#include "formats/pica/state.h"

/* Only unit 0 takes more than the first face of a cube. */
static void write_binding(mr_bch_writer *out, size_t field, const mr_texture *texture, int unit,
                          const size_t faces[MR_CUBE_FACES])
{
    const int start = mr_pica_unit_start(unit);
    mr_pica_registers registers = {0};
    mr_pica_encode_texture(texture, unit, &registers);
    size_t list = mr_bch_begin_commands(out);
    mr_bch_add_register(out, &registers, start + MR_PICA_UNIT_DIMENSIONS, MR_PICA_ALL_BYTES);
    mr_bch_add_register(out, &registers, start + MR_PICA_UNIT_LEVELS, MR_PICA_ALL_BYTES);
    for (int face = 0; face < (unit ? 1 : mr_face_count(texture)); face++)
        mr_bch_set_link(
            out, mr_bch_add_write(out, start + MR_PICA_UNIT_ADDRESSES + face, MR_PICA_ALL_BYTES, 0),
            MR_BCH_TO_TEXELS, faces[face]);
    mr_bch_add_register(out, &registers, mr_pica_unit_format(unit), MR_PICA_ALL_BYTES);
    mr_bch_end_commands(out, field, list);
}

void mr_bch_fill_texture(mr_bch_writer *out, size_t at, const mr_texture *texture)
{
    size_t faces[MR_CUBE_FACES] = {0}, size = mr_level_offset(texture, texture->level_count);
    for (int face = 0; texture->texels && face < mr_face_count(texture); face++)
        faces[face] = mr_bch_new_texels(out, texture->texels + (size_t)face * size, size);
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++)
        write_binding(out, at + MR_BCH_TEXTURE_COMMANDS + MR_BCH_ARRAY_SIZE * (size_t)unit, texture,
                      unit, faces);
    mr_set_byte(&out->draft, at + MR_BCH_TEXTURE_FORMAT, (uint8_t)texture->format);
    mr_set_byte(&out->draft, at + MR_BCH_TEXTURE_LEVEL_COUNT, (uint8_t)texture->level_count);
}

void mr_bch_write_texture(mr_bch_writer *out, size_t field, const mr_texture *texture)
{
    size_t at = mr_bch_new_child(out, field, MR_BCH_TEXTURE_SIZE);
    mr_bch_fill_texture(out, at, texture);
    mr_set_string(&out->draft, at + MR_BCH_TEXTURE_NAME, texture->name);
}

static void write_table(mr_bch_writer *out, size_t at, const mr_table *table)
{
    uint32_t entries[MR_TABLE_ENTRIES];
    mr_pica_encode_table(table, entries);
    size_t list = mr_bch_begin_commands(out);
    mr_bch_add_command(
        out, (mr_pica_command){MR_PICA_TABLE_DATA, MR_TABLE_ENTRIES, MR_PICA_ALL_BYTES}, entries);
    mr_bch_end_commands(out, at + MR_BCH_TABLE_COMMANDS, list);
    mr_set_byte(&out->draft, at + MR_BCH_TABLE_FLAGS, table->absolute * MR_BCH_TABLE_IS_ABSOLUTE);
    mr_set_string(&out->draft, at + MR_BCH_TABLE_NAME, table->name);
}

void mr_bch_write_table_set(mr_bch_writer *out, size_t field, const mr_table_set *set)
{
    size_t at = mr_bch_new_child(out, field, MR_BCH_TABLE_SET_SIZE),
           first = mr_bch_new_array(out, at + MR_BCH_TABLE_SET_TABLES, (size_t)set->table_count,
                                    MR_BCH_TABLE_SIZE);
    mr_set_string(&out->draft, at + MR_BCH_TABLE_SET_NAME, set->name);
    for (int index = 0; index < set->table_count; index++)
        write_table(out, first + MR_BCH_TABLE_SIZE * (size_t)index, &set->tables[index]);
}
