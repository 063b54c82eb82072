/* Sounds: WAV, Ogg, FLAC and CWAV. */
#include "menu_files.h"

static const mr_sound *sound_in(const char *path)
{
    const mr_sound *sound = load(path)->sound;
    ck_assert_ptr_nonnull(sound);
    return sound;
}

static void assert_samples(const mr_sound *sound, const int16_t *expected, size_t count)
{
    ck_assert_uint_eq(mr_sample_count(sound), count);
    for (size_t at = 0; at < count; at++)
        ck_assert_msg(sound->samples[at] == expected[at], "sample %zu is %d, not %d", at,
                      sound->samples[at], expected[at]);
}

/* ---- Other programs' sounds ---- */

/* Silence, a half, minus a half, the least and the most. */
static const struct {
    wav_form form;
    const void *bytes;
    int16_t most;
    const char *code;
} depths[] = {
    {{1, 8, 1, 8000}, "\x80\xC0\x40\x00\xFF", 127 * 256},
    {{1, 16, 1, 8000}, (const int16_t[]){0, 16384, -16384, -32768, 32767}, 32767},
    {{1, 24, 1, 8000}, "\0\0\0\0\0\x40\0\0\xC0\0\0\x80\xFF\xFF\x7F", 32767, "sound-depth"},
    {{1, 32, 1, 8000},
     (const int32_t[]){0, 1 << 30, -(1 << 30), INT32_MIN, INT32_MAX},
     32767,
     "sound-depth"},
    {{3, 32, 1, 8000}, (const float[]){0, 0.5F, -0.5F, -1, 1}, 32767, "sound-depth"},
    {{3, 64, 1, 8000}, (const double[]){0, 0.5, -0.5, -1, 1}, 32767, "sound-depth"},
    {{3, 32, 1, 8000}, (const float[]){NAN, 0.5F, -0.5F, -1.5F, 1e30F}, 32767, "clipped-sound"},
};

TEST_EACH(every_depth_becomes_sixteen_bits, MR_COUNT(depths))
{
    write_wav("a.wav", depths[_i].form, depths[_i].bytes, 5 * (size_t)depths[_i].form.bits / 8);
    assert_samples(sound_in("a.wav"), (const int16_t[]){0, 16384, -16384, -32768, depths[_i].most},
                   5);
    ck_assert_msg(depths[_i].code ? find_message(depths[_i].code) != NULL : !*all_messages(), "%s",
                  all_messages());
    ck_assert(!find_message("clipped-sound") || _i == MR_COUNT(depths) - 1);
}

TEST(every_sixteen_bit_value_survives_both_ways)
{
    int16_t *samples = zeroed(65536, sizeof *samples);
    for (int at = 0; at < 65536; at++)
        samples[at] = (int16_t)(at - 32768);
    write_wav("a.wav", (wav_form){1, 16, 2, 32728}, samples, 65536 * sizeof *samples);
    assert_runs(run("marrow convert a.wav -o b.bcwav && marrow convert b.bcwav -o c.wav && cmp "
                    "a.wav c.wav"));
}

/* The fixtures are 200 samples of sines with periods of 32 and 16. */
TEST_EACH(each_container_gives_its_tones, 4)
{
    static const char *const names[] = {"tones.wav", "tones.flac", "tones.ogg", "tones.flac"};
    link_inputs();
    assert_runs(run("{ printf '%s'; cat fixtures/sounds/%s; } >sound",
                    _i == 3 ? "ID3\\003\\0\\0\\0\\0\\0\\002ab" : "", names[_i]));
    const mr_sound *sound = sound_in("sound");
    ck_assert(sound->rate == 8000 && sound->channels == 2 && sound->length == 200);
    for (int at = 0; at < 400; at++) {
        int moment = at / 2;
        ck_assert_double_eq_tol(sound->samples[at], 12000 * sin(moment * (at % 2 + 1) * M_PI / 16),
                                _i == 2 ? 3000 : 0.51);
    }
}

TEST_EACH(a_damaged_sound_is_never_taken_for_a_shorter_one, 2)
{
    size_t size = 0;
    char *file = read_file(
        source_path(_i ? "tests/fixtures/sounds/tones.ogg" : "tests/fixtures/sounds/tones.flac"),
        &size);
    file[size - 40] ^= 0x10;
    write_bytes("sound", file, size);
    assert_ends(run("marrow convert sound -o a.wav"), 1, "[bad-sound]");
    ck_assert(!exists("a.wav"));
}

TEST(an_ogg_that_lacks_a_page_is_refused)
{
    mr_bytes file = bytes_of(source_path("tests/fixtures/sounds/tones.ogg"));
    const uint8_t *second = memmem(file.bytes + 1, file.size - 1, "OggS", 4),
                  *third =
                      memmem(second + 1, file.size - (size_t)(second + 1 - file.bytes), "OggS", 4);
    write_bytes("start", file.bytes, (size_t)(second - file.bytes));
    write_bytes("end", third, file.size - (size_t)(third - file.bytes));
    assert_ends(run("cat start end | marrow tree -"), 1, "one of its pages is missing");
}

TEST(two_oggs_end_to_end_are_refused)
{
    link_inputs();
    assert_ends(run("cat fixtures/sounds/tones.ogg fixtures/sounds/tones.ogg | marrow tree -"), 1,
                "several sounds end to end");
}

TEST(a_wav_from_a_pipe_is_whole_but_an_unfinished_one_is_refused)
{
    write_ramps("a.wav", 2, 8000, 50);
    size_t size = 0;
    char *file = read_file("a.wav", &size);
    memset(file + 4, 0xFF, 4);
    memset(file + 40, 0xFF, 4);
    write_bytes("piped.wav", file, size);
    ck_assert_uint_eq(sound_in("piped.wav")->length, 50);
    memset(file + 40, 0, 4);
    write_bytes("unfinished.wav", file, size);
    assert_ends(run("marrow tree unfinished.wav"), 1, "counts none of its samples");
}

/* What follows a WAV's first `counted` bytes of samples. The loud ones look like a chunk's name. */
static const struct {
    uint8_t counted;
    const char *rest;
    size_t size;
    int status;
    const char *said;
} endings[] = {
    {4, "\x90\x91\x92\x93\x94\x95\x96\x97\x98\x99", 10, 0, "without the 10 bytes after"},
    {4, "~~~~~~~~~~", 10, 0, "without the 10 bytes after"},
    {0, "~~~~~~~~~~", 10, 1, "counts none of its samples"},
    {4, "LIST\4\0\0\0INFO", 12},
    {3, "\0LIST\4\0\0\0INFO", 13},
    {3, "LIST\4\0\0\0INFO", 12},
    {0, "LIST\4\0\0\0INFO", 12},
    {3, "", 0},
    {4, "TAGa title", 10},
    {4, "\0\0\0\0\0\0\0\0\0\0", 10},
};

TEST_EACH(samples_that_a_wav_does_not_count_are_not_lost_in_silence, MR_COUNT(endings))
{
    char samples[32] = "~~~~";
    memcpy(samples + endings[_i].counted, endings[_i].rest, endings[_i].size);
    size_t size = endings[_i].counted + endings[_i].size;
    write_wav("a.wav", (wav_form){1, 8, 1, 8000}, samples, size);
    char *file = read_file("a.wav", NULL);
    file[40] = (char)endings[_i].counted;
    write_bytes("a.wav", file, 44 + size);
    outcome result = run("marrow convert a.wav -o a.bcwav");
    if (endings[_i].said) {
        assert_ends(result, endings[_i].status, endings[_i].said);
        return;
    }
    ck_assert_str_eq(result.err, "");
    ck_assert_uint_eq(sound_in("a.bcwav")->length, endings[_i].counted);
}

TEST(a_sound_past_a_limit_is_refused)
{
    write_ramps("wide.wav", 65, 8000, 1);
    write_ramps("fast.wav", 1, 1000001, 1);
    assert_ends(run("marrow tree wide.wav"), 1, "[sound-limit]");
    assert_ends(run("marrow tree fast.wav"), 1, "[sound-limit]");
}

TEST(libsndfile_is_loaded_only_for_its_own_formats)
{
    needs_posix("dlopen");
    link_inputs();
    const char *count = "LD_DEBUG=files marrow tree %s 2>&1 | grep -c 'file=libsndfile'";
    ck_assert_str_eq(run("%s", replaced(count, "%s", "fixtures/sounds/dsp.bcwav")).out, "0\n");
    ck_assert_str_ne(run("%s", replaced(count, "%s", "fixtures/sounds/tones.wav")).out, "0\n");
}

/* ---- CWAV ---- */

/* Worked out by hand. The DSP's first group has weights of 1 and -0.5, a shift of 2, and 100 and 40
 * before it; its second has no weights and a shift of 13. The IMA starts from 100 at step 19. */
static const struct {
    const char *name, *encoding;
    size_t count;
    int16_t samples[17];
} encodings[] = {
    {"pcm8", "PCM8", 4, {0, 256, 32512, -32768}},
    {"loose", "PCM16", 3, {1, -2, 32767}},
    {"dsp", "DSP-ADPCM", 17, {84, 30, 16, 1, -7, -7, -3, 1, 3, 3, 2, 1, 0, 0, 32767, -32768, 8192}},
    {"ima", "IMA-ADPCM", 3, {134, 99, 103}},
};

TEST_EACH(each_encoding_of_a_cwav_is_decoded, MR_COUNT(encodings))
{
    const char *path = source_path(text_of("tests/fixtures/sounds/%s.bcwav", encodings[_i].name));
    const mr_sound *sound = sound_in(path);
    ck_assert_str_eq(sound->encoding, encodings[_i].encoding);
    assert_samples(sound, encodings[_i].samples, encodings[_i].count);
    assert_no_messages();
    assert_runs(run("marrow convert '%s' -o a.cwav && cmp '%s' a.cwav", path, path));
}

static const struct {
    const char *name;
    size_t offset;
    char value;
    const char *words;
} faults[] = {
    {"pcm8", 0x4, (char)0xFE, "not little-endian"},
    {"pcm8", 0x40, 'X', "a block is not where"},
    {"pcm8", 0x48, 4, "none of the four"},
    {"pcm8", 0x54, 5, "cut short"},
    {"pcm8", 0x5C, 0, "no channels"},
    {"dsp", 0xE0, (char)0x82, "out of its range"},
    {"ima", 0x7E, 89, "out of its range"},
};

TEST_EACH(a_fault_in_a_cwav_is_named, MR_COUNT(faults))
{
    size_t size = 0;
    char *file =
        read_file(source_path(text_of("tests/fixtures/sounds/%s.bcwav", faults[_i].name)), &size);
    file[faults[_i].offset] = faults[_i].value;
    write_bytes("a.bcwav", file, size);
    assert_ends(run("marrow validate a.bcwav"), 1, faults[_i].words);
}

TEST(a_cwav_is_laid_out_as_bannertools)
{
    write_ramps("a.wav", 2, 44100, 3);
    assert_runs(run("marrow convert a.wav -o a.bcwav"));
    static const uint32_t words[] = {0x56415743,
                                     0x0040FEFF,
                                     0x02010000,
                                     0xCC,
                                     2,
                                     0x7000,
                                     0x40,
                                     0x60,
                                     0x7001,
                                     0xA0,
                                     0x2C,
                                     [0x40 / 4] = 0x4F464E49,
                                     0x60,
                                     1,
                                     44100,
                                     0,
                                     3,
                                     0,
                                     2,
                                     0x7100,
                                     0x14,
                                     0x7100,
                                     0x28,
                                     0x1F00,
                                     0x18,
                                     0,
                                     0xFFFFFFFF,
                                     0,
                                     0x1F00,
                                     0x1E,
                                     0,
                                     0xFFFFFFFF,
                                     0,
                                     [0xA0 / 4] = 0x41544144,
                                     0x2C,
                                     [0xC0 / 4] = 1001 << 16 | 1000,
                                     2000 << 16 | 1002,
                                     2002 << 16 | 2001};
    assert_same_bytes(bytes_of("a.bcwav"), ((mr_bytes){(const uint8_t *)words, sizeof words}));
}

TEST(a_loop_goes_into_a_wav_and_back)
{
    link_inputs();
    assert_runs(run("marrow convert fixtures/sounds/pcm8.bcwav -o a.wav && marrow convert a.wav -o "
                    "b.bcwav"));
    /* A WAV names the loop's last sample. */
    mr_bytes wav = bytes_of("a.wav");
    ck_assert_int_eq(word_at((const char *)wav.bytes + wav.size - 16), 1);
    ck_assert_int_eq(word_at((const char *)wav.bytes + wav.size - 12), 3);
    assert_json(tree_for("b.bcwav"), "sound.loop_start", "1");
    assert_ends(run("marrow diff b.bcwav fixtures/sounds/pcm8.bcwav"), 0, "sounds are the same");

    char *file = read_file("a.wav", NULL);
    file[wav.size - 12] = 2;
    write_bytes("early.wav", file, wav.size);
    assert_ends(run("marrow convert early.wav -o c.bcwav"), 0, "[dropped-samples]");
    file[wav.size - 12] = 9;
    write_bytes("late.wav", file, wav.size);
    assert_ends(run("marrow validate late.wav"), 0, "[bad-loop]");
    set_size("a.wav", wav.size - 1);
    assert_ends(run("marrow tree a.wav"), 1, "cut short");
}

static void assert_expected(const char *path, json_t *expected)
{
    static const char *const keys[] = {"size",     "format",  "encoding",   "rate",
                                       "channels", "samples", "loop_start", "first_samples"};
    json_t *found = json_at(tree_for(path), "sound");
    for (int at = 0; at < MR_COUNT(keys); at++)
        ck_assert_msg(json_equal(json_at(found, keys[at]), json_at(expected, keys[at])), "%s",
                      keys[at]);
    assert_runs(run("marrow convert %s -o a.wav && marrow convert %s -o a.bcwav", path, path));
    size_t size = 2 * (size_t)(json_integer_value(json_at(expected, "samples")) *
                               json_integer_value(json_at(expected, "channels")));
    ck_assert_str_eq(sha256_of((mr_bytes){bytes_of("a.wav").bytes + 44, size}),
                     json_string_value(json_at(expected, "pcm_sha256")));
    ck_assert_str_eq(sha256_of(bytes_of("a.bcwav")),
                     json_string_value(json_at(expected, "sha256")));
}

SHARED_TEST(real_sounds_decode_as_another_decoder_has_them)
{
    link_inputs();
    assert_expected("data/archives/bell-dsp.bcwav", expected_of("bell-dsp.bcwav"));
    assert_expected("data/archives/bell-ima.bcwav", expected_of("bell-ima.bcwav"));
    assert_expected("data/archives/bannertool.bnr",
                    json_at(expected_of("bannertool.bnr"), "sound"));
    mr_bytes title = bytes_of("data/archives/app.3dsx");
    write_bytes("loop", memmem(title.bytes, title.size, "CWAV", 4), 5161);
    assert_expected("loop", json_object_get(json_at(expected_of("app.3dsx"), "romfs"),
                                            "sound/loop-pcm8.bcwav"));
    assert_json(tree_for("data/cgfx/3dio-banner.bin"), "sound.encoding", "\"DSP-ADPCM\"");
}

/* ---- The commands ---- */

TEST(diff_tells_sounds_apart)
{
    write_ramps("a.wav", 2, 8000, 50);
    write_ramps("rate.wav", 2, 8001, 50);
    write_ramps("length.wav", 2, 8000, 51);
    write_ramps("mono.wav", 1, 8000, 50);
    size_t size = 0;
    char *file = read_file("a.wav", &size);
    file[size - 2] += 3;
    write_bytes("b.wav", file, size);
    assert_ends(run("marrow diff a.wav rate.wav"), 1, "8000 and 8001 Hz");
    assert_ends(run("marrow diff a.wav length.wav"), 1, "50 and 51 samples");
    assert_ends(run("marrow diff a.wav mono.wav"), 1, "2 and 1 channels");
    assert_ends(run("marrow diff a.wav b.wav"), 1, "1 of 100 samples differ, by up to 3");
    assert_runs(run("marrow diff a.wav b.wav --tolerance 3"));
    assert_json(described_by("diff", run("marrow diff a.wav b.wav --format json").out),
                "counts.sound", "1");
    assert_ends(run("marrow diff a.wav '%s'", source_path("tests/fixtures/lamp.cmdl")), 2,
                "[not-comparable]");
}

TEST(a_sound_and_a_model_do_not_become_each_other)
{
    write_ramps("a.wav", 2, 8000, 50);
    write_text("lamp.cmdl", lamp());
    assert_ends(run("marrow convert a.wav -o a.cgfx"), 2, "[wrong-output]");
    assert_ends(run("marrow convert a.wav -o a.bnr"), 2, "(--sound FILE)");
    assert_ends(run("marrow convert lamp.cmdl -o b.wav"), 2, "[no-sound]");
    assert_ends(run("marrow render a.wav"), 1, "[nothing-to-draw]");
    ck_assert_str_eq(run("ls").out, "a.wav\nlamp.cmdl\n");
    assert_ends(run("marrow convert a.wav --quantize -o a.bcwav"), 0, "[ignored-setting]");
    assert_ends(run("marrow tree a.wav"), 0, "PCM16, 8000 Hz, 2 channels, 50 samples");
    assert_ends(run("marrow tree a.wav --format dot"), 0, "digraph");
}

TEST(a_folder_s_sounds_are_taken_only_to_make_sounds)
{
    link_inputs();
    assert_runs(run("mkdir in && cp fixtures/lamp.cmdl fixtures/sounds/tones.ogg in && head -c 99 "
                    "fixtures/sounds/tones.wav >in/cut.wav"));
    assert_runs(run("marrow validate in && marrow render in --size 8 -o out/ && marrow convert in "
                    "-o 'out/{name}.glb'"));
    ck_assert_str_eq(run("ls out").out, "lamp.glb\nlamp.png\n");
    assert_ends(run("marrow convert in -o 'sounds/{name}.bcwav'"), 1, "2 files, 1 failed");
    ck_assert_str_eq(run("ls sounds").out, "tones.bcwav\n");
}
