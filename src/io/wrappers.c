#include "io/wrappers.h"

#include "base/path.h"
#include "base/text.h"
#include "io/lz11.h"

enum { MOST_LAYERS = 4 };

static mr_bytes open_lz11(const mr_input *input, mr_arena *arena, mr_bytes file)
{
    mr_unpacked result = mr_lz11_unpack(arena, file);
    if (result.fault)
        mr_error(input->context, (mr_place){input->path, .offset = result.fault_at}, "bad-packing",
                 "the LZ11 stream %s; the file is damaged or cut short, so copy it again",
                 result.fault);
    return result.content;
}

typedef struct {
    bool (*recognise)(mr_bytes head);
    mr_bytes (*open)(const mr_input *input, mr_arena *arena, mr_bytes file);
} wrapper;

static const wrapper *wrapper_of(const mr_input *input)
{
    static const wrapper wrappers[] = {{mr_looks_like_lz11, open_lz11}};
    /* A TGA starts with the length of its comment, which may happen to be LZ11's one-byte tag. */
    if (mr_same_ignoring_case(mr_path_extension(input->path), ".tga"))
        return NULL;
    for (const wrapper *at = wrappers; at < wrappers + MR_COUNT(wrappers); at++)
        if (at->recognise(mr_head_of(input)))
            return at;
    return NULL;
}

bool mr_unwrap(mr_input *input)
{
    marrow_context *context = input->context;
    const wrapper *outermost = NULL;
    for (int layers = 0; (outermost = wrapper_of(input)); layers++) {
        if (layers == MOST_LAYERS) {
            mr_error(context, (mr_place){input->path}, "bad-packing",
                     "the file is packed more than the limit of %d times; unpack it first",
                     MOST_LAYERS);
            return false;
        }
        mr_arena *arena = mr_arena_new(context->memory_limit);
        mr_bytes file = arena ? mr_input_read_all(input, arena) : (mr_bytes){0};
        mr_bytes content = file.bytes ? outermost->open(input, arena, file) : file;
        if (!content.bytes) {
            mr_finish(context, arena, input->path);
            mr_arena_free(arena);
            return false;
        }
        mr_release_bytes(arena, file);
        mr_input_replace(input, arena, content);
    }
    return !input->failed;
}
