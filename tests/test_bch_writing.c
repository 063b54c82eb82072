/* Writing whole BCH files. */
#include "formats/pica/ports.h"
#include "model/check.h"
#include "patch_edits.h"
#include "random_scene.h"
#include "written_bch.h"

static const char *const ours[] = {"samples/octopus.cmdl", "samples/windmill.cmdl",
                                   "samples/hourglass.gltf", "tests/fixtures/mods/arm.cgfx"};

TEST_EACH(a_sample_draws_as_its_cgfx_does, MR_COUNT(ours))
{
    /* These two have colours of more than 8 bits. */
    const int slack = _i == 1 || _i == 2 ? 2 : 0;
    const marrow_pose *pose = pose_of(load(source_path(ours[_i])));
    assert_same_pictures(converted(pose, NULL, "a.cgfx"), converted(pose, NULL, "a.bch"), slack);
    ck_assert(slack == 0 || find_message("rounded-colors"));
    bch_audit file = audit_bch("a.bch");
    ck_assert(file.version == 0x21 && file.mesh_count > 0 && file.stray_bytes == 0);
}

TEST_EACH(every_version_holds_the_same_model, BCH_VERSION_COUNT)
{
    seed_random(_i);
    marrow_model *model = random_small_model();
    /* A CGFX keeps a bias only in steps of 1/256. */
    for (mr_material *at = model->materials; at < model->materials + model->material_count; at++)
        for (int unit = 0; unit < at->mapper_count; unit++)
            at->mappers[unit].lod_bias = roundf(at->mappers[unit].lod_bias * 256) / 256;
    const marrow_model *twin = converted(pose_of(model), NULL, "a.cgfx");
    marrow_model *copy = load(write_bch(model, bch_version(_i), "a.bch"));
    assert_same_pictures(twin, copy, 0);
    converted(pose_of(copy), NULL, "b.bch");
    for (int at = 0; at < 2; at++) {
        bch_audit file = audit_bch(at ? "b.bch" : "a.bch");
        ck_assert(file.version == bch_version(_i) && file.stray_bytes == 0);
    }
}

SHARED_TEST_EACH(a_real_bch_is_rewritten_in_its_version_and_draws_the_same, REAL_BCH_COUNT)
{
    const marrow_model *model = load(real_bch(_i));
    assert_same_pictures(model, converted(pose_of(model), NULL, "a.bch"), 0);
    bch_audit file = audit_bch("a.bch");
    assert_runs(run("marrow diff '%s' a.bch", real_bch(_i)));
    ck_assert_int_eq(file.version, read_file(real_bch(_i), NULL)[4]);
    ck_assert_uint_eq(file.stray_bytes, 0);
    ck_assert_int_eq(find_message("dropped-culling") != NULL,
                     strstr(real_bch(_i), "blocks") != NULL);
}

SHARED_TEST_EACH(a_real_cgfx_draws_the_same_as_a_bch, REAL_CGFX_COUNT)
{
    const marrow_pose *pose = pose_of(load(real_cgfx(_i)));
    assert_same_pictures(converted(pose, NULL, "a.cgfx"), converted(pose, NULL, "a.bch"), 0);
    audit_bch("a.bch");
}

/* The reference's own example. */
TEST(a_fixed_attribute_is_packed_in_three_words)
{
    uint32_t words[3];
    ck_assert(mr_pica_pack_vector((const float[]){0.5F, 2, -2, 1}, words));
    ck_assert(words[0] == 0x3F0000C0 && words[1] == 0x00004000 && words[2] == 0x003E0000);
    ck_assert(mr_pica_pack_vector((const float[]){0.9999999F, 1e-30F, 0, 0}, words));
    ck_assert(words[0] == 0 && words[1] == 0 && words[2] == 0x003F0000);
    ck_assert(!mr_pica_pack_vector((const float[]){1e30F, 0, 0, 0}, words));
}

static stage painted_sheet(void)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 0, 0, 255));
    add_sheet(&set, 0, 0, NULL);
    mr_order_bones(context, set.model);
    return set;
}

/* The GPU may read the picture only if it is told so, and takes the highest level in bits 16-19. */
TEST_EACH(blending_and_mipmaps_are_as_the_gpu_needs_them, 2)
{
    stage set = painted_sheet();
    mr_texture *texture = add_flat_texture(&set, set.model->materials, bytes(0, 0, 255, 255));
    *texture = (mr_texture){texture->name, 16, 16, 2, .texels = zeroed(16 * 16 + 8 * 8, 4)};
    if (_i)
        mr_blend_over(set.model->materials);
    converted(pose_of(set.model), NULL, "a.bch");
    bch_audit file = audit_bch("a.bch");
    ck_assert_uint_eq(register_in(&file, file.material_list, 0x112), _i ? 15 : 0);
    ck_assert_int_eq(file.bytes[file.settings + 7], _i ? 0x3E : 0x3A);
    ck_assert_uint_eq(register_in(&file, file.texture_list, 0x84), 1 << 16);
    ck_assert_uint_eq(register_in(&file, file.submesh_list, 0x2B0), 0x7FFF0200);
}

TEST(a_hidden_mesh_gets_a_node_that_is_off)
{
    stage set = painted_sheet();
    add_paint(&set, bytes(0, 0, 255, 255));
    add_sheet(&set, 0.5F, 0, NULL)->visible = false;
    mr_add_mesh_node(set.model, "hidden");
    const marrow_model *copy = converted(pose_of(set.model), NULL, "a.bch");
    ck_assert(mr_mesh_is_shown(pose_of(copy), 0) && !mr_mesh_is_shown(pose_of(copy), 1));
    ck_assert_str_eq(copy->meshes[1].node_name, "hidden_2");
    audit_bch("a.bch");
}

TEST(bone_tables_have_twenty_entries_whatever_is_asked)
{
    enum { BONES = 24 };
    stage set = new_stage();
    add_paint(&set, bytes(255, 0, 0, 255));
    int bones[BONES];
    float *indices = zeroed((size_t)3 * BONES, sizeof(float));
    mr_shape_builder builder = {set.model};
    for (int at = 0; at < BONES; at++) {
        mr_add_bone(set.model, text_of("b%d", at), 0)->rest.translate.x = (float)at;
        bones[at] = at + 1;
        for (int corner = 0; corner < 3; corner++) {
            mr_add_vertex(&builder, &(mr_vertex){mr_vec3(corner == 1, corner == 2, 0)});
            indices[3 * at + corner] = (float)at;
        }
        mr_add_triangle(&builder, 3 * at, 3 * at + 1, 3 * at + 2);
    }
    mr_order_bones(context, set.model);
    const int shape = mr_finish_shape(&builder, MR_SKIN_RIGID, bones, BONES);
    mr_vertices vertices = *set.model->shapes[shape].vertices;
    vertices.attributes[MR_BONE_INDEX] = (mr_attribute){indices, 1, false, 1, MR_STORE_UBYTE};
    set.model->shapes[shape].vertices = &vertices;
    mr_add_mesh(set.model, shape, 0);
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_max_bones(conversion, BONES);
    const marrow_model *copy = converted(pose_of(set.model), conversion, "a.bch");
    audit_bch("a.bch");
    ck_assert_double_le(gap_between(points_of(pose_of(copy)), points_of(pose_of(set.model))), 1e-6);
}

static mr_extras with_user_data(void)
{
    static mr_datum_value words[] = {{.string = "\xC3\xA9\xF0\x9F\x90\x99"}},
                          numbers[] = {{.integer = -7}, {.integer = 9}};
    static mr_datum data[] = {{"wide", MR_DATUM_STRINGS, "Utf16LittleEndian", words, 1},
                              {"Id", MR_DATUM_INTEGERS, NULL, numbers, 2, .is_converters = true}};
    return (mr_extras){.user_data = data, .user_data_count = MR_COUNT(data)};
}

TEST(user_data_becomes_metadata_with_an_artists_mark)
{
    stage set = painted_sheet();
    set.model->submodels->extras = set.model->bones->extras = set.model->materials->extras =
        set.model->shapes->extras = with_user_data();
    const marrow_model *copy = converted(pose_of(set.model), NULL, "a.bch");
    const mr_extras *all[] = {&copy->submodels->extras, &copy->bones->extras,
                              &copy->materials->extras, &copy->meshes->extras};
    for (int at = 0; at < MR_COUNT(all); at++) {
        ck_assert_int_eq(all[at]->user_data_count, 2);
        ck_assert_str_eq(all[at]->user_data->values->string, "\xC3\xA9\xF0\x9F\x90\x99");
        ck_assert_int_eq(all[at]->user_data[1].values->integer, -7);
    }
    converted(pose_of(copy), NULL, "b.bch");
    bch_audit file = audit_bch("b.bch");
    ck_assert(holds_bytes(&file, "\0$wide", 7) && holds_bytes(&file, "\0Id", 4));
    ck_assert(holds_bytes(&file, "\xE9\x00\x3D\xD8\x19\xDC\0", 8));
    assert_no_messages();
}

static const char *const losses[] = {"dropped-user-data", "dropped-user-data", "dropped-attribute",
                                     "shown-model",       "bch-version",       "rounded-colors"};

TEST_EACH(what_a_bch_cannot_hold_is_warned_of, MR_COUNT(losses))
{
    stage set = painted_sheet();
    mr_vertices vertices = *set.model->shapes->vertices;
    set.model->shapes->vertices = &vertices;
    if (_i == 0)
        add_flat_texture(&set, set.model->materials, bytes(0, 0, 0, 0))->extras = with_user_data();
    if (_i == 1)
        set.model->materials->extras = with_user_data();
    if (_i == 2)
        vertices.attributes[MR_USER0 + 3] = vertices.attributes[MR_POSITION];
    set.model->submodels->visible = _i != 3;
    set.model->materials->colors[MR_COLOR_EMISSION].r = _i == 5 ? 2 : 0;
    ck_assert_int_eq(audit_bch(write_bch(set.model, _i == 4 ? 0x24 : 6, "a.bch")).version,
                     _i == 4 ? 0x21 : 6);
    ck_assert_msg(find_message(losses[_i]) && find_message(losses[_i])->severity == MARROW_WARNING,
                  "%s", all_messages());
}

TEST(materials_of_no_model_are_warned_of_and_their_textures_stay)
{
    const marrow_model *copy =
        converted(pose_of(load(source_path("samples/octopus.cmat"))), NULL, "a.bch");
    ck_assert(find_message("dropped-materials") && copy->texture_count == 2);
    audit_bch("a.bch");
}
