/* Reads the donor's values in the original's terms, and tells an edit from rounding. */
#include "graft/graft.h"

/* What rounding may do. Blender keeps a colour in 8 bits, and a normal as two angles. */
#define NORMAL_SLACK 0.02F
#define COLOR_SLACK (1.6F / 255)
#define UV_SLACK 2e-5F
#define WEIGHT_SLACK 0.004F

enum { BASE_MAP_SET = MR_UV_SETS, MOST_VOTERS = 256, MOST_NEIGHBOURS = 1024 };

typedef struct {
    mr_graft *graft;
    int mesh;
    mr_graft_face *faces, *end;
    const mr_material *material;
    const mr_vertices *former; /* NULL for a new mesh */
    mr_reading reading;
} comparer;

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

static bool is_given(const mr_reading *reading, mr_corner given, mr_usage usage)
{
    return holder_of(reading, given, usage) != MR_USAGE_COUNT;
}

static vec4s given_value(const mr_reading *reading, mr_corner given, mr_usage usage)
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

static vec3s flat_normal(const mr_graft_face *face)
{
    const vec3s origin = mr_corner_position(face->given[0]);
    vec3s sides[2];
    for (int at = 0; at < 2; at++)
        sides[at] =
            glms_vec3_normalize(glms_vec3_sub(mr_corner_position(face->given[at + 1]), origin));
    const vec3s normal = glms_vec3_normalize(glms_vec3_cross(sides[0], sides[1]));
    return glms_vec3_norm2(normal) > 0 ? normal : mr_vec3(0, 1, 0);
}

vec4s mr_face_value(const mr_reading *reading, const mr_graft_face *face, int corner,
                    mr_usage usage)
{
    const mr_corner given = face->given[corner], source = face->sources[corner];
    const unsigned kept = mr_corner_has(source, usage) ? face->kept[corner] : 0;
    vec4s value = usage == MR_VERTEX_COLOR ? glms_vec4_one() : glms_vec4_zero();
    if (kept & MR_WITH(usage))
        value = mr_corner_value(source, usage);
    else if (is_given(reading, given, usage))
        value = given_value(reading, given, usage);
    else if (usage == MR_NORMAL)
        value = glms_vec4(flat_normal(face), 1);
    if (usage == MR_NORMAL && face->is_back && !(kept & MR_WITH(usage)))
        value = glms_vec4_negate(value);
    if (usage == MR_VERTEX_COLOR && kept & MR_WITH_ALPHA)
        value.w = mr_corner_value(source, usage).w;
    else if (usage == MR_VERTEX_COLOR && is_given(reading, given, usage))
        value.w = mr_corner_value(given, usage).w;
    return value;
}

mr_binding mr_face_binding(const mr_graft_face *face, int corner)
{
    return mr_binding_of(face->kept[corner] & MR_WITH(MR_BONE_WEIGHT) ? face->sources[corner]
                                                                      : face->given[corner]);
}

/* ---- Comparing it ---- */

static bool agrees(const mr_reading *reading, mr_corner given, mr_corner old, mr_usage usage)
{
    const vec3s a = glms_vec3(given_value(reading, given, usage)),
                b = glms_vec3(mr_corner_value(old, usage));
    const float gap = glms_vec3_max(glms_vec3_abs(glms_vec3_sub(a, b)));
    if (usage == MR_NORMAL) /* one of no length cannot be exported */
        return gap <= NORMAL_SLACK || glms_vec3_norm2(b) == 0;
    if (usage == MR_VERTEX_COLOR)
        return glms_vec3_max(glms_vec3_abs(glms_vec3_sub(a, glms_vec3_clamp(b, 0, 1)))) <=
               COLOR_SLACK;
    return gap <= UV_SLACK * fmaxf(fabsf(b.x) + fabsf(b.y), 1);
}

static float weight_on(const mr_binding *binding, int bone)
{
    for (int at = 0; at < binding->count; at++)
        if (binding->bones[at] == bone)
            return binding->weights[at];
    return 0;
}

/* An export hangs what follows no bone from a root. */
static bool bindings_agree(const mr_graft *graft, mr_corner given, mr_corner old)
{
    const mr_binding a = mr_binding_of(given), b = mr_binding_of(old);
    if (b.bones[0] == MR_NONE)
        return a.count == 1 &&
               (a.bones[0] == MR_NONE || graft->result.bones[a.bones[0]].parent == MR_NONE);
    bool agree = true;
    for (int at = 0; at < a.count; at++)
        agree &= fabsf(a.weights[at] - weight_on(&b, a.bones[at])) <= WEIGHT_SLACK;
    for (int at = 0; at < b.count; at++)
        agree &= fabsf(b.weights[at] - weight_on(&a, b.bones[at])) <= WEIGHT_SLACK;
    return agree;
}

/* ---- How the donor holds the values ---- */

/* How many corners of some known faces agree, as they are read now. */
static int count_votes(const comparer *state, mr_usage usage)
{
    const ptrdiff_t count = state->end - state->faces;
    int votes = 0;
    for (ptrdiff_t index = 0; index < count; index += count / MOST_VOTERS + 1) {
        const mr_graft_face *face = &state->faces[index];
        for (int at = 0; face->judges->piece && at < 3; at++)
            votes += is_given(&state->reading, face->given[at], usage) &&
                     agrees(&state->reading, face->given[at], face->judges[at], usage);
    }
    return votes;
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
static bool try_uvs(comparer *state, int set, struct mr_uv_reading way, int *most)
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

/* The UVs under the base map are those that the donor's author saw, so they prevail over any copy
 * that still has the old values. An export may have baked a unit's matrix into them. Returns the
 * original's set that they stand for. */
static int read_shown_uvs(comparer *state)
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
    if (shown != MR_NONE)
        state->reading.uvs[shown] = best;
    return shown;
}

/* Any other set may have another number, and may be baked too where the donor has no textures. */
static void read_other_uvs(comparer *state, int set, int taken)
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

static bool has_color_of(mr_corner given, mr_corner old)
{
    const vec3s gap =
        glms_vec3_sub(glms_vec3(mr_corner_value(given, MR_VERTEX_COLOR)),
                      glms_vec3_clamp(glms_vec3(mr_corner_value(old, MR_VERTEX_COLOR)), 0, 1));
    return glms_vec3_max(glms_vec3_abs(gap)) <= COLOR_SLACK;
}

/* Nothing need be said of colours that are as they were. */
static void remark_on_shuffle(const comparer *state)
{
    bool is_left_out = false, is_taken = false;
    for (const mr_graft_face *face = state->faces; face < state->end; face++)
        for (int at = 0; at < 3 && mr_corner_has(face->given[at], MR_VERTEX_COLOR); at++)
            if (!face->judges->piece || !has_color_of(face->given[at], face->judges[at]))
                *(face->given->piece->is_shuffled ? &is_left_out : &is_taken) = true;
    if (is_left_out)
        mr_remark(state->graft, state->former ? MR_RESTORED_COLORS : MR_JOINED_COLORS, state->mesh);
    if (is_taken)
        mr_remark(state->graft, MR_SHUFFLED_COLORS, state->mesh);
}

/* Blender fills the colours that an export has left out with white. */
static void read_colors(comparer *state)
{
    bool has_color = false, has_alpha = false;
    for (const mr_graft_face *face = state->faces; face < state->end; face++) {
        for (int at = 0; at < 3 && mr_corner_has(face->given[at], MR_VERTEX_COLOR); at++) {
            const vec4s color = mr_corner_value(face->given[at], MR_VERTEX_COLOR);
            has_color |= glms_vec3_min(glms_vec3(color)) < 1 - COLOR_SLACK;
            has_alpha |= color.w < 1 - COLOR_SLACK;
        }
    }
    state->reading.lost |= has_color || has_alpha ? 0 : MR_WITH(MR_VERTEX_COLOR);
    state->reading.lost |= has_alpha ? 0 : MR_WITH_ALPHA;
    if (state->former && !mr_has_attribute(state->former, MR_VERTEX_COLOR)) {
        if (has_color || has_alpha)
            mr_remark(state->graft, MR_DROPPED_COLORS, state->mesh);
        return;
    }
    if (state->graft->donor->origin.may_shuffle_colors) {
        if (has_color || has_alpha)
            remark_on_shuffle(state);
        return;
    }
    const int as_shown = count_votes(state, MR_VERTEX_COLOR);
    state->reading.colors_are_linear = true;
    state->reading.colors_are_linear = count_votes(state, MR_VERTEX_COLOR) > as_shown;
}

/* A file without skins says nothing of a mesh that had several bones. */
static bool lacks_weights(const comparer *state)
{
    const mr_graft *graft = state->graft;
    const mr_shape *shape = &graft->original->shapes[graft->original->meshes[state->mesh].shape];
    bool has_several = false;
    for (int at = 0; at < shape->set_count; at++)
        has_several |= mr_is_skinned(&shape->sets[at]) && shape->sets[at].bone_count > 1;
    return !graft->donor_has_skeleton || (has_several && !graft->donor_has_skins);
}

static void choose_reading(comparer *state)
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

/* ---- What each corner keeps ---- */

static unsigned kept_by_match(const comparer *state, mr_corner given, mr_corner old)
{
    const mr_reading *reading = &state->reading;
    unsigned kept = ~0U;
    for (mr_usage usage = MR_NORMAL; usage < MR_CONSOLE_USAGES; usage++)
        if (usage != MR_BONE_INDEX && usage != MR_BONE_WEIGHT && mr_corner_has(old, usage) &&
            is_given(reading, given, usage) && !agrees(reading, given, old, usage))
            kept &= ~MR_WITH(usage);
    kept |= state->graft->donor_was_frozen ? MR_WITH(MR_NORMAL) : 0;
    if (mr_corner_has(old, MR_VERTEX_COLOR) && is_given(reading, given, MR_VERTEX_COLOR) &&
        !(reading->lost & MR_WITH_ALPHA) &&
        fabsf(mr_corner_value(given, MR_VERTEX_COLOR).w - mr_corner_value(old, MR_VERTEX_COLOR).w) >
            COLOR_SLACK)
        kept &= ~MR_WITH_ALPHA;
    if (!(reading->lost & MR_WITH(MR_BONE_WEIGHT)) && !given.piece->is_loose &&
        !bindings_agree(state->graft, given, old))
        kept &= ~MR_WITH(MR_BONE_WEIGHT);
    const unsigned frame = MR_WITH(MR_NORMAL) | MR_WITH(MR_UV0);
    return (kept & frame) == frame ? kept : kept & ~MR_WITH(MR_TANGENT);
}

/* The original's vertices of one mesh. */
typedef struct {
    mr_map by_place;
    mr_corner *corners;
    int count;
    unsigned varying; /* the bits of `kept` in which they differ from one another */
} neighbours;

static neighbours list_neighbours(const comparer *state)
{
    const mr_graft *graft = state->graft;
    const mr_range pieces = graft->meshes[state->mesh].pieces;
    neighbours list = {0};
    for (int at = pieces.first; at < pieces.first + pieces.count; at++) {
        const mr_graft_piece *piece = &graft->old.pieces[at];
        for (int vertex = 0; vertex < piece->part.vertices.count &&
                             MR_APPEND(graft->scratch, list.corners, list.count);
             vertex++) {
            const mr_corner own = list.corners[list.count - 1] =
                (mr_corner){piece, (uint32_t)vertex};
            mr_map_put(graft->scratch, &list.by_place, &piece->places[vertex], sizeof(int),
                       list.count - 1);
            for (mr_usage usage = MR_VERTEX_COLOR; usage < MR_CONSOLE_USAGES; usage++)
                if (!glms_vec3_eqv(glms_vec3(mr_corner_value(own, usage)),
                                   glms_vec3(mr_corner_value(*list.corners, usage))))
                    list.varying |= MR_WITH(usage);
            if (mr_corner_value(own, MR_VERTEX_COLOR).w !=
                mr_corner_value(*list.corners, MR_VERTEX_COLOR).w)
                list.varying |= MR_WITH_ALPHA;
            if (!bindings_agree(graft, own, *list.corners))
                list.varying |= MR_WITH(MR_BONE_WEIGHT);
        }
    }
    return list;
}

/* Of a large mesh only some vertices are tried, so that the time stays in step with the faces. */
static mr_corner nearest_to(const neighbours *list, vec3s point)
{
    mr_corner nearest = *list->corners;
    float least = INFINITY;
    for (int at = 0; at < list->count; at += list->count / MOST_NEIGHBOURS + 1) {
        const float gap = glms_vec3_distance2(point, mr_corner_position(list->corners[at]));
        nearest = gap < least ? list->corners[at] : nearest;
        least = fminf(gap, least);
    }
    return nearest;
}

/* A corner without a match borrows only what the donor lacks. */
static void borrow(const comparer *state, const neighbours *list, mr_graft_face *face, int corner)
{
    const mr_corner given = face->given[corner];
    unsigned lacking = state->reading.lost & (MR_WITH_ALPHA | MR_WITH(MR_BONE_WEIGHT));
    for (mr_usage usage = MR_VERTEX_COLOR; usage < MR_CONSOLE_USAGES; usage++)
        if (usage != MR_BONE_INDEX && usage != MR_BONE_WEIGHT &&
            !is_given(&state->reading, given, usage))
            lacking |= MR_WITH(usage) | (usage == MR_VERTEX_COLOR ? MR_WITH_ALPHA : 0);
    if (face->is_moved) {
        face->kept[corner] = lacking;
        return;
    }
    const int there = mr_map_get(&list->by_place, &given.piece->places[given.vertex], sizeof(int));
    const unsigned guessed = there == MR_NONE ? lacking & list->varying : 0;
    face->kept[corner] = lacking | (there == MR_NONE ? 0 : MR_WITH(MR_POSITION));
    face->sources[corner] = there != MR_NONE ? list->corners[there]
                            : guessed        ? nearest_to(list, mr_corner_position(given))
                                             : *list->corners;
    if (guessed & MR_WITH(MR_BONE_WEIGHT))
        mr_remark(state->graft, MR_GUESSED_WEIGHTS, state->mesh);
    if (guessed & ~MR_WITH(MR_BONE_WEIGHT))
        mr_remark(state->graft, MR_GUESSED_VALUES, state->mesh);
}

static void decide_corners(const comparer *state)
{
    mr_graft_mesh *mesh = &state->graft->meshes[state->mesh];
    neighbours list = mesh->is_changed ? list_neighbours(state) : (neighbours){0};
    bool is_rebound = false;
    for (mr_graft_face *face = state->faces; face < state->end; face++) {
        for (int at = 0; at < 3; at++) {
            if (face->match != MR_NONE)
                face->kept[at] = kept_by_match(state, face->given[at], face->judges[at]);
            else if (list.count)
                borrow(state, &list, face, at);
            if (face->match != MR_NONE && !(face->kept[at] & MR_WITH(MR_BONE_WEIGHT)) &&
                face->given->piece->part.skinning == MR_SKIN_NONE)
                is_rebound = true;
            if (face->is_flipped)
                face->kept[at] &= ~(MR_WITH(MR_NORMAL) | MR_WITH(MR_TANGENT));
            mesh->is_changed |= face->kept[at] != ~0U;
        }
    }
    if (is_rebound)
        mr_remark(state->graft, MR_OTHER_BONE, state->mesh);
    mr_map_release(state->graft->scratch, &list.by_place);
    mr_release(state->graft->scratch, list.corners);
}

mr_reading mr_compare_faces(mr_graft *graft, int mesh)
{
    const marrow_model *original = graft->original;
    const mr_range faces = graft->meshes[mesh].faces;
    const int material = mr_material_of_graft_mesh(graft, mesh);
    comparer state = {graft, mesh, graft->faces + faces.first,
                      graft->faces + faces.first + faces.count, &graft->result.materials[material]};
    for (int set = 0; set < MR_UV_SETS; set++)
        state.reading.uvs[set] = (struct mr_uv_reading){set, false, glms_mat3_identity()};
    if (mesh < original->mesh_count) {
        state.former = original->shapes[original->meshes[mesh].shape].vertices;
        choose_reading(&state);
        decide_corners(&state);
        return state.reading;
    }
    if (material < original->material_count)
        read_shown_uvs(&state);
    read_colors(&state);
    return state.reading;
}
