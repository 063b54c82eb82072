/* CGFX of our own making, against hand calculations. */
#include "formats/cgfx/reader.h"
#include "formats/cgfx/writer.h"
#include "io/packing/packing.h"
#include "model/check.h"
#include "support.h"

#define SEED(name) source_path("tests/fuzz/seeds/" name)

TEST(lz11_copies_in_each_of_its_three_lengths)
{
    static const uint8_t packed[] = {0x11, 0x29, 1,    0, 0x38, 'a', 'b',  0x20,
                                     1,    0,    0x10, 0, 0x10, 0,   0x10, 0};
    mr_unpacked result = mr_lz11_unpack(context->arena, (mr_bytes){packed, sizeof packed});
    ck_assert_str_eq((const char *)result.content.bytes,
                     text_of("abab%s", repeated("a", 1 + 0x12 + 0x112)));
    for (size_t size = 0; size < sizeof packed; size++)
        ck_assert(mr_lz11_unpack(context->arena, (mr_bytes){packed, size}).fault);
    static const uint8_t backward[] = {0x11, 9, 0, 0, 0x40, 'a', 0x20, 1};
    assert_contains(mr_lz11_unpack(context->arena, (mr_bytes){backward, 8}).fault,
                    "before its start");
}

TEST(packed_files_and_banners_read_as_the_bare_one)
{
    assert_bounds(pose_of(load(SEED("lamp.lz"))), 0, 2, 0, 1.5F, 4, 0);
    assert_bounds(pose_of(load(SEED("lamp.bnr"))), 0, 2, 0, 1.5F, 4, 0);
}

TEST(dictionaries_match_the_reference_s_vector)
{
    static const char *const keys[] = {"SkeletalAnimation", "VisibilityAnimation",
                                       "MaterialAnimation"};
    static const uint32_t nodes[][2] = {
        {0xFFFFFFFF, 2}, {0x86, 3 << 16}, {0x96, 1 | 2 << 16}, {0x2C, 3 | 1 << 16}};
    mr_cgfx_writer out = {context->arena};
    size_t at = mr_new_dictionary(&out, mr_new_block(&out, 8), keys, sizeof *keys, 3);
    for (size_t node = 0; node < 4; node++)
        ck_assert_mem_eq(out.bytes + at + 0xC + 0x10 * node, nodes[node], 8);
}

/* Each is the key at frame 4 of value 7, with a slope of -2; the value's scale is 2 and offset 1.
 */
static const struct {
    uint32_t format;
    uint64_t bits;
    float out_slope;
} packed_keys[] = {
    {1, 4 | 3 << 12 | 0xFE00ULL << 32 | 0x0100ULL << 48, 1},
    {2, 4 | 3 << 8 | 0xFC0ULL << 24 | 0x020ULL << 36, 1},
    {4, 128 | 3 << 16 | 0xFE00ULL << 32, -2},
    {5, 4 | 3 << 8 | 0xFC0ULL << 20, -2},
    {7, 4 | 3 << 12, 0},
};

TEST_EACH(packed_keys_are_unpacked, MR_COUNT(packed_keys))
{
    enum { ONE = 0x3F800000, TWO = 0x40000000 };
    uint32_t words[] = {4,
                        0,
                        ONE,
                        0,
                        4,
                        1,
                        4,
                        0,
                        ONE,
                        packed_keys[_i].format << 5 | MR_HERMITE << 2,
                        1,
                        ONE,
                        TWO,
                        ONE,
                        ONE,
                        (uint32_t)packed_keys[_i].bits,
                        (uint32_t)(packed_keys[_i].bits >> 32)};
    mr_binary reader = {&mr_cgfx_dialect,
                        context,
                        new_stage().model,
                        "keys",
                        {(const uint8_t *)words, sizeof words},
                        1000};
    mr_curve curve = mr_cgfx_read_curve((mr_record){&reader, 0, "member"}, 0);
    assert_no_messages();
    mr_key key = mr_key_of(curve.segments, 0, 0);
    ck_assert(key.frame == 4 && key.value == 7 && key.out_slope == packed_keys[_i].out_slope);
    ck_assert(key.in_slope == (packed_keys[_i].format == 7 ? 0 : -2));
}

static mr_curve ramp(mr_interpolation interpolation, float from, float to, float frames)
{
    const mr_key keys[] = {{0, from}, {frames, to}};
    return mr_curve_of(context->arena, mr_segment_of(context->arena, interpolation, keys, 2));
}

TEST(curves_hold_repeat_and_mirror)
{
    mr_curve curve = ramp(MR_LINEAR, 0, 8, 8);
    ck_assert_float_eq(mr_curve_value(&curve, 10), 8);
    curve.after = MR_REPEAT;
    ck_assert_float_eq(mr_curve_value(&curve, 10), 2);
    curve.after = curve.before = MR_MIRROR;
    ck_assert_float_eq(mr_curve_value(&curve, 10), 6);
    ck_assert_float_eq(mr_curve_value(&curve, -3), 3);
}

/* A sheet, red until its texture turns blue at frame 60, and hidden from frame 90. */
static marrow_model *animated_sheet(void)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, bytes(255, 255, 255, 255));
    add_flat_texture(&set, material, bytes(255, 0, 0, 255))->name = "red";
    add_flat_texture(&set, material, bytes(0, 0, 255, 255))->name = "blue";
    show_source(material, MR_SOURCE_TEXTURE0);
    add_sheet(&set, 0, MR_WITH(MR_UV0), NULL);
    static mr_reference textures[] = {{"red"}, {"blue"}};
    mr_curve shown = ramp(MR_STEP, 1, 0, 90);
    shown.end = 120;
    const mr_clip_channel channels[] = {
        {{MR_ANIMATES_TRANSLATION, .component = 2, set.model->bones->name},
         ramp(MR_HERMITE, 0, 4, 40)},
        {{MR_ANIMATES_TEXTURE, .name = material->name}, ramp(MR_STEP, 0, 1, 60), textures, 2},
        {{MR_ANIMATES_COLOR, 0, MR_COLOR_CONSTANT2, 1, material->name}, ramp(MR_LINEAR, 0, 1, 120)},
        {{MR_ANIMATES_UV_TRANSLATION, .name = material->name}, ramp(MR_LINEAR, 0, 4, 120)},
        {{MR_ANIMATES_MESH_VISIBILITY, .name = ""}, shown}};
    mr_clip clip = {"play",
                    2,
                    mr_copy(context->arena, channels, 5, sizeof *channels),
                    5,
                    .counts_frames = true,
                    {{true, true, 40}, {true, false, 120}, {true, false, 120}}};
    set.model->clips = mr_copy(context->arena, &clip, 1, sizeof clip);
    set.model->clip_count = 1;
    mr_order_bones(context, set.model);
    mr_bind_clips(context->arena, set.model, set.model->clips, 1);
    ck_assert_int_eq(mr_count_entries(set.model->clips, true), 0);
    return converted(pose_of(set.model), NULL, "sheet.cgfx");
}

static uint32_t middle_of(const marrow_pose *pose)
{
    marrow_image picture = draw_pose(pose, new_stage().view);
    return pixel_at(&picture, 4, 4);
}

TEST(the_parts_of_a_clip_play_together_each_at_its_own_length)
{
    marrow_model *model = animated_sheet();
    marrow_pose *pose = playing(model, "play", 0.5);
    ck_assert_float_eq(pose->model->materials->colors[MR_COLOR_CONSTANT2].g, 0.25F);
    ck_assert_float_eq(pose->model->materials->coordinators->translate[0], 1);
    ck_assert_float_eq(model->materials->coordinators->translate[0], 0);
    ck_assert_uint_eq(middle_of(pose), mr_rgba(255, 0, 0, 255));
    /* Frame 60 is frame 20 of the bone's second lap: halfway. */
    pose = playing(model, "play", 1);
    assert_bounds(pose, -1, -1, 2, 1, 1, 2);
    ck_assert_uint_eq(middle_of(pose), mr_rgba(0, 0, 255, 255));
    ck_assert(mr_mesh_is_shown(playing(model, "play", 89.0 / 60), 0));
    ck_assert(!mr_mesh_is_shown(playing(model, "play", 1.5), 0));
}

TEST(past_the_end_of_a_clip_only_its_looping_parts_go_on)
{
    /* Frame 140 is frame 20 of the bone's fourth lap. The colour ended at frame 120. */
    marrow_pose *pose = playing(animated_sheet(), "play", 140.0 / 60);
    assert_near(point_on(pose, pose->model->bones->name, 0, 0, 0), 0, 0, 2);
    ck_assert_float_eq(pose->model->materials->colors[MR_COLOR_CONSTANT2].g, 1);
}

TEST(other_formats_keep_what_they_can_of_a_clip)
{
    marrow_pose *pose = pose_of(animated_sheet());
    assert_bounds(playing(converted(pose, NULL, "a.glb"), "play", 1), -1, -1, 2, 1, 1, 2);
    ck_assert(find_message("dropped-animation"));
    marrow_model *xml = converted(pose, NULL, "a.cmdl");
    ck_assert_int_eq(marrow_model_add_clips(context, xml, "a.bcskla"), MARROW_OK);
    ck_assert_int_eq(marrow_model_resize(context, xml, 2), MARROW_OK);
    assert_bounds(playing(xml, "play", 1), -2, -2, 4, 2, 2, 4);
    ck_assert_uint_eq(middle_of(playing(xml, "play", 1)), mr_rgba(0, 0, 255, 255));
}

TEST(a_steady_turn_needs_two_keys_and_passes_through_a_right_angle)
{
    marrow_model *model = load_gltf("'nodes':[{'mesh':0}],'scenes':[{'nodes':[0]}],'meshes':[{'"
                                    "primitives':[{'attributes':{'POSITION':0}}]}],"
                                    "'animations':[{'samplers':[{'input':1,'output':2}],'channels':"
                                    "[{'sampler':0,'target':{'node':0,'path':'rotation'}}]}]",
                                    (const char *[]){"VEC3 0 0 0 1 0 0 0 1 0", "SCALAR 0 1",
                                                     "VEC4 0 0 0 1 0 .9659258 0 .258819", NULL});
    model = converted(pose_of(model), NULL, "turn.cgfx");
    const mr_clip_channel *about_y = &model->clips->channels[1];
    ck_assert(about_y->target.property == MR_ANIMATES_EULER && about_y->target.component == 1);
    ck_assert_int_le(about_y->curve.segments->key_count, 4);
    assert_points(playing(model, NULL, 0.8), "v 0 0 0\nv -.5 0 -.8660254\nv 0 1 0\n", 4e-4);
}

TEST(textures_are_found_in_other_files)
{
    animated_sheet();
    size_t size = 0;
    char *file = read_file("sheet.cgfx", &size);
    run("mkdir art && cp sheet.cgfx art/any.bctex && echo junk >art/a.bctex");
    memset(file + mr_slot_field(MR_SLOT_TEXTURES), 0, 8);
    write_bytes("bare.bcmdl", file, size);
    assert_contains(run("marrow tree bare.bcmdl").err, "[missing-texture]");
    ck_assert_int_eq(marrow_context_add_search_folder(context, "art"), MARROW_OK);
    ck_assert_uint_eq(middle_of(playing(load("bare.bcmdl"), "play", 1)), mr_rgba(0, 0, 255, 255));
}

/* A word planted this far after a magic. */
static const struct {
    const char *magic;
    size_t after;
    uint32_t word;
    const char *code, *structure;
} plants[] = {
    {"CGFX", 8, 0x04000000, "cgfx-revision", "header"},
    {"DATA", 0xC, 0x7FFFFFF0, "cgfx-range", "DATA block"},
    {"DATA", 0xC, 0x80000000, "cgfx-range", "DATA block"},
    {"DICT", 8, 77, "cgfx-structure", "dictionary"},
    {"CMDL", 0x2C, 0x7FC00000, "bad-number", "model"},
    {"MTOB", 4, 0x05000000, "cgfx-revision", "material"},
    {"MTOB", 0x284, 0, "cgfx-structure", "material"},
    {"MTOB", 0x164, 4, "cgfx-value", "material"},
    {"SOBJ", 0x14, 9, "cgfx-value", "mesh"},
};

TEST_EACH(a_fault_is_named_by_its_offset_and_structure, MR_COUNT(plants))
{
    converted(pose_of(load_text(lamp())), NULL, "a.cgfx");
    size_t size = 0;
    char *file = read_file("a.cgfx", &size);
    size_t at = (size_t)((char *)memmem(file, size, plants[_i].magic, 4) - file) + plants[_i].after;
    memcpy(file + at, &plants[_i].word, 4);
    write_bytes("b.cgfx", file, size);
    ck_assert_int_ne(try_loading("b.cgfx"), MARROW_OK);
    ck_assert_msg(find_message(plants[_i].code), "%s", all_messages());
    ck_assert_str_eq(find_message(plants[_i].code)->pointer, text_of("0x%zX", at));
    assert_contains(find_message(plants[_i].code)->text, text_of("the %s ", plants[_i].structure));
}

TEST(a_written_file_has_its_sizes_and_alignment)
{
    animated_sheet();
    size_t size = 0;
    const char *file = read_file("sheet.cgfx", &size);
    size_t images = 0x14 + word_at(file + 0x18);
    ck_assert_uint_eq(word_at(file + 0xC), size);
    ck_assert_mem_eq(file + images, "IMAG", 4);
    ck_assert_uint_eq(images + word_at(file + images + 4), size);
    ck_assert_uint_eq((images + 8) % 0x80, 0);
}

TEST(unusual_material_settings_survive_the_binary)
{
    marrow_model *xml = load(source_path("tests/fixtures/everything.cmat"));
    const mr_material *before = xml->materials,
                      *after = converted(pose_of(xml), NULL, "a.bcres")->materials;
    ck_assert_mem_eq(before->stages + 1, after->stages + 1, 4 * sizeof(mr_stage));
    ck_assert_mem_eq(before->coordinators, after->coordinators,
                     (size_t)before->coordinator_count * sizeof(mr_coordinator));
    ck_assert(before->stencil.on_pass == after->stencil.on_pass &&
              before->stencil.mask == after->stencil.mask &&
              before->blend.mode == after->blend.mode);
    ck_assert(before->mappers->minify == after->mappers->minify &&
              before->mappers->lod_bias == after->mappers->lod_bias);
}

TEST(a_picture_becomes_the_standard_flat_banner)
{
    run("marrow render '%s' --size 256x128 -o logo.png", source_path("tests/fixtures/lamp.cmdl"));
    ck_assert_int_eq(run("marrow convert logo.png --profile banner -o banner.cgfx").status, 0);
    const marrow_model *model = load("banner.cgfx");
    ck_assert_str_eq(mr_model_name(model), "COMMON");
    ck_assert_int_eq(model->bones->billboard, MR_BILLBOARD_Y_AXIAL);
    assert_bounds(pose_of(model), -13, -6.5F, 0, 13, 6.5F, 0);
    assert_contains(run("marrow convert logo.png --profile banner -o banner.glb").err,
                    "[bad-output]");
}

TEST(a_banner_s_textures_give_way_until_it_fits)
{
    stage set = new_stage();
    uint32_t *noise = zeroed((size_t)512 * 512, sizeof *noise);
    for (int at = 0; at < 512 * 512; at++)
        noise[at] = random_bits();
    mr_material *material = add_paint(&set, bytes(255, 255, 255, 255));
    add_texture(&set, material, 512, 512, noise)->name = "a";
    add_texture(&set, material, 512, 512, noise)->name = "b";
    add_sheet(&set, 0, MR_WITH(MR_UV0), NULL);
    mr_order_bones(context, set.model);
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_profile(conversion, MARROW_PROFILE_BANNER);
    const marrow_model *model = converted(pose_of(set.model), conversion, "banner.cgfx");
    /* Two of 512 x 512 at a byte a texel would be the whole limit. */
    ck_assert(model->textures[0].format == MR_ETC1A4 && model->textures[1].format == MR_ETC1A4);
    ck_assert_int_eq(model->textures[0].height + model->textures[1].height, 512 + 256);
    assert_bounds(pose_of(model), -1, -1, 0, 1, 1, 0);
}

TEST(a_model_is_framed_lit_named_and_looped)
{
    const char *scene = source_path("tests/fuzz/seeds/everything.gltf");
    assert_contains(run("marrow convert '%s' --scale 99 --profile banner -o a.cgfx", scene).err,
                    "[outside-view]");
    outcome framed = run("marrow convert '%s' --scale 99 --profile banner --fit -o a.cgfx", scene);
    ck_assert_msg(framed.status == 0 && !strstr(framed.err, "[outside-view]"), "%s", framed.err);
    const marrow_model *model = load("a.cgfx");
    ck_assert_str_eq(model->clips->name, "COMMON");
    ck_assert(model->clip_count == 1 && model->clips->parts->loops &&
              model->light_sets->fragment_light_count == 1);
}

TEST(a_turned_banner_keeps_its_motion)
{
    write_text("a.lua", "world:joint('j', {5, 0, 0}):box{size = {2, 4, 6}}:move({2, 0, 0}, 1)");
    ck_assert_int_eq(run("marrow convert a.lua --profile banner --turn 90 -o a.cgfx").status, 0);
    /* A quarter turn takes +X to -Z. */
    marrow_pose *pose = pose_of(load("a.cgfx"));
    ck_assert_int_eq(marrow_pose_play(context, pose, NULL, 0.5), MARROW_OK);
    assert_bounds(pose, -3, -2, -7, 3, 2, -5);
    outcome frozen = run("marrow convert a.cgfx --bend j=0,9,0 --profile banner -o b.cgfx");
    assert_contains(frozen.err, "warning: the pose is the new rest pose");
}

TEST(a_banner_that_cannot_fit_says_what_takes_the_room)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 255, 255, 255));
    mr_shape_builder builder = {set.model};
    for (int at = 0; at < 200 * 200; at++)
        mr_add_vertex(&builder, &(mr_vertex){mr_vec3((float)at, random_between(0, 1), 0)});
    mr_add_grid(&builder, 199, 199);
    finish_mesh(&set, &builder);
    mr_order_bones(context, set.model);
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_profile(conversion, MARROW_PROFILE_BANNER);
    ck_assert_int_eq(marrow_convert(context, pose_of(set.model), conversion, "a.cgfx"),
                     MARROW_BAD_INPUT);
    assert_contains(find_message("banner-size")->text,
                    text_of("KiB: %d for geometry", (200 * 200 * 12 + 199 * 199 * 12) / 1024 + 1));
    ck_assert(!exists("a.cgfx"));
}

TEST(a_scene_s_equal_parts_share_their_bytes_and_so_fit_a_banner)
{
    ck_assert_int_eq(run("marrow convert '%s' --time 0 --profile banner -o a.cgfx",
                         source_path("samples/horse.lua"))
                         .status,
                     0);
    ck_assert_double_le(gap_between(points_of(pose_of(load("a.cgfx"))),
                                    points_of(pose_of(load(source_path("samples/horse.lua"))))),
                        1e-4);
}

TEST(a_name_does_not_make_a_file_pass_for_another_format)
{
    marrow_model *model = load_text(lamp());
    model->submodels->name = "; FBX";
    ck_assert_int_eq(converted(pose_of(model), NULL, "a.glb")->mesh_count, 2);
    ck_assert_int_eq(converted(pose_of(model), NULL, "a.cmdl")->mesh_count, 2);
}

TEST(textures_go_to_a_folder_of_pictures)
{
    ck_assert_int_eq(run("marrow convert '%s' -o art/", SEED("everything.cgfx")).status, 0);
    ck_assert_str_eq(run("ls art").out, "blue.png\nred.png\n");
    ck_assert_uint_eq(read_png("art/blue.png").pixels[0], mr_rgba(0, 0, 255, 255));
    run("mkdir in && cp '%s' in/a.bctex && cp in/a.bctex in/b.bcmdl && marrow convert in -o all/",
        SEED("everything.cgfx"));
    ck_assert(exists("all/a/red.png") && exists("all/b/red.png"));
}

TEST(a_billboard_is_set_by_name)
{
    write_text("lamp.cmdl", lamp());
    ck_assert_int_eq(run("marrow convert lamp.cmdl --billboard lantern=screen -o a.cgfx").status,
                     0);
    ck_assert_int_eq(bone_called(pose_of(load("a.cgfx")), "lantern")->billboard,
                     MR_BILLBOARD_SCREEN);
    assert_contains(run("marrow tree lamp.cmdl --billboard lanter=Off").err,
                    "did you mean \"lantern\"");
    assert_contains(run("marrow tree lamp.cmdl --billboard lantern=up").err, "YAxial");
}

TEST(the_table_of_bytes_counts_what_is_shared_once)
{
    stage set = new_stage();
    for (int at = 0; at < 2; at++) {
        add_flat_texture(&set, add_paint(&set, bytes(9, 9, 9, 255)), bytes(at, 2, 3, 4));
        add_sheet(&set, 0, 0, NULL);
    }
    mr_order_bones(context, set.model);
    const marrow_model *model = converted(pose_of(set.model), NULL, "a.cgfx");
    size_t size = 0;
    char *file = read_file("a.cgfx", &size), *texels[2];
    const char *node = follow(file + mr_slot_field(MR_SLOT_TEXTURES) + MR_COUNTED_POINTER);
    for (size_t at = 0; at < 2; at++) {
        const char *texture =
            follow(node + MR_DICT_ROOT + (at + 1) * MR_DICT_NODE_SIZE + MR_DICT_NODE_OBJECT);
        texels[at] = file + (follow(texture + MR_TEXTURE_IMAGES) - file) + MR_IMAGE_TEXELS +
                     MR_COUNTED_POINTER;
    }
    memcpy(texels[1], &(uint32_t){(uint32_t)(follow(texels[0]) - texels[1])}, 4);
    write_bytes("a.cgfx", file, size);

    /* The two sheets are one: four vertices of five floats, and six indices of a byte. */
    const char *table = run("marrow validate a.cgfx --profile banner").out;
    ck_assert_int_eq(model->shape_count, 2);
    assert_contains(table, " 86 bytes  geometry");
    assert_contains(table, " 256 bytes  texture texture1");
    assert_contains(table, " 0 bytes  texture texture2");
    assert_contains(table, text_of(" %zu bytes  animation", size - 86 - 256));
}
