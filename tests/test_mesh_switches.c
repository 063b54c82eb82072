/* The console's visibility animation, on its way to glTF and back. */
#include "model/check.h"
#include "support.h"

enum { FRAMES = 40 };

/* Starts at `first`, and flips at each of the frames, which end in 0. */
static void add_switch(marrow_model *model, mr_clip_target target, bool first, const int *frames)
{
    mr_key keys[8] = {{0, first}};
    int count = 1;
    for (; frames[count - 1]; count++)
        keys[count] = (mr_key){(float)frames[count - 1], (count % 2 == 0) == first};
    mr_curve curve = mr_curve_of(model->arena, mr_segment_of(model->arena, MR_STEP, keys, count));
    curve.end = FRAMES;
    mr_add_channel(model->arena, &model->clips[model->clip_count - 1], target, curve);
}

static void add_clip(marrow_model *model, const char *name)
{
    mr_clip *clip = MR_APPEND(model->arena, model->clips, model->clip_count);
    *clip = (mr_clip){name, (float)FRAMES / MR_FRAMES_A_SECOND, .counts_frames = true,
                      .parts[MR_VISIBILITY_PART] = {true, true, FRAMES}};
}

/* Sheets of red, green and blue, from the front to the back. The first two share the mesh node
 * "face", but not a bone. Blue hangs below red, and is skinned if asked. */
static stage three_sheets(bool is_skinned)
{
    stage set = new_stage();
    marrow_model *model = set.model;
    mr_add_bone(model, "child", 0);
    mr_add_mesh_node(model, "face");
    for (int at = 0; at < 3; at++) {
        add_paint(&set, (mr_color){at == 0, at == 1, at == 2, 1});
        mr_mesh *mesh = add_sheet(&set, (float)-at,
                                  is_skinned ? MR_WITH(MR_BONE_INDEX) | MR_WITH(MR_BONE_WEIGHT) : 0,
                                  &(mr_vertex){.entries = {0, 1}, .weights = {0.5F, 0.5F}});
        static const int bones[] = {0, 1};
        mr_set *own = model->shapes[mesh->shape].sets;
        own->skinning = is_skinned ? MR_SKIN_SMOOTH : MR_SKIN_NONE;
        own->bones = is_skinned ? bones : &bones[at > 0];
        own->bone_count = 1 + is_skinned;
        mesh->node = at < 2 ? 0 : MR_NONE;
        mesh->node_name = at < 2 ? "face" : "";
    }
    return set;
}

static marrow_model *through(const marrow_model *model, const char *path)
{
    return converted(pose_of(model), NULL, path);
}

static marrow_model *checked(const stage *set)
{
    mr_check_model(context, set->model);
    return set->model;
}

/* The initials of the sheets that are shown. */
static char *shown_in(const marrow_pose *pose)
{
    char *shown = text_of("---");
    for (int at = 0; at < pose->model->mesh_count; at++)
        if (mr_mesh_is_shown(pose, at))
            shown[pose->model->meshes[at].material] = "rgb"[pose->model->meshes[at].material];
    return shown;
}

static char *shown_at(const marrow_model *model, const char *clip, int frame)
{
    return shown_in(playing(model, clip, (double)frame / MR_FRAMES_A_SECOND));
}

static const mr_clip_target face = {MR_ANIMATES_NODE_VISIBILITY, 0, .name = "face"};

TEST_EACH(the_switches_of_meshes_nodes_and_models_come_back_from_gltf_on_their_frames, 2)
{
    stage set = three_sheets(_i);
    set.model->meshes[0].visible = false;
    add_clip(set.model, "blink");
    add_switch(set.model, (mr_clip_target){MR_ANIMATES_MESH_VISIBILITY, 0, 0, .name = ""}, false,
               (const int[]){7, 0});
    add_switch(set.model, face, true, (const int[]){13, 19, 0});
    add_switch(set.model, (mr_clip_target){MR_ANIMATES_MODEL_VISIBILITY, 0, .name = ""}, true,
               (const int[]){31, 37, 0});
    const marrow_model *compiled = through(checked(&set), "a.cgfx"),
                       *open = through(compiled, "b.glb");
    ck_assert_ptr_null(find_message("dropped-animation"));
    const marrow_model *models[] = {compiled, open, through(open, "c.cgfx"),
                                    through(open, "d.glb")};
    for (int at = 0; at < MR_COUNT(models); at++) {
        ck_assert_str_eq(shown_in(pose_of(models[at])), "-gb");
        for (int frame = 0; frame < FRAMES; frame++)
            ck_assert_str_eq(shown_at(models[at], "blink", frame),
                             frame < 7                   ? "-gb"
                             : frame >= 13 && frame < 19 ? "--b"
                             : frame >= 31 && frame < 37 ? "---"
                                                         : "rgb");
    }
}

TEST(a_mesh_node_on_two_bones_is_one_again)
{
    stage set = three_sheets(false);
    set.model->mesh_nodes->visible = false;
    add_clip(set.model, "leave");
    add_switch(set.model, (mr_clip_target){MR_ANIMATES_BRANCH_VISIBILITY, 0}, true,
               (const int[]){35, 0});
    add_clip(set.model, "appear");
    add_switch(set.model, face, false, (const int[]){20, 0});
    const marrow_model *back = through(through(checked(&set), "a.glb"), "b.cgfx");
    for (int at = 0; at < back->mesh_count; at++)
        ck_assert(mr_same(back->meshes[at].node_name, "face") == (back->meshes[at].material < 2));
    ck_assert_str_eq(shown_at(back, "leave", 30), "--b");
    ck_assert_str_eq(shown_at(back, "appear", 19), "--b");
    ck_assert_str_eq(shown_at(back, "appear", 20), "rgb");
}

TEST(a_short_loop_of_visibility_repeats_for_the_whole_clip)
{
    stage set = three_sheets(false);
    add_clip(set.model, "flicker");
    add_switch(set.model, face, true, (const int[]){5, 0});
    set.model->clips->parts[MR_VISIBILITY_PART].frames = 10;
    const marrow_model *back = through(checked(&set), "a.glb");
    ck_assert_str_eq(shown_at(back, "flicker", 23), "rgb");
    ck_assert_str_eq(shown_at(back, "flicker", 27), "--b");
}

TEST(a_mesh_that_is_never_shown_is_left_out_with_a_warning)
{
    stage set = three_sheets(false);
    set.model->meshes[0].visible = false;
    add_clip(set.model, "blink");
    add_switch(set.model, face, true, (const int[]){5, 0});
    ck_assert_int_eq(marrow_convert(context, pose_of(checked(&set)), NULL, "a.glb"), MARROW_OK);
    assert_contains(find_message("dropped-hidden")->text, "(1 of them)");
    assert_contains(find_message("switched-meshes")->text, "1 mesh;");
    ck_assert_int_eq(load("a.glb")->mesh_count, 2);
}

TEST(collada_says_that_it_loses_visibility)
{
    stage set = three_sheets(false);
    add_clip(set.model, "blink");
    add_switch(set.model, face, true, (const int[]){5, 0});
    ck_assert_int_eq(marrow_convert(context, pose_of(checked(&set)), NULL, "a.dae"), MARROW_OK);
    ck_assert_ptr_nonnull(find_message("dropped-animation"));
}
