/* Takes a batch of fragments from their triangles to their colours. */
#include "render/kernels/stages.h"

static void pack_primary_color(fragment_batch *batch, int field)
{
    for (ptrdiff_t fragment = 0; fragment < batch->count; fragment += W)
        store_bits(&batch->registers[MR_SOURCE_PRIMARY][fragment],
                   pack_color(load3(&batch->fields[field][fragment], SHADED_TOGETHER),
                              to_byte(load(&batch->fields[field + 3][fragment]))));
}

const uint32_t *shade_interpolated(tile_state *tile, const mr_program *program)
{
    fragment_batch *batch = &tile->batch;
    if (program->surface) {
        shade_physically(tile, program);
        return batch->registers[0];
    }
    if (program->color_field != MR_NONE)
        pack_primary_color(batch, program->color_field);
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++)
        if (program->units[unit].sampled)
            sample_texture(batch, tile->frame, program, unit);
    if (program->is_fragment_lit)
        light_fragments(batch, tile->frame, program);
    run_combiner(batch, &program->combiner);
    const uint32_t *colors = batch->registers[program->combiner.result];
    if (program->is_dimmed_by_shadow)
        colors = dim_by_shadow(tile, program, colors);
    return program->fog.curve == MR_NO_FOG ? colors : apply_fog(batch, &program->fog, colors);
}

const uint32_t *shade(tile_state *tile, const mr_program *program, const uint32_t *triangles,
                      const uint32_t *places, int count)
{
    tile->batch.count = mr_divide_up(count, W) * W;
    if (program->field_count > program->first_field || program->units[0].sampled)
        interpolate_fields(tile, program, triangles, places);
    return shade_interpolated(tile, program);
}
