#include "support.h"

#include <ctype.h>
#include <png.h>
#include <stdarg.h>

#include "os/text.h"
#include "system.h"

marrow_context *context;

static mr_arena *scratch;
static uint64_t random_state;

static struct cleanup {
    void *object;
    void (*release)(void *object);
} * cleanups;
static int cleanup_count;

void begin_test(void)
{
    scratch = mr_arena_new(SIZE_MAX);
    context = marrow_context_new();
    cleanups = NULL;
    cleanup_count = 0;
    random_state = 0;
    enter_new_folder();
}

void end_test(void)
{
    while (cleanup_count-- > 0)
        cleanups[cleanup_count].release(cleanups[cleanup_count].object);
    marrow_context_free(context);
    remove_folder();
    mr_arena_free(scratch);
}

void *free_later(void *object, void (*release)(void *object))
{
    ck_assert_ptr_nonnull(object);
    *(struct cleanup *)MR_APPEND(scratch, cleanups, cleanup_count) =
        (struct cleanup){object, release};
    return object;
}

void *zeroed(size_t count, size_t size)
{
    return mr_alloc(scratch, count, size);
}

char *text_of(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = NULL;
    ck_assert_int_ge(vasprintf(&text, format, values), 0);
    va_end(values);
    return free_later(text, free);
}

char *source_path(const char *relative)
{
    return text_of("%s/%s", SOURCE_FOLDER, relative);
}

char *shared_path(const char *relative)
{
    return text_of("%s/../shared/data/%s", SOURCE_FOLDER, relative);
}

char *read_file(const char *path, size_t *size)
{
    struct stat facts;
    FILE *file = open_file(path, "rb");
    ck_assert_msg(file && fstat(fileno(file), &facts) == 0, "cannot read %s", path);
    char *content = zeroed((size_t)facts.st_size + 1, 1);
    size_t length = fread(content, 1, (size_t)facts.st_size, file);
    fclose(file);
    if (size)
        *size = length;
    return content;
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = open_file(path, "wb");
    ck_assert_msg(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0,
                  "cannot write %s", path);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

char *replaced(const char *text, const char *from, const char *to)
{
    const char *found = strstr(text, from);
    ck_assert_msg(found, "there is no \"%s\" to replace", from);
    return text_of("%.*s%s%s", (int)(found - text), text, to, found + strlen(from));
}

/* As strstr, which under AddressSanitizer would check all the rest of the text at each call. */
static const char *next_match(const char *text, const char *wanted)
{
    for (; *text; text++)
        if (*text == *wanted && strncmp(text, wanted, strlen(wanted)) == 0)
            return text;
    return NULL;
}

char *replaced_everywhere(const char *text, const char *from, const char *to)
{
    assert_contains(text, from);
    char *result = zeroed(strlen(text) + 1, strlen(to) + 1), *end = result;
    for (const char *found; (found = next_match(text, from)); text = found + strlen(from))
        end = stpcpy(mempcpy(end, text, (size_t)(found - text)), to);
    memcpy(end, text, strlen(text) + 1);
    return result;
}

char *repeated(const char *text, int times)
{
    char *result = zeroed(strlen(text) * (size_t)times + 1, 1);
    for (char *end = result; times-- > 0;)
        end = stpcpy(end, text);
    return result;
}

char *lamp(void)
{
    return read_file(source_path("tests/fixtures/lamp.cmdl"), NULL);
}

char *document(const char *container)
{
    return text_of("<NintendoWareIntermediateFile><GraphicsContentCtr>%s</GraphicsContentCtr>"
                   "</NintendoWareIntermediateFile>",
                   container);
}

static void free_model(void *model)
{
    marrow_model_free(model);
}

static void free_pose(void *pose)
{
    marrow_pose_free(pose);
}

static void free_json(void *value)
{
    json_decref(value);
}

marrow_model *load(const char *path)
{
    marrow_model *model = NULL;
    marrow_status status = marrow_model_load(context, path, NULL, &model);
    ck_assert_msg(status == MARROW_OK, "%.2000s", all_messages());
    return free_later(model, free_model);
}

marrow_model *load_text(const char *text)
{
    write_text("model.cmdl", text);
    return load("model.cmdl");
}

marrow_status try_loading(const char *path)
{
    marrow_model *model = NULL;
    marrow_context_clear_messages(context);
    marrow_status status = marrow_model_load(context, path, NULL, &model);
    ck_assert((status == MARROW_OK) == (model != NULL));
    marrow_model_free(model);
    return status;
}

marrow_pose *pose_of(const marrow_model *model)
{
    marrow_pose *pose = NULL;
    ck_assert_int_eq(marrow_pose_new(context, model, &pose), MARROW_OK);
    return free_later(pose, free_pose);
}

mr_placed_bone *bones_of(const marrow_pose *pose, const mr_viewer *viewer)
{
    mr_placed_bone *placed = MR_NEW(scratch, mr_placed_bone, pose->model->bone_count);
    mr_place_bones(pose, viewer, placed);
    return placed;
}

mr_box bounds_of(const marrow_pose *pose)
{
    mr_box bounds;
    ck_assert(mr_drawn_bounds(scratch, pose, bones_of(pose, NULL), &bounds));
    return bounds;
}

char *tree_of(const marrow_pose *pose, marrow_tree_format format)
{
    ck_assert_int_eq(marrow_tree_save(context, pose, format, "tree.out"), MARROW_OK);
    return read_file("tree.out", NULL);
}

json_t *parse_json(const char *text)
{
    json_error_t error;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(value, "%s in: %.1000s", error.text, text);
    return free_later(value, free_json);
}

json_t *json_at(json_t *value, const char *path)
{
    for (char *rest = text_of("%s", path); rest;) {
        const char *step = strsep(&rest, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10))
                                     : json_object_get(value, step);
    }
    return value;
}

marrow_image read_png(const char *path)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    size_t size = 0;
    const char *content = read_file(path, &size);
    ck_assert_msg(png_image_begin_read_from_memory(&png, content, size), "%s: %s", path,
                  png.message);
    png.format = PNG_FORMAT_RGBA;
    marrow_image image = {(int)png.width, (int)png.height,
                          zeroed((size_t)png.width * png.height, 4)};
    ck_assert_msg(png_image_finish_read(&png, NULL, image.pixels, 0, NULL) && !png.warning_or_error,
                  "%s: %s", path, png.message);
    return image;
}

char *all_messages(void)
{
    os_buffer text = {0};
    FILE *stream = os_open_buffer(&text);
    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(context, at)); at++)
        marrow_message_print(message, stream);
    ck_assert(os_close_buffer(&text));
    return free_later(text.bytes, free);
}

const marrow_message *find_message(const char *code)
{
    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(context, at)); at++)
        if (mr_same(message->code, code))
            break;
    return message;
}

outcome run(const char *format, ...)
{
    char line[4096];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    int status = run_shell(text_of("(%s) >.out 2>.err </dev/null", line));
    outcome result = {status, read_file(".out", NULL), read_file(".err", NULL)};
    ck_assert_msg(status >= 0 && status < 100, "%s: %.2000s", line, result.err);
    /* A crash under Wine has a small status, but is always announced. */
    ck_assert_msg(!strstr(result.err, "wine: Unhandled"), "%s: %.2000s", line, result.err);
    remove(".out");
    remove(".err");
    return result;
}

void add_paths_like(path_list *paths, const char *pattern)
{
    char *word = zeroed(strlen(pattern) + 1, 2), *end = word;
    for (const char *letter = pattern; *letter; *end++ = *letter++)
        if (isascii(*letter) && !isalnum(*letter) && !strchr("*?[]{},/.-", *letter))
            *end++ = '\\';
    char *lines = run("LC_ALL=C bash -O nullglob -c 'printf \"%%s\\n\" %s'", word).out;
    ck_assert_msg(strlen(lines) > 1, "nothing matches %s", pattern);
    while (*lines)
        *(char **)MR_APPEND(scratch, paths->at, paths->count) = strsep(&lines, "\n");
}

path_list paths_like(const char *pattern)
{
    path_list paths = {0};
    add_paths_like(&paths, pattern);
    return paths;
}

void seed_random(int seed)
{
    random_state = (uint64_t)seed;
}

/* SplitMix64. */
uint32_t random_bits(void)
{
    uint64_t bits = random_state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)(bits >> 32);
}

int random_below(int limit)
{
    return (int)(random_bits() % (uint32_t)limit);
}

float random_between(float low, float high)
{
    return low + (high - low) * (float)(random_bits() >> 8) / 0x1p24F;
}

uint32_t word_at(const char *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

const char *follow(const char *field)
{
    return field + (int32_t)word_at(field);
}
