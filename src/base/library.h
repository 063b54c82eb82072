/* Libraries that are loaded when they are first needed, so that other work does not wait for them:
 * the C++ runtime and libxml2's Unicode tables alone take an eighth of a first picture's time. */
#ifndef MR_BASE_LIBRARY_H
#define MR_BASE_LIBRARY_H

#include "base/context.h"

typedef struct {
    const char *name;
    size_t offset;
} mr_function_slot;

/* For a structure with a pointer to each function, under its own name. */
#define MR_FUNCTION_POINTER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define MR_FUNCTION_SLOT(type, name) {#name, offsetof(type, name)},

/* Fills the structure; the slots end with a NULL name. Returns NULL, or else why it could not. The
 * library stays loaded. */
const char *mr_load_functions(const char *file, const mr_function_slot *slots, void *structure);
/* The same for a library that every installation should have. It reports a failure. */
bool mr_need_functions(marrow_context *context, const char *file, const mr_function_slot *slots,
                       void *structure);

#endif
