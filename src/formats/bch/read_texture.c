/* Textures and lookup tables. */
#include "formats/bch/reader.h"
#include "formats/pica/state.h"

/* A tool may keep the count of levels while it writes only the first. */
static void drop_missing_levels(mr_record record, mr_record address, mr_texture *texture)
{
    const int claimed = texture->level_count;
    const size_t room = claimed > 1 ? mr_bch_room_at(address, 0) : 0;
    while (texture->level_count > 1 && mr_level_offset(texture, texture->level_count) > room)
        texture->level_count--;
    if (texture->level_count < claimed)
        mr_record_warn(record, MR_BCH_TEXTURE_LEVEL_COUNT, "bch-levels",
                       "\"%.200s\" counts %d levels and has room for %d, so the rest are left out; "
                       "replace the texture to mend it",
                       texture->name, claimed, texture->level_count);
}

void mr_bch_read_texture(mr_record record, const char *name)
{
    const int size = mr_pica_unit_start(0) + MR_PICA_UNIT_DIMENSIONS,
              addresses = mr_pica_unit_start(0) + MR_PICA_UNIT_ADDRESSES;
    mr_bch_commands commands;
    mr_bch_run(record, MR_BCH_TEXTURE_COMMANDS, "texture's list of commands", &commands);
    mr_bch_expect_only(&commands, mr_pica_unit_start(0), mr_pica_unit_format(0) + 1);
    mr_texture texture = {name, .is_cube = true, .extras.location = mr_location_of(record)};
    mr_pica_decode_texture_size(&commands.state.registers, 0, &texture);
    texture.format = mr_bch_choice(record, MR_BCH_TEXTURE_FORMAT, MR_TEXEL_FORMAT_COUNT, "format");
    for (int face = 1; face < MR_CUBE_FACES; face++)
        texture.is_cube &= mr_bch_is_address(&commands, addresses + face);
    mr_record stated = mr_bch_register(&commands, size);
    if (!mr_settle_levels(stated.kind ? mr_record_within(stated, 0, record.kind) : record, record,
                          MR_BCH_TEXTURE_LEVEL_COUNT, mr_u8(record, MR_BCH_TEXTURE_LEVEL_COUNT),
                          &texture))
        return;
    drop_missing_levels(record, mr_bch_register(&commands, addresses), &texture);
    const uint8_t *faces[MR_CUBE_FACES] = {0};
    for (int face = 0; face < mr_face_count(&texture); face++)
        faces[face] = mr_bch_bulk(mr_bch_address(&commands, addresses + face, "texels"), 0,
                                  mr_level_offset(&texture, texture.level_count), "texels");
    mr_add_stored_texture(record.reader->model, texture, faces);
}

static mr_table read_table(mr_record record)
{
    mr_bch_commands commands;
    mr_bch_run(record, MR_BCH_TABLE_COMMANDS, "table's list of commands", &commands);
    int count = 0;
    for (int at = 0; at < MR_TABLE_ENTRIES; at++)
        count += commands.state.has_entry[at];
    if (count < MR_TABLE_ENTRIES)
        mr_record_fault(record, MR_BCH_TABLE_COMMANDS, "bch-structure", "has %d entries, not 256",
                        count);
    const bool absolute = mr_u8(record, MR_BCH_TABLE_FLAGS) & MR_BCH_TABLE_IS_ABSOLUTE;
    return (mr_table){mr_string(record, MR_BCH_TABLE_NAME), absolute,
                      .curve = mr_pica_decode_table(record.reader->model->arena,
                                                    commands.state.entries, absolute)};
}

void mr_bch_read_table_set(mr_record record, const char *name)
{
    marrow_model *model = record.reader->model;
    mr_table_set *set = MR_APPEND(model->arena, model->table_sets, model->table_set_count);
    if (!set)
        return;
    mr_records tables =
        mr_array(record, MR_BCH_TABLE_SET_TABLES, MR_BCH_TABLE_SIZE, "lookup table");
    *set = (mr_table_set){name, name, MR_NEW(model->arena, mr_table, tables.count),
                          .extras.location = mr_location_of(record)};
    MR_EACH(at, tables)
        set->tables[set->table_count++] = read_table(mr_element_at(tables, at));
}
