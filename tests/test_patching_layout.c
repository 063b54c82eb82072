/* Where things lie after a patch: nothing piles up, and what we do not read still works. */
#include "formats/cgfx/writer.h"
#include "patch_edits.h"

#define SHEET source_path("tests/fuzz/seeds/everything.cgfx")

/* The last shape becomes that many triangles, and the first changes a little. */
static size_t remodel(const char *path, int triangles)
{
    marrow_model *model = load(path);
    mr_shape *last = &model->shapes[model->shape_count - 1];
    marrow_model *donor = new_stage().model;
    add_part(donor, "horn", triangles);
    last->vertices = donor->shapes->vertices;
    last->sets->streams = donor->shapes->sets->streams;
    last->set_count = last->sets->stream_count = 1;
    stretch_shape(model, 0, 1.01F);
    if (model->clip_count)
        toggle_loops(model, 0);
    return patch_to(model, path).size;
}

/* Whatever sizes the shape has had, the file comes back to the same one, but for alignment. */
static void assert_does_not_grow(const char *path, int rounds)
{
    seed_random(rounds);
    size_t small = remodel(path, 1);
    for (int round = 0; round < rounds; round++) {
        ck_assert_uint_gt(remodel(path, 50 + random_below(200)), small + 1000);
        remodel(path, 1 + random_below(10));
        ck_assert_uint_le(remodel(path, 1), small + 3);
    }
}

TEST_EACH(patching_again_and_again_does_not_grow_a_file, 3)
{
    if (_i == 2)
        assert_runs(run("cat '%s' >lamp.cgfx", SHEET));
    else
        compiled_lamp(_i ? "--profile banner" : "");
    assert_does_not_grow("lamp.cgfx", 8);
}

SHARED_TEST_EACH(patching_again_and_again_does_not_grow_a_real_file, REAL_CGFX_COUNT)
{
    assert_runs(run("cat '%s' >real.cgfx", real_cgfx(_i)));
    assert_does_not_grow("real.cgfx", 1);
}

/* ---- What we do not read ---- */

/* The lamp, with an emitter of a made-up layout among its structures, as a game's file has. That
 * points back at a bone, on at a string, and into the IMAG block, and ends in zeros. */
static void write_lamp_with_emitter(void)
{
    static const char pattern[] = "the emitter's own data";
    const marrow_model *model = load(compiled_lamp(""));
    const marrow_pose *rest = pose_of(model);
    mr_cgfx_writer out = {context->arena, model};
    mr_begin_cgfx(&out);
    mr_new_block(&out, 8);
    size_t models = MR_DICTIONARY_OF(&out, 0x1C, model->submodels, 1),
           emitters = mr_new_dictionary(&out, 0x94, (const char *[]){"sparks"}, 0, 1);
    mr_cgfx_write_model(&out, mr_dictionary_slot(models, 0), model->submodels, rest,
                        bones_of(rest, NULL));
    const char *start = (const char *)out.bytes,
               *skeleton = follow(follow(start + mr_dictionary_slot(models, 0)) + 0xE0);
    size_t bone = (size_t)(follow(skeleton + 0x20) - start),
           emitter = mr_new_child(&out, mr_dictionary_slot(emitters, 0), 0x40);
    MR_SET_WORDS(&out, emitter, 0x40000006, 0x4D455043);
    mr_set_pointer(&out, emitter + 8, bone);
    mr_set_string(&out, emitter + 0xC, "a name that only the emitter has");
    mr_set_blob(&out, emitter + 0x10, pattern, sizeof pattern, 0x80);
    mr_finish_cgfx(&out);
    write_bytes("lamp.cgfx", out.bytes, out.size);
}

static void assert_emitter_works(const char *path)
{
    cgfx_audit file = audit_cgfx(path);
    const char *emitter = piece_of(&file, "/unread15/sparks");
    ck_assert_mem_eq(emitter, "\6\0\0\100CPEM", 8);
    ck_assert_ptr_eq(follow(emitter + 8), piece_of(&file, "/models/lamp/skeleton/bones/post"));
    ck_assert_str_eq(follow(emitter + 0xC), "a name that only the emitter has");
    ck_assert_str_eq(follow(emitter + 0x14), "the emitter's own data");
    ck_assert_int_eq((follow(emitter + 0x14) - file.bytes) % 0x80, 0);
    ck_assert_mem_eq(emitter + 0x18, (char[0x28]){0}, 0x28);
}

TEST(a_patch_keeps_the_pointers_of_what_we_do_not_read)
{
    write_lamp_with_emitter();
    assert_emitter_works("lamp.cgfx");
    marrow_model *model = load("lamp.cgfx");
    remove_last_mesh(model);
    stretch_shape(model, 0, 2);
    add_part(model, "horn", 50);
    patch_to(model, "a.cgfx");
    assert_emitter_works("a.cgfx");
    assert_bounds(pose_of(load("a.cgfx")), 0, 0, 0, 149, 4, 3);
}

TEST(patching_again_and_again_does_not_grow_a_file_with_what_we_do_not_read)
{
    write_lamp_with_emitter();
    assert_does_not_grow("lamp.cgfx", 8);
    assert_emitter_works("lamp.cgfx");
}

/* ---- SPICA ---- */

/* Our first release wrote fifteen slots, and only the dictionaries that had something in them. */
TEST(a_patched_file_of_fifteen_slots_has_two_dictionaries_after_them)
{
    const marrow_model *source = load(compiled_lamp(""));
    const marrow_pose *rest = pose_of(source);
    mr_cgfx_writer out = {context->arena, source};
    mr_begin_cgfx(&out);
    mr_cgfx_write_model(&out,
                        mr_dictionary_slot(MR_DICTIONARY_OF(&out, 0x1C, source->submodels, 1), 0),
                        source->submodels, rest, bones_of(rest, NULL));
    mr_finish_cgfx(&out);
    write_bytes("old.cgfx", out.bytes, out.size);
    marrow_model *model = load("old.cgfx");
    stretch_shape(model, 0, 2);
    cgfx_audit alone = patch_to(model, "a.cgfx");
    ck_assert(mr_same_bytes(alone.bytes + 0x94, "DICT", 4) && spica_survives(alone.bytes));

    /* The first texture's dictionary takes the empty one's place. */
    model = load("a.cgfx");
    add_part(model, "horn", 1);
    cgfx_audit textured = patch_to(model, "b.cgfx");
    ck_assert_uint_eq(place_of(&textured, "/textures"), 0x94 + 0x2C);
    ck_assert_uint_eq(textured.stray_bytes, 0);
}

/* ---- Damage ---- */

/* Returns whether it was patched. A refusal must have a message, and write nothing. */
static bool try_patching(const char *path)
{
    marrow_model *model = NULL;
    marrow_pose *pose = NULL;
    marrow_context_clear_messages(context);
    marrow_status status = marrow_model_load(context, path, NULL, &model);
    if (status == MARROW_OK && model->shape_count)
        stretch_shape(model, 0, 2);
    if (status == MARROW_OK && model->clip_count)
        toggle_loops(model, 0);
    if (status == MARROW_OK)
        status = marrow_pose_new(context, model, &pose);
    if (status == MARROW_OK)
        status = marrow_convert(context, pose, NULL, "a.cgfx");
    marrow_pose_free(pose);
    marrow_model_free(model);
    bool is_written = remove("a.cgfx") == 0;
    ck_assert_msg(status == MARROW_OK ? is_written
                                      : !is_written && marrow_context_message(context, 0),
                  "status %d", status);
    return is_written;
}

/* The reader does not miss the emitter's data, which comes last. */
TEST(a_cut_file_is_not_patched)
{
    write_lamp_with_emitter();
    ck_assert(try_patching("lamp.cgfx"));
    size_t size = 0;
    read_file("lamp.cgfx", &size);
    set_size("lamp.cgfx", --size);
    ck_assert(!try_patching("lamp.cgfx"));
    assert_contains(all_messages(), text_of("counts %zu bytes, but the file ends after", size + 1));
    for (; size > 13; size -= 13) {
        set_size("lamp.cgfx", size);
        ck_assert_msg(!try_patching("lamp.cgfx"), "%zu bytes are patched", size);
    }
}

TEST(a_damaged_file_is_patched_or_refused)
{
    enum { TRIALS = 300 };
    seed_random(17);
    int patched = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t size = 0;
        char *file = read_file(SHEET, &size);
        for (int count = 0; count < 4; count++) {
            char *at = file + 4 * (size_t)random_below((int)size / 4);
            uint32_t step = 4 * (uint32_t)random_below(64) - 128;
            memcpy(at, &(uint32_t){count ? word_at(at) + step : random_bits()}, 4);
        }
        write_bytes(text_of("%d.cgfx", trial), file, size);
        patched += try_patching(text_of("%d.cgfx", trial));
        remove(text_of("%d.cgfx", trial));
    }
    ck_assert(patched > TRIALS / 10 && patched < TRIALS);
}
