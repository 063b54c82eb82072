#include "io/mount_cache.h"

#include "base/text.h"
#include "io/encodings.h"

/* Of the mounts that nobody holds. A model, its clips and its textures may each have a large one.
 */
enum { MOST_IDLE = 16, MOST_IDLE_AND_LARGE = 3, LARGE = 4 << 20 };

typedef struct kept_mount {
    mr_mount mount; /* first, so that each leads to the other */
    mr_mount_terms terms;
    mr_callbacks reader;
    struct mr_mount_cache *cache;
    struct kept_mount *next, *outermost;
    int holds;      /* by callers, and by the mounts within it */
    int users;      /* of an outermost one: the callers' holds on it or on any within it */
    uint64_t visit; /* the last weighing that counted it */
} kept_mount;

typedef struct mr_mount_cache {
    mr_arena *arena;
    os_mutex lock;
    os_condition claim_ended;
    kept_mount *newest;
    mr_claim_to_mount *claims;
    uint64_t visits;
    struct mr_kept_input *_Atomic standard_input;
} mount_cache;

static kept_mount *kept_of(mr_mount *mount)
{
    return (kept_mount *)mount;
}

static void free_cache(void *data)
{
    mount_cache *cache = data;
    for (kept_mount *next = NULL; cache->newest; cache->newest = next) {
        next = cache->newest->next;
        mr_arena_free(cache->newest->mount.archive.arena);
    }
    os_condition_destroy(&cache->claim_ended);
    os_mutex_destroy(&cache->lock);
    mr_arena_free(cache->arena);
}

/* NULL if memory is short. */
static mount_cache *made_cache(const marrow_context *context)
{
    mr_ledger *home = context->ledger->home;
    if (home->mounts)
        return home->mounts;
    os_lock(&home->lock);
    mr_arena *arena = home->mounts ? NULL : mr_arena_new(SIZE_MAX);
    mount_cache *cache = arena ? MR_NEW(arena, mount_cache, 1) : NULL;
    if (cache) {
        cache->arena = arena;
        os_mutex_init(&cache->lock);
        os_condition_init(&cache->claim_ended);
        home->mounts = mr_on_free(home->arena, free_cache, cache) ? cache : NULL;
    } else {
        mr_arena_free(arena);
    }
    os_unlock(&home->lock);
    return home->mounts;
}

static bool same_key(mr_mount_key a, mr_mount_key b)
{
    return a.outer == b.outer && os_same_file(a.place, b.place) && a.size == b.size &&
           a.changed == b.changed;
}

static void hold(kept_mount *kept)
{
    kept->holds++;
    kept->outermost->users++;
}

/* It becomes the newest. The link may lead to none. */
static mr_mount *take(mount_cache *cache, kept_mount **link)
{
    kept_mount *kept = *link;
    if (!kept)
        return NULL;
    *link = kept->next;
    kept->next = cache->newest;
    cache->newest = kept;
    hold(kept);
    return &kept->mount;
}

/* Its members' names may depend on that. */
static bool has_encoding_of(const kept_mount *kept, const marrow_context *context)
{
    const char *own = kept->mount.archive.encoding;
    return own ? mr_same(own, mr_converter_name(context->encoding)) : !*context->encoding;
}

static mr_mount *find(mount_cache *cache, const marrow_context *context, mr_mount_key key)
{
    kept_mount **link = &cache->newest;
    while (*link && !(same_key((*link)->terms.key, key) && has_encoding_of(*link, context)))
        link = &(*link)->next;
    return take(cache, link);
}

mr_mount *mr_find_mount(const marrow_context *context, mr_mount_key key)
{
    mount_cache *cache = context->ledger->home->mounts;
    if (!cache)
        return NULL;
    os_lock(&cache->lock);
    mr_mount *found = find(cache, context, key);
    os_unlock(&cache->lock);
    return found;
}

static bool is_busy_as(const kept_mount *kept, const marrow_context *context, const char *path)
{
    const mr_callbacks *reader = &context->callbacks;
    return kept->users && has_encoding_of(kept, context) && kept->terms.path &&
           mr_same(kept->terms.path, path) && kept->reader.read == reader->read &&
           kept->reader.reader_data == reader->reader_data;
}

mr_mount *mr_find_busy_mount(const marrow_context *context, const char *path)
{
    mount_cache *cache = context->ledger->home->mounts;
    if (!cache)
        return NULL;
    os_lock(&cache->lock);
    kept_mount **link = &cache->newest;
    while (*link && !is_busy_as(*link, context, path))
        link = &(*link)->next;
    mr_mount *found = take(cache, link);
    os_unlock(&cache->lock);
    return found;
}

static bool is_claimed(const mount_cache *cache, mr_mount_key key)
{
    const mr_claim_to_mount *claim = cache->claims;
    while (claim && !same_key(claim->key, key))
        claim = claim->next;
    return claim != NULL;
}

bool mr_begin_claim(const marrow_context *context, mr_claim_to_mount *claim, mr_mount **found)
{
    mount_cache *cache = made_cache(context);
    if (!cache)
        return false;
    os_lock(&cache->lock);
    while (is_claimed(cache, claim->key))
        os_wait(&cache->claim_ended, &cache->lock);
    *found = find(cache, context, claim->key);
    if (!*found) {
        claim->next = cache->claims;
        cache->claims = claim;
    }
    os_unlock(&cache->lock);
    return true;
}

void mr_end_claim(const marrow_context *context, mr_claim_to_mount *claim)
{
    mount_cache *cache = context->ledger->home->mounts;
    os_lock(&cache->lock);
    mr_claim_to_mount **link = &cache->claims;
    while (*link != claim)
        link = &(*link)->next;
    *link = claim->next;
    os_wake_all(&cache->claim_ended);
    os_unlock(&cache->lock);
}

mr_mount *mr_new_mount(mr_arena *arena)
{
    kept_mount *kept = MR_NEW(arena, kept_mount, 1);
    if (!kept)
        return NULL;
    kept->mount.archive.arena = arena;
    return &kept->mount;
}

void mr_keep_mount(const marrow_context *context, mr_mount *mount, mr_mount_terms terms)
{
    mount_cache *cache = context->ledger->home->mounts;
    kept_mount *kept = kept_of(mount), *outer = kept_of(mount->outer.mount);
    kept->terms = terms;
    kept->reader = context->callbacks;
    kept->cache = cache;
    kept->outermost = outer ? outer->outermost : kept;
    os_lock(&cache->lock);
    if (outer)
        outer->holds++;
    hold(kept);
    kept->next = cache->newest;
    cache->newest = kept;
    os_unlock(&cache->lock);
}

/* A mount keeps those around it open. Each of them counts once in a visit. */
static uint64_t weigh(kept_mount *kept, uint64_t visit)
{
    uint64_t weight = 0;
    for (; kept && kept->visit != visit; kept = kept_of(kept->mount.outer.mount)) {
        weight += kept->terms.weight;
        kept->visit = visit;
    }
    return weight;
}

/* Returns whether there was one. */
static bool close_one_too_many(mount_cache *cache)
{
    int idle = 0, large = 0;
    cache->visits++;
    for (kept_mount **link = &cache->newest; *link; link = &(*link)->next) {
        kept_mount *kept = *link;
        const bool is_spent = !kept->outermost->users && !kept->outermost->terms.may_stay;
        if (kept->holds || (!is_spent && ++idle <= MOST_IDLE &&
                            (weigh(kept, cache->visits) < LARGE || ++large <= MOST_IDLE_AND_LARGE)))
            continue;
        *link = kept->next;
        if (kept->mount.outer.mount)
            kept_of(kept->mount.outer.mount)->holds--;
        mr_arena_free(kept->mount.archive.arena);
        return true;
    }
    return false;
}

void mr_hold(mr_mount *mount)
{
    kept_mount *kept = kept_of(mount);
    os_lock(&kept->cache->lock);
    hold(kept);
    os_unlock(&kept->cache->lock);
}

void mr_let_go(mr_mount *mount)
{
    if (!mount)
        return;
    kept_mount *kept = kept_of(mount);
    mount_cache *cache = kept->cache;
    os_lock(&cache->lock);
    kept->holds--;
    kept->outermost->users--;
    while (close_one_too_many(cache))
        continue;
    os_unlock(&cache->lock);
}

struct mr_kept_input *mr_kept_input_of(const marrow_context *context)
{
    const mount_cache *cache = context->ledger->home->mounts;
    return cache ? cache->standard_input : NULL;
}

bool mr_set_kept_input(const marrow_context *context, struct mr_kept_input *kept, mr_arena *arena)
{
    mount_cache *cache = made_cache(context);
    if (!cache) {
        mr_arena_free(arena);
        return false;
    }
    os_lock(&cache->lock);
    const bool is_kept = mr_free_arena_with(cache->arena, arena);
    cache->standard_input = is_kept ? kept : NULL;
    os_unlock(&cache->lock);
    return is_kept;
}
