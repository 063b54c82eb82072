/* Arenas: groups of allocations that share a limit and are freed together. */
#ifndef MR_BASE_MEMORY_H
#define MR_BASE_MEMORY_H

#include "base/common.h"

/* Safe to use from several threads. */
typedef struct mr_arena mr_arena;

typedef enum { MR_MEMORY_FINE, MR_MEMORY_OVER_LIMIT, MR_MEMORY_EXHAUSTED } mr_memory_state;

mr_arena *mr_arena_new(size_t limit);
void mr_arena_free(mr_arena *arena);

/* For blocks that are to go sooner than the rest: it shares that arena's limit and its failures,
 * and must be freed first. NULL if memory is short. */
mr_arena *mr_scratch_of(mr_arena *arena);

/* For a change that may fail: an arena with the room that is left in another, or NULL. Freeing it
 * leaves no trace there. Keeping it hands over its blocks, and frees the rest of it. */
mr_arena *mr_draft_of(const mr_arena *arena);
void mr_keep_draft(mr_arena *arena, mr_arena *draft);

/* Calls `release` when the arena is freed, before its blocks go; at once if that cannot be
 * arranged. */
bool mr_on_free(mr_arena *arena, void (*release)(void *data), void *data);
/* The same for another arena, such as a model's. */
bool mr_free_arena_with(mr_arena *owner, mr_arena *arena);

/* Why an allocation last failed. It sticks, so that code deep down need only give up, and the
 * public call reports the cause once. */
mr_memory_state mr_arena_state(const mr_arena *arena);
/* Records there a failure that happened elsewhere. Returns NULL. */
void *mr_arena_fail(mr_arena *arena, mr_memory_state state);
/* The same for a failure in another arena, if there was one; NULL is an arena that could not be
 * made. Returns whether there was. */
bool mr_pass_on_failure(const mr_arena *from, mr_arena *to);
void mr_arena_forget_failure(mr_arena *arena);
size_t mr_arena_limit(const mr_arena *arena);

/* Zeroed and 16-byte aligned; NULL on failure. */
void *mr_alloc(mr_arena *arena, size_t count, size_t size);
/* As realloc: new bytes are not zeroed, and on failure the block is left as it was. */
void *mr_resize(mr_arena *arena, void *block, size_t count, size_t size);
void mr_release(mr_arena *arena, void *block);

/* Not zeroed, and aligned for any vector; if it is large, for huge pages. `*block`, which may be
 * NULL, is the one to release, and is replaced. NULL on failure. */
void *mr_alloc_aligned(mr_arena *arena, size_t count, size_t size, void **block);

/* Whether that much could be allocated now; a failure sticks. It goes before a call to a library
 * that cannot survive a failed allocation of its own. */
bool mr_has_room(mr_arena *arena, size_t count, size_t size);

void *mr_copy(mr_arena *arena, const void *source, size_t count, size_t size);
char *mr_copy_text(mr_arena *arena, const char *text, size_t length);
char *mr_copy_string(mr_arena *arena, const char *text);
char *mr_format(mr_arena *arena, const char *format, ...) MR_PRINTF(2, 3);

/* `array` is the address of a pointer that is NULL or came from this arena. Makes room for
 * `count` elements, growing geometrically. New bytes are not zeroed. */
bool mr_reserve(mr_arena *arena, void *array, size_t count, size_t size);
/* Appends one zeroed element and returns it; NULL on failure. */
void *mr_append(mr_arena *arena, void *array, int *count, size_t size);

#define MR_NEW(arena, type, count) ((type *)mr_alloc(arena, count, sizeof(type)))
#define MR_RESERVE(arena, array, count) mr_reserve(arena, &(array), count, sizeof(*(array)))
#define MR_APPEND(arena, array, count) mr_append(arena, &(array), &(count), sizeof(*(array)))

#endif
