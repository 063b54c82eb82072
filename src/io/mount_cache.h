/* The mounts of a context and all its relatives. One that nobody holds stays for a while, since the
 * next model of a batch usually lies in the same archive. */
#ifndef MR_IO_MOUNT_CACHE_H
#define MR_IO_MOUNT_CACHE_H

#include "io/mount.h"

/* What a mount is made from. A file that has changed has another key. */
typedef struct {
    const mr_mount *outer;
    os_identity place; /* a file's identity, a digest of its bytes, or a member's number */
    uint64_t size;
    int64_t changed;
} mr_mount_key;

static inline mr_mount_key mr_key_of_file(os_facts facts)
{
    return (mr_mount_key){NULL, facts.identity, facts.size, facts.changed};
}

static inline mr_mount_key mr_key_of_member(mr_seat seat)
{
    return (mr_mount_key){seat.mount, {0, (uint64_t)seat.member}};
}

/* These hold what they find, or return NULL. The second is for the caller's reader, whose files
 * cannot be told unchanged without reading them whole. It finds only a mount that is in use. */
mr_mount *mr_find_mount(const marrow_context *context, mr_mount_key key);
mr_mount *mr_find_busy_mount(const marrow_context *context, const char *path);

/* The right to make the mount of a key, so that many threads do not all unpack one file. */
typedef struct mr_claim_to_mount {
    mr_mount_key key;
    struct mr_claim_to_mount *next;
} mr_claim_to_mount;

/* Waits for any thread that has the same claim. Unless that leaves a mount in `*found`, the claim
 * is granted and must be ended. False if memory is short. */
bool mr_begin_claim(const marrow_context *context, mr_claim_to_mount *claim, mr_mount **found);
void mr_end_claim(const marrow_context *context, mr_claim_to_mount *claim);

/* A mount that is zeroed but for its arena, which it owns. NULL if memory is short. */
mr_mount *mr_new_mount(mr_arena *arena);

typedef struct {
    mr_mount_key key;
    const char *path; /* of a file from the caller's reader, in the mount's arena; or NULL */
    uint64_t weight;  /* roughly, the bytes that it keeps in memory */
    bool may_stay;    /* its key will still tell the truth once nobody holds it */
} mr_mount_terms;

/* Adds a new mount under a claim, and holds it. */
void mr_keep_mount(const marrow_context *context, mr_mount *mount, mr_mount_terms terms);

/* See io/standard_input.h. NULL until it is set, which takes over the arena that it lies in and
 * fails if memory is short. */
struct mr_kept_input *mr_kept_input_of(const marrow_context *context);
bool mr_set_kept_input(const marrow_context *context, struct mr_kept_input *kept, mr_arena *arena);

#endif
