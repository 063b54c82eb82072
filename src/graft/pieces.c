/* Takes both models' primitive sets to the home pose. */
#include "graft/graft.h"
#include "mesh/surface.h"
#include "model/overflow.h"

/* Of the original's size: how far rounding may move a vertex. */
#define VERTEX_REACH 2e-5F

/* What is to be said of the donor, once. */
typedef struct {
    mr_roll strays, unplaced;
    int lines, morphs;
} remarks;

mr_binding mr_binding_of(mr_corner corner)
{
    const mr_part *part = &corner.piece->part;
    const size_t room = (size_t)mr_influence_count(part);
    mr_binding binding = {{part->bone_count ? part->bones[0] : MR_NONE}};
    float total = 0;
    for (size_t at = corner.vertex * room; at < (corner.vertex + 1) * room; at++) {
        const int bone = part->bones[(int)part->numbers[MR_BONE_INDEX][at]];
        float weight = part->numbers[MR_BONE_WEIGHT][at];
        if (!(weight > 0))
            continue;
        total += weight;
        int place = 0;
        while (place < binding.count && binding.bones[place] != bone)
            place++;
        weight += place < binding.count ? binding.weights[place] : 0;
        binding.count += place == binding.count;
        for (; place > 0 && binding.weights[place - 1] < weight; place--) {
            binding.bones[place] = binding.bones[place - 1];
            binding.weights[place] = binding.weights[place - 1];
        }
        binding.bones[place] = bone;
        binding.weights[place] = weight;
    }
    for (int at = 0; at < binding.count; at++)
        binding.weights[at] /= total;
    return binding.count ? binding : (mr_binding){{binding.bones[0]}, 1, {1}};
}

void mr_move_part(mr_part *part, const mat4s *matrices, bool has_one)
{
    mr_part moved = *part;
    if (has_one)
        moved.numbers[MR_BONE_WEIGHT] = NULL;
    mr_transform_part(&moved, matrices);
}

static void add_piece(mr_graft *graft, mr_graft_pieces *list, mr_graft_piece piece)
{
    piece.places = MR_NEW(graft->scratch, int, piece.part.vertices.count);
    if (piece.places && MR_APPEND(graft->scratch, list->pieces, list->count))
        list->pieces[list->count - 1] = piece;
}

/* ---- The original ---- */

static void take_original_set(mr_graft *graft, const mr_mesh *mesh, const mr_set *set)
{
    const marrow_model *original = graft->original;
    const mr_shape *shape = &original->shapes[mesh->shape];
    mr_part part = mr_take_part(graft->scratch, shape->vertices, set);
    mat4s *matrices = MR_NEW(graft->scratch, mat4s, part.bone_count + 1);
    if (!matrices || part.index_count == 0)
        return;
    const bool has_one = part.skinning == MR_SKIN_SMOOTH || part.bone_count == 0;
    *matrices = mr_transform_matrix(&original->submodels[shape->submodel].transform);
    for (int entry = 0; !has_one && entry < part.bone_count; entry++)
        matrices[entry] = graft->homes[part.bones[entry]];
    mr_move_part(&part, matrices, has_one);
    if (original->materials[mesh->material].culling == MR_CULL_FRONT)
        mr_turn_part_over(&part);
    add_piece(graft, &graft->old, (mr_graft_piece){part, .material = mesh->material, mesh, set});
}

static void number_places(mr_graft *graft)
{
    mr_graft_piece *pieces = graft->old.pieces;
    mr_box box = mr_empty_box();
    size_t count = 0;
    for (int at = 0; at < graft->old.count; at++)
        for (int vertex = 0; vertex < pieces[at].part.vertices.count; vertex++, count++)
            mr_box_add(&box, mr_corner_position((mr_corner){&pieces[at], (uint32_t)vertex}));
    graft->size = count ? glms_vec3_distance(box.min, box.max) : 0;
    graft->size = graft->size > 0 && isfinite(graft->size) ? graft->size : 1;
    const float farthest = count ? fmaxf(glms_vec3_norm(box.min), glms_vec3_norm(box.max)) : 0;
    if (!mr_begin_places(graft->scratch, &graft->places, count,
                         fmaxf(VERTEX_REACH * graft->size, 4 * FLT_EPSILON * farthest)))
        return;
    for (int at = 0; at < graft->old.count; at++)
        for (int vertex = 0; vertex < pieces[at].part.vertices.count; vertex++)
            pieces[at].places[vertex] = mr_take_place(
                &graft->places, mr_corner_position((mr_corner){&pieces[at], (uint32_t)vertex}));
}

void mr_take_original_pieces(mr_graft *graft)
{
    const marrow_model *original = graft->original;
    graft->mesh_count = original->mesh_count + graft->result.material_count;
    graft->meshes = MR_NEW(graft->scratch, mr_graft_mesh, graft->mesh_count);
    for (int at = 0; graft->meshes && at < original->mesh_count; at++) {
        const mr_shape *shape = &original->shapes[original->meshes[at].shape];
        const int first = graft->old.count;
        for (int set = 0; set < shape->set_count; set++)
            take_original_set(graft, &original->meshes[at], &shape->sets[set]);
        graft->meshes[at].pieces = (mr_range){first, graft->old.count - first};
    }
    number_places(graft);
}

/* ---- The donor ---- */

static int root_of(const marrow_model *model, int submodel)
{
    const mr_range bones = model->submodels[submodel].bones;
    for (int bone = bones.first; bone < bones.first + bones.count; bone++)
        if (model->bones[bone].parent == MR_NONE)
            return bone;
    return MR_NONE;
}

/* An object that hangs from none of the model's bones follows its root. */
static void rebind(const mr_graft *graft, mr_graft_piece *piece, remarks *said)
{
    mr_part *part = &piece->part;
    const int submodel = graft->submodel_of[piece->material];
    piece->is_loose = !graft->donor_has_skeleton || part->bone_count == 0;
    for (int entry = 0; entry < part->bone_count; entry++) {
        const int given = part->bones[entry],
                  bone = mr_bone_within(graft, graft->anchors[given], submodel);
        if (bone == MR_NONE && part->skinning != MR_SKIN_NONE)
            mr_add_to_roll(&said->unplaced, graft->donor->bones[given].name);
        piece->is_loose |= bone == MR_NONE;
        part->bones[entry] = bone == MR_NONE ? root_of(graft->original, submodel) : bone;
    }
    if (part->bone_count == 0 && MR_APPEND(part->arena, part->bones, part->bone_count))
        part->bones[0] = root_of(graft->original, submodel);
}

/* Returns whether that mirrors it. */
static bool bring_home(mr_graft *graft, const mr_shape *shape, const mr_set *set, mr_part *part,
                       remarks *said)
{
    mat4s *matrices = MR_NEW(graft->scratch, mat4s, part->bone_count + 1);
    if (!matrices)
        return false;
    const bool is_smooth = part->skinning == MR_SKIN_SMOOTH;
    *matrices = is_smooth ? mr_place_skin(graft, set, &said->strays)
                          : mr_place_on_bone(graft, MR_NONE, shape->submodel);
    for (int entry = 0; !is_smooth && entry < part->bone_count; entry++)
        matrices[entry] = mr_place_on_bone(graft, part->bones[entry], shape->submodel);
    if (part->skinning != MR_SKIN_NONE)
        mr_add_joints(graft, set, part, is_smooth ? matrices : NULL);
    mr_move_part(part, matrices, is_smooth);
    return mr_mirrors(matrices);
}

static void take_donor_mesh(mr_graft *graft, const marrow_model *from, const mr_mesh *mesh,
                            int material, remarks *said)
{
    const mr_shape *shape = &from->shapes[mesh->shape];
    const mr_material *own = &from->materials[mesh->material];
    const mr_vertices *vertices = mr_morph(graft->scratch, graft->donor_rest, shape);
    said->morphs += shape->vertices->target_count > 0;
    for (const mr_set *set = shape->sets; vertices && set < shape->sets + shape->set_count; set++) {
        mr_graft_piece piece = {mr_take_part(graft->scratch, vertices, set), .material = material,
                                mesh, set};
        said->lines += piece.part.corners < 3;
        if (piece.part.index_count == 0 || piece.part.corners < 3)
            continue;
        const bool mirrors = bring_home(graft, shape, set, &piece.part, said);
        if ((mirrors && from->conventions.mirrors_keep_front) != (own->culling == MR_CULL_FRONT))
            mr_turn_part_over(&piece.part);
        if (own->pbr && own->pbr->maps[MR_BASE_MAP].present)
            piece.base_map = &own->pbr->maps[MR_BASE_MAP];
        rebind(graft, &piece, said);
        if (!mr_vertices_are_finite(&piece.part.vertices))
            mr_refuse_overflow(graft->context, graft->donor);
        add_piece(graft, &graft->given, piece);
    }
}

static void report(const mr_graft *graft, const remarks *said)
{
    marrow_context *context = graft->context;
    if (said->unplaced.count)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_donor_place(graft), "no-such-bone",
                "vertices have weights on %s, which the model lacks and which hang%s from none of "
                "its bones; use the model's names, give a bone map, or make one of its bones the "
                "parent",
                mr_read_roll(&said->unplaced).text, said->unplaced.count == 1 ? "s" : "");
    else if (graft->given.count == 0)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_donor_place(graft), "bad-replacement",
                "the file has no triangles to put in the model; export it with its meshes");
    if (context->status != MARROW_OK)
        return;
    if (said->strays.count)
        mr_warn(
            context, mr_donor_place(graft), "moved-bones",
            "the skin is bound with %s elsewhere than in the model, whose bones stay where "
            "they are, so it will bend about other points; fit the mesh to the model's skeleton",
            mr_read_roll(&said->strays).text);
    if (said->lines)
        mr_warn(context, mr_donor_place(graft), "dropped-lines",
                "lines and points are left out (%d sets of them); make faces of them", said->lines);
    if (said->morphs)
        mr_warn(context, mr_donor_place(graft), "dropped-morphs",
                "morph targets are baked at their rest weights, since the console's form for them "
                "is not known; apply or delete them before exporting");
}

void mr_take_donor_pieces(mr_graft *graft)
{
    const marrow_model *donor = graft->donor, *fitted = graft->fitted;
    const int first_new = graft->original->material_count;
    remarks said = {0};
    for (const mr_mesh *mesh = donor->meshes; mesh < donor->meshes + donor->mesh_count; mesh++)
        if (graft->material_partners[mesh->material] < first_new)
            take_donor_mesh(graft, donor, mesh, graft->material_partners[mesh->material], &said);
    for (int at = 0; fitted && at < fitted->mesh_count; at++)
        take_donor_mesh(graft, fitted, &fitted->meshes[at], first_new + fitted->meshes[at].material,
                        &said);
    if (!graft->donor_has_skeleton && mr_graft_is_sound(graft))
        mr_thaw_donor(graft);
    for (int at = 0; at < graft->given.count; at++) {
        const mr_graft_piece *piece = &graft->given.pieces[at];
        for (uint32_t vertex = 0; vertex < (uint32_t)piece->part.vertices.count; vertex++)
            piece->places[vertex] =
                mr_find_place(&graft->places, mr_corner_position((mr_corner){piece, vertex}));
    }
    if (mr_graft_is_sound(graft))
        report(graft, &said);
}
