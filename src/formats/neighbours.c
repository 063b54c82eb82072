/* Games keep textures and tables in files of their own, under any file name. */
#include "base/path.h"
#include "formats/load.h"
#include "io/find.h"
#include "io/guard.h"
#include "io/wrappers.h"

typedef struct {
    marrow_context *context;
    marrow_model *model;
    const mr_codec *codec;
    mr_wants wants;
    bool failed;
} search;

static void want(search *state, mr_resource_kind kind, const char *name)
{
    mr_map *names = &state->wants.names[kind];
    if (name && *name && mr_map_get_name(names, name) == MR_NONE)
        state->wants.missing += mr_map_put_name(state->model->arena, names, name, true);
}

static void list_names(search *state)
{
    const marrow_model *model = state->model;
    for (int at = 0; at < model->texture_count; at++)
        mr_map_put_name(model->arena, &state->wants.names[MR_TEXTURES], model->textures[at].name,
                        false);
    for (int at = 0; at < model->table_set_count; at++)
        mr_map_put_name(model->arena, &state->wants.names[MR_TABLE_SETS],
                        model->table_sets[at].name, false);
    for (int at = 0; at < model->material_count; at++) {
        for (int unit = 0; unit < model->materials[at].mapper_count; unit++)
            want(state, MR_TEXTURES, model->materials[at].mappers[unit].texture.name);
        for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++)
            want(state, MR_TABLE_SETS, model->materials[at].lighting.lookups[slot].set.name);
    }
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++)
        for (int channel = 0; channel < clip->channel_count; channel++)
            for (int at = 0; at < clip->channels[channel].texture_count; at++)
                want(state, MR_TEXTURES, clip->channels[channel].textures[at].name);
}

/* A file that cannot be opened may be nothing to do with the model, so its faults go unsaid. */
static void try_file(search *state, const char *name)
{
    marrow_model *model = state->model;
    const char *path =
        mr_find_named_file(state->context, model->arena, model->path, name, "Textures");
    marrow_context *quiet = path ? mr_context_new_apart(state->context) : NULL;
    mr_input input;
    if (quiet && mr_input_open(&input, quiet, path)) {
        mr_note_input(state->context, path, input.facts);
        const os_identity identity = input.facts.identity;
        const int first = model->texture_count;
        if (mr_unwrap(&input) && mr_recognise(&input) == state->codec) {
            input.context = state->context;
            state->failed = !state->codec->read_neighbour(&input, model, &state->wants);
        }
        for (int at = first; at < model->texture_count; at++)
            model->textures[at].found_in = identity;
        mr_input_close(&input);
    }
    if (path && (!quiet || quiet->status == MARROW_NO_MEMORY))
        mr_arena_fail(model->arena, MR_MEMORY_EXHAUSTED);
    marrow_context_free(quiet);
}

static bool try_neighbour(void *user, const char *name)
{
    search *state = user;
    const mr_file_format *format = mr_format_with_extension(mr_path_extension(name));
    bool goes_on = state->wants.missing && !state->failed;
    if (goes_on && format && format->codec == state->codec &&
        format->usually_holds & (MARROW_HOLDS_TEXTURES | MARROW_HOLDS_TABLES))
        try_file(state, name);
    return goes_on;
}

/* The likeliest has the model's own name, and an extension that is for textures alone. */
static void try_namesakes(search *state)
{
    mr_arena *arena = state->model->arena;
    const char *stem = mr_path_stem(arena, state->model->path);
    const marrow_format *shown = NULL;
    for (size_t at = 0; stem && (shown = marrow_format_at(at)); at++) {
        bool is_for_textures =
            mr_format_with_extension(shown->extension)->usually_holds == MARROW_HOLDS_TEXTURES;
        const char *name =
            is_for_textures ? mr_format(arena, "%s%s", stem, shown->extension) : NULL;
        if (name)
            try_neighbour(state, name);
    }
}

bool mr_search_neighbours(marrow_context *context, marrow_model *model, const mr_codec *codec)
{
    search state = {context, model, codec};
    list_names(&state);
    if (state.wants.missing)
        try_namesakes(&state);
    if (state.wants.missing)
        mr_list_neighbours(context, model->arena, model->path, try_neighbour, &state);
    for (int kind = 0; kind < MR_RESOURCE_KINDS; kind++)
        mr_map_release(model->arena, &state.wants.names[kind]);
    return !state.failed;
}
