#include "image/etc1.h"

#include "image/image.h"

static int base_color(uint64_t color, int half, int channel)
{
    int byte = (int)(color >> (56 - 8 * channel) & 255);
    if (!(color >> 33 & 1))
        return (half ? byte & 15 : byte >> 4) * 17;
    int delta = (byte & 3) - (byte & 4);
    int value = ((byte >> 3) + (half ? delta : 0)) & 31;
    return value << 3 | value >> 2;
}

void mr_etc1_decode_block(uint64_t color, uint64_t alpha, uint32_t *corner, ptrdiff_t stride)
{
    uint32_t palette[2][4] = {{0}};
    for (int half = 0; half < 2; half++) {
        const int *sizes = mr_etc1_modifiers[color >> (37 - 3 * half) & 7];
        for (int channel = 0; channel < 3; channel++) {
            int base = base_color(color, half, channel);
            for (int choice = 0; choice < 4; choice++) {
                int value = choice < 2 ? base + sizes[choice] : base - sizes[choice - 2];
                palette[half][choice] |= (uint32_t)MR_CLAMP(value, 0, 255) << (8 * channel);
            }
        }
    }
    bool flipped = color >> 32 & 1;
    for (int number = 0; number < 16; number++) {
        int x = number / 4, y = number % 4;
        uint64_t choice = (color >> number & 1) | (color >> (15 + number) & 2);
        corner[y * stride + x] = palette[(flipped ? y : x) / 2][choice] |
                                 mr_rgba(0, 0, 0, (unsigned)(alpha >> (4 * number) & 15) * 17);
    }
}

mr_etc1_encoder *mr_etc1_encoder_for(mr_simd level)
{
    return MR_KERNEL_FOR(mr_etc1_encode, level);
}
