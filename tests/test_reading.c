/* What a model's XML means, and the forms that real files take. */
#include "support.h"

static marrow_image front_picture(const marrow_pose *pose)
{
    marrow_view *view = new_view();
    marrow_view_set_size(view, 40, 40);
    marrow_view_look_at(view, (const double[]){0, 2, 10}, (const double[]){0, 2, 0}, NULL);
    marrow_view_set_orthographic(view, 4);
    return draw_pose(pose, view);
}

TEST(an_objects_shapes_move_together_with_its_bone)
{
    marrow_pose *pose = pose_of(load_text(lamp()));
    assert_no_messages();
    assert_bounds(pose, 0, 2, 0, 1.5F, 4, 0);
    marrow_image picture = front_picture(pose);
    assert_color(pixel_at(&picture, 25, 15), 255, 204, 51, 255);
    assert_color(pixel_at(&picture, 22, 7), 51, 102, 255, 255);

    marrow_pose_bend(context, pose, "lantern", (const double[]){0, 0, 90});
    assert_bounds(pose, -2, 2, 0, 0, 3.5F, 0);
    picture = front_picture(pose);
    assert_color(pixel_at(&picture, 15, 15), 255, 204, 51, 255);
    assert_color(pixel_at(&picture, 7, 17), 51, 102, 255, 255);
    assert_color(pixel_at(&picture, 25, 15), 0, 0, 0, 0);
}

static const struct {
    const char *from, *to, *warning;
} variants[] = {
    {"<?xml", "\xEF\xBB\xBF<?xml"},
    {"<?xml", "\n\n  <?xml"},
    {"\n", "\r\n"},
    {"\n", "\r"},
    {"\n", " "},
    {"<?xml version=\"1.0\" encoding=\"utf-8\"?>", ""},
    {" encoding=\"utf-8\"", ""},
    {"</NintendoWareIntermediateFile>\n", "</NintendoWareIntermediateFile>\n\x1A"},
    {"1.5 1 0", "1.5 <!-- a\ncomment --> 1 0"},
    {"1.5 1 0", "1.<!-- within a number -->5 <![CDATA[1]]> &#48;"},
    {"1.5 1 0", "15E-01\t+1\t-0"},
    {"1.5", "1,5", "decimal-comma"},
    {"\"0.8\"", "\" 0,8 \"", "decimal-comma"},
    {"Triangles", "TRIANGLES"},
    {"\"Position\"", "\"position\""},
    {"\"true\"", "\"1\""},
    {"\"true\"", "\"True\""},
    {"[\"brass\"]", "[&quot;brass&quot;]"},
    {"Materials[\"glass\"]", "\n  Materials[1]\n"},
    {"SeparateDataShapeCtr", "SeperateDataShapeCtr"},
    {"Version=\"1.3.0\" Namespace=\"\"", "Namespace=\"\" Version=\"0.7.0\""},
    {"<NintendoWareIntermediateFile>",
     "<NintendoWareIntermediateFile xmlns:xsi=\"a\" xmlns:xsd=\"b\">"},
    {"Namespace=\"\"", "Namespace=\"\" withkmpe=\"true\""},
    {"Namespace=\"\"", "Namespace=\"\" Future=\"true\"", "unknown-attribute"},
    {"<Shapes>", "<AnimationGroupDescription /><EditData><Any /></EditData><UserData /><Shapes>"},
    {"<Shapes>", "<Future><Bones><Bone /></Bones></Future><Shapes>", "unknown-element"},
    {"<Shapes>", "<Shapes>words", "unknown-text"},
    {"\"Standard\"", "\"Modern\"", "unknown-value"},
    {" VertexSize=\"4\"", ""},
    {"Size=\"6\">0 1 2 0 2 3",
     "Size=\"3\"><OrientedBoundingBox><Size X=\"1\" /></OrientedBoundingBox>0 1 2"
     "</UbyteIndexStreamCtr><UbyteIndexStreamCtr Size=\"3\">0 2 3"},
    {"\"Triangles\" Size=\"6\">0 1 2 0 2 3", "\"TriangleFan\" Size=\"4\">0 1 2 3"},
    {"\"Triangles\" Size=\"6\">0 1 2 0 2 3", "\"TriangleStrip\" Size=\"4\">1 2 0 3"},
    {"\"Triangles\" Size=\"6\">0 1 2 0 2 3", "\"TriangleStrip\" Size=\"9\">0 1 2 2 0 0 0 2 3"},
    {"0 1024 0\n1536 1024 0\n0 2048 0", "0 1 0\n1.5 1 0\n0 2 0", "quantized-fractions"},
    {"\"Short\"", "\"Byte\"", "quantized-range"},
    {"0 1 0\n</Vector3VertexStreamCtr>",
     "0 1 0\n</Vector3VertexStreamCtr>"
     "<Vector3VertexStreamCtr Usage=\"Normal\" VertexSize=\"4\">0 0 1</Vector3VertexStreamCtr>",
     "single-vector"},
};

static void assert_same_as_lamp(const char *path)
{
    marrow_pose *variant = pose_of(load(path));
    marrow_pose *clean = pose_of(load(source_path("tests/fixtures/lamp.cmdl")));
    ck_assert_str_eq(tree_of(variant, MARROW_TREE_JSON), tree_of(clean, MARROW_TREE_JSON));
    ck_assert_mem_eq(front_picture(variant).pixels, front_picture(clean).pixels,
                     sizeof(uint32_t[40][40]));
}

TEST_EACH(files_as_people_save_them_read_as_the_clean_one, MR_COUNT(variants))
{
    write_text("variant.cmdl", replaced_everywhere(lamp(), variants[_i].from, variants[_i].to));
    assert_same_as_lamp("variant.cmdl");
    if (variants[_i].warning)
        assert_contains(all_messages(), text_of("[%s]", variants[_i].warning));
    else
        assert_no_messages();
}

TEST(children_may_come_before_their_parents)
{
    char *text = replaced(lamp(), "<Bone Name=\"post\" ParentBoneName=\"\" />", "");
    text =
        replaced(text, "</Bones>",
                 "<Bone Name=\"post\"><Transform><Translate X=\"5\" /></Transform></Bone></Bones>");
    text = replaced(replaced(text, ">1</Bone", ">0</Bone"), "> 1 </Bone", ">0</Bone");
    marrow_model *model = load_text(text);
    ck_assert_str_eq(model->bones[0].name, "lantern");
    assert_bounds(pose_of(model), 5, 2, 0, 6.5F, 4, 0);
}

TEST(a_model_without_a_skeleton_is_in_its_own_space)
{
    char *text = lamp(), *skeleton = strstr(text, "<Skeleton");
    char *plain = text_of("%.*s%s", (int)(skeleton - text), text, strstr(text, "</SkeletalModel>"));
    assert_bounds(pose_of(load_text(replaced_everywhere(plain, "SkeletalModel", "Model"))), 0, 0, 0,
                  1.5F, 2, 0);
    assert_bounds(pose_of(load_text(replaced(plain, "</SkeletalModel>",
                                             "<Skeleton RootBoneName=\"none\"><Bones /></Skeleton>"
                                             "</SkeletalModel>"))),
                  0, 0, 0, 1.5F, 2, 0);
    assert_no_messages();
}

TEST(the_offset_acts_before_the_bone_and_the_models_transform_after)
{
    char *text = replaced(lamp(), "<PositionOffset X=\"0\"", "<PositionOffset X=\"-1\"");
    text = replaced(text, "<Scale X=\"1\" Y=\"1\"", "<Scale X=\"1\" Y=\"10\"");
    marrow_pose *pose = pose_of(load_text(text));
    marrow_pose_bend(context, pose, "lantern", (const double[]){0, 0, 90});
    assert_bounds(pose, -2, 10, 0, 0, 35, 0);
}

TEST(a_constant_attribute_ignores_its_scale)
{
    marrow_image picture = front_picture(pose_of(load_text(replaced(
        lamp(), "<VertexAttributes>",
        "<VertexAttributes><Vector4VertexAttributeCtr Usage=\"Color\" Scale=\"0\">0 1 0.2 1"
        "</Vector4VertexAttributeCtr>"))));
    assert_color(pixel_at(&picture, 25, 15), 0, 255, 51, 255);
}

/* Bones 1 to 3 stand at x = 10, 20 and 30. The two sets share three vertices at the origin. */
static marrow_pose *two_sets(const char *first, const char *second, const char *attributes)
{
    const char *rest =
        "</BoneIndexTable><Primitives><PrimitiveCtr><IndexStreams><UbyteIndexStreamCtr>"
        "0 1 2</UbyteIndexStreamCtr></IndexStreams></PrimitiveCtr></Primitives>"
        "</PrimitiveSetCtr>";
    char *bones = text_of("<Bone Name=\"b0\" />");
    for (int at = 1; at <= 3; at++)
        bones =
            text_of("%s<Bone Name=\"b%d\" ParentBoneName=\"b0\"><Transform><Translate X=\"%d\" />"
                    "</Transform></Bone>",
                    bones, at, 10 * at);
    return pose_of(load_text(document(text_of(
        "<Models><SkeletalModel><Skeleton><Bones>%s</Bones></Skeleton><Meshes><Mesh>"
        "<SeparateShapeReference>Shapes[0]</SeparateShapeReference><MaterialReference>Materials[0]"
        "</MaterialReference></Mesh></Meshes><Materials><MaterialCtr Name=\"m\" "
        "/></Materials><Shapes>"
        "<SeparateDataShapeCtr><VertexAttributes>%s<Vector3VertexStreamCtr Usage=\"Position\">"
        "0 0 0 0 0 0 0 0 0</Vector3VertexStreamCtr></VertexAttributes><PrimitiveSets>"
        "<PrimitiveSetCtr SkinningMode=%s%s<PrimitiveSetCtr SkinningMode=%s%s</PrimitiveSets>"
        "</SeparateDataShapeCtr></Shapes></SkeletalModel></Models>",
        bones, attributes, first, rest, second, rest))));
}

TEST(each_set_reads_bone_indices_through_its_own_table)
{
    assert_bounds(
        two_sets("\"RigidSkinning\"><BoneIndexTable>0 2", "\"RigidSkinning\"><BoneIndexTable>1 3",
                 "<Vector1VertexStreamCtr Usage=\"BoneIndex\" QuantizedMode=\"Ubyte\">1 1 1"
                 "</Vector1VertexStreamCtr>"),
        20, 0, 0, 30, 0, 0);
    assert_bounds(
        two_sets("\"RigidSkinning\"><BoneIndexTable>2 0", "\"None\"><BoneIndexTable>1", ""), 10, 0,
        0, 20, 0, 0);
}

TEST(a_smooth_set_without_bone_indices_counts_them_from_zero)
{
    const char *smooth = "\"SmoothSkinning\"><BoneIndexTable>0 1";
    marrow_pose *pose = two_sets(smooth, smooth,
                                 "<Vector4VertexStreamCtr Usage=\"BoneWeight\" Scale=\"0.01\" "
                                 "QuantizedMode=\"Ubyte\">75 25 0 0 75 25 0 0 75 25 0 0"
                                 "</Vector4VertexStreamCtr>");
    marrow_pose_bend(context, pose, "b1", (const double[]){0, 0, 180});
    assert_bounds(pose, 5, 0, 0, 5, 0, 0); /* bone 1 takes the origin to x = 20 */
}

static const char *const switches[][2] = {
    {"IsBranchVisible=\"true\"", "IsBranchVisible=\"false\""},
    {"\"true\" IsVisible=\"true\"", "\"true\" IsVisible=\"false\""},
    {"\"top\" IsVisible=\"true\"", "\"top\" IsVisible=\"false\""},
    {"<Mesh MeshNodeName", "<Mesh IsVisible=\"false\" MeshNodeName"},
};

TEST_EACH(any_of_four_switches_hides_a_mesh, MR_COUNT(switches))
{
    marrow_pose *pose = pose_of(load_text(replaced(lamp(), switches[_i][0], switches[_i][1])));
    marrow_image picture = front_picture(pose);
    assert_color(pixel_at(&picture, 22, 7), 0, 0, 0, 0);
    ck_assert_int_eq(mr_channel(pixel_at(&picture, 25, 15), 3), _i < 2 ? 0 : 255);
}

TEST(user_data_is_read_wherever_it_stands)
{
    json_t *tree = parse_json(tree_of(
        pose_of(load_text(replaced(
            lamp(), "</Mesh>",
            "<UserData><FloatArrayMetaDataXml DataKind=\"FloatSet\"><Key>Friction</Key><Values>"
            "<FloatSet>0.25</FloatSet><FloatSet>0.5</FloatSet></Values></FloatArrayMetaDataXml>"
            "</UserData><UserData><IntegerArrayMetaDataXml><Key>Id</Key><Values><IntSet>-2147483647"
            "</IntSet></Values></IntegerArrayMetaDataXml><StringArrayMetaDataXml><Key>Tag</Key>"
            "<Values><ctrStringSet> a &amp; b</ctrStringSet></Values></StringArrayMetaDataXml>"
            "</UserData></Mesh>"))),
        MARROW_TREE_JSON));
    ck_assert(json_equal(json_at(tree, "meshes.0.user_data"),
                         parse_json("[{\"key\": \"Friction\", \"values\": [0.25, 0.5]},"
                                    " {\"key\": \"Id\", \"values\": [-2147483647]},"
                                    " {\"key\": \"Tag\", \"values\": [\" a & b\"]}]")));
    assert_no_messages();
}

TEST(of_several_models_all_are_taken_unless_one_is_named)
{
    char *text = lamp(), *start = strstr(text, "<SkeletalModel");
    char *second = text_of("%.*s", (int)(strstr(text, "</Models>") - start), start);
    second = replaced(replaced(second, "\"lamp\"", "\"twin\""), "Y=\"2\"", "Y=\"-7\"");
    assert_bounds(pose_of(load_text(replaced(text, "</Models>", text_of("%s</Models>", second)))),
                  0, -7, 0, 1.5F, 4, 0);
    outcome one = run("marrow tree model.cmdl --model twin");
    assert_contains(one.out, "(0, -7, 0) to (1.5, -5, 0)");
    outcome none = run("marrow tree model.cmdl --model twine");
    ck_assert_int_eq(none.status, 2);
    assert_contains(none.err, "did you mean \"twin\"?");
}

TEST(a_list_of_many_megabytes_on_one_line_is_read)
{
    char *text = replaced(lamp(), "Size=\"6\">0 1 2 0 2 3",
                          text_of("Size=\"6000000\">%s", repeated("0 1 2 0 2 3 ", 1000000)));
    ck_assert_uint_eq(mr_count_triangles(load_text(text)->shapes[0].sets), 2000000);
}

TEST(every_setting_of_a_material_is_read)
{
    const mr_material *m = load(source_path("tests/fixtures/everything.cmat"))->materials;
    ck_assert(m->fragment_lit && !m->vertex_lit && m->hemisphere_lit && m->hemisphere_occlusion);
    ck_assert(m->light_set == 2 && m->fog_index == 1 && m->layer == 3 &&
              m->routing == MR_ROUTE_0112);
    ck_assert(m->vertex_color_scale == 2 && m->colors[MR_COLOR_EMISSION].g == 0.25F &&
              m->colors[MR_COLOR_SPECULAR1].b == 0.75F && m->colors[MR_COLOR_CONSTANT5].a == 0.5F);
    ck_assert(m->culling == MR_CULL_FRONT && m->has_polygon_offset && m->polygon_offset == -3);

    const mr_coordinator *c = m->coordinators;
    ck_assert(m->coordinator_count == 2 && c->uv_set == 2 && c->mapping == MR_MAP_SPHERE &&
              c->matrix_mode == MR_MATRIX_SOFTIMAGE && c[1].mapping == MR_MAP_SHADOW);
    ck_assert(c->scale[0] == 2 && c->scale[1] == 3 && c->rotate == 0.5F && c->translate[0] == 4 &&
              c->translate[1] == 5);
    const mr_mapper *t = &m->mappers[1];
    ck_assert(m->mapper_count == 2 && !m->mappers[0].texture.name &&
              mr_same(t->texture.name, "a\"]b") && mr_same(t->texture.file, "dir\\a.ctex"));
    ck_assert(t->minify == MR_FILTER_NEAREST_MIP_LINEAR && t->magnify == MR_FILTER_NEAREST &&
              t->wrap[0] == MR_WRAP_MIRROR && t->wrap[1] == MR_WRAP_BORDER && t->min_lod == 1 &&
              t->lod_bias == -0.5F);
    assert_color(mr_pack_color(t->border), 255, 128, 0, 255);

    const mr_fragment_lighting *l = &m->lighting;
    ck_assert(l->layer_config == 7 && l->bump == MR_BUMP_TANGENT && l->bump_unit == 1 &&
              l->bump_renormalize && l->fresnel == MR_FRESNEL_SECONDARY && l->clamp_highlight);
    ck_assert(!l->distribution[0] && l->distribution[1] && l->geometric_factor[0] &&
              !l->geometric_factor[1] && l->reflection);
    const mr_lookup *d1 = &l->lookups[MR_LOOKUP_DISTRIBUTION1];
    ck_assert(d1->input == MR_COS_PHI && d1->scale == MR_SCALE_QUARTER &&
              mr_same(d1->table_name, "rim") && mr_same(d1->set.name, "curves"));

    const mr_stage *s = &m->stages[1];
    ck_assert(s->rgb.operation == MR_COMBINE_ADD_MULTIPLY &&
              s->alpha.operation == MR_COMBINE_SUBTRACT && s->rgb.scale == MR_SCALE_FOUR &&
              s->alpha.scale == MR_SCALE_TWO && s->constant == MR_COLOR_AMBIENT &&
              s->rgb.buffer_input == MR_SOURCE_PREVIOUS);
    ck_assert(s->rgb.sources[0] == MR_SOURCE_TEXTURE1 && s->rgb.sources[2] == MR_SOURCE_BUFFER &&
              s->rgb.operands[1] == MR_OPERAND_BLUE + 1 &&
              s->alpha.sources[1] == MR_SOURCE_FRAGMENT_SECONDARY &&
              s->alpha.operands[0] == MR_OPERAND_GREEN);
    ck_assert(m->alpha_test.enabled && m->alpha_test.test == MR_TEST_NOT_EQUAL &&
              mr_unit_to_byte(m->alpha_test.reference) == 128);
    ck_assert(m->depth.enabled && m->depth.test == MR_TEST_GREATER_EQUAL && !m->depth.writes);
    ck_assert(m->blend.mode == MR_BLEND_SEPARATE && m->blend.logic == MR_LOGIC_NO_OP &&
              m->blend.rgb.source == MR_FACTOR_CONSTANT_COLOR &&
              m->blend.rgb.equation == MR_EQUATION_REVERSE_SUBTRACT &&
              m->blend.alpha.destination == MR_FACTOR_SOURCE_ALPHA_SATURATE);
    ck_assert(m->stencil.enabled && m->stencil.reference == 7 && m->stencil.mask == 15 &&
              m->stencil.on_fail == MR_STENCIL_INVERT &&
              m->stencil.on_depth_fail == MR_STENCIL_DECREMENT_WRAP &&
              m->stencil.on_pass == MR_STENCIL_REPLACE);
    ck_assert(find_message("missing-texture") && find_message("missing-table"));
    ck_assert(!find_message("unknown-attribute") && !find_message("unknown-value"));
}

TEST(animation_xml_is_recognised_and_said_to_be_unread)
{
    write_text("walk.cskla", document("<SomeAnimations><Track /></SomeAnimations>"));
    outcome listed = run("marrow tree walk.cskla"), drawn = run("marrow render walk.cskla");
    ck_assert_int_eq(listed.status, 0);
    assert_contains(listed.err, "<SomeAnimations> is not interpreted");
    ck_assert_int_eq(drawn.status, 1);
}
