/* glTF 2.0: .glb and .gltf. */
#ifndef MR_GLTF_GLTF_H
#define MR_GLTF_GLTF_H

#include "formats/format.h"

extern const mr_codec mr_gltf_codec;

/* Reads from memory that lasts as long as the model. If another format was `translated` into these
 * bytes, messages leave out JSON pointers. */
bool mr_gltf_read_bytes(marrow_context *context, mr_bytes file, marrow_model *model,
                        bool translated);

void mr_glb_write(mr_export *job);
void mr_gltf_write(mr_export *job);

#endif
