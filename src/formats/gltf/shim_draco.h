/* Draco's decoder, for C. The shim is a module of its own, so that only a file that needs it waits
 * for libdraco and the C++ runtime. */
#ifndef MR_GLTF_SHIM_DRACO_H
#define MR_GLTF_SHIM_DRACO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    void *decoded; /* NULL after a failure */
    uint32_t face_count, point_count;
    bool lacked_memory;
    char fault[120];
} mr_draco_mesh;

/* One more than the faces and vertices that the header promises; 0 if it is not a mesh's. */
uint64_t mr_draco_measure(const uint8_t *bytes, size_t size);
void mr_draco_decode(const uint8_t *bytes, size_t size, mr_draco_mesh *mesh);
void mr_draco_free(mr_draco_mesh *mesh);

void mr_draco_copy_indices(const mr_draco_mesh *mesh, uint32_t *indices);
/* For each point. Whole numbers are divided by `divisor`, unless it is 0. False if there is no
 * sound attribute of that unique id with so many components. */
bool mr_draco_copy_attribute(const mr_draco_mesh *mesh, uint32_t id, int components, float divisor,
                             float *numbers);

#ifdef __cplusplus
}
#endif

#endif
