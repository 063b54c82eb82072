/* marrow diff, and render --reference. */
#include "report/difference.h"
#include "system.h"

static const struct {
    const char *from, *to, *says;
} changes[] = {
    {"1.5 1 0", "1.5 1 0.25", "geometry: posed vertices are up to 0.25 apart, which is 0.0995 of"},
    {"</Bones>", "<Bone Name=\"hook\" ParentBoneName=\"post\" /></Bones>",
     "bones: \"hook\" is only in the second"},
    {"ParentBoneName=\"post\"", "ParentBoneName=\"\"",
     "hierarchy: the parent of \"lantern\" is \"post\" and \"\""},
    {"Y=\"2\"", "Y=\"3\"", "bones: \"lantern\" stands elsewhere"},
    {"G=\"0.8\"", "G=\"0.7\"", "materials: in \"brass\", MaterialColor/Diffuse/G is 0.8 and 0.7"},
    {"[\"glass\"]", "[\"brass\"]", "materials: \"glass\" covers other vertices"},
    {"Size=\"3\">2 0 1", "Size=\"6\">2 0 1 2 1 0", "geometry: there are 3 and 4 triangles"},
};

TEST_EACH(a_change_in_a_model_is_named, MR_COUNT(changes))
{
    write_text("a.cmdl", lamp());
    write_text("b.cmdl", replaced(lamp(), changes[_i].from, changes[_i].to));
    outcome result = run("marrow diff a.cmdl b.cmdl");
    assert_contains(result.out, changes[_i].says);
    ck_assert_int_eq(result.status, 1);
    ck_assert(json_is_false(
        json_at(described_by("diff", run("marrow diff b.cmdl a.cmdl --format json").out), "same")));
}

TEST(order_format_and_the_tolerance_do_not_count)
{
    const char *post = "<Bone Name=\"post\" ParentBoneName=\"\" />";
    char *text = replaced(replaced(lamp(), post, ""), "</Bones>", text_of("%s</Bones>", post));
    text = replaced(replaced(replaced(text, ">1<", ">0<"), "> 1 <", ">0<"), "0 1 2 0 2 3",
                    "2 3 0 1 2 0");
    write_text("a.cmdl", lamp());
    write_text("b.cmdl", replaced(text, "1.5 1 0", "1.5 1 0.0002"));
    ck_assert_str_eq(
        run("marrow diff a.cmdl b.cmdl").out,
        "The models are the same; the largest distance between posed vertices is 0.0002.\n");
    ck_assert_int_eq(run("marrow diff a.cmdl b.cmdl --tolerance 5e-5").status, 1);
    ck_assert_int_eq(
        run("f='%s'; marrow convert $f -o o.glb && marrow diff $f o.glb --bend head=0,0,30",
            source_path("samples/octopus.cmdl"))
            .status,
        0);
    write_text("b.cmdl", replaced(lamp(), "G=\"0.8\"", "G=\"0.7\""));
    assert_contains(run("marrow convert b.cmdl -o b.glb && marrow diff a.cmdl b.glb").out,
                    "\"brass\" has another base colour");
}

TEST(textures_and_clips_are_compared)
{
    ck_assert_int_eq(run("f='%s'; marrow convert $f -o a/o.cmdl && marrow convert $f -o b/o.cmdl "
                         "--texture-format RGBA4",
                         source_path("samples/octopus.cmdl"))
                         .status,
                     0);
    assert_contains(run("marrow diff a/o.cmdl b/o.cmdl").out, "texels differ; the PSNR is");
    write_text("a.lua", "local b = box{} wait(1) b:move({1, 0, 0}, 1)");
    write_text("b.lua", "local b = box{} wait(1) b:move({2, 0, 0}, 1)");
    write_text("c.lua", "local b = box{} wait(1) b:move({1, 0, 0}, 2)");
    ck_assert_int_eq(run("marrow convert ?.lua -o {name}.glb").status, 0);
    assert_contains(run("marrow diff a.glb b.glb").out,
                    "clips: in \"scene\" at 1.01 s, bone \"box\" stands elsewhere");
    assert_contains(run("marrow diff a.glb c.glb").out, "clips: \"scene\" lasts 2 and 3 s");
}

static const struct {
    const char *from, *to, *says;
} table_changes[] = {
    /* The curve passes through its key, and its slopes stay. */
    {"Value=\"0.3\"", "Value=\"0.5\"",
     "tables: in \"octopus_shine\", the values of \"wet\" are up to 0.2 apart"},
    {"Abs=\"true\"", "Abs=\"false\"", "\"wet\" takes a signed input only in the second"},
    {"\"wet\"", "\"dry\"", "\"dry\" is only in the second"},
};

TEST_EACH(a_change_in_a_table_is_named_and_rounding_is_not, MR_COUNT(table_changes))
{
    char *original = source_path("samples/octopus.cmdl");
    ck_assert_int_eq(run("marrow convert '%s' -o o.cmdl", original).status, 0);
    write_text("octopus_shine.clts", replaced(read_file("octopus_shine.clts", NULL),
                                              table_changes[_i].from, table_changes[_i].to));
    assert_contains(run("marrow diff '%s' o.cmdl", original).out, table_changes[_i].says);
    described_by("diff", run("marrow diff '%s' o.cmdl --format json", original).out);
    outcome rounded = run("marrow convert o.cmdl -o o.cgfx && marrow diff o.cmdl o.cgfx");
    assert_contains(rounded.out, "The models ");
    ck_assert_msg(!strstr(rounded.out, "tables:"), "%s", rounded.out);
}

TEST_EACH(the_largest_distance_is_that_of_brute_force, 12)
{
    seed_random(_i);
    points lists[2];
    for (int side = 0; side < 2; side++) {
        lists[side] = (points){zeroed(400, sizeof(vec3s)), (size_t)(1 + random_below(400))};
        for (size_t at = 0; at < lists[side].count; at++)
            lists[side].at[at] = mr_vec3((float)random_below(_i + 2), random_between(0, 9),
                                         random_between(0, (float)(_i % 3)));
    }
    float wanted = 0;
    for (int side = 0; side < 2; side++) {
        for (size_t at = 0; at < lists[side].count; at++) {
            float nearest = INFINITY;
            for (size_t other = 0; other < lists[!side].count; other++)
                nearest =
                    fminf(nearest, glms_vec3_distance(lists[side].at[at], lists[!side].at[other]));
            wanted = fmaxf(wanted, nearest);
        }
    }
    ck_assert_double_eq_tol(
        mr_farthest_gap(lists[0].at, lists[0].count, lists[1].at, lists[1].count), wanted, 1e-5);
}

/* One channel of 16 is off by 51, so the PSNR is 10 log(25 * 16) = 26.02 dB. */
TEST(two_pictures_differ_by_pixels_and_psnr)
{
    uint32_t pixels[4] = {~0U, ~0U, ~0U, ~0U};
    ck_assert_int_eq(marrow_image_save(context, &(marrow_image){2, 2, pixels}, "a.png"), MARROW_OK);
    ck_assert_int_eq(marrow_image_save(context, &(marrow_image){4, 1, pixels}, "wide.png"),
                     MARROW_OK);
    pixels[1] = mr_rgba(255, 204, 255, 255);
    ck_assert_int_eq(marrow_image_save(context, &(marrow_image){2, 2, pixels}, "b.png"), MARROW_OK);
    outcome result = run("marrow diff a.png b.png -o where.png --format json");
    json_t *root = described_by("diff", result.out);
    ck_assert(result.status == 1 && json_integer_value(json_at(root, "differing_pixels")) == 1);
    ck_assert_double_eq_tol(json_number_value(json_at(root, "psnr")), 26.0206, 1e-3);
    marrow_image where = read_png("where.png");
    assert_color(pixel_at(&where, 0, 0), 255, 255, 255, 255);
    assert_color(pixel_at(&where, 1, 0), 255, 38, 0, 255);
    ck_assert_int_eq(run("marrow diff a.png b.png --tolerance 51").status, 0);
    assert_contains(run("marrow diff a.png wide.png").out, "the sizes are 2x2 and 4x1");
    ck_assert_int_eq(run("marrow diff a.png '%s'", source_path("samples/windmill.cmdl")).status, 2);
}

TEST(renders_are_checked_against_kept_pictures)
{
    const char *check = "marrow render in --size 32 --reference kept";
    const char *name = as_file_name("<b>&"), *input = text_of("in/sub/%s.cmdl", name);
    ck_assert_int_eq(run("mkdir -p in/sub").status, 0);
    write_text("in/a.cmdl", lamp());
    write_text(input, lamp());
    assert_contains(run("%s", check).err, "[missing-reference]");
    ck_assert(run("%s --update", check).status == 0 && exists(text_of("kept/sub/%s.png", name)));
    ck_assert(run("%s", check).status == 0 && !exists("marrow-report.html") && !exists("a.png"));

    write_text(input, replaced(lamp(), "G=\"0.8\"", "G=\"0.6\""));
    outcome result = run("%s -o out/", check);
    ck_assert(result.status == 1 && exists("out/a.png") && exists(text_of("out/sub/%s.png", name)));
    assert_contains(result.err, "by up to 51 of 255");
    assert_contains(read_file("out/marrow-report.xml", NULL), "tests=\"2\" failures=\"1\"");
    char *page = read_file("out/marrow-report.html", NULL);
    const char *escaped = *name == '<' ? "&lt;b&gt;&amp;" : "_b_&amp;";
    assert_contains(page, text_of("<h2>in/sub/%s.cmdl</h2>", escaped));
    ck_assert(!strstr(page, "<b>") && !strstr(page, "http"));
    ck_assert_int_eq(run("grep -o 'alt=\"Actual\" src=\"[^\"]*' out/marrow-report.html | cut -d, "
                         "-f2 | base64 -d | cmp - out/sub/?b??.png")
                         .status,
                     0);
    ck_assert_int_eq(run("%s --tolerance 51", check).status, 0);
    ck_assert(run("%s --turntable 2 --update", check).status == 0 && exists("kept/a-0001.png"));
}
