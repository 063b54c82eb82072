/* Random materials and models, for tests of what must hold for any. */
#ifndef TESTS_RANDOM_SCENE_H
#define TESTS_RANDOM_SCENE_H

#include "support.h"

mr_color random_color(void);
void randomize_combiner(mr_material *material);

/* Bones, billboards, skinned triangles of every size, and materials with every setting random. */
stage random_scene(void);
/* The same with few triangles. */
marrow_model *random_small_model(void);

#endif
