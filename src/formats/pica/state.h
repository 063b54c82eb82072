/* Between the GPU's registers and the model's material, a group of registers at a time.
 *
 * Encoders set the registers of colours too. Decoders leave colours alone, since a file may hold
 * them more exactly elsewhere; where it does not, use mr_pica_decode_color(). */
#ifndef MR_PICA_STATE_H
#define MR_PICA_STATE_H

#include "formats/pica/registers.h"
#include "model/texture.h"

/* ---- combiner.c ---- */

/* With whether it feeds the buffer. No register says which of the colours is its constant. */
mr_pica_fault mr_pica_decode_stage(const mr_pica_registers *registers, int index, mr_stage *stage);
/* All the stages, and the buffer. */
void mr_pica_encode_combiner(const mr_material *material, mr_pica_registers *registers);
mr_color mr_pica_decode_color(uint32_t word);

/* ---- output.c ---- */

/* Culling, and the alpha, depth and stencil tests. The GPU cannot cull both faces, so that is
 * encoded as culling neither. */
mr_pica_fault mr_pica_decode_culling(const mr_pica_registers *registers, mr_culling *culling);
mr_alpha_test mr_pica_decode_alpha_test(const mr_pica_registers *registers);
mr_depth_test mr_pica_decode_depth_test(const mr_pica_registers *registers);
mr_stencil mr_pica_decode_stencil(const mr_pica_registers *registers);
void mr_pica_encode_tests(const mr_material *material, mr_pica_registers *registers);

/* What may be written, which a material of the model cannot limit. */
enum { MR_PICA_ALL_CHANNELS = 15 };
typedef struct {
    uint32_t channels, stencil_bits;
} mr_pica_masks;

mr_pica_masks mr_pica_decode_masks(const mr_pica_registers *registers);
void mr_pica_encode_masks(mr_pica_masks masks, mr_pica_registers *registers);

/* The mode is the simplest that has the registers' effect: blending by one and zero is none. */
mr_pica_fault mr_pica_decode_blend(const mr_pica_registers *registers, mr_blend *blend);
void mr_pica_encode_blend(const mr_blend *blend, mr_pica_registers *registers);
/* Which buffers the GPU may read and write, as the material's tests and blending need. */
void mr_pica_encode_access(const mr_material *material, mr_pica_registers *registers);

/* ---- units.c ---- */

/* How a texture unit samples. Its texture's size, format, levels and address are the caller's to
 * encode, and so it is the caller that knows whether mipmaps are used. */
void mr_pica_decode_unit(const mr_pica_registers *registers, int unit, bool has_mipmaps,
                         mr_mapper *mapper);
void mr_pica_encode_unit(const mr_mapper *mapper, int unit, mr_pica_registers *registers);
void mr_pica_decode_texture_size(const mr_pica_registers *registers, int unit, mr_texture *texture);
/* Its size, format and levels, into registers that say nothing else of them. */
void mr_pica_encode_texture(const mr_texture *texture, int unit, mr_pica_registers *registers);

/* ---- lighting.c ---- */

/* The GPU's numbers of layer configurations are below this. It numbers the last one 8, not 7. */
enum { MR_PICA_LAYER_CONFIG_LIMIT = 9 };
int mr_pica_decode_layer_config(int number);
uint32_t mr_pica_encode_layer_config(int layer_config);

/* Each lookup's input, whether that is an absolute value, and its scale. */
mr_pica_fault mr_pica_decode_lookups(const mr_pica_registers *registers,
                                     mr_lookup lookups[MR_LOOKUP_COUNT]);
void mr_pica_encode_lookups(const mr_lookup lookups[MR_LOOKUP_COUNT], mr_pica_registers *registers);
void mr_pica_forget_lookup(mr_pica_registers *registers, mr_lookup_slot slot);
bool mr_pica_is_lookup_scale(uint32_t value);

/* The entries of a lookup table, which go to the GPU through any of several ports. */
bool mr_pica_is_table_port(int number);
/* Empty if memory is short. */
mr_curve mr_pica_decode_table(mr_arena *arena, const uint32_t entries[MR_TABLE_ENTRIES],
                              bool absolute);
void mr_pica_encode_table(const mr_table *table, uint32_t entries[MR_TABLE_ENTRIES]);

/* The 20 bits in which the GPU takes the scale and bias of a light's attenuation. */
uint32_t mr_pica_encode_float20(float value);

#endif
