/* The functions of libxml2 that we call. It is loaded when the first XML file is read. */
#ifndef MR_XML_LIBXML_H
#define MR_XML_LIBXML_H

#include <libxml/parser.h>

#include "base/library.h"

#define MR_LIBXML_FUNCTIONS(f)                                                                     \
    f(xmlCreatePushParserCtxt) f(xmlCtxtUseOptions) f(xmlDictQLookup) f(xmlFreeParserCtxt)         \
        f(xmlInitParser) f(xmlParseChunk) f(xmlStopParser) f(xmlBufferAdd) f(xmlBufferContent)     \
            f(xmlBufferCreateSize) f(xmlBufferFree) f(xmlBufferLength) f(xmlCharEncCloseFunc)      \
                f(xmlCharEncInFunc) f(xmlFindCharEncodingHandler) f(xmlSetStructuredErrorFunc)     \
                    f(__xmlStructuredError) f(__xmlStructuredErrorContext)

typedef struct {
    MR_LIBXML_FUNCTIONS(OS_FUNCTION_POINTER)
} mr_libxml;

#if LIBXML_VERSION >= 21200
typedef const xmlError mr_libxml_error;
#else
typedef xmlError mr_libxml_error;
#endif

/* Reports a failure. */
bool mr_load_libxml(marrow_context *context, mr_libxml *calls);

#endif
