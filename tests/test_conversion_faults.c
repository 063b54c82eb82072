/* Faults that converters are known for. Each scene is made by hand, and goes out through every
 * format. */
#include <locale.h>

#include "model/check.h"
#include "system.h"

static const char *const outputs[] = {"out.cmdl", "out.glb", "out.gltf", "out.dae", "out.obj"};
enum { CMDL, GLB, GLTF, DAE, OBJ, ALL, WITH_BONES = OBJ };

#define TRIANGLE "VEC3 0 0 0  1 0 0  0 1 0"
#define IDENTITY " 1 0 0 0  0 1 0 0  0 0 1 0  0 0 0 1"
#define SKINNED_MESH                                                                               \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]"
#define TEXTURED_MESH                                                                              \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':2},'"        \
    "material':0}]}],'nodes':[{'mesh':0}]"

static marrow_model *through(const marrow_model *model, int format)
{
    return converted(pose_of(model), NULL, outputs[format]);
}

static int bone_named(const marrow_model *model, const char *name)
{
    for (int at = 0; at < model->bone_count; at++)
        if (mr_same(model->bones[at].name, name))
            return at;
    return MR_NONE;
}

TEST_EACH(a_rigid_mesh_stays_on_its_distant_bone, ALL)
{
    marrow_model *model = through(load_text(lamp()), _i);
    assert_bounds(pose_of(model), 0, 2, 0, 1.5F, 4, 0);
    if (_i != OBJ)
        assert_bounds(bent(model, "lantern", 90), -2, 2, 0, 0, 3.5F, 0);
}

TEST(an_unskinned_object_becomes_a_shape_for_each_material_on_its_bone)
{
    marrow_model *model = through(
        load_gltf("'materials':[{},{}],'nodes':[{'name':'thing','mesh':0,'translation':[5,0,0]}],"
                  "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0},{'"
                  "attributes':{'POSITION':0},'material':1}]}]",
                  (const char *[]){TRIANGLE, NULL}),
        CMDL);
    ck_assert_int_eq(model->shape_count, 2);
    for (const mr_shape *shape = model->shapes; shape < model->shapes + 2; shape++) {
        ck_assert(shape->set_count == 1 && shape->sets->skinning == MR_SKIN_NONE &&
                  shape->sets->bone_count == 1);
        ck_assert_int_eq(shape->sets->bones[0], bone_named(model, "thing"));
        ck_assert(!mr_has_attribute(shape->vertices, MR_BONE_INDEX) &&
                  !mr_has_attribute(shape->vertices, MR_BONE_WEIGHT));
    }
}

TEST_EACH(a_part_on_one_bone_inside_a_smooth_mesh_stays_there, WITH_BONES)
{
    marrow_model *model = load_gltf(
        SKINNED_MESH ",'skins':[{'joints':[0,1],'inverseBindMatrices':3}],"
                     "'nodes':[{'name':'a','children':[1]},{'name':'b','translation':[4,"
                     "0,0]},{'mesh':0,'skin':0}]",
        (const char *[]){"VEC3 0 0 0  2 0 0  0 1 0   4 0 0  5 0 0  4 1 0",
                         "uVEC4 0 0 0 0  0 1 0 0  0 0 0 0   1 0 0 0  1 0 0 0  1 0 0 0",
                         "VEC4 1 0 0 0  .5 .5 0 0  1 0 0 0   1 0 0 0  1 0 0 0  1 0 0 0",
                         text_of("MAT4%s 1 0 0 0  0 1 0 0  0 0 1 0  -4 0 0 1", IDENTITY), NULL});
    assert_points(bent(through(model, _i), "b", 90),
                  "v 0 0 0\nv 3 -1 0\nv 0 1 0\nv 4 0 0\nv 4 1 0\nv 3 0 0", 1e-5);
}

TEST_EACH(sets_of_one_shape_keep_their_own_tables_and_modes, 2 * WITH_BONES)
{
    static const int tables[2][2] = {{2, 0}, {1, 3}};
    static const uint32_t corners[2][3] = {{0, 1, 2}, {3, 4, 5}};
    stage set = new_stage();
    for (int at = 1; at < 4; at++)
        mr_add_bone(set.model, text_of("b%d", at), 0)->rest.translate =
            mr_vec3(0, 10.0F * (float)at, 0);
    add_paint(&set, bytes(255, 0, 0, 255));
    mr_shape_builder builder = {set.model, MR_WITH(MR_BONE_INDEX) | MR_WITH(MR_BONE_WEIGHT)};
    for (int at = 0; at < 6; at++)
        mr_add_vertex(
            &builder,
            &(mr_vertex){{{(float)at, at % 3 == 2, 0}}, .entries = {at % 3 == 1}, .weights = {1}});
    mr_add_triangle(&builder, 0, 1, 2);
    finish_mesh(&set, &builder);
    mr_shape *shape = set.model->shapes;
    mr_stream streams[2] = {{MR_TRIANGLES, corners[0], 3, 1}, {MR_TRIANGLES, corners[1], 3, 1}};
    bool mixed = _i >= WITH_BONES;
    mr_set sets[2] = {{MR_SKIN_RIGID, tables[0], 2, NULL, &streams[0], 1},
                      {mixed ? MR_SKIN_SMOOTH : MR_SKIN_RIGID, tables[1], 2, NULL, &streams[1], 1}};
    shape->sets = sets;
    shape->set_count = 2;
    mr_check_model(context, set.model);
    assert_points(bent(through(set.model, _i % WITH_BONES), "b3", 180),
                  mixed ? "v 0 20 0\nv 1 0 0\nv 2 21 0\nv 3 0 0\nv -4 60 0\nv 5 1 0"
                        : "v 0 20 0\nv 1 0 0\nv 2 21 0\nv 3 10 0\nv -4 30 0\nv 5 11 0",
                  1e-5);
}

TEST_EACH(a_compensating_child_does_not_grow_with_its_parent, 3)
{
    char *text = replaced(replaced(lamp(), "\"Standard\"", "\"Maya\""), "BillboardMode=\"Off\"",
                          "IsSegmentScaleCompensate=\"true\"");
    marrow_model *model = load_text(text);
    write_gltf("grow.gltf",
               "'nodes':[{'name':'post'}],'animations':[{'samplers':[{'input':0,'output':1}],"
               "'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]",
               (const char *[]){"SCALAR 0 1 2", "VEC3 1 1 1  3 3 3  3 3 3", NULL});
    ck_assert_int_eq(marrow_model_add_clips(context, model, "grow.gltf"), MARROW_OK);
    assert_bounds(playing(model, NULL, 1), 0, 6, 0, 1.5F, 8, 0);
    assert_bounds(playing(through(model, GLB + _i), NULL, 1), 0, 6, 0, 1.5F, 8, 0);
}

/* The parent is twice as wide, and the child a quarter turned: it is stretched along its own X,
 * which points up. */
TEST_EACH(softimage_scaling_is_carried, ALL)
{
    marrow_model *model = load_text(replaced(lamp(), "\"Standard\"", "\"Softimage\""));
    model->bones[0].rest.scale.x = 2;
    model->bones[1].rest.rotate.z = (float)(90 * MR_RADIANS_PER_DEGREE);
    assert_bounds(pose_of(through(model, _i)), -2, 2, 0, 0, 5, 0);
}

/* The joint was bound at x = 1 and rests at x = 3. In the second half, both joints are off by the
 * same. */
TEST_EACH(joints_away_from_their_bind_pose_deform_as_in_the_source, 2 * WITH_BONES)
{
    bool common = _i >= WITH_BONES;
    marrow_model *model = load_gltf(
        SKINNED_MESH ",'skins':[{'joints':[0,1],'inverseBindMatrices':3}],"
                     "'nodes':[{'name':'a','children':[1]},{'name':'b','translation':[3,0,0]},{'"
                     "mesh':0,'skin':0}],"
                     "'animations':[{'samplers':[{'input':4,'output':5}],'channels':[{'sampler':0,'"
                     "target':{'node':1,'path':'translation'}}]}]",
        (const char *[]){
            TRIANGLE, "uVEC4 0 0 0 0  1 0 0 0  0 1 0 0", "VEC4 1 0 0 0  1 0 0 0  .5 .5 0 0",
            text_of(
                "MAT4 1 0 0 0  0 1 0 0  0 0 1 0  %d 0 0 1   1 0 0 0  0 1 0 0  0 0 1 0  -1 0 0 1",
                common ? 2 : 0),
            "SCALAR 0 1 2", "VEC3 3 0 0  3 4 0  3 4 0", NULL});
    marrow_model *result = through(model, _i % WITH_BONES);
    if (_i % WITH_BONES == CMDL)
        ck_assert_int_eq(marrow_model_add_clips(context, result, "source.gltf"), MARROW_OK);
    assert_points(playing(result, NULL, 1),
                  common ? "v 2 0 0\nv 3 4 0\nv 2 3 0" : "v 0 0 0\nv 3 4 0\nv 1 3 0", 1e-5);
}

/* The joints stand at x = 5 and are bound as if at x = 1, so the shape is 4 further along. */
TEST(a_collada_skin_is_laid_out_as_blender_reads_it)
{
    marrow_model *model = load_gltf(
        SKINNED_MESH ",'skins':[{'joints':[1,3],'inverseBindMatrices':3}],"
                     "'nodes':[{'name':'rig','translation':[5,0,0],'children':[1,2,3]},"
                     "{'name':'a'},{'mesh':0,'skin':0},{'name':'b'}]",
        (const char *[]){
            TRIANGLE, "uVEC4 0 0 0 0  1 0 0 0  0 1 0 0", "VEC4 1 0 0 0  1 0 0 0  .5 .5 0 0",
            text_of("MAT4 %s", repeated("1 0 0 0  0 1 0 0  0 0 1 0  -1 0 0 1 ", 2)), NULL});
    assert_points(pose_of(converted(pose_of(model), NULL, "out.dae")), "v 4 0 0\nv 5 0 0\nv 4 1 0",
                  1e-6);
    char *text = read_file("out.dae", NULL);
    assert_contains(text, "type=\"JOINT\" name=\"rig\"");
    assert_contains(text, "<bind_shape_matrix>1 0 0 4 0 1 0 0 0 0 1 0 0 0 0 1<");
}

TEST_EACH(a_weightless_leaf_is_kept_and_two_roots_get_one_parent, WITH_BONES)
{
    marrow_model *model = through(
        load_gltf(SKINNED_MESH ",'skins':[{'joints':[0,1]}],'nodes':[{'name':'a'},{'name':'b','"
                               "children':[2]},{'name':'tip'},{'mesh':0,'skin':0}],"
                               "'animations':[{'samplers':[{'input':3,'output':4}],'channels':[{'"
                               "sampler':0,'target':{'node':2,'path':'translation'}}]}]",
                  (const char *[]){TRIANGLE, "uVEC4 0 0 0 0  1 0 0 0  0 1 0 0",
                                   "VEC4 1 0 0 0  1 0 0 0  .5 .5 0 0", "SCALAR 0 1",
                                   "VEC3 0 0 0  0 4 0", NULL}),
        _i);
    int roots = 0;
    for (int at = 0; at < model->bone_count; at++)
        roots += model->bones[at].parent == MR_NONE;
    ck_assert_int_eq(roots, 1);
    ck_assert_int_ne(bone_named(model, "tip"), MR_NONE);
    ck_assert_int_eq(model->clip_count, _i != CMDL);
}

/* The top half is red and the bottom half blue. */
static void write_picture(const char *path, int width, int height)
{
    marrow_image picture = {width, height,
                            zeroed((size_t)width * (size_t)height, sizeof(uint32_t))};
    for (int at = 0; at < width * height; at++)
        picture.pixels[at] =
            at / width * 2 < height ? mr_rgba(255, 0, 0, 255) : mr_rgba(0, 0, 255, 255);
    ck_assert_int_eq(marrow_image_save(context, &picture, path), MARROW_OK);
}

/* A triangle that covers the view. On the second UV set, V runs from 1 at its top to 2 at its
 * bottom. */
static marrow_model *textured(const char *uri, int uv_set)
{
    return load_gltf(
        text_of(TEXTURED_MESH
                ",'images':[{'uri':'%s'}],'samplers':[{'wrapT':33648}],'textures':[{'source':0,'"
                "sampler':0}],"
                "'materials':[{'extensions':{'KHR_materials_unlit':{}},'pbrMetallicRoughness':{'"
                "baseColorTexture':{'index':0,'texCoord':%d}}}]",
                uri, uv_set),
        (const char *[]){"VEC3 -1 -1 0  3 -1 0  -1 3 0", "VEC2 0 1  2 1  0 -1",
                         "VEC2 0 2  2 2  0 0", NULL});
}

static void assert_red_at(const marrow_model *model, int y)
{
    marrow_image picture = draw_pose(pose_of(model), new_stage().view);
    uint32_t red = pixel_at(&picture, 4, y), blue = pixel_at(&picture, 4, 7 - y);
    ck_assert_msg(mr_channel(red, 0) > 128 && mr_channel(red, 2) < 40 &&
                      mr_channel(blue, 2) > 128 && mr_channel(blue, 0) < 40,
                  "%08x and %08x", red, blue);
}

TEST_EACH(v_keeps_its_direction, ALL)
{
    write_picture("flag.png", 8, 8);
    assert_red_at(textured("flag.png", 0), 1);
    assert_red_at(through(textured("flag.png", 0), _i), 1);
}

TEST_EACH(the_second_uv_set_and_mirrored_repeat_survive, WITH_BONES)
{
    write_picture("flag.png", 8, 8);
    assert_red_at(textured("flag.png", 1), 6);
    assert_red_at(through(textured("flag.png", 1), _i), 6);
}

/* V becomes 1 - V: by a scale, or by a half turn. */
TEST_EACH(a_texture_transform_survives, 2 * ALL)
{
    write_picture("flag.png", 8, 8);
    textured("flag.png", 0);
    write_text("moved.gltf",
               replaced(read_file("source.gltf", NULL), "\"texCoord\": 0",
                        text_of("\"extensions\":{\"KHR_texture_transform\":{\"offset\":[0,1],%s}}",
                                _i < ALL ? "\"scale\":[1,-1]" : "\"rotation\":3.1415927")));
    assert_red_at(load("moved.gltf"), 6);
    assert_red_at(through(load("moved.gltf"), _i % ALL), 6);
}

TEST(a_jpeg_is_a_texture_too)
{
    write_picture("flag.png", 64, 64);
    ck_assert_int_eq(run("marrow convert flag.png -o flag.jpg").status, 0);
    assert_red_at(through(textured("flag.jpg", 0), CMDL), 1);
}

TEST(a_jpeg_that_lacks_its_middle_is_refused)
{
    run("marrow render '%s' -o a.png && marrow convert a.png -o a.jpg && head -c $(($(wc -c "
        "<a.jpg) / 2)) a.jpg >b.jpg && "
        "tail -c 2 a.jpg >>b.jpg",
        source_path("samples/windmill.cmdl"));
    ck_assert_int_eq(run("marrow convert a.jpg -o a.ctex").status, 0);
    ck_assert_int_eq(run("marrow convert b.jpg -o b.ctex").status, 1);
    ck_assert(!exists("b.ctex"));
}

TEST_EACH(a_french_locale_writes_the_same_bytes, ALL)
{
    marrow_pose *pose = bent(load(source_path("samples/windmill.cmdl")), "sails", 12.5);
    ck_assert_int_eq(marrow_convert(context, pose, NULL, text_of("plain/%s", outputs[_i])),
                     MARROW_OK);
    adopt_locale(LC_NUMERIC, "fr_FR", "UTF-8");
    marrow_status status = marrow_convert(context, pose, NULL, text_of("french/%s", outputs[_i]));
    setlocale(LC_NUMERIC, "C");
    ck_assert_int_eq(status, MARROW_OK);
    ck_assert_int_eq(run("diff -r plain french").status, 0);
}

TEST_EACH(eight_influences_are_posed_and_the_console_gets_the_strongest_four, WITH_BONES)
{
    marrow_model *model = load_gltf(
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1'"
        ":3,'WEIGHTS_1':4}}]}],"
        "'skins':[{'joints':[0,1,2,3,4,5,6,7]}],'nodes':[{},{},{},{},{},{},{},{'name':'last'},{'"
        "mesh':0,'skin':0}]",
        (const char *[]){"VEC3 1 0 0  2 0 0  1 1 0", text_of("uVEC4%s", repeated(" 0 1 2 3", 3)),
                         text_of("VEC4%s", repeated(" .05 .05 .05 .05", 3)),
                         text_of("uVEC4%s", repeated(" 4 5 6 7", 3)),
                         text_of("VEC4%s", repeated(" .2 .2 .2 .2", 3)), NULL});
    float kept = _i == CMDL ? 0.5F : 0.6F; /* 1 less twice the weight that is turned round */
    assert_bounds(bent(through(model, _i), "last", 180), kept, 0, 0, 2 * kept, kept, 0);
    if (_i == CMDL)
        assert_contains(all_messages(), "four");
}

TEST_EACH(tiny_textures_grow_to_eight, 2)
{
    write_picture("tiny.png", _i ? 4 : 1, _i ? 2 : 1);
    marrow_model *model = through(textured("tiny.png", 0), CMDL);
    ck_assert(model->textures->width == 8 && model->textures->height == 8);
    marrow_image picture = draw_pose(pose_of(model), new_stage().view);
    assert_color_near(pixel_at(&picture, 4, 0), 255, 0, 0, 255, 8);
}

/* Triangle n lies at x = n, and follows bone n % 50, which is lifted by its number. */
TEST(bones_stay_right_when_a_big_shape_is_split)
{
    enum { BONES = 50, TRIANGLES = 24000 };
    stage set = new_stage();
    int table[BONES];
    for (int at = 0; at < BONES; at++) {
        table[at] = set.model->bone_count;
        mr_add_bone(set.model, text_of("b%d", at), 0)->rest.translate.z = (float)at;
    }
    add_paint(&set, bytes(255, 0, 0, 255));
    mr_shape_builder builder = {set.model, MR_WITH(MR_BONE_INDEX) | MR_WITH(MR_BONE_WEIGHT)};
    for (int at = 0; at < 3 * TRIANGLES; at++) {
        int triangle = at / 3;
        mr_add_vertex(&builder, &(mr_vertex){{{(float)triangle, (float)(at % 3), 0}},
                                             .entries = {(float)(triangle % BONES)},
                                             .weights = {1}});
        if (at % 3 == 2)
            mr_add_triangle(&builder, at - 2, at - 1, at);
    }
    mr_add_mesh(set.model, mr_finish_shape(&builder, MR_SKIN_RIGID, table, BONES), 0);
    mr_check_model(context, set.model);
    marrow_model *model = through(set.model, CMDL);
    for (const mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count;
         shape++) {
        ck_assert_int_le(shape->vertices->count, 65536);
        for (int at = 0; at < shape->set_count; at++)
            ck_assert_int_le(shape->sets[at].bone_count, 20);
    }
    points all = points_of(bent(model, "b49", 180));
    size_t wrong = 0;
    for (size_t at = 0; at < all.count; at++) {
        long triangle = lroundf(fabsf(all.at[at].x));
        wrong += lroundf(all.at[at].z) != triangle % BONES ||
                 (all.at[at].x < -1) != (triangle % BONES == 49);
    }
    ck_assert(all.count >= (size_t)3 * TRIANGLES && wrong == 0);
}

TEST_EACH(splitting_ends_when_one_triangle_has_too_many_bones, 3)
{
    write_gltf(
        "in.gltf",
        SKINNED_MESH
        ",'skins':[{'joints':[0,1,2,3,4,5]}],'nodes':[{},{},{},{},{},{},{'mesh':0,'skin':0}]",
        (const char *[]){TRIANGLE, "uVEC4 0 1 0 0  2 3 0 0  4 5 0 0",
                         text_of("VEC4%s", repeated(" .7 .3 0 0", 3)), NULL});
    outcome result = run("marrow convert in.gltf -o out.cmdl --max-bones %d", _i + 3);
    ck_assert_int_eq(result.status, 0);
    assert_contains(result.err, "[dropped-weights]");
    ck_assert_int_le(load("out.cmdl")->shapes->sets->bone_count, _i + 3);
}

TEST_EACH(a_mirrored_gltf_surface_keeps_its_front, ALL)
{
    marrow_model *model = load_gltf("'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'"
                                    "nodes':[{'mesh':0,'scale':[-1,1,1]}]",
                                    (const char *[]){TRIANGLE, NULL});
    marrow_image before = draw_pose(pose_of(model), new_stage().view),
                 after = draw_pose(pose_of(through(model, _i)), new_stage().view);
    ck_assert(pixel_at(&before, 3, 3) && pixel_at(&after, 3, 3));
}

TEST_EACH(a_mirrored_console_surface_still_faces_away, ALL)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 0, 0, 255));
    add_sheet(&set, 0, 0, NULL);
    set.model->bones[0].rest.scale.x = -1;
    ck_assert_uint_eq(centre_of(&set), 0);
    set.model = through(set.model, _i);
    ck_assert_uint_eq(centre_of(&set), 0);
}

TEST(the_camera_frames_the_skinned_mesh)
{
    marrow_model *model =
        load_gltf(SKINNED_MESH ",'skins':[{'joints':[1]}],'nodes':[{'scale':[0.01,0.01,0.01],'"
                               "children':[1,2]},{},{'mesh':0,'skin':0,'scale':[100,100,100]}]",
                  (const char *[]){TRIANGLE, text_of("uVEC4%s", repeated(" 0", 12)),
                                   text_of("VEC4%s", repeated(" 1 0 0 0", 3)), NULL});
    assert_bounds(pose_of(model), 0, 0, 0, 0.01F, 0.01F, 0);
    marrow_image picture = draw_pose(pose_of(model), new_view());
    int covered = 0;
    for (int at = 0; at < 512 * 512; at++)
        covered += picture.pixels[at] != 0;
    ck_assert_int_gt(covered, 512 * 512 / 8);
}

TEST_EACH(awkward_names_are_found_and_written, 4 * ALL)
{
    const char *odd = as_file_name("旗 <1>.png");
    const char *const names[][2] = {{"my flag.png", "my%20flag.png"},
                                    {"my%20flag.png", "my%2520flag.png"},
                                    {"maps/flag.png", "maps\\\\flag.png"},
                                    {odd, odd}};
    write_picture(names[_i / ALL][0], 8, 8);
    marrow_pose *pose = pose_of(textured(names[_i / ALL][1], 0));
    assert_red_at(converted(pose, NULL, text_of("出力 a/my %%20 %s", outputs[_i % ALL])), 1);
}

TEST(a_mesh_keeps_the_second_material_of_one_name)
{
    char *text =
        replaced(replaced(lamp(), "Name=\"glass\"", "Name=\"brass\""), "[\"glass\"]", "[1]");
    const marrow_model *model = through(load_text(text), CMDL);
    ck_assert(model->meshes[0].material == 0 && model->meshes[1].material == 1);
    assert_contains(read_file("out.cmdl", NULL), "Materials[\"brass\"]");
}

TEST_EACH(items_of_one_name_stay_apart, 2)
{
    marrow_model *model = load(source_path("samples/octopus.cmdl"));
    ck_assert(model->texture_count == 2 && model->table_set_count == 1);
    model->textures[1].name = model->textures[0].name;
    model->bones[1].name = model->bones[0].name;
    ck_assert(MR_APPEND(model->arena, model->table_sets, model->table_set_count));
    model->table_sets[1] = model->table_sets[0];
    for (int at = 0; at < model->material_count; at++) {
        mr_material *material = &model->materials[at];
        if (material->mapper_count)
            material->mappers->texture.name = model->textures->name;
        mr_lookup *lookup = &material->lighting.lookups[MR_LOOKUP_DISTRIBUTION0];
        *lookup = (mr_lookup){.set = {"octopus_shine", .index = at > 0}, .table_name = "wet"};
    }
    const marrow_model *again = converted(pose_of(model), NULL, _i ? "out.cgfx" : "out.cmdl");
    ck_assert(find_message("changed-name"));
    ck_assert_int_eq(again->bone_count, model->bone_count);
    for (int at = 0; at < model->material_count; at++) {
        const mr_material *material = &again->materials[at];
        ck_assert_int_eq(material->lighting.lookups[MR_LOOKUP_DISTRIBUTION0].set.index, at > 0);
        if (material->mapper_count)
            ck_assert_int_eq(material->mappers->texture.index,
                             model->materials[at].mappers->texture.index);
    }
}

TEST_EACH(an_output_that_cannot_be_written_gets_advice, 4)
{
    static const char *const cases[][2] = {{"banner.glb --profile banner", "name it banner.bnr"},
                                           {"banner.BIN --profile banner", "--output-format bnr"},
                                           {"banner.cbmd", "name a banner .bnr"},
                                           {"lamp.png", "-o DIR/"}};
    write_text("lamp.cmdl", lamp());
    outcome result = run("marrow convert lamp.cmdl -o %s", cases[_i][0]);
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, cases[_i][1]);
}
