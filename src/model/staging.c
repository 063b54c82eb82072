#include "model/staging.h"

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

const mr_fog *mr_fog_numbered(const marrow_model *model, int number)
{
    if (model->scene_count == 0)
        return number >= 0 && number < model->fog_count ? &model->fogs[number] : NULL;
    const mr_scene_entries *list = &model->scenes->lists[MR_SCENE_FOGS];
    for (const mr_scene_entry *entry = list->entries; entry < list->entries + list->count; entry++)
        if (entry->number == number && entry->item != MR_NONE && entry->item < model->fog_count)
            return &model->fogs[entry->item];
    return NULL;
}
