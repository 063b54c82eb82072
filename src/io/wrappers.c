#include "io/wrappers.h"

#include "base/path.h"
#include "base/text.h"
#include "io/lz11.h"

enum { MOST_LAYERS = 4 };
enum { BANNER_COMMON_MODEL = 0x8, BANNER_LANGUAGE_MODELS = 0xC, BANNER_LANGUAGES = 13 };

static mr_bytes fail_at(const mr_input *input, size_t offset, const char *code, const char *what,
                        const char *fault)
{
    mr_error(input->context, (mr_place){input->path, .offset = offset}, code,
             "the %s %s; the file is damaged or cut short, so copy it again", what, fault);
    return (mr_bytes){0};
}

static mr_bytes unpack_lz11(const mr_input *input, mr_arena *arena, mr_bytes file, size_t start)
{
    mr_unpacked result = mr_lz11_unpack(arena, (mr_bytes){file.bytes + start, file.size - start});
    return result.fault
               ? fail_at(input, start + result.fault_at, "bad-packing", "LZ11 stream", result.fault)
               : result.content;
}

static mr_bytes open_lz11(const mr_input *input, mr_arena *arena, mr_bytes file, const char *wanted)
{
    (void)wanted;
    return unpack_lz11(input, arena, file, 0);
}

static bool looks_like_banner(mr_bytes head)
{
    return mr_bytes_start_with(head, "CBMD");
}

static mr_bytes open_banner(const mr_input *input, mr_arena *arena, mr_bytes file,
                            const char *wanted)
{
    static const char *const languages[BANNER_LANGUAGES] = {
        "EUR_EN", "EUR_FR", "EUR_GE", "EUR_IT", "EUR_SP", "EUR_DU", "EUR_PO",
        "EUR_RU", "JPN_JP", "USA_EN", "USA_FR", "USA_SP", "USA_PO"};
    uint32_t start = 0, starts[BANNER_LANGUAGES];
    if (file.size < BANNER_LANGUAGE_MODELS + sizeof starts)
        return fail_at(input, file.size, "cgfx-range", "banner", "ends within its header");
    memcpy(&start, file.bytes + BANNER_COMMON_MODEL, sizeof start);
    memcpy(starts, file.bytes + BANNER_LANGUAGE_MODELS, sizeof starts);
    const char *other = NULL;
    for (int at = 0; at < BANNER_LANGUAGES; at++) {
        if (starts[at] && wanted && mr_same(wanted, languages[at])) {
            start = starts[at];
            other = NULL;
            break;
        }
        other = starts[at] && !other ? languages[at] : other;
    }
    if (other)
        mr_note(
            input->context, (mr_place){input->path}, "banner-languages",
            "the banner also has models for single languages; ask for one by its name, such as %s",
            other);
    return start < file.size ? unpack_lz11(input, arena, file, start)
                             : fail_at(input, BANNER_COMMON_MODEL, "cgfx-range", "banner",
                                       "has its model past its end");
}

typedef struct {
    bool (*recognise)(mr_bytes head);
    mr_bytes (*open)(const mr_input *input, mr_arena *arena, mr_bytes file, const char *wanted);
} wrapper;

static const wrapper *wrapper_of(const mr_input *input)
{
    static const wrapper wrappers[] = {{looks_like_banner, open_banner},
                                       {mr_looks_like_lz11, open_lz11}};
    /* A TGA starts with the length of its comment, which may happen to be LZ11's one-byte tag. */
    if (mr_same_ignoring_case(mr_path_extension(input->path), ".tga"))
        return NULL;
    for (const wrapper *at = wrappers; at < wrappers + MR_COUNT(wrappers); at++)
        if (at->recognise(mr_head_of(input)))
            return at;
    return NULL;
}

bool mr_unwrap(mr_input *input, const char *wanted)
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
        mr_bytes content = file.bytes ? outermost->open(input, arena, file, wanted) : file;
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
