#include "scene/forms.h"

#include "model/builder.h"
#include "scene/instance.h"

enum { FIRST_SWEEP_BYTES = 4 << 20 };

const char *mr_form_name(const mr_form *form)
{
    static const char *const names[] = {"ellipsoid", "box",  "cylinder", "cone",   "image",
                                        "point",     "line", "outline",  "polygon"};
    return names[form->kind];
}

static mr_form *new_form(mr_arena *arena, int kind, const float *key, size_t points)
{
    bool is_solid = kind < MR_FORM_SHEET, has_normals = is_solid || kind == MR_FORM_POLYGON;
    size_t vertices = is_solid ? MR_SOLID_VERTICES : kind == MR_FORM_SHEET ? 4 : points;
    size_t indices = is_solid ? MR_SOLID_INDICES : 3 * vertices, key_floats = 1 + 3 * points;
    size_t bytes = sizeof(mr_form) + (key_floats + 6 * vertices + indices) * sizeof(float);
    mr_form *form = mr_alloc(arena, bytes, 1);
    if (!form)
        return NULL;
    float *numbers = memcpy(form + 1, key, key_floats * sizeof *key),
          *second = numbers + key_floats + 3 * vertices;
    *form = (mr_form){.kind = kind,
                      .positions = (vec3s *)(numbers + key_floats),
                      .normals = has_normals ? (vec3s *)second : NULL,
                      .uvs = kind == MR_FORM_SHEET ? second : NULL,
                      .indices = (uint32_t *)(second + 3 * vertices),
                      .key = numbers,
                      .key_size = key_floats * sizeof *key,
                      .bytes = bytes};
    memcpy(form->positions, key + 1, points * sizeof(vec3s));
    form->vertices.count = (int)points;
    form->vertices.attributes[MR_POSITION] =
        (mr_attribute){(float *)form->positions, 3, .scale = 1};
    form->vertices.attributes[MR_NORMAL] =
        (mr_attribute){(float *)form->normals, has_normals ? 3 : 0, .scale = 1};
    form->vertices.attributes[MR_UV0] = (mr_attribute){form->uvs, form->uvs ? 2 : 0, .scale = 1};
    form->stream.indices = form->indices;
    return form;
}

static void join_points(mr_form *form)
{
    int count = form->vertices.count;
    form->stream.topology = form->kind == MR_FORM_POINT ? MR_POINTS : MR_LINES;
    form->stream.index_count =
        form->kind == MR_FORM_POINT ? 1 : 2 * (count - (form->kind == MR_FORM_POLYLINE));
    for (int at = 0; at < form->stream.index_count; at++)
        form->indices[at] = (uint32_t)((at + 1) / 2 % count);
}

static void keep(marrow_scene *scene, mr_form *form)
{
    mr_forms *forms = scene->forms;
    if (!MR_APPEND(scene->arena, forms->all, forms->count))
        return;
    forms->all[forms->count - 1] = form;
    forms->bytes += form->bytes;
    mr_map_put(scene->arena, &forms->by_key, form->key, form->key_size, forms->count - 1);
}

mr_form *mr_form_of(marrow_scene *scene, int kind, const double *points, size_t count)
{
    mr_forms *forms = scene->forms;
    if (!MR_RESERVE(scene->arena, forms->key, 1 + 3 * count))
        return NULL;
    forms->key[0] = (float)kind;
    for (size_t at = 0; at < 3 * count; at++)
        forms->key[1 + at] = (float)points[at];
    int found = mr_map_get(&forms->by_key, forms->key, (1 + 3 * count) * sizeof(float));
    if (found != MR_NONE)
        return forms->all[found];

    mr_form *form = new_form(scene->arena, kind, forms->key, count);
    if (!form)
        return NULL;
    if (kind <= MR_FORM_SHEET)
        mr_shape_solid(form);
    else if (kind == MR_FORM_POLYGON)
        mr_fill_polygon(scene->arena, form);
    else
        join_points(form);
    form->stream.index_bytes = mr_index_bytes_for(form->vertices.count);
    keep(scene, form);
    return form;
}

static void mark_items(const marrow_group *group)
{
    for (int at = 0; group && at < group->item_count; at++)
        if (group->items[at].form)
            group->items[at].form->is_used = true;
}

bool mr_sweep_forms(marrow_scene *scene)
{
    mr_forms *forms = scene->forms;
    if (forms->bytes < 2 * forms->bytes_after_sweep + FIRST_SWEEP_BYTES)
        return false;
    for (int at = 0; at < scene->group_count; at++)
        mark_items(scene->groups[at]);
    for (int at = 0; at < scene->troupe->count; at++) {
        const mr_instance *instance = scene->troupe->all[at];
        mark_items(instance->list);
        for (int slot = 0; slot < instance->slot_count; slot++)
            if (instance->slots[slot].form)
                instance->slots[slot].form->is_used = true;
    }
    int count = forms->count;
    mr_map_release(scene->arena, &forms->by_key);
    forms->count = 0;
    forms->bytes = 0;
    for (int at = 0; at < count; at++) {
        mr_form *form = forms->all[at];
        if (form->is_used) {
            form->is_used = false;
            keep(scene, form);
        } else {
            mr_release(scene->arena, form);
        }
    }
    forms->bytes_after_sweep = forms->bytes;
    return true;
}
