/* Each corner of a triangle needs a like one at the same place in the other model. So it does not
 * matter how vertices are shared, or where a polygon has been cut into triangles. */
#include "report/comparison.h"
#include "report/snapshot.h"

/* Where more corners than this meet, one that finds no like among so many is passed over. */
enum { MOST_CORNERS_TRIED = 4096 };

/* The ways in which two corners can differ. The placement of each map follows. */
enum { WINDING, LINE, NORMAL, COLOR, VARIANTS, UV_SET, PLACEMENT = UV_SET + MR_UV_SETS };
enum { TRAITS = PLACEMENT + MR_DRAWN_MAPS };

typedef struct {
    marrow_shape shape;
    const mr_pbr *surface; /* NULL if both models are the console's */
    unsigned maps;         /* a bit for each that shows */
    uint64_t variants;     /* a digest of the materials that they give it */
} posed_mesh;

typedef struct {
    int mesh;
    uint32_t vertex, other_end; /* a line's; otherwise the same vertex */
    vec3s front;                /* zero for a sliver, a line or a point */
    int next;                   /* in its bucket */
} corner;

typedef struct {
    posed_mesh *meshes;
    corner *corners;
    int count, *buckets;
    size_t bucket_count;
    float (*matrices)[MR_DRAWN_MAPS][2][3]; /* for each material */
} surface;

typedef struct {
    const mr_comparison *comparison;
    mr_arena *arena;
    const char *when;
    surface sides[2];
    double reach;   /* within which two corners are at the same place */
    float slack;    /* on the other values: 1, unless the tolerance is wide */
    unsigned noted; /* a bit for each trait */
} matcher;

static uint64_t digest(uint64_t sum, const char *text)
{
    return mr_digest(sum, text, strlen(text) + 1);
}

static uint64_t digest_variants(const marrow_model *model, const mr_mesh *mesh)
{
    uint64_t sum = 0;
    for (const mr_variant_choice *choice = mesh->choices;
         choice < mesh->choices + mesh->choice_count; choice++)
        if (choice->material != mesh->material)
            sum += digest(digest(0xCBF29CE484222325, model->variants[choice->variant]),
                          model->materials[choice->material].name);
    return sum;
}

static vec3s vector_at(const float *numbers, uint32_t vertex)
{
    numbers += 3 * (size_t)vertex;
    return mr_vec3(numbers[0], numbers[1], numbers[2]);
}

static vec3s place_of(const surface *side, const corner *own)
{
    return vector_at(side->meshes[own->mesh].shape.posed_positions, own->vertex);
}

/* A triangle that is hardly wider than the reach could be turned over within it. */
static vec3s front_of(const matcher *state, const marrow_shape *shape, const uint32_t *indices)
{
    if (shape->corners < 3)
        return glms_vec3_zero();
    vec3s origin = vector_at(shape->posed_positions, indices[0]),
          a = glms_vec3_sub(vector_at(shape->posed_positions, indices[1]), origin),
          b = glms_vec3_sub(vector_at(shape->posed_positions, indices[2]), origin),
          front = glms_vec3_cross(a, b);
    float area = glms_vec3_norm(front);
    return area > 2 * state->reach * fmaxf(glms_vec3_norm(a), glms_vec3_norm(b)) && isfinite(area)
               ? glms_vec3_divs(front, area)
               : glms_vec3_zero();
}

static void gather_corners(matcher *state, int side, const marrow_pose *pose, int mesh)
{
    surface *own = &state->sides[side];
    const mr_shape *shape = &pose->model->shapes[pose->model->meshes[mesh].shape];
    const marrow_shape *shown = &own->meshes[mesh].shape;
    const uint32_t *indices = shown->indices;
    const bool shows_backs = pose->model->materials[shown->material].culling == MR_CULL_FRONT;
    for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++) {
        bool turns =
            shows_backs != (pose->model->conventions.mirrors_keep_front &&
                            mr_set_is_mirrored(pose, state->comparison->placed[side], shape, set));
        for (mr_triangle_walk walk = {.set = set}; mr_next_triangle(&walk);
             indices += shown->corners) {
            vec3s front = glms_vec3_scale(front_of(state, shown, indices), turns ? -1 : 1);
            bool is_hidden = false;
            for (int at = 0; at < shown->corners; at++)
                is_hidden |= mr_vertex_is_hidden(pose, shape->vertices, set, walk.corners[at]);
            for (int at = 0; !is_hidden && at < shown->corners; at++)
                if (MR_APPEND(state->arena, own->corners, own->count))
                    own->corners[own->count - 1] =
                        (corner){mesh, indices[at], indices[shown->corners == 2 ? !at : at], front};
        }
    }
}

static void gather_mesh(matcher *state, int side, const marrow_pose *pose, int index)
{
    const mr_comparison *self = state->comparison;
    const mr_mesh *mesh = &pose->model->meshes[index];
    posed_mesh *own = &state->sides[side].meshes[index];
    *own = (posed_mesh){mr_show_mesh(state->arena, pose, self->placed[side], index),
                        self->surfaces[side] ? &self->surfaces[side][mesh->material] : NULL,
                        .variants = digest_variants(pose->model, mesh)};
    for (mr_map_role role = 0; own->surface && role < MR_DRAWN_MAPS; role++)
        own->maps |= (unsigned)mr_map_shows(own->surface, role) << role;
    if (mr_arena_state(state->arena) == MR_MEMORY_FINE && own->shape.posed_positions)
        gather_corners(state, side, pose, index);
}

static int64_t cell_at(const matcher *state, double coordinate)
{
    double cell = floor(coordinate / (8 * state->reach));
    return fabs(cell) < 1e15 ? (int64_t)cell : 0;
}

static size_t bucket_of(const surface *side, const int64_t cell[3])
{
    uint64_t sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum = (sum + (uint64_t)cell[axis]) * 0x9E3779B97F4A7C15;
    return (size_t)(sum >> 24) % side->bucket_count;
}

static void gather(matcher *state, int side, const marrow_pose *pose)
{
    const mr_comparison *self = state->comparison;
    const marrow_model *model = pose->model;
    surface *own = &state->sides[side];
    own->meshes = MR_NEW(state->arena, posed_mesh, model->mesh_count);
    own->matrices = mr_alloc(state->arena, (size_t)model->material_count, sizeof *own->matrices);
    for (int at = 0; own->matrices && self->surfaces[side] && at < model->material_count; at++)
        for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++)
            mr_texture_matrix(&self->surfaces[side][at].maps[role].coordinator,
                              own->matrices[at][role]);
    for (int at = 0; at < model->mesh_count && mr_arena_state(state->arena) == MR_MEMORY_FINE; at++)
        if (mr_mesh_is_shown(pose, at))
            gather_mesh(state, side, pose, at);
}

/* False if memory is short. */
static bool fill_buckets(const matcher *state, surface *own)
{
    own->bucket_count = (size_t)own->count + 1;
    own->buckets = MR_NEW(state->arena, int, own->bucket_count);
    for (size_t at = 0; own->buckets && at < own->bucket_count; at++)
        own->buckets[at] = MR_NONE;
    for (int at = 0; own->buckets && at < own->count; at++) {
        vec3s place = place_of(own, &own->corners[at]);
        int *first = &own->buckets[bucket_of(own, (const int64_t[]){cell_at(state, place.x),
                                                                    cell_at(state, place.y),
                                                                    cell_at(state, place.z)})];
        own->corners[at].next = *first;
        *first = at;
    }
    return own->buckets != NULL;
}

/* One corner, with all that is needed to read its values. */
typedef struct {
    const corner *at;
    const posed_mesh *mesh;
    float (*matrices)[2][3];
} sighting;

static sighting sight(const surface *side, int index)
{
    const posed_mesh *mesh = &side->meshes[side->corners[index].mesh];
    return (sighting){&side->corners[index], mesh, side->matrices[mesh->shape.material]};
}

static bool is_zero(vec3s vector)
{
    return !(glms_vec3_norm2(vector) > 0);
}

/* A surface without normals is flat. Those of the console are often stored in bytes. */
static bool normals_differ(const matcher *state, const sighting pair[2])
{
    vec3s normals[2];
    for (int side = 0; side < 2; side++) {
        const float *stored = pair[side].mesh->shape.posed_normals;
        normals[side] = stored ? vector_at(stored, pair[side].at->vertex) : pair[side].at->front;
    }
    return (pair[0].mesh->shape.posed_normals || pair[1].mesh->shape.posed_normals) &&
           !is_zero(normals[0]) && !is_zero(normals[1]) &&
           glms_vec3_distance(normals[0], normals[1]) > 0.02F * state->slack;
}

static bool colors_differ(const matcher *state, const sighting pair[2])
{
    vec4s colors[2];
    for (int side = 0; side < 2; side++) {
        const posed_mesh *mesh = pair[side].mesh;
        colors[side] = glms_vec4_one();
        if (mesh->shape.colors && (!mesh->surface || mesh->surface->vertex_colors))
            memcpy(colors[side].raw, mesh->shape.colors + 4 * (size_t)pair[side].at->vertex,
                   sizeof colors[side].raw);
        if (mesh->surface && mesh->surface->alpha_mode == MR_ALPHA_OPAQUE)
            colors[side].w = 1;
    }
    return glms_vec4_max(glms_vec4_abs(glms_vec4_sub(colors[0], colors[1]))) >
           MR_ONE_LEVEL * state->slack;
}

static vec2s uv_of(const sighting *own, int set)
{
    const float *uvs = set < MR_UV_SETS ? own->mesh->shape.uvs[set] : NULL;
    size_t first = 2 * (size_t)own->at->vertex;
    return uvs ? (vec2s){{uvs[first], uvs[first + 1]}} : (vec2s){0};
}

static bool uvs_differ(const matcher *state, vec2s a, vec2s b)
{
    return fabsf(a.x - b.x) + fabsf(a.y - b.y) >
           5e-4F * state->slack * fmaxf(fabsf(a.x) + fabsf(a.y), 1);
}

static vec2s place_on_map(const sighting *own, mr_map_role role)
{
    vec2s uv = uv_of(own, own->mesh->surface->maps[role].coordinator.uv_set);
    float(*m)[3] = own->matrices[role];
    return (vec2s){
        {m[0][0] * uv.x + m[0][1] * uv.y + m[0][2], m[1][0] * uv.x + m[1][1] * uv.y + m[1][2]}};
}

static bool is_placed(float m[2][3])
{
    return m[0][0] != 1 || m[0][1] != 0 || m[0][2] != 0 || m[1][0] != 0 || m[1][1] != 1 ||
           m[1][2] != 0;
}

/* A format may bake a map's placement into a further UV set, and number the sets anew. So a set
 * that a map uses is compared as it lies on the map, and the others only if no such thing was done.
 */
static unsigned mappings_that_differ(const matcher *state, const sighting pair[2])
{
    const posed_mesh *a = pair[0].mesh, *b = pair[1].mesh;
    unsigned traits = 0, settled_sets = 0;
    for (mr_map_role role = 0; (a->maps & b->maps) >> role; role++) {
        if (!((a->maps & b->maps) >> role & 1))
            continue;
        const mr_coordinator *first = &a->surface->maps[role].coordinator,
                             *second = &b->surface->maps[role].coordinator;
        bool is_rebaked = first->uv_set != second->uv_set ||
                          is_placed(pair[0].matrices[role]) != is_placed(pair[1].matrices[role]);
        settled_sets |= is_rebaked ? ~0U : 1U << first->uv_set;
        if (uvs_differ(state, place_on_map(&pair[0], role), place_on_map(&pair[1], role)))
            traits |= 1U << (PLACEMENT + role);
    }
    for (int set = 0; set < MR_UV_SETS; set++)
        if (!(settled_sets >> set & 1) &&
            uvs_differ(state, uv_of(&pair[0], set), uv_of(&pair[1], set)))
            traits |= 1U << (UV_SET + set);
    return traits;
}

static bool lines_differ(const matcher *state, const sighting pair[2])
{
    const marrow_shape *a = &pair[0].mesh->shape, *b = &pair[1].mesh->shape;
    return a->corners != b->corners ||
           (a->corners == 2 &&
            glms_vec3_distance(vector_at(a->posed_positions, pair[0].at->other_end),
                               vector_at(b->posed_positions, pair[1].at->other_end)) >
                state->reach);
}

/* The halves of a polygon that is cut another way may lean a good deal. */
static unsigned traits_that_differ(const matcher *state, const sighting pair[2])
{
    bool faces_away = !is_zero(pair[0].at->front) && !is_zero(pair[1].at->front) &&
                      glms_vec3_dot(pair[0].at->front, pair[1].at->front) < 0.5F;
    return ((unsigned)faces_away << WINDING | (unsigned)lines_differ(state, pair) << LINE |
            (unsigned)normals_differ(state, pair) << NORMAL |
            (unsigned)colors_differ(state, pair) << COLOR |
            (unsigned)(pair[0].mesh->variants != pair[1].mesh->variants) << VARIANTS |
            mappings_that_differ(state, pair)) &
           ~state->noted;
}

/* How far from alike. A corner of a face that is turned away is the least likely to be meant. */
static int unlikeness(unsigned traits)
{
    return __builtin_popcount(traits) + (traits >> WINDING & 1 ? TRAITS : 0);
}

/* The traits in which the likest corner there differs. */
static unsigned match(const matcher *state, int side, int index)
{
    const surface *other = &state->sides[!side];
    sighting pair[2];
    pair[0] = sight(&state->sides[side], index);
    const vec3s place = place_of(&state->sides[side], pair[0].at);
    unsigned best = 0;
    for (int way = 0, tried = 0; way < 8; way++) {
        int64_t cell[3];
        bool is_new = true;
        for (int axis = 0; axis < 3; axis++) {
            cell[axis] = cell_at(state, place.raw[axis] - state->reach) + (way >> axis & 1);
            is_new &= cell[axis] <= cell_at(state, place.raw[axis] + state->reach);
        }
        for (int at = is_new ? other->buckets[bucket_of(other, cell)] : MR_NONE; at != MR_NONE;
             at = other->corners[at].next) {
            if (++tried > MOST_CORNERS_TRIED)
                return 0;
            if (glms_vec3_distance(place, place_of(other, &other->corners[at])) > state->reach)
                continue;
            pair[1] = sight(other, at);
            unsigned traits = traits_that_differ(state, pair);
            if (!traits)
                return 0;
            best = !best || unlikeness(traits) < unlikeness(best) ? traits : best;
        }
    }
    return best;
}

/* Most files keep the order of their triangles, which spares the search. */
static bool has_twin(const matcher *state, int index)
{
    const surface *sides = state->sides;
    return index < sides[0].count && index < sides[1].count &&
           glms_vec3_distance(place_of(&sides[0], &sides[0].corners[index]),
                              place_of(&sides[1], &sides[1].corners[index])) <= state->reach &&
           !traits_that_differ(
               state, (const sighting[]){sight(&sides[0], index), sight(&sides[1], index)});
}

static void note(const matcher *state, int trait, vec3s place)
{
    static const char *const texts[PLACEMENT] = {"triangles face another way",
                                                 "lines or points join the vertices otherwise",
                                                 "the normals differ",
                                                 "the vertex colours differ",
                                                 "variants give other materials",
                                                 "UV set 0 differs",
                                                 "UV set 1 differs",
                                                 "UV set 2 differs"};
    bool is_map = trait >= PLACEMENT;
    mr_note_change(state->comparison->result, trait == VARIANTS ? MR_IN_MATERIALS : MR_IN_GEOMETRY,
                   "%s%s%s%s, as at (%s, %s, %s)", state->when,
                   is_map ? "the UVs or the transform of the " : "",
                   is_map ? mr_map_role_name((mr_map_role)(trait - PLACEMENT)) : texts[trait],
                   is_map ? " map differ" : "", mr_format_rounded(place.x).text,
                   mr_format_rounded(place.y).text, mr_format_rounded(place.z).text);
}

/* A twin that is found from the first side is not sought again from the second. */
static void match_side(matcher *state, int side, bool *is_twin)
{
    const surface *own = &state->sides[side];
    surface *other = &state->sides[!side];
    for (int at = 0; at < own->count; at++) {
        is_twin[at] = is_twin[at] || has_twin(state, at);
        if (is_twin[at])
            continue;
        if (!other->buckets && !fill_buckets(state, other))
            return;
        const unsigned traits = match(state, side, at);
        for (int trait = 0; traits >> trait; trait++)
            if (traits >> trait & 1)
                note(state, trait, place_of(own, &own->corners[at]));
        state->noted |= traits;
    }
}

void mr_compare_corners(const mr_comparison *self, const marrow_pose *const poses[2], double gap,
                        const char *when)
{
    const marrow_difference *result = self->result;
    matcher state = {self, mr_arena_new(self->memory_limit), when,
                     .reach = fmax(gap * 1.01 + 2e-6 * result->diagonal, 1e-30),
                     .slack = (float)fmax(result->tolerance / 1e-3, 1)};
    if (!state.arena) {
        mr_arena_fail(self->arena, MR_MEMORY_EXHAUSTED);
        return;
    }
    for (int side = 0; side < 2; side++)
        gather(&state, side, poses[side]);
    bool *is_twin = MR_NEW(state.arena, bool, MR_MAX(state.sides[0].count, state.sides[1].count));
    for (int side = 0; side < 2 && mr_arena_state(state.arena) == MR_MEMORY_FINE; side++)
        match_side(&state, side, is_twin);
    mr_pass_on_failure(state.arena, self->arena);
    mr_arena_free(state.arena);
}
