#include "formats/nearby.h"

#include "base/sort.h"
#include "formats/contents/contents.h"
#include <stdlib.h>

#include "base/path.h"
#include "io/find.h"
#include "io/folder_cache.h"
#include "io/guard.h"
#include "io/mount.h"
#include "io/store.h"
#include "io/wrappers.h"

enum { DEEPEST_PACK = 3 };
enum { LENT = MARROW_HOLDS_TEXTURES | MARROW_HOLDS_TABLES | MARROW_HOLDS_CLIPS };

typedef struct {
    const char *name;
    mr_survey as_file, as_pack;
} item;

/* The names in the files that have been gone through so far. */
typedef struct {
    int files;
    mr_map firsts; /* to twice the file's place in `in_byte_order`, and 1 more if it has a rival */
} name_index;

struct mr_nearby {
    mr_folder_notes notes;
    const char *kind;
    const mr_codec *codec;
    item *entries, **in_byte_order;
    int count, numbered;

    os_mutex lock; /* for the surveys and the indices */
    name_index indices[MR_CHOICES_OF_FILES];
};

/* ---- The listing ---- */

bool mr_is_numbered(const char *name)
{
    const size_t digits = strspn(name, "0123456789");
    return digits && (!name[digits] || name[digits] == '.');
}

static int compare_names(const char *a, const char *b)
{
    const bool is_number = mr_is_numbered(a);
    if (is_number != mr_is_numbered(b))
        return is_number ? -1 : 1;
    if (is_number) {
        a += strspn(a, "0");
        b += strspn(b, "0");
        const size_t one = strcspn(a, "."), other = strcspn(b, ".");
        if (one != other)
            return one < other ? -1 : 1;
    }
    for (; *a && mr_lower(*a) == mr_lower(*b); a++)
        b++;
    return (unsigned char)mr_lower(*a) - (unsigned char)mr_lower(*b);
}

static int by_name(const void *left, const void *right)
{
    const char *a = ((const item *)left)->name, *b = ((const item *)right)->name;
    const int order = compare_names(a, b);
    return order ? order : strcmp(a, b);
}

static int by_bytes(const void *left, const void *right)
{
    return strcmp((*(item *const *)left)->name, (*(item *const *)right)->name);
}

typedef struct {
    mr_arena *arena;
    int most;
    item *entries;
    int count;
} listing;

static bool add_entry(void *user, const char *name)
{
    listing *list = user;
    const char *kept = mr_copy_string(list->arena, name);
    if (!kept || !MR_APPEND(list->arena, list->entries, list->count))
        return false;
    list->entries[list->count - 1].name = kept;
    return list->count < list->most;
}

static listing list_folder(marrow_context *context, mr_arena *arena, const char *path, int most)
{
    listing list = {arena, most};
    mr_store_of(context)->list(context, path, add_entry, &list);
    if (list.count)
        mr_sort(list.entries, (size_t)list.count, sizeof *list.entries, by_name);
    return list;
}

static char *path_in(mr_arena *arena, const char *folder, const char *name)
{
    return mr_same(folder, ".") && !mr_same(name, MR_STANDARD_STREAM)
               ? mr_copy_string(arena, name)
               : mr_format(arena, "%s%s%s", folder, mr_ends_with(folder, "/") ? "" : "/", name);
}

static void destroy_lock(void *lock)
{
    os_mutex_destroy(lock);
}

static void take_notes(marrow_context *context, mr_folder_notes *notes)
{
    mr_nearby *folder = (mr_nearby *)notes;
    const char *kind = marrow_archive_kind(context, notes->path);
    const listing list = list_folder(context, notes->arena, notes->path, INT32_MAX / 2);
    folder->kind = kind ? kind : "";
    folder->codec = notes->subject;
    folder->entries = list.entries;
    folder->count = list.count;
    folder->in_byte_order = MR_NEW(notes->arena, item *, list.count);
    if (!folder->in_byte_order)
        return;
    for (int at = 0; at < folder->count; at++) {
        folder->in_byte_order[at] = &folder->entries[at];
        folder->numbered += mr_is_numbered(folder->entries[at].name);
    }
    mr_sort((void *)folder->in_byte_order, (size_t)folder->count, sizeof(item *), by_bytes);
    os_mutex_init(&folder->lock);
    mr_on_free(notes->arena, destroy_lock, &folder->lock);
}

mr_nearby *mr_open_nearby(marrow_context *context, const char *path, const mr_codec *codec)
{
    return (mr_nearby *)mr_open_notes(context, path, codec, sizeof(mr_nearby), take_notes);
}

void mr_close_nearby(mr_nearby *folder, mr_arena *arena)
{
    mr_pass_on_failure(folder->notes.arena, arena);
    mr_close_notes(&folder->notes);
}

const char *mr_nearby_kind(const mr_nearby *folder)
{
    return folder->kind;
}

int mr_nearby_count(const mr_nearby *folder)
{
    return folder->count;
}

int mr_nearby_numbered(const mr_nearby *folder)
{
    return folder->numbered;
}

const char *mr_nearby_name(const mr_nearby *folder, int entry)
{
    return folder->entries[entry].name;
}

char *mr_nearby_path(const mr_nearby *folder, mr_arena *arena, const char *name)
{
    return path_in(arena, folder->notes.path, name);
}

int mr_nearby_place(const mr_nearby *folder, const char *name)
{
    int first = 0;
    for (int end = folder->count; first < end;) {
        const int middle = first + (end - first) / 2;
        if (compare_names(folder->entries[middle].name, name) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* ---- Surveys ---- */

typedef struct {
    marrow_context *context, *quiet;
    mr_nearby *folder;
    mr_arena *scratch;
    mr_survey found;
    const mr_offer **end;
    int files;
} surveyor;

/* A probe may have read some of the file, so it is opened again. */
static void list_names(const surveyor *self, const char *path, mr_arena *arena, mr_wants *names)
{
    mr_input input;
    if (!mr_input_open(&input, self->quiet, path))
        return;
    if (mr_unwrap(&input))
        self->folder->codec->read_neighbour(&input, &(marrow_model){arena, path}, names);
    mr_input_close(&input);
}

static void add_offer(surveyor *self, const char *path, unsigned holds)
{
    mr_wants names = {.missing = 1, .only_lists = true};
    mr_arena *arena = mr_arena_new(self->quiet->memory_limit);
    if (arena && holds & (MARROW_HOLDS_TEXTURES | MARROW_HOLDS_TABLES))
        list_names(self, path, arena, &names);
    mr_finish(self->quiet, arena, path);
    const size_t path_size = strlen(path) + 1;
    mr_offer *offer =
        mr_alloc(self->folder->notes.arena, 1, sizeof *offer + path_size + names.listed_size + 1);
    if (offer) {
        offer->holds = holds;
        offer->listed = offer->path + path_size;
        memcpy(offer->path, path, path_size);
        if (names.listed_size)
            memcpy(offer->path + path_size, names.listed, names.listed_size);
        *self->end = offer;
        self->end = (const mr_offer **)&offer->next;
    }
    mr_arena_free(arena);
}

/* A member whose LZ11 stream is damaged passes for one that is not packed. */
static bool looks_unreadable(const mr_input *input)
{
    return mr_unread_model_kind(input) ||
           (mr_wrapper_of(mr_head_of(input), input->size, NULL) == &mr_lz11 &&
            mr_lz11.stated_size(mr_head_of(input), input->size) > input->size / 2);
}

/* A file that cannot be read may be nothing to do with the model, so its faults go unsaid. */
static void survey_file(surveyor *self, const char *path)
{
    const mr_codec *codec = self->folder->codec;
    mr_input input;
    if (!mr_input_open(&input, self->quiet, path)) {
        self->found.is_unreadable = true;
        return;
    }
    const bool is_unwrapped = mr_unwrap(&input),
               is_alike = is_unwrapped && mr_recognise(&input) == codec;
    const unsigned holds = is_alike ? codec->probe(&input) : 0;
    self->found.is_unreadable |= is_alike ? !holds : !is_unwrapped || looks_unreadable(&input);
    mr_input_close(&input);
    self->found.holds |= holds;
    if (holds & LENT)
        add_offer(self, path, holds);
}

/* A link is followed only to a file that a model beside it could name. */
static bool is_out_of_bounds(const surveyor *self, const char *path)
{
    if (self->context->callbacks.read || os_look_at_name(path).kind != OS_LINK)
        return false;
    const char *found =
        mr_find_named_file(self->quiet, self->scratch, path, mr_path_name(path), "");
    return !found || !os_same_file(os_look(found).identity, os_look(path).identity);
}

static void survey_path(surveyor *self, const char *path, int levels)
{
    if (!path || ++self->files > MR_REACH || is_out_of_bounds(self, path))
        return;
    const os_kind kind = mr_store_of(self->quiet)->look(self->quiet, path);
    const char *archive = levels && kind == OS_FILE ? marrow_archive_kind(self->quiet, path) : NULL;
    if (archive && mr_same(archive, "GARC")) {
        self->files = MR_REACH + 1;
    } else if (archive || (levels && kind == OS_FOLDER)) {
        const listing list = list_folder(self->quiet, self->scratch, path, MR_REACH + 1);
        for (int at = 0; at < list.count; at++)
            survey_path(self, path_in(self->scratch, path, list.entries[at].name), levels - 1);
    } else if (kind == OS_FILE) {
        survey_file(self, path);
    }
}

static mr_survey survey_entry(marrow_context *context, mr_nearby *folder, item *chosen,
                              bool may_be_pack)
{
    mr_survey *known = may_be_pack ? &chosen->as_pack : &chosen->as_file;
    if (known->is_known)
        return *known;
    surveyor self = {context, mr_context_new_apart(context), folder, mr_arena_new(SIZE_MAX),
                     .found.is_known = true};
    self.end = &self.found.offers;
    if (self.quiet && self.scratch)
        survey_path(&self, path_in(self.scratch, folder->notes.path, chosen->name),
                    may_be_pack ? DEEPEST_PACK : 0);
    /* A file that is only too large for the limit is passed over, as any that cannot be read is. */
    if (!self.quiet || mr_ran_out_of_memory(self.quiet))
        mr_arena_fail(folder->notes.arena, MR_MEMORY_EXHAUSTED);
    mr_pass_on_failure(self.scratch, folder->notes.arena);
    mr_arena_free(self.scratch);
    marrow_context_free(self.quiet);
    *known = self.files > MR_REACH ? (mr_survey){NULL, MARROW_HOLDS_MODELS, true} : self.found;
    return *known;
}

mr_survey mr_survey_entry(marrow_context *context, mr_nearby *folder, int entry, bool may_be_pack)
{
    os_lock(&folder->lock);
    const mr_survey found = survey_entry(context, folder, &folder->entries[entry], may_be_pack);
    os_unlock(&folder->lock);
    return found;
}

/* ---- The index of names ---- */

static bool is_named_as_a_lender(const mr_nearby *folder, const char *name)
{
    const mr_file_format *format = mr_format_with_extension(mr_path_extension(name));
    return format && format->codec == folder->codec &&
           format->usually_holds & (MARROW_HOLDS_TEXTURES | MARROW_HOLDS_TABLES);
}

static void index_next_file(marrow_context *context, mr_nearby *folder, mr_choice_of_files choice)
{
    name_index *index = &folder->indices[choice];
    const int order = index->files++;
    item *file = folder->in_byte_order[order];
    if (choice == MR_BY_EXTENSION && !is_named_as_a_lender(folder, file->name))
        return;
    const mr_offer *offer = survey_entry(context, folder, file, false).offers;
    if (!offer)
        return;
    /* Whatever it has now, the model depends on it. */
    if (choice == MR_BY_EXTENSION && !context->callbacks.read && !*folder->kind)
        mr_note_input(context, offer->path, os_look(offer->path));
    MR_EACH_LISTED(name, offer->listed) {
        const int first = mr_map_get_name(&index->firsts, name);
        mr_map_put_name(folder->notes.arena, &index->firsts, name,
                        first == MR_NONE ? 2 * order : first | (first != 2 * order));
    }
}

mr_first_offer mr_find_offer(marrow_context *context, mr_nearby *folder, mr_choice_of_files choice,
                             const char *listed, bool seeks_rivals)
{
    const name_index *index = &folder->indices[choice];
    os_lock(&folder->lock);
    while (index->files < folder->count &&
           (seeks_rivals || mr_map_get_name(&index->firsts, listed) == MR_NONE))
        index_next_file(context, folder, choice);
    const int first = mr_map_get_name(&index->firsts, listed);
    const mr_first_offer found =
        first == MR_NONE ? (mr_first_offer){0}
                         : (mr_first_offer){folder->in_byte_order[first / 2]->as_file.offers,
                                            first / 2, seeks_rivals && first % 2};
    os_unlock(&folder->lock);
    return found;
}
