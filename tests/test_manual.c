/* The manual says what the command does. */
#include "neighbourhood.h"

static path_list find_pages(void)
{
    path_list pages = paths_like(source_path("README.md"));
    add_paths_like(&pages, source_path("docs/*.md"));
    return pages;
}

/* Other lines build, or need other programs. */
static bool is_to_be_run(const char *line)
{
    return mr_starts_with(line, "marrow ") || mr_starts_with(line, "build/marrow ") ||
           mr_starts_with(line, "xmllint ");
}

static int run_block(char *lines)
{
    int count = 0;
    for (char *line; (line = strsep(&lines, "\n"));) {
        if (!is_to_be_run(line))
            continue;
        outcome result = run("unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR; %s\n", line);
        ck_assert_msg(strstr(line, "marrow view ") ? strstr(result.err, "marrow render") != NULL
                                                   : result.status == 0,
                      "%s: %.1000s", line, result.err);
        count++;
    }
    return count;
}

static const char *const pages_with_commands[] = {"README.md",
                                                  "docs/archives.md",
                                                  "docs/banners.md",
                                                  "docs/batches.md",
                                                  "docs/bch.md",
                                                  "docs/cgfx.md",
                                                  "docs/modding.md",
                                                  "docs/inspecting.md",
                                                  "docs/schemas.md",
                                                  "docs/shading.md",
                                                  "docs/converting.md",
                                                  "docs/rules.md",
                                                  "docs/icons-and-sounds.md"};

static void write_game_files(void)
{
    const given_member flag = flag_member("course.bcmdl", PURE_RED),
                       course = packed(&mr_yaz0,
                                       archive_member("course.szs", AS_NAMELESS_SARC, &flag, 1)),
                       in_title = named("Course/course.szs", course),
                       entries[] = {text_member("0", "a table"), pack_of(flag)},
                       apart[] = {named("Flag.bcmdl", bare_flag(".cgfx")),
                                  named("Wave.bcskla", motion("Wave", "pole", ".cgfx"))};
    write_member(course);
    write_member(archive_member("game.cia", AS_CIA, &in_title, 1));
    write_member(archive_member("a/0/0/7", AS_GARC_4, entries, 2));
    write_member(packed(&mr_lz13, named("hero.bch.lz", written(load_bytes(flag), ".bch"))));
    write_member(packed(&mr_yaz0, archive_member("Flag.szs", AS_NARC, apart, 2)));
    write_member(picture_member("cloth.png", PURE_BLUE));
    assert_runs(run("marrow convert Flag.szs -o wave.glb"));
}

TEST_EACH(the_manuals_commands_run, MR_COUNT(pages_with_commands))
{
    /* What the reader is taken to have. */
    ck_assert_int_eq(
        run("ln -s '%s' samples && ln -s '%s' schemas && ln -s '%s' build && mkdir "
            "models && cp '%s' models/ && marrow convert '%s' -o logo.glb && cp '%s' chime.wav",
            source_path("samples"), source_path("schemas"), BUILD_FOLDER,
            source_path("tests/fixtures/lamp.cmdl"),
            source_path("tests/fuzz/seeds/everything.gltf"),
            source_path("tests/fixtures/sounds/tones.wav"))
            .status,
        0);
    if (mr_same(pages_with_commands[_i], "docs/archives.md"))
        write_game_files();
    int count = 0;
    for (const char *page = read_file(source_path(pages_with_commands[_i]), NULL);
         (page = strstr(page, "```sh\n"));) {
        page += strlen("```sh\n");
        count += run_block(text_of("%.*s", (int)(strstr(page, "```") - page), page));
    }
    ck_assert_int_gt(count, 0);
}

TEST(no_page_s_commands_go_untried)
{
    path_list pages = find_pages();
    for (int at = 0; at < pages.count; at++) {
        bool is_tried = false;
        for (int known = 0; known < MR_COUNT(pages_with_commands); known++)
            is_tried |= mr_ends_with(pages.at[at], pages_with_commands[known]);
        ck_assert_msg(is_tried || !strstr(read_file(pages.at[at], NULL), "\nmarrow "), "%s",
                      pages.at[at]);
    }
}

TEST(every_link_leads_to_a_file)
{
    path_list pages = find_pages();
    for (int at = 0; at < 2 * pages.count; at++) {
        const char *path = pages.at[at / 2], *mark = at % 2 ? "src=\"" : "](";
        for (const char *link = read_file(path, NULL); (link = strstr(link, mark));) {
            link += strlen(mark);
            char *target = text_of("%.*s/%.*s", (int)(strrchr(path, '/') - path), path,
                                   (int)strcspn(link, "#)\""), link);
            ck_assert_msg(mr_starts_with(link, "https:") || exists(target), "%s: %s", path, target);
        }
    }
}

TEST(the_table_of_formats_is_the_one_that_help_prints)
{
    outcome help = run("marrow help formats");
    ck_assert_int_eq(help.status, 0);
    assert_contains(help.out, "\n| `.cmdl` | ");
    /* The blank lines show that the page's table has no further rows. */
    assert_contains(read_file(source_path("docs/formats.md"), NULL), text_of("\n\n%s\n", help.out));
}

TEST(every_flag_is_in_the_manual)
{
    const char *manual = run("cat '%s'/*.md", source_path("docs")).out;
    char *flags = run("marrow help fish | grep -o ' -l [a-z-]*' | cut -c5- | sort -u").out;
    int count = 0;
    for (const char *flag; *(flag = strsep(&flags, "\n")); count++)
        ck_assert_msg(strstr(manual, text_of("--%s", flag)) || mr_same(flag, "output"),
                      "--%s is not", flag);
    ck_assert_int_gt(count, 50);
}
