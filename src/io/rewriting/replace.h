/* An archive with one member changed, and all else as it was. */
#ifndef MR_REWRITING_REPLACE_H
#define MR_REWRITING_REPLACE_H

#include "io/archives/archive.h"
#include "io/rewriting/splice.h"

bool mr_is_rewritten(const mr_archive_kind *kind);
/* Whether archives of that kind, which is rewritten, often have the extension. */
bool mr_is_usual_extension(const mr_archive_kind *kind, const char *extension);
/* Those extensions, of all such kinds and each once; NULL past the last. */
const char *mr_archive_extension_at(size_t index);
/* Whether it is one of them. */
bool mr_is_archive_extension(const char *extension);

typedef struct {
    mr_splice file; /* of no use after a fault, or a failure in its arena */
    mr_archive_fault fault;
} mr_replaced;

/* For a kind that is rewritten. The result is in the content's arena. `is_padded` says that what
 * follows the archive's stated end is the padding of a pack around it, and may go. */
mr_replaced mr_replace_member(const mr_archive *archive, int member, const mr_splice *content,
                              bool is_padded);

#endif
