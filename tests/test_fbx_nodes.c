/* FBX's transforms, skins and blend shapes, against positions that were worked out by hand. */
#include "fbx_text.h"

#define MAYA                                                                                       \
    "FBXHeaderExtension: {\nSceneInfo: '' {\n" PROPERTIES(                                         \
        PROPERTY("Original|ApplicationName", "'Maya'")) "}\n}\n"
#define MOVED(values) PROPERTY("Lcl Translation", values)
#define TURNED(values) PROPERTY("Lcl Rotation", values)
#define SCALED(values) PROPERTY("Lcl Scaling", values)

static const struct {
    const char *properties, *corners;
} placements[] = {
    {MOVED("1,2,3") TURNED("0,0,90") SCALED("2,3,1"), "v 1 2 3\nv 1 4 3\nv -2 2 3\n"},
    {TURNED("90,0,90"), "v 0 0 0\nv 0 1 0\nv 0 0 1\n"},
    {TURNED("90,0,90") PROPERTY("RotationOrder", "5"), "v 0 0 0\nv 0 0 1\nv -1 0 0\n"},
    {TURNED("90,0,0") PROPERTY("PreRotation", "0,0,90"), "v 0 0 0\nv 0 1 0\nv 0 0 1\n"},
    {PROPERTY("PostRotation", "0,0,90"), "v 0 0 0\nv 0 -1 0\nv 1 0 0\n"},
    {PROPERTY("PreRotation", "0,0,90") PROPERTY("RotationActive", "0"),
     "v 0 0 0\nv 1 0 0\nv 0 1 0\n"},
    {TURNED("0,0,90") PROPERTY("RotationPivot", "1,0,0") PROPERTY("RotationOffset", "0,0,5"),
     "v 1 -1 5\nv 1 0 5\nv 0 -1 5\n"},
    {SCALED("3,3,3") PROPERTY("ScalingPivot", "1,0,0") PROPERTY("ScalingOffset", "0,0,5"),
     "v -2 0 5\nv 1 0 5\nv -2 3 5\n"},
    {MOVED("0,0,1") PROPERTY("GeometricTranslation", "5,0,0")
         PROPERTY("GeometricRotation", "0,0,90") PROPERTY("GeometricScaling", "2,1,1"),
     "v 5 0 1\nv 5 2 1\nv 4 0 1\n"},
};

TEST_EACH(each_part_of_the_transform_chain_acts_in_its_turn, MR_COUNT(placements))
{
    marrow_model *model =
        load_fbx("", text_of(NODE(1, "a", "%s") GEOMETRY(2, TRIANGLE), placements[_i].properties),
                 JOIN(1, 0) JOIN(2, 1));
    assert_points(pose_of(model), placements[_i].corners, 1e-6);
    assert_no_messages();
}

/* The parent is stretched along X, and its child stands at X = 1, turned so that its own X is Y. */
TEST_EACH(each_kind_of_inheritance_takes_its_own_share_of_a_scale, 3)
{
    static const char *const corners[] = {"v 2 0 0\nv 2 2 0\nv 1 0 0\n",
                                          "v 2 0 0\nv 2 1 0\nv 0 0 0\n",
                                          "v 2 0 0\nv 2 1 0\nv 1 0 0\n"};
    marrow_model *model = load_fbx(
        "",
        text_of(NODE(1, "a", SCALED("2,1,1"))
                    NODE(2, "b", MOVED("1,0,0") TURNED("0,0,90") PROPERTY("InheritType", "%d"))
                        GEOMETRY(3, TRIANGLE),
                _i),
        JOIN(1, 0) JOIN(2, 1) JOIN(3, 2));
    assert_points(pose_of(model), corners[_i], 1e-6);
    assert_points(pose_of(converted(pose_of(model), NULL, "out.cmdl")), corners[_i], 1e-6);
    assert_points(pose_of(converted(pose_of(model), NULL, "out.glb")), corners[_i], 1e-6);
}

TEST(a_template_gives_what_an_object_leaves_out)
{
    marrow_model *model = load_fbx(
        "Definitions: {\nObjectType: 'Model' {\nPropertyTemplate: 'FbxNode' {\n" PROPERTIES(
            MOVED("0,0,7") SCALED("9,9,9")) "}\n}\n}\n",
        NODE(1, "a", SCALED("2,2,2")) GEOMETRY(2, TRIANGLE), JOIN(1, 0) JOIN(2, 1));
    assert_bounds(pose_of(model), 0, 0, 7, 2, 2, 7);
}

TEST(z_up_becomes_y_up)
{
    marrow_model *model =
        load_fbx("GlobalSettings: {\n" PROPERTIES(PROPERTY("UpAxis", "2") PROPERTY("FrontAxis", "1")
                                                      PROPERTY("FrontAxisSign", "-1")) "}\n",
                 NODE(1, "a", MOVED("0,0,3")) GEOMETRY(2, TRIANGLE), JOIN(1, 0) JOIN(2, 1));
    assert_bounds(pose_of(model), 0, 3, -1, 1, 3, 0);
}

TEST(bones_come_level_by_level_with_names_of_their_own)
{
    marrow_model *model = load_fbx(
        "", NODE(1, "deep", "") NODE(2, "root", "") NODE(3, "&quot;a&", "") NODE(4, "", ""),
        JOIN(3, 0) JOIN(1, 3) JOIN(2, 0));
    const char *const names[] = {"root", "\"a&", "root_2", "node3", "deep"};
    ck_assert_int_eq(model->bone_count, MR_COUNT(names));
    for (int at = 0; at < MR_COUNT(names); at++)
        ck_assert_str_eq(model->bones[at].name, names[at]);
}

TEST(instances_share_their_vertices_unless_their_geometric_transforms_differ)
{
    marrow_model *model =
        load_fbx("",
                 NODE(1, "a", "") NODE(2, "b", MOVED("0,0,1"))
                     NODE(3, "c", PROPERTY("GeometricScaling", "-4,1,1")) GEOMETRY(9, TRIANGLE),
                 JOIN(9, 1) JOIN(9, 2) JOIN(9, 3));
    ck_assert_ptr_eq(model->shapes[0].vertices, model->shapes[1].vertices);
    assert_bounds(pose_of(model), -4, 0, 0, 1, 1, 1);
    /* The mirrored one still faces +Z. */
    const uint32_t *corners = model->shapes[2].sets->streams->indices;
    assert_near(mr_vertex_position(model->shapes[2].vertices, corners[1]), 0, 1, 0);
}

#define IDENTITY "*16 {a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1}\n"
#define CLUSTER(id, indices, weights)                                                              \
    "Deformer: " #id ",'SubDeformer::','Cluster' {\nIndexes: " indices "\nWeights: " weights       \
    "\nTransform: " IDENTITY "TransformLink: " IDENTITY "}\n"
#define SKIN_LINKS JOIN(9, 1) JOIN(8, 9) JOIN(6, 8) JOIN(7, 8) JOIN(2, 6) JOIN(3, 7)

/* Corner 0 has no weight, corner 1 follows the moving joint, and corner 2 both joints equally. */
static marrow_model *load_skin(const char *header, const char *mesh, const char *joint,
                               const char *skin)
{
    return load_fbx(
        header,
        text_of(NODE(1, "mesh", "%s") NODE(2, "still", "") NODE(3, "moving", "%s") GEOMETRY(
                    9, TRIANGLE) "Deformer: 8,'Deformer::','Skin' {\n%s}\n" CLUSTER(6, "2", "0.2")
                    CLUSTER(7, "1,2", "0.7,0.2"),
                mesh, joint, skin),
        SKIN_LINKS);
}

TEST(weights_are_normalized_and_a_point_without_any_follows_its_node)
{
    marrow_model *model = load_skin("", MOVED("5,0,0"), MOVED("0,0,2"), "");
    assert_points(pose_of(model), "v 5 0 0\nv 1 0 2\nv 0 1 1\n", 1e-6);
}

TEST(maya_moves_a_skin_with_its_node_too)
{
    marrow_model *model = load_skin(MAYA, MOVED("5,0,0"), MOVED("0,0,2"), "");
    assert_points(pose_of(model), "v 5 0 0\nv 6 0 2\nv 5 1 1\n", 1e-6);
    assert_contains(find_message("copied-joints")->text, "mesh_bind");
    ck_assert_int_eq(load_skin(MAYA, "", MOVED("0,0,2"), "")->bone_count, 4);
}

static const struct {
    const char *turn, *skin, *corners;
} twists[] = {
    {"90,0,0", "", "v 0 0 0\nv 1 0 0\nv 0 .5 .5\n"},
    {"90,0,0", "SkinningType: 'DualQuaternion'\n", "v 0 0 0\nv 1 0 0\nv 0 .707107 .707107\n"},
    {"90,0,0", "SkinningType: 'Blend'\nIndexes: 2\nBlendWeights: 0.5\n",
     "v 0 0 0\nv 1 0 0\nv 0 .603553 .603553\n"},
    {"179.9999,0,0", "SkinningType: 'DualQuaternion'\n", "v 0 0 0\nv 1 0 0\nv 0 0 1\n"},
};

TEST_EACH(dual_quaternions_keep_a_twist_s_volume, MR_COUNT(twists))
{
    marrow_pose *pose =
        pose_of(load_skin("", "", text_of(TURNED("%s"), twists[_i].turn), twists[_i].skin));
    assert_points(pose, twists[_i].corners, 2e-5);
    marrow_conversion *freezing = new_conversion();
    marrow_conversion_set_motion(freezing, MARROW_FREEZE_POSE);
    assert_points(pose_of(converted(pose, freezing, "out.glb")), twists[_i].corners, 2e-5);
}

TEST(a_conversion_says_how_far_a_linear_skin_strays)
{
    marrow_pose *pose = pose_of(load_skin("", "", TURNED("90,0,0"), twists[1].skin));
    ck_assert_int_eq(marrow_convert(context, pose, NULL, "out.cgfx"), MARROW_OK);
    assert_contains(find_message("linear-skin")->text, "by up to 0.293 ");
}

#define SHAPE(id, offset)                                                                          \
    "Geometry: " #id ",'Geometry::','Shape' {\nIndexes: 1\nVertices: " offset "\n}\n"

/* Corner 1 rises by 1 at 50%, and by 5 at 100%. */
TEST_EACH(a_slider_passes_through_its_in_betweens, 5)
{
    static const double percents[] = {25, 50, 75, 150, -50}, heights[] = {0.5, 1, 3, 9, -1};
    marrow_model *model = load_fbx(
        "",
        text_of(NODE(1, "a", "") GEOMETRY(
                    2, TRIANGLE) "Deformer: 3,'Deformer::','BlendShape' {\n}\n"
                                 "Deformer: 4,'SubDeformer::lift','BlendShapeChannel' "
                                 "{\nDeformPercent: %g\n"
                                 "FullWeights: 100,50\n}\n" SHAPE(5, "0,0,5") SHAPE(6, "0,0,1"),
                percents[_i]),
        JOIN(2, 1) JOIN(3, 2) JOIN(4, 3) JOIN(5, 4) JOIN(6, 4));
    assert_points(pose_of(model), text_of("v 0 0 0\nv 1 0 %g\nv 0 1 0\n", heights[_i]), 1e-6);
}

TEST(a_hidden_node_hides_the_children_that_inherit_that)
{
    marrow_model *model =
        load_fbx("",
                 NODE(1, "a", PROPERTY("Visibility", "0")) NODE(2, "b", MOVED("0,0,1"))
                     NODE(3, "c", MOVED("0,0,2") PROPERTY("Visibility Inheritance", "0"))
                         GEOMETRY(9, TRIANGLE),
                 JOIN(2, 1) JOIN(3, 1) JOIN(9, 1) JOIN(9, 2) JOIN(9, 3));
    assert_bounds(pose_of(model), 0, 0, 2, 1, 1, 2);
}

static double number_at(json_t *tree, const char *path)
{
    ck_assert_msg(json_is_number(json_at(tree, path)), "%s is no number", path);
    return json_number_value(json_at(tree, path));
}

/* Half an inch of film behind a lens of 12.7 mm is a right angle. */
TEST(cameras_and_lights_are_listed_where_their_nodes_put_them)
{
    marrow_model *model = load_fbx(
        "",
        NODE(1, "eye", MOVED("1,2,3") TURNED("0,90,0"))
            NODE(2, "spot",
                 TURNED("90,0,0")) "NodeAttribute: 3,'NodeAttribute::','Camera' "
                                   "{\n" PROPERTIES(
                                       PROPERTY("ApertureMode", "3") PROPERTY("FilmWidth", "2")
                                           PROPERTY("FilmHeight", "1") PROPERTY(
                                               "FocalLength",
                                               "12.7")) "}\n"
                                                        "NodeAttribute: "
                                                        "4,'NodeAttribute::','Light' "
                                                        "{\n" PROPERTIES(
                                                            PROPERTY("LightType", "2") PROPERTY(
                                                                "Intensity", "250")
                                                                PROPERTY("OuterAngle", "60")) "}\n",
        JOIN(3, 1) JOIN(4, 2));
    json_t *tree = described_by("tree", tree_of(pose_of(model), MARROW_TREE_JSON));
    const struct {
        const char *path;
        double value;
    } facts[] = {{"cameras.0.position.1", 2}, {"cameras.0.direction.2", -1},
                 {"cameras.0.up.1", 1},       {"cameras.0.field_of_view.1", 90},
                 {"cameras.0.aspect", 2},     {"lights.0.direction.2", -1},
                 {"lights.0.intensity", 2.5}, {"lights.0.cone.1", 30}};
    for (int at = 0; at < MR_COUNT(facts); at++)
        ck_assert_double_eq_tol(number_at(tree, facts[at].path), facts[at].value, 1e-4);
    ck_assert_int_eq(marrow_convert(context, pose_of(model), NULL, "out.cgfx"), MARROW_OK);
    assert_contains(find_message("dropped-staging")->text, "1 camera and 1 light are left out");
}

TEST(a_joint_s_copy_follows_its_bends_and_the_clips_of_other_files)
{
    marrow_model *model = load_skin(MAYA, MOVED("5,0,0"), "", "");
    const char *turned = "v 5 0 0\nv 5 1 0\nv 4.5 0.5 0\n";
    assert_points(bent(model, "moving", 90), turned, 1e-6);
    write_gltf("turn.gltf",
               "'nodes':[{'name':'moving'}],'animations':[{'samplers':[{'input':0,'output':1}],"
               "'channels':[{'sampler':0,'target':{'node':0,'path':'rotation'}}]}]",
               (const char *const[]){"SCALAR 0", "VEC4 0 0 0.70710678 0.70710678", NULL});
    ck_assert_int_eq(marrow_model_add_clips(context, model, "turn.gltf"), MARROW_OK);
    assert_points(playing(model, NULL, 0), turned, 1e-6);
    ck_assert(!find_message("other-skeleton"));
}

TEST_EACH(clips_for_a_skeleton_of_another_scale_or_other_axes_are_warned_of, 2)
{
    marrow_model *model = load_fbx("",
                                   _i ? NODE(1, "rig", SCALED("100,100,100")) NODE(2, "arm", "")
                                      : NODE(1, "rig", TURNED("90,0,0")) NODE(2, "arm", ""),
                                   JOIN(2, 1));
    write_text("arm.smd",
               "version 1\nnodes\n0 \"arm\" -1\nend\nskeleton\ntime 0\n0 0 0 0 0 0 0\nend\n");
    ck_assert_int_eq(marrow_model_add_clips(context, model, "arm.smd"), MARROW_OK);
    assert_contains(find_message("other-skeleton")->text, _i ? "another scale" : "other axes");
}
