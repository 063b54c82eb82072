/* All that a file lies in, and putting other content back through it. The first layer is the file
 * itself, and each after it is the archive that holds the one before. Any may have wrappers. */
#ifndef MR_REWRITING_LAYERS_H
#define MR_REWRITING_LAYERS_H

#include "io/mount.h"
#include "io/wrappers.h"

typedef struct {
    const char *path;
    const mr_archive *archive; /* NULL for the first */
    mr_seat seat;              /* in the next; none for the last */
    const char *packing;       /* the name of its outermost wrapper, or NULL */
} mr_layer;

typedef struct {
    marrow_context *context;
    mr_arena *arena;
    mr_layer layers[MR_DEEPEST_MOUNT + 1];
    int count;        /* 0 if the file cannot be read a second time, as a pipe cannot */
    int writable;     /* so many of them come before the first of a kind that is not written */
    mr_bytes content; /* of the file, without its wrappers */
    mr_wrapping wrapping;
} mr_layers;

/* False after a failure, which it reports or leaves in the arena. Close them in any case. */
bool mr_open_layers(mr_layers *layers, marrow_context *context, mr_arena *arena, const char *path);
void mr_close_layers(mr_layers *layers);

static inline bool mr_is_old_content(const mr_layers *layers, mr_bytes content)
{
    return mr_bytes_are_equal(content, layers->content);
}

/* Writes that layer with the file's content replaced, and each wrapper on the way as it was. The
 * same content gives the very same bytes. False after a failure, as above. */
bool mr_write_layer(const mr_layers *layers, int index, mr_bytes content, FILE *stream);

#endif
