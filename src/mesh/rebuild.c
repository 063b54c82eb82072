#include "mesh/rebuild.h"

#include "model/builder.h"

/* Narrower parts are padded with zeros. */
static mr_attribute join_attribute(mr_arena *arena, const mr_part *parts, int count, mr_usage usage,
                                   int vertex_count)
{
    int components = 0;
    for (int at = 0; at < count; at++)
        components = MR_MAX(components, parts[at].vertices.attributes[usage].components);
    float *numbers =
              components ? MR_NEW(arena, float, (size_t)vertex_count *(size_t)components) : NULL,
          *next = numbers;
    for (const mr_part *part = parts; numbers && part < parts + count; part++) {
        size_t own = (size_t)part->vertices.attributes[usage].components;
        size_t vertices = (size_t)part->vertices.count;
        if (own == (size_t)components)
            memcpy(next, part->numbers[usage], vertices * own * sizeof *next);
        for (size_t at = 0; own && own < (size_t)components && at < vertices; at++)
            memcpy(next + at * (size_t)components, part->numbers[usage] + at * own,
                   own * sizeof *next);
        next += vertices * (size_t)components;
    }
    return (mr_attribute){numbers, components, .scale = 1};
}

static mr_morph_target *join_targets(mr_arena *arena, const mr_part *parts, int count,
                                     int vertex_count)
{
    mr_morph_target *targets = MR_NEW(arena, mr_morph_target, parts->vertices.target_count);
    for (int target = 0; targets && target < parts->vertices.target_count; target++) {
        targets[target].name = parts->vertices.targets[target].name;
        for (mr_usage usage = MR_POSITION; usage <= MR_NORMAL; usage++) {
            float *next = parts->offsets[target][usage]
                              ? MR_NEW(arena, float, 3 * (size_t)vertex_count)
                              : NULL;
            targets[target].offsets[usage] = next;
            for (const mr_part *part = parts; next && part < parts + count;
                 next += 3 * (size_t)part++->vertices.count)
                memcpy(next, part->offsets[target][usage],
                       (size_t)part->vertices.count * sizeof(vec3s));
        }
    }
    return targets;
}

void mr_join_parts(mr_arena *arena, const mr_part *parts, int count, bool merges, mr_shape *shape)
{
    mr_vertices joined = {.target_count = parts->vertices.target_count,
                          .has_derived_tangents = parts->vertices.has_derived_tangents};
    size_t index_count = 0;
    for (int at = 0; at < count; at++) {
        joined.count += parts[at].vertices.count;
        index_count += (size_t)parts[at].index_count;
    }
    for (mr_usage usage = 0; usage < MR_USAGE_COUNT; usage++)
        joined.attributes[usage] = join_attribute(arena, parts, count, usage, joined.count);
    joined.targets = joined.target_count ? join_targets(arena, parts, count, joined.count) : NULL;
    const mr_vertices *vertices = mr_copy(arena, &joined, 1, sizeof joined);
    mr_set *sets = MR_NEW(arena, mr_set, count);
    mr_stream *streams = MR_NEW(arena, mr_stream, count);
    uint32_t *next = MR_NEW(arena, uint32_t, index_count), first = 0;
    if (!vertices || !sets || !streams || !next)
        return;

    for (int at = 0; at < count; first += (uint32_t)parts[at++].vertices.count) {
        const mr_part *part = &parts[at];
        size_t bones = (size_t)part->bone_count;
        streams[at] =
            mr_stream_of(part->corners, next, merges ? (int)index_count : part->index_count);
        streams[at].index_bytes = mr_index_bytes_for(joined.count);
        for (int index = 0; index < part->index_count; index++)
            *next++ = first + part->indices[index];
        sets[at] = (mr_set){
            part->skinning,
            mr_copy(arena, part->bones, bones, sizeof(int)),
            part->bone_count,
            part->inverse_binds ? mr_copy(arena, part->inverse_binds, bones, sizeof(mat4s)) : NULL,
            &streams[at],
            1};
    }
    if (mr_arena_state(arena) != MR_MEMORY_FINE)
        return;
    shape->vertices = vertices;
    shape->sets = sets;
    shape->set_count = merges ? 1 : count;
    shape->stored_box.present = false;
}

bool mr_edit_parts(mr_arena *arena, const mr_vertices *vertices, mr_shape *shape,
                   mr_part_editor *edit, void *user)
{
    mr_part *parts = MR_NEW(arena, mr_part, shape->set_count);
    int count = 0;
    for (int at = 0; parts && at < shape->set_count; at++) {
        mr_part *part = &parts[count];
        *part = mr_take_part(arena, vertices, &shape->sets[at]);
        if (part->index_count)
            edit(user, shape, &shape->sets[at], part);
        if (part->index_count)
            count++;
        else
            mr_release_part(part);
    }
    if (count && mr_arena_state(arena) == MR_MEMORY_FINE)
        mr_join_parts(arena, parts, count, false, shape);
    for (int at = 0; at < count; at++)
        mr_release_part(&parts[at]);
    mr_release(arena, parts);
    return count > 0;
}

void mr_rebuild_shapes(marrow_model *model, mr_shape_rebuilder *rebuild, void *user)
{
    mr_arena *arena = model->arena;
    mr_range *became = MR_NEW(arena, mr_range, model->shape_count);
    mr_shape *shapes = NULL, *replacements = NULL;
    mr_mesh *meshes = NULL;
    int shape_count = 0, mesh_count = 0;
    for (int index = 0; became && index < model->submodel_count; index++) {
        mr_submodel *submodel = &model->submodels[index];
        mr_range old_shapes = submodel->shapes, old_meshes = submodel->meshes;
        submodel->shapes.first = shape_count;
        submodel->meshes.first = mesh_count;
        for (int shape = old_shapes.first;
             shape < old_shapes.first + old_shapes.count &&
             mr_arena_state(arena) == MR_MEMORY_FINE && MR_RESERVE(arena, replacements, 1);
             shape++) {
            *replacements = model->shapes[shape];
            became[shape] = (mr_range){shape_count, rebuild(user, shape, &replacements)};
            for (int at = 0; at < became[shape].count && MR_APPEND(arena, shapes, shape_count);
                 at++)
                shapes[shape_count - 1] = replacements[at];
        }
        for (int mesh = old_meshes.first; mesh < old_meshes.first + old_meshes.count; mesh++) {
            mr_range range = became[model->meshes[mesh].shape];
            for (int at = 0; at < range.count && MR_APPEND(arena, meshes, mesh_count); at++) {
                meshes[mesh_count - 1] = model->meshes[mesh];
                meshes[mesh_count - 1].shape = range.first + at;
            }
        }
        submodel->shapes.count = shape_count - submodel->shapes.first;
        submodel->meshes.count = mesh_count - submodel->meshes.first;
    }
    mr_release(arena, became);
    mr_release(arena, replacements);
    mr_release(arena, model->shapes);
    mr_release(arena, model->meshes);
    model->shapes = shapes;
    model->shape_count = shape_count;
    model->meshes = meshes;
    model->mesh_count = mesh_count;
}
