#include "convert/made_tables.h"

/* Sets are found by name, also across the files that a game loads, so it bears the model's. */
static mr_table_set *set_of(mr_table_maker *maker)
{
    marrow_model *model = maker->model;
    if (!maker->set_plus_one) {
        mr_namer taken = maker->names = (mr_namer){model->arena};
        for (int at = 0; at < model->table_set_count; at++)
            mr_unique_name(&taken, model->table_sets[at].name);
        const char *stem = mr_plain_name(model->arena, mr_model_name(model)),
                   *name = stem ? mr_format(model->arena, "%s_%s", stem, maker->purpose) : NULL;
        if (!name || !MR_APPEND(model->arena, model->table_sets, model->table_set_count))
            return NULL;
        name = mr_unique_name(&taken, name);
        maker->set_plus_one = model->table_set_count;
        model->table_sets[model->table_set_count - 1] = (mr_table_set){name, name};
    }
    return &model->table_sets[maker->set_plus_one - 1];
}

/* In the GPU's own 12 bits. The last entry is held to the end of the input. */
static int add_table(mr_table_maker *maker, mr_table_set *set, const char *name,
                     const uint16_t entries[MR_TABLE_ENTRIES])
{
    mr_arena *arena = maker->model->arena;
    mr_key keys[MR_TABLE_ENTRIES + 1];
    for (int at = 0; at <= MR_TABLE_ENTRIES; at++)
        keys[at] = (mr_key){(float)at, (float)entries[MR_MIN(at, MR_TABLE_ENTRIES - 1)] / 4095};
    const mr_curve curve =
        mr_curve_of(arena, mr_segment_of(arena, MR_LINEAR, keys, MR_COUNT(keys)));
    const uint16_t *key = mr_copy(arena, entries, MR_TABLE_ENTRIES, sizeof *entries);
    name = mr_copy_string(arena, name);
    if (!key || !name || !curve.segment_count || !MR_APPEND(arena, set->tables, set->table_count))
        return MR_NONE;
    set->tables[set->table_count - 1] =
        (mr_table){mr_unique_name(&maker->names, name), true, .curve = curve};
    mr_map_put(arena, &maker->by_values, key, MR_TABLE_ENTRIES * sizeof *key, set->table_count - 1);
    return set->table_count - 1;
}

mr_lookup mr_make_table(mr_table_maker *maker, const char *name, mr_lookup_input input,
                        const float values[MR_TABLE_ENTRIES])
{
    uint16_t entries[MR_TABLE_ENTRIES];
    for (int at = 0; at < MR_TABLE_ENTRIES; at++)
        entries[at] = (uint16_t)(MR_CLAMP(values[at], 0, 1) * 4095 + 0.5F);
    mr_table_set *set = set_of(maker);
    int table = mr_map_get(&maker->by_values, entries, sizeof entries);
    if (set && table == MR_NONE)
        table = add_table(maker, set, name, entries);
    if (!set || table == MR_NONE)
        return mr_default_material("").lighting.lookups[0];
    return (mr_lookup){true,
                       input,
                       MR_SCALE_ONE,
                       {set->name, .index = maker->set_plus_one - 1},
                       set->tables[table].name,
                       table};
}
