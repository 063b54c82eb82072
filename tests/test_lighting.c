/* Fragment, vertex and hemisphere lighting, as drawn. The eye lies along +Z. */
#include "support.h"

static const mr_color white = {1, 1, 1, 1};

typedef struct {
    stage set;
    mr_material *material;
    mr_light_set *lights;
    mr_light *light;
} studio;

/* A sheet that faces the eye, under a white light from (0.6, 0, 0.8). */
static studio new_studio(mr_source shown, unsigned attributes, mr_vertex vertex)
{
    studio s = {new_stage()};
    marrow_model *model = s.set.model;
    s.material = add_paint(&s.set, (mr_color){1, 0.5F, 0.25F, 0.5F});
    s.material->fragment_lit = true;
    show_source(s.material, shown);
    s.lights = MR_APPEND(model->arena, model->light_sets, model->light_set_count);
    s.light = &s.lights->fragment_lights[s.lights->fragment_light_count++];
    *s.light =
        (mr_light){.direction = {{-0.6F, 0, -0.8F}}, .diffuse = white, .specular = {white, white}};
    add_sheet(&s.set, 0, attributes, &vertex);
    return s;
}

static studio facing_studio(mr_source shown)
{
    return new_studio(shown, MR_WITH(MR_NORMAL) | MR_WITH(MR_TANGENT),
                      (mr_vertex){.normal = {{0, 0, 1}}, .tangent = {{1, 0, 0}}});
}

/* The table of x to that power, or for a signed one of ((x + 1) / 2) to it. */
static mr_table *power_table(float power, bool absolute)
{
    mr_key *keys = zeroed(257, sizeof *keys);
    for (int at = 0; at <= 256; at++)
        keys[at] = (mr_key){(float)(absolute ? at : 2 * at - 256), powf((float)at / 256, power)};
    mr_segment *segment = zeroed(1, sizeof *segment);
    *segment = mr_segment_of(context->arena, MR_LINEAR, keys, 257);
    mr_table *table = zeroed(1, sizeof *table);
    *table = (mr_table){"power", absolute, .curve = {-256, 256, segment, 1}};
    return table;
}

static mr_lookup *use_table(studio *s, mr_lookup_slot slot, mr_lookup_input input, mr_table *table)
{
    marrow_model *model = s->set.model;
    *(mr_table_set *)MR_APPEND(model->arena, model->table_sets, model->table_set_count) =
        (mr_table_set){"set", "set", table, 1};
    mr_lookup *lookup = &s->material->lighting.lookups[slot];
    *lookup = (mr_lookup){.input = input, .set = {"set", .index = model->table_set_count - 1}};
    return lookup;
}

#define assert_grey(s, level) assert_color_near(centre_of(&(s).set), level, level, level, 255, 1)

TEST(the_published_lighting_vector_holds)
{
    studio s = facing_studio(MR_SOURCE_FRAGMENT_PRIMARY);
    s.material->colors[MR_COLOR_EMISSION] = (mr_color){0.02F, 0.02F, 0.02F, 0};
    s.material->colors[MR_COLOR_AMBIENT] = (mr_color){0.5F, 0.5F, 0.5F, 0};
    s.lights->ambient = s.light->ambient = (mr_color){0.1F, 0.1F, 0.1F, 0};
    assert_color_near(centre_of(&s.set), 235, 133, 82, 255, 1);

    show_source(s.material, MR_SOURCE_FRAGMENT_SECONDARY);
    assert_grey(s, 255); /* with no table the highlight is even */
    s.material->lighting.distribution[0] = true;
    use_table(&s, MR_LOOKUP_DISTRIBUTION0, MR_COS_NORMAL_HALF, power_table(16, true));
    assert_grey(s, 110);
    s.material->lighting.geometric_factor[0] = true;
    assert_grey(s, 24);
}

TEST_EACH(a_table_reads_the_cosine_that_it_names, 6)
{
    /* N = (0, 0.28, 0.96), V = (0, 0, 1), L = (0.6, 0, 0.8), H = (0.31623, 0, 0.94868), T = X. */
    static const float cosines[] = {0.91074F, 0.94868F, 0.96F, 0.768F, 1, 0.31623F};
    studio s = new_studio(MR_SOURCE_FRAGMENT_SECONDARY, MR_WITH(MR_NORMAL) | MR_WITH(MR_TANGENT),
                          (mr_vertex){.normal = {{0, 0.28F, 0.96F}}, .tangent = {{1, 0, 0}}});
    s.material->lighting.distribution[0] = true;
    s.material->lighting.layer_config = 7;
    mr_lookup *lookup =
        use_table(&s, MR_LOOKUP_DISTRIBUTION0, (mr_lookup_input)_i, power_table(1, true));
    assert_grey(s, (unsigned)lroundf(255 * cosines[_i]));
    lookup->scale = MR_SCALE_QUARTER;
    assert_grey(s, (unsigned)lroundf(255 * cosines[_i] / 4));
}

TEST(a_surface_that_faces_away_obeys_the_tables_sign_and_the_clamp)
{
    studio s = facing_studio(MR_SOURCE_FRAGMENT_SECONDARY);
    s.light->direction = mr_vec3(-0.8F, 0, 0.6F); /* L.N = -0.6 */
    s.material->lighting.distribution[0] = true;
    use_table(&s, MR_LOOKUP_DISTRIBUTION0, MR_COS_LIGHT_NORMAL, power_table(1, true));
    assert_grey(s, 0);
    s.light->two_sided = true;
    assert_grey(s, 153);
    s.light->two_sided = false;
    use_table(&s, MR_LOOKUP_DISTRIBUTION0, MR_COS_LIGHT_NORMAL, power_table(1, false));
    assert_grey(s, 51);
    s.material->lighting.clamp_highlight = true;
    assert_grey(s, 0);
}

TEST_EACH(the_layer_configuration_limits_the_tables, 8)
{
    /* The tables give R 0.8, G 0.64, B 0.512 and D1 0.8. */
    static const uint8_t expected[8][3] = {{204, 204, 204}, {204, 204, 204}, {163, 163, 163},
                                           {204, 204, 204}, {163, 131, 104}, {204, 163, 131},
                                           {163, 163, 163}, {163, 131, 104}};
    studio s = facing_studio(MR_SOURCE_FRAGMENT_SECONDARY);
    s.material->colors[MR_COLOR_SPECULAR0] = (mr_color){0};
    s.material->colors[MR_COLOR_SPECULAR1] = white;
    s.material->lighting.layer_config = _i;
    s.material->lighting.reflection = s.material->lighting.distribution[1] = true;
    for (mr_lookup_slot slot = MR_LOOKUP_RED; slot <= MR_LOOKUP_BLUE; slot++)
        use_table(&s, slot, MR_COS_LIGHT_NORMAL, power_table((float)slot + 1, true));
    use_table(&s, MR_LOOKUP_DISTRIBUTION1, MR_COS_LIGHT_NORMAL, power_table(1, true));
    assert_color_near(centre_of(&s.set), expected[_i][0], expected[_i][1], expected[_i][2], 255, 1);
}

TEST_EACH(fresnel_replaces_the_chosen_alphas, 4)
{
    studio s = facing_studio(MR_SOURCE_FRAGMENT_PRIMARY);
    s.material->stages->rgb.operands[0] = MR_OPERAND_ALPHA;
    s.material->lighting.layer_config = 1;
    s.material->lighting.fresnel = (mr_fresnel)_i;
    use_table(&s, MR_LOOKUP_FRESNEL, MR_COS_LIGHT_NORMAL, power_table(1, true));
    assert_grey(s, _i % 2 ? 204U : 255U);
    show_source(s.material, MR_SOURCE_FRAGMENT_SECONDARY);
    assert_grey(s, _i / 2 ? 204U : 255U);
}

TEST(a_missing_highlight_table_is_the_twentieth_power)
{
    studio s = facing_studio(MR_SOURCE_FRAGMENT_SECONDARY);
    s.material->lighting.distribution[0] = true;
    assert_grey(s, 89); /* 0.94868^20 = 0.34868 */
    assert_message("missing-table", 0);
}

TEST(a_normal_map_tilts_the_normal_in_the_tangent_frame)
{
    studio s = facing_studio(MR_SOURCE_FRAGMENT_PRIMARY);
    s.material->colors[MR_COLOR_DIFFUSE] = white;
    add_flat_texture(&s.set, s.material, bytes(204, 51, 0, 255)); /* (0.6, -0.6, -1) */
    show_source(s.material, MR_SOURCE_FRAGMENT_PRIMARY);
    s.material->lighting.bump = MR_BUMP_NORMAL;
    assert_grey(s, 0);
    s.material->lighting.bump_renormalize = true; /* z becomes 0.52915 */
    assert_grey(s, 200);
    s.light->direction = mr_vec3(0, 1, 0);
    assert_grey(s, 153);
}

TEST(a_tangent_map_turns_only_the_tangent)
{
    studio s = facing_studio(MR_SOURCE_FRAGMENT_SECONDARY);
    add_flat_texture(&s.set, s.material, bytes(204, 255, 128, 255));
    show_source(s.material, MR_SOURCE_FRAGMENT_SECONDARY);
    s.material->lighting.bump = MR_BUMP_TANGENT;
    s.material->lighting.distribution[0] = true;
    s.material->lighting.layer_config = 7;
    use_table(&s, MR_LOOKUP_DISTRIBUTION0, MR_COS_PHI, power_table(1, true));
    assert_grey(s, 48); /* 0.31623 * 0.6 */
}

TEST(a_positional_light_has_a_direction_a_distance_and_a_spot)
{
    studio s = facing_studio(MR_SOURCE_FRAGMENT_PRIMARY);
    s.material->colors[MR_COLOR_DIFFUSE] = white;
    s.light->positional = true;
    s.light->position = mr_vec3(0.125F + 3, -0.125F, 4); /* from the centre pixel, 5 away */
    assert_grey(s, 204);
    s.light->distance_table = power_table(1, true);
    s.light->distance_start = 4;
    s.light->distance_end = 6;
    assert_grey(s, 204);
    s.light->fades = true;
    assert_grey(s, 102);
    s.light->spot_table = power_table(1, true);
    s.light->spot_input = MR_COS_LIGHT_SPOT;
    s.light->direction = mr_vec3(-1, 0, 0);
    assert_grey(s, 61);
    s.light->spot_scale = MR_SCALE_TWO;
    assert_grey(s, 122);
    s.light->spot_input = MR_COS_NORMAL_HALF; /* which is the root of 0.9 here */
    assert_grey(s, 194);
}

TEST(without_fragment_lighting_its_colours_are_black)
{
    studio s = facing_studio(MR_SOURCE_FRAGMENT_PRIMARY);
    s.material->fragment_lit = false;
    assert_grey(s, 0);
}

TEST(vertex_colour_replaces_the_diffuse_and_is_added_to_vertex_light)
{
    studio s = new_studio(MR_SOURCE_PRIMARY, MR_WITH(MR_NORMAL) | MR_WITH(MR_VERTEX_COLOR),
                          (mr_vertex){.normal = {{0, 0, 1}}, .color = {0, 0.1F, 0.2F, 0.8F}});
    s.material->vertex_color_scale = 2;
    assert_color(centre_of(&s.set), 0, 51, 102, 255);
    s.material->vertex_lit = true;
    s.lights->vertex_lights[s.lights->vertex_light_count++] = *s.light;
    assert_color(centre_of(&s.set), 204, 153, 153, 255);
    s.material->stages->rgb.operands[0] = MR_OPERAND_ALPHA;
    assert_grey(s, 102);
}

TEST(a_positional_vertex_light_falls_off)
{
    studio s = facing_studio(MR_SOURCE_PRIMARY);
    s.material->vertex_lit = true;
    s.lights->vertex_lights[s.lights->vertex_light_count++] =
        (mr_light){.positional = true,
                   .position = {{0, 0, 100}},
                   .diffuse = white,
                   .falloff = {1, 0.01F, 0.0002F}};
    assert_color_near(centre_of(&s.set), 64, 32, 16, 255, 1);
}

TEST(a_vertex_spot_fades_from_its_axis_and_ends_at_its_cutoff)
{
    studio s = facing_studio(MR_SOURCE_PRIMARY);
    mr_light *light = &s.lights->vertex_lights[s.lights->vertex_light_count++];
    s.material->vertex_lit = true;
    /* The sheet lies 0.64 radians from the axis, and that has the cosine 0.8. */
    *light = (mr_light){.positional = true,
                        .position = {{0, 0, 1000}},
                        .direction = {{0.6F, 0, -0.8F}},
                        .diffuse = white,
                        .is_spot = true,
                        .spot_exponent = 2,
                        .spot_cutoff = 0.7F};
    assert_color_near(centre_of(&s.set), 163, 82, 41, 255, 1);
    light->spot_cutoff = 0.6F;
    assert_color(centre_of(&s.set), 0, 0, 0, 255);
}

TEST(hemisphere_light_blends_ground_and_sky)
{
    studio s = facing_studio(MR_SOURCE_PRIMARY);
    s.material->hemisphere_lit = true;
    s.lights->hemisphere = (mr_hemisphere){white, {0.2F, 0.2F, 0.2F, 1}, {{0, 0.8F, 0.6F}}, 0.5F};
    assert_color_near(centre_of(&s.set), 214, 107, 54, 255, 1); /* 0.2 + 0.8 * 0.8 */
    s.material->hemisphere_occlusion = true;
    assert_color_near(centre_of(&s.set), 107, 54, 27, 255, 1);
}

TEST(a_shape_without_normals_is_lit_flat_on_the_side_that_is_seen)
{
    studio s = new_studio(MR_SOURCE_FRAGMENT_PRIMARY, 0, (mr_vertex){0});
    s.material->colors[MR_COLOR_DIFFUSE] = white;
    s.material->culling = MR_CULL_NONE;
    assert_grey(s, 204);
    s.set.model->bones->rest.rotate.y = 3.14159265F + 0.6435011F; /* its back, toward the light */
    assert_grey(s, 255);
}

TEST(the_default_lights_are_those_in_the_manual)
{
    /* 0.25 + 0.7 * 0.8 / 1.02470 + 0.3 * 0.7 / 1.03441 = 0.99952 */
    studio s = facing_studio(MR_SOURCE_FRAGMENT_PRIMARY);
    s.material->colors[MR_COLOR_AMBIENT] = s.material->colors[MR_COLOR_DIFFUSE];
    marrow_view_set_lights(s.set.view, MARROW_LIGHTS_DEFAULT);
    assert_color_near(centre_of(&s.set), 255, 127, 64, 255, 1);
}
