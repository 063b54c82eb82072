/* Loads assimp and has it read the scene, through our rules for finding files. */
#include "formats/dcc/importer.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

#include "base/library.h"
#include "base/path.h"
#include "base/text.h"
#include "io/encodings.h"
#include "io/find.h"

/* assimp goes by the extension, so it is told one that suits the content. */
static const char *const stand_in_names[] = {
    [MR_DCC_FBX] = "model.fbx", [MR_DCC_COLLADA] = "model.dae", [MR_DCC_OBJ] = "model.obj"};

typedef struct {
    struct aiFile calls;
    mr_bytes content;
    size_t position;
} open_file;

static size_t read_part(struct aiFile *calls, char *buffer, size_t size, size_t count)
{
    open_file *file = (open_file *)calls;
    count = size ? MR_MIN(count, (file->content.size - file->position) / size) : 0;
    memcpy(buffer, file->content.bytes + file->position, size * count);
    file->position += size * count;
    return count;
}

static size_t tell(struct aiFile *calls)
{
    return ((open_file *)calls)->position;
}

static size_t size_of(struct aiFile *calls)
{
    return ((open_file *)calls)->content.size;
}

static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin)
{
    open_file *file = (open_file *)calls;
    size_t position = origin == aiOrigin_SET   ? offset
                      : origin == aiOrigin_CUR ? file->position + offset
                                               : file->content.size - offset;
    if (position > file->content.size)
        return aiReturn_FAILURE;
    file->position = position;
    return aiReturn_SUCCESS;
}

/* assimp refuses an OBJ of vertices alone, so each is made a point. */
static mr_bytes with_points(mr_arena *arena, mr_bytes obj)
{
    enum { LONGEST_POINT = 16 };
    size_t vertices = 0;
    for (size_t at = 0, starts_line = true; at + 1 < obj.size; at++) {
        char c = (char)obj.bytes[at];
        bool is_keyword = starts_line && mr_is_space((char)obj.bytes[at + 1]);
        if (is_keyword && (c == 'f' || c == 'l' || c == 'p'))
            return obj;
        vertices += is_keyword && c == 'v';
        starts_line = c == '\n' || c == '\r' || (starts_line && mr_is_space(c));
    }
    char *text = mr_alloc(arena, obj.size + vertices * LONGEST_POINT + 2, 1);
    if (!text)
        return (mr_bytes){0};
    char *end = mempcpy(text, obj.bytes, obj.size);
    for (size_t at = 1; at <= vertices; at++)
        end += snprintf(end, LONGEST_POINT, "\np %zu", at);
    *end++ = '\n';
    return (mr_bytes){(const uint8_t *)text, (size_t)(end - text)};
}

static struct aiFile *open_named(struct aiFileIO *files, const char *name, const char *mode)
{
    mr_import *import = (mr_import *)files->UserData;
    mr_bytes content = import->file;
    if (!mr_same(mr_path_name(name), stand_in_names[import->format])) {
        const char *path =
            mr_find_named_file(import->context, import->arena, import->path, name, "");
        content = path ? mr_read_file(import->context, import->arena, path) : (mr_bytes){0};
        if (path && import->format == MR_DCC_OBJ)
            content = mr_decode_text(import->context, import->arena, path, content);
        if (path)
            mr_put_item(&import->out, import->extras, "files", mr_json_text(name));
        else if (import->format == MR_DCC_OBJ && !mr_same(mr_path_name(name), "model.mtl"))
            mr_import_warn(import,
                           mr_format(import->arena,
                                     "the material library \"%.200s\" was not found; put it beside "
                                     "the model, or add its folder as a search folder",
                                     mr_path_name(name)));
    }
    /* assimp would skip a first line that has a byte order mark. */
    if (content.bytes)
        content = mr_without_mark(content);
    if (content.bytes && import->format == MR_DCC_OBJ &&
        mr_same(mr_path_name(name), stand_in_names[MR_DCC_OBJ]))
        content = with_points(import->arena, content);
    open_file *file = content.bytes && mode[0] == 'r' ? MR_NEW(import->arena, open_file, 1) : NULL;
    if (!file)
        return NULL;
    *file = (open_file){
        {.ReadProc = read_part, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
        content};
    return &file->calls;
}

static void close_named(struct aiFileIO *files, struct aiFile *file)
{
    mr_release(((mr_import *)files->UserData)->arena, file);
}

void mr_import_warn(mr_import *import, const char *text)
{
    json_t *said = NULL;
    size_t at = 0;
    json_array_foreach(json_object_get(import->extras, "warnings"), at, said) {
        if (!text || (json_is_string(said) && mr_same(json_string_value(said), text)))
            return;
    }
    mr_put_item(&import->out, import->extras, "warnings", mr_json_text(text));
}

#define ASSIMP_FUNCTIONS(f)                                                                        \
    f(aiCreatePropertyStore) f(aiSetImportPropertyInteger) f(aiImportFileExWithProperties)         \
        f(aiGetErrorString)
#define SLOT(name) OS_FUNCTION_SLOT(assimp_calls, name)

typedef struct {
    ASSIMP_FUNCTIONS(OS_FUNCTION_POINTER)
} assimp_calls;

/* Returns the kind of reply, and for a failure its reason. */
static int load_scene(mr_import *import, const char **reason)
{
    static const os_function_slot slots[] = {ASSIMP_FUNCTIONS(SLOT){0}};
    assimp_calls calls;
    *reason = os_load_functions(ASSIMP_SONAME, slots, &calls);
    if (*reason)
        return MR_IMPORTER_MISSING;
    struct aiPropertyStore *settings = calls.aiCreatePropertyStore();
    calls.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    calls.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, 0);
    calls.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    calls.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    struct aiFileIO files = {open_named, close_named, (char *)import};
    import->scene = calls.aiImportFileExWithProperties(
        stand_in_names[import->format],
        aiProcess_Triangulate | aiProcess_SortByPType | aiProcess_ValidateDataStructure, &files,
        settings);
    *reason = calls.aiGetErrorString();
    return import->scene && import->scene->mRootNode ? MR_IMPORTED : MR_IMPORT_REFUSED;
}

void mr_run_importer(mr_import *import, FILE *reply)
{
    import->arena = mr_arena_new(import->context->memory_limit);
    if (!import->arena)
        return;
    import->out = mr_begin_gltf(import->arena);
    import->extras = json_object();
    mr_put(&import->out, import->out.root, "extras", import->extras);
    const char *reason = NULL;
    int kind = load_scene(import, &reason);
    if (kind == MR_IMPORTED) {
        import->compensates_scale =
            import->format == MR_DCC_FBX && mr_fbx_compensates_scale(import->file);
        import->skin_is_placed = MR_NEW(import->arena, bool, import->scene->mNumMeshes + 1);
        mr_translate_materials(import);
        mr_translate_nodes(import);
        if (import->scene->mNumCameras || import->scene->mNumLights)
            mr_import_warn(import, "its cameras and lights are left out; their nodes are kept");
    }
    if (mr_arena_state(import->arena) != MR_MEMORY_FINE)
        kind = MR_IMPORT_TOO_BIG;
    fputc(kind, reply);
    if (kind == MR_IMPORTED)
        mr_finish_gltf(&import->out, reply, NULL);
    else
        fputs(reason ? reason : "", reply);
}
