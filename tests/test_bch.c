/* Reading small BCH files that are put together by hand. */
#include "bch_audit.h"
#include "bch_kit.h"

static marrow_model *read_back(void)
{
    return load(kit_save("a.bch"));
}

static void assert_refused(const char *code, const char *words)
{
    ck_assert_int_eq(try_loading(kit_save("a.bch")), MARROW_BAD_INPUT);
    ck_assert_msg(find_message(code), "no %s in: %s", code, all_messages());
    assert_contains(find_message(code)->text, words);
}

/* ---- Versions ---- */

static const bch_layout layouts[] = {
    {5, 5, false, false},  {5, 5, false, true},   {6, 5, false, false},  {6, 5, false, true},
    {6, 5, true, false},   {6, 5, true, true},    {6, 6, false, false},  {6, 6, false, true},
    {6, 6, true, false},   {6, 6, true, true},    {7, 6, true, true},    {8, 7, true, true},
    {0x1B, 7, true, true}, {0x20, 7, true, true}, {0x21, 6, true, true}, {0x22, 6, true, true},
    {0x23, 6, true, true}};

static void assert_is_sample(const marrow_model *model)
{
    ck_assert_str_eq(mr_model_name(model), "sign");
    ck_assert_str_eq(model->bones[1].name, "arm");
    ck_assert_str_eq(model->mesh_nodes[model->meshes->node].name, "face");
    assert_bounds(pose_of(model), 10, 2, 0, 11, 3, 0);
    ck_assert_int_eq(mr_count_triangles(model->shapes->sets), 2);
    assert_near(glms_vec3(mr_vertex_value(model->shapes->vertices, MR_UV0, 3)), 0, 1, 0);
    const mr_material *material = model->materials;
    const mr_mapper *mapper = material->mappers;
    ck_assert_str_eq(material->name, "paint");
    ck_assert(material->layer == 1 && model->meshes->priority == 7 && !material->shader.name);
    ck_assert_uint_eq(mr_pack_color(material->colors[MR_COLOR_DIFFUSE]), 0xFF996633);
    ck_assert(mapper->wrap[0] == MR_WRAP_REPEAT && mapper->wrap[1] == MR_WRAP_MIRROR);
    ck_assert(mapper->minify == MR_FILTER_LINEAR && mapper->texture.index == 0);
    ck_assert_mem_eq(model->textures->texels + 126, "\xE0\x07", 2);
    const mr_lookup *fresnel = &material->lighting.lookups[MR_LOOKUP_FRESNEL];
    ck_assert_int_eq(fresnel->input, MR_COS_NORMAL_VIEW);
    float values[MR_TABLE_ENTRIES + 1];
    mr_sample_table(mr_lookup_table(model, fresnel), values);
    ck_assert_float_eq_tol(values[64], 1024.0F / 4095, 1e-6F);
}

TEST_EACH(each_bch_layout_gives_the_same_model, MR_COUNT(layouts))
{
    kit_sample(layouts[_i]);
    const marrow_model *model = read_back();
    assert_no_messages();
    assert_is_sample(model);
    json_t *tree = described_by("tree", tree_of(pose_of(model), MARROW_TREE_JSON));
    ck_assert_int_eq(json_integer_value(json_at(tree, "bch.version")), layouts[_i].version);
}

TEST_EACH(an_unknown_bch_version_is_read_as_the_nearest, 2)
{
    kit_sample(_i ? (bch_layout){0x24, 6, true, true} : (bch_layout){4, 5, false, false});
    const marrow_model *model = read_back();
    assert_contains(find_message("bch-version")->text, _i ? "read as 0x23" : "read as 0x05");
    assert_is_sample(model);
    assert_contains(tree_of(pose_of(model), MARROW_TREE_TEXT),
                    _i ? "version 0x24" : "version 0x04");
}

TEST_EACH(a_bch_from_memory_is_refused, 2)
{
    kit_sample(_i ? USUAL_LAYOUT : (bch_layout){8, 7, true, true});
    size_t size = 0;
    char *file = read_file(kit_save("a.bch"), &size);
    file[_i ? 0x40 : 0x38] = 3;
    write_bytes("a.bch", file, size);
    ck_assert_int_eq(try_loading("a.bch"), MARROW_BAD_INPUT);
    ck_assert_ptr_nonnull(find_message("bch-dump"));
}

/* ---- Whole files ---- */

TEST(a_bch_draws_its_texture)
{
    kit_sample(USUAL_LAYOUT);
    marrow_view *view = new_view();
    marrow_view_set_size(view, 8, 8);
    marrow_view_look_at(view, (const double[]){10.5, 2.5, 2}, (const double[]){10.5, 2.5, 0}, NULL);
    marrow_image picture = draw_pose(pose_of(read_back()), view);
    assert_color(pixel_at(&picture, 4, 4), 0, 255, 0, 255);
}

TEST(a_bch_may_hold_several_models)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    KIT_FLOATS(kit_twin_model(&sample, "other") + 0x04, 0, 0, 2, 0, 0, 2, 0, 0, -2, 0, 0, 5);
    marrow_model *model = read_back();
    ck_assert(model->submodel_count == 2 && model->meshes[1].material == 1);
    ck_assert(model->meshes[1].node == 1 && model->shapes[1].sets->bones[0] == 3);
    ck_assert_int_eq(marrow_model_load(context, "a.bch", "other", &model), MARROW_OK);
    assert_bounds(pose_of(model), 0, 4, 3, 0, 6, 5);
    marrow_model_free(model);
    ck_assert_int_eq(marrow_model_load(context, "a.bch", "othre", &model), MARROW_BAD_ARGUMENT);
    assert_contains(all_messages(), "did you mean \"other\"");
}

TEST(a_bch_finds_its_textures_and_tables_in_another)
{
    kit_sample(USUAL_LAYOUT);
    kit_list(0x24, NULL, 0);
    kit_list(0x30, NULL, 0);
    ck_assert_uint_eq(marrow_probe(context, kit_save("a.bch")), MARROW_HOLDS_MODELS);
    kit_sample((bch_layout){6, 6, true, true});
    kit_list(0x00, NULL, 0);
    ck_assert_uint_eq(marrow_probe(context, kit_save("b.bch")),
                      MARROW_HOLDS_TEXTURES | MARROW_HOLDS_TABLES | MARROW_HOLDS_PICTURE);
    const marrow_model *model = load("a.bch");
    ck_assert(!find_message("missing-texture") && !find_message("missing-table"));
    assert_is_sample(model);
    assert_contains(model->textures->extras.file, "b.bch");

    kit_list(0x24, NULL, 0);
    kit_list(0x30, NULL, 0);
    kit_list(0x60, LISTED(spot, 0));
    ck_assert_uint_eq(marrow_probe(context, kit_save("clips")), MARROW_HOLDS_CLIPS);
}

static const char *const outputs[] = {"b.cgfx", "b.cmdl", "b.glb", "b.dae", "b.obj", "b.bnr"};

TEST_EACH(a_bch_converts_to_other_formats, MR_COUNT(outputs))
{
    kit_sample(USUAL_LAYOUT);
    const marrow_model *model = converted(pose_of(read_back()), NULL, outputs[_i]);
    ck_assert_int_eq(model->texture_count, 1);
    if (!model->banner)
        assert_bounds(pose_of(model), 10, 2, 0, 11, 3, 0);
}

/* ---- Bones and nodes ---- */

TEST_EACH(bch_billboards_start_at_two, 8)
{
    static const mr_billboard modes[] = {MR_BILLBOARD_OFF,     MR_BILLBOARD_WORLD,
                                         MR_BILLBOARD_WORLD,   MR_BILLBOARD_WORLD_VIEWPOINT,
                                         MR_BILLBOARD_SCREEN,  MR_BILLBOARD_SCREEN_VIEWPOINT,
                                         MR_BILLBOARD_Y_AXIAL, MR_BILLBOARD_Y_AXIAL_VIEWPOINT};
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_set(sample.bones + 0x64, (uint32_t)_i << 16 | 0xFE400000, 4);
    kit_set(sample.model + 0x01, 1, 1);
    const marrow_model *model = read_back();
    ck_assert(model->bones[1].billboard == modes[_i] && model->bones[1].compensates_scale);
    ck_assert_int_eq(model->submodels->scaling_rule, MR_SCALING_MAYA);
}

TEST(bch_mesh_nodes_may_lack_a_count_or_names)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_set(sample.model + 0x88, 0, 4);
    ck_assert_str_eq(read_back()->meshes->node_name, "face");
    kit_point(sample.model + 0x8C, 0, MR_NONE);
    kit_array(sample.model + 0x7C, KIT_ADD(KIT_CONTENTS, uint32_t, 0x1FF), 10);
    kit_set(sample.mesh + 0x04, 9, 2);
    const marrow_model *model = read_back();
    ck_assert(model->mesh_node_count == 10 && model->mesh_nodes[8].visible);
    ck_assert(!mr_mesh_is_shown(pose_of(model), 0));
    ck_assert(!mr_mesh_is_shown(pose_of(converted(pose_of(model), NULL, "a.cmdl")), 0));
    kit_set(sample.mesh + 0x04, 10, 2);
    ck_assert(mr_mesh_is_shown(pose_of(read_back()), 0));
}

TEST(a_sheared_bch_model_is_warned_of)
{
    KIT_FLOATS(kit_sample(USUAL_LAYOUT).model + 0x04, 1, 1);
    read_back();
    ck_assert_ptr_nonnull(find_message("dropped-shear"));
}

/* ---- Geometry ---- */

/* Buffer 0 has an s8 normal, 4 bytes of padding and a float position. Buffer 5, in the extra data,
 * has a u8 colour of three and an s16 UV. The tangent and the bone index are fixed. */
static void add_rich_vertices(const bch_sample *sample)
{
    spot first = kit_take(KIT_DATA, sizeof(float[4][5])), second = kit_take(KIT_EXTRA, 32);
    for (spot at = 0; at < 4; at++) {
        kit_set(first + 20 * at, 0x00810000, 4);
        kit_set(first + 20 * at + 4, UINT32_MAX, 4);
        KIT_FLOATS(first + 20 * at + 8, at == 1 || at == 2, at >= 2, 0);
        kit_set(second + 8 * at, 0xEE804020, 4);
        kit_set(second + 8 * at + 4, 0xFFFE0000 + at, 4);
    }
    kit_begin_list();
    KIT_COMMAND(0x800F0201, 0x698B, 0x50310000);
    KIT_COMMAND(0x000F02BB, 0x724310);
    kit_address(0x203, first, 6);
    KIT_COMMAND(0x800F0204, 0x0C1, 0x30140000);
    kit_address(0x212, second, 11);
    KIT_COMMAND(0x800F0213, 0x32, 0x20080000);
    KIT_COMMAND(0x800F0232, 4, 0x3F0000C0, 0x00004000, 0x003E0000);
    KIT_COMMAND(0x800F0232, 5, 0, 0, 0x003F0000);
    /* Packed, and running on from uniform 6 to 8: (0.5, 2, -2, 1), (2, 1/128, 0, 1/256), (1/2). */
    KIT_COMMAND(0x000F02C0, 6);
    KIT_COMMAND(0x000F02C1, 0x3F0000C0, 0x00004000, 0x003E0000, 0x37000000, 0x00003800, 0x00400000);
    KIT_COMMAND(0x000F02C8, 0, 0, 0x003E0000);
    /* Neither a geometry shader's uniforms count, nor a command that sends no bytes. */
    KIT_COMMAND(0x800F0290, 0x80000007, 0, 0, 0, 0);
    KIT_COMMAND(0x00000201, 0);
    kit_end_list(sample->mesh + 0x08);
    kit_set(sample->submesh, 2, 1);
    kit_set(sample->submesh + 0x02, 2, 2);
    kit_set(sample->submesh + 0x04, 0x00010000, 4);
}

TEST(bch_vertices_follow_the_gpus_registers)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    add_rich_vertices(&sample);
    const marrow_model *model = read_back();
    assert_no_messages();
    const mr_vertices *vertices = model->shapes->vertices;
    ck_assert_int_eq(vertices->count, 4);
    assert_bounds(pose_of(model), 10.5F, 4, -2, 12.5F, 6, -2);
    assert_near(glms_vec3(mr_vertex_value(vertices, MR_NORMAL, 2)), 0, 0, -127.0F / 128);
    assert_near(glms_vec3(mr_vertex_value(vertices, MR_VERTEX_COLOR, 1)), 0.125F, 0.25F, 0.5F);
    assert_near(glms_vec3(mr_vertex_value(vertices, MR_UV0, 3)), 1.5F, -1, 0);
    assert_near(glms_vec3(mr_vertex_value(vertices, MR_TANGENT, 3)), 0.5F, 2, -2);
    ck_assert_int_eq(model->shapes->sets->skinning, MR_SKIN_RIGID);
}

TEST(a_bch_stride_may_show_that_floats_are_aligned_to_two_bytes)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    spot data = kit_take(KIT_DATA, 56);
    KIT_FLOATS(data + 14 * 2 + 2, 3, 4, 5);
    kit_begin_list();
    KIT_COMMAND(0x800F0201, 0xB5, 0x10000000);
    KIT_COMMAND(0x000F02BB, 0x04);
    kit_address(0x203, data, 6);
    spot sizes = KIT_COMMAND(0x800F0204, 0x10, 0x200E0000) + 8;
    kit_end_list(sample.mesh + 0x08);
    assert_bounds(pose_of(read_back()), 10, 2, 0, 13, 6, 5);
    kit_set(sizes, 0x200D0000, 4);
    assert_refused("bch-value", "stride of 13");
}

TEST(a_smooth_bch_skin_uses_the_stored_bind_matrices)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_set(sample.submesh, 1, 1);
    assert_bounds(pose_of(read_back()), 10, 0, 0, 11, 1, 0);
    KIT_FLOATS(sample.bones + 0x64 + 0x2C, 1, 0, 0, 0, 0, 1, 0, -7);
    assert_bounds(pose_of(read_back()), 10, -5, 0, 11, -4, 0);
    kit_set(sample.submesh + 0x02, 0, 2);
    assert_bounds(pose_of(read_back()), 10, 0, 0, 11, 1, 0);
}

TEST_EACH(bch_indices_make_triangles_strips_and_fans, 4)
{
    static const char *const triangles[] = {"012 302 ", "012 213 230 032 ", "012 023 ", "012 302 "};
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_begin_list();
    kit_address(0x227, KIT_ADD(KIT_EXTRA, uint8_t, 0, 1, 2, 3, 0, 2), 13);
    KIT_COMMAND(0x000F0228, _i == 2 ? 4 : 6);
    KIT_COMMAND(0x0008025E, (uint32_t)_i << 8);
    kit_end_list(sample.submesh + 0x2C);
    const char *found = "";
    for (mr_triangle_walk walk = {read_back()->shapes->sets}; mr_next_triangle(&walk);)
        found = text_of("%s%u%u%u ", found, walk.corners[0], walk.corners[1], walk.corners[2]);
    ck_assert_str_eq(found, triangles[_i]);
}

/* A rewrite would lose the uniform. Flushing the GPU's cache sets nothing. */
TEST_EACH(a_bch_submesh_that_does_more_than_draw_is_warned_of, 2)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_begin_list();
    kit_address(0x227, KIT_ADD(KIT_EXTRA, uint8_t, 0, 1, 2), 13);
    KIT_COMMAND(0x000F0228, 3);
    KIT_COMMAND(0x000F0111, 1);
    if (_i)
        KIT_COMMAND(0x800F02C0, 0x80000050, 0, 0, 0, 0);
    kit_end_list(sample.submesh + 0x2C);
    read_back();
    ck_assert_int_eq(strstr(all_messages(), "another part of the GPU") != NULL, _i);
}

static spot cull_mesh(const bch_sample *sample, spot mesh, uint32_t index)
{
    spot all = kit_take(KIT_CONTENTS, 0x1C * ((size_t)index + 1)), own = all + 0x1C * index,
         ranges = kit_take(KIT_CONTENTS, 16);
    kit_array(mesh + 0x10, 0, 0);
    kit_array(sample->model + 0x68, all, index + 1);
    kit_array(own + 0x10, ranges, 2);
    kit_point(ranges, KIT_ADD(KIT_DATA, uint8_t, 0, 1, 2), 8);
    kit_point(ranges + 8, KIT_ADD(KIT_EXTRA, uint16_t, 0, 2, 3), 12);
    kit_set(ranges + 4, 3, 4);
    kit_set(ranges + 12, 3, 4);
    kit_set(own + 0x1A, 1, 2);
    return own;
}

TEST(a_bch_mesh_without_submeshes_draws_its_culling_data)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    spot culling = cull_mesh(&sample, sample.mesh, 0);
    const marrow_model *model = read_back();
    ck_assert_int_eq(model->shapes->sets[1].streams->indices[2], 3);
    assert_bounds(pose_of(model), 10, 2, 0, 11, 3, 0);
    kit_set(culling + 0x1A, 0xFFFF, 2);
    assert_bounds(pose_of(read_back()), 10, 0, 0, 11, 1, 0);
    kit_array(sample.model + 0x68, 0, 0);
    ck_assert_int_eq(read_back()->shapes->set_count, 0);
}

/* Returns the second. */
static spot double_mesh(const bch_sample *sample)
{
    spot meshes = kit_take(KIT_CONTENTS, 0x38 + 0x38);
    kit_copy(meshes, sample->mesh, 0x38);
    kit_copy(meshes + 0x38, sample->mesh, 0x38);
    kit_array(sample->model + 0x40, meshes, 2);
    return meshes + 0x38;
}

TEST_EACH(bch_silhouettes_are_left_out_but_for_version_8, 2)
{
    bch_sample sample = kit_sample(_i ? (bch_layout){8, 7, true, true} : USUAL_LAYOUT);
    kit_set(double_mesh(&sample) + 0x02, 5, 1);
    ck_assert_int_eq(read_back()->mesh_count, 1 + _i);
    ck_assert_int_eq(strstr(all_messages(), "silhouette") == NULL, _i);
}

TEST_EACH(a_bch_material_in_two_layers_is_copied_and_any_clip_changes_both, 2)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_set(double_mesh(&sample) + 0x07, 0, 1);
    kit_save("still.bch");
    /* A clip that holds the diffuse colour at white. */
    spot clip = kit_take(KIT_CONTENTS, 0x20), member = kit_take(KIT_CONTENTS, 0x1C);
    kit_name(clip, "bleach");
    KIT_FLOATS(clip + 0x08, 10);
    kit_list(clip + 0x0C, &member, 1);
    kit_name(member, "paint");
    kit_set(member + 0x04, 0x00050009, 4);
    kit_set(member + 0x08, 0x0F, 4);
    KIT_FLOATS(member + 0x0C, 1, 1, 1, 1);
    kit_list(0x6C, &clip, 1);
    if (_i)
        kit_list(0x00, NULL, 0);
    kit_save("a.bch");
    marrow_model *model = load(_i ? "still.bch" : "a.bch");
    ck_assert_ptr_nonnull(find_message("bch-layers"));
    if (_i)
        ck_assert_int_eq(marrow_model_add_clips(context, model, "a.bch"), MARROW_OK);
    const mr_material *copy = &model->materials[model->meshes[1].material];
    ck_assert(model->materials[model->meshes[0].material].layer == 1 && copy->layer == 0);
    ck_assert(mr_same(copy->name, "paint_layer0") && copy->mappers->texture.index == 0);
    const mr_material *played = playing(model, NULL, 0)->model->materials;
    for (int at = 0; at < 2; at++)
        ck_assert_uint_eq(mr_pack_color(played[at].colors[MR_COLOR_DIFFUSE]), 0xFFFFFFFF);
}

TEST(bch_meshes_without_vertices_are_read_from_the_layers)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    spot copy = kit_take(KIT_CONTENTS, 0x38);
    kit_copy(copy, sample.mesh, 0x38);
    kit_begin_list();
    KIT_COMMAND(0x800F0201, 0x0A, 0, 0, 0, 0x10080000);
    kit_end_list(sample.mesh + 0x08);
    assert_refused("bch-structure", "no pointer to its vertices");
    kit_point(sample.model + 0x50, copy, 0);
    kit_point(sample.model + 0x54, copy + 0x38, 0);
    assert_is_sample(read_back());
}

/* ---- Materials ---- */

static void add_rich_settings(const bch_sample *sample)
{
    const spot at = sample->settings;
    kit_set(at + 0x04, 0x530031, 3);
    kit_set(at + 0x24, 0xFE000201, 4);
    KIT_FLOATS(at + 0x28, 2, 3, 0.5F, 4, 5);
    kit_set(at + 0x54, 0x00030002, 4);
    for (spot color = 0; color < 12; color++)
        kit_set(at + 0x58 + 4 * color, 0x10 + color, 4);
    kit_set(at + 0xA4, 0x01020338, 4);
    kit_set(at + 0xB0, 0x03010000, 4);
    kit_set(at + 0xB8, 0x07000000, 4);
    kit_set(at + 0xC0, 0x000092, 4);
    KIT_FLOATS(at + 0xC4, -3);
    kit_name(at + 0xD4 + 3 * 4, "curves");
    kit_name(at + 0xEC + 3 * 4, "ramp");
    kit_name(sample->material + 0x1C + 4, "cloth");
    kit_set(sample->samplers + 0x10, 0x00000100, 4);
    kit_set(sample->samplers + 0x14, 0x0201, 4);
    KIT_FLOATS(sample->samplers + 0x18, -0.5F);
    kit_set(sample->samplers + 0x1C, 0x44332211, 4);
    kit_begin_list();
    KIT_COMMAND(0x800F00C0, 0x00E400E4, 0, 0x00010001, 0xFF000000, 1);
    KIT_COMMAND(0x800F00C8, 0x00EF00EF, 0, 0x00020002, 0x13, 0);
    KIT_COMMAND(0x000F00FD, 0x04030201);
    KIT_COMMAND(0x800F0100, 0x00E40100, 0x76760000);
    KIT_COMMAND(0x800F0104, 0x3361, 0x0F05FF21, 0x200, 0x0F51);
    KIT_COMMAND(0x000F0040, 1);
    kit_uniform(10, 0, 2, 0, 0);
    kit_end_list(at + 0xC8);
}

TEST(a_bch_material_has_its_settings_and_commands)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    add_rich_settings(&sample);
    const mr_material *read = read_back()->materials;
    assert_no_messages();
    ck_assert(read->fragment_lit && !read->vertex_lit && read->fogged && read->has_polygon_offset);
    ck_assert(read->light_set == 2 && read->fog_index == 3 && read->polygon_offset == -3);
    ck_assert_uint_eq(mr_pack_color(read->colors[MR_COLOR_EMISSION]), 0x10);
    ck_assert_uint_eq(mr_pack_color(read->colors[MR_COLOR_CONSTANT5]), 0x1A);
    ck_assert_uint_eq(mr_pack_color(read->blend.color), 0x1B);
    ck_assert_uint_eq(mr_pack_color(read->buffer_color), 0x04030201);

    const mr_fragment_lighting *lighting = &read->lighting;
    ck_assert(lighting->bump_renormalize && lighting->clamp_highlight && lighting->reflection);
    ck_assert(!lighting->geometric_factor[0] && lighting->geometric_factor[1]);
    ck_assert(lighting->layer_config == 7 && lighting->fresnel == MR_FRESNEL_BOTH);
    ck_assert(lighting->bump == MR_BUMP_TANGENT && lighting->bump_unit == 1);
    const mr_lookup *red = &lighting->lookups[MR_LOOKUP_RED];
    ck_assert(red->table == 0 && red->input == MR_COS_LIGHT_NORMAL && red->scale == MR_SCALE_HALF);

    const mr_coordinator *second = &read->coordinators[1];
    ck_assert(read->routing == MR_ROUTE_0112 && read->coordinator_count == 2);
    ck_assert(second->uv_set == 2 && second->matrix_mode == MR_MATRIX_MAX && second->camera == -2);
    ck_assert(second->scale[1] == 3 && second->rotate == 0.5F && second->translate[0] == 4);
    const mr_mapper *mapper = &read->mappers[1];
    ck_assert(mapper->wrap[0] == MR_WRAP_BORDER && mapper->minify == MR_FILTER_NEAREST_MIP_NEAREST);
    ck_assert(mapper->min_lod == 2 && mapper->lod_bias == -0.5F && read->mapper_count == 2);
    ck_assert_uint_eq(mr_pack_color(mapper->border), 0x44332211);

    ck_assert(read->stages[0].constant == MR_COLOR_CONSTANT2 && read->stages[0].rgb.scale == 1);
    ck_assert(read->stages[1].constant == MR_COLOR_SPECULAR0);
    ck_assert_int_eq(read->stages[2].rgb.sources[0], MR_SOURCE_PREVIOUS);
    ck_assert(mr_blends_by_alpha(&read->blend) && read->culling == MR_CULL_FRONT);
    ck_assert(read->alpha_test.test == MR_TEST_GREATER && read->alpha_test.reference == 0.2F);
    ck_assert(read->stencil.reference == 5 && read->stencil.on_pass == MR_STENCIL_REPLACE);
    ck_assert(read->depth.test == MR_TEST_LESS_EQUAL && !read->depth.writes);
}

TEST(a_bch_stages_command_overrules_its_selector)
{
    static const uint32_t sent[] = {0xFF996633, 0x11223344, 0xFF000000, 0x55667788},
                          shown[] = {0xFF996633, 0x11223344, 0x0A0B0C0D, 0x55667788};
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_set(sample.settings + 0x80, 0x0A0B0C0D, 4);
    kit_set(sample.settings + 0xC0, 0x0500, 4);
    kit_begin_list();
    for (uint32_t at = 0; at < MR_COUNT(sent); at++)
        KIT_COMMAND(0x800F00C0 + 8 * at, 0x000E000E, 0, 0, sent[at], 0);
    kit_end_list(sample.settings + 0xC8);
    const mr_material *read = read_back()->materials;
    ck_assert_int_eq(read->stages[0].constant, MR_COLOR_DIFFUSE);
    for (int at = 0; at < MR_COUNT(shown); at++)
        ck_assert_uint_eq(mr_pack_color(read->colors[read->stages[at].constant]), shown[at]);
    kit_set(sample.settings + 0xC0, 11, 4);
    assert_refused("bch-value", "constant colour 11");
}

TEST(a_bch_materials_write_masks_are_kept_or_warned_of)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_begin_list();
    spot depth = KIT_COMMAND(0x000F0107, 0x1041), stencil = KIT_COMMAND(0x800F0105, 0xFF00FF11, 2);
    kit_end_list(sample.settings + 0xC8);
    const mr_blend *blend = &read_back()->materials->blend;
    ck_assert(blend->mode == MR_BLEND_LOGIC && blend->logic == MR_LOGIC_NO_OP);
    assert_no_messages();
    kit_set(depth, 0x1741, 4);
    kit_set(stencil, 0xFF000F11, 4);
    read_back();
    assert_contains(all_messages(), "mask for its colour channels");
    assert_contains(all_messages(), "mask for writing the stencil");
    converted(pose_of(read_back()), NULL, "b.bch");
    const bch_audit file = audit_bch("b.bch");
    ck_assert_uint_eq(register_in(&file, file.material_list, 0x107), 0x1741);
    ck_assert_uint_eq(register_in(&file, file.material_list, 0x105), 0xFF000F11);
}

TEST(a_bch_material_may_lack_its_settings)
{
    kit_point(kit_sample(USUAL_LAYOUT).material, 0, MR_NONE);
    ck_assert(mr_material_reads(read_back()->materials, MR_SOURCE_TEXTURE0));
    ck_assert_ptr_nonnull(find_message("bch-settings"));
}

TEST(a_games_own_bch_shader_is_warned_of)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_list(0x18, LISTED(spot, kit_take(KIT_CONTENTS, 0x30)));
    kit_name(sample.settings + 0x104, "12@Toon");
    kit_begin_list();
    kit_uniform(10, 9, 0, 0, 0);
    kit_uniform(82, 1, 2, 3, 4);
    kit_end_list(sample.settings + 0xC8);
    const mr_material *read = read_back()->materials;
    ck_assert(mr_same(read->shader.name, "Toon") && read->shader_program == 12);
    assert_contains(all_messages(), "the file has shaders");
    assert_contains(all_messages(), "shader parameters");
    assert_contains(all_messages(), "a source that is no UV set");
}

/* ---- Textures, tables and metadata ---- */

TEST(a_bch_cube_has_six_addresses_and_each_face_its_levels)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_begin_list();
    KIT_COMMAND(0x000F0082, 0x00200010);
    for (uint32_t face = 6; face-- > 0;) {
        spot texels = kit_take(KIT_EXTRA, 32 * 16 + 16 * 8);
        kit_set(texels + 32 * 16, face + 1, 1);
        kit_address(0x085 + face, texels, 10);
    }
    kit_end_list(sample.texture);
    kit_set(sample.texture + 0x18, 0x0307, 2);
    const mr_texture *cube = read_back()->textures;
    assert_contains(all_messages(), "mipmaps smaller than 8x8");
    ck_assert(cube->is_cube && cube->width == 32 && cube->height == 16 && cube->level_count == 2);
    for (int face = 0; face < 6; face++)
        ck_assert_int_eq(mr_face_of(cube, face).texels[512], face + 1);
}

TEST(a_bch_table_may_start_anywhere_and_use_any_port)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    uint32_t entries[128] = {4095};
    kit_begin_list();
    KIT_COMMAND(0x000F01C5, 0x0380);
    kit_command(0x000F01CF, entries, 128);
    kit_end_list(sample.table + 0x04);
    assert_refused("bch-structure", "has 128 entries");
    kit_begin_list();
    KIT_COMMAND(0x000F01C5, 0x0380);
    kit_command(0x000F01CF, entries, 128);
    KIT_COMMAND(0x000F01C5, 0x0300);
    kit_command(0x000F01C9, (uint32_t[128]){0}, 128);
    kit_end_list(sample.table + 0x04);
    float values[MR_TABLE_ENTRIES + 1];
    mr_sample_table(read_back()->table_sets->tables, values);
    ck_assert(values[0] == 0 && values[128] == 1 && values[129] == 0);
}

static void add_datum(spot entry, const char *name, uint32_t type, uint32_t count, spot values)
{
    kit_name(entry, name);
    kit_set(entry + 0x04, type | count << 16, 4);
    kit_point(entry + 0x08, values, 0);
}

static void add_metadata(const bch_sample *sample)
{
    spot dict = kit_take(KIT_CONTENTS, 0x0C), entries = kit_take(KIT_CONTENTS, 0x48),
         texts = kit_take(KIT_CONTENTS, 8);
    kit_name(texts, "hi");
    kit_point(texts + 4, KIT_ADD(KIT_STRINGS, uint16_t, 0xE9, 0x3042, 0), 1);
    add_datum(entries, "$score", 0, 2, KIT_ADD(KIT_CONTENTS, int32_t, 7, -8));
    add_datum(entries + 0x0C, "weight", 1, 1, KIT_ADD(KIT_CONTENTS, float, 1.5F));
    add_datum(entries + 0x18, "$word", 2, 1, texts);
    add_datum(entries + 0x24, "$wide", 3, 1, texts + 4);
    add_datum(entries + 0x30, "OBBox", 4, 1,
              KIT_ADD(KIT_CONTENTS, float, 1, 2, 3, 1, 0, 0, 0, 1, 0, 0, 0, 1, 40, 50, 60));
    add_datum(entries + 0x3C, "ShapeData", 5, 1, kit_take(KIT_CONTENTS, 0x0C));
    kit_array(dict, entries, 6);
    const spot fields[] = {sample->model + 0x94, sample->mesh + 0x34, sample->bones + 0x60,
                           sample->settings + 0x10C};
    for (int at = 0; at < MR_COUNT(fields); at++)
        kit_point(fields[at], dict, 0);
}

TEST(bch_metadata_becomes_user_data)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    add_metadata(&sample);
    const marrow_model *model = read_back();
    assert_contains(all_messages(), "notes on geometry");
    const mr_datum *data = model->submodels->extras.user_data;
    ck_assert(mr_same(data[0].key, "score") && data[0].values[1].integer == -8);
    ck_assert(mr_same(data[1].key, "weight") && data[1].values->number == 1.5F);
    ck_assert_str_eq(data[2].values->string, "hi");
    ck_assert_str_eq(data[3].values->string, "éあ");
    ck_assert(data[4].value_count == 15 && data[4].values[14].number == 60);
    ck_assert(model->bones->extras.user_data_count == 5 &&
              model->materials->extras.user_data_count == 5);
    ck_assert_int_eq(model->meshes->extras.user_data_count, 4);
    assert_near(model->shapes->stored_box.size, 40, 50, 60);
}

TEST_EACH(wide_bch_text_without_a_zero_ends_at_the_next_string_or_the_last_byte, 2)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    spot dict = kit_take(KIT_CONTENTS, 0x0C), entry = kit_take(KIT_CONTENTS, 0x0C),
         text = kit_take(KIT_CONTENTS, 4);
    kit_point(sample.model + 0x94, dict, 0);
    kit_array(dict, entry, 1);
    add_datum(entry, "wide", 3, 1, text);
    kit_point(text, KIT_ADD(KIT_STRINGS, uint16_t, 'o', 'k'), 1);
    if (_i)
        kit_name(entry, "later");
    ck_assert_str_eq(read_back()->submodels->extras.user_data->values->string, "ok");
}

/* ---- Harmless oddities ---- */

TEST(a_bch_may_hold_junk_where_nothing_looks)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    KIT_FLOATS(sample.bones + 0x64 + 0x2C, NAN, INFINITY);
    KIT_FLOATS(sample.samplers + 0x08, NAN);
    KIT_FLOATS(sample.settings + 0x28, NAN);
    KIT_FLOATS(sample.settings + 0xC4, NAN);
    kit_set(sample.settings + 0x3C, UINT32_MAX, 4);
    kit_set(sample.settings + 0xA4, 0xFFFFFF0F, 4);
    kit_set(sample.settings + 0xB0, 0xFFFF2FFF, 4);
    kit_set(sample.settings + 0xB8, 0x44440444, 4);
    kit_set(sample.settings + 0xC0, UINT32_MAX, 4);
    kit_begin_list();
    KIT_COMMAND(0x800F00C0, 0x09930993, 0x770, 0, 0, 0);
    kit_end_list(sample.settings + 0xC8);
    assert_is_sample(read_back());
    assert_no_messages();
    kit_set(sample.submesh, 1, 1);
    assert_refused("bad-number", "inverse bind matrix");
}

static void save_skin_on_both_bones(const char *path)
{
    const bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_begin_list();
    KIT_COMMAND(0x800F0201, 0x75B, 0x20000000);
    KIT_COMMAND(0x000F02BB, 0x840);
    kit_address(0x203,
                KIT_ADD(KIT_DATA, float, 0, 0, 0, 0, 0.5F, 0.5F, 1, 0, 0, 0, 0.5F, 0.5F, 1, 1, 0, 0,
                        0.5F, 0.5F, 0, 1, 0, 0, 0.5F, 0.5F),
                6);
    KIT_COMMAND(0x800F0204, 0x210, 0x30180000);
    kit_end_list(sample.mesh + 0x08);
    kit_set(sample.submesh, 0x00020001, 4);
    kit_set(sample.submesh + 0x04, 0x00010000, 4);
    kit_save(path);
}

TEST(a_patch_mends_a_bind_matrix_that_a_new_skin_needs)
{
    const bch_sample sample = kit_sample(USUAL_LAYOUT);
    KIT_FLOATS(sample.bones + 0x64 + 0x2C, NAN);
    kit_save("a.bch");
    save_skin_on_both_bones("skin.bch");
    assert_runs(run("marrow convert a.bch --replace-model skin.bch -o b.bch"));
    const marrow_model *model = load("b.bch");
    ck_assert_int_eq(model->shapes->sets->skinning, MR_SKIN_SMOOTH);
    assert_bounds(pose_of(model), 10, 0, 0, 11, 1, 0);
}

TEST(bch_metadata_that_is_not_finite_is_left_out)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    spot dict = kit_take(KIT_CONTENTS, 0x0C), entries = kit_take(KIT_CONTENTS, 0x18),
         numbers = kit_take(KIT_CONTENTS, 0x3C);
    KIT_FLOATS(numbers + 0x0C, NAN);
    add_datum(entries, "OBBox", 4, 1, numbers);
    add_datum(entries + 0x0C, "$limit", 1, 4, numbers);
    kit_point(sample.mesh + 0x34, dict, 0);
    kit_array(dict, entries, 1);
    assert_is_sample(read_back());
    assert_no_messages();
    kit_array(dict, entries, 2);
    ck_assert_int_eq(read_back()->meshes->extras.user_data_count, 0);
    assert_contains(find_message("unread-content")->text, "not finite");
}

TEST(a_bch_tangent_that_is_not_finite_is_zero_but_a_position_is_refused)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    spot data = kit_take(KIT_DATA, sizeof(float[4][6]));
    KIT_FLOATS(data + 24, 1, 1, 0, NAN, 1, INFINITY);
    kit_begin_list();
    KIT_COMMAND(0x800F0201, 0xBB, 0x10000000);
    KIT_COMMAND(0x000F02BB, 0x20);
    kit_address(0x203, data, 6);
    KIT_COMMAND(0x800F0204, 0x10, 0x20180000);
    kit_end_list(sample.mesh + 0x08);
    assert_near(glms_vec3(mr_vertex_value(read_back()->shapes->vertices, MR_TANGENT, 1)), 0, 1, 0);
    ck_assert_ptr_nonnull(find_message("zeroed-number"));
    KIT_FLOATS(data, NAN);
    assert_refused("bad-number", "not finite");
}

TEST(a_bch_mesh_may_be_empty)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    spot second = double_mesh(&sample);
    kit_array(second + 0x08, 0, 0);
    kit_array(second + 0x10, 0, 0);
    const marrow_model *model = read_back();
    assert_no_messages();
    assert_is_sample(model);
    for (int at = 0; at < MR_COUNT(outputs) - 1; at++)
        assert_bounds(pose_of(converted(pose_of(model), NULL, outputs[at])), 10, 2, 0, 11, 3, 0);
}

TEST(a_bch_write_to_some_bytes_keeps_those_that_an_earlier_one_sent)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_begin_list();
    KIT_COMMAND(0x00010107, 0x51);
    KIT_COMMAND(0x00020107, 0x1F00);
    kit_end_list(sample.settings + 0xC8);
    const mr_depth_test depth = read_back()->materials->depth;
    ck_assert(depth.enabled && depth.writes && depth.test == MR_TEST_LESS_EQUAL);
}

TEST_EACH(a_bch_texture_may_count_levels_that_it_lacks, 2)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_begin_list();
    KIT_COMMAND(0x000F0082, 0x00200020);
    kit_address(0x085, kit_take(KIT_EXTRA, 32 * 32 + 16 * 16), 10);
    if (_i)
        kit_address(0x095, kit_take(KIT_EXTRA, 1024), 10);
    kit_end_list(sample.texture);
    kit_set(sample.texture + 0x18, 0x0307, 2);
    ck_assert_int_eq(read_back()->textures->level_count, 2);
    assert_contains(find_message("bch-levels")->text, "counts 3 levels and has room for 2");
}

TEST(a_bch_may_have_a_light_a_camera_or_a_curve_that_was_never_filled_in)
{
    kit_sample(USUAL_LAYOUT);
    spot light = kit_take(KIT_CONTENTS, 0x30), clip = kit_take(KIT_CONTENTS, 0x20),
         member = kit_take(KIT_CONTENTS, 0x30);
    kit_set(light + 0x29, 1, 1);
    kit_list(0x3C, &light, 1);
    kit_list(0x48, LISTED(spot, kit_take(KIT_CONTENTS, 0x3C)));
    kit_list(0x60, &clip, 1);
    kit_list(clip + 0x0C, &member, 1);
    kit_name(member, "arm");
    kit_set(member + 0x06, 4, 2);
    const marrow_model *model = read_back();
    assert_contains(all_messages(), "the light has an unknown type");
    assert_contains(all_messages(), "the camera has a missing or unknown view");
    ck_assert(model->camera_count == 0 && model->light_sets->fragment_light_count == 0);
    assert_bounds(playing(model, NULL, 0), 10, 2, 0, 11, 3, 0);
}

/* A file of one clip that gives "paint" the texture "spare", which is red if the file has it. */
static void save_switching_clip(const char *path, bool has_texture)
{
    const bch_sample sample = kit_sample(USUAL_LAYOUT);
    spot clip = kit_take(KIT_CONTENTS, 0x20), member = kit_take(KIT_CONTENTS, 0x10),
         names = kit_take(KIT_CONTENTS, 4), texels = kit_take(KIT_DATA, 128);
    for (spot at = 0; at < 64; at++)
        kit_set(texels + 2 * at, 0xF800, 2);
    kit_begin_list();
    KIT_COMMAND(0x000F0082, 0x00080008);
    kit_address(0x085, texels, 5);
    kit_end_list(sample.texture);
    kit_name(sample.texture + 0x1C, "spare");
    kit_list(0x24, &sample.texture, has_texture);
    kit_list(0x00, NULL, 0);
    kit_name(clip, "blush");
    KIT_FLOATS(clip + 0x08, 10);
    kit_list(clip + 0x0C, &member, 1);
    kit_name(names, "spare");
    kit_array(clip + 0x18, names, 1);
    kit_name(member, "paint");
    kit_set(member + 0x04, 0x0006000D, 4);
    kit_set(member + 0x08, 1, 4);
    kit_list(0x6C, &clip, 1);
    kit_save(path);
}

static void assert_switches_to_red(const marrow_model *model)
{
    const int texture = playing(model, "blush", 0)->model->materials->mappers->texture.index;
    ck_assert_int_eq(texture, 1);
    ck_assert_mem_eq(model->textures[texture].texels + 126, "\x00\xF8", 2);
}

TEST(a_clip_from_another_bch_brings_the_textures_that_it_switches_to)
{
    assert_runs(run("mkdir with without out"));
    save_switching_clip("with/clip.bch", true);
    save_switching_clip("without/clip.bch", false);
    kit_sample(USUAL_LAYOUT);
    marrow_model *model = read_back();
    ck_assert_int_eq(marrow_model_add_clips(context, model, "with/clip.bch"), MARROW_OK);
    assert_no_messages();
    assert_switches_to_red(model);

    const outcome lacking = run("marrow convert a.bch --anim without/clip.bch -o out/b.bch");
    assert_contains(lacking.err, "\"spare\", which clip \"blush\" switches to, was not found");
    load("out/b.bch");
    assert_contains(find_message("missing-texture")->text, "\"spare\"");
    assert_contains(run("marrow convert out/b.bch --replace-clip blush=with/clip.bch -o c.bch").err,
                    "[patched]");
    assert_switches_to_red(load("c.bch"));
}

TEST(diff_passes_over_what_a_bch_does_not_keep_and_has_no_effect)
{
    kit_sample(USUAL_LAYOUT);
    marrow_model *model = read_back();
    mr_blend *blend = &model->materials->blend;
    model->materials->shader_program = 0;
    model->materials->colors[MR_COLOR_SPECULAR0].r = 0.33F;
    blend->mode = MR_BLEND_SEPARATE;
    blend->rgb = blend->alpha = (mr_blend_function){MR_FACTOR_ONE, MR_FACTOR_ONE, MR_EQUATION_ADD};
    converted(pose_of(model), NULL, "b.cgfx");
    converted(pose_of(model), NULL, "b.bch");
    assert_runs(run("marrow diff b.cgfx b.bch"));
    ck_assert_int_eq(run("marrow diff b.cgfx a.bch").status, 1);
}

/* ---- Broken files ---- */

#define IN(part, field) offsetof(bch_sample, part), field

static const struct {
    size_t part;
    spot field;
    uint32_t value;
    size_t size;
    const char *code, *words;
} damage[] = {
    {IN(model, 0x01), 3, 1, "bch-value", "scaling rule 3"},
    {IN(model, 0x04), 0x7FC00000, 4, "bad-number", "not finite"},
    {IN(model, 0x40), 0xFFFFFF00, 4, "bch-range", "leads outside"},
    {IN(model, 0x44), 0xFFFFFFFF, 4, "bch-range", "the file ends"},
    {IN(model, 0x6C), 1, 4, "bch-structure", "null pointer"},
    {IN(model, 0x80), 0x7FFFFF00, 4, "bch-range", "bytes of bits"},
    {IN(model, 0x88), 0x10000, 4, "bch-value", "mesh nodes"},
    {IN(bones, 0x04), 2, 2, "bch-value", "parent 2"},
    {IN(bones, 0x04), 1, 2, "bone-cycle", "own ancestor"},
    {IN(mesh, 0x00), 1, 2, "bch-value", "material 1"},
    {IN(mesh, 0x0C), 5, 4, "bch-structure", "ends inside a command"},
    {IN(mesh, 0x0C), 0, 4, "missing-position", "no stream"},
    {IN(submesh, 0x00), 3, 1, "bch-value", "skinning 3"},
    {IN(submesh, 0x02), 21, 2, "bch-value", "bone count of 21"},
    {IN(submesh, 0x04), 2, 2, "bch-value", "bone 2"},
    {IN(samplers, 0x04), 6, 1, "bch-value", "filter 6"},
    {IN(settings, 0x0E), 6, 1, "bch-value", "mapping 6"},
    {IN(settings, 0x18), 0x7FC00000, 4, "bad-number", "not finite"},
    {IN(settings, 0xB0), 0x6000, 4, "bch-value", "input 6"},
    {IN(texture, 0x04), 0, 4, "texture-size", "0x0"},
    {IN(texture, 0x04), 2, 4, "bch-structure", "no pointer to its texels"},
    {IN(texture, 0x18), 0, 1, "bch-range", "256 bytes of texels"},
    {IN(texture, 0x18), 14, 1, "bch-value", "format 14"},
};

TEST_EACH(a_damaged_bch_is_refused_with_the_cause, MR_COUNT(damage))
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    kit_set(word_at((const char *)&sample + damage[_i].part) + damage[_i].field, damage[_i].value,
            damage[_i].size);
    assert_refused(damage[_i].code, damage[_i].words);
}

TEST(bch_indices_must_say_their_width_and_stay_among_the_data)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    spot indices = KIT_ADD(KIT_DATA, uint8_t, 0, 1, 200, 0);
    kit_begin_list();
    spot pointer = KIT_COMMAND(0x800F0227, 0, 3);
    kit_end_list(sample.submesh + 0x2C);
    kit_point(pointer, indices, 6);
    assert_refused("bch-structure", "does not give their width");
    kit_point(pointer, indices, 8);
    assert_refused("bch-range", "bytes of vertices");
    kit_set(indices + 2, 2, 1);
    kit_set(pointer + 8, 4, 4);
    ck_assert_int_eq(read_back()->shapes->sets->streams->index_count, 3);
    assert_contains(all_messages(), "indices after its last whole triangle");
    kit_point(sample.model + 0x40, 0, 15);
    assert_refused("bch-value", "kind 15");
}

/* The cut-file and failing-allocation tests read that seed too. */
TEST(the_fuzzers_bch_is_the_richest_sample)
{
    bch_sample sample = kit_sample(USUAL_LAYOUT);
    add_rich_vertices(&sample);
    add_rich_settings(&sample);
    add_metadata(&sample);
    spot second = double_mesh(&sample);
    kit_set(second + 0x07, 0, 1);
    cull_mesh(&sample, second, 1);
    assert_runs(run("cmp %s '%s'", kit_save("a.bch"), source_path("tests/fuzz/seeds/by-hand.bch")));
}
