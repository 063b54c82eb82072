/* BCH files put together by hand. Every offset and number here and in the tests is written out from
 * the format's description, and none comes from the reader's headers. */
#ifndef TESTS_BCH_KIT_H
#define TESTS_BCH_KIT_H

#include "support.h"

enum { KIT_CONTENTS, KIT_STRINGS, KIT_COMMANDS, KIT_DATA, KIT_EXTRA, KIT_SECTIONS };

/* A section times 0x10000, plus an offset into it. */
typedef uint32_t spot;

typedef struct {
    int version;
    int vertex_kind; /* texels are one below, and indices of 16 and 8 bits the two above */
    bool has_culling, has_second_list;
} bch_layout;

#define USUAL_LAYOUT ((bch_layout){0x21, 6, true, true})

/* Where the parts of the sample are. */
typedef struct {
    spot model, bones, material, samplers, settings, mesh, submesh, texture, table;
} bch_sample;

/* Starts a file afresh, with these in it:
 * - the model "sign", moved by 10 along X, whose bone "arm" stands 2 above its bone "root";
 * - one mesh of node "face": a square from (0, 0, 0) to (1, 1, 0) on "arm", in layer 1;
 * - the material "paint", which shows the texture "cloth", of 8 x 8 green texels;
 * - the table "ramp" in the set "curves". */
bch_sample kit_sample(bch_layout layout);
/* Another such model, with the first one's materials and meshes. */
spot kit_twin_model(const bch_sample *sample, const char *name);

spot kit_take(int section, size_t size);
spot kit_add(int section, const void *bytes, size_t size);
/* Of contents, with their pointers. */
void kit_copy(spot to, spot from, size_t size);
void kit_set(spot at, uint32_t value, size_t size);
void kit_floats(spot at, const float *values, size_t count);
/* A kind of MR_NONE makes the pointer null. */
void kit_point(spot at, spot target, int kind);
void kit_array(spot at, spot first, uint32_t count);
void kit_name(spot at, const char *text);
/* Makes one of the root's dictionaries list these items. */
void kit_list(spot slot, const spot *items, uint32_t count);

/* A list of commands ends at the field that is to count it. Each command returns the spot of its
 * first value. */
void kit_begin_list(void);
spot kit_command(uint32_t header, const uint32_t *values, size_t count);
void kit_address(uint32_t to_register, spot target, int kind);
void kit_uniform(uint32_t number, float x, float y, float z, float w);
void kit_end_list(spot field);

#define LISTED(type, ...) (const type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define KIT_COMMAND(header, ...) kit_command(header, LISTED(uint32_t, __VA_ARGS__))
#define KIT_FLOATS(at, ...) kit_floats(at, LISTED(float, __VA_ARGS__))
#define KIT_ADD(section, type, ...)                                                                \
    kit_add(section, (const type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

/* Returns the path. */
const char *kit_save(const char *path);

#endif
