/* The files that a scene has read. They outlast its runs, so each is read once. */
#ifndef MR_SCENE_LIBRARY_H
#define MR_SCENE_LIBRARY_H

#include "pose/pose.h"

typedef struct {
    int number;          /* from 1 */
    marrow_model *model; /* with one root and the Standard scaling rule, if it has shapes */
    marrow_pose *pose;   /* scratch */
    bool is_translucent; /* of a picture */
} mr_file;

/* Returns a model for the caller to free, or NULL after a failure, which it reports. */
typedef marrow_model *mr_loader(marrow_context *context, const char *path, const char *wanted);

/* Zeroed apart from the arena and the loader. */
typedef struct {
    mr_arena *arena;
    mr_loader *load;
    mr_file **files;
    int count;
    mr_map by_name; /* as asked for, and as found */
    mr_texture ramps[2];
} mr_library;

/* NULL if it has not been read. */
const mr_file *mr_known_file(const mr_library *library, const char *name);
/* Reads the file at `path`, to be known by that and by `name`. NULL after a failure, which it
 * reports. */
const mr_file *mr_read_into_library(marrow_context *context, mr_library *library, const char *name,
                                    const char *path);

/* Black to white: from left to right, or from the centre to the edge. NULL if memory is short. */
const mr_texture *mr_ramp(mr_library *library, bool radial);

#endif
