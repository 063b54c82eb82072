/* A material: its fields, and the same again as ready-made GPU commands. */
#include "formats/cgfx/writer.h"

static void set_color(mr_cgfx_writer *out, size_t at, mr_color color)
{
    mr_set_floats(out, at, &color, sizeof color);
}

static void write_colors(mr_cgfx_writer *out, size_t at, const mr_material *material)
{
    for (size_t position = 0; position < MR_COLOR_COUNT; position++) {
        mr_color color = material->colors[mr_stored_color(position)];
        uint32_t packed = mr_pack_color(color);
        if (mr_stored_color(position) == MR_COLOR_AMBIENT) {
            color.a = material->vertex_color_scale;
            packed &= 0xFFFFFF;
        }
        set_color(out, at + 0x24 + 0x10 * position, color);
        mr_set_word(out, at + 0xD4 + 4 * position, packed);
    }
}

static void write_tests(mr_cgfx_writer *out, size_t at, const mr_material *material)
{
    static const uint32_t cull_commands[] = {1, 2, 0, 0}, gas_classes[] = {0, 1, 3, 3, 3, 3, 2, 2};
    const mr_depth_test *depth = &material->depth;
    const mr_stencil *stencil = &material->stencil;
    MR_SET_WORDS(out, at + 0x104, material->has_polygon_offset, material->culling, 0,
                 cull_commands[material->culling], 0x00010040);
    mr_set_float(out, at + 0x10C, material->polygon_offset);
    MR_SET_WORDS(out, at + 0x118, depth->enabled | 2U * depth->writes,
                 depth->enabled | depth->test << 4, 0x00010107, gas_classes[depth->test] << 24,
                 0x00080126);
    MR_SET_WORDS(out, at + 0x158,
                 stencil->enabled | stencil->test << 4 |
                     (uint32_t)(stencil->reference & 255) << 16 | (uint32_t)stencil->mask << 24,
                 0x000D0105, stencil->on_fail | stencil->on_depth_fail << 4 | stencil->on_pass << 8,
                 0x000F0106);
}

static void write_blend(mr_cgfx_writer *out, size_t at, const mr_blend *blend)
{
    const mr_blend_function *rgb = &blend->rgb,
                            *alpha = blend->mode == MR_BLEND_SEPARATE ? &blend->alpha : rgb;
    bool is_logic = blend->mode == MR_BLEND_LOGIC;
    uint32_t functions = rgb->equation | alpha->equation << 8 | rgb->source << 16 |
                         rgb->destination << 20 | alpha->source << 24 | alpha->destination << 28;
    mr_set_word(out, at + 0x12C, blend->mode);
    set_color(out, at + 0x130, blend->color);
    MR_SET_WORDS(out, at + 0x140, is_logic ? 0x00E40000 : 0x00E40100, 0x803F0100,
                 is_logic || blend->mode == MR_BLEND_NONE ? MR_UNBLENDED : functions,
                 is_logic ? blend->logic : 0, mr_pack_color(blend->color));
}

static void write_coordinator(mr_cgfx_writer *out, size_t at, const mr_coordinator *coordinator)
{
    MR_SET_WORDS(out, at, (uint32_t)coordinator->uv_set, coordinator->mapping,
                 (uint32_t)coordinator->camera, coordinator->matrix_mode);
    mr_set_floats(out, at + 0x10, coordinator->scale, sizeof coordinator->scale);
    mr_set_float(out, at + 0x18, coordinator->rotate);
    mr_set_floats(out, at + 0x1C, coordinator->translate, sizeof coordinator->translate);
    float rows[2][3];
    mr_texture_matrix(coordinator, rows);
    for (size_t row = 0; row < 2; row++) {
        const float cells[] = {rows[row][0], rows[row][1], 0, rows[row][2]};
        mr_set_floats(out, at + 0x28 + sizeof cells * row, cells, sizeof cells);
    }
}

void mr_cgfx_write_texture_reference(mr_cgfx_writer *out, size_t field, const mr_reference *texture)
{
    size_t at = mr_new_child(out, field, 0x20);
    mr_set_header(out, at, 0x20000004, "TXOB", 0x05000000, "");
    mr_set_string(out, at + 0x18,
                  texture->index == MR_NONE ? texture->name
                                            : out->model->textures[texture->index].name);
}

static void write_mapper(mr_cgfx_writer *out, size_t field, const mr_mapper *mapper, int unit)
{
    static const uint32_t first_registers[] = {0x81, 0x91, 0x99},
                          type_registers[] = {0x8E, 0x96, 0x9E};
    mr_filter filter = mapper->minify;
    bool is_linear = filter == MR_FILTER_LINEAR || filter >= MR_FILTER_LINEAR_MIP_NEAREST;
    bool blends_levels =
        filter == MR_FILTER_NEAREST_MIP_LINEAR || filter == MR_FILTER_LINEAR_MIP_LINEAR;
    uint32_t settings = 2U * (mapper->magnify == MR_FILTER_LINEAR) | 4U * is_linear |
                        mapper->wrap[1] << 8 | mapper->wrap[0] << 12 |
                        (uint32_t)blends_levels << 24;
    uint32_t bias = (uint32_t)lroundf(MR_CLAMP(mapper->lod_bias, -16, 15.99F) * 256) & 0x1FFF;
    size_t at = mr_new_child(out, field, 0x4C);
    MR_SET_WORDS(out, at, MR_PLAIN_TYPE, 0, 0, 0, 0, 0x00010000 | type_registers[unit],
                 mr_pack_color(mapper->border), 0x809F0000 | first_registers[unit], 0, settings,
                 bias | (uint32_t)MR_CLAMP(mapper->min_lod, 0, 15) << 24);
    mr_set_word(out, at + 0x48, 0x38);
    if (mapper->texture.name || mapper->texture.index != MR_NONE)
        mr_cgfx_write_texture_reference(out, at + 8, &mapper->texture);
    size_t sampler = mr_new_child(out, at + 0xC, 0x20);
    MR_SET_WORDS(out, sampler, MR_PLAIN_TYPE, 0, filter);
    mr_set_pointer(out, sampler + 4, at);
    set_color(out, sampler + 0xC, mapper->border);
    mr_set_float(out, sampler + 0x1C, mapper->lod_bias);
}

void mr_cgfx_write_table_reference(mr_cgfx_writer *out, size_t field, const char *set,
                                   const char *table)
{
    size_t at = mr_new_child(out, field, 0x10);
    mr_set_word(out, at, 0x40000000);
    mr_set_string(out, at + 4, set);
    mr_set_string(out, at + 8, table);
}

static void write_lighting(mr_cgfx_writer *out, size_t at, const mr_fragment_lighting *lighting)
{
    uint32_t flags = lighting->clamp_highlight | 2U * lighting->distribution[0] |
                     4U * lighting->distribution[1] | 8U * lighting->geometric_factor[0] |
                     0x10U * lighting->geometric_factor[1] | 0x20U * lighting->reflection;
    MR_SET_WORDS(out, at + 0x10, flags,
                 lighting->layer_config == 7 ? 8 : (uint32_t)lighting->layer_config,
                 lighting->fresnel, (uint32_t)lighting->bump_unit, lighting->bump,
                 lighting->bump_renormalize);
    size_t block = mr_new_child(out, at + 0x28, sizeof(int32_t[MR_LOOKUP_COUNT]));
    for (size_t slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
        const mr_lookup *lookup = &lighting->lookups[slot];
        if (!mr_names_a_table(lookup))
            continue;
        const mr_table *table = mr_lookup_table(out->model, lookup);
        size_t use = mr_new_child(out, block + 4 * slot, 0xC);
        MR_SET_WORDS(out, use, lookup->input, lookup->scale);
        mr_cgfx_write_table_reference(
            out, use + 8, table ? out->model->table_sets[lookup->set.index].name : lookup->set.name,
            table ? table->name : lookup->table_name);
    }
}

static void write_stage(mr_cgfx_writer *out, size_t at, const mr_stage *stage, int index)
{
    static const uint32_t registers[] = {0xC0, 0xC8, 0xD0, 0xD8, 0xF0, 0xF8};
    uint32_t sources = 0, operands = 0;
    for (int k = 0; k < 3; k++) {
        uint32_t alpha = stage->alpha.operands[k];
        sources |= (stage->rgb.sources[k] | stage->alpha.sources[k] << 16) << 4 * k;
        operands |= (stage->rgb.operands[k] | (alpha / 4 * 2 + alpha % 2) << 12) << 4 * k;
    }
    MR_SET_WORDS(out, at, stage->constant, sources, 0x804F0000 | registers[index], operands,
                 stage->rgb.operation | stage->alpha.operation << 16, 0xFF000000,
                 stage->rgb.scale | stage->alpha.scale << 16);
}

static size_t write_fragment_shader(mr_cgfx_writer *out, size_t field, const mr_material *material)
{
    size_t at = mr_new_child(out, field, 0xF4);
    set_color(out, at, material->buffer_color);
    write_lighting(out, at, &material->lighting);
    uint32_t buffered = 0;
    for (int index = 0; index < MR_COMBINER_STAGES; index++) {
        const mr_stage *stage = &material->stages[index];
        write_stage(out, at + 0x2C + (size_t)index * MR_STAGE_SIZE, stage, index);
        if (index >= 1 && index <= 4)
            buffered |= ((stage->rgb.buffer_input == MR_SOURCE_PREVIOUS) |
                         0x10U * (stage->alpha.buffer_input == MR_SOURCE_PREVIOUS))
                        << (7 + index);
    }
    const mr_alpha_test *test = &material->alpha_test;
    MR_SET_WORDS(out, at + 0xD4,
                 test->enabled | test->test << 4 | (uint32_t)mr_unit_to_byte(test->reference) << 8,
                 0x000F0104, mr_pack_color(material->buffer_color), 0x000F00FD, buffered,
                 0x000200E0, 0x400, 0x000201C3);
    return at;
}

void mr_cgfx_write_material(mr_cgfx_writer *out, size_t field, const mr_material *material)
{
    size_t at = mr_new_child(out, field, 0x2D8);
    mr_set_header(out, at, 0x08000000, "MTOB", 0x06000100, material->name);
    uint32_t flags = material->fragment_lit | 2U * material->vertex_lit |
                     4U * material->hemisphere_lit | 8U * material->hemisphere_occlusion |
                     0x10U * material->fogged | 0x20U * material->has_polygon_offset;
    MR_SET_WORDS(out, at + 0x18, flags, material->routing, (uint32_t)material->layer);
    write_colors(out, at, material);
    write_tests(out, at, material);
    write_blend(out, at, &material->blend);
    mr_set_word(out, at + 0x168, (uint32_t)material->coordinator_count);
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        size_t coordinator = at + 0x16C + (size_t)unit * MR_COORDINATOR_SIZE;
        mr_set_matrix(out, coordinator + 0x28, glms_mat4_identity());
        if (unit < material->coordinator_count)
            write_coordinator(out, coordinator, &material->coordinators[unit]);
        if (unit < material->mapper_count)
            write_mapper(out, at + 0x274 + 4 * (size_t)unit, &material->mappers[unit], unit);
    }
    size_t shader = mr_new_child(out, at + 0x284, 0x20);
    mr_set_header(out, shader, 0x80000001, "SHDR", 0x05000000, "");
    mr_set_string(out, shader + 0x18,
                  material->shader.name ? material->shader.name : "DefaultShader");
    MR_SET_WORDS(out, at + 0x28C, (uint32_t)material->shader_program, 0, 0,
                 (uint32_t)material->light_set, (uint32_t)material->fog_index);
    mr_set_hashes(out, at, write_fragment_shader(out, at + 0x288, material), material);
    mr_set_user_data(out, at + 0x10, &material->extras);
}
