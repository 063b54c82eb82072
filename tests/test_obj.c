/* OBJ and MTL. */
#include "text_formats.h"

#define POINTS "v 0 0 0\nv 2 0 0\nv 0 1 0\n"
#define TRIANGLE POINTS "f 1 2 3\n"
#define MAPPED POINTS "vt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n"

static marrow_model *with_library(const char *text)
{
    write_text("a.mtl", text);
    return load_as("a.obj", "mtllib a.mtl\n" MAPPED);
}

static const mr_pbr *surface_of(const char *statements)
{
    return with_library(text_of("newmtl m\n%s\n", statements))->materials->pbr;
}

TEST_EACH(an_obj_reads_alike_however_it_is_saved, SAVED_FORMS)
{
    marrow_model *model =
        load_saved_form("# C:\\art\\\no flag # it\nv 0 0 0#a\nv +2. 0 0 1\nv 0 \\\n.5 1e0\n"
                        "vt .25\nvn 0 1 0\nf 1/1/1 -2/1/1 \\\n-1/-1/-1\n",
                        _i);
    assert_no_messages();
    ck_assert_str_eq(bone_names(model), "root,flag");
    assert_corner(model, 0, MR_POSITION, 1, 2, 0, 0);
    assert_corner(model, 0, MR_POSITION, 2, 0, 0.5F, 1);
    assert_corner(model, 0, MR_UV0, 2, 0.25F, 0, 0);
    assert_corner(model, 0, MR_NORMAL, 2, 0, 1, 0);
}

/* A block is 65,536 bytes, and each of these puts its end at another place among the line ends. */
TEST_EACH(lines_are_whole_and_counted_across_blocks, 24)
{
    write_text("a.obj", text_of("#%s\r\nv 0 0 \\\r\n3\r\nv 2 0 0\r\nv 0 1 0\r\nf%s\r\nodd\r\n",
                                repeated("-", 65514 + _i), repeated("  1 2 3", _i ? 1 : 30000)));
    assert_bounds(pose_of(load("a.obj")), 0, 0, 0, 2, 1, 3);
    assert_message("unknown-element", 7);
}

TEST(an_obj_is_known_by_its_content_or_else_its_name)
{
    const char *late = text_of("%s" TRIANGLE, repeated("# licence\n", 200));
    assert_bounds(pose_of(load_as("late.OBJ", late)), 0, 0, 0, 2, 1, 0);
    write_text("late.txt", late);
    write_bytes("code.obj", "\x64\x86\x05\0\0\0", 6);
    for (int at = 0; at < 2; at++) {
        ck_assert_int_eq(try_loading(at ? "late.txt" : "code.obj"), MARROW_BAD_INPUT);
        assert_message("unknown-format", 1);
    }
}

TEST(a_concave_face_keeps_its_notch_and_may_come_before_its_vertices)
{
    marrow_model *model =
        load_as("a.obj", "f 3 4 5 6 1 2\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n");
    ck_assert_double_eq(area_of(model, 0), 3);
    for (int at = 0; at < 12; at += 3) {
        vec4s sum = {0};
        for (int corner = 0; corner < 3; corner++)
            sum = glms_vec4_add(sum, corner_value(model, 0, MR_POSITION, at + corner));
        ck_assert(sum.x < 3 || sum.y < 3);
    }
}

TEST(lines_points_and_a_cloud_are_read)
{
    marrow_model *model = load_as("a.obj", POINTS "l 1 2 3\np 3 1\n");
    ck_assert_int_eq(model->shapes[0].sets->streams->topology, MR_LINES);
    ck_assert_int_eq(model->shapes[0].sets->streams->index_count, 4);
    assert_corner(model, 0, MR_POSITION, 2, 2, 0, 0);
    ck_assert_int_eq(model->shapes[1].sets->streams->topology, MR_POINTS);
    assert_corner(model, 1, MR_POSITION, 0, 0, 1, 0);
    assert_corner(load_as("a.obj", "vn 1 0 0\nv 1 2 3\nvn 0 0 1\nv 4 5 6\n"), 0, MR_NORMAL, 1, 0, 0,
                  1);
}

/* Two faces meet at a right angle, with equal angles at their first corner. */
TEST_EACH(faces_are_smooth_within_a_smoothing_group, 3)
{
    static const char *const seconds[] = {"g other", "s 2", "s off"};
    marrow_model *model =
        load_as("a.obj", text_of(POINTS "v 0 0 1\ns 1\nf 1 2 3\n%s\nf 1 3 4\n", seconds[_i]));
    assert_corner(model, 0, MR_NORMAL, 0, _i ? 0 : 0.70710678F, 0, _i ? 1 : 0.70710678F);
}

TEST(an_object_gets_only_the_attributes_that_it_has)
{
    marrow_model *model = load_as(
        "a.obj", "o a\n" TRIANGLE "o b\nvt 1 1\nvn 1 0 0\nv 0 0 1 1 .5 0\nf 1/1/1 2/1 4/1/1\n");
    for (mr_usage usage = MR_NORMAL; usage <= MR_UV0; usage++)
        ck_assert(!mr_has_attribute(model->shapes[0].vertices, usage));
    assert_corner(model, 1, MR_VERTEX_COLOR, 0, 1, 1, 1);
    assert_corner(model, 1, MR_VERTEX_COLOR, 2, 1, 0.5F, 0);
    assert_corner(model, 1, MR_NORMAL, 1, 0, -1, 0);
    assert_rgb(model->materials->pbr->base, 1, 1, 1);
}

TEST_EACH(vertex_colours_come_in_several_forms, 3)
{
    static const char *const forms[] = {"v 0 0 0 1 .2 0 .5\n", "v 0 0 0 255 51 0\n",
                                        "v 0 0 0\n#MRGB 00ff3300\n"};
    marrow_model *model = load_as("a.obj", forms[_i]);
    assert_corner(model, 0, MR_VERTEX_COLOR, 0, 1, 0.2F, 0);
    ck_assert_float_eq(corner_value(model, 0, MR_VERTEX_COLOR, 0).w, _i ? 1 : 0.5F);
    ck_assert_int_eq(model->materials->pbr->alpha_mode, _i ? MR_ALPHA_OPAQUE : MR_ALPHA_BLEND);
}

/* As release 1.0 numbered them. */
TEST(objects_and_groups_become_bones_in_order)
{
    marrow_model *model = load_as(
        "a.obj", TRIANGLE "o a\ng x y\nf 1 2 3\ng z\ng z\ng x y\no b\nf 1 2 3\no a\nf 1 2 3\n");
    ck_assert_str_eq(bone_names(model), "root,defaultobject,a,x y,z,x y_2,b");
    ck_assert_int_eq(model->mesh_count, 4);
    ck_assert_str_eq(model->meshes[1].node_name, "a");
    ck_assert_str_eq(model->meshes[3].node_name, "b");
}

TEST(materials_keep_their_order_and_none_is_invented)
{
    write_text("my paints.mtl", "newmtl Material #25\nnewmtl \"b c\" # quoted\n");
    write_text("more.mtl", "newmtl #ff0000\nKd 1 0 0\n");
    const char *body = "mtllib my paints.mtl \"more.mtl\"\nusemtl idle\nusemtl b c\n" TRIANGLE
                       "usemtl #ff0000\nf 1 2 3\n";
    marrow_model *model = load_as("a.obj", body);
    assert_no_messages();
    ck_assert_str_eq(material_names(model), "Material #25,b c,#ff0000");
    ck_assert_int_eq(model->meshes[1].material, 2);
    ck_assert_str_eq(material_names(load_as("a.obj", text_of("%susemtl\nf 1 2 3\n", body))),
                     "DefaultMaterial,Material #25,b c,#ff0000");
}

TEST(a_library_of_the_models_name_stands_in_for_a_missing_one)
{
    write_text("a.mtl", "newmtl m\nKd 0 1 0\n");
    assert_rgb(load_as("a.obj", "mtllib old.mtl\n" MAPPED)->materials->pbr->base, 0, 1, 0);
    assert_message("missing-library", 1);
}

TEST(a_materials_values_are_kept)
{
    const mr_pbr *phong =
        surface_of("\tKd .5 .25 0 # rust\nKS .5\nNs 25\nKe 0 0 .75\nd .5\nTr .9\nillum 2");
    assert_rgb(phong->base, 0.5F, 0.25F, 0);
    assert_rgb(phong->specular, 0.5F, 0.5F, 0.5F);
    assert_rgb(phong->emission, 0, 0, 0.75F);
    ck_assert(phong->base.a == 0.5F && phong->alpha_mode == MR_ALPHA_BLEND);
    ck_assert(phong->reflectance == MR_PHONG && phong->shininess == 25);
    const mr_pbr *physical = surface_of("Pr .25\nPm .75\nPc 0\nPs 0\naniso 0\nNi 1.45");
    ck_assert(physical->reflectance == MR_PHYSICAL && physical->roughness == 0.25F &&
              physical->metallic == 0.75F);
    ck_assert_float_eq(surface_of("Tr .25")->base.a, 0.75F);
    ck_assert_float_eq(surface_of("Tr 1")->base.a, 1);
    ck_assert_float_eq(surface_of("illum 4\nTf .5 .5 .5")->base.a, 0.5F);
    ck_assert(surface_of("illum 0")->unlit);
    assert_no_messages();
}

/* 1.055 * 0.5 ^ (1 / 2.4) - 0.055 is 0.735357. Its vertex colours are already as displayed. */
TEST(blenders_colours_are_linear)
{
    write_pair("n.png", PURE_BLUE, PURE_BLUE);
    write_text(
        "a.mtl",
        "# Blender 3.4.1 MTL File: 'None'\nnewmtl m\nNs 490\nKa .7 .7 .7\nKd .5 0 1\nKe 0 2 1\n"
        "illum 3\nmap_Bump -bm 1.000000 n.png\n");
    marrow_model *model = load_as("a.obj", "# Blender 3.4.1\nmtllib a.mtl\no a\n" MAPPED
                                           "o b\nv 1 1 0 .5 .5 .5\nf 4 2 3\n");
    const mr_pbr *surface = model->materials[1].pbr;
    assert_rgb(surface->base, 0.735357F, 0, 1);
    assert_rgb(surface->emission, 0, 1, 0.735357F);
    assert_near(mr_vec3(surface->metallic, surface->roughness, surface->emission_strength), 0.7F,
                0.3F, 2);
    ck_assert(surface->maps[MR_NORMAL_MAP].present);
    assert_corner(model, 1, MR_VERTEX_COLOR, 0, 0.5F, 0.5F, 0.5F);
    ck_assert_str_eq(model->materials[model->meshes[1].material].name, "DefaultMaterial");
}

/* An exponent of 30 has the width of a roughness of (2 / 32) ^ (1 / 4). */
TEST(a_phong_highlight_becomes_a_roughness_and_a_tint)
{
    const mr_pbr *phong = surface_of("Ks .5 .25 1\nNs 30");
    ck_assert(phong->roughness == 0.5F && phong->specular_tint[0] == 1 &&
              phong->specular_tint[1] == 0.5F && phong->specular_tint[2] == 2);
    ck_assert(surface_of("Ks 0 0 0\nNs 30")->roughness == 1);
    ck_assert(surface_of("Ks 1 1 1\nNs 30\nillum 1")->roughness == 1);
}

TEST(the_physical_statements_and_their_maps_are_loaded)
{
    write_pair("a.png", PURE_RED, PURE_BLUE);
    write_pair("b.png", PURE_BLUE, PURE_RED);
    const mr_pbr *surface = surface_of("Pc .5\nPcr .25\nPs .75\nPm 0\nmap_Pm -imfchan b a.png\n"
                                       "map_Pr b.png\nnorm -bm 2 a.png\nmap_d b.png");
    assert_no_messages();
    ck_assert(surface->coat == 0.5F && surface->coat_roughness == 0.25F &&
              surface->sheen[1] == 0.75F && surface->normal_scale == 2 && surface->metallic == 1);
    ck_assert_int_eq(surface->maps[MR_METALNESS_MAP].channel, 2);
    ck_assert_int_eq(surface->maps[MR_METALNESS_MAP].mapper.texture.index,
                     surface->maps[MR_NORMAL_MAP].mapper.texture.index);
    ck_assert_int_ne(surface->maps[MR_ROUGHNESS_MAP].mapper.texture.index, MR_NONE);
    assert_runs(run("marrow convert a.obj -o out/a.glb && marrow diff a.obj out/a.glb"));
}

TEST(a_missing_map_of_metalness_makes_no_metal)
{
    ck_assert(surface_of("map_Pm gone.png")->metallic == 0);
    assert_contains(find_message("missing-texture")->text, "black stands in");
}

TEST(a_maps_options_place_it)
{
    write_pair("2 b.png", PURE_RED, PURE_BLUE);
    const mr_pbr *surface = surface_of("Kd 0 0 0\nmap_Ka 2 b.png\nmap_Kd -blendu off -mm 0 1 -o .5 "
                                       ".25 0 -clamp on -s 2 3 \"2 b.png\"");
    assert_no_messages();
    float m[2][3];
    mr_texture_matrix(&surface->maps[MR_BASE_MAP].coordinator, m);
    assert_near(mr_vec3(m[0][0], m[0][1], m[0][2]), 2, 0, 0.5F);
    assert_near(mr_vec3(m[1][0], m[1][1], m[1][2]), 0, 3, 0.25F);
    ck_assert_int_eq(surface->maps[MR_BASE_MAP].mapper.wrap[1], MR_WRAP_EDGE);
    assert_rgb(surface->base, 1, 1, 1);
}

TEST_EACH(an_opacity_map_becomes_the_alpha, 4)
{
    static const struct {
        const char *statement;
        int left, right;
    } cases[] = {{"map_d grey.png", 255, 64},
                 {"map_Tr grey.png", 0, 191},
                 {"map_d color.png", 255, 128},
                 {"", 255, 128}};
    write_pair("color.png", PURE_RED, mr_rgba(0, 0, 255, 128));
    write_pair("grey.png", UINT32_MAX, mr_rgba(64, 64, 64, 255));
    marrow_model *model =
        with_library(text_of("newmtl m\nmap_Kd color.png\n%s\n", cases[_i].statement));
    assert_color(base_texel(model, 0, 0), 255, 0, 0, cases[_i].left);
    assert_color(base_texel(model, 0, 1), 0, 0, 255, cases[_i].right);
    ck_assert_int_eq(model->materials->pbr->alpha_mode, _i == 3 ? MR_ALPHA_OPAQUE : MR_ALPHA_BLEND);
}

TEST_EACH(a_written_map_d_is_a_grey_mask_of_its_own, 2)
{
    write_pair("color.png", mr_rgba(255, 0, 0, 200), mr_rgba(0, 0, 255, 100));
    marrow_model *model = with_library("newmtl m\nmap_Kd color.png\nmap_d color.png\n");
    mr_pbr surface = *model->materials->pbr;
    surface.alpha_mode = _i ? MR_ALPHA_MASK : MR_ALPHA_BLEND;
    model->materials->pbr = &surface;
    marrow_model *copy = converted(pose_of(model), NULL, "out/b.obj");
    assert_contains(read_file("out/b.mtl", NULL), "map_Kd a_color.png\nmap_d a_color_mask.png\n");
    marrow_image mask = read_png("out/a_color_mask.png");
    int left = _i ? 255 : 200, right = _i ? 0 : 100;
    assert_color(mask.pixels[0], left, left, left, 255);
    assert_color(mask.pixels[1], right, right, right, 255);
    assert_color(base_texel(copy, 0, 0), 255, 0, 0, left);
}

TEST_EACH(textures_are_found_from_a_library_in_a_subfolder, 3)
{
    static const char *const places[][2] = {{"in/mats/t.png", "t.png"},
                                            {"in/art/t.png", "..\\art\\t.png"},
                                            {"in/t.png", "C:\\work\\T.PNG"}};
    assert_runs(run("mkdir -p in/mats in/art"));
    write_pair(places[_i][0], PURE_RED, PURE_BLUE);
    write_text("in/mats/a.mtl", text_of("newmtl m\nmap_Kd %s\n", places[_i][1]));
    ck_assert_uint_eq(base_texel(load_as("in/a.obj", "mtllib mats\\a.mtl\n" MAPPED), 0, 1),
                      PURE_BLUE);
    assert_no_messages();
}

static const char *const idle_maps[] = {"refl -type cube_top z.png\nrefl -type cube_left y.png",
                                        "map_Tr z.png",
                                        "map_ao z.png",
                                        "disp z.png",
                                        "decal z.png",
                                        "map_RMA -s 2 2 z.png",
                                        "map_Kd z.png\nmap_Kd y.png",
                                        "map_Kd z.png\nnewmtl m",
                                        "sheen_map z.png"};

TEST_EACH(every_picture_that_a_library_names_is_spared, MR_COUNT(idle_maps))
{
    write_pair("z.png", PURE_RED, PURE_BLUE);
    marrow_pose *pose = pose_of(with_library(text_of("newmtl m\n%s\n", idle_maps[_i])));
    ck_assert_int_eq(marrow_tree_save(context, pose, MARROW_TREE_TEXT, "z.png"), MARROW_BAD_PATH);
    ck_assert(find_message("would-replace-input"));
    ck_assert_int_eq(read_png("z.png").width, 2);
}

static const text_fault faults[] = {
    {"v 2 0 0", "v 2 O 0", "bad-number", 2, MARROW_BAD_INPUT},
    {"v 2 0 0", "v 2 1e99 0", "bad-number", 2, MARROW_BAD_INPUT},
    {"v 2 0 0", "v 2 0", "wrong-count", 2, MARROW_BAD_INPUT},
    {"f 1 2 3", "f 0 1 2", "index-range", 4, MARROW_BAD_INPUT},
    {"f 1 2 3", "f 1 2 4", "index-range", 4, MARROW_BAD_INPUT},
    {"f 1 2 3", "f 1 2 -4", "index-range", 4, MARROW_BAD_INPUT},
    {"f 1 2 3", "f 1 2 4294967299", "index-range", 4, MARROW_BAD_INPUT},
    {"f 1 2 3", "f 1 2 3x", "bad-number", 4, MARROW_BAD_INPUT},
    {"f 1 2 3\n", "f 1 2", "cut-short", 4, MARROW_BAD_INPUT},
    {"f 1 2 3\n", "f 1//1 2//1 3", "cut-short", 4, MARROW_BAD_INPUT},
    {TRIANGLE, "# empty\n", "missing-position", 1, MARROW_BAD_INPUT},
    {"f 1 2 3", "f 1/1 2/1 3/1", "unresolved-reference", 4},
    {"f 1", "usemtl gold\nf 1", "unresolved-reference", 4},
    {"f 1", "mtllib gone.mtl\nf 1", "missing-library", 4},
    {"f 1", "v nan 0 0\nf 1", "unread-content", 4},
    {"f 1", "cstype bspline\nsurf 0 1 0 1 1 2 3\nf 1", "unread-content", 5},
    {"f 1", "call other.obj\nf 1", "unread-content", 4},
    {"v 2 0 0", "v 2,0 0,0 0,0", "decimal-comma", 2},
    {"f 1", "g caf\xE9\nf 1", "name-encoding", 4},
};

TEST_EACH(a_fault_of_an_obj_is_told_with_its_line, MR_COUNT(faults))
{
    assert_fault("a.obj", TRIANGLE, &faults[_i]);
}

TEST(a_normal_that_is_no_number_is_made_again)
{
    assert_corner(load_as("a.obj", POINTS "vn 1 -nan(ind) 0\nf 1//1 2//1 3//1\n"), 0, MR_NORMAL, 0,
                  0, 0, 1);
    assert_message("unread-content", 4);
}

TEST(nul_bytes_are_harmless_only_at_the_end)
{
    static const char text[] = TRIANGLE "\0\0\nf 3 2 1\n";
    write_bytes("a.obj", text, sizeof TRIANGLE + 2);
    ck_assert_int_eq(try_loading("a.obj"), MARROW_OK);
    write_bytes("a.obj", text, sizeof text - 1);
    ck_assert_int_eq(try_loading("a.obj"), MARROW_BAD_INPUT);
    assert_message("bad-encoding", 5);
}

TEST(validating_an_obj_tells_all_in_one_run)
{
    write_text(
        "a.mtl",
        "Ns 1\nnewmtl m\nKd 1 red 0\nmap_Kd -mm 0 2 gone.png\nmap_Ka flat.png\nd 2\nglow 1\n");
    write_text("a.obj", "mtllib a.mtl\nv 0 0 x\n" MAPPED "f 1 2 9\nusemtl n\nf 2 3 4\n");
    outcome said = run("marrow validate a.obj 2>&1");
    static const char *const expected[] = {"a.mtl:1: warning",
                                           "a.mtl:2: warning: material \"m\" has maps",
                                           "a.mtl:3: error",
                                           "a.mtl:4: warning: the map's option -mm",
                                           "a.mtl:4: warning: the texture",
                                           "a.mtl:6: warning",
                                           "a.mtl:7: warning",
                                           "a.obj:2: error",
                                           "a.obj:11: error",
                                           "a.obj:12: warning"};
    for (int at = 0; at < MR_COUNT(expected); at++)
        assert_contains(said.out, expected[at]);
    write_text("a.mtl",
               "newmtl m\nKa 1 1 1\nKd 1 0 0\nKs .5 .5 .5\nNs 9\nNi 1\nTf 1 1 1\nd 1\nillum 2\n");
    write_text("a.obj", "mtllib a.mtl\n" MAPPED);
    assert_runs(run("marrow validate a.obj --strict"));
}

/* Neither format marks its end, so a part may be a smaller model. */
TEST_EACH(every_prefix_of_an_obj_or_its_library_opens_or_is_refused_with_a_line, 2)
{
    assert_runs(run("cp '%s'/everything.* . && chmod u+w everything.*",
                    source_path("tests/fixtures/polygons")));
    const char *path = _i ? "everything.mtl" : "everything.obj";
    int refusals = 0;
    for (size_t size = strlen(read_file(path, NULL)); size-- > 0;) {
        set_size(path, size);
        marrow_status status = try_loading("everything.obj");
        ck_assert_msg(status == MARROW_OK ||
                          (status == MARROW_BAD_INPUT && marrow_context_message(context, 0)->line),
                      "%zu bytes: %s", size, all_messages());
        refusals += status != MARROW_OK;
    }
    ck_assert_int_gt(refusals, 20);
}

TEST(a_model_without_meshes_gives_an_obj_that_says_so_and_opens)
{
    marrow_model *bare =
        load_gltf("'nodes':[{'name':'n'}]", (const char *const[]){"SCALAR 0", NULL});
    ck_assert_int_eq(marrow_convert(context, pose_of(bare), NULL, "out.obj"), MARROW_OK);
    assert_contains(find_message("empty-output")->text, "no vertices");
    ck_assert_int_eq(load("out.obj")->mesh_count, 0);
}
