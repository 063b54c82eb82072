/* Geometry within the console's limits. */
#include "convert/fit.h"
#include "mesh/optimize.h"
#include "mesh/rebuild.h"
#include "mesh/split.h"
#include "mesh/surface.h"
#include "os/locale.h"

typedef struct {
    marrow_context *context;
    marrow_model *model;
    const mr_fit_settings *settings;
    const marrow_pose *rest;
    mr_placed_bone *placed;
    struct use {
        bool blended, needs_normals;
    } * uses; /* for each shape */
    bool binds_disagreed;

    /* What was changed, to be said once. */
    int baked_morphs, inexact_skins, split_sets, turned_over, given_normals, smooth_parts;
    int left_handed, stiffened;
    float lost_weight, morph_gap, bind_gap, errors[MR_UV2 + 1];
    bool overflows;
} fitter;

/* Rounds each number to a whole step, about `offset` if that is given. Returns the largest error.
 */
static float store_as(mr_arena *arena, mr_vertices *vertices, mr_usage usage, mr_storage storage,
                      float step, const float *offset)
{
    mr_storage_facts facts = mr_facts_of_storage(storage);
    mr_attribute *attribute = &vertices->attributes[usage];
    size_t components = (size_t)attribute->components, count = (size_t)vertices->count * components;
    const float *given = attribute->numbers;
    float *stored = given ? mr_resize(arena, NULL, count, sizeof *stored) : NULL, worst = 0;
    for (size_t at = 0; stored && at < count; at++) {
        float value = given[at] - (offset ? offset[at % components] : 0), steps = value / step;
        /* This is roundf, without the call. */
        steps = MR_CLAMP(steps, facts.least, facts.most);
        stored[at] = (float)(int)(steps + copysignf(0.49999997F, steps));
        float error = fabsf(stored[at] * step - value);
        worst = error > worst ? error : worst;
    }
    if (stored)
        *attribute = (mr_attribute){stored, attribute->components, false, step, storage};
    return worst;
}

static void quantize(fitter *state, mr_vertices *vertices, mr_usage usage)
{
    mr_box box = mr_empty_box();
    for (uint32_t at = 0; at < (uint32_t)vertices->count; at++)
        mr_box_add(&box, glms_vec3(mr_vertex_value(vertices, usage, at)));
    vec3s centre = usage == MR_POSITION ? glms_vec3_center(box.min, box.max) : glms_vec3_zero();
    float reach = glms_vec3_max(
        glms_vec3_maxv(glms_vec3_sub(box.max, centre), glms_vec3_sub(centre, box.min)));
    bool is_direction = usage == MR_NORMAL || usage == MR_TANGENT;
    float steps = is_direction ? INT8_MAX : INT16_MAX, step = MR_MAX(reach, 1e-20F) / steps;
    state->overflows |= !isfinite(step * steps);
    float error = store_as(state->model->arena, vertices, usage,
                           is_direction ? MR_STORE_BYTE : MR_STORE_SHORT, step,
                           usage == MR_POSITION ? centre.raw : NULL);
    state->errors[usage] = MR_MAX(state->errors[usage], error);
    vertices->position_offset = usage == MR_POSITION ? centre : vertices->position_offset;
}

static void choose_storage(fitter *state, mr_shape *shape)
{
    mr_arena *arena = state->model->arena;
    mr_vertices *vertices = mr_copy(arena, shape->vertices, 1, sizeof *vertices);
    if (!vertices)
        return;
    shape->vertices = vertices;
    state->overflows |= !mr_vertices_are_finite(vertices); /* before rounding hides it */
    store_as(arena, vertices, MR_VERTEX_COLOR, MR_STORE_UBYTE, 1.0F / 255, NULL);
    store_as(arena, vertices, MR_BONE_INDEX, MR_STORE_UBYTE, 1, NULL);
    store_as(arena, vertices, MR_BONE_WEIGHT, MR_STORE_UBYTE, 0.01F, NULL);
    for (mr_usage usage = 0; usage <= MR_UV2 && state->settings->quantize; usage++)
        if (usage != MR_VERTEX_COLOR && mr_has_attribute(vertices, usage))
            quantize(state, vertices, usage);
}

static void bake_binds(fitter *state, const mr_shape *shape, const mr_set *set, mr_part *part)
{
    float gap =
        state->binds_disagreed ? mr_bind_disagreement(state->rest, state->placed, shape, set) : 0;
    state->inexact_skins += gap > 0;
    state->bind_gap = fmaxf(state->bind_gap, gap);
    for (int entry = 0; entry < part->bone_count; entry++)
        part->inverse_binds[entry] = glms_mat4_mul(
            state->placed[part->bones[entry]].world_from_bone, part->inverse_binds[entry]);
    mr_transform_part(part, part->inverse_binds);
    mr_release(part->arena, part->inverse_binds);
    part->inverse_binds = NULL;
}

/* They are those of its faces as they stand at rest, so this comes after its binds are baked. */
static void give_skin_normals(const fitter *state, mr_part *part)
{
    mat4s *spaces =
        part->skinning == MR_SKIN_RIGID ? MR_NEW(part->arena, mat4s, part->bone_count) : NULL;
    for (int entry = 0; spaces && entry < part->bone_count; entry++)
        spaces[entry] = state->placed[part->bones[entry]].world_from_bone;
    mr_add_flat_normals(part, spaces);
    mr_release(part->arena, spaces);
}

/* Appends the pieces that keep within a set's limits, and releases the part. */
static void finish_part(fitter *state, int index, mr_part part, mr_part **pieces, int *count)
{
    bool optimizes = state->model->conventions.has_loose_vertices || state->settings->optimize;
    state->smooth_parts += part.skinning == MR_SKIN_SMOOTH;
    float lost = mr_limit_weights(&part, state->settings->max_bones);
    state->lost_weight = MR_MAX(state->lost_weight, lost);
    if (optimizes)
        mr_weld_part(&part);
    bool keeps_order = state->uses[index].blended;
    if (optimizes && !keeps_order)
        mr_reorder_part(state->context, &part);

    int first = *count;
    mr_split_part(&part, state->settings->max_bones, keeps_order, pieces, count);
    state->split_sets += *count - first > 1;
    for (int at = first; at < *count; at++)
        if ((*pieces)[at].skinning == MR_SKIN_RIGID)
            mr_drop_attribute(&(*pieces)[at], MR_BONE_WEIGHT);
    mr_release_part(&part);
}

static void fit_set(fitter *state, int index, const mr_vertices *vertices, const mr_set *set,
                    mr_part **pieces, int *count)
{
    const mr_shape *shape = &state->model->shapes[index];
    const mr_conventions *given = &state->model->conventions;
    mr_part part = mr_take_part(state->model->arena, vertices, set);
    if (part.index_count == 0)
        return;
    bool lacks_normals =
        given->implies_normals && state->uses[index].needs_normals && !part.numbers[MR_NORMAL];
    state->given_normals += lacks_normals;
    if (lacks_normals && part.skinning == MR_SKIN_NONE)
        mr_add_flat_normals(&part, NULL);
    if (part.inverse_binds)
        bake_binds(state, shape, set, &part);
    state->left_handed += mr_drop_handedness(&part);
    if (given->mirrors_keep_front && mr_set_is_mirrored(state->rest, state->placed, shape, set)) {
        mr_turn_part_over(&part);
        state->turned_over++;
    }
    if (lacks_normals && part.skinning != MR_SKIN_NONE)
        give_skin_normals(state, &part);
    if (!state->settings->rigid || part.skinning == MR_SKIN_NONE) {
        finish_part(state, index, part, pieces, count);
        return;
    }
    mr_part *rigid = NULL;
    int rigid_count = 0;
    state->stiffened += mr_split_by_bones(&part, state->rest, state->placed, &rigid, &rigid_count);
    for (int at = 0; at < rigid_count; at++)
        finish_part(state, index, rigid[at], pieces, count);
    mr_release(part.arena, rigid);
    mr_release_part(&part);
}

static bool needs_fitting(const fitter *state, const mr_shape *shape)
{
    const mr_attribute *weights = &shape->vertices->attributes[MR_BONE_WEIGHT];
    bool needs = state->model->conventions.has_loose_vertices || state->settings->optimize ||
                 state->settings->quantize || shape->vertices->count > MR_MOST_VERTICES ||
                 (weights->numbers && weights->storage == MR_STORE_FLOAT &&
                  !mr_is_located(weights->location));
    needs |= state->settings->rigid &&
             (weights->numbers || mr_has_attribute(shape->vertices, MR_BONE_INDEX));
    for (int at = 0; at < shape->set_count; at++)
        needs |= (state->settings->rigid && mr_is_skinned(&shape->sets[at])) ||
                 shape->sets[at].bone_count > state->settings->max_bones ||
                 shape->sets[at].inverse_binds;
    return needs;
}

static int fit_shape(void *user, int index, mr_shape **replacements)
{
    fitter *state = user;
    mr_arena *arena = state->model->arena;
    const mr_shape *shape = &state->model->shapes[index];
    if (!needs_fitting(state, shape))
        return 1;
    mr_vertices *vertices = mr_morph(arena, state->rest, shape);
    state->baked_morphs += shape->vertices->target_count > 0;
    mr_part *pieces = NULL;
    int piece_count = 0, count = 0;
    for (int at = 0; vertices && at < shape->set_count; at++)
        if (mr_corners_in(&shape->sets[at]) == 3)
            fit_set(state, index, vertices, &shape->sets[at], &pieces, &piece_count);
    for (int first = 0, end = 0; first < piece_count && mr_arena_state(arena) == MR_MEMORY_FINE &&
                                 MR_RESERVE(arena, *replacements, count + 1);
         first = end) {
        int total = pieces[end++].vertices.count;
        /* The banners that are known to work have a mesh for each bone. */
        while (end < piece_count && !state->settings->rigid &&
               (total += pieces[end].vertices.count) <= MR_MOST_VERTICES)
            end++;
        (*replacements)[count] = *shape;
        mr_join_parts(arena, pieces + first, end - first, false, &(*replacements)[count]);
        if (mr_arena_state(arena) == MR_MEMORY_FINE)
            choose_storage(state, &(*replacements)[count++]);
    }
    for (int at = 0; pieces && at < piece_count; at++)
        mr_release_part(&pieces[at]);
    mr_release(arena, pieces);
    mr_release(arena, vertices);
    return count;
}

static void report_changes(marrow_context *context, const fitter *state)
{
    mr_place place = mr_model_place(state->model);
    const struct {
        int count;
        bool loses;
        const char *code, *text;
        float gap; /* how far it moves a vertex */
    } changes[] = {
        {state->baked_morphs, true, "dropped-morphs",
         "morph targets are baked at their rest weights, since the console's form for them is not "
         "known; choose their weights by freezing a moment",
         state->morph_gap},
        {state->inexact_skins, true, "inexact-skin",
         "a skin's bind pose cannot be the skeleton's, so it is bound as it stands and bends a "
         "little differently; give all skins one bind pose, without shear",
         state->bind_gap},
        {state->left_handed, true, "dropped-handedness",
         "tangents lose their handedness, which the console lacks, so a normal map is lit upside "
         "down where its UVs are mirrored; unwrap those faces without mirroring"},
        {state->stiffened, false, "rigid-skin",
         "triangles that bent between bones now follow one each, so gaps may open at the joints"},
        {state->split_sets, false, "split-sets",
         "primitive sets are split, for the limits on their bones and vertices"},
        {state->turned_over, false, "reversed-winding",
         "mirrored faces are turned over, since the console does not do that itself"},
        {state->given_normals, false, "added-normals",
         "flat normals are added, since the console needs normals to light a surface"},
        {state->smooth_parts, false, "rounded-weights", "weights are rounded to whole percentages"},
    };
    for (int at = 0; at < MR_COUNT(changes); at++) {
        char error[64] = "";
        if (changes[at].gap > 0)
            os_snprintf(error, sizeof error, " (vertices stray by up to %.3g)", changes[at].gap);
        const char *text = changes[at].text;
        int cause = (int)strcspn(text, ";");
        if (changes[at].count)
            (changes[at].loses ? mr_warn : mr_note)(
                context, place, changes[at].code, "in %d shape%s, %.*s%s%s", changes[at].count,
                mr_plural((size_t)changes[at].count), cause, text, error, text + cause);
    }
    if (state->lost_weight > 0)
        mr_warn(context, place, "dropped-weights",
                "weights of up to %.1f%% are dropped, since a vertex may have four and a triangle "
                "%d bones; limit them in the modelling program",
                100 * state->lost_weight,
                MR_MIN(state->settings->max_bones, 3 * MR_CONSOLE_WEIGHTS));
    if (state->settings->quantize)
        mr_note(context, place, "quantized",
                "quantizing moved positions by up to %.3g, normals by %.3g and texture coordinates "
                "by %.3g",
                state->errors[MR_POSITION], state->errors[MR_NORMAL],
                fmaxf(state->errors[MR_UV0], fmaxf(state->errors[MR_UV1], state->errors[MR_UV2])));
}

static void mark_bones(marrow_model *model)
{
    for (int at = 0; at < model->bone_count; at++)
        model->bones[at].needed_for_rendering = false;
    for (int index = 0; index < model->shape_count; index++) {
        for (int at = 0; at < model->shapes[index].set_count; at++) {
            const mr_set *set = &model->shapes[index].sets[at];
            for (int entry = 0; entry < set->bone_count; entry++) {
                model->bones[set->bones[entry]].needed_for_rendering = true;
                model->bones[set->bones[entry]].has_skinning_matrix |=
                    set->skinning == MR_SKIN_SMOOTH;
            }
        }
    }
}

void mr_fit_shapes(marrow_context *context, marrow_model *model, const mr_fit_settings *settings)
{
    mr_thicken_lines(context, model);
    const bool binds_disagreed = mr_move_to_bind_pose(context, model);
    fitter state = {context,
                    model,
                    settings,
                    mr_pose_in(model->arena, model),
                    MR_NEW(model->arena, mr_placed_bone, model->bone_count),
                    MR_NEW(model->arena, struct use, model->shape_count),
                    binds_disagreed};
    if (!state.rest || !state.placed || !state.uses)
        return;
    mr_place_bones_in_model(state.rest, state.placed);
    bool lights_backs = false;
    for (int at = 0; at < model->mesh_count; at++) {
        const mr_material *material = &model->materials[model->meshes[at].material];
        struct use *use = &state.uses[model->meshes[at].shape];
        use->blended |= material->blend.mode != MR_BLEND_NONE || !material->depth.writes ||
                        material->stencil.enabled;
        use->needs_normals |= material->fragment_lit;
        lights_backs |= material->fragment_lit && material->culling == MR_CULL_NONE;
    }
    state.morph_gap = model->weight_count ? mr_measure_loss(model, MR_MORPHS) : 0;
    mr_rebuild_shapes(model, fit_shape, &state);
    if (mr_arena_state(model->arena) == MR_MEMORY_FINE &&
        (state.overflows || !mr_model_is_finite(model)))
        mr_refuse_overflow(context, model);
    report_changes(context, &state);
    if (model->conventions.lights_backs && lights_backs)
        mr_note(context, mr_model_place(model), "one-sided-light",
                "the back of a two-sided surface is lit as its front is, as on the console");
    if (model->conventions.has_loose_vertices) {
        mark_bones(model);
        model->submodels->bone_capacity = settings->max_bones;
    }
    model->conventions = (mr_conventions){0};
}
