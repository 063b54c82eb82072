/* How the format spells each enumeration: one table for reading, writing and reporting. */
#ifndef MR_MODEL_WORDS_H
#define MR_MODEL_WORDS_H

#include "base/common.h"

/* A list ends with a NULL spelling. A value's first spelling is the best attested; later ones
 * are what some exporter writes. */
typedef struct {
    const char *spelling;
    int value;
} mr_word;

/* Ignores letter case, underscores and surrounding space. */
const mr_word *mr_find_word(const mr_word *words, const char *text);
/* The value must be in the list. */
const char *mr_spell(const mr_word *words, int value);

extern const mr_word mr_boolean_words[], mr_view_culling_words[], mr_scaling_rule_words[],
    mr_billboard_words[], mr_skinning_words[], mr_topology_words[], mr_usage_words[],
    mr_storage_words[], mr_texel_format_words[], mr_layer_words[], mr_routing_words[],
    mr_culling_words[], mr_mapping_words[], mr_matrix_mode_words[], mr_minify_words[],
    mr_magnify_words[], mr_wrap_words[], mr_layer_config_words[], mr_unit_words[], mr_bump_words[],
    mr_fresnel_words[], mr_lookup_input_words[], mr_lookup_scale_words[], mr_stage_scale_words[],
    mr_combine_words[], mr_color_slot_words[], mr_buffer_input_words[], mr_source_words[],
    mr_color_operand_words[], mr_alpha_operand_words[], mr_test_words[], mr_blend_mode_words[],
    mr_logic_words[], mr_factor_words[], mr_equation_words[], mr_stencil_action_words[];

#endif
