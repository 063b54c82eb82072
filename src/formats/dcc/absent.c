/* In place of the importer, where assimp was not found. */
#include "formats/dcc/importer.h"

void mr_run_importer(mr_import *import, FILE *reply)
{
    (void)import;
    fputc(MR_IMPORTER_MISSING, reply);
    fputs("this copy of Marrow was built without it, and must be built again", reply);
}
