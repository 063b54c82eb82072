/* A material. Where a setting is both a field and a GPU command, the console obeys the command. */
#include "formats/cgfx/reader.h"
#include "formats/pica/commands.h"
#include "formats/pica/state.h"

/* Takes the values of the command at the field. Its header is always the same, and is not read. */
static void load(mr_record record, size_t field, int first_register, int count,
                 mr_pica_registers *registers)
{
    for (int at = 0; at < count; at++)
        registers->values[first_register + at] = mr_u32(record, field + mr_pica_value_offset(at));
}

/* Reports the fault, if there is one, at its value in the command at the field. */
static void report(mr_record record, size_t field, int first_register, mr_pica_fault fault)
{
    if (fault.what)
        mr_record_report(record, field + mr_pica_value_offset(fault.in_register - first_register),
                         fault);
}

/* Where the command has the effect of several modes, the field says which the author chose. */
static void read_blend(mr_record record, mr_pica_registers *registers, mr_blend *blend)
{
    blend->color = mr_record_color(record, MR_MATERIAL_BLEND_COLOR);
    load(record, MR_MATERIAL_BLEND_COMMAND, MR_PICA_COLOR_OPERATION, MR_PICA_BLEND_REGISTERS,
         registers);
    mr_blend sent = *blend;
    report(record, MR_MATERIAL_BLEND_COMMAND, MR_PICA_COLOR_OPERATION,
           mr_pica_decode_blend(registers, &sent));
    uint32_t chosen = mr_u32(record, MR_MATERIAL_BLEND_MODE);
    if (sent.mode == MR_BLEND_NONE && chosen == MR_BLEND_NONE)
        return;
    if (sent.mode == MR_BLEND_NONE || sent.mode == MR_BLEND_COMMON)
        sent.mode = chosen == MR_BLEND_COMMON ? MR_BLEND_COMMON : MR_BLEND_SEPARATE;
    *blend = sent;
}

static void read_tests(mr_record record, mr_pica_registers *registers, mr_material *material)
{
    load(record, MR_MATERIAL_CULLING_COMMAND, MR_PICA_CULLING, 1, registers);
    report(record, MR_MATERIAL_CULLING_COMMAND, MR_PICA_CULLING,
           mr_pica_decode_culling(registers, &material->culling));
    material->has_polygon_offset =
        mr_u32(record, MR_MATERIAL_RASTER_FLAGS) & MR_RASTER_HAS_POLYGON_OFFSET;
    material->polygon_offset = mr_f32(record, MR_MATERIAL_POLYGON_OFFSET);
    load(record, MR_MATERIAL_DEPTH_COMMAND, MR_PICA_DEPTH_TEST, 1, registers);
    load(record, MR_MATERIAL_STENCIL_TEST_COMMAND, MR_PICA_STENCIL_TEST, 1, registers);
    load(record, MR_MATERIAL_STENCIL_OPERATIONS_COMMAND, MR_PICA_STENCIL_OPERATIONS, 1, registers);
    material->stencil = mr_pica_decode_stencil(registers);
    material->depth = mr_pica_decode_depth_test(registers);
    /* The command does not send the byte that says this. */
    material->depth.writes = mr_u32(record, MR_MATERIAL_DEPTH_FLAGS) & MR_DEPTH_IS_WRITTEN;
}

static void read_coordinator(mr_record record, mr_coordinator *coordinator)
{
    coordinator->uv_set = mr_choice(record, MR_COORDINATOR_UV_SET, MR_UV_SETS, "UV set");
    coordinator->mapping =
        mr_choice(record, MR_COORDINATOR_MAPPING, MR_MAP_SHADOW_CUBE + 1, "mapping");
    coordinator->camera = (int32_t)mr_u32(record, MR_COORDINATOR_CAMERA);
    coordinator->matrix_mode =
        mr_choice(record, MR_COORDINATOR_MATRIX_MODE, MR_MATRIX_MAX + 1, "matrix mode");
    coordinator->rotate = mr_f32(record, MR_COORDINATOR_ROTATION);
    for (size_t axis = 0; axis < 2; axis++) {
        coordinator->scale[axis] = mr_f32(record, MR_COORDINATOR_SCALE + 4 * axis);
        coordinator->translate[axis] = mr_f32(record, MR_COORDINATOR_TRANSLATION + 4 * axis);
    }
}

static void read_mapper(mr_record record, int unit, mr_pica_registers *registers, mr_mapper *mapper)
{
    mr_record sampler = mr_required(record, MR_MAPPER_SAMPLER, "sampler");
    mr_record reference = mr_optional(record, MR_MAPPER_TEXTURE_REFERENCE, "texture reference");
    mapper->texture = mr_reference_from(record, mr_string(reference, MR_TEXTURE_REFERENCE_NAME));
    load(record, MR_MAPPER_UNIT_COMMAND, mr_pica_unit_start(unit), MR_PICA_UNIT_ADDRESSES,
         registers);
    int filter =
        mr_choice(sampler, MR_SAMPLER_MINIFICATION, MR_FILTER_LINEAR_MIP_LINEAR + 1, "filter");
    mr_pica_decode_unit(registers, unit, filter > MR_FILTER_LINEAR, mapper);
    mapper->border = mr_record_color(sampler, MR_SAMPLER_BORDER_COLOR);
}

static void read_units(mr_record record, mr_pica_registers *registers, mr_material *material)
{
    material->routing =
        mr_choice(record, MR_MATERIAL_ROUTING, MR_ROUTE_0122 + 1, "coordinator routing");
    material->coordinator_count =
        mr_choice(record, MR_MATERIAL_COORDINATOR_COUNT, MR_TEXTURE_UNITS + 1, "coordinator count");
    for (size_t unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        if ((int)unit < material->coordinator_count)
            read_coordinator(mr_record_within(record,
                                              MR_MATERIAL_COORDINATORS + unit * MR_COORDINATOR_SIZE,
                                              "texture coordinator"),
                             &material->coordinators[unit]);
        mr_record mapper = mr_optional(record, MR_MATERIAL_MAPPERS + 4 * unit, "texture mapper");
        if (mapper.kind) {
            read_mapper(mapper, (int)unit, registers, &material->mappers[unit]);
            material->mapper_count = (int)unit + 1;
        }
    }
    if (mr_u32(record, MR_MATERIAL_PROCEDURAL_MAPPER))
        mr_record_unread(record, MR_MATERIAL_PROCEDURAL_MAPPER, "a procedural texture");
}

void mr_cgfx_read_table_use(mr_record record, mr_lookup_input *input, mr_scale *scale)
{
    *input = mr_choice(record, MR_TABLE_USE_INPUT, MR_COS_PHI + 1, "input");
    *scale = mr_choice(record, MR_TABLE_USE_SCALE, MR_SCALE_HALF + 1, "scale");
    if (!mr_pica_is_lookup_scale(*scale))
        mr_record_fault(record, MR_TABLE_USE_SCALE, "cgfx-value", "has the unknown scale %d",
                        *scale);
}

static void read_lookup(mr_record record, mr_lookup *lookup)
{
    mr_cgfx_read_table_use(record, &lookup->input, &lookup->scale);
    mr_record reference = mr_optional(record, MR_TABLE_USE_REFERENCE, "table reference");
    lookup->set = mr_reference_from(record, mr_string(reference, MR_TABLE_REFERENCE_SET));
    lookup->table_name = lookup->set.name ? mr_string(reference, MR_TABLE_REFERENCE_TABLE) : NULL;
}

static void read_lighting(mr_record record, mr_fragment_lighting *lighting)
{
    uint32_t flags = mr_u32(record, MR_FRAGMENT_LIGHTING_FLAGS);
    lighting->clamp_highlight = flags & MR_LIGHTING_CLAMPS_HIGHLIGHTS;
    lighting->distribution[0] = flags & MR_LIGHTING_HAS_DISTRIBUTION0;
    lighting->distribution[1] = flags & MR_LIGHTING_HAS_DISTRIBUTION1;
    lighting->geometric_factor[0] = flags & MR_LIGHTING_HAS_GEOMETRIC_FACTOR0;
    lighting->geometric_factor[1] = flags & MR_LIGHTING_HAS_GEOMETRIC_FACTOR1;
    lighting->reflection = flags & MR_LIGHTING_HAS_REFLECTION;
    lighting->layer_config =
        mr_pica_decode_layer_config(mr_choice(record, MR_FRAGMENT_LAYER_CONFIGURATION,
                                              MR_PICA_LAYER_CONFIG_LIMIT, "layer configuration"));
    lighting->fresnel =
        mr_choice(record, MR_FRAGMENT_FRESNEL_TARGET, MR_FRESNEL_BOTH + 1, "Fresnel target");
    lighting->bump_unit =
        mr_choice(record, MR_FRAGMENT_BUMP_UNIT, MR_TEXTURE_UNITS + 1, "bump texture");
    lighting->bump = mr_choice(record, MR_FRAGMENT_BUMP_MODE, MR_BUMP_TANGENT + 1, "bump mode");
    lighting->bump_renormalize = mr_u8(record, MR_FRAGMENT_BUMP_RENORMALIZE);
    mr_record tables = mr_optional(record, MR_FRAGMENT_TABLE_BLOCK, "table block");
    for (size_t slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
        mr_record use = mr_optional(tables, 4 * slot, "table use");
        if (use.kind)
            read_lookup(use, &lighting->lookups[slot]);
    }
}

static void read_stage(mr_record record, int index, mr_pica_registers *registers, mr_stage *stage)
{
    int start = mr_pica_stage_start(index);
    stage->constant = mr_choice(record, MR_STAGE_CONSTANT, MR_COLOR_COUNT, "constant colour");
    load(record, MR_STAGE_COMMAND, start, MR_PICA_STAGE_REGISTERS, registers);
    report(record, MR_STAGE_COMMAND, start, mr_pica_decode_stage(registers, index, stage));
}

static void read_fragment_shader(mr_record record, mr_pica_registers *registers,
                                 mr_material *material)
{
    material->buffer_color = mr_record_color(record, MR_FRAGMENT_BUFFER_COLOR);
    read_lighting(record, &material->lighting);
    load(record, MR_FRAGMENT_BUFFER_INPUT_COMMAND, MR_PICA_BUFFER_INPUT, 1, registers);
    load(record, MR_FRAGMENT_ALPHA_TEST_COMMAND, MR_PICA_ALPHA_TEST, 1, registers);
    for (int at = 0; at < MR_COMBINER_STAGES; at++) {
        size_t field = MR_FRAGMENT_STAGES + (size_t)at * MR_STAGE_SIZE;
        read_stage(mr_record_within(record, field, "combiner stage"), at, registers,
                   &material->stages[at]);
    }
    material->alpha_test = mr_pica_decode_alpha_test(registers);
}

void mr_cgfx_read_material(mr_record record, const char *name)
{
    mr_material *material = mr_add_material(record.reader->model, name);
    if (!material || !mr_expect_magic(record, MR_OBJECT_MAGIC, MR_MAGIC_MATERIAL))
        return;
    if (mr_u8(record, MR_OBJECT_MAJOR_REVISION) != MR_REVISION_MATERIAL >> 24)
        mr_record_fault(record, MR_OBJECT_REVISION, "cgfx-revision",
                        "is of revision 0x%08X, and only 0x06...... is read; export the model with "
                        "a tool that writes that revision",
                        mr_u32(record, MR_OBJECT_REVISION));
    material->extras = mr_cgfx_read_extras(record, MR_OBJECT_USER_DATA);
    uint32_t flags = mr_u32(record, MR_MATERIAL_FLAGS);
    material->fragment_lit = flags & MR_MATERIAL_HAS_FRAGMENT_LIGHTING;
    material->vertex_lit = flags & MR_MATERIAL_HAS_VERTEX_LIGHTING;
    material->hemisphere_lit = flags & MR_MATERIAL_HAS_HEMISPHERE_LIGHTING;
    material->hemisphere_occlusion = flags & MR_MATERIAL_HAS_HEMISPHERE_OCCLUSION;
    material->fogged = flags & MR_MATERIAL_HAS_FOG;
    material->layer = mr_choice(record, MR_MATERIAL_LAYER, 4, "layer");
    for (size_t at = 0; at < MR_COLOR_COUNT; at++)
        material->colors[mr_stored_color(at)] =
            mr_record_color(record, MR_MATERIAL_COLORS + MR_FLOAT_COLOR_SIZE * at);
    material->vertex_color_scale = material->colors[MR_COLOR_AMBIENT].a;
    material->colors[MR_COLOR_AMBIENT].a = 1;
    mr_pica_registers registers = {0};
    read_tests(record, &registers, material);
    read_blend(record, &registers, &material->blend);
    read_units(record, &registers, material);
    read_fragment_shader(mr_required(record, MR_MATERIAL_FRAGMENT_SHADER, "fragment shader"),
                         &registers, material);

    mr_record reference = mr_optional(record, MR_MATERIAL_SHADER_REFERENCE, "shader reference");
    const char *shader = mr_string(reference, MR_SHADER_REFERENCE_NAME);
    if (*shader && !mr_same(shader, MR_DEFAULT_SHADER))
        material->shader = (mr_reference){shader, .index = MR_NONE, .is_verbatim = true};
    material->shader_program = (int32_t)mr_u32(record, MR_MATERIAL_SHADER_PROGRAM);
    if (mr_u32(record, MR_MATERIAL_SHADER_PARAMETERS))
        mr_record_unread(record, MR_MATERIAL_SHADER_PARAMETERS, "shader parameters");
    material->light_set = (int32_t)mr_u32(record, MR_MATERIAL_LIGHT_SET);
    material->fog_index = (int32_t)mr_u32(record, MR_MATERIAL_FOG);
}
