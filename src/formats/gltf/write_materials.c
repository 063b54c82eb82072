/* Materials, and the names of their variants. */
#include "formats/gltf/writer.h"

/* The older model says just this much, but others may have more. */
static bool is_specular_glossiness(const mr_pbr *pbr)
{
    return pbr->reflectance == MR_SPECULAR_GLOSSINESS && !pbr->unlit && pbr->ior == 0 &&
           pbr->metallic == 0 && pbr->specular_amount == 1 &&
           !pbr->maps[MR_SPECULAR_AMOUNT_MAP].present &&
           (pbr->maps[MR_ROUGHNESS_MAP].is_inverted || !pbr->maps[MR_ROUGHNESS_MAP].present);
}

static float within_range(mr_pbr_value which, float number)
{
    switch (which) {
    case MR_PBR_NORMAL_SCALE:
    case MR_PBR_COAT_NORMAL_SCALE:
        return number;
    case MR_PBR_IOR:
        return number == 0 ? 0 : MR_MAX(number, 1);
    case MR_PBR_CUTOFF:
    case MR_PBR_EMISSION_STRENGTH:
    case MR_PBR_SPECULAR_TINT:
    case MR_PBR_THICKNESS:
    case MR_PBR_ATTENUATION_DISTANCE:
        return MR_MAX(number, 0);
    default:
        return MR_CLAMP(number, 0, 1);
    }
}

static bool has_place_for(const mr_pbr *pbr, mr_pbr_value which)
{
    switch (which) {
    case MR_PBR_CUTOFF:
        return pbr->alpha_mode == MR_ALPHA_MASK;
    case MR_PBR_NORMAL_SCALE:
        return pbr->maps[MR_NORMAL_MAP].present;
    case MR_PBR_OCCLUSION_STRENGTH:
        return pbr->maps[MR_OCCLUSION_MAP].present;
    case MR_PBR_COAT_NORMAL_SCALE:
        return pbr->maps[MR_COAT_NORMAL_MAP].present;
    default:
        return which <= MR_PBR_ROUGHNESS ||
               (!pbr->unlit && !(is_specular_glossiness(pbr) &&
                                 gl_yields_to_specular_glossiness(gl_values[which])));
    }
}

/* Past the core's, a value is written only where it is not the default. */
static void put_values(mr_gltf_builder *out, json_t *material, const mr_pbr *pbr)
{
    const mr_pbr usual = mr_default_pbr();
    for (mr_pbr_value which = 0; which < MR_PBR_VALUES; which++) {
        float numbers[4], defaults[4];
        int count = mr_get_pbr_value(pbr, which, numbers);
        mr_get_pbr_value(&usual, which, defaults);
        bool is_needed = which <= MR_PBR_ROUGHNESS;
        for (int at = 0; at < count; at++) {
            numbers[at] = within_range(which, numbers[at]);
            is_needed |= numbers[at] != defaults[at];
        }
        if (is_needed && has_place_for(pbr, which))
            mr_put_at(out, material, gl_values[which],
                      count == 1 ? mr_json_float(*numbers) : mr_json_floats(numbers, count));
    }
}

/* The values of the core stay beside these, for viewers that lack the extension. */
static void put_specular_glossiness(mr_gltf_builder *out, json_t *material, const mr_pbr *pbr)
{
    float tint[3];
    for (int at = 0; at < 3; at++)
        tint[at] = MR_CLAMP(pbr->specular_tint[at], 0, 1);
    json_t *terms = mr_make_way(out, material, GL_SPECULAR_GLOSSINESS);
    mr_put(out, terms, "diffuseFactor", mr_gltf_color(pbr->base, 4));
    mr_put(out, terms, "specularFactor", mr_json_floats(tint, 3));
    mr_put(out, terms, "glossinessFactor", mr_json_float(MR_CLAMP(1 - pbr->roughness, 0, 1)));
    if (json_object_get(terms, "diffuseTexture"))
        mr_put_at(out, material, gl_maps[MR_BASE_MAP].path,
                  json_incref(json_object_get(terms, "diffuseTexture")));
}

/* What one slot of a material is to hold. */
typedef struct {
    const mr_pbr_texture *first;
    mr_channel_source sources[4];
    bool needs_mixing, lies_apart;
} slot;

static void add_to_slot(slot *filled, const mr_pbr_texture *map, int channel,
                        mr_channel_source source)
{
    filled->first = filled->first ? filled->first : map;
    filled->sources[channel] = source;
    filled->needs_mixing |= source.texture != filled->first->mapper.texture.index ||
                            source.channel != channel || source.bias != 0;
    filled->lies_apart |= !mr_lie_alike(&map->coordinator, &filled->first->coordinator);
}

/* Other formats keep each number in a grey picture of its own. A map of glossiness becomes one of
 * roughness, which takes in the factor. */
static slot fill_slot(mr_pbr *pbr, const char *path, bool is_older)
{
    slot filled = {NULL, {MR_FULL_CHANNEL, MR_FULL_CHANNEL, MR_FULL_CHANNEL, MR_FULL_CHANNEL}};
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        const mr_pbr_texture *map = &pbr->maps[role];
        const char *own = gl_path_of_map(role, is_older);
        int texture = map->mapper.texture.index;
        if (!own || !mr_same(own, path))
            continue;
        if (!map->present) { /* its channel must then be full, unless it counts for nothing */
            filled.needs_mixing |= role != MR_METALNESS_MAP || pbr->metallic > 0;
        } else if (mr_is_color_map(role) || role == MR_NORMAL_MAP || role == MR_COAT_NORMAL_MAP) {
            for (int channel = 0; channel < 3; channel++)
                add_to_slot(&filled, map, channel, (mr_channel_source){texture, channel, 1});
        } else if (role == MR_ROUGHNESS_MAP && is_older) {
            add_to_slot(&filled, map, 3, (mr_channel_source){texture, map->channel, 1});
        } else {
            float *factor = role == MR_ROUGHNESS_MAP        ? &pbr->roughness
                            : role == MR_COAT_ROUGHNESS_MAP ? &pbr->coat_roughness
                                                            : &(float){0};
            add_to_slot(&filled, map, gl_maps[role].channel,
                        mr_channel_of_map(map, map->is_inverted ? *factor : 1));
            *factor = map->is_inverted ? 1 : *factor;
        }
    }
    return filled;
}

static void put_maps(mr_gltf_writer *self, json_t *material, const char *name, mr_pbr *pbr,
                     bool is_older)
{
    for (mr_map_role role = 0; role < (pbr->unlit ? MR_CONSOLE_MAPS : MR_DRAWN_MAPS); role++) {
        const char *path = gl_path_of_map(role, is_older);
        if (!path || role == (is_older ? MR_SPECULAR_MAP : MR_ROUGHNESS_MAP))
            continue; /* those two share the slot of an earlier map */
        slot filled = fill_slot(pbr, path, is_older);
        if (!filled.first)
            continue;
        mr_put_at(&self->out, material, path,
                  filled.needs_mixing ? mr_gltf_use_mixture(self, filled.first, filled.sources)
                                      : mr_gltf_use_map(self, filled.first));
        if (filled.lies_apart)
            mr_warn(self->job->context, mr_model_place(self->model), "dropped-uv-set",
                    "the %s map of material \"%.200s\" now lies as its %s map does, since glTF "
                    "keeps both in one picture; give them the same UVs",
                    mr_map_role_name(is_older ? MR_SPECULAR_MAP : MR_ROUGHNESS_MAP), name,
                    mr_map_role_name(role));
    }
}

static void put_material(mr_gltf_writer *self, const char *name, mr_pbr pbr)
{
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    json_t *material = json_pack("{sosssb}", "name", mr_json_text(name), "alphaMode",
                                 modes[pbr.alpha_mode], "doubleSided", pbr.two_sided);
    bool is_older = is_specular_glossiness(&pbr);
    if (!is_older && pbr.reflectance == MR_SPECULAR_GLOSSINESS)
        pbr.reflectance = MR_PHYSICAL;
    put_maps(self, material, name, &pbr, is_older);
    put_values(&self->out, material, &pbr);
    if (is_older)
        put_specular_glossiness(&self->out, material, &pbr);
    if (pbr.unlit)
        mr_make_way(&self->out, material, GL_MATERIALS(unlit));
    mr_put_item(&self->out, self->out.root, "materials", material);
}

void mr_gltf_put_materials(mr_gltf_writer *self)
{
    const marrow_model *model = self->model;
    for (int at = 0; at < model->material_count && mr_export_is_sound(self->job); at++)
        put_material(self, self->exchange.material_names[at], self->exchange.pbr_materials[at]);
    for (int at = 0; at < model->variant_count; at++)
        mr_put_item(&self->out, mr_make_way(&self->out, self->out.root, GL_MATERIALS(variants)),
                    "variants", json_pack("{so}", "name", mr_json_text(model->variants[at])));
    mr_report_lost_finish(self->job, MR_DRAWN_FINISH);
}
