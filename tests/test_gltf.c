/* The glTF reader, on files made by hand. */
#include "support.h"

#define TRIANGLE "VEC3 0 0 0  1 0 0  0 1 0"
#define ONE_MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'nodes':[{'mesh':0}]"

TEST_EACH(clips_step_slide_and_curve, 3)
{
    static const char *const kinds[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    /* A quarter into 2 s. Hermite: 9/64 of the 2 s times the slope 8, plus 5/32 of the 4. */
    static const float heights[] = {0, 1, 2.25F + 0.625F};
    marrow_model *model = load_gltf(
        text_of(ONE_MESH ",'animations':[{'samplers':[{'input':1,'output':2,'interpolation':'%s'}],"
                         "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]",
                kinds[_i]),
        (const char *[]){
            TRIANGLE, "SCALAR 0 2",
            _i < 2 ? "VEC3 0 0 0  0 4 0" : "VEC3 0 0 0  0 0 0  0 8 0   0 0 0  0 4 0  0 0 0", NULL});
    assert_bounds(playing(model, NULL, 0.5), 0, heights[_i], 0, 1, heights[_i] + 1, 0);
    assert_bounds(playing(model, NULL, 9), 0, 4, 0, 1, 5, 0);
}

TEST_EACH(morph_targets_are_weighted_and_kept_or_baked, 3)
{
    marrow_model *model =
        load_gltf("'meshes':[{'weights':[0.5],'primitives':[{'attributes':{'POSITION':0},'targets':"
                  "[{'POSITION':1}]}]}],'nodes':[{'mesh':0}]",
                  (const char *[]){TRIANGLE, "VEC3 0 0 0  4 0 0  0 0 2", NULL});
    if (_i)
        model = converted(pose_of(model), NULL, _i == 1 ? "out.glb" : "out.cmdl");
    assert_bounds(pose_of(model), 0, 0, 0, 3, 1, 1);
}

TEST(sparse_and_normalised_accessors_come_from_a_data_uri)
{
    /* Index 1 as a byte, padding, then the bytes 255 0 0 and padding; index 2 follows the 1, and 0
     * 51 0 the rest. */
    write_text(
        "in.gltf",
        replaced_everywhere(
            "{'asset':{'version':'2.0'},'extensionsRequired':['KHR_mesh_quantization']," ONE_MESH
            ","
            "'buffers':[{'byteLength':10,'uri':'data:application/"
            "octet-stream;base64,AQIAAP8AAAAzAA=='}],"
            "'bufferViews':[{'buffer':0,'byteLength':2},{'buffer':0,'byteOffset':4,'byteLength':6}]"
            ","
            "'accessors':[{'type':'VEC3','count':3,'componentType':5121,'normalized':true,"
            "'sparse':{'count':2,'indices':{'bufferView':0,'componentType':5121},'values':{'"
            "bufferView':1}}}]}",
            "'", "\""));
    assert_points(pose_of(load("in.gltf")), "v 0 0 0\nv 1 0 0\nv 0 0.2 0", 1e-6);
}

TEST_EACH(every_primitive_mode_has_its_count, 7)
{
    static const size_t counts[] = {6, 3, 6, 5, 2, 4, 4};
    marrow_model *model = load_gltf(text_of("'meshes':[{'primitives':[{'attributes':{'POSITION':0},"
                                            "'mode':%d}]}],'nodes':[{'mesh':0}]",
                                            _i),
                                    (const char *[]){TRIANGLE "  1 1 0  0 2 0  1 2 0", NULL});
    size_t count = 0;
    for (mr_triangle_walk walk = {model->shapes->sets}; mr_next_triangle(&walk);)
        count++;
    ck_assert_uint_eq(count, counts[_i]);
}

/* The strip 0 0 1 has no triangle. */
TEST_EACH(an_empty_primitive_leaves_its_mesh_on_its_node, 2)
{
    static const char *const primitives[] = {"{'attributes':{'POSITION':0},'indices':1,'mode':5}",
                                             "{'attributes':{'POSITION':0}}"};
    marrow_model *model = load_gltf(
        text_of("'meshes':[{'primitives':[%s,%s]}],'nodes':[{'mesh':0,'translation':[100,0,0]}]",
                primitives[_i], primitives[!_i]),
        (const char *[]){TRIANGLE, "uSCALAR 0 0 1", NULL});
    assert_bounds(pose_of(model), 100, 0, 0, 101, 1, 0);
    assert_bounds(pose_of(converted(pose_of(model), NULL, "out.glb")), 100, 0, 0, 101, 1, 0);
}

#define FACING_Z "VEC3 0 0 1  0 0 1  0 0 1"
#define WITH_TANGENTS "{'attributes':{'POSITION':0,'NORMAL':1,'TANGENT':2}}"

static vec4s first_tangent(const marrow_model *model)
{
    return mr_vertex_value(model->shapes->vertices, MR_TANGENT, 0);
}

/* Two primitives are joined as they are read. */
TEST_EACH(a_left_handed_tangent_is_kept_or_warned_of, 2)
{
    marrow_model *model =
        load_gltf(text_of("'meshes':[{'primitives':[" WITH_TANGENTS "%s]}],'nodes':[{'mesh':0}]",
                          _i ? "," WITH_TANGENTS : ""),
                  (const char *[]){TRIANGLE, FACING_Z, "VEC4 1 0 0 -1  1 0 0 -1  1 0 0 -1", NULL});
    vec4s tangent = first_tangent(converted(pose_of(model), NULL, "out.glb"));
    ck_assert(glms_vec4_eqv(tangent, (vec4s){{1, 0, 0, -1}}));
    assert_no_messages();
    const mr_vertices *fitted = converted(pose_of(model), NULL, "out.cmdl")->shapes->vertices;
    ck_assert_int_eq(fitted->attributes[MR_TANGENT].components, 3);
    ck_assert(find_message("dropped-handedness"));
}

/* The picture's top lies towards +Y, and its right towards +X or, mirrored, towards -X. */
TEST_EACH(a_tangent_that_is_worked_out_has_the_hand_of_its_uvs, 2)
{
    marrow_image_save(context, &(marrow_image){1, 1, (uint32_t[]){0xFFFF8080}}, "bumps.png");
    marrow_model *model = load_gltf(
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},"
        "'material':0}]}],'nodes':[{'mesh':0}],'materials':[{'normalTexture':{'index':0}}],"
        "'textures':[{'source':0}],'images':[{'uri':'bumps.png'}]",
        (const char *[]){TRIANGLE, FACING_Z, _i ? "VEC2 1 1  0 1  1 0" : "VEC2 0 1  1 1  0 0",
                         NULL});
    float side = _i ? -1 : 1;
    ck_assert(glms_vec4_eqv(first_tangent(converted(pose_of(model), NULL, "out.glb")),
                            (vec4s){{side, 0, 0, side}}));
}

static const char *const broken[][2] = {
    {ONE_MESH ",'extensionsRequired':['ACME_geometry']", "ACME_geometry"},
    {"'nodes':[{'mesh':3}]", "/nodes/0/mesh"},
    {"'nodes':[{'children':[1]},{'children':[0]}]", "its own ancestor"},
    {"'nodes':[{'translation':[1,'x',3]}]", "/nodes/0/translation"},
    {"'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],'nodes':[{'mesh':0}]",
     "/meshes/0/primitives/0"},
    {"'meshes':[{'primitives':[{'attributes':{'POSITION':1}}]}],'nodes':[{'mesh':0}]", "POSITION"},
};

TEST_EACH(a_broken_gltf_is_refused_at_its_place, MR_COUNT(broken))
{
    write_gltf("in.gltf", broken[_i][0], (const char *[]){TRIANGLE, "uSCALAR 0 1 9", NULL});
    outcome result = run("marrow convert in.gltf -o out.cmdl");
    ck_assert(result.status == 1 && !exists("out.cmdl"));
    assert_contains(result.err, broken[_i][1]);
}

TEST_EACH(a_damaged_glb_loads_or_is_refused, 8)
{
    converted(pose_of(load(source_path("samples/octopus.cmdl"))), NULL, "whole.glb");
    seed_random(_i);
    for (int round = 0; round < 20; round++) {
        size_t size = 0;
        char *file = read_file("whole.glb", &size);
        uint32_t json_size = 0;
        memcpy(&json_size, file + 12, sizeof json_size);
        for (int changes = 0; changes < 3;) {
            char *byte = file + random_below((int)json_size);
            if (mr_is_digit(*byte)) {
                *byte = (char)('0' + random_below(10));
                changes++;
            }
        }
        write_bytes("in.glb", file, round ? size : (size_t)random_below((int)size));
        outcome result = run("marrow convert in.glb -o out/model.%s --texture-format RGB565",
                             round % 2 ? "cmdl" : "glb");
        ck_assert_msg(result.status == 0 || (result.status == 1 && strstr(result.err, "error: ")),
                      "%d: %.1000s", result.status, result.err);
    }
}

static void assert_drawn_red(const marrow_pose *pose, int x, int y)
{
    marrow_view *view = new_stage().view;
    marrow_view_set_exposure(view, 0.6); /* below where the tone map pales a colour */
    marrow_image picture = draw_pose(pose, view);
    ck_assert(mr_channel(pixel_at(&picture, x, y), 0) > 128 &&
              mr_channel(pixel_at(&picture, x, y), 1) < 20);
}

TEST(an_obj_has_its_material_and_its_scale)
{
    write_text("my paint.mtl", "newmtl red\nKd 1 0 0\n");
    write_text("in.obj",
               "mtllib my paint.mtl\nv 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nusemtl red\nf 1 2 3 4\n");
    ck_assert_int_eq(run("marrow convert in.obj --scale 3 -o out.cmdl").status, 0);
    marrow_pose *pose = pose_of(load("out.cmdl"));
    assert_bounds(pose, 0, 0, 0, 3, 6, 0);
    assert_drawn_red(pose, 6, 2);
}

TEST(a_byte_order_mark_costs_an_obj_and_its_library_no_line)
{
    write_text("paint.mtl", "\xEF\xBB\xBFnewmtl red\nKd 1 0 0\n");
    write_text(
        "in.obj",
        "\xEF\xBB\xBFv 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 9\nmtllib paint.mtl\nusemtl red\nf 1 2 3\n");
    marrow_pose *pose = pose_of(load("in.obj"));
    assert_bounds(pose, 0, 0, 0, 1, 1, 0);
    assert_drawn_red(pose, 4, 3);
}

TEST(an_obj_reads_no_library_outside_its_folder)
{
    write_text("outside.mtl", "newmtl red\nKd 1 0 0\n");
    run("mkdir in");
    write_text("in/model.obj",
               "mtllib ../outside.mtl\nv 0 0 0\nv 1 0 0\nv 1 2 0\nusemtl red\nf 1 2 3\n");
    load("in/model.obj");
    assert_contains(all_messages(), "\"outside.mtl\" was not found");
}

/* The triangle faces +Z, and its last corner follows a second joint, wholly or in part. That joint
 * is moved, turned and stretched. In the last case the skin's bind pose cannot be the skeleton's.
 */
TEST_EACH(normals_that_are_added_to_a_skin_agree_with_its_faces, 3)
{
    marrow_model *model = load_gltf(
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]"
        "}],'skins':[{'joints':[1,2],'inverseBindMatrices':3}],'nodes':[{'mesh':0,'skin':0}"
        ",{'children':[2]},{'translation':[0,0,5],'rotation':[0.7071068,0,0,0.7071068],"
        "'scale':[1,2,4]}]",
        (const char *[]){TRIANGLE, "uVEC4 0 0 0 0  0 0 0 0  1 0 0 0",
                         _i ? "VEC4 1 0 0 0  1 0 0 0  .5 .5 0 0" : "VEC4 1 0 0 0  1 0 0 0  1 0 0 0",
                         text_of("MAT4 1 0 0 0  0 1 0 0  0 0 1 0  0 0 0 1   "
                                 "1 0 0 0  %d %d -.25 0  0 .5 0 0  0 -2.5 0 1",
                                 _i / 2, _i / 2),
                         NULL});
    converted(pose_of(converted(pose_of(model), NULL, "out.cmdl")), NULL, "out.obj");
    const mr_vertices *posed = load("out.obj")->shapes->vertices;
    vec3s first = mr_vertex_position(posed, 0),
          face = glms_vec3_normalize(
              glms_vec3_cross(glms_vec3_sub(mr_vertex_position(posed, 1), first),
                              glms_vec3_sub(mr_vertex_position(posed, 2), first)));
    for (uint32_t at = 0; at < 3; at++)
        ck_assert_float_gt(glms_vec3_dot(glms_vec3(mr_vertex_value(posed, MR_NORMAL, at)), face),
                           0.9999F);
}
