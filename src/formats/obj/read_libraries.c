/* Finds the material libraries that an OBJ names, and keeps the list of materials. */
#include "base/path.h"
#include "formats/obj/reader.h"
#include "io/find.h"

int mr_obj_material_named(mr_obj_reader *reader, mr_word name, int line)
{
    mr_import *import = &reader->import;
    name = name.length ? name : (mr_word){"DefaultMaterial", strlen("DefaultMaterial")};
    int index = mr_map_get(&reader->materials_by_name, name.text, name.length);
    if (index != MR_NONE)
        return index;
    index = reader->material_count;
    const char *key = mr_copy_text(import->scratch, name.text, name.length);
    if (!key || !MR_APPEND(import->scratch, reader->materials, reader->material_count))
        return MR_NONE;
    reader->materials[index] = (mr_obj_material){
        mr_import_name(import, (mr_location){line}, name.text, name.length), .line = line};
    return mr_map_put_name(import->scratch, &reader->materials_by_name, key, index) ? index
                                                                                    : MR_NONE;
}

/* Returns whether it was found. */
static bool read_library(mr_obj_reader *reader, const char *name)
{
    mr_import *import = &reader->import;
    const char *path =
        mr_find_named_file(import->context, import->arena, import->model->path, name, "");
    if (!path || mr_map_get_name(&reader->libraries, path) == true)
        return path != NULL;
    const char *folder = mr_copy_text(import->scratch, name, (size_t)(mr_path_name(name) - name));
    mr_input input;
    if (!folder || !mr_map_put_name(import->scratch, &reader->libraries, path, true) ||
        !mr_input_open(&input, import->context, path))
        return true;
    mr_lines lines = {import, &input, "#", true};
    import->file = path;
    if (mr_decode_lines(&lines))
        mr_obj_read_mtl(reader, &lines, folder);
    reader->lacks_library |= !mr_end_lines(&lines);
    import->file = NULL;
    mr_input_close(&input);
    return true;
}

/* A model that is renamed with its library still holds the old name. */
static void read_or_replace_library(mr_obj_reader *reader, mr_word written)
{
    mr_import *import = &reader->import;
    const char *name = mr_copy_text(import->scratch, written.text, written.length);
    if (!name || mr_map_get_name(&reader->libraries, name) == false || read_library(reader, name))
        return;
    mr_map_put_name(import->scratch, &reader->libraries, name, false);
    const char *namesake = mr_format(import->scratch, "%s.mtl", mr_model_name(import->model));
    bool is_replaced = namesake && read_library(reader, namesake);
    reader->lacks_library |= !is_replaced;
    mr_warn(import->context, mr_line_place(&reader->lines), "missing-library",
            "the material library \"%.200s\" was not found, so %.200s stands in; put it beside the "
            "model, or add its folder as a search folder",
            mr_path_name(name), is_replaced ? namesake : "plain grey");
}

static bool ends_as_library(const char *first, const char *end)
{
    return end - first >= 4 && mr_word_is((mr_word){end - 4, 4}, ".mtl");
}

/* Spaces part several names, but people leave them in one too. So a name runs to its ".mtl". */
void mr_obj_read_libraries(mr_obj_reader *reader)
{
    mr_lines *lines = &reader->lines;
    while (mr_has_word(lines) && mr_import_has_memory(&reader->import)) {
        const char *first = lines->at, *quote = *first == '"' ? strchr(first + 1, '"') : NULL;
        mr_word name = {first + 1, quote ? (size_t)(quote - first - 1) : 0};
        while (!quote && *lines->at && !ends_as_library(first, lines->at)) {
            lines->at += strspn(lines->at, " \t");
            lines->at += strcspn(lines->at, " \t");
        }
        if (quote) {
            lines->at = quote + 1;
        } else if (ends_as_library(first, lines->at)) {
            name = (mr_word){first, (size_t)(lines->at - first)};
        } else {
            lines->at = first;
            name = mr_take_name(lines);
        }
        read_or_replace_library(reader, name);
    }
}
