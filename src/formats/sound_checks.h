/* What the readers of sounds share. */
#ifndef MR_FORMATS_SOUND_CHECKS_H
#define MR_FORMATS_SOUND_CHECKS_H

#include "formats/format.h"

#define MR_SOUND_IS_CUT "it is cut short"

/* A codec's probe. */
unsigned mr_probe_sound(mr_input *input);

/* Reports what is wrong with the file, and returns false. The offset may be 0. */
bool mr_refuse_sound(const mr_input *input, size_t offset, const char *fault);

/* Whether a sound of that form is within the limits. It reports why not. */
bool mr_allow_sound(const mr_input *input, int64_t rate, int64_t channels, uint64_t length);

/* Gives the sound that loop, or warns that it lies outside. */
void mr_take_loop(const mr_input *input, mr_sound *sound, size_t start, size_t end);

#endif
