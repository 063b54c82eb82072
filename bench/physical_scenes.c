/* The scenes that are timed with physically based shading. */
#include "bench.h"
#include "image/picture.h"

enum { MAP_SIDE = 1024, GRID = 7 };

#define PI 3.14159265F

static uint32_t paint(unsigned x, unsigned y)
{
    return checks(x / 4, y / 4);
}

static uint32_t dents(unsigned x, unsigned y)
{
    vec3s normal = glms_vec3_normalize(
        mr_vec3(0.3F * sinf((float)x * PI / 32), 0.3F * sinf((float)y * PI / 32), 1));
    return mr_pack_color((mr_color){(normal.x + 1) / 2, (normal.y + 1) / 2, (normal.z + 1) / 2, 1});
}

static uint32_t glow(unsigned x, unsigned y)
{
    return mr_rgba(y % 256 < 12 ? 255 : 0, y % 256 < 12 ? x / 8 : 0, 0, 255);
}

/* Occlusion, roughness and metalness, as glTF packs them. */
static uint32_t finish(unsigned x, unsigned y)
{
    return mr_rgba(255 - y % 64, (unsigned)(130 + 90 * sinf((float)x * PI / 256)),
                   y / 128 % 2 * 255, 255);
}

static mr_pbr_texture add_map(marrow_model *model, uint32_t (*texel)(unsigned x, unsigned y))
{
    marrow_image picture = {MAP_SIDE, MAP_SIDE};
    picture.pixels = need(MR_NEW(model->arena, uint32_t, mr_pixel_count(&picture)));
    for (unsigned at = 0; at < MAP_SIDE * MAP_SIDE; at++)
        picture.pixels[at] = texel(at % MAP_SIDE, at / MAP_SIDE);
    mr_texture *texture = need(MR_APPEND(model->arena, model->textures, model->texture_count));
    texture->name = text_of("map%d", model->texture_count);
    need(mr_texture_from_image(model->arena, &picture, texture) ? texture : NULL);
    return mr_pbr_texture_of(texture->name, model->texture_count - 1);
}

void add_ball(scene *made, vec3s place, vec3s radii, int rows, float laps, int material)
{
    mr_shape_builder builder = {made->model, MR_WITH(MR_NORMAL) | MR_WITH(MR_UV0)};
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= 2 * rows; column++) {
            float u = (float)column / (float)(2 * rows), v = (float)row / (float)rows;
            float around = PI * (float)(column % (2 * rows)) / (float)rows,
                  ring = row % rows ? sinf(PI * v) : 0;
            vec3s unit = mr_vec3(-ring * sinf(around), -cosf(PI * v), -ring * cosf(around));
            mr_add_vertex(&builder, &(mr_vertex){glms_vec3_mul(unit, radii),
                                                 glms_vec3_normalize(glms_vec3_div(unit, radii)),
                                                 .uv = {{laps * u, v}}});
        }
    }
    mr_add_grid(&builder, 2 * rows, rows);
    finish_object(&builder, add_bone(made->model, place), material);
}

static void set_stage(scene *made)
{
    made->model->conventions.shades_physically = true;
    made->move = spin_each_bone;
    add_bone(made->model, glms_vec3_zero());
    marrow_view_look_at(made->view, (const double[]){0, 0, 4.3}, (const double[]){0, 0, 0}, NULL);
}

/* All five of glTF's maps, in four pictures. */
void build_urn(scene *made)
{
    mr_pbr pbr = mr_default_pbr();
    pbr.metallic = 1;
    pbr.emission = (mr_color){1, 1, 1, 1};
    pbr.maps[MR_BASE_MAP] = add_map(made->model, paint);
    pbr.maps[MR_NORMAL_MAP] = add_map(made->model, dents);
    pbr.maps[MR_EMISSION_MAP] = add_map(made->model, glow);
    pbr.maps[MR_OCCLUSION_MAP] = pbr.maps[MR_ROUGHNESS_MAP] = pbr.maps[MR_METALNESS_MAP] =
        add_map(made->model, finish);
    pbr.maps[MR_ROUGHNESS_MAP].channel = 1;
    pbr.maps[MR_METALNESS_MAP].channel = 2;
    set_stage(made);
    add_ball(made, glms_vec3_zero(), mr_vec3(0.8F, 1, 0.8F), 64, 2, add_material(made, pbr));
}

/* Roughness rises across, and metalness upward. */
void build_spheres(scene *made)
{
    set_stage(made);
    for (int at = 0; at < GRID * GRID; at++) {
        int column = at % GRID, row = at / GRID;
        mr_pbr pbr = mr_default_pbr();
        pbr.base = (mr_color){0.9F, 0.7F, 0.3F, 1};
        pbr.roughness = (float)column / (GRID - 1);
        pbr.metallic = (float)row / (GRID - 1);
        add_ball(made, mr_vec3(2 * pbr.roughness - 1, 2 * pbr.metallic - 1, 0),
                 glms_vec3_fill(0.14F), 24, 2, add_material(made, pbr));
    }
}
