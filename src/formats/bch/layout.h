/* What the reader, the writer and the patcher all know of the bytes. */
#ifndef MR_BCH_LAYOUT_H
#define MR_BCH_LAYOUT_H

#include "formats/bch/layout_file.h"
#include "formats/bch/layout_material.h"
#include "formats/bch/layout_model.h"
#include "formats/bch/layout_texture.h"

#endif
