/* Compresses a file of any kind. */
#include "io/output.h"
#include "io/wrappers.h"

static void pack(marrow_context *context, mr_arena *arena, const mr_wrapper *wrapper,
                 const char *from, const char *to)
{
    mr_bytes content = mr_read_file(context, arena, from);
    mr_bytes packed =
        content.bytes ? mr_pack_as(context, arena, wrapper, content, (mr_bytes){0}, from) : content;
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
    const mr_wrapper *wrapper = mr_wrapper_named(method);
    if (!wrapper)
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "no file is packed as \"%s\"; choose yaz0, lz10, lz11, lz13 or zlib",
                       method);
    mr_arena *arena = mr_arena_new(context->memory_limit);
    if (arena)
        pack(context, arena, wrapper, from, to);
    mr_finish(context, arena, from);
    mr_arena_free(arena);
    return context->status;
}
