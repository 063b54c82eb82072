/* Converting a model back into the archive, or the wrapper, that it was read from. */
#ifndef MR_CONVERT_PUT_BACK_H
#define MR_CONVERT_PUT_BACK_H

#include "convert/ready.h"
#include "io/rewriting/layers.h"

/* put_back.c: the whole conversion, for an output whose extension is no written format's. False,
 * with nothing reported, if that output has nothing to do with what the model lies in. */
bool mr_put_back(marrow_context *context, const mr_order *order, const char *path,
                 const char *extension);

/* layer_choice.c: the layer that an output stands for. `name` is NULL if only the extension counts.
 * MR_NONE if there is none; it then reports why, unless there is no more to say than of any
 * unknown extension. */
int mr_choose_layer(const mr_layers *layers, const char *path, const char *name,
                    const char *extension);
/* Such as "SARC in Yaz0". */
mr_advice mr_describe_layer(const mr_layer *layer);
/* The format that the name has before a packed file's extension, as in a.bcres.lz; or NULL. */
const mr_file_format *mr_format_within(const char *name);

#endif
