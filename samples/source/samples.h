/* The program that makes our sample models. It stops at the first failure. */
#ifndef SAMPLES_H
#define SAMPLES_H

#include "model/builder.h"
#include "model/pbr.h"

#define TURN 6.2831853F

void *need(void *pointer);

mr_color color_of(uint32_t rrggbb);
/* Short numbers keep the files small and readable. */
vec3s rounded(vec3s v);

/* These return the new item's index. */
int add_bone(marrow_model *model, const char *name, int parent, vec3s place, vec3s degrees);
int add_material(marrow_model *model, const char *name, const mr_pbr *pbr);
void add_mesh(marrow_model *model, int shape, int material, const char *node);

void make_windmill(marrow_model *model);
void make_octopus(marrow_model *model);

#endif
