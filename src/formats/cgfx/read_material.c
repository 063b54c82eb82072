/* A material. Where a setting is both a field and a GPU command, the console obeys the command. */
#include "formats/cgfx/reader.h"

static uint32_t bits(uint32_t word, int first, int count)
{
    return word >> first & ((1U << count) - 1);
}

static int enumerated(mr_record record, size_t field, int first, int limit, const char *what)
{
    return mr_one_of(record, field, bits(mr_u32(record, field), first, 4), limit, what);
}

static mr_reference reference_to(const char *name, mr_record record)
{
    return (mr_reference){*name ? name : NULL, .location = mr_location_of(record),
                          .index = MR_NONE};
}

static mr_blend_function read_function(mr_record record, int equation_bit, int factor_bit)
{
    enum { FACTORS = MR_FACTOR_SOURCE_ALPHA_SATURATE + 1 };
    mr_blend_function function = {enumerated(record, 0x148, factor_bit, FACTORS, "blend factor")};
    function.destination = enumerated(record, 0x148, factor_bit + 4, FACTORS, "blend factor");
    function.equation = enumerated(record, 0x148, equation_bit, MR_EQUATION_MAX + 1, "equation");
    return function;
}

static void read_blend(mr_record record, mr_blend *blend)
{
    blend->color = mr_record_color(record, 0x130);
    if (!bits(mr_u32(record, 0x140), 8, 1)) {
        blend->mode = MR_BLEND_LOGIC;
        blend->logic = bits(mr_u32(record, 0x14C), 0, 4);
    } else if (mr_u32(record, 0x12C) != MR_BLEND_NONE || mr_u32(record, 0x148) != MR_UNBLENDED) {
        blend->rgb = read_function(record, 0, 16);
        blend->alpha = read_function(record, 8, 24);
        bool is_common = mr_u32(record, 0x12C) == MR_BLEND_COMMON &&
                         mr_same_bytes(&blend->rgb, &blend->alpha, sizeof blend->rgb);
        blend->mode = is_common ? MR_BLEND_COMMON : MR_BLEND_SEPARATE;
    }
}

static void read_tests(mr_record record, mr_material *material)
{
    static const mr_culling cullings[] = {MR_CULL_NONE, MR_CULL_FRONT, MR_CULL_BACK};
    material->culling = cullings[enumerated(record, 0x110, 0, MR_COUNT(cullings), "culling mode")];
    material->has_polygon_offset = mr_u32(record, 0x104) & 1;
    material->polygon_offset = mr_f32(record, 0x10C);
    uint32_t depth = mr_u32(record, 0x11C), stencil = mr_u32(record, 0x158),
             actions = mr_u32(record, 0x160);
    material->depth = (mr_depth_test){depth & 1, mr_u32(record, 0x118) & 2, bits(depth, 4, 3)};
    material->stencil = (mr_stencil){stencil & 1,
                                     bits(stencil, 4, 3),
                                     (int)bits(stencil, 16, 8),
                                     (int)bits(stencil, 24, 8),
                                     bits(actions, 0, 3),
                                     bits(actions, 4, 3),
                                     bits(actions, 8, 3)};
}

static void read_coordinator(mr_record record, mr_coordinator *coordinator)
{
    coordinator->uv_set = mr_choice(record, 0, MR_UV_SETS, "UV set");
    coordinator->mapping = mr_choice(record, 4, MR_MAP_SHADOW_CUBE + 1, "mapping");
    coordinator->camera = (int32_t)mr_u32(record, 8);
    coordinator->matrix_mode = mr_choice(record, 0xC, MR_MATRIX_MAX + 1, "matrix mode");
    coordinator->rotate = mr_f32(record, 0x18);
    for (size_t axis = 0; axis < 2; axis++) {
        coordinator->scale[axis] = mr_f32(record, 0x10 + 4 * axis);
        coordinator->translate[axis] = mr_f32(record, 0x1C + 4 * axis);
    }
}

static void read_mapper(mr_record record, mr_mapper *mapper)
{
    mr_record sampler = mr_required(record, 0xC, "sampler");
    mapper->texture =
        reference_to(mr_string(mr_optional(record, 8, "texture reference"), 0x18), record);
    uint32_t settings = mr_u32(record, 0x24), levels = mr_u32(record, 0x28);
    bool is_linear = bits(settings, 2, 1);
    bool has_mipmaps =
        mr_choice(sampler, 8, MR_FILTER_LINEAR_MIP_LINEAR + 1, "filter") > MR_FILTER_LINEAR;
    mapper->minify = has_mipmaps
                         ? MR_FILTER_NEAREST_MIP_NEAREST + 2U * is_linear + bits(settings, 24, 1)
                         : is_linear;
    mapper->magnify = bits(settings, 1, 1);
    mapper->wrap[0] = bits(settings, 12, 2);
    mapper->wrap[1] = bits(settings, 8, 2);
    mapper->lod_bias = (float)((int)bits(levels, 0, 12) - (int)(bits(levels, 12, 1) << 12)) / 256;
    mapper->min_lod = (float)bits(levels, 24, 4);
    mapper->border = mr_record_color(sampler, 0xC);
}

static void read_units(mr_record record, mr_material *material)
{
    material->routing = mr_choice(record, 0x1C, MR_ROUTE_0122 + 1, "coordinator routing");
    material->coordinator_count =
        mr_choice(record, 0x168, MR_TEXTURE_UNITS + 1, "coordinator count");
    for (size_t unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        if ((int)unit < material->coordinator_count)
            read_coordinator(
                mr_record_within(record, 0x16C + unit * MR_COORDINATOR_SIZE, "texture coordinator"),
                &material->coordinators[unit]);
        mr_record mapper = mr_optional(record, 0x274 + 4 * unit, "texture mapper");
        if (mapper.kind) {
            read_mapper(mapper, &material->mappers[unit]);
            material->mapper_count = (int)unit + 1;
        }
    }
    if (mr_u32(record, 0x280))
        mr_record_unread(record, 0x280, "a procedural texture");
}

static void read_lookup(mr_record record, mr_lookup *lookup)
{
    lookup->input = mr_choice(record, 0, MR_COS_PHI + 1, "input");
    lookup->scale = mr_choice(record, 4, MR_SCALE_HALF + 1, "scale");
    if (lookup->scale > MR_SCALE_EIGHT && lookup->scale < MR_SCALE_QUARTER)
        mr_record_fault(record, 4, "cgfx-value", "has the unknown scale %d", lookup->scale);
    mr_record reference = mr_optional(record, 8, "table reference");
    lookup->set = reference_to(mr_string(reference, 4), record);
    lookup->table_name = lookup->set.name ? mr_string(reference, 8) : NULL;
}

static void read_lighting(mr_record record, mr_fragment_lighting *lighting)
{
    uint32_t flags = mr_u32(record, 0x10);
    lighting->clamp_highlight = bits(flags, 0, 1);
    for (int at = 0; at < 2; at++) {
        lighting->distribution[at] = bits(flags, 1 + at, 1);
        lighting->geometric_factor[at] = bits(flags, 3 + at, 1);
    }
    lighting->reflection = bits(flags, 5, 1);
    /* The GPU numbers its last configuration 8. */
    int configuration = mr_choice(record, 0x14, 9, "layer configuration");
    lighting->layer_config = MR_MIN(configuration, 7);
    lighting->fresnel = mr_choice(record, 0x18, MR_FRESNEL_BOTH + 1, "Fresnel target");
    lighting->bump_unit = mr_choice(record, 0x1C, MR_TEXTURE_UNITS + 1, "bump texture");
    lighting->bump = mr_choice(record, 0x20, MR_BUMP_TANGENT + 1, "bump mode");
    lighting->bump_renormalize = mr_u8(record, 0x24);
    mr_record tables = mr_optional(record, 0x28, "table block");
    for (size_t slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
        mr_record use = mr_optional(tables, 4 * slot, "table use");
        if (use.kind)
            read_lookup(use, &lighting->lookups[slot]);
    }
}

static void read_half(mr_record stage, bool is_alpha, mr_stage_half *half)
{
    static const mr_operand alpha_operands[] = {MR_OPERAND_COLOR, MR_OPERAND_RED, MR_OPERAND_GREEN,
                                                MR_OPERAND_BLUE};
    half->operation =
        enumerated(stage, 0x10, 16 * is_alpha, MR_COMBINE_ADD_MULTIPLY + 1, "operation");
    half->scale = enumerated(stage, 0x18, 16 * is_alpha, MR_SCALE_FOUR + 1, "scale");
    for (int at = 0; at < 3; at++) {
        uint32_t source = bits(mr_u32(stage, 4), 16 * is_alpha + 4 * at, 4);
        uint32_t operand = bits(mr_u32(stage, 0xC), 12 * is_alpha + 4 * at, is_alpha ? 3 : 4);
        if (source > MR_SOURCE_TEXTURE3 && source < MR_SOURCE_BUFFER)
            mr_record_fault(stage, 4, "cgfx-value", "has the unknown source %u", source);
        if (!is_alpha && operand > MR_OPERAND_RED && operand & 2)
            mr_record_fault(stage, 0xC, "cgfx-value", "has the unknown operand %u", operand);
        half->sources[at] = source;
        half->operands[at] = is_alpha ? alpha_operands[operand / 2] + operand % 2 : operand;
    }
}

static void read_fragment_shader(mr_record record, mr_material *material)
{
    material->buffer_color = mr_record_color(record, 0);
    read_lighting(record, &material->lighting);
    uint32_t buffered = mr_u32(record, 0xE4), test = mr_u32(record, 0xD4);
    for (int at = 0; at < MR_COMBINER_STAGES; at++) {
        mr_record from =
            mr_record_within(record, 0x2C + (size_t)at * MR_STAGE_SIZE, "combiner stage");
        mr_stage *stage = &material->stages[at];
        stage->constant = mr_choice(from, 0, MR_COLOR_COUNT, "constant colour");
        read_half(from, false, &stage->rgb);
        read_half(from, true, &stage->alpha);
        bool can_buffer = at >= 1 && at <= 4;
        if (can_buffer && bits(buffered, 7 + at, 1))
            stage->rgb.buffer_input = MR_SOURCE_PREVIOUS;
        if (can_buffer && bits(buffered, 11 + at, 1))
            stage->alpha.buffer_input = MR_SOURCE_PREVIOUS;
    }
    material->alpha_test =
        (mr_alpha_test){test & 1, bits(test, 4, 3), (float)bits(test, 8, 8) / 255};
}

void mr_cgfx_read_material(mr_record record, const char *name)
{
    mr_material *material = mr_add_material(record.reader->model, name);
    if (!material || !mr_expect_magic(record, 4, "MTOB"))
        return;
    if (mr_u8(record, 0xB) != 6)
        mr_record_fault(record, 8, "cgfx-revision",
                        "is of revision 0x%08X, and only 0x06...... is read; export the model with "
                        "a tool that writes that revision",
                        mr_u32(record, 8));
    material->extras = mr_cgfx_read_extras(record, 0x10);
    uint32_t flags = mr_u32(record, 0x18);
    material->fragment_lit = bits(flags, 0, 1);
    material->vertex_lit = bits(flags, 1, 1);
    material->hemisphere_lit = bits(flags, 2, 1);
    material->hemisphere_occlusion = bits(flags, 3, 1);
    material->fogged = bits(flags, 4, 1);
    material->layer = mr_choice(record, 0x20, 4, "layer");
    for (size_t at = 0; at < MR_COLOR_COUNT; at++)
        material->colors[mr_stored_color(at)] = mr_record_color(record, 0x24 + 0x10 * at);
    material->vertex_color_scale = material->colors[MR_COLOR_AMBIENT].a;
    material->colors[MR_COLOR_AMBIENT].a = 1;
    read_tests(record, material);
    read_blend(record, &material->blend);
    read_units(record, material);
    read_fragment_shader(mr_required(record, 0x288, "fragment shader"), material);

    const char *shader = mr_string(mr_optional(record, 0x284, "shader reference"), 0x18);
    if (*shader && !mr_same(shader, "DefaultShader"))
        material->shader = (mr_reference){shader, .index = MR_NONE, .is_verbatim = true};
    material->shader_program = (int32_t)mr_u32(record, 0x28C);
    if (mr_u32(record, 0x290))
        mr_record_unread(record, 0x290, "shader parameters");
    material->light_set = (int32_t)mr_u32(record, 0x298);
    material->fog_index = (int32_t)mr_u32(record, 0x29C);
}
