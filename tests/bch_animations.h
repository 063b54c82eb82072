/* Files of animations alone, laid out by hand so that they owe nothing to the writer. */
#ifndef TESTS_BCH_ANIMATIONS_H
#define TESTS_BCH_ANIMATIONS_H

#include "support.h"

/* The file's own numbers. */
enum { SKELETAL, MATERIAL, VISIBILITY, LIGHT, CAMERA, FOG };
enum { FLOAT, INTEGER, VECTOR2, VECTOR3, TRANSFORM, COLOR, TEXTURE, BAKED, BOOLEAN, MATRICES };

/* Starts the one file that the rest add to. Places are offsets in its contents. */
void begin_animations(int version);
char *save_animations(const char *path);

/* A member belongs to the last animation. Each returns its place. */
size_t add_animation(int kind, const char *name, float frames, bool loops);
size_t add_member(const char *name, int target, int type);
void name_textures(size_t animation, const char *const *names, int count);

void put_word(size_t at, uint32_t word);
void put_floats(size_t at, const float *numbers, size_t count);
/* Points the field at a copy of the bytes, or at zeros. */
size_t put_child(size_t field, const void *bytes, size_t size);

typedef struct {
    int interpolation, format, count;
    const void *keys;
    size_t size;
    float scales[3]; /* zeros stand for 1, 0 and 1 */
    float start, end;
    int before, after;
    bool is_old;
} stored_curve;

/* These make that slot of the member present. The first returns where the curve lies. */
size_t put_curve(size_t member, int slot, stored_curve curve);
void put_constant(size_t member, int slot, float value);
/* A straight line over the frames from 0 to 60. */
void put_line(size_t member, int slot, float from, float to);
/* Of ones and zeros. */
void put_bits(size_t member, const char *bits);
/* At the head of a curve. */
void put_samples(size_t curve, const float *numbers, int components, int count);

/* The stage's model, checked, with the file's clips. */
marrow_model *with_animations(const stage *set);
marrow_pose *at_frame(const marrow_model *model, const char *clip, double frame);

#endif
