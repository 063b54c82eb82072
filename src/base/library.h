/* Libraries that are loaded when they are first needed, so that other work does not wait for them:
 * the C++ runtime and libxml2's Unicode tables alone take an eighth of a first picture's time. */
#ifndef MR_BASE_LIBRARY_H
#define MR_BASE_LIBRARY_H

#include "base/context.h"
#include "os/process.h"

/* As os_load_functions, for one that every installation should have. It reports a failure. */
bool mr_need_functions(marrow_context *context, const char *file, const os_function_slot *slots,
                       void *structure);

#endif
