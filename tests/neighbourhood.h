/* The files into which a game splits a model. The extension chooses their format. */
#ifndef TESTS_NEIGHBOURHOOD_H
#define TESTS_NEIGHBOURHOOD_H

#include "mounting.h"

/* A triangle on the bone "pole", which names the texture "cloth" and lacks it. */
given_member bare_flag(const char *extension);
/* Only that texture, all of one colour. */
given_member cloth(uint32_t color, const char *extension);
/* Only a clip, which moves that bone 2 along X. */
given_member motion(const char *name, const char *bone, const char *extension);

given_member written(const marrow_model *model, const char *extension);
marrow_model *load_bytes(given_member file);
given_member named(const char *name, given_member file);
/* A two-letter pack of that one file, under LZ11. */
given_member pack_of(given_member file);

#endif
