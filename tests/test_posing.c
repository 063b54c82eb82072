/* Bones, skinning and billboards, against the published vectors and hand calculations. */
#include "model/check.h"
#include "support.h"

#define DEGREES(x, y, z) glms_vec3_scale(mr_vec3(x, y, z), (float)MR_RADIANS_PER_DEGREE)

static void assert_rows(const mat4s *matrix, const float rows[12])
{
    for (int at = 0; at < 12; at++)
        ck_assert_float_eq_tol(matrix->raw[at % 4][at / 4], rows[at], 2e-5F);
}

static marrow_pose *rest_pose(stage *set)
{
    mr_check_model(context, set->model);
    return pose_of(set->model);
}

TEST(a_local_matrix_scales_then_turns_about_x_y_z_then_moves)
{
    mat4s matrix =
        mr_transform_matrix(&(mr_transform){{{2, 3, 4}}, DEGREES(30, 45, 60), {{1, 2, 3}}});
    assert_rows(&matrix, (const float[]){0.70711F, -1.71967F, 2.9568F, 1, 1.22474F, 2.2176F,
                                         1.12132F, 2, -1.41421F, 1.06066F, 2.44949F, 3});
}

static const struct {
    mr_scaling_rule rule;
    bool b_compensates, c_compensates;
    float b[12], c[12];
} chains[] = {
    {MR_SCALING_STANDARD,
     true,
     true,
     {0, -6, 0, 3, 1, 0, 0, 0, 0, 0, 1, 0},
     {0, 0, 12, -3, 1, 0, 0, 1, 0, 1, 0, 0}},
    {MR_SCALING_MAYA,
     true,
     true,
     {0, -3, 0, 3, 1, 0, 0, 0, 0, 0, 1, 0},
     {0, 0, 2, 0, 1, 0, 0, 1, 0, 1, 0, 0}},
    {MR_SCALING_MAYA,
     false,
     true,
     {0, -6, 0, 3, 1, 0, 0, 0, 0, 0, 1, 0},
     {0, 0, 4, -3, 1, 0, 0, 1, 0, 1, 0, 0}},
    {MR_SCALING_SOFTIMAGE,
     false,
     false,
     {0, -3, 0, 3, 2, 0, 0, 0, 0, 0, 1, 0},
     {0, 0, 2, 0, 2, 0, 0, 2, 0, 3, 0, 0}},
};

TEST_EACH(each_scaling_rule_passes_scale_down_its_own_way, MR_COUNT(chains))
{
    stage set = new_stage();
    set.model->submodels->scaling_rule = chains[_i].rule;
    mr_add_bone(set.model, "B", 0)->compensates_scale = chains[_i].b_compensates;
    mr_add_bone(set.model, "C", 1)->compensates_scale = chains[_i].c_compensates;
    set.model->bones[0].rest = (mr_transform){{{2, 1, 1}}, DEGREES(0, 0, 0), {{1, 0, 0}}};
    set.model->bones[1].rest = (mr_transform){{{1, 3, 1}}, DEGREES(0, 0, 90), {{1, 0, 0}}};
    set.model->bones[2].rest = (mr_transform){{{1, 1, 2}}, DEGREES(90, 0, 0), {{1, 1, 0}}};
    const mr_placed_bone *placed = bones_of(rest_pose(&set), NULL);
    assert_rows(&placed[1].world_from_bone, chains[_i].b);
    assert_rows(&placed[2].world_from_bone, chains[_i].c);
}

TEST(a_compensating_child_survives_a_parent_of_scale_zero)
{
    stage set = new_stage();
    set.model->submodels->scaling_rule = MR_SCALING_MAYA;
    set.model->bones[0].rest.scale = glms_vec3_zero();
    mr_add_bone(set.model, "child", 0)->compensates_scale = true;
    assert_rows(&bones_of(rest_pose(&set), NULL)[1].world_from_bone,
                (const float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0});
}

TEST(bending_turns_a_bone_about_its_own_axes)
{
    stage set = new_stage();
    set.model->bones[0].rest.rotate = DEGREES(0, 0, 90);
    marrow_pose *pose = rest_pose(&set);
    marrow_pose_bend(context, pose, "root", (const double[]){90, 90, 0});
    /* Rz(90) Ry(90) Rx(90) is Ry(90). */
    assert_rows(&bones_of(pose, NULL)->world_from_bone,
                (const float[]){0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0});
}

/* A small square about (1, 3, 0), on a table of the root and a child at (0, 2, 0). */
static stage limb(mr_skinning skinning, float on_root, float on_child)
{
    stage set = new_stage();
    mr_add_bone(set.model, "child", 0)->rest.translate = mr_vec3(0, 2, 0);
    add_paint(&set, bytes(255, 255, 255, 255));
    mr_shape_builder builder = {set.model, MR_WITH(MR_NORMAL) | MR_WITH(MR_BONE_INDEX) |
                                               MR_WITH(MR_BONE_WEIGHT)};
    for (int at = 0; at < 4; at++)
        mr_add_vertex(&builder, &(mr_vertex){{{at % 2 ? 1.1F : 0.9F, at / 2 ? 3.1F : 2.9F, 0}},
                                             {{1, 0, 0}},
                                             .entries = {0, 1},
                                             .weights = {on_child, on_root}});
    mr_add_grid(&builder, 1, 1);
    mr_add_mesh(set.model, mr_finish_shape(&builder, skinning, (const int[]){1, 0}, 2), 0);
    return set;
}

static const struct {
    mr_skinning skinning;
    float on_root, on_child, rest[2], posed[2];
} skins[] = {
    {MR_SKIN_NONE, 1, 0, {1, 5}, {-3, 3}},
    {MR_SKIN_RIGID, 0.5F, 0.5F, {1, 5}, {-3, 3}},
    {MR_SKIN_SMOOTH, 0, 1, {1, 3}, {-1, 3}},
    {MR_SKIN_SMOOTH, 0.25F, 0.75F, {1, 3}, {-0.5F, 3}},
    {MR_SKIN_SMOOTH, 0, 0.5F, {0.5F, 1.5F}, {-0.5F, 1.5F}}, /* weights are not renormalised */
};

/* Both by the plain skinning and by the kernels, whose picture is centred on the place. */
static void assert_centred_on(const stage *set, const marrow_pose *pose, const float place[2])
{
    mr_box box = bounds_of(pose);
    assert_near(glms_vec3_center(box.min, box.max), place[0], place[1], 0);
    marrow_view_look_at(set->view, (const double[]){place[0], place[1], 10},
                        (const double[]){place[0], place[1], 0}, NULL);
    marrow_view_set_orthographic(set->view, 0.6);
    marrow_image picture = draw_pose(pose, set->view);
    ck_assert(pixel_at(&picture, 3, 3) && pixel_at(&picture, 4, 4) && !pixel_at(&picture, 1, 4));
}

TEST_EACH(each_skinning_mode_starts_from_its_own_space, MR_COUNT(skins))
{
    stage set = limb(skins[_i].skinning, skins[_i].on_root, skins[_i].on_child);
    marrow_pose *pose = rest_pose(&set);
    assert_centred_on(&set, pose, skins[_i].rest);
    marrow_pose_bend(context, pose, "child", (const double[]){0, 0, 90});
    assert_centred_on(&set, pose, skins[_i].posed);
}

/* Lights along X and Y, red and green, so that the picture shows the normal. */
static uint32_t normal_as_color(stage *set, const marrow_pose *pose)
{
    mr_light_set *lights =
        MR_APPEND(set->model->arena, set->model->light_sets, set->model->light_set_count);
    *lights = (mr_light_set){.fragment_lights = {{.direction = {{-1, 0, 0}}, .diffuse = {1, 0, 0}},
                                                 {.direction = {{0, -1, 0}}, .diffuse = {0, 1, 0}}},
                             .fragment_light_count = 2};
    set->model->materials->fragment_lit = true;
    set->model->materials->culling = MR_CULL_NONE;
    show_source(set->model->materials, MR_SOURCE_FRAGMENT_PRIMARY);
    marrow_view_orbit(set->view, 0, 0);
    marrow_image picture = draw_pose(pose, set->view);
    return pixel_at(&picture, 4, 4);
}

TEST(a_normal_is_blended_by_the_same_weights)
{
    stage set = limb(MR_SKIN_SMOOTH, 0.25F, 0.75F);
    marrow_pose *pose = rest_pose(&set);
    marrow_pose_bend(context, pose, "child", (const double[]){0, 0, 90});
    marrow_view_set_orthographic(set.view, 0.2);
    assert_color(normal_as_color(&set, pose), 81, 242, 0, 255); /* (0.31623, 0.94868) */
}

TEST_EACH(a_normal_goes_through_the_inverse_transpose, 2)
{
    stage set = new_stage();
    float mirror = _i ? -1 : 1;
    set.model->bones[0].rest.scale = mr_vec3(2 * mirror, 1, 1);
    add_paint(&set, bytes(255, 255, 255, 255));
    add_sheet(&set, 0, MR_WITH(MR_NORMAL), &(mr_vertex){.normal = {{mirror, 1, 0}}});
    assert_color(normal_as_color(&set, rest_pose(&set)), 114, 228, 0, 255); /* (0.44721, 0.89443) */
}

TEST(a_singular_bind_pose_is_a_warning)
{
    stage set = limb(MR_SKIN_SMOOTH, 0, 1);
    set.model->bones[1].rest.scale.z = 0;
    assert_bounds(rest_pose(&set), 0.9F, 4.9F, 0, 1.1F, 5.1F, 0);
    assert_message("singular-bone", 0);
}

TEST_EACH(hiding_a_bone_hides_the_skin_that_is_mostly_its_own, 2)
{
    stage set = limb(MR_SKIN_SMOOTH, _i ? 0.4F : 0.6F, _i ? 0.6F : 0.4F);
    marrow_pose *pose = rest_pose(&set);
    marrow_pose_hide(context, pose, "child");
    mr_box box = bounds_of(pose);
    ck_assert_int_eq(mr_box_is_empty(&box), _i);
    marrow_view_look_at(set.view, (const double[]){1, 3, 10}, (const double[]){1, 3, 0}, NULL);
    marrow_view_set_orthographic(set.view, 0.1);
    ck_assert_int_eq(draw_pose(pose, set.view).pixels[0] == 0, _i);
}

TEST(hiding_takes_a_bone_with_its_descendants_a_node_or_a_material)
{
    const marrow_model *model = load_text(lamp());
    static const char *const names[] = {"top", "brass", "post"};
    marrow_pose *poses[3];
    for (int at = 0; at < 3; at++)
        ck_assert_int_eq(marrow_pose_hide(context, poses[at] = pose_of(model), names[at]),
                         MARROW_OK);
    assert_bounds(poses[0], 0, 2, 0, 1.5F, 3, 0);
    assert_bounds(poses[1], 0, 3, 0, 1.5F, 4, 0);
    json_t *tree = parse_json(tree_of(poses[2], MARROW_TREE_JSON));
    ck_assert(json_is_null(json_at(tree, "bounds")) &&
              json_is_false(json_at(tree, "meshes.0.visible")));
    ck_assert_int_eq(marrow_pose_hide(context, poses[0], "bras"), MARROW_BAD_ARGUMENT);
    assert_contains(all_messages(), "did you mean \"brass\"?");
}

/* The camera looks down at 3-4-5 slopes; seen from the bone, its eye lies along (0.6, 0, 0.8). The
 * bone is rolled a quarter turn about Z. */
static const float billboard_axes[][3][3] = {
    [MR_BILLBOARD_OFF] = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}},
    [MR_BILLBOARD_WORLD] = {{1, 0, 0}, {0, 0.8F, -0.6F}, {0, 0.6F, 0.8F}},
    [MR_BILLBOARD_WORLD_VIEWPOINT] = {{0.8F, 0, -0.6F}, {0, 1, 0}, {0.6F, 0, 0.8F}},
    [MR_BILLBOARD_SCREEN] = {{0, 0.8F, -0.6F}, {-1, 0, 0}, {0, 0.6F, 0.8F}},
    [MR_BILLBOARD_SCREEN_VIEWPOINT] = {{0, 1, 0}, {-0.8F, 0, 0.6F}, {0.6F, 0, 0.8F}},
    [MR_BILLBOARD_Y_AXIAL] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    [MR_BILLBOARD_Y_AXIAL_VIEWPOINT] = {{0.8F, 0, -0.6F}, {0, 1, 0}, {0.6F, 0, 0.8F}},
};

TEST_EACH(a_billboard_keeps_its_place_and_scale_and_faces_the_viewer, MR_COUNT(billboard_axes))
{
    stage set = new_stage();
    set.model->bones[0].billboard = (mr_billboard)_i;
    set.model->bones[0].rest = (mr_transform){{{2, 3, 4}}, DEGREES(0, 0, 90), {{1, 1, 1}}};
    mr_add_bone(set.model, "child", 0)->rest.translate = mr_vec3(0, 0, 1);
    const mr_viewer viewer = {{{7, 1, 9}}, {{1, 0, 0}}, {{0, 0.8F, -0.6F}}, {{0, 0.6F, 0.8F}}};
    const mr_placed_bone *placed = bones_of(rest_pose(&set), &viewer);
    for (int axis = 0; axis < 3; axis++) {
        const float *unit = billboard_axes[_i][axis];
        assert_near(glms_vec3_divs(mr_column(&placed->world_from_bone, axis), 2 + (float)axis),
                    unit[0], unit[1], unit[2]);
    }
    const float *z = billboard_axes[_i][2];
    assert_near(mr_column(&placed[1].world_from_bone, 3), 1 + 4 * z[0], 1 + 4 * z[1], 1 + 4 * z[2]);
}

TEST(billboards_turn_in_pictures_and_not_in_trees)
{
    marrow_pose *pose = pose_of(load_text(replaced(lamp(), "\"Off\"", "\"YAxis\"")));
    assert_bounds(pose, 0, 2, 0, 1.5F, 4, 0);
    marrow_view *view = new_view();
    marrow_view_set_size(view, 32, 32);
    marrow_view_orbit(view, 180, 0);
    marrow_image behind = draw_pose(pose, view);
    assert_color(pixel_at(&behind, 16, 24), 255, 204, 51, 255);
}
