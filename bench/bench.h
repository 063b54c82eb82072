/* What the benchmarks share. They run from the top of the source tree, and stop at the first
 * failure. */
#ifndef BENCH_H
#define BENCH_H

#include "image/image.h"
#include "model/builder.h"
#include "model/pbr.h"
#include "pose/pose.h"

#define MARROW_COMMAND "build/marrow"
/* Release 1.0, which ./dev bench builds where git has it. See has_release. */
#define RELEASE_COMMAND "build/release/build/marrow"
#define WORK_FOLDER "build/bench/files/"
/* Khronos's sample model; what needs it is left out where it is absent. */
#define CESIUM_MAN "../shared/data/gltf/CesiumMan.glb"
#define FBI_BANNER "../shared/data/cgfx/fbi.cgfx"

/* ---- measure.c ---- */

__attribute__((noreturn)) void give_up(const char *reason);
void *need(void *pointer);
void need_success(marrow_context *context, marrow_status status);
/* It lasts until the program ends. */
const char *text_of(const char *format, ...) MR_PRINTF(1, 2);

double seconds_now(void);

typedef struct {
    double median, low, high; /* the quartiles around it */
} spread;

/* Sorts the values. */
spread spread_of(double *values, int count);
const char *spell_spread(spread value);

/* Runs `work` in a new process, and returns its peak resident memory in MiB. */
double peak_memory_of(void (*work)(const void *argument), const void *argument);

typedef struct {
    spread seconds, peer_seconds, ratio; /* the peer's time over ours */
    double memory, peer_memory;          /* peak, in MiB */
} race;

/* Runs words joined by spaces, silently and with no shell. */
void run_command(const char *line);
/* Runs each once for its memory, which also warms the caches, and then the two by turns.
 * With one round, which is for commands that take seconds, that first run is the one timed. */
race race_commands(const char *ours, const char *peers, int rounds);

typedef struct {
    double seconds, memory; /* of all processors together; the peak, in MiB */
} cost;

/* Of one run, as for run_command. */
cost cost_of_command(const char *line);

/* Without RELEASE_COMMAND, the rows that need it are left out. The run says so at its start. */
bool has_release(void);

void print_machine(void);

/* ---- targets.c: the summary ---- */

typedef enum {
    TARGET_AVX2,
    TARGET_WIDEST,
    TARGET_THREADS,
    TARGET_PHYSICAL,
    TARGET_BANNER,
    TARGET_SHOE,
    TARGET_PICTURE,
    TARGET_LARGE_MAPS,
    TARGET_CONSOLE_PICTURE,
    TARGET_TEXT,
    TARGET_CGFX,
    TARGET_GIF,
    TARGET_APNG,
    TARGET_READING,
    TARGET_PNG,
    TARGET_SEQUENCE,
    TARGET_COUNT
} target_id;

void record_target(target_id which, bool is_met, const char *measured);
void print_targets(void);

/* ---- chart.c ---- */

void add_to_chart(const char *name, spread ratio);
void write_chart(const char *path);

/* ---- scenes.c and ellipsoid.c ---- */

typedef struct scene scene;

typedef struct {
    void (*build)(scene *made);
    const char *name;
    int width, height, samples;
    int triangles;    /* of an ellipsoid */
    const char *file; /* without which the case is left out; may be NULL */
} frame_case;

struct scene {
    const frame_case *which;
    marrow_context *context;
    marrow_model *model;
    marrow_pose *pose;
    marrow_view *view;
    void (*move)(scene *made, int frame); /* NULL plays its clip */
};

void build_ellipsoid(scene *made);
void build_walker(scene *made);
void build_shapes(scene *made);
void build_layers(scene *made);
void build_room(scene *made);

scene make_scene(const frame_case *which, int threads);
void free_scene(scene *made);
void pose_scene(scene *made, int frame);
/* Converts the ellipsoid, with its clip of 120 frames, in a process of its own. */
void write_ellipsoid(int triangles, const char *path);
/* binary_fbx.c: the same without its skin. */
void write_ellipsoid_as_fbx(int triangles, const char *path);

/* physical_scenes.c: in the studio's light. */
void build_urn(scene *made);
void build_spheres(scene *made);
/* It has 4 * rows * rows triangles, and its maps go round it `laps` times. */
void add_ball(scene *made, vec3s place, vec3s radii, int rows, float laps, int material);

/* boulder.c: a glTF with five large JPEG maps. It is written in a process of its own. */
void write_boulder(const char *path);

/* console_scenes.c: a released banner, and Khronos's shoe as Marrow converts it to a CGFX. */
#define FBI_BANNER "../shared/data/cgfx/fbi.cgfx"
#define SHOE "../shared/data/gltf-looks/MaterialsVariantsShoe.glb"
void build_banner(scene *made);
void build_shoe(scene *made);

/* Whether it has a console file's materials, and not ones made from a PBR material. */
static inline bool is_console_file(const scene *shown)
{
    return shown->which->build == build_banner || shown->which->build == build_shoe;
}

/* 256 x 256, trilinear. */
mr_pbr_texture add_texture(scene *made, uint32_t (*texel)(unsigned x, unsigned y));
uint32_t checks(unsigned x, unsigned y);
int add_material(scene *made, mr_pbr pbr);
/* The first is the root, and the rest are its children. */
int add_bone(marrow_model *model, vec3s place);
void finish_object(mr_shape_builder *builder, int bone, int material);
void spin_each_bone(scene *made, int frame);

/* ---- game_files.c ---- */

/* Writes that many models into the current folder, as N/, N.szs, N.garc and N.zip. It frees little,
 * so call it in a process of its own. */
void write_game_files(int models);

/* ---- llvmpipe.c: the same scene through OpenGL ---- */

typedef struct peer peer;

peer *peer_new(const scene *shown, int threads);
void peer_free(peer *gl);
const char *peer_name(void);
/* Returns when the frame is finished and resolved. It is not read back. */
void peer_draw(peer *gl, const scene *shown);
/* Premultiplied, from the top row. */
void peer_read(peer *gl, marrow_image *picture);
/* How many faces lie over a sample, on average. It spoils the peer for drawing. */
double peer_overdraw(peer *gl, const scene *shown);

/* ---- shaders.c ---- */

typedef enum { ONE_MATRIX, MATRIX_BY_VERTEX, FOUR_WEIGHTS } skinning_kind;

/* An OpenGL program, with nothing in it that the material does not need. */
unsigned make_program(const mr_pbr *pbr, bool is_physical, skinning_kind skinning, int matrices);

/* The same for an opaque console material, under directional lights in view space. Its samplers
 * are mapN for each texture unit, and tableN for each mr_lookup_slot. */
unsigned make_console_program(const marrow_model *model, const mr_material *material,
                              bool has_colors, const mr_light_set *lights);

/* console_shader.c: the sources of that. */
const char *console_vertex_shader(const mr_material *material, bool has_colors);
const char *console_fragment_shader(const marrow_model *model, const mr_material *material,
                                    const mr_light_set *lights);

/* physical_shader.c: a fragment shader with the formulas of our kernels, and its settings. */
const char *physical_shader(const mr_pbr *pbr);

/* The maps that it samples, in the order of their texture units. */
enum { PEER_MAPS = 4 };
static const mr_map_role peer_maps[PEER_MAPS] = {MR_BASE_MAP, MR_NORMAL_MAP, MR_EMISSION_MAP,
                                                 MR_ROUGHNESS_MAP};

/* ---- A file each ---- */

/* It measures their memory, so call it while this process is small and has no threads. */
void choose_frames(int threads, const char *only);
/* If `folder` is not NULL, both sides' pictures are saved there. False if they disagree. */
bool compare_frames(int threads, const char *folder);

void compare_first_picture(int threads);
void compare_reading(int threads);
void compare_readers(int threads);
void compare_png(int threads);
void compare_sequence(int threads);
void compare_films(int threads);
void compare_conversions(int threads);
void compare_splitting(int threads);
void compare_etc1(int threads);
void compare_balloons(int threads);
void compare_batches(int threads);
void compare_archives(int threads);

#endif
