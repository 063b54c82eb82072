/* glTF 2.0: .glb and .gltf. */
#ifndef MR_GLTF_GLTF_H
#define MR_GLTF_GLTF_H

#include "formats/format.h"

extern const mr_codec mr_gltf_codec;

void mr_glb_write(mr_export *job);
void mr_gltf_write(mr_export *job);

#endif
