/* Materials, from their effects' common profile. */
#include "formats/dae/reader.h"

typedef struct {
    mr_dae_reader *reader;
    mr_dae_material *material;
    mr_element *shading; /* <phong> or its like */
    mr_pbr surface;
} builder;

mr_element *mr_dae_parameter(const mr_dae_reader *self, const mr_dae_material *material,
                             const char *name)
{
    mr_element *set = mr_dae_find(self, material->element, MR_DAE_BINDING, name);
    return set ? set : mr_dae_find(self, material->effect, MR_DAE_BINDING, name);
}

static mr_element *channel_of(const builder *state, const char *name)
{
    return mr_dae_child(state->reader, state->shading, name);
}

/* What holds the channel's value: itself, or the parameter that it refers to. */
static mr_element *holder_of(const builder *state, const char *name)
{
    mr_element *channel = channel_of(state, name),
               *reference = mr_dae_child(state->reader, channel, "param");
    const char *wanted = mr_dae_attribute(reference, "ref");
    mr_element *found =
        reference ? mr_dae_parameter(state->reader, state->material, wanted) : channel;
    if (reference && !found)
        mr_dae_warn_of_reference(state->reader, reference, wanted, "parameter");
    return found;
}

static float number_of(const builder *state, const char *name, float otherwise)
{
    return mr_dae_number(state->reader,
                         mr_dae_child(state->reader, holder_of(state, name), "float"), otherwise);
}

/* Leaves `rgba` as it is if the channel has no colour. */
static bool read_numbers(const builder *state, const char *name, double rgba[4])
{
    const mr_element *holder = holder_of(state, name);
    mr_element *color = holder ? holder->first_child : NULL;
    while (color && color->content.kind != MR_CONTENT_FLOATS)
        color = color->next;
    size_t count = color ? color->content.count : 0;
    const float *numbers = count ? mr_dae_floats(state->reader, color, count == 3 ? 3 : 4) : NULL;
    for (size_t at = 0; numbers && at < count; at++)
        rgba[at] = numbers[at];
    return numbers != NULL;
}

static mr_color color_of(const builder *state, const char *name, mr_color otherwise)
{
    double n[4] = {0};
    if (!read_numbers(state, name, n))
        return otherwise;
    return state->reader->is_from_blender
               ? mr_color_from_linear(n)
               : (mr_color){(float)MR_CLAMP(n[0], 0, 1), (float)MR_CLAMP(n[1], 0, 1),
                            (float)MR_CLAMP(n[2], 0, 1), 1};
}

static bool read_map(builder *state, mr_map_role role, mr_element *channel)
{
    state->surface.maps[role] = mr_dae_read_map(state->reader, state->material, role, channel);
    return state->surface.maps[role].present;
}

/* A texture takes the colour's place. */
static mr_color read_channel(builder *state, const char *name, mr_map_role role, mr_color otherwise)
{
    return read_map(state, role, channel_of(state, name)) ? (mr_color){1, 1, 1, 1}
                                                          : color_of(state, name, otherwise);
}

/* The first letters say what counts, and the rest whether 1 or 0 of that is opaque. */
typedef enum { A_ONE, RGB_ZERO, A_ZERO, RGB_ONE } opacity_rule;

static void read_opacity(builder *state)
{
    static const char *const rules[] = {"A_ONE", "RGB_ZERO", "A_ZERO", "RGB_ONE", NULL};
    mr_dae_reader *self = state->reader;
    mr_element *channel = channel_of(state, "transparent");
    const char *stated = mr_dae_attribute(channel, "opaque");
    opacity_rule rule = mr_dae_choice(self, channel, stated, rules,
                                      self->counts_transparency_from_zero ? RGB_ZERO : A_ONE);
    bool from_zero = rule == RGB_ZERO || rule == A_ZERO;
    double rgba[4] = {1, 1, 1, 1}, amount = number_of(state, "transparency", NAN);
    bool has_color = read_numbers(state, "transparent", rgba),
         has_map = read_map(state, MR_OPACITY_MAP, channel);
    if (!has_color && !has_map && isnan(amount))
        return;
    amount = isnan(amount) ? 1 : amount;
    if (amount == 0 && !from_zero && !*stated) {
        mr_warn(self->context, mr_dae_at(self, state->material->effect), "assumed-opaque",
                "material \"%.200s\" has a transparency of 0, which early exporters write for "
                "opaque, and is read so; to hide it, give <transparent> opaque=\"A_ONE\"",
                mr_dae_label(state->material->element));
        amount = 1;
    }
    mr_pbr_texture *map = &state->surface.maps[MR_OPACITY_MAP];
    map->is_inverted = from_zero;
    map->inverts_alpha = rule == A_ZERO;
    if (has_map && from_zero) {
        map->present = amount > 0;
        if (amount > 0 && amount < 1)
            mr_import_leaves_out(&self->import, mr_dae_line(channel), "paint it into the texture",
                                 "the <transparency> that weakens this texture");
        return;
    }
    amount *= rule == A_ONE || rule == A_ZERO
                  ? rgba[3]
                  : 0.212671 * rgba[0] + 0.715160 * rgba[1] + 0.072169 * rgba[2];
    amount = from_zero ? 1 - amount : amount;
    /* The weights of luminance do not sum to exactly 1. */
    state->surface.base.a = amount > 1 - 1e-6 ? 1 : (float)fmax(amount, 0);
}

static void read_lit_surface(builder *state)
{
    mr_dae_reader *self = state->reader;
    mr_pbr *surface = &state->surface;
    surface->base = read_channel(state, "diffuse", MR_BASE_MAP, (mr_color){0.6F, 0.6F, 0.6F, 1});
    surface->emission = read_channel(state, "emission", MR_EMISSION_MAP, (mr_color){0});
    double glow[4] = {0};
    if (self->is_from_blender && read_numbers(state, "emission", glow))
        mr_set_linear_emission(surface, glow);
    if (!mr_dae_is(state->shading, "lambert"))
        mr_set_highlight(surface,
                         read_channel(state, "specular", MR_SPECULAR_MAP, (mr_color){0, 0, 0, 1}),
                         number_of(state, "shininess", 10));
    mr_element *bump = mr_dae_extra(self, state->material->effect, "bump");
    read_map(state,
             mr_same(mr_dae_attribute(bump, "bumptype"), "HEIGHTFIELD") ? MR_HEIGHT_MAP
                                                                        : MR_NORMAL_MAP,
             bump);
    read_map(state, MR_REFLECTION_MAP, channel_of(state, "reflective"));
    /* Ambient light falls on the base, so a copy of the base map there adds nothing. */
    if (read_map(state, MR_AMBIENT_MAP, channel_of(state, "ambient")) &&
        surface->maps[MR_AMBIENT_MAP].source.name == surface->maps[MR_BASE_MAP].source.name)
        surface->maps[MR_AMBIENT_MAP].present = false;
}

/* Its colour is its emission, though some exporters call that diffuse. */
static void read_constant_surface(builder *state)
{
    mr_color color = read_channel(state, "emission", MR_BASE_MAP, (mr_color){0, 0, 0, 1});
    state->surface.base = color.r + color.g + color.b > 0
                              ? color
                              : read_channel(state, "diffuse", MR_BASE_MAP, color);
    state->surface.unlit = true;
}

static mr_element *shading_of(mr_dae_reader *self, mr_element *effect)
{
    static const char *const models[] = {"constant", "lambert", "phong", "blinn"};
    mr_element *technique =
                   mr_dae_child(self, mr_dae_child(self, effect, "profile_COMMON"), "technique"),
               *found = NULL;
    for (int at = 0; at < MR_COUNT(models) && !found; at++)
        found = mr_dae_child(self, technique, models[at]);
    if (effect && !found)
        mr_import_leaves_out(&self->import, mr_dae_line(effect),
                             "give it a constant, Lambert, Phong or Blinn material",
                             "effect \"%.200s\", which has no shading in <profile_COMMON>,",
                             mr_dae_label(effect));
    return found;
}

static void warn_of_other_textures(mr_dae_reader *self, mr_element *element)
{
    mr_dae_facts *facts = mr_dae_facts_of(self, element);
    if (mr_dae_is(element, "texture") && !facts->is_accounted_for)
        mr_import_leaves_out(&self->import, mr_dae_line(element),
                             "bake what matters into the material's colour or normal map",
                             "the texture \"%.200s\" in <%.100s>",
                             mr_dae_attribute(element, "texture"), element->parent->name);
    for (mr_element *part = element->first_child; part && !facts->is_accounted_for;
         part = part->next)
        warn_of_other_textures(self, part);
    facts->is_accounted_for = true;
}

static void *read_material(mr_dae_reader *self, mr_element *element)
{
    mr_dae_material *material = MR_NEW(self->scratch, mr_dae_material, 1);
    mr_element *instance = mr_dae_child(self, element, "instance_effect");
    if (!material)
        return NULL;
    *material = (mr_dae_material){element, mr_dae_follow(self, instance, "url", "effect")};
    builder state = {self, material, shading_of(self, material->effect), mr_plain_surface()};
    if (mr_dae_is(state.shading, "constant"))
        read_constant_surface(&state);
    else if (state.shading)
        read_lit_surface(&state);
    read_opacity(&state);
    state.surface.two_sided =
        mr_dae_flag(mr_dae_extra(self, material->effect, "double_sided"), false) ||
        mr_dae_flag(mr_dae_extra(self, element, "double_sided"), false);
    if (state.shading)
        warn_of_other_textures(self, state.shading->parent->parent);
    material->index = mr_import_material(&self->import, mr_dae_name_or_id(self, element),
                                         mr_dae_line(element), &state.surface);
    return material;
}

/* They come in the order of their ids, which is that of the index. */
void mr_dae_read_materials(mr_dae_reader *self)
{
    for (int at = 0; at < self->entry_count && mr_dae_goes_on(self); at++) {
        const mr_dae_entry *entry = &self->entries[at];
        if (mr_same(entry->kind, "material") &&
            mr_dae_is(entry->element->parent, "library_materials"))
            mr_dae_once(self, entry->element, read_material);
    }
}
