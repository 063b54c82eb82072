/* Games keep textures and tables in CGFX files of their own, under any file name. */
#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/map.h"
#include "base/path.h"
#include "formats/cgfx/cgfx.h"
#include "formats/cgfx/reader.h"

enum { TEXTURES, TABLE_SETS, KINDS };
enum { WANTED, PRESENT };

typedef struct {
    marrow_context *context;
    marrow_model *model;
    mr_map names[KINDS];
    int missing;
} search;

static void want(search *state, int kind, const char *name)
{
    if (name && *name && mr_map_get_name(&state->names[kind], name) == MR_NONE) {
        mr_map_put_name(state->model->arena, &state->names[kind], name, WANTED);
        state->missing++;
    }
}

static void list_names(search *state)
{
    const marrow_model *model = state->model;
    for (int at = 0; at < model->texture_count; at++)
        mr_map_put_name(model->arena, &state->names[TEXTURES], model->textures[at].name, PRESENT);
    for (int at = 0; at < model->table_set_count; at++)
        mr_map_put_name(model->arena, &state->names[TABLE_SETS], model->table_sets[at].name,
                        PRESENT);
    for (int at = 0; at < model->material_count; at++) {
        for (int unit = 0; unit < model->materials[at].mapper_count; unit++)
            want(state, TEXTURES, model->materials[at].mappers[unit].texture.name);
        for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++)
            want(state, TABLE_SETS, model->materials[at].lighting.lookups[slot].set.name);
    }
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++)
        for (int channel = 0; channel < clip->channel_count; channel++)
            for (int at = 0; at < clip->channels[channel].texture_count; at++)
                want(state, TEXTURES, clip->channels[channel].textures[at].name);
}

/* Returns whether it had any that were wanted. */
static bool take_from(search *state, mr_record data, int kind)
{
    mr_cgfx *reader = data.reader;
    marrow_model *model = state->model;
    mr_records items =
        mr_cgfx_contents(data, kind == TEXTURES ? MR_SLOT_TEXTURES : MR_SLOT_TABLE_SETS);
    int before = state->missing;
    MR_EACH(at, items) {
        const char *name = mr_key_at(items, at);
        if (mr_map_get_name(&state->names[kind], name) != WANTED)
            continue;
        /* From here on its faults are the model's too. */
        reader->context = state->context;
        int textures = model->texture_count;
        (kind == TEXTURES ? mr_cgfx_read_texture : mr_cgfx_read_table_set)(mr_record_at(items, at),
                                                                           name);
        if (model->texture_count > textures)
            model->textures[textures].extras.file = reader->path;
        mr_map_put_name(model->arena, &state->names[kind], name, PRESENT);
        state->missing--;
    }
    return state->missing < before;
}

/* False after a fault. */
static bool try_file(search *state, const char *name)
{
    marrow_model *model = state->model;
    const char *path =
        mr_find_named_file(state->context, model->arena, model->path, name, "Textures");
    mr_input input;
    if (!path || access(path, R_OK) != 0 || !mr_input_open(&input, state->context, path))
        return true;
    mr_cgfx reader = {NULL, model, path};
    if (mr_cgfx_recognise(&input)) {
        mr_record data = mr_cgfx_open(&reader, &input, NULL);
        bool is_used = take_from(state, data, TEXTURES);
        if (!take_from(state, data, TABLE_SETS) && !is_used)
            mr_release_bytes(model->arena, reader.file);
    }
    mr_input_close(&input);
    return !reader.context || !reader.failed;
}

static int may_hold_textures(const struct dirent *entry)
{
    const char *extension = mr_path_extension(entry->d_name);
    return mr_same_ignoring_case(extension, ".bctex") ||
           mr_same_ignoring_case(extension, ".bclts") || mr_same_ignoring_case(extension, ".bcres");
}

static int by_bytes(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

static bool try_folder(search *state, const char *folder)
{
    struct dirent **entries = NULL;
    bool is_sound = true;
    int count =
        folder && state->missing ? scandir(folder, &entries, may_hold_textures, by_bytes) : 0;
    for (int at = 0; at < count; at++) {
        is_sound = is_sound && (!state->missing || try_file(state, entries[at]->d_name));
        free(entries[at]);
    }
    free((void *)entries);
    return is_sound;
}

bool mr_cgfx_search(marrow_context *context, marrow_model *model)
{
    search state = {context, model};
    list_names(&state);
    const char *stem = state.missing ? mr_path_stem(model->arena, model->path) : NULL;
    const char *likeliest = stem ? mr_format(model->arena, "%s.bctex", stem) : NULL;
    bool is_sound = !likeliest || (try_file(&state, likeliest) &&
                                   try_folder(&state, mr_path_folder(model->arena, model->path)));
    for (int at = 0; is_sound && at < context->search_folder_count; at++)
        is_sound = try_folder(&state, context->search_folders[at]);
    for (int kind = 0; kind < KINDS; kind++)
        mr_map_release(model->arena, &state.names[kind]);
    return is_sound;
}
