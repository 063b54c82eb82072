/* Recognises an FBX file, and takes it through the steps of reading. */
#include "base/path.h"
#include "formats/fbx/fbx.h"
#include "formats/fbx/reader.h"
#include "io/encodings.h"

enum { OLDEST = 6100, USUAL = 7400, NEWEST = 7700 };

/* Text may be in UTF-16, whose other bytes are zeros. */
static bool recognise(const mr_input *input)
{
    char head[sizeof input->head + 1], *end = head;
    for (size_t at = 0; at < input->head_size; at++)
        if (input->head[at] && input->head[at] < 0x80)
            *end++ = (char)input->head[at];
    *end = '\0';
    const char *first = head + strspn(head, " \t\r\n");
    return mr_input_starts_with(input, "Kaydara FBX Binary") || mr_starts_with(first, "; FBX") ||
           (*first != '<' && *first != '#' && strstr(head, "FBXHeaderExtension:")) ||
           (*first == ';' && mr_same_ignoring_case(mr_path_extension(input->path), ".fbx"));
}

static unsigned probe(mr_input *input)
{
    (void)input;
    return MARROW_HOLDS_MODELS;
}

static bool check_version(const mr_fbx_file *file)
{
    mr_place place = mr_model_place(file->import->model);
    if (file->version < OLDEST)
        mr_error(file->import->context, place, "fbx-version",
                 "the file is of FBX version %d, and the oldest that is read is 6100; open it in a "
                 "modelling program and export it again",
                 file->version);
    else if (file->version > NEWEST)
        mr_warn(file->import->context, place, "newer-fbx",
                "the file is of FBX version %d, and is read as if it were 7700; if it looks wrong, "
                "export it as FBX 2020",
                file->version);
    return file->version >= OLDEST;
}

static bool parse(mr_input *input, mr_fbx_file *file)
{
    mr_arena *scratch = file->import->scratch;
    file->is_binary = mr_input_starts_with(input, "Kaydara FBX Binary");
    file->bytes = mr_input_read_all(input, scratch);
    if (!file->is_binary)
        file->bytes = mr_decode_text(input->context, scratch, input->path, file->bytes);
    if (!file->bytes.bytes ||
        !(file->is_binary ? mr_fbx_parse_binary(file) : mr_fbx_parse_text(file)))
        return false;
    const mr_fbx_record *header = mr_fbx_child(&file->root, "FBXHeaderExtension");
    double stated = mr_fbx_number(file, mr_fbx_child(header, "FBXVersion"), 0);
    if (!file->is_binary)
        file->version = stated >= 1 && stated < 1e6 ? (int)stated
                        : file->version             ? file->version
                                                    : USUAL;
    if (!check_version(file))
        return false;
    /* Nothing else tells that text was cut between two of its top-level records. */
    bool has_objects = mr_fbx_child(&file->root, "Objects");
    return file->is_binary || (has_objects && mr_fbx_child(&file->root, "Connections")) ||
           mr_fbx_fault(file, (mr_location){1}, "the file has no %s, so it may be cut short",
                        has_objects ? "Connections" : "Objects");
}

static bool read_scene(mr_fbx *fbx)
{
    mr_import *import = fbx->import;
    mr_fbx_reader reader = {fbx, import, import->model};
    const char *stem = mr_path_stem(import->arena, import->model->path);
    import->picture_folder = stem ? mr_format(import->arena, "%s.fbm", stem) : NULL;
    reader.stack_count = mr_fbx_read_stacks(fbx, &reader.stacks);
    if (!mr_import_has_memory(import) || !mr_fbx_read_nodes(&reader))
        return false;
    mr_fbx_read_objects(&reader);
    mr_fbx_read_staging(&reader);
    mr_fbx_read_clips(&reader);
    mr_fbx_report_omissions(&reader);
    return true;
}

static bool read_fbx(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    mr_import import;
    if (!mr_begin_import(&import, input->context, model))
        return false;
    mr_fbx fbx = {{&import}, &import};
    return mr_finish_import(&import, parse(input, &fbx.file) && mr_fbx_read_document(&fbx) &&
                                         read_scene(&fbx));
}

const mr_codec mr_fbx_codec = {recognise, probe, read_fbx};
