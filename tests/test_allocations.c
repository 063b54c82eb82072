/* Each allocation fails in turn. A leak shows under ./dev sanitize. */
#include <dirent.h>
#include <errno.h>
#include <libdeflate.h>
#include <stdatomic.h>

#include "archive_exercise.h"
#include "base/path.h"
#include "mounting.h"
#include "neighbourhood.h"
#include "patch_edits.h"

/* The allocation that brings this to 0 fails. */
static atomic_long countdown;

static bool fails(void)
{
    if (countdown == 0 || --countdown > 0)
        return false;
    errno = ENOMEM;
    return true;
}

/* The linker sends this program's own calls here; see robustness.am. */
void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void *failing_malloc(size_t size) __asm__("__wrap_malloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *failing_realloc(void *block, size_t size) __asm__("__wrap_realloc");

void *failing_malloc(size_t size)
{
    return fails() ? NULL : real_malloc(size);
}

void *failing_calloc(size_t count, size_t size)
{
    return fails() ? NULL : real_calloc(count, size);
}

void *failing_realloc(void *block, size_t size)
{
    return fails() ? NULL : real_realloc(block, size);
}

typedef struct {
    const char *path;
    marrow_model *model;
    marrow_pose *pose;
    marrow_view *view;
} subject;

typedef marrow_status action(subject *on, const char *output);

static marrow_status load_and_pose(subject *on, const char *output)
{
    (void)output;
    marrow_status status = marrow_model_load(context, on->path, NULL, &on->model);
    if (status == MARROW_OK)
        status = marrow_pose_new(context, on->model, &on->pose);
    if (status == MARROW_OK && on->model->clip_count)
        status = marrow_pose_play(context, on->pose, NULL, 0.04);
    return status;
}

static const char *same_path(void *path, int frame)
{
    (void)frame;
    return *(const char **)path;
}

static marrow_status save_frames(subject *on, const char *output)
{
    marrow_renderer *renderer = NULL;
    marrow_sequence *sequence = NULL;
    marrow_status status = marrow_renderer_new(context, on->model, &renderer);
    if (status == MARROW_OK)
        status = marrow_sequence_new(context, on->pose, on->view, 30, false, 6, &sequence);
    if (status == MARROW_OK)
        status = marrow_sequence_save_frames(context, sequence, renderer, 0, 0, same_path, NULL,
                                             &output);
    marrow_sequence_free(sequence);
    marrow_renderer_free(renderer);
    return status;
}

static marrow_status render(subject *on, const char *output)
{
    marrow_renderer *renderer = NULL;
    marrow_sequence *sequence = NULL;
    const marrow_image *picture = NULL;
    marrow_status status = marrow_renderer_new(context, on->model, &renderer);
    bool moves = !mr_ends_with(output, ".png");
    if (status == MARROW_OK)
        status = moves ? marrow_sequence_new(context, on->pose, on->view, 30, false, 2, &sequence)
                       : marrow_render(context, renderer, on->pose, on->view, &picture);
    if (status == MARROW_OK)
        status = moves ? marrow_sequence_save(context, sequence, renderer, 0, 1, output, NULL, NULL)
                       : marrow_image_save(context, picture, output);
    marrow_sequence_free(sequence);
    marrow_renderer_free(renderer);
    return status;
}

static marrow_status inspect(subject *on, const char *output)
{
    marrow_view_set_shading(on->view, MARROW_SHADING_WIRE, NULL);
    marrow_view_set_skeleton(on->view, true);
    return render(on, output);
}

static marrow_status tree(subject *on, const char *output)
{
    return marrow_tree_save(context, on->pose,
                            mr_ends_with(output, ".json")  ? MARROW_TREE_JSON
                            : mr_ends_with(output, ".dot") ? MARROW_TREE_DOT
                                                           : MARROW_TREE_TEXT,
                            output);
}

static marrow_status convert(subject *on, const char *output)
{
    return marrow_convert(context, on->pose, NULL, output);
}

/* The edits are the test's own, so only the conversion meets the failure. */
static marrow_status patch(subject *on, const char *output)
{
    long left = atomic_exchange(&countdown, 0);
    stretch_shape(on->model, 0, 2);
    add_part(on->model, "horn", 1);
    toggle_loops(on->model, 0);
    if (mr_ends_with(output, ".bch"))
        mr_record_edit(on->model->arena, &on->model->origin, (mr_model_edit){MR_EDITED_MATERIAL});
    marrow_pose_free(on->pose);
    ck_assert_int_eq(marrow_pose_new(context, on->model, &on->pose), MARROW_OK);
    countdown = left;
    return convert(on, output);
}

static marrow_status put_back(subject *on, const char *output)
{
    long left = atomic_exchange(&countdown, 0);
    stretch_shape(on->model, 0, 2);
    countdown = left;
    return convert(on, output);
}

static marrow_status validate(subject *on, const char *output)
{
    marrow_report *report = NULL;
    marrow_status status = marrow_validate(context, on->path, NULL);
    if (status == MARROW_OK)
        status = marrow_report_new(context, MARROW_REPORT_JSON, output, &report);
    if (status == MARROW_OK) {
        marrow_report_add(report, on->path, context);
        status = marrow_report_finish(report);
    }
    marrow_report_free(report);
    return status;
}

static marrow_status catalogue(subject *on, const char *output)
{
    uint32_t pixel = PURE_RED;
    marrow_card *card = NULL;
    marrow_report *page = NULL;
    marrow_status status = marrow_card_new(context, on->pose, &(marrow_image){1, 1, &pixel}, &card);
    if (status == MARROW_OK)
        status = marrow_report_new_catalogue(context, "title", output, &page);
    if (status == MARROW_OK) {
        marrow_report_add_card(page, on->path, context, card);
        marrow_report_add_note(page, "note");
        status = marrow_report_finish(page);
    }
    marrow_report_free(page);
    marrow_card_free(card);
    return status;
}

/* Every part of a banner comes from the one file. */
static marrow_status assemble(subject *on, const char *output)
{
    marrow_banner *banner = NULL;
    marrow_status status = marrow_banner_new(context, &banner);
    if (status == MARROW_OK)
        status = marrow_banner_set_model(context, banner, "EUR_FR", on->pose, NULL);
    if (status == MARROW_OK)
        status = marrow_banner_set_sound(context, banner, on->model);
    if (status == MARROW_OK)
        status = marrow_banner_copy_file(context, banner, "COMMON", on->path);
    if (status == MARROW_OK)
        status = marrow_banner_save(context, banner, output);
    marrow_banner_free(banner);
    return status;
}

static marrow_status pack(subject *on, const char *output)
{
    return marrow_pack_file(context, mr_path_extension(output) + 1, on->path, output);
}

/* Empties the folder, and returns a checksum of what it held: 0 if nothing. */
static uint32_t take_outputs(void)
{
    uint32_t sum = 0;
    DIR *folder = opendir("out");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *path = text_of("out/%s", entry->d_name);
        if (os_look(path).kind == OS_FOLDER)
            continue;
        size_t size = 0;
        const char *content = read_file(path, &size);
        sum += libdeflate_crc32(libdeflate_crc32(0, path, strlen(path)), content, size);
        remove(path);
    }
    if (folder)
        closedir(folder);
    return sum;
}

#define CGFX "tests/fuzz/seeds/everything.cgfx"
#define BCH "tests/fuzz/seeds/written.bch"
#define XML "tests/fuzz/seeds/everything.cmdl"
#define GLTF "tests/fuzz/seeds/everything.gltf"
#define STAGING "tests/fuzz/seeds/staging.gltf"
#define BCH_STAGING "tests/fuzz/seeds/staging.bch"
#define PICTURE(name)                                                                              \
    {                                                                                              \
        "tests/fixtures/pictures/" name, load_and_pose, "out/a.png"                                \
    }
#define POLYGONS "tests/fixtures/polygons/"
#define PACKED "tests/fixtures/packed/"
#define SOUNDS "tests/fixtures/sounds/"
#define BANNER "tests/fixtures/menu/whole.bnr"
#define ICON "tests/fixtures/menu/icon.smdh"
#define DAE "tests/fuzz/seeds/everything.dae"
#define SCENE "tests/fuzz/seeds/scene.lua"

static const struct {
    const char *input;
    action *act;
    const char *output;
} jobs[] = {
    {DAE, load_and_pose, "out/a.glb"},
    {XML, load_and_pose, "out/a.glb"},
    {GLTF, load_and_pose, "out/a.glb"},
    {SCENE, load_and_pose, "out/a.glb"},
    {XML, render, "out/a.png"},
    {GLTF, render, "out/a.gif"},
    {SCENE, render, "out/a.apng"},
    {SCENE, save_frames, "out/a.png"},
    {XML, tree, "out/a.json"},
    {GLTF, tree, "out/a.txt"},
    {GLTF, tree, "out/a.dot"},
    {SCENE, tree, "out/a.dot"},
    {XML, convert, "out/a.cmdl"},
    {XML, convert, "out/a.gltf"},
    {XML, convert, "out/a.dae"},
    {XML, convert, "out/a.obj"},
    {GLTF, convert, "out/a.cmdl"},
    {"tests/fixtures/look/finishes.gltf", convert, "out/a.cgfx"},
    {GLTF, convert, "out/a.glb"},
    {STAGING, convert, "out/a.glb"},
    {STAGING, convert, "out/a.cgfx"},
    {BCH_STAGING, load_and_pose, "out/a.bcres"},
    {BCH_STAGING, tree, "out/a.json"},
    {SCENE, convert, "out/a.glb"},
    {XML, validate, "out/a.json"},
    {SCENE, convert, "out/a.dae"},
    {CGFX, render, "out/a.gif"},
    {CGFX, catalogue, "out/a.html"},
    {CGFX, convert, "out/a.cgfx"},
    {CGFX, convert, "out/a.glb"},
    {CGFX, patch, "out/a.cgfx"},
    {XML, convert, "out/a.cgfx"},
    {"tests/fuzz/seeds/by-hand.bch", load_and_pose, "out/a.cgfx"},
    {CGFX, convert, "out/a.bch"},
    {BCH, convert, "out/a.bch"},
    {BCH, patch, "out/a.bch"},
    {XML, inspect, "out/a.png"},
    {SCENE, inspect, "out/a.gif"},
    {POLYGONS "everything.obj", load_and_pose, "out/a.glb"},
    {POLYGONS "everything.obj", convert, "out/a.obj"},
    {POLYGONS "everything.smd", load_and_pose, "out/a.glb"},
    {POLYGONS "everything.ply", load_and_pose, "out/a.glb"},
    {POLYGONS "big-endian.ply", load_and_pose, "out/a.glb"},
    {POLYGONS "everything.stl", load_and_pose, "out/a.glb"},
    {POLYGONS "binary.stl", load_and_pose, "out/a.glb"},
    {GLTF, convert, "out/a.smd"},
    {"tests/fixtures/fbx/rig.fbx", convert, "out/a.cgfx"},
    {"tests/fixtures/fbx/rig-binary.fbx", tree, "out/a.json"},
    {"tests/fixtures/fbx/rig-6100.fbx", load_and_pose, "out/a.glb"},
    {SOUNDS "tones.flac", load_and_pose, "out/a.bcwav"},
    {SOUNDS "tones.wav", convert, "out/a.bcwav"},
    {SOUNDS "dsp.bcwav", load_and_pose, "out/a.wav"},
    {SOUNDS "tones.wav", pack, "out/a.lz11"},
    {PACKED "lamp.szs", pack, "out/a.yaz0"},
    {PACKED "lamp.szs", pack, "out/a.zlib"},
    {PACKED "lamp.garc", put_back, "out/a.garc"},
    {PACKED "lamp.garc", convert, "out/a.garc"},
    {PACKED "lamp.szs", put_back, "out/a.szs"},
    {PACKED "lamp.zlib", load_and_pose, "out/a.glb"},
    {"tests/fixtures/six-animations.bch", load_and_pose, "out/a.bch"},
    {"tests/fixtures/six-animations.bch", convert, "out/a.bch"},
    {"tests/fixtures/six-animations.bch", convert, "out/a.glb"},
    {XML, convert, "out/a.bnr"},
    {BANNER, load_and_pose, "out/a.bnr"},
    {BANNER, convert, "out/a.bnr"},
    {BANNER, assemble, "out/a.bnr"},
    {BANNER, tree, "out/a.json"},
    {BANNER, validate, "out/a.json"},
    {ICON, load_and_pose, "out/a.smdh"},
    {ICON, tree, "out/a.json"},
    {"tests/fixtures/lamp.cmdl", convert, "out/a.smdh"},
    {"tests/fixtures/pictures/runs.tga", convert, "out/a.smdh"},
    PICTURE("runs.tga"),
    PICTURE("runs.bmp"),
    PICTURE("bc3.dds"),
    PICTURE("animated.gif"),
    PICTURE("runs.psd"),
    PICTURE("lossy.webp"),
    PICTURE("restarts.jpg"),
    {"tests/fixtures/pictures/stand-ins.gltf", load_and_pose, "out/a.glb"},
};

/* Returns whether there were that many allocations. What is loaded is shown by converting it. */
static bool try_job(int job, subject on, long failing, marrow_status *status)
{
    bool loads = jobs[job].act == load_and_pose;
    if (!loads)
        ck_assert_int_eq(load_and_pose(&on, NULL), MARROW_OK);
    marrow_context_clear_messages(context);
    countdown = failing;
    *status = jobs[job].act(&on, jobs[job].output);
    bool failed = countdown == 0;
    countdown = 0;
    if (loads && *status == MARROW_OK)
        *status = convert(&on, jobs[job].output);
    marrow_pose_free(on.pose);
    marrow_model_free(on.model);
    return failed;
}

TEST_EACH(a_failed_allocation_is_reported_or_changes_nothing, MR_COUNT(jobs))
{
    subject on = {source_path(jobs[_i].input), .view = new_view()};
    marrow_view_set_size(on.view, 16, 16);
    marrow_context_set_threads(context, 1);
    /* Jansson's parser does not survive it, so the reader makes sure of its memory beforehand. */
    if (jobs[_i].act != load_and_pose)
        json_set_alloc_funcs(failing_malloc, free);
    marrow_status status = MARROW_OK;
    try_job(_i, on, 0, &status);
    uint32_t whole = take_outputs();
    ck_assert(status == MARROW_OK && whole != 0);

    int were_open = open_files(), refusals = 0;
    for (long failing = 1; try_job(_i, on, failing, &status); failing++) {
        uint32_t written = take_outputs();
        const marrow_message *said = find_message("out-of-memory");
        ck_assert_msg(status == MARROW_OK ? written == whole
                                          : status == MARROW_NO_MEMORY && said && written == 0,
                      "allocation %ld: status %d, %s output, and: %.1000s", failing, status,
                      written ? "some" : "no", all_messages());
        refusals += status != MARROW_OK;
    }
    ck_assert_int_gt(refusals, 0);
    ck_assert_int_eq(open_files(), were_open);
}

/* It is wide enough to be halved as it is read. */
TEST(an_environment_that_meets_a_failed_allocation_is_refused)
{
    write_text("a.hdr", text_of("#?RADIANCE\n\n-Y 2 +X 2051\n%s", repeated("aaa\x80", 2 * 2051)));
    marrow_context_set_threads(context, 1);
    long failing = 1;
    for (bool has_failed = true; has_failed; failing++) {
        marrow_environment *environment = NULL;
        marrow_context_clear_messages(context);
        countdown = failing;
        const marrow_status status = marrow_environment_load(context, "a.hdr", &environment);
        has_failed = atomic_exchange(&countdown, 0) == 0;
        /* A warning can do without its file's name. */
        const marrow_message *warning = find_message("environment-shape");
        const bool is_refused = has_failed && (!warning || warning->file);
        ck_assert_msg(status == (is_refused ? MARROW_NO_MEMORY : MARROW_OK),
                      "allocation %ld: status %d, and: %.1000s", failing, status, all_messages());
        ck_assert(is_refused == !environment);
        marrow_environment_free(environment);
    }
    ck_assert_int_gt(failing, 5);
}

/* The last member's path is too long, so that a fault is allocated too. */
TEST(an_archive_whose_index_meets_a_failed_allocation_has_no_members)
{
    const given_member members[] = {{".code", "code", 4},
                                    {"icon", "icon", 4},
                                    {"sub/骨", "bone", 4},
                                    {text_of("%sa", repeated("long name/", 103)), "long", 4}};
    for (archive_form form = 0; form < ARCHIVE_FORM_COUNT; form++) {
        mr_extent extent = mr_extent_of(built_archive(form, members, MR_COUNT(members)));
        long failing = 1;
        for (bool has_failed = true; has_failed; failing++) {
            mr_arena *arena = mr_arena_new(SIZE_MAX);
            countdown = failing;
            mr_archive archive = indexed_archive(extent, arena);
            int read_count = 0;
            for (int at = 0; at < archive.member_count; at++) {
                mr_archive_fault fault;
                read_count +=
                    bytes_of_member(&archive, &archive.members[at], &fault).bytes || fault.code;
            }
            has_failed = atomic_exchange(&countdown, 0) == 0;
            ck_assert_int_eq(mr_arena_state(arena),
                             has_failed ? MR_MEMORY_EXHAUSTED : MR_MEMORY_FINE);
            if (archive.fault.code)
                ck_assert(mr_same(archive.fault.code, "out-of-memory") && !archive.member_count);
            else
                ck_assert(archive.member_count >= 3 &&
                          read_count == archive.member_count - has_failed);
            mr_arena_free(arena);
        }
        ck_assert_int_gt(failing, MR_COUNT(members));
    }
}

/* Each load has a context of its own, since a batch remembers the folders that it has seen. */
TEST_EACH(a_model_that_runs_out_of_memory_among_its_neighbours_never_does_without_them, 2)
{
    const given_member packs[] = {pack_of(bare_flag(".cgfx")), pack_of(cloth(PURE_RED, ".cgfx")),
                                  pack_of(motion("Wave", "pole", ".cgfx"))};
    write_archive("a.garc", AS_GARC_4, packs, MR_COUNT(packs));
    bool failed = true;
    for (long failing = 1; failed; failing++) {
        marrow_context *own = marrow_context_new();
        marrow_model *model = NULL;
        countdown = failing;
        marrow_status status = _i ? marrow_context_expect_input(own, "a.garc/0/0") : MARROW_OK;
        if (status == MARROW_OK)
            status = marrow_model_load(own, "a.garc/0/0", NULL, &model);
        failed = countdown == 0;
        countdown = 0;
        ck_assert_msg(status == MARROW_OK ? model->texture_count == 1 && model->clip_count == 1
                                          : failed && status == MARROW_NO_MEMORY,
                      "allocation %ld: status %d", failing, status);
        marrow_model_free(model);
        marrow_context_free(own);
    }
}

static marrow_status resize(subject *on, const char *output)
{
    (void)output;
    return marrow_model_resize(context, on->model, 3);
}

static const char *turned_arm;

static marrow_status borrow(subject *on, const char *output)
{
    (void)output;
    return marrow_model_add_clips(context, on->model, on->path);
}

/* The file brings a new material with a texture, and takes the place of all that there was. */
static marrow_status graft(subject *on, const char *output)
{
    (void)output;
    return marrow_model_replace_geometry(context, on->model, "flag.glb");
}

/* Blender has turned the other file's bones. */
static marrow_status retarget(subject *on, const char *output)
{
    (void)output;
    marrow_context_set_retargeting(context, true);
    return marrow_model_add_clips(context, on->model, turned_arm);
}

static marrow_status replace_clip(subject *on, const char *output)
{
    (void)output;
    return marrow_model_replace_clip(context, on->model, "Bend", turned_arm);
}

static uint32_t state_of(const marrow_model *model)
{
    marrow_pose *pose = NULL;
    ck_assert_int_eq(marrow_pose_new(context, model, &pose), MARROW_OK);
    ck_assert_int_eq(marrow_convert(context, pose, NULL, "out/state.cgfx"), MARROW_OK);
    marrow_pose_free(pose);
    return take_outputs();
}

/* One model meets every failure in turn, and must then take the change as a fresh one does. */
TEST_EACH(a_change_that_runs_out_of_memory_leaves_the_model_as_it_was, 7)
{
    action *change =
        (action *[]){resize, resize, borrow, borrow, graft, retarget, replace_clip}[_i];
    const char *path = source_path(_i > 4 ? "tests/fixtures/mods/arm.cgfx" : _i % 2 ? GLTF : CGFX);
    write_flag("flag.glb", PURE_BLUE);
    turned_arm = source_path("tests/fixtures/mods/arm-blender.glb");
    write_text("map.txt", "upper = upper\n");
    marrow_context_set_bone_map(context, _i > 4 ? "map.txt" : NULL);
    subject fresh = {path, load(path)}, on = {path, load(path)};
    ck_assert_int_eq(change(&fresh, NULL), MARROW_OK);
    uint32_t before = state_of(on.model), after = state_of(fresh.model);
    ck_assert_uint_ne(before, after);
    long failing = 1;
    for (;; failing++) {
        marrow_context_clear_messages(context);
        countdown = failing;
        marrow_status status = change(&on, NULL);
        countdown = 0;
        if (status == MARROW_OK)
            break;
        ck_assert_int_eq(status, MARROW_NO_MEMORY);
        ck_assert_msg(state_of(on.model) == before, "allocation %ld changed it", failing);
    }
    ck_assert_int_gt(failing, 10);
    ck_assert_uint_eq(state_of(on.model), after);
}

static marrow_status use_archive(int job)
{
    marrow_archive *archive = NULL;
    marrow_model *model = NULL;
    marrow_status status = job == 0   ? marrow_archive_open(context, "a.szs", &archive)
                           : job == 1 ? marrow_archive_extract(context, "a.szs/in.sarc", "out")
                                      : marrow_model_load(context, "a.szs/flag.zip", NULL, &model);
    if (archive)
        status = marrow_archive_save_list(context, archive, MARROW_LIST_JSON, "out/list");
    const long left = atomic_exchange(&countdown, 0);
    if (model)
        write_member(text_member("out/seen", text_of("%s %X", model->path, first_texel(model))));
    countdown = left;
    marrow_model_free(model);
    marrow_archive_free(archive);
    return status;
}

/* Each try has a context of its own, so that no archive is open already. */
TEST_EACH(an_archive_that_meets_a_failed_allocation_is_refused_or_read_whole, 3)
{
    const given_member flag = flag_member("flag.bcmdl", PURE_RED),
                       zipped[] = {text_member("a/flag.obj", FLAG_OBJ),
                                   text_member("a/flag.mtl", FLAG_MTL),
                                   picture_member("cloth.png", PURE_BLUE), text_member("..", "")},
                       members[] = {archive_member("in.sarc", AS_NAMELESS_SARC, &flag, 1),
                                    archive_member("flag.zip", AS_DEFLATED_ZIP, zipped, 4)};
    write_member(packed(&mr_yaz0, archive_member("a.szs", AS_NARC, members, 2)));
    json_set_alloc_funcs(failing_malloc, free);
    const int were_open = open_files();
    uint32_t whole = 0;
    long failing = 0;
    for (bool has_failed = true; has_failed; failing++) {
        marrow_context_free(context);
        context = marrow_context_new();
        marrow_context_set_threads(context, 1);
        countdown = failing;
        const marrow_status status = use_archive(_i);
        has_failed = atomic_exchange(&countdown, 0) == 0;
        const uint32_t written = take_outputs();
        whole = failing ? whole : written;
        ck_assert_msg(status == MARROW_OK
                          ? written && written == whole
                          : status == MARROW_NO_MEMORY && find_message("out-of-memory"),
                      "allocation %ld: status %d, and: %.1000s", failing, status, all_messages());
    }
    ck_assert_int_gt(failing, 30);
    marrow_context_free(context);
    context = NULL;
    ck_assert_int_eq(open_files(), were_open);
}
