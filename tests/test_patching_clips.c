/* A new clip goes into a CGFX, and all else keeps its bytes. */
#include "anim/clips.h"
#include "patch_edits.h"

#define SHEET source_path("tests/fuzz/seeds/everything.cgfx")

/* The first clip becomes one that slides the bone along X, to `keys` - 1 in as many frames. Every
 * other key is half a unit behind, so that none can be left out. */
static void slide(marrow_model *model, int bone, int keys)
{
    mr_key *values = zeroed((size_t)keys, sizeof *values);
    for (int at = 0; at < keys; at++)
        values[at] = (mr_key){(float)at, (float)at - (float)(at % 2) / 2};
    mr_clip *clip = model->clips;
    *clip = (mr_clip){clip->name, (float)(keys - 1) / 60, .counts_frames = true,
                      .parts = {{true, false, (float)(keys - 1)}}};
    mr_add_channel(model->arena, clip, (mr_clip_target){MR_ANIMATES_TRANSLATION, bone},
                   mr_curve_of(model->arena, mr_segment_of(model->arena, MR_LINEAR, values, keys)));
    mr_record_edit(model->arena, &model->origin, (mr_model_edit){MR_EDITED_CLIP, 0});
}

/* The arm has the clips "Bend" and "Bend" again, under another name. */
static void write_arm(void)
{
    marrow_model *model = load(source_path("tests/fixtures/mods/arm.cgfx"));
    ck_assert_ptr_nonnull(MR_APPEND(model->arena, model->clips, model->clip_count));
    model->clips[1] = model->clips[0];
    model->clips[1].name = "Other";
    converted(pose_of(model), NULL, "arm.cgfx");
}

TEST(a_patched_clip_has_the_new_keys_and_the_old_ones_place)
{
    write_arm();
    marrow_model *model = load("arm.cgfx");
    slide(model, 1, 3);
    cgfx_audit before = audit_cgfx("arm.cgfx"), after = patch_to(model, "a.cgfx");
    assert_changed_only(&before, &after, "/clips0/Bend*");
    ck_assert(find_in(&before, "/clips0/Bend/tracks/lower") &&
              !find_in(&after, "/clips0/Bend/tracks/lower"));
    assert_floats(piece_of(&after, "/clips0/Bend/tracks/upper/curve7/segments/0") + 0x14, 0, 0, 1,
                  0.5F, 2, 2);
}

TEST(a_patched_clip_leaves_no_old_keys_behind)
{
    write_arm();
    size_t sizes[4];
    for (int at = 0; at < MR_COUNT(sizes); at++) {
        marrow_model *model = load("arm.cgfx");
        slide(model, 1, at % 2 ? 1001 : 3);
        sizes[at] = patch_to(model, "arm.cgfx").size;
    }
    ck_assert(sizes[2] == sizes[0] && sizes[3] == sizes[1]);
    ck_assert_int_le(labs((long)(sizes[1] - sizes[0]) - 998 * 8), 0x80);
}

TEST(a_patched_clip_that_is_as_it_was_keeps_every_byte)
{
    marrow_model *model = load(SHEET);
    toggle_loops(model, 0);
    toggle_loops(model, 0);
    ck_assert_int_eq(marrow_convert(context, pose_of(model), NULL, "a.cgfx"), MARROW_OK);
    assert_runs(run("cmp '%s' a.cgfx", SHEET));
}

TEST(a_patched_clip_loses_the_parts_that_the_new_one_lacks)
{
    converted(pose_of(load(SHEET)), NULL, "sheet.cgfx");
    marrow_model *model = load("sheet.cgfx");
    slide(model, 0, 3);
    cgfx_audit before = audit_cgfx("sheet.cgfx"), after = patch_to(model, "a.cgfx");
    assert_changed_only(&before, &after, "/clips*");
    ck_assert(find_in(&before, "/clips1/play") && find_in(&before, "/clips2/play"));
    ck_assert_mem_eq(after.bytes + 0x6C, (char[16]){0}, 16);
    assert_near(point_on(playing(load("a.cgfx"), "play", 1), "root", 0, 0, 0), 2, 0, 0);
}

TEST(a_patched_clip_may_move_a_bone_of_the_same_patch)
{
    write_arm();
    marrow_model *model = load("arm.cgfx");
    add_part(model, "horn", 1);
    slide(model, model->bone_count - 1, 3);
    cgfx_audit after = patch_to(model, "a.cgfx");
    piece_of(&after, "/models/arm/groups/SkeletalAnimation/members/horn");
    assert_near(point_on(playing(load("a.cgfx"), "Bend", 1), "horn", 0, 0, 0), 2, 0, 3);
}

/* The console finds a track's target through the group, and static models ship without any. */
TEST_EACH(a_patched_clip_gets_the_group_that_it_needs_in_the_models_form, 2)
{
    write_arm();
    cgfx_audit arm = audit_cgfx("arm.cgfx");
    char *changed = read_file("arm.cgfx", NULL),
         *model_bytes = changed + place_of(&arm, "/models/arm");
    memset(model_bytes + 0x28, 0, 8);
    model_bytes[0xB] = _i ? 9 : 7;
    write_bytes("bare.cgfx", changed, arm.size);
    marrow_model *model = load("bare.cgfx");
    slide(model, 1, 3);
    cgfx_audit before = audit_cgfx("bare.cgfx"), after = patch_to(model, "a.cgfx");
    assert_changed_only(&before, &after, "/clips0/Bend* /models/arm */groups */SkeletalAnimation*");
    ck_assert_uint_eq(word_at(piece_of(&after, "/models/arm/groups/SkeletalAnimation") + 0x10), 1);
    const char *member = piece_of(&after, "/models/arm/groups/SkeletalAnimation/members/upper");
    ck_assert_str_eq(follow(member + (_i ? 0x1C : 0x28)), "upper");
}

static const char *const animated_files[] = {"bootntr", "sliderpong", "universal-updater"};

SHARED_TEST_EACH(a_real_file_takes_a_new_clip_and_keeps_all_else, MR_COUNT(animated_files))
{
    const char *path = shared_path(text_of("cgfx/%s.cgfx", animated_files[_i]));
    marrow_model *model = load(path);
    toggle_loops(model, 0);
    cgfx_audit before = audit_cgfx(path), after = patch_to(model, "a.cgfx");
    assert_changed_only(&before, &after, "/clips?/COMMON*");
    /* The last has baked translations, and curves take half as much room again. */
    ck_assert_uint_le(after.size, before.size + (_i == 2 ? 3 * 601 * 8 + 0x100 : 0x80));
    const marrow_model *again = load("a.cgfx");
    for (mr_part_kind part = 0; part < MR_MODEL_PARTS; part++) {
        const char *old = find_in(&before, text_of("/clips%d/COMMON", part)),
                   *fresh = find_in(&after, text_of("/clips%d/COMMON", part));
        ck_assert(old ? word_at(fresh + 4) == word_at(old + 4) && !word_at(fresh + 0x10) : !fresh);
    }
    ck_assert_double_le(gap_between(points_of(playing(again, "COMMON", 0.7)),
                                    points_of(playing(load(path), "COMMON", 0.7))),
                        1e-5);
}
