/* Finds where the donor stands: its units and axes, and the pose that it was exported in.
 *
 * A part that was scaled or moved must stay so. A placement is therefore believed only if most of
 * the skeleton follows it, or if it is a usual change of units or up axis. */
#include "graft/graft.h"

/* Of the original's size: how far apart two bones may be, and stand in one place. */
#define BONE_REACH 1e-3F

/* The share of vertices in place that says anything, or that makes a placement better. */
#define LEAST_MERIT 0.05F

enum { MOST_SAMPLES = 256, MOST_TRIANGLES_OF_BONES = 12, MOST_WRAPPERS = 3 };

/* A bone's origin in both models. */
typedef struct {
    vec3s given, wanted;
} pair;

/* Each place counts once, and the topmost bone's comes first. */
typedef struct {
    pair pairs[MOST_SAMPLES];
    int count;
    float reach;
} evidence;

typedef struct {
    const mr_graft *graft;
    int moment, turn; /* the best so far; the turn is that of the objects' axes */
    int most_fit;
    evidence bones;
    struct sample {
        vec3s point;
        int anchor;
    } samples[MOST_SAMPLES];
    int sample_count;
    mr_box box; /* around the samples */
    mat4s best;
    float merit;
} search;

/* ---- What the bones say ---- */

static void add_pair(evidence *bones, vec3s given, vec3s wanted)
{
    for (int at = 0; at < bones->count; at++)
        if (glms_vec3_distance(bones->pairs[at].wanted, wanted) <= bones->reach)
            return;
    if (bones->count < MOST_SAMPLES)
        bones->pairs[bones->count++] = (pair){given, wanted};
}

static bool carries(const evidence *bones, const mat4s *matrix, pair both)
{
    return glms_vec3_distance(mr_transform_point(matrix, both.given), both.wanted) <= bones->reach;
}

static int count_carried(const evidence *bones, const mat4s *matrix)
{
    int count = 0;
    for (int at = 0; at < bones->count; at++)
        count += carries(bones, matrix, bones->pairs[at]);
    return count;
}

/* Axes at `origin`, as long as the first side, which the first of them follows. */
static mat4s frame_of(vec3s origin, vec3s second, vec3s third)
{
    const vec3s side = glms_vec3_sub(second, origin), x = glms_vec3_normalize(side),
                y = mr_unit_across(glms_vec3_sub(third, origin), x);
    return mr_compose(origin, (mat3s){.col = {x, y, glms_vec3_cross(x, y)}},
                      glms_vec3_broadcast(glms_vec3_norm(side)));
}

/* The turn, scale and move that carry a wide triangle of bones, which starts at that one. False if
 * they all lie in a line. */
static bool fit_triangle(const evidence *bones, int first, mat4s *fitted)
{
    const pair *a = &bones->pairs[first], *b = a, *c = a, *end = bones->pairs + bones->count;
    for (const pair *at = bones->pairs; at < end; at++)
        if (glms_vec3_distance(at->wanted, a->wanted) > glms_vec3_distance(b->wanted, a->wanted))
            b = at;
    const vec3s along = glms_vec3_normalize(glms_vec3_sub(b->wanted, a->wanted));
    float widest = 10 * bones->reach;
    for (const pair *at = bones->pairs; at < end; at++) {
        float width = glms_vec3_norm(glms_vec3_cross(along, glms_vec3_sub(at->wanted, a->wanted)));
        c = width > widest ? at : c;
        widest = fmaxf(width, widest);
    }
    const mat4s given = frame_of(a->given, b->given, c->given);
    if (c == a || !mr_invert(&given, fitted))
        return false;
    *fitted = glms_mat4_mul(frame_of(a->wanted, b->wanted, c->wanted), *fitted);
    return true;
}

/* ---- The whole donor ---- */

/* The turns are none, and then those from Z up and to it. */
static mat4s usual_placement(int turn, float scale)
{
    const double quarter = 90 * MR_RADIANS_PER_DEGREE;
    return mr_compose(glms_vec3_zero(),
                      mr_rotation_from_euler(turn == 0   ? 0
                                             : turn == 1 ? -quarter
                                                         : quarter,
                                             0, 0),
                      glms_vec3_broadcast(scale));
}

static float share_in_place(const search *state, const mat4s *matrix)
{
    int count = 0;
    for (const struct sample *at = state->samples; at < state->samples + state->sample_count;
         at++) {
        vec3s point = mr_transform_point(matrix, at->point);
        if (at->anchor != MR_NONE)
            point = mr_transform_point(&state->graft->unposings[at->anchor], point);
        count += mr_find_place(&state->graft->places, point) != MR_NONE;
    }
    return (float)count / (float)MR_MAX(state->sample_count, 1);
}

/* Two bones in place prove little by themselves, since moving one part moves one of them. */
static void consider(search *state, mat4s matrix, bool is_usual)
{
    const evidence *bones = &state->bones;
    const int carried = count_carried(bones, &matrix);
    const bool has_skeleton = carried >= (is_usual ? 2 : 3) && 2 * carried > bones->count &&
                              carries(bones, &matrix, bones->pairs[0]);
    const float share = share_in_place(state, &matrix);
    if (!has_skeleton && !is_usual && (carried < bones->count || share < 0.5F))
        return;
    const float merit = share + (has_skeleton ? 2 * (float)carried / (float)bones->count : 0);
    if (merit > state->merit + (state->merit < 0 ? 0 : LEAST_MERIT)) {
        state->merit = merit;
        state->best = matrix;
    }
}

/* An empty object that was put above everything may hold any scale, even where too few bones tell
 * it. */
static void try_without_wrappers(search *state)
{
    const mr_graft *graft = state->graft;
    const marrow_model *donor = graft->donor;
    for (int at = 0; at < MR_MIN(donor->bone_count, MOST_WRAPPERS); at++) {
        const int bone = donor->bone_order[at];
        mat4s inverse;
        if (graft->bone_partners[bone] != MR_NONE || graft->has_faces[bone])
            return;
        if (mr_invert(&graft->donor_placed[bone].world_from_bone, &inverse))
            consider(state, inverse, false);
    }
}

static void try_placements(search *state)
{
    static const float units[] = {1,     0.01F,     100,     0.001F,      1000,    0.1F,       10,
                                  2.54F, 1 / 2.54F, 0.0254F, 1 / 0.0254F, 0.3048F, 1 / 0.3048F};
    const evidence *bones = &state->bones;
    for (int at = 0; at < 3 * MR_COUNT(units); at++)
        consider(state, usual_placement(at % 3, units[at / 3]), true);
    try_without_wrappers(state);
    for (int turn = 0; bones->count > 1 && turn < 3; turn++) {
        const pair *first = bones->pairs, *last = &bones->pairs[bones->count - 1];
        mat4s matrix = usual_placement(turn, glms_vec3_distance(first->wanted, last->wanted) /
                                                 glms_vec3_distance(first->given, last->given));
        const vec3s move = glms_vec3_sub(first->wanted, mr_transform_point(&matrix, first->given));
        matrix.col[3] = glms_vec4(move, 1);
        if (mr_is_finite(move))
            consider(state, matrix, false);
    }
    const int stride = bones->count / MOST_TRIANGLES_OF_BONES + 1;
    mat4s fitted;
    for (int first = 0; first < bones->count; first += stride)
        if (fit_triangle(bones, first, &fitted))
            consider(state, fitted, false);
}

/* Nothing coincides, so only a size that is a hundred or a thousand times off says anything, and
 * only bones that lie much nearer on another axis. */
static mat4s guess_placement(const search *state)
{
    const evidence *bones = &state->bones;
    const float ratio = state->graft->size / glms_vec3_distance(state->box.min, state->box.max),
                power = roundf(log10f(ratio)),
                scale = fabsf(power) == 2 || fabsf(power) == 3 ? powf(10, power) : 1;
    float misses[3] = {0};
    int best = 0;
    for (int turn = 0; turn < 3; turn++) {
        const mat4s matrix = usual_placement(turn, scale);
        for (const pair *at = bones->pairs; at < bones->pairs + bones->count; at++)
            misses[turn] += glms_vec3_distance(mr_transform_point(&matrix, at->given), at->wanted);
        best = bones->count > 3 && misses[turn] < misses[best] / 2 ? turn : best;
    }
    return usual_placement(best, scale);
}

static void sample_vertices(search *state)
{
    const mr_graft *graft = state->graft;
    const marrow_model *donor = graft->donor;
    size_t total = 0, next = 0, seen = 0;
    for (int at = 0; at < donor->shape_count; at++)
        for (int set = 0; set < donor->shapes[at].set_count; set++)
            total += mr_count_triangles(&donor->shapes[at].sets[set]);
    for (const mr_shape *shape = donor->shapes; shape < donor->shapes + donor->shape_count; shape++)
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
            for (mr_triangle_walk walk = {.set = set};
                 mr_corners_in(set) == 3 && mr_next_triangle(&walk);) {
                if (seen++ < next)
                    continue;
                next += total / MOST_SAMPLES + 1;
                const uint32_t vertex = walk.corners[seen % 3];
                mr_influence first[MR_MAX_INFLUENCES] = {{0}};
                mr_vertex_influences(shape->vertices, set, vertex, first);
                const mat4s matrix = mr_world_from_vertex(graft->donor_rest, graft->donor_placed,
                                                          shape, set, first->entry);
                for (int corner = 0; corner < 3; corner++)
                    mr_box_add(&state->box, mr_transform_point(
                                                &matrix, mr_vertex_position(shape->vertices,
                                                                            walk.corners[corner])));
                state->samples[state->sample_count++] = (struct sample){
                    mr_transform_point(&matrix, mr_vertex_position(shape->vertices, vertex)),
                    set->bone_count ? graft->anchors[set->bones[first->entry]] : MR_NONE};
            }
}

static void pair_bones(search *state)
{
    const mr_graft *graft = state->graft;
    state->bones.count = 0;
    for (int at = 0; graft->donor_has_skeleton && at < graft->donor->bone_count; at++) {
        const int bone = graft->donor->bone_order[at], partner = graft->bone_partners[bone];
        if (partner != MR_NONE)
            add_pair(&state->bones, mr_column(&graft->donor_placed[bone].world_from_bone, 3),
                     mr_column(&graft->supposed[partner].world_from_bone, 3));
    }
}

/* A donor's bone gets a point each for standing, being turned and being scaled as supposed. A
 * program with another up axis gives the axes of all its objects one of the usual turns. */
static int fit_of_bone(const search *state, int bone, int turn, mat4s *given)
{
    const mr_graft *graft = state->graft;
    const int partner = graft->bone_partners[bone];
    if (partner == MR_NONE)
        return 0;
    const mat4s *home = &graft->homes[partner];
    *given = glms_mat4_mul(
        glms_mat4_mul(graft->unposings[partner], state->best),
        glms_mat4_mul(graft->donor_placed[bone].world_from_bone, usual_placement(turn, 1)));
    bool is_turned = true, is_scaled = true;
    for (int axis = 0; axis < 3; axis++) {
        const vec3s own = mr_column(given, axis), wanted = mr_column(home, axis);
        is_turned &=
            glms_vec3_distance(glms_vec3_normalize(own), glms_vec3_normalize(wanted)) <= BONE_REACH;
        is_scaled &= fabsf(glms_vec3_norm(own) / glms_vec3_norm(wanted) - 1) <= BONE_REACH;
    }
    return (glms_vec3_distance(mr_column(given, 3), mr_column(home, 3)) <= state->bones.reach) +
           is_turned + is_scaled;
}

static void choose_placement(search *state)
{
    pair_bones(state);
    state->merit = -1;
    try_placements(state);
    if (state->merit < LEAST_MERIT)
        state->best = guess_placement(state);
}

/* With `places`, the placement is sought anew. The earliest of equally good moments prevails. */
static void try_moment(search *state, int moment, bool places)
{
    mr_suppose_moment(state->graft, moment);
    if (places)
        choose_placement(state);
    for (int turn = 0; turn < 3; turn++) {
        int fit = 0;
        mat4s given;
        for (int bone = 0; bone < state->graft->donor->bone_count; bone++)
            fit += fit_of_bone(state, bone, turn, &given);
        if (fit > state->most_fit) {
            state->most_fit = fit;
            state->moment = moment;
            state->turn = turn;
        }
    }
}

static void settle_on_best(search *state)
{
    mr_suppose_moment(state->graft, state->moment);
    choose_placement(state);
}

/* A modelling program exports its objects as they stand in its current frame, which is most often
 * the first. */
static void find_moment(search *state)
{
    const mr_graft *graft = state->graft;
    state->most_fit = -1;
    for (int at = 0; at < (graft->donor_has_skeleton ? graft->first_later_moment : 1); at++)
        try_moment(state, at, true);
    settle_on_best(state);
    for (int at = graft->first_later_moment; graft->donor_has_skeleton && at < graft->moment_count;
         at++)
        try_moment(state, at, false);
    settle_on_best(state);
}

/* A clip comes back resampled, so a bone that stands nearly as supposed is taken to do so. */
static void unpose_exactly(const search *state)
{
    const mr_graft *graft = state->graft;
    for (int bone = 0; graft->original->clip_count && bone < graft->donor->bone_count; bone++) {
        const int partner = graft->bone_partners[bone];
        mat4s given, inverse;
        if (fit_of_bone(state, bone, state->turn, &given) == 3 && mr_invert(&given, &inverse))
            graft->unposings[partner] = glms_mat4_mul(glms_mat4_mul(graft->homes[partner], inverse),
                                                      graft->unposings[partner]);
    }
}

static void report_placement(const mr_graft *graft, const search *state)
{
    vec3s move, scale;
    mat3s turn;
    mr_decompose(&graft->world_from_donor, &move, &turn, &scale);
    const float cosine = (turn.m00 + turn.m11 + turn.m22 - 1) / 2,
                degrees = acosf(MR_CLAMP(cosine, -1, 1)) / (float)MR_RADIANS_PER_DEGREE,
                ratio = scale.y * glms_vec3_distance(state->box.min, state->box.max) / graft->size;
    if (fabsf(scale.y - 1) > BONE_REACH || degrees > 0.5F ||
        glms_vec3_norm(move) > state->bones.reach)
        mr_note(graft->context, mr_donor_place(graft), "placed-geometry",
                "the file has other units, axes or another origin than the model, so it is scaled "
                "by %.4g, turned by %.0f degrees and moved by %.3g",
                scale.y, degrees,
                glms_vec3_norm(move) > state->bones.reach ? glms_vec3_norm(move) : 0);
    if (state->merit < LEAST_MERIT && (ratio > 5 || ratio < 0.2F))
        mr_warn(graft->context, mr_donor_place(graft), "other-size",
                "its geometry is %.3g times the size of the model's, and stays so; if that is not "
                "meant, scale it in the modelling program",
                ratio);
}

void mr_place_donor(mr_graft *graft)
{
    search *state = MR_NEW(graft->scratch, search, 1);
    if (!state)
        return;
    state->graft = graft;
    state->bones.reach = BONE_REACH * graft->size;
    state->box = mr_empty_box();
    sample_vertices(state);
    find_moment(state);
    unpose_exactly(state);
    graft->world_from_donor = state->best;
    report_placement(graft, state);
}

/* ---- One set ---- */

mat4s mr_place_on_bone(const mr_graft *graft, int bone, int submodel)
{
    const marrow_model *donor = graft->donor;
    if (bone == MR_NONE)
        return glms_mat4_mul(graft->world_from_donor,
                             mr_transform_matrix(&donor->submodels[submodel].transform));
    if (graft->is_hung && graft->is_hung[bone])
        return graft->hung_homes[bone];
    const int anchor = graft->anchors[bone];
    mat4s matrix =
        glms_mat4_mul(graft->world_from_donor, graft->donor_placed[bone].world_from_bone);
    return anchor == MR_NONE ? matrix : glms_mat4_mul(graft->unposings[anchor], matrix);
}

mat4s mr_donor_bone_from_bind(const mr_graft *graft, const mr_set *set, int entry)
{
    return set->inverse_binds ? set->inverse_binds[entry]
                              : graft->donor_rest->bone_from_bind[set->bones[entry]];
}

/* False if the original lacks that joint. */
static bool pair_joint(const mr_graft *graft, const mr_set *set, int entry, pair *both)
{
    const int partner = graft->bone_partners[set->bones[entry]];
    const mat4s inverse = mr_donor_bone_from_bind(graft, set, entry);
    mat4s bind_from_bone;
    if (partner == MR_NONE || partner >= graft->original->bone_count ||
        !mr_invert(&inverse, &bind_from_bone))
        return false;
    *both = (pair){mr_column(&bind_from_bone, 3), mr_column(&graft->homes[partner], 3)};
    return true;
}

static int depth_of(const marrow_model *model, int bone, int most)
{
    int depth = 0;
    for (; bone != MR_NONE && depth < most; bone = model->bones[bone].parent)
        depth++;
    return depth;
}

static float total_miss(const evidence *joints, const mat4s *matrix)
{
    float sum = 0;
    for (const pair *at = joints->pairs; at < joints->pairs + joints->count; at++)
        sum += glms_vec3_distance(mr_transform_point(matrix, at->given), at->wanted);
    return sum;
}

/* The topmost joint is the least likely to be posed. If it is, the joints' bind pose decides. */
mat4s mr_place_skin(const mr_graft *graft, const mr_set *set, mr_roll *strays)
{
    evidence joints = {.reach = BONE_REACH * graft->size};
    int top = 0, least = MOST_SAMPLES;
    pair both;
    for (int entry = 0; entry < set->bone_count; entry++) {
        if (!pair_joint(graft, set, entry, &both))
            continue;
        add_pair(&joints, both.given, both.wanted);
        const int depth = depth_of(graft->donor, set->bones[entry], least);
        top = depth < least ? entry : top;
        least = depth;
    }
    mat4s best = glms_mat4_mul(mr_place_on_bone(graft, set->bones[top], 0),
                               mr_donor_bone_from_bind(graft, set, top)),
          fitted;
    int most = MR_MAX(count_carried(&joints, &best), MR_MAX(joints.count / 2, 2));
    for (int first = 0; first < joints.count && most < joints.count;
         first += joints.count / MOST_TRIANGLES_OF_BONES + 1) {
        const int carried =
            fit_triangle(&joints, first, &fitted) ? count_carried(&joints, &fitted) : 0;
        best = carried > most ? fitted : best;
        most = MR_MAX(carried, most);
    }
    /* The rounding of one joint's angles grows along the limbs, and a wide triangle has less. */
    if (fit_triangle(&joints, 0, &fitted) && count_carried(&joints, &fitted) == joints.count &&
        2 * total_miss(&joints, &fitted) < total_miss(&joints, &best))
        best = fitted;
    for (int entry = 0; entry < set->bone_count; entry++)
        if (pair_joint(graft, set, entry, &both) && !carries(&joints, &best, both))
            mr_add_to_roll(strays, graft->donor->bones[set->bones[entry]].name);
    return best;
}
