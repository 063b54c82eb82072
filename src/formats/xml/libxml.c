#include "formats/xml/libxml.h"

#include <stdatomic.h>

#define SLOT(name) MR_FUNCTION_SLOT(mr_libxml, name)

bool mr_load_libxml(marrow_context *context, mr_libxml *calls)
{
    static const mr_function_slot slots[] = {MR_LIBXML_FUNCTIONS(SLOT){0}};
    static atomic_flag busy = ATOMIC_FLAG_INIT;
    if (!mr_need_functions(context, LIBXML2_SONAME, slots, calls))
        return false;
    /* Only the first call does anything, but two threads must not make it at once. */
    while (atomic_flag_test_and_set(&busy))
        continue;
    calls->xmlInitParser();
    atomic_flag_clear(&busy);
    return true;
}
