/* The console's lights, fog and scenes in a tree. */
#include "base/json.h"
#include "base/number.h"
#include "base/text.h"
#include "model/staging.h"
#include "report/difference.h"
#include "report/outline.h"

static const char *shape_label(const mr_light *light)
{
    return light->is_spot || light->spot_table ? "spot"
           : light->positional                 ? "point"
                                               : "directional";
}

static mr_listed_light list_file_light(const mr_file_light *own)
{
    const char *lighting =
        (const char *[]){"fragment", "vertex", "hemisphere", "ambient"}[own->kind];
    return (mr_listed_light){own->name, lighting,
                             own->kind >= MR_HEMISPHERE_LIGHT ? lighting : shape_label(&own->light),
                             own->set, !own->enabled};
}

bool mr_light_at(const marrow_model *model, int index, mr_listed_light *listed)
{
    if (model->light_count) {
        if (index < model->light_count)
            *listed = list_file_light(&model->lights[index]);
        return index < model->light_count;
    }
    for (int at = 0; at < 2 * model->light_set_count; at++) {
        const mr_light_set *set = &model->light_sets[at / 2];
        int count = at % 2 ? set->vertex_light_count : set->fragment_light_count;
        if (index < count) {
            const mr_light *light = &(at % 2 ? set->vertex_lights : set->fragment_lights)[index];
            *listed = (mr_listed_light){light->name ? light->name : "",
                                        at % 2 ? "vertex" : "fragment", shape_label(light), at / 2};
            return true;
        }
        index -= count;
    }
    return false;
}

static const char *fog_label(mr_fog_kind kind)
{
    return (const char *[]){"linear", "exponential", "exponential squared", "proper exponential",
                            "proper exponential squared"}[kind];
}

void mr_print_fog(FILE *stream, const mr_fog *fog)
{
    if (!fog->is_known)
        return;
    fprintf(stream, ": %s, from %s to %s", fog_label(fog->kind), mr_format_float(fog->near).text,
            mr_format_float(fog->far).text);
    if (fog->kind != MR_FOG_LINEAR)
        fprintf(stream, ", density %s", mr_format_float(fog->density).text);
    fprintf(stream, ", colour (%s, %s, %s)%s%s", mr_format_rounded(fog->color.r).text,
            mr_format_rounded(fog->color.g).text, mr_format_rounded(fog->color.b).text,
            fog->flips_depth ? ", depth flipped" : "",
            fog->attenuates_by_distance ? ", attenuated by distance" : "");
}

json_t *mr_describe_fog(const mr_fog *fog)
{
    if (!fog->is_known)
        return json_pack("{so}", "name", mr_json_text(fog->name));
    return json_pack("{so ss so so so so sb sb}", "name", mr_json_text(fog->name), "kind",
                     fog_label(fog->kind), "color",
                     mr_json_floats((const float[]){fog->color.r, fog->color.g, fog->color.b}, 3),
                     "near", mr_json_float(fog->near), "far", mr_json_float(fog->far), "density",
                     mr_json_float(fog->density), "flips_depth", fog->flips_depth,
                     "attenuates_by_distance", fog->attenuates_by_distance);
}

static const char *const list_keys[MR_SCENE_LISTS] = {"cameras", "lights", "fogs"};

void mr_print_scene(FILE *stream, const mr_file_scene *scene)
{
    const char *before = ": ";
    for (mr_scene_list list = 0; list < MR_SCENE_LISTS; list++) {
        const mr_scene_entry *last = NULL;
        for (int at = 0; at < scene->lists[list].count; at++) {
            const mr_scene_entry *entry = &scene->lists[list].entries[at];
            if (!entry->name)
                continue;
            if (last && last->number == entry->number)
                fputs(", ", stream);
            else
                fprintf(stream, "%s%s %d is ", before,
                        (const char *[]){"camera", "light set", "fog"}[list], entry->number);
            mr_print_text(stream, entry->name);
            before = "; ";
            last = entry;
        }
    }
}

json_t *mr_describe_scene(const mr_file_scene *scene)
{
    json_t *item = json_pack("{so}", "name", mr_json_text(scene->name));
    for (mr_scene_list list = 0; list < MR_SCENE_LISTS; list++) {
        json_t *entries = json_array();
        for (int at = 0; at < scene->lists[list].count; at++) {
            const mr_scene_entry *entry = &scene->lists[list].entries[at];
            if (entry->name)
                mr_json_append(&entries, json_pack("{si so}", "number", entry->number, "name",
                                                   mr_json_text(entry->name)));
        }
        mr_json_set(&item, list_keys[list], entries);
    }
    return item;
}
