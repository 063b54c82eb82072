/* Replaces the animations of edited clips. */
#include "formats/bch/patcher.h"

void mr_bch_patch_clips(mr_bch_patcher *patch)
{
    if (mr_find_edited_clips(patch->job->model).count)
        mr_record_fault(patch->root, 0, "bad-replacement", "cannot take another clip");
}
