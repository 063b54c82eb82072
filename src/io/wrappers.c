#include "io/wrappers.h"

#include "base/path.h"
#include "base/text.h"
#include "io/mount.h"
#include "io/standard_input.h"

/* Below this, unpacking once is quicker than reading in place, and the memory is no matter. */
enum { LARGE_CONTENT = 8 << 20 };

static void report_fault(marrow_context *context, const char *path, const mr_wrapper *wrapper,
                         mr_unpacked result)
{
    if (result.is_too_large)
        mr_error(context, (mr_place){path}, "file-limit",
                 "the %s stream unpacks to more than the limit of 2 GiB; split the model",
                 wrapper->name);
    else if (result.fault)
        mr_error(context, (mr_place){path, .offset = result.fault_at}, "bad-packing",
                 "the %s stream %s; the file is damaged or cut short, so copy it again",
                 wrapper->name, result.fault);
}

/* 0 if the input is taken at its word, so that a fault in its stream is an error. A name tells only
 * of the outermost wrapper, and an archive's members may otherwise hold anything. */
static size_t padding_of_guess(const mr_input *input, const mr_wrapper *wrapper, bool is_outermost)
{
    const mr_mount *mount = input->seat.mount;
    const char *extension = mr_path_extension(input->path);
    if (is_outermost && mr_is_packed_extension(extension))
        return 0;
    if (mount)
        return mount->archive.kind == &mr_pack_kind ? MR_PACK_PADDING : MR_LOOSE_PADDING;
    /* A TGA starts with the length of its comment, which may happen to be LZ11's one-byte tag. */
    return wrapper == &mr_lz11 && !mr_same_ignoring_case(extension, ".tga") ? 0 : MR_LOOSE_PADDING;
}

/* No stream is much longer than its content, so a large file need not be read to rule it out. */
static bool is_too_long_for(const mr_input *input, const mr_wrapper *wrapper)
{
    uint64_t stated = wrapper->stated_size(mr_head_of(input), input->size);
    return input->size > stated + stated / 8 + 1024;
}

bool mr_unwrap_noting(mr_input *input, mr_wrapping *wrapping)
{
    marrow_context *context = input->context;
    for (int layers = 0; !input->failed; layers++) {
        /* The size of a pipe is not known yet. What a wrapper holds does not have its name. */
        const mr_wrapper *wrapper = mr_wrapper_of(
            mr_head_of(input), MR_MAX(input->size, input->head_size), layers ? NULL : input->path);
        if (!wrapper)
            return true;
        if (layers == MR_MOST_WRAPPERS) {
            mr_error(context, (mr_place){input->path}, "bad-packing",
                     "the file is packed more than the limit of %d times; unpack it first",
                     MR_MOST_WRAPPERS);
            return false;
        }
        if (!mr_settle_stream(input))
            return false;
        /* Streams that were read in place within each other would multiply their work. */
        const mr_unpacking how = {MR_MOST_UNPACKED, padding_of_guess(input, wrapper, layers == 0),
                                  input->content.source ? 0 : LARGE_CONTENT};
        if (how.padding && !wrapper->has_magic && is_too_long_for(input, wrapper))
            return true;
        wrapping->wrappers[layers] = wrapper;
        memcpy(wrapping->heads[layers], input->head, MR_MIN(input->head_size, MR_WRAPPER_HEAD));
        mr_arena *arena = mr_arena_new(context->memory_limit);
        const mr_unpacked result =
            arena ? mr_unpack_extent(wrapper, arena, mr_extent_of_input(input), how)
                  : (mr_unpacked){0};
        if (result.is_ordinary) {
            mr_arena_free(arena);
            break;
        }
        if (!result.content.bytes &&
            !(result.in_place.source && mr_input_hand_over(input, arena))) {
            report_fault(context, input->path, wrapper, result);
            mr_finish(context, arena, input->path);
            mr_arena_free(arena);
            return false;
        }
        wrapping->count++;
        input->packing = wrapping->wrappers[0]->name;
        mr_input_replace(input, arena,
                         result.in_place.source ? result.in_place : mr_extent_of(result.content));
    }
    return !input->failed;
}

bool mr_unwrap(mr_input *input)
{
    return mr_unwrap_noting(input, &(mr_wrapping){0});
}

mr_bytes mr_pack_as(marrow_context *context, mr_arena *arena, const mr_wrapper *wrapper,
                    mr_bytes content, mr_bytes old_head, const char *path)
{
    mr_packed result = wrapper->pack(arena, content, old_head);
    if (result.is_too_large)
        mr_error(context, (mr_place){path}, "file-limit",
                 "%zu bytes are too many for the header of %s; make the content smaller",
                 content.size, wrapper->name);
    return result.file;
}
