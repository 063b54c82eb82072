/* A material: its samplers, its settings, and the GPU commands that hold most of it. */
#include "formats/bch/write_parts.h"
#include "formats/pica/state.h"

static size_t settings_field(const mr_bch_writer *out, size_t settings, size_t field)
{
    return settings + mr_bch_settings_field(out->has_commands_again, field);
}

/* ---- Textures ---- */

static const char *texture_of(const mr_bch_writer *out, const mr_material *material, int unit)
{
    return unit < material->mapper_count
               ? mr_name_of_texture(out->draft.model, &material->mappers[unit].texture)
               : NULL;
}

static void write_sampler(mr_draft *draft, size_t at, const mr_mapper *mapper)
{
    uint8_t minification = 0;
    while (minification < MR_BCH_FILTERS - 1 && mr_bch_minification(minification) != mapper->minify)
        minification++;
    for (size_t axis = 0; axis < 2; axis++)
        mr_set_byte(draft, at + MR_BCH_SAMPLER_WRAPS + axis, (uint8_t)mapper->wrap[axis]);
    mr_set_byte(draft, at + MR_BCH_SAMPLER_MAGNIFICATION, mapper->magnify == MR_FILTER_LINEAR);
    mr_set_byte(draft, at + MR_BCH_SAMPLER_MINIFICATION, minification);
    mr_set_byte(draft, at + MR_BCH_SAMPLER_MINIMUM_LEVEL,
                (uint8_t)MR_CLAMP(mapper->min_lod, 0, 15));
    mr_set_float(draft, at + MR_BCH_SAMPLER_BIAS, mapper->lod_bias);
    mr_set_word(draft, at + MR_BCH_SAMPLER_BORDER_COLOR, mr_pack_color(mapper->border));
}

/* The console fills this in from the samplers and the textures. */
static void write_template(mr_bch_writer *out, size_t field, uint32_t units_in_use)
{
    enum { USUAL_CONFIGURATION = 0x11000, USUAL_SAMPLING = 0x2220 };
    size_t list = mr_bch_begin_commands(out);
    mr_bch_add_command(out, (mr_pica_command){MR_PICA_UNITS, 3}, (const uint32_t[3]){0});
    mr_bch_add_write(out, MR_PICA_UNITS, MR_PICA_ALL_BYTES, USUAL_CONFIGURATION | units_in_use);
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        for (int at = 0; at <= MR_PICA_UNIT_ADDRESSES; at++)
            mr_bch_add_write(out, mr_pica_unit_start(unit) + at, MR_PICA_ALL_BYTES,
                             at == MR_PICA_UNIT_SAMPLING ? USUAL_SAMPLING : 0);
        mr_bch_add_write(out, mr_pica_unit_format(unit), MR_PICA_ALL_BYTES, MR_ETC1);
    }
    mr_bch_end_commands(out, field, list);
}

/* Its meaning is not known, so a unit that was in use keeps it. */
static uint8_t former_sampler_type(const mr_bch_writer *out, const mr_material *material,
                                   size_t unit)
{
    const mr_record former = mr_bch_former(out, &material->extras);
    const size_t names = mr_bch_material_field(out->version, MR_BCH_MATERIAL_TEXTURE_NAMES);
    if (!*mr_string(former, names + 4 * unit))
        return 0;
    return mr_u8(out->version >= MR_BCH_SAMPLERS_APART_VERSION
                     ? mr_optional(former, MR_BCH_MATERIAL_SAMPLERS, "sampler")
                     : mr_record_within(former, MR_BCH_MATERIAL_SAMPLERS, "sampler"),
                 unit * MR_BCH_SAMPLER_SIZE + MR_BCH_SAMPLER_TYPE);
}

static void write_mappers(mr_bch_writer *out, size_t at, const mr_material *material)
{
    enum { IDLE_SAMPLER = 1 };
    size_t sampler = at + MR_BCH_MATERIAL_SAMPLERS,
           name = at + mr_bch_material_field(out->version, MR_BCH_MATERIAL_TEXTURE_NAMES);
    if (out->version >= MR_BCH_SAMPLERS_APART_VERSION)
        sampler = mr_bch_new_child(out, sampler, (size_t)MR_TEXTURE_UNITS * MR_BCH_SAMPLER_SIZE);
    uint32_t units_in_use = 0;
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++, sampler += MR_BCH_SAMPLER_SIZE, name += 4) {
        const char *texture = texture_of(out, material, unit);
        mr_set_string(&out->draft, name, texture);
        units_in_use |= (uint32_t)(texture != NULL) << unit;
        if (texture)
            write_sampler(&out->draft, sampler, &material->mappers[unit]);
        mr_set_byte(&out->draft, sampler + MR_BCH_SAMPLER_TYPE,
                    texture ? former_sampler_type(out, material, (size_t)unit) : IDLE_SAMPLER);
    }
    write_template(out, at + MR_BCH_MATERIAL_TEMPLATE, units_in_use);
}

static void write_coordinator(mr_draft *draft, size_t at, const mr_coordinator *coordinator)
{
    mr_set_byte(draft, at + MR_BCH_COORDINATOR_MATRIX_MODE, (uint8_t)coordinator->matrix_mode);
    mr_set_byte(draft, at + MR_BCH_COORDINATOR_MAPPING, (uint8_t)coordinator->mapping);
    mr_set_byte(draft, at + MR_BCH_COORDINATOR_CAMERA,
                (uint8_t)MR_CLAMP(coordinator->camera, INT8_MIN, INT8_MAX));
    /* One that was all zeros would be taken for unused. */
    for (size_t axis = 0; axis < 2; axis++)
        mr_set_float(draft, at + MR_BCH_COORDINATOR_SCALE + sizeof(float) * axis,
                     coordinator->scale[axis] == 0 ? -0.0F : coordinator->scale[axis]);
    mr_set_float(draft, at + MR_BCH_COORDINATOR_ROTATION, coordinator->rotate);
    mr_set_floats(draft, at + MR_BCH_COORDINATOR_TRANSLATION, coordinator->translate,
                  sizeof coordinator->translate);
}

/* ---- Lighting ---- */

static void write_lookups(mr_bch_writer *out, size_t at, const mr_lookup given[MR_LOOKUP_COUNT])
{
    mr_lookup lookups[MR_LOOKUP_COUNT];
    for (size_t position = 0; position < MR_LOOKUP_COUNT; position++) {
        mr_lookup *lookup = &lookups[mr_bch_stored_lookup(position)];
        *lookup = given[mr_bch_stored_lookup(position)];
        if (!mr_names_a_table(lookup))
            continue;
        const mr_table *table = mr_lookup_table(out->draft.model, lookup);
        lookup->absolute = table ? table->absolute : lookup->absolute;
        mr_table_names names = mr_names_of_table(out->draft.model, lookup);
        mr_set_string(&out->draft,
                      settings_field(out, at, MR_BCH_SETTINGS_SET_NAMES) + 4 * position, names.set);
        mr_set_string(&out->draft,
                      settings_field(out, at, MR_BCH_SETTINGS_TABLE_NAMES) + 4 * position,
                      names.table);
    }
    mr_pica_registers registers = {0};
    mr_pica_encode_lookups(lookups, &registers);
    size_t command = at + MR_BCH_SETTINGS_LOOKUP_COMMANDS;
    for (int number = MR_PICA_LOOKUP_SIGNS; number <= MR_PICA_LOOKUP_SCALES;
         number++, command += MR_PICA_LEAST_COMMAND_SIZE)
        mr_set_command(&out->draft, command, mr_pica_single(number, MR_PICA_ALL_BYTES),
                       &registers.values[number]);
}

static void write_lighting(mr_bch_writer *out, size_t at, const mr_material *material)
{
    const mr_fragment_lighting *lighting = &material->lighting;
    mr_draft *draft = &out->draft;
    mr_set_byte(draft, at + MR_BCH_SETTINGS_LIGHTING_FLAGS,
                lighting->bump_renormalize * MR_BCH_RENORMALIZES_BUMPS |
                    lighting->clamp_highlight * MR_BCH_CLAMPS_HIGHLIGHTS |
                    lighting->distribution[0] * MR_BCH_HAS_DISTRIBUTION0 |
                    lighting->distribution[1] * MR_BCH_HAS_DISTRIBUTION1 |
                    lighting->reflection * MR_BCH_HAS_REFLECTION |
                    lighting->geometric_factor[0] * MR_BCH_HAS_GEOMETRIC_FACTOR0 |
                    lighting->geometric_factor[1] * MR_BCH_HAS_GEOMETRIC_FACTOR1);
    mr_set_byte(draft, at + MR_BCH_SETTINGS_CONFIGURATION,
                (uint8_t)(mr_pica_encode_layer_config(lighting->layer_config) |
                          material->routing << MR_BCH_ROUTING_SHIFT));
    mr_set_byte(draft, at + MR_BCH_SETTINGS_FRESNEL_TARGET, (uint8_t)lighting->fresnel);
    mr_set_byte(draft, at + MR_BCH_SETTINGS_BUMP_MODE, (uint8_t)lighting->bump);
    mr_set_byte(draft, at + MR_BCH_SETTINGS_BUMP_UNIT, (uint8_t)lighting->bump_unit);
    write_lookups(out, at, lighting->lookups);
}

/* ---- Commands ---- */

/* The writes that follow the combiner's stages, in the order in which games may count on them. */
static const struct {
    int number;
    uint32_t byte_mask;
    bool is_for_blending;
} single_writes[] = {
    {MR_PICA_BUFFER_INPUT, MR_PICA_BYTE1},
    {MR_PICA_BUFFER_COLOR, MR_PICA_ALL_BYTES},
    {MR_PICA_COLOR_OPERATION, MR_PICA_BYTE0 | MR_PICA_BYTE1},
    {MR_PICA_BLEND_FUNCTIONS, MR_PICA_ALL_BYTES},
    {MR_PICA_LOGIC_OPERATION, MR_PICA_ALL_BYTES, true},
    {MR_PICA_BLEND_COLOR, MR_PICA_ALL_BYTES, true},
    {MR_PICA_ALPHA_TEST, MR_PICA_BYTE0 | MR_PICA_BYTE1},
    {MR_PICA_STENCIL_TEST, MR_PICA_ALL_BYTES},
    {MR_PICA_STENCIL_OPERATIONS, MR_PICA_ALL_BYTES},
    {MR_PICA_DEPTH_TEST, MR_PICA_ALL_BYTES},
    {MR_PICA_CULLING, MR_PICA_ALL_BYTES},
    {MR_PICA_FLUSH_PICTURE, MR_PICA_ALL_BYTES},
    {MR_PICA_FORGET_PICTURE, MR_PICA_ALL_BYTES},
    {MR_PICA_READS_COLOR, MR_PICA_BYTE0},
    {MR_PICA_WRITES_COLOR, MR_PICA_BYTE0},
    {MR_PICA_READS_DEPTH, MR_PICA_BYTE0},
    {MR_PICA_WRITES_DEPTH, MR_PICA_BYTE0},
};

/* The model has no write masks. That of no channels became a logic operation, which is kept. */
static void keep_masks(const mr_pica_state *former, mr_pica_registers *registers)
{
    const mr_pica_masks old = mr_pica_decode_masks(&former->registers);
    mr_pica_masks masks = mr_pica_decode_masks(registers);
    if (old.channels)
        masks.channels = old.channels;
    if (mr_pica_decode_stencil(&former->registers).enabled)
        masks.stencil_bits = old.stencil_bits;
    mr_pica_encode_masks(masks, registers);
}

static void add_fragment_state(mr_bch_writer *out, size_t settings, size_t list,
                               const mr_material *material, mr_record former)
{
    mr_pica_registers registers = {0};
    mr_pica_encode_combiner(material, &registers);
    mr_pica_encode_tests(material, &registers);
    mr_pica_encode_blend(&material->blend, &registers);
    mr_pica_encode_access(material, &registers);
    mr_bch_commands commands;
    mr_bch_run(former, MR_BCH_SETTINGS_COMMANDS, "list of commands", &commands);
    keep_masks(&commands.state, &registers);
    for (int stage = 0; stage < MR_COMBINER_STAGES; stage++)
        mr_bch_add_command(out,
                           mr_pica_successive(mr_pica_stage_start(stage), MR_PICA_STAGE_REGISTERS),
                           &registers.values[mr_pica_stage_start(stage)]);
    for (int at = 0; at < MR_COUNT(single_writes); at++) {
        if (single_writes[at].is_for_blending && material->blend.mode == MR_BLEND_NONE)
            continue;
        size_t command = mr_bch_add_register(out, &registers, single_writes[at].number,
                                             single_writes[at].byte_mask);
        if (single_writes[at].number == MR_PICA_READS_COLOR)
            mr_set_byte(&out->draft, settings + MR_BCH_SETTINGS_ACCESS_WORD,
                        (uint8_t)((command - list) / sizeof(uint32_t)));
    }
}

static vec4s vector_of(mr_color color, float last)
{
    return (vec4s){{color.r, color.g, color.b, last}};
}

static void add_uniforms(mr_bch_writer *out, const mr_material *material)
{
    enum { ROWS = 3, MATRIX_UNIFORMS = MR_BCH_UNIFORM_TRANSLATIONS - MR_BCH_UNIFORM_MATRICES };
    vec4s rows[MR_TEXTURE_UNITS][ROWS] = {0}, sources = {0}, translations = {0};
    for (int at = 0; at < MR_TEXTURE_UNITS; at++) {
        const mr_coordinator *coordinator = &material->coordinators[at];
        float matrix[2][3] = {{1, 0, 0}, {0, 1, 0}};
        if (at < material->coordinator_count) {
            mr_texture_matrix(coordinator, matrix);
            sources.raw[at] = coordinator->mapping == MR_MAP_CUBE     ? MR_BCH_SOURCE_CUBE
                              : coordinator->mapping == MR_MAP_SPHERE ? MR_BCH_SOURCE_SPHERE
                                                                      : (float)coordinator->uv_set;
        }
        for (int row = 0; row < 2; row++) {
            rows[at][row] = (vec4s){{matrix[row][0], matrix[row][1], 0, matrix[row][2]}};
            if (at < MR_MIN(material->coordinator_count, 2))
                translations.raw[2 * at + row] = coordinator->translate[row];
        }
        rows[at][2].z = 1;
    }
    const mr_color diffuse = material->colors[MR_COLOR_DIFFUSE];
    const vec4s colors[] = {
        vector_of(material->colors[MR_COLOR_AMBIENT], material->vertex_color_scale),
        vector_of(diffuse, diffuse.a)};
    vec4s flat[MR_TEXTURE_UNITS * ROWS];
    memcpy(flat, rows, sizeof flat);
    out->draft.overflows |= !mr_are_finite(flat->raw, (size_t)4 * MATRIX_UNIFORMS);
    mr_bch_add_uniforms(out, MR_BCH_UNIFORM_MATRICES, flat, MATRIX_UNIFORMS);
    mr_bch_add_uniforms(out, MR_BCH_UNIFORM_TRANSLATIONS, &translations, 1);
    mr_bch_add_uniforms(out, MR_BCH_UNIFORM_SOURCES, &sources, 1);
    mr_bch_add_uniforms(out, MR_BCH_UNIFORM_AMBIENT, &colors[0], 1);
    mr_bch_add_uniforms(out, MR_BCH_UNIFORM_DIFFUSE, &colors[1], 1);
}

static bool is_ours(int number)
{
    bool is_known =
        number == MR_PICA_RETURN || (number >= MR_PICA_UNIFORM_SELECTOR &&
                                     number < MR_PICA_UNIFORM_DATA + MR_PICA_UNIFORM_PORTS);
    for (int stage = 0; stage < MR_COMBINER_STAGES; stage++)
        is_known |= number >= mr_pica_stage_start(stage) &&
                    number < mr_pica_stage_start(stage) + MR_PICA_STAGE_REGISTERS;
    for (int at = 0; at < MR_COUNT(single_writes); at++)
        is_known |= number == single_writes[at].number;
    return is_known;
}

/* The former settings may have had uniforms and registers that the model has no place for. */
static void add_what_is_unknown(mr_bch_writer *out, mr_record former)
{
    mr_bch_commands commands;
    mr_bch_run(former, MR_BCH_SETTINGS_COMMANDS, "list of commands", &commands);
    mr_bch_add_other_uniforms(out, &commands.state, MR_BCH_UNIFORM_SOURCES, MR_BCH_UNIFORM_DIFFUSE);
    size_t size = sizeof(uint32_t) * mr_u32(former, MR_BCH_SETTINGS_COMMANDS + MR_BCH_ARRAY_COUNT);
    mr_pica_walk walk = {mr_record_bytes(commands.list, 0, size), size};
    while (walk.list && mr_pica_next_write(&walk))
        if (!is_ours(walk.write.to_register))
            mr_bch_add_write(out, walk.write.to_register, walk.write.byte_mask, walk.write.value);
}

/* ---- Settings ---- */

static const char *shader_name(const mr_bch_writer *out, const mr_material *material)
{
    const char *name = mr_format(
        out->draft.arena, "%d%c%s", MR_MAX(material->shader_program, 0), MR_BCH_NAME_JOINT,
        material->shader.name ? material->shader.name : MR_BCH_DEFAULT_SHADER);
    return name ? name : "";
}

/* Whether the settings are for the shader of that name, whatever its program. */
static bool has_shader(const mr_bch_writer *out, mr_record settings, const char *name)
{
    const char *stored = mr_string(settings, settings_field(out, 0, MR_BCH_SETTINGS_SHADER)),
               *joint = strchr(stored, MR_BCH_NAME_JOINT);
    name = name ? name : MR_BCH_DEFAULT_SHADER;
    return settings.kind && (mr_same(*stored ? stored : MR_BCH_DEFAULT_SHADER, name) ||
                             (joint && mr_same(joint + 1, name)));
}

/* The console skips settings whose hash is that of the last ones. The name is part of ours, so that
 * it stands for the names of the tables and the shader too. */
static void set_hash(mr_bch_writer *out, size_t at, size_t list, const char *name)
{
    const mr_draft *draft = &out->draft;
    if (mr_arena_state(draft->arena) != MR_MEMORY_FINE)
        return;
    uint64_t digest = mr_digest(0, name, strlen(name));
    digest = mr_digest(digest, draft->bytes + at, MR_BCH_SETTINGS_COMMANDS);
    digest = mr_digest(digest, draft->bytes + list, draft->size - list);
    mr_set_word(&out->draft, at + MR_BCH_SETTINGS_HASH, (uint32_t)(digest ^ digest >> 32));
}

static void write_fields(mr_draft *draft, size_t at, const mr_material *material, mr_record former)
{
    enum { RUN_TIME_FLAGS = 0x10000 - 2 * MR_BCH_HAS_POLYGON_OFFSET };
    mr_set_half_word(draft, at + MR_BCH_SETTINGS_FLAGS,
                     material->fragment_lit * MR_BCH_HAS_FRAGMENT_LIGHTING |
                         material->vertex_lit * MR_BCH_HAS_VERTEX_LIGHTING |
                         material->hemisphere_lit * MR_BCH_HAS_HEMISPHERE_LIGHTING |
                         material->hemisphere_occlusion * MR_BCH_HAS_HEMISPHERE_OCCLUSION |
                         material->fogged * MR_BCH_HAS_FOG |
                         material->has_polygon_offset * MR_BCH_HAS_POLYGON_OFFSET |
                         (mr_u16(former, MR_BCH_SETTINGS_FLAGS) & RUN_TIME_FLAGS));
    for (int index = 0; index < material->coordinator_count; index++)
        write_coordinator(
            draft, at + MR_BCH_SETTINGS_COORDINATORS + MR_BCH_COORDINATOR_SIZE * (size_t)index,
            &material->coordinators[index]);
    mr_set_half_word(draft, at + MR_BCH_SETTINGS_LIGHT_SET,
                     (uint16_t)MR_MIN((unsigned)material->light_set, UINT16_MAX));
    mr_set_half_word(draft, at + MR_BCH_SETTINGS_FOG,
                     (uint16_t)MR_MIN((unsigned)material->fog_index, UINT16_MAX));
    for (size_t position = 0; position < MR_COLOR_COUNT; position++)
        mr_set_word(draft, at + MR_BCH_SETTINGS_COLORS + 4 * position,
                    mr_pack_color(material->colors[mr_stored_color(position)]));
    mr_set_word(draft, at + MR_BCH_SETTINGS_BLEND_COLOR, mr_pack_color(material->blend.color));
    mr_set_float(draft, at + MR_BCH_SETTINGS_VERTEX_COLOR_SCALE, material->vertex_color_scale);
    uint32_t selectors = 0;
    for (int stage = 0; stage < MR_COMBINER_STAGES; stage++)
        selectors |= mr_pica_put(material->stages[stage].constant, (mr_pica_field){4 * stage, 4});
    mr_set_word(draft, at + MR_BCH_SETTINGS_CONSTANTS, selectors);
    mr_set_float(draft, at + MR_BCH_SETTINGS_POLYGON_OFFSET, material->polygon_offset);
}

static size_t write_settings(mr_bch_writer *out, size_t field, const mr_material *material,
                             const char *name)
{
    const bool has_metadata = out->version >= MR_BCH_SETTINGS_METADATA_VERSION;
    size_t at = mr_bch_new_child(
        out, field,
        settings_field(out, 0, has_metadata ? MR_BCH_SETTINGS_SIZE : MR_BCH_SETTINGS_METADATA));
    mr_record former =
        mr_optional(mr_bch_former(out, &material->extras), MR_BCH_MATERIAL_SETTINGS, "material");
    write_fields(&out->draft, at, material, former);
    write_lighting(out, at, material);
    mr_set_string(&out->draft, settings_field(out, at, MR_BCH_SETTINGS_SHADER),
                  shader_name(out, material));
    mr_set_string(&out->draft, settings_field(out, at, MR_BCH_SETTINGS_NAME), name);

    size_t list = mr_bch_begin_commands(out);
    add_fragment_state(out, at, list, material, former);
    add_uniforms(out, material);
    if (has_shader(out, former, material->shader.name))
        add_what_is_unknown(out, former);
    mr_bch_end_commands(out, at + MR_BCH_SETTINGS_COMMANDS, list);
    set_hash(out, at, list, name);
    if (out->has_commands_again)
        mr_bch_set_link(out, at + MR_BCH_SETTINGS_COMMANDS_AGAIN,
                        mr_bch_number_of_kind(out->numbering, MR_BCH_TO_COMMANDS_AGAIN) == MR_NONE
                            ? MR_BCH_TO_COMMANDS
                            : MR_BCH_TO_COMMANDS_AGAIN,
                        list);
    return at;
}

const char *mr_bch_settings_name(const mr_bch_writer *out, const mr_material *material,
                                 const mr_submodel *owner)
{
    const char *name =
        mr_format(out->draft.arena, "%s%c%s", material->name, MR_BCH_NAME_JOINT, owner->name);
    return name ? name : "";
}

size_t mr_bch_fill_material(mr_bch_writer *out, size_t at, const mr_material *material,
                            const mr_submodel *owner)
{
    mr_bch_clear(out, at, mr_bch_material_size(out));
    mr_set_string(&out->draft, at + mr_bch_material_field(out->version, MR_BCH_MATERIAL_NAME),
                  material->name);
    write_mappers(out, at, material);
    return write_settings(out, at + MR_BCH_MATERIAL_SETTINGS, material,
                          mr_bch_settings_name(out, material, owner));
}

void mr_bch_set_material_metadata(mr_bch_writer *out, size_t settings, const mr_material *material)
{
    if (out->version >= MR_BCH_SETTINGS_METADATA_VERSION)
        mr_bch_set_metadata(out, settings + MR_BCH_SETTINGS_METADATA, &material->extras);
    else
        out->has_lost_metadata |= material->extras.user_data_count > 0;
}
