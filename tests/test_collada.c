/* COLLADA's frame, geometry and nodes, and its faults. */
#include "collada.h"

static const mr_vertices *vertices_of(const marrow_model *model, int mesh)
{
    return model->shapes[model->meshes[mesh].shape].vertices;
}

/* Seen from +Z, where a back counts against it; and with every triangle counted as a front. */
static void assert_area(const marrow_model *model, double expected)
{
    double sum = 0, size = 0;
    for (int at = 0; at < model->shape_count; at++) {
        const mr_shape *shape = &model->shapes[at];
        for (mr_triangle_walk walk = {shape->sets}; mr_next_triangle(&walk);) {
            vec3s a = mr_vertex_position(shape->vertices, walk.corners[0]),
                  b = glms_vec3_sub(mr_vertex_position(shape->vertices, walk.corners[1]), a),
                  c = glms_vec3_sub(mr_vertex_position(shape->vertices, walk.corners[2]), a);
            sum += glms_vec3_cross(b, c).z / 2;
            size += fabsf(glms_vec3_cross(b, c).z) / 2;
        }
    }
    ck_assert_double_eq_tol(sum, expected, 1e-4);
    ck_assert_double_eq_tol(size, fabs(expected), 1e-4);
}

/* A square of side 6 (0 to 3), one of side 1 (4 to 7) and one of side 2 (8 to 11) within it. */
#define SQUARES "0 0 0 6 0 0 6 6 0 0 6 0  1 1 0 2 1 0 2 2 0 1 2 0  3 1 0 5 1 0 5 3 0 3 3 0"

static const struct {
    const char *kind, *lists;
    double area;
} surfaces[] = {
    {"triangles", "<p>0 1 2 4 5 6</p>", 18.5},
    {"triangles", "<p>0 1 2</p><p>4 5 6</p>", 18.5},
    {"polylist", "<vcount>4 3</vcount><p>8 9 10 11 4 5 6</p>", 4.5},
    {"polylist", "<vcount>4</vcount><p>1 6 3 0</p>", 12}, /* an arrowhead */
    {"polygons", "<p>8 9 10 11</p><p>4 5 6</p>", 4.5},
    {"polygons", "<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>", 35},
    {"polygons", "<ph><p>0 1 2 3</p><h>7 6 5 4</h><h>8 9 10 11</h></ph>", 31},
    {"polygons", "<ph><p>3 2 1 0</p><h>8 9 10 11</h><h>4 5 6 7</h></ph>", -31},
    {"tristrips", "<p>0 1 3 2</p><p>4 5 7 6</p>", 37},
    {"tristrips", "<p>8 9 11 10 10 4 4 5 7 6</p>", 5},
    {"trifans", "<p>0 1 2 3</p><p>4 5 6</p>", 36.5},
};

static char *primitive(const char *kind, const char *lists)
{
    return geometry("g", SQUARES, text_of("<%s>" VERTEX "%s</%s>", kind, lists, kind));
}

TEST_EACH(each_collada_primitive_covers_its_area, MR_COUNT(surfaces))
{
    assert_area(
        load_collada(primitive(surfaces[_i].kind, surfaces[_i].lists), "<node>" SHOWN "</node>"),
        surfaces[_i].area);
}

TEST_EACH(a_collada_wall_keeps_all_its_windows, 8)
{
    seed_random(_i);
    const char *positions = "0 0 0 20 0 0 20 20 0 0 20 0", *holes = "";
    for (int at = 0; at < 25; at++) {
        int x = 1 + at % 5 * 4 - random_below(2) * (at % 5 > 0),
            y = 1 + at / 5 * 4 + random_below(2);
        positions = text_of("%s %d %d 0 %d %d 0 %d %d 0 %d %d 0", positions, x, y, x + 1, y, x + 1,
                            y + 1, x, y + 1);
        holes =
            text_of("%s<h>%d %d %d %d</h>", holes, 4 * at + 4, 4 * at + 5, 4 * at + 6, 4 * at + 7);
    }
    assert_area(
        load_collada(
            geometry("g", positions,
                     text_of("<polygons>" VERTEX "<ph><p>0 1 2 3</p>%s</ph></polygons>", holes)),
            "<node>" SHOWN "</node>"),
        400 - 25);
}

TEST_EACH(collada_lines_stay_lines, 2)
{
    const marrow_model *model = load_collada(_i ? primitive("linestrips", "<p>0 1 2</p>")
                                                : primitive("lines", "<p>0 1 1 2</p>"),
                                             "<node>" SHOWN "</node>");
    const mr_stream *stream = model->shapes->sets->streams;
    ck_assert(stream->topology == MR_LINES && stream->index_count == 4);
    assert_near(mr_vertex_position(vertices_of(model, 0), stream->indices[2]), 6, 0, 0);
    assert_near(mr_vertex_position(vertices_of(model, 0), stream->indices[3]), 6, 6, 0);
}

TEST(collada_inputs_go_by_their_offsets_and_accessors)
{
    const char *colors =
        "<source id='c'><float_array id='ca'>9 9  0.5 9 0.25 1  0 9 1 0</float_array>"
        "<technique_common><accessor source='#ca' count='2' offset='2' stride='4'>"
        "<param name='R'/><param/><param name='G'/><param name='B'/></accessor>"
        "</technique_common></source>";
    const mr_vertices *vertices = vertices_of(
        load_collada(
            geometry(
                "g", "7 7 7 0 0 0 1 0 0 0 1 0",
                text_of(
                    "%s%s%s<triangles count='1'><input semantic='COLOR' source='#c' offset='0'/>"
                    "<input semantic='VERTEX' source='#v' offset='2'/>"
                    "<input semantic='TEXCOORD' source='#u' offset='2'/>"
                    "<input semantic='NORMAL' source='#n' offset='3'/>"
                    "<p>0 99 1 1  1 99 2 0  0 99 3 -1</p></triangles>",
                    colors, source("u", 3, "9 9 9 0.1 0.2 9 0.3 0.4 9 0.5 0.6 9"),
                    source("n", 3, "1 0 0 0 1 0"))),
            "<node>" SHOWN "</node>"),
        0);
    assert_near(mr_vertex_position(vertices, 1), 1, 0, 0);
    assert_near(glms_vec3(mr_vertex_value(vertices, MR_VERTEX_COLOR, 0)), 0.5F, 0.25F, 1);
    assert_near(glms_vec3(mr_vertex_value(vertices, MR_UV0, 1)), 0.3F, 0.4F, 0);
    assert_near(glms_vec3(mr_vertex_value(vertices, MR_NORMAL, 0)), 0, 1, 0);
    /* The corner without a normal gets its face's. */
    assert_near(glms_vec3(mr_vertex_value(vertices, MR_NORMAL, 2)), 0, 0, 1);
}

/* Where each puts the point (1, 2, 3), and whether that takes a second bone. */
static const struct {
    const char *transforms;
    float x, y, z;
    bool shears;
} placements[] = {
    {"<translate>1 0 0</translate><scale>2 -1 1</scale>", 3, -2, 3},
    {"<scale>2 2 2</scale><translate>1 0 0</translate>", 4, 4, 6},
    {"<rotate>0 0 5 90</rotate><rotate>1 0 0 90</rotate><rotate>0 0 0 0</rotate>", 3, 1, 2},
    {"<matrix>1 0 0 0  0 0 -1 0  0 1 0 -1  0 0 0 1</matrix>", 1, -3, 1},
    {"<matrix>0 2 0 5  1 0 0 6  0 0 1 7  0 0 0 1</matrix>", 9, 7, 10},
    {"<lookat>5 0 0  0 0 0  0 1 0</lookat>", 8, 2, -1},
    {"<scale>2 1 1</scale><rotate>0 0 1 90</rotate>", -4, 1, 3},
    {"<skew>45  0 1 0  1 0 0</skew>", 3, 2, 3, true},
    {"<matrix>1 0 1 0  0 1 0 0  0 0 1 0  0 0 0 1</matrix>", 4, 2, 3, true},
    {"<scale>2 1 1</scale><rotate>0 0 1 45</rotate>", -1.4142136F, 2.1213203F, 3, true},
};

TEST_EACH(each_collada_transform_places_its_node, MR_COUNT(placements))
{
    marrow_model *model =
        load_collada("", text_of("<node name='n'>%s</node>", placements[_i].transforms));
    assert_near(point_on(pose_of(model), "n", 1, 2, 3), placements[_i].x, placements[_i].y,
                placements[_i].z);
    ck_assert_int_eq(model->bone_count, 2 + placements[_i].shears);
}

TEST_EACH(a_collada_file_stands_up_and_keeps_its_units, 3)
{
    marrow_model *model = load_collada(
        text_of("<asset><unit meter='0.01'/><up_axis> %c_UP </up_axis></asset>", "XYZ"[_i]),
        "<node name='n'/>");
    assert_near(point_on(pose_of(model), "n", 5.0F * (_i == 0), 5.0F * (_i == 1), 5.0F * (_i == 2)),
                0, 5, 0);
}

TEST(instanced_collada_nodes_are_written_out_and_share_their_vertices)
{
    marrow_model *model = load_collada(
        text_of("%s<library_nodes><node id='w' name='wheel'><translate>0 1 0</translate>" SHOWN
                "</node></library_nodes>",
                triangle()),
        "<node name='a'><instance_node url='#w'/><node/></node>"
        "<node name='b'><translate>5 0 0</translate><instance_node url='#w'/></node>");
    static const char *const names[] = {"Scene", "a",      "b", "$ColladaAutoName$_0",
                                        "wheel", "wheel_2"};
    ck_assert_int_eq(model->bone_count, MR_COUNT(names));
    for (int at = 0; at < MR_COUNT(names); at++)
        ck_assert_str_eq(model->bones[at].name, names[at]);
    assert_bounds(pose_of(model), 0, 1, 0, 6, 2, 0);
    ck_assert_ptr_eq(vertices_of(model, 0), vertices_of(model, 1));
}

TEST(a_collada_node_that_holds_itself_is_refused)
{
    ck_assert_int_eq(try_collada("", "<node id='a'><node><instance_node url='#a'/></node></node>"),
                     MARROW_BAD_INPUT);
    assert_message("bone-cycle", 3);
}

TEST_EACH(collada_instances_that_multiply_past_a_limit_are_refused, 2)
{
    const char *nodes = text_of("<node id='n0'>%s</node>", repeated(SHOWN, _i ? 1000 : 0));
    for (int at = 1; at <= 40; at++)
        nodes = text_of("%s<node id='n%d'>%s</node>", nodes, at,
                        repeated(text_of("<instance_node url='#n%d'/>", at - 1), 2));
    ck_assert_int_eq(try_collada(text_of("%s<library_nodes>%s</library_nodes>", triangle(), nodes),
                                 "<node><instance_node url='#n40'/></node>"),
                     MARROW_BAD_INPUT);
    ck_assert(find_message(_i ? "geometry-limit" : "bone-limit"));
}

TEST(collada_cameras_and_lights_hang_from_their_nodes)
{
    const marrow_model *model = load_collada(
        "<library_cameras><camera id='c'><optics><technique_common><perspective><xfov>90</xfov>"
        "<aspect_ratio>2</aspect_ratio><znear>1</znear><zfar>9</zfar></perspective>"
        "</technique_common></optics></camera><camera id='o'><optics><technique_common>"
        "<orthographic><xmag>6</xmag><ymag>2</ymag></orthographic></technique_common></optics>"
        "</camera></library_cameras><library_lights><light id='l'/><light id='l' name='beam'>"
        "<technique_common><spot><color>4 0 2</color><quadratic_attenuation>1"
        "</quadratic_attenuation><falloff_angle>60</falloff_angle></spot></technique_common>"
        "</light></library_lights>",
        "<node><instance_camera url='#c'/></node>"
        "<node><instance_camera url='#o'/><instance_light url='#l'/></node>");
    const mr_file_camera *cameras = model->cameras;
    ck_assert(model->camera_count == 2 && cameras[0].bone == 1 && cameras[1].bone == 2);
    /* Twice the angle whose tangent is a half. */
    assert_near(mr_vec3(cameras->height, cameras->near, cameras->far), 0.9272952F, 1, 9);
    ck_assert(cameras[1].lens == MR_LENS_ORTHOGRAPHIC && cameras[1].height == 4 &&
              cameras[1].aspect == 3);
    const mr_lamp *lamp = model->lamps;
    ck_assert(model->lamp_count == 1 && lamp->kind == MR_LAMP_SPOT && lamp->bone == 2);
    ck_assert_str_eq(lamp->name, "beam");
    assert_near(lamp->color, 1, 0, 0.2140411F);
    assert_near(mr_vec3(lamp->intensity, lamp->decay, lamp->outer_cone), 4, 2, 0.5235988F);
}

/* At 10 units the three terms add up to 4, so a white face there is a quarter as bright as white.
 */
TEST(a_collada_light_is_as_bright_at_the_origin_as_its_attenuation_says)
{
    const mr_lamp *lamp =
        load_collada("<library_lights><light id='l'><technique_common><point><color>1 1 1</color>"
                     "<constant_attenuation>1</constant_attenuation><linear_attenuation>0.1"
                     "</linear_attenuation><quadratic_attenuation>0.02</quadratic_attenuation>"
                     "</point></technique_common></light></library_lights>",
                     "<node><translate>0 6 8</translate><instance_light url='#l'/></node>")
            ->lamps;
    ck_assert_float_eq_tol(mr_photometric_intensity(lamp) / 100, GLM_PIf / 4, 1e-5F);
}

#define BY_BLENDER                                                                                 \
    "<asset><contributor><authoring_tool>Blender 3.4.1</authoring_tool></contributor></asset>"

/* The armature doubles all, and stands at 5 on X. In the second, it stood at 7 when it was bound.
 */
TEST_EACH(blender_s_skins_lie_in_the_space_of_their_armature, 2)
{
    const char *skin = text_of(
        "<library_controllers><controller id='c'><skin source='#g'>%s%s%s<joints>"
        "<input semantic='JOINT' source='#j'/><input semantic='INV_BIND_MATRIX' source='#b'/>"
        "</joints><vertex_weights count='3'><input semantic='JOINT' source='#j' offset='0'/>"
        "<input semantic='WEIGHT' source='#w' offset='1'/><vcount>1 1 1</vcount>"
        "<v>0 0 0 0 0 0</v></vertex_weights></skin></controller></library_controllers>",
        source("j", 1, "hip"),
        source("b", 16, text_of("0.5 0 0 %g 0 0.5 0 -1 0 0 0.5 0 0 0 0 1", _i ? -3.5 : -2.5)),
        source("w", 1, "1"));
    const marrow_model *model = load_collada(
        text_of(BY_BLENDER "%s%s", triangle(), skin),
        "<node><translate>5 0 0</translate><scale>2 2 2</scale><node sid='hip' type='JOINT'>"
        "<translate>0 1 0</translate></node><node><instance_controller url='#c'/></node></node>");
    assert_bounds(pose_of(model), 5, 0, 0, 7, 2, 0);
}

TEST_EACH(blender_s_objects_hang_from_the_tips_of_bones, 3)
{
    static const char *const lengths[] = {
        "<extra><technique "
        "profile='blender'><tip_x>3</tip_x><tip_y>0</tip_y><tip_z>4</tip_z></technique></extra>",
        "<node type='JOINT'><matrix>1 0 0 0 0 1 0 5 0 0 1 0 0 0 0 1</matrix><extra>"
        "<technique "
        "profile='blender'><connect>1</connect><tip_x>9</tip_x></technique></extra></node>",
        ""};
    ck_assert_int_eq(
        try_collada(text_of(BY_BLENDER "%s", triangle()),
                    text_of("<node type='JOINT'><node>" SHOWN "</node>%s</node>", lengths[_i])),
        MARROW_OK);
    ck_assert_int_eq(find_message("guessed-placement") != NULL, _i == 2);
    if (_i < 2)
        assert_bounds(pose_of(load("in.dae")), 0, 5, 0, 1, 6, 0);
}

/* The lens sees 2 units across at a distance of 1, and an area spreads its 100 watts over pi. */
TEST(blender_s_extras_give_a_lens_s_shift_a_spot_s_edge_and_an_area)
{
    const marrow_model *model = load_collada(
        "<asset><contributor><authoring_tool>Blender 3.4.1</authoring_tool></contributor></asset>"
        "<library_cameras><camera id='c'><optics><technique_common><perspective><xfov>90</xfov>"
        "<aspect_ratio>2</aspect_ratio></perspective></technique_common></optics><extra>"
        "<technique profile='blender'><shifty>0.25</shifty></technique></extra></camera>"
        "</library_cameras><library_lights><light id='s'><technique_common><spot><falloff_angle>"
        "90</falloff_angle><falloff_exponent>0.5</falloff_exponent></spot></technique_common>"
        "<extra><technique profile='blender'><spotblend>0.5</spotblend></technique></extra></light>"
        "<light id='a'><technique_common><point><color>100 100 100</color></point>"
        "</technique_common><extra><technique profile='blender'><type>4</type></technique></extra>"
        "</light></library_lights>",
        "<node><instance_camera url='#c'/><instance_light url='#s'/><instance_light "
        "url='#a'/></node>");
    const mr_lamp *lamps = model->lamps;
    assert_near(mr_vec3(model->cameras->center[0], model->cameras->center[1], lamps[0].inner_cone),
                0, 0.5F, GLM_PIf / 8);
    ck_assert(lamps[1].kind == MR_LAMP_AREA && lamps[1].decay == 2);
    ck_assert_float_eq_tol(mr_photometric_intensity(&lamps[1]), 31.83099F, 1e-3F);
}

static const char *const savings[] = {
    "iconv -f UTF-8 -t UTF-16 in.dae >saved.xml",
    "iconv -f UTF-8 -t UTF-16BE in.dae >saved.xml",
    "(printf '\\357\\273\\277<!-- <a> -->' && cat in.dae) | sed 's/$/\\r/' >saved.xml",
    "(printf '<!--%05000d-->' 0 && cat in.dae) >saved.DAE",
    "sed 's,<\\(/*\\),<\\1c:,g; 1s,>, xmlns:c=\"c\">,' in.dae >saved.xml",
};

TEST_EACH(a_collada_file_opens_however_it_was_saved, MR_COUNT(savings))
{
    write_text("in.dae", collada(triangle(), "<node name='\xE6\x9F\xB1'>" SHOWN "</node>"));
    assert_runs(run("%s", savings[_i]));
    marrow_model *model = load(exists("saved.xml") ? "saved.xml" : "saved.DAE");
    assert_no_messages();
    ck_assert_str_eq(model->bones[1].name, "\xE6\x9F\xB1");
    assert_bounds(pose_of(model), 0, 0, 0, 1, 1, 0);
}

enum { UNRESOLVED = 4 }; /* so many come first */

static const struct {
    const char *libraries, *content, *named;
    int line;
} omissions[] = {
    {"", "<instance_controller url='#zz'/>", "#zz", 3},
    {"", "<instance_node url='other.dae#tree'/>", "into one file", 3},
    {"", "<instance_light url='#sun'/>", "#sun", 3},
    {"<extra><geometry id='g'/></extra>", SHOWN, "#g", 3},
    {"", "<shear>1</shear>", "<shear>", 3},
    {"", "<matrix>1 0 0 0 0 1 0 0 0 0 1 0 5 0 0 1</matrix>", "last row", 3},
    {"", "<asset><up_axis>Z_UP</up_axis></asset>", "<up_axis>", 3},
    {"<library_geometries><geometry id='g'><spline closed='1'/></geometry></library_geometries>",
     SHOWN, "<spline> of \"g\"", 2},
    {"<library_geometries><geometry id='spare'/></library_geometries>", "", "\"spare\"", 2},
    {"<library_physics_models><physics_model/></library_physics_models>", "", "physics", 2},
    {"<library_effects><effect id='e'><profile_GLSL/></effect></library_effects><library_materials>"
     "<material id='m'><instance_effect url='#e'/></material></library_materials>",
     "", "effect \"e\"", 2},
};

TEST_EACH(what_is_left_out_of_a_collada_file_is_named, MR_COUNT(omissions))
{
    open_collada(omissions[_i].libraries, text_of("<node>%s</node>", omissions[_i].content));
    assert_message(_i < UNRESOLVED ? "unresolved-reference" : "unread-content", omissions[_i].line);
    assert_contains(all_messages(), omissions[_i].named);
}

TEST(every_fault_of_a_collada_file_is_found_in_one_run)
{
    const char *faults = "\n<triangles>" VERTEX "<p>0 1 12</p></triangles>"
                         "\n<triangles>" VERTEX "<p>0 1</p></triangles>"
                         "\n<polylist>" VERTEX "<vcount>4</vcount><p>0 1 2</p></polylist>"
                         "\n<triangles count='1'><p>0 1 2</p></triangles>"
                         "\n<triangles>" VERTEX "<p>0 1 x</p></triangles>"
                         "\n<triangles count='2'>" VERTEX "<p>0 1 2</p></triangles>";
    write_text("in.dae",
               collada(text_of("%s\n%s", geometry("g", SQUARES, faults),
                               animations(animation("n/t.X", "1 0", "0 1", NULL, NULL))),
                       "<node id='n'><translate sid='t'>0 0 0</translate>" SHOWN "</node>"));
    marrow_validate(context, "in.dae", NULL);
    static const char *const codes[] = {"index-range", "partial-triangle", "wrong-count",
                                        "bad-collada", "bad-number",       "stated-count",
                                        "key-order"};
    for (int at = 0; at < MR_COUNT(codes); at++)
        assert_message(codes[at], 3 + at);
}

TEST(a_collada_accessor_may_not_reach_past_its_array)
{
    ck_assert_int_eq(
        try_collada(replaced(triangle(), "stride=", "count='4' stride="), "<node>" SHOWN "</node>"),
        MARROW_BAD_INPUT);
    assert_message("wrong-count", 2);
}

SHARED_TEST(real_collada_files_open)
{
    assert_runs(
        run("for file in '%s'/*.[dD][aA][eE]; do marrow tree \"$file\" >/dev/null || exit 1; done",
            shared_path("interchange/dae")));
    /* Its transparencies are 0, 0 and 0.2, and 0 means opaque. */
    const marrow_model *teapots = load(shared_path("interchange/dae/teapots.DAE"));
    ck_assert_int_eq(teapots->material_count, 3);
    for (int at = 0; at < 3; at++)
        ck_assert_float_eq_tol(teapots->materials[at].pbr->base.a, at < 2 ? 1 : 0.8F, 1e-5F);
}
