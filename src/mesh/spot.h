/* A place on a surface. */
#ifndef MR_MESH_SPOT_H
#define MR_MESH_SPOT_H

#include <stdint.h>

typedef struct mr_spot {
    uint32_t triangle;
    float weights[2];  /* of its corners 1 and 2 */
    float steps[2][2]; /* how those change to the next texel, across and down; 0 for a mere point */
} mr_spot;

#endif
