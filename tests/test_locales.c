/* A program that has chosen a locale gets the same from the library as any other. */
#include <locale.h>

#include "support.h"

/* German has a decimal comma, its own order of words, and letters past ASCII in Latin-1. Pashto's
 * decimal point takes two bytes. */
static const struct {
    const char *name, *charset;
} locales[] = {{"de_DE", "ISO-8859-1"}, {"ps_AF", "UTF-8"}};

static void go_abroad(int which)
{
    adopt_locale(LC_ALL, locales[which].name, locales[which].charset);
    ck_assert_str_ne(text_of("%.1f", 1.5), "1.5");
}

TEST(a_script_sees_the_c_locale_and_the_program_keeps_its_own)
{
    needs_posix("uselocale, which marrow.exe has no need of");
    go_abroad(0);
    scene_at(
        "box{} scene.length = 1 function world.logic()\n"
        "assert(tostring(1.5) == '1.5' and 2.0 .. '' == '2.0')\n"
        "assert(tonumber('1.5') == 3 / 2 and not tonumber('1,5') and '0.5' + 1 == 3 / 2)\n"
        "assert(load('return 0x.8p1 + .25')() == 5 / 4)\n"
        "assert(('%.2f %g %a %q'):format(1.5, 1.5, 1.5, 1.5) == '1.50 1.5 0x1.8p+0 0x1.8p+0')\n"
        "assert(tostring(vec(0.5, 0, 0)) == 'vec(0.5, 0.0, 0.0)')\n"
        "local words = {'a', 'B', '\\xE4', 'z'} table.sort(words)\n"
        "assert('B' < 'a' and table.concat(words) == 'Baz\\xE4')\n"
        "assert(('\\xE4'):upper() == '\\xE4' and ('\\xC4'):lower() == '\\xC4')\n"
        "assert(not ('\\xE4'):find('[%a%w%l%g]')) end",
        1);
    write_text("s.lua", "error(1.5 .. '!')");
    ck_assert_int_eq(try_loading("s.lua"), MARROW_BAD_INPUT);
    assert_contains(all_messages(), "1.5!");
    ck_assert_str_eq(text_of("%.1f", 1.5), "1,5");
    setlocale(LC_ALL, "C");
}

static void report_on(const char *path, const marrow_pose *original, const marrow_pose *copy)
{
    marrow_validation *validation = marrow_validation_new();
    marrow_validation_set_profile(validation, MARROW_PROFILE_BANNER);
    marrow_context *findings = marrow_context_new();
    marrow_validate(findings, path, validation);
    marrow_difference *difference = NULL;
    ck_assert_int_eq(marrow_compare(context, original, copy, 0, &difference), MARROW_OK);
    for (marrow_report_format format = 0; format <= MARROW_REPORT_HTML; format++) {
        marrow_report *report = NULL;
        ck_assert_int_eq(
            marrow_report_new(context, format, text_of("%s.report%d", path, format), &report),
            MARROW_OK);
        marrow_report_add(report, path, findings);
        ck_assert_int_eq(marrow_report_finish(report), MARROW_OK);
        marrow_report_free(report);
        marrow_difference_save(context, difference, format, text_of("%s.diff%d", path, format));
    }
    marrow_difference_free(difference);
    marrow_context_free(findings);
    marrow_validation_free(validation);
}

/* Reads, lists, converts, validates and compares, and leaves all that was said in the folder. */
static void do_everything(const char *folder)
{
    static const char *const inputs[] = {"tests/fuzz/seeds/everything.gltf",
                                         "tests/fuzz/seeds/everything.cmdl",
                                         "samples/windmill.cmdl", "tests/fuzz/seeds/scene.lua"};
    static const char *const extensions[] = {"cmdl", "cgfx", "gltf", "glb", "dae", "obj", "smd"};
    ck_assert_int_eq(run("mkdir out").status, 0);
    FILE *said = fopen("out/said", "wb");
    for (int input = 0; input < MR_COUNT(inputs); input++) {
        marrow_model *model = load(source_path(inputs[input]));
        marrow_pose *pose = pose_of(model);
        for (marrow_tree_format format = 0; format <= MARROW_TREE_DOT; format++)
            fputs(tree_of(pose, format), said);
        for (int at = 0; at < MR_COUNT(extensions); at++) {
            const char *path = text_of("out/%d/%s/a.%s", input, extensions[at], extensions[at]);
            marrow_conversion *conversion = new_conversion();
            if (at == 0) {
                marrow_conversion_set_quantize(conversion, true);
                marrow_conversion_set_texture_format(conversion, "etc1");
            }
            marrow_pose *again = pose_of(converted(pose, conversion, path));
            fputs(tree_of(again, MARROW_TREE_JSON), said);
            report_on(path, pose, again);
        }
        marrow_model_resize(context, model, -1.5);
        fputs(all_messages(), said);
        marrow_context_clear_messages(context);
    }
    fclose(said);
    ck_assert_int_eq(rename("out", folder), 0);
}

TEST_EACH(every_file_report_and_message_is_the_same_in_any_locale, MR_COUNT(locales))
{
    needs_posix("uselocale, which marrow.exe has no need of");
    do_everything("plain");
    go_abroad(_i);
    do_everything("local");
    setlocale(LC_ALL, "C");
    ck_assert_str_eq(run("diff -r plain local | cut -c -200 | head").out, "");
    const char *said = read_file("local/said", NULL);
    assert_contains(said, "a scale of -1.5 is");
    assert_contains(said, "PSNR");
}
