/* The container, and the order in which a glTF file's parts are read. */
#include <errno.h>
#include <string.h>

#include "base/path.h"
#include "formats/gltf/document.h"
#include "formats/gltf/format.h"
#include "formats/gltf/gltf.h"
#include "io/find.h"
#include "mesh/flatten.h"
#include "model/check.h"
#include "os/locale.h"

/* Jansson allocates outside the arena: at most about this much for each value. */
enum { BYTES_A_JSON_VALUE = 300, COPIES_OF_A_STRING = 3 };

static bool recognise(const mr_input *input)
{
    mr_bytes head = mr_without_mark((mr_bytes){input->head, input->head_size});
    size_t at = 0;
    while (at < head.size && mr_is_space((char)head.bytes[at]))
        at++;
    return mr_input_starts_with(input, "glTF") || (at < head.size && head.bytes[at] == '{');
}

/* Returns the JSON chunk, and notes the binary one. */
static mr_bytes split_glb(mr_gltf *gltf, mr_bytes file)
{
    mr_place place = {gltf->model->path};
    if (file.size >= GLB_HEADER && mr_word_in(file, 4) != 2) {
        mr_error(gltf->context, place, "gltf-version",
                 "this is glTF %u, and only glTF 2 is read; export it again", mr_word_in(file, 4));
        return (mr_bytes){0};
    }
    mr_bytes json = {0};
    size_t end = file.size >= GLB_HEADER ? mr_word_in(file, 8) : SIZE_MAX, at = GLB_HEADER;
    while (end <= file.size && at + GLB_CHUNK_HEADER <= end &&
           mr_word_in(file, at) <= end - at - GLB_CHUNK_HEADER) {
        mr_bytes chunk = {file.bytes + at + GLB_CHUNK_HEADER, mr_word_in(file, at)};
        mr_bytes *use = mr_word_in(file, at + 4) == GLB_JSON     ? &json
                        : mr_word_in(file, at + 4) == GLB_BINARY ? &gltf->binary
                                                                 : NULL;
        if (use && !use->bytes)
            *use = chunk;
        at += GLB_CHUNK_HEADER + chunk.size;
    }
    if (at == end && json.bytes)
        return json;
    mr_error(gltf->context, place, "bad-gltf",
             "the chunk at byte %zu is missing or does not fit the file's %zu bytes, so the file "
             "is cut short or damaged; "
             "copy or export it again",
             at, file.size);
    return (mr_bytes){0};
}

static json_t *parse(mr_gltf *gltf, mr_bytes text)
{
    text = mr_without_mark(text);
    while (text.size && text.bytes[text.size - 1] == '\0')
        text.size--;
    size_t values = 0;
    for (size_t at = 0; at < text.size; at++)
        values += text.bytes[at] == ',' || text.bytes[at] == '{' || text.bytes[at] == '[';
    /* Jansson overruns its buffer if it cannot grow that for a long string, and calls other failed
     * allocations faults of syntax. */
    if (!mr_has_room(gltf->arena, values + text.size * COPIES_OF_A_STRING / BYTES_A_JSON_VALUE,
                     BYTES_A_JSON_VALUE))
        return NULL;
    json_error_t error;
    os_locale *locale = os_enter_c_locale();
    errno = 0;
    json_t *root = json_loadb((const char *)text.bytes, text.size,
                              JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    os_leave_c_locale(locale);
    if (!root &&
        (errno == ENOMEM || !*error.text || json_error_code(&error) == json_error_out_of_memory))
        mr_arena_fail(gltf->arena, MR_MEMORY_EXHAUSTED);
    else if (!root)
        mr_error(gltf->context, (mr_place){gltf->model->path, error.line}, "malformed-json",
                 "the JSON is not well-formed: %s; correct it", error.text);
    return root;
}

static void read_header(mr_gltf *gltf)
{
    mr_value asset = mr_json_member(&gltf->root, "asset"),
             version = mr_json_member(&asset, "version");
    if (!json_is_string(version.json) || !mr_starts_with(json_string_value(version.json), "2."))
        mr_error(gltf->context, mr_place_of(gltf, &version), "gltf-version",
                 "this JSON does not say that it is glTF 2, the only version that is read; export "
                 "it as glTF 2.0");
    const char *copyright = json_string_value(json_object_get(asset.json, "copyright"));
    gltf->model->origin.copyright = copyright ? mr_copy_string(gltf->arena, copyright) : NULL;
    const char *generator = json_string_value(json_object_get(asset.json, "generator"));
    gltf->model->origin.is_blender_3_4_gltf =
        generator && mr_starts_with(generator, "Khronos glTF Blender I/O v3.4.");
}

/* Those that are not used are the artist's all the same. */
static void spare_named_files(mr_gltf *gltf, const char *list)
{
    json_t *item = NULL;
    size_t at = 0;
    json_array_foreach(json_object_get(gltf->root.json, list), at, item) {
        const char *uri = json_string_value(json_object_get(item, "uri"));
        char *name =
            uri && !mr_starts_with(uri, "data:") ? mr_percent_decoded(gltf->arena, uri) : NULL;
        if (name)
            mr_spare_named_file(gltf->context, gltf->arena, gltf->model->path, name, "textures");
        if (name && !mr_same(name, uri))
            mr_spare_named_file(gltf->context, gltf->arena, gltf->model->path, uri, "textures");
        mr_release(gltf->arena, name);
    }
}

static void read_document(mr_gltf *gltf)
{
    static void (*const steps[])(mr_gltf *) = {
        read_header,     mr_check_extensions, mr_read_materials,   mr_read_nodes,    mr_read_meshes,
        mr_read_staging, mr_read_clips,       mr_gltf_read_extras, mr_note_leftovers};
    mr_arena *arena = gltf->arena;
    gltf->buffers = MR_NEW(arena, mr_bytes, mr_count_of(gltf, "buffers"));
    gltf->views = MR_NEW(arena, mr_bytes, mr_count_of(gltf, "bufferViews"));
    gltf->accessors = MR_NEW(arena, mr_floats, mr_count_of(gltf, "accessors"));
    gltf->texture_of_image = MR_NEW(arena, int, mr_count_of(gltf, "images"));
    gltf->bone_of_node = MR_NEW(arena, int, mr_count_of(gltf, "nodes"));
    gltf->uv_plans =
        mr_alloc(arena, (size_t)mr_count_of(gltf, "materials") + 1, sizeof *gltf->uv_plans);
    mr_submodel *submodel = mr_add_submodel(gltf->model, mr_path_stem(arena, gltf->model->path));
    if (submodel)
        submodel->bone_capacity = MR_USUAL_BONES;
    gltf->model->conventions = MR_MODELLING_CONVENTIONS;
    for (int at = 0; at < MR_COUNT(steps) && mr_gltf_is_sound(gltf); at++)
        steps[at](gltf);
    if (mr_gltf_is_sound(gltf))
        mr_check_model(gltf->context, gltf->model);
    spare_named_files(gltf, "buffers");
    spare_named_files(gltf, "images");
    if (mr_gltf_is_sound(gltf))
        mr_flatten(gltf->model);
    if (mr_gltf_is_sound(gltf))
        mr_read_instances(gltf);
    if (mr_gltf_is_sound(gltf) && gltf->names_mesh_nodes)
        mr_join_mesh_nodes(gltf);
    mr_finish_decoding_textures(&gltf->textures);
}

static bool read_gltf(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    mr_bytes file = mr_input_read_all(input, model->arena);
    if (!file.bytes)
        return false;
    mr_gltf gltf = {input->context, model, model->arena, .textures = {input->context, model}};
    bool is_binary = file.size >= 4 && memcmp(file.bytes, "glTF", 4) == 0;
    mr_bytes text = is_binary ? split_glb(&gltf, file) : file;
    gltf.root.json = text.bytes ? parse(&gltf, text) : NULL;
    if (gltf.root.json)
        read_document(&gltf);
    json_decref(gltf.root.json);
    return mr_gltf_is_sound(&gltf);
}

/* Most JSON is not glTF, and its members may come in any order. */
static unsigned probe(mr_input *input)
{
    mr_bytes head = mr_head_of(input);
    bool is_gltf = mr_bytes_start_with(head, "glTF") || mr_bytes_hold(head, "\"bufferView") ||
                   mr_bytes_hold(head, "\"componentType\"") ||
                   (mr_bytes_hold(head, "\"asset\"") && mr_bytes_hold(head, "\"2.0\""));
    return is_gltf ? MARROW_HOLDS_MODELS : 0;
}

const mr_codec mr_gltf_codec = {recognise, probe, read_gltf};
