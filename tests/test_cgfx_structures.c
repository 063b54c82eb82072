/* CGFX structures that no real file of ours has, laid out by hand from the format's tables. */
#include "formats/cgfx/writer.h"
#include "image/picture.h"
#include "model/check.h"
#include "support.h"

#define SET_FLOATS(at, ...)                                                                        \
    mr_set_bytes(&out, at, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}))

static mr_cgfx_writer out;

static void begin_file(void)
{
    out = (mr_cgfx_writer){context->arena};
    mr_begin_cgfx(&out);
}

/* The only item of the dictionary at that field. */
static size_t sole_item(size_t field, const char *name, size_t size)
{
    return mr_new_child(&out, mr_dictionary_slot(mr_new_dictionary(&out, field, &name, 0, 1), 0),
                        size);
}

static size_t sole_object(size_t field, uint32_t type, const char *magic, size_t size)
{
    size_t at = sole_item(field, "it", size);
    mr_set_header(&out, at, type, magic, 0x06000000, "it");
    return at;
}

static marrow_model *finish_file(void)
{
    mr_finish_cgfx(&out);
    write_bytes("hand.cgfx", out.bytes, out.size);
    return load("hand.cgfx");
}

static json_t *json_tree(const marrow_model *model)
{
    return described_by("tree", tree_of(pose_of(model), MARROW_TREE_JSON));
}

TEST_EACH(cameras_are_read_listed_and_written, 3)
{
    begin_file();
    size_t at = sole_object(0x44, 0x4000000A, "CCAM", 0xC8);
    SET_FLOATS(at + 0x48, 1, 2, 3);
    MR_SET_WORDS(&out, at + 0xB4, (uint32_t)_i, (uint32_t)_i);
    SET_FLOATS(mr_new_child(&out, at + 0xBC, 0x20) + 8, 4, 5, 6, 7, 8, 9);
    SET_FLOATS(mr_new_child(&out, at + 0xC0, 0x1C) + 4, 0.5F, 100, 1.25F, 2, 10, 11);
    size_t scene = sole_object(0x5C, 0x00800000, "CENV", 0x30);
    size_t entry = mr_new_child(&out, mr_new_array(&out, scene + 0x18, 1, 4), 0xC);
    mr_set_word(&out, entry, 5);
    mr_set_string(&out, entry + 4, "it");
    marrow_model *model = converted(pose_of(finish_file()), NULL, "again.bcres");
    assert_no_messages();
    const mr_file_camera *camera = model->cameras;
    assert_near(camera->aim, 4, 5, 6);
    assert_near(camera->up, _i < 2 ? 7 : 0, _i == 1 ? 8 : 0, _i == 1 ? 9 : 0);
    ck_assert(camera->number == 5 && camera->aspect == 1.25F && camera->height == 2 &&
              camera->center[1] == (_i ? 11 : 0));
    ck_assert_double_eq(json_number_value(json_at(json_tree(model), "cameras.0.far")), 100);
    assert_contains(tree_of(pose_of(model), MARROW_TREE_TEXT),
                    text_of("it: %s, at (1, 2, 3)",
                            (const char *[]){"perspective", "frustum", "orthographic"}[_i]));
}

TEST(fog_is_listed_and_its_loss_reported)
{
    begin_file();
    sole_object(0x54, 0x40000042, "CFOG", 0xB4);
    const marrow_model *model = finish_file();
    ck_assert_str_eq(json_string_value(json_at(json_tree(model), "fogs.0.name")), "it");
    converted(pose_of(model), NULL, "again.bcres");
    ck_assert(find_message("unread-content") && find_message("dropped-fog"));
}

static size_t begin_light(uint32_t type)
{
    begin_file();
    size_t at = sole_object(0x4C, type, "CFLT", 0x134);
    SET_FLOATS(at + 0x30, 1, 1, 1, 0, 0, 0, 1, 2, 3);
    mr_set_word(&out, at + 0xB4, true);
    return at;
}

TEST(ambient_hemisphere_and_vertex_lights_are_read)
{
    SET_FLOATS(begin_light(0x40000422) + 0xB8, 0.1F, 0.2F, 0.3F, 1);
    ck_assert_float_eq(finish_file()->light_sets->ambient.b, 0.3F);

    SET_FLOATS(begin_light(0x40000122) + 0xB8, 1, 0, 0, 1, 0, 0, 1, 1, 0, 1, 0, 0.25F);
    mr_hemisphere hemisphere = finish_file()->light_sets->hemisphere;
    ck_assert(hemisphere.ground.r == 1 && hemisphere.sky.b == 1 && hemisphere.lerp == 0.25F);
    assert_near(hemisphere.sky_direction, 0, 1, 0);

    size_t at = begin_light(0x40000222);
    mr_set_word(&out, at + 0xB8, 1);
    SET_FLOATS(at + 0xCC, 0, 0.5F, 0, 1, 0, 0, -1, 2, 3, 4, 1);
    const marrow_model *model = finish_file();
    const mr_light *light = model->light_sets->vertex_lights;
    ck_assert(light->diffuse.g == 0.5F && light->falloff[2] == 4);
    assert_near(light->position, 1, 2, 3);
    assert_contains(tree_of(pose_of(model), MARROW_TREE_TEXT), "it: point vertex light, set 0");
}

/* It shines down Z, and its node is turned by a quarter about Y. */
TEST_EACH(a_lights_flags_are_obeyed_and_written_again, 8)
{
    const uint32_t flags = 1 | (uint32_t)_i << 1;
    size_t at = begin_light(0x400000A2);
    SET_FLOATS(at + 0x3C, 0, GLM_PI_2f, 0);
    SET_FLOATS(at + 0x10C, 0, 0, -1);
    mr_set_word(&out, at + 0x130, flags);
    const mr_light *light =
        converted(pose_of(finish_file()), NULL, "again.bcres")->light_sets->fragment_lights;
    ck_assert(light->two_sided == !!(flags & 2) && light->fades == !!(flags & 4));
    assert_near(light->direction, flags & 8 ? -1 : 0, 0, flags & 8 ? 0 : -1);
    const char *written = follow(follow(read_file("again.bcres", NULL) + 0x50) + 0x28);
    ck_assert_uint_eq(word_at(written + 0x130), flags);
}

TEST(a_spot_light_keeps_its_table_with_its_input_and_scale)
{
    size_t at = begin_light(0x400000A2);
    mr_set_word(&out, at + 0xB8, 2);
    size_t use = mr_new_child(&out, at + 0x11C, 0xC);
    MR_SET_WORDS(&out, use, 3, 7);
    mr_cgfx_write_table_reference(&out, use + 8, "set", "cone");
    mr_table cone = {"cone", true, .curve = mr_constant_curve(context->arena, 1)};
    size_t sets = mr_new_dictionary(&out, 0x2C, (const char *[]){"set"}, 0, 1);
    mr_cgfx_write_table_set(&out, mr_dictionary_slot(sets, 0),
                            &(mr_table_set){"set", "set", &cone, 1});
    const marrow_model *model = converted(pose_of(finish_file()), NULL, "again.bcres");
    const mr_light *light = model->light_sets->fragment_lights;
    ck_assert_str_eq(light->spot_table->name, "cone");
    ck_assert(light->spot_input == MR_COS_LIGHT_NORMAL && light->spot_scale == MR_SCALE_HALF);
    ck_assert_str_eq(json_string_value(json_at(json_tree(model), "lights.0.kind")), "spot");
}

TEST(a_highlight_keeps_its_peak_in_a_cgfx)
{
    const marrow_model *source = load(source_path("samples/octopus_shine.clts")),
                       *compiled = converted(pose_of(source), NULL, "shine.bcres");
    float given[MR_TABLE_ENTRIES + 1], kept[MR_TABLE_ENTRIES + 1];
    mr_sample_table(source->table_sets->tables, given);
    mr_sample_table(compiled->table_sets->tables, kept);
    ck_assert_float_gt(given[MR_TABLE_ENTRIES], given[MR_TABLE_ENTRIES - 1] + 0.01F);
    for (int at = 0; at <= MR_TABLE_ENTRIES; at++)
        ck_assert_float_eq_tol(kept[at], given[at], 1.0F / 2047);
}

static uint8_t faces[6][64];

/* Each face is 8 x 8 texels of L8, of one grey. Returns the texture's place. */
static size_t begin_cube(const int greys[6])
{
    begin_file();
    size_t at = sole_object(0x24, 0x20000009, "TXOB", 0x50);
    MR_SET_WORDS(&out, at + 0x18, 8, 8, 0, 0, 1, 0, 0, MR_L8);
    for (size_t face = 0; face < 6; face++)
        mr_set_blob(&out, mr_new_child(&out, at + 0x38 + 4 * face, 0x20) + 8,
                    memset(faces[face], greys[face], 64), 64, 0x80);
    return at;
}

TEST(a_cube_keeps_its_faces_and_its_user_data)
{
    size_t at = begin_cube((const int[]){0, 1, 2, 3, 4, 5});
    size_t data =
        mr_new_dictionary(&out, at + 0x10, (const char *[]){"f", "i", "s"}, sizeof(char *), 3);
    MR_SET_WORDS(&out, mr_new_child(&out, mr_dictionary_slot(data, 0), 0x14), 0x80000000, 0, 0, 1,
                 0x3F000000);
    MR_SET_WORDS(&out, mr_new_child(&out, mr_dictionary_slot(data, 1), 0x18), 0x20000000, 0, 1, 2,
                 7, (uint32_t)-7);
    /* An e with an acute accent, in UTF-16LE. */
    MR_SET_WORDS(&out, mr_new_child(&out, mr_dictionary_slot(data, 2), 0x1C), 0x10000000, 0, 2, 2,
                 1, 4, 0xE9);
    const mr_texture *cube = converted(pose_of(finish_file()), NULL, "again.bctex")->textures;
    ck_assert(cube->is_cube);
    ck_assert_mem_eq(cube->texels, faces, sizeof faces);
    const mr_datum *datum = cube->extras.user_data;
    ck_assert(datum[0].values->number == 0.5F && datum[1].values[1].integer == -7);
    ck_assert_str_eq(datum[2].values->string, "\xC3\xA9");
}

static void save_cube(const char *path, int last_grey)
{
    begin_cube((const int[]){0, 17, 34, 51, 68, last_grey});
    converted(pose_of(finish_file()), NULL, path);
}

TEST(a_cube_is_encoded_face_by_face)
{
    save_cube("cube.bctex", 255);
    ck_assert_int_eq(run("marrow convert cube.bctex --texture-format L4 -o small.bctex").status, 0);
    const mr_texture *cube = load("small.bctex")->textures;
    ck_assert(cube->is_cube && cube->format == MR_L4);
    static const uint8_t pairs[6] = {0x00, 0x11, 0x22, 0x33, 0x44, 0xFF};
    for (int at = 0; at < 6 * 32; at++)
        ck_assert_int_eq(cube->texels[at], pairs[at / 32]);
}

TEST_EACH(a_format_without_cubes_warns_of_the_lost_faces, 5)
{
    static const char *const outputs[] = {"a.cgfx", "a.ctex", "a.cmat", "a.png", "a.jpg"};
    save_cube("cube.bctex", 255);
    outcome result = run("marrow convert cube.bctex -o %s", outputs[_i]);
    ck_assert_int_eq(result.status, 0);
    ck_assert_int_eq(strstr(result.err, "[dropped-faces]") != NULL, _i > 0);
}

/* Three channels of four are off by 51, so the PSNR is 10 log(25 * 4 / 3) = 15.2 dB. */
TEST(cubes_are_compared_by_every_face)
{
    save_cube("a.bctex", 255);
    save_cube("b.bctex", 204);
    ck_assert_int_eq(run("marrow diff a.bctex a.bctex").status, 0);
    outcome result = run("marrow diff a.bctex b.bctex");
    assert_contains(result.out, "textures: in face -Z of");
    assert_contains(result.out, "64 of 64 texels differ; the PSNR is 15.2 dB");
    assert_contains(run("marrow convert a.bctex -o a.ctex && marrow diff a.bctex a.ctex").out,
                    "is a cube only in the first");
}

/* The newer members lack two strings. The lantern makes a quarter turn about Z in one frame. */
TEST_EACH(baked_rotations_play_in_both_layouts, 2)
{
    begin_file();
    size_t clip = sole_item(0x64, "turn", 0x28);
    mr_set_bytes(&out, clip, "CANM", 4);
    mr_set_word(&out, clip + 4, _i ? 0x07000000 : 0x05000000);
    mr_set_float(&out, clip + 0x14, 1);
    size_t member = sole_item(clip + 0x18, "lantern", 0x20), type = member + (_i ? 8 : 0x10);
    mr_set_word(&out, member, 0x28);
    mr_set_string(&out, member + 4, "lantern");
    mr_set_word(&out, type, 8);
    SET_FLOATS(mr_new_child(&out, type + 4, 0x38), 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, sqrtf(0.5F),
               sqrtf(0.5F), 0);
    finish_file();
    marrow_model *model = load_text(lamp());
    ck_assert_int_eq(marrow_model_add_clips(context, model, "hand.cgfx"), MARROW_OK);
    assert_near(point_on(playing(model, "turn", 1), "lantern", 1, 0, 0), 0, 3, 0);
    model = converted(pose_of(model), NULL, "again.cgfx");
    assert_near(point_on(playing(model, "turn", 1), "lantern", 1, 0, 0), 0, 3, 0);
}

TEST(one_of_several_models_is_picked_by_name)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 0, 0, 255));
    add_sheet(&set, 0, 0, NULL);
    mr_add_submodel(set.model, "second");
    mr_add_bone(set.model, "alone", MR_NONE);
    mr_order_bones(context, set.model);
    ck_assert_int_eq(converted(pose_of(set.model), NULL, "two.bcres")->submodel_count, 2);
    assert_contains(run("marrow tree two.bcres --model second").out, "second: 1 bone, 0 shapes");
    assert_contains(run("marrow tree two.bcres --model secnod").err, "did you mean \"second\"");
}

/* As LZ11 of literals only. */
static size_t append_packed(const char *path)
{
    size_t size = 0, start = mr_new_block(&out, 4);
    const char *content = read_file(path, &size);
    mr_set_word(&out, start, 0x11 | (uint32_t)size << 8);
    size_t stream = mr_new_block(&out, size / 8 * 9 + 9);
    for (size_t at = 0; at < size; at++)
        out.bytes[stream + at + at / 8 + 1] = (uint8_t)content[at];
    return start;
}

TEST(a_banner_s_language_is_picked_by_name)
{
    marrow_model *model = load_text(lamp());
    converted(pose_of(model), NULL, "common.cgfx");
    model->submodels->name = "EUR_FR";
    converted(pose_of(model), NULL, "french.cgfx");
    out = (mr_cgfx_writer){context->arena};
    mr_set_bytes(&out, mr_new_block(&out, 0x88), "CBMD", 4);
    mr_set_word(&out, 8, (uint32_t)append_packed("common.cgfx"));
    mr_set_word(&out, 0x10, (uint32_t)append_packed("french.cgfx"));
    write_bytes("banner.bin", out.bytes, out.size);
    assert_contains(run("marrow tree banner.bin").err, "such as EUR_FR (--model NAME)");
    assert_contains(run("marrow tree banner.bin --model EUR_FR").out, "EUR_FR: ");
}
