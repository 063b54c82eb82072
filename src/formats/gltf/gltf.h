/* glTF 2.0: .glb and .gltf. */
#ifndef MR_GLTF_GLTF_H
#define MR_GLTF_GLTF_H

#include "formats/export.h"

bool mr_gltf_recognise(const mr_input *input);
/* Into an empty model. False if it could not be read to the end. */
bool mr_gltf_read(mr_input *input, marrow_model *model, const char *wanted);

/* The same from memory that lasts as long as the model. If another format was `translated`
 * into these bytes, messages leave out JSON pointers. */
bool mr_gltf_read_bytes(marrow_context *context, mr_bytes file, marrow_model *model,
                        bool translated);

void mr_glb_write(mr_export *job);
void mr_gltf_write(mr_export *job);

#endif
