#include "formats/import/import.h"

#include <stdarg.h>

#include "anim/sampling.h"
#include "base/path.h"
#include "mesh/flatten.h"
#include "model/check.h"

bool mr_begin_import(mr_import *import, marrow_context *context, marrow_model *model)
{
    mr_arena *arena = model->arena;
    *import = (mr_import){context,
                          model,
                          arena,
                          .bone_names = {arena},
                          .material_names = {arena},
                          .clip_names = {arena},
                          .default_material = MR_NONE,
                          .key_budget = MR_MOST_SAMPLES_PLAYED};
    const char *name = mr_path_stem(arena, model->path);
    mr_submodel *submodel = name ? mr_add_submodel(model, name) : NULL;
    if (!submodel)
        return false;
    submodel->bone_capacity = MR_USUAL_BONES;
    model->conventions = MR_MODELLING_CONVENTIONS;
    import->scratch = mr_scratch_of(arena);
    return import->scratch != NULL;
}

bool mr_import_is_sound(const mr_import *import)
{
    return import->context->status == MARROW_OK && mr_import_has_memory(import);
}

bool mr_finish_import(mr_import *import, bool is_whole)
{
    mr_arena_free(import->scratch);
    import->scratch = is_whole ? mr_scratch_of(import->arena) : NULL;
    if (import->scratch && mr_import_has_memory(import))
        mr_finish_materials(import);
    mr_arena_free(import->scratch);
    if (is_whole && mr_import_is_sound(import))
        mr_flatten(import->model);
    return is_whole && mr_import_has_memory(import);
}

const char *mr_import_name(mr_import *import, mr_location location, const char *text, size_t length)
{
    char *name = mr_alloc(import->arena, length + 1, 3), *end = name;
    bool is_mended = false;
    for (size_t at = 0; name && at < length && text[at];) {
        uint32_t character = 0;
        size_t size = (size_t)mr_decode_utf8(text + at, length - at, &character);
        end = size ? mempcpy(end, text + at, size) : stpcpy(end, "\xEF\xBF\xBD");
        is_mended |= size == 0;
        at += MR_MAX(size, 1);
    }
    if (is_mended)
        mr_warn(import->context, mr_import_place(import, location), "name-encoding",
                "the name \"%.200s\" is not UTF-8, so some of its characters are replaced; save "
                "the file as UTF-8, or give its true encoding",
                name);
    return name ? name : "";
}

void mr_import_leaves_out(mr_import *import, mr_location location, const char *advice,
                          const char *what, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, what);
    vsnprintf(text, sizeof text, what, arguments);
    va_end(arguments);
    mr_warn(import->context, mr_import_place(import, location), "unread-content",
            "%s is left out; %s", text, advice);
}
