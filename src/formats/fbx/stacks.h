/* Animation stacks, and 6100's takes: which curves drive which property, layer upon layer. */
#ifndef MR_FBX_STACKS_H
#define MR_FBX_STACKS_H

#include "formats/fbx/curves.h"

typedef struct {
    enum { MR_FBX_ADDS, MR_FBX_OVERRIDES, MR_FBX_MIXES } mode;
    bool is_first, composes_rotation, composes_scale;
    double weight; /* in percent */
    struct mr_fbx_driver *weight_driver;
} mr_fbx_layer;

/* What one layer does to one property. */
typedef struct mr_fbx_driver {
    mr_fbx_object *target;
    mr_bytes property;
    const mr_fbx_layer *layer;
    mr_fbx_curve *curves[3];
    double constants[3]; /* for a component with no curve; NaN for its value at rest */
    mr_location location;
    bool is_used;
    struct mr_fbx_driver *above; /* the next layer's */
} mr_fbx_driver;

typedef struct {
    const char *name;
    double start, stop;      /* in ticks */
    mr_fbx_driver **drivers; /* the lowest of each property */
    mr_fbx_driver **tops;
    int driver_count;
    mr_map by_property;
} mr_fbx_stack;

/* Returns how many there are. */
int mr_fbx_read_stacks(mr_fbx *fbx, mr_fbx_stack **stacks);

/* For those who read them. `made` is copied, and lies above the property's earlier drivers. */
void mr_fbx_add_driver(mr_fbx *fbx, mr_fbx_stack *stack, const mr_fbx_driver *made);
/* takes.c */
void mr_fbx_read_take(mr_fbx *fbx, const mr_fbx_record *take, mr_fbx_stack *stack);

/* The lowest, or NULL. */
mr_fbx_driver *mr_fbx_driver_of(const mr_fbx_stack *stack, const mr_fbx_object *target,
                                mr_bytes property);

/* ---- layers.c ---- */

/* A property during one stack, or at rest. */
typedef struct {
    double rest[3];
    mr_fbx_driver *driver; /* NULL if it stays at rest */
    enum { MR_FBX_PLAIN, MR_FBX_ANGLES, MR_FBX_FACTORS } meaning;
    int order; /* of angles */
} mr_fbx_animated;

/* The stack may be NULL. */
mr_fbx_animated mr_fbx_animated_property(const mr_fbx *fbx, const mr_fbx_stack *stack,
                                         mr_fbx_object *object, mr_bytes name, double otherwise);

void mr_fbx_evaluate(const mr_fbx_animated *property, double ticks, double value[3]);

/* Adds the moments of all its curves. Returns how many layers drive it, or MR_NONE after a failure.
 */
int mr_fbx_add_moments_of(mr_import *import, const mr_fbx_animated *property,
                          mr_fbx_moments *moments);

/* Whether the drivers from this one up may give other values than those. */
bool mr_fbx_departs_from(const mr_fbx_driver *driver, const double rest[3]);

#endif
