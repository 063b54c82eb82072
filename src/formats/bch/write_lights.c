/* Lights, which are a BCH's own or are made from the model's light sets. */
#include "formats/bch/layout_scene.h"
#include "formats/bch/writer.h"
#include "model/staging.h"

typedef struct {
    marrow_model *model;
    mr_scene_entry *entries;
    int entry_count;
    mr_namer names;
} lister;

static void name_table(const marrow_model *model, const mr_table *table, mr_lookup *lookup)
{
    const mr_table_set *set = NULL;
    const mr_table *own = mr_own_table(model, table, &set);
    if (own) {
        lookup->set.name = set->name;
        lookup->table_name = own->name;
    }
}

static void add_light(lister *state, int set, mr_file_light own)
{
    marrow_model *model = state->model;
    if (!MR_APPEND(model->arena, state->entries, state->entry_count) ||
        !MR_APPEND(model->arena, model->lights, model->light_count))
        return;
    own.name = mr_unique_name(&state->names, own.name);
    state->entries[state->entry_count - 1] =
        (mr_scene_entry){set, own.name, model->light_count - 1};
    model->lights[model->light_count - 1] = own;
}

static mr_file_light file_light_of(const mr_light *light, mr_light_kind kind)
{
    mr_file_light own = mr_default_file_light(light->name && *light->name ? light->name : "Light");
    own.kind = kind;
    own.light = *light;
    own.light.is_spot |= kind == MR_FRAGMENT_LIGHT && light->spot_table;
    own.transform.translate = light->position;
    return own;
}

static bool is_black(mr_color color)
{
    return color.r == 0 && color.g == 0 && color.b == 0;
}

static void add_set(lister *state, int number, const mr_light_set *set)
{
    const int first = state->entry_count;
    for (int at = 0; at < set->fragment_light_count; at++)
        add_light(state, number, file_light_of(&set->fragment_lights[at], MR_FRAGMENT_LIGHT));
    for (int at = 0; at < set->vertex_light_count; at++)
        add_light(state, number, file_light_of(&set->vertex_lights[at], MR_VERTEX_LIGHT));
    if (!is_black(set->hemisphere.sky) || !is_black(set->hemisphere.ground)) {
        mr_file_light own = file_light_of(&(mr_light){.name = "Hemisphere"}, MR_HEMISPHERE_LIGHT);
        own.hemisphere = set->hemisphere;
        add_light(state, number, own);
    }
    /* A black one keeps a set that has no light from being taken for a missing one. */
    if (!is_black(set->ambient) || state->entry_count == first)
        add_light(state, number,
                  file_light_of(&(mr_light){.name = "Ambient", .ambient = set->ambient},
                                MR_AMBIENT_LIGHT));
}

mr_scene_entries mr_bch_list_lights(marrow_model *model)
{
    lister state = {model, .names = {model->arena}};
    model->lights = NULL;
    for (int at = 0; at < model->light_set_count; at++)
        add_set(&state, at, &model->light_sets[at]);
    return (mr_scene_entries){state.entries, state.entry_count};
}

static void write_hemisphere(mr_draft *out, size_t at, const mr_hemisphere *hemisphere)
{
    mr_set_floats(out, at + MR_BCH_HEMISPHERE_GROUND, &hemisphere->ground, sizeof(mr_color));
    mr_set_floats(out, at + MR_BCH_HEMISPHERE_SKY, &hemisphere->sky, sizeof(mr_color));
    mr_set_floats(out, at + MR_BCH_HEMISPHERE_DIRECTION, hemisphere->sky_direction.raw,
                  sizeof(vec3));
    mr_set_float(out, at + MR_BCH_HEMISPHERE_BLEND_FACTOR, hemisphere->lerp);
}

static void write_vertex_light(mr_draft *out, size_t at, const mr_light *light)
{
    const float *terms = light->falloff;
    const bool fades = terms[0] != 0 || terms[1] != 0 || terms[2] != 0;
    mr_set_floats(out, at + MR_BCH_VERTEX_LIGHT_AMBIENT, &light->ambient, sizeof(mr_color));
    mr_set_floats(out, at + MR_BCH_VERTEX_LIGHT_DIFFUSE, &light->diffuse, sizeof(mr_color));
    mr_set_floats(out, at + MR_BCH_VERTEX_LIGHT_DIRECTION, light->direction.raw, sizeof(vec3));
    mr_set_floats(out, at + MR_BCH_VERTEX_LIGHT_ATTENUATION,
                  fades ? terms : (const float[]){1, 0, 0}, sizeof light->falloff);
    mr_set_float(out, at + MR_BCH_VERTEX_LIGHT_SPOT_EXPONENT, light->spot_exponent);
    mr_set_float(out, at + MR_BCH_VERTEX_LIGHT_SPOT_CUTOFF, light->spot_cutoff);
}

static void write_fragment_light(mr_draft *out, size_t at, const mr_file_light *own)
{
    const mr_light *light = &own->light;
    MR_SET_WORDS(out, at + MR_BCH_FRAGMENT_LIGHT_AMBIENT, mr_pack_color(light->ambient),
                 mr_pack_color(light->diffuse), mr_pack_color(light->specular[0]),
                 mr_pack_color(light->specular[1]));
    mr_set_floats(out, at + MR_BCH_FRAGMENT_LIGHT_DIRECTION, light->direction.raw, sizeof(vec3));
    mr_set_float(out, at + MR_BCH_FRAGMENT_LIGHT_ATTENUATION_START, light->distance_start);
    mr_set_float(out, at + MR_BCH_FRAGMENT_LIGHT_ATTENUATION_END, light->distance_end);
    mr_set_byte(out, at + MR_BCH_LIGHT_ANGLE_TABLE,
                (uint8_t)(light->spot_input | light->spot_scale << 4));
    for (size_t slot = 0; slot < MR_LIGHT_LOOKUPS; slot++) {
        const size_t field = at + MR_BCH_FRAGMENT_LIGHT_TABLES + slot * MR_BCH_NAMED_SIZE;
        mr_lookup lookup = own->lookups[slot];
        name_table(out->model, slot == MR_SPOT_LOOKUP ? light->spot_table : light->distance_table,
                   &lookup);
        mr_set_string(out, field + MR_BCH_NAMED_SET, lookup.set.name);
        mr_set_string(out, field + MR_BCH_NAMED_TABLE, lookup.table_name);
    }
}

void mr_bch_write_light(mr_bch_writer *out, size_t field, const mr_file_light *own)
{
    static const struct {
        uint8_t type, size;
    } layouts[] = {[MR_FRAGMENT_LIGHT] = {MR_BCH_FRAGMENT_FAMILY, MR_BCH_FRAGMENT_LIGHT_SIZE},
                   [MR_VERTEX_LIGHT] = {MR_BCH_VERTEX_FAMILY, MR_BCH_VERTEX_LIGHT_SIZE},
                   [MR_HEMISPHERE_LIGHT] = {MR_BCH_HEMISPHERE_TYPE, MR_BCH_HEMISPHERE_SIZE},
                   [MR_AMBIENT_LIGHT] = {MR_BCH_AMBIENT_TYPE, MR_BCH_AMBIENT_SIZE}};
    const mr_light *light = &own->light;
    const int shape = own->kind >= MR_HEMISPHERE_LIGHT ? 0
                      : !light->positional             ? MR_BCH_DIRECTIONAL
                      : light->is_spot                 ? MR_BCH_SPOT
                                                       : MR_BCH_POINT;
    mr_draft *draft = &out->draft;
    const size_t at = mr_bch_new_child(out, field, layouts[own->kind].size);
    mr_set_string(draft, at + MR_BCH_NODE_NAME, own->name);
    mr_set_transform(draft, at + MR_BCH_NODE_TRANSFORM, &own->transform);
    mr_set_byte(draft, at + MR_BCH_LIGHT_TYPE, (uint8_t)(layouts[own->kind].type + shape));
    mr_set_byte(draft, at + MR_BCH_LIGHT_ENABLED, own->enabled);
    mr_set_byte(draft, at + MR_BCH_LIGHT_FLAGS,
                (uint8_t)(light->two_sided * MR_BCH_LIGHT_IS_TWO_SIDED |
                          light->fades * MR_BCH_LIGHT_FADES));
    mr_bch_set_metadata(out, at + MR_BCH_LIGHT_METADATA, &own->extras);
    if (own->kind == MR_FRAGMENT_LIGHT)
        write_fragment_light(draft, at, own);
    else if (own->kind == MR_VERTEX_LIGHT)
        write_vertex_light(draft, at, light);
    else if (own->kind == MR_HEMISPHERE_LIGHT)
        write_hemisphere(draft, at, &own->hemisphere);
    else
        mr_set_word(draft, at + MR_BCH_AMBIENT_COLOR, mr_pack_color(light->ambient));
}
