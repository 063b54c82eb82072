/* Games keep textures and tables in files of their own, under any file name. */
#include "base/path.h"
#include "formats/lenders.h"
#include "formats/load.h"
#include "io/find.h"
#include "io/guard.h"
#include "io/mount.h"
#include "io/wrappers.h"
#include "model/staging.h"

typedef struct {
    mr_vicinity around;
    mr_wants wants;
    const char **wanted; /* as they are listed */
    int wanted_count;
    bool failed;
} search;

/* What is said of a file that has lent something. */
typedef enum { SAY_NOTHING, SAY_WHERE, SAY_RIVAL, SAY_ANOTHERS } remark;

static void want(search *state, mr_resource_kind kind, const char *name)
{
    mr_arena *scratch = state->around.scratch;
    mr_map *names = &state->wants.names[kind];
    if (!name || !*name || mr_map_get_name(names, name) != MR_NONE)
        return;
    const char *listed = mr_format(scratch, "%c%s", mr_letter_for(kind), name);
    if (!listed || !mr_map_put_name(state->around.model->arena, names, name, true) ||
        !MR_APPEND(scratch, state->wanted, state->wanted_count))
        return;
    state->wanted[state->wanted_count - 1] = listed;
    state->wants.missing++;
}

static void list_names(search *state)
{
    const marrow_model *model = state->around.model;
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
    for (int at = 0; at < model->light_count; at++)
        for (int slot = 0; slot < MR_LIGHT_LOOKUPS; slot++)
            want(state, MR_TABLE_SETS, model->lights[at].lookups[slot].set.name);
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++)
        for (int channel = 0; channel < clip->channel_count; channel++)
            for (int at = 0; at < clip->channels[channel].texture_count; at++)
                want(state, MR_TEXTURES, clip->channels[channel].textures[at].name);
}

static bool goes_on(const search *state)
{
    return state->wants.missing && !state->failed &&
           mr_arena_state(state->around.model->arena) == MR_MEMORY_FINE;
}

static bool is_missing(const search *state, const char *listed)
{
    return mr_map_get_name(&state->wants.names[mr_kind_listed(listed)], listed + 1) == true;
}

static void say_where(const search *state, const char *path, int textures, int sets, remark said)
{
    marrow_context *context = state->around.context;
    const marrow_model *model = state->around.model;
    mr_advice names = {""};
    for (int at = textures; at < model->texture_count; at++)
        mr_add_to_list(&names, model->textures[at].name);
    for (int at = sets; at < model->table_set_count; at++)
        mr_add_to_list(&names, model->table_sets[at].name);
    if (said == SAY_NOTHING || !*names.text)
        return;
    if (said == SAY_WHERE)
        mr_note(context, mr_model_place(model), "borrowed", "these come from %s: %s", path,
                names.text);
    else
        mr_warn(context, mr_model_place(model), "doubtful-neighbour",
                "%s %s, but these come from it: %s; if that is wrong, add the folder of the right "
                "ones as a search folder",
                path,
                said == SAY_RIVAL ? "is not the only file nearby with such names"
                                  : "seems to go with another model",
                names.text);
}

/* A file that cannot be opened may be nothing to do with the model, so its faults go unsaid. */
static void take_from(search *state, const char *lender, remark said)
{
    marrow_context *context = state->around.context;
    marrow_model *model = state->around.model;
    const mr_codec *codec = state->around.codec;
    const char *path = mr_copy_string(model->arena, lender);
    marrow_context *quiet = path ? mr_context_new_apart(context) : NULL;
    mr_input input;
    if (quiet && mr_input_open(&input, quiet, path)) {
        mr_note_input(context, path, input.facts);
        const os_identity identity = input.identity;
        const int textures = model->texture_count, sets = model->table_set_count;
        if (mr_unwrap(&input) && mr_recognise(&input) == codec) {
            input.context = context;
            state->failed = !codec->read_neighbour(&input, model, &state->wants);
        }
        for (int at = textures; at < model->texture_count; at++) {
            model->textures[at].found_in = identity;
            model->textures[at].lender = path;
        }
        for (int at = sets; at < model->table_set_count; at++)
            model->table_sets[at].lender = path;
        say_where(state, path, textures, sets, said);
        mr_input_close(&input);
    }
    if (path && (!quiet || quiet->status == MARROW_NO_MEMORY || mr_ran_out_of_memory(quiet)))
        mr_arena_fail(model->arena, MR_MEMORY_EXHAUSTED);
    marrow_context_free(quiet);
}

/* The likeliest has the model's own name, and an extension that is for textures alone. */
static void try_usual_names(search *state)
{
    const mr_vicinity *around = &state->around;
    const char *stem = mr_path_stem(around->scratch, around->model->path);
    const marrow_format *shown = NULL;
    for (size_t at = 0; stem && goes_on(state) && (shown = marrow_format_at(at)); at++) {
        const mr_file_format *format = mr_format_with_extension(shown->extension);
        const char *name = format->codec == around->codec &&
                                   format->usually_holds == MARROW_HOLDS_TEXTURES
                               ? mr_format(around->scratch, "%s%s", stem, shown->extension)
                               : NULL,
                   *path = name ? mr_find_named_file(around->context, around->scratch,
                                                     around->model->path, name, "Textures")
                                : NULL;
        if (path)
            take_from(state, path, around->is_loose ? SAY_NOTHING : SAY_WHERE);
    }
}

/* Of the missing names, those that several of the lenders from `first` on have, with a standing
 * from `least` on. */
static mr_map find_rivalries(const search *state, int first, mr_standing least)
{
    const mr_vicinity *around = &state->around;
    mr_map is_contested = {0};
    for (int at = first; at < around->lender_count && goes_on(state); at++)
        MR_EACH_LISTED(name, around->lenders[at].offer->listed)
            if (around->lenders[at].standing >= least && is_missing(state, name))
                mr_map_put_name(around->scratch, &is_contested, name,
                                mr_map_get_name(&is_contested, name) != MR_NONE);
    return is_contested;
}

/* Another model's file is taken only if no other could be meant. */
static void try_lenders(search *state, int first, bool guesses)
{
    const mr_vicinity *around = &state->around;
    const mr_map is_contested = find_rivalries(state, first, MR_SHARED);
    for (int at = first; at < around->lender_count && goes_on(state); at++) {
        const mr_lender lender = around->lenders[at];
        bool has_any = false, has_rival = false;
        MR_EACH_LISTED(name, lender.offer->listed) {
            has_any |= is_missing(state, name);
            has_rival |= is_missing(state, name) && mr_map_get_name(&is_contested, name) == true;
        }
        const remark said = lender.standing == MR_ANOTHERS               ? SAY_ANOTHERS
                            : lender.standing != MR_ITS_OWN && has_rival ? SAY_RIVAL
                                                                         : SAY_WHERE;
        if (has_any && (said == SAY_WHERE || guesses) && !(said == SAY_ANOTHERS && has_rival))
            take_from(state, lender.offer->path, said);
    }
}

/* Goes through all of a folder, in byte order. */
static void try_folder(search *state, mr_nearby *folder, mr_choice_of_files choice, bool doubts)
{
    mr_vicinity *around = &state->around;
    for (int after = -1; folder && goes_on(state);) {
        mr_first_offer next = {0};
        for (int at = 0; at < state->wanted_count; at++) {
            const mr_first_offer found =
                is_missing(state, state->wanted[at])
                    ? mr_find_offer(around->context, folder, choice, state->wanted[at], doubts)
                    : (mr_first_offer){0};
            if (found.offer && found.offer == next.offer)
                next.has_rival |= found.has_rival;
            else if (found.offer && found.order > after &&
                     (!next.offer || found.order < next.order))
                next = found;
        }
        if (!next.offer)
            return;
        after = next.order;
        take_from(state, next.offer->path,
                  !doubts          ? (around->is_loose ? SAY_NOTHING : SAY_WHERE)
                  : next.has_rival ? SAY_RIVAL
                  : next.offer->holds & MARROW_HOLDS_MODELS ||
                          mr_is_named_after_another(around, next.offer->path)
                      ? SAY_ANOTHERS
                      : SAY_WHERE);
    }
}

static void try_search_folders(search *state, mr_choice_of_files choice)
{
    const marrow_context *context = state->around.context;
    for (int at = 0; at < context->search_folder_count && goes_on(state); at++)
        try_folder(state, mr_hold_folder(&state->around, context->search_folders[at]), choice,
                   false);
}

/* Tries each folder or archive in that one whose name begins as one of textures or tables does. */
static void try_folders_of_textures(search *state, mr_nearby *outer)
{
    static const char *const beginnings[] = {"textures", "texture", "tex", "lookuptables", "lut"};
    enum { MOST_ALIKE = 4 };
    mr_vicinity *around = &state->around;
    for (int kind = 0; kind < MR_COUNT(beginnings); kind++) {
        const int first = mr_nearby_place(outer, beginnings[kind]),
                  end = MR_MIN(first + MOST_ALIKE, mr_nearby_count(outer));
        for (int at = first; at < end && goes_on(state); at++) {
            const char *name = mr_nearby_name(outer, at);
            if (os_compare_beginnings(name, beginnings[kind], strlen(beginnings[kind])) != 0)
                break;
            const char *path = mr_nearby_path(outer, around->scratch, name);
            const bool is_link =
                path && !around->context->callbacks.read && os_look_at_name(path).kind == OS_LINK;
            mr_nearby *folder = is_link ? NULL : mr_hold_folder(around, path);
            const int known = around->lender_count;
            if (folder)
                mr_gather_namesakes(around, folder);
            try_lenders(state, known, false);
            try_folder(state, folder, MR_BY_CONTENT, true);
        }
    }
}

/* Such a folder may lie higher in the model's archive, or on the disk beside one of models. */
static bool looks_higher(const mr_vicinity *around, int level)
{
    const char *kind = mr_nearby_kind(around->levels[level].folder),
               *name = mr_path_name(around->levels[level].path);
    return *kind ? mr_same(kind, "folder")
                 : level == 0 && (mr_same_ignoring_case(name, "Models") ||
                                  mr_same_ignoring_case(name, "Model"));
}

static void seek(search *state)
{
    mr_vicinity *around = &state->around;
    try_usual_names(state);
    /* A loose file's neighbours go first by their extensions, and in the order of their names. */
    if (around->is_loose && goes_on(state)) {
        try_folder(state, mr_folder_at(around, 0), MR_BY_EXTENSION, false);
        try_search_folders(state, MR_BY_EXTENSION);
    }
    if (goes_on(state)) {
        mr_gather_lenders(around);
        try_lenders(state, 0, false);
    }
    for (int level = 0; goes_on(state) && mr_folder_at(around, level); level++) {
        try_folders_of_textures(state, around->levels[level].folder);
        if (!looks_higher(around, level))
            break;
    }
    try_search_folders(state, MR_BY_CONTENT);
    /* Only now are there guesses, so that a search folder can put them right. */
    try_lenders(state, 0, true);
    if (around->is_loose || !goes_on(state))
        return;
    const int known = around->lender_count;
    mr_gather_strangers(around);
    try_lenders(state, known, true);
    try_folder(state, mr_folder_at(around, 0), MR_BY_EXTENSION, true);
}

bool mr_search_neighbours(marrow_context *context, marrow_model *model, const mr_codec *codec)
{
    search state = {0};
    if (mr_enter_vicinity(&state.around, context, model, codec)) {
        /* These come first, since they may name textures too. */
        if (!state.around.is_loose && model->submodel_count && !model->banner)
            mr_borrow_nearby_clips(&state.around);
        list_names(&state);
        seek(&state);
    }
    mr_leave_vicinity(&state.around);
    for (int kind = 0; kind < MR_RESOURCE_KINDS; kind++)
        mr_map_release(model->arena, &state.wants.names[kind]);
    return !state.failed;
}
