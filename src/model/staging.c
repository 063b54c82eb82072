#include "model/staging.h"

mr_file_light mr_default_file_light(const char *name)
{
    mr_file_light own = {name, MR_FRAGMENT_LIGHT, true, MR_NONE, mr_identity_transform()};
    for (int at = 0; at < MR_LIGHT_LOOKUPS; at++)
        own.lookups[at].set.index = own.lookups[at].table = MR_NONE;
    return own;
}

static vec3s turned(const mr_file_light *own, vec3s direction)
{
    return own->light.turns_with_node
               ? glms_mat3_mulv(mr_transform_rotation(&own->transform), direction)
               : direction;
}

/* False if there is no room. */
static bool join_set(const mr_file_light *own, mr_light_set *set)
{
    if (own->kind == MR_AMBIENT_LIGHT) {
        set->ambient = own->light.ambient;
    } else if (own->kind == MR_HEMISPHERE_LIGHT) {
        set->hemisphere = own->hemisphere;
        set->hemisphere.sky_direction = turned(own, own->hemisphere.sky_direction);
    } else {
        const bool per_vertex = own->kind == MR_VERTEX_LIGHT;
        int *count = per_vertex ? &set->vertex_light_count : &set->fragment_light_count;
        if (*count == MR_MAX_LIGHTS)
            return false;
        mr_light *light = &(per_vertex ? set->vertex_lights : set->fragment_lights)[(*count)++];
        *light = own->light;
        light->name = own->name;
        light->position = own->transform.translate;
        light->direction = turned(own, own->light.direction);
    }
    return true;
}

const mr_file_light *mr_gather_lights(marrow_model *model)
{
    if (model->light_count == 0)
        return NULL;
    for (int at = 0; at < model->light_set_count; at++)
        model->light_sets[at] = (mr_light_set){0};
    const mr_scene_entries *list =
        model->scene_count ? &model->scenes->lists[MR_SCENE_LIGHTS] : NULL;
    const mr_file_light *left_out = NULL;
    for (int at = 0; at < (list ? list->count : model->light_count); at++) {
        const mr_scene_entry entry = list ? list->entries[at] : (mr_scene_entry){.item = at};
        if (entry.item == MR_NONE || entry.number >= model->light_set_count)
            continue;
        const mr_file_light *own = &model->lights[entry.item];
        if (own->enabled && !join_set(own, &model->light_sets[entry.number]) && !left_out)
            left_out = own;
    }
    return left_out;
}

bool mr_has_idle_lights(const marrow_model *model)
{
    for (int at = 0; at < model->light_count; at++)
        if (!model->lights[at].enabled || model->lights[at].set == MR_NONE)
            return true;
    return false;
}

/* The table may have been copied to be renamed, so it is known by its keys. */
const mr_table *mr_own_table(const marrow_model *model, const mr_table *table,
                             const mr_table_set **set)
{
    for (int at = 0; table && at < model->table_set_count; at++) {
        *set = &model->table_sets[at];
        for (int index = 0; index < (*set)->table_count; index++) {
            const mr_table *own = &(*set)->tables[index];
            if (own->curve.segments == table->curve.segments && own->absolute == table->absolute)
                return own;
        }
    }
    return NULL;
}

const mr_scene_entry *mr_fog_entry(const marrow_model *model, int number)
{
    const mr_scene_entries *list = model->scene_count ? &model->scenes->lists[MR_SCENE_FOGS] : NULL;
    for (int at = 0; list && at < list->count; at++)
        if (list->entries[at].number == number)
            return &list->entries[at];
    return NULL;
}

const mr_fog *mr_fog_of(const marrow_model *model, const mr_material *material)
{
    if (!material->fogged)
        return NULL;
    const mr_scene_entry *entry = mr_fog_entry(model, material->fog_index);
    const int item = entry ? entry->item : model->scene_count ? MR_NONE : material->fog_index;
    return item >= 0 && item < model->fog_count ? &model->fogs[item] : NULL;
}

bool mr_is_too_dense(const mr_fog *fog)
{
    const double least_byte = 5.54; /* e to minus this power is 1/255 */
    return fog->kind != MR_FOG_LINEAR && fog->far > fog->near &&
           fog->density * (0.9 * fog->near + 0.1 * fog->far) > least_byte;
}
