/* A sound, decoded to 16 bits. */
#ifndef MR_MODEL_SOUND_H
#define MR_MODEL_SOUND_H

#include "base/bytes.h"

enum { MR_MOST_CHANNELS = 64, MR_HIGHEST_RATE = 1000000, MR_MOST_SAMPLES = 500000000 };

#define MR_PCM16 "PCM16"
#define MR_DSP_ADPCM "DSP-ADPCM"

typedef struct {
    const char *format, *encoding; /* as it was stored, such as "CWAV" and "PCM8" */
    size_t file_size;
    int rate, channels;
    size_t length;          /* in samples of one channel, as are the loop's ends */
    const int16_t *samples; /* a moment at a time, the left channel first */
    bool loops;
    size_t loop_start, loop_end; /* the end is the first sample that it leaves out */
    mr_bytes cwav;               /* the file, if it was a CWAV and nothing has changed since */
} mr_sound;

static inline size_t mr_sample_count(const mr_sound *sound)
{
    return sound->length * (size_t)sound->channels;
}

static inline double mr_sound_seconds(const mr_sound *sound)
{
    return (double)sound->length / sound->rate;
}

#endif
