#include "image/stb.h"

#include <setjmp.h>

typedef struct {
    mr_arena *scratch;
    mr_bytes parts[2];
    const char *read_ahead; /* stb's own buffer, which it is glad to have filled in part */
    jmp_buf escape;
} stb_call;

/* Its allocator takes no argument of ours. */
static _Thread_local stb_call *current;

#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_NO_SIMD
#define STBI_MAX_DIMENSIONS MARROW_MAX_IMAGE_SIDE
#define STBI_MALLOC(size) mr_alloc(current->scratch, size, 1)
#define STBI_REALLOC(block, size) mr_resize(current->scratch, block, size, 1)
#define STBI_FREE(block) mr_release(current->scratch, block)
/* It declares functions for the formats that are left out, and GCC says so at the end of the file.
 */
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

/* Returns how many there were. `to` may be NULL. */
static size_t take(stb_call *call, char *to, size_t count)
{
    size_t taken = 0;
    for (mr_bytes *part = call->parts; part < call->parts + MR_COUNT(call->parts); part++) {
        size_t share = MR_MIN(count - taken, part->size);
        if (to && share)
            memcpy(to + taken, part->bytes, share);
        *part = mr_bytes_from(*part, share);
        taken += share;
    }
    return taken;
}

/* Past the end stb would go on with zeros, so we leave it. */
static int read_bytes(void *user, char *to, int count)
{
    stb_call *call = user;
    call->read_ahead = call->read_ahead ? call->read_ahead : to;
    size_t taken = take(call, to, (size_t)count);
    if (taken < (to == call->read_ahead ? 1 : (size_t)count))
        longjmp(call->escape, 1);
    return (int)taken;
}

static void skip_bytes(void *user, int count)
{
    take(user, NULL, (size_t)count);
}

static int is_at_end(void *user)
{
    const stb_call *call = user;
    return call->parts[0].size + call->parts[1].size == 0;
}

static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};

static const char *load(stb_call *call, mr_rows rows)
{
    int width = 0, height = 0;
    const stbi_uc *pixels = stbi_load_from_callbacks(&callbacks, call, &width, &height, NULL, 4);
    if (!pixels || width != rows.width || height != rows.height)
        return "its header is damaged";
    size_t row_size = (size_t)width * sizeof *rows.top;
    for (int y = 0; y < height; y++)
        memcpy(mr_row_of(rows, y), pixels + (size_t)y * row_size, row_size);
    return NULL;
}

static const char *load_or_escape(stb_call *call, mr_rows rows)
{
    if (setjmp(call->escape) != 0)
        return MR_CUT_SHORT;
    return load(call, rows);
}

const char *mr_decode_with_stb(mr_raster *raster, mr_bytes header, mr_bytes body)
{
    stb_call call = {mr_scratch_of(raster->arena), {header, body}};
    if (!call.scratch)
        return MR_SHORT_OF_MEMORY;
    current = &call;
    const char *fault = load_or_escape(&call, raster->rows);
    current = NULL;
    mr_arena_free(call.scratch);
    return fault && mr_arena_state(raster->arena) != MR_MEMORY_FINE ? MR_SHORT_OF_MEMORY : fault;
}
