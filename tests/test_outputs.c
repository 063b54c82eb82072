/* No conversion loses a file that its user did not name. */
#include <errno.h>
#include <signal.h>

#include "io/output_set.h"
#include "support.h"

static void write_red_and_blue(void)
{
    write_flag("red.cgfx", PURE_RED);
    write_flag("blue.cgfx", PURE_BLUE);
}

static const char *const with_side_files[] = {"cmdl", "dae", "obj", "gltf"};

TEST_EACH(two_models_share_a_folder, MR_COUNT(with_side_files))
{
    const char *kind = with_side_files[_i];
    write_red_and_blue();
    assert_runs(run("marrow convert red.cgfx -o out/red.%s", kind));
    assert_contains(run("marrow convert blue.cgfx -o out/blue.%s", kind).err,
                    "[renamed-side-file]");
    ck_assert_uint_eq(color_of_flag(text_of("out/red.%s", kind)), PURE_RED);
    ck_assert_uint_eq(color_of_flag(text_of("out/blue.%s", kind)), PURE_BLUE);

    const char *names = run("ls -A out").out;
    write_flag("blue.cgfx", 0xFF00FF00);
    assert_runs(run("marrow convert blue.cgfx -o out/blue.%s", kind));
    ck_assert_str_eq(run("ls -A out").out, names);
    ck_assert_uint_eq(color_of_flag(text_of("out/red.%s", kind)), PURE_RED);
    ck_assert_uint_eq(color_of_flag(text_of("out/blue.%s", kind)), 0xFF00FF00);
}

TEST_EACH(converting_again_leaves_no_litter, MR_COUNT(with_side_files))
{
    const char *output = text_of("out/model.%s", with_side_files[_i]);
    write_red_and_blue();
    assert_runs(run("marrow convert red.cgfx -o %s", output));
    const char *names = run("ls -A out").out;
    assert_runs(run("marrow convert blue.cgfx --scale 2 -o %s", output));
    ck_assert_str_eq(run("ls -A out").out, names);
    ck_assert_uint_eq(color_of_flag(output), PURE_BLUE);
}

static const struct {
    const char *output, *stranger;
} meetings[] = {
    {"banner.gltf", "banner.bin"}, {"a.gltf", "flag_cloth.png"}, {"a.obj", "a.mtl"},
    {"a.obj", "flag_cloth.png"},   {"a.dae", "flag_cloth.png"},  {"a.cmdl", "cloth.ctex"},
    {"a.cmat", "cloth.ctex"},      {"./", "cloth.png"}};

TEST_EACH(a_side_file_spares_a_stranger_unless_forced, MR_COUNT(meetings))
{
    const char *output = meetings[_i].output, *stranger = meetings[_i].stranger;
    write_red_and_blue();
    write_text(stranger, "the only copy");
    for (int pass = 0; pass < 2; pass++) {
        assert_contains(run("marrow convert red.cgfx -o %s", output).err, "[renamed-side-file]");
        ck_assert_str_eq(read_file(stranger, NULL), "the only copy");
        ck_assert_uint_eq(color_of_flag(*output == '.' ? "cloth_2.png" : output), PURE_RED);
    }
    ck_assert_str_eq(run("ls | grep _3").out, "");
    assert_runs(run("marrow convert red.cgfx -o %s --force", output));
    ck_assert_str_ne(read_file(stranger, NULL), "the only copy");
}

TEST(a_side_file_passes_over_links_folders_and_pipes)
{
    needs_posix("dangling links and named pipes");
    write_red_and_blue();
    assert_runs(
        run("ln -s nowhere cloth.ctex && mkdir cloth_2.ctex && mkfifo cloth_3.ctex && marrow "
            "convert red.cgfx -o a.cmdl --force && test -f cloth_4.ctex && test ! -e nowhere"));
}

TEST(identical_side_files_are_shared)
{
    write_red_and_blue();
    assert_runs(
        run("marrow convert red.cgfx -o out/a.cmdl && marrow convert red.cgfx -o out/b.cmdl"));
    ck_assert_str_eq(run("ls out").out, "a.cmdl\nb.cmdl\ncloth.ctex\n");
}

TEST_EACH(a_shared_side_file_outlasts_a_change_to_one_model, MR_COUNT(with_side_files))
{
    const char *first = text_of("out/a.%s", with_side_files[_i]),
               *second = text_of("out/b.%s", with_side_files[_i]);
    write_red_and_blue();
    assert_runs(run("marrow convert red.cgfx -o %s && marrow convert %s -o %s && "
                    "marrow convert blue.cgfx -o %s",
                    first, first, second, second));
    ck_assert_uint_eq(color_of_flag(first), PURE_RED);
    ck_assert_uint_eq(color_of_flag(second), PURE_BLUE);
}

static void write_slide(const char *path, const char *distance)
{
    write_gltf(
        path,
        "'nodes':[{'name':'n','mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
        "'animations':[{'samplers':[{'input':1,'output':2}],'channels':[{'sampler':0,'target':{'"
        "node':0,'path':'translation'}}]}]",
        (const char *const[]){"VEC3 0 0 0 1 0 0 0 1 0", "SCALAR 0 1",
                              text_of("VEC3 0 0 0 %s 0 0", distance), NULL});
}

/* No material names a file of clips, so the model lists it in a comment. */
TEST(a_cmdl_knows_its_own_clips_from_a_stranger_s)
{
    write_slide("near.gltf", "1");
    write_slide("far.gltf", "5");
    write_text("a--b.bcskla", "the game's own");
    assert_runs(run("marrow convert near.gltf -o a--b.cmdl && marrow convert far.gltf -o a--b.cmdl "
                    "&& xmllint --noout a--b.cmdl"));
    ck_assert_str_eq(run("LC_ALL=C ls a--b*").out, "a--b.bcskla\na--b.cmdl\na--b_2.bcskla\n");
    ck_assert_str_eq(read_file("a--b.bcskla", NULL), "the game's own");
    marrow_model *model = load("a--b.cmdl");
    ck_assert_int_eq(marrow_model_add_clips(context, model, "a--b_2.bcskla"), MARROW_OK);
    assert_bounds(playing(model, NULL, 0.5), 2.5F, 0, 0, 3.5F, 1, 0);
}

TEST(clips_and_tables_are_written_alone)
{
    write_slide("in.gltf", "1");
    assert_contains(run("marrow convert in.gltf -o alone.bcskla").err, "[part-only]");
    assert_runs(run("marrow convert in.gltf -o whole.cmdl && cmp alone.bcskla whole.bcskla"));
    assert_runs(run("marrow convert '%s' -o alone.clts && cmp alone.clts '%s'",
                    source_path("samples/octopus.cmdl"),
                    source_path("samples/octopus_shine.clts")));
    assert_contains(run("marrow convert in.gltf -o none.clts").err, "[wrong-output]");
    assert_contains(run("marrow convert whole.cmdl -o none.bcskla").err, "[wrong-output]");
    ck_assert(!exists("none.clts") && !exists("none.bcskla"));
}

static void write_obj(const char *stem, const char *statement)
{
    write_text(text_of("%s.obj", stem),
               "mtllib z.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n");
    write_text(text_of("%s.mtl", stem), text_of("newmtl m\n%s\n", statement));
}

static void assert_spared(const char *path, const char *command)
{
    assert_runs(run("cp %s .before", path));
    outcome result = run("marrow %s", command);
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, "[would-replace-input]");
    assert_contains(result.err, "--force");
    assert_runs(run("cmp %s .before && marrow %s --force; ! cmp %s .before", path, command, path));
}

static void write_blue_picture(const char *path)
{
    write_flag("blue.cgfx", PURE_BLUE);
    assert_runs(run("marrow convert blue.cgfx -o .textures/ && mv .textures/cloth.png %s", path));
}

TEST_EACH(a_picture_spares_a_map_that_is_not_drawn, 2)
{
    write_blue_picture("z.png");
    write_obj("z", "map_Ns z.png");
    write_gltf("z.gltf",
               "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'"
               "images':[{'uri':'z.png'}]",
               (const char *const[]){"VEC3 0 0 0 1 0 0 0 1 0", NULL});
    assert_spared("z.png", _i ? "render z.gltf" : "render z.obj");
}

TEST(a_picture_spares_a_map_that_may_not_be_read)
{
    write_blue_picture("z.png");
    assert_runs(run("mkdir model"));
    write_obj("model/z", "map_Kd ../z.png");
    assert_spared("z.png", "render model/z.obj");
}

TEST_EACH(a_batch_spares_a_later_input, 2)
{
    assert_runs(run("mkdir s"));
    write_blue_picture("s/wood.png");
    write_obj("s/z", "map_Kd wood.png");
    write_flag("s/wood.cgfx", PURE_RED);
    assert_spared("s/wood.png", text_of("render s -o s/ --threads %d", 1 + 3 * _i));
}

TEST(a_report_spares_its_list_and_what_its_inputs_name)
{
    write_flag("a.cmdl", PURE_RED);
    write_text("list.txt", "a.cmdl\n");
    assert_spared("flag_cloth.ctex", "validate a.cmdl -o flag_cloth.ctex");
    write_flag("b.cgfx", PURE_RED);
    write_text("list.txt", "b.cgfx\n");
    assert_spared("list.txt", "validate --files-from list.txt -o list.txt");
}

static int renames_before_trouble = -1;
static bool trouble_is_a_signal;

bool real_rename(const char *from, const char *to) __asm__("__real_os_rename");
bool troubled_rename(const char *from, const char *to) __asm__("__wrap_os_rename");

bool troubled_rename(const char *from, const char *to)
{
    bool is_troubled = renames_before_trouble >= 0 && renames_before_trouble-- == 0;
    if (is_troubled && trouble_is_a_signal)
        raise(SIGTERM);
    if (!is_troubled || trouble_is_a_signal)
        return real_rename(from, to);
    errno = EACCES;
    return false;
}

/* The picture, the material library and the model are renamed in turn. */
TEST_EACH(a_refused_rename_leaves_every_old_file, 3)
{
    write_red_and_blue();
    assert_runs(
        run("marrow convert red.cgfx -o out/a.obj && echo >>out/a.mtl && cp -r out before"));
    marrow_pose *blue = pose_of(load("blue.cgfx"));
    renames_before_trouble = _i;
    ck_assert_int_eq(marrow_convert(context, blue, NULL, "out/a.obj"), MARROW_BAD_PATH);
    assert_contains(all_messages(), "Permission denied");
    assert_runs(run("diff -r out before"));
}

TEST(a_refused_rename_takes_back_new_files)
{
    write_red_and_blue();
    marrow_pose *blue = pose_of(load("blue.cgfx"));
    renames_before_trouble = 0;
    ck_assert_int_eq(marrow_convert(context, blue, NULL, "out/a.obj"), MARROW_BAD_PATH);
    ck_assert_str_eq(run("ls -A out").out, "");
}

static int convert_until_signalled(void *renames)
{
    marrow_pose *blue = pose_of(load("blue.cgfx"));
    signal(SIGTERM, SIG_DFL);
    trouble_is_a_signal = true;
    renames_before_trouble = *(int *)renames;
    return (int)marrow_convert(context, blue, NULL, "out/a.cmdl");
}

TEST_EACH(a_signal_waits_until_every_file_is_in_place, 2)
{
    write_red_and_blue();
    assert_runs(run("marrow convert red.cgfx --scale 2 -o out/a.cmdl && marrow convert blue.cgfx "
                    "-o wanted/a.cmdl"));
    ck_assert_int_eq(ending_of_fork(convert_until_signalled, &_i), -SIGTERM);
    assert_runs(run("diff -r out wanted"));
}

TEST(a_name_that_is_taken_meanwhile_is_left_alone)
{
    mr_output_set set = {context, context->arena, "a.gltf"};
    fputs("main", mr_open_output_set(&set));
    mr_add_side_file(&set, mr_name_side_file(&set, "a", ".bin"),
                     (mr_bytes){(const uint8_t *)"ours", 4});
    write_text("a.bin", "theirs");
    ck_assert_int_eq(mr_commit_output_set(&set), MR_COMMIT_OVERTAKEN);
    ck_assert_str_eq(run("ls -A | grep -v '^.\\(out\\|err\\)'; cat a.bin").out, "a.bin\ntheirs");
}

TEST(programs_that_run_together_keep_their_own_textures)
{
    enum { MODELS = 6 };
    for (uint32_t at = 0; at < MODELS; at++)
        write_flag(text_of("%u.cgfx", at), PURE_RED + (at << 12));
    assert_runs(
        run("for model in *.cgfx; do marrow convert $model -o 'out/{name}.cmdl' & done; wait"));
    for (uint32_t at = 0; at < MODELS; at++)
        ck_assert_uint_eq(color_of_flag(text_of("out/%u.cmdl", at)), PURE_RED + (at << 12));
}

TEST(a_patch_obeys_the_texture_format)
{
    write_red_and_blue();
    assert_contains(
        run("marrow convert red.cgfx --billboard pole=YAxial --texture-format RGB565 -o out.cgfx")
            .err,
        "[patched]");
    ck_assert_int_eq(load("out.cgfx")->textures->format, MR_RGB565);
    ck_assert_uint_eq(color_of_flag("out.cgfx"), PURE_RED);
}
