/* Finds each of the donor's faces among the original's, and so the mesh that it belongs to. */
#include <stdlib.h>

#include "base/sort.h"
#include "graft/graft.h"
#include "mesh/twins.h"

/* Where more of the original's faces than this lie in one place, only so many are compared. */
enum { MOST_TRIED = 16 };

typedef struct {
    struct stack_key {
        int material, places[3]; /* ascending */
    } key;
    mr_corner corners[3];
    int mesh;
    int next; /* the next without a match, of those with that key */
    /* The first with a key speaks for them all. */
    int first_free, last;
    int claimant; /* a face that matched one of them, or MR_NONE */
} old_face;

typedef struct {
    mr_graft *graft;
    old_face *faces;
    int count;
    mr_map stacks;
    int *first_mesh, *next_mesh; /* for each material, and for each mesh: of that material */
} matcher;

static int place_of(mr_corner corner)
{
    return corner.piece->places[corner.vertex];
}

static struct stack_key key_of(const mr_corner corners[3])
{
    const int a = place_of(corners[0]), b = place_of(corners[1]), c = place_of(corners[2]),
              low = MR_MIN(a, MR_MIN(b, c)), high = MR_MAX(a, MR_MAX(b, c));
    return (struct stack_key){corners->piece->material, {low, a ^ b ^ c ^ low ^ high, high}};
}

static bool has_area(const struct stack_key *key)
{
    return key->places[0] != key->places[1] && key->places[1] != key->places[2];
}

static void take_corners(const mr_graft_piece *piece, int first, mr_corner corners[3])
{
    for (int at = 0; at < 3; at++)
        corners[at] = (mr_corner){piece, piece->part.indices[first + at]};
}

static size_t count_faces(const mr_graft_pieces *list)
{
    size_t count = 0;
    for (int at = 0; at < list->count; at++)
        count += (size_t)list->pieces[at].part.index_count / 3;
    return count;
}

static void stack_old_faces(matcher *state)
{
    mr_graft *graft = state->graft;
    state->faces = MR_NEW(graft->scratch, old_face, count_faces(&graft->old));
    for (int index = 0; state->faces && index < graft->old.count; index++) {
        const mr_graft_piece *piece = &graft->old.pieces[index];
        for (int first = 0; first < piece->part.index_count; first += 3) {
            const int at = state->count++;
            old_face *face = &state->faces[at];
            *face = (old_face){
                .mesh = (int)(piece->mesh - graft->original->meshes), MR_NONE, at, at, MR_NONE};
            take_corners(piece, first, face->corners);
            face->key = key_of(face->corners);
            graft->meshes[face->mesh].vacancies += has_area(&face->key);
            const int head = mr_map_get(&state->stacks, &face->key, sizeof face->key);
            if (head == MR_NONE)
                mr_map_put(graft->scratch, &state->stacks, &face->key, sizeof face->key, at);
            else
                state->faces[head].last = state->faces[state->faces[head].last].next = at;
        }
    }
}

/* ---- Faces that the original has ---- */

static bool have_same_bone(mr_corner a, mr_corner b)
{
    return mr_binding_of(a).bones[0] == mr_binding_of(b).bones[0];
}

static float unlikeness(mr_corner given, mr_corner old)
{
    if (place_of(given) != place_of(old))
        return INFINITY;
    float sum = have_same_bone(given, old) ? 0 : 4;
    for (mr_usage usage = MR_NORMAL; usage <= MR_UV0; usage++)
        if (usage != MR_TANGENT && mr_corner_has(given, usage) && mr_corner_has(old, usage))
            sum += fminf(
                glms_vec4_distance(mr_corner_value(given, usage), mr_corner_value(old, usage)),
                0.25F);
    return sum;
}

/* Three ways keep the winding, and three reverse it. Returns the cost of the best. */
static float align(const mr_corner given[3], const mr_corner old[3], mr_corner aligned[3],
                   bool *is_reversed)
{
    float least = INFINITY;
    for (int way = 0; way < 6; way++) {
        mr_corner turned[3];
        float cost = way < 3 ? 0 : 3;
        for (int at = 0; at < 3; at++) {
            turned[at] = old[(way < 3 ? way + at : way - at) % 3];
            cost += isinf(cost) ? 0 : unlikeness(given[at], turned[at]);
        }
        if (cost < least) {
            least = cost;
            memcpy(aligned, turned, sizeof turned);
            *is_reversed = way >= 3;
        }
    }
    return least;
}

static bool is_shown(const matcher *state, int mesh)
{
    return !state->graft->meshes[mesh].is_hidden;
}

static void take_match(matcher *state, mr_graft_face *face, int match)
{
    face->match = face->rank = match;
    face->mesh = state->faces[match].mesh;
    state->graft->meshes[face->mesh].vacancies -= has_area(&state->faces[match].key);
}

static void find_match(matcher *state, int index)
{
    mr_graft_face *face = &state->graft->faces[index];
    const struct stack_key key = key_of(face->given);
    const int head = mr_map_get(&state->stacks, &key, sizeof key);
    if (head == MR_NONE)
        return;
    int *link = &state->faces[head].first_free, *best = NULL;
    float least = INFINITY;
    for (int tried = 0; *link != MR_NONE && tried < MOST_TRIED;
         tried++, link = &state->faces[*link].next) {
        const old_face *old = &state->faces[*link];
        mr_corner aligned[3];
        bool is_reversed = false;
        const float cost = align(face->given, old->corners, aligned, &is_reversed) +
                           (is_shown(state, old->mesh) ? 0 : 0.01F);
        if (cost < least) {
            least = cost;
            best = link;
            memcpy(face->sources, aligned, sizeof aligned);
            face->is_flipped = is_reversed && has_area(&key);
        }
    }
    if (!best)
        return;
    memcpy(face->judges, face->sources, sizeof face->judges);
    take_match(state, face, *best);
    *best = state->faces[*best].next;
    state->faces[head].claimant = index;
}

static mr_graft_face *add_face(mr_graft *graft, mr_graft_face face)
{
    mr_graft_face *added = MR_APPEND(graft->scratch, graft->faces, graft->face_count);
    if (added)
        *added = face;
    return added;
}

/* An export merges faces that lie back to back, and Blender drops any that repeats another. Each
 * comes back, and shares whatever was done to the face that stood for it. */
static void restore_doubles(matcher *state, int head)
{
    mr_graft *graft = state->graft;
    const int claimant = state->faces[head].claimant;
    for (int at = claimant == MR_NONE ? MR_NONE : state->faces[head].first_free; at != MR_NONE;
         at = state->faces[at].next) {
        const old_face *old = &state->faces[at];
        mr_graft_face face = graft->faces[claimant];
        align(face.judges, old->corners, face.sources, &face.is_back);
        if (!have_same_bone(face.judges[0], face.sources[0]) ||
            (old->mesh != face.mesh && !(face.is_back && is_shown(state, old->mesh))))
            continue;
        take_match(state, &face, at);
        add_face(graft, face);
    }
}

/* ---- Other faces ---- */

static bool follows_bone(const mr_graft *graft, int mesh, int bone)
{
    const mr_range pieces = graft->meshes[mesh].pieces;
    for (int at = pieces.first; at < pieces.first + pieces.count; at++) {
        const mr_part *part = &graft->old.pieces[at].part;
        for (int entry = 0; entry < part->bone_count; entry++)
            if (part->bones[entry] == bone)
                return true;
    }
    return false;
}

static bool bears_name(const mr_graft_piece *piece, const mr_mesh *mesh)
{
    const size_t length = strlen(mesh->node_name);
    return length && mr_starts_with(piece->mesh->node_name, mesh->node_name) &&
           (!piece->mesh->node_name[length] || strchr("._", piece->mesh->node_name[length]));
}

/* Among its material's: one on that bone that has lost faces, and so probably these. */
static int choose_mesh(const matcher *state, const mr_graft_face *face)
{
    const mr_graft *graft = state->graft;
    const mr_graft_piece *piece = face->given->piece;
    const int bone = mr_binding_of(face->given[0]).bones[0];
    int best = graft->original->mesh_count + piece->material, most = -1;
    for (int mesh = state->first_mesh[piece->material]; mesh != MR_NONE;
         mesh = state->next_mesh[mesh]) {
        const int merit = 8 * is_shown(state, mesh) + 4 * follows_bone(graft, mesh, bone) +
                          2 * (graft->meshes[mesh].vacancies > 0) +
                          bears_name(piece, &graft->original->meshes[mesh]);
        best = merit > most ? mesh : best;
        most = MR_MAX(merit, most);
    }
    return best;
}

/* A face goes where one that it shares a vertex with has gone. */
static void house_faces(matcher *state, const mr_graft_piece *piece, mr_graft_face *faces)
{
    mr_graft *graft = state->graft;
    int *homes = MR_NEW(graft->scratch, int, piece->part.vertices.count); /* plus one */
    const mr_graft_face *end = faces + piece->part.index_count / 3;
    for (const mr_graft_face *face = faces; homes && face < end; face++)
        for (int at = 0; face->match != MR_NONE && at < 3; at++)
            homes[face->given[at].vertex] = face->mesh + 1;
    int chosen = MR_NONE, rank = state->count;
    for (const mr_graft_face *face = end; face-- > faces;)
        rank = face->match == MR_NONE ? rank : face->rank;
    for (mr_graft_face *face = faces; homes && face < end; face++) {
        rank = face->rank = face->match == MR_NONE ? rank : face->rank;
        if (face->match != MR_NONE)
            continue;
        for (int at = 0; at < 3; at++)
            face->mesh = MR_MAX(face->mesh, homes[face->given[at].vertex] - 1);
        if (face->mesh == MR_NONE)
            face->mesh = chosen = chosen == MR_NONE ? choose_mesh(state, face) : chosen;
        for (int at = 0; at < 3; at++)
            homes[face->given[at].vertex] = face->mesh + 1;
        mr_graft_mesh *mesh = &graft->meshes[face->mesh];
        const bool had_room = mesh->vacancies > 0;
        mesh->is_changed = true;
        mesh->vacancies -= 1 + mesh->needs_backs;
        chosen = had_room && mesh->vacancies <= 0 ? MR_NONE : chosen;
    }
    mr_release(graft->scratch, homes);
}

/* Sets `marks` for each mesh that has a twin. The donor's count by their materials' partners. */
static void mark_twins(mr_arena *arena, const marrow_model *model, const int *partners, bool *marks)
{
    int *groups = MR_NEW(arena, int, model->mesh_count);
    for (int at = 0; groups && at < model->mesh_count; at++)
        groups[at] = model->meshes[at].material;
    const mr_faces list = groups ? mr_find_twins(arena, model, groups) : (mr_faces){0};
    for (const mr_face *face = list.faces; list.count && face < list.faces + list.count; face++)
        marks[partners ? partners[groups[face->mesh]] : face->mesh] |= face->twin != MR_NONE;
    mr_release(arena, list.faces);
}

static void find_needs_for_backs(mr_graft *graft)
{
    const marrow_model *original = graft->original;
    bool *had_twins = MR_NEW(graft->scratch, bool, original->mesh_count),
         *has_twins = MR_NEW(graft->scratch, bool, graft->result.material_count);
    if (!had_twins || !has_twins)
        return;
    mark_twins(graft->scratch, original, NULL, had_twins);
    mark_twins(graft->scratch, graft->donor, graft->material_partners, has_twins);
    for (int at = 0; at < original->mesh_count; at++) {
        const int material = original->meshes[at].material;
        graft->meshes[at].needs_backs = had_twins[at] && !has_twins[material] &&
                                        original->materials[material].culling == MR_CULL_BACK;
    }
}

/* Backs come first, so that a blended front is drawn over them. */
static void add_backs(mr_graft *graft)
{
    for (int at = 0, count = graft->face_count; at < count; at++) {
        mr_graft_face face = graft->faces[at];
        face.is_back = true;
        face.rank = -1;
        if (face.match == MR_NONE && graft->meshes[face.mesh].needs_backs)
            add_face(graft, face);
    }
}

/* ---- All of them ---- */

static int by_mesh_and_rank(const void *left, const void *right)
{
    const mr_graft_face *a = left, *b = right;
    return a->mesh != b->mesh   ? a->mesh - b->mesh
           : a->rank != b->rank ? a->rank - b->rank
                                : a->number - b->number;
}

static void sort_by_mesh(mr_graft *graft)
{
    for (int at = 0; at < graft->face_count; at++)
        graft->faces[at].number = at;
    mr_sort(graft->faces, (size_t)graft->face_count, sizeof *graft->faces, by_mesh_and_rank);
    for (int at = graft->face_count - 1; at >= 0; at--) {
        mr_range *faces = &graft->meshes[graft->faces[at].mesh].faces;
        *faces = (mr_range){at, faces->count + 1};
    }
}

/* Whether those faces are the old ones in their order, each with its corners in theirs: corners
 * that met still do, but for a few where parts were pulled apart. */
static bool keep_their_order(const matcher *state, const mr_graft_face *faces, int first, int count)
{
    const mr_graft *graft = state->graft;
    mr_map seen = {0};
    int meetings = 0, partings = 0;
    for (int at = 0; at < 3 * count; at++) {
        const mr_graft_face *face = &faces[at / 3];
        const mr_corner old = state->faces[first + at / 3].corners[at % 3];
        const int *place = &old.piece->places[old.vertex],
                  earlier = mr_map_get(&seen, place, sizeof *place);
        partings += face->match != MR_NONE && place_of(face->given[at % 3]) != *place;
        meetings += earlier != MR_NONE;
        partings += earlier != MR_NONE &&
                    glms_vec3_distance(mr_corner_position(face->given[at % 3]),
                                       mr_corner_position(faces[earlier / 3].given[earlier % 3])) >
                        graft->places.reach;
        mr_map_put(graft->scratch, &seen, place, sizeof *place, at);
    }
    mr_map_release(graft->scratch, &seen);
    return 8 * partings < meetings;
}

/* An edit that only moves vertices leaves the faces in their order, so each is still known. */
static void follow_moved_faces(const matcher *state)
{
    mr_graft *graft = state->graft;
    for (int first = 0, end = 0; first < state->count; first = end) {
        const mr_graft_mesh *mesh = &graft->meshes[state->faces[first].mesh];
        while (end < state->count && state->faces[end].mesh == state->faces[first].mesh)
            end++;
        mr_graft_face *faces = graft->faces + mesh->faces.first;
        if (!mesh->is_changed || mesh->faces.count != end - first ||
            !keep_their_order(state, faces, first, end - first))
            continue;
        for (int at = first; at < end; at++, faces++) {
            faces->is_moved = faces->match == MR_NONE;
            for (int corner = 0; faces->is_moved && corner < 3; corner++)
                faces->sources[corner] = faces->judges[corner] = state->faces[at].corners[corner];
        }
    }
}

static bool begin(matcher *state)
{
    mr_graft *graft = state->graft;
    const marrow_model *original = graft->original;
    const marrow_pose *rest = mr_pose_in(graft->scratch, original);
    state->first_mesh = MR_NEW(graft->scratch, int, graft->result.material_count);
    state->next_mesh = MR_NEW(graft->scratch, int, original->mesh_count);
    if (!rest || !state->first_mesh || !state->next_mesh)
        return false;
    mr_list_meshes_by_material(original, graft->result.material_count, state->first_mesh,
                               state->next_mesh);
    for (int at = original->mesh_count - 1; at >= 0; at--) {
        graft->meshes[at].is_hidden =
            !mr_mesh_is_shown(rest, at) ||
            original->materials[original->meshes[at].material].culling == MR_CULL_BOTH;
    }
    stack_old_faces(state);
    find_needs_for_backs(graft);
    return MR_RESERVE(graft->scratch, graft->faces, count_faces(&graft->given)) &&
           mr_graft_is_sound(graft);
}

void mr_sort_faces(mr_graft *graft)
{
    matcher state = {graft};
    if (!begin(&state))
        return;
    const mr_graft_piece *pieces = graft->given.pieces, *end = pieces + graft->given.count;
    for (const mr_graft_piece *piece = pieces; piece < end; piece++) {
        for (int first = 0; first < piece->part.index_count; first += 3) {
            mr_graft_face *face = &graft->faces[graft->face_count];
            *face = (mr_graft_face){.mesh = MR_NONE, .match = MR_NONE};
            take_corners(piece, first, face->given);
            find_match(&state, graft->face_count++);
        }
    }
    for (int at = 0; at < state.count; at++)
        restore_doubles(&state, at);
    for (int at = 0; at < graft->mesh_count; at++)
        graft->meshes[at].is_changed = graft->meshes[at].vacancies > 0;
    mr_graft_face *faces = graft->faces;
    for (const mr_graft_piece *piece = pieces; piece < end; faces += piece++->part.index_count / 3)
        house_faces(&state, piece, faces);
    if (mr_graft_is_sound(graft))
        add_backs(graft);
    if (mr_graft_is_sound(graft))
        sort_by_mesh(graft);
    if (mr_graft_is_sound(graft))
        follow_moved_faces(&state);
    mr_map_release(graft->scratch, &state.stacks);
    mr_release(graft->scratch, state.faces);
}
