#include "report/outline.h"

#include <stdlib.h>

#include "base/sort.h"
#include "io/output.h"
#include "model/used_vertices.h"
#include "pose/skin.h"

const char *mr_skinning_label(mr_skinning skinning)
{
    static const char *const labels[] = {"none", "rigid", "smooth"};
    return labels[skinning];
}

static bool outline_pose(mr_outline *outline, mr_arena *arena, const marrow_pose *pose)
{
    const marrow_model *model = pose->model;
    *outline = (mr_outline){
        .arena = arena,
        .model = model,
        .pose = pose,
        .placed = MR_NEW(arena, mr_placed_bone, model->bone_count),
        .shape_triangles = MR_NEW(arena, size_t, model->shape_count),
        .first_mesh = MR_NEW(arena, int, model->shape_count),
        .next_mesh = MR_NEW(arena, int, model->mesh_count),
    };
    if (!outline->placed || !outline->shape_triangles || !outline->first_mesh ||
        !outline->next_mesh)
        return false;
    for (int shape = 0; shape < model->shape_count; shape++) {
        outline->first_mesh[shape] = MR_NONE;
        for (int set = 0; set < model->shapes[shape].set_count; set++)
            outline->shape_triangles[shape] += mr_count_triangles(&model->shapes[shape].sets[set]);
    }
    for (int mesh = model->mesh_count - 1; mesh >= 0; mesh--) {
        outline->next_mesh[mesh] = outline->first_mesh[model->meshes[mesh].shape];
        outline->first_mesh[model->meshes[mesh].shape] = mesh;
    }
    mr_place_bones(pose, NULL, outline->placed);
    return mr_drawn_bounds(arena, pose, outline->placed, &outline->bounds);
}

typedef struct {
    mr_outline *outline;
    int *attachment_of; /* for MR_NONE and then each bone: its latest, plus one */
    int *counted_in;    /* for each vertex: the number of the set that last counted it */
    int set_number;
    size_t *moved; /* for each entry of that set: how many vertices */
} tally;

static mr_attachment *attachment_for(tally *state, int shape, const mr_set *set, int entry)
{
    mr_outline *outline = state->outline;
    int bone = set->bone_count ? set->bones[entry] : MR_NONE;
    int *latest = &state->attachment_of[bone + 1];
    if (!*latest || outline->attachments[*latest - 1].shape != shape) {
        mr_attachment *added =
            MR_APPEND(outline->arena, outline->attachments, outline->attachment_count);
        if (!added)
            return NULL;
        *added = (mr_attachment){.bone = bone, .shape = shape};
        *latest = outline->attachment_count;
    }
    mr_attachment *found = &outline->attachments[*latest - 1];
    found->skinning = set->bone_count ? MR_MAX(found->skinning, set->skinning) : MR_SKIN_NONE;
    return found;
}

static bool tally_set(tally *state, int shape, const mr_set *set)
{
    const mr_vertices *vertices = state->outline->model->shapes[shape].vertices;
    const int entry_count = MR_MAX(set->bone_count, 1);
    if (!MR_RESERVE(state->outline->arena, state->moved, (size_t)entry_count))
        return false;
    size_t *moved = memset(state->moved, 0, (size_t)entry_count * sizeof *moved);
    for (mr_vertex_walk walk = {{set}, state->counted_in, ++state->set_number};
         mr_next_vertices(&walk);) {
        for (int next = 0; next < walk.count; next++) {
            mr_influence influences[MR_MAX_INFLUENCES];
            int count = mr_vertex_influences(vertices, set, walk.vertices[next], influences);
            for (int at = 0; at < count; at++)
                moved[influences[at].entry]++;
        }
    }
    for (int entry = 0; entry < entry_count; entry++) {
        if (!moved[entry])
            continue;
        mr_attachment *part = attachment_for(state, shape, set, entry);
        if (!part)
            return false;
        part->vertices += moved[entry];
        part->triangles += mr_is_skinned(set) ? 0 : mr_count_triangles(set);
    }
    return true;
}

static int by_bone(const void *left, const void *right)
{
    const mr_attachment *a = left, *b = right;
    return a->bone != b->bone ? a->bone - b->bone : a->shape - b->shape;
}

bool mr_outline_attachments(mr_outline *outline)
{
    const marrow_model *model = outline->model;
    tally state = {outline, MR_NEW(outline->arena, int, model->bone_count + 1),
                   MR_NEW(outline->arena, int, mr_most_vertices(model))};
    if (!state.attachment_of || !state.counted_in)
        return false;
    for (int shape = 0; shape < model->shape_count; shape++)
        for (int set = 0; set < model->shapes[shape].set_count; set++)
            if (!tally_set(&state, shape, &model->shapes[shape].sets[set]))
                return false;
    if (outline->attachments)
        mr_sort(outline->attachments, (size_t)outline->attachment_count, sizeof(mr_attachment),
                by_bone);
    return true;
}

marrow_status marrow_tree_save(marrow_context *context, const marrow_pose *pose,
                               marrow_tree_format format, const char *path)
{
    static bool (*const writers[])(FILE *, mr_outline *) = {
        [MARROW_TREE_TEXT] = mr_write_tree_text,
        [MARROW_TREE_JSON] = mr_write_tree_json,
        [MARROW_TREE_DOT] = mr_write_tree_dot,
    };
    mr_begin(context);
    if ((unsigned)format >= MR_COUNT(writers))
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "tree format %d does not exist; choose text, JSON or DOT", format);
    mr_arena *arena = mr_arena_new(context->memory_limit);
    mr_outline outline;
    mr_output output;
    bool short_of_memory = false;
    if (arena && outline_pose(&outline, arena, pose) && mr_outline_banner(context, &outline) &&
        mr_output_open(&output, context, path)) {
        short_of_memory = !writers[format](output.stream, &outline);
        if (short_of_memory)
            mr_output_abandon(&output);
        else
            mr_output_commit(&output);
    }
    /* Jansson allocates outside the arena. */
    bool elsewhere = short_of_memory && mr_arena_state(arena) == MR_MEMORY_FINE;
    marrow_status status = mr_finish(context, elsewhere ? NULL : arena, pose->model->path);
    mr_arena_free(arena);
    return status;
}

const char *mr_lens_label(mr_camera_lens lens)
{
    return (const char *[]){"perspective", "frustum", "orthographic"}[lens];
}

const char *mr_lamp_label(mr_lamp_kind kind)
{
    return (const char *[]){"point", "directional", "spot", "area", "volume", "ambient"}[kind];
}
