/* Two models' bones, posed geometry and morph targets, and the order of all the steps. */
#include "report/comparison.h"

enum { MOST_MATERIALS_APART = 64, MOST_TARGETS_APART = 16 };

static void add_point(void *user, vec3s point)
{
    struct mr_cloud *cloud = user;
    if (MR_APPEND(cloud->arena, cloud->points, cloud->count))
        cloud->points[cloud->count - 1] = point;
}

double mr_posed_gap(mr_comparison *self, const marrow_pose *const poses[2])
{
    struct mr_cloud *clouds = self->clouds;
    for (int side = 0; side < 2; side++) {
        clouds[side].count = 0;
        mr_visit_drawn_points(self->arena, poses[side], self->placed[side], add_point,
                              &clouds[side]);
    }
    return mr_farthest_gap(clouds[0].points, (size_t)clouds[0].count, clouds[1].points,
                           (size_t)clouds[1].count);
}

static size_t drawn_triangles(const marrow_pose *pose)
{
    size_t count = 0;
    for (int mesh = 0; mesh < pose->model->mesh_count; mesh++) {
        const mr_shape *shape = &pose->model->shapes[pose->model->meshes[mesh].shape];
        for (int set = 0; mr_mesh_is_shown(pose, mesh) && set < shape->set_count; set++)
            count += mr_count_triangles(&shape->sets[set]);
    }
    return count;
}

/* Two surfaces that have swapped materials have the same vertices in all. */
void mr_compare_coverage(mr_comparison *self, const marrow_pose *const poses[2])
{
    const marrow_model *const *models = self->models;
    int *partners[2];
    marrow_pose alone[2] = {*poses[0], *poses[1]};
    for (int side = 0; side < 2; side++)
        alone[side].hidden_meshes = MR_NEW(self->arena, bool, models[side]->mesh_count);
    if (models[0]->material_count < 2 ||
        !mr_pair_names(self->arena, MR_NAMES(models[0]->materials, models[0]->material_count),
                       MR_NAMES(models[1]->materials, models[1]->material_count), partners))
        return;
    /* With many materials, several share a pass. */
    for (int pass = 0; pass < MR_MIN(models[0]->material_count, MOST_MATERIALS_APART); pass++) {
        for (int side = 0; side < 2; side++) {
            for (int mesh = 0; mesh < models[side]->mesh_count; mesh++) {
                int material = models[side]->meshes[mesh].material,
                    first = side ? partners[1][material] : material;
                alone[side].hidden_meshes[mesh] = poses[side]->hidden_meshes[mesh] ||
                                                  partners[side][material] == MR_NONE ||
                                                  first % MOST_MATERIALS_APART != pass;
            }
        }
        if (mr_posed_gap(self, (const marrow_pose *const[]){&alone[0], &alone[1]}) > self->allowed)
            mr_note_change(self->result, MR_IN_MATERIALS, "\"%s\"%s covers other vertices",
                           models[0]->materials[pass].name,
                           pass + MOST_MATERIALS_APART < models[0]->material_count
                               ? ", or a later material,"
                               : "");
    }
    for (int side = 0; side < 2; side++)
        mr_release(self->arena, alone[side].hidden_meshes);
}

static void compare_geometry(mr_comparison *self, const marrow_pose *const poses[2])
{
    marrow_difference *result = self->result;
    result->distance = mr_posed_gap(self, poses);
    for (int side = 0; side < 2; side++) {
        mr_box box = mr_empty_box();
        for (int at = 0; at < self->clouds[side].count; at++)
            mr_box_add(&box, self->clouds[side].points[at]);
        for (int at = 0; self->clouds[side].count == 0 && at < self->models[side]->bone_count; at++)
            mr_box_add(&box, mr_column(&self->placed[side][at].world_from_bone, 3));
        result->diagonal = fmax(result->diagonal,
                                mr_box_is_empty(&box) ? 0 : glms_vec3_distance(box.min, box.max));
    }
    self->allowed = result->tolerance * result->diagonal;
    size_t triangles[2] = {drawn_triangles(poses[0]), drawn_triangles(poses[1])};
    if (triangles[0] != triangles[1])
        mr_note_change(result, MR_IN_GEOMETRY, "there are %zu and %zu triangles", triangles[0],
                       triangles[1]);
    if (isinf(result->distance))
        mr_note_change(result, MR_IN_GEOMETRY, "only the %s draws anything",
                       mr_side_name(self->clouds[0].count == 0));
    else if (result->distance > self->allowed)
        mr_note_change(result, MR_IN_GEOMETRY,
                       "posed vertices are up to %s apart, which is %s of the diagonal",
                       mr_format_rounded(result->distance).text,
                       mr_format_rounded(result->distance / result->diagonal).text);
    else
        mr_compare_coverage(self, poses);
}

/* Across formats, a light or a camera may get a node. One that becomes a root has the reader put
 * another root above it and the model's own. */
static void find_staging_bones(mr_comparison *self, int side)
{
    const marrow_model *model = self->models[side];
    bool *marks = self->is_for_staging[side] = MR_NEW(self->arena, bool, model->bone_count);
    if (!marks || model->origin.codec == self->models[!side]->origin.codec)
        return;
    bool has_any = false;
    for (int at = 0; at < model->lamp_count + model->camera_count; at++) {
        int bone = at < model->lamp_count ? model->lamps[at].bone
                                          : model->cameras[at - model->lamp_count].bone;
        if (bone != MR_NONE)
            has_any = marks[bone] = true;
    }
    for (int bone = 0; has_any && bone < model->bone_count; bone++) {
        int parent = model->bones[bone].parent;
        marks[bone] |= parent != MR_NONE && model->bones[parent].parent == MR_NONE &&
                       self->bone_partners[side][parent] == MR_NONE &&
                       self->models[!side]->light_set_count + self->models[!side]->camera_count > 0;
    }
}

/* What a writer or a reader adds to say the same in another format: a root, or a node for a mesh or
 * a scale. */
static bool is_scaffolding(const mr_comparison *self, int side, int index)
{
    const mr_bone *bone = &self->models[side]->bones[index];
    const char *tail = strrchr(bone->name, '_');
    bool is_helper = tail && (mr_starts_with(tail, "_mesh") || mr_same(tail, "_unscale"));
    bool is_added_root =
        bone->parent == MR_NONE &&
        (self->models[side]->conventions.has_invented_root || self->models[!side]->bone_count == 0);
    return self->bone_partners[side][index] == MR_NONE &&
           (is_helper || is_added_root || self->is_for_staging[side][index]);
}

static const char *parent_name(const mr_comparison *self, int side, int index)
{
    const mr_bone *bones = self->models[side]->bones;
    do
        index = bones[index].parent;
    while (index != MR_NONE && is_scaffolding(self, side, index));
    return index == MR_NONE ? "" : bones[index].name;
}

const char *mr_misplacement(const mr_comparison *self, int bone)
{
    const mat4s *a = &self->placed[0][bone].world_from_bone,
                *b = &self->placed[1][self->bone_partners[0][bone]].world_from_bone;
    float rounding = 1e-6F * glms_vec3_norm(mr_column(a, 3));
    if (glms_vec3_distance(mr_column(a, 3), mr_column(b, 3)) > self->allowed + rounding)
        return "stands elsewhere";
    for (int axis = 0; axis < 3; axis++)
        if (glms_vec3_distance(mr_column(a, axis), mr_column(b, axis)) >
            10 * fmax(self->result->tolerance, 1e-7) * glms_vec3_norm(mr_column(a, axis)))
            return "is turned or scaled otherwise";
    return NULL;
}

static void compare_bones(mr_comparison *self)
{
    for (int side = 0; side < 2; side++)
        find_staging_bones(self, side);
    if (!self->is_for_staging[0] || !self->is_for_staging[1])
        return;
    for (int side = 0; side < 2; side++)
        for (int bone = 0; bone < self->models[side]->bone_count; bone++)
            if (self->bone_partners[side][bone] == MR_NONE && !is_scaffolding(self, side, bone))
                mr_note_change(self->result, MR_IN_BONES, "\"%s\" is only in the %s",
                               self->models[side]->bones[bone].name, mr_side_name(side));
    for (int bone = 0; bone < self->models[0]->bone_count; bone++) {
        const mr_bone *own = &self->models[0]->bones[bone];
        int partner = self->bone_partners[0][bone];
        if (partner == MR_NONE)
            continue;
        if (!mr_same(parent_name(self, 0, bone), parent_name(self, 1, partner)))
            mr_note_change(self->result, MR_IN_HIERARCHY,
                           "the parent of \"%s\" is \"%s\" and \"%s\"", own->name,
                           parent_name(self, 0, bone), parent_name(self, 1, partner));
        if (mr_misplacement(self, bone))
            mr_note_change(self->result, MR_IN_BONES, "\"%s\" %s", own->name,
                           mr_misplacement(self, bone));
        if (own->billboard != self->models[1]->bones[partner].billboard)
            mr_note_change(self->result, MR_IN_BONES, "\"%s\" has another billboard mode",
                           own->name);
    }
}

/* Each name once, after the target's number, since a clip's weights go by that. */
static mr_name_list list_targets(mr_arena *arena, const marrow_model *model)
{
    const char **names = NULL;
    int count = 0;
    mr_map known = {0};
    for (int shape = 0; shape < model->shape_count; shape++) {
        const mr_vertices *vertices = model->shapes[shape].vertices;
        for (int at = 0; at < vertices->target_count; at++) {
            const char *own = vertices->targets[at].name;
            char *name = mr_format(arena, "%d%s%s", at, own ? ": " : "", own ? own : "");
            if (!name || mr_map_get_name(&known, name) != MR_NONE)
                mr_release(arena, name);
            else if (mr_map_put_name(arena, &known, name, 0) && MR_APPEND(arena, names, count))
                names[count - 1] = name;
        }
    }
    return (mr_name_list){names, count, sizeof *names};
}

static bool morphs_normals(const marrow_model *model)
{
    for (int shape = 0; shape < model->shape_count; shape++) {
        const mr_vertices *vertices = model->shapes[shape].vertices;
        for (int at = 0; at < vertices->target_count; at++)
            if (vertices->targets[at].offsets[MR_NORMAL])
                return true;
    }
    return false;
}

/* With many targets, several share a pass. */
static void compare_morphs(mr_comparison *self, const marrow_pose *const poses[2])
{
    const marrow_model *const *models = self->models;
    marrow_pose morphed[2] = {*poses[0], *poses[1]};
    int *partners[2], most = 0;
    for (int side = 0; side < 2; side++) {
        morphed[side].weights = MR_NEW(self->arena, float, models[side]->weight_count);
        for (int at = 0; at < models[side]->bone_count; at++)
            most = MR_MAX(most, models[side]->bones[at].weights.count);
    }
    if (!mr_pair_or_note(self->result, MR_IN_GEOMETRY, "morph target ",
                         list_targets(self->arena, models[0]), list_targets(self->arena, models[1]),
                         partners) ||
        self->result->counts[MR_IN_GEOMETRY])
        return;
    const bool turns_normals = morphs_normals(models[0]) || morphs_normals(models[1]);
    for (int pass = 0; pass < MR_MIN(most, MOST_TARGETS_APART); pass++) {
        for (int side = 0; side < 2; side++)
            for (const mr_bone *bone = models[side]->bones;
                 bone < models[side]->bones + models[side]->bone_count; bone++)
                for (int at = 0; at < bone->weights.count; at++)
                    morphed[side].weights[bone->weights.first + at] =
                        at % MOST_TARGETS_APART == pass;
        const marrow_pose *const both[2] = {&morphed[0], &morphed[1]};
        const char *later = pass + MOST_TARGETS_APART < most ? ", or a later one," : "";
        double gap = mr_posed_gap(self, both);
        char when[64];
        snprintf(when, sizeof when, "under morph target %d%s ", pass, *later ? later : ",");
        if (gap > self->allowed)
            mr_note_change(self->result, MR_IN_GEOMETRY,
                           "morph target %d%s moves the vertices otherwise", pass, later);
        else if (turns_normals && !self->result->counts[MR_IN_GEOMETRY] &&
                 !self->result->counts[MR_IN_MATERIALS])
            mr_compare_corners(self, both, gap, when);
    }
}

static void compare_all(marrow_context *context, mr_comparison *self,
                        const marrow_pose *const poses[2])
{
    const marrow_model *const *models = self->models;
    compare_geometry(self, poses);
    compare_bones(self);
    mr_compare_materials(context, self);
    if (mr_arena_state(self->arena) != MR_MEMORY_FINE)
        return;
    mr_compare_staging(context, self, poses);
    if (self->result->distance <= self->allowed)
        mr_compare_corners(self, poses, self->result->distance, "");
    compare_morphs(self, poses);
    if (!models[0]->conventions.has_pbr_materials && !models[1]->conventions.has_pbr_materials)
        mr_compare_tables(self);
    mr_compare_clips(context, self, !poses[0]->player && !poses[1]->player);
}

void mr_compare_models(marrow_context *context, marrow_difference *self,
                       const marrow_pose *const poses[2])
{
    mr_comparison state = {self,
                           self->arena,
                           {poses[0]->model, poses[1]->model},
                           context->memory_limit,
                           .clouds = {{self->arena}, {self->arena}}};
    const marrow_model *const *models = state.models;
    for (int side = 0; side < 2; side++)
        state.placed[side] = MR_NEW(self->arena, mr_placed_bone, models[side]->bone_count);
    if (!mr_pair_names(self->arena, MR_NAMES(models[0]->bones, models[0]->bone_count),
                       MR_NAMES(models[1]->bones, models[1]->bone_count), state.bone_partners))
        return;
    for (int side = 0; side < 2; side++)
        mr_place_bones(poses[side], NULL, state.placed[side]);
    compare_all(context, &state, poses);
    for (int side = 0; side < 2; side++) {
        if (state.clones[side])
            mr_pass_on_failure(state.clones[side]->arena, self->arena);
        marrow_model_free(state.clones[side]);
    }
}
