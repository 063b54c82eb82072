/* Banners as whole files, with their slots and sound. */
#include "menu_files.h"

enum { COMMON, EUR_EN, EUR_FR, JPN_JP = 9, SOUND_WORD = 0x84 };

/* It has the lamp, a red picture in French, a blue one in Japanese, and the ramps. */
static void make_whole(void)
{
    link_inputs();
    write_plain_picture("red.png", 16, 8, PURE_RED);
    write_plain_picture("blue.png", 16, 8, PURE_BLUE);
    write_ramps("ramps.wav", 2, 32000, 33);
    assert_runs(run("marrow convert fixtures/lamp.cmdl --fit --sound ramps.wav --language "
                    "jpn_jp=blue.png --language EUR_FR=red.png -o whole.bnr"));
}

static void write_with_word(const char *path, size_t offset, uint32_t value)
{
    size_t size = 0;
    char *file = read_file("whole.bnr", &size);
    memcpy(file + offset, &value, sizeof value);
    write_bytes(path, file, size);
}

/* ---- Writing ---- */

TEST(a_banner_is_its_header_its_slots_in_order_and_its_sound)
{
    make_whole();
    const char *file = read_file("whole.bnr", NULL);
    ck_assert_mem_eq(file, "CBMD\0\0\0\0\x88\0\0", 12);
    uint32_t last = 0;
    for (int offset = 8; offset <= SOUND_WORD; offset += 4) {
        uint32_t start = word_at(file + offset);
        bool is_filled = offset == 8 || offset == 0x10 || offset == 0x2C || offset == SOUND_WORD;
        ck_assert(is_filled ? start > last : start == 0);
        ck_assert_uint_eq(start % (offset == SOUND_WORD ? 0x20 : 4), 0);
        last = MR_MAX(last, start);
    }
    assert_runs(run("marrow convert fixtures/lamp.cmdl --fit --profile banner -o a.cgfx && marrow "
                    "convert ramps.wav -o a.bcwav"));
    assert_same_bytes(slot_of("whole.bnr", COMMON), bytes_of("a.cgfx"));
    assert_same_bytes(sound_of("whole.bnr"), bytes_of("a.bcwav"));
    assert_ends(run("marrow validate whole.bnr --profile banner --strict"), 0, "in JPN_JP, ");
}

static const char *const sources[] = {"seeds/everything.gltf", "seeds/scene.lua",
                                      "seeds/everything.cgfx", "fixtures/pictures/runs.tga"};

TEST_EACH(any_source_fills_any_slot_and_gets_a_silence, MR_COUNT(sources))
{
    link_inputs();
    assert_runs(run("marrow convert %s --fit --turn 20 --language EUR_EN=%s --output-format bnr -o "
                    "- >banner && marrow validate banner --profile banner",
                    sources[_i], sources[_i]));
    json_t *common = tree_for("banner"), *english = tree_for("banner --model EUR_EN");
    ck_assert(json_equal(json_at(common, "bounds"), json_at(english, "bounds")));
    assert_json(common, "name", "\"COMMON\"");
    assert_json(english, "name", "\"EUR_EN\"");
    if (_i < 3)
        assert_json(english, "clips.0.name", "\"EUR_EN\"");
    const mr_sound *sound = load("banner")->sound;
    ck_assert(sound->channels == 2 && sound->length > 0 && mr_sound_seconds(sound) < 0.5);
    for (size_t at = 0; at < mr_sample_count(sound); at++)
        ck_assert(sound->samples[at] == 0);
}

static const mr_sound *fitted(const char *sound, const char *code)
{
    write_plain_picture("red.png", 16, 8, PURE_RED);
    assert_ends(run("marrow convert red.png --sound %s -o a.bnr --verbose", sound), 0, code);
    return load("a.bnr")->sound;
}

TEST(a_banner_s_sound_becomes_stereo)
{
    write_ramps("mono.wav", 1, 32000, 10);
    const mr_sound *sound = fitted("mono.wav", "note: the mono sound is copied");
    ck_assert(sound->channels == 2 && sound->samples[18] == 1009 && sound->samples[19] == 1009);
    write_ramps("three.wav", 3, 32000, 10);
    sound = fitted("three.wav", "warning: the sound's 3 channels are mixed");
    ck_assert(sound->channels == 2 && sound->samples[18] == 2009 && sound->samples[19] == 2009);
}

TEST(a_banner_s_sound_is_cut_only_past_three_seconds)
{
    write_ramps("long.wav", 2, 8000, 24001);
    const mr_sound *sound = fitted("long.wav", "[sound-length]");
    ck_assert_uint_eq(sound->length, 24000);
    ck_assert(sound->samples[2 * 23800 + 1] == 2000 && sound->samples[2 * 23999 + 1] == 0);
    write_ramps("exact.wav", 2, 8000, 24000);
    ck_assert_int_eq(fitted("exact.wav", "")->samples[2 * 23999 + 1], 2099);
}

TEST(a_banner_s_sound_loses_its_loop_and_keeps_its_rate)
{
    link_inputs();
    const mr_sound *sound = fitted("fixtures/sounds/pcm8.bcwav", "[sound-loop]");
    ck_assert(!sound->loops && mr_same(sound->encoding, "PCM16") && sound->samples[2] == 256);
    fitted("fixtures/sounds/ima.bcwav", "[sound-encoding]");
    write_ramps("fine.wav", 2, 96000, 10);
    ck_assert_int_eq(fitted("fine.wav", "[sound-rate]")->rate, 96000);
}

static const struct {
    const char *arguments;
    int status;
    const char *words;
} slips[] = {
    {"red.png --sound blue.png -o a.bnr", 2, "[no-sound]"},
    {"red.png --sound absent.wav -o a.bnr", 2, "[cannot-read]"},
    {"red.png --sound ramps.wav -o a.cgfx", 2, "name it banner.bnr"},
    {"red.png --language FR=blue.png -o a.bnr", 2, "choose from COMMON, EUR_EN, EUR_FR"},
    {"red.png --language blue.png -o a.bnr", 2, "SLOT=FILE"},
    {"red.png --language EUR_FR=ramps.wav -o a.bnr", 2, "[wrong-output]"},
    {"red.png --language COMMON=blue.png -o a.bnr", 2, "also given another"},
    {"whole.bnr --hide post --language COMMON=blue.png -o a.bnr", 2, "also given another"},
    {"red.png --sound ramps.wav --output-format bnr -o ramps.wav", 2, "[would-replace-input]"},
    {"red.png --language EUR_FR=whole.bnr -o whole.bnr", 2, "[would-replace-input]"},
    {"- --sound - -o a.bnr <red.png", 2, "only once"},
};

TEST_EACH(a_slip_in_making_a_banner_is_explained_and_changes_nothing, MR_COUNT(slips))
{
    make_whole();
    const char *before = run("cksum *.*").out;
    assert_ends(run("marrow convert %s", slips[_i].arguments), slips[_i].status, slips[_i].words);
    ck_assert_str_eq(run("cksum *.*").out, before);
}

TEST(a_slot_that_is_given_twice_takes_the_last_with_a_warning)
{
    make_whole();
    assert_runs(run("marrow convert red.png --language EUR_FR=blue.png -o once.bnr"));
    assert_ends(run("marrow convert red.png --language EUR_FR=red.png --language eur_fr=blue.png "
                    "-o twice.bnr && cmp once.bnr twice.bnr"),
                0, "blue.png: warning: slot EUR_FR was already given");
}

TEST(each_summary_tells_only_of_its_own_file)
{
    make_whole();
    write_ramps("mono.wav", 1, 44100, 10);
    char *said =
        run("marrow convert whole.bnr --fit --sound mono.wav --language USA_EN=red.png -o a.bnr")
            .err;
    const char *language = strsep(&said, "\n"), *input = strsep(&said, "\n");
    ck_assert(mr_starts_with(language, "red.png: ") && mr_starts_with(input, "whole.bnr: "));
    assert_contains(language, "; also: encoded textures (");
    assert_contains(input, "made the sound stereo, read one of the input's slots");
    said = run("marrow convert whole.bnr --language USA_EN=red.png -o a.bnr").err;
    assert_contains(said, "; also: encoded textures (--verbose) [summary]\nwhole.bnr: note: ");
}

TEST(a_summary_takes_in_what_the_writer_leaves_out)
{
    link_inputs();
    write_text("a.cmdl", replaced(read_file("seeds/everything.cmdl", NULL), "<Models>",
                                  "<EditData><Mine /></EditData><Models>"));
    char *said = run("marrow convert a.cmdl --fit -o a.bnr 2>&1 | grep ': note: '").out;
    assert_contains(said, "left out edit data and unknown XML");
    ck_assert_str_eq(strchr(said, '\n'), "\n");
}

TEST(a_summary_leaves_what_a_scene_prints)
{
    write_text("a.lua", "print('the radius is 3')\nsphere{radius = 3}\n");
    outcome result = run("marrow convert a.lua --fit -o a.bnr");
    assert_ends(result, 0, "the radius is 3 [print]");
    assert_contains(result.err, "added silence as its sound");
}

/* ---- Reading ---- */

SHARED_TEST(a_language_is_chosen_by_its_slot)
{
    link_inputs();
    json_t *french = tree_for("data/archives/bannertool.bnr --model EUR_FR");
    ck_assert(json_equal(json_at(french, "shapes"),
                         json_at(tree_for("data/cgfx/craftus.cgfx"), "shapes")));
    assert_json(french, "name", "\"COMMON\"");
    json_t *expected = expected_of("bannertool.bnr"), *slot = NULL;
    ck_assert(json_equal(json_at(french, "banner.size"), json_at(expected, "size")));
    ck_assert_uint_eq(json_array_size(json_at(french, "banner.slots")), 3);
    size_t at = 0;
    json_array_foreach(json_at(french, "banner.slots"), at, slot) {
        const char *name = json_string_value(json_at(slot, "name"));
        json_t *model = json_object_get(json_at(expected, "models"), name);
        ck_assert(json_equal(json_at(slot, "size"), json_at(model, "size")));
        assert_runs(run("marrow convert data/archives/bannertool.bnr --model %s -o a.cgfx && cmp "
                        "a.cgfx data/%s",
                        name, json_string_value(json_at(model, "same_as"))));
    }
}

TEST(a_slot_is_found_by_its_position_and_not_by_its_model_s_name)
{
    make_whole();
    write_with_word("moved.bnr", 8 + 4 * EUR_EN, word_at(read_file("whole.bnr", NULL) + 0x2C));
    assert_json(tree_for("moved.bnr --model EUR_EN"), "name", "\"JPN_JP\"");
    assert_ends(run("marrow tree whole.bnr --model EUR_EN"), 2,
                "slot EUR_EN is empty; choose from those that it fills: COMMON, EUR_FR, JPN_JP");
    assert_ends(run("marrow tree whole.bnr --model french"), 2,
                "no slot \"french\"; choose from those that it fills: COMMON, EUR_FR, JPN_JP");
    assert_ends(run("marrow tree whole.bnr --model EUR_FR"), 0, "(shown above)\n  JPN_JP: ");
    assert_ends(run("marrow tree seeds/lamp.bnr --model lamp"), 0, "\nSound\n  none\n");
    assert_ends(run("marrow tree whole.bnr --format dot"), 0, "digraph");
}

TEST(a_banner_opens_without_a_common_model_or_a_sound)
{
    make_whole();
    write_with_word("languages.bnr", 8, 0);
    assert_ends(run("marrow tree languages.bnr"), 0, "no common model, so that of EUR_FR is read");
    assert_runs(run("marrow convert languages.bnr --fit -o a.bnr"));
    ck_assert(!slot_of("a.bnr", COMMON).bytes && slot_of("a.bnr", EUR_FR).bytes);
    write_with_word("mute.bnr", SOUND_WORD, 0);
    ck_assert_ptr_null(json_object_get(tree_for("mute.bnr"), "sound"));
    assert_ends(run("marrow convert mute.bnr -o a.wav"), 2, "[no-sound]");
    char bare[0x88] = "CBMD";
    write_bytes("bare.cbmd", bare, sizeof bare);
    assert_ends(run("marrow tree bare.cbmd"), 1, "[bad-banner]");
}

TEST(only_what_needs_a_damaged_part_fails)
{
    make_whole();
    write_bytes("cut.bnr", bytes_of("whole.bnr").bytes, bytes_of("whole.bnr").size - 1);
    assert_runs(run("marrow render cut.bnr --size 8 && marrow convert cut.bnr --sound ramps.wav -o "
                    "a.bnr && cmp a.bnr whole.bnr"));
    assert_ends(run("marrow tree cut.bnr"), 0, "warning: the sound cannot be read: it is cut");
    assert_ends(run("marrow validate cut.bnr"), 1, "[bad-sound]");
    assert_ends(run("marrow convert cut.bnr -o a.wav"), 1, "[bad-sound]");
    assert_ends(run("marrow convert cut.bnr -o b.bnr"), 1, "[bad-sound]");
    assert_ends(run("marrow diff cut.bnr whole.bnr"), 1, "only the second has a sound");

    write_with_word("bad.bnr", word_at(read_file("whole.bnr", NULL) + 0x10), 0x7FFFF11);
    assert_ends(run("marrow tree bad.bnr"), 0, "EUR_FR: damaged");
    assert_ends(run("marrow validate bad.bnr"), 1, "stream of slot EUR_FR");
    assert_ends(run("marrow convert bad.bnr -o b.bnr"), 1, "[bad-packing]");
    assert_runs(run("marrow convert bad.bnr --language EUR_FR=red.png -o b.bnr"));
}

/* ---- From a banner to a banner ---- */

static const struct {
    const char *flags;
    int changed; /* a slot, or else none */
    bool changes_sound;
} edits[] = {
    {"", MR_NONE},
    {"--sound fixtures/sounds/tones.flac", MR_NONE, true},
    {"--language EUR_FR=blue.png", EUR_FR},
    {"--fit --language COMMON=blue.png", COMMON},
    {"--turn 90", COMMON},
    {"--scale 0.5 --model JPN_JP", JPN_JP},
    {"--model EUR_FR --replace-texture red=blue.png", EUR_FR},
    {"--billboard post=YAxial", COMMON},
};

TEST_EACH(a_banner_keeps_the_bytes_of_all_that_is_not_changed, MR_COUNT(edits))
{
    static const int filled[] = {COMMON, EUR_FR, JPN_JP};
    make_whole();
    assert_runs(run("marrow convert whole.bnr %s -o new.bnr", edits[_i].flags));
    for (int at = 0; at < MR_COUNT(filled); at++) {
        mr_bytes old = packed_slot_of("whole.bnr", filled[at]),
                 now = packed_slot_of("new.bnr", filled[at]);
        bool is_same = old.size == now.size && mr_same_bytes(old.bytes, now.bytes, old.size);
        ck_assert_int_eq(is_same, filled[at] != edits[_i].changed);
    }
    if (edits[_i].changes_sound)
        assert_runs(run("marrow diff new.bnr fixtures/sounds/tones.flac"));
    else
        assert_same_bytes(sound_of("new.bnr"), sound_of("whole.bnr"));
    assert_ends(run("marrow diff whole.bnr new.bnr"), _i > 0,
                edits[_i].changes_sound      ? "sound: the rates"
                : edits[_i].changed > COMMON ? "slots: slot "
                                             : "The models");
}

SHARED_TEST(a_slot_is_patched_as_a_bare_cgfx_is)
{
    link_inputs();
    const char *old = "data/archives/bannertool.bnr",
               *edit = text_of("--replace-texture '%s'=data/archives/inputs/icon.png",
                               load("data/cgfx/craftus.cgfx")->textures->name);
    assert_runs(run("marrow convert %s --model EUR_FR %s -o a.bnr && marrow convert "
                    "data/cgfx/craftus.cgfx %s -o a.cgfx",
                    old, edit, edit));
    assert_same_bytes(slot_of("a.bnr", EUR_FR), bytes_of("a.cgfx"));
    assert_same_bytes(packed_slot_of("a.bnr", COMMON), packed_slot_of(old, COMMON));
    assert_same_bytes(packed_slot_of("a.bnr", 13), packed_slot_of(old, 13));
    assert_same_bytes(sound_of("a.bnr"), sound_of(old));
    /* A sound that needs no fitting keeps even its ADPCM. */
    assert_runs(run("marrow convert %s --sound data/archives/bell-dsp.bcwav -o b.bnr", old));
    assert_same_bytes(sound_of("b.bnr"), bytes_of("data/archives/bell-dsp.bcwav"));
}

TEST(a_patched_slot_is_held_to_the_size_of_a_banner)
{
    make_whole();
    write_plain_picture("large.png", 512, 512, PURE_BLUE);
    assert_ends(run("marrow convert whole.bnr --model EUR_FR --replace-texture red=large.png "
                    "--texture-format RGBA4 -o a.bnr"),
                1, "[banner-size]");
    ck_assert(!exists("a.bnr"));
}

TEST(a_banner_that_goes_to_another_format_says_what_is_left_out)
{
    make_whole();
    assert_ends(run("marrow convert whole.bnr -o a.glb"), 0,
                "leaves out the banner's sound and its models for EUR_FR, JPN_JP [");
    assert_ends(run("marrow convert whole.bnr --model JPN_JP -o a.cgfx"), 0, "COMMON, EUR_FR [");
    assert_same_bytes(bytes_of("a.cgfx"), slot_of("whole.bnr", JPN_JP));
    assert_ends(run("marrow convert whole.bnr -o a.wav"), 0, "models for COMMON, EUR_FR, JPN_JP [");
    assert_runs(run("cmp a.wav ramps.wav"));
}

TEST(diff_sees_a_slot_that_only_one_banner_fills)
{
    make_whole();
    write_with_word("fewer.bnr", 8 + 4 * JPN_JP, 0);
    assert_ends(run("marrow diff whole.bnr fewer.bnr"), 1, "only the first fills slot JPN_JP");
}

TEST(a_banner_hears_of_its_profile_s_rules_but_fails_only_if_that_is_asked_for)
{
    link_inputs();
    assert_ends(run("marrow validate seeds/lamp.bnr --strict"), 0, "warning: the file must hold");
    assert_ends(run("marrow validate seeds/lamp.bnr --profile banner"), 1, "[banner-name]");
}

/* ---- The library ---- */

static bool give_sound(void *user, const char *path, const void **bytes, size_t *size)
{
    *bytes = ((const mr_bytes *)user)->bytes;
    *size = ((const mr_bytes *)user)->size;
    return mr_same(path, "chime");
}

static bool take_file(void *user, const char *path, const void *bytes, size_t size)
{
    ++*(int *)user;
    write_bytes(text_of("taken-%s", path), bytes, size);
    return true;
}

TEST(a_program_makes_a_banner_and_an_icon_without_a_disk)
{
    mr_bytes ogg = bytes_of(source_path("tests/fixtures/sounds/tones.ogg"));
    marrow_pose *pose = pose_of(load_text(lamp()));
    marrow_conversion *conversion = new_conversion();
    marrow_banner *banner = NULL;
    int taken = 0;
    marrow_context_set_reader(context, give_sound, NULL, &ogg);
    marrow_context_set_writer(context, take_file, &taken);
    ck_assert_int_eq(marrow_banner_new(context, &banner), MARROW_OK);
    ck_assert_int_eq(marrow_banner_save(context, banner, "a.bnr"), MARROW_BAD_ARGUMENT);
    ck_assert_int_eq(marrow_banner_set_sound(context, banner, load("chime")), MARROW_OK);
    ck_assert_int_eq(marrow_banner_set_sound(context, banner, pose->model), MARROW_BAD_ARGUMENT);
    ck_assert_int_eq(marrow_banner_set_model(context, banner, "COMMON", pose, NULL), MARROW_OK);
    ck_assert_int_eq(marrow_banner_save(context, banner, "a.bnr"), MARROW_OK);
    marrow_banner_free(banner);
    ck_assert_int_eq(marrow_conversion_set_title(context, conversion, MARROW_TITLE, NULL, "Lamp"),
                     MARROW_OK);
    ck_assert_int_eq(marrow_conversion_set_icon(context, conversion, "colour", "red"),
                     MARROW_BAD_ARGUMENT);
    ck_assert_int_eq(marrow_convert(context, pose, conversion, "a.smdh"), MARROW_OK);
    ck_assert(taken == 2 && !exists("a.bnr") && !exists("a.smdh"));
    assert_json(tree_for("taken-a.bnr"), "sound.samples", "200");
    assert_json(tree_for("taken-a.smdh"), "icon.titles.1.title", "\"Lamp\"");
}
