/* Files from standard input, from memory and from folders; outputs of a given kind. */
#include "support.h"

static const char *const whole_files[] = {"cgfx", "glb", "cmdl", "gltf", "dae", "obj"};

TEST_EACH(standard_input_is_read_like_a_file_in_the_current_folder, MR_COUNT(whole_files))
{
    const char *path = text_of("flag.%s", whole_files[_i]);
    write_flag(path, PURE_RED);
    assert_runs(
        run("marrow render %s -o named.png && cat %s | marrow render - && cmp named.png model.png",
            path, path));
}

TEST(standard_input_is_read_once)
{
    assert_contains(run("echo | marrow diff - -").err, "[extra-input]");
    assert_contains(run("echo | marrow render - --files-from -").err, "[extra-input]");
    assert_contains(run("printf '' | marrow tree -").err, "is empty");
}

TEST(a_thumbnail_needs_no_extension)
{
    write_flag("red.cgfx", PURE_RED);
    assert_runs(
        run("marrow render --size 128 -o .thumbnail.AB12CD --output-format png -- red.cgfx"));
    ck_assert_int_eq(read_png(".thumbnail.AB12CD").width, 128);
}

static const struct {
    const char *words, *start;
} formats_asked[] = {
    {"convert red.cgfx --output-format glb", "glTF"},
    {"convert red.cgfx --output-format .CGFX", "CGFX"},
    {"convert red.cgfx --output-format obj", "mtllib"},
    {"render red.cgfx --turntable 2 --output-format gif", "GIF89a"},
    {"render red.cgfx --turntable 2 --output-format apng", "\x89PNG"},
    {"tree red.cgfx --output-format dot", "digraph"},
    {"validate red.cgfx --output-format xml", "<?xml"},
    {"diff red.cgfx red.cgfx --output-format json", "{"},
};

TEST_EACH(the_output_format_prevails_over_the_name, MR_COUNT(formats_asked))
{
    write_flag("red.cgfx", PURE_RED);
    assert_runs(run("marrow %s -o out.txt && marrow %s -o - >piped", formats_asked[_i].words,
                    formats_asked[_i].words));
    ck_assert(mr_starts_with(read_file("out.txt", NULL), formats_asked[_i].start));
    ck_assert(mr_starts_with(read_file("piped", NULL), formats_asked[_i].start));
    outcome slip = run("marrow %s --output-format bmp -o slip", formats_asked[_i].words);
    ck_assert(slip.status == 2 && !exists("slip"));
}

TEST(an_output_format_names_the_files_of_a_folder)
{
    write_flag("in/red.cgfx", PURE_RED);
    assert_runs(run("marrow convert in -o out/ --output-format glb"));
    ck_assert_uint_eq(color_of_flag("out/red.glb"), PURE_RED);
}

TEST(quiet_drops_notes_and_keeps_warnings)
{
    write_flag("in/red.cmdl", PURE_RED);
    assert_contains(run("marrow convert in -o '{name}.cmat'").err, "note:");
    ck_assert_str_eq(run("marrow convert in -o '{name}.cmat' --quiet").err, "");
    assert_contains(run("rm in/*.ctex; marrow render in -q").err,
                    "(--search DIR) [missing-texture]");
}

/* LZ11 with no copies in it. */
static void pack(const char *from, const char *to)
{
    size_t size = 0;
    const char *plain = read_file(from, &size);
    FILE *stream = fopen(to, "wb");
    fwrite(&(uint32_t){(uint32_t)size << 8 | 0x11}, 4, 1, stream);
    for (size_t at = 0; at < size; at += 8) {
        fputc(0, stream);
        fwrite(plain + at, 1, MR_MIN(8, size - at), stream);
    }
    fclose(stream);
}

TEST(a_folder_is_walked_by_content_and_the_rest_is_counted)
{
    write_flag("a.cgfx", PURE_RED);
    write_flag("a.glb", PURE_RED);
    write_flag("in/b.cmdl", PURE_RED);
    pack("a.glb", "in/packed.lz");
    write_text("in/package.json", "{\"name\": \"tools\", \"version\": \"2.0\"}");
    write_text("in/notes.txt", "versions\nv 2 is the best\n");
    write_text("in/page.xml", "<html/>");
    write_text("in/broken.glb", "not yet exported");
    assert_runs(run("cp a.cgfx in/0001 && cp a.glb in/c.dat && mv in/b.cmdl in/b.xml && marrow "
                    "convert in/flag_cloth.ctex -o in/textures.cgfx"));
    outcome result = run("marrow render in -o out/ --size 8");
    ck_assert_str_eq(run("ls out").out, "0001.png\nb.png\nc.png\npacked.png\n");
    assert_contains(result.err, "5 other files here are passed over");
    assert_contains(result.err, "in/broken.glb:1: error");
}

typedef struct {
    const char *path;
    const void *bytes;
    size_t size;
} held_file;

typedef struct {
    held_file files[8];
    size_t count;
} shelf;

static bool give(void *user, const char *path, const void **bytes, size_t *size)
{
    const shelf *held = user;
    ck_assert_msg(!strstr(path, "..") && !strstr(path, "./") && !strchr(path, '\\'), "%s", path);
    for (const held_file *at = held->files; at < held->files + held->count; at++) {
        if (mr_same(at->path, path)) {
            *bytes = at->bytes;
            *size = at->size;
            return true;
        }
    }
    return false;
}

static const char *list(void *user, const char *folder, size_t index)
{
    const shelf *held = user;
    const char *start = *folder ? text_of("%s/", folder) : "";
    for (const held_file *at = held->files; at < held->files + held->count; at++)
        if (mr_starts_with(at->path, start) && index-- == 0)
            return text_of("%.*s", (int)strcspn(at->path + strlen(start), "/"),
                           at->path + strlen(start));
    return NULL;
}

static bool take(void *user, const char *path, const void *bytes, size_t size)
{
    shelf *held = user;
    if (held->count == MR_COUNT(held->files))
        return false;
    held->files[held->count++] =
        (held_file){text_of("%s", path), memcpy(zeroed(size, 1), bytes, size), size};
    return true;
}

static void free_model(void *model)
{
    marrow_model_free(model);
}

static marrow_model *load_bytes(const void *bytes, size_t size, const char *path)
{
    marrow_model *model = NULL;
    ck_assert_msg(!marrow_model_load_memory(context, bytes, size, path, NULL, &model), "%s",
                  all_messages());
    return free_later(model, free_model);
}

TEST_EACH(a_model_goes_into_memory_and_comes_back_without_the_disk, MR_COUNT(whole_files))
{
    const char *path = text_of("deep/flag.%s", whole_files[_i]);
    write_flag("red.cgfx", PURE_RED);
    assert_runs(run("marrow convert red.cgfx -o disk/%s", path));
    shelf held = {0};
    marrow_context_set_writer(context, take, &held);
    ck_assert_int_eq(marrow_convert(context, pose_of(load("red.cgfx")), NULL, path), MARROW_OK);
    ck_assert(!exists("deep"));
    for (const held_file *at = held.files; at < held.files + held.count; at++) {
        size_t size = 0;
        const char *on_disk = read_file(text_of("disk/%s", at->path), &size);
        ck_assert(size == at->size && memcmp(on_disk, at->bytes, size) == 0);
    }
    const held_file *main_file = &held.files[held.count - 1];
    ck_assert_str_eq(main_file->path, path);
    marrow_context_set_reader(context, give, NULL, &held);
    ck_assert_msg(load(path)->texture_count == 1, "%s", all_messages());
    ck_assert_int_eq(load_bytes(main_file->bytes, main_file->size, path)->texture_count, 1);
}

TEST(a_writer_takes_pictures_too_and_may_refuse)
{
    write_flag("red.cgfx", PURE_RED);
    marrow_pose *pose = pose_of(load("red.cgfx"));
    marrow_image picture = draw_pose(pose, new_view());
    shelf held = {0};
    marrow_context_set_writer(context, take, &held);
    ck_assert_int_eq(marrow_image_save(context, &picture, "a.png"), MARROW_OK);
    ck_assert(held.count == 1 && memcmp(held.files[0].bytes, "\x89PNG", 4) == 0 &&
              !exists("a.png"));
    held.count = MR_COUNT(held.files);
    ck_assert_int_eq(marrow_convert(context, pose, NULL, "a.glb"), MARROW_BAD_PATH);
}

static held_file from_disk(const char *path, const char *as)
{
    held_file file = {as};
    file.bytes = read_file(path, &file.size);
    return file;
}

TEST(a_lister_lets_names_differ_in_case_and_nothing_leaves_the_folder)
{
    write_flag("a.cmdl", PURE_RED);
    const char *text = read_file("a.cmdl", NULL);
    shelf held = {{from_disk("flag_cloth.ctex", "m/TEXTURES/Flag_Cloth.ctex"),
                   from_disk("flag_cloth.ctex", "secret.ctex")},
                  2};
    marrow_context_set_reader(context, give, list, &held);
    ck_assert_int_eq(load_bytes(text, strlen(text), "m/a.cmdl")->texture_count, 1);
    text = replaced(text, "flag_cloth.ctex", "..\\secret.ctex");
    ck_assert_int_eq(load_bytes(text, strlen(text), "m/a.cmdl")->texture_count, 0);
}

TEST(bytes_without_a_path_see_only_search_folders)
{
    write_flag("a.cmdl", PURE_RED);
    const char *text = read_file("a.cmdl", NULL);
    ck_assert_int_eq(load_bytes(text, strlen(text), NULL)->texture_count, 0);
    ck_assert_int_eq(marrow_context_add_search_folder(context, "."), MARROW_OK);
    ck_assert_int_eq(load_bytes(text, strlen(text), NULL)->texture_count, 1);
    marrow_model *model = NULL;
    ck_assert_int_eq(marrow_model_load_memory(context, NULL, 0, NULL, NULL, &model),
                     MARROW_BAD_INPUT);
}

TEST(the_library_s_messages_name_no_flag_and_each_hint_has_a_message)
{
    const char *library = run("cd '%s' && cat $(find . -name '*.c' ! -path './cli/*') | tr -d "
                              "'\\n' | sed 's/\" *\"//g'",
                              source_path("src"))
                              .out;
    write_text("library", library);
    ck_assert_str_eq(run("grep -oE '.{30}([a-z,;] --[a-z]{3}|\"--[a-z]| marrow "
                         "(tree|render|convert)).{9}' library")
                         .out,
                     "");
    char *advice =
        run("sed -n 's/^    {\"\\([^\"]*\\)\".*/\\1/p' '%s'", source_path("src/cli/hints.c")).out;
    int count = 0;
    for (const char *phrase; *(phrase = strsep(&advice, "\n")); count++)
        ck_assert_msg(strstr(library, phrase), "no message says \"%s\"", phrase);
    ck_assert_int_gt(count, 20);
}
