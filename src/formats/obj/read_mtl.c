/* The statements of a material library. They come in any order, so a material is settled only at
 * its end. */
#include "formats/obj/reader.h"

typedef enum {
    KA,
    KD,
    KS,
    KE,
    TF,
    NS,
    D,
    TR,
    ILLUM,
    NI,
    PR,
    PM,
    PS,
    PC,
    PCR,
    VALUE_COUNT
} value_kind;

static const char *const value_names[VALUE_COUNT] = {
    "Ka", "Kd", "Ks", "Ke", "Tf", "Ns", "d", "Tr", "illum", "Ni", "Pr", "Pm", "Ps", "Pc", "Pcr"};

/* Blender puts its own kinds of map under the nearest of the old statements. */
static const struct {
    const char *keywords;
    mr_map_role role, in_blender;
    bool is_inverted;
} map_statements[] = {
    {"map_Kd", MR_BASE_MAP, MR_BASE_MAP},
    {"map_Ke map_emissive", MR_EMISSION_MAP, MR_EMISSION_MAP},
    {"map_d map_opacity", MR_OPACITY_MAP, MR_OPACITY_MAP},
    {"map_Tr", MR_OPACITY_MAP, MR_OPACITY_MAP, true},
    {"norm map_norm map_normal map_Kn", MR_NORMAL_MAP, MR_NORMAL_MAP},
    {"bump map_bump", MR_HEIGHT_MAP, MR_NORMAL_MAP},
    {"disp map_disp", MR_HEIGHT_MAP, MR_HEIGHT_MAP},
    {"map_Ka", MR_AMBIENT_MAP, MR_AMBIENT_MAP},
    {"map_Ks", MR_SPECULAR_MAP, MR_SPECULAR_AMOUNT_MAP},
    {"map_Ns", MR_ROUGHNESS_MAP, MR_ROUGHNESS_MAP, true},
    {"map_Pr", MR_ROUGHNESS_MAP, MR_ROUGHNESS_MAP},
    {"map_Pm", MR_METALNESS_MAP, MR_METALNESS_MAP},
    {"map_Ps", MR_SHEEN_MAP, MR_SHEEN_MAP},
    {"map_Pc", MR_COAT_MAP, MR_COAT_MAP},
    {"map_Pcr", MR_COAT_ROUGHNESS_MAP, MR_COAT_ROUGHNESS_MAP},
    {"map_ao", MR_OCCLUSION_MAP, MR_OCCLUSION_MAP},
    {"refl map_refl", MR_REFLECTION_MAP, MR_METALNESS_MAP},
};

typedef struct {
    mr_obj_reader *reader;
    mr_lines *lines;
    const char *folder;
    bool is_from_blender;
    int material; /* MR_NONE before the first */
    struct {
        mr_pbr surface;
        bool has[VALUE_COUNT];
        double values[VALUE_COUNT][3];
    } given;
} library;

static float unit(double value)
{
    return (float)MR_CLAMP(value, 0, 1);
}

static mr_color color_of(const library *state, value_kind kind)
{
    const double *rgb = state->given.values[kind];
    return state->is_from_blender ? mr_color_from_linear(rgb)
                                  : (mr_color){unit(rgb[0]), unit(rgb[1]), unit(rgb[2]), 1};
}

static bool is_black(const library *state, value_kind kind)
{
    const double *rgb = state->given.values[kind];
    return rgb[0] <= 0 && rgb[1] <= 0 && rgb[2] <= 0;
}

static float opacity_of(const library *state)
{
    const bool *has = state->given.has;
    const double(*values)[3] = state->given.values;
    if (has[D])
        return unit(*values[D]);
    /* Nobody exports an invisible surface, and MeshLab writes Tr 1 for an opaque one. */
    if (has[TR])
        return *values[TR] >= 1 ? 1 : unit(1 - *values[TR]);
    /* Maya writes illum 4 for every material, and its opacity as Tf. */
    return *values[ILLUM] == 4 && !is_black(state, TF) && !state->is_from_blender
               ? unit((values[TF][0] + values[TF][1] + values[TF][2]) / 3)
               : 1;
}

/* With a map, the value is its factor, but exporters leave that out or write 0. */
static float factor_of(const library *state, value_kind kind, mr_map_role role, float otherwise)
{
    float value = state->given.has[kind] ? unit(*state->given.values[kind]) : otherwise;
    const mr_pbr_texture *map = &state->given.surface.maps[role];
    return map->present && !map->is_inverted && (!state->given.has[kind] || value == 0) ? 1 : value;
}

/* A map of the exponent makes the surface rougher than its Ns wherever it is not white. */
static void settle_highlight(const library *state, mr_pbr *surface)
{
    enum { EXPONENT_UNDER_A_MAP = 1000 };
    const bool *has = state->given.has;
    const double(*values)[3] = state->given.values;
    bool is_mapped = surface->maps[MR_SPECULAR_MAP].present;
    if ((is_black(state, KS) && !is_mapped) || (has[ILLUM] && *values[ILLUM] < 2))
        return;
    mr_set_highlight(surface, is_black(state, KS) ? mr_default_pbr().base : color_of(state, KS),
                     !has[NS] && surface->maps[MR_ROUGHNESS_MAP].present ? EXPONENT_UNDER_A_MAP
                                                                         : *values[NS]);
}

/* Blender writes its physical values in the old statements. */
static void settle_principled(const library *state, mr_pbr *surface)
{
    const bool *has = state->given.has;
    const double(*values)[3] = state->given.values;
    surface->roughness = has[NS] ? 1 - sqrtf(unit(*values[NS] / 1000)) : 1;
    surface->metallic = *values[ILLUM] == 3 || *values[ILLUM] == 6 ? unit(*values[KA]) : 0;
    surface->transmission = has[PR] ? unit(*values[TF]) : 0;
    if (surface->transmission > 0 && *values[NI] >= 1)
        surface->ior = (float)*values[NI];
    if (surface->maps[MR_SPECULAR_AMOUNT_MAP].present)
        mr_set_principled_specular(surface, 1);
    else if (has[KS])
        mr_set_principled_specular(surface, *values[KS]);
}

static void settle_finish(const library *state, mr_pbr *surface)
{
    const bool *has = state->given.has;
    if (state->is_from_blender)
        settle_principled(state, surface);
    else
        settle_highlight(state, surface);
    surface->roughness = factor_of(state, PR, MR_ROUGHNESS_MAP, surface->roughness);
    surface->metallic = factor_of(state, PM, MR_METALNESS_MAP, surface->metallic);
    surface->coat = factor_of(state, PC, MR_COAT_MAP, 0);
    surface->coat_roughness = factor_of(state, PCR, MR_COAT_ROUGHNESS_MAP, 0);
    for (int at = 0; at < 3; at++)
        surface->sheen[at] = factor_of(state, PS, MR_SHEEN_MAP, 0);
    surface->sheen_roughness = *surface->sheen > 0 ? 0.5F : 0; /* MTL has no word for it */
    const mr_pbr_texture *roughness = &surface->maps[MR_ROUGHNESS_MAP];
    if (has[PR] || has[PM] || surface->metallic > 0 || state->is_from_blender ||
        (roughness->present && !roughness->is_inverted))
        surface->reflectance = MR_PHYSICAL;
    surface->unlit = has[ILLUM] && *state->given.values[ILLUM] == 0;
}

static void settle_material(library *state)
{
    if (state->material == MR_NONE)
        return;
    mr_obj_material *material = &state->reader->materials[state->material];
    mr_pbr *surface = &state->given.surface;
    mr_pbr_texture *base = &surface->maps[MR_BASE_MAP], *ambient = &surface->maps[MR_AMBIENT_MAP];
    /* A map takes the colour's place: beside one, Maya writes black and 3ds Max grey. */
    material->has_color = base->present || state->given.has[KD];
    if (material->has_color)
        surface->base = base->present ? mr_default_pbr().base : color_of(state, KD);
    surface->base.a = opacity_of(state);
    if (is_black(state, KE) && surface->maps[MR_EMISSION_MAP].present)
        surface->emission = mr_default_pbr().base;
    else if (state->is_from_blender)
        mr_set_linear_emission(surface, state->given.values[KE]);
    else
        surface->emission = color_of(state, KE);
    /* The base map is already what ambient light falls on. */
    if (ambient->present && base->present && mr_same(ambient->source.name, base->source.name))
        *ambient = (mr_pbr_texture){0};
    settle_finish(state, surface);
    mr_release(state->reader->import.scratch, material->surface);
    material->surface = mr_copy(state->reader->import.scratch, surface, 1, sizeof *surface);
}

static void begin_material(library *state)
{
    mr_obj_reader *reader = state->reader;
    settle_material(state);
    memset(&state->given, 0, sizeof state->given);
    state->given.surface = mr_plain_surface();
    state->material = mr_obj_material_named(reader, mr_take_name(state->lines), state->lines->line);
    if (state->material == MR_NONE)
        return;
    mr_obj_material *material = &reader->materials[state->material];
    if (material->surface)
        mr_warn(reader->import.context, mr_line_place(state->lines), "duplicate-material",
                "material \"%.200s\" is defined again, and the later definition counts; rename or "
                "remove one",
                material->name);
    material->file = reader->import.file;
    material->line = state->lines->line;
}

static void read_value(library *state, value_kind kind)
{
    mr_lines *lines = state->lines;
    float n[3] = {0};
    const char *start = lines->at;
    mr_word form = mr_take_word(lines);
    if (mr_word_is_among(form, "spectral xyz -halo"))
        mr_import_leaves_out(lines->import, mr_line_location(lines), "give plain numbers",
                             "\"%s %.*s\"", value_names[kind], MR_SHOWN(form));
    else
        lines->at = start;
    if (mr_word_is_among(form, "spectral xyz"))
        return;
    int count = mr_take_floats(lines, n, kind <= TF ? 3 : 1);
    if (count == 0 || (kind <= TF && count < 3 && (count == 2 || mr_has_word(lines)))) {
        mr_report_number(lines, value_names[kind]);
        return;
    }
    mr_report_excess(lines, value_names[kind]);
    state->given.has[kind] = true;
    for (int at = 0; at < 3; at++)
        state->given.values[kind][at] = n[count == 3 ? at : 0];
    if ((kind == KD || kind == D || kind == TR) && fmaxf(fmaxf(n[0], n[1]), n[2]) > 1.01F)
        mr_warn(lines->import->context, mr_line_place(lines), "value-range",
                "%s is above 1, and is read as 1; give it from 0 to 1", value_names[kind]);
}

static bool read_map(library *state, mr_word keyword)
{
    int row = 0;
    while (row < MR_COUNT(map_statements) &&
           !mr_word_is_among(keyword, map_statements[row].keywords))
        row++;
    if (row == MR_COUNT(map_statements))
        return false;
    mr_map_role role =
        state->is_from_blender ? map_statements[row].in_blender : map_statements[row].role;
    mr_pbr_texture map = mr_obj_read_map(state->lines, state->folder, role, &state->given.surface),
                   *earlier = &state->given.surface.maps[role];
    map.is_inverted = map_statements[row].is_inverted && !state->is_from_blender;
    if (!map.present)
        return true;
    bool is_repeated = earlier->present && mr_same(earlier->source.name, map.source.name);
    if (earlier->present && !is_repeated && role < MR_DRAWN_MAPS)
        mr_import_leaves_out(state->lines->import, earlier->source.location,
                             "a later one takes its place, so remove one of them",
                             "the %s map \"%.200s\"", mr_map_role_name(role), earlier->source.name);
    if (!is_repeated || !map.is_inverted)
        *earlier = map;
    return true;
}

static void pass_over(library *state, mr_word keyword)
{
    mr_lines *lines = state->lines;
    float amount = 1;
    /* These tune only what is not drawn, and most exporters write some. */
    if (mr_word_is_among(keyword, "sharpness map_aat anisor Km"))
        return;
    bool is_layer = mr_word_is_among(keyword, "aniso Kt Pt");
    if (is_layer && mr_take_float(lines, &amount) && amount == 0)
        return;
    mr_obj_read_map(lines, state->folder, MR_MAP_ROLES,
                    NULL); /* it may name a picture, to be spared */
    if (is_layer || mr_word_is(keyword, "decal") ||
        (keyword.length > 4 && mr_word_is((mr_word){keyword.text, 4}, "map_")))
        mr_import_leaves_out(lines->import, mr_line_location(lines),
                             "bake what matters into the colour map", "the statement \"%.*s\"",
                             MR_SHOWN(keyword));
    else
        mr_warn(lines->import->context, mr_line_place(lines), "unknown-element",
                "\"%.*s\" is no statement of MTL, so its line is left out; correct it, or make it "
                "a comment with #",
                MR_SHOWN(keyword));
}

static void read_statement(library *state, mr_word keyword)
{
    value_kind kind = 0;
    while (kind < VALUE_COUNT && !mr_word_is(keyword, value_names[kind]))
        kind++;
    if (mr_word_is(keyword, "newmtl")) {
        begin_material(state);
    } else if (state->material == MR_NONE) {
        mr_obj_read_map(state->lines, state->folder, MR_MAP_ROLES, NULL);
        mr_import_leaves_out(state->lines->import, mr_line_location(state->lines),
                             "put it after a newmtl", "\"%.*s\", which belongs to no material,",
                             MR_SHOWN(keyword));
    } else if (kind < VALUE_COUNT) {
        read_value(state, kind);
    } else if (!read_map(state, keyword)) {
        pass_over(state, keyword);
    }
}

void mr_obj_read_mtl(mr_obj_reader *reader, mr_lines *lines, const char *folder)
{
    library state = {reader, lines, folder, .material = MR_NONE};
    for (bool is_first = true; mr_import_has_memory(&reader->import) && mr_next_line(lines);
         is_first = false) {
        state.is_from_blender |= is_first && mr_obj_names_blender(lines);
        if (mr_has_word(lines))
            read_statement(&state, mr_take_word(lines));
    }
    settle_material(&state);
}
