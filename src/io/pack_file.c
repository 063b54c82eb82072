/* Compresses a file of any kind. */
#include "base/text.h"
#include "io/input.h"
#include "io/lz11.h"
#include "io/output.h"

static void pack(marrow_context *context, mr_arena *arena, const char *from, const char *to)
{
    mr_input input;
    if (!mr_input_open(&input, context, from))
        return;
    mr_bytes content = input.size > MR_LZ11_MOST_BYTES ? (mr_bytes){NULL, (size_t)input.size}
                                                       : mr_input_read_all(&input, arena);
    mr_input_close(&input);
    if (content.size > MR_LZ11_MOST_BYTES) {
        mr_error(context, (mr_place){from}, "file-limit",
                 "LZ11 packs only a file below 16 MiB, and this has %zu bytes; split it",
                 content.size);
        return;
    }
    mr_bytes packed = content.bytes ? mr_lz11_pack(arena, content) : content;
    mr_output output;
    if (packed.bytes && mr_output_open(&output, context, to)) {
        fwrite(packed.bytes, 1, packed.size, output.stream);
        mr_output_commit(&output);
    }
}

marrow_status marrow_pack_file(marrow_context *context, const char *method, const char *from,
                               const char *to)
{
    mr_begin(context);
    if (!mr_same_ignoring_case(method, "lz11"))
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "no file is packed as \"%s\"; choose lz11", method);
    mr_arena *arena = mr_arena_new(context->memory_limit);
    if (arena)
        pack(context, arena, from, to);
    mr_finish(context, arena, from);
    mr_arena_free(arena);
    return context->status;
}
