/* Bakes a material into an atlas, in which every triangle has texels of its own. */
#include "convert/bake_look.h"
#include "mesh/atlas.h"

/* Texels to a pixel of the front view, for what is not in a texture. */
#define SMOOTH_DENSITY 1.0F
#define GLINT_DENSITY 2.0F

static int count_triangles(const mr_part *part)
{
    return part->index_count / part->corners;
}

static bool load(const mr_look *look, const mr_bake_surface *surface)
{
    return mr_load_surface(look->shader, surface->shape, &surface->part, look->material);
}

static void lay_on_map(const mr_look *look, const mr_bake_surface *surface, int map,
                       mr_facet *facets)
{
    const mr_pbr_texture *given = &surface->maps[map];
    const mr_texture *texture = &look->textures[given->mapper.texture.index];
    const float *uvs = surface->part.numbers[MR_UV0 + given->coordinator.uv_set];
    const int sides[] = {texture->width, texture->height};
    float matrix[2][3];
    mr_texture_matrix(&given->coordinator, matrix);
    for (int at = 0; uvs && at < 3 * count_triangles(&surface->part); at++) {
        const float *uv = uvs + 2 * (size_t)facets[at / 3].vertices[at % 3];
        for (int axis = 0; axis < 2; axis++)
            facets[at / 3].texels[map][at % 3].raw[axis] =
                (matrix[axis][0] * uv[0] + matrix[axis][1] * uv[1] + matrix[axis][2]) *
                (float)sides[axis];
    }
}

static bool cut(const mr_look *look, mr_bake_surface *surface)
{
    const mr_part *part = &surface->part;
    const int count = count_triangles(part);
    const float density = surface->facts.has_glints ? GLINT_DENSITY : SMOOTH_DENSITY;
    mr_facet *facets = MR_NEW(look->scratch, mr_facet, count);
    if (!facets || !load(look, surface))
        return false;
    for (int at = 0; at < count; at++) {
        for (int corner = 0; corner < 3; corner++) {
            facets[at].vertices[corner] = mr_vertex_at_corner(part, (size_t)at, corner);
            facets[at].places[corner] =
                glms_vec3_scale(mr_surface_corner(look->shader, at, corner), density);
        }
    }
    for (int map = 0; map < surface->facts.map_count; map++)
        lay_on_map(look, surface, map, facets);
    const mr_uncut_surface uncut = {facets, count, surface->facts.map_count,
                                    surface->facts.follows_view && !part->numbers[MR_NORMAL]};
    const bool is_cut = mr_cut_into_charts(look->scratch, &uncut, &surface->charts);
    mr_release(look->scratch, facets);
    return is_cut;
}

bool mr_plan_atlas(mr_look *look)
{
    mr_chart **all = NULL;
    int count = 0;
    for (int surface = 0; surface < look->surface_count; surface++) {
        const mr_charts *own = &look->surfaces[surface].charts;
        if (!cut(look, &look->surfaces[surface]))
            return false;
        if (!mr_reserve(look->scratch, &all, (size_t)count + (size_t)own->count,
                        sizeof(mr_chart *)))
            return false;
        for (int at = 0; at < own->count; at++)
            all[count++] = &own->charts[at];
    }
    const mr_shading_facts *facts = &look->surfaces->facts;
    const bool is_blocky =
        facts->map_count && look->surfaces->maps->mapper.magnify == MR_FILTER_NEAREST;
    const mr_atlas atlas = mr_pack_charts(all, count, look->side, is_blocky);
    look->detail = atlas.detail;
    /* Smaller levels would mix the charts. */
    look->map.mapper.minify = MR_FILTER_LINEAR;
    look->map.mapper.magnify = is_blocky ? MR_FILTER_NEAREST : MR_FILTER_LINEAR;
    look->map.mapper.wrap[0] = look->map.mapper.wrap[1] = MR_WRAP_EDGE;
    look->image = (marrow_image){atlas.width, atlas.height};
    return true;
}

typedef struct {
    mr_cell_spots cell;
    uint32_t *colors; /* of its spots */
    bool has_begun;
} painter;

static bool paint_chart(const mr_look *look, const mr_charts *charts, const mr_chart *chart,
                        painter *state)
{
    const marrow_image *image = &look->image;
    mr_cell_spots *cell = &state->cell;
    if (!mr_find_cell_spots(charts, chart, cell) ||
        !MR_RESERVE(look->scratch, state->colors, cell->count))
        return false;
    mr_shade_spots(look->shader, cell->spots, (size_t)cell->count, state->colors);
    /* What lies between the cells must not make an opaque or a plain picture seem otherwise. */
    for (size_t at = 0; !state->has_begun && at < mr_pixel_count(image); at++)
        image->pixels[at] = state->colors[0];
    state->has_begun = true;
    const int *spot = cell->spot_of;
    for (int y = chart->corner[1]; y < chart->corner[1] + chart->sides[1]; y++) {
        uint32_t *row = image->pixels + (size_t)(image->height - 1 - y) * (size_t)image->width;
        for (int x = chart->corner[0]; x < chart->corner[0] + chart->sides[0]; x++)
            row[x] = state->colors[*spot++];
    }
    return true;
}

/* Each chart gets its own copies of its vertices. The triangles keep their order. */
static bool unwrap(const mr_look *look, const mr_charts *charts, mr_part *part)
{
    mr_arena *arena = look->scratch;
    const int corners = part->corners;
    const size_t index_count = (size_t)part->index_count;
    mr_mixture *copies = MR_NEW(arena, mr_mixture, index_count);
    vec2s *uvs = MR_NEW(arena, vec2s, index_count);
    uint32_t *indices = MR_NEW(arena, uint32_t, index_count), count = 0,
             *latest_plus_one = MR_NEW(arena, uint32_t, part->vertices.count);
    if (!copies || !uvs || !indices || !latest_plus_one)
        return false;
    const vec2s sides = {{(float)look->image.width, (float)look->image.height}};
    for (const mr_chart *chart = charts->charts; chart < charts->charts + charts->count; chart++) {
        const uint32_t first = count;
        for (int at = 0; at < chart->count * corners; at++) {
            const int triangle = charts->order[chart->first + at / corners], corner = at % corners;
            const uint32_t vertex = part->indices[triangle * corners + corner];
            if (latest_plus_one[vertex] <= first) {
                copies[count] = (mr_mixture){{vertex, vertex, vertex}, {1}};
                uvs[count] =
                    glms_vec2_div(mr_place_in_atlas(chart, charts->flat[triangle][corner]), sides);
                latest_plus_one[vertex] = ++count;
            }
            indices[triangle * corners + corner] = latest_plus_one[vertex] - 1;
        }
    }
    for (mr_usage usage = MR_TANGENT; usage <= MR_UV2; usage++)
        mr_drop_attribute(part, usage);
    if (!mr_remake_part(part, copies, count, indices, index_count) ||
        !mr_give_attribute(part, MR_UV0, 2))
        return false;
    part->corners = corners;
    memcpy(part->numbers[MR_UV0], uvs, count * sizeof *uvs);
    return true;
}

bool mr_bake_atlas(mr_look *look)
{
    painter state = {{look->scratch}};
    look->image.pixels = MR_NEW(look->scratch, uint32_t, mr_pixel_count(&look->image));
    bool is_sound = look->image.pixels != NULL;
    for (int at = 0; is_sound && at < look->surface_count; at++) {
        const mr_charts *charts = &look->surfaces[at].charts;
        is_sound = load(look, &look->surfaces[at]);
        for (int chart = 0; is_sound && chart < charts->count; chart++)
            is_sound = paint_chart(look, charts, &charts->charts[chart], &state);
    }
    if (!is_sound || mr_is_one_color(&look->image))
        return is_sound;
    for (int at = 0; is_sound && at < look->surface_count; at++)
        is_sound = unwrap(look, &look->surfaces[at].charts, &look->surfaces[at].part);
    look->method = MR_BAKED_IN_ATLAS;
    return is_sound;
}
