/* FBX's keys and layers, against values that were worked out by hand. */
#include "fbx_text.h"

#define STACK(stop)                                                                                \
    "AnimationStack: 10,'AnimStack::take','' {\n" PROPERTIES(PROPERTY("LocalStop", stop)) "}\n"
#define LAYER(id, properties)                                                                      \
    "AnimationLayer: " #id ",'AnimLayer::','' {\n" PROPERTIES(properties) "}\n"
#define CURVE_NODE(id, properties)                                                                 \
    "AnimationCurveNode: " #id ",'AnimCurveNode::','' {\n" PROPERTIES(properties) "}\n"
#define KEYS(times, values, flags, data)                                                           \
    "KeyTime: " times "\nKeyValueFloat: " values "\nKeyAttrFlags: " flags                          \
    "\nKeyAttrRefCount: 9\nKeyAttrDataFloat: " data "\n"
#define RAMP(flags, data) KEYS("0," TICKS_1, "0,10", flags, data)
#define AFTER(type, count) "Post-Extrapolation: {\nType: " type "\nRepetition: " count "\n}\n"
#define PEAK(flags, data) KEYS("0," TICKS_1 "," TICKS_2, "0,2,10", flags, data)

/* The triangle's node has one component of one property on the curve, for four seconds. */
static marrow_model *load_curve(const char *node, const char *property, const char *axis,
                                const char *curve)
{
    return load_fbx("",
                    text_of(NODE(1, "a", "%s") GEOMETRY(2, TRIANGLE) STACK(TICKS_4) LAYER(11, "")
                                CURVE_NODE(12, "") "AnimationCurve: 13,'AnimCurve::','' {\n%s}\n",
                            node, curve),
                    text_of(JOIN(2, 1) JOIN(11, 10) JOIN(12, 11) DRIVE(12, 1, "%s")
                                DRIVE(13, 12, "d|%s"),
                            property, axis));
}

static const struct {
    const char *curve;
    double seconds, value;
} moments[] = {
    {RAMP("4", "0,0,0,0"), 0.3, 3},
    {RAMP("2", "0,0,0,0"), 0.999, 0},
    {RAMP("2", "0,0,0,0"), 1, 10},
    {RAMP("258", "0,0,0,0"), 0, 0},
    {RAMP("258", "0,0,0,0"), 0.001, 10},
    /* Flat ends give 10 (3t² - 2t³), and a slope of 16 out adds 16 t (1 - t)². */
    {RAMP("1032", "0,0,0,0"), 0.25, 1.5625},
    {RAMP("1032", "16,0,0,0"), 0.25, 3.8125},
    /* The outgoing weight is 0, so halfway along its parameter the time is 3/8 * 2/3 + 1/8. */
    {RAMP("16778248", "0,0,0,0"), 0.375, 5},
    /* Automatic slopes of 2 and 5; then flat at the first key, with 5 at the second. */
    {PEAK("8456", "0,0,0,0"), 0.5, 1 + (2 - 5) / 8.0},
    {PEAK("24840", "0,0,0,0"), 0.5, 1 - 5 / 8.0},
    /* A tension of a half halves both. */
    {PEAK("520", "0.5,0,0,0"), 0.5, 1 + (1 - 2.5) / 8.0},
    {RAMP("4", "0,0,0,0"), 2.3, 10},
    {RAMP("4", "0,0,0,0") AFTER("K", "-1"), 2.3, 23},
    {RAMP("4", "0,0,0,0") AFTER("R", "-1"), 2.3, 3},
    {RAMP("4", "0,0,0,0") AFTER("M", "-1"), 1.3, 7},
    {RAMP("1032", "0,0,0,0") AFTER("A", "-1"), 2.25, 21.5625},
    {RAMP("4", "0,0,0,0") AFTER("A", "1"), 3.3, 20},
    {KEYS(TICKS_1 "," TICKS_2, "0,10", "4", "0,0,0,0") "Pre-Extrapolation: {\nType: R\n}\n", 0.3,
     3},
};

TEST_EACH(each_kind_of_key_and_of_extrapolation_has_its_curve, MR_COUNT(moments))
{
    marrow_model *model = load_curve("", "Lcl Translation", "Z", moments[_i].curve);
    assert_no_messages();
    ck_assert_float_eq(model->clips->seconds, 4);
    ck_assert_double_eq_tol(bounds_of(playing(model, "take", moments[_i].seconds)).min.z,
                            moments[_i].value, 1e-4);
    model = converted(pose_of(model), NULL, "out.glb");
    ck_assert_float_eq(model->clips->seconds, 4);
    ck_assert_double_eq_tol(bounds_of(playing(model, "take", moments[_i].seconds)).min.z,
                            moments[_i].value, 1e-4);
}

/* Two whole turns about corner 1, between two keys. */
TEST_EACH(a_turn_about_a_pivot_is_right_at_any_moment, 7)
{
    marrow_model *model = load_curve(PROPERTY("RotationPivot", "1,0,0"), "Lcl Rotation", "Z",
                                     KEYS("0," TICKS_1, "0,720", "4", "0,0,0,0"));
    double seconds = 0.1371 * _i, c = cos(4 * M_PI * seconds), s = sin(4 * M_PI * seconds);
    assert_points(playing(model, NULL, seconds),
                  text_of("v %f %f 0\nv 1 0 0\nv %f %f 0\n", 1 - c, -s, 1 - c - s, c - s), 2e-5);
}

TEST(a_clip_can_hide_a_mesh)
{
    marrow_model *model =
        load_curve("", "Visibility", "Visibility", KEYS("0," TICKS_1, "1,0", "2", "0,0,0,0"));
    for (int at = 0; at < 2;
         at++, model = converted(pose_of(model), NULL, text_of("%d.cgfx", at))) {
        ck_assert(mr_mesh_is_shown(playing(model, NULL, 0.9), 0));
        ck_assert(!mr_mesh_is_shown(playing(model, NULL, 1.1), 0));
    }
}

TEST(animation_that_is_not_played_is_named)
{
    load_curve("", "GeometricTranslation", "X", RAMP("4", "0,0,0,0"));
    assert_contains(find_message("unread-content")->text,
                    "the animation of GeometricTranslation of \"a\"");
}

#define XYZ(x, y, z) PROPERTY("d|X", x) PROPERTY("d|Y", y) PROPERTY("d|Z", z)
#define HALF PROPERTY("Weight", "50")

static const struct {
    const char *property, *below, *above, *layer, *corners;
} layerings[] = {
    {"Lcl Translation", XYZ("0", "0", "2"), XYZ("0", "0", "6"), HALF,
     "v 0 0 5\nv 1 0 5\nv 0 1 5\n"},
    {"Lcl Translation", XYZ("0", "0", "2"), XYZ("0", "0", "6"), HALF PROPERTY("BlendMode", "1"),
     "v 0 0 6\nv 1 0 6\nv 0 1 6\n"},
    {"Lcl Translation", XYZ("0", "0", "2"), XYZ("0", "0", "6"), HALF PROPERTY("BlendMode", "2"),
     "v 0 0 4\nv 1 0 4\nv 0 1 4\n"},
    {"Lcl Translation", XYZ("0", "0", "2"), XYZ("0", "0", "6"), PROPERTY("Mute", "1"),
     "v 0 0 2\nv 1 0 2\nv 0 1 2\n"},
    {"Lcl Scaling", XYZ("2", "1", "1"), XYZ("9", "1", "1"), HALF, "v 0 0 0\nv 6 0 0\nv 0 1 0\n"},
    /* The layer's turn about Z comes first; added as angles, it comes last. */
    {"Lcl Rotation", XYZ("90", "0", "0"), XYZ("0", "0", "90"), "", "v 0 0 0\nv 0 0 1\nv -1 0 0\n"},
    {"Lcl Rotation", XYZ("90", "0", "0"), XYZ("0", "0", "90"),
     PROPERTY("RotationAccumulationMode", "1"), "v 0 0 0\nv 0 1 0\nv 0 0 1\n"},
};

TEST_EACH(layers_add_override_or_mix, MR_COUNT(layerings))
{
    marrow_model *model =
        load_fbx("",
                 text_of(NODE(1, "a", "") GEOMETRY(2, TRIANGLE) STACK(TICKS_1) LAYER(11, "")
                             LAYER(12, "%s") CURVE_NODE(13, "%s") CURVE_NODE(14, "%s"),
                         layerings[_i].layer, layerings[_i].below, layerings[_i].above),
                 text_of(JOIN(2, 1) JOIN(11, 10) JOIN(12, 10) JOIN(13, 11) JOIN(14, 12)
                             DRIVE(13, 1, "%s") DRIVE(14, 1, "%s"),
                         layerings[_i].property, layerings[_i].property));
    assert_points(playing(model, NULL, 0.5), layerings[_i].corners, 1e-6);
}

TEST(a_stack_that_moves_nothing_is_a_clip_too)
{
    marrow_model *model = load_fbx("", STACK(TICKS_2), "");
    ck_assert_str_eq(marrow_model_clip_name(model, 0), "take");
    ck_assert_double_eq(marrow_model_clip_seconds(model, 0), 2);
}

TEST(endless_repeats_are_refused_at_once)
{
    write_text("model.fbx", fbx_text("",
                                     NODE(1, "a", "") STACK("4e18") LAYER(11, "") CURVE_NODE(
                                         12, "") "AnimationCurve: 13,'','' {\n" RAMP("4", "0,0,0,0")
                                         AFTER("R", "-1") "}\n",
                                     JOIN(11, 10) JOIN(12, 11) DRIVE(12, 1, "Lcl Translation")
                                         DRIVE(13, 12, "d|X")));
    ck_assert_int_eq(try_loading("model.fbx"), MARROW_BAD_INPUT);
    assert_message("sample-limit", 0);
}

static const char *const rigs[] = {"rig.fbx", "rig-binary.fbx", "rig-wide.fbx", "rig-6100.fbx",
                                   "rig-6100-binary.fbx"};

/* Its clip starts at one second. A quarter of the way through, the joint has eased 1.5625 along Z,
 * and the blend shape has moved a quarter of its 4 along X. */
TEST_EACH(every_version_and_encoding_gives_the_same_pose, MR_COUNT(rigs))
{
    marrow_model *model = load(source_path(text_of("tests/fixtures/fbx/%s", rigs[_i])));
    ck_assert_str_eq(model->clips->name, "sway");
    ck_assert_str_eq(model->materials->name, "cloth");
    ck_assert_int_eq(model->textures->width, 2);
    ck_assert_int_eq(model->camera_count + model->lamp_count, 2);
    assert_points(playing(model, NULL, 0.25), "v 0 0 0\nv 1 0 0\nv 2 1 1.5625\nv 0 1 0.78125\n",
                  1e-5);
}

TEST(fitting_says_how_far_a_lost_blend_shape_moved_its_vertices)
{
    marrow_pose *pose = pose_of(load(source_path("tests/fixtures/fbx/rig.fbx")));
    ck_assert_int_eq(marrow_convert(context, pose, NULL, "out.cgfx"), MARROW_OK);
    assert_contains(find_message("dropped-morphs")->text, "(vertices stray by up to 4)");
}

/* The child undoes its parent's scale, so in other formats a speck times a million stands for it.
 */
TEST_EACH(a_child_outlasts_its_parent_s_scale_of_zero_in_other_formats, 2)
{
    marrow_model *model =
        load_fbx("",
                 NODE(1, "a", PROPERTY("Lcl Scaling", "2,2,0"))
                     NODE(3, "b", PROPERTY("InheritType", "2") PROPERTY("Lcl Rotation", "0,-90,0"))
                         GEOMETRY(2, TRIANGLE) STACK(TICKS_1) LAYER(11, "")
                             CURVE_NODE(12, "") "AnimationCurve: 13,'','' {\n" KEYS(
                                 "0," TICKS_1, "0,0.000004", "4", "0,0,0,0") "}\n",
                 JOIN(3, 1) JOIN(2, 3) JOIN(11, 10) JOIN(12, 11) DRIVE(12, 1, "Lcl Scaling")
                     DRIVE(13, 12, "d|Z"));
    model = converted(pose_of(model), NULL, _i ? "out.dae" : "out.glb");
    assert_points(playing(model, NULL, 0.5), "v 0 0 0\nv 0 0 1\nv 0 1 0\n", 1e-3);
}
