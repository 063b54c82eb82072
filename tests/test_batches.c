/* Many files in one run, and what is left when a run goes wrong. */
#include "system.h"

static void make_assets(void)
{
    ck_assert_int_eq(run("mkdir -p in/x/y in/.git").status, 0);
    write_text("in/a.cmdl", lamp());
    write_text("in/x/bad.cmdl", "<");
    write_text("in/x/y/a.CMDL", lamp());
    write_text("in/.git/a.cmdl", lamp());
    write_text("in/notes.txt", "");
    write_text("in/x/trap.lua", "error('ran')");
}

TEST(a_folder_keeps_its_structure_past_a_bad_file_and_runs_no_script)
{
    make_assets();
    outcome result = run("marrow render in --size 8 -o out/");
    ck_assert(result.status == 1 && !strstr(result.err, "ran") &&
              mr_ends_with(result.err, "marrow: 3 files, 1 failed\n"));
    for (int again = 0; again < 2; again++)
        ck_assert_int_eq(run("marrow convert in/ -o 'in/made/new_{name}.glb'").status, 1);
    ck_assert_str_eq(run("find out in/made -type f | LC_ALL=C sort").out,
                     "in/made/new_a.glb\nin/made/x/y/new_a.glb\nout/a.png\nout/x/y/a.png\n");
}

TEST(a_link_back_to_a_folder_is_not_walked_again)
{
    needs_posix("symbolic links, which Wine hides");
    make_assets();
    outcome result = run("ln -s .. in/x/loop && marrow render in --size 8 -o out/");
    ck_assert(mr_ends_with(result.err, "marrow: 3 files, 1 failed\n"));
    ck_assert_str_eq(run("find out -type f | LC_ALL=C sort").out, "out/a.png\nout/x/y/a.png\n");
}

TEST(a_bin_file_in_a_folder_is_taken_only_if_it_is_a_model)
{
    write_text("lamp.cmdl", lamp());
    outcome result =
        run("marrow convert lamp.cmdl -o in/a.cgfx && mv in/a.cgfx in/banner.bin && echo CG "
            ">in/short.bin && echo other >in/buffer.bin && mkfifo in/pipe.bin && marrow render in "
            "--size 8 -o out/ && ls out");
    ck_assert_str_eq(result.out, "banner.png\n");
}

TEST(a_list_names_files_by_lines_or_between_nuls)
{
    make_assets();
    write_text("list", "\xEF\xBB\xBFin/a.cmdl \r\n \r\nin/x/y");
    ck_assert_str_eq(run("marrow validate --files-from list").out,
                     "2 files: 0 errors, 0 warnings\n");
    write_bytes("wide", "\xFF\xFEi\0n\0/\0x\0/\0y\0\r\0\n\0", 18);
    ck_assert_str_eq(run("marrow validate in/a.cmdl --files-from wide").out,
                     "2 files: 0 errors, 0 warnings\n");
    const char *name = as_file_name("two\nlines.cmdl");
    write_text(name, lamp());
    ck_assert_str_eq(
        run("printf '%s\\0in/a.cmdl\\0' | marrow validate in/a.cmdl --files-from -", name).out,
        "3 files: 0 errors, 0 warnings\n");
    ck_assert_int_eq(run("marrow validate --files-from absent").status, 2);
}

TEST(messages_come_in_the_order_of_the_inputs)
{
    for (int at = 0; at < 300; at++)
        write_text(
            text_of("%03d.cmdl", at),
            replaced(lamp(), "0 2 3<",
                     text_of("0 2 %d<%s", 4 + at, at % 50 ? "" : repeated("!-- --><", 9000))));
    ck_assert_int_eq(run("marrow render . --threads 1 2>.one; marrow render . --threads 4 2>.four; "
                         "cmp .one .four && grep index .one | sort -c && test $(wc -l <.one) = 301")
                         .status,
                     0);
}

TEST(inputs_of_one_name_never_overwrite_each_other)
{
    ck_assert_int_eq(run("f='%s'; marrow convert $f -o a/COMMON.cmdl && marrow convert $f -o "
                         "b/COMMON.cmdl --texture-format L8 && "
                         "cp a/COMMON.cmdl a/COMMON-2.cmdl",
                         source_path("samples/octopus.cmdl"))
                         .status,
                     0);
    outcome result =
        run("marrow convert a/COMMON.cmdl b/COMMON.cmdl a/COMMON-2.cmdl -o out/{name}.cmdl");
    ck_assert_int_eq(result.status, 0);
    assert_contains(result.err, "b/COMMON.cmdl: note: this goes to out/COMMON-3.cmdl");
    ck_assert_int_eq(run("marrow diff a/COMMON.cmdl out/COMMON.cmdl && marrow diff b/COMMON.cmdl "
                         "out/COMMON-3.cmdl")
                         .status,
                     0);
    ck_assert(run("marrow convert a -o shared/{name}.cmdl").status == 0 &&
              exists("shared/octopus_arm.ctex"));
}

TEST(siblings_replace_neither_each_others_outputs_nor_inputs)
{
    uint32_t pixels[2] = {1, 2};
    marrow_context *first = marrow_context_new_sibling(context),
                   *second = marrow_context_new_sibling(context);
    ck_assert_int_eq(marrow_image_save(first, &(marrow_image){1, 1, pixels}, "a.png"), MARROW_OK);
    ck_assert_int_eq(marrow_image_save(second, &(marrow_image){1, 1, pixels}, "a.png"), MARROW_OK);
    ck_assert_int_eq(marrow_image_save(second, &(marrow_image){2, 1, pixels}, "a.png"),
                     MARROW_BAD_PATH);
    ck_assert_int_eq(read_png("a.png").width, 1);
    marrow_context_free(first);
    marrow_context_free(second);
    ck_assert_int_eq(run("marrow convert a.png -o a.ctex").status, 0);
    assert_contains(run("marrow convert a.ctex a.png -o {name}.png --threads 1").err,
                    "[would-replace-input]");
}

TEST(the_manuals_recipe_for_many_machines_runs)
{
    const char *page = read_file(source_path("docs/batches.md"), NULL),
               *recipe = strstr(strstr(page, "## Many machines"), "```sh\n") + 6;
    write_bytes("recipe", recipe, (size_t)(strstr(recipe, "```") - recipe));
    ck_assert_int_eq(run("mkdir -p models/x models/y").status, 0);
    write_text("models/x/a.cmdl", lamp());
    write_text("models/y/a.cmdl", replaced(lamp(), "G=\"0.8\"", "G=\"0\""));
    write_text("film.lua", "scene.size = {8, 8} box{}:turn(90, 'y', 10)");
    outcome result =
        run("HOME=$PWD machines=: bash -e recipe && marrow render models -o whole/ && diff -r "
            "whole pictures && "
            "marrow render film.lua --animate -o 'all/{frame:4}.png' && diff -r all frames");
    ck_assert_msg(result.status == 0, "%.1000s %.1000s", result.out, result.err);
}

/* A full disk, a closed pipe, folders that cannot be written, and Ctrl-C. */
static const struct {
    const char *line;
    int status;
} mishaps[] = {
    {"ulimit -f 40; marrow convert $m -o out/a.cmdl", 2},
    {"ulimit -f 40; marrow render $m --turntable 30 -o out/a.cmdl.gif", 2},
    {"marrow validate $m --format junit >/dev/full", 2},
    {"{ marrow render $m --size 2000 -o -; echo $? >status; } | head -c 9 >/dev/null; (exit $(cat "
     "status))",
     128 + 13},
    {"marrow convert $m -o out/a.cmdl/sub/b.glb", 2},
    {"marrow render $m -o /proc/a.png", 2},
    {"timeout --preserve-status -s INT 0.3 marrow render $m $m --turntable 999999 -o "
     "'out/{name}.apng'",
     128 + 2},
};

TEST_EACH(a_mishap_leaves_earlier_outputs_whole_and_nothing_else, MR_COUNT(mishaps))
{
    if (strstr(mishaps[_i].line, "-s INT"))
        needs_posix("a signal's exit status");
    outcome result = run("mkdir out; echo old >out/a.cmdl; m='%s'; %s; echo $?",
                         source_path("samples/octopus.cmdl"), mishaps[_i].line);
    ck_assert_msg(strtol(result.out, NULL, 10) == mishaps[_i].status, "%s %s", result.out,
                  result.err);
    ck_assert_str_eq(run("ls -A out; cat out/a.cmdl").out, "a.cmdl\nold\n");
}

/* Past a hundred files, a model's textures wait under temporary names. The output is a full pipe,
 * which holds the conversion up. */
TEST(an_interrupt_removes_files_that_wait_under_temporary_names)
{
    needs_posix("SIGTERM and a named pipe");
    const char *textures = "";
    for (int at = 0; at < 110; at++)
        textures = text_of("%s<ImageTextureCtr Name=\"t%d\" Width=\"8\" Height=\"8\" "
                           "Format=\"L4\"><Images><PixelBasedImageCtr>%s="
                           "</PixelBasedImageCtr></Images></ImageTextureCtr>",
                           textures, at, repeated("A", 43));
    write_text("in.cmdl",
               replaced(lamp(), "<Models>", text_of("<Textures>%s</Textures><Models>", textures)));
    outcome result =
        run("mkdir out; mkfifo out/a.cmdl; exec 3<>out/a.cmdl; head -c 65536 /dev/zero >&3; marrow "
            "convert in.cmdl -o out/a.cmdl & "
            "until [ $(ls -A out | wc -l) -gt 9 ]; do sleep 0.02; done; kill $!; wait $!; echo $?");
    ck_assert_str_eq(result.out, "143\n");
    ck_assert_str_eq(run("ls -A out").out, "a.cmdl\n");
}
