#include "base/library.h"

#include <dlfcn.h>

const char *mr_load_functions(const char *file, const mr_function_slot *slots, void *structure)
{
    void *library = dlopen(file, RTLD_LAZY), *address = library;
    for (; address && slots->name; slots++) {
        address = dlsym(library, slots->name);
        memcpy((char *)structure + slots->offset, &address, sizeof address);
    }
    const char *reason = address ? NULL : dlerror();
    return address || reason ? reason : file;
}

bool mr_need_functions(marrow_context *context, const char *file, const mr_function_slot *slots,
                       void *structure)
{
    const char *reason = mr_load_functions(file, slots, structure);
    if (reason)
        mr_fail(context, MARROW_BAD_PATH, MR_NOWHERE, "library-missing",
                "this needs %s, which could not be loaded (%.200s); install it", file, reason);
    return !reason;
}
