/* Which of another file's bones stand for which of a model's. */
#include "edit/bone_map.h"
#include "support.h"

/* A chain of bones, whose names have '/' between them. */
static marrow_model *chain_of(const char *path, const char *names)
{
    marrow_model *model = zeroed(1, sizeof *model);
    model->path = path;
    model->bones = zeroed(strlen(names), sizeof *model->bones);
    for (char *rest = text_of("%s", names), *name; (name = strsep(&rest, "/")); model->bone_count++)
        model->bones[model->bone_count] = (mr_bone){name, model->bone_count - 1};
    return model;
}

static void free_arena(void *arena)
{
    mr_arena_free(arena);
}

/* The partner of each of the donor's bones, or "-". NULL after an error. */
static const char *partners_of(const char *theirs, const char *ours)
{
    const marrow_model *donor = chain_of("theirs", theirs), *model = chain_of("ours", ours);
    mr_begin(context);
    const mr_bone_pairs pairs =
        mr_match_bones(context, free_later(mr_arena_new(1 << 24), free_arena), model,
                       (mr_range){0, model->bone_count}, donor);
    const char *found = "";
    for (int at = 0; pairs.bone_of && at < donor->bone_count; at++)
        found = text_of("%s/%s", found,
                        pairs.bone_of[at] == MR_NONE ? "-" : model->bones[pairs.bone_of[at]].name);
    return pairs.bone_of ? found + 1 : NULL;
}

static const struct {
    const char *theirs, *ours, *partners;
} namings[] = {
    {"b/a/c", "a/b", "b/a/-"},
    {"mixamorig1:Hips/mixamorig1:Spine", "Hips/Spine", "Hips/Spine"},
    {"Hips/Spine", "mixamorig:Hips/mixamorig:Spine", "mixamorig:Hips/mixamorig:Spine"},
    {"take:rig:Hips", "hero:Hips", "hero:Hips"},
    {"Armature|Hips", "Hips", "Hips"},
    {"mixamorigHips/mixamorig2_Spine", "Hips/mixamorig:Spine", "Hips/mixamorig:Spine"},
    {"Armature_hip/Armature_leg/Armature_toe", "hip/leg/toe", "hip/leg/toe"},
    {"Hips.001/arm.L.002", "Hips/arm.L", "Hips/arm.L"},
    {"Hips", "Hips.001", "Hips.001"},
    {"mixamorig1:Hips.001", "mixamorig:Hips", "mixamorig:Hips"},
    {"upper_arm_L", "upper arm.L", "upper arm.L"},
    /* The very name prevails, and names that tell bones apart are not passed over. */
    {"Bone.001/Bone", "Bone/Bone.001", "Bone.001/Bone"},
    {"Bone.001/Bone", "Bone", "-/Bone"},
    {"a:Hips/b:Hips", "b:Hips/a:Hips", "a:Hips/b:Hips"},
    {"Bone.001", "Bone.002", "-"},
    {"Spine1/Spine_01", "Spine", "-/-"},
    {"L_arm/L_hand/L_thumb", "R_arm/R_hand/R_thumb", "-/-/-"},
    {"L:arm", "R:arm", "-"},
};

TEST_EACH(names_are_paired_but_for_namespaces_numbers_and_punctuation, MR_COUNT(namings))
{
    ck_assert_str_eq(partners_of(namings[_i].theirs, namings[_i].ours), namings[_i].partners);
    assert_no_messages();
}

TEST(a_bone_with_several_namesakes_is_paired_with_none)
{
    ck_assert_str_eq(partners_of("Hips", "a:Hips/b:Hips"), "-");
    assert_contains(find_message("ambiguous-bone")->text, "several of the model's");
    marrow_context_clear_messages(context);
    ck_assert_str_eq(partners_of("Hips.001/Hips.002", "Hips"), "-/-");
    assert_contains(find_message("ambiguous-bone")->text, "several of this file's");
}

TEST(numbers_that_count_the_joints_of_a_chain_are_not_passed_over)
{
    ck_assert_str_eq(partners_of("tail.001/tail.002", "tail/tail.001"), "tail.001/-");
    ck_assert(find_message("ambiguous-bone"));
    ck_assert_str_eq(partners_of("tail/tail.001", "tail.001/tail.002"), "-/tail.001");
}

static const char *partners_by_file(const char *path)
{
    ck_assert_int_eq(marrow_context_set_bone_map(context, path), MARROW_OK);
    return partners_of("mixamorig:Hips/Left Arm/Spine/tail", "pelvis/Arm L/Spine/tail");
}

static const char *partners_by(const char *map)
{
    write_text("map.txt", map);
    return partners_by_file("map.txt");
}

#define MAPPED "pelvis/Arm L/Spine/tail"

static const char *const maps[] = {
    "mixamorig:Hips pelvis\nLeft Arm Arm L\n",
    "Hips=pelvis\r\nLeft Arm = Arm L",
    "\xEF\xBB\xBFHips\tpelvis\rLeft Arm\tArm L\r",
    "Hips,pelvis,\n,,\nLeft Arm,Arm L,\n",
    "\"Hips\";\"pelvis\"\n\"Left Arm\";\"Arm L\"\n",
    "# A comment\n\n  Hips -> pelvis # another\n; a third\nLeft Arm => Arm L // a fourth\n",
    "mixamorig7:Hips: pelvis\n'Left Arm': 'Arm L'\n",
    "“Hips” → “pelvis”\u00A0\nLeft Arm\u00A0=\u00A0Arm L\n",
    "Hips = pelvis\nHips = pelvis\nLeft Arm = Arm L\nSpine = Spine\n",
    ",Hips,pelvis\n,Left Arm,Arm L\n",
};

TEST_EACH(a_bone_map_is_read_as_people_write_it, MR_COUNT(maps))
{
    ck_assert_pstr_eq(partners_by(maps[_i]), MAPPED);
    assert_no_messages();
}

TEST(a_bone_map_may_be_in_utf_16)
{
    write_text("map.txt", maps[1]);
    assert_runs(run("iconv -f UTF-8 -t UTF-16 map.txt >wide.txt"));
    ck_assert_pstr_eq(partners_by_file("wide.txt"), MAPPED);
}

TEST(a_bone_map_prevails_over_names)
{
    ck_assert_pstr_eq(partners_by("Spine = tail\n"), "-/-/tail/-");
    ck_assert_pstr_eq(partners_by("Spine = tail\ntail = Spine\n"), "-/-/tail/Spine");
}

TEST(a_bone_map_that_has_the_model_first_is_read_that_way)
{
    ck_assert_pstr_eq(partners_by("pelvis = Hips\ntail = Spine\n"), "pelvis/-/tail/-");
    ck_assert(find_message("reversed-bone-map"));
}

TEST(a_line_with_an_unknown_bone_is_warned_of_with_the_nearest_name)
{
    ck_assert_pstr_eq(partners_by("Left Arm = Arm L\nHips = pelvs\n"), "-/Arm L/Spine/tail");
    assert_message("unknown-bone", 2);
    assert_contains(all_messages(), "ours has no bone \"pelvs\"");
    assert_contains(all_messages(), "\"pelvis\"");
    partners_by("# nothing\n");
    ck_assert(find_message("empty-bone-map"));
}

TEST_EACH(a_fault_in_a_bone_map_is_an_error_on_its_line, 3)
{
    static const char *const lines[] = {"Spine", "Hips = tail", "tail = pelvis"};
    ck_assert_ptr_null(partners_by(text_of("Hips = pelvis\n\n%s\n", lines[_i])));
    assert_message("bad-bone-map", 3);
}

TEST(a_line_that_gives_two_pairs_is_refused)
{
    write_text("map.txt", "a b c\n");
    marrow_context_set_bone_map(context, "map.txt");
    ck_assert_ptr_null(partners_of("a/a b", "b c/c"));
    assert_contains(find_message("bad-bone-map")->text, "in quotes");
    write_text("map.txt", "\"a b\" \"c\"\n");
    ck_assert_pstr_eq(partners_of("a/a b", "b c/c"), "-/c");
}

TEST(a_bone_map_is_an_input_like_any_other)
{
    const char *arm = source_path("tests/fixtures/mods/arm.cgfx"),
               *words = text_of("marrow convert '%s' --anim '%s' --bone-map", arm, arm);
    ck_assert_int_eq(run("%s missing.txt -o a.glb", words).status, 2);
    ck_assert_int_eq(run("%s '%s' -o a.glb", words, arm).status, 1);
    ck_assert(!exists("a.glb"));
    write_text("map.obj", "upper = upper\n");
    ck_assert_int_eq(run("%s map.obj -o map.obj", words).status, 2);
    ck_assert_str_eq(read_file("map.obj", NULL), "upper = upper\n");
}
