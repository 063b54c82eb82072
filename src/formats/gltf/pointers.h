/* KHR_animation_pointer: where a glTF keeps what a channel changes. */
#ifndef MR_GLTF_POINTERS_H
#define MR_GLTF_POINTERS_H

#include "formats/gltf/format.h"

#define GL_POINTER "extensions/KHR_animation_pointer/pointer"

/* By mr_owner. A pointer is one of these, an index, a slash, and a path within that item. */
static const char *const gl_owners[MR_NAMED_OWNERS] = {[MR_OF_BONE] = "/nodes/",
                                                       [MR_OF_MATERIAL] = "/materials/",
                                                       [MR_OF_LAMP] = ("/" GL_LIGHTS "/lights/"),
                                                       [MR_OF_CAMERA] = "/cameras/"};

typedef struct {
    char text[120]; /* empty if there is none */
} mr_gltf_path;

/* The target's item does not count. `is_other_kind` is for a material with specular and glossiness,
 * or a camera without perspective. */
mr_gltf_path mr_gltf_path_of(const mr_clip_target *target, bool is_other_kind);

/* Whether that path holds one minus the target's value. */
static inline bool mr_is_glossiness(const char *path)
{
    return mr_ends_with(path, "/glossinessFactor");
}

/* Keys of one minus the value. They have no values if memory is short. */
mr_segment mr_complement_keys(mr_arena *arena, mr_segment keys);

#endif
