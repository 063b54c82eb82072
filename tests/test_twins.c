/* Faces that are doubled back to back, on their way to the open formats. */
#include "mesh/twins.h"
#include "model/check.h"
#include "support.h"

static const unsigned painted = MR_WITH(MR_NORMAL) | MR_WITH(MR_UV0) | MR_WITH(MR_VERTEX_COLOR);

/* Its normal is its face's. `change` is added to each corner's U. */
static void add_face(mr_shape_builder *builder, vec3s a, vec3s b, vec3s c, float change)
{
    const vec3s normal =
        glms_vec3_normalize(glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a)));
    const vec3s corners[] = {a, b, c};
    uint32_t last = 0;
    for (int at = 0; at < 3; at++)
        last =
            mr_add_vertex(builder, &(mr_vertex){corners[at], normal, .color = {1, 1, 1, 1},
                                                .uv = {{corners[at].x + change, corners[at].y}}});
    mr_add_triangle(builder, last - 2, last - 1, last);
}

static void add_leaf(mr_shape_builder *builder, float z, bool is_back, float change)
{
    const vec3s right = {{1, 0, z}}, top = {{0, 1, z}}, middle = {{0, 0, z}};
    add_face(builder, is_back ? top : middle, right, is_back ? middle : top, change);
}

static void add_tetrahedron(mr_shape_builder *builder, bool is_inside_out)
{
    static const vec3s corners[] = {{{5, 0, 0}}, {{6, 0, 0}}, {{5, 1, 0}}, {{5, 0, 1}}};
    static const int faces[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    for (int at = 0; at < 4; at++)
        add_face(builder, corners[faces[at][0]], corners[faces[at][1 + is_inside_out]],
                 corners[faces[at][2 - is_inside_out]], 0);
}

static stage lit_stage(void)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, bytes(255, 0, 0, 255));
    material->fragment_lit = true;
    material->culling = MR_CULL_BACK;
    return set;
}

static marrow_model *exported(const stage *set, const char *path)
{
    mr_check_model(context, set->model);
    return converted(pose_of(set->model), NULL, path);
}

static size_t triangles_of(const marrow_model *model)
{
    size_t count = 0;
    for (int at = 0; at < model->mesh_count; at++)
        count += mr_count_triangles(model->shapes[model->meshes[at].shape].sets);
    return count;
}

#define assert_faces(model, count, side)                                                           \
    do {                                                                                           \
        const marrow_model *back = (model);                                                        \
        ck_assert_uint_eq(triangles_of(back), count);                                              \
        ck_assert_int_eq(back->material_count, 1);                                                 \
        ck_assert_str_eq(back->materials->name, "paint0");                                         \
        ck_assert_int_eq(back->materials->culling, side);                                          \
    } while (0)

TEST_EACH(twins_become_one_two_sided_face_from_one_mesh_or_two, 2)
{
    stage set = lit_stage();
    mr_shape_builder builder = {set.model, painted};
    add_leaf(&builder, 0, true, 0);
    if (_i == 1) {
        finish_mesh(&set, &builder);
        builder = (mr_shape_builder){set.model, painted};
    }
    add_leaf(&builder, 0, false, 0);
    finish_mesh(&set, &builder);
    ck_assert(mr_has_twins(set.model->arena, set.model, 0));
    assert_faces(exported(&set, "leaf.glb"), 1, MR_CULL_NONE);
    assert_faces(exported(&set, "leaf.dae"), 1, MR_CULL_NONE);
    assert_faces(exported(&set, "leaf.obj"), 2, MR_CULL_BACK);
}

TEST_EACH(a_back_that_is_painted_or_lit_otherwise_is_no_twin, 3)
{
    stage set = lit_stage();
    mr_shape_builder builder = {set.model, painted};
    add_leaf(&builder, 0, true, _i == 0 ? 0.01F : 0);
    add_leaf(&builder, 0, false, 0);
    if (_i == 1)
        builder.numbers[MR_VERTEX_COLOR][0] = 0.5F;
    if (_i == 2)
        builder.numbers[MR_NORMAL][2] = 1;
    finish_mesh(&set, &builder);
    ck_assert(!mr_has_twins(set.model->arena, set.model, 0));
    assert_faces(exported(&set, "leaf.glb"), 2, MR_CULL_BACK);
}

TEST(faces_on_different_bones_are_no_twins)
{
    stage set = lit_stage();
    mr_add_bone(set.model, "other", 0);
    for (int bone = 0; bone < 2; bone++) {
        mr_shape_builder builder = {set.model, painted};
        add_leaf(&builder, 0, bone, 0);
        mr_add_mesh(set.model, mr_finish_shape(&builder, MR_SKIN_NONE, &bone, 1), 0);
    }
    assert_faces(exported(&set, "leaf.glb"), 2, MR_CULL_BACK);
}

TEST(faces_that_a_game_can_hide_apart_are_no_twins)
{
    stage set = lit_stage();
    marrow_model *model = set.model;
    for (int at = 0; at < 2; at++) {
        mr_shape_builder builder = {model, painted};
        add_leaf(&builder, 0, at, 0);
        finish_mesh(&set, &builder);
        model->meshes[at].node_name = at ? "back" : "front";
        model->meshes[at].node = at;
        ck_assert(MR_APPEND(model->arena, model->mesh_nodes, model->mesh_node_count));
        model->mesh_nodes[at] = (mr_mesh_node){model->meshes[at].node_name, true, .bone = MR_NONE};
    }
    assert_faces(exported(&set, "leaf.glb"), 2, MR_CULL_BACK);
}

TEST_EACH(twins_stay_where_another_face_would_show_its_back, 4)
{
    stage set = lit_stage();
    mr_shape_builder builder = {set.model, painted};
    add_leaf(&builder, 0, true, 0);
    add_leaf(&builder, 0, false, 0);
    if (_i < 2)
        add_leaf(&builder, 1, false, 0);
    if (_i == 1) /* a card with two pictures is closed, but is no solid */
        add_leaf(&builder, 1, true, 0.5F);
    if (_i >= 2)
        add_tetrahedron(&builder, _i == 2);
    if (_i == 3) {
        mr_blend_over(set.model->materials);
        set.model->materials->colors[MR_COLOR_DIFFUSE].a = 0.5F;
    }
    finish_mesh(&set, &builder);
    assert_faces(exported(&set, "leaf.glb"), _i < 2 ? 3U + (size_t)_i : 6U, MR_CULL_BACK);
}

TEST(the_backs_that_we_add_for_the_console_go_again)
{
    stage set = lit_stage();
    mr_shape_builder builder = {set.model, painted};
    add_leaf(&builder, 0, false, 0);
    add_tetrahedron(&builder, false);
    finish_mesh(&set, &builder);
    show_source(set.model->materials, MR_SOURCE_FRAGMENT_PRIMARY);
    set.model->materials->culling = MR_CULL_NONE;
    const marrow_model *compiled = converted(pose_of(exported(&set, "plant.glb")), NULL, "a.cgfx");
    assert_faces(compiled, 6, MR_CULL_BACK);
    assert_faces(converted(pose_of(compiled), NULL, "again.glb"), 5, MR_CULL_NONE);
}

TEST_EACH(a_doubled_solid_keeps_its_outside_in_every_format, 2)
{
    stage set = lit_stage();
    mr_shape_builder builder = {set.model, painted};
    add_tetrahedron(&builder, _i == 0);
    add_tetrahedron(&builder, _i == 1);
    finish_mesh(&set, &builder);
    const marrow_model *solid = exported(&set, "solid.obj");
    assert_faces(solid, 4, MR_CULL_BACK);
    float volume = 0;
    for (mr_triangle_walk walk = {.set = solid->shapes->sets}; mr_next_triangle(&walk);) {
        vec3s corners[3];
        for (int at = 0; at < 3; at++)
            corners[at] = mr_vertex_position(solid->shapes->vertices, walk.corners[at]);
        volume += glms_vec3_dot(corners[0], glms_vec3_cross(corners[1], corners[2])) / 6;
    }
    ck_assert_float_eq_tol(volume, 1.0F / 6, 1e-5F);
}

SHARED_TEST(the_doubled_boxes_of_a_real_banner_go_out_once)
{
    const marrow_model *boxes =
        converted(pose_of(load(shared_path("cgfx/sliderpong.cgfx"))), NULL, "boxes.glb");
    ck_assert_uint_eq(triangles_of(boxes), 3 * 12);
    for (int at = 0; at < boxes->material_count; at++)
        ck_assert_int_eq(boxes->materials[at].culling, MR_CULL_NONE);
}
