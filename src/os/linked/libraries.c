/* Loading, where the libraries are linked into the program and a slot holds its own address. */
#include <meshoptimizer.h>
#include <string.h>

#include "os/process.h"

#define NAMED(function) {#function, 0, (void (*)(void))(function)},

/* A glTF file chooses among these by name. */
static const os_function_slot named[] = {
    NAMED(meshopt_decodeVertexBuffer) NAMED(meshopt_decodeIndexBuffer)
        NAMED(meshopt_decodeIndexSequence) NAMED(meshopt_decodeFilterOct)
            NAMED(meshopt_decodeFilterQuat) NAMED(meshopt_decodeFilterExp){0}};

static const os_function_slot *with_address(const os_function_slot *slot)
{
    for (const os_function_slot *at = named; !slot->address && at->name; at++)
        if (strcmp(at->name, slot->name) == 0)
            return at;
    return slot;
}

const char *os_load_functions(const char *file, const os_function_slot *slots, void *structure)
{
    (void)file;
    for (; slots->name; slots++) {
        void (*address)(void) = with_address(slots)->address;
        if (!address)
            return "it was left out of this build";
        memcpy((char *)structure + slots->offset, (void *)&address, sizeof address);
    }
    return NULL;
}

const char *os_load_module(const char *name, const os_function_slot *slots, void *structure)
{
    return os_load_functions(name, slots, structure);
}
