/* Texture space: fragments are given as spots on triangles, and not found on the screen. */
#include "mesh/spot.h"
#include "render/kernels/stages.h"

void record_cluster(void *scratch, const mr_frame *frame, const mr_draw *draw,
                    const mr_cluster *cluster, float *records)
{
    cluster_state *state = &((scratch_memory *)scratch)->cluster;
    place_vertices(state, frame, draw, cluster);
    compute_varyings(state, frame, draw, cluster, NULL);
    for (int vertex = 0; vertex < cluster->block_count * MR_BLOCK; vertex++)
        for (int field = 0; field < draw->program->field_count; field++)
            *records++ = field < MR_FIRST_VARYING ? state->posed.view[field][vertex]
                                                  : state->posed.fields[field][vertex];
}

static void interpolate_at(fragment_batch *batch, int fragment, const mr_program *program,
                           const float *const corners[3], const mr_spot *spot)
{
    for (int field = 0; field < program->field_count; field++) {
        const float base = corners[0][field],
                    rises[2] = {corners[1][field] - base, corners[2][field] - base};
        batch->fields[field][fragment] =
            base + (rises[0] * spot->weights[0] + rises[1] * spot->weights[1]);
        for (int axis = 0; axis < 2 && program->sloped_fields >> field & 1; axis++)
            batch->slopes[field][axis][fragment] =
                (rises[0] * spot->steps[axis][0] + rises[1] * spot->steps[axis][1]) / MR_SUBPIXELS;
    }
}

/* The shading knows a fragment by its place on the screen and its distance. */
static void put_on_screen(fragment_batch *batch, const mr_projection *lens)
{
    for (ptrdiff_t fragment = 0; fragment < batch->count; fragment += W) {
        float *place = &batch->fields[MR_FIELD_X][fragment];
        const v3 view = load3(place, SHADED_TOGETHER), screen = project(lens, view);
        store3(place, SHADED_TOGETHER, (v3){screen.x, screen.y, -view.z});
    }
}

void shade_spots(void *scratch, const mr_frame *frame, const mr_triangle *triangles,
                 const mr_spot *spots, int count, mr_shaded_spots *shaded)
{
    tile_state *tile = &((scratch_memory *)scratch)->tile;
    const mr_program *program = triangles->program;
    tile->frame = frame;
    tile->batch.is_magnified = false;
    tile->batch.flat_fields = 0;
    tile->batch.count = mr_divide_up(count, W) * W;
    for (int at = 0; at < tile->batch.count; at++) {
        const mr_spot *spot = &spots[MR_MIN(at, count - 1)];
        interpolate_at(&tile->batch, at, program, triangles[spot->triangle].corners, spot);
    }
    put_on_screen(&tile->batch, &frame->projection);
    memcpy(shaded->colors, shade_interpolated(tile, program), sizeof shaded->colors);
    const mr_alpha_test *test = program->tests_alpha ? &program->material->alpha_test : NULL;
    merge_alone(&program->blend, test, shaded->colors, count, ALPHA_BITS, shaded->over_black);
    merge_alone(&program->blend, test, shaded->colors, count, ~0U, shaded->over_white);
}
