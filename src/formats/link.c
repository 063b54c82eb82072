/* Finds the textures and lookup tables that materials and lights name, in this file or in others.
 */
#include "base/path.h"
#include "formats/load.h"
#include "io/find.h"
#include "io/wrappers.h"
#include "model/staging.h"

/* Textures, or table sets. */
typedef struct {
    marrow_context *context;
    marrow_model *model;
    mr_resource_kind kind;
    const char *extension, *usual_folder;
    const int *count;
    int indexed;     /* how many of the model's items are in `by_name` */
    mr_map by_name;  /* to the item */
    mr_map files;    /* to the file's only item, or to NO_SOLE_ITEM */
    mr_map given_up; /* names that have been searched for in vain */
} collection;

enum { NO_SOLE_ITEM = -2 };

static void index_name(collection *items, const char *name, int index)
{
    if (mr_map_get_name(&items->by_name, name) == MR_NONE)
        mr_map_put_name(items->model->arena, &items->by_name, name, index);
}

static void index_new_items(collection *items)
{
    for (; items->indexed < *items->count; items->indexed++) {
        if (items->kind == MR_TEXTURES) {
            index_name(items, items->model->textures[items->indexed].name, items->indexed);
        } else {
            index_name(items, items->model->table_sets[items->indexed].name, items->indexed);
            index_name(items, items->model->table_sets[items->indexed].alias, items->indexed);
        }
    }
}

static void read_file(collection *items, const char *path)
{
    mr_input input;
    if (!mr_input_open(&input, items->context, path))
        return;
    const os_identity identity = input.identity;
    const int first = items->model->texture_count;
    bool is_unwrapped = mr_unwrap(&input);
    const mr_codec *codec = is_unwrapped ? mr_recognise(&input) : NULL;
    if (codec && codec->read_named)
        codec->read_named(&input, items->model, items->kind);
    else if (is_unwrapped)
        mr_error(items->context, (mr_place){path, 0}, "unknown-format",
                 "the model names this file, but it is not NintendoWare XML (other programs use "
                 "%s too); export it for the 3DS",
                 items->extension);
    for (int at = first; at < items->model->texture_count; at++)
        items->model->textures[at].found_in = identity;
    mr_input_close(&input);
}

/* A file's only item answers to the name that it was first asked for by, whatever its own. */
static int load_file(collection *items, const char *path, const char *name)
{
    int sole = mr_map_get_name(&items->files, path);
    if (sole != MR_NONE)
        return sole;
    int first = *items->count;
    read_file(items, path);
    sole = *items->count == first + 1 ? first : NO_SOLE_ITEM;
    if (sole == first && items->kind == MR_TEXTURES)
        items->model->textures[sole].name = name;
    else if (sole == first)
        items->model->table_sets[sole].name = name;
    mr_map_put_name(items->model->arena, &items->files, path, sole);
    if (mr_arena_state(items->model->arena) == MR_MEMORY_FINE)
        index_new_items(items);
    return sole;
}

static int search_for(collection *items, const char *name, const char *file)
{
    const char *path = file ? mr_find_named_file(items->context, items->model->arena,
                                                 items->model->path, file, items->usual_folder)
                            : NULL;
    int sole = path ? load_file(items, path, name) : NO_SOLE_ITEM;
    if (sole != NO_SOLE_ITEM)
        index_name(items, name, sole);
    return mr_map_get_name(&items->by_name, name);
}

/* True the first time that a name is not found. */
static bool resolve(collection *items, mr_reference *reference)
{
    if (!reference->name) {
        if (reference->index < *items->count)
            return false;
        reference->name = mr_format(items->model->arena, "%d", reference->index);
    }
    reference->index =
        reference->name ? mr_map_get_name(&items->by_name, reference->name) : MR_NONE;
    if (!reference->name || reference->index != MR_NONE ||
        mr_map_get_name(&items->given_up, reference->name) != MR_NONE)
        return false;

    size_t errors_before = items->context->error_count;
    reference->index = search_for(items, reference->name, reference->file);
    if (reference->index == MR_NONE)
        reference->index =
            search_for(items, reference->name,
                       mr_format(items->model->arena, "%s%s", reference->name, items->extension));
    if (reference->index != MR_NONE)
        return false;
    mr_map_put_name(items->model->arena, &items->given_up, reference->name, 0);
    return items->context->error_count == errors_before;
}

static void warn_of_missing(const collection *items, const mr_reference *reference,
                            const char *code, const char *kind, const char *stand_in)
{
    mr_warn(items->context, mr_place_at(items->model, reference->location), code,
            "the %s \"%s\" was not found, so %s stands in; put %s%s beside the model, or add its "
            "folder as a search folder",
            kind, reference->name, stand_in,
            reference->file ? mr_path_name(reference->file) : reference->name,
            reference->file ? "" : items->extension);
}

static void link_lookup(collection *sets, mr_lookup *lookup)
{
    if (resolve(sets, &lookup->set))
        warn_of_missing(sets, &lookup->set, "missing-table", "lookup table set", "a plain curve");
    if (lookup->set.index == MR_NONE)
        return;
    const mr_table_set *set = &sets->model->table_sets[lookup->set.index];
    mr_suggestion nearest = {.word = lookup->table_name ? lookup->table_name : ""};
    for (int at = 0; at < set->table_count; at++) {
        if (mr_same(set->tables[at].name, nearest.word)) {
            lookup->table = at;
            return;
        }
    }
    for (int at = 0; at < set->table_count && !mr_is_flooded(sets->context, "missing-table"); at++)
        mr_suggest(&nearest, set->tables[at].name);
    mr_warn(sets->context, mr_place_at(sets->model, lookup->set.location), "missing-table",
            "the set \"%s\" has no table \"%s\", so a plain curve stands in; %s", set->name,
            nearest.word, mr_advise(&nearest, "correct the TableName").text);
}

static void report_lights_elsewhere(marrow_context *context, const marrow_model *model)
{
    const mr_scene_entries *list = &model->scenes->lists[MR_SCENE_LIGHTS];
    for (int at = 0; at < list->count; at++) {
        if (list->entries[at].name && list->entries[at].item == MR_NONE) {
            mr_warn(context, mr_place_at(model, model->scenes->extras.location), "missing-light",
                    "the scene's light \"%s\" is not in this file, so it does not shine; expect "
                    "the model to be lit differently in the game",
                    list->entries[at].name);
            return;
        }
    }
}

static void link_lights(collection *sets)
{
    marrow_model *model = sets->model;
    for (int at = 0; at < model->light_count; at++) {
        mr_file_light *own = &model->lights[at];
        for (int slot = 0; slot < MR_LIGHT_LOOKUPS; slot++)
            if (mr_arena_state(model->arena) == MR_MEMORY_FINE)
                link_lookup(sets, &own->lookups[slot]);
        own->light.distance_table = mr_lookup_table(model, &own->lookups[MR_DISTANCE_LOOKUP]);
        own->light.spot_table = mr_lookup_table(model, &own->lookups[MR_SPOT_LOOKUP]);
    }
    const mr_file_light *left_out = mr_gather_lights(model);
    if (left_out)
        mr_warn(sets->context, mr_place_at(model, left_out->extras.location), "missing-light",
                "light \"%s\" does not shine, since its set has %d of that kind already; switch "
                "another off",
                left_out->name, MR_MAX_LIGHTS);
    if (model->scene_count)
        report_lights_elsewhere(sets->context, model);
}

static void release(collection *items)
{
    mr_map_release(items->model->arena, &items->by_name);
    mr_map_release(items->model->arena, &items->files);
    mr_map_release(items->model->arena, &items->given_up);
}

void mr_link_materials(marrow_context *context, marrow_model *model)
{
    collection textures = {context, model, MR_TEXTURES, ".ctex", "Textures", &model->texture_count};
    collection sets = {context, model,          MR_TABLE_SETS,
                       ".clts", "LookupTables", &model->table_set_count};
    index_new_items(&textures);
    index_new_items(&sets);
    for (int at = 0; at < model->material_count; at++) {
        mr_material *material = &model->materials[at];
        for (int unit = 0; unit < material->mapper_count; unit++)
            if (mr_arena_state(model->arena) == MR_MEMORY_FINE &&
                resolve(&textures, &material->mappers[unit].texture))
                warn_of_missing(&textures, &material->mappers[unit].texture, "missing-texture",
                                "texture", "white");
        for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++)
            if (mr_arena_state(model->arena) == MR_MEMORY_FINE)
                link_lookup(&sets, &material->lighting.lookups[slot]);
    }
    link_lights(&sets);
    release(&textures);
    release(&sets);
}

static const char *missing_texture_of(const mr_clip *clip)
{
    for (int index = 0; index < clip->channel_count; index++) {
        const mr_clip_channel *channel = &clip->channels[index];
        for (int at = 0; channel->target.item != MR_NONE && at < channel->texture_count; at++)
            if (channel->textures[at].index == MR_NONE && *channel->textures[at].name)
                return channel->textures[at].name;
    }
    return NULL;
}

void mr_warn_of_clip_textures(marrow_context *context, const marrow_model *file,
                              const mr_clip *clips, int count)
{
    for (int at = 0; at < count; at++) {
        const char *name = missing_texture_of(&clips[at]);
        if (name)
            mr_warn(context, mr_model_place(file), "missing-texture",
                    "the texture \"%s\", which clip \"%s\" switches to, was not found, so white "
                    "stands in; put its file beside this one, or add its folder as a search folder",
                    name, clips[at].name);
    }
}
