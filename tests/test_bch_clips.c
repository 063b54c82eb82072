/* Reading and playing a BCH's animations of bones, materials and visibility, and writing them. */
#include "bch_animations.h"
#include "pose/bones.h"

static const int versions[] = {5, 6, 7, 8, 0x20, 0x21, 0x22, 0x23};

static float first_curve_at(const marrow_model *model, float frame)
{
    return mr_curve_value(&model->clips->channels->curve, frame);
}

static size_t add_bone_member(int version)
{
    begin_animations(version);
    add_animation(SKELETAL, "clip", 60, false);
    return add_member("root", 0, TRANSFORM);
}

static marrow_model *rewritten(marrow_model *model, const char *path)
{
    model->origin.is_outgrown = true; /* so that it is not merely copied */
    return converted(pose_of(model), NULL, path);
}

#define FLOATS(...) (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__})
#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

/* Each goes from 1 at frame 0 to 5 at frame 8, once its scales have acted. A spline leaves with a
 * slope of 2 and arrives with one of -1, and so is 3 + 8 * (2 + 1) / 8 = 6 half way. */
TEST_EACH(each_key_format_in_each_form_is_read_and_written_again, 2 * 10)
{
    const struct {
        stored_curve curve;
        float half_way;
    } cases[] = {
        {{2, 0, 2, FLOATS(0, 1, 9, 2, 8, 5, -1, 9)}, 6},
        {{2, 1, 2, BYTES(0, 0, 0, 0, 0, 9, 0, 2, 4, 0x80, 0, 0, 0, 0xFF, 0, 9), {0.5F, 1, 2}}, 6},
        {{2, 2, 2, BYTES(0, 0, 0, 9, 0, 4, 4, 8, 0, 0xE0, 0x0F, 9), {0.5F, 1, 2}}, 6},
        {{2, 3, 2, FLOATS(0, 1, 2, 8, 5, -1)}, 6},
        {{2, 4, 2, BYTES(0, 0, 0, 0, 0, 2, 0x80, 0, 8, 0, 0, 0xFF), {0.5F, 1, 2}}, 6},
        {{2, 5, 2, BYTES(0, 0, 0, 4, 4, 8, 0, 0xFE), {0.5F, 1, 2}}, 6},
        {{0, 6, 2, FLOATS(0, 1, 8, 5)}, 1},
        {{1, 7, 2, BYTES(0, 0, 0, 0, 4, 0x80, 0, 0), {0.5F, 1, 2}}, 3},
        {{1, 6, 2, FLOATS(0, 0, 4, 8), {0.5F, 1, 2}}, 3}, /* the scales act on floats too */
        {{0, 8, 1, FLOATS(7)}, 7}};
    stored_curve curve = cases[_i / 2].curve;
    curve.is_old = _i % 2;
    curve.end = 8;
    put_curve(add_bone_member(0x20), 6, curve);
    marrow_model *models[] = {load(save_animations("in.bch")), NULL};
    models[1] = rewritten(models[0], "out.bch");
    for (int at = 0; at < 2; at++) {
        ck_assert_float_eq(first_curve_at(models[at], 0), curve.format == 8 ? 7 : 1);
        ck_assert_float_eq(first_curve_at(models[at], 4), cases[_i / 2].half_way);
        ck_assert_float_eq(first_curve_at(models[at], 8), curve.format == 8 ? 7 : 5);
        ck_assert(curve.format == 8 || models[at]->origin.has_old_curves == curve.is_old);
    }
    assert_no_messages();
}

/* The curve rises from 0 to 10 over the frames from 20 to 30. */
TEST_EACH(a_curve_repeats_as_it_says, 3)
{
    put_curve(add_bone_member(0x21), 6,
              (stored_curve){1, 6, 2, FLOATS(20, 0, 30, 10), {0}, 20, 30, _i, (_i + 1) % 3});
    const marrow_model *model = rewritten(load(save_animations("in.bch")), "out.bch");
    ck_assert_float_eq_tol(first_curve_at(model, 18), ((const float[]){0, 8, 2})[_i], 1e-5F);
    ck_assert_float_eq_tol(first_curve_at(model, 33), ((const float[]){3, 7, 10})[_i], 1e-5F);
}

TEST(an_old_curve_of_several_segments_is_warned_of)
{
    const size_t curve =
        put_curve(add_bone_member(7), 6, (stored_curve){0, 8, 1, FLOATS(7), .is_old = true});
    put_word(curve + 0x10, 2);
    ck_assert_float_eq(first_curve_at(load(save_animations("in.bch")), 0), 7);
    assert_contains(all_messages(), "segments after its first");
}

TEST_EACH(a_damaged_curve_is_refused, 5)
{
    const struct {
        stored_curve curve;
        const char *says;
    } cases[] = {{{3, 6, 1, FLOATS(0, 1)}, "interpolation 3"},
                 {{1, 9, 1, FLOATS(0, 1)}, "key format 9"},
                 {{1, 6, 2, FLOATS(5, 1, 4, 1)}, "earlier than"},
                 {{1, 6, 1, FLOATS(0, 3e38F), {9, 0, 1}}, "not finite"},
                 {{1, 6, 9000, FLOATS(0, 1)}, "the file ends"}};
    put_curve(add_bone_member(0x21), 6, cases[_i].curve);
    ck_assert_int_ne(try_loading(save_animations("in.bch")), MARROW_OK);
    assert_contains(all_messages(), cases[_i].says);
}

TEST_EACH(a_transform_has_nine_slots_and_an_absent_one_keeps_the_rest, MR_COUNT(versions))
{
    const size_t member = add_bone_member(versions[_i]);
    put_constant(member, 0, 2);
    put_constant(member, 5, GLM_PI_2f);
    put_constant(member, 6, 3);
    put_line(member, 7, 0, 8);
    rewritten(load(save_animations("in.bch")), "out.bch");
    ck_assert_int_eq(read_file("out.bch", NULL)[4], versions[_i]);
    const stage set = new_stage();
    set.model->bones->rest.translate = mr_vec3(9, 9, 9);
    with_animations(&set);
    const stage other = new_stage();
    other.model->bones->rest.translate = mr_vec3(9, 9, 9);
    begin_animations(5);
    add_animation(SKELETAL, "none", 1, false);
    ck_assert_int_eq(marrow_model_add_clips(context, with_animations(&other), "out.bch"),
                     MARROW_OK);
    assert_near(point_on(at_frame(set.model, "clip", 15), "root", 1, 0, 0), 3, 4, 9);
    assert_near(point_on(at_frame(other.model, "clip", 15), "root", 1, 0, 0), 3, 4, 9);
}

/* The root has a hand, 1 along X, and that a finger, 1 further. */
static stage new_arm(void)
{
    stage set = new_stage();
    mr_add_bone(set.model, "hand", 0)->rest.translate.x = 1;
    mr_add_bone(set.model, "finger", 1)->rest.translate.x = 1;
    add_paint(&set, bytes(255, 255, 255, 255));
    add_sheet(&set, 0, 0, NULL);
    return set;
}

static const char *const outputs[] = {NULL, "out.bch", "out.cgfx", "out.glb"};

static const marrow_model *through(const marrow_model *model, const char *output)
{
    return output ? converted(pose_of(model), NULL, output) : model;
}

TEST_EACH(a_baked_transform_turns_by_the_shorter_arc, MR_COUNT(outputs))
{
    begin_animations(0x21);
    add_animation(SKELETAL, "clip", 2, false);
    const size_t member = add_member("hand", 0, BAKED);
    put_word(member + 8, 0x04 | 0x08); /* a constant scale, and no translation */
    put_child(member + 0xC, FLOATS(2, 2, 2));
    put_samples(put_child(member + 0x10, NULL, 0x14),
                (const float[]){0, 0, 0, 1, 0, 0, -GLM_SQRT1_2f, -GLM_SQRT1_2f}, 4, 2);
    const stage set = new_arm();
    const marrow_model *model = through(with_animations(&set), outputs[_i]);
    assert_near(point_on(at_frame(model, "clip", 0.5), "finger", 0, 0, 0), 1 + GLM_SQRT2f,
                GLM_SQRT2f, 0);
    assert_near(point_on(at_frame(model, "clip", 2), "finger", 0, 0, 0), 1, 2, 0);
}

/* The root moves and grows, and the hand turns a quarter about Z at (0, 5, 0) regardless. */
static void add_matrix_clip(float root_scale, float shear)
{
    const size_t root = add_bone_member(0x21);
    put_line(root, 6, 7, 70);
    put_constant(root, 0, root_scale);
    put_constant(root, 1, root_scale);
    put_constant(root, 2, root_scale);
    put_samples(add_member("hand", 0, MATRICES) + 8,
                (const float[]){1, shear, 0, 0, 0, 1, 0, 5, 0, 0, 1, 0,
                                0, -1,    0, 0, 1, 0, 0, 5, 0, 0, 1, 0},
                12, 2);
}

TEST_EACH(a_matrix_places_its_bone_whatever_the_parent_does, 3 * MR_COUNT(outputs))
{
    add_matrix_clip(2, 0);
    const stage set = new_arm();
    set.model->submodels->scaling_rule = (mr_scaling_rule)(_i % 3);
    set.model->bones[1].compensates_scale = true;
    const marrow_model *model = through(with_animations(&set), outputs[_i / 3]);
    assert_near(point_on(at_frame(model, "clip", 0), "finger", 0, 0, 0), 1, 5, 0);
    assert_near(point_on(at_frame(model, "clip", 0.5), "finger", 0, 0, 0), GLM_SQRT1_2f,
                5 + GLM_SQRT1_2f, 0);
    assert_near(point_on(at_frame(model, "clip", 30), "finger", 0, 0, 0), 0, 6, 0);
    ck_assert(!find_message("dropped-animation") && !find_message("dropped-shear"));
}

TEST(a_matrix_holds_under_a_parent_of_no_size_and_is_resized)
{
    add_matrix_clip(0, 0);
    const stage set = new_arm();
    ck_assert_int_eq(marrow_model_resize(context, with_animations(&set), 2), MARROW_OK);
    assert_near(point_on(at_frame(set.model, "clip", 1), "finger", 0, 0, 0), 0, 12, 0);
}

TEST_EACH(shear_is_played_and_only_a_bch_keeps_it, MR_COUNT(outputs))
{
    add_matrix_clip(1, 0.5F);
    const stage set = new_arm();
    const marrow_model *model = through(with_animations(&set), outputs[_i]);
    ck_assert_int_eq(find_message("dropped-shear") != NULL, _i >= 2);
    if (_i < 2)
        assert_near(point_on(at_frame(model, "clip", 0), "hand", 0, 2, 0), 1, 7, 0);
}

TEST(matrices_without_their_skeleton_are_lost_to_a_cgfx_with_a_warning)
{
    add_matrix_clip(1, 0);
    const marrow_model *model = through(load(save_animations("in.bch")), "out.bcskla");
    assert_contains(all_messages(), "has matrices for bones that are not here");
    ck_assert_int_eq(mr_count_entries(model->clips, false), 1);
}

TEST_EACH(each_target_of_a_material_changes_its_own_value, 3)
{
    begin_animations(0x21);
    const size_t animation = add_animation(MATERIAL, "clip", 60, false);
    name_textures(animation, (const char *const[]){"first", "second"}, 2);
    static const int colors[] = {0x01, 0x06, 0x07, 0x09, 0x0B, 0x0E, 0x12};
    for (int at = 0; at < MR_COUNT(colors); at++)
        put_constant(add_member("paint0", colors[at], COLOR), 1, (float)colors[at] / 32);
    put_constant(add_member("paint0", 0x0D, TEXTURE), 0, 1);
    put_constant(add_member("paint0", 0x0F, INTEGER), 0, 0);
    put_constant(add_member("paint0", 0x13, VECTOR2), 1, 3);
    put_line(add_member("paint0", 0x17, FLOAT), 0, 0, 2);
    put_constant(add_member("paint0", 0x18, VECTOR2), 0, 4);
    stage set = new_arm();
    add_flat_texture(&set, set.model->materials, bytes(1, 2, 3, 255))->name = "first";
    add_flat_texture(&set, set.model->materials, bytes(4, 5, 6, 255))->name = "second";
    const marrow_model *model =
        at_frame(through(with_animations(&set), outputs[_i]), "clip", 30)->model;
    const mr_material *paint = model->materials;
    const float greens[] = {paint->colors[MR_COLOR_CONSTANT0].g,
                            paint->colors[MR_COLOR_CONSTANT5].g,
                            paint->colors[MR_COLOR_EMISSION].g,
                            paint->colors[MR_COLOR_DIFFUSE].g,
                            paint->colors[MR_COLOR_SPECULAR1].g,
                            paint->mappers[1].border.g,
                            paint->blend.color.g};
    for (int at = 0; at < MR_COUNT(colors); at++)
        ck_assert_float_eq(greens[at], (float)colors[at] / 32);
    ck_assert_str_eq(model->textures[paint->mappers[0].texture.index].name, "second");
    ck_assert_str_eq(model->textures[paint->mappers[1].texture.index].name, "first");
    ck_assert(paint->coordinators[0].scale[0] == 1 && paint->coordinators[0].scale[1] == 3);
    ck_assert(paint->coordinators[1].rotate == 1 && paint->coordinators[1].translate[0] == 4);
}

TEST(a_member_of_no_known_kind_is_warned_of_and_the_rest_are_read)
{
    begin_animations(0x21);
    add_animation(MATERIAL, "clip", 60, false);
    add_member("paint0", 0x99, COLOR);
    add_member("paint0", 0x09, TRANSFORM);
    put_constant(add_member("paint0", 0x09, COLOR), 0, 1);
    ck_assert_int_eq(load(save_animations("in.bch"))->clips->channel_count, 1);
    assert_contains(all_messages(), "unknown target");
}

/* Meshes 0 and 1 are on the node "hat", and mesh 2 on one that has the model's name. */
static stage new_wardrobe(void)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 255, 255, 255));
    for (int at = 0; at < 3; at++) {
        if (at != 1)
            mr_add_mesh_node(set.model, at ? "stage" : "hat");
        mr_mesh *mesh = add_sheet(&set, (float)at, 0, NULL);
        mesh->node_name = set.model->mesh_nodes[mesh->node = at / 2].name;
    }
    return set;
}

static const char *shown_at(const marrow_model *model, int frame)
{
    const marrow_pose *pose = at_frame(model, "clip", frame);
    return text_of("%d%d%d", mr_mesh_is_shown(pose, 0), mr_mesh_is_shown(pose, 1),
                   mr_mesh_is_shown(pose, 2));
}

static const struct {
    int version, target;
    const char *name, *shown;
} switches[] = {{0x21, 0x2F, "hat", "001"},      {0x23, 0x32, "hat", "001"},
                {0x21, 0x31, "hat", "001"},      {0x23, 0x31, "hat", "001"},
                {0x21, 0x30, "hat", "001"},      {0x21, 0x2F, "stage", "110"},
                {0x21, 0x30, "stage", "000"},    {0x23, 0x33, "other model", "000"},
                {0x21, 0x2F, "no node", "111"},  {0x21, 0x32, "Meshes[1]", "101"},
                {0x23, 0x35, "Meshes[2]", "110"}};

TEST_EACH(visibility_is_bound_by_name, 3 * MR_COUNT(switches))
{
    begin_animations(switches[_i / 3].version);
    add_animation(VISIBILITY, "clip", 60, false);
    put_bits(add_member(switches[_i / 3].name, switches[_i / 3].target, BOOLEAN), "1111111110");
    const stage set = new_wardrobe();
    const marrow_model *model = through(with_animations(&set), outputs[_i % 3]);
    ck_assert_str_eq(shown_at(model, 8), "111");
    ck_assert_str_eq(shown_at(model, 9), switches[_i / 3].shown);
    ck_assert_str_eq(shown_at(model, 60), switches[_i / 3].shown);
    ck_assert(!find_message("dropped-animation"));
}

static void add_switch(marrow_model *model, mr_clip_target target, int off, int on)
{
    const mr_key keys[] = {{0, 1}, {(float)off, 0}, {(float)on, 1}};
    mr_add_channel(model->arena, model->clips, target,
                   mr_curve_of(model->arena, mr_segment_of(model->arena, MR_STEP, keys, 3)));
}

static marrow_model *with_empty_clip(const stage *set, int kind)
{
    begin_animations(0x21);
    add_animation(kind, "clip", 60, false);
    return with_animations(set);
}

TEST(the_four_switches_of_a_cgfx_become_those_of_nodes_and_of_the_model)
{
    const stage set = new_wardrobe();
    marrow_model *model = with_empty_clip(&set, VISIBILITY);
    add_switch(model, (mr_clip_target){MR_ANIMATES_MESH_VISIBILITY, 1, 1}, 1, 3);
    add_switch(model, (mr_clip_target){MR_ANIMATES_NODE_VISIBILITY, 0}, 2, 4);
    add_switch(model, (mr_clip_target){MR_ANIMATES_BRANCH_VISIBILITY, 0}, 5, 6);
    add_switch(model, (mr_clip_target){MR_ANIMATES_MODEL_VISIBILITY, 0}, 7, 8);
    const marrow_model *written = through(model, "out.bch");
    static const char *const shown[] = {"111", "101", "001", "001", "111",
                                        "000", "111", "000", "111"};
    for (int frame = 0; frame < MR_COUNT(shown); frame++)
        ck_assert_str_eq(shown_at(written, frame), shown[frame]);
    for (int at = 0; at < written->clips->channel_count; at++)
        ck_assert(written->clips->channels[at].target.is_node_or_model);
}

TEST(the_segments_of_a_curve_become_one_that_plays_alike)
{
    const stage set = new_arm();
    marrow_model *model = with_empty_clip(&set, SKELETAL);
    mr_arena *arena = model->arena;
    /* The spline is cut short by the steps, and those are followed by a gap. */
    mr_segment segments[] = {
        mr_segment_of(arena, MR_LINEAR, (const mr_key[]){{0, 0}, {4, 8}, {10, 2}}, 3),
        mr_segment_of(arena, MR_HERMITE, (const mr_key[]){{10, 2, 0, 1}, {26, 7, -2, 0}}, 2),
        mr_segment_of(arena, MR_STEP, (const mr_key[]){{20, 1}, {25, 3}}, 2),
        mr_segment_of(arena, MR_LINEAR, (const mr_key[]){{40, 9}, {50, 0}}, 2)};
    const mr_curve curve = {0, 50, segments, MR_COUNT(segments)};
    mr_add_channel(arena, model->clips, (mr_clip_target){MR_ANIMATES_TRANSLATION, 1}, curve);
    const marrow_model *written = through(model, "out.bch");
    for (int half = 0; half < 120; half++)
        ck_assert_float_eq_tol(first_curve_at(written, (float)half / 2),
                               mr_curve_value(&curve, (float)half / 2), 1e-4F);
}

TEST(swaps_with_lists_of_their_own_share_one)
{
    stage set = new_arm();
    add_flat_texture(&set, set.model->materials, bytes(1, 2, 3, 255))->name = "first";
    add_flat_texture(&set, set.model->materials, bytes(4, 5, 6, 255))->name = "second";
    marrow_model *model = with_empty_clip(&set, MATERIAL);
    mr_reference textures[] = {{"second", .index = 1}, {"first", .index = 0}};
    /* The last choice is past the end of its list, and so leaves the material's own. */
    const mr_key keys[] = {{0, 0}, {10, 1}};
    for (int unit = 0; unit < 2; unit++) {
        mr_clip_channel *swap = mr_add_channel(
            model->arena, model->clips, (mr_clip_target){MR_ANIMATES_TEXTURE, 0, unit},
            mr_curve_of(model->arena, mr_segment_of(model->arena, MR_STEP, keys, 2)));
        swap->textures = &textures[unit];
        swap->texture_count = 1;
    }
    const marrow_model *written = through(model, "out.bch");
    for (int at = 0; at < 4; at++) {
        const mr_mapper *mappers =
            at_frame(written, "clip", at < 2 ? 0 : 10)->model->materials->mappers;
        ck_assert_str_eq(written->textures[mappers[at % 2].texture.index].name,
                         at == 0 || at == 3 ? "second" : "first");
    }
}

TEST(a_curve_of_more_keys_than_a_bch_can_count_is_refused)
{
    const stage set = new_arm();
    marrow_model *model = with_empty_clip(&set, SKELETAL);
    const float *zeros = zeroed(65536, sizeof(float));
    mr_add_bone_keys(model->arena, model->clips, 1, MR_ANIMATES_TRANSLATION,
                     (mr_segment){MR_LINEAR, 1, 65536, zeros, zeros});
    ck_assert_int_ne(marrow_convert(context, pose_of(model), NULL, "out.bch"), MARROW_OK);
    assert_contains(all_messages(), "65,535");
    ck_assert(!exists("out.bch"));
}

TEST(animations_of_one_name_are_one_clip_whose_parts_keep_their_own_time)
{
    begin_animations(0x21);
    add_animation(SKELETAL, "clip", 20, true);
    put_line(add_member("root", 0, TRANSFORM), 6, 0, 60);
    add_animation(MATERIAL, "clip", 60, false);
    put_line(add_member("paint0", 0x09, COLOR), 0, 0, 1);
    const stage set = new_arm();
    const marrow_model *model = through(with_animations(&set), "out.bch");
    ck_assert(model->clip_count == 1 && model->clips->seconds == 1);
    const marrow_pose *pose = at_frame(model, "clip", 45);
    assert_near(point_on(pose, "root", 0, 0, 0), 5, 0, 0);
    ck_assert_float_eq(pose->model->materials->colors[MR_COLOR_DIFFUSE].r, 0.75F);
}

TEST_EACH(a_file_of_clips_alone_replaces_a_clip, 2)
{
    const char *extension = _i ? "bch" : "cgfx";
    put_line(add_bone_member(0x21), 6, 0, 60);
    const stage set = new_arm();
    through(with_animations(&set), text_of("arm.%s", extension));
    add_matrix_clip(2, 0);
    save_animations("new.bch");
    assert_runs(
        run("marrow convert arm.%s --replace-clip clip=new.bch -o out.%s", extension, extension));
    assert_near(
        point_on(at_frame(load(text_of("out.%s", extension)), "clip", 1), "finger", 0, 0, 0), 0, 6,
        0);
}

TEST(a_clip_from_a_gltf_moves_the_same_in_a_bch)
{
    const marrow_model *source = load_gltf(
        "'nodes':[{'name':'arm','mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}"
        "],"
        "'animations':[{'name':'clip','samplers':[{'input':1,'output':2},{'input':1,'output':3}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'rotation'}},"
        "{'sampler':1,'target':{'node':0,'path':'translation'}}]}]",
        (const char *const[]){"VEC3 0 0 0 1 0 0 0 1 0", "SCALAR 0 1", "VEC4 0 0 0 1 0 0 1 0",
                              "VEC3 0 0 0 0 0 8", NULL});
    const vec3s tip = point_on(at_frame(through(source, "out.bch"), "clip", 30), "arm", 1, 0, 0);
    ck_assert_float_lt(glms_vec3_distance(tip, mr_vec3(0, 1, 4)), 2e-3F);
}

TEST(a_scene_moves_the_same_in_a_bch)
{
    static const char script[] = "scene.length = 1 local a = box{} a:move({8, 0, 0}, 1)";
    const marrow_pose *scene = scene_at(script, 0);
    const marrow_model *written = converted(scene, NULL, "out.bch");
    ck_assert_double_lt(
        gap_between(points_of(playing(written, NULL, 0.5)), points_of(scene_at(script, 0.5))),
        1e-3);
    ck_assert_double_gt(gap_between(points_of(pose_of(written)), points_of(scene_at(script, 0.5))),
                        0.1);
}
