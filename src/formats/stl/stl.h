/* STL, as text and in binary. It is only read. */
#ifndef MR_STL_STL_H
#define MR_STL_STL_H

#include "formats/format.h"

extern const mr_codec mr_stl_codec;

#endif
