/* Marrow: opens, checks, converts, poses and draws 3DS models.
 *
 * Ownership  Each *_new or *_load result belongs to the caller and has one *_free, which
 *            accepts NULL. A const pointer that a call returns is borrowed. Strings and arrays
 *            passed in are copied or not kept. A pointer may be NULL only where that is said.
 * Errors     A call that can fail takes a context, returns a marrow_status and leaves its
 *            errors and warnings in that context. Results are NULL after a failure,
 *            except where that is said.
 * Threads    Threads may share a model that none of them changes; any other object belongs to
 *            one thread at a time. Only marrow_model_load touches the process as a whole.
 * Growth     A program written against this header keeps working with every later version. Those
 *            may add functions, values at the end of enumerations, and message codes.
 * Units      Angles are degrees, times seconds, and lengths the model's own. Right-handed, +Y up.
 */
#ifndef MARROW_H
#define MARROW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define MARROW_API __attribute__((visibility("default")))
#else
#define MARROW_API
#endif

#define MARROW_MAX_IMAGE_SIDE 16384
#define MARROW_MAX_THREADS 256

typedef enum {
    MARROW_OK = 0,
    MARROW_BAD_INPUT = 1,    /* a file is broken, unsupported or past a limit */
    MARROW_NO_MEMORY = 2,    /* the memory limit, or the machine's, was reached */
    MARROW_BAD_ARGUMENT = 3, /* the caller asked for something that does not exist */
    MARROW_BAD_PATH = 4      /* a path could not be read or written */
} marrow_status;

MARROW_API const char *marrow_version(void);

/* ---- Context: limits and permissions in, messages out ---------------------------------- */

typedef struct marrow_context marrow_context;

typedef enum { MARROW_NOTE, MARROW_WARNING, MARROW_ERROR } marrow_severity;

/* Only the library makes one, since later versions may add fields at the end. */
typedef struct {
    marrow_severity severity;
    const char *code;    /* stable, such as "bone-cycle" */
    const char *file;    /* NULL if the message is about no file */
    int line;            /* from 1; 0 if there is none */
    const char *text;    /* valid UTF-8 without control characters */
    size_t repeats;      /* further messages of this code that were counted and not kept */
    const char *pointer; /* the place in a file that has no lines, as a JSON pointer; or NULL */
    const char *subject; /* from marrow_validate, such as: bone "arm"; or NULL */
} marrow_message;

/* NULL if memory is short. */
MARROW_API marrow_context *marrow_context_new(void);
/* For another thread, with the same settings. Siblings never replace a file that another has
 * written, nor by default one that it has read. Free them before `first`. NULL if memory is short.
 */
MARROW_API marrow_context *marrow_context_new_sibling(const marrow_context *first);
MARROW_API void marrow_context_free(marrow_context *context);
/* For the handler of a signal that ends the program: removes the unfinished outputs of the context
 * and its siblings, which then finish no more. */
MARROW_API void marrow_context_abandon_outputs(marrow_context *context);

/* The most that one model may allocate; and likewise each of a renderer's few stores, such as its
 * pixels and its prepared geometry. It is no bound on the process. 4 GiB by default. */
MARROW_API void marrow_context_set_memory_limit(marrow_context *context, size_t bytes);
/* 0, the default, means every core. Results never depend on it. */
MARROW_API void marrow_context_set_threads(marrow_context *context, int threads);

typedef enum {
    MARROW_COMPRESS_FAST, /* the default */
    MARROW_COMPRESS_BEST  /* at least a hundred times as slow, for a smaller file */
} marrow_compression;

/* For every PNG and APNG that is encoded. */
MARROW_API void marrow_context_set_compression(marrow_context *context,
                                               marrow_compression compression);
/* By default, no output may replace a file that was read through this context or that such a file
 * names, and the files written beside an output leave those of others alone. */
MARROW_API void marrow_context_allow_replacing_inputs(marrow_context *context, bool allow);
/* Tells of a file that this context or a sibling will read, so that no output replaces it, or a
 * file that it names, before its turn. If an output could, the file is read early to find out. */
MARROW_API marrow_status marrow_context_expect_input(marrow_context *context, const char *path);
/* By default, a file whose name ends in .lua is run, in a sandbox. */
MARROW_API void marrow_context_allow_scripts(marrow_context *context, bool allow);
/* For text files that declare no encoding, or one that their bytes do not fit: a name such as
 * "Shift_JIS" or "Windows-1252". NULL, the default, believes each file. A byte order mark always
 * prevails. It also serves for the names in a ZIP that are not UTF-8. */
MARROW_API void marrow_context_set_encoding(marrow_context *context, const char *name);
/* Where a model takes clips or geometry from another file, these two say how the bones are matched.
 * The map is a text file with a pair of names on each line: the other file's bone, and then the
 * model's. It is read each time that it is needed. NULL, the default, goes by names alone. */
MARROW_API marrow_status marrow_context_set_bone_map(marrow_context *context, const char *path);
/* Has clips allow for other bone axes, rest poses and proportions. By default their values are
 * taken as they are. */
MARROW_API void marrow_context_set_retargeting(marrow_context *context, bool retarget);
/* A further folder in which to look for the files that a model names. */
MARROW_API marrow_status marrow_context_add_search_folder(marrow_context *context,
                                                          const char *folder);

/* The path of each file that has been read through the context, or sought in vain; NULL past the
 * last. It lasts as long as the context. */
MARROW_API const char *marrow_context_file_read(const marrow_context *context, size_t index);

/* By default, notes are kept with the warnings and errors. */
MARROW_API void marrow_context_keep_notes(marrow_context *context, bool keep);
/* The messages so far, oldest first; NULL past the last. Valid until the next call that
 * takes this context and can fail, or until they are cleared. */
MARROW_API const marrow_message *marrow_context_message(const marrow_context *context,
                                                        size_t index);
MARROW_API void marrow_context_clear_messages(marrow_context *context);
/* Puts one short note, with the code "summary", in place of the notes of making a banner. */
MARROW_API void marrow_context_summarize_notes(marrow_context *context);
/* Writes "FILE:LINE: error: text [code]" and a newline; in colour on a terminal, unless
 * NO_COLOR is set. */
MARROW_API void marrow_message_print(const marrow_message *message, FILE *stream);

/* Returns words to put in brackets after a message's text, or NULL. A program can so name its own
 * flag or menu for what the message advises. */
typedef const char *marrow_hinter(const marrow_message *message);
/* NULL, the default, adds nothing. */
MARROW_API void marrow_context_set_hinter(marrow_context *context, marrow_hinter *hint);

/* The candidate that `word` is most likely a slip for, or NULL if none is close. */
MARROW_API const char *marrow_closest_word(const char *word, const char *const *candidates,
                                           size_t count);

/* ---- Files: memory in place of the disk, and the formats -------------------------------- */

/* Each of these may be called on any thread that uses the context or a sibling. */

/* Gives the whole file at a path, or returns false if there is none. The path has forward slashes
 * and no "." or "..". The bytes need last only until the next callback. It may be asked twice. */
typedef bool marrow_reader(void *user, const char *path, const void **bytes, size_t *size);
/* The name of a file or folder in `folder`, which is "" at the top; NULL past the last. */
typedef const char *marrow_lister(void *user, const char *folder, size_t index);
/* Takes a whole file, whose bytes last only for the call. False makes the call that wrote it fail.
 */
typedef bool marrow_writer(void *user, const char *path, const void *bytes, size_t size);

/* Every file that the context reads then comes from `read`; NULL goes back to the disk. `list` may
 * be NULL. With it, names are matched in any letter case, and a CGFX finds textures nearby. */
MARROW_API void marrow_context_set_reader(marrow_context *context, marrow_reader *read,
                                          marrow_lister *list, void *user);
/* Every file that the context writes then goes to `write`, once all the files of that call are
 * whole, and with the one that was asked for last. NULL goes back to the disk. */
MARROW_API void marrow_context_set_writer(marrow_context *context, marrow_writer *write,
                                          void *user);

enum {
    MARROW_HOLDS_MODELS = 1 << 0,
    MARROW_HOLDS_MATERIALS = 1 << 1,
    MARROW_HOLDS_TEXTURES = 1 << 2,
    MARROW_HOLDS_TABLES = 1 << 3, /* lookup tables for lighting */
    MARROW_HOLDS_CLIPS = 1 << 4,
    MARROW_HOLDS_PICTURE = 1 << 5, /* a picture file, or one texture and no model */
    MARROW_HOLDS_SCRIPT = 1 << 6,
    MARROW_HOLDS_SOUND = 1 << 7,
    MARROW_HOLDS_ICON = 1 << 8,         /* the HOME menu's, with its titles */
    MARROW_HOLDS_FILES = 1 << 9,        /* an archive */
    MARROW_HOLDS_UNREAD_MODEL = 1 << 10 /* only of a member: one in a format such as CMB */
};

/* Later versions may add fields at the end. */
typedef struct {
    const char *extension; /* with its dot */
    const char *description;
    unsigned holds; /* the bits above: what it can hold, with the files beside it */
    bool is_read, is_written;
    const char *media_type; /* of a format for models; otherwise NULL */
    const char *signature;  /* the bytes that a file of that type starts with, or NULL */
} marrow_format;

/* NULL past the last. */
MARROW_API const marrow_format *marrow_format_at(size_t index);

/* What a file chiefly holds, as the bits above, from a quick look at its content; 0 if Marrow does
 * not read it. A file whose content tells nothing, as when it is broken, goes by its extension. */
MARROW_API unsigned marrow_probe(const marrow_context *context, const char *path);
/* The same. Where it gives 0, `unread_kind` gets a name such as "CMB" if the file looks like a
 * game's model, or a compression, that Marrow does not read. Otherwise that gets NULL. */
MARROW_API unsigned marrow_probe_unread(const marrow_context *context, const char *path,
                                        const char **unread_kind);

/* Compresses any file. The method is "yaz0", "lz10", "lz11", "lz13" or "zlib". */
MARROW_API marrow_status marrow_pack_file(marrow_context *context, const char *method,
                                          const char *from, const char *to);

/* ---- Archives: files that are read as folders ------------------------------------------- */

/* Wherever a path is read, it may go on into an archive, as "course.szs/course.bcmdl" does, and
 * into the archives within that. The calls here also take a folder in an archive. */

/* Such as "SARC" or "ZIP", under any compression, or "folder" for one in an archive. NULL for
 * anything else. Of "-" it keeps what it has to read, for the context and its siblings. */
MARROW_API const char *marrow_archive_kind(const marrow_context *context, const char *path);

typedef struct marrow_archive marrow_archive;

/* Only the library makes one, since later versions may add fields at the end. */
typedef struct {
    const char *path; /* by which it is read: the archive's, a slash and `name` */
    /* From the top of the archive that was opened. It is valid UTF-8 without control characters,
     * leads only downwards, and is unlike any other in any letter case. */
    const char *name;
    /* What its own archive calls it, where that is something else, such as "0x0AE1FD31" or a name
     * that is not safe; otherwise NULL. It may be any bytes. */
    const char *stored_name;
    int parent;          /* the index of the member that holds it, or -1 */
    const char *kind;    /* of its content, such as "CGFX" or "SARC"; NULL if that is unknown */
    const char *packing; /* its outermost compression, such as "LZ11"; or NULL */
    unsigned holds;      /* as from marrow_probe */
    uint64_t size, unpacked_size;
    const char *fault; /* why it cannot be read; or NULL */
} marrow_member;

/* Looks at every member, to any depth. A bad member is no failure of this call. Free the archive
 * before the context. Until then, the context's reader is not asked again for its file. */
MARROW_API marrow_status marrow_archive_open(marrow_context *context, const char *path,
                                             marrow_archive **archive);
MARROW_API void marrow_archive_free(marrow_archive *archive);
/* Each archive among them is followed by its own members; folders are left out. NULL past the last.
 */
MARROW_API const marrow_member *marrow_archive_member(const marrow_archive *archive, size_t index);
/* The member that marrow_model_load takes for the whole archive: its only model, or the one that
 * its manifest names. NULL if there is no such one. */
MARROW_API const marrow_member *marrow_archive_model(const marrow_archive *archive);

typedef enum { MARROW_LIST_TEXT, MARROW_LIST_JSON } marrow_list_format;

/* These two do their work for all the other members, and then fail, if one has a fault. */

/* The path "-" is standard output. */
MARROW_API marrow_status marrow_archive_save_list(marrow_context *context,
                                                  const marrow_archive *archive,
                                                  marrow_list_format format, const char *path);
/* Writes the members into the folder, each as it is stored, so an archive among them stays one
 * file. The path may also be that of one member, or of a packed file, which gives its content.
 * Unless inputs may be replaced, it leaves alone a file that is already there. */
MARROW_API marrow_status marrow_archive_extract(marrow_context *context, const char *path,
                                                const char *folder);

/* ---- Models ---------------------------------------------------------------------------- */

typedef struct marrow_model marrow_model;

/* Reads a file of any supported kind, told by its content, and the files that it names. A path that
 * ends in .lua is run as a scene script, in the "C" locale. It takes over no signal: a thread of
 * the library's watches its time limit while it runs. Where a file holds several models, `name`
 * picks one and NULL takes them all. Of a banner it picks a slot, and NULL the first that is
 * filled. A picture, a sound or an icon is a model that holds only that. An archive with one model
 * stands for that model, and `name` may pick any of its members. */
MARROW_API marrow_status marrow_model_load(marrow_context *context, const char *path,
                                           const char *name, marrow_model **model);
/* The same for a file in memory. `path` names it in messages, and the files that it names are
 * sought beside that. If it is NULL, they are sought only from the context's reader and in its
 * search folders. */
MARROW_API marrow_status marrow_model_load_memory(marrow_context *context, const void *bytes,
                                                  size_t size, const char *path, const char *name,
                                                  marrow_model **model);
MARROW_API void marrow_model_free(marrow_model *model);

/* NULL, or 0, past the last clip. The name belongs to the model. */
MARROW_API const char *marrow_model_clip_name(const marrow_model *model, size_t index);
MARROW_API double marrow_model_clip_seconds(const marrow_model *model, size_t index);
/* By name, or else by its number as text; -1 if there is none. */
MARROW_API int marrow_model_find_clip(const marrow_model *model, const char *word);

/* The rest of this section changes the model, so call it before making a pose or a renderer. */

/* Puts another file's clips before the model's own, bound to its bones by name. */
MARROW_API marrow_status marrow_model_add_clips(marrow_context *context, marrow_model *model,
                                                const char *path);
/* Multiplies every length. */
MARROW_API marrow_status marrow_model_resize(marrow_context *context, marrow_model *model,
                                             double factor);
/* Gives the meshes the materials of one of a glTF's variants. The model then has no variants. */
MARROW_API marrow_status marrow_model_choose_variant(marrow_context *context, marrow_model *model,
                                                     const char *name);

/* A CGFX that has had only the next three done to it is converted to CGFX by patching its bytes,
 * which keeps even what Marrow does not read. */

/* Takes a picture, or any file with one texture or one of that name. */
MARROW_API marrow_status marrow_model_replace_texture(marrow_context *context, marrow_model *model,
                                                      const char *name, const char *path);
/* Each material of a .cmat takes the place of those with its name. */
MARROW_API marrow_status marrow_model_replace_materials(marrow_context *context,
                                                        marrow_model *model, const char *path);
/* The file's geometry takes the place of the model's, on its bones and materials by name. */
MARROW_API marrow_status marrow_model_replace_geometry(marrow_context *context, marrow_model *model,
                                                       const char *path);
/* Takes any file with one clip or one of that name. */
MARROW_API marrow_status marrow_model_replace_clip(marrow_context *context, marrow_model *model,
                                                   const char *name, const char *path);
/* Turns a bone to the camera. The mode is a word of the XML's, such as "YAxial" or "Off". */
MARROW_API marrow_status marrow_model_set_billboard(marrow_context *context, marrow_model *model,
                                                    const char *bone, const char *mode);

/* ---- Building: a model from the caller's own arrays ------------------------------------- */

/* The calls that add return the new item's index, or -1. They return no status: the first fault is
 * kept, and marrow_builder_finish reports it. Items are added before those that refer to them. */
typedef struct marrow_builder marrow_builder;

/* It takes its memory limit from the context. */
MARROW_API marrow_status marrow_builder_new(marrow_context *context, const char *name,
                                            marrow_builder **builder);
MARROW_API void marrow_builder_free(marrow_builder *builder);

/* The fields of a marrow_bone; a NULL one changes nothing. A parent of -1 makes a root. */
MARROW_API int marrow_builder_add_bone(marrow_builder *builder, const char *name, int parent,
                                       const float translation[3], const float rotation[3],
                                       const float scale[3]);
/* The pixels lie as in a marrow_image. */
MARROW_API int marrow_builder_add_texture(marrow_builder *builder, const char *name, int width,
                                          int height, const uint8_t *pixels);
/* A lit material, which blends if its alpha is below 1. The colour multiplies the texture, which
 * may be -1, and `emission` may be NULL. marrow_model_replace_materials can make it any other. */
MARROW_API int marrow_builder_add_material(marrow_builder *builder, const char *name,
                                           const float color[4], const float emission[3],
                                           int texture);
/* Triangles, anticlockwise, with positions in that bone's space. */
MARROW_API int marrow_builder_add_shape(marrow_builder *builder, const char *name, int material,
                                        int bone, size_t vertex_count, const float *positions,
                                        size_t index_count, const uint32_t *indices);

typedef enum {
    MARROW_NORMALS,
    MARROW_COLORS,
    MARROW_UVS_0,
    MARROW_UVS_1,
    MARROW_UVS_2
} marrow_attribute;

/* The values lie as in a marrow_shape. Without normals, a shape is shaded flat. */
MARROW_API void marrow_builder_set_attribute(marrow_builder *builder, int shape,
                                             marrow_attribute attribute, const float *values);
/* Makes it a smooth skin, with up to 16 bones and weights for each vertex, as in a marrow_shape.
 * Its positions are then in the model's space, with the bones at rest. Each vertex's weights are
 * scaled to sum to 1. */
MARROW_API void marrow_builder_set_skin(marrow_builder *builder, int shape, int influences,
                                        const int *bones, const float *weights);

/* Call it once, last. The model is the caller's, and outlasts the builder. */
MARROW_API marrow_status marrow_builder_finish(marrow_context *context, marrow_builder *builder,
                                               marrow_model **model);

/* ---- Poses ----------------------------------------------------------------------------- */

typedef struct marrow_pose marrow_pose;

/* The rest pose. The model must outlive it. */
MARROW_API marrow_status marrow_pose_new(marrow_context *context, const marrow_model *model,
                                         marrow_pose **pose);
MARROW_API void marrow_pose_free(marrow_pose *pose);

/* NULL past the last. A scene's bones come and go, so the name lasts until the pose moves. */
MARROW_API const char *marrow_pose_bone_name(const marrow_pose *pose, size_t index);

/* Takes the moment of a clip, given by name or number, or NULL for the first. Past its end
 * a looping clip wraps, and any other holds. Bends stay in force. */
MARROW_API marrow_status marrow_pose_play(marrow_context *context, marrow_pose *pose,
                                          const char *clip, double seconds);
/* The bone's rotation R becomes R * Rz * Ry * Rx. */
MARROW_API marrow_status marrow_pose_bend(marrow_context *context, marrow_pose *pose,
                                          const char *bone, const double degrees[3]);
/* Hides every bone (with all under it), mesh node and material of that name. */
MARROW_API marrow_status marrow_pose_hide(marrow_context *context, marrow_pose *pose,
                                          const char *name);

typedef enum { MARROW_TREE_TEXT, MARROW_TREE_JSON, MARROW_TREE_DOT } marrow_tree_format;

/* Describes the posed model. The path "-" is standard output. */
MARROW_API marrow_status marrow_tree_save(marrow_context *context, const marrow_pose *pose,
                                          marrow_tree_format format, const char *path);

/* ---- Snapshots: a posed model's data, to read ------------------------------------------ */

/* A copy of all that is below, at the pose's present moment. It owns what its calls return. Only
 * the library makes these structures, since later versions may add fields at their ends. An index
 * of -1 is none. */
typedef struct marrow_snapshot marrow_snapshot;

/* The model must outlive it; the pose may move on or be freed. */
MARROW_API marrow_status marrow_snapshot_new(marrow_context *context, const marrow_pose *pose,
                                             marrow_snapshot **snapshot);
MARROW_API void marrow_snapshot_free(marrow_snapshot *snapshot);

typedef struct {
    const char *name;
    int parent; /* it may come later in the list */
    /* At rest, in the parent's space. The rotation is about X, then Y, then Z. */
    float translation[3], rotation[3], scale[3];
    float world[16]; /* as posed, by columns; billboards are not turned */
} marrow_bone;

/* Geometry with one material. Each array runs vertex by vertex, and is NULL if the shape lacks it.
 */
typedef struct {
    const char *name; /* of its mesh node; it may be empty */
    int material;
    bool is_shown;
    size_t vertex_count, index_count;
    const uint32_t *indices;
    int corners; /* indices for each primitive: 3, anticlockwise; or 2 for lines, or 1 for points */
    /* Three numbers each, as stored: in the space of the vertex's one bone, or for a smooth skin in
     * that of the bind pose. */
    const float *positions, *normals;
    const float *posed_positions, *posed_normals; /* in the world, morphed and skinned */
    const float *colors;                          /* R, G, B and A, from 0 to 1 */
    const float *uvs[3];                          /* two numbers each; V runs up */
    int influences; /* bones and weights for each vertex; the spare ones are -1 and 0 */
    const int *bones;
    const float *weights;
} marrow_shape;

typedef struct {
    const char *name;
    float diffuse[4], emission[4], specular[4]; /* R, G, B and A, from 0 to 1 */
    int textures[3];                            /* of its three units */
    bool is_lit, is_two_sided, blends;
} marrow_material;

typedef struct {
    const char *name;
    int width, height;
    const char *format; /* such as "ETC1A4"; NULL for a picture that is not in a console format */
    int levels, faces;  /* a cube has six faces: +X, -X, +Y, -Y, +Z, -Z */
} marrow_texture;

typedef enum { MARROW_KEYS_STEP, MARROW_KEYS_LINEAR, MARROW_KEYS_HERMITE } marrow_interpolation;

/* A run of keys for one property of one item. A curve that changes its interpolation is several. */
typedef struct {
    /* Of a bone: "translation", "quaternion" (X, Y, Z, W), "rotation", "scale", "weights" (of
     * morph targets) or "matrix" (three rows of four, in the model's space). Of a material:
     * "color", "border-color", "blend-color", "texture" (an index), "uv-scale", "uv-rotation" or
     * "uv-translation". Or "visibility", or "fog-color". Of a PBR material, a light or a camera: a
     * name that begins with "surface-", "map-", "light-" or "camera-", such as "surface-roughness"
     * or "map-offset-base", whose colours are linear unless the light is one of the console's.
     * Later versions may add more. */
    const char *property;
    const char *target; /* the item's name, which may be empty */
    int bone, material; /* its index, if it is one of those and was found */
    int slot; /* the texture unit; or for a colour, its place among the material's eleven */
    int first_component, components;
    marrow_interpolation interpolation;
    size_t key_count;
    const float *times;
    /* `components` for each key. A Hermite key has thrice that: slopes in, values, and slopes out,
     * each for one second. */
    const float *values;
} marrow_channel;

/* These return NULL past the last. Clips are numbered as for marrow_model_clip_name; a scene's has
 * no channels. */
MARROW_API const marrow_bone *marrow_snapshot_bone(const marrow_snapshot *snapshot, size_t index);
MARROW_API const marrow_shape *marrow_snapshot_shape(const marrow_snapshot *snapshot, size_t index);
MARROW_API const marrow_material *marrow_snapshot_material(const marrow_snapshot *snapshot,
                                                           size_t index);
MARROW_API const marrow_texture *marrow_snapshot_texture(const marrow_snapshot *snapshot,
                                                         size_t index);
MARROW_API const marrow_channel *marrow_snapshot_channel(const marrow_snapshot *snapshot,
                                                         size_t clip, size_t index);

/* ---- Images ---------------------------------------------------------------------------- */

typedef struct marrow_image marrow_image;

MARROW_API int marrow_image_width(const marrow_image *image);
MARROW_API int marrow_image_height(const marrow_image *image);
/* R, G, B and straight alpha, a byte each; rows from the top, with no gap between them. */
MARROW_API const uint8_t *marrow_image_pixels(const marrow_image *image);
/* Writes a PNG, whole or not at all. The path "-" is standard output. */
MARROW_API marrow_status marrow_image_save(marrow_context *context, const marrow_image *image,
                                           const char *path);

/* Decodes one level of one face of a texture. The image belongs to the snapshot, and lasts until
 * this is called on it again. */
MARROW_API marrow_status marrow_snapshot_texels(marrow_context *context, marrow_snapshot *snapshot,
                                                size_t texture, int face, int level,
                                                const marrow_image **texels);

/* Pictures of one size in rows, as near to a square as they go. */
typedef struct marrow_sheet marrow_sheet;

MARROW_API marrow_status marrow_sheet_new(marrow_context *context, int count, marrow_sheet **sheet);
MARROW_API void marrow_sheet_free(marrow_sheet *sheet);
/* Copies it into the next place. */
MARROW_API marrow_status marrow_sheet_add(marrow_context *context, marrow_sheet *sheet,
                                          const marrow_image *picture);
/* It belongs to the sheet; NULL while that is empty. */
MARROW_API const marrow_image *marrow_sheet_picture(const marrow_sheet *sheet);

/* ---- Views: what a picture shows, and how ---------------------------------------------- */

/* The setters only record; marrow_render reports a value that is out of range. A scene's own size,
 * background and camera stand in for those that are never set. */
typedef struct marrow_view marrow_view;

typedef enum {
    MARROW_LIGHTS_AUTO,    /* a console model's or a scene's own, if it has any; otherwise ours */
    MARROW_LIGHTS_DEFAULT, /* ours, fixed to the camera */
    MARROW_LIGHTS_FILE     /* only the model's own, a modelling program's too */
} marrow_lights;

/* 512 x 512, 4 samples, transparent, orbit 35,20, a 30 degree lens. NULL if memory is short. */
MARROW_API marrow_view *marrow_view_new(void);
MARROW_API void marrow_view_free(marrow_view *view);

MARROW_API void marrow_view_set_size(marrow_view *view, int width, int height);
/* 1 or 4 a pixel. */
MARROW_API void marrow_view_set_samples(marrow_view *view, int samples);
/* NULL is transparent. */
MARROW_API void marrow_view_set_background(marrow_view *view, const uint8_t rgb[3]);
/* Lists the colours that a scene knows by name: returns the name at that index and sets `rgb`, or
 * returns NULL past the last. */
MARROW_API const char *marrow_named_color(size_t index, uint8_t rgb[3]);
MARROW_API void marrow_view_set_lights(marrow_view *view, marrow_lights lights);
/* With MARROW_LIGHTS_AUTO, a framed view leaves out a fog that would hide what it looks at. This
 * has an exact camera do the same. */
MARROW_API void marrow_view_skip_thick_fog(marrow_view *view, bool skips);

/* The light that comes from all around a physically based material. */
typedef struct marrow_environment marrow_environment;

/* Reads an equirectangular Radiance picture (.hdr). Its top is +Y and its middle +X. */
MARROW_API marrow_status marrow_environment_load(marrow_context *context, const char *path,
                                                 marrow_environment **environment);
MARROW_API void marrow_environment_free(marrow_environment *environment);
/* It must outlive the view. NULL is the default: our studio, which is fixed to the camera. */
MARROW_API void marrow_view_set_environment(marrow_view *view,
                                            const marrow_environment *environment);
/* Multiplies the light of physically based materials. The default is 1. */
MARROW_API void marrow_view_set_exposure(marrow_view *view, double factor);
/* Soft shadows from the main light, on the model and on an unseen ground below it. */
MARROW_API void marrow_view_set_shadow(marrow_view *view, bool is_cast);

typedef enum {
    MARROW_SHADING_MATERIAL, /* the model's own: the default */
    MARROW_SHADING_CLAY,
    MARROW_SHADING_NORMALS, /* red is right, green up, and blue toward the viewer */
    MARROW_SHADING_UV,      /* checks whose red rises with U, and green with V */
    MARROW_SHADING_BONES,   /* a hue for each, mixed by weight */
    MARROW_SHADING_WEIGHTS, /* of one bone, from blue to red */
    MARROW_SHADING_WIRE,
    MARROW_SHADING_CONSOLE /* the nearest console material in place of a physically based one */
} marrow_shading;

/* `bone` is for MARROW_SHADING_WEIGHTS, and may otherwise be NULL. */
MARROW_API void marrow_view_set_shading(marrow_view *view, marrow_shading shading,
                                        const char *bone);
/* Draws the bones over the picture. A model without meshes always shows them. */
MARROW_API void marrow_view_set_skeleton(marrow_view *view, bool is_shown);

/* Frames the posed vertices from a direction. 0,0 looks down -Z; azimuth moves the eye toward
 * +X and elevation toward +Y. */
MARROW_API void marrow_view_orbit(marrow_view *view, double azimuth, double elevation);
/* An exact camera. A NULL `up` is +Y. */
MARROW_API void marrow_view_look_at(marrow_view *view, const double eye[3], const double target[3],
                                    const double up[3]);
/* One of the model's own cameras, by its name, its node's, or its number as text; it moves with
 * the pose. NULL goes back to the last of the two above. The next two replace its lens. */
MARROW_API void marrow_view_set_camera(marrow_view *view, const char *camera);
MARROW_API void marrow_view_set_perspective(marrow_view *view, double vertical_degrees);
MARROW_API void marrow_view_set_orthographic(marrow_view *view, double height);
/* Magnifies the picture about its centre. */
MARROW_API void marrow_view_set_zoom(marrow_view *view, double factor);

typedef enum {
    MARROW_MONO,
    MARROW_SIDE_BY_SIDE, /* twice as wide, the left eye on the left */
    MARROW_ANAGLYPH,     /* red for the left eye, cyan for the right */
    MARROW_LEFT_EYE,
    MARROW_RIGHT_EYE
} marrow_stereo;

/* The eyes agree at the target, or at the middle of a framed model. An `eye_distance` of 0 is a
 * thirtieth of the way there. */
MARROW_API void marrow_view_set_stereo(marrow_view *view, marrow_stereo stereo,
                                       double eye_distance);

typedef enum {
    MARROW_NO_WALL,
    MARROW_WALL_FRONT,
    MARROW_WALL_BACK,
    MARROW_WALL_LEFT,
    MARROW_WALL_RIGHT,
    MARROW_WALL_TOP,
    MARROW_WALL_BOTTOM
} marrow_wall;

/* Shows one face of a cube around the eye, in a square of the picture's height. */
MARROW_API void marrow_view_set_wall(marrow_view *view, marrow_wall wall);

/* ---- Drawing --------------------------------------------------------------------------- */

/* Keeps threads, buffers and one model's prepared geometry from picture to picture. */
typedef struct marrow_renderer marrow_renderer;

/* The model must outlive it. Takes its thread count and memory limit from the context. */
MARROW_API marrow_status marrow_renderer_new(marrow_context *context, const marrow_model *model,
                                             marrow_renderer **renderer);
MARROW_API void marrow_renderer_free(marrow_renderer *renderer);

/* Draws a pose of the renderer's model. The picture belongs to the renderer, and lasts until
 * it draws again or is freed. */
MARROW_API marrow_status marrow_render(marrow_context *context, marrow_renderer *renderer,
                                       const marrow_pose *pose, const marrow_view *view,
                                       const marrow_image **picture);

/* Later versions may add fields at the end. The last two numbers take in the zoom. */
typedef struct {
    double eye[3], target[3], up[3];
    double vertical_degrees; /* 0 without perspective */
    double height;           /* of what is seen at the target */
    bool is_framed;          /* neither the view nor the model gave an exact camera */
} marrow_camera;

/* That of the last picture, and as lasting; NULL before the first. */
MARROW_API const marrow_camera *marrow_renderer_camera(const marrow_renderer *renderer);

/* ---- Sequences: many frames under one steady camera ------------------------------------ */

typedef struct marrow_sequence marrow_sequence;

/* Plays the pose's clip from its present time if `animates` and there is one, and makes one turn of
 * `turntable_frames` if that is above 0. The pose must outlive it; it moves the pose
 * as it draws. */
MARROW_API marrow_status marrow_sequence_new(marrow_context *context, marrow_pose *pose,
                                             const marrow_view *view, double frames_a_second,
                                             bool animates, int turntable_frames,
                                             marrow_sequence **sequence);
/* One turn of the model about Y in ten seconds, as the HOME menu turns a banner. The camera and the
 * lights stand still, and the pose's clip plays and loops. */
MARROW_API marrow_status marrow_sequence_new_spin(marrow_context *context, marrow_pose *pose,
                                                  const marrow_view *view, double frames_a_second,
                                                  marrow_sequence **sequence);
MARROW_API void marrow_sequence_free(marrow_sequence *sequence);
/* One turn if there is a turntable, and otherwise the rest of the clip. Later frames can be drawn.
 */
MARROW_API int marrow_sequence_length(const marrow_sequence *sequence);

/* As marrow_render, for a frame counted from 0. */
MARROW_API marrow_status marrow_sequence_render(marrow_context *context, marrow_sequence *sequence,
                                                marrow_renderer *renderer, int frame,
                                                const marrow_image **picture);

typedef void marrow_progress(void *user, int done, int total);

/* "gif" or "apng", in place of the path's extension below. NULL is the default. */
MARROW_API void marrow_sequence_set_format(marrow_sequence *sequence, const char *extension);
/* Writes frames `first` to `last` as a looping GIF if the path ends in .gif, and otherwise as an
 * APNG. Memory does not grow with their number. `progress` may be NULL. */
MARROW_API marrow_status marrow_sequence_save(marrow_context *context, marrow_sequence *sequence,
                                              marrow_renderer *renderer, int first, int last,
                                              const char *path, marrow_progress *progress,
                                              void *user);

/* Gives a frame's path, which must last until the next call, or NULL if memory is short. */
typedef const char *marrow_frame_namer(void *user, int frame);
/* Writes those frames as PNGs, in order, each whole or not at all. It is faster than rendering and
 * saving each, since the renderer's threads compress some while they draw the next. Both callbacks
 * get `user`, on the calling thread. */
MARROW_API marrow_status marrow_sequence_save_frames(marrow_context *context,
                                                     marrow_sequence *sequence,
                                                     marrow_renderer *renderer, int first, int last,
                                                     marrow_frame_namer *name,
                                                     marrow_progress *progress, void *user);

/* ---- Converting ------------------------------------------------------------------------ */

/* For converting and validating. Each has the rules of those before it too. */
typedef enum {
    MARROW_PROFILE_FORMAT,
    MARROW_PROFILE_CONSOLE,
    MARROW_PROFILE_BANNER
} marrow_profile;

/* The setters only record; marrow_convert reports a value that is out of range. */
typedef struct marrow_conversion marrow_conversion;

/* NULL if memory is short. */
MARROW_API marrow_conversion *marrow_conversion_new(void);
MARROW_API void marrow_conversion_free(marrow_conversion *conversion);

typedef enum {
    MARROW_KEEP_ALL_CLIPS, /* the rest pose and every clip: the default */
    MARROW_KEEP_ONE_CLIP,  /* the rest pose, and the clip that the pose plays */
    MARROW_FREEZE_POSE     /* the pose becomes the rest and bind pose, with no clips */
} marrow_motion;

MARROW_API void marrow_conversion_set_motion(marrow_conversion *conversion, marrow_motion motion);
/* The console's profile fits any output to its limits, as its own formats always are. The banner's
 * makes a CGFX a HOME menu banner: its names, a light, one looping clip, and 512 KiB at most. */
MARROW_API void marrow_conversion_set_profile(marrow_conversion *conversion,
                                              marrow_profile profile);
/* Turns a banner's model about Y, before any framing. */
MARROW_API void marrow_conversion_set_turn(marrow_conversion *conversion, double degrees);
/* Scales and centres a banner for the HOME menu's camera. */
MARROW_API void marrow_conversion_set_framing(marrow_conversion *conversion, bool frames);
/* Leads the names of textures' files by the output's name, for models that share a folder. Where
 * the output is a folder of textures, one that several expected inputs take from the same file goes
 * only into that of the first. */
MARROW_API void marrow_conversion_set_names_after_output(marrow_conversion *conversion, bool apply);
/* In one primitive set: 20 by default. */
MARROW_API void marrow_conversion_set_max_bones(marrow_conversion *conversion, int bones);
/* Welds and reorders even the vertices that came from the console's formats. */
MARROW_API void marrow_conversion_set_optimize(marrow_conversion *conversion, bool optimize);
/* Stores positions, normals and UVs as integers, and reports the error. */
MARROW_API void marrow_conversion_set_quantize(marrow_conversion *conversion, bool quantize);
/* Binds each triangle to the one bone that moves it most, with no bone attributes. */
MARROW_API void marrow_conversion_set_rigid(marrow_conversion *conversion, bool rigid);
/* For glTF, COLLADA and OBJ: the console's whole look, light included, as unlit materials. */
MARROW_API void marrow_conversion_set_baking(marrow_conversion *conversion, bool bake);
/* A name such as "ETC1A4"; or "auto", the default, which goes by content and keeps console
 * textures. */
MARROW_API void marrow_conversion_set_texture_format(marrow_conversion *conversion,
                                                     const char *format);

/* An extension, with or without its dot, in place of the path's own. NULL is the default. */
MARROW_API void marrow_conversion_set_format(marrow_conversion *conversion, const char *extension);
/* Besides those of the formats, these extensions are for an output that is the archive or the
 * packed file that its model was read from. They have their dots. NULL past the last. */
MARROW_API const char *marrow_container_extension_at(size_t index);

/* For a sound, in place of its own loop, in samples. The end is the first that the loop leaves out,
 * or 0 for the sound's. */
MARROW_API void marrow_conversion_set_loop(marrow_conversion *conversion, bool loops, size_t start,
                                           size_t end);

/* Writes the pose's model in the format of the path's extension, with the files that it needs
 * beside it, and says what it drops or changes. A path that ends in a slash is a folder for its
 * textures, as PNGs. Either all the files appear or none. `conversion` may be NULL. */
MARROW_API marrow_status marrow_convert(marrow_context *context, const marrow_pose *pose,
                                        const marrow_conversion *conversion, const char *path);

/* The model that converting to CGFX and loading that gives, with the original's cameras. It is NULL
 * without a failure if the model is the console's already. Warnings are only counted, in a note. */
MARROW_API marrow_status marrow_model_for_console(marrow_context *context,
                                                  const marrow_model *model,
                                                  marrow_model **converted);

/* ---- Banners: the HOME menu's .bnr ------------------------------------------------------ */

/* marrow_convert writes a whole banner, under the banner's profile. If the model came from one, all
 * that has not changed keeps its bytes. This object holds further parts: a model for each slot, and
 * a sound. The slots are COMMON, EUR_EN, EUR_FR, EUR_GE, EUR_IT, EUR_SP, EUR_DU, EUR_PO, EUR_RU,
 * JPN_JP, USA_EN, USA_FR, USA_SP and USA_PO. */
typedef struct marrow_banner marrow_banner;

/* It takes its memory limit from the context. */
MARROW_API marrow_status marrow_banner_new(marrow_context *context, marrow_banner **banner);
MARROW_API void marrow_banner_free(marrow_banner *banner);
/* From then on, sounds keep their channels and length, and every model is named COMMON. */
MARROW_API void marrow_banner_follow_bannertool(marrow_banner *banner, bool follows);

/* Converts a model or a picture for that slot. `conversion` may be NULL. */
MARROW_API marrow_status marrow_banner_set_model(marrow_context *context, marrow_banner *banner,
                                                 const char *slot, const marrow_pose *pose,
                                                 const marrow_conversion *conversion);
/* Takes the model's sound, and fits it to what the HOME menu is known to need. */
MARROW_API marrow_status marrow_banner_set_sound(marrow_context *context, marrow_banner *banner,
                                                 const marrow_model *model);
/* Takes a file's bytes as they are: a CGFX for that slot, or a CWAV if the slot is NULL. */
MARROW_API marrow_status marrow_banner_copy_file(marrow_context *context, marrow_banner *banner,
                                                 const char *slot, const char *path);

/* Writes just these parts. A banner without a sound gets a short silence. */
MARROW_API marrow_status marrow_banner_save(marrow_context *context, const marrow_banner *banner,
                                            const char *path);
/* Has marrow_convert put these parts in, in place of any that the model's own banner has. They must
 * outlive the conversion's use. NULL is the default. */
MARROW_API void marrow_conversion_set_banner(marrow_conversion *conversion,
                                             const marrow_banner *parts);

/* ---- Icons: the HOME menu's .smdh ------------------------------------------------------- */

/* marrow_convert makes an icon of a picture, or of a render of the pose. An icon that it is given
 * keeps all that is not set here. */

typedef enum { MARROW_TITLE, MARROW_DESCRIPTION, MARROW_PUBLISHER } marrow_title;

/* The text is UTF-8. The language is one such as "french" or "fr"; or NULL, for each that is not
 * given its own. */
MARROW_API marrow_status marrow_conversion_set_title(marrow_context *context,
                                                     marrow_conversion *conversion,
                                                     marrow_title kind, const char *language,
                                                     const char *text);
/* "regions" and "flags" take words with commas between, such as "japan,europe", or "none". A list
 * that starts with + or - changes only what it names. "ratings" takes such as "pegi=12,esrb=all",
 * and "rating-bytes" each board's byte as it is stored. "matchmaker-id", "matchmaker-bit-id",
 * "eula-version", "banner-frame" and "streetpass-id" take a whole number. */
MARROW_API marrow_status marrow_conversion_set_icon(marrow_context *context,
                                                    marrow_conversion *conversion,
                                                    const char *setting, const char *value);
/* For an icon's render, and its background also for a picture. Its size does not count. It must
 * outlive the conversion's use. NULL is the default. */
MARROW_API void marrow_conversion_set_view(marrow_conversion *conversion, const marrow_view *view);

/* ---- Validating ------------------------------------------------------------------------ */

/* Later versions may add fields at the end. */
typedef struct {
    const char *code;
    marrow_severity severity;
    marrow_profile profile;
    const char *summary;
} marrow_rule;

/* NULL past the last. */
MARROW_API const marrow_rule *marrow_rule_at(size_t index);

typedef struct marrow_validation marrow_validation;

/* NULL if memory is short. */
MARROW_API marrow_validation *marrow_validation_new(void);
MARROW_API void marrow_validation_free(marrow_validation *validation);
MARROW_API void marrow_validation_set_profile(marrow_validation *validation,
                                              marrow_profile profile);
/* Makes errors of warnings. */
MARROW_API void marrow_validation_set_strict(marrow_validation *validation, bool strict);
/* False if no rule has that code. */
MARROW_API bool marrow_validation_ignore(marrow_validation *validation, const char *code);

/* Leaves every finding in the context, in order of line, and fails if any is an error. `validation`
 * may be NULL. */
MARROW_API marrow_status marrow_validate(marrow_context *context, const char *path,
                                         const marrow_validation *validation);

/* ---- Comparing ------------------------------------------------------------------------- */

typedef struct marrow_difference marrow_difference;

/* Compares two posed models, or two files that are each a picture, a sound or an icon. The
 * tolerance is a share of the diagonal, or steps of a channel's 255 or of a 16-bit sample; a
 * negative one means 1e-4, or 0. */
MARROW_API marrow_status marrow_compare(marrow_context *context, const marrow_pose *first,
                                        const marrow_pose *second, double tolerance,
                                        marrow_difference **difference);
/* Fails with MARROW_BAD_INPUT unless the PNG at `reference` is that image, and just then gives a
 * difference. */
MARROW_API marrow_status marrow_image_check(marrow_context *context, const marrow_image *image,
                                            const char *reference, double tolerance,
                                            marrow_difference **difference);
MARROW_API void marrow_difference_free(marrow_difference *difference);

MARROW_API bool marrow_differs(const marrow_difference *difference);
/* Where two pictures of one size differ; otherwise NULL. It belongs to the difference. */
MARROW_API const marrow_image *marrow_difference_picture(const marrow_difference *difference);

/* ---- Reports: the results of many files as one document --------------------------------- */

typedef enum {
    MARROW_REPORT_TEXT,
    MARROW_REPORT_JSON,
    MARROW_REPORT_JUNIT,
    MARROW_REPORT_HTML
} marrow_report_format;

/* As text or JSON. */
MARROW_API marrow_status marrow_difference_save(marrow_context *context,
                                                const marrow_difference *difference,
                                                marrow_report_format format, const char *path);

typedef struct marrow_report marrow_report;

/* The context must outlive it. The path "-" is standard output. */
MARROW_API marrow_status marrow_report_new(marrow_context *context, marrow_report_format format,
                                           const char *path, marrow_report **report);
/* Adds a file, with all the messages of that context. */
MARROW_API void marrow_report_add(marrow_report *report, const char *path,
                                  const marrow_context *findings);
/* Shows its pictures under the last file, in HTML; other formats pass it over. */
MARROW_API void marrow_report_add_difference(marrow_report *report,
                                             const marrow_difference *difference);

/* A catalogue is a report too: one HTML page with a card for each file, which can be searched by
 * name. Memory does not grow with their number. */
MARROW_API marrow_status marrow_report_new_catalogue(marrow_context *context, const char *title,
                                                     const char *path, marrow_report **report);

/* A model's picture, counts and names, ready for the page. It outlasts the model. */
typedef struct marrow_card marrow_card;

MARROW_API marrow_status marrow_card_new(marrow_context *context, const marrow_pose *pose,
                                         const marrow_image *picture, marrow_card **card);
MARROW_API void marrow_card_free(marrow_card *card);
/* As marrow_report_add, with a card that only a catalogue shows. It may be NULL. */
MARROW_API void marrow_report_add_card(marrow_report *report, const char *path,
                                       const marrow_context *findings, const marrow_card *card);
/* A sentence about the whole, such as what was left out, which only a catalogue shows. */
MARROW_API void marrow_report_add_note(marrow_report *report, const char *text);

/* Call it once, last. Without it, no file appears. */
MARROW_API marrow_status marrow_report_finish(marrow_report *report);
MARROW_API void marrow_report_free(marrow_report *report);

/* ---- Scenes: models that a program builds and moves ------------------------------------ */

/* One run of a scene, from its start. It owns its groups and memories. The calls below return no
 * status: the first fault ends the run, and the call that was playing it reports that. A NULL group
 * or memory, as follows a fault, is ignored. Points are X, Y, Z and colours R, G, B from 0 to 1. */
typedef struct marrow_scene marrow_scene;
/* An ordered list of items, which may hold other groups by reference. */
typedef struct marrow_group marrow_group;
/* Numbers by name, which one instance of a group keeps from step to step. */
typedef struct marrow_memory marrow_memory;

#define MARROW_STEPS_A_SECOND 60

typedef void marrow_cue(marrow_scene *scene, void *user);

/* Makes a model with one clip, to be posed, drawn and converted like any other. `build` is called
 * again for each further pose and whenever time goes back, so it must do the same each time.
 * The scene reads files beside `path`, which also names it and need not exist. `build` runs on
 * whichever thread makes or moves a pose, and `user` must outlive the model. The `user` of a cue or
 * of logic must outlive the run. */
MARROW_API marrow_status marrow_model_build(marrow_context *context, const char *path,
                                            marrow_cue *build, void *user, marrow_model **model);

/* The group that is drawn. */
MARROW_API marrow_group *marrow_scene_world(marrow_scene *scene);
/* It belongs to the run. Set its size, background and camera here; they stand in for those that a
 * picture's view lacks. */
MARROW_API marrow_view *marrow_scene_view(marrow_scene *scene);
/* Zeroed, and freed with the run; NULL if memory is short. */
MARROW_API void *marrow_scene_allocate(marrow_scene *scene, size_t bytes);

/* These two only at time 0. By default a scene ends with its last motion, wait or cue. */
MARROW_API void marrow_scene_set_length(marrow_scene *scene, double seconds);
MARROW_API void marrow_scene_set_speed(marrow_scene *scene, double factor);

MARROW_API void marrow_scene_set_seed(marrow_scene *scene, int64_t seed);
/* From 0 up to 1. */
MARROW_API double marrow_scene_random(marrow_scene *scene);

typedef enum { MARROW_AMBIENT_LIGHT, MARROW_DIRECTIONAL_LIGHT, MARROW_POINT_LIGHT } marrow_light;

/* The vector is the way that it shines, or where it is; ambient light has none. Up to 8 besides the
 * ambient. A scene without any has the default lights. */
MARROW_API void marrow_scene_add_light(marrow_scene *scene, marrow_light kind,
                                       const double vector[3], const double color[3]);
MARROW_API void marrow_scene_clear_lights(marrow_scene *scene);

/* A callback's clock starts at the present. Waiting moves it on, and returns at once. Cues, and the
 * calls under "Puppets" that take seconds or reparent, begin at the clock's time. */
MARROW_API double marrow_scene_time(const marrow_scene *scene);
MARROW_API void marrow_scene_wait(marrow_scene *scene, double seconds);
MARROW_API void marrow_scene_cue(marrow_scene *scene, marrow_cue *cue, void *user);

/* Groups. A name may be NULL. */

MARROW_API marrow_group *marrow_group_new(marrow_scene *scene, const char *name);
/* A model file, with a joint for each bone. */
MARROW_API marrow_group *marrow_group_import(marrow_scene *scene, const char *path);
/* Places an instance of `child`, which takes that name or else the child's. */
MARROW_API void marrow_group_add(marrow_group *group, marrow_group *child, const char *name);
MARROW_API void marrow_group_remove(marrow_group *group, marrow_group *child);
MARROW_API void marrow_group_clear(marrow_group *group);
/* The first of that name under it, or NULL. */
MARROW_API marrow_group *marrow_group_find(marrow_group *group, const char *name);

/* Primitives. `points` holds three numbers for each; a line is a polyline of two. */

/* In homogeneous coordinates: it is drawn at point / w. */
MARROW_API void marrow_group_point(marrow_group *group, const double point[3], double w);
MARROW_API void marrow_group_polyline(marrow_group *group, const double *points, size_t count);
MARROW_API void marrow_group_polygon(marrow_group *group, const double *points, size_t count,
                                     bool filled);

/* Cylinders and cones stand along Y, a cone's tip at the top. */
typedef enum { MARROW_ELLIPSOID, MARROW_BOX, MARROW_CYLINDER, MARROW_CONE } marrow_solid;

/* `size` is its whole extent along each axis. */
MARROW_API void marrow_group_solid(marrow_group *group, marrow_solid solid, const double center[3],
                                   const double size[3]);
MARROW_API void marrow_group_solid_between(marrow_group *group, marrow_solid solid,
                                           const double from[3], const double to[3], double radius);
/* An unlit rectangle that faces +Z. A width of 0 keeps the picture's proportions. */
MARROW_API void marrow_group_image(marrow_group *group, const char *path, const double center[3],
                                   double width, double height);

/* Transforms. Each acts after those before it. A NULL centre is the origin. */

MARROW_API void marrow_group_translate(marrow_group *group, const double offset[3]);
MARROW_API void marrow_group_scale(marrow_group *group, const double factors[3],
                                   const double center[3]);
MARROW_API void marrow_group_rotate(marrow_group *group, double degrees, const double axis[3],
                                    const double center[3]);
/* Coordinate `axis` (0 to 2) gains those multiples of the other two, in their order. */
MARROW_API void marrow_group_shear(marrow_group *group, int axis, double first, double second);
MARROW_API void marrow_group_reset(marrow_group *group);
/* Remember the local matrix and the pen, and go back to them. */
MARROW_API void marrow_group_save(marrow_group *group);
MARROW_API void marrow_group_restore(marrow_group *group);

/* The pen. A pattern takes the place of a gradient, and that of the colour; alpha applies to all.
 * Picture points run from 0,0 at the bottom left to 1,1. */

MARROW_API void marrow_group_color(marrow_group *group, const double color[3]);
MARROW_API void marrow_group_alpha(marrow_group *group, double alpha);
/* Of lines and points, in pixels. */
MARROW_API void marrow_group_line_width(marrow_group *group, double pixels);
MARROW_API void marrow_group_lit(marrow_group *group, bool lit);

typedef enum {
    MARROW_NO_GRADIENT, /* clears it; the other arguments may be NULL */
    MARROW_GRADIENT_CLAMPED,
    MARROW_GRADIENT_REPEATED,
    MARROW_GRADIENT_MIRRORED,
    MARROW_GRADIENT_RADIAL
} marrow_gradient;

/* These colours have an alpha too. */
MARROW_API void marrow_group_gradient(marrow_group *group, marrow_gradient mode,
                                      const double from[2], const double to[2],
                                      const double from_color[4], const double to_color[4]);
/* Sets and enables it; a NULL path clears it. A NULL `tile` gives a texel for each pixel of the
 * scene's size. */
MARROW_API void marrow_group_pattern(marrow_group *group, const char *path, const double tile[2]);
MARROW_API void marrow_group_pattern_origin(marrow_group *group, const double origin[2]);
MARROW_API void marrow_group_enable_pattern(marrow_group *group, bool enabled);

/* Logic: called for each instance at each step, parents first, with an empty list. That is drawn
 * before the group's own items, and its transforms and pen carry on into them. */

typedef void marrow_logic(marrow_scene *scene, marrow_group *group, marrow_group *list,
                          marrow_memory *memory, void *user);

MARROW_API void marrow_group_set_logic(marrow_group *group, marrow_logic *logic, void *user);
MARROW_API double marrow_memory_get(const marrow_memory *memory, const char *key, double otherwise);
/* NaN forgets the key. */
MARROW_API void marrow_memory_set(marrow_memory *memory, const char *key, double value);
/* A child's memory, by the instance's name; or if that is NULL, by its place among the groups in
 * the regular list, from 0. NULL if there is none. */
MARROW_API marrow_memory *marrow_memory_child(marrow_memory *memory, const char *name, int place);

/* Puppets. Every group has a position and turns, which move all its instances. */

/* A new group at that position, added to `group`. */
MARROW_API marrow_group *marrow_group_joint(marrow_group *group, const char *name,
                                            const double position[3]);
MARROW_API void marrow_group_get_position(const marrow_group *group, double position[3]);
MARROW_API void marrow_group_set_position(marrow_group *group, const double position[3]);
/* Takes a point of a group that is placed just once into the world. */
MARROW_API void marrow_group_to_world(marrow_group *group, double point[3]);

/* These go by equal parts over that many seconds, which may be 0. A group keeps one angle for each
 * axis, the one used first outermost, so opposite angles undo a turn exactly. */
MARROW_API void marrow_group_turn(marrow_group *group, double degrees, const double axis[3],
                                  double seconds);
MARROW_API void marrow_group_move(marrow_group *group, const double offset[3], double seconds);
/* Changes the first colour in its list. */
MARROW_API void marrow_group_recolor(marrow_group *group, const double color[3], double seconds);
/* Turns each joint while the body, the outermost group over the first, travels by `offset`.
 * `axes` holds three numbers for each; `offset` may be NULL. */
MARROW_API void marrow_bend_joints(marrow_group *const *joints, const double *degrees,
                                   const double *axes, size_t count, double seconds,
                                   const double offset[3]);
/* Keeps its place in the world. Each of the two must be placed just once. */
MARROW_API void marrow_group_reparent(marrow_group *group, marrow_group *parent);
/* Plays an imported file's clip, by name or number or NULL for the first, from the present on. */
MARROW_API void marrow_group_play(marrow_group *group, const char *clip, bool loops);

#ifdef __cplusplus
}
#endif

#endif
