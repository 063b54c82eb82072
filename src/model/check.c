#include "model/check.h"

#include "model/used_vertices.h"

/* Iterative, since one chain may hold every bone. Returns how many bones a root reaches. */
static int order_bones(marrow_model *model, int *first_child, int *next_sibling)
{
    int first_root = MR_NONE, count = 0;
    for (int bone = 0; bone < model->bone_count; bone++)
        first_child[bone] = MR_NONE;
    for (int bone = model->bone_count - 1; bone >= 0; bone--) {
        int parent = model->bones[bone].parent;
        int *first = parent == MR_NONE ? &first_root : &first_child[parent];
        next_sibling[bone] = *first;
        *first = bone;
    }
    for (int bone = first_root; bone != MR_NONE;) {
        model->bone_order[count++] = bone;
        if (first_child[bone] != MR_NONE) {
            bone = first_child[bone];
            continue;
        }
        while (bone != MR_NONE && next_sibling[bone] == MR_NONE)
            bone = model->bones[bone].parent;
        if (bone != MR_NONE)
            bone = next_sibling[bone];
    }
    return count;
}

/* Climbs from each bone in turn; a climb that meets its own mark has found a new cycle. */
static void report_cycles(marrow_context *context, const marrow_model *model, int *climbed_from)
{
    for (int bone = 0; bone < model->bone_count; bone++)
        climbed_from[bone] = MR_NONE;
    for (int start = 0; start < model->bone_count; start++) {
        int at = start;
        for (; at != MR_NONE && climbed_from[at] == MR_NONE; at = model->bones[at].parent)
            climbed_from[at] = start;
        if (at == MR_NONE || climbed_from[at] != start)
            continue;
        const mr_bone *bone = &model->bones[at];
        mr_error(context, mr_place_at(model, bone->extras.location), "bone-cycle",
                 "bone \"%s\" is its own ancestor, by a cycle through its parent \"%s\"; give one "
                 "of them a parent outside the cycle",
                 bone->name, model->bones[bone->parent].name);
    }
}

void mr_order_bones(marrow_context *context, marrow_model *model)
{
    int count = model->bone_count;
    mr_release(model->arena, model->bone_order);
    model->bone_order = MR_NEW(model->arena, int, count);
    int *links = MR_NEW(model->arena, int, 2 * (size_t)count);
    if (model->bone_order && links && order_bones(model, links, links + count) < count)
        report_cycles(context, model, links);
    mr_release(model->arena, links);
}

static void check_indices(marrow_context *context, const marrow_model *model, int shape,
                          const mr_stream *stream)
{
    int vertex_count = model->shapes[shape].vertices->count;
    if (mr_indices_are_below(stream, (uint32_t)vertex_count))
        return;
    for (int at = 0; at < stream->index_count; at++) {
        if (stream->indices[at] < (uint32_t)vertex_count)
            continue;
        mr_error(context, mr_place_at(model, stream->location), "index-range",
                 "index %u, number %d in its list, is past the %d vertices of shape %d; count "
                 "the vertices from 0",
                 stream->indices[at], at + 1, vertex_count, shape);
        return;
    }
}

static void check_table(marrow_context *context, const marrow_model *model, int shape,
                        const mr_set *set)
{
    mr_range bones = model->submodels[model->shapes[shape].submodel].bones;
    if (set->skinning != MR_SKIN_NONE && set->bone_count == 0 && bones.count > 0)
        mr_error(context, mr_place_at(model, set->table_location), "bone-index-range",
                 "a skinned set of shape %d has an empty bone table; list the bones that its "
                 "vertices use",
                 shape);
    for (int entry = 0; entry < set->bone_count; entry++) {
        int bone = set->bones[entry] - bones.first;
        if (bone < 0 || bone >= bones.count)
            mr_error(context, mr_place_at(model, set->table_location), "bone-table-range",
                     "the bone table of shape %d names bone %d, but the skeleton has %d; count "
                     "the bones from 0",
                     shape, bone, bones.count);
    }
}

/* Whether every vertex would do, as is usual. A small set of a large shape is not worth the look.
 */
static bool table_fits_all(const mr_vertices *vertices, const mr_set *set)
{
    const mr_attribute *indices = &vertices->attributes[MR_BONE_INDEX];
    if (!indices->numbers || indices->constant || set->stream_count == 0 ||
        set->streams->index_count < vertices->count)
        return false;
    const float end = (float)MR_MIN(set->bone_count, 1 << 24);
    enum { STEP = 64 }; /* a loop of a fixed length becomes vector code */
    const float *numbers = indices->numbers;
    size_t left = (size_t)vertices->count * (size_t)indices->components;
    int fits = -1;
    for (; left >= STEP; left -= STEP, numbers += STEP)
        for (int at = 0; at < STEP; at++)
            fits &= -((numbers[at] >= 0) & (numbers[at] < end));
    for (size_t at = 0; at < left; at++)
        fits &= numbers[at] >= 0 && numbers[at] < end;
    return fits;
}

/* Only the vertices that the set uses count: the others may belong to a longer table. */
static void check_influences(marrow_context *context, const marrow_model *model, int shape,
                             const mr_set *set, const mr_set **checked_for)
{
    const mr_vertices *vertices = model->shapes[shape].vertices;
    for (const mr_stream *stream = set->streams; stream < set->streams + set->stream_count;
         stream++) {
        for (int at = 0; at < stream->index_count; at++) {
            uint32_t vertex = stream->indices[at];
            if (vertex >= (uint32_t)vertices->count || checked_for[vertex] == set)
                continue;
            checked_for[vertex] = set;
            mr_influence influences[MR_MAX_INFLUENCES];
            for (int k = mr_vertex_influences(vertices, set, vertex, influences); k-- > 0;) {
                if (influences[k].entry >= 0 && influences[k].entry < set->bone_count)
                    continue;
                mr_location indices = vertices->attributes[MR_BONE_INDEX].location;
                mr_error(context,
                         mr_place_at(model, mr_is_located(indices) ? indices : set->table_location),
                         "bone-index-range",
                         "vertex %u of shape %d has bone index %d, but its set's bone table has "
                         "%d entries; give an index into that table, not into the skeleton",
                         vertex, shape, influences[k].entry, set->bone_count);
                return;
            }
        }
    }
}

static void check_shape(marrow_context *context, const marrow_model *model, int index)
{
    const mr_shape *shape = &model->shapes[index];
    const mr_set **checked_for = NULL;
    for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++) {
        check_table(context, model, index, set);
        if (!shape->vertices)
            continue;
        for (int stream = 0; stream < set->stream_count; stream++)
            check_indices(context, model, index, &set->streams[stream]);
        if (shape->vertices->is_broken || !mr_is_skinned(set) ||
            table_fits_all(shape->vertices, set))
            continue;
        if (!checked_for)
            checked_for = MR_NEW(model->arena, const mr_set *, shape->vertices->count);
        if (checked_for)
            check_influences(context, model, index, set, checked_for);
    }
    mr_release(model->arena, checked_for);
}

void mr_check_model(marrow_context *context, marrow_model *model)
{
    mr_order_bones(context, model);
    for (int shape = 0; shape < model->shape_count; shape++)
        if (model->shapes[shape].set_count)
            check_shape(context, model, shape);
}

static bool is_sound(const marrow_model *model, const mr_shape *shape, const mr_set *set)
{
    bool sound = true;
    for (int entry = 0; entry < set->bone_count; entry++)
        sound &= set->bones[entry] >= 0 && set->bones[entry] < model->bone_count;
    for (const mr_stream *stream = set->streams; stream < set->streams + set->stream_count;
         stream++)
        sound &= mr_indices_are_below(stream, (uint32_t)shape->vertices->count);
    return sound;
}

void mr_salvage_model(marrow_context *context, marrow_model *model)
{
    bool *is_reached = MR_NEW(model->arena, bool, model->bone_count);
    for (int at = 0; is_reached && at < model->bone_count; at++) {
        int bone = model->bone_order[at], parent = model->bones[bone].parent;
        is_reached[bone] = parent == MR_NONE || is_reached[parent];
    }
    for (int bone = 0; is_reached && bone < model->bone_count; bone++)
        model->bones[bone].parent = is_reached[bone] ? model->bones[bone].parent : MR_NONE;
    if (is_reached)
        mr_order_bones(context, model);
    for (mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count; shape++) {
        shape->vertices = shape->vertices && !shape->vertices->is_broken ? shape->vertices : NULL;
        for (int at = 0; shape->vertices && at < shape->set_count; at++) {
            if (!is_sound(model, shape, &shape->sets[at]))
                shape->sets[at] = (mr_set){shape->sets[at].skinning};
            /* Checking them would trust the vertices' bone indices, which may be what is wrong. */
            shape->sets[at].inverse_binds = NULL;
        }
    }
}
