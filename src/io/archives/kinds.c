#include "io/archives/archive.h"

/* Those with a magic come before those that are guessed. */
static const mr_archive_kind *const kinds[] = {
    &mr_sarc_kind, &mr_narc_kind, &mr_darc_kind, &mr_garc_kind, &mr_pack_kind,
};

const mr_archive_kind *mr_archive_kind_of(mr_extent extent, mr_bytes head)
{
    for (int at = 0; at < MR_COUNT(kinds); at++)
        if (kinds[at]->recognise(extent, head))
            return kinds[at];
    return NULL;
}
