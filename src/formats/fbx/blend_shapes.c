/* Blend shapes. Each shape is a morph target, so a slider with in-betweens weighs several. */
#include "base/sort.h"
#include "formats/fbx/reader.h"

typedef struct {
    const mr_fbx *fbx;
    const mat4s *transform;
    uint32_t point_count;
    mr_fbx_sliders made;
    mr_point_offsets *targets;
} gatherer;

static void transform_offsets(mat3s matrix, mr_fbx_array offsets, const float *percents,
                              uint32_t count)
{
    for (size_t at = 0; at < MR_MIN(count, offsets.count / 3); at++) {
        vec3s *offset = (vec3s *)offsets.floats + at;
        *offset =
            glms_vec3_scale(glms_mat3_mulv(matrix, *offset), percents ? percents[at] / 100 : 1);
    }
}

/* Blender may give a percentage for each offset, as a vertex group does. */
static void add_shape(gatherer *state, const mr_fbx_record *shape, double percent,
                      mr_fbx_array percents)
{
    const mr_fbx_file *file = &state->fbx->file;
    mr_arena *scratch = file->import->scratch;
    mr_fbx_array points = mr_fbx_read_array(file, mr_fbx_child(shape, "Indexes"), MR_FBX_INTEGERS),
                 offsets = mr_fbx_read_array(file, mr_fbx_child(shape, "Vertices"), MR_FBX_FLOATS),
                 normals = mr_fbx_read_array(file, mr_fbx_child(shape, "Normals"), MR_FBX_FLOATS);
    uint32_t count = MR_MIN(points.count, offsets.count / 3), strays = points.count - count;
    for (uint32_t at = 0; at < count; at++)
        strays += points.indices[at] >= state->point_count;
    if (strays)
        mr_import_leaves_out(file->import, shape->location,
                             "they lack a vertex or an offset, so export the file again",
                             "the motion of %u points of a blend shape", strays);
    const float *shares = percents.count == points.count ? percents.floats : NULL;
    transform_offsets(glms_mat4_pick3(*state->transform), offsets, shares, count);
    transform_offsets(mr_unit_normal_matrix(state->transform), normals, shares, count);
    mr_fbx_slider *slider = &state->made.sliders[state->made.slider_count - 1];
    if (!mr_import_allows_samples(file->import, count / 4.0) ||
        !MR_RESERVE(scratch, state->targets, (size_t)state->made.target_count + 1) ||
        !MR_APPEND(scratch, slider->stops, slider->stop_count))
        return;
    slider->stops[slider->stop_count - 1] = (struct mr_fbx_stop){percent, state->made.target_count};
    state->targets[state->made.target_count++] = (mr_point_offsets){
        count, points.indices, offsets.floats, normals.count / 3 >= count ? normals.floats : NULL};
}

static bool add_slider(gatherer *state, mr_fbx_object *owner, mr_bytes property, double otherwise)
{
    mr_arena *scratch = state->fbx->import->scratch;
    mr_fbx_slider *slider = MR_APPEND(scratch, state->made.sliders, state->made.slider_count);
    if (!slider)
        return false;
    *slider = (mr_fbx_slider){
        owner, property,
        mr_fbx_animated_property(state->fbx, NULL, owner, property, otherwise).rest[0]};
    if (MR_APPEND(scratch, slider->stops, slider->stop_count))
        slider->stops->target = MR_NONE;
    return slider->stop_count > 0;
}

static int compare_stops(const void *first, const void *second)
{
    const struct mr_fbx_stop *a = first, *b = second;
    return a->percent != b->percent ? (a->percent > b->percent) - (a->percent < b->percent)
                                    : a->target - b->target;
}

static void add_channel(gatherer *state, mr_fbx_object *channel)
{
    const mr_fbx_file *file = &state->fbx->file;
    if (!add_slider(state, channel, mr_fbx_word("DeformPercent"),
                    mr_fbx_number(file, mr_fbx_child(channel->record, "DeformPercent"), 0)))
        return;
    mr_fbx_array full =
        mr_fbx_read_array(file, mr_fbx_child(channel->record, "FullWeights"), MR_FBX_FLOATS);
    bool is_by_point = state->fbx->exporter == MR_FBX_BY_BLENDER;
    uint32_t count = 0;
    MR_FBX_SOURCES(link, channel, MR_FBX_GEOMETRY, "Shape") {
        if (mr_import_allows_samples(file->import, 1))
            add_shape(state, link->source->record,
                      !is_by_point && count < full.count ? full.floats[count] : 100,
                      is_by_point ? full : (mr_fbx_array){0});
        count++;
    }
    mr_fbx_slider *slider = &state->made.sliders[state->made.slider_count - 1];
    mr_sort(slider->stops, (size_t)slider->stop_count, sizeof *slider->stops, compare_stops);
}

mr_fbx_sliders mr_fbx_read_blend_shapes(const mr_fbx *fbx, mr_fbx_object *owner,
                                        const mat4s *transform, mr_polygons *mesh)
{
    gatherer state = {fbx, transform, mesh->point_count};
    MR_FBX_EACH(shape, owner->record, "Shape")
        if (add_slider(&state, owner, mr_fbx_text(&fbx->file, shape), 0))
            add_shape(&state, shape, 100, (mr_fbx_array){0});
    bool has_own_shapes = state.made.slider_count > 0;
    MR_FBX_SOURCES(deformer, owner, MR_FBX_DEFORMER, "BlendShape")
        MR_FBX_SOURCES(channel, deformer->source, MR_FBX_DEFORMER, "BlendShapeChannel")
            if (!has_own_shapes && mr_import_allows_samples(fbx->import, 100))
                add_channel(&state, channel->source);
    mesh->targets = state.targets;
    mesh->target_count = state.made.target_count;
    return state.made;
}

/* Between the two stops around it, and past either end along the last pair. */
void mr_fbx_weigh_targets(const mr_fbx_slider *slider, double percent, double *weights)
{
    if (slider->stop_count < 2)
        return;
    const struct mr_fbx_stop *low = slider->stops;
    while (low + 2 < slider->stops + slider->stop_count && low[1].percent <= percent)
        low++;
    double span = low[1].percent - low->percent,
           share = span > 0 ? (percent - low->percent) / span : percent >= low->percent;
    for (int side = 0; side < 2; side++)
        if (low[side].target != MR_NONE)
            weights[low[side].target] += side ? share : 1 - share;
}
