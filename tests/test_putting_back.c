/* Converting a member to an output of its archive's kind. */
#include "archive_builders.h"
#include "io/packing/packing.h"
#include "model/check.h"
#include "neighbourhood.h"
#include "plain_readers.h"

#define REPAINT "--replace-texture cloth=blue.png"

static void save(const char *path, mr_bytes file)
{
    write_bytes(path, file.bytes, file.size);
}

static mr_bytes wrapped(const mr_wrapper *wrapper, mr_bytes content)
{
    return wrapper->pack(context->arena, content, (mr_bytes){0}).file;
}

/* The content is the second of three members. */
static mr_bytes archived(archive_form form, const char *name, mr_bytes content)
{
    return built_archive(form,
                         (given_member[]){{"0", "first", 5},
                                          {name, content.bytes, content.size},
                                          {"zzzzzzzzzzzz", "last", 4}},
                         3);
}

/* Returns a model whose texture has 32 x 32 texels. blue.png has more, and small.png fewer. */
static mr_bytes make_flag(void)
{
    write_flag("plain.cgfx", PURE_RED);
    write_plain_picture("red.png", 32, 32, PURE_RED);
    write_plain_picture("blue.png", 64, 64, PURE_BLUE);
    write_plain_picture("small.png", 8, 8, PURE_BLUE);
    marrow_model *model = load("plain.cgfx");
    ck_assert_int_eq(marrow_model_replace_texture(context, model, "cloth", "red.png"), MARROW_OK);
    converted(pose_of(model), NULL, "flag.cgfx");
    return bytes_of("flag.cgfx");
}

static int index_of(mr_bytes file, const char *start)
{
    const plain_archive archive = plain_parse(file);
    int member = 0;
    while (!mr_bytes_start_with(plain_content(&archive, member), start))
        member++;
    return member;
}

/* Of the one member that starts so. */
static mr_bytes changed(mr_bytes before, mr_bytes after, const char *start)
{
    return sole_change(before, after, index_of(before, start));
}

/* The member must be what the same edit makes of the loose file, but for a pack's padding. */
static void assert_is_edited_flag(mr_bytes member, const char *picture)
{
    marrow_model *model = load("flag.cgfx");
    ck_assert_int_eq(marrow_model_replace_texture(context, model, "cloth", picture), MARROW_OK);
    marrow_context_allow_replacing_inputs(context, true);
    converted(pose_of(model), NULL, "expected.cgfx");
    const mr_bytes expected = bytes_of("expected.cgfx");
    ck_assert_uint_lt(member.size - expected.size, 0x80);
    assert_same_bytes(((mr_bytes){member.bytes, expected.size}), expected);
    ck_assert_uint_eq(color_of_flag("expected.cgfx"), PURE_BLUE);
}

static const struct {
    archive_form form;
    const mr_wrapper *wrapper;
    const char *input, *member, *output;
} kinds[] = {
    {AS_SARC, &mr_yaz0, "a.szs", "/m.bcmdl", "b.szs"},
    {AS_BIG_ENDIAN_SARC, &mr_zlib, "a.zlib", "/m.bcmdl", "b.zlib"},
    {AS_NAMELESS_SARC, NULL, "a.odd", "/m.bcmdl", "b.odd"},
    {AS_NARC, &mr_yaz0, "a.szs", "", "b.narc"},
    {AS_DARC, &mr_lz10, "a.arc.lz", "/m.bcmdl", "b.arc.lz"},
    {AS_GARC_4, NULL, "7", "/1", "8"},
    {AS_GARC_6, NULL, "a.garc", "", "b"},
    {AS_PACK, &mr_lz13, "a.bin", "/1", "b.bin"},
};

TEST_EACH(a_member_is_replaced_by_a_larger_and_by_a_smaller_one, MR_COUNT(kinds))
{
    const mr_wrapper *wrapper = kinds[_i].wrapper;
    const mr_bytes flag = make_flag(), archive = archived(kinds[_i].form, "m.bcmdl", flag),
                   file = wrapper ? wrapped(wrapper, archive) : archive;
    save(kinds[_i].input, file);
    for (int grows = 0; grows < 2; grows++) {
        const char *picture = grows ? "blue.png" : "small.png";
        assert_ends(run("marrow convert %s%s --replace-texture cloth=%s -o %s", kinds[_i].input,
                        kinds[_i].member, picture, kinds[_i].output),
                    0, "replaced [put-back]");
        const mr_bytes output = bytes_of(kinds[_i].output),
                       member = changed(archive, wrapper ? plain_unpack(output).content : output,
                                        "CGFX");
        ck_assert_uint_eq(output.bytes[0], file.bytes[0]);
        ck_assert(grows ? member.size > flag.size : member.size < flag.size);
        assert_is_edited_flag(member, picture);
    }
}

TEST(a_model_goes_back_through_every_layer_up_to_the_one_that_is_named)
{
    const mr_bytes packed = wrapped(&mr_lz10, make_flag()), pack = archived(AS_PACK, "m", packed),
                   garc = archived(AS_GARC_6, "m", wrapped(&mr_lz11, pack));
    save("7", garc);
    assert_ends(run("marrow convert 7/1/1 " REPAINT " -o mod/7"), 0,
                "this is 7, a GARC, with its member 1/1 replaced");
    const mr_bytes in_garc = changed(garc, bytes_of("mod/7"), "\x11"),
                   in_pack = changed(pack, plain_unpack(in_garc).content, "\x10");
    ck_assert(in_garc.bytes[0] == 0x11 && in_pack.bytes[0] == 0x10);
    assert_is_edited_flag(plain_unpack(in_pack).content, "blue.png");

    assert_ends(run("marrow convert 7/1/1 " REPAINT " --output-format pack -o - > part"), 0,
                "this is 7/1, a pack in LZ11");
    assert_same_bytes(bytes_of("part"), in_garc);
    assert_runs(run("marrow convert 7 " REPAINT " -o m.bcres.lz"));
    assert_is_edited_flag(plain_unpack(bytes_of("m.bcres.lz")).content, "blue.png");
}

TEST_EACH(of_two_layers_alike_the_outer_is_written_unless_the_inner_is_named, 3)
{
    static const char *const outputs[][2] = {
        {"new.szs", "this is outer.szs, a SARC in Yaz0"},
        {"mod/inner.szs", "this is outer.szs/inner.szs, a NARC"},
        {"new.narc", "this is outer.szs/inner.szs, a NARC"}};
    const mr_bytes inner = wrapped(&mr_yaz0, archived(AS_NARC, "m", make_flag()));
    save("outer.szs", wrapped(&mr_yaz0, archived(AS_SARC, "inner.szs", inner)));
    assert_ends(run("marrow convert outer.szs/inner.szs/m " REPAINT " -o %s", outputs[_i][0]), 0,
                outputs[_i][1]);
    ck_assert(
        mr_bytes_start_with(plain_unpack(bytes_of(outputs[_i][0])).content, _i ? "NARC" : "SARC"));
}

TEST(a_plain_wrapper_goes_back_on_and_so_does_one_around_it)
{
    save("m.bcres.lz", wrapped(&mr_lz11, wrapped(&mr_yaz0, make_flag())));
    assert_ends(run("marrow convert m.bcres.lz " REPAINT " -o n.cmp"), 0, "packed with LZ11");
    const mr_bytes inner = plain_unpack(bytes_of("n.cmp")).content;
    ck_assert(bytes_of("n.cmp").bytes[0] == 0x11 && mr_bytes_start_with(inner, "Yaz0"));
    assert_is_edited_flag(plain_unpack(inner).content, "blue.png");
    assert_runs(run("marrow convert m.bcres.lz -o n.bcres"));
    ck_assert(mr_bytes_start_with(bytes_of("n.bcres"), "CGFX"));
}

TEST(without_edits_even_another_tools_streams_stay)
{
    link_inputs();
    assert_ends(run("marrow convert fixtures/packed/lamp.garc/1/0 -o a.garc"), 0, "1/0 unchanged");
    assert_same_bytes(bytes_of("a.garc"), bytes_of("fixtures/packed/lamp.garc"));
    assert_runs(run("marrow convert fixtures/packed/lamp.szs -o a.szs"));
    assert_same_bytes(bytes_of("a.szs"), bytes_of("fixtures/packed/lamp.szs"));
}

TEST(an_archive_in_a_title_is_written_alone)
{
    const mr_bytes sarc = archived(AS_SARC, "m.bcmdl", make_flag());
    save("game.cia", archived(AS_CIA, "a.szs", wrapped(&mr_yaz0, sarc)));
    assert_runs(run("marrow convert game.cia/romfs/a.szs/m.bcmdl " REPAINT " -o a.szs"));
    assert_is_edited_flag(changed(sarc, plain_unpack(bytes_of("a.szs")).content, "CGFX"),
                          "blue.png");
    assert_ends(run("marrow convert game.cia/romfs/a.szs/m.bcmdl " REPAINT " -o mod.cia"), 2,
                "does not write the CIA that the model lies in; write \"a.szs\" alone");
}

TEST(only_force_replaces_the_input)
{
    const mr_bytes sarc = archived(AS_SARC, "m.bcmdl", make_flag());
    save("a.sarc", sarc);
    assert_ends(run("marrow convert a.sarc/m.bcmdl " REPAINT " -o a.sarc"), 2,
                "[would-replace-input]");
    assert_same_bytes(bytes_of("a.sarc"), sarc);
    assert_runs(run("marrow convert a.sarc/m.bcmdl " REPAINT " -o a.sarc --force"));
    assert_is_edited_flag(changed(sarc, bytes_of("a.sarc"), "CGFX"), "blue.png");
}

static const struct {
    const char *words;
    int status;
    const char *said;
} refusals[] = {
    {"a.zip/m.bcmdl -o out.zip", 2, "does not write the ZIP"},
    {"a.sarc/m.bcmdl -o out.szs", 2, "end the name as \"a.sarc\" ends"},
    {"a.sarc/m.bcmdl -o out.narc", 2, "to write the SARC again"},
    {"a.sarc/m.bcmdl -o a.sarc/m.bcmdl", 2, "give the output its archive's name"},
    {"flag.cgfx -o out.szs", 2, "--replace-model"},
    {"flag.cgfx -o out.odd", 2, "no format is written with the extension"},
    {"m.lz -o out.glb.lz", 2, "in its own format, which is not .glb"},
    {"png.sarc/m.png -o out.sarc", 2, "goes back into what it lay in"},
    {"a.sarc/m.bcmdl --bake -o out.sarc", 2, "baking is for"},
    {"cut.garc/1 " REPAINT " -o out.garc", 1, "another member is damaged"},
};

TEST_EACH(what_cannot_go_back_is_refused_with_advice, MR_COUNT(refusals))
{
    const mr_bytes flag = make_flag(), garc = archived(AS_GARC_4, "m", flag);
    save("a.zip", archived(AS_ZIP, "m.bcmdl", flag));
    save("a.sarc", archived(AS_SARC, "m.bcmdl", flag));
    save("png.sarc", archived(AS_SARC, "m.png", bytes_of("red.png")));
    save("m.lz", wrapped(&mr_lz11, flag));
    write_bytes("cut.garc", garc.bytes, garc.size - 2);
    assert_ends(run("marrow convert %s", refusals[_i].words), refusals[_i].status,
                refusals[_i].said);
    ck_assert_int_ne(run("ls out.*").status, 0);
}

TEST(only_a_large_growth_and_a_rewrite_are_warned_of)
{
    save("a.sarc", archived(AS_SARC, "m", make_flag()));
    write_plain_picture("huge.png", 256, 256, PURE_BLUE);
    ck_assert_ptr_null(strstr(run("marrow convert a.sarc " REPAINT " -o b.sarc").err, "warning"));
    assert_ends(run("marrow convert a.sarc --replace-texture cloth=huge.png -o b.sarc"), 0,
                "[large-growth]");
    assert_ends(run("marrow convert a.sarc --scale 2 -o b.sarc"), 0, "[rewritten-member]");
    const mr_box before = bounds_of(pose_of(load("a.sarc"))),
                 after = bounds_of(pose_of(load("b.sarc")));
    ck_assert_float_eq_tol(after.max.x, 2 * before.max.x, 1e-5F);
}

TEST_EACH(an_icon_or_a_sound_keeps_its_bytes_without_edits, 2)
{
    const mr_bytes member = bytes_of(
        source_path(_i ? "tests/fixtures/menu/icon.smdh" : "tests/fixtures/sounds/dsp.bcwav"));
    save("a.sarc", archived(AS_SARC, "m", member));
    assert_runs(run("marrow convert a.sarc/m -o b.sarc"));
    assert_same_bytes(bytes_of("b.sarc"), bytes_of("a.sarc"));
}

TEST(a_bch_goes_back_as_a_bch)
{
    make_flag();
    assert_runs(run("marrow convert flag.cgfx -o flag.bch"));
    const mr_bytes pack = archived(AS_PACK, "m", bytes_of("flag.bch"));
    save("a.pc", pack);
    assert_runs(run("marrow convert a.pc " REPAINT " -o b.pc"));
    save("b.bch", changed(pack, bytes_of("b.pc"), "BCH"));
    ck_assert(mr_bytes_start_with(bytes_of("b.bch"), "BCH"));
    ck_assert_uint_eq(color_of_flag("b.bch"), PURE_BLUE);
}

TEST_EACH(what_is_borrowed_stays_in_the_member_that_lent_it, 2)
{
    const char *extension = _i ? ".bch" : ".cgfx";
    const given_member members[] = {named("m", bare_flag(extension)),
                                    named("t", cloth(PURE_RED, extension)),
                                    named("c", motion("wave", "pole", extension))};
    write_archive("a.pack", AS_PACK, members, MR_COUNT(members));
    write_plain_picture("blue.png", 8, 8, PURE_BLUE);
    ck_assert_uint_eq(color_of_flag("a.pack/0"), PURE_RED);
    ck_assert_int_eq(load("a.pack/0")->clip_count, 1);

    assert_ends(run("marrow convert a.pack/0 " REPAINT " -o b.pack"), 2,
                "\"cloth\" is not in this file but in a.pack/1");
    assert_ends(run("marrow convert a.pack/0 -o wave.glb && "
                    "marrow convert a.pack/0 --replace-clip wave=wave.glb -o b.pack"),
                2, "\"wave\" is not in this file but in a.pack/2");
    assert_runs(run("marrow convert a.pack/1 " REPAINT " -o b.pack"));
    sole_change(bytes_of("a.pack"), bytes_of("b.pack"), 1);
    ck_assert_uint_eq(color_of_flag("b.pack/0"), PURE_BLUE);

    /* The first is patched, and the second written anew. */
    static const char *const edits[] = {"--billboard pole=screen", "--scale 2"};
    for (int at = 0; at < MR_COUNT(edits); at++) {
        assert_runs(run("marrow convert a.pack/0 %s -o c%d.pack && mkdir %d", edits[at], at, at));
        const char *output = text_of("c%d.pack", at), *alone = text_of("%d/alone", at);
        save(alone, sole_change(bytes_of("a.pack"), bytes_of(output), 0));
        ck_assert(!mr_same_bytes(bytes_of(alone).bytes, members->bytes,
                                 MR_MIN(members->size, bytes_of(alone).size)));
        ck_assert(load(alone)->texture_count == 0 && load(alone)->clip_count == 0);
        ck_assert_uint_eq(color_of_flag(text_of("%s/0", output)), PURE_RED);
    }
}

TEST(a_banner_goes_back_with_its_sound)
{
    make_flag();
    write_ramps("a.wav", 2, 32000, 100);
    assert_runs(run("marrow convert flag.cgfx --sound a.wav -o a.bnr"));
    const mr_bytes sarc = archived(AS_SARC, "banner", bytes_of("a.bnr"));
    save("a.sarc", sarc);
    assert_runs(run("marrow convert a.sarc/banner " REPAINT " -o b.sarc"));
    save("b.bnr", changed(sarc, bytes_of("b.sarc"), "CBMD"));
    assert_same_bytes(sound_of("b.bnr"), sound_of("a.bnr"));
    ck_assert_uint_eq(color_of_flag("b.bnr"), PURE_BLUE);
}

TEST(a_file_that_has_changed_since_it_was_read_is_not_written_back)
{
    save("m.lz", wrapped(&mr_lz11, make_flag()));
    const marrow_pose *pose = pose_of(load("m.lz"));
    save("m.lz", wrapped(&mr_lz11, bytes_of("plain.cgfx")));
    ck_assert_int_eq(marrow_convert(context, pose, NULL, "n.lz"), MARROW_BAD_PATH);
    ck_assert(!exists("n.lz"));
}

TEST(a_large_archive_is_not_held_in_memory)
{
    enum { LARGE = 12 << 20 };
    const mr_bytes flag = make_flag();
    write_archive("a.garc", AS_GARC_4,
                  (given_member[]){{"0", flag.bytes, flag.size}, {"1", zeroed(LARGE, 1), LARGE}},
                  2);
    assert_runs(run("marrow convert a.garc/0 " REPAINT " --max-memory 4M -o b.garc"));
    assert_is_edited_flag(sole_change(bytes_of("a.garc"), bytes_of("b.garc"), 0), "blue.png");
}

TEST(the_output_s_format_may_be_any_usual_extension_of_a_layer)
{
    const mr_bytes narc = archived(AS_NARC, "m.bcmdl", make_flag());
    save("a", wrapped(&mr_yaz0, narc));
    assert_runs(run("marrow convert a --output-format carc -o b && cmp a b && "
                    "marrow convert a --output-format yaz0 -o c && cmp a c"));
    assert_ends(run("marrow convert a --output-format odd -o d"), 2,
                ".sarc .arc .narc .carc .darc");
}

TEST(a_member_of_two_models_goes_back_with_both_or_not_at_all)
{
    make_flag();
    marrow_model *model = load("flag.cgfx");
    mr_add_submodel(model, "second");
    mr_add_bone(model, "alone", MR_NONE);
    mr_check_model(context, model);
    model->origin.is_outgrown = true;
    converted(pose_of(model), NULL, "two.cgfx");
    save("a.sarc", archived(AS_SARC, "m.bcmdl", bytes_of("two.cgfx")));
    assert_ends(run("marrow convert a.sarc/m.bcmdl --model %s " REPAINT " -o b.sarc",
                    model->submodels->name),
                2, "leave out --model");
    ck_assert(!exists("b.sarc"));
    assert_runs(run("marrow convert a.sarc/m.bcmdl " REPAINT " -o b.sarc"));
    ck_assert_int_eq(load("b.sarc")->submodel_count, 2);
    ck_assert_uint_eq(first_texel(load("b.sarc")), PURE_BLUE);
}
