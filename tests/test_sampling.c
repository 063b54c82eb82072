/* Texture coordinates, wrapping, filters and levels of detail, as drawn. */
#include "support.h"

static const struct {
    mr_coordinator settings;
    float u, v;
} matrices[] = {
#define PUBLISHED(mode, angle)                                                                     \
    {                                                                                              \
        .matrix_mode = (mode), .scale = {2, 3}, .rotate = (angle), .translate = { 0.1F, 0.2F }     \
    }
    {PUBLISHED(MR_MATRIX_MAYA, 0), 0.3F, 1.65F},
    {PUBLISHED(MR_MATRIX_SOFTIMAGE, 0), 0.3F, 1.65F},
    {PUBLISHED(MR_MATRIX_MAX, 0), -0.2F, 1.85F},
    {PUBLISHED(MR_MATRIX_MAYA, 0.52359878F), 0.11699F, 1.17452F},
    {PUBLISHED(MR_MATRIX_SOFTIMAGE, 0.52359878F), -0.69019F, 1.95394F},
    {PUBLISHED(MR_MATRIX_MAX, 0.52359878F), -0.55622F, 1.14413F},
    /* From matrices stored in real files. */
    {{.scale = {0.63F, 0.117F}, .translate = {-0.312F, 1.13F}},
     0.63F * 0.25F + 0.19656F,
     0.117F * 0.75F - 0.13221F},
    {{.scale = {1, 1}, .rotate = -0.15708F, .translate = {-1, 0}},
     0.987688F * 0.25F + 0.156434F * 0.75F + 0.927939F,
     -0.156434F * 0.25F + 0.987688F * 0.75F + 0.084373F},
};

/* A texel's red is its column, and its green its row from the bottom, each times `step`. */
static mr_material *add_chart(stage *set, int side, unsigned step)
{
    uint32_t *pixels = zeroed((size_t)side * (size_t)side, 4);
    for (int at = 0; at < side * side; at++)
        pixels[at] =
            mr_rgba((unsigned)(at % side) * step, (unsigned)(side - 1 - at / side) * step, 0, 255);
    mr_material *material = add_paint(set, bytes(0, 0, 0, 0));
    add_texture(set, material, side, side, pixels);
    return material;
}

/* The whole sheet samples one point. */
static uint32_t sample_at(stage *set, float u, float v)
{
    set->model->materials->coordinators[0].uv_set = 1;
    set->model->mesh_count = 0;
    add_sheet(set, 0, MR_WITH(MR_UV1), &(mr_vertex){.uv = {{0}, {u, v}}});
    return centre_of(set);
}

TEST_EACH(texture_matrices_follow_their_programs_conventions, MR_COUNT(matrices))
{
    float m[2][3], u = matrices[_i].u, v = matrices[_i].v;
    mr_texture_matrix(&matrices[_i].settings, m);
    ck_assert_float_eq_tol(m[0][0] * 0.25F + m[0][1] * 0.75F + m[0][2], u, 1e-5F);
    ck_assert_float_eq_tol(m[1][0] * 0.25F + m[1][1] * 0.75F + m[1][2], v, 1e-5F);

    stage set = new_stage();
    add_chart(&set, 256, 1)->coordinators[0] = matrices[_i].settings;
    assert_color(sample_at(&set, 0.25F, 0.75F), (unsigned)((u - floorf(u)) * 256),
                 (unsigned)((v - floorf(v)) * 256), 0, 255);
}

TEST(v_zero_is_the_bottom_of_the_picture)
{
    stage set = new_stage();
    add_chart(&set, 8, 1);
    add_sheet(&set, 0, 0, NULL);
    marrow_image picture = draw(&set);
    for (unsigned at = 0; at < 64; at++)
        assert_color(picture.pixels[at], at % 8, 7 - at / 8, 0, 255);
}

TEST_EACH(each_wrap_mode_picks_its_texel_outside_the_texture, 8)
{
    static const int outside[] = {-1, 8, 9, -10};
    static const unsigned used[][4] = {[MR_WRAP_EDGE] = {0, 7, 7, 0},
                                       [MR_WRAP_BORDER] = {99, 99, 99, 99},
                                       [MR_WRAP_REPEAT] = {7, 0, 1, 6},
                                       [MR_WRAP_MIRROR] = {0, 7, 6, 6}};
    int axis = _i / 4;
    stage set = new_stage();
    mr_mapper *mapper = add_chart(&set, 8, 1)->mappers;
    mapper->wrap[axis] = (mr_wrap)(_i % 4);
    mapper->border = bytes(99, 99, 0, 255);
    for (int at = 0; at < 4; at++) {
        mapper->magnify = at % 2 ? MR_FILTER_LINEAR : MR_FILTER_NEAREST;
        float place = ((float)outside[at] + 0.5F) / 8;
        uint32_t texel = sample_at(&set, axis ? 0.5F : place, axis ? place : 0.5F);
        ck_assert_int_eq(mr_channel(texel, axis), used[_i % 4][at]);
    }
}

TEST_EACH(linear_filtering_wraps_each_tap, 4)
{
    /* At u = 0 the taps are texels -1 and 0; at u = 1, texels 7 and 8. */
    static const int at_zero[] = {0, 50, 105, 0}, at_one[] = {210, 155, 105, 210};
    stage set = new_stage();
    mr_mapper *mapper = add_chart(&set, 8, 30)->mappers;
    mapper->magnify = MR_FILTER_LINEAR;
    mapper->wrap[0] = (mr_wrap)_i;
    mapper->border = bytes(100, 0, 0, 255);
    ck_assert_int_eq(mr_channel(sample_at(&set, 0, 0.5F), 0), at_zero[_i]);
    ck_assert_int_eq(mr_channel(sample_at(&set, 1, 0.5F), 0), at_one[_i]);
    assert_color(sample_at(&set, 2.7F / 8, 5.1F / 8), 66, 138, 0, 255);
}

static const struct {
    mr_filter minify;
    float scale_u, scale_v, bias, min_lod;
    int grey;
} levels[] = {
    /* At scale 1, a pixel spans 8 texels. Level k is the grey 60 k. */
    {MR_FILTER_LINEAR, 1, 1, 0, 0, 0},
    {MR_FILTER_LINEAR_MIP_NEAREST, 0.25F, 0.25F, 0, 0, 60},
    {MR_FILTER_NEAREST_MIP_NEAREST, 0.3F, 0.01F, 0, 0, 60},
    {MR_FILTER_NEAREST_MIP_NEAREST, 0.01F, 0.4F, 0, 0, 120},
    {MR_FILTER_LINEAR_MIP_LINEAR, 0.353553F, 0.353553F, 0, 0, 90},
    {MR_FILTER_NEAREST_MIP_LINEAR, 0.5F, 0.5F, -1.75F, 0, 15},
    {MR_FILTER_LINEAR_MIP_LINEAR, 0.0625F, 0.0625F, 2, 0, 60},
    {MR_FILTER_LINEAR_MIP_LINEAR, 0.01F, 0.01F, 0, 2, 120},
    {MR_FILTER_LINEAR_MIP_LINEAR, 50, 50, 0, 0, 180},
};

/* Each level is lighter than the one before by 60. */
static mr_material *add_grey_levels(stage *set)
{
    mr_material *material = add_chart(set, 64, 1);
    mr_texture *texture = set->model->textures;
    *texture = (mr_texture){"greys", 64, 64, 4, .format = MR_L8};
    uint8_t *texels = zeroed(mr_level_offset(texture, 4), 1);
    for (int level = 0; level < 4; level++)
        memset(texels + mr_level_offset(texture, level), 60 * level,
               mr_level_bytes(texture, level));
    texture->texels = texels;
    return material;
}

TEST_EACH(the_level_of_detail_follows_the_largest_slope, MR_COUNT(levels))
{
    stage set = new_stage();
    mr_material *material = add_grey_levels(&set);
    material->mappers->minify = levels[_i].minify;
    material->mappers->lod_bias = levels[_i].bias;
    material->mappers->min_lod = levels[_i].min_lod;
    material->coordinators->scale[0] = levels[_i].scale_u;
    material->coordinators->scale[1] = levels[_i].scale_v;
    add_sheet(&set, 0, 0, NULL);
    unsigned grey = (unsigned)levels[_i].grey;
    assert_color_near(centre_of(&set), grey, grey, grey, 255, 1);
}

/* Any bias makes every pixel work out its level, and this one is too small to change it. */
TEST_EACH(a_level_is_taken_for_granted_only_where_the_texture_is_magnified, 8)
{
    seed_random(_i);
    stage set = new_stage();
    mr_material *material = add_grey_levels(&set);
    material->mappers->minify = MR_FILTER_LINEAR_MIP_LINEAR;
    material->mappers->magnify = MR_FILTER_LINEAR;
    material->coordinators->rotate = random_between(0, 3);
    material->coordinators->scale[0] = material->coordinators->scale[1] = 2;
    add_sheet(&set, 0, 0, NULL);
    marrow_view_set_size(set.view, 256, 256);
    marrow_view_set_samples(set.view, _i % 2 ? 4 : 1);
    marrow_view_set_perspective(set.view, 60);
    marrow_view_look_at(set.view, (const double[]){random_between(-0.5F, 0.5F), -0.9, 0.3},
                        (const double[]){0, -0.4, 0}, NULL);
    const marrow_image quick = draw(&set);
    material->mappers->lod_bias = 1e-30F;
    const marrow_image careful = draw(&set);
    ck_assert_mem_eq(quick.pixels, careful.pixels, mr_pixel_count(&quick) * sizeof *quick.pixels);
    int magnified = 0, minified = 0;
    for (size_t at = 0; at < mr_pixel_count(&quick); at++) {
        magnified += quick.pixels[at] == mr_rgba(0, 0, 0, 255);
        minified += mr_channel(quick.pixels[at], 0) > 0;
    }
    ck_assert(magnified > 10000 && minified > 1000);
}

TEST(magnifying_and_minifying_have_their_own_filters)
{
    stage set = new_stage();
    mr_material *material = add_chart(&set, 8, 30);
    material->mappers->minify = MR_FILTER_LINEAR;
    add_sheet(&set, 0, 0, NULL);
    material->coordinators->scale[0] = material->coordinators->scale[1] = 0.5F;
    ck_assert_int_eq(mr_channel(draw(&set).pixels[3], 0), 30); /* nearest, at 1.75 */
    material->coordinators->scale[0] = 2;
    ck_assert_int_eq(mr_channel(draw(&set).pixels[1], 0), 75); /* linear, at 3 */
}

TEST(a_sphere_map_follows_the_normal)
{
    stage set = new_stage();
    add_chart(&set, 256, 1)->coordinators->mapping = MR_MAP_SPHERE;
    add_sheet(&set, 0, MR_WITH(MR_NORMAL), &(mr_vertex){.normal = {{0.6F, -0.48F, 0.64F}}});
    assert_color(centre_of(&set), 204, 66, 0, 255);
}

TEST_EACH(a_cube_map_follows_the_reflection, 6)
{
    /* Each reflection has (a, b) / |m| = (0.3, -0.6) on its face: texel (5, 1) of 8 x 8. */
    static const vec3s reflections[6] = {{{1, 0.6F, -0.3F}}, {{-1, 0.6F, 0.3F}},
                                         {{0.3F, 1, -0.6F}}, {{0.3F, -1, 0.6F}},
                                         {{0.3F, 0.6F, 1}},  {{-0.3F, 0.6F, -1}}};
    stage set = new_stage();
    add_chart(&set, 8, 1)->coordinators->mapping = MR_MAP_CUBE;
    uint8_t *faces = zeroed(6, 256);
    for (int at = 0; at < 6 * 256; at++) /* a texel's bytes are A, B, G, R */
        faces[at] = (uint8_t)(at % 4 == 1 ? at / 256 : set.model->textures->texels[at % 256]);
    set.model->textures->texels = faces;
    set.model->textures->is_cube = true;
    vec3s normal = glms_vec3_add(glms_vec3_normalize(reflections[_i]), mr_vec3(0, 0, 1));
    add_sheet(&set, 0, MR_WITH(MR_NORMAL), &(mr_vertex){.normal = normal});
    assert_color(centre_of(&set), 5, 1, (unsigned)_i, 255);
}

TEST_EACH(a_projection_map_is_fixed_to_the_picture, 2)
{
    stage set = new_stage();
    mr_material *material = add_chart(&set, 8, 1);
    if (_i) {
        material->mappers[material->mapper_count++] = material->mappers[0];
        show_source(material, MR_SOURCE_TEXTURE1);
    }
    material->coordinators[_i].mapping = MR_MAP_PROJECTION;
    material->coordinator_count = 2;
    set.model->bones[0].rest = (mr_transform){{{9, 9, 9}}, {{0, _i ? 0 : 0.5F, 0.3F}}};
    marrow_view_set_perspective(set.view, 30);
    add_sheet(&set, 0, 0, NULL);
    marrow_image picture = draw(&set);
    for (unsigned at = 0; at < 64; at++)
        assert_color(picture.pixels[at], at % 8, 7 - at / 8, 0, 255);
}

TEST_EACH(the_third_unit_takes_the_coordinator_that_the_routing_names, 6)
{
    stage set = new_stage();
    mr_material *material = add_chart(&set, 8, 1);
    material->mappers[1] = material->mappers[2] = material->mappers[0];
    material->mapper_count = material->coordinator_count = 3;
    material->coordinators[1].uv_set = 1;
    material->coordinators[2].uv_set = 2;
    material->routing = (mr_routing)_i;
    show_source(material, MR_SOURCE_TEXTURE2);
    add_sheet(&set, 0, MR_WITH(MR_UV1) | MR_WITH(MR_UV2),
              &(mr_vertex){.uv = {{0}, {0.2F}, {0.3F}}});
    ck_assert_int_eq(mr_channel(centre_of(&set), 0), "211122"[_i] - '0');
}

TEST(what_cannot_be_sampled_has_a_stand_in)
{
    stage set = new_stage();
    mr_material *material = add_chart(&set, 8, 1);
    add_sheet(&set, 0, 0, NULL);
    material->coordinators->mapping = MR_MAP_SHADOW;
    assert_color(centre_of(&set), 255, 255, 255, 255);
    assert_message("shadow-map", 0);
    material->coordinators->mapping = MR_MAP_UV;
    material->mappers->texture.index = MR_NONE;
    assert_color(centre_of(&set), 255, 255, 255, 255);
    show_source(material, MR_SOURCE_TEXTURE3);
    assert_color(centre_of(&set), 0, 0, 0, 255);
    assert_message("procedural-texture", 0);
}
