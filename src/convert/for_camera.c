/* What exists only in a picture, made into geometry for the model's own camera: the width of lines
 * and points, and textures that are projected from the screen. */
#include "convert/fit.h"
#include "mesh/rebuild.h"
#include "pose/camera.h"

enum { MOST_CUTS = 16, MOST_TRIANGLES_AFTER_CUTS = 8192 };

typedef struct {
    marrow_model *model;
    marrow_pose *rest;
    mr_placed_bone *placed;
    marrow_view view;
    mat4s view_from_world;
    float focus;
    const mr_material **material_of; /* for each shape */
    int changed;
} staging;

static bool begin_staging(marrow_model *model, staging *state)
{
    const marrow_view plain = mr_default_view();
    *state = (staging){
        model, mr_pose_in(model->arena, model),
        MR_NEW(model->arena, mr_placed_bone, model->bone_count), mr_view_of(&plain, model),
        .material_of = MR_NEW(model->arena, const mr_material *, model->shape_count)};
    mr_viewer viewer;
    if (!state->rest || !state->placed || !state->material_of ||
        !mr_find_viewer(model->arena, &state->view, state->rest, state->placed, &viewer))
        return false;
    mr_place_bones(state->rest, NULL, state->placed);
    state->view_from_world = mr_view_from_world(&viewer);
    state->focus = viewer.focus;
    for (int at = 0; at < model->mesh_count; at++)
        state->material_of[model->meshes[at].shape] = &model->materials[model->meshes[at].material];
    return true;
}

/* The height of the picture at that point of view space. */
static float height_at(const staging *state, vec3s point)
{
    double distance = state->view.orthographic ? 1 : fmaxf(-point.z, state->focus / 100);
    return (float)(2 * mr_half_height(&state->view) * distance / state->view.zoom);
}

typedef void part_editor(staging *state, const mr_material *material, const mat4s *view_from_part,
                         mr_part *part);

typedef struct {
    staging *state;
    const mr_material *material;
    part_editor *edit;
} edit_in_view;

static void edit_part(void *user, const mr_shape *shape, const mr_set *set, mr_part *part)
{
    const edit_in_view *task = user;
    staging *state = task->state;
    mat4s view_from_part = glms_mat4_mul(
        state->view_from_world, mr_world_from_vertex(state->rest, state->placed, shape, set, 0));
    task->edit(state, task->material, &view_from_part, part);
}

static int edit_parts(staging *state, int index, mr_shape *shape, part_editor *edit)
{
    state->changed++;
    return mr_edit_parts(state->model->arena, shape->vertices, shape, edit_part,
                         &(edit_in_view){state, state->material_of[index], edit});
}

/* ---- Lines and points ---- */

/* Bits 0 and 1 of a corner's number choose its side, and bit 2 its end. */
static void spread_bar(const staging *state, const mat4s *view_from_part, float pixels,
                       vec3s corners[8])
{
    vec3s along = glms_vec3_sub(corners[4], corners[0]), axes[3];
    axes[2] = glms_vec3_norm(along) > 0 ? glms_vec3_normalize(along) : mr_vec3(0, 0, 1);
    axes[0] = mr_unit_across(mr_vec3(1, 0, 0), axes[2]);
    axes[1] = glms_vec3_cross(axes[2], axes[0]);
    for (int at = 0; at < 8; at++) {
        float reach = pixels / 2 / (float)state->view.height *
                      height_at(state, mr_transform_point(view_from_part, corners[at]));
        for (int axis = 0; axis < 3; axis++) {
            float stretch = glms_vec3_norm(mr_transform_direction(view_from_part, axes[axis]));
            corners[at] = glms_vec3_muladds(
                axes[axis], (at >> axis & 1 ? reach : -reach) / (stretch > 0 ? stretch : 1),
                corners[at]);
        }
    }
}

static void thicken_part(staging *state, const mr_material *material, const mat4s *view_from_part,
                         mr_part *part)
{
    static const uint8_t faces[36] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                      2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    if (part->corners == 3)
        return;
    float pixels = mr_line_width(material, part->corners);
    size_t corners = (size_t)part->corners, bars = (size_t)part->index_count / corners;
    mr_mixture *mixtures = MR_NEW(part->arena, mr_mixture, 8 * bars);
    uint32_t *indices = mixtures ? MR_NEW(part->arena, uint32_t, 36 * bars) : NULL;
    if (!indices)
        return;
    for (size_t at = 0; at < 8 * bars; at++)
        mixtures[at] = (mr_mixture){{part->indices[at / 8 * corners + at / 4 % 2 % corners]}, {1}};
    for (size_t at = 0; at < 36 * bars; at++)
        indices[at] = (uint32_t)(at / 36 * 8 + faces[at % 36]);
    if (mr_remake_part(part, mixtures, 8 * bars, indices, 36 * bars))
        for (size_t bar = 0; bar < bars; bar++)
            spread_bar(state, view_from_part, pixels,
                       (vec3s *)part->numbers[MR_POSITION] + 8 * bar);
    mr_release(part->arena, mixtures);
}

static bool has_lines(const mr_shape *shape)
{
    return shape->set_count > 0 && mr_corners_in(shape->sets) < 3;
}

static int thicken_shape(void *user, int index, mr_shape **replacements)
{
    staging *state = user;
    return has_lines(*replacements) && state->material_of[index]
               ? edit_parts(state, index, *replacements, thicken_part)
               : 1;
}

void mr_thicken_lines(marrow_context *context, marrow_model *model)
{
    bool any = false;
    for (int at = 0; at < model->shape_count; at++)
        any |= has_lines(&model->shapes[at]);
    staging state;
    if (!any || !begin_staging(model, &state))
        return;
    mr_rebuild_shapes(model, thicken_shape, &state);
    mr_note(context, mr_model_place(model), "thickened-lines",
            "in %d shape%s, lines and points become thin bars, since the console draws only "
            "triangles",
            state.changed, mr_plural((size_t)state.changed));
}

/* ---- Projected textures ---- */

/* Texture coordinates follow the surface and not the screen, which shows where a triangle spans
 * much depth. The error falls with the square of the cuts along a side. */
static int cuts_needed(const staging *state, const mat4s *view_from_part, const mr_part *part)
{
    float worst = 0;
    const vec3s *positions = (const vec3s *)part->numbers[MR_POSITION];
    for (int at = 0; at < part->index_count; at++) {
        vec3s a = mr_transform_point(view_from_part, positions[part->indices[at]]);
        vec3s b =
            mr_transform_point(view_from_part, positions[part->indices[at / 3 * 3 + (at + 1) % 3]]);
        float nearer = fminf(height_at(state, a), height_at(state, b));
        worst = fmaxf(worst, glms_vec3_distance(a, b) / nearer *
                                 fabsf(height_at(state, a) - height_at(state, b)) / nearer / 4);
    }
    float affordable = sqrtf(3.0F * MOST_TRIANGLES_AFTER_CUTS / (float)part->index_count);
    return (int)fminf(ceilf(sqrtf(worst * (float)state->view.height)),
                      fminf(MOST_CUTS, affordable));
}

static void cut_triangles(mr_part *part, uint32_t cuts)
{
    size_t triangles = (size_t)part->index_count / 3, count = 0, index_count = 0;
    mr_mixture *mixtures = MR_NEW(part->arena, mr_mixture, triangles * (cuts + 1) * (cuts + 2) / 2);
    uint32_t *indices =
        mixtures ? MR_NEW(part->arena, uint32_t, 3 * triangles * cuts * cuts) : NULL;
    if (!indices)
        return;
    for (const uint32_t *corners = part->indices; triangles-- > 0; corners += 3) {
        for (uint32_t row = 0; row <= cuts; row++) {
            for (uint32_t column = 0; column <= cuts - row; column++) {
                float b = (float)column / (float)cuts, c = (float)row / (float)cuts;
                uint32_t here = (uint32_t)count, above = here + cuts - row + 1;
                const uint32_t cell[] = {here, here + 1, above, here + 1, above + 1, above};
                size_t used = 3 * (size_t)MR_MIN(cuts - row - column, 2);
                memcpy(indices + index_count, cell, used * sizeof *cell);
                index_count += used;
                mixtures[count++] =
                    (mr_mixture){{corners[0], corners[1], corners[2]}, {1 - b - c, b, c}};
            }
        }
    }
    mr_remake_part(part, mixtures, count, indices, index_count);
    mr_release(part->arena, mixtures);
}

static void project_part(staging *state, const mr_material *material, const mat4s *view_from_part,
                         mr_part *part)
{
    (void)material;
    int cuts = part->corners == 3 && part->skinning == MR_SKIN_NONE
                   ? cuts_needed(state, view_from_part, part)
                   : 1;
    if (cuts > 1)
        cut_triangles(part, (uint32_t)cuts);
    float *uv = mr_give_attribute(part, MR_UV0, 2);
    for (size_t at = 0; uv && at < (size_t)part->vertices.count; at++) {
        vec3s point = mr_transform_point(view_from_part, ((vec3s *)part->numbers[MR_POSITION])[at]);
        float height = height_at(state, point);
        uv[2 * at] = 0.5F + point.x / height * (float)state->view.height / (float)state->view.width;
        uv[2 * at + 1] = 0.5F + point.y / height;
    }
}

static bool is_projected(const mr_material *material)
{
    return material && material->coordinator_count == 1 &&
           material->coordinators[0].mapping == MR_MAP_PROJECTION;
}

static int project_shape(void *user, int index, mr_shape **replacements)
{
    staging *state = user;
    return is_projected(state->material_of[index])
               ? edit_parts(state, index, *replacements, project_part)
               : 1;
}

void mr_bake_projections(marrow_context *context, marrow_model *model)
{
    bool any = false;
    for (int at = 0; at < model->material_count; at++)
        any |= is_projected(&model->materials[at]);
    staging state;
    if (!any || !begin_staging(model, &state))
        return;
    mr_rebuild_shapes(model, project_shape, &state);
    for (int at = 0; at < model->material_count; at++) {
        if (is_projected(&model->materials[at])) {
            model->materials[at].coordinators[0].mapping = MR_MAP_UV;
            model->materials[at].coordinators[0].uv_set = 0;
        }
    }
    mr_note(context, mr_model_place(model), "baked-projection",
            "in %d shape%s, gradients and patterns are baked as the scene's camera sees them, and "
            "now move with the surface",
            state.changed, mr_plural((size_t)state.changed));
}
