/* Decodes one channel of a CWAV. */
#include "formats/cwav/layout.h"
#include "model/sound.h"

static int16_t clamped(int64_t value)
{
    return (int16_t)MR_CLAMP(value, INT16_MIN, INT16_MAX);
}

static uint64_t pcm8_size(uint64_t length)
{
    return length;
}

static bool decode_pcm8(const mr_cwav_channel *channel)
{
    for (size_t at = 0; at < channel->length; at++)
        channel->samples[at * channel->stride] = (int16_t)((int8_t)channel->bytes[at] * 256);
    return true;
}

static uint64_t pcm16_size(uint64_t length)
{
    return 2 * length;
}

static bool decode_pcm16(const mr_cwav_channel *channel)
{
    for (size_t at = 0; at < channel->length; at++)
        memcpy(&channel->samples[at * channel->stride], channel->bytes + 2 * at, 2);
    return true;
}

/* A group is a lead byte, which picks a pair of weights and a shift, and a nibble for each sample.
 */
enum { GROUP_SAMPLES = 14, GROUP_BYTES = 8, WEIGHT_PAIRS = 8 };

typedef struct {
    int16_t weights[WEIGHT_PAIRS][2], first_lead, last, before_last;
} dsp_state;

static uint64_t dsp_size(uint64_t length)
{
    uint64_t rest = length % GROUP_SAMPLES;
    return length / GROUP_SAMPLES * GROUP_BYTES + (rest ? 1 + (rest + 1) / 2 : 0);
}

static bool decode_dsp(const mr_cwav_channel *channel)
{
    dsp_state state;
    memcpy(&state, channel->state, sizeof state);
    for (size_t at = 0; at < channel->length; at++) {
        const uint8_t *group = channel->bytes + at / GROUP_SAMPLES * GROUP_BYTES;
        if (*group >> 4 >= WEIGHT_PAIRS)
            return false;
        const int16_t *weights = state.weights[*group >> 4];
        int nibble = group[1 + at % GROUP_SAMPLES / 2] >> (at % 2 ? 0 : 4) & 15;
        int64_t sum = ((nibble ^ 8) - 8) * (INT64_C(2048) << (*group & 15)) +
                      (int64_t)weights[0] * state.last + (int64_t)weights[1] * state.before_last;
        state.before_last = state.last;
        channel->samples[at * channel->stride] = state.last = clamped((sum + 1024) >> 11);
    }
    return true;
}

typedef struct {
    int16_t value;
    uint8_t step;
} ima_state;

static uint64_t ima_size(uint64_t length)
{
    return (length + 1) / 2;
}

static bool decode_ima(const mr_cwav_channel *channel)
{
    static const int16_t steps[] = {
        7,     8,     9,     10,    11,    12,    13,    14,    16,    17,    19,   21,    23,
        25,    28,    31,    34,    37,    41,    45,    50,    55,    60,    66,   73,    80,
        88,    97,    107,   118,   130,   143,   157,   173,   190,   209,   230,  253,   279,
        307,   337,   371,   408,   449,   494,   544,   598,   658,   724,   796,  876,   963,
        1060,  1166,  1282,  1411,  1552,  1707,  1878,  2066,  2272,  2499,  2749, 3024,  3327,
        3660,  4026,  4428,  4871,  5358,  5894,  6484,  7132,  7845,  8630,  9493, 10442, 11487,
        12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767};
    static const int moves[] = {-1, -1, -1, -1, 2, 4, 6, 8};
    ima_state state;
    memcpy(&state, channel->state, sizeof state);
    if (state.step >= MR_COUNT(steps))
        return false;
    for (size_t at = 0; at < channel->length; at++) {
        int nibble = channel->bytes[at / 2] >> (at % 2 ? 4 : 0) & 15, step = steps[state.step];
        int change = (step >> 3) + (nibble & 1 ? step >> 2 : 0) + (nibble & 2 ? step >> 1 : 0) +
                     (nibble & 4 ? step : 0);
        state.value = clamped(state.value + (nibble & 8 ? -change : change));
        state.step = (uint8_t)MR_CLAMP(state.step + moves[nibble & 7], 0, MR_COUNT(steps) - 1);
        channel->samples[at * channel->stride] = state.value;
    }
    return true;
}

const mr_cwav_encoding mr_cwav_encodings[MR_CWAV_ENCODINGS] = {
    [MR_CWAV_PCM8] = {"PCM8", 0, pcm8_size, decode_pcm8},
    [MR_CWAV_PCM16] = {MR_PCM16, 0, pcm16_size, decode_pcm16},
    [MR_CWAV_DSP] = {MR_DSP_ADPCM, sizeof(dsp_state), dsp_size, decode_dsp},
    [MR_CWAV_IMA] = {"IMA-ADPCM", sizeof(ima_state), ima_size, decode_ima},
};
