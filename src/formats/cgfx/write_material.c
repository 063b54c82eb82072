/* A material: its fields, and the same again as ready-made GPU commands. */
#include "formats/cgfx/writer.h"
#include "formats/pica/state.h"

static void set_color(mr_cgfx_writer *out, size_t at, mr_color color)
{
    mr_set_floats(out, at, &color, sizeof color);
}

static void set_registers(mr_cgfx_writer *out, size_t at, mr_pica_command command,
                          const mr_pica_registers *registers)
{
    mr_set_command(out, at, command, &registers->values[command.first_register]);
}

static void write_colors(mr_cgfx_writer *out, size_t at, const mr_material *material)
{
    for (size_t position = 0; position < MR_COLOR_COUNT; position++) {
        mr_color color = material->colors[mr_stored_color(position)];
        mr_color packed = color;
        if (mr_stored_color(position) == MR_COLOR_AMBIENT) {
            color.a = material->vertex_color_scale;
            packed.a = 0;
        }
        set_color(out, at + MR_MATERIAL_COLORS + MR_FLOAT_COLOR_SIZE * position, color);
        mr_set_word(out, at + MR_MATERIAL_PACKED_COLORS + 4 * position, mr_pack_color(packed));
    }
}

/* The commands leave out the bytes that hold write masks. */
static void write_tests(mr_cgfx_writer *out, size_t at, const mr_material *material,
                        const mr_pica_registers *registers)
{
    mr_set_word(out, at + MR_MATERIAL_RASTER_FLAGS,
                material->has_polygon_offset * MR_RASTER_HAS_POLYGON_OFFSET);
    mr_set_word(out, at + MR_MATERIAL_CULLING, material->culling);
    mr_set_float(out, at + MR_MATERIAL_POLYGON_OFFSET, material->polygon_offset);
    set_registers(out, at + MR_MATERIAL_CULLING_COMMAND,
                  mr_pica_single(MR_PICA_CULLING, MR_PICA_BYTE0), registers);
    mr_set_word(out, at + MR_MATERIAL_DEPTH_FLAGS,
                material->depth.enabled * MR_DEPTH_IS_TESTED |
                    material->depth.writes * MR_DEPTH_IS_WRITTEN);
    set_registers(out, at + MR_MATERIAL_DEPTH_COMMAND,
                  mr_pica_single(MR_PICA_DEPTH_TEST, MR_PICA_BYTE0), registers);
    set_registers(out, at + MR_MATERIAL_GAS_DEPTH_COMMAND,
                  mr_pica_single(MR_PICA_GAS_DEPTH, MR_PICA_BYTE3), registers);
    set_registers(out, at + MR_MATERIAL_STENCIL_TEST_COMMAND,
                  mr_pica_single(MR_PICA_STENCIL_TEST, MR_PICA_ALL_BYTES & ~MR_PICA_BYTE1),
                  registers);
    set_registers(out, at + MR_MATERIAL_STENCIL_OPERATIONS_COMMAND,
                  mr_pica_single(MR_PICA_STENCIL_OPERATIONS, MR_PICA_ALL_BYTES), registers);
}

static void write_blend(mr_cgfx_writer *out, size_t at, const mr_blend *blend,
                        const mr_pica_registers *registers)
{
    mr_set_word(out, at + MR_MATERIAL_BLEND_MODE, blend->mode);
    set_color(out, at + MR_MATERIAL_BLEND_COLOR, blend->color);
    set_registers(out, at + MR_MATERIAL_BLEND_COMMAND,
                  mr_pica_successive(MR_PICA_COLOR_OPERATION, MR_PICA_BLEND_REGISTERS), registers);
}

static void write_coordinator(mr_cgfx_writer *out, size_t at, const mr_coordinator *coordinator)
{
    mr_set_word(out, at + MR_COORDINATOR_UV_SET, (uint32_t)coordinator->uv_set);
    mr_set_word(out, at + MR_COORDINATOR_MAPPING, coordinator->mapping);
    mr_set_word(out, at + MR_COORDINATOR_CAMERA, (uint32_t)coordinator->camera);
    mr_set_word(out, at + MR_COORDINATOR_MATRIX_MODE, coordinator->matrix_mode);
    mr_set_floats(out, at + MR_COORDINATOR_SCALE, coordinator->scale, sizeof coordinator->scale);
    mr_set_float(out, at + MR_COORDINATOR_ROTATION, coordinator->rotate);
    mr_set_floats(out, at + MR_COORDINATOR_TRANSLATION, coordinator->translate,
                  sizeof coordinator->translate);
    float rows[2][3];
    mr_texture_matrix(coordinator, rows);
    for (size_t row = 0; row < 2; row++) {
        const float cells[] = {rows[row][0], rows[row][1], 0, rows[row][2]};
        mr_set_floats(out, at + MR_COORDINATOR_MATRIX + sizeof cells * row, cells, sizeof cells);
    }
}

void mr_cgfx_write_texture_reference(mr_cgfx_writer *out, size_t field, const mr_reference *texture)
{
    size_t at = mr_new_child(out, field, MR_TEXTURE_REFERENCE_SIZE);
    mr_set_header(out, at, MR_TYPE_TEXTURE_REFERENCE, MR_MAGIC_TEXTURE, MR_REVISION_TEXTURE, "");
    mr_set_string(out, at + MR_TEXTURE_REFERENCE_NAME, mr_name_of_texture(out->model, texture));
}

static void write_sampler(mr_cgfx_writer *out, size_t owner, const mr_mapper *mapper)
{
    size_t at = mr_new_child(out, owner + MR_MAPPER_SAMPLER, MR_SAMPLER_SIZE);
    mr_set_word(out, at + MR_OBJECT_TYPE, MR_PLAIN_TYPE);
    mr_set_pointer(out, at + MR_SAMPLER_MAPPER, owner);
    mr_set_word(out, at + MR_SAMPLER_MINIFICATION, mapper->minify);
    set_color(out, at + MR_SAMPLER_BORDER_COLOR, mapper->border);
    mr_set_float(out, at + MR_SAMPLER_LOD_BIAS, mapper->lod_bias);
}

static void write_mapper(mr_cgfx_writer *out, size_t field, const mr_mapper *mapper, int unit)
{
    /* Every unit's command is as long as unit 0's, so that of unit 1 runs on into the registers of
     * unit 2, with zeros. Each therefore has registers of its own. */
    mr_pica_registers registers = {0};
    mr_pica_encode_unit(mapper, unit, &registers);
    size_t at = mr_new_child(out, field, MR_MAPPER_SIZE);
    mr_set_word(out, at + MR_OBJECT_TYPE, MR_PLAIN_TYPE);
    set_registers(out, at + MR_MAPPER_FORMAT_COMMAND,
                  mr_pica_single(mr_pica_unit_format(unit), MR_PICA_BYTE0), &registers);
    set_registers(out, at + MR_MAPPER_UNIT_COMMAND,
                  mr_pica_successive(mr_pica_unit_start(unit), MR_PICA_UNIT_REGISTERS), &registers);
    mr_set_word(out, at + MR_MAPPER_COMMANDS_LENGTH,
                MR_MAPPER_COMMANDS_LENGTH - MR_MAPPER_FORMAT_COMMAND);
    if (mapper->texture.name || mapper->texture.index != MR_NONE)
        mr_cgfx_write_texture_reference(out, at + MR_MAPPER_TEXTURE_REFERENCE, &mapper->texture);
    write_sampler(out, at, mapper);
}

void mr_cgfx_write_table_reference(mr_cgfx_writer *out, size_t field, const char *set,
                                   const char *table)
{
    size_t at = mr_new_child(out, field, MR_TABLE_REFERENCE_SIZE);
    mr_set_word(out, at, MR_TYPE_TABLE_REFERENCE);
    mr_set_string(out, at + MR_TABLE_REFERENCE_SET, set);
    mr_set_string(out, at + MR_TABLE_REFERENCE_TABLE, table);
}

static void write_lighting(mr_cgfx_writer *out, size_t at, const mr_fragment_lighting *lighting)
{
    uint32_t flags = lighting->clamp_highlight * MR_LIGHTING_CLAMPS_HIGHLIGHTS |
                     lighting->distribution[0] * MR_LIGHTING_HAS_DISTRIBUTION0 |
                     lighting->distribution[1] * MR_LIGHTING_HAS_DISTRIBUTION1 |
                     lighting->geometric_factor[0] * MR_LIGHTING_HAS_GEOMETRIC_FACTOR0 |
                     lighting->geometric_factor[1] * MR_LIGHTING_HAS_GEOMETRIC_FACTOR1 |
                     lighting->reflection * MR_LIGHTING_HAS_REFLECTION;
    mr_set_word(out, at + MR_FRAGMENT_LIGHTING_FLAGS, flags);
    mr_set_word(out, at + MR_FRAGMENT_LAYER_CONFIGURATION,
                mr_pica_encode_layer_config(lighting->layer_config));
    mr_set_word(out, at + MR_FRAGMENT_FRESNEL_TARGET, lighting->fresnel);
    mr_set_word(out, at + MR_FRAGMENT_BUMP_UNIT, (uint32_t)lighting->bump_unit);
    mr_set_word(out, at + MR_FRAGMENT_BUMP_MODE, lighting->bump);
    mr_set_byte(out, at + MR_FRAGMENT_BUMP_RENORMALIZE, lighting->bump_renormalize);
    size_t block =
        mr_new_child(out, at + MR_FRAGMENT_TABLE_BLOCK, sizeof(int32_t[MR_LOOKUP_COUNT]));
    for (size_t slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
        const mr_lookup *lookup = &lighting->lookups[slot];
        if (!mr_names_a_table(lookup))
            continue;
        const mr_table_names names = mr_names_of_table(out->model, lookup);
        size_t use = mr_new_child(out, block + 4 * slot, MR_TABLE_USE_SIZE);
        mr_set_word(out, use + MR_TABLE_USE_INPUT, lookup->input);
        mr_set_word(out, use + MR_TABLE_USE_SCALE, lookup->scale);
        mr_cgfx_write_table_reference(out, use + MR_TABLE_USE_REFERENCE, names.set, names.table);
    }
}

static void write_stage(mr_cgfx_writer *out, size_t at, const mr_stage *stage, int index,
                        const mr_pica_registers *registers)
{
    mr_set_word(out, at + MR_STAGE_CONSTANT, stage->constant);
    set_registers(out, at + MR_STAGE_COMMAND,
                  mr_pica_successive(mr_pica_stage_start(index), MR_PICA_STAGE_REGISTERS),
                  registers);
    mr_set_word(out, at + MR_STAGE_COMMAND + mr_pica_value_offset(MR_PICA_STAGE_CONSTANT),
                MR_PLACEHOLDER_CONSTANT);
}

static size_t write_fragment_shader(mr_cgfx_writer *out, size_t field, const mr_material *material,
                                    const mr_pica_registers *registers)
{
    size_t at = mr_new_child(out, field, MR_FRAGMENT_SIZE);
    set_color(out, at + MR_FRAGMENT_BUFFER_COLOR, material->buffer_color);
    write_lighting(out, at, &material->lighting);
    for (int index = 0; index < MR_COMBINER_STAGES; index++)
        write_stage(out, at + MR_FRAGMENT_STAGES + (size_t)index * MR_STAGE_SIZE,
                    &material->stages[index], index, registers);
    set_registers(out, at + MR_FRAGMENT_ALPHA_TEST_COMMAND,
                  mr_pica_single(MR_PICA_ALPHA_TEST, MR_PICA_ALL_BYTES), registers);
    set_registers(out, at + MR_FRAGMENT_BUFFER_COLOR_COMMAND,
                  mr_pica_single(MR_PICA_BUFFER_COLOR, MR_PICA_ALL_BYTES), registers);
    set_registers(out, at + MR_FRAGMENT_BUFFER_INPUT_COMMAND,
                  mr_pica_single(MR_PICA_BUFFER_INPUT, MR_PICA_BYTE1), registers);
    mr_set_command(out, at + MR_FRAGMENT_LIGHTING_COMMAND,
                   mr_pica_single(MR_PICA_LIGHTING, MR_PICA_BYTE1),
                   &(uint32_t){MR_LIGHTING_COMMAND_VALUE});
    return at;
}

size_t mr_cgfx_write_material(mr_cgfx_writer *out, size_t field, const mr_material *material)
{
    size_t at = mr_new_child(out, field, MR_MATERIAL_SIZE);
    mr_set_header(out, at, MR_TYPE_MATERIAL, MR_MAGIC_MATERIAL, MR_REVISION_MATERIAL,
                  material->name);
    uint32_t flags = material->fragment_lit * MR_MATERIAL_HAS_FRAGMENT_LIGHTING |
                     material->vertex_lit * MR_MATERIAL_HAS_VERTEX_LIGHTING |
                     material->hemisphere_lit * MR_MATERIAL_HAS_HEMISPHERE_LIGHTING |
                     material->hemisphere_occlusion * MR_MATERIAL_HAS_HEMISPHERE_OCCLUSION |
                     material->fogged * MR_MATERIAL_HAS_FOG |
                     material->has_polygon_offset * MR_MATERIAL_HAS_POLYGON_OFFSET;
    mr_set_word(out, at + MR_MATERIAL_FLAGS, flags);
    mr_set_word(out, at + MR_MATERIAL_ROUTING, material->routing);
    mr_set_word(out, at + MR_MATERIAL_LAYER, (uint32_t)material->layer);
    write_colors(out, at, material);

    mr_pica_registers registers = {0};
    mr_pica_encode_tests(material, &registers);
    mr_pica_encode_blend(&material->blend, &registers);
    mr_pica_encode_combiner(material, &registers);
    write_tests(out, at, material, &registers);
    write_blend(out, at, &material->blend, &registers);

    mr_set_word(out, at + MR_MATERIAL_COORDINATOR_COUNT, (uint32_t)material->coordinator_count);
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        size_t coordinator = at + MR_MATERIAL_COORDINATORS + (size_t)unit * MR_COORDINATOR_SIZE;
        mr_set_matrix(out, coordinator + MR_COORDINATOR_MATRIX, glms_mat4_identity());
        if (unit < material->coordinator_count)
            write_coordinator(out, coordinator, &material->coordinators[unit]);
        if (unit < material->mapper_count)
            write_mapper(out, at + MR_MATERIAL_MAPPERS + 4 * (size_t)unit, &material->mappers[unit],
                         unit);
    }
    size_t shader = mr_new_child(out, at + MR_MATERIAL_SHADER_REFERENCE, MR_SHADER_REFERENCE_SIZE);
    mr_set_header(out, shader, MR_TYPE_SHADER_REFERENCE, MR_MAGIC_SHADER,
                  MR_REVISION_SHADER_REFERENCE, "");
    mr_set_string(out, shader + MR_SHADER_REFERENCE_NAME,
                  material->shader.name ? material->shader.name : MR_DEFAULT_SHADER);
    mr_set_word(out, at + MR_MATERIAL_SHADER_PROGRAM, (uint32_t)material->shader_program);
    mr_set_word(out, at + MR_MATERIAL_LIGHT_SET, (uint32_t)material->light_set);
    mr_set_word(out, at + MR_MATERIAL_FOG, (uint32_t)material->fog_index);
    size_t fragment =
        write_fragment_shader(out, at + MR_MATERIAL_FRAGMENT_SHADER, material, &registers);
    mr_set_hashes(out, at, fragment, material);
    mr_set_user_data(out, at + MR_OBJECT_USER_DATA, &material->extras);
    return at;
}
