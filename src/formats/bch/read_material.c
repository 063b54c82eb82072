/* A material: its samplers, its settings, and the GPU commands that hold most of it. */
#include <stdlib.h>

#include "formats/bch/reader.h"
#include "formats/pica/commands.h"
#include "formats/pica/state.h"

static size_t settings_field(mr_record settings, size_t field)
{
    return mr_bch_settings_field(mr_bch_of(settings)->has_commands_again, field);
}

/* ---- Textures ---- */

static void read_sampler(mr_record record, mr_mapper *mapper)
{
    for (size_t axis = 0; axis < 2; axis++)
        mapper->wrap[axis] =
            mr_bch_choice(record, MR_BCH_SAMPLER_WRAPS + axis, MR_WRAP_MIRROR + 1, "wrapping");
    mapper->magnify =
        mr_bch_choice(record, MR_BCH_SAMPLER_MAGNIFICATION, MR_FILTER_LINEAR + 1, "filter");
    mapper->minify = mr_bch_minification(
        mr_bch_choice(record, MR_BCH_SAMPLER_MINIFICATION, MR_BCH_FILTERS, "filter"));
    mapper->min_lod = mr_u8(record, MR_BCH_SAMPLER_MINIMUM_LEVEL);
    mapper->lod_bias =
        mr_bch_number_if(mapper->minify > MR_FILTER_LINEAR, record, MR_BCH_SAMPLER_BIAS);
    mapper->border = mr_record_byte_color(record, MR_BCH_SAMPLER_BORDER_COLOR);
}

static void read_mappers(mr_record record, mr_material *material)
{
    int version = mr_bch_of(record)->version;
    size_t names = mr_bch_material_field(version, MR_BCH_MATERIAL_TEXTURE_NAMES);
    for (size_t unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        const char *name = mr_string(record, names + 4 * unit);
        if (!*name)
            continue;
        mr_record samplers = version >= MR_BCH_SAMPLERS_APART_VERSION
                                 ? mr_required(record, MR_BCH_MATERIAL_SAMPLERS, "sampler")
                                 : mr_record_within(record, MR_BCH_MATERIAL_SAMPLERS, "sampler");
        material->mappers[unit].texture = mr_reference_from(record, name);
        read_sampler(mr_record_within(samplers, unit * MR_BCH_SAMPLER_SIZE, "sampler"),
                     &material->mappers[unit]);
        material->mapper_count = (int)unit + 1;
    }
}

static bool is_unused(mr_record coordinator)
{
    uint32_t bits = mr_u8(coordinator, MR_BCH_COORDINATOR_MAPPING);
    for (size_t field = MR_BCH_COORDINATOR_SCALE; field < MR_BCH_COORDINATOR_SIZE; field += 4)
        bits |= mr_u32(coordinator, field);
    return !bits;
}

static bool feeds_a_texture(const mr_material *material, size_t coordinator)
{
    for (int unit = 0; unit < material->mapper_count; unit++)
        if (material->mappers[unit].texture.name &&
            mr_coordinator_of_unit(material, unit) == (int)coordinator)
            return true;
    return false;
}

static bool is_junk(mr_record coordinator)
{
    return mr_u8(coordinator, MR_BCH_COORDINATOR_MAPPING) > MR_MAP_SHADOW_CUBE ||
           mr_u8(coordinator, MR_BCH_COORDINATOR_MATRIX_MODE) > MR_MATRIX_MAX ||
           !mr_bch_are_finite(coordinator, MR_BCH_COORDINATOR_SCALE,
                              (MR_BCH_COORDINATOR_SIZE - MR_BCH_COORDINATOR_SCALE) / sizeof(float));
}

/* `source` is what the vertex shader is told to take its coordinates from. */
static void read_coordinator(mr_record record, float source, bool matters,
                             mr_coordinator *coordinator)
{
    coordinator->mapping =
        mr_bch_choice(record, MR_BCH_COORDINATOR_MAPPING, MR_MAP_SHADOW_CUBE + 1, "mapping");
    coordinator->matrix_mode =
        mr_bch_choice(record, MR_BCH_COORDINATOR_MATRIX_MODE, MR_MATRIX_MAX + 1, "matrix mode");
    int camera = mr_u8(record, MR_BCH_COORDINATOR_CAMERA);
    coordinator->camera = camera > INT8_MAX ? camera - (UINT8_MAX + 1) : camera;
    coordinator->rotate = mr_f32(record, MR_BCH_COORDINATOR_ROTATION);
    for (size_t axis = 0; axis < 2; axis++) {
        coordinator->scale[axis] = mr_f32(record, MR_BCH_COORDINATOR_SCALE + 4 * axis);
        coordinator->translate[axis] = mr_f32(record, MR_BCH_COORDINATOR_TRANSLATION + 4 * axis);
    }
    if (source >= 0 && source < MR_UV_SETS)
        coordinator->uv_set = (int)source;
    else if (coordinator->mapping != MR_MAP_UV)
        return;
    else if (source == MR_BCH_SOURCE_CUBE || source == MR_BCH_SOURCE_SPHERE)
        coordinator->mapping = source == MR_BCH_SOURCE_CUBE ? MR_MAP_CUBE : MR_MAP_SPHERE;
    else if (matters)
        mr_record_unread(record, 0, "a source that is no UV set");
}

static void read_coordinators(mr_record settings, const mr_pica_state *state, mr_material *material)
{
    material->routing =
        mr_one_of(settings, MR_BCH_SETTINGS_CONFIGURATION,
                  mr_u8(settings, MR_BCH_SETTINGS_CONFIGURATION) >> MR_BCH_ROUTING_SHIFT,
                  MR_ROUTE_0122 + 1, "coordinator routing");
    for (size_t at = 0; at < MR_TEXTURE_UNITS; at++) {
        mr_record record =
            mr_record_within(settings, MR_BCH_SETTINGS_COORDINATORS + at * MR_BCH_COORDINATOR_SIZE,
                             "texture coordinator");
        const bool matters = feeds_a_texture(material, at);
        if (is_unused(record) || (!matters && is_junk(record)))
            continue;
        read_coordinator(record, state->uniforms[MR_BCH_UNIFORM_SOURCES].values[at], matters,
                         &material->coordinators[at]);
        material->coordinator_count = (int)at + 1;
    }
}

/* ---- Lighting ---- */

static const char *lookup_name(mr_record settings, size_t names, size_t position)
{
    return mr_string(settings, settings_field(settings, names) + 4 * position);
}

static void read_lookups(mr_record settings, mr_lookup lookups[MR_LOOKUP_COUNT])
{
    const uint8_t *list =
        mr_record_bytes(settings, MR_BCH_SETTINGS_LOOKUP_COMMANDS, MR_BCH_LOOKUP_COMMANDS_SIZE);
    mr_pica_registers registers = {0};
    if (list && !mr_pica_run(list, MR_BCH_LOOKUP_COMMANDS_SIZE, &registers))
        mr_record_fault(settings, MR_BCH_SETTINGS_LOOKUP_COMMANDS, "bch-structure",
                        "has commands for its tables that run past their place");
    for (size_t at = 0; at < MR_LOOKUP_COUNT; at++)
        if (!*lookup_name(settings, MR_BCH_SETTINGS_SET_NAMES, at))
            mr_pica_forget_lookup(&registers, mr_bch_stored_lookup(at));
    mr_lookup sent[MR_LOOKUP_COUNT];
    mr_record_report(settings, MR_BCH_SETTINGS_LOOKUP_COMMANDS,
                     mr_pica_decode_lookups(&registers, sent));
    for (size_t at = 0; at < MR_LOOKUP_COUNT; at++) {
        mr_lookup_slot slot = mr_bch_stored_lookup(at);
        const char *set = lookup_name(settings, MR_BCH_SETTINGS_SET_NAMES, at);
        if (*set)
            lookups[slot] = (mr_lookup){sent[slot].absolute,
                                        sent[slot].input,
                                        sent[slot].scale,
                                        mr_reference_from(settings, set),
                                        lookup_name(settings, MR_BCH_SETTINGS_TABLE_NAMES, at),
                                        MR_NONE};
    }
}

static void read_lighting(mr_record settings, bool is_lit, mr_fragment_lighting *lighting)
{
    uint32_t flags = mr_u8(settings, MR_BCH_SETTINGS_LIGHTING_FLAGS);
    lighting->bump_renormalize = flags & MR_BCH_RENORMALIZES_BUMPS;
    lighting->clamp_highlight = flags & MR_BCH_CLAMPS_HIGHLIGHTS;
    lighting->distribution[0] = flags & MR_BCH_HAS_DISTRIBUTION0;
    lighting->distribution[1] = flags & MR_BCH_HAS_DISTRIBUTION1;
    lighting->reflection = flags & MR_BCH_HAS_REFLECTION;
    lighting->geometric_factor[0] = flags & MR_BCH_HAS_GEOMETRIC_FACTOR0;
    lighting->geometric_factor[1] = flags & MR_BCH_HAS_GEOMETRIC_FACTOR1;
    const uint32_t layers =
        mr_u8(settings, MR_BCH_SETTINGS_CONFIGURATION) % (1U << MR_BCH_ROUTING_SHIFT);
    if (is_lit || layers < MR_PICA_LAYER_CONFIG_LIMIT)
        lighting->layer_config = mr_pica_decode_layer_config(
            mr_one_of(settings, MR_BCH_SETTINGS_CONFIGURATION, layers, MR_PICA_LAYER_CONFIG_LIMIT,
                      "layer configuration"));
    lighting->fresnel = mr_bch_choice_if(is_lit, settings, MR_BCH_SETTINGS_FRESNEL_TARGET,
                                         MR_FRESNEL_BOTH + 1, "Fresnel target");
    lighting->bump = mr_bch_choice_if(is_lit, settings, MR_BCH_SETTINGS_BUMP_MODE,
                                      MR_BUMP_TANGENT + 1, "bump mode");
    lighting->bump_unit =
        mr_bch_choice_if(is_lit && lighting->bump, settings, MR_BCH_SETTINGS_BUMP_UNIT,
                         MR_TEXTURE_UNITS + 1, "bump texture");
    read_lookups(settings, lighting->lookups);
}

/* ---- Commands ---- */

/* A register that the list leaves alone gets what a plain material would send. */
static void fill_gaps(mr_pica_state *state, const mr_material *plain)
{
    mr_pica_registers usual = {0};
    mr_pica_encode_combiner(plain, &usual);
    mr_pica_encode_tests(plain, &usual);
    mr_pica_encode_blend(&plain->blend, &usual);
    usual.values[MR_PICA_LOGIC_OPERATION] = plain->blend.logic;
    for (int number = 0; number < MR_PICA_REGISTER_COUNT; number++)
        if (!state->is_written[number])
            state->registers.values[number] = usual.values[number];
}

/* Whether a command's colour overrules the one that the settings store. */
static bool overrules(const mr_pica_state *state, int number, uint32_t stored)
{
    uint32_t sent = state->registers.values[number];
    return state->is_written[number] && sent != stored && sent != MR_BCH_PLACEHOLDER_COLOR;
}

/* A slot that has that colour, or else is given it. There are as many constants as stages, so one
 * is always free. */
static mr_color_slot slot_for(uint32_t color, const bool *is_taken, mr_material *material)
{
    for (mr_color_slot slot = 0; slot < MR_COLOR_COUNT; slot++)
        if (mr_pack_color(material->colors[slot]) == color)
            return slot;
    mr_color_slot slot = MR_COLOR_CONSTANT5;
    while (is_taken[slot])
        slot--;
    material->colors[slot] = mr_pica_decode_color(color);
    return slot;
}

/* A stage's constant is both a selector and a colour, and some tools leave every selector 0. */
static void read_constants(mr_record settings, const mr_pica_state *state, mr_material *material)
{
    uint32_t selectors = mr_u32(settings, MR_BCH_SETTINGS_CONSTANTS), stored[MR_COLOR_COUNT];
    for (size_t at = 0; at < MR_COLOR_COUNT; at++)
        stored[mr_stored_color(at)] = mr_u32(settings, MR_BCH_SETTINGS_COLORS + 4 * at);
    bool is_taken[MR_COLOR_COUNT] = {0}, is_overruled[MR_COMBINER_STAGES];
    for (int at = 0; at < MR_COMBINER_STAGES; at++) {
        mr_stage *stage = &material->stages[at];
        const bool is_read = mr_stage_reads(stage, MR_SOURCE_CONSTANT);
        const uint32_t selector = mr_pica_get(selectors, (mr_pica_field){4 * at, 4});
        if (is_read || selector < MR_COLOR_COUNT)
            stage->constant = mr_one_of(settings, MR_BCH_SETTINGS_CONSTANTS, selector,
                                        MR_COLOR_COUNT, "constant colour");
        is_overruled[at] =
            is_read && overrules(state, mr_pica_stage_start(at) + MR_PICA_STAGE_CONSTANT,
                                 stored[stage->constant]);
        is_taken[stage->constant] |= is_read && !is_overruled[at];
    }
    for (int at = 0; at < MR_COMBINER_STAGES; at++) {
        if (!is_overruled[at])
            continue;
        uint32_t sent = state->registers.values[mr_pica_stage_start(at) + MR_PICA_STAGE_CONSTANT];
        material->stages[at].constant = slot_for(sent, is_taken, material);
        is_taken[material->stages[at].constant] = true;
    }
}

static void read_blend(mr_record settings, const mr_bch_commands *commands, mr_blend *blend)
{
    const mr_pica_state *state = &commands->state;
    mr_blend sent = *blend;
    mr_bch_report(commands, mr_pica_decode_blend(&state->registers, &sent));
    if (sent.mode != MR_BLEND_NONE)
        *blend = sent;
    uint32_t stored = mr_u32(settings, MR_BCH_SETTINGS_BLEND_COLOR);
    blend->color = mr_pica_decode_color(overrules(state, MR_PICA_BLEND_COLOR, stored)
                                            ? state->registers.values[MR_PICA_BLEND_COLOR]
                                            : stored);
}

/* The model has no write masks, but a logic operation can leave the whole colour alone. */
static void read_masks(mr_record settings, const mr_pica_registers *registers,
                       mr_material *material)
{
    mr_pica_masks masks = mr_pica_decode_masks(registers);
    const mr_stencil *stencil = &material->stencil;
    if (masks.channels == 0) {
        material->blend.mode = MR_BLEND_LOGIC;
        material->blend.logic = MR_LOGIC_NO_OP;
    } else if (masks.channels != MR_PICA_ALL_CHANNELS) {
        mr_record_unread(settings, MR_BCH_SETTINGS_COMMANDS, "a mask for its colour channels");
    }
    if (masks.stencil_bits != UINT8_MAX && stencil->enabled &&
        (stencil->on_fail || stencil->on_depth_fail || stencil->on_pass))
        mr_record_unread(settings, MR_BCH_SETTINGS_COMMANDS, "a mask for writing the stencil");
}

static void read_commands(mr_record settings, mr_bch_commands *commands, mr_material *material)
{
    const mr_pica_registers *registers = &commands->state.registers;
    fill_gaps(&commands->state, material);
    for (int at = 0; at < MR_COMBINER_STAGES; at++)
        mr_bch_report(commands, mr_pica_decode_stage(registers, at, &material->stages[at]));
    read_constants(settings, &commands->state, material);
    material->buffer_color = mr_pica_decode_color(registers->values[MR_PICA_BUFFER_COLOR]);
    mr_bch_report(commands, mr_pica_decode_culling(registers, &material->culling));
    material->alpha_test = mr_pica_decode_alpha_test(registers);
    material->depth = mr_pica_decode_depth_test(registers);
    material->stencil = mr_pica_decode_stencil(registers);
    read_blend(settings, commands, &material->blend);
    read_masks(settings, registers, material);
}

/* ---- Settings ---- */

static void read_shader(mr_record settings, const mr_pica_state *state, mr_material *material)
{
    enum { MOST_DIGITS = 5 };
    const char *name = mr_string(settings, settings_field(settings, MR_BCH_SETTINGS_SHADER));
    size_t digits = strspn(name, "0123456789");
    int program = 0;
    if (digits <= MOST_DIGITS && name[digits] == MR_BCH_NAME_JOINT) {
        program = (int)strtol(name, NULL, 10);
        name += digits + 1;
    }
    bool is_default = !*name || mr_same(name, MR_BCH_DEFAULT_SHADER);
    if (program || !is_default)
        material->shader_program = program;
    if (is_default)
        return;
    material->shader = (mr_reference){name, .index = MR_NONE, .is_verbatim = true};
    bool has_parameters = false;
    for (int at = MR_BCH_UNIFORM_DIFFUSE + 1; at < MR_PICA_UNIFORMS; at++)
        has_parameters |= state->uniforms[at].is_set;
    if (has_parameters)
        mr_record_unread(settings, MR_BCH_SETTINGS_COMMANDS, "shader parameters");
}

static void read_settings(mr_record settings, mr_material *material)
{
    uint32_t flags = mr_u16(settings, MR_BCH_SETTINGS_FLAGS);
    material->fragment_lit = flags & MR_BCH_HAS_FRAGMENT_LIGHTING;
    material->vertex_lit = flags & MR_BCH_HAS_VERTEX_LIGHTING;
    material->hemisphere_lit = flags & MR_BCH_HAS_HEMISPHERE_LIGHTING;
    material->hemisphere_occlusion = flags & MR_BCH_HAS_HEMISPHERE_OCCLUSION;
    material->fogged = flags & MR_BCH_HAS_FOG;
    material->has_polygon_offset = flags & MR_BCH_HAS_POLYGON_OFFSET;
    material->polygon_offset =
        mr_bch_number_if(material->has_polygon_offset, settings, MR_BCH_SETTINGS_POLYGON_OFFSET);
    material->light_set = mr_u16(settings, MR_BCH_SETTINGS_LIGHT_SET);
    material->fog_index = mr_u16(settings, MR_BCH_SETTINGS_FOG);
    for (size_t at = 0; at < MR_COLOR_COUNT; at++)
        material->colors[mr_stored_color(at)] =
            mr_record_byte_color(settings, MR_BCH_SETTINGS_COLORS + 4 * at);
    material->colors[MR_COLOR_AMBIENT].a = 1;
    material->vertex_color_scale = mr_f32(settings, MR_BCH_SETTINGS_VERTEX_COLOR_SCALE);
    read_lighting(settings, material->fragment_lit, &material->lighting);

    mr_bch_commands commands;
    mr_bch_run(settings, MR_BCH_SETTINGS_COMMANDS, "material's list of commands", &commands);
    read_coordinators(settings, &commands.state, material);
    read_commands(settings, &commands, material);
    read_shader(settings, &commands.state, material);
    if (mr_bch_of(settings)->version >= MR_BCH_SETTINGS_METADATA_VERSION)
        material->extras = mr_bch_read_extras(settings, MR_BCH_SETTINGS_METADATA);
}

static void stand_in_for_settings(mr_record record, mr_material *material)
{
    mr_record_warn(record, MR_BCH_MATERIAL_SETTINGS, "bch-settings",
                   "\"%.200s\" has no settings, so it is unlit and shows only its first texture; "
                   "expect it to look different in the game",
                   material->name);
    if (material->mappers[0].texture.name) {
        material->coordinator_count = 1;
        material->stages[0].rgb = material->stages[0].alpha = mr_combining(
            MR_COMBINE_MODULATE, MR_SOURCE_PRIMARY, MR_SOURCE_TEXTURE0, MR_SOURCE_CONSTANT);
    }
}

void mr_bch_read_material(mr_record record, const char *name)
{
    mr_material *material = mr_add_material(record.reader->model, name);
    if (!material)
        return;
    read_mappers(record, material);
    mr_record settings = mr_optional(record, MR_BCH_MATERIAL_SETTINGS, "material");
    if (settings.kind)
        read_settings(settings, material);
    else
        stand_in_for_settings(record, material);
    material->extras.location = mr_location_of(record);
}
