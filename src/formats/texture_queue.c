#include "formats/texture_queue.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/pool.h"
#include "base/sort.h"
#include "base/text.h"
#include "formats/pictures.h"
#include "image/picture.h"
#include "io/find.h"
#include "io/guard.h"
#include "os/outer_file.h"

struct mr_queued_picture {
    mr_place place;
    mr_picture_source source;
    const char *path;
    int texture;
    mr_decoding *decoding;
};

struct mr_queued_band {
    mr_decoding *decoding;
    int band;
    size_t file_size;
};

typedef struct mr_queued_picture queued_picture;

const char *mr_find_picture(const mr_texture_queue *queue, const mr_picture_source *source)
{
    const char *referrers[] = {source->referrer, queue->model->path},
               *folders[] = {queue->picture_folder, "textures"}, *path = NULL;
    for (int at = 0; at < 4 && !path && source->name; at++)
        if (referrers[at / 2] && folders[at % 2])
            path = mr_find_named_file(queue->context, queue->model->arena, referrers[at / 2],
                                      source->name, folders[at % 2]);
    return path;
}

/* Another file may yet serve, so a failure goes unsaid. Either way, no output will replace it. */
static mr_bytes read_quietly(const mr_texture_queue *queue, const char *path, os_identity *identity)
{
    marrow_context *quiet = mr_context_new_apart(queue->context);
    mr_bytes file = {0};
    mr_input input;
    if (quiet && mr_input_open(&input, quiet, path)) {
        file = mr_input_read_all(&input, queue->model->arena);
        *identity = input.identity;
        mr_input_close(&input);
    }
    os_facts facts =
        queue->context->callbacks.read ? (os_facts){0} : os_look_at_outer_file(path, NULL);
    if (!quiet || quiet->status == MARROW_NO_MEMORY ||
        mr_arena_state(quiet->arena) != MR_MEMORY_FINE ||
        !mr_note_input(queue->context, path, facts))
        mr_arena_fail(queue->model->arena, MR_MEMORY_EXHAUSTED);
    marrow_context_free(quiet);
    return file;
}

/* A file that fails leaves nothing behind in the model's memory. */
static bool try_stand_in(const mr_texture_queue *queue, const char *path, mr_texture *texture,
                         mr_picture_remarks *remarks)
{
    mr_arena *arena = queue->model->arena;
    os_identity identity = {0};
    mr_bytes file = read_quietly(queue, path, &identity);
    if (!file.bytes)
        return false;
    mr_arena *draft = mr_draft_of(arena);
    int bands = 0;
    mr_decoding *whole = draft ? mr_begin_decoding(draft, file, (mr_picture_use){0}, &bands) : NULL;
    if (bands)
        mr_decode_band(whole, 0);
    if (!mr_finish_decoding(whole, texture, remarks)) {
        mr_keep_draft(arena, draft);
        texture->found_in = identity;
        return true;
    }
    mr_pass_on_failure(draft, arena);
    mr_arena_free(draft);
    mr_release_bytes(arena, file);
    return false;
}

/* Those that lose nothing come first, after the file that an embedded picture was made from. */
static const char *const endings[] = {"",     ".png",  ".tga", ".bmp",  ".psd",
                                      ".dds", ".webp", ".jpg", ".jpeg", ".gif"};

static char *in_lower_case(char *name)
{
    for (char *at = name; at && *at; at++)
        *at = mr_lower(*at);
    return name;
}

static bool note_nearby(void *user, const char *name)
{
    mr_texture_queue *queue = user;
    bool may_serve = false;
    for (int at = 1; at < MR_COUNT(endings); at++)
        may_serve |= mr_same_ignoring_case(mr_path_extension(name), endings[at]);
    if (!may_serve)
        return true;
    char *kept = in_lower_case(mr_copy_string(queue->model->arena, name));
    return kept && mr_map_put_name(queue->model->arena, &queue->nearby_names, kept, true);
}

/* A search that fails reads whole folders, so each is read once for all the endings and pictures.
 */
static bool may_be_nearby(mr_texture_queue *queue, const mr_picture_source *source)
{
    mr_arena *arena = queue->model->arena;
    if (queue->context->callbacks.read) /* such a store need not list its files */
        return true;
    const char *name = mr_path_name(source->name);
    const char *folder = mr_copy_text(arena, source->name, (size_t)(name - source->name));
    const char *key =
        folder ? mr_format(arena, "%s\n%s", source->referrer ? source->referrer : "", folder)
               : NULL;
    const char *wanted = in_lower_case(mr_copy_string(arena, name));
    if (!key || !wanted)
        return false;
    if (mr_map_get_name(&queue->listed_folders, key) == MR_NONE) {
        const char *referrers[] = {source->referrer, queue->model->path},
                   *folders[] = {queue->picture_folder, "textures"};
        for (int at = 0; at < 4; at++)
            if (referrers[at / 2] && folders[at % 2])
                mr_list_places(queue->context, arena, referrers[at / 2], folder, folders[at % 2],
                               note_nearby, queue);
        mr_map_put_name(arena, &queue->listed_folders, key, true);
    }
    return mr_map_get_name(&queue->nearby_names, wanted) != MR_NONE;
}

/* People convert a model's pictures and leave the model as it is. `fault` is NULL for a picture
 * that was not found. */
static bool find_stand_in(mr_texture_queue *queue, const queued_picture *picture, const char *fault,
                          mr_texture *texture)
{
    mr_arena *arena = queue->model->arena;
    const char *named = picture->source.name;
    bool is_embedded = !picture->path && picture->source.content.size;
    for (int at = !is_embedded; named && at < MR_COUNT(endings); at++) {
        const char *own_ending = mr_path_extension(named);
        if (at && mr_same_ignoring_case(own_ending, endings[at]))
            continue;
        char *name = mr_format(arena, "%.*s%s", (int)(own_ending - named), named,
                               at ? endings[at] : own_ending);
        mr_picture_source other = {name, picture->source.referrer};
        const char *path =
            name && (!at || may_be_nearby(queue, &other)) ? mr_find_picture(queue, &other) : NULL;
        mr_release(arena, name);
        mr_picture_remarks remarks = {0};
        if (path && try_stand_in(queue, path, texture, &remarks)) {
            mr_note(queue->context, picture->place, "substitute-texture",
                    "the %stexture \"%.200s\" %s%s%s, so \"%.200s\" serves in its place",
                    is_embedded ? "embedded " : "", named,
                    fault ? "cannot be read (" : "was not found", fault ? fault : "",
                    fault ? ")" : "", path);
            mr_report_picture_remarks(queue->context, picture->place, mr_path_name(path), &remarks);
            return true;
        }
    }
    return false;
}

static int add_texture(mr_texture_queue *queue, mr_texture texture)
{
    marrow_model *model = queue->model;
    if (!MR_APPEND(model->arena, model->textures, model->texture_count))
        return MR_NONE;
    queue->names.arena = model->arena;
    texture.name = mr_unique_name(&queue->names, texture.name);
    model->textures[model->texture_count - 1] = texture;
    return model->texture_count - 1;
}

/* For a picture that is not found, cannot be opened, or is of a kind that is not read. */
static int do_without(mr_texture_queue *queue, const queued_picture *picture, const char *name,
                      mr_bytes file)
{
    const char *fault = file.bytes      ? mr_refuse_picture(file)
                        : picture->path ? "it does not open"
                                        : NULL;
    const char *color = queue->black_stands_in ? "black" : "white";
    mr_texture texture = {name};
    if (find_stand_in(queue, picture, fault, &texture))
        return add_texture(queue, texture);
    if (file.bytes)
        mr_warn(queue->context, picture->place, "missing-texture",
                "the texture \"%s\" cannot be read, so %s stands in: %s; save it as a PNG", name,
                color, fault);
    else if (picture->path) /* this time the failure is reported */
        mr_read_file(queue->context, queue->model->arena, picture->path);
    else
        mr_warn(queue->context, picture->place, "missing-texture",
                "the texture \"%.200s\" was not found, so %s stands in; put it beside the "
                "model, or add its folder as a search folder",
                picture->source.name ? picture->source.name : name, color);
    return MR_NONE;
}

int mr_queue_texture(mr_texture_queue *queue, mr_place place, const char *name,
                     const mr_picture_source *source, const char *path)
{
    mr_arena *arena = queue->model->arena;
    place.pointer = place.pointer ? mr_copy_string(arena, place.pointer) : NULL;
    queued_picture picture = {place, *source, path};
    os_identity identity = {0};
    mr_bytes file = path                                    ? read_quietly(queue, path, &identity)
                    : source->content.size || !source->name ? source->content
                                                            : (mr_bytes){0};
    if (!file.bytes || mr_refuse_picture(file))
        return do_without(queue, &picture, name, file);
    if (!mr_ready_decoder(queue->context, file) ||
        !MR_RESERVE(arena, queue->pictures, queue->picture_count + 1))
        return MR_NONE;
    picture.texture = add_texture(queue, (mr_texture){name, .file = file, .found_in = identity});
    if (picture.texture != MR_NONE)
        queue->pictures[queue->picture_count++] = picture;
    return picture.texture;
}

static void decode_band(void *bands, int job, int worker)
{
    (void)worker;
    const struct mr_queued_band *own = (struct mr_queued_band *)bands + job;
    mr_decode_band(own->decoding, own->band);
}

/* So that the threads end together. */
static int largest_first(const void *a, const void *b)
{
    const struct mr_queued_band *first = a, *second = b;
    return (first->file_size < second->file_size) - (first->file_size > second->file_size);
}

/* The renderer makes a texture's levels again for any use that they do not suit. */
static void foresee_uses(const marrow_model *model, mr_picture_use *uses)
{
    for (int at = 0; at < model->material_count; at++) {
        const mr_pbr *pbr = model->materials[at].pbr;
        for (mr_map_role role = MR_DRAWN_MAPS; pbr && role-- > 0;) {
            int texture = pbr->maps[role].mapper.texture.index;
            if (!pbr->maps[role].present || texture == MR_NONE)
                continue;
            uses[texture].averaging = mr_averaging_for(pbr, role);
            for (int axis = 0; axis < 2; axis++)
                uses[texture].clamps[axis] = pbr->maps[role].mapper.wrap[axis] != MR_WRAP_REPEAT;
        }
    }
}

static size_t size_of_picture(const mr_texture_queue *queue, int at)
{
    return queue->model->textures[queue->pictures[at].texture].file.size;
}

/* The smallest pictures come last, and share the threads that would have nothing left to do. With
 * many pictures that wait is a small part of the whole. */
static int threads_for(const mr_texture_queue *queue, int picture)
{
    const int threads = mr_pool_size(queue->pool), last_round = queue->picture_count % threads;
    if (queue->picture_count > 4 * threads)
        return 1;
    int smaller = 0;
    for (int at = 0; at < queue->picture_count; at++)
        smaller += size_of_picture(queue, at) < size_of_picture(queue, picture);
    return smaller < last_round ? threads / last_round : 1;
}

void mr_start_decoding_textures(mr_texture_queue *queue)
{
    mr_arena *arena = queue->model->arena;
    mr_picture_use *uses =
        queue->picture_count ? MR_NEW(arena, mr_picture_use, queue->model->texture_count) : NULL;
    if (!uses)
        return;
    foresee_uses(queue->model, uses);
    queue->pool = mr_pool_new(queue->context->threads);
    for (int at = 0; queue->pool && at < queue->picture_count; at++) {
        queued_picture *picture = &queue->pictures[at];
        int bands = 0;
        const mr_texture *texture = &queue->model->textures[picture->texture];
        mr_picture_use use = uses[picture->texture];
        use.samplers = mr_pool_size(queue->pool);
        use.threads = threads_for(queue, at);
        picture->decoding = mr_begin_decoding(arena, texture->file, use, &bands);
        for (int band = 0; band < bands && MR_APPEND(arena, queue->bands, queue->band_count);
             band++)
            queue->bands[queue->band_count - 1] =
                (struct mr_queued_band){picture->decoding, band, texture->file.size};
    }
    mr_release(arena, uses);
    if (queue->band_count)
        mr_sort(queue->bands, (size_t)queue->band_count, sizeof *queue->bands, largest_first);
    if (queue->pool)
        mr_pool_start(queue->pool, queue->band_count, decode_band, queue->bands);
    else
        mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
}

void mr_finish_decoding_textures(mr_texture_queue *queue)
{
    static const uint8_t black[MR_TEXEL_TILE * MR_TEXEL_TILE];
    if (!queue->pool)
        return;
    mr_pool_finish(queue->pool);
    mr_pool_free(queue->pool);
    for (int at = 0; at < queue->picture_count; at++) {
        const queued_picture *picture = &queue->pictures[at];
        mr_texture *texture = &queue->model->textures[picture->texture];
        mr_picture_remarks remarks = {0};
        const char *fault = mr_finish_decoding(picture->decoding, texture, &remarks);
        mr_report_picture_remarks(queue->context, picture->place, texture->name, &remarks);
        if (!fault || find_stand_in(queue, picture, fault, texture))
            continue;
        mr_error(queue->context, picture->place, "bad-image",
                 "the texture \"%s\" cannot be read: %s; save it again", texture->name, fault);
        /* Validating goes on past a fault, so something must stand in. */
        *texture = (mr_texture){texture->name,   MR_TEXEL_TILE,  MR_TEXEL_TILE, 1,
                                .format = MR_L8, .texels = black};
    }
}
