/* The printer of a text format's long lists. */
#ifndef MR_FORMATS_PRINTING_H
#define MR_FORMATS_PRINTING_H

#include "base/printer.h"
#include "formats/export.h"

static inline mr_printer mr_printer_for(const mr_export *job)
{
    const mr_output *output = job->files.main;
    return (mr_printer){job->stream, job->arena, job->context->threads,
                        output && *output->target && os_look(output->target).kind == OS_FILE};
}

#endif
