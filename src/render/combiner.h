/* Boils a material's six stages down to a short list of steps on whole RGBA colours. The buffer is
 * resolved, idle and dead stages vanish, and a stage whose halves agree is done once. */
#ifndef MR_RENDER_COMBINER_H
#define MR_RENDER_COMBINER_H

#include "model/material.h"

/* The first steps are the inputs, numbered as mr_source; step k leaves its result in register k. */
enum { MR_COMBINER_INPUTS = MR_SOURCE_TEXTURE3, MR_MAX_STEPS = 128 };

typedef enum {
    MR_STEP_INPUT,
    MR_STEP_CONSTANT, /* `value` */
    MR_STEP_OPERAND,  /* `value` is an mr_operand */
    MR_STEP_COMBINE,  /* `value` is an mr_combine */
    MR_STEP_DOUBLE,
    MR_STEP_MERGE /* the colour of its first input with the alpha of its second */
} mr_step_kind;

typedef struct {
    uint8_t kind, inputs[3];
    uint32_t value;
} mr_step;

typedef struct {
    mr_step steps[MR_MAX_STEPS];
    int step_count, result;
    bool reads[MR_COMBINER_INPUTS];
} mr_combiner;

/* Inputs that are the same at every pixel. */
typedef struct {
    bool is_constant[MR_COMBINER_INPUTS];
    uint32_t colors[MR_COMBINER_INPUTS];
} mr_known_inputs;

/* Without `needs_alpha`, the result's alpha is arbitrary. */
void mr_compile_combiner(const mr_material *material, const mr_known_inputs *known,
                         bool needs_alpha, mr_combiner *combiner);

#endif
