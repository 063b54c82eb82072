#include "base/memory.h"
#include "os/locale.h"

#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/process.h"
#include "os/threads.h"

/* Every block is its own malloc, so that it can grow in place and sanitizers see its ends. */
typedef struct header {
    _Alignas(16) struct header *previous;
    struct header *next;
    size_t bytes; /* this header included */
} header;

typedef struct cleanup {
    void (*release)(void *data);
    void *data;
    struct cleanup *next;
} cleanup;

struct mr_arena {
    header blocks; /* the head of a ring */
    os_mutex lock;
    mr_arena *account; /* whose lock, room and state it uses: itself, unless it is for scratch */
    size_t used, limit;
    _Atomic mr_memory_state state;
    cleanup *cleanups;
};

mr_arena *mr_arena_new(size_t limit)
{
    mr_arena *arena = calloc(1, sizeof *arena);
    if (!arena)
        return NULL;
    arena->blocks.previous = arena->blocks.next = &arena->blocks;
    arena->account = arena;
    arena->limit = limit;
    os_mutex_init(&arena->lock);
    return arena;
}

void mr_arena_free(mr_arena *arena)
{
    if (!arena)
        return;
    for (const cleanup *at = arena->cleanups; at; at = at->next)
        at->release(at->data);
    os_lock(&arena->account->lock);
    for (header *block = arena->blocks.next; block != &arena->blocks;) {
        header *next = block->next;
        arena->account->used -= block->bytes;
        free(block);
        block = next;
    }
    os_unlock(&arena->account->lock);
    os_mutex_destroy(&arena->lock);
    free(arena);
}

bool mr_on_free(mr_arena *arena, void (*release)(void *data), void *data)
{
    cleanup *added = mr_copy(arena, &(cleanup){release, data, arena->cleanups}, 1, sizeof *added);
    if (added)
        arena->cleanups = added;
    else
        release(data);
    return added != NULL;
}

static void free_arena(void *arena)
{
    mr_arena_free(arena);
}

bool mr_free_arena_with(mr_arena *owner, mr_arena *arena)
{
    return mr_on_free(owner, free_arena, arena);
}

mr_memory_state mr_arena_state(const mr_arena *arena)
{
    return arena->account->state;
}

void *mr_arena_fail(mr_arena *arena, mr_memory_state state)
{
    arena->account->state = state;
    return NULL;
}

bool mr_pass_on_failure(const mr_arena *from, mr_arena *to)
{
    mr_memory_state state = from ? from->account->state : MR_MEMORY_EXHAUSTED;
    if (state != MR_MEMORY_FINE)
        to->account->state = state;
    return state != MR_MEMORY_FINE;
}

void mr_arena_forget_failure(mr_arena *arena)
{
    arena->account->state = MR_MEMORY_FINE;
}

size_t mr_arena_limit(const mr_arena *arena)
{
    return arena->limit;
}

static header *header_of(void *block)
{
    return block ? (header *)block - 1 : NULL;
}

static void attach(mr_arena *arena, header *block)
{
    block->previous = &arena->blocks;
    block->next = arena->blocks.next;
    block->next->previous = block;
    arena->blocks.next = block;
    arena->account->used += block->bytes;
}

static void detach(mr_arena *arena, header *block)
{
    block->previous->next = block->next;
    block->next->previous = block->previous;
    arena->account->used -= block->bytes;
}

mr_arena *mr_scratch_of(mr_arena *arena)
{
    mr_arena *scratch = mr_arena_new(arena->limit);
    if (!scratch)
        return mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    scratch->account = arena->account;
    return scratch;
}

mr_arena *mr_draft_of(const mr_arena *arena)
{
    mr_arena *draft = mr_arena_new(arena->limit);
    if (draft)
        draft->used = arena->account->used;
    return draft;
}

void mr_keep_draft(mr_arena *arena, mr_arena *draft)
{
    os_lock(&arena->account->lock);
    while (draft->blocks.next != &draft->blocks) {
        header *block = draft->blocks.next;
        detach(draft, block);
        attach(arena, block);
    }
    os_unlock(&arena->account->lock);
    mr_arena_free(draft);
}

static void *allocate(mr_arena *arena, header *old, size_t count, size_t size, bool zeroed)
{
    size_t bytes = 0;
    bool overflows = __builtin_mul_overflow(count, size, &bytes) ||
                     __builtin_add_overflow(bytes, sizeof(header), &bytes);

    os_lock(&arena->account->lock);
    if (old)
        detach(arena, old);
    bool allowed = !overflows && bytes <= arena->limit - arena->account->used;
    header *block = NULL;
    if (allowed)
        block = zeroed ? calloc(1, bytes) : realloc(old, bytes);
    if (block) {
        block->bytes = bytes;
        attach(arena, block);
    } else {
        arena->account->state = allowed ? MR_MEMORY_EXHAUSTED : MR_MEMORY_OVER_LIMIT;
        if (old)
            attach(arena, old);
    }
    os_unlock(&arena->account->lock);
    return block ? block + 1 : NULL;
}

void *mr_alloc(mr_arena *arena, size_t count, size_t size)
{
    return allocate(arena, NULL, count, size, true);
}

void *mr_resize(mr_arena *arena, void *block, size_t count, size_t size)
{
    return allocate(arena, header_of(block), count, size, false);
}

void mr_release(mr_arena *arena, void *block)
{
    if (!block)
        return;
    os_lock(&arena->account->lock);
    detach(arena, header_of(block));
    free(header_of(block));
    os_unlock(&arena->account->lock);
}

void *mr_alloc_aligned(mr_arena *arena, size_t count, size_t size, void **block)
{
    enum { CACHE_LINE = 64, HUGE_PAGE = 1 << 21 };
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return mr_arena_fail(arena, MR_MEMORY_OVER_LIMIT);
    size_t alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    mr_release(arena, *block);
    *block = mr_resize(arena, NULL, 1, bytes + alignment);
    char *start = *block ? (char *)*block + -(uintptr_t)*block % alignment : NULL;
    if (start && bytes >= HUGE_PAGE)
        os_prefer_huge_pages(start, bytes);
    return start;
}

bool mr_has_room(mr_arena *arena, size_t count, size_t size)
{
    void *trial = mr_resize(arena, NULL, count, size);
    mr_release(arena, trial);
    return trial != NULL;
}

void *mr_copy(mr_arena *arena, const void *source, size_t count, size_t size)
{
    void *copy = mr_resize(arena, NULL, count, size);
    if (copy && count)
        memcpy(copy, source, count * size);
    return copy;
}

char *mr_copy_text(mr_arena *arena, const char *text, size_t length)
{
    char *copy = mr_alloc(arena, length + 1, 1);
    if (copy && length)
        memcpy(copy, text, length);
    return copy;
}

char *mr_copy_string(mr_arena *arena, const char *text)
{
    return mr_copy_text(arena, text, strlen(text));
}

char *mr_format(mr_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = os_vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    /* A length past INT_MAX comes back negative, and then fails as too large. */
    char *text = mr_alloc(arena, length < 0 ? SIZE_MAX : (size_t)length + 1, 1);
    if (text) {
        va_start(arguments, format);
        os_vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

bool mr_reserve(mr_arena *arena, void *array, size_t count, size_t size)
{
    void *block = NULL;
    memcpy(&block, array, sizeof block);
    /* Readers call this for every item, so the usual case does without a division. */
    size_t room = block ? header_of(block)->bytes - sizeof(header) : 0, needed = 0;
    if (block && !__builtin_mul_overflow(count, size, &needed) && needed <= room)
        return true;
    size_t capacity = room / size;
    block = mr_resize(arena, block, MR_MAX(count, capacity + capacity / 2), size);
    if (block)
        memcpy(array, &block, sizeof block);
    return block != NULL;
}

void *mr_append(mr_arena *arena, void *array, int *count, size_t size)
{
    if (!mr_reserve(arena, array, *count < INT_MAX ? (size_t)*count + 1 : SIZE_MAX, size))
        return NULL;
    char *block = NULL;
    memcpy(&block, array, sizeof block);
    return memset(block + (size_t)(*count)++ * size, 0, size);
}
