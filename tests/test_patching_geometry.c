/* New geometry goes into a CGFX, and all else keeps its bytes. */
#include "formats/cgfx/writer.h"
#include "model/check.h"
#include "patch_edits.h"

static void assert_same_file(const cgfx_audit *one, const cgfx_audit *other)
{
    ck_assert_uint_eq(one->size, other->size);
    ck_assert(mr_same_bytes(one->bytes, other->bytes, one->size));
}

static void assert_same_points(const marrow_model *expected, const char *path)
{
    ck_assert_double_le(gap_between(points_of(pose_of(load(path))), points_of(pose_of(expected))),
                        1e-6);
}

TEST(a_patched_shape_has_new_vertices_and_a_new_box)
{
    cgfx_audit before = audit_cgfx(compiled_lamp(""));
    marrow_model *model = load("lamp.cgfx");
    stretch_shape(model, 0, 2);
    cgfx_audit after = patch_to(model, "a.cgfx");
    assert_changed_only(&before, &after, "*/shapes/0/box */shapes/0/attributes/0/attributes/0");
    assert_floats(piece_of(&after, "/models/lamp/shapes/0/box") + 0x34, 3, 2, 0);
    assert_bounds(pose_of(load("a.cgfx")), 0, 2, 0, 3, 4, 0);
    ck_assert_uint_eq(after.size, before.size);
}

/* The banner has fifteen slots, and gains its first texture. */
TEST_EACH(a_patched_part_brings_its_bone_material_node_and_texture, 2)
{
    cgfx_audit before = audit_cgfx(compiled_lamp(_i ? "--profile banner" : ""));
    marrow_model *model = load("lamp.cgfx");
    add_part(model, "horn", 1);
    cgfx_audit after = patch_to(model, "a.cgfx");
    const char *name = _i ? "/models/COMMON" : "/models/lamp";
    assert_changed_only(&before, &after,
                        text_of(NEW_PART "%s */meshes/2 */shapes/2* */Meshes?2?.IsVisible "
                                         "*/groups/*Animation */bones/lantern",
                                name));
    const char *mesh = piece_of(&after, text_of("%s/meshes/2", name)),
               *bone = piece_of(&after, text_of("%s/skeleton/bones/horn", name));
    ck_assert(word_at(mesh + 0x18) == 2 && word_at(mesh + 0x1C) == 2);
    ck_assert_ptr_eq(follow(mesh + 0x20), piece_of(&after, name));
    ck_assert_uint_eq(word_at(mesh + 0x24), 0x00010001); /* shown, and of the second node */
    ck_assert(word_at(bone + 8) == 2 && word_at(bone + 0xC) == 0);
    assert_floats(bone + 0xA4 + 0x20, 0, 0, 1, -3);
    /* Its sibling gains a pointer to it, and nothing else. */
    ck_assert_mem_eq(piece_of(&after, text_of("%s/skeleton/bones/lantern", name)) + 0x20,
                     piece_of(&before, text_of("%s/skeleton/bones/lantern", name)) + 0x20, 0xC0);
    static const char *const members[] = {
        "SkeletalAnimation/members/horn", "VisibilityAnimation/members/Meshes[2].IsVisible",
        "VisibilityAnimation/members/MeshNodeVisibilities[\"horn\"].IsVisible",
        "MaterialAnimation/members/Materials[\"horn\"].MaterialColor.Diffuse",
        "MaterialAnimation/members/Materials[\"horn\"].TextureMappers[0].Texture"};
    for (int at = 0; at < MR_COUNT(members); at++)
        piece_of(&after, text_of("%s/groups/%s", name, members[at]));
    ck_assert_mem_eq(piece_of(&after, "/textures/horn/image/texels"), "\xFF\0\xFF\0", 4);
    assert_same_points(model, "a.cgfx");
}

TEST(a_patch_takes_a_removed_mesh_out_of_its_group)
{
    cgfx_audit before = audit_cgfx(compiled_lamp(""));
    marrow_model *model = load("lamp.cgfx");
    remove_last_mesh(model);
    cgfx_audit after = patch_to(model, "a.cgfx");
    assert_changed_only(&before, &after,
                        "/models/lamp */meshes */meshes/1 */shapes */shapes/1* */Meshes?1?.* "
                        "*/VisibilityAnimation */VisibilityAnimation/members");
    ck_assert(
        !find_in(&after, "/models/lamp/meshes/1") &&
        !find_in(&after, "/models/lamp/groups/VisibilityAnimation/members/Meshes[1].IsVisible"));
    ck_assert_uint_le(after.size, before.size - 0x180);
}

static void save_stage(stage *set, const char *path)
{
    mr_order_bones(context, set->model);
    converted(pose_of(set->model), NULL, path);
}

TEST(a_patch_can_give_a_model_its_first_bone)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 0, 0, 255));
    add_sheet(&set, 0, 0, NULL);
    set.model->shapes->sets->bone_count = set.model->bone_count = 0;
    set.model->submodels->bones.count = 0;
    save_stage(&set, "still.cgfx");
    cgfx_audit before = audit_cgfx("still.cgfx");
    marrow_model *model = load("still.cgfx");
    add_part(model, "horn", 1);
    cgfx_audit after = patch_to(model, "a.cgfx");
    assert_changed_only(&before, &after,
                        NEW_PART "/models/stage */meshes/1 */shapes/1* */Meshes?1?.* */groups "
                                 "*/groups/*Animation */SkeletalAnimation/blends");
    ck_assert_uint_eq(word_at(piece_of(&before, "/models/stage")), 0x40000012);
    ck_assert_uint_eq(word_at(piece_of(&after, "/models/stage")), 0x40000092);
    ck_assert_uint_eq(word_at(piece_of(&after, "/models/stage/groups/SkeletalAnimation/blends")),
                      8);
    assert_bounds(pose_of(load("a.cgfx")), -1, -1, 0, 2, 1, 3);
}

/* The two sheets share their vertices' bytes. */
static void write_two_models(void)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 0, 0, 255))->name = "red";
    add_sheet(&set, 0, 0, NULL);
    mr_add_submodel(set.model, "second");
    mr_add_bone(set.model, "alone", MR_NONE)->rest.translate.z = 5;
    add_paint(&set, bytes(0, 0, 255, 255))->name = "blue";
    add_sheet(&set, 0, 0, NULL);
    set.model->shapes[1].sets->bones = mr_copy(set.model->arena, &(int){1}, 1, sizeof(int));
    save_stage(&set, "two.cgfx");
}

TEST(a_patch_of_one_model_leaves_the_other_alone)
{
    write_two_models();
    cgfx_audit before = audit_cgfx("two.cgfx");
    ck_assert_ptr_eq(piece_of(&before, "/models/stage/shapes/0/attributes/0/vertices"),
                     piece_of(&before, "/models/second/shapes/0/attributes/0/vertices"));
    marrow_model *model = load("two.cgfx");
    stretch_shape(model, 1, 4);
    add_part(model, "horn", 1);
    cgfx_audit after = patch_to(model, "a.cgfx");
    assert_changed_only(&before, &after, "/models/second* /textures*");
    /* Indices count within their own model. */
    const char *mesh = piece_of(&after, "/models/second/meshes/1");
    ck_assert(word_at(mesh + 0x18) == 1 && word_at(mesh + 0x1C) == 1);
    ck_assert_uint_eq(word_at(piece_of(&after, "/models/second/shapes/1/sets/0/table")), 1);
    assert_bounds(pose_of(load("a.cgfx")), -4, -4, 0, 4, 4, 8);
}

/* The lamp's first shape gets a blend shape with one target, which Marrow does not read. */
TEST_EACH(a_patch_keeps_blend_shapes_unless_their_shape_changes, 2)
{
    cgfx_audit plain = audit_cgfx(compiled_lamp(""));
    mr_cgfx_writer out = {context->arena};
    mr_set_bytes(&out, mr_new_block(&out, plain.size), plain.bytes, plain.size);
    MR_SET_WORDS(&out, mr_new_child(&out, place_of(&plain, "/models/lamp/shapes/0") + 0x40, 0x14),
                 0x80000000, 1);
    write_bytes("blend.cgfx", out.bytes, out.size);
    marrow_model *model = load("blend.cgfx");
    stretch_shape(model, _i, 2);
    cgfx_audit after = patch_to(model, "a.cgfx");
    ck_assert_int_eq(find_message("dropped-morphs") != NULL, _i == 0);
    ck_assert_int_eq(find_in(&after, "/models/lamp/shapes/0/blend") != NULL, _i == 1);
}

/* Makes the lamp's shape a smooth skin, bound while the lantern was that high. */
static void bind_at(marrow_model *model, int shape, float height)
{
    mat4s bind = glms_mat4_identity();
    bind.m31 = -height;
    stretch_shape(model, shape, 1);
    model->shapes[shape].sets->skinning = MR_SKIN_SMOOTH;
    model->shapes[shape].sets->inverse_binds = mr_copy(model->arena, &bind, 1, sizeof bind);
}

TEST(a_patch_gives_a_bone_one_bind_pose_and_refuses_two)
{
    cgfx_audit before = audit_cgfx(compiled_lamp(""));
    marrow_model *model = load("lamp.cgfx");
    bind_at(model, 0, 7);
    cgfx_audit after = patch_to(model, "a.cgfx");
    assert_changed_only(&before, &after, "*/shapes/0/sets/0 */bones/lantern");
    assert_floats(piece_of(&after, "/models/lamp/skeleton/bones/lantern") + 0xB4, 0, 1, 0, -7);
    bind_at(model, 1, 8);
    ck_assert_int_eq(marrow_convert(context, pose_of(model), NULL, "b.cgfx"), MARROW_BAD_INPUT);
    assert_contains(all_messages(), "one bind pose for bone \"lantern\"");
    ck_assert(!exists("b.cgfx"));
}

TEST(a_patch_refuses_a_name_that_is_taken)
{
    marrow_model *model = load(compiled_lamp(""));
    add_part(model, "brass", 1);
    ck_assert_int_eq(marrow_convert(context, pose_of(model), NULL, "a.cgfx"), MARROW_BAD_INPUT);
    assert_contains(all_messages(), "repeated name, \"brass\"");
    ck_assert(!exists("a.cgfx"));
}

/* ---- Through the command ---- */

static const char *const wrappings[] = {
    "marrow convert lamp.cgfx $EDITS -o a.cgfx",
    "marrow bannertool lz11 -i lamp.cgfx -o lamp.lz && marrow convert lamp.lz $EDITS -o a.cgfx",
    "marrow convert lamp.bnr $EDITS -o a.cgfx",
    "marrow convert lamp.bnr $EDITS -o a.bnr && marrow convert a.bnr -o a.cgfx"};

TEST_EACH(geometry_a_material_and_a_texture_make_one_patch_in_any_wrapping, MR_COUNT(wrappings))
{
    marrow_model *source = load_text(lamp());
    add_part(source, "horn", 1);
    converted(pose_of(source), NULL, "lamp.bnr");
    write_flag("flag.glb", PURE_BLUE);
    assert_runs(
        run("marrow convert lamp.bnr -o lamp.cgfx && marrow convert lamp.cgfx -o new.cmdl && "
            "marrow convert lamp.cgfx -o new.cmat"));
    write_text("new.cmdl", replaced(read_file("new.cmdl", NULL), "1.5 1 0", "2.5 1 0"));
    write_text("new.cmat", replaced(read_file("new.cmat", NULL), "G=\"0.8\"", "G=\"0.25\""));
    assert_runs(run("EDITS='--replace-model new.cmdl --material new.cmat --replace-texture "
                    "horn=flag.glb'; %s",
                    wrappings[_i]));
    cgfx_audit before = audit_cgfx("lamp.cgfx"), after = audit_cgfx("a.cgfx");
    assert_changed_only(&before, &after, "*/shapes/0/* */materials/brass /textures/horn*");
    assert_floats(piece_of(&after, "/models/COMMON/materials/brass") + 0x48, 0.25F);
    ck_assert_uint_eq(color_of_flag("a.cgfx"), PURE_BLUE);
    assert_bounds(pose_of(load("a.cgfx")), 0, 0, 0, 2.5F, 4, 3);
}

TEST(a_file_for_one_model_replaces_only_that_ones_geometry)
{
    write_two_models();
    write_text("new.mtl", "newmtl blue\n");
    write_text("new.obj", "mtllib new.mtl\nusemtl blue\nv -1 -1 5\nv 1 -1 5\nv 1 1 5\nf 1 2 3\n");
    assert_runs(run("marrow convert two.cgfx --replace-model new.obj -o a.cgfx"));
    cgfx_audit before = audit_cgfx("two.cgfx"), after = audit_cgfx("a.cgfx");
    assert_changed_only(&before, &after, "/models/second/shapes/0*");
    ck_assert_uint_eq(
        word_at(piece_of(&after, "/models/second/shapes/0/sets/0/primitives/0/streams/0") + 8), 3);
}

/* ---- Real files ---- */

SHARED_TEST_EACH(a_real_file_patched_with_its_own_geometry_keeps_every_byte, REAL_CGFX_COUNT)
{
    marrow_model *model = load(real_cgfx(_i));
    stretch_shape(model, 0, 1);
    cgfx_audit before = audit_cgfx(real_cgfx(_i)), after = patch_to(model, "a.cgfx");
    assert_same_file(&before, &after);
}

SHARED_TEST_EACH(a_real_file_takes_new_shapes_and_keeps_all_else, REAL_CGFX_COUNT)
{
    marrow_model *model = load(real_cgfx(_i));
    for (int shape = 0; shape < model->shape_count; shape++)
        stretch_shape(model, shape, 2);
    cgfx_audit before = audit_cgfx(real_cgfx(_i)), after = patch_to(model, "a.cgfx");
    assert_changed_only(&before, &after, INSIDE_SHAPES "*/shapes/[0-9] */shapes/[0-9][0-9]");
    ck_assert_uint_le(after.size, before.size + before.size / 100);
    assert_same_points(model, "a.cgfx");
}

SHARED_TEST_EACH(a_real_file_takes_a_new_part_and_keeps_all_else, REAL_CGFX_COUNT)
{
    marrow_model *model = load(real_cgfx(_i));
    const char *sibling = "";
    for (int at = 0; at < model->bone_count; at++)
        sibling = model->bones[at].parent == 0 || at == 0 ? model->bones[at].name : sibling;
    int mesh = model->mesh_count, shape = model->shape_count;
    add_part(model, "horn", 1);
    cgfx_audit before = audit_cgfx(real_cgfx(_i)), after = patch_to(model, "a.cgfx");
    assert_changed_only(&before, &after,
                        text_of(NEW_PART "/models/COMMON */meshes/%d */shapes/%d* */Meshes?%d?.* "
                                         "*/groups */groups/*Animation */blends */bones/%s",
                                mesh, shape, mesh, sibling));
    ck_assert_uint_le(after.size, before.size + 0x1800);
    assert_same_points(model, "a.cgfx");
}

SHARED_TEST(a_real_banner_is_patched_inside_its_wrapping)
{
    write_text("new.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n");
    const char *path = shared_path("cgfx/3dio-banner.bin");
    assert_runs(
        run("marrow convert '%s' -o old.cgfx && marrow convert '%s' --replace-model new.obj "
            "-o a.bnr && marrow convert a.bnr -o a.cgfx && marrow convert '%s' -o old.bcwav "
            "&& marrow convert a.bnr -o a.bcwav && cmp old.bcwav a.bcwav",
            path, path, path));
    cgfx_audit before = audit_cgfx("old.cgfx"), after = audit_cgfx("a.cgfx");
    assert_changed_only(&before, &after,
                        "/models/COMMON */meshes* */shapes* */materials* */groups/*");
    ck_assert(!find_in(&after, "/models/COMMON/shapes/1"));
    ck_assert_uint_eq(
        word_at(piece_of(&after, "/models/COMMON/shapes/0/sets/0/primitives/0/streams/0") + 8), 3);
}
