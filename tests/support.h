/* What the tests share. Each test runs in an empty folder of its own, and whatever these helpers
 * make is freed after it. On Windows, many tests share a process. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <check.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "image/image.h"
#include "model/builder.h"
#include "pose/skin.h"

/* What starts a program that a test has compiled. */
#ifdef EMULATOR
#define QUOTED(word) #word
#define SPELLED(word) QUOTED(word)
#define RUNNER SPELLED(EMULATOR)
#else
#define RUNNER ""
#endif

/* ---- main.c ---- */

/* Defines and registers a test, which runs once for each `_i` below `count`. */
#define TEST_EACH(name, count) DEFINE_TEST(name, count, false)
#define TEST(name) DEFINE_TEST(name, 1, false)
/* The same for one that needs the shared folder, and is reported as skipped without it. */
#define SHARED_TEST_EACH(name, count) DEFINE_TEST(name, count, true)
#define SHARED_TEST(name) DEFINE_TEST(name, 1, true)

#define DEFINE_TEST(name, count, needs_shared)                                                     \
    static void name##_body(int _i);                                                               \
    __attribute__((constructor)) static void name##_register(void)                                 \
    {                                                                                              \
        static const TTest test = {#name, name##_body, __FILE__, __LINE__};                        \
        register_test(&test, count, needs_shared);                                                 \
    }                                                                                              \
    static void name##_body(int _i __attribute__((unused)))

void register_test(const TTest *test, int count, bool needs_shared);

#define PURE_RED 0xFF0000FFU
#define PURE_BLUE 0xFFFF0000U

/* ---- posix/ or windows/ ---- */

/* On Windows, ends the test as skipped. The reason is what it is about that only POSIX has. */
void needs_posix(const char *reason);

/* As fopen, with a path in UTF-8. */
FILE *open_file(const char *path, const char *mode);
bool exists(const char *path);
/* Cuts the file short, or adds a hole to it. */
void set_size(const char *path, uint64_t size);
void pause_for(double seconds);
/* How many the process has. */
int open_files(void);
/* For the whole process. The last two are as for localedef. */
void adopt_locale(int category, const char *name, const char *charset);

/* What the child returns, or minus the signal that ends it. */
int ending_of_fork(int (*child)(void *data), void *data);
/* For the rest of the test; all but SIGTERM. */
void block_signals(void);
void ignore_timer_signal(void);
char *signal_handlers(void);

/* ---- support.c ---- */

extern marrow_context *context;

void begin_test(void);
void end_test(void);
void *free_later(void *object, void (*release)(void *object));

void *zeroed(size_t count, size_t size);
char *text_of(const char *format, ...) MR_PRINTF(1, 2);
char *source_path(const char *relative);
char *shared_path(const char *relative);
char *read_file(const char *path, size_t *size);
void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);
uint32_t word_at(const char *bytes);
/* Where a CGFX pointer leads. */
const char *follow(const char *field);

/* The first `from`, which must be there; or every one. */
char *replaced(const char *text, const char *from, const char *to);
char *replaced_everywhere(const char *text, const char *from, const char *to);
char *repeated(const char *text, int times);
/* The text of fixtures/lamp.cmdl: a two-material object on a bone 2 units up. */
char *lamp(void);
/* A whole file around one container. */
char *document(const char *container);

/* These must succeed. */
marrow_model *load(const char *path);
marrow_model *load_text(const char *text);
marrow_pose *pose_of(const marrow_model *model);
mr_placed_bone *bones_of(const marrow_pose *pose, const mr_viewer *viewer);
mr_box bounds_of(const marrow_pose *pose);
char *tree_of(const marrow_pose *pose, marrow_tree_format format);
json_t *parse_json(const char *text);
/* Follows keys and indices joined by dots; NULL if there is no such value. */
json_t *json_at(json_t *value, const char *path);
/* Through libpng. */
marrow_image read_png(const char *path);

marrow_status try_loading(const char *path);
char *all_messages(void);
const marrow_message *find_message(const char *code);

typedef struct {
    int status;
    char *out, *err;
} outcome;

/* Runs a shell command line, with the built marrow first on the PATH. */
outcome run(const char *format, ...) MR_PRINTF(1, 2);

typedef struct {
    char **at;
    int count;
} path_list;

/* These must find at least one. A pattern is as in bash, and may have braces. */
path_list paths_like(const char *pattern);
void add_paths_like(path_list *paths, const char *pattern);

/* Seeded by `_i`, so that a failure repeats. */
void seed_random(int seed);
uint32_t random_bits(void);
int random_below(int limit);
float random_between(float low, float high);

#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part), "\"%s\" is not in: %.2000s", part, text)
#define assert_runs(command)                                                                       \
    do {                                                                                           \
        outcome ran = (command);                                                                   \
        ck_assert_msg(ran.status == 0, "%.1500s%.1500s", ran.out, ran.err);                        \
    } while (0)
#define assert_no_messages() ck_assert_str_eq(all_messages(), "")
#define assert_message(code, expected_line)                                                        \
    ck_assert_msg(find_message(code) && find_message(code)->line == (expected_line),               \
                  "no %s on line %d in: %.2000s", code, expected_line, all_messages())
#define assert_near(v, ex, ey, ez)                                                                 \
    ck_assert_msg(glms_vec3_distance(v, mr_vec3(ex, ey, ez)) < 2e-5F, "%s is (%g, %g, %g)", #v,    \
                  (v).x, (v).y, (v).z)
#define assert_bounds(pose, x0, y0, z0, x1, y1, z1)                                                \
    do {                                                                                           \
        mr_box box = bounds_of(pose);                                                              \
        assert_near(box.min, x0, y0, z0);                                                          \
        assert_near(box.max, x1, y1, z1);                                                          \
    } while (0)

/* ---- conversions.c: making glTF by hand, converting, and comparing shapes in space ---- */

/* `members` is JSON with ' for ", less the accessors. Each of those is a text such as "VEC2 0 1 .5
 * 1", of floats; or of 16-bit integers if a u comes before its type. The list ends in NULL. */
void write_gltf(const char *path, const char *members, const char *const *accessors);
marrow_model *load_gltf(const char *members, const char *const *accessors);

/* Writes that file, and reads it back. `conversion` may be NULL. */
marrow_model *converted(const marrow_pose *pose, const marrow_conversion *conversion,
                        const char *path);
marrow_conversion *new_conversion(void);
/* Writes a triangle called "flag", whose texture "cloth" is all of one colour, in that format. */
void write_flag(const char *path, uint32_t color);
/* The texel of the file's first texture. */
uint32_t color_of_flag(const char *path);
marrow_pose *playing(const marrow_model *model, const char *clip, double seconds);
marrow_pose *bent(const marrow_model *model, const char *bone, double degrees_about_z);

typedef struct {
    vec3s *at;
    size_t count;
} points;

points points_of(const marrow_pose *pose);
/* The "v x y z" lines of an OBJ. */
points points_in(const char *obj_text);
/* The farthest that a point of either lies from the other, over the diagonal of `truth`. */
double gap_between(points found, points truth);

#define assert_points(pose, obj_text, tolerance)                                                   \
    ck_assert_double_le(gap_between(points_of(pose), points_in(obj_text)), tolerance)

/* ---- json_schema.c ---- */

/* Parses the text, which must conform to schemas/NAME.schema.json. */
json_t *described_by(const char *name, const char *text);

/* ---- scenes.c: scripts ---- */

/* Saves it as scene.lua, and takes that moment of it. */
marrow_pose *scene_at(const char *script, double seconds);
void go_to(marrow_pose *pose, double seconds);
/* These must find a bone of that name. */
const mr_bone *bone_called(const marrow_pose *pose, const char *name);
vec3s point_on(const marrow_pose *pose, const char *bone, float x, float y, float z);
/* Unlit unless it says otherwise, in 64 x 64 pixels of one sample that show -1 to 1. */
marrow_image draw_script(const char *script, double seconds);

/* ---- stage.c: models built in memory, and their pictures ---- */

/* The camera looks down -Z from z = 10, without perspective, at the square from -1 to 1, which
 * fills 8 x 8 pixels of one sample. There is a root bone, number 0. */
typedef struct {
    marrow_model *model;
    marrow_view *view;
} stage;

stage new_stage(void);
marrow_view *new_view(void);

mr_color bytes(int r, int g, int b, int a);
/* Unlit, of that colour. It lasts until the next is added. */
mr_material *add_paint(stage *set, mr_color color);

/* These draw with the last material, on the root bone. Corners run anticlockwise. */
mr_mesh *add_polygon(stage *set, unsigned attributes, const mr_vertex *corners, int count);
mr_mesh *finish_mesh(stage *set, mr_shape_builder *builder);
/* Fills the view at that z, with UVs from 0 to 1 and the rest as in `model`, which may be NULL. */
mr_mesh *add_sheet(stage *set, float z, unsigned attributes, const mr_vertex *model);

/* Lossless, from pixels whose top row comes first; gives it to the material's next unit, with
 * nearest filtering, and makes stage 0 show that unit. */
mr_texture *add_texture(stage *set, mr_material *material, int width, int height,
                        const uint32_t *pixels);
mr_texture *add_flat_texture(stage *set, mr_material *material, mr_color color);
void show_source(mr_material *material, mr_source source);

/* Draws with every set of kernels that runs here and with several numbers of threads, checks that
 * all agree to the bit, and returns the picture. */
marrow_image draw_pose(const marrow_pose *pose, const marrow_view *view);
marrow_image draw(const stage *set);

uint32_t pixel_at(const marrow_image *image, int x, int y);
int largest_difference(uint32_t a, uint32_t b);

#define assert_color_near(actual, r, g, b, a, tolerance)                                           \
    do {                                                                                           \
        uint32_t seen = (actual);                                                                  \
        ck_assert_msg(largest_difference(seen, mr_rgba(r, g, b, a)) <= (tolerance),                \
                      "%s is (%d, %d, %d, %d), not (%d, %d, %d, %d)", #actual,                     \
                      mr_channel(seen, 0), mr_channel(seen, 1), mr_channel(seen, 2),               \
                      mr_channel(seen, 3), r, g, b, a);                                            \
    } while (0)
#define assert_color(actual, r, g, b, a) assert_color_near(actual, r, g, b, a, 0)

/* The pixel at the centre of a fresh picture. */
uint32_t centre_of(const stage *set);

#endif
