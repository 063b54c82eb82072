/* glTF's own numbers and words, for reading and for writing. */
#ifndef MR_GLTF_FORMAT_H
#define MR_GLTF_FORMAT_H

#include "model/clip.h"
#include "model/material.h"

enum { GLB_HEADER = 12, GLB_CHUNK_HEADER = 8, GLB_JSON = 0x4E4F534A, GLB_BINARY = 0x004E4942 };

enum { GL_BYTE = 5120, GL_UBYTE, GL_SHORT, GL_USHORT, GL_UINT = 5125, GL_FLOAT };

enum {
    GL_POINTS,
    GL_LINES,
    GL_LINE_LOOP,
    GL_LINE_STRIP,
    GL_TRIANGLES,
    GL_TRIANGLE_STRIP,
    GL_TRIANGLE_FAN
};

/* By mr_filter, and by mr_wrap. glTF has no border. */
static const int gl_filters[] = {9728, 9729, 9984, 9986, 9985, 9987};
static const int gl_wraps[] = {33071, 33071, 10497, 33648};

static const char *const gl_types[17] = {[1] = "SCALAR", "VEC2",       "VEC3",
                                         "VEC4",         [9] = "MAT3", [16] = "MAT4"};
static const char *const gl_paths[MR_ANIMATES_WEIGHTS + 1] = {"translation", "rotation", "scale",
                                                              "weights"};
static const char *const gl_interpolations[MR_INTERPOLATION_COUNT] = {"STEP", "LINEAR",
                                                                      "CUBICSPLINE"};

#endif
