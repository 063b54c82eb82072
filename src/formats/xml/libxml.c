#include "formats/xml/libxml.h"

#include "os/threads.h"

#define SLOT(name) OS_FUNCTION_SLOT(mr_libxml, name)

bool mr_load_libxml(marrow_context *context, mr_libxml *calls)
{
    static const os_function_slot slots[] = {MR_LIBXML_FUNCTIONS(SLOT){0}};
    static bool is_initialised;
    if (!mr_need_functions(context, LIBXML2_SONAME, slots, calls))
        return false;
    os_once(&is_initialised, calls->xmlInitParser);
    return true;
}
