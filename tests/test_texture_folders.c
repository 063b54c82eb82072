/* Taking the textures of many files. */
#include "support.h"

static char *files_under(const char *folder)
{
    return run("cd %s && find . -type f | LC_ALL=C sort | tr '\\n' ' '", folder).out;
}

static uint32_t color_in(const char *path)
{
    return read_png(path).pixels[0];
}

TEST_EACH(a_batch_writes_each_texture_once_whatever_its_threads, 2)
{
    assert_runs(run("mkdir in in/more"));
    write_flag("in/a.cmdl", PURE_RED);
    write_flag("in/c.gltf", PURE_BLUE);
    write_flag("in/more/e.cgfx", PURE_RED);
    assert_runs(run("cp in/a.cmdl in/b.cmdl && cp in/c.gltf in/d.gltf"));
    for (int pass = 0; pass < 2; pass++) {
        outcome result = run("marrow convert in -o out/ --verbose --threads %d", _i ? 6 : 1);
        assert_runs(result);
        assert_contains(result.err, "with those of in/a.cmdl");
        ck_assert_str_eq(files_under("out"), "./a/cloth.png ./c/cloth.png ./more/e/cloth.png ");
    }
    ck_assert_uint_eq(color_in("out/a/cloth.png"), PURE_RED);
    ck_assert_uint_eq(color_in("out/c/cloth.png"), PURE_BLUE);
}

TEST(a_texture_goes_with_a_model_that_can_be_read_or_else_alone)
{
    assert_runs(run("mkdir in"));
    write_flag("in/z.cmdl", PURE_RED);
    assert_runs(run("marrow convert in -o whole/ && truncate -s -40 in/z.cmdl"));
    ck_assert_str_eq(files_under("whole"), "./z/cloth.png ");
    ck_assert_int_eq(run("marrow convert in -o cut/").status, 1);
    ck_assert_str_eq(files_under("cut"), "./flag_cloth/cloth.png ");
}

TEST(a_model_that_repeats_a_texture_writes_it_once)
{
    stage set = new_stage();
    for (int at = 0; at < 3; at++)
        add_flat_texture(&set, add_paint(&set, bytes(0, 0, 0, 255)),
                         at < 2 ? bytes(255, 0, 0, 255) : bytes(0, 0, 255, 255))
            ->name = "skin";
    draw(&set);
    ck_assert_int_eq(marrow_convert(context, pose_of(set.model), NULL, "out/"), MARROW_OK);
    ck_assert_str_eq(files_under("out"), "./skin.png ./skin_2.png ");
    ck_assert_uint_eq(color_in("out/skin_2.png"), PURE_BLUE);
}

TEST(a_model_without_textures_does_not_fail_a_batch)
{
    assert_runs(run("mkdir in"));
    write_text("in/lamp.cmdl", lamp());
    write_flag("in/z.cgfx", PURE_RED);
    const outcome result = run("marrow convert in -o out/");
    assert_runs(result);
    assert_contains(result.err, "[no-textures]");
    ck_assert_str_eq(files_under("out"), "./z/cloth.png ");
    ck_assert_int_ne(run("marrow convert in/lamp.cmdl -o out/").status, 0);
}

TEST(a_texture_with_the_name_of_a_windows_device_gets_another)
{
    write_flag("flag.gltf", PURE_RED);
    write_text("flag.gltf", replaced(read_file("flag.gltf", NULL), "\"cloth\"", "\"Aux\""));
    assert_runs(run("marrow convert flag.gltf -o out/ && "
                    "marrow convert flag.gltf -o out/flag.cmdl --texture-format RGB8"));
    ck_assert(exists("out/Aux_.png"));
    ck_assert_str_eq(run("find out -iname 'aux.*'").out, "");
    ck_assert_uint_eq(color_of_flag("out/flag.cmdl"), PURE_RED);
}
