/* Stanford's PLY, as text and in binary of either byte order. It is only read. */
#ifndef MR_PLY_PLY_H
#define MR_PLY_PLY_H

#include "formats/format.h"

extern const mr_codec mr_ply_codec;

#endif
