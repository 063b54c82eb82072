/* marrow bannertool. */
#include "io/packing/packing.h"
#include "menu_files.h"

static void make_inputs(void)
{
    link_inputs();
    write_plain_picture("icon.png", 48, 48, PURE_RED);
    write_plain_picture("banner.png", 256, 128, PURE_BLUE);
    write_ramps("audio.wav", 2, 44100, 100);
}

SHARED_TEST(bannertools_own_commands_give_its_own_files)
{
    link_inputs();
    outcome result = run(
        "out=$PWD && cd data/archives && marrow bannertool makebanner -ci ../cgfx/fbi.cgfx -efci "
        "../cgfx/craftus.cgfx -upci ../cgfx/3dio.cgfx -a inputs/chime.wav -o \"$out/a.bnr\" && "
        "marrow bannertool makesmdh -s 'Marrow test' -l 'A banner and icon for testing' -p "
        "'The Marrow project' -js '骨のテスト' -fl 'Bannière et icône d’essai' -r "
        "japan,europe,australia -f visible,allow3d,recordusage,savedata -pgr 140 -i "
        "inputs/icon.png -o \"$out/a.smdh\" && marrow bannertool makecwav -i inputs/chime.wav "
        "-o \"$out/a.cwav\"");
    assert_runs(result);
    ck_assert_msg(!strstr(result.err, "warning"), "%s", result.err);
    const char *theirs = "data/archives/bannertool.bnr";
    assert_same_bytes(bytes_of("a.smdh"), bytes_of("data/archives/bannertool.smdh"));
    assert_same_bytes(bytes_of("a.cwav"), sound_of(theirs));
    assert_same_bytes(sound_of("a.bnr"), sound_of(theirs));
    for (int slot = 0; slot < 14; slot++) {
        ck_assert(!slot_of("a.bnr", slot).bytes == !slot_of(theirs, slot).bytes);
        if (!slot_of(theirs, slot).bytes)
            continue;
        assert_same_bytes(slot_of("a.bnr", slot), slot_of(theirs, slot));
        ck_assert_uint_le(packed_slot_of("a.bnr", slot).size, packed_slot_of(theirs, slot).size);
    }
    assert_runs(run("marrow diff a.bnr %s", theirs));
}

TEST(a_makefile_changes_only_its_tool)
{
    make_inputs();
    write_text("Makefile",
               "all:\n\t$(BANNERTOOL) makebanner -i banner.png -efi banner.png -a "
               "audio.wav -o banner.bin\n\t$(BANNERTOOL) makesmdh -s \"A b\" -l \"-c\" -p "
               "\"d\" -i icon.png -f visible,allow3d -o icon.bin\n");
    assert_runs(run("MAKEFLAGS= make BANNERTOOL='marrow bannertool' && marrow validate banner.bin "
                    "icon.bin --profile banner --strict"));
    json_t *banner = tree_for("banner.bin --model EUR_FR"), *icon = tree_for("icon.bin");
    assert_json(banner, "name", "\"COMMON\"");
    assert_json(banner, "bones.0.billboard", "\"YAxial\"");
    assert_json(banner, "bounds.max.0", "13");
    assert_json(banner, "textures.0.format", "\"RGBA4\"");
    assert_json(banner, "textures.0.width", "256");
    assert_json(icon, "icon.titles.5.description", "\"-c\"");
    assert_json(icon, "icon.flags", "5");
}

TEST(makebanner_has_one_note_for_each_picture)
{
    make_inputs();
    char *said = run("marrow bannertool makebanner -i banner.png -a audio.wav -o a.bnr").err;
    assert_contains(said, " of 512 KiB; also: encoded textures [summary]");
    ck_assert_str_eq(strchr(said, '\n'), "\n");
}

static const char *const slot_flags[] = {
    "-ci",   "-eeci", "-efci", "-egci", "--euritaliancgfximage",
    "-esci", "-edci", "-epci", "-erci", "--jpnjapanesecgfximage",
    "-ueci", "-ufci", "-usci", "-upci"};

TEST_EACH(each_prefix_fills_its_slot_with_the_bytes_given, MR_COUNT(slot_flags))
{
    link_inputs();
    assert_runs(run("marrow bannertool makebanner %s seeds/everything.cgfx --cwavaudio "
                    "fixtures/sounds/pcm8.bcwav --output a.bnr",
                    slot_flags[_i]));
    for (int slot = 0; slot < 14; slot++)
        ck_assert(!slot_of("a.bnr", slot).bytes == (slot != _i));
    assert_same_bytes(slot_of("a.bnr", _i), bytes_of("seeds/everything.cgfx"));
    assert_same_bytes(sound_of("a.bnr"), bytes_of("fixtures/sounds/pcm8.bcwav"));
}

TEST(bannertools_sound_keeps_its_form_but_not_its_faults)
{
    make_inputs();
    uint8_t *samples = zeroed(32000, 1);
    samples[0] = 0xC0;
    write_wav("old.wav", (wav_form){1, 8, 1, 8000}, samples, 32000);
    outcome result = run("marrow bannertool makebanner -i banner.png -a old.wav -o a.bnr");
    assert_ends(result, 0, "[sound-channels]");
    assert_ends(result, 0, "[sound-length]");
    const mr_sound *sound = load("a.bnr")->sound;
    ck_assert(sound->channels == 1 && sound->length == 32000 && sound->samples[0] == 16384);
}

TEST(every_flag_of_makesmdh_reaches_its_field)
{
    make_inputs();
    outcome result = run(
        "marrow bannertool makesmdh -i icon.png -o a -js A -es B -fs C -gs D -is E -ss F -scs G "
        "-ks H -ds I -ps J -rs K --traditionalchineseshorttitle L -l M -pl N -p O -pp P -r "
        "northamerica,korea -f visible,nosavebackups -mmid 4000000000 -mmbid 4294967298 -ev 258 "
        "-obf 30 -spid 7 -cer 128 -er 129 -ur 131 -pgr 132 -ppr 134 -pbr 135 -cor 136 -gr 137 "
        "-cgr 138");
    ck_assert_str_eq(result.err, "");
    const char *icon = read_file("a", NULL);
    for (int slot = 0; slot < 16; slot++) {
        ck_assert_int_eq(icon[8 + 0x200 * slot], slot < 12 ? 'A' + slot : 0);
        ck_assert_int_eq(icon[8 + 0x200 * slot + 0x80], slot == 9 ? 'N' : 'M');
        ck_assert_int_eq(icon[8 + 0x200 * slot + 0x180], slot == 9 ? 'P' : 'O');
    }
    /* From the ratings on. The frame is the float 30. */
    static const uint32_t words[] = {0x83008180, 0x87860084, 0x008A8988, 0, 0x22, 4000000000, 2, 1,
                                     0x401,      258,        0x41F00000, 7};
    ck_assert_mem_eq(icon + 0x2008, words, sizeof words);
}

TEST(makecwav_takes_a_loop)
{
    make_inputs();
    assert_runs(run("marrow bannertool makecwav -i audio.wav -l true -s 10 -o a && marrow "
                    "bannertool makecwav -i audio.wav -l true -s 10 -e 60 -o b"));
    static const uint32_t fields[][4] = {{0x101, 44100, 10, 100}, {0x101, 44100, 10, 60}};
    ck_assert(mr_same_bytes(read_file("a", NULL) + 0x48, fields[0], sizeof *fields));
    ck_assert(mr_same_bytes(read_file("b", NULL) + 0x48, fields[1], sizeof *fields));
}

TEST(lz11_packs_any_file)
{
    make_inputs();
    assert_runs(run("marrow bannertool lz11 -i audio.wav -o a.lz"));
    assert_same_bytes(mr_lz11_unpack(context->arena, bytes_of("a.lz")).content,
                      bytes_of("audio.wav"));
}

#define SMDH "makesmdh -s S -l L -p P -i icon.png -o out "
#define BANNER "makebanner -i banner.png -a audio.wav -o out "
#define CWAV "makecwav -i audio.wav -o out "

/* The second line gives the same file as the first. */
static const char *const ignored[][3] = {
    {SMDH, SMDH "--visible true", "has no flag --visible"},
    {SMDH, SMDH "stray", "\"stray\" follows no flag"},
    {SMDH, SMDH "-f", "-f has no value"},
    {SMDH, SMDH "--shorttitle Long", "also given \"S\""},
    {SMDH "-s Last", SMDH "-s First -s Last", "-s \"First\" is ignored"},
    {SMDH "-f visible,autosave", SMDH "-f visible,alow3d,autosave", "no flag \"alow3d\""},
    {SMDH, SMDH "-cr 140", "has no flag -cr"},
    {SMDH, SMDH "-pgr twelve", "a value of -pgr is ignored"},
    {BANNER "-ci seeds/everything.cgfx", BANNER "-ci seeds/everything.cgfx -i absent", "absent"},
    {CWAV, CWAV "-l yes", "give true or false"},
    {CWAV, CWAV "-e 5", "add -l true"},
};

TEST_EACH(what_bannertool_ignores_is_a_warning, MR_COUNT(ignored))
{
    make_inputs();
    assert_runs(run("marrow bannertool %s && mv out clean", ignored[_i][0]));
    outcome result = run("marrow bannertool %s && cmp out clean", ignored[_i][1]);
    assert_ends(result, 0, ignored[_i][2]);
    assert_contains(result.err, "[ignored-word]");
}

static const struct {
    const char *words;
    int status;
    const char *said;
} refusals[] = {
    {"", 2, "choose from makebanner"},
    {"makebaner", 2, "did you mean makebanner?"},
    {"makebanner -i banner.png -a audio.wav", 2, "-o is needed"},
    {"makebanner -i banner.png -o out", 2, "-a or -ca is needed"},
    {"makebanner -a audio.wav -o out", 2, "-i or -ci is needed"},
    {"makebanner -ci large -a audio.wav -o out", 1, "[banner-size]"},
    {"makebanner -i banner.png -a icon.png -o out", 2, "[no-sound]"},
    {"makesmdh -s S -l L -i icon.png -o out", 2, "-p is needed"},
    {CWAV "-l true -s 100", 2, "within its 100 samples"},
    {"lz11 -i absent -o out", 2, "[cannot-read]"},
    {"lz11 -i audio.wav -o audio.wav", 2, "[would-replace-input]"},
};

TEST_EACH(a_command_that_cannot_work_writes_nothing, MR_COUNT(refusals))
{
    make_inputs();
    assert_runs(
        run("cp seeds/everything.cgfx large && chmod u+w large && truncate -s 524289 large"));
    assert_ends(run("marrow bannertool %s", refusals[_i].words), refusals[_i].status,
                refusals[_i].said);
    ck_assert(!exists("out"));
}

TEST(bannertool_is_in_the_help_and_the_manual_page)
{
    assert_ends(run("marrow --help"), 0, "\n  bannertool  Make");
    assert_ends(run("marrow bannertool --help"), 0, "-ci, --cgfximage FILE");
    assert_ends(run("marrow bannertool makesmdh -h"), 0, "sc simplifiedchinese");
    assert_ends(run("marrow help man"), 0, "\\-\\-loopendframe");
}
