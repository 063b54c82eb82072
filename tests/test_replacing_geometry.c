/* --replace-model puts a file's geometry on a console model, and keeps all else. */
#include "image/picture.h"
#include "support.h"

#define ARM source_path("tests/fixtures/mods/arm.cgfx")
#define BLENDERS_ARM source_path("tests/fixtures/mods/arm-blender.glb")
#define QUAD "0 0 0  1.5 0 0  1.5 1 0  0 0 0  1.5 1 0  0 1 0"
#define TOP "0 1 0  1.5 1 0  0 2 0"
#define POST "{'name':'post','children':[1]}"
#define LANTERN "{'name':'lantern','translation':[0,2,0],'mesh':0}"

static marrow_model *grafted(marrow_model *model, const char *path)
{
    ck_assert_msg(marrow_model_replace_geometry(context, model, path) == MARROW_OK, "%.2000s",
                  all_messages());
    return model;
}

static void assert_said(const char *text)
{
    assert_contains(all_messages(), text);
}

static const mr_shape *shape_of(const marrow_model *model, int mesh)
{
    return &model->shapes[model->meshes[mesh].shape];
}

/* The lamp as a modelling program might have it. Its first mesh has both of its parts. */
static const char *lamp_with(const char *nodes, const char *quad, const char *top,
                             const char *second_material)
{
    write_gltf("edited.gltf",
               text_of("'nodes':[%s],'materials':[{'name':'brass.001'},{'name':'%s'}],'meshes':[{"
                       "'primitives':[{'attributes':{'POSITION':0},'material':0},"
                       "{'attributes':{'POSITION':1},'material':1}]}]",
                       nodes, second_material),
               (const char *[]){text_of("VEC3 %s", quad), text_of("VEC3 %s", top), NULL});
    return "edited.gltf";
}

/* ---- Units, axes and edits ---- */

TEST_EACH(other_units_and_axes_are_undone, 4)
{
    static const char *const roots[] = {
        "", ",'scale':[100,100,100]",
        ",'rotation':[0.70710678,0,0,0.70710678],'scale':[0.01,0.01,0.01]",
        ",'scale':[7,7,7],'translation':[3,0,1]"};
    const char *nodes =
        text_of(POST "," LANTERN ",{'name':'Armature','children':[0]%s}", roots[_i]);
    const marrow_model *model = grafted(load_text(lamp()), lamp_with(nodes, QUAD, TOP, "glass"));
    assert_said("matched 2 of 2 bones and 2 of 2 materials (meshes: 2 unchanged");
    ck_assert_int_eq(find_message("placed-geometry") != NULL, _i > 0);
    ck_assert_int_eq(model->bone_count, 2);
    assert_bounds(pose_of(model), 0, 2, 0, 1.5F, 4, 0);
}

TEST_EACH(a_scaled_or_moved_object_is_an_edit, 3)
{
    static const struct {
        const char *placement;
        float low, width, high;
    } edits[] = {{"'translation':[0,2,0],'scale':[2,2,2]", 2, 3, 6},
                 {"'translation':[0,2,0],'scale':[10,10,10]", 2, 15, 22},
                 {"'translation':[0,4,0]", 4, 1.5F, 6}};
    const char *nodes = text_of(POST ",{'name':'lantern','mesh':0,%s}", edits[_i].placement);
    const marrow_model *model = grafted(load_text(lamp()), lamp_with(nodes, QUAD, TOP, "glass"));
    ck_assert(!find_message("placed-geometry"));
    assert_bounds(pose_of(model), 0, edits[_i].low, 0, edits[_i].width, edits[_i].high, 0);
    assert_near(model->bones[1].rest.translate, 0, 2, 0);
}

TEST_EACH(a_changed_mesh_keeps_its_place_and_its_number_format, 2)
{
    /* Steps of 1/1024 in 16 bits reach 32. */
    const float peak = _i ? 50 : 3;
    grafted(load_text(lamp()), lamp_with(POST "," LANTERN, QUAD, TOP, "glass"));
    const marrow_model *model =
        converted(pose_of(grafted(load_text(lamp()),
                                  lamp_with(POST "," LANTERN, QUAD,
                                            text_of("0 1 0  1.5 1 0  0 %g 0", peak), "glass"))),
                  NULL, "mod.cmdl");
    const mr_attribute *positions = &shape_of(model, 1)->vertices->attributes[MR_POSITION];
    ck_assert_int_eq(positions->storage, MR_STORE_SHORT);
    ck_assert_int_eq(positions->scale == 1.0F / 1024, _i == 0);
    ck_assert_float_eq_tol(bounds_of(pose_of(model)).max.y, 2 + peak, 1e-3F);
    ck_assert_str_eq(model->meshes[1].node_name, "top");
    ck_assert_int_eq(shape_of(model, 1)->sets->skinning, MR_SKIN_NONE);
    ck_assert_int_eq(shape_of(model, 0)->vertices->count, 4);
}

TEST_EACH(an_object_exported_in_a_clips_frame_goes_back_to_rest, 3)
{
    const char *members =
        "'nodes':[" POST
        ",{'name':'lantern','translation':[%s],'mesh':0}],'materials':[{'name':'m'}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],'animations':[{"
        "'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}],"
        "'samplers':[{'input':1,'output':2}]}]";
    marrow_model *model = converted(
        pose_of(load_gltf(replaced(members, "%s", "0,2,0"),
                          (const char *[]){"VEC3 " TOP, "SCALAR 0 1", "VEC3 1 2 0 5 2 0", NULL})),
        NULL, "a.cgfx");
    /* With its top raised by 1, and half way through the clip, or after 1/24 s, or after 1/60 s. */
    const char *place = (const char *[]){"3,2,0", "1.166667,2,0", "1.066667,2,0"}[_i];
    write_gltf(
        "edited.gltf", replaced(members, "%s", place),
        (const char *[]){"VEC3 0 1 0 1.5 1 0 0 3 0", "SCALAR 0 1", "VEC3 1 2 0 5 2 0", NULL});
    assert_bounds(pose_of(grafted(model, "edited.gltf")), 0, 3, 0, 1.5F, 5, 0);
}

/* Blender stays on the last frame, where the console's clip has begun again. Its COLLADA and FBX
 * give each object's axes a quarter turn, so that a half turn looks like the other quarter. */
TEST(an_object_exported_at_a_clips_end_goes_back_to_rest)
{
    const char *members =
        "'nodes':[{'name':'post','children':[1]%s},{'name':'lantern','mesh':0%s}],"
        "'materials':[{'name':'m'}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},"
        "'material':0}]}],'animations':[{'channels':[{'sampler':0,'target':{'node':1,"
        "'path':'rotation'}}],'samplers':[{'input':1,'output':2}]}]";
    const char *lists[] = {"VEC3 " TOP, "SCALAR 0 0.9", "VEC4 0 0 0 1  1 0 0 0", NULL};
    marrow_model *model = converted(
        pose_of(load_gltf(replaced(replaced(members, "%s", ""), "%s", ""), lists)), NULL, "a.cgfx");
    lists[0] = "VEC3 0 0 1  1.5 0 1  0 0 2";
    write_gltf("edited.gltf",
               replaced(replaced(members, "%s", ",'rotation':[-0.70710678,0,0,0.70710678]"), "%s",
                        ",'rotation':[1,0,0,0]"),
               lists);
    assert_bounds(pose_of(grafted(model, "edited.gltf")), 0, 1, 0, 1.5F, 2, 0);
    assert_said("1 unchanged");
}

TEST(a_wrappers_scale_is_undone_without_bones_to_tell_it)
{
    write_flag("flag.cgfx", PURE_BLUE);
    marrow_model *model = load("flag.cgfx");
    converted(pose_of(model), NULL, "flag.gltf");
    json_t *gltf = json_load_file("flag.gltf", 0, NULL), *nodes = json_object_get(gltf, "nodes"),
           *roots = json_object_get(json_array_get(json_object_get(gltf, "scenes"), 0), "nodes");
    json_array_append_new(nodes, json_pack("{ss so s[iii]}", "name", "Empty", "children",
                                           json_deep_copy(roots), "scale", 3, 3, 3));
    json_array_clear(roots);
    json_array_append_new(roots, json_integer((json_int_t)json_array_size(nodes) - 1));
    json_dump_file(gltf, "flag.gltf", 0);
    json_decref(gltf);
    grafted(model, "flag.gltf");
    assert_said("scaled by 0.3333");
    assert_said("1 unchanged");
}

TEST(an_object_that_was_separated_stays_on_its_bone)
{
    const char *nodes = "{'name':'post','children':[1,2]},{'name':'lantern','translation':[0,2,0]},"
                        "{'name':'lantern.001','translation':[0,2,0],'mesh':0}";
    grafted(load_text(lamp()), lamp_with(nodes, QUAD, TOP, "glass"));
    assert_said("2 unchanged");
    const marrow_model *model = grafted(
        load_text(lamp()), lamp_with(replaced(nodes, "lantern.001", "bulb"), QUAD, TOP, "glass"));
    ck_assert(find_message("changed-bone"));
    ck_assert_int_eq(*shape_of(model, 1)->sets->bones, 0);
}

/* Blender's first scene has a "Cube" and a "Material", so each of those names moves up by one. */
TEST(names_that_blender_has_renumbered_are_told_apart)
{
    static const char *const names[][2] = {{"post", "Cube"},
                                           {"lantern", "Cube.001"},
                                           {"brass", "Material"},
                                           {"glass", "Material.001"}};
    const char *text = lamp();
    for (int at = 0; at < MR_COUNT(names); at++)
        while (strstr(text, names[at][0]))
            text = replaced(text, names[at][0], names[at][1]);
    lamp_with(
        "{'name':'Cube.001','children':[1]},{'name':'Cube.002','translation':[0,2,0],'mesh':0}",
        QUAD, TOP, "Material.002");
    write_text("edited.gltf", replaced(read_file("edited.gltf", NULL), "brass", "Material"));
    grafted(load_text(text), "edited.gltf");
    assert_said("matched 2 of 2 bones and 2 of 2 materials (meshes: 2 unchanged");
    assert_said("\"Cube.001\", \"Cube.002\" are taken for the model's \"Cube\", \"Cube.001\"");
}

/* ---- Materials and meshes ---- */

TEST(a_new_material_is_added_and_an_idle_one_is_named)
{
    const marrow_model *model =
        grafted(load_text(lamp()), lamp_with(POST "," LANTERN, QUAD, TOP, "paper"));
    assert_said("added material \"paper\", left material \"glass\" without a mesh");
    ck_assert(model->material_count == 3 && model->mesh_count == 2 && model->shape_count == 2);
    ck_assert_str_eq(model->materials[model->meshes[1].material].name, "paper");
    ck_assert_int_eq(*shape_of(model, 1)->sets->bones, 1);
    assert_bounds(pose_of(model), 0, 2, 0, 1.5F, 4, 0);
}

TEST_EACH(a_new_material_brings_its_texture, 2)
{
    const char *extension = _i ? "cmdl" : "cgfx";
    write_flag("flag.glb", PURE_BLUE);
    converted(pose_of(load_text(lamp())), NULL, text_of("lamp.%s", extension));
    assert_runs(
        run("marrow convert lamp.%s --replace-model flag.glb -o mod.%s", extension, extension));
    const marrow_model *model = load(text_of("mod.%s", extension));
    ck_assert(model->mesh_count == 1 && model->meshes->material == 2);
    ck_assert_int_eq(model->materials[2].mappers->texture.index, 0);
    assert_color_near(color_of_flag(text_of("mod.%s", extension)), 0, 0, 255, 255, 2);
}

TEST_EACH(another_picture_on_an_old_material_is_warned_of, 2)
{
    write_flag("flag.cgfx", PURE_BLUE);
    write_flag("edited.glb", _i ? PURE_RED : PURE_BLUE);
    converted(pose_of(grafted(load("flag.cgfx"), "edited.glb")), NULL, "mod.cgfx");
    ck_assert_int_eq(find_message("kept-textures") != NULL, _i);
    assert_color_near(color_of_flag("mod.cgfx"), 0, 0, 255, 255, 2);
}

/* A colour is added to its texture, which an export must fold into a copy. */
static marrow_model *dyed_flag(uint32_t cloth, mr_color dye)
{
    write_flag("flag.cgfx", cloth);
    marrow_model *model = load("flag.cgfx");
    mr_material *material = model->materials;
    material->colors[material->stages->constant] = dye;
    material->stages->rgb =
        mr_combining(MR_COMBINE_ADD, MR_SOURCE_CONSTANT, MR_SOURCE_TEXTURE0, MR_SOURCE_CONSTANT);
    return model;
}

TEST_EACH(a_repainted_copy_with_stages_folded_in_is_warned_of, 6)
{
    const char *path = (const char *[]){"a.glb", "a.dae", "a.obj"}[_i / 2];
    const mr_color dye = {0, 0.5F, 0, 1};
    converted(pose_of(dyed_flag(_i % 2 ? PURE_RED : PURE_BLUE, dye)), NULL, path);
    grafted(dyed_flag(PURE_BLUE, dye), path);
    ck_assert_int_eq(find_message("kept-textures") != NULL, _i % 2);
    ck_assert(!find_message("kept-colors"));
}

TEST_EACH(another_colour_on_an_old_material_is_warned_of, 6)
{
    const char *path = (const char *[]){"a.glb", "a.dae", "a.obj"}[_i / 2];
    marrow_model *edited = load_text(lamp());
    if (_i % 2)
        edited->materials->colors[MR_COLOR_DIFFUSE] = (mr_color){0, 0, 1, 1};
    converted(pose_of(edited), NULL, path);
    grafted(load_text(lamp()), path);
    ck_assert_int_eq(find_message("kept-colors") != NULL, _i % 2);
    if (_i % 2)
        assert_said("for material \"brass\", the file has another colour");
}

TEST(the_warning_of_a_picture_is_true_when_its_texture_is_replaced_too)
{
    write_flag("flag.cgfx", PURE_BLUE);
    write_flag("edited.glb", PURE_RED);
    assert_runs(run(
        "marrow convert edited.glb -o art/ && marrow convert flag.cgfx --replace-model edited.glb "
        "--replace-texture cloth=art/cloth.png -o mod.cgfx 2>said"));
    assert_contains(read_file("said", NULL),
                    "arrives only if you rename the material, or replace its texture");
    assert_color_near(color_of_flag("mod.cgfx"), 255, 0, 0, 255, 2);
}

TEST(a_hidden_mesh_that_the_file_lacks_is_kept)
{
    marrow_model *model =
        load_text(replaced(lamp(), "<Mesh MeshNodeName", "<Mesh IsVisible=\"false\" MeshNodeName"));
    grafted(model, lamp_with(POST "," LANTERN, QUAD, TOP, "brass"));
    ck_assert(find_message("kept-meshes") && model->mesh_count == 2 && !model->meshes[1].visible);
    ck_assert_uint_eq(mr_count_triangles(shape_of(model, 0)->sets), 3);
    ck_assert_int_eq(shape_of(model, 0)->vertices->count, 5);
}

TEST(a_removed_mesh_holds_its_number_for_a_clip)
{
    marrow_model *model = load_text(lamp());
    mr_clip_channel channel = {{MR_ANIMATES_MESH_VISIBILITY, 1, 1, 0, ""}};
    model->clips = &(mr_clip){"blink", .channels = &channel, .channel_count = 1};
    model->clip_count = 1;
    write_text("top.obj", "usemtl glass\nv 0 3 0\nv 1.5 3 0\nv 0 4 0\nf 1 2 3\n");
    grafted(model, "top.obj");
    ck_assert(model->mesh_count == 2 && shape_of(model, 0)->vertices->count == 1);
    ck_assert_str_eq(model->meshes[model->clips->channels->target.item].node_name, "top");
}

TEST_EACH(a_new_material_on_a_mesh_that_a_clip_switches_is_warned_of, 2)
{
    marrow_model *model = load_text(lamp());
    mr_clip_channel channel = {{MR_ANIMATES_MESH_VISIBILITY, _i, _i, 0, ""}};
    model->clips = &(mr_clip){"blink", .channels = &channel, .channel_count = 1};
    model->clip_count = 1;
    grafted(model, lamp_with(POST "," LANTERN, QUAD, TOP, "paper"));
    ck_assert_int_eq(find_message("unswitched-faces") != NULL, _i);
}

TEST(each_of_several_models_takes_its_own_geometry)
{
    const char *text = lamp(), *start = strstr(text, "<SkeletalModel"),
               *end = strstr(text, "</Models>");
    const char *second = replaced(
        replaced(text_of("%.*s</Models>", (int)(end - start), start), "\"lamp\"", "\"other\""),
        "<Translate X=\"0\"", "<Translate X=\"10\"");
    marrow_model *model =
        converted(pose_of(load_text(replaced(text, "</Models>", second))), NULL, "two.cgfx");
    converted(pose_of(model), NULL, "two.gltf");
    write_text("two.gltf", replaced(read_file("two.gltf", NULL), "\"glass\"", "\"paper\""));
    grafted(model, "two.gltf");
    assert_said("matched 4 of 4 bones and 3 of 4 materials");
    for (int turn = 0; turn < 2;
         turn++, model = converted(pose_of(model), NULL, text_of("%d.cgfx", turn))) {
        ck_assert(model->submodels[0].materials.count == 3 &&
                  model->submodels[1].materials.first == 3);
        for (int mesh = 0; mesh < 4; mesh++)
            ck_assert_int_eq(model->meshes[mesh].material, ((int[]){0, 2, 3, 4})[mesh]);
        assert_bounds(pose_of(model), 0, 2, 0, 11.5F, 4, 0);
    }
}

/* ---- What an export leaves out ---- */

static char *lamp_with_stream(const char *stream)
{
    return replaced(lamp(), "</VertexAttributes>", text_of("%s</VertexAttributes>", stream));
}

#define USER_STREAM                                                                                \
    "<Vector1VertexStreamCtr Usage=\"UserAttribute0\" VertexSize=\"4\" Scale=\"1\" "               \
    "QuantizedMode=\"Ubyte\">10 20 30 40</Vector1VertexStreamCtr>"

static float user_value_at(const marrow_model *model, float x, float y)
{
    const mr_vertices *vertices = shape_of(model, 0)->vertices;
    for (uint32_t at = 0; at < (uint32_t)vertices->count; at++)
        if (glms_vec3_distance(mr_vertex_position(vertices, at), mr_vec3(x, y, 0)) < 1e-4F)
            return mr_vertex_value(vertices, MR_USER0, at).x;
    return -1;
}

TEST(moved_faces_keep_the_attributes_that_the_file_lacks)
{
    const marrow_model *model = grafted(
        load_text(lamp_with_stream(USER_STREAM)),
        lamp_with(POST "," LANTERN, "5 0 0  6 0 0  6 1 0  5 0 0  6 1 0  5 1 0", TOP, "glass"));
    ck_assert(user_value_at(model, 5, 0) == 10 && user_value_at(model, 5, 1) == 40);
    ck_assert(!find_message("guessed-attributes"));
}

TEST(a_new_vertex_takes_the_nearest_ones_attributes_with_a_warning)
{
    const marrow_model *model =
        grafted(load_text(lamp_with_stream(USER_STREAM)),
                lamp_with(POST "," LANTERN, QUAD " 1.5 0 0  3 0.9 0  1.5 1 0", TOP, "glass"));
    ck_assert(user_value_at(model, 1.5F, 0) == 20 && user_value_at(model, 3, 0.9F) == 30);
    ck_assert_int_eq(shape_of(model, 0)->vertices->count, 5);
    ck_assert(find_message("guessed-attributes"));
}

TEST_EACH(faces_that_lay_back_to_back_do_so_again, 2)
{
    marrow_model *model = load_text(replaced(lamp(), "Size=\"3\">2 0 1", "Size=\"6\">2 0 1 2 1 0"));
    grafted(model, lamp_with(POST "," LANTERN, QUAD, _i ? "0 1 0  1.5 1 0  0 3 0" : TOP, "glass"));
    const mr_shape *shape = shape_of(model, 1);
    ck_assert_uint_eq(mr_count_triangles(shape->sets), 2);
    float facing = 0;
    for (mr_triangle_walk walk = {.set = shape->sets}; mr_next_triangle(&walk);) {
        const vec3s a = mr_vertex_position(shape->vertices, walk.corners[0]);
        facing +=
            glms_vec3_cross(glms_vec3_sub(mr_vertex_position(shape->vertices, walk.corners[1]), a),
                            glms_vec3_sub(mr_vertex_position(shape->vertices, walk.corners[2]), a))
                .z;
    }
    ck_assert_float_eq_tol(facing, 0, 1e-4F);
    assert_bounds(pose_of(model), 0, 2, 0, 1.5F, (float)(4 + _i), 0);
}

TEST_EACH(a_baked_texture_matrix_is_taken_out_again, 3)
{
    write_flag("flag.cgfx", PURE_BLUE);
    marrow_model *model = load("flag.cgfx");
    mr_coordinator *placement = model->materials->coordinators;
    placement->scale[0] = 2;
    placement->translate[1] = 0.25F;
    const mr_vertices *before = shape_of(model, 0)->vertices;
    const char *path = (const char *[]){"a.glb", "a.dae", "a.obj"}[_i];
    marrow_model *edited = converted(pose_of(model), NULL, path);
    ck_assert_int_eq(marrow_model_resize(context, edited, 1.5), MARROW_OK);
    path = text_of("edited%s", path);
    converted(pose_of(edited), NULL, path);
    const mr_vertices *after = shape_of(grafted(model, path), 0)->vertices;
    assert_said("1 changed");
    for (uint32_t at = 0; at < 3; at++) {
        const vec4s uv = mr_vertex_value(before, MR_UV0, at);
        assert_near(glms_vec3(mr_vertex_value(after, MR_UV0, at)), uv.x, uv.y, 0);
    }
}

/* The first unit's matrix is not that of the picture which an export shows, since only the second
 * unit is drawn. The file has no face of the original's, and in the second case none of its UVs. */
TEST_EACH(new_faces_are_mapped_as_the_export_showed_them, 2)
{
    write_flag("flag.cgfx", PURE_BLUE);
    marrow_model *model = load("flag.cgfx");
    mr_material *dye = model->materials;
    dye->mapper_count = dye->coordinator_count = 2;
    dye->mappers[1] = dye->mappers[0];
    dye->coordinators[1] = dye->coordinators[0];
    dye->coordinators[0].scale[0] = 8;
    dye->coordinators[1].scale[0] = 2;
    dye->stages->rgb = dye->stages->alpha = mr_combining(MR_COMBINE_REPLACE, MR_SOURCE_TEXTURE1,
                                                         MR_SOURCE_TEXTURE1, MR_SOURCE_TEXTURE1);
    converted(pose_of(model), NULL, "flag.obj");
    write_text("new.obj",
               text_of("mtllib flag.mtl\nusemtl dye\nv 0 0 0\nv 2 0 0\nv 0 2 0\nv 2 2 0\n"
                       "vt %s\nvt 0.5 0.3\nf 1/1 2/2 3/2\nf 2/2 4/2 3/2\n",
                       _i ? "1.5 0.25" : "2 0"));
    const mr_vertices *vertices = shape_of(grafted(model, "new.obj"), 0)->vertices;
    assert_near(glms_vec3(mr_vertex_value(vertices, MR_UV0, 0)), _i ? 0.75F : 1, _i ? 0.25F : 0, 0);
    assert_near(glms_vec3(mr_vertex_value(vertices, MR_UV0, 1)), 0.25F, 0.3F, 0);
}

TEST(the_uvs_of_a_baked_export_are_not_taken)
{
    write_flag("flag.cgfx", PURE_BLUE);
    marrow_model *model = load("flag.cgfx");
    const vec4s uv = mr_vertex_value(shape_of(model, 0)->vertices, MR_UV0, 1);
    /* As an atlas would, it has another picture, and each corner lies elsewhere in that. */
    assert_runs(
        run("marrow render flag.cgfx --size 8 -o other.png && "
            "marrow convert flag.cgfx --replace-texture cloth=other.png --bake -o baked.obj"));
    char *text = read_file("baked.obj", NULL);
    while (strstr(text, "\nvt "))
        text = replaced(text, "\nvt ", "\nvt\t0.3 0.7\n# ");
    write_text("baked.obj", text);
    grafted(model, "baked.obj");
    assert_near(glms_vec3(mr_vertex_value(shape_of(model, 0)->vertices, MR_UV0, 1)), uv.x, uv.y, 0);
    ck_assert(find_message("baked-geometry"));
}

/* The lamp's quad is red, green, blue and black. The file has it and, in the same object, the top
 * in a new material. */
static const marrow_model *repainted_lamp(int version, const char *quad, const char *top)
{
    marrow_model *model = load_text(lamp_with_stream(
        "<Vector3VertexStreamCtr Usage=\"Color\" VertexSize=\"4\" Scale=\"1\" "
        "QuantizedMode=\"Float\">1 0 0 0 1 0 0 0 1 0 0 0</Vector3VertexStreamCtr>"));
    write_gltf("a.gltf",
               "'nodes':[" POST "," LANTERN "],'materials':[{'name':'brass'},{'name':'paper'}],"
               "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'COLOR_0':1},'material':0},"
               "{'attributes':{'POSITION':2,'COLOR_0':3},'material':1}]}]",
               (const char *[]){text_of("VEC3 %s", QUAD), text_of("VEC3 %s", quad),
                                "VEC3 5 0 0  6 0 0  5 1 0", text_of("VEC3 %s", top), NULL});
    write_text("a.gltf",
               replaced(read_file("a.gltf", NULL), "\"version\"",
                        text_of("\"generator\":\"Khronos glTF Blender I/O v3.%d.50\",\"version\"",
                                version)));
    return grafted(model, "a.gltf");
}

static vec3s first_color(const marrow_model *model, int mesh)
{
    return glms_vec3(mr_vertex_value(shape_of(model, mesh)->vertices, MR_VERTEX_COLOR, 0));
}

#define SHUFFLED "0 1 0  0 0 1  1 0 0  0 1 0  1 0 0  0 0 1"

TEST_EACH(colours_that_blender_has_shuffled_are_not_taken, 2)
{
    /* The second has a colour that cutting a face has mixed. */
    const marrow_model *model =
        repainted_lamp(4, SHUFFLED, _i ? "1 0 0  0.5 0.5 0  1 0 0" : "1 0 0  0 1 0  1 0 0");
    assert_near(first_color(model, 0), 1, 0, 0);
    assert_near(first_color(model, 1), 1, 1, 1);
    assert_said("\"brass\", the model's own vertex colours are kept");
    assert_said("\"paper\", the vertex colours are left out");
}

TEST_EACH(painted_colours_are_taken, 2)
{
    const marrow_model *model =
        _i ? repainted_lamp(4, "0 1 0  1 1 0  0 0 1  0 1 0  0 0 1  0 0 0", "1 0 0  1 0 0  1 0 0")
           : repainted_lamp(5, SHUFFLED, "1 0 0  1 0 0  1 0 0");
    assert_near(first_color(model, 0), 0, 1, 0);
    assert_near(first_color(model, 1), 1, 0, 0);
    ck_assert_int_eq(find_message("shuffled-colors") != NULL, _i);
}

/* ---- Skins ---- */

TEST(clips_survive_blenders_turned_bones)
{
    assert_runs(run("marrow convert '%s' --replace-model '%s' -o mod.cgfx", ARM, BLENDERS_ARM));
    ck_assert_double_le(gap_between(points_of(playing(load("mod.cgfx"), NULL, 0.9)),
                                    points_of(playing(load(ARM), NULL, 0.9))),
                        1e-5);
}

/* A triangle whose last corner, at (4, 1), has those joints and weights. The joints' Y axes point
 * along the arm, as in Blender. The third joint hangs from `parent`, 1 above its origin. */
static const char *arm_with(const char *joints, const char *weights, int parent)
{
    const char *axes = "0 1 0 0 -1 0 0 0 0 0 1 0";
    write_gltf(
        "edited.gltf",
        text_of(
            "'nodes':[{'name':'Armature','children':[1,4%s]},"
            "{'name':'rig:upper','rotation':[0,0,-0.70710678,0.70710678],'children':[2]},"
            "{'name':'rig:lower','translation':[0,2,0]%s},{'name':'claw','translation':[-1,0,0]},"
            "{'name':'skin','mesh':0,'skin':0}],'skins':[{'joints':[1,2,3],"
            "'inverseBindMatrices':3}],'materials':[{'name':'M'}],'meshes':[{'primitives':[{"
            "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'material':0}]}]",
            parent == 0 ? ",3" : "", parent == 2 ? ",'children':[3]" : ""),
        (const char *[]){
            "VEC3 0 0 0  1 0 0  4 1 0", text_of("uVEC4 0 0 0 0  0 0 0 0  %s 0 0", joints),
            text_of("VEC4 1 0 0 0  1 0 0 0  %s 0 0", weights),
            text_of("MAT4 %s 0 0 0 1  %s 0 -2 0 1  %s 1 -2 0 1", axes, axes, axes), NULL});
    return "edited.gltf";
}

TEST(repainted_weights_bend_about_the_models_own_bones)
{
    const marrow_model *model =
        converted(pose_of(grafted(load(ARM), arm_with("0 1", "0.5 0.5", 0))), NULL, "mod.cgfx");
    ck_assert(model->bone_count == 4 && shape_of(model, 0)->sets->skinning == MR_SKIN_SMOOTH);
    ck_assert(find_message("changed-skinning"));
    /* A quarter turn about (2, 0) takes (4, 1) to (1, 2), and it goes half of that way. */
    assert_points(bent(model, "lower", 90), "v 0 0 0\nv 1 0 0\nv 2.5 1.5 0\n", 1e-5);
}

TEST(a_new_bone_goes_after_the_last)
{
    const marrow_model *model =
        converted(pose_of(grafted(load(ARM), arm_with("2 0", "1 0", 2))), NULL, "mod.cgfx");
    assert_said("added bone \"claw\"");
    ck_assert_str_eq(model->bones[4].name, "claw");
    ck_assert_str_eq(model->bones[model->bones[4].parent].name, "lower");
    ck_assert_int_eq(shape_of(model, 0)->sets->skinning, MR_SKIN_RIGID);
    assert_near(point_on(pose_of(model), "claw", 0, 0, 0), 2, 1, 0);
    assert_points(bent(model, "lower", 90), "v 0 0 0\nv 1 0 0\nv 1 2 0\n", 1e-5);
}

TEST(a_weight_on_a_bone_without_a_place_is_an_error_that_changes_nothing)
{
    marrow_model *model = load(ARM);
    const marrow_model before = *model;
    ck_assert_int_eq(marrow_model_replace_geometry(context, model, arm_with("2 0", "1 0", 0)),
                     MARROW_BAD_ARGUMENT);
    assert_contains(find_message("no-such-bone")->text, "\"claw\"");
    ck_assert(model->shapes == before.shapes && model->bone_count == 4 &&
              !model->origin.edit_count);
    write_text("map.txt", "claw root\n");
    marrow_context_set_bone_map(context, "map.txt");
    assert_points(bent(grafted(model, "edited.gltf"), "lower", 90), "v 0 0 0\nv 1 0 0\nv 4 1 0\n",
                  1e-5);
}

TEST(a_file_without_skins_takes_the_models_weights)
{
    marrow_model *model = load(ARM);
    converted(pose_of(model), NULL, "arm.obj");
    grafted(model, "arm.obj");
    assert_said("1 unchanged");
    write_text("new.obj", "usemtl M\nv 0 0 0.1\nv 0.1 0 0\nv 4 1 0\nf 1 2 3\n");
    assert_points(bent(grafted(model, "new.obj"), "lower", 90), "v 0 0 0.1\nv 0.1 0 0\nv 1 2 0\n",
                  1e-5);
    ck_assert(find_message("guessed-weights"));
}

TEST_EACH(a_file_without_bones_is_taken_out_of_its_pose, 2)
{
    marrow_model *model = load(ARM);
    const marrow_model *frozen = converted(playing(model, NULL, 0.5), NULL, "posed.obj");
    const points before = points_of(playing(load(ARM), NULL, 0.9));
    ck_assert_double_ge(gap_between(points_of(pose_of(frozen)), points_of(pose_of(model))), 0.05);
    /* A program makes a posed skin's normals anew, and not as the bones would turn them. */
    if (!_i)
        write_text("posed.obj",
                   replaced(read_file("posed.obj", NULL), "\nvn ", "\nvn 0.6 0 0.8\n# "));
    else /* One more face, between vertices that it has. */
        write_text("posed.obj", text_of("%sf 1 2 -1\n", read_file("posed.obj", NULL)));
    grafted(model, "posed.obj");
    assert_said("at 0.5 s, so that pose is undone");
    assert_said(_i ? "1 changed" : "1 unchanged");
    ck_assert_double_le(gap_between(points_of(playing(model, NULL, 0.9)), before), 1e-5);
}

/* The armature has a quarter turn about Y. Its joint "lower" is at (2, 0, 0), and a triangle hangs
 * from that. With the turn of a clip at frame 0, Blender 3.4 misplaces it. */
static const char *hung_from_arm(int version, const char *hat)
{
    write_gltf(
        "hung.gltf",
        text_of(
            "'nodes':[{'name':'Armature','rotation':[0,0.70710678,0,0.70710678],'children':[1,4]},"
            "{'name':'upper','rotation':[0,-0.70710678,0,0.70710678],'children':[2]},"
            "{'name':'lower','translation':[2,0,0],'children':[3]},{'name':'hat','mesh':1,%s},"
            "{'name':'skin','mesh':0,'skin':0}],'skins':[{'joints':[1,2],'inverseBindMatrices':3}],"
            "'materials':[{'name':'M'}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,"
            "'JOINTS_0':1,'WEIGHTS_0':2},'material':0}]},{'primitives':[{'attributes':{'POSITION':"
            "4},"
            "'material':0}]}],'animations':[{'name':'wave','channels':[{'sampler':0,'target':{'"
            "node':2,"
            "'path':'rotation'}}],'samplers':[{'input':5,'output':6}]}]",
            hat),
        (const char *[]){"VEC3 0 0 0  1 0 0  2 0 1", "uVEC4 0 0 0 0  0 0 0 0  0 1 0 0",
                         "VEC4 1 0 0 0  1 0 0 0  0.5 0.5 0 0",
                         "MAT4 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  1 0 0 0 0 1 0 0 0 0 1 0 -2 0 0 1",
                         "VEC3 0 0 0  1 0 0  0 1 0", "SCALAR 0 1",
                         "VEC4 0 0 0.70710678 0.70710678  0 0 0 1", NULL});
    write_text("hung.gltf",
               replaced(read_file("hung.gltf", NULL), "\"version\"",
                        text_of("\"generator\":\"Khronos glTF Blender I/O v3.%d.50\",\"version\"",
                                version)));
    return "hung.gltf";
}

/* Under its own name, the hat would be a bone of the model's. */
static marrow_model *arm_with_peg(void)
{
    const char *path = hung_from_arm(9, "'translation':[0,0,0]");
    write_text(path, replaced(read_file(path, NULL), "\"hat\"", "\"peg\""));
    return converted(pose_of(load(path)), NULL, "a.cgfx");
}

/* The clip's turn D is a quarter about Z at (2, 0, 0). In the armature's space it is D', a quarter
 * about -X at (0, 0, 2). An object that belongs at W is written at inverse(D') D W, which has this
 * turn, and takes (2, 0, 0) to (2, 2, 2) and (2, 3, 0) to (-1, 2, 2). */
#define MISTURNED "'rotation':[0.5,-0.5,0.5,0.5]"

TEST_EACH(the_child_of_a_posed_bone_goes_where_blender_had_it, 3)
{
    marrow_model *model = arm_with_peg();
    /* Once it stays on its joint, which tells the pose. Then it is raised by 3, in both versions.
     */
    const char *hat =
        (const char *[]){"'translation':[0,2,2]," MISTURNED, "'translation':[-3,2,2]," MISTURNED,
                         "'translation':[0,3,0]"}[_i];
    grafted(model, hung_from_arm(_i < 2 ? 4 : 9, hat));
    assert_bounds(pose_of(model), 0, 0, 0, 3, _i ? 4 : 1, 1);
    ck_assert_int_eq(find_message("guessed-placement") != NULL, _i == 1);
}

TEST_EACH(a_rigid_part_that_has_left_its_joint_is_warned_of, 2)
{
    marrow_model *model = arm_with_peg();
    const int lower = model->bones[*shape_of(model, 0)->sets->bones].parent;
    ck_assert_str_eq(model->bones[lower].name, "lower");
    model->shapes[model->meshes->shape].sets->bones = &lower;
    model->clip_count = 0;
    grafted(model, hung_from_arm(4, _i ? "'translation':[0,2,2]" : "'translation':[0,0,0]"));
    ck_assert_int_eq(find_message("guessed-placement") != NULL, _i);
}

TEST(children_of_bones_are_warned_of_where_no_skin_is_left)
{
    marrow_model *model = arm_with_peg();
    const char *path = hung_from_arm(4, "'translation':[0,0,0]");
    write_text(path, replaced(read_file(path, NULL), "\"skin\":", "\"extras\":"));
    grafted(model, path);
    assert_said("cannot be undone in a file without skins");
}

/* ---- Refusals ---- */

TEST(only_a_console_model_takes_geometry_and_only_from_triangles)
{
    ck_assert_int_eq(marrow_model_replace_geometry(context, load(BLENDERS_ARM), ARM),
                     MARROW_BAD_ARGUMENT);
    assert_said("only a console model's geometry can be replaced");
    ck_assert_int_eq(marrow_model_replace_geometry(context, load(ARM),
                                                   source_path("tests/fixtures/everything.cmat")),
                     MARROW_BAD_ARGUMENT);
    assert_said("has no triangles");
}
