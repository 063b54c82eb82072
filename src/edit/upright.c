#include "edit/upright.h"

#include "anim/curves.h"
#include "mesh/bone_space.h"
#include "pose/bones.h"

#define TOLERANCE 1e-3F

typedef struct {
    marrow_model model; /* in a draft, with its own bones, shapes and clips */
    int bone;
    mat3s turn; /* from the bone's old frame to its new one */
    mat3s swap; /* takes its old scale to its new one */
} stander;

static mat4s widened(mat3s matrix)
{
    return mr_compose(glms_vec3_zero(), matrix, glms_vec3_one());
}

static bool are_alike(const mat4s *a, const mat4s *b)
{
    float size = 0, gap = 0;
    for (int column = 0; column < 3; column++) {
        size = fmaxf(size, glms_vec3_norm(mr_column(a, column)));
        gap = fmaxf(gap, glms_vec3_distance(mr_column(a, column), mr_column(b, column)));
    }
    return gap <= TOLERANCE * size && glms_vec3_distance(mr_column(a, 3), mr_column(b, 3)) <=
                                          TOLERANCE * (size + glms_vec3_norm(mr_column(a, 3)));
}

static bool is_unturned(mat3s rotation)
{
    const mat4s matrix = widened(rotation), identity = glms_mat4_identity();
    return are_alike(&identity, &matrix);
}

/* As a billboard has it when seen from the front. */
static mat4s facing_front(const mat4s *matrix)
{
    return mr_with_axes(matrix, glms_mat3_identity());
}

/* At rest, but with no scale of zero, from which a clip may make an object grow. */
static mr_placed_bone *place_unflattened(const marrow_model *model)
{
    marrow_pose *pose = mr_pose_in(model->arena, model);
    mr_placed_bone *placed = pose ? MR_NEW(model->arena, mr_placed_bone, model->bone_count) : NULL;
    for (int at = 0; placed && at < 3 * model->bone_count; at++)
        if (pose->locals[at / 3].scale.raw[at % 3] == 0)
            pose->locals[at / 3].scale.raw[at % 3] = 1;
    if (placed)
        mr_place_bones_in_model(pose, placed);
    return placed;
}

/* Each new axis takes the scale of the old one that lay nearest to it, without its sign. */
static mat3s swap_for(mat3s turn, vec3s scale)
{
    mat3s swap = {0};
    bool is_taken[3] = {0};
    for (int from = 0; from < 3; from++) {
        int to = MR_NONE;
        for (int axis = 0; axis < 3; axis++)
            if (!is_taken[axis] &&
                (to == MR_NONE || fabsf(turn.raw[from][axis]) > fabsf(turn.raw[from][to])))
                to = axis;
        is_taken[to] = true;
        swap.raw[from][to] = scale.raw[from] < 0 ? -1 : 1;
    }
    return swap;
}

static void turn_bones(stander *state)
{
    mr_bone *bones = state->model.bones;
    mr_transform *own = &bones[state->bone].rest;
    own->rotate = mr_euler_from_rotation(
        glms_mat3_mul(mr_transform_rotation(own), glms_mat3_transpose(state->turn)));
    own->scale = glms_mat3_mulv(state->swap, own->scale);
    for (mr_bone *child = bones; child < bones + state->model.bone_count; child++) {
        if (child->parent != state->bone)
            continue;
        child->rest.translate = glms_mat3_mulv(state->turn, child->rest.translate);
        child->rest.rotate =
            mr_euler_from_rotation(glms_mat3_mul(state->turn, mr_transform_rotation(&child->rest)));
    }
}

/* What multiplies a quaternion by that rotation's, from the left or from the right. */
static mat4s quaternion_product(mat3s rotation, bool from_left)
{
    versors by, unit;
    memcpy(by.raw, mr_quaternion_from_rotation(rotation).raw, sizeof by.raw);
    mat4s product;
    for (int column = 0; column < 4; column++) {
        unit = (versors){0};
        unit.raw[column] = 1;
        memcpy(product.raw[column],
               (from_left ? glms_quat_mul(by, unit) : glms_quat_mul(unit, by)).raw,
               sizeof unit.raw);
    }
    return product;
}

/* False if the channel gives only part of a value, or angles, which no matrix can turn. */
static bool turn_channel(const stander *state, mr_clip_channel *channel)
{
    mr_property property = channel->target.property;
    int item = channel->target.item;
    if (mr_owner_of(property) != MR_OF_BONE || mr_part_with(property) != MR_SKELETAL_PART ||
        property == MR_ANIMATES_WEIGHTS || item == MR_NONE || !channel->curve.segment_count)
        return true;
    bool is_own = item == state->bone;
    if (is_own ? property == MR_ANIMATES_TRANSLATION
               : state->model.bones[item].parent != state->bone || property == MR_ANIMATES_SCALE)
        return true;
    if (property == MR_ANIMATES_EULER ||
        mr_curve_components(&channel->curve) != mr_components_of(property))
        return false;
    mat3s turn = is_own ? glms_mat3_transpose(state->turn) : state->turn;
    channel->curve =
        mr_mapped_curve(state->model.arena, channel->curve,
                        property == MR_ANIMATES_ROTATION ? quaternion_product(turn, !is_own)
                                                         : widened(is_own ? state->swap : turn));
    return true;
}

static bool turn_clips(stander *state)
{
    marrow_model *model = &state->model;
    bool can = true;
    for (mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        clip->channels = mr_copy(model->arena, clip->channels, (size_t)clip->channel_count,
                                 sizeof *clip->channels);
        for (int at = 0; clip->channels && at < clip->channel_count; at++)
            can &= turn_channel(state, &clip->channels[at]);
    }
    return can;
}

/* False if something would move. */
static bool stand(stander *state, const mr_placed_bone *before, bool rolls)
{
    marrow_model *model = &state->model;
    vec3s place, size;
    mr_decompose(&before[state->bone].world_from_frame, &place, &state->turn, &size);
    state->swap = swap_for(state->turn, model->bones[state->bone].rest.scale);
    turn_bones(state);
    const mr_placed_bone *after = place_unflattened(model);
    if (!after)
        return false;
    const mat4s *own = &after[state->bone].world_from_bone, front = facing_front(own);
    mat4s new_from_old;
    bool stands = are_alike(own, &front) && mr_invert(own, &new_from_old) &&
                  (!rolls || is_unturned(mr_transform_rotation(&model->bones[state->bone].rest)));
    for (int at = 0; at < model->bone_count; at++)
        stands &=
            at == state->bone || are_alike(&before[at].world_from_bone, &after[at].world_from_bone);
    new_from_old = glms_mat4_mul(new_from_old, before[state->bone].world_from_bone);
    new_from_old.col[3] = (vec4s){{0, 0, 0, 1}};
    if (!stands || !turn_clips(state))
        return false;
    mr_change_bone_space(model, state->bone, new_from_old);
    return true;
}

void mr_stand_upright(marrow_context *context, marrow_model *model, int bone, bool rolls)
{
    stander state = {*model, bone};
    marrow_model *draft = &state.model;
    mr_arena *arena = draft->arena = mr_draft_of(model->arena);
    const mr_placed_bone *before = arena ? place_unflattened(draft) : NULL;
    bool is_turned = false, stands = false;
    if (before) {
        const mat4s front = facing_front(&before[bone].world_from_bone);
        is_turned = !are_alike(&front, &before[bone].world_from_bone) ||
                    (rolls && !is_unturned(mr_transform_rotation(&model->bones[bone].rest)));
        draft->bones = mr_copy(arena, model->bones, (size_t)model->bone_count, sizeof(mr_bone));
        draft->shapes = mr_copy(arena, model->shapes, (size_t)model->shape_count, sizeof(mr_shape));
        draft->clips = mr_copy(arena, model->clips, (size_t)model->clip_count, sizeof(mr_clip));
    }
    /* A file that is to be patched keeps its vertices' bytes. */
    bool is_patched = model->origin.bytes.size && !model->origin.is_outgrown;
    if (is_turned && !is_patched && mr_arena_state(arena) == MR_MEMORY_FINE)
        stands = stand(&state, before, rolls);
    if (mr_finish(context, arena, model->path) == MARROW_OK && stands) {
        mr_keep_draft(model->arena, arena);
        draft->arena = model->arena;
        *model = *draft;
        return;
    }
    mr_arena_free(arena);
    if (is_turned && context->status == MARROW_OK)
        mr_warn(context, mr_place_at(model, model->bones[bone].extras.location), "turned-billboard",
                "bone \"%s\" is turned at rest, and as a billboard it loses that turn; %s",
                model->bones[bone].name,
                is_patched
                    ? "make it one while converting from the modelling program's file"
                    : "apply its rotation and scale, and its parents', in the modelling program");
}
