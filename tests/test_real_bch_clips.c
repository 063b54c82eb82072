/* The animations of BCH files that other tools wrote, against what those tools read in them. */
#include "bch_animations.h"
#include "pose/bones.h"

static const struct {
    const char *name, *twin;
} files[] = {{"blocks-v21.bch"},
             {"bootntr-v07.bch", "cgfx/bootntr.cgfx"},
             {"cesiumman-v20.bch", "bch/twins/cesiumman.cgfx"},
             {"fox-features-v23.bch"},
             {"fox-v21.bch", "bch/twins/fox.cgfx"},
             {"sliderpong-v08.bch", "cgfx/sliderpong.cgfx"},
             {"universal-updater-v22.bch", "cgfx/universal-updater.cgfx"}};

static const char *text_in(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_in(json_t *object, const char *path)
{
    ck_assert_msg(json_is_number(json_at(object, path)), "no number at %s", path);
    return json_number_value(json_at(object, path));
}

/* What the numbers in these files stand for; the staging's are all of version 0x23. */
static mr_clip_target target_numbered(int number, const char *channel)
{
    static const mr_clip_target targets[] = {
        [2] = {MR_ANIMATES_COLOR, .slot = MR_COLOR_CONSTANT1},
        [9] = {MR_ANIMATES_COLOR, .slot = MR_COLOR_DIFFUSE},
        [13] = {MR_ANIMATES_TEXTURE},
        [20] = {MR_ANIMATES_UV_ROTATION},
        [21] = {MR_ANIMATES_UV_TRANSLATION},
        [35] = {MR_ANIMATES_LIGHT, .slot = MR_LIGHT_VALUE_DIRECTION},
        [40] = {MR_ANIMATES_VIEW, .slot = MR_NODE_TRANSLATION},
        [47] = {MR_ANIMATES_VIEW, .slot = MR_VIEW_FIELD},
        [50] = {MR_ANIMATES_NODE_VISIBILITY},
        [51] = {MR_ANIMATES_MODEL_VISIBILITY},
        [52] = {MR_ANIMATES_FOG_COLOR}};
    mr_clip_target target = targets[number];
    if (number == 0)
        target.property = mr_same(channel, "matrix")            ? MR_ANIMATES_MATRIX
                          : mr_same(channel, "rotation")        ? MR_ANIMATES_ROTATION
                          : mr_starts_with(channel, "rotation") ? MR_ANIMATES_EULER
                                                                : MR_ANIMATES_TRANSLATION;
    const char *axes = strlen(channel) == 1 ? "xyzw" : "XYZ",
               *axis = *channel ? strchr(axes, channel[strlen(channel) - 1]) : NULL;
    target.component = axis ? (int)(axis - axes) : 0;
    return target;
}

static float value_of(const marrow_model *model, const mr_clip *clip, mr_clip_target wanted,
                      float frame)
{
    for (const mr_clip_channel *at = clip->channels; at < clip->channels + clip->channel_count;
         at++)
        if (at->target.property == wanted.property && at->target.slot == wanted.slot &&
            at->target.component == wanted.component && at->target.item != MR_NONE &&
            mr_same(mr_target_name(model, &at->target), wanted.name))
            return mr_curve_value(&at->curve, frame);
    ck_abort_msg("clip %s has no such channel for %s", clip->name, wanted.name);
    return 0;
}

static void check_sample(const marrow_model *model, const mr_clip *clip, json_t *sample)
{
    const char *channel = text_in(sample, "channel"), *bits = text_in(sample, "bits");
    mr_clip_target target =
        target_numbered((int)number_in(sample, "target"), channel ? channel : "");
    target.name = text_in(sample, "member");
    for (int frame = 0; bits && bits[frame]; frame++)
        ck_assert_float_eq(value_of(model, clip, target, (float)frame), bits[frame] == '1');
    for (int at = 0; json_object_get(sample, "values") && at < 3; at++) {
        const double expected = number_in(sample, text_of("values.%d", at));
        ck_assert_double_eq_tol(value_of(model, clip, target, (const float[]){0, 7.5F, 30}[at]),
                                expected, 1e-5 * fmax(1, fabs(expected)));
    }
    /* A quaternion and its negative are one rotation. */
    double gaps[2] = {0};
    for (; target.component < (int)json_array_size(json_object_get(sample, "frame_15"));
         target.component++) {
        const double expected = number_in(sample, text_of("frame_15.%d", target.component)),
                     value = value_of(model, clip, target, 15);
        gaps[0] = fmax(gaps[0], fabs(value - expected));
        gaps[1] = fmax(gaps[1], fabs(value + expected));
    }
    ck_assert_double_lt(target.property == MR_ANIMATES_ROTATION ? fmin(gaps[0], gaps[1]) : gaps[0],
                        1e-4);
}

static void check_bounds(marrow_model *model, const char *clip, json_t *expected)
{
    for (int at = 0; at < model->mesh_count; at++)
        model->meshes[at].visible = true;
    for (int at = 0; at < model->mesh_node_count; at++)
        model->mesh_nodes[at].visible = true;
    const mr_box box = bounds_of(at_frame(model, clip, 15));
    for (int axis = 0; axis < 3; axis++) {
        ck_assert_double_eq_tol(box.min.raw[axis], number_in(expected, text_of("min.%d", axis)),
                                3e-4);
        ck_assert_double_eq_tol(box.max.raw[axis], number_in(expected, text_of("max.%d", axis)),
                                3e-4);
    }
}

static void check_animation(marrow_model *model, json_t *expected)
{
    static const char *const kinds[] = {"skeletal", "material", "visibility",
                                        "light",    "camera",   "fog"};
    mr_part_kind part = 0;
    while (!mr_same(kinds[part], text_in(expected, "kind")))
        part++;
    const int index = marrow_model_find_clip(model, text_in(expected, "name"));
    ck_assert_int_ge(index, 0);
    const mr_clip *clip = &model->clips[index];
    ck_assert_double_eq(clip->parts[part].frames, number_in(expected, "frames"));
    ck_assert_int_eq(clip->parts[part].loops, json_is_true(json_object_get(expected, "loops")));
    int members = 0;
    for (mr_channels entry = mr_entry_at(clip, clip->channels); entry.first != entry.end;
         entry = mr_entry_at(clip, entry.end))
        members += mr_part_with(entry.first->target.property) == part;
    ck_assert_int_eq(members, (int)number_in(expected, "members"));
    json_t *samples = json_object_get(expected, "samples");
    for (size_t at = 0; at < json_array_size(samples); at++)
        check_sample(model, clip, json_array_get(samples, at));
    if (part == MR_SKELETAL_PART)
        check_bounds(model, clip->name, json_object_get(expected, "bounds_at_15"));
}

static marrow_model *load_file(int index)
{
    return load(shared_path(text_of("bch/%s", files[index].name)));
}

SHARED_TEST_EACH(the_animations_are_as_expected_also_once_rewritten, 2 * MR_COUNT(files))
{
    marrow_model *model = load_file(_i / 2);
    model->origin.is_outgrown = true;
    if (_i % 2)
        model = converted(pose_of(model), NULL, "out.bch");
    json_t *all = parse_json(read_file(shared_path("bch/expected.json"), NULL)),
           *animations = json_object_get(json_object_get(all, files[_i / 2].name), "animations");
    ck_assert_uint_gt(json_array_size(animations), 0);
    for (size_t at = 0; at < json_array_size(animations); at++)
        check_animation(model, json_array_get(animations, at));
}

/* In the model's own space, since a twin may have lost its transform. */
static void assert_same_bones(const marrow_pose *pose, const marrow_pose *other, float tolerance)
{
    const marrow_pose *poses[] = {pose, other};
    mr_placed_bone *placed[2];
    for (int side = 0; side < 2; side++) {
        placed[side] = zeroed((size_t)poses[side]->model->bone_count, sizeof(mr_placed_bone));
        mr_place_bones_in_model(poses[side], placed[side]);
    }
    for (int bone = 0; bone < pose->model->bone_count; bone++) {
        const char *name = pose->model->bones[bone].name;
        const ptrdiff_t partner = bone_called(other, name) - other->model->bones;
        for (int column = 0; column < 4; column++)
            ck_assert_msg(glms_vec4_distance(placed[0][bone].world_from_bone.col[column],
                                             placed[1][partner].world_from_bone.col[column]) <
                              tolerance,
                          "bone %s is elsewhere at %g s of %s", name, pose->seconds,
                          pose->model->clips[pose->clip].name);
    }
}

SHARED_TEST_EACH(a_file_moves_as_its_twin_does_and_so_does_the_twin_as_a_bch, 2 * MR_COUNT(files))
{
    if (!files[_i / 2].twin)
        return;
    const marrow_model *twin = load(shared_path(text_of("%s", files[_i / 2].twin))),
                       *model =
                           _i % 2 ? converted(pose_of(twin), NULL, "out.bch") : load_file(_i / 2);
    ck_assert_int_eq(model->clip_count, twin->clip_count);
    for (const mr_clip *clip = twin->clips; clip < twin->clips + twin->clip_count; clip++) {
        for (int step = 0; step < 9; step++) {
            const double seconds = (double)clip->seconds * step / 7.3;
            const marrow_pose *ours = playing(model, clip->name, seconds),
                              *theirs = playing(twin, clip->name, seconds);
            assert_same_bones(theirs, ours, 1e-3F);
            for (int at = 0; at < twin->material_count; at++) {
                const mr_material *a = &ours->model->materials[at],
                                  *b = &theirs->model->materials[at];
                ck_assert_str_eq(a->name, b->name);
                ck_assert_float_eq_tol(a->colors[MR_COLOR_CONSTANT1].a,
                                       b->colors[MR_COLOR_CONSTANT1].a, 0.004F);
                ck_assert(!b->coordinator_count || fabsf(a->coordinators->translate[1] -
                                                         b->coordinators->translate[1]) < 1e-5F);
            }
        }
    }
}

SHARED_TEST_EACH(every_form_of_the_walk_agrees_also_in_other_formats, 3)
{
    const marrow_model *model = load(shared_path("bch/fox-features-v23.bch"));
    if (_i)
        model = converted(pose_of(model), NULL, _i == 1 ? "out.cgfx" : "out.glb");
    for (int frame = 0; frame < 42; frame += 15) {
        const marrow_pose *walk = at_frame(model, "Walk", frame);
        /* The packed formats have moved their keys a little, which shows where the walk is fast. */
        for (int format = 0; format < 8; format++)
            if (frame < 30 || format % 3 == 0)
                assert_same_bones(at_frame(model, text_of("Walk_format%d", format), frame), walk,
                                  0.05F);
        assert_same_bones(at_frame(model, "Walk_baked", frame), walk, 1e-3F);
        assert_same_bones(at_frame(model, "Walk_matrices", frame), walk, 1e-3F);
    }
}

SHARED_TEST(a_clip_from_an_fbx_moves_the_same_in_a_bch)
{
    const marrow_model *source =
                           load(shared_path("fbx/maya_game_sausage_7500_binary_combined.fbx")),
                       *written = converted(pose_of(source), NULL, "out.bch");
    const double seconds = source->clips->seconds * 0.4;
    const points moved = points_of(playing(source, NULL, seconds));
    ck_assert_double_lt(gap_between(points_of(playing(written, NULL, seconds)), moved), 2e-3);
    ck_assert_double_gt(gap_between(points_of(pose_of(written)), moved), 2e-2);
}
