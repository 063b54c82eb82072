/* What rides in a glTF's extras. */
#include "model/check.h"
#include "support.h"

static mr_datum_value integers[] = {{INT32_MIN}, {7}}, floats[] = {{.number = 1}, {.number = 0.1F}},
                      strings[] = {{.string = "<a href=\"x\">\xC3\xA9"}, {.string = "1"}};
static mr_datum data[] = {
    {"a key that is longer than the sixty-three bytes that Blender allows one", MR_DATUM_INTEGERS,
     NULL, integers, 2},
    {"speed", MR_DATUM_FLOATS, NULL, floats, 2},
    {"words", MR_DATUM_STRINGS, NULL, strings, 2},
    {"none", MR_DATUM_FLOATS}};

static mr_extras some_data(int first, int count)
{
    return (mr_extras){.user_data = data + first, count};
}

/* A red sheet behind a green one, both on a billboard. The red is drawn later, and over all. */
static stage signs(void)
{
    stage set = new_stage();
    marrow_model *model = set.model;
    model->submodels->layer_id = -5;
    model->submodels->extras = some_data(0, 4);
    model->bones->billboard = MR_BILLBOARD_Y_AXIAL;
    model->bones->extras = some_data(1, 1);
    for (int at = 0; at < 2; at++) {
        mr_material *material = add_paint(&set, (mr_color){at == 0, at == 1, 0, 1});
        material->layer = 3 - at;
        material->extras = some_data(2, 1 - at);
        mr_mesh *mesh = add_sheet(&set, (float)at / 4, 0, NULL);
        mesh->priority = 200 * at;
        mesh->extras = some_data(0, at);
        mesh->node = at;
        mesh->node_name = mr_add_mesh_node(model, at ? "front \"x\"" : "back")->name;
    }
    model->shapes->extras = some_data(1, 2);
    mr_check_model(context, model);
    return set;
}

static void assert_data(const mr_extras *extras, int first, int count)
{
    ck_assert_int_eq(extras->user_data_count, count);
    for (int at = 0; at < count; at++) {
        const mr_datum *found = &extras->user_data[at], *given = &data[first + at];
        ck_assert_str_eq(found->key, given->key);
        ck_assert_int_eq(found->kind, given->kind);
        ck_assert_int_eq(found->value_count, given->value_count);
        for (int k = 0; k < given->value_count; k++)
            ck_assert(given->kind == MR_DATUM_STRINGS
                          ? mr_same(found->values[k].string, given->values[k].string)
                          : found->values[k].integer == given->values[k].integer);
    }
}

static void assert_signs(const marrow_model *model)
{
    ck_assert_int_eq(model->submodels->layer_id, -5);
    assert_data(&model->submodels->extras, 0, 4);
    const mr_bone *root = bone_called(pose_of(model), "root");
    ck_assert_int_eq(root->billboard, MR_BILLBOARD_Y_AXIAL);
    assert_data(&root->extras, 1, 1);
    ck_assert_int_eq(model->mesh_count, 2);
    for (const mr_mesh *mesh = model->meshes; mesh < model->meshes + 2; mesh++) {
        const mr_material *material = &model->materials[mesh->material];
        const int at = mr_same(material->name, "paint1");
        ck_assert_int_eq(material->layer, 3 - at);
        assert_data(&material->extras, 2, 1 - at);
        ck_assert_int_eq(mesh->priority, 200 * at);
        assert_data(&mesh->extras, 0, at);
        assert_data(&model->shapes[mesh->shape].extras, 1, at ? 0 : 2);
        ck_assert_str_eq(mesh->node_name, at ? "front \"x\"" : "back");
        ck_assert_str_eq(model->mesh_nodes[mesh->node].name, mesh->node_name);
    }
}

TEST_EACH(billboards_layers_and_user_data_come_back_from_gltf, 3)
{
    const char *path = (const char *[]){"signs.cgfx", "signs.cmdl", "signs.gltf"}[_i];
    const marrow_model *source = converted(pose_of(signs().model), NULL, path);
    ck_assert_int_eq(marrow_convert(context, pose_of(source), NULL, "open.glb"), MARROW_OK);
    ck_assert(find_message("carried-billboards"));
    for (size_t at = 0; marrow_context_message(context, at); at++)
        ck_assert_str_eq(marrow_context_message(context, at)->code, "carried-billboards");
    assert_signs(converted(pose_of(load("open.glb")), NULL, text_of("again-%s", path)));
}

/* Blender 3.4.1 wrote this from the model above, with Custom Properties on. */
TEST(our_extras_survive_blender)
{
    assert_signs(load(source_path("tests/fixtures/gltf/signs-from-blender.glb")));
    assert_no_messages();
}

TEST(a_gltf_draws_its_billboards)
{
    stage set = signs();
    marrow_view_look_at(set.view, (const double[]){10, 0, 0}, (const double[]){0, 0, 0}, NULL);
    const marrow_image side =
        draw_pose(pose_of(converted(pose_of(set.model), NULL, "signs.glb")), set.view);
    assert_color(pixel_at(&side, 1, 4), 0, 255, 0, 255);
}

TEST(only_formats_without_extras_warn_of_losing_them)
{
    ck_assert_int_eq(marrow_convert(context, pose_of(signs().model), NULL, "a.dae"), MARROW_OK);
    ck_assert(find_message("dropped-billboards") && find_message("dropped-user-data"));
}

static const char *const one_triangle[] = {"VEC3 0 0 0 1 0 0 0 1 0", "SCALAR 0 1",
                                           "VEC3 0 0 0 0 1 0", NULL};

static marrow_model *with_extras(const char *node, const char *mesh, const char *material,
                                 const char *animation)
{
    return load_gltf(
        text_of("'nodes':[{'name':'sign','mesh':0,'extras':{%s}}],"
                "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}],"
                "'extras':{%s}}],'materials':[{'extras':{%s}}],"
                "'animations':[{'name':'hop','samplers':[{'input':1,'output':2}],'channels':"
                "[{'sampler':0,'target':{'node':0,'path':'translation'}}],'extras':{%s}}]",
                node, mesh, material, animation),
        one_triangle);
}

TEST(extras_are_read_as_people_type_them)
{
    const marrow_model *model =
        with_extras("'marrow_billboard':' screen_viewpoint','marrow_hidden':1",
                    "'marrow_priority':3.0", "", "");
    assert_no_messages();
    ck_assert_int_eq(model->bones->billboard, MR_BILLBOARD_SCREEN_VIEWPOINT);
    ck_assert(model->bones->is_invisible);
    ck_assert_int_eq(model->meshes->priority, 3);
    ck_assert_ptr_null(model->origin.unread);
}

TEST_EACH(a_wrong_extra_is_left_out_with_advice, 9)
{
    static const struct {
        const char *node, *mesh, *material, *advice;
    } cases[] = {
        {"'marrow_billboard':'Sideways'", "", "",
         "of \"sign\" is left out: make it one of Off, World"},
        {"'marrow_bilboard':'World'", "", "", "did you mean \"marrow_billboard\"?"},
        {"'marrow_priority':3", "", "", "move it to a mesh"},
        {"", "'marrow_priority':256", "", "from 0 to 255"},
        {"", "", "'marrow_layer':1.5", "from 0 to 3"},
        {"'marrow_hidden':'yes'", "", "", "true or false"},
        {"'marrow_user_data':'speed=2'", "", "", "a list such as"},
        {"'marrow_user_data':[{'key':'a','integers':[1,2.5]}]", "", "", "marrow_user_data[0]"},
        {"'marrow_user_data':[{'key':'a','floats':[1],'strings':[]}]", "", "", "and one list"}};
    const marrow_model *model = with_extras(cases[_i].node, cases[_i].mesh, cases[_i].material, "");
    ck_assert_ptr_nonnull(find_message("bad-extras"));
    assert_contains(find_message("bad-extras")->text, cases[_i].advice);
    ck_assert(!model->bones->billboard && !model->bones->is_invisible &&
              !model->bones->extras.user_data_count && !model->meshes->priority &&
              !model->materials->layer);
}

TEST(the_extras_of_other_programs_are_still_only_noted)
{
    const marrow_model *model = with_extras("'marrow_billboard':'World','health':3", "", "", "");
    assert_no_messages();
    ck_assert_str_eq(model->origin.unread, "extras");
}

TEST_EACH(a_clip_that_plays_once_still_does_after_gltf, 2)
{
    const marrow_model *model = with_extras("", "", "", _i ? "'marrow_loops':false" : "");
    for (int trip = 0; trip < 2; trip++) {
        model = converted(pose_of(model), NULL, text_of("%d.cgfx", trip));
        ck_assert(model->clips->parts[MR_SKELETAL_PART].loops == !_i);
        model = converted(pose_of(model), NULL, text_of("%d.glb", trip));
    }
}
