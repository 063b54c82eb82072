/* Building a model, and reading one, through marrow.h. */
#include "support.h"

static void free_builder(void *builder)
{
    marrow_builder_free(builder);
}

static void free_model(void *model)
{
    marrow_model_free(model);
}

static void free_snapshot(void *snapshot)
{
    marrow_snapshot_free(snapshot);
}

static marrow_snapshot *snapshot_of(const marrow_pose *pose)
{
    marrow_snapshot *snapshot = NULL;
    ck_assert_int_eq(marrow_snapshot_new(context, pose, &snapshot), MARROW_OK);
    return free_later(snapshot, free_snapshot);
}

static vec3s vertex_of(const float *numbers, size_t index)
{
    return mr_vec3(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]);
}

static const float white[] = {1, 1, 1, 1}, corners[] = {0, 0, 0, 1, 1, 0, 0, 2, 0};
static const uint32_t triangle[] = {0, 1, 2};

/* An upper arm at the origin, and a forearm one unit up. */
static marrow_builder *begin_arm(void)
{
    marrow_builder *builder = NULL;
    ck_assert_int_eq(marrow_builder_new(context, "arm", &builder), MARROW_OK);
    marrow_builder_add_bone(builder, "upper", -1, NULL, NULL, NULL);
    marrow_builder_add_bone(builder, "fore", 0, (const float[]){0, 1, 0}, NULL, NULL);
    marrow_builder_add_material(builder, "skin", white, NULL, -1);
    ck_assert_int_eq(marrow_builder_add_shape(builder, "sleeve", 0, 0, 3, corners, 3, triangle), 0);
    return free_later(builder, free_builder);
}

static marrow_model *finish(marrow_builder *builder)
{
    marrow_model *model = NULL;
    ck_assert_msg(!marrow_builder_finish(context, builder, &model), "%s", all_messages());
    return free_later(model, free_model);
}

static const char *const ways[] = {NULL, "a.glb", "a.cgfx", "a.cmdl"};

/* A quarter turn of the forearm takes (1, 1) to (0, 2), and (0, 2) to (-1, 1). */
TEST_EACH(a_built_skin_bends_as_by_hand_in_every_format, MR_COUNT(ways))
{
    marrow_builder *builder = begin_arm();
    marrow_builder_set_attribute(builder, 0, MARROW_NORMALS,
                                 (const float[]){1, 0, 0, 1, 0, 0, 1, 0, 0});
    marrow_builder_set_skin(builder, 0, 2, (const int[]){0, -1, 0, 1, 1, -1},
                            (const float[]){1, 0, 3, 3, 2, 0});
    marrow_model *model = finish(builder);
    marrow_snapshot *snapshot =
        snapshot_of(bent(ways[_i] ? converted(pose_of(model), NULL, ways[_i]) : model, "fore", 90));
    const marrow_shape *shape = marrow_snapshot_shape(snapshot, 0);
    ck_assert(shape->vertex_count == 3 && shape->index_count == 3 && shape->corners == 3 &&
              !marrow_snapshot_shape(snapshot, 1));
    const uint32_t *at = shape->indices;
    assert_near(vertex_of(shape->positions, at[2]), 0, 2, 0);
    assert_near(vertex_of(shape->posed_positions, at[0]), 0, 0, 0);
    assert_near(vertex_of(shape->posed_positions, at[1]), 0.5F, 1.5F, 0);
    assert_near(vertex_of(shape->posed_positions, at[2]), -1, 1, 0);
    assert_near(vertex_of(shape->posed_normals, at[1]), sqrtf(0.5F), sqrtf(0.5F), 0);
    size_t last = at[2] * (size_t)shape->influences;
    const marrow_bone *fore = marrow_snapshot_bone(snapshot, (size_t)shape->bones[last]);
    ck_assert(shape->weights[last] == 1 && shape->bones[last + 1] == -1);
    ck_assert_str_eq(fore->name, "fore");
    ck_assert_str_eq(marrow_snapshot_bone(snapshot, (size_t)fore->parent)->name, "upper");
    assert_near(vertex_of(fore->world, 0), 0, 1, 0);
    assert_near(vertex_of(fore->world + 12, 0), 0, 1, 0);
}

TEST(a_built_bone_turns_in_degrees_and_vertex_colours_show)
{
    marrow_builder *builder = begin_arm();
    int hand = marrow_builder_add_bone(builder, "hand", 1, NULL, (const float[]){0, 0, 90},
                                       (const float[]){2, 2, 2});
    int glove = marrow_builder_add_shape(builder, "glove", 0, hand, 3, corners, 3, triangle);
    marrow_builder_set_attribute(builder, glove, MARROW_COLORS,
                                 (const float[]){1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1});
    marrow_pose *pose = pose_of(finish(builder));
    marrow_snapshot *snapshot = snapshot_of(pose);
    assert_near(vertex_of(marrow_snapshot_bone(snapshot, 2)->rotation, 0), 0, 0, 90);
    assert_near(vertex_of(marrow_snapshot_shape(snapshot, 1)->posed_positions, 2), -4, 1, 0);
    marrow_view *view = new_view();
    marrow_view_set_size(view, 8, 8);
    marrow_view_look_at(view, (const double[]){-2, 2, 5}, (const double[]){-2, 2, 0}, NULL);
    marrow_image picture = draw_pose(pose, view);
    uint32_t pixel = pixel_at(&picture, 4, 4);
    ck_assert(mr_channel(pixel, 0) > 100 && mr_channel(pixel, 1) == 0);
}

static const char *const faults[] = {"no bone 7",     "no material 1", "is 3, and it has 3",
                                     "has 2 indices", "not finite",    "no weight",
                                     "no bone 2",     "is 0x8"};

TEST_EACH(the_builder_reports_its_first_fault, MR_COUNT(faults))
{
    marrow_builder *builder = begin_arm();
    if (_i == 0)
        marrow_builder_add_bone(builder, "stray", 7, NULL, NULL, NULL);
    else if (_i <= 3)
        marrow_builder_add_shape(builder, "s", _i == 1, 0, 3, corners, _i == 3 ? 2 : 3,
                                 (const uint32_t[]){0, 1, 3});
    else if (_i == 4)
        marrow_builder_set_attribute(builder, 0, MARROW_UVS_0, (const float[]){0, 0, 0, NAN, 0, 0});
    else if (_i <= 6)
        marrow_builder_set_skin(builder, 0, 1, (const int[]){0, 1, 2},
                                (const float[]){1, (float)(_i - 5), 1});
    else
        marrow_builder_add_texture(builder, "t", 0, 8, (const uint8_t *)"");
    ck_assert_int_eq(marrow_builder_add_material(builder, "later", white, NULL, 9), -1);
    marrow_model *model = NULL;
    ck_assert_int_eq(marrow_builder_finish(context, builder, &model), MARROW_BAD_ARGUMENT);
    assert_contains(all_messages(), faults[_i]);
}

TEST(a_snapshot_has_materials_and_texels)
{
    write_flag("red.cgfx", PURE_RED);
    marrow_snapshot *snapshot = snapshot_of(pose_of(load("red.cgfx")));
    const marrow_material *material = marrow_snapshot_material(snapshot, 0);
    ck_assert(mr_same(material->name, "dye") && material->is_lit && !material->blends &&
              material->textures[0] == 0 && material->textures[1] == -1);
    ck_assert_str_eq(marrow_snapshot_texture(snapshot, 0)->format, "RGB8");
    const marrow_image *texels = NULL;
    ck_assert_int_eq(marrow_snapshot_texels(context, snapshot, 0, 0, 0, &texels), MARROW_OK);
    ck_assert_mem_eq(marrow_image_pixels(texels), "\xFF\0\0\xFF", 4);
    ck_assert_int_eq(marrow_snapshot_texels(context, snapshot, 0, 0, 1, &texels),
                     MARROW_BAD_ARGUMENT);

    /* The corner of the face's texture is plain skin, F4775E, at every level. */
    snapshot = snapshot_of(pose_of(load(source_path("samples/octopus.cmdl"))));
    ck_assert_int_eq(marrow_snapshot_texels(context, snapshot, 0, 0, 2, &texels), MARROW_OK);
    ck_assert_int_eq(marrow_image_width(texels), 64);
    assert_color(pixel_at(texels, 0, 63), 0xF4, 0x77, 0x5E, 255);
}

TEST_EACH(keys_come_in_seconds_and_degrees, 2)
{
    marrow_model *model = load_gltf(
        "'nodes':[{'name':'n','mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
        "'animations':[{'samplers':[{'input':1,'output':2}],'channels':[{'sampler':0,'target':{'"
        "node':0,'path':'rotation'}}]}]",
        (const char *const[]){"VEC3 0 0 0 1 0 0 0 1 0", "SCALAR 0 2",
                              "VEC4 0 0 0 1 0 0 0.5 0.8660254", NULL});
    marrow_snapshot *snapshot =
        snapshot_of(pose_of(_i ? converted(pose_of(model), NULL, "a.cgfx") : model));
    const marrow_channel *channel = NULL;
    for (size_t at = 0;
         (channel = marrow_snapshot_channel(snapshot, 0, at)) && channel->key_count < 2;)
        at++;
    ck_assert(channel && channel->interpolation == MARROW_KEYS_LINEAR &&
              channel->first_component == 2 * _i);
    ck_assert_str_eq(channel->property, _i ? "rotation" : "quaternion");
    ck_assert_str_eq(marrow_snapshot_bone(snapshot, (size_t)channel->bone)->name, "n");
    ck_assert_float_eq(channel->times[channel->key_count - 1], 2);
    ck_assert_float_eq_tol(channel->values[_i ? channel->key_count - 1 : 6], _i ? 60 : 0.5F, 1e-3F);
    ck_assert_ptr_null(marrow_snapshot_channel(snapshot, 1, 0));
}

TEST(a_snapshot_of_a_scene_outlasts_its_moment)
{
    marrow_pose *pose = scene_at(
        "local m = model('m') m:box{size = {2, 2, 2}} world:add(m) m:move({4, 0, 0}, 1)", 0.5);
    marrow_snapshot *snapshot = snapshot_of(pose);
    go_to(pose, 0);
    const marrow_shape *shape = marrow_snapshot_shape(snapshot, 0);
    mr_box box = mr_empty_box();
    for (size_t at = 0; at < shape->vertex_count; at++)
        mr_box_add(&box, vertex_of(shape->posed_positions, at));
    assert_near(box.min, 1, -1, -1);
}

/* Split into sets of six bones, its vertices are used with several tables. */
SHARED_TEST(a_snapshot_of_a_split_skin_has_the_drawn_vertices)
{
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_max_bones(conversion, 6);
    marrow_pose *pose =
        playing(converted(pose_of(load(shared_path("gltf/CesiumMan.glb"))), conversion, "a.cgfx"),
                NULL, 0.7);
    marrow_snapshot *snapshot = snapshot_of(pose);
    points found = {zeroed(100000, sizeof(vec3s))};
    const marrow_shape *shape = NULL;
    for (size_t index = 0; (shape = marrow_snapshot_shape(snapshot, index)); index++)
        for (size_t at = 0; at < shape->index_count; at++)
            found.at[found.count++] = vertex_of(shape->posed_positions, shape->indices[at]);
    ck_assert_double_le(gap_between(found, points_of(pose)), 1e-5);
}

TEST(a_snapshot_has_lines_and_points)
{
    const marrow_snapshot *snapshot =
        snapshot_of(scene_at("local path = {}; for at = 1, 500 do path[at] = {at, at % 2} end\n"
                             "world:polyline(path):point(1, 2, 3)",
                             0));
    const marrow_shape *lines = marrow_snapshot_shape(snapshot, 0),
                       *point = marrow_snapshot_shape(snapshot, 1);
    ck_assert_int_eq(lines->corners, 2);
    ck_assert_uint_eq(lines->index_count, 998);
    assert_near(vertex_of(lines->posed_positions, lines->indices[997]), 500, 0, 0);
    ck_assert_int_eq(point->corners, 1);
    ck_assert_uint_eq(point->index_count, 1);
    assert_near(vertex_of(point->posed_positions, point->indices[0]), 1, 2, 3);
}
