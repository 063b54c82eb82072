/* Direct3D's block compression, BC1 to BC5. */
#ifndef MR_IMAGE_BC_H
#define MR_IMAGE_BC_H

#include "image/raster.h"

typedef enum { MR_NOT_BC, MR_BC1, MR_BC2, MR_BC3, MR_BC4, MR_BC5 } mr_bc_format;

enum { MR_BC_SIDE = 4 };

static inline size_t mr_bc_block_size(mr_bc_format format)
{
    return format == MR_BC1 || format == MR_BC4 ? 8 : 16;
}

/* BC4 becomes a grey. BC5 is the X and Y of a normal, and blue gets its Z. Only those two may be
 * signed. The blocks at the right and the bottom may reach past the rows. */
void mr_decode_bc(mr_bc_format format, bool is_signed, const uint8_t *blocks, mr_rows to);

#endif
