#include "io/archives/archive.h"

/* A pack may start as a ZIP does. An archive may hold an NCCH just where a loose one has its
 * magic, so those that are known by their first bytes come before it. */
static const mr_archive_kind *const kinds[] = {
    &mr_sarc_kind, &mr_narc_kind, &mr_darc_kind,  &mr_garc_kind,  &mr_zar_kind,
    &mr_gar_kind,  &mr_3dsx_kind, &mr_romfs_kind, &mr_pack_kind,  &mr_zip_kind,
    &mr_ncch_kind, &mr_ncsd_kind, &mr_cia_kind,   &mr_exefs_kind,
};

const mr_archive_kind *mr_archive_kind_of(mr_extent extent, mr_bytes head)
{
    for (int at = 0; at < MR_COUNT(kinds); at++)
        if (kinds[at]->recognise(extent, head))
            return kinds[at];
    return NULL;
}
