/* Surfaces become materials, and the pictures that they name become textures. */
#include "base/path.h"
#include "formats/import/import.h"
#include "formats/texture_queue.h"
#include "io/find.h"

mr_pbr mr_plain_surface(void)
{
    mr_pbr surface = mr_default_pbr();
    surface.base = (mr_color){0.8F, 0.8F, 0.8F, 1};
    surface.reflectance = MR_LAMBERT;
    return surface;
}

mr_color mr_color_from_linear(const double rgb[3])
{
    float shown[3];
    for (int at = 0; at < 3; at++)
        shown[at] = mr_displayed_from_linear((float)MR_CLAMP(rgb[at], 0, 1));
    return (mr_color){shown[0], shown[1], shown[2], 1};
}

void mr_set_linear_emission(mr_pbr *surface, const double rgb[3])
{
    double strength = fmin(fmax(fmax(rgb[0], rgb[1]), fmax(rgb[2], 1)), 1e30);
    surface->emission = mr_color_from_linear(
        (const double[]){rgb[0] / strength, rgb[1] / strength, rgb[2] / strength});
    surface->emission_strength = (float)strength;
}

/* Modelling programs take a specular colour of a half for the 4% that most things reflect. A
 * microfacet lobe is as wide as Blinn's when the square of its roughness is sqrt(2 / (n + 2)). */
void mr_set_highlight(mr_pbr *surface, mr_color color, double shininess)
{
    surface->reflectance = MR_PHONG;
    surface->specular = color;
    surface->shininess = (float)MR_CLAMP(shininess, 0, 1e6);
    if (color.r + color.g + color.b <= 0)
        return;
    surface->roughness = sqrtf(sqrtf(2 / (surface->shininess + 2)));
    memcpy(surface->specular_tint, (float[]){2 * color.r, 2 * color.g, 2 * color.b},
           sizeof surface->specular_tint);
}

void mr_set_principled_specular(mr_pbr *surface, double level)
{
    for (int at = 0; at < 3; at++)
        surface->specular_tint[at] = 2 * (float)MR_CLAMP(level, 0, 1);
}

mr_pbr_texture mr_map_of(mr_picture_source source)
{
    mr_pbr_texture map = mr_pbr_texture_of("texture", MR_NONE);
    map.source = source;
    return map;
}

static mr_place place_of(const mr_import *import, const mr_picture_source *source)
{
    mr_place place = mr_place_at(import->model, source->location);
    place.file = source->referrer ? source->referrer : place.file;
    return place;
}

void mr_place_map(mr_import *import, mr_pbr_texture *map, float matrix[2][3])
{
    float(*m)[3] = matrix;
    mr_coordinator placed = map->coordinator;
    if (m[0][0] == 1 && m[0][1] == 0 && m[0][2] == 0 && m[1][0] == 0 && m[1][1] == 1 &&
        m[1][2] == 0)
        return;
    /* A coordinator turns before it scales. Any other matrix waits for the UVs, and is baked. */
    if (mr_coordinator_from_matrix(matrix, &placed))
        map->coordinator = placed;
    else if (mr_are_finite(m[0], 3) && mr_are_finite(m[1], 3))
        map->matrix = mr_copy(import->arena, matrix, 2, sizeof *matrix);
}

int mr_import_material(mr_import *import, const char *name, mr_location location,
                       const mr_pbr *surface)
{
    marrow_model *model = import->model;
    int index = model->material_count;
    name = *name ? name : mr_format(import->arena, "material%d", index);
    mr_material *material =
        name && MR_RESERVE(import->arena, import->surfaces, (size_t)index + 1)
            ? mr_add_material(model, mr_unique_name(&import->material_names, name))
            : NULL;
    if (!material)
        return MR_NONE;
    material->extras.location = location;
    import->surfaces[index] = *surface;
    return index;
}

typedef struct {
    mr_import *import;
    mr_texture_queue queue;
    mr_map textures; /* by path, by name if it was not found, or by address if it is embedded */
} loader;

static int load_picture(loader *state, const mr_picture_source *source, const char *name)
{
    mr_import *import = state->import;
    const char *path = source->content.size ? NULL : mr_find_picture(&state->queue, source);
    const char *key = source->content.size
                          ? mr_format(import->scratch, "\1%p", (const void *)source->content.bytes)
                      : path ? path
                             : mr_format(import->scratch, "\2%s", source->name);
    /* The map holds each index plus one, so that a failure is remembered too. */
    int known = key ? mr_map_get_name(&state->textures, key) : 0;
    if (known != MR_NONE)
        return known - 1;
    int index = mr_queue_texture(&state->queue, place_of(import, source), name, source, path);
    mr_map_put_name(import->scratch, &state->textures, key, index + 1);
    return index;
}

void mr_spare_picture(const mr_import *import, const mr_picture_source *source)
{
    const char *referrers[] = {source->referrer, import->model->path},
               *folders[] = {import->picture_folder, "textures"};
    for (int at = 0; at < 4 && source->name; at++)
        if (referrers[at / 2] && folders[at % 2])
            mr_spare_named_file(import->context, import->scratch, referrers[at / 2], source->name,
                                folders[at % 2]);
}

/* White in place of these would turn the whole surface into metal, glass or a mirror. */
static bool is_better_black(const mr_pbr *surface, mr_map_role role)
{
    return role == MR_METALNESS_MAP || role == MR_TRANSMISSION_MAP || role == MR_COAT_MAP ||
           role == MR_SHEEN_MAP ||
           (role == MR_ROUGHNESS_MAP && surface->maps[role].is_inverted && surface->roughness == 0);
}

static void put_black_for(mr_pbr *surface, mr_map_role role)
{
    mr_set_pbr_value(surface, mr_value_under(role),
                     (const float[4]){role == MR_ROUGHNESS_MAP ? 1 : 0});
}

static void load_maps(loader *state, mr_pbr *surface, const mr_material *material)
{
    mr_import *import = state->import;
    char undrawn[128] = "", *end = undrawn;
    import->file = material->extras.file;
    for (mr_map_role role = 0; role < MR_MAP_ROLES; role++) {
        mr_pbr_texture *map = &surface->maps[role];
        const mr_picture_source *source = &map->source;
        map->present &= source->name || source->content.size;
        const char *stem =
            map->present && source->name ? mr_path_stem(import->scratch, source->name) : NULL;
        if (!map->present)
            continue;
        mr_reference *texture = &map->mapper.texture;
        if (stem && *stem)
            texture->name = mr_import_name(import, MR_UNLOCATED, stem, strlen(stem));
        bool is_idle =
            (role == MR_EMISSION_MAP && !(mr_pack_color(surface->emission) & 0xFFFFFF)) ||
            ((role == MR_NORMAL_MAP || role > MR_OPACITY_MAP) && surface->unlit);
        if (role >= MR_DRAWN_MAPS || source->content.size || is_idle)
            mr_spare_picture(import, source);
        state->queue.black_stands_in = is_better_black(surface, role);
        if (role >= MR_DRAWN_MAPS)
            end = stpcpy(stpcpy(end, end > undrawn ? ", " : ""), mr_map_role_name(role));
        else if (!is_idle)
            texture->index = load_picture(state, source, texture->name);
        if (texture->index != MR_NONE)
            texture->name = import->model->textures[texture->index].name;
        else if (state->queue.black_stands_in)
            put_black_for(surface, role);
    }
    if (*undrawn)
        mr_warn(import->context, mr_import_place(import, material->extras.location), "undrawn-map",
                "material \"%s\" has maps that are not drawn (%s); bake what matters into its "
                "colour or its normal map",
                material->name, undrawn);
}

void mr_finish_materials(mr_import *import)
{
    marrow_model *model = import->model;
    loader state = {import, {import->context, model, import->picture_folder}};
    for (int at = 0; at < model->material_count && mr_import_has_memory(import); at++) {
        model->materials[at].pbr = &import->surfaces[at];
        load_maps(&state, &import->surfaces[at], &model->materials[at]);
    }
    mr_start_decoding_textures(&state.queue);
    mr_bake_map_matrices(import);
    mr_finish_decoding_textures(&state.queue);
    if (!mr_import_has_memory(import))
        return;
    mr_fold_opacity_maps(import);
    for (const mr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++)
        import->surfaces[mesh->material].vertex_colors |=
            mr_has_attribute(model->shapes[mesh->shape].vertices, MR_VERTEX_COLOR);
    for (int at = 0; at < model->material_count; at++)
        mr_apply_pbr(&import->surfaces[at], &model->materials[at]);
}
