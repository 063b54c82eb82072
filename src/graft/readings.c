/* Reads the donor's values in the original's terms. An export renumbers UV sets and bakes matrices
 * into them, so the reading is the one under which most values are as they were. */
#include "convert/fit.h"
#include "graft/graft.h"

/* What rounding may do. Blender keeps a normal as two angles. */
#define NORMAL_SLACK 0.02F
#define UV_SLACK 2e-5F

enum { BASE_MAP_SET = MR_UV_SETS, MOST_VOTERS = 256 };

typedef struct {
    mr_graft *graft;
    int mesh;
    const mr_graft_face *faces, *end;
    const mr_material *material;
    const mr_vertices *former;        /* NULL for a new mesh */
    mr_places former_uvs[MR_UV_SETS]; /* once they are needed */
    mr_reading reading;
} surveyor;

/* ---- Reading a value ---- */

static mat3s matrix_of(const mr_coordinator *coordinator)
{
    float m[2][3];
    mr_texture_matrix(coordinator, m);
    return (mat3s){.raw = {{m[0][0], m[1][0], 0}, {m[0][1], m[1][1], 0}, {m[0][2], m[1][2], 1}}};
}

/* The donor's attribute that holds one of the result's; MR_USAGE_COUNT if it has none. */
static mr_usage holder_of(const mr_reading *reading, mr_corner given, mr_usage usage)
{
    mr_usage holder = usage == MR_VERTEX_COLOR && given.piece->is_shuffled ? MR_USAGE_COUNT : usage;
    if (usage >= MR_UV0 && usage <= MR_UV2) {
        const mr_pbr_texture *map = given.piece->base_map;
        const int set = reading->uvs[usage - MR_UV0].set;
        holder = set == BASE_MAP_SET ? MR_UV0 + (mr_usage)(map ? map->coordinator.uv_set : 0)
                 : set == MR_NONE    ? MR_USAGE_COUNT
                                     : MR_UV0 + (mr_usage)set;
    }
    return holder < MR_USAGE_COUNT && !(reading->lost & MR_WITH(usage)) &&
                   mr_corner_has(given, holder)
               ? holder
               : MR_USAGE_COUNT;
}

bool mr_is_given(const mr_reading *reading, mr_corner given, mr_usage usage)
{
    return holder_of(reading, given, usage) != MR_USAGE_COUNT;
}

vec4s mr_given_value(const mr_reading *reading, mr_corner given, mr_usage usage)
{
    vec4s value = mr_corner_value(given, holder_of(reading, given, usage));
    for (int at = 0; usage == MR_VERTEX_COLOR && reading->colors_are_linear && at < 3; at++)
        value.raw[at] = mr_displayed_from_linear(value.raw[at]);
    if (usage < MR_UV0 || usage > MR_UV2)
        return value;
    const struct mr_uv_reading *how = &reading->uvs[usage - MR_UV0];
    vec3s uv = mr_vec3(value.x, value.y, 1);
    if (how->takes_placement && given.piece->base_map)
        uv = glms_mat3_mulv(matrix_of(&given.piece->base_map->coordinator), uv);
    uv = glms_mat3_mulv(how->from_placed, uv);
    return (vec4s){{uv.x, uv.y, 0, 1}};
}

static bool has_color_of(vec4s given, mr_corner old)
{
    const vec3s shown = glms_vec3_clamp(glms_vec3(mr_corner_value(old, MR_VERTEX_COLOR)), 0, 1);
    return glms_vec3_max(glms_vec3_abs(glms_vec3_sub(glms_vec3(given), shown))) <= MR_COLOR_SLACK;
}

bool mr_corners_agree(const mr_reading *reading, mr_corner given, mr_corner old, mr_usage usage)
{
    const vec4s value = mr_given_value(reading, given, usage);
    if (usage == MR_VERTEX_COLOR)
        return has_color_of(value, old);
    const vec3s a = glms_vec3(value), b = glms_vec3(mr_corner_value(old, usage));
    const float gap = glms_vec3_max(glms_vec3_abs(glms_vec3_sub(a, b)));
    if (usage == MR_NORMAL) /* one of no length cannot be exported */
        return gap <= NORMAL_SLACK || glms_vec3_norm2(b) == 0;
    return gap <= UV_SLACK * fmaxf(fabsf(b.x) + fabsf(b.y), 1);
}

/* ---- How the donor holds the values ---- */

/* The values that the former mesh has in one UV set, anywhere. */
static const mr_places *former_uvs(surveyor *state, mr_usage usage)
{
    mr_places *uvs = &state->former_uvs[usage - MR_UV0];
    if (!uvs->count && mr_has_attribute(state->former, usage) &&
        mr_begin_places(state->graft->scratch, uvs, (size_t)state->former->count, 4 * UV_SLACK))
        for (uint32_t at = 0; at < (uint32_t)state->former->count; at++)
            mr_take_place(uvs, glms_vec3(mr_vertex_value(state->former, usage, at)));
    return uvs;
}

/* How many corners of some faces agree with the original, as they are read now. A face that was cut
 * or copied is not known, but its old corners keep their UVs. A few may meet by chance. */
static int count_votes(surveyor *state, mr_usage usage)
{
    const mr_reading *reading = &state->reading;
    const ptrdiff_t count = state->end - state->faces;
    int votes = 0, unknown = 0, familiar = 0;
    for (ptrdiff_t index = 0; index < count; index += count / MOST_VOTERS + 1) {
        const mr_graft_face *face = &state->faces[index];
        for (int at = 0; at < 3 && mr_is_given(reading, face->given[at], usage); at++) {
            if (face->judges->piece) {
                votes += mr_corners_agree(reading, face->given[at], face->judges[at], usage);
            } else if (state->former && usage != MR_VERTEX_COLOR) {
                const mr_places *uvs = former_uvs(state, usage);
                const vec3s uv = glms_vec3(mr_given_value(reading, face->given[at], usage));
                unknown++;
                familiar += uvs->count && mr_find_place(uvs, uv) != MR_NONE;
            }
        }
    }
    return votes + (8 * familiar > unknown ? familiar : 0);
}

static const mr_coordinator *uv_coordinator(const mr_material *material, int unit)
{
    const int index = mr_coordinator_of_unit(material, unit);
    return unit < material->mapper_count && material->mappers[unit].texture.name &&
                   index < material->coordinator_count &&
                   material->coordinators[index].mapping == MR_MAP_UV &&
                   material->coordinators[index].uv_set < MR_UV_SETS
               ? &material->coordinators[index]
               : NULL;
}

static mat3s inverse_of(const mr_coordinator *coordinator)
{
    const mat3s matrix = matrix_of(coordinator);
    return fabsf(glms_mat3_det(matrix)) > 1e-12F ? glms_mat3_inv(matrix) : glms_mat3_identity();
}

/* Takes that way of reading a set if more corners then agree than `*most`. */
static bool try_uvs(surveyor *state, int set, struct mr_uv_reading way, int *most)
{
    const struct mr_uv_reading before = state->reading.uvs[set];
    state->reading.uvs[set] = way;
    const int votes = count_votes(state, MR_UV0 + (mr_usage)set);
    if (votes <= *most) {
        state->reading.uvs[set] = before;
        return false;
    }
    *most = votes;
    return true;
}

/* Whether its textures lie in any other way than as the first set does. */
static bool has_own_placements(const mr_material *material)
{
    bool has_any = false;
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        const mr_coordinator *coordinator = uv_coordinator(material, unit);
        const mat3s plain = glms_mat3_identity(),
                    own = coordinator ? matrix_of(coordinator) : plain;
        for (int column = 0; coordinator && column < 3; column++)
            has_any |=
                coordinator->uv_set != 0 || !glms_vec3_eqv(own.col[column], plain.col[column]);
    }
    return has_any;
}

/* The UVs under the base map are those that the donor's author saw, so they prevail over any copy
 * that still has the old values. An export may have baked a unit's matrix into them. Returns the
 * original's set that they stand for. */
static int read_shown_uvs(surveyor *state)
{
    struct mr_uv_reading best = {0};
    int most = -1, shown = MR_NONE;
    for (int way = 0; way < 2 * MR_TEXTURE_UNITS; way++) {
        const mr_coordinator *coordinator = uv_coordinator(state->material, way % MR_TEXTURE_UNITS);
        const bool is_placed = way < MR_TEXTURE_UNITS;
        if (!coordinator)
            continue;
        const int set = coordinator->uv_set;
        const struct mr_uv_reading before = state->reading.uvs[set],
                                   tried = {BASE_MAP_SET, is_placed,
                                            is_placed ? inverse_of(coordinator)
                                                      : glms_mat3_identity()};
        if (try_uvs(state, set, tried, &most)) {
            best = tried;
            shown = set;
        }
        state->reading.uvs[set] = before;
    }
    /* Wholly new UVs were laid out under the picture that an export shows. */
    const mr_pbr_texture *exported =
        most == 0 && has_own_placements(state->material)
            ? mr_exported_base_map(state->graft,
                                   mr_material_of_graft_mesh(state->graft, state->mesh))
            : NULL;
    if (exported && exported->coordinator.uv_set < MR_UV_SETS) {
        shown = exported->coordinator.uv_set;
        best = (struct mr_uv_reading){BASE_MAP_SET, true, inverse_of(&exported->coordinator)};
    }
    if (shown != MR_NONE)
        state->reading.uvs[shown] = best;
    return shown;
}

/* Any other set may have another number, and may be baked too where the donor has no textures. */
static void read_other_uvs(surveyor *state, int set, int taken)
{
    struct mr_uv_reading *own = &state->reading.uvs[set];
    own->set = set == taken ? MR_NONE : set;
    int most = count_votes(state, MR_UV0 + (mr_usage)set);
    for (int from = 0; from < MR_UV_SETS; from++) {
        try_uvs(state, set, (struct mr_uv_reading){from, false, glms_mat3_identity()}, &most);
        for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
            const mr_coordinator *coordinator = uv_coordinator(state->material, unit);
            if (coordinator && coordinator->uv_set == set)
                try_uvs(state, set, (struct mr_uv_reading){from, false, inverse_of(coordinator)},
                        &most);
        }
    }
}

/* Nothing need be said of colours that are as they were. */
static void remark_on_shuffle(const surveyor *state)
{
    bool is_left_out = false, is_taken = false;
    for (const mr_graft_face *face = state->faces; face < state->end; face++)
        for (int at = 0; at < 3 && mr_corner_has(face->given[at], MR_VERTEX_COLOR); at++)
            if (!face->judges->piece ||
                !has_color_of(mr_corner_value(face->given[at], MR_VERTEX_COLOR), face->judges[at]))
                *(face->given->piece->is_shuffled ? &is_left_out : &is_taken) = true;
    if (is_left_out)
        mr_remark(state->graft, state->former ? MR_RESTORED_COLORS : MR_JOINED_COLORS, state->mesh);
    if (is_taken)
        mr_remark(state->graft, MR_SHUFFLED_COLORS, state->mesh);
}

/* An export may give this colour to a mesh that has none. */
static bool is_bare_paint(const surveyor *state, vec4s color)
{
    const vec4s bare = glms_vec4_clamp(mr_paint_of_bare_vertices(state->material), 0, 1);
    return glms_vec4_distance(color, bare) < 2 * MR_COLOR_SLACK;
}

/* Blender fills the colours that an export has left out with white. */
static void read_colors(surveyor *state)
{
    bool has_color = false, has_alpha = false, is_bare = true;
    for (const mr_graft_face *face = state->faces; face < state->end; face++) {
        for (int at = 0; at < 3 && mr_corner_has(face->given[at], MR_VERTEX_COLOR); at++) {
            const vec4s color = mr_corner_value(face->given[at], MR_VERTEX_COLOR);
            has_color |= glms_vec3_min(glms_vec3(color)) < 1 - MR_COLOR_SLACK;
            has_alpha |= color.w < 1 - MR_COLOR_SLACK;
            is_bare = is_bare && is_bare_paint(state, color);
        }
    }
    state->reading.lost |= has_color || has_alpha ? 0 : MR_WITH(MR_VERTEX_COLOR);
    state->reading.lost |= has_alpha ? 0 : MR_WITH_ALPHA;
    if (state->former && !mr_has_attribute(state->former, MR_VERTEX_COLOR)) {
        if ((has_color || has_alpha) && !is_bare)
            mr_remark(state->graft, MR_DROPPED_COLORS, state->mesh);
        return;
    }
    if (state->graft->donor->origin.is_blender_3_4_gltf) {
        if (has_color || has_alpha)
            remark_on_shuffle(state);
        return;
    }
    const int as_shown = count_votes(state, MR_VERTEX_COLOR);
    state->reading.colors_are_linear = true;
    state->reading.colors_are_linear = count_votes(state, MR_VERTEX_COLOR) > as_shown;
}

/* A file without skins says nothing of a mesh that had several bones. */
static bool lacks_weights(const surveyor *state)
{
    const mr_graft *graft = state->graft;
    const mr_shape *shape = &graft->original->shapes[graft->original->meshes[state->mesh].shape];
    bool has_several = false;
    for (int at = 0; at < shape->set_count; at++)
        has_several |= mr_is_skinned(&shape->sets[at]) && shape->sets[at].bone_count > 1;
    return !graft->donor_has_skeleton || (has_several && !graft->donor_has_skins);
}

static void read_former_mesh(surveyor *state)
{
    const mr_pbr_texture *map = state->faces->given->piece->base_map;
    const int shown = map ? read_shown_uvs(state) : MR_NONE,
              taken = map && shown != MR_NONE ? map->coordinator.uv_set : MR_NONE;
    for (int set = 0; set < MR_UV_SETS; set++)
        if (set != shown && mr_has_attribute(state->former, MR_UV0 + (mr_usage)set))
            read_other_uvs(state, set, taken);
    if (state->graft->is_baked[mr_material_of_graft_mesh(state->graft, state->mesh)])
        state->reading.lost |= MR_WITH(MR_UV0) | MR_WITH(MR_UV1) | MR_WITH(MR_UV2) |
                               MR_WITH(MR_VERTEX_COLOR) | MR_WITH_ALPHA;
    else
        read_colors(state);
    state->reading.lost |= lacks_weights(state) ? MR_WITH(MR_BONE_WEIGHT) : 0;
    /* A tangent that is not kept is worked out anew. */
    state->reading.lost |= MR_WITH(MR_TANGENT);
}

mr_reading mr_choose_reading(mr_graft *graft, int mesh)
{
    const marrow_model *original = graft->original;
    const mr_range faces = graft->meshes[mesh].faces;
    const int material = mr_material_of_graft_mesh(graft, mesh);
    surveyor state = {graft, mesh, graft->faces + faces.first,
                      graft->faces + faces.first + faces.count, &graft->result.materials[material]};
    for (int set = 0; set < MR_UV_SETS; set++)
        state.reading.uvs[set] = (struct mr_uv_reading){set, false, glms_mat3_identity()};
    if (mesh < original->mesh_count) {
        state.former = original->shapes[original->meshes[mesh].shape].vertices;
        read_former_mesh(&state);
    } else {
        if (material < original->material_count)
            read_shown_uvs(&state);
        read_colors(&state);
    }
    for (int set = 0; set < MR_UV_SETS; set++)
        mr_release_places(graft->scratch, &state.former_uvs[set]);
    return state.reading;
}
