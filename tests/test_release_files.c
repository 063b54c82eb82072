/* What release 1.0 wrote, and the scenes that it ran, open whole: see releases/README.md. */
#include <math.h>

#include "support.h"

enum { PINNED_FILES = 47 };

/* The file of facts that is being checked, for the messages. */
static const char *facts_name;

static char *in_release(const char *relative)
{
    return source_path(text_of("tests/releases/1.0/%s", relative));
}

static const char *text_at(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static json_t *read_facts(int index)
{
    path_list found = paths_like(in_release("expected/*.json"));
    ck_assert_uint_eq(found.count, PINNED_FILES);
    json_t *facts = parse_json(read_file(found.at[index], NULL));
    facts_name = text_of("%s", strrchr(found.at[index], '/') + 1);
    return facts;
}

static bool is_near(double found, double pinned)
{
    return fabs(found - pinned) <= 2e-4 * fmax(1, fabs(pinned));
}

static json_t *item_called(json_t *list, const char *name)
{
    size_t at = 0;
    json_t *item = NULL;
    json_array_foreach(list, at, item)
        if (strcmp(text_at(item, "name"), name) == 0)
            return item;
    return NULL;
}

/* An object may gain members. One that is pinned in place of a list finds its items by name. */
static void assert_holds(json_t *found, json_t *pinned, const char *path)
{
    const char *key = NULL;
    size_t at = 0;
    json_t *part = NULL;
    ck_assert_msg(found, "%s is gone", path);
    if (json_is_object(pinned)) {
        json_object_foreach(pinned, key, part)
            assert_holds(json_is_array(found) ? item_called(found, key)
                                              : json_object_get(found, key),
                         part, text_of("%s.%s", path, key));
    } else if (json_is_array(pinned)) {
        ck_assert_msg(json_is_array(found) && json_array_size(found) == json_array_size(pinned),
                      "%s has %zu items, not %zu", path, json_array_size(found),
                      json_array_size(pinned));
        json_array_foreach(pinned, at, part)
            assert_holds(json_array_get(found, at), part, text_of("%s.%zu", path, at));
    } else {
        ck_assert_msg(json_is_number(pinned) && json_is_number(found)
                          ? is_near(json_number_value(found), json_number_value(pinned))
                          : json_equal(found, pinned),
                      "%s is %.200s, not %.200s", path, json_dumps(found, JSON_ENCODE_ANY),
                      json_dumps(pinned, JSON_ENCODE_ANY));
    }
}

static void assert_done(marrow_status status)
{
    ck_assert_msg(status == MARROW_OK, "%s: %.2000s", facts_name, all_messages());
}

static void assert_no_new_warnings(json_t *facts)
{
    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(context, at)); at++) {
        bool is_known = message->severity == MARROW_NOTE;
        size_t index = 0;
        json_t *code = NULL;
        json_array_foreach(json_at(facts, "warnings"), index, code)
            is_known |= strcmp(json_string_value(code), message->code) == 0;
        ck_assert_msg(is_known, "%s: %.2000s", facts_name, all_messages());
    }
}

static json_int_t visible_triangles(json_t *tree)
{
    json_int_t count = 0;
    size_t at = 0;
    json_t *mesh = NULL;
    json_array_foreach(json_at(tree, "meshes"), at, mesh) {
        size_t shape = (size_t)json_integer_value(json_at(mesh, "shape"));
        if (json_is_true(json_at(mesh, "visible")))
            count += json_integer_value(json_at(tree, text_of("shapes.%zu.triangles", shape)));
    }
    return count;
}

/* An OBJ is how the posed vertices reach a caller. Their order and number may change. */
static void assert_has_points(const marrow_pose *pose, json_t *pinned, const char *place)
{
    assert_done(marrow_convert(context, pose, NULL, "posed/posed.obj"));
    points posed = points_in(read_file("posed/posed.obj", NULL));
    ck_assert_uint_gt(json_array_size(pinned), 0);
    for (size_t at = 0; at < json_array_size(pinned); at++) {
        double point[3];
        ck_assert_int_eq(
            json_unpack(json_array_get(pinned, at), "[FFF]", point, point + 1, point + 2), 0);
        bool is_there = false;
        for (size_t other = 0; other < posed.count && !is_there; other++)
            is_there = is_near(posed.at[other].x, point[0]) &&
                       is_near(posed.at[other].y, point[1]) && is_near(posed.at[other].z, point[2]);
        ck_assert_msg(is_there, "%s has no vertex at (%g, %g, %g)", place, point[0], point[1],
                      point[2]);
    }
}

static const char *right_picture(const char *picture)
{
    const char *corrected = source_path(text_of("tests/releases/corrected/1.0/%s", picture));
    return exists(corrected) ? corrected : in_release(text_of("expected/%s", picture));
}

static void assert_draws(const marrow_model *model, const marrow_pose *pose, const char *picture)
{
    marrow_view *view = marrow_view_new();
    marrow_renderer *renderer = NULL;
    const marrow_image *drawn = NULL;
    marrow_difference *difference = NULL;
    marrow_view_set_size(view, 96, 64);
    assert_done(marrow_renderer_new(context, model, &renderer));
    assert_done(marrow_render(context, renderer, pose, view, &drawn));
    assert_done(marrow_image_check(context, drawn, right_picture(picture), 0, &difference));
    marrow_renderer_free(renderer);
    marrow_view_free(view);
}

static void check_moment(const marrow_model *model, marrow_pose *pose, json_t *facts, size_t index)
{
    json_t *moment = json_array_get(json_at(facts, "moments"), index);
    const char *place = text_of("%s: moments.%zu", facts_name, index);
    marrow_context_clear_messages(context);
    if (text_at(moment, "clip"))
        assert_done(marrow_pose_play(context, pose, text_at(moment, "clip"),
                                     json_number_value(json_at(moment, "seconds"))));
    json_t *tree = parse_json(tree_of(pose, MARROW_TREE_JSON));
    assert_holds(tree, json_at(moment, "tree"), place);
    ck_assert_msg(visible_triangles(tree) == json_integer_value(json_at(moment, "triangles")),
                  "%s has %d triangles", place, (int)visible_triangles(tree));
    if (text_at(moment, "picture"))
        assert_draws(model, pose, text_at(moment, "picture"));
    assert_no_new_warnings(facts);
    assert_has_points(pose, json_at(moment, "points"), place);
}

static bool are_alike(const char *first_path, const char *second_path, int tolerance)
{
    marrow_image first = read_png(first_path), second = read_png(second_path);
    int width = marrow_image_width(&first), height = marrow_image_height(&first);
    if (width != marrow_image_width(&second) || height != marrow_image_height(&second))
        return false;
    const uint8_t *ones = marrow_image_pixels(&first), *others = marrow_image_pixels(&second);
    for (int at = 0; at < 4 * width * height; at++)
        if (abs(ones[at] - others[at]) > tolerance)
            return false;
    return true;
}

/* They are matched by content, since the names of their files are the writer's choice. */
static void assert_has_textures(const marrow_pose *pose, json_t *facts)
{
    /* JPEG decoders may round in different ways. */
    int tolerance = strstr(facts_name, "-jpg") ? 3 : 0;
    assert_done(marrow_convert(context, pose, NULL, "textures/"));
    path_list found = paths_like("textures/*.png");
    size_t index = 0;
    json_t *texture = NULL;
    json_array_foreach(json_at(facts, "textures"), index, texture) {
        const char *pinned = in_release(text_of("expected/%s", json_string_value(texture)));
        bool is_there = false;
        for (int at = 0; at < found.count && !is_there; at++)
            is_there = are_alike(found.at[at], pinned, tolerance);
        ck_assert_msg(is_there, "%s has no texture like %s", facts_name, pinned);
    }
}

TEST_EACH(a_file_or_scene_of_release_1_0_opens_whole, PINNED_FILES)
{
    json_t *facts = read_facts(_i);
    marrow_model *model = load(in_release(text_at(facts, "input")));
    if (text_at(facts, "clips"))
        assert_done(marrow_model_add_clips(context, model, in_release(text_at(facts, "clips"))));
    marrow_pose *pose = pose_of(model);
    assert_no_new_warnings(facts);
    assert_holds(parse_json(tree_of(pose, MARROW_TREE_JSON)), json_at(facts, "tree"),
                 text_of("%s: tree", facts_name));
    if (json_array_size(json_at(facts, "textures")) > 0)
        assert_has_textures(pose, facts);
    for (size_t at = 0; at < json_array_size(json_at(facts, "moments")); at++)
        check_moment(model, pose, facts, at);
}
