/* Other people's files, against answers that other programs gave. */
#include "support.h"

static json_t *expected_of(const char *file)
{
    return json_object_get(parse_json(read_file(shared_path("expected.json"), NULL)), file);
}

static void assert_same_bounds(json_t *tree, json_t *expected)
{
    for (int at = 0; at < 6; at++) {
        const char *path = text_of("bounds.%s.%d", at < 3 ? "min" : "max", at % 3);
        double right = json_number_value(json_at(expected, path));
        ck_assert_double_eq_tol(json_number_value(json_at(tree, path)), right,
                                2e-5 * MR_MAX(fabs(right), 5));
    }
}

static const char *const models[] = {"fox/fox",        "3dio/COMMON", "bootntr/COMMON",
                                     "craftus/COMMON", "fbi/COMMON",  "mgba/COMMON",
                                     "netpass/COMMON"};

SHARED_TEST_EACH(real_models_have_their_counts_and_bounds_and_draw, MR_COUNT(models))
{
    const char *file = text_of("cmdl/%s.cmdl", models[_i]);
    marrow_pose *pose = pose_of(load(shared_path(file)));
    if (mr_starts_with(models[_i], "fbi"))
        ck_assert(find_message("missing-table") && !marrow_context_message(context, 1));
    else
        assert_no_messages();
    json_t *tree = parse_json(tree_of(pose, MARROW_TREE_JSON)), *expected = expected_of(file);
    json_int_t triangles = 0;
    for (int shape = 0; shape < pose->model->shape_count; shape++)
        triangles += json_integer_value(json_at(tree, text_of("shapes.%d.triangles", shape)));
    ck_assert_int_eq(triangles, json_integer_value(json_at(expected, "triangles")));
    ck_assert_int_eq(json_array_size(json_at(tree, "bones")),
                     json_integer_value(json_at(expected, "bones")));
    assert_same_bounds(tree, expected);

    marrow_image picture = draw_pose(pose, new_view());
    ck_assert(pixel_at(&picture, 256, 300) && !pixel_at(&picture, 5, 5));
}

SHARED_TEST(the_bent_fox_matches_another_rasterizer)
{
    const char *fox = text_of("'%s' --bend=b_Neck_04=0,0,50 --bend=b_Tail01_012=0,40,60 "
                              "--bend=b_LeftUpperArm_09=0,0,70",
                              shared_path("cmdl/fox/fox.cmdl"));
    assert_same_bounds(parse_json(run("marrow tree %s --format json", fox).out),
                       json_at(expected_of("cmdl/fox/fox.cmdl"), "bent"));
    run("marrow render %s --eye 500,50,0 --target 0,50,0 --ortho 180 --aa 1 -o bent.png", fox);
    marrow_image ours = read_png("bent.png"), theirs = read_png(shared_path("cmdl/fox/bent.png"));
    int covered = 0, outline = 0, recoloured = 0;
    for (size_t at = 0; at < mr_pixel_count(&theirs); at++) {
        bool in_ours = mr_channel(ours.pixels[at], 3), in_theirs = mr_channel(theirs.pixels[at], 3);
        covered += in_theirs;
        outline += in_ours != in_theirs;
        recoloured +=
            in_ours && in_theirs && largest_difference(ours.pixels[at], theirs.pixels[at]) > 16;
    }
    /* Theirs has one colour a triangle, so it differs where the texture's patches meet. */
    ck_assert_msg(covered > 20000 && outline < covered / 500 && recoloured < covered / 10,
                  "of %d pixels, %d differ in coverage and %d in colour", covered, outline,
                  recoloured);
}

SHARED_TEST(every_exported_material_texture_and_table_is_understood)
{
    path_list found = paths_like(shared_path("cm*/*/*.c[lmt][ate][tsx]"));
    ck_assert_uint_eq(found.count, 15 + 21 + 1);
    for (int at = 0; at < found.count; at++) {
        ck_assert_int_eq(try_loading(found.at[at]), MARROW_OK);
        const marrow_message *message = NULL;
        for (size_t index = 0; (message = marrow_context_message(context, index)); index++)
            ck_assert_msg(mr_starts_with(message->code, "missing-t"), "%s", all_messages());
    }
}
