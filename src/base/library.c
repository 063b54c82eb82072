#include "base/library.h"

bool mr_need_functions(marrow_context *context, const char *file, const os_function_slot *slots,
                       void *structure)
{
    const char *reason = os_load_functions(file, slots, structure);
    if (reason)
        mr_fail(context, MARROW_BAD_PATH, MR_NOWHERE, "library-missing",
                "this needs %s, which could not be loaded (%.200s); install it", file, reason);
    return !reason;
}
