#include "convert/banner_view.h"

#include "mesh/bone_space.h"
#include "pose/skin.h"

/* The HOME menu's camera looks down -Z. */
#define EYE mr_vec3(0, 1, 44.786F)
#define VIEWER ((mr_viewer){EYE, {{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}, EYE.z})
#define NEAR_PLANE 26.5F
#define FAR_PLANE 1000.0F
#define HALF_HEIGHT 0.267949F /* at a distance of 1 */
#define HALF_WIDTH (HALF_HEIGHT * 5 / 3)

/* They are turned, then scaled about the origin, and then shifted. */
static void move_lights(marrow_model *model, mat3s turn, float factor, vec3s shift)
{
    for (mr_light_set *set = model->light_sets; set < model->light_sets + model->light_set_count;
         set++) {
        for (int at = 0; at < set->fragment_light_count; at++) {
            mr_light *light = &set->fragment_lights[at];
            light->position = glms_vec3_add(
                glms_vec3_scale(glms_mat3_mulv(turn, light->position), factor), shift);
            light->direction = glms_mat3_mulv(turn, light->direction);
            light->distance_start *= factor;
            light->distance_end *= factor;
        }
    }
}

void mr_turn_banner(marrow_model *model, double degrees, bool with_lights)
{
    mr_transform *whole = &model->submodels->transform;
    mat3s turn = mr_rotation_from_euler(0, fmod(degrees, 360) * MR_RADIANS_PER_DEGREE, 0);
    whole->rotate = mr_euler_from_rotation(glms_mat3_mul(
        turn, mr_rotation_from_euler(whole->rotate.x, whole->rotate.y, whole->rotate.z)));
    whole->translate = glms_mat3_mulv(turn, whole->translate);
    if (with_lights)
        move_lights(model, turn, 1, glms_vec3_zero());
}

/* A long loop gets more of them, as far as the model's size allows. */
static int count_moments(const marrow_model *model)
{
    enum { FEWEST = 60, EACH_SECOND = 15, MOST_WORK = 30000000 };
    double work = 1.0 + model->bone_count;
    for (int at = 0; at < model->shape_count; at++)
        work += model->shapes[at].vertices->count;
    return (int)fmax(FEWEST, fmin(ceil((double)model->clips->seconds * EACH_SECOND),
                                  fmin(MOST_WORK / work, 100 * FEWEST)));
}

/* At rest if it has no clip, and otherwise throughout its first. */
static void visit_motion(mr_arena *arena, const marrow_model *model, double spin,
                         mr_point_visitor *visit, void *user)
{
    marrow_pose *pose = mr_pose_in(arena, model);
    mr_placed_bone *placed = MR_NEW(arena, mr_placed_bone, model->bone_count);
    int moments = model->clip_count && !model->script ? count_moments(model) : 0;
    for (int moment = 0; pose && placed && moment <= moments; moment++) {
        if (moments)
            mr_pose_at(pose, 0, (double)model->clips->seconds * moment / moments);
        pose->spin = spin;
        mr_place_bones(pose, &VIEWER, placed);
        mr_visit_drawn_points(arena, pose, placed, visit, user);
    }
}

static void widen_reach(void *user, vec3s point)
{
    float *reach = user;
    vec3s seen = glms_vec3_sub(point, EYE);
    float distance = MR_MAX(-seen.z, 1e-3F);
    *reach =
        fmaxf(*reach, fmaxf(fabsf(seen.x) / HALF_WIDTH, fabsf(seen.y) / HALF_HEIGHT) / distance);
    if (distance < NEAR_PLANE || distance > FAR_PLANE)
        *reach = fmaxf(*reach, fmaxf(NEAR_PLANE / distance, distance / FAR_PLANE));
}

float mr_banner_reach(mr_arena *arena, const marrow_model *model)
{
    float reach = 0;
    visit_motion(arena, model, 0, widen_reach, &reach);
    return reach;
}

static void widen_box(void *box, vec3s point)
{
    mr_box_add(box, point);
}

typedef struct {
    vec3s centre;
    float radius;
} circle;

static void widen_circle(void *user, vec3s point)
{
    circle *around = user;
    around->radius =
        fmaxf(around->radius, hypotf(point.x - around->centre.x, point.z - around->centre.z));
}

/* A billboard does not turn with the rest, so it may stand out further at another angle. */
static float radius_of_billboards(const marrow_model *model, vec3s centre)
{
    enum { ANGLES = 12 };
    bool has_any = false;
    for (int at = 0; at < model->bone_count; at++)
        has_any |= model->bones[at].billboard != MR_BILLBOARD_OFF;
    circle around = {0};
    for (int at = 1; has_any && at < ANGLES; at++) {
        double spin = 360.0 * at / ANGLES * MR_RADIANS_PER_DEGREE;
        around.centre = glms_mat3_mulv(mr_rotation_from_euler(0, spin, 0), centre);
        visit_motion(model->arena, model, spin, widen_circle, &around);
    }
    return around.radius;
}

/* Whether more than its own vertices depends on where each bone's origin is. */
static bool *find_fixed_origins(const marrow_model *model)
{
    bool *is_fixed = MR_NEW(model->arena, bool, model->bone_count);
    for (int at = 0; is_fixed && at < model->bone_count; at++)
        if (model->bones[at].parent != MR_NONE)
            is_fixed[model->bones[at].parent] = true;
    for (int at = 0; is_fixed && model->clip_count && at < model->clips->channel_count; at++) {
        const mr_clip_target *target = &model->clips->channels[at].target;
        if (mr_part_with(target->property) == MR_SKELETAL_PART && target->item != MR_NONE)
            is_fixed[target->item] = true;
    }
    return is_fixed;
}

/* MR_NONE unless all the shapes are on one bone. */
static int only_bone(const marrow_model *model)
{
    int only = MR_NONE;
    for (const mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count; shape++)
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++) {
            if (set->bone_count != 1 || (only != MR_NONE && only != set->bones[0]))
                return MR_NONE;
            only = set->bones[0];
        }
    return only;
}

/* The menu carries a billboard's origin round its axis. One that stood on that axis, or is the
 * whole banner, is meant to stand still, so its origin goes to the new axis through `centre`.
 * If one cannot, the axis goes to it instead. Returns the centre that the axis passes through. */
static vec3s keep_billboards_still(marrow_model *model, vec3s centre, float radius)
{
    enum { MOST_MOVED = 64 };
    const bool *is_fixed = find_fixed_origins(model);
    marrow_pose *rest = mr_pose_in(model->arena, model);
    mr_placed_bone *plain = MR_NEW(model->arena, mr_placed_bone, model->bone_count),
                   *facing = MR_NEW(model->arena, mr_placed_bone, model->bone_count);
    if (!is_fixed || !rest || !plain || !facing)
        return centre;
    mr_place_bones(rest, NULL, plain);
    mr_place_bones(rest, &VIEWER, facing);
    struct move {
        int bone;
        vec3s in_parent, in_bone;
    } moves[MOST_MOVED];
    int count = 0;
    for (int at = 0, only = only_bone(model); at < model->bone_count; at++) {
        vec3s origin = mr_column(&facing[at].world_from_bone, 3),
              way = mr_vec3(centre.x - origin.x, 0, centre.z - origin.z);
        mat4s from_plain, from_facing, local = mr_transform_matrix(&model->bones[at].rest);
        if (model->bones[at].billboard == MR_BILLBOARD_OFF ||
            glms_vec3_norm(way) < 1e-4F * radius ||
            (at != only && hypotf(origin.x, origin.z) > 1e-3F * radius))
            continue;
        if (is_fixed[at] || count == MOST_MOVED ||
            !mr_invert(&plain[at].world_from_bone, &from_plain) ||
            !mr_invert(&facing[at].world_from_bone, &from_facing))
            return mr_vec3(origin.x, centre.y, origin.z);
        moves[count++] =
            (struct move){at, mr_transform_point(&local, mr_transform_direction(&from_plain, way)),
                          glms_vec3_negate(mr_transform_direction(&from_facing, way))};
    }
    for (const struct move *move = moves; move < moves + count; move++) {
        model->bones[move->bone].rest.translate = move->in_parent;
        mr_change_bone_space(model, move->bone,
                             mr_compose(move->in_bone, glms_mat3_identity(), glms_vec3_one()));
    }
    return centre;
}

static double in_tenths(float length)
{
    return round(length * 10.0) / 10 + 0;
}

void mr_frame_banner(marrow_context *context, marrow_model *model)
{
    const float filled = 0.9F;
    mr_box box = mr_empty_box();
    visit_motion(model->arena, model, 0, widen_box, &box);
    vec3s centre = glms_vec3_center(box.min, box.max), half = glms_vec3_sub(box.max, centre);
    if (!mr_box_is_empty(&box))
        centre = keep_billboards_still(model, centre, hypotf(half.x, half.z));
    half = glms_vec3_maxv(glms_vec3_sub(box.max, centre), glms_vec3_sub(centre, box.min));
    /* The HOME menu turns a banner about Y, so it must fit whichever way it faces. */
    float radius = fmaxf(hypotf(half.x, half.z), radius_of_billboards(model, centre));
    float across = MR_MAX(radius / HALF_WIDTH, half.y / HALF_HEIGHT) / filled;
    float factor = MR_MIN(EYE.z / (across + radius), filled * (EYE.z - NEAR_PLANE) / radius);
    if (mr_box_is_empty(&box) || !isfinite(factor) || factor <= 0)
        return;
    vec3s shift = glms_vec3_sub(mr_vec3(0, EYE.y, 0), glms_vec3_scale(centre, factor));
    mr_transform *whole = &model->submodels->transform;
    whole->scale = glms_vec3_scale(whole->scale, factor);
    whole->translate = glms_vec3_add(glms_vec3_scale(whole->translate, factor), shift);
    move_lights(model, glms_mat3_identity(), factor, shift);
    mr_note(context, mr_model_place(model), "framed-banner",
            "the model is scaled by %.3g: it is also moved by (%.3g, %.3g, %.3g)", factor,
            in_tenths(shift.x), in_tenths(shift.y), in_tenths(shift.z));
}
