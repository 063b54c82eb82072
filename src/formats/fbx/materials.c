/* Lambert and Phong materials. Each term is a colour, or a map in its place, times a factor. */
#include "formats/fbx/reader.h"

typedef struct {
    const char *color, *factor, *product; /* the last is for old readers */
    double otherwise;
} term;

static const term diffuse = {"DiffuseColor", "DiffuseFactor", "Diffuse", 0.8},
                  emission = {"EmissiveColor", "EmissiveFactor", "Emissive", 0},
                  specular = {"SpecularColor", "SpecularFactor", "Specular", 0.2};

static void read_term(const mr_fbx *fbx, mr_fbx_object *object, const term *which, bool is_mapped,
                      double rgb[3])
{
    double factor = mr_fbx_real(fbx, object, which->factor, 1);
    if (!mr_fbx_vector(fbx, object, which->color, which->otherwise, rgb) &&
        mr_fbx_vector(fbx, object, which->product, which->otherwise, rgb))
        factor = 1;
    for (int at = 0; at < 3; at++)
        rgb[at] = (is_mapped ? 1 : rgb[at]) * factor;
}

/* Blender's colours are linear, and others' are what the artist saw. */
static mr_color displayed(const mr_fbx *fbx, const double rgb[3])
{
    return fbx->exporter == MR_FBX_BY_BLENDER
               ? mr_color_from_linear(rgb)
               : (mr_color){(float)MR_CLAMP(rgb[0], 0, 1), (float)MR_CLAMP(rgb[1], 0, 1),
                            (float)MR_CLAMP(rgb[2], 0, 1), 1};
}

static double opacity_of(const mr_fbx *fbx, mr_fbx_object *object)
{
    mr_fbx_property own = mr_fbx_get(fbx, object, "Opacity");
    if (own.is_own && own.count)
        return own.numbers[0];
    double color[3];
    mr_fbx_vector(fbx, object, "TransparentColor", 0, color);
    return 1 -
           mr_fbx_real(fbx, object, "TransparencyFactor", 0) * (color[0] + color[1] + color[2]) / 3;
}

/* Blender writes half of its specular level, and the exponent 100 (1 - roughness)^2. */
static void read_principled(const mr_fbx *fbx, mr_fbx_object *object, double exponent,
                            mr_pbr *surface)
{
    const mr_pbr_texture *maps = surface->maps;
    double metalness = mr_fbx_real(fbx, object, "ReflectionFactor", 0),
           bump = mr_fbx_real(fbx, object, "BumpFactor", 1);
    surface->reflectance = MR_PHYSICAL;
    surface->metallic = maps[MR_METALNESS_MAP].present ? 1 : (float)MR_CLAMP(metalness, 0, 1);
    surface->roughness =
        maps[MR_ROUGHNESS_MAP].present ? 1 : 1 - sqrtf((float)MR_CLAMP(exponent, 0, 100)) / 10;
    mr_set_principled_specular(surface, maps[MR_SPECULAR_AMOUNT_MAP].present
                                            ? 1
                                            : 2 * mr_fbx_real(fbx, object, "SpecularFactor", 0.25));
    if (maps[MR_NORMAL_MAP].present && bump > 0)
        surface->normal_scale = (float)fmin(bump, 1e6);
}

static void read_finish(const mr_fbx *fbx, mr_fbx_object *object, mr_pbr *surface)
{
    const mr_fbx_record *record = mr_fbx_child(object->record, "ShadingModel");
    double rgb[3];
    if (mr_fbx_says_in_any_case(record ? mr_fbx_text(&fbx->file, record)
                                       : mr_fbx_get(fbx, object, "ShadingModel").text,
                                "lambert"))
        return;
    /* Blender writes its own as Shininess, and a template may have the other. */
    mr_fbx_property newer = mr_fbx_get(fbx, object, "ShininessExponent"),
                    older = mr_fbx_get(fbx, object, "Shininess"),
                    given = newer.count && (newer.is_own || !older.is_own) ? newer : older;
    double exponent = given.count ? given.numbers[0] : 20;
    read_term(fbx, object, &specular, surface->maps[MR_SPECULAR_MAP].present, rgb);
    if (fbx->writes_principled)
        read_principled(fbx, object, exponent, surface);
    else
        mr_set_highlight(surface, displayed(fbx, rgb), exponent);
}

static void read_values(const mr_fbx *fbx, mr_fbx_object *object, mr_pbr *surface)
{
    double rgb[3], opacity = surface->maps[MR_OPACITY_MAP].present ? 1 : opacity_of(fbx, object);
    read_term(fbx, object, &diffuse, surface->maps[MR_BASE_MAP].present, rgb);
    surface->base = displayed(fbx, rgb);
    surface->base.a = (float)MR_CLAMP(opacity, 0, 1);
    read_term(fbx, object, &emission, surface->maps[MR_EMISSION_MAP].present, rgb);
    if (fbx->exporter == MR_FBX_BY_BLENDER)
        mr_set_linear_emission(surface, rgb);
    else
        surface->emission = displayed(fbx, rgb);
    surface->maps[MR_OPACITY_MAP].is_inverted = fbx->exporter == MR_FBX_BY_MAYA;
    read_finish(fbx, object, surface);
}

static void read_maps(mr_fbx_reader *reader, mr_fbx_object *object, mr_fbx_material *material)
{
    static const struct {
        const char *property;
        mr_map_role role, principled_role;
    } uses[] = {{"DiffuseColor", MR_BASE_MAP, MR_BASE_MAP},
                {"EmissiveColor", MR_EMISSION_MAP, MR_EMISSION_MAP},
                {"NormalMap", MR_NORMAL_MAP, MR_NORMAL_MAP},
                {"TransparentColor", MR_OPACITY_MAP, MR_OPACITY_MAP},
                {"TransparencyFactor", MR_OPACITY_MAP, MR_OPACITY_MAP},
                {"AmbientColor", MR_AMBIENT_MAP, MR_AMBIENT_MAP},
                {"SpecularColor", MR_SPECULAR_MAP, MR_SPECULAR_MAP},
                {"SpecularFactor", MR_SPECULAR_AMOUNT_MAP, MR_SPECULAR_AMOUNT_MAP},
                {"ShininessExponent", MR_ROUGHNESS_MAP, MR_ROUGHNESS_MAP},
                {"ReflectionColor", MR_REFLECTION_MAP, MR_REFLECTION_MAP},
                {"ReflectionFactor", MR_REFLECTION_MAP, MR_METALNESS_MAP},
                {"Bump", MR_HEIGHT_MAP, MR_HEIGHT_MAP},
                {"DisplacementColor", MR_HEIGHT_MAP, MR_HEIGHT_MAP}};
    bool is_principled = reader->fbx->writes_principled;
    for (int at = 0; at < MR_COUNT(uses); at++) {
        mr_map_role role = is_principled ? uses[at].principled_role : uses[at].role;
        if (!material->surface.maps[role].present)
            mr_fbx_read_map(reader, mr_fbx_texture_on(object, uses[at].property), role, material);
    }
    material->surface.maps[MR_ROUGHNESS_MAP].is_inverted = !is_principled;
}

static void report_other_textures(const mr_fbx *fbx, const mr_fbx_object *object)
{
    for (const mr_fbx_link *link = object->sources; link; link = link->next_source)
        if ((link->source->kind == MR_FBX_TEXTURE ||
             link->source->kind == MR_FBX_LAYERED_TEXTURE) &&
            !link->source->made)
            mr_import_leaves_out(fbx->import, link->source->record->location,
                                 "bake what matters into the colour map",
                                 "the texture on \"%.*s\" of material \"%.*s\"",
                                 (int)MR_MIN(link->property.size, 100),
                                 link->property.size ? (const char *)link->property.bytes : "",
                                 (int)MR_MIN(object->name.size, 100), object->name.bytes);
}

mr_fbx_material *mr_fbx_material_of(mr_fbx_reader *reader, mr_fbx_object *object)
{
    if (object->made)
        return object->made;
    mr_fbx_material *material = object->made = MR_NEW(reader->import->scratch, mr_fbx_material, 1);
    if (!material)
        return NULL;
    material->index = MR_NONE;
    material->surface = mr_plain_surface();
    if (!mr_fbx_read_physical(reader, object, material)) {
        read_maps(reader, object, material);
        read_values(reader->fbx, object, &material->surface);
    }
    report_other_textures(reader->fbx, object);
    return material;
}

void mr_fbx_read_classic_map(mr_fbx_reader *reader, mr_fbx_object *material, mr_fbx_object *texture,
                             mr_map_role role)
{
    mr_fbx_material *made = mr_fbx_material_of(reader, material);
    if (!made || made->surface.maps[role].present)
        return;
    mr_fbx_read_map(reader, texture, role, made);
    read_values(reader->fbx, material, &made->surface);
    if (made->index != MR_NONE)
        reader->import->surfaces[made->index] = made->surface;
}
