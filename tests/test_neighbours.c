/* Whose textures and clips a model takes, where many neighbours have ones of the same names. */
#include "model/borrowed.h"
#include "neighbourhood.h"

#define PURE_GREEN 0xFF00FF00U

static const char *const formats[] = {".cgfx", ".bch"};

static void save(const char *path, given_member file)
{
    assert_runs(run("mkdir -p \"$(dirname '%s')\"", path));
    write_bytes(path, file.bytes, file.size);
}

/* Loads it with no messages before. It gives 0 if the texture was not found. */
static uint32_t color_in(const char *path)
{
    marrow_context_clear_messages(context);
    const marrow_model *model = load(path);
    ck_assert_msg(!find_message("missing-texture") == (model->texture_count == 1), "%s", path);
    return model->texture_count ? first_texel(model) : 0;
}

static char *clips_in(const char *path)
{
    marrow_context_clear_messages(context);
    const marrow_model *model = load(path);
    char *names = text_of("%s", "");
    for (int at = 0; at < model->clip_count; at++)
        names = text_of("%s%s ", names, model->clips[at].name);
    return names;
}

/* The third model has no texture of its own, and the second has an ordinary and a rare one. */
TEST_EACH(numbered_packs_go_with_the_model_before_them_in_the_archive_and_once_extracted, 2)
{
    const char *format = formats[_i];
    const given_member model = pack_of(bare_flag(format)),
                       packs[] = {{"", "a table", 7},
                                  model,
                                  pack_of(motion("First", "pole", format)),
                                  pack_of(cloth(PURE_RED, format)),
                                  model,
                                  {"", "", 0},
                                  pack_of(cloth(PURE_BLUE, format)),
                                  pack_of(cloth(PURE_GREEN, format)),
                                  pack_of(motion("Second", "pole", format)),
                                  pack_of(motion("Other", "tail", format)),
                                  model};
    write_archive("a.garc", AS_GARC_4, packs, MR_COUNT(packs));
    assert_runs(run("marrow extract a.garc -o out/"));
    for (const char *const *top = (const char *[]){"a.garc", "out", NULL}; *top; top++) {
        ck_assert_uint_eq(color_in(text_of("%s/1/0", *top)), PURE_RED);
        ck_assert_uint_eq(color_in(text_of("%s/4/0", *top)), PURE_BLUE);
        assert_contains(find_message("borrowed")->text, text_of("%s/6/0: cloth", *top));
        ck_assert_ptr_null(find_message("doubtful-neighbour"));
        ck_assert_uint_eq(color_in(text_of("%s/10/0", *top)), 0);
        ck_assert_str_eq(clips_in(text_of("%s/10/0", *top)), "");
        ck_assert_str_eq(clips_in(text_of("%s/1/0", *top)), "First ");
        ck_assert_str_eq(clips_in(text_of("%s/4/0", *top)), "Second ");
        assert_contains(find_message("borrowed-clips")->text, text_of("from %s/8/0", *top));
        assert_contains(find_message("unfitting-clips")->text, "/9/0");
    }
    assert_runs(run("marrow render a.garc --size 16 --threads 3 -o one/ && for n in 1 4 10; do "
                    "marrow render out/$n/0 --size 16 -o - | cmp - one/$n/0.png || exit; done"));
}

TEST(a_borrowed_clip_plays)
{
    const given_member files[] = {named("a.bcmdl", bare_flag(".cgfx")),
                                  named("wave", packed(&mr_lz11, motion("Wave", "pole", ".cgfx"))),
                                  named("wag", motion("Wag", "tail", ".cgfx"))};
    write_archive("a.sarc", AS_NAMELESS_SARC, files, MR_COUNT(files));
    ck_assert_str_eq(clips_in("a.sarc"), "Wave ");
    assert_bounds(playing(load("a.sarc"), "Wave", 0.5), 2, 0, 0, 3, 1, 0);
}

TEST(animations_of_one_name_in_several_files_are_one_clip)
{
    marrow_model *model = load_bytes(motion("Wave", "pole", ".cgfx"));
    mr_clip *clip = model->clips;
    clip->parts[MR_SKELETAL_PART].is_present = false;
    clip->parts[MR_MATERIAL_PART] = (mr_clip_part){true, false, 120};
    clip->seconds = 2;
    clip->channels->target = (mr_clip_target){MR_ANIMATES_UV_ROTATION, MR_NONE, .name = "dye"};
    model->origin.is_outgrown = true;
    const given_member files[] = {named("a.bcmdl", bare_flag(".cgfx")),
                                  named("a.bcmata", written(model, ".cgfx")),
                                  named("a.bcskla", motion("Wave", "pole", ".cgfx"))};
    write_archive("a.sarc", AS_SARC, files, MR_COUNT(files));
    const marrow_model *whole = load("a.sarc");
    ck_assert(whole->clip_count == 1 && whole->clips->channel_count == 2);
    ck_assert_double_eq(marrow_model_clip_seconds(whole, 0), 2);
    const marrow_pose *pose = playing(whole, "Wave", 0.5);
    assert_bounds(pose, 2, 0, 0, 3, 1, 0);
    ck_assert_ptr_ne(pose->model->materials, whole->materials);
}

TEST(files_that_come_before_their_models_are_seen_to)
{
    const given_member model = bare_flag(".cgfx"), files[] = {cloth(PURE_RED, ".cgfx"), model,
                                                              cloth(PURE_BLUE, ".cgfx"), model};
    write_archive("a.garc", AS_GARC_6, files, MR_COUNT(files));
    ck_assert_uint_eq(color_in("a.garc/1"), PURE_RED);
    ck_assert_uint_eq(color_in("a.garc/3"), PURE_BLUE);
}

TEST(its_own_pack_comes_before_the_next)
{
    const given_member model = bare_flag(".cgfx"),
                       own[] = {model, model, cloth(PURE_GREEN, ".cgfx")};
    const mr_bytes pack = built_archive(AS_PACK, own, MR_COUNT(own));
    const given_member packs[] = {{"", pack.bytes, pack.size}, pack_of(cloth(PURE_RED, ".cgfx"))};
    write_archive("a.garc", AS_GARC_4, packs, MR_COUNT(packs));
    ck_assert_uint_eq(color_in("a.garc/0/0"), PURE_GREEN);
    ck_assert_uint_eq(color_in("a.garc/0/1"), PURE_GREEN);
    ck_assert_ptr_null(find_message("doubtful-neighbour"));
}

TEST_EACH(namesakes_go_with_the_model_whose_name_is_longest, 2)
{
    const given_member model = bare_flag(formats[_i]),
                       files[] = {
                           named("fox.bin", model), named("fox_cub.bin", model),
                           named("fox_cub_tex", cloth(PURE_RED, formats[_i])),
                           named("fox_tex.lz", packed(&mr_lz11, cloth(PURE_BLUE, formats[_i]))),
                           named("foxglove.bin", model)};
    write_archive("a.sarc", AS_SARC, files, MR_COUNT(files));
    assert_runs(run("marrow extract a.sarc -o out/"));
    for (const char *const *top = (const char *[]){"a.sarc", "out", NULL}; *top; top++) {
        ck_assert_uint_eq(color_in(text_of("%s/fox.bin", *top)), PURE_BLUE);
        ck_assert_uint_eq(color_in(text_of("%s/fox_cub.bin", *top)), PURE_RED);
        ck_assert_uint_eq(color_in(text_of("%s/foxglove.bin", *top)), 0);
    }
}

TEST(a_guess_is_never_silent)
{
    const given_member model = bare_flag(".cgfx"), red = cloth(PURE_RED, ".cgfx"),
                       anothers[] = {named("a.bcmdl", model), named("b.bcmdl", model),
                                     named("b.bctex", red)},
                       rivals[] = {named("a.bcmdl", model), named("x\x1B[1m", red),
                                   named("y", cloth(PURE_BLUE, ".cgfx"))};
    write_archive("a.sarc", AS_SARC, anothers, MR_COUNT(anothers));
    write_archive("b.sarc", AS_SARC, rivals, MR_COUNT(rivals));
    ck_assert_uint_eq(color_in("a.sarc/a.bcmdl"), PURE_RED);
    assert_contains(find_message("doubtful-neighbour")->text, "b.bctex seems to go with another");
    ck_assert_uint_eq(color_in("b.sarc/a.bcmdl"), PURE_RED);
    assert_contains(find_message("doubtful-neighbour")->text, "is not the only file");
    ck_assert_ptr_null(strchr(all_messages(), '\x1B'));

    save("right/any", cloth(PURE_GREEN, ".cgfx"));
    ck_assert_int_eq(marrow_context_add_search_folder(context, "right"), MARROW_OK);
    ck_assert_uint_eq(color_in("a.sarc/a.bcmdl"), PURE_GREEN);
    ck_assert_uint_eq(color_in("b.sarc/a.bcmdl"), PURE_GREEN);
}

TEST(a_folder_of_textures_serves_the_models_beside_it)
{
    const given_member files[] = {named("Models/a.bcmdl", bare_flag(".cgfx")),
                                  named("Textures/common", cloth(PURE_BLUE, ".cgfx"))};
    write_archive("a.zip", AS_DEFLATED_ZIP, files, MR_COUNT(files));
    assert_runs(run("marrow extract a.zip -o out/ && cp -r out/Models out/upload"));
    ck_assert_uint_eq(color_in("a.zip"), PURE_BLUE);
    ck_assert_uint_eq(color_in("out/Models/a.bcmdl"), PURE_BLUE);
    ck_assert_uint_eq(color_in("out/upload/a.bcmdl"), 0);
}

TEST(a_loose_file_takes_no_clips_and_the_first_texture_file_by_name)
{
    save("in/m.bcmdl", bare_flag(".cgfx"));
    save("in/m.bcskla", motion("Wave", "pole", ".cgfx"));
    write_flag("in/other.bcmdl", PURE_GREEN);
    ck_assert_uint_eq(color_in("in/m.bcmdl"), 0);
    save("in/m_tex.bctex", cloth(PURE_BLUE, ".cgfx"));
    save("in/a.bctex", cloth(PURE_RED, ".cgfx"));
    ck_assert_uint_eq(color_in("in/m.bcmdl"), PURE_RED);
    ck_assert_str_eq(clips_in("in/m.bcmdl"), "");
    assert_no_messages();
}

TEST(a_loose_file_takes_no_texture_through_a_link_out_of_its_folder)
{
    needs_posix("symbolic links, which Wine hides");
    save("in/m.bcmdl", bare_flag(".cgfx"));
    save("secret", cloth(PURE_GREEN, ".cgfx"));
    assert_runs(run("ln -s ../secret in/link && ln -s ../secret in/link.bctex"));
    ck_assert_uint_eq(color_in("in/m.bcmdl"), 0);
    save("in/m_tex.bctex", cloth(PURE_BLUE, ".cgfx"));
    ck_assert_uint_eq(color_in("in/m.bcmdl"), PURE_BLUE);
    assert_no_messages();
}

TEST(a_broken_file_of_clips_costs_only_those)
{
    given_member files[] = {named("a.bcmdl", bare_flag(".cgfx")),
                            named("a.bcskla", motion("Wave", "pole", ".cgfx"))};
    files[1].size = 0xC0;
    write_archive("a.sarc", AS_SARC, files, MR_COUNT(files));
    ck_assert_str_eq(clips_in("a.sarc/a.bcmdl"), "");
    assert_contains(find_message("unread-neighbour")->text, "a.bcskla");
}

TEST(the_reach_is_bounded_but_for_files_that_are_named_as_textures)
{
    enum { COUNT = 300 };
    given_member *files = zeroed(COUNT, sizeof *files);
    for (int at = 0; at < COUNT; at++)
        files[at] = (given_member){text_of("f%03d", at), "", 0};
    files[0] = named("a.bcmdl", bare_flag(".cgfx"));
    files[COUNT - 1] = named("z", cloth(PURE_RED, ".cgfx"));
    write_archive("far.sarc", AS_SARC, files, COUNT);
    files[COUNT - 1].name = "z.bctex";
    write_archive("named.sarc", AS_SARC, files, COUNT);
    files[COUNT - 1].name = "f254_";
    write_archive("near.sarc", AS_SARC, files, COUNT);
    ck_assert_uint_eq(color_in("far.sarc/a.bcmdl"), 0);
    ck_assert_uint_eq(color_in("named.sarc/a.bcmdl"), PURE_RED);
    ck_assert_uint_eq(color_in("near.sarc/a.bcmdl"), PURE_RED);
}

typedef struct {
    given_member model, texture;
    int count, calls;
    char name[16];
} shelf;

static bool give(void *user, const char *path, const void **bytes, size_t *size)
{
    shelf *from = user;
    const given_member *file = mr_ends_with(path, ".bcmdl") ? &from->model : &from->texture;
    from->calls++;
    *bytes = file->bytes;
    *size = file->size;
    return !strchr(path, '/') &&
           (*path == 'm' ? file == &from->model : *path == 't' && mr_ends_with(path, ".bctex"));
}

static const char *name_on_shelf(void *user, const char *folder, size_t index)
{
    shelf *from = user;
    from->calls++;
    snprintf(from->name, sizeof from->name, index % 2 ? "t%d.bctex" : "m%d.bcmdl", (int)index / 2);
    return !*folder && index < 2 * (size_t)from->count ? from->name : NULL;
}

/* It counts what is asked of the store, and so needs no clock. */
TEST(a_batch_whose_models_all_miss_a_texture_does_work_in_step_with_their_number)
{
    shelf files = {bare_flag(".cgfx"), motion("Wave", "pole", ".cgfx")};
    int calls[2];
    for (int size = 0; size < 2; size++) {
        marrow_context *batch = marrow_context_new();
        files.count = size ? 200 : 50;
        files.calls = 0;
        marrow_context_set_reader(batch, give, name_on_shelf, &files);
        ck_assert_int_eq(marrow_context_expect_input(batch, "m0.bcmdl"), MARROW_OK);
        for (int at = 0; at < files.count; at++) {
            marrow_model *model = NULL;
            ck_assert(!marrow_model_load(batch, text_of("m%d.bcmdl", at), NULL, &model) &&
                      model->texture_count == 0);
            marrow_model_free(model);
        }
        calls[size] = files.calls;
        marrow_context_free(batch);
    }
    ck_assert_int_le(calls[1], calls[0] * 9 / 2);
}

TEST(what_was_borrowed_can_be_left_out_again)
{
    const given_member model = bare_flag(".cgfx"),
                       files[] = {model, cloth(PURE_RED, ".cgfx"), motion("Wave", "pole", ".cgfx")};
    write_archive("a.garc", AS_GARC_4, files, MR_COUNT(files));
    const marrow_model *whole = load("a.garc/0");
    marrow_model *clone = mr_model_clone(context, whole);
    ck_assert(whole->texture_count == 1 && whole->clip_count == 1 && mr_leave_out_borrowed(clone));
    ck_assert_int_eq(marrow_convert(context, pose_of(clone), NULL, "again.cgfx"), MARROW_OK);
    marrow_model_free(clone);
    ck_assert_uint_eq(color_in("again.cgfx"), 0);
    ck_assert_str_eq(clips_in("again.cgfx"), "");

    assert_runs(run("marrow convert a.garc/0 --billboard pole=World -o patched.cgfx"));
    ck_assert_uint_eq(color_in("patched.cgfx"), 0);
    ck_assert_str_eq(clips_in("patched.cgfx"), "");
    save("new.bcskla", motion("Wave", "pole", ".cgfx"));
    assert_contains(run("marrow convert a.garc/0 --replace-clip Wave=new.bcskla -o own.cgfx").err,
                    "replaced-borrowed");
    ck_assert_str_eq(clips_in("own.cgfx"), "Wave ");
}

TEST_EACH(a_model_in_a_zip_finds_the_files_that_it_names, 4)
{
    const char *extension = (const char *[]){"gltf", "obj", "dae", "cmdl"}[_i];
    write_flag("flag.cgfx", PURE_BLUE);
    char *names = run("marrow convert flag.cgfx -o in/deep/a.%s && find in -type f", extension).out;
    given_member files[8];
    int count = 0;
    for (char *name; (name = strsep(&names, "\n")) && *name; count++) {
        files[count].name = name;
        files[count].bytes = read_file(name, &files[count].size);
    }
    ck_assert_int_gt(count, 1);
    write_archive("a.zip", AS_DEFLATED_ZIP, files, count);
    assert_runs(
        run("marrow render in/deep/a.%s --size 16 -o loose.png && rm -r in && marrow render "
            "a.zip --size 16 -o - | cmp - loose.png",
            extension));
    ck_assert_uint_eq(color_in("a.zip"), PURE_BLUE);
}

TEST_EACH(a_broken_model_keeps_its_packs_from_the_model_before_it, 4)
{
    const char *format = formats[_i % 2];
    const given_member model = pack_of(bare_flag(format));
    given_member broken = _i < 2 ? model : bare_flag(format);
    broken.size = _i < 2 ? broken.size / 2 : 24;
    const given_member packs[] = {model, pack_of(motion("Own", "pole", format)), broken,
                                  pack_of(cloth(PURE_RED, format)),
                                  pack_of(motion("Other", "pole", format))};
    write_archive("a.garc", AS_GARC_4, packs, MR_COUNT(packs));
    ck_assert_uint_eq(color_in("a.garc/0/0"), 0);
    ck_assert_str_eq(clips_in("a.garc/0/0"), "Own ");
    assert_contains(find_message("unread-neighbour")->text, "from entry 2 on");
}

TEST_EACH(clips_beyond_the_reach_are_warned_of, 2)
{
    given_member members[300] = {named("flag.bcmdl", bare_flag(formats[0]))};
    for (int at = 1; at < MR_COUNT(members); at++)
        members[at] = text_member(text_of("flag_%03d", at), "nothing");
    members[_i ? 200 : 299] = named("flag_299", motion("Far", "pole", formats[0]));
    write_archive("a", _i ? AS_GARC_4 : AS_SARC, members, MR_COUNT(members));
    ck_assert_str_eq(clips_in(_i ? "a/0" : "a/flag.bcmdl"), "");
    assert_contains(find_message("unread-neighbour")->text, "too far away");
}
