#include "io/folder_cache.h"

#include "base/text.h"
#include "io/mount.h"
#include "io/store.h"

enum { MOST_KEPT = 64 };

/* The latest to be used comes first. It is under the ledger's lock. */
struct mr_nearby_cache {
    mr_folder_notes *kept[MOST_KEPT];
};

void mr_close_notes(mr_folder_notes *notes)
{
    if (notes && --notes->holders == 0)
        mr_arena_free(notes->arena);
}

static void empty_cache(void *data)
{
    struct mr_nearby_cache *cache = data;
    for (int at = 0; at < MOST_KEPT; at++)
        mr_close_notes(cache->kept[at]);
}

bool mr_remember_folders(marrow_context *context)
{
    mr_ledger *ledger = context->ledger->home;
    os_lock(&ledger->lock);
    if (!ledger->nearby) {
        struct mr_nearby_cache *cache = MR_NEW(ledger->arena, struct mr_nearby_cache, 1);
        if (cache && mr_on_free(ledger->arena, empty_cache, cache))
            ledger->nearby = cache;
    }
    os_unlock(&ledger->lock);
    return mr_remembers_folders(context);
}

bool mr_remembers_folders(const marrow_context *context)
{
    mr_ledger *ledger = context->ledger->home;
    os_lock(&ledger->lock);
    const bool remembers = ledger->nearby;
    os_unlock(&ledger->lock);
    return remembers;
}

static bool will_do(const mr_folder_notes *notes, const char *path, const void *subject)
{
    return notes && notes->subject == subject && mr_same(notes->path, path) &&
           mr_arena_state(notes->arena) == MR_MEMORY_FINE;
}

/* Returns the kept notes, held; or else `fresh`, which it keeps unless that is NULL. */
static mr_folder_notes *consult(mr_ledger *ledger, const char *path, const void *subject,
                                mr_folder_notes *fresh)
{
    os_lock(&ledger->lock);
    mr_folder_notes **kept = ledger->nearby->kept;
    int at = 0;
    while (at < MOST_KEPT - 1 && !will_do(kept[at], path, subject))
        at++;
    const bool is_kept = will_do(kept[at], path, subject);
    mr_folder_notes *found = is_kept ? kept[at] : fresh,
                    *dropped = is_kept || !fresh ? fresh : kept[at];
    if (found) {
        found->holders++;
        for (; at > 0; at--)
            kept[at] = kept[at - 1];
        kept[0] = found;
    }
    os_unlock(&ledger->lock);
    mr_close_notes(dropped);
    return found;
}

mr_folder_notes *mr_open_notes(marrow_context *context, const char *path, const void *subject,
                               size_t size, mr_note_taker *take)
{
    /* An archive that is lent for one call may be another in the next. */
    mr_ledger *ledger =
        mr_remembers_folders(context) && !mr_is_lent(context, path) ? context->ledger->home : NULL;
    mr_folder_notes *notes = ledger ? consult(ledger, path, subject, NULL) : NULL;
    if (notes)
        return notes;
    mr_arena *arena = mr_arena_new(SIZE_MAX);
    const char *kept_path = arena ? mr_copy_string(arena, path) : NULL;
    notes = kept_path ? mr_alloc(arena, 1, size) : NULL;
    if (notes) {
        *notes = (mr_folder_notes){arena, kept_path, subject, 1};
        take(context, notes);
        mr_pass_on_failure(context->arena, arena);
    }
    if (notes && mr_arena_state(arena) == MR_MEMORY_FINE)
        return ledger ? consult(ledger, path, subject, notes) : notes;
    mr_arena_free(arena);
    return NULL;
}

/* ---- Spellings ---- */

typedef struct {
    mr_folder_notes notes;
    mr_map by_small_letters; /* to the index of the first name that comes to that */
    const char **names;
    int count;
} spellings;

static void make_small(char *name)
{
    for (; *name; name++)
        *name = mr_lower(*name);
}

static bool add_spelling(void *user, const char *name)
{
    spellings *known = user;
    mr_arena *arena = known->notes.arena;
    const size_t size = strlen(name) + 1;
    char *both = mr_alloc(arena, 2, size);
    if (!both || !MR_APPEND(arena, known->names, known->count))
        return false;
    make_small(memcpy(both, name, size));
    known->names[known->count - 1] = memcpy(both + size, name, size);
    return mr_map_get_name(&known->by_small_letters, both) != MR_NONE ||
           mr_map_put_name(arena, &known->by_small_letters, both, known->count - 1);
}

static void take_spellings(marrow_context *context, mr_folder_notes *notes)
{
    mr_store_of(context)->list(context, notes->path, add_spelling, notes);
}

static bool respell_if_alike(void *name, const char *entry)
{
    const bool is_alike = mr_same_ignoring_case(entry, name);
    if (is_alike)
        memcpy(name, entry, strlen(entry));
    return !is_alike;
}

void mr_respell(marrow_context *context, const char *folder, char *name)
{
    spellings *known =
        mr_remembers_folders(context)
            ? (spellings *)mr_open_notes(context, folder, NULL, sizeof(spellings), take_spellings)
            : NULL;
    if (!known) {
        mr_store_of(context)->list(context, folder, respell_if_alike, name);
        return;
    }
    char small[OS_LONGEST_PATH];
    snprintf(small, sizeof small, "%s", name);
    make_small(small);
    const int found = mr_map_get_name(&known->by_small_letters, small);
    if (found != MR_NONE)
        respell_if_alike(name, known->names[found]);
    mr_close_notes(&known->notes);
}
