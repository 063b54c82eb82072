#include "render/draws.h"

#include <stdlib.h>

#include "base/sort.h"
#include "pose/skin.h"

struct mr_program_slot {
    char *memory;
    bool compiled; /* for this frame */
};

struct mr_unsorted_draw {
    mr_draw draw;
    int first_entry;
    int layer_and_priority, position;
    float distance; /* 0 in the opaque layer, which keeps the file's order */
};

typedef struct {
    mr_draw_list *list;
    mr_arena *arena;
    const marrow_pose *pose;
    const mr_placed_bone *placed;
    const mat4s *view_from_world;
    mr_program_setting setting;
    int light_set_count;
} lister;

static bool is_drawn(const marrow_pose *pose, int mesh)
{
    const marrow_model *model = pose->model;
    return mr_mesh_is_shown(pose, mesh) &&
           model->materials[model->meshes[mesh].material].culling != MR_CULL_BOTH;
}

static bool place_lights(lister *state, const mr_eye *eye)
{
    const marrow_model *model = state->pose->model;
    const mr_light_set ours = mr_default_lights();
    bool own = eye->view.lights != MARROW_LIGHTS_DEFAULT && model->light_set_count > 0;
    state->light_set_count = own ? model->light_set_count : 1;
    if (!MR_RESERVE(state->arena, state->list->lights, state->light_set_count))
        return false;
    for (int at = 0; at < state->light_set_count; at++)
        state->list->lights[at] =
            own ? mr_lights_in_view(&model->light_sets[at], state->view_from_world)
                : mr_lights_in_view(&ours, &eye->view_from_camera);
    return true;
}

static bool forget_programs(mr_draw_list *list, int material_count)
{
    while (list->program_count < MR_VERTEX_KINDS * material_count)
        if (!MR_APPEND(list->arena, list->programs, list->program_count))
            return false;
    for (int at = 0; at < list->program_count; at++)
        list->programs[at].compiled = false;
    return true;
}

static const mr_program *program_for(lister *state, int material_index, int vertex_kind)
{
    mr_draw_list *list = state->list;
    struct mr_program_slot *slot = &list->programs[MR_VERTEX_KINDS * material_index + vertex_kind];
    if (!slot->compiled) {
        const mr_material *material = &state->pose->model->materials[material_index];
        int set = material->light_set;
        mr_program_setting setting = state->setting;
        setting.lights = &list->lights[set >= 0 && set < state->light_set_count ? set : 0];
        slot->compiled =
            MR_RESERVE(state->arena, slot->memory, mr_program_size(&setting)) &&
            mr_compile_program(&setting, material, vertex_kind, (mr_program *)(void *)slot->memory);
    }
    return slot->compiled ? (const mr_program *)(void *)slot->memory : NULL;
}

static mr_palette_entry palette_entry(const mat4s *view_from_vertex, bool needs_normals)
{
    mr_palette_entry entry = {0};
    mat3s normal = needs_normals ? mr_normal_matrix(view_from_vertex) : glms_mat3_identity();
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            entry.position[row][column] = view_from_vertex->raw[column][row];
        for (int column = 0; column < 3; column++)
            entry.normal[row][column] = normal.raw[column][row];
    }
    return entry;
}

typedef struct {
    float nearest, farthest;
} distances;

/* NaN, from a matrix that overflowed, is passed over. */
static void widen(distances *range, float nearest, float farthest)
{
    range->nearest = MR_MIN(nearest, range->nearest);
    range->farthest = MR_MAX(farthest, range->farthest);
}

static void widen_to_box(distances *range, const mr_palette_entry *entry, const mr_box *box)
{
    float nearest = -entry->position[2][3], farthest = nearest;
    for (int axis = 0; axis < 3; axis++) {
        float low = -entry->position[2][axis] * box->min.raw[axis];
        float high = -entry->position[2][axis] * box->max.raw[axis];
        nearest += MR_MIN(low, high);
        farthest += MR_MAX(low, high);
    }
    widen(range, nearest, farthest);
}

/* A skinned vertex is a weighted mean of points in its bones' boxes, which bounds its distance
 * without skinning it. */
static bool fill_palette(lister *state, const mr_shape *shape, const mr_set *set, mr_draw *draw,
                         distances *range)
{
    mr_draw_list *list = state->list;
    const mr_geometry *geometry = draw->geometry;
    if (!MR_RESERVE(state->arena, list->palettes,
                    (size_t)list->palette_count + (size_t)geometry->entry_count))
        return false;
    distances own = {INFINITY, -INFINITY};
    for (int at = 0; at < geometry->entry_count; at++) {
        int table_entry = geometry->table_entries[at];
        mat4s view_from_vertex =
            glms_mat4_mul(*state->view_from_world, mr_world_from_vertex(state->pose, state->placed,
                                                                        shape, set, table_entry));
        mr_palette_entry *entry = &list->palettes[list->palette_count++];
        *entry = palette_entry(&view_from_vertex, draw->program->needs_normals);
        entry->hidden = mr_entry_is_hidden(state->pose, set, table_entry);
        draw->hides_some |= entry->hidden != 0;
        widen_to_box(&own, entry, &geometry->entry_boxes[at]);
    }
    float beyond = geometry->negative_weight * (own.farthest - own.nearest);
    widen(range, own.nearest - beyond, own.farthest + beyond);
    return true;
}

/* Morphed vertices are prepared anew for each frame. */
static const mr_geometry *geometry_for(lister *state, const mr_shape *shape, const mr_set *set,
                                       bool needs_normals)
{
    bool faceted =
        needs_normals && !mr_has_attribute(shape->vertices, MR_NORMAL) && mr_corners_in(set) == 3;
    if (!mr_is_deformed(shape))
        return mr_geometry_of(state->list->cache, shape->vertices, set, faceted);
    mr_cache *cache = &state->list->morphed;
    if (!cache->arena)
        cache->arena = mr_arena_new(mr_arena_limit(state->arena));
    if (!cache->arena)
        return mr_arena_fail(state->arena, MR_MEMORY_EXHAUSTED);
    const mr_vertices *vertices = mr_deform(cache->arena, state->pose, state->placed, shape);
    const mr_geometry *geometry = vertices ? mr_geometry_of(cache, vertices, set, faceted) : NULL;
    return geometry ? geometry : mr_arena_fail(state->arena, mr_arena_state(cache->arena));
}

/* `side` is the faces that a draw keeps: 1 the fronts, -1 the backs with their normals reversed,
 * and 0 whatever the material says. */
static bool add_draw(lister *state, const mr_mesh *mesh, const mr_set *set, mr_draw draw, int side,
                     distances *range)
{
    mr_draw_list *list = state->list;
    const mr_shape *shape = &state->pose->model->shapes[mesh->shape];
    int first_entry = list->palette_count;
    if (!fill_palette(state, shape, set, &draw, range))
        return false;
    for (int at = first_entry; side < 0 && at < list->palette_count; at++)
        for (int k = 0; k < 9; k++)
            list->palettes[at].normal[k / 3][k % 3] *= -1;

    draw.culling = side ? side > 0 ? MR_CULL_BACK : MR_CULL_FRONT : draw.program->material->culling;
    bool is_mirrored = state->pose->model->conventions.mirrors_keep_front &&
                       mr_set_is_mirrored(state->pose, state->placed, shape, set);
    draw.side = side < 0 ? -1 : 1;
    draw.handedness = is_mirrored ? -1 : 1;
    if (is_mirrored && draw.culling != MR_CULL_NONE)
        draw.culling = draw.culling == MR_CULL_BACK ? MR_CULL_FRONT : MR_CULL_BACK;
    struct mr_unsorted_draw *added = MR_APPEND(state->arena, list->unsorted, list->count);
    if (added)
        *added = (struct mr_unsorted_draw){
            draw, first_entry, draw.program->material->layer * 256 + mesh->priority, list->count};
    return added != NULL;
}

static bool add_set(lister *state, const mr_mesh *mesh, const mr_set *set,
                    const mr_program *program, distances *range)
{
    const mr_shape *shape = &state->pose->model->shapes[mesh->shape];
    mr_draw draw = {geometry_for(state, shape, set, program->needs_normals), program};
    if (!draw.geometry)
        return false;
    bool lights_each_side = state->pose->model->conventions.lights_backs &&
                            program->material->culling == MR_CULL_NONE && program->needs_normals &&
                            (!draw.geometry->faceted || program->handedness_field != MR_NONE) &&
                            draw.geometry->corners == 3;
    if (!lights_each_side)
        return add_draw(state, mesh, set, draw, 0, range);
    return add_draw(state, mesh, set, draw, -1, range) &&
           add_draw(state, mesh, set, draw, 1, range);
}

static bool add_mesh(lister *state, const mr_mesh *mesh, distances *scene)
{
    mr_draw_list *list = state->list;
    const mr_shape *shape = &state->pose->model->shapes[mesh->shape];
    if (!mr_is_in_pass(&state->setting, &state->pose->model->materials[mesh->material]))
        return true;
    const mr_program *program = program_for(state, mesh->material, mr_vertex_kind(shape));
    if (!program)
        return false;
    int first = list->count;
    distances range = {INFINITY, -INFINITY};
    for (int at = 0; at < shape->set_count; at++) {
        const mr_set *set = &shape->sets[at];
        bool hidden = set->skinning == MR_SKIN_NONE && mr_entry_is_hidden(state->pose, set, 0);
        if (!hidden && !add_set(state, mesh, set, program, &range))
            return false;
    }
    float middle = range.nearest / 2 + range.farthest / 2;
    for (int at = first; at < list->count && program->material->layer > 0 && isfinite(middle); at++)
        list->unsorted[at].distance = middle;
    widen(scene, range.nearest, range.farthest);
    return true;
}

static int in_drawing_order(const void *left, const void *right)
{
    const struct mr_unsorted_draw *a = left, *b = right;
    if (a->layer_and_priority != b->layer_and_priority)
        return a->layer_and_priority - b->layer_and_priority;
    if (a->distance != b->distance)
        return a->distance > b->distance ? -1 : 1;
    return a->position - b->position;
}

static bool sort_draws(mr_draw_list *list)
{
    if (!MR_RESERVE(list->arena, list->draws, list->count))
        return false;
    int in_order = 1;
    while (in_order < list->count &&
           in_drawing_order(&list->unsorted[in_order - 1], &list->unsorted[in_order]) < 0)
        in_order++;
    if (in_order < list->count)
        mr_sort(list->unsorted, (size_t)list->count, sizeof *list->unsorted, in_drawing_order);
    for (int at = 0; at < list->count; at++) {
        list->draws[at] = list->unsorted[at].draw;
        list->draws[at].palette = list->palettes + list->unsorted[at].first_entry;
    }
    return true;
}

/* Drawing has pushed the model out of the processor's nearer caches, and many small meshes would
 * each wait for their scattered parts. */
static void fetch_ahead(const mr_draw_list *list, const marrow_model *model, int mesh)
{
    if (mesh + 8 >= model->mesh_count)
        return;
    const mr_shape *later = &model->shapes[model->meshes[mesh + 8].shape];
    const mr_shape *sooner = &model->shapes[model->meshes[mesh + 4].shape];
    __builtin_prefetch(&later->vertices->attributes[MR_NORMAL]);
    __builtin_prefetch(&later->vertices->attributes[MR_TANGENT]);
    __builtin_prefetch(&later->vertices->attributes[MR_VERTEX_COLOR]);
    __builtin_prefetch(&later->vertices->attributes[MR_DUAL_SHARE]);
    __builtin_prefetch(&later->vertices->target_count);
    __builtin_prefetch(later->sets);
    if (sooner->set_count)
        __builtin_prefetch(sooner->sets->bones);
    const char *next = mr_cache_ahead(list->cache, 4);
    for (size_t at = 0; next && at < sizeof(mr_geometry) + sizeof(mr_box); at += MR_CACHE_LINE)
        __builtin_prefetch(next + at);
}

void mr_free_draw_list(mr_draw_list *list)
{
    mr_arena_free(list->morphed.arena);
    list->morphed = (mr_cache){0};
}

bool mr_list_draws(mr_draw_list *list, const marrow_pose *pose, const mr_placed_bone *placed,
                   const mr_eye *eye, mr_pass_kind pass)
{
    const marrow_model *model = pose->model;
    mr_free_draw_list(list);
    list->count = list->palette_count = 0;
    list->keeps_alpha = list->uses_stencil = false;
    bool has_blending = false;
    for (int at = 0; at < model->material_count; at++) {
        const mr_pbr *pbr = model->materials[at].pbr;
        has_blending |= pbr && pbr->alpha_mode == MR_ALPHA_BLEND && !mr_is_glass(pbr);
        list->keeps_alpha |= mr_reads_framebuffer_alpha(&model->materials[at]);
        list->uses_stencil |= model->materials[at].stencil.enabled;
    }
    lister state = {list,
                    list->arena,
                    pose,
                    placed,
                    &eye->view_from_world,
                    {list->cache, model, NULL, list->keeps_alpha,
                     mr_shades_physically(&eye->view, model), eye->view.casts_shadow, pass,
                     has_blending, &eye->view, eye->focus}};
    if (!place_lights(&state, eye) || !forget_programs(list, model->material_count))
        return false;

    distances scene = {INFINITY, -INFINITY};
    for (int mesh = 0; mesh < model->mesh_count; mesh++) {
        fetch_ahead(list, model, mesh);
        if (is_drawn(pose, mesh) && !add_mesh(&state, &model->meshes[mesh], &scene))
            return false;
    }
    list->nearest = scene.nearest;
    list->farthest = scene.farthest;
    return sort_draws(list);
}

bool mr_shows_glass(const marrow_pose *pose, const marrow_view *view)
{
    const marrow_model *model = pose->model;
    for (int mesh = 0; mr_shades_physically(view, model) && mesh < model->mesh_count; mesh++) {
        const mr_pbr *pbr = model->materials[model->meshes[mesh].material].pbr;
        if (pbr && mr_is_glass(pbr) && is_drawn(pose, mesh))
            return true;
    }
    return false;
}
