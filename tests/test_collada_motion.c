/* COLLADA's keys, clips, skins and morphs, and the names and clips that we write. */
#include "collada.h"

#define NODE(transforms) "<node id='n.1' name='n'>" transforms "</node>"
#define MOVED NODE("<translate sid='t'>0 0 0</translate>")
#define MATRIX NODE("<matrix sid='m'>" IDENTITY "</matrix>")

/* Where each puts the point (1, 0, 0), a quarter of the way through 2 seconds. */
static const struct {
    const char *node, *target, *values;
    float x, y, z;
} members[] = {
    {MOVED, "t", "0 0 0 4 8 12", 2, 2, 3},
    {MOVED, "t.Y", "0 4", 1, 1, 0},
    {MOVED, "t(2)", "0 4", 1, 0, 1},
    {NODE("<scale sid='s'>1 1 1</scale>"), "s.X", "1 -7", -1, 0, 0},
    {NODE("<rotate sid='r'>0 0 1 0</rotate>"), "r.ANGLE", "0 1080", 0, -1, 0},
    {NODE("<rotate sid='r'>0 0 1 0</rotate>"), "r", "0 1 0 0 0 1 0 360", 0, 0, -1},
    {NODE("<rotate sid='r'>1 0 0 180</rotate>"), "r.Y", "0 4", 0, 1, 0},
    {NODE("<translate>2 0 0</translate><rotate sid='r'>0 0 1 0</rotate><translate>-2 0 "
          "0</translate>"),
     "r.ANGLE", "0 360", 2, -1, 0},
    {MATRIX, "m(3)(1)", "0 4", 1, 1, 0},
    {MATRIX, "m(11)", "0 4", 1, 0, 1},
    {MATRIX, "m(0)(1)", "0 4", 1, 1, 0},
    /* A quarter of a right angle, and of the way to twice the size. */
    {MATRIX, "m", IDENTITY " 0 -2 0 0 2 0 0 0 0 0 2 4 0 0 0 1", 1.1548494F, 0.4783543F, 1},
    {NODE("<lookat sid='l'>0 0 0 0 0 -1 0 1 0</lookat>"), "l(3)", "0 4", 0.7071068F, 0, 0.7071068F},
    {NODE("<skew sid='k'>0 1 0 0 0 1 0</skew>"), "k(0)", "40 60", 1, 1, 0},
    {NODE("<scale>2 1 1</scale><rotate sid='r'>0 0 1 0</rotate>"), "r.ANGLE", "0 240", 1,
     0.8660254F, 0},
};

TEST_EACH(any_member_of_a_collada_transform_can_be_animated, MR_COUNT(members))
{
    marrow_model *model = load_collada(animations(animation(text_of("n.1/%s", members[_i].target),
                                                            "0 2", members[_i].values, NULL, NULL)),
                                       members[_i].node);
    vec3s found = point_on(playing(model, NULL, 0.5), "n", 1, 0, 0);
    ck_assert_msg(glms_vec3_distance(found, mr_vec3(members[_i].x, members[_i].y, members[_i].z)) <
                      1e-4F,
                  "it is at (%g, %g, %g)", found.x, found.y, found.z);
}

TEST(a_collada_node_that_shears_as_it_turns_is_right_at_all_times)
{
    marrow_model *model = load_collada(
        animations(animation("n.1/r.ANGLE", "0 1 2", "0 720 45", "LINEAR STEP STEP", NULL)),
        NODE("<scale>3 1 1</scale><rotate sid='r'>0 0 1 0</rotate>"));
    for (int at = 0; at <= 200; at++) {
        float angle = at < 100 ? (float)at * 4 * GLM_PIf / 100 : at < 200 ? 0 : GLM_PI_4f;
        ck_assert_float_le(
            glms_vec3_distance(point_on(playing(model, NULL, at / 100.0), "n", 1, 0, 0),
                               mr_vec3(3 * cosf(angle), sinf(angle), 0)),
            2e-4F);
    }
}

/* From 0 to 8 in 2 seconds. Halfway along, a cubic is (a + 3b + 3c + d) / 8 of its four points. */
static const struct {
    const char *way, *tangents[2];
    double seconds;
    float value;
} curves[] = {
    {"LINEAR", {0}, 0.5, 2},
    {"STEP", {0}, 1.999, 0},
    {"STEP", {0}, 2, 8},
    {"BEZIER", {"0 0 1.5 8", "0.5 4 0 0"}, 1, 5.5F},
    {"BEZIER", {"0 0 2 8", "1 0 0 0"}, 1.375, 4},
    {"BEZIER", {"0 16", "8 0"}, 1, 10},
    {"HERMITE", {"0 -6", "6 0"}, 1, 5.5F},
    {"HERMITE", {"0 0 0 0", "3 0 0 0"}, 1.375, 4},
};

TEST_EACH(each_kind_of_collada_key_is_right_between_keys, MR_COUNT(curves))
{
    marrow_model *model =
        load_collada(animations(animation("n.1/t.X", "0 2", "0 8", curves[_i].way,
                                          curves[_i].tangents[0] ? curves[_i].tangents : NULL)),
                     MOVED);
    ck_assert_float_eq_tol(point_on(playing(model, NULL, curves[_i].seconds), "n", 0, 0, 0).x,
                           curves[_i].value, 1e-4F);
}

TEST(collada_keys_that_almost_meet_make_a_jump)
{
    marrow_model *model =
        load_collada(animations(animation("n.1/t.X", "0 1e-30 2", "0 8 0", NULL, NULL)), MOVED);
    assert_near(point_on(playing(model, NULL, 0.5), "n", 0, 0, 0), 6, 0, 0);
    ck_assert_int_eq(model->clips->channels->curve.segments->key_count, 3);
}

TEST(a_collada_node_that_turns_millions_of_times_is_refused)
{
    ck_assert_int_eq(try_collada(animations(animation("n.1/r.ANGLE", "0 1", "0 1e9", NULL, NULL)),
                                 NODE("<rotate sid='r'>0 0 1 0</rotate>")),
                     MARROW_BAD_INPUT);
    ck_assert(find_message("sample-limit"));
}

static char *clips(const char *all)
{
    return text_of("<library_animation_clips>%s</library_animation_clips>", all);
}

static char *called(const char *id, const char *animation_text)
{
    return replaced(animation_text, "<animation>",
                    text_of("<animation id='%s' name='%s'>", id, id));
}

/* From 10 to 14 in the fourth second; at 0.25 and at 4.25 seconds. */
static const struct {
    const char *word;
    float before, after;
} beyond[] = {{"CONSTANT", 10, 14},
              {"GRADIENT", -1, 15},
              {"CYCLE", 11, 11},
              {"CYCLE_RELATIVE", -1, 15},
              {"OSCILLATE", 13, 13}};

TEST_EACH(a_collada_curve_goes_on_beyond_its_keys, MR_COUNT(beyond))
{
    const char *keys = replaced(
        called("a", animation("n.1/t.X", "3 4", "10 14", NULL, NULL)), "<sampler",
        text_of("<sampler pre_behavior='%s' post_behavior='%s'", beyond[_i].word, beyond[_i].word));
    marrow_model *model = load_collada(
        text_of("%s%s", animations(keys),
                clips("<animation_clip end='6'><instance_animation url='#a'/></animation_clip>")),
        MOVED);
    assert_near(point_on(playing(model, NULL, 0.25), "n", 0, 0, 0), beyond[_i].before, 0, 0);
    assert_near(point_on(playing(model, NULL, 4.25), "n", 0, 0, 0), beyond[_i].after, 0, 0);
}

TEST(a_collada_clip_plays_its_own_animations_from_its_start)
{
    marrow_model *model = load_collada(
        text_of(
            "%s%s",
            animations(text_of("%s%s", called("x", animation("n.1/t.X", "0 4", "0 40", NULL, NULL)),
                               called("y", animation("n.1/t.Y", "0 4", "0 4", NULL, NULL)))),
            clips("<animation_clip name='walk' start='2' end='2.1'><instance_animation url='#x'/>"
                  "</animation_clip><animation_clip id='jump' start='1'><instance_animation "
                  "url='#y'/></animation_clip>")),
        MOVED);
    ck_assert(model->clip_count == 2 && model->clips[0].seconds == 0.1F &&
              model->clips[1].seconds == 3);
    assert_near(point_on(playing(model, "walk", 0.05), "n", 0, 0, 0), 20.5F, 0, 0);
    assert_near(point_on(playing(model, "jump", 1), "n", 0, 0, 0), 0, 2, 0);
}

TEST_EACH(collada_animations_play_together_unless_they_drive_one_number, 2)
{
    marrow_model *model = load_collada(
        animations(
            text_of("%s%s", called("a", animation("n.1/t.X", "0 1", "0 1", NULL, NULL)),
                    called("b", animation(_i ? "n.1/t.X" : "n.1/t.Y", "0 1", "0 4", NULL, NULL)))),
        MOVED);
    ck_assert_int_eq(model->clip_count, 1 + _i);
    assert_near(point_on(playing(model, _i ? "a_b" : "a", 0.5), "n", 0, 0, 0), _i ? 2 : 0.5F,
                _i ? 0 : 2, 0);
}

TEST(every_instance_of_a_collada_node_moves_and_hides)
{
    marrow_model *model = load_collada(
        text_of(
            "%s%s<library_nodes><node id='w'><translate sid='t'>0 0 0</translate>" SHOWN
            "<extra><technique profile='FCOLLADA'><visibility sid='on'>1</visibility></technique>"
            "</extra></node></library_nodes>",
            triangle(),
            animations(text_of("%s%s", animation("w/t.Z", "0 2", "0 2", NULL, NULL),
                               animation("w/on", "0 1.5", "1 0", "STEP", NULL)))),
        "<node><instance_node url='#w'/></node>"
        "<node><translate>5 0 0</translate><instance_node url='#w'/></node>");
    assert_bounds(playing(model, NULL, 1), 0, 0, 1, 6, 1, 1);
    const mr_mesh_node *nodes = playing(model, NULL, 1.75)->model->mesh_nodes;
    ck_assert(!nodes[0].visible && !nodes[1].visible);
}

static const struct {
    const char *target, *way, *named;
} unplayed[] = {{"n.1/zz.X", NULL, "n.1/zz.X"},    {"n.1/t.W", NULL, "do not fit"},
                {"n.1/t", NULL, "do not fit"},     {"s", NULL, "animation of \"s\""},
                {"n.1/t.X", "BEZIER", "tangents"}, {"n.1/t.X", "BSPLINE", "BSPLINE"}};

TEST_EACH(collada_motion_that_is_not_played_is_named, MR_COUNT(unplayed))
{
    open_collada(animations(animation(unplayed[_i].target, "0 1", "0 1", unplayed[_i].way, NULL)),
                 MOVED);
    assert_contains(all_messages(), unplayed[_i].named);
    ck_assert_int_eq(marrow_context_message(context, 0)->line, 2);
}

/* The shape is moved up by 1. Its corners follow joint a, both joints alike, and the bind shape. */
static char *skin(const char *base)
{
    return text_of(
        "<library_controllers><controller id='c'><skin source='#%s'><bind_shape_matrix>1 0 0 0 0 1 "
        "0 1 "
        "0 0 1 0 0 0 0 1</bind_shape_matrix>%s%s%s<joints><input semantic='JOINT' "
        "source='#j'/><input "
        "semantic='INV_BIND_MATRIX' source='#b'/></joints><vertex_weights><input semantic='JOINT' "
        "source='#j' offset='1'/><input semantic='WEIGHT' source='#w' offset='0'/><vcount>1 2 "
        "1</vcount>"
        "<v>0 0 0 0 0 1 0 -1</v></vertex_weights></skin></controller></library_controllers>",
        base, source("j", 1, "a b"), source("b", 16, IDENTITY " 1 0 0 -2 0 1 0 0 0 0 1 0 0 0 0 1"),
        source("w", 1, "2"));
}

#define SKINNED                                                                                    \
    "<node><translate>0 50 0</translate><instance_controller "                                     \
    "url='#c'><skeleton>#top</skeleton></instance_controller></node>"
#define RIG                                                                                        \
    "<node id='top' sid='a'><translate>0 0 1</translate><node sid='b'><translate>2 0 "             \
    "4</translate></node></node>"

TEST_EACH(a_collada_skin_follows_the_joints_of_its_skeleton, 3)
{
    /* By sid, where another skeleton has the same; by id; and by name. */
    const char *rigs[] = {"<node sid='a'><node sid='b'/></node>" RIG,
                          replaced(RIG, "sid='b'", "id='b'"), replaced(RIG, "sid='b'", "name='b'")};
    marrow_model *model =
        load_collada(text_of("%s%s", triangle(), skin("g")), text_of("%s" SKINNED, rigs[_i]));
    assert_points(pose_of(model), "v 0 1 1\nv 1 1 3\nv 0 2 0", 1e-5);
}

TEST(each_instance_of_a_collada_character_follows_its_own_joints)
{
    marrow_model *model = load_collada(
        text_of("%s%s<library_nodes><node id='man'>" RIG SKINNED "</node></library_nodes>",
                triangle(), skin("g")),
        "<node><instance_node url='#man'/></node>"
        "<node><translate>9 0 0</translate><instance_node url='#man'/></node>");
    assert_points(pose_of(model), "v 0 1 1\nv 1 1 3\nv 0 2 0\nv 9 1 1\nv 10 1 3\nv 9 2 0", 1e-5);
}

TEST(a_collada_joint_that_is_missing_is_named)
{
    marrow_model *model =
        open_collada(text_of("%s%s", triangle(), skin("g")), replaced(RIG SKINNED, "sid='b'", ""));
    assert_contains(all_messages(), "joint \"b\"");
    assert_points(pose_of(model), "v 0 1 1\nv 1 1 0.5\nv 0 2 0", 1e-5);
}

TEST_EACH(a_collada_weight_outside_its_tables_is_refused, 2)
{
    ck_assert_int_eq(
        try_collada(text_of("%s%s", triangle(),
                            replaced(skin("g"), "0 -1</v>", _i ? "0 2</v>" : "1 0</v>")),
                    RIG SKINNED),
        MARROW_BAD_INPUT);
    assert_message(_i ? "bone-index-range" : "index-range", 2);
}

static char *morph(const char *method)
{
    return text_of(
        "%s%s<library_controllers><controller id='m'><morph source='#g' method='%s'>%s%s<targets>"
        "<input semantic='MORPH_TARGET' source='#ids'/><input semantic='MORPH_WEIGHT' "
        "source='#shares'/></targets></morph></controller></library_controllers>",
        triangle(), geometry("h", "0 0 4 3 0 0 0 1 0", ""), method, source("ids", 1, "h"),
        source("shares", 1, "0.5"));
}

TEST_EACH(a_collada_morph_blends_by_its_method_and_its_keys, 2)
{
    marrow_model *model =
        load_collada(text_of("%s%s", morph(_i ? "RELATIVE" : "NORMALIZED"),
                             animations(animation("shares(0)", "0 4", "0 1", NULL, NULL))),
                     "<node><instance_controller url='#m'/></node>");
    assert_points(pose_of(model),
                  _i ? "v 0 0 2\nv 2.5 0 0\nv 0 1.5 0" : "v 0 0 2\nv 2 0 0\nv 0 1 0", 1e-6);
    assert_points(playing(model, NULL, 1),
                  _i ? "v 0 0 1\nv 1.75 0 0\nv 0 1.25 0" : "v 0 0 1\nv 1.5 0 0\nv 0 1 0", 1e-6);
}

TEST(a_collada_skin_may_rest_on_a_morph)
{
    assert_points(
        pose_of(load_collada(text_of("%s%s", morph("NORMALIZED"), skin("m")), RIG SKINNED)),
        "v 0 1 3\nv 2 1 3\nv 0 2 0", 1e-5);
}

TEST(a_collada_mesh_from_blender_has_its_shape_keys_without_naming_them)
{
    const char *asset =
        "<asset><contributor><authoring_tool>Blender 3.4.1</authoring_tool></contributor></asset>";
    assert_points(pose_of(load_collada(text_of("%s%s", asset, morph("NORMALIZED")),
                                       "<node>" SHOWN "</node>")),
                  "v 0 0 2\nv 2 0 0\nv 0 1 0", 1e-6);
    assert_points(pose_of(load_collada(text_of("%s%s%s", asset, morph("NORMALIZED"), skin("g")),
                                       RIG SKINNED)),
                  "v 0 1 3\nv 2 1 3\nv 0 2 0", 1e-5);
}

TEST(several_clips_come_back_from_collada_apart)
{
    marrow_model *model = load_collada(triangle(), "<node name='n'>" SHOWN "</node>");
    static const float times[] = {0, 0.1F}, places[2][6] = {{0, 0, 0, 4, 0, 0}, {0, 2, 0, 0, 6, 0}};
    for (int at = 0; at < 2; at++) {
        mr_clip *clip = MR_APPEND(model->arena, model->clips, model->clip_count);
        *clip = (mr_clip){at ? "2 hops" : "slide", 0.1F};
        mr_add_bone_keys(model->arena, clip, 1, MR_ANIMATES_TRANSLATION,
                         (mr_segment){MR_LINEAR, 3, 2, times, places[at]});
    }
    model = converted(pose_of(model), NULL, "out.dae");
    ck_assert(model->clip_count == 2 && model->clips[1].seconds == 0.1F);
    assert_near(point_on(playing(model, "slide", 0.05), "n", 0, 0, 0), 2, 0, 0);
    assert_near(point_on(playing(model, "2 hops", 0.05), "n", 0, 0, 0), 0, 4, 0);
    assert_contains(read_file("out.dae", NULL),
                    "start=\"0\" end=\"0.1\" name=\"_2_hops\"><instance_"
                    "animation url=\"#motion1\"/><extra>");
}

static const char *const names[][2] = {{"Bone.001", "Bone.001"},
                                       {"rig:left arm ", "rig_left_arm_"},
                                       {"1st", "_1st"},
                                       {"\xE6\x9F\xB1\xE2\x98\x85", "\xE6\x9F\xB1_"}};

TEST_EACH(a_name_is_written_as_the_collada_schema_allows_and_comes_back, MR_COUNT(names))
{
    marrow_model *model = load_collada(triangle(), "<node>" SHOWN "</node>");
    model->bones[1].name = model->materials->name = names[_i][0];
    const marrow_model *copy = converted(pose_of(model), NULL, "out.dae");
    ck_assert_str_eq(copy->bones[copy->bone_count - 1].name, names[_i][0]);
    ck_assert_str_eq(copy->materials->name, names[_i][0]);
    assert_contains(read_file("out.dae", NULL), text_of("type=\"NODE\" name=\"%s\"", names[_i][1]));
    assert_contains(read_file("out.dae", NULL), text_of("\"material0\" name=\"%s\"", names[_i][1]));
}
