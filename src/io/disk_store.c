/* Files on the disk, and standard input. */
#include <errno.h>

#include "base/path.h"
#include "base/text.h"
#include "io/standard_input.h"
#include "io/store.h"

static os_kind look(const marrow_context *context, const char *path)
{
    (void)context;
    return os_look(path).kind;
}

static void list(const marrow_context *context, const char *folder, os_visitor *visit, void *user)
{
    if (!os_list(folder, visit, user) && errno == ENOMEM)
        mr_arena_fail(context->arena, MR_MEMORY_EXHAUSTED);
}

static bool open_file(mr_input *input)
{
    if (mr_same(input->path, MR_STANDARD_STREAM))
        return mr_open_standard_input(input);
    input->handle = os_open(input->path, &input->facts);
    return input->handle != OS_NO_FILE;
}

const mr_store mr_disk_store = {look, list, os_resolve, open_file};
