/* marrow render -o PAGE.html. The page is well-formed XML too, so xmllint reads it for us. */
#include "mounting.h"

static char *query(const char *xpath)
{
    outcome result = run("xmllint --xpath '%s' page.html", xpath);
    ck_assert_msg(result.status == 0, "%s: %.1000s", xpath, result.err);
    size_t length = strlen(result.out);
    result.out[length - (length && result.out[length - 1] == '\n')] = '\0';
    return result.out;
}

static void make_folder(void)
{
    assert_runs(run("mkdir -p in/deep && cp '%s' in/deep/2 && echo text >in/notes.txt",
                    source_path("tests/fixtures/mods/arm.cgfx")));
    write_flag("in/1.cgfx", PURE_RED);
    write_text("in/3.cmdl", "<");
}

TEST(a_catalogue_has_a_card_for_each_model_in_order_and_counts_the_rest)
{
    make_folder();
    outcome result = run("marrow render in -o page.html");
    ck_assert(result.status == 1 && mr_ends_with(result.err, "marrow: 3 files, 1 failed\n"));
    ck_assert_str_eq(run("ls").out, "in\npage.html\n");
    ck_assert_str_eq(query("//article/h2/text()"), "1.cgfx\n3.cmdl\ndeep/2");
    ck_assert_str_eq(query("string(//article[3]/h2)"), "in/deep/2");
    ck_assert_str_eq(replaced_everywhere(query("string(//article[1]/p)"), "\xC2\xA0", " "),
                     "1 triangle, 3 vertices, 1 bone, 1 material, 1 texture");
    ck_assert_str_eq(query("//article[1]//dd/text()"), "flag\ncloth");
    assert_contains(query("string(//article[3]/dl)"), "Bend");
    ck_assert_str_eq(query("concat(//article[2]/@class, count(//article[2]//img), count(//img))"),
                     "failed02");
    assert_contains(query("string(//article[2]/pre)"), "error: ");
    assert_contains(query("string(//footer)"), "3 models, of which 1 failed");
    assert_contains(query("string(//footer)"), "1 other file here is passed over");
}

TEST(a_catalogue_of_an_archive_counts_the_models_that_are_not_read)
{
    static const char cmb[32] = "cmb ";
    const given_member members[] = {flag_member("a", PURE_RED),
                                    flag_member("b", PURE_BLUE),
                                    {"c.cmb", cmb, sizeof cmb},
                                    {"d.cmb", cmb, sizeof cmb}};
    write_archive("game.zar", AS_ZAR, members, MR_COUNT(members));
    assert_runs(run("marrow render game.zar --size 8 -o page.html"));
    ck_assert_str_eq(query("//article/h2/text()"), "a\nb");
    assert_contains(query("string(//footer)"), "CMB (2)");
}

/* The flag is the lower left half of a square. */
TEST(a_thumbnail_is_the_picture_that_the_view_flags_ask_for)
{
    write_flag("flag.cgfx", PURE_RED);
    static const char *const sizes[] = {"", "--size 48x32", "--view banner", "--size 20 --sheet"},
                             *const expected[] = {"128 128", "48 32", "160 96", "60 40"};
    for (int at = 0; at < MR_COUNT(sizes); at++) {
        assert_runs(run("marrow render flag.cgfx %s -o page.html", sizes[at]));
        ck_assert_str_eq(query("concat(//img/@width, \" \", //img/@height)"), expected[at]);
    }
    assert_runs(run("marrow render flag.cgfx --view front -o page.html && marrow render flag.cgfx "
                    "--view front --size 128 -o exact.png && xmllint --xpath "
                    "'substring-after(//img/@src, \"data:image/webp;base64,\")' page.html | base64 "
                    "-d >small.webp && marrow convert small.webp -o small.png"));
    marrow_image small = read_png("small.png"), exact = read_png("exact.png");
    for (int at = 0; at < 128 * 128; at++)
        ck_assert_int_eq(mr_channel(small.pixels[at], 3), mr_channel(exact.pixels[at], 3));
    ck_assert(mr_channel(pixel_at(&exact, 45, 85), 0) > 100 && pixel_at(&exact, 90, 30) == 0);
    ck_assert_int_le(largest_difference(pixel_at(&small, 45, 85), pixel_at(&exact, 45, 85)), 8);
}

TEST(a_catalogue_is_the_same_on_any_number_of_threads)
{
    assert_runs(run("mkdir in"));
    for (int at = 0; at < 12; at++)
        write_flag(text_of("in/%d.cgfx", at), mr_rgba(20 * at, 99, 0, 255));
    assert_runs(
        run("marrow render in --size 24 --threads 1 -o page.html && marrow render in --size "
            "24 --threads 5 --output-format html -o - | cmp - page.html"));
    ck_assert_str_eq(query("count(//img)"), "12");
}

TEST(names_in_a_catalogue_stay_text_and_it_refers_to_nothing)
{
    static const char hostile[] = "</dd><script>a</script><img src=\"//b\">&amp;<!--";
    marrow_model *model = load(source_path("tests/fixtures/mods/arm.cgfx"));
    model->submodels[0].name = hostile;
    model->clips = zeroed(6, sizeof *model->clips);
    for (model->clip_count = 0; model->clip_count < 6; model->clip_count++)
        model->clips[model->clip_count].name = model->clip_count == 5 ? hostile : "\xFF\x01";
    uint32_t pixel = PURE_RED;
    marrow_card *card = NULL;
    marrow_report *page = NULL;
    ck_assert(!marrow_card_new(context, pose_of(model), &(marrow_image){1, 1, &pixel}, &card) &&
              !marrow_report_new_catalogue(context, hostile, "page.html", &page));
    marrow_report_add_card(page, text_of("%s/%s", hostile, hostile), context, card);
    marrow_card_free(card);
    ck_assert_int_ne(try_loading(hostile), MARROW_OK);
    marrow_report_add(page, "other", context);
    marrow_report_add_note(page, hostile);
    ck_assert_int_eq(marrow_report_finish(page), MARROW_OK);
    marrow_report_free(page);

    static const char *const places[] = {"//h1", "//h2/text()", "//dd", "//footer/p[2]"};
    for (int at = 0; at < MR_COUNT(places); at++)
        ck_assert_str_eq(query(text_of("string(%s)", places[at])), hostile);
    ck_assert(mr_ends_with(query("string(//details//dd)"), hostile));
    assert_contains(query("string(//pre)"), hostile);
    ck_assert_str_eq(query("concat(count(//script), count(//img), count(//@href), "
                           "count(//@src[not(starts-with(., \"data:\"))]))"),
                     "1100");
    ck_assert_ptr_null(strstr(query("string(//style)"), "url("));
}

TEST(a_catalogue_is_written_whole_or_not_at_all)
{
    static const char *const refused[] = {"--animate", "--walls", "--stereo pair", "--reference x",
                                          "--environment absent.hdr"};
    write_flag("flag.cgfx", PURE_RED);
    write_text("page.html", "earlier");
    for (int at = 0; at < MR_COUNT(refused); at++)
        ck_assert_int_eq(run("marrow render flag.cgfx %s -o page.html", refused[at]).status, 2);
    ck_assert_int_eq(run("trap '' XFSZ; ulimit -f 2; marrow render flag.cgfx -o page.html").status,
                     2);
    ck_assert_str_eq(read_file("page.html", NULL), "earlier");
    assert_contains(run("cp flag.cgfx a.html && marrow render a.html -o a.html").err,
                    "would-replace-input");
    ck_assert_str_eq(run("cmp flag.cgfx a.html && ls").out, "a.html\nflag.cgfx\npage.html\n");
}
