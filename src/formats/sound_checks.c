#include "formats/sound_checks.h"

#include <inttypes.h>

unsigned mr_probe_sound(mr_input *input)
{
    (void)input;
    return MARROW_HOLDS_SOUND;
}

bool mr_refuse_sound(const mr_input *input, size_t offset, const char *fault)
{
    mr_error(input->context, (mr_place){input->path, .offset = offset}, "bad-sound",
             "the sound cannot be read: %s; copy it again, or save it again from its source",
             fault);
    return false;
}

bool mr_allow_sound(const mr_input *input, int64_t rate, int64_t channels, uint64_t length)
{
    mr_place place = {input->path};
    if (rate < 1 || channels < 1)
        mr_refuse_sound(input, 0, rate < 1 ? "its rate is 0" : "it has no channels");
    else if (rate > MR_HIGHEST_RATE)
        mr_error(input->context, place, "sound-limit",
                 "the sound's rate of %" PRId64 " Hz is past the limit of 1 MHz; resample it",
                 rate);
    else if (channels > MR_MOST_CHANNELS)
        mr_error(input->context, place, "sound-limit",
                 "the sound's %" PRId64 " channels are past the limit of %d; mix them down",
                 channels, MR_MOST_CHANNELS);
    else if (length > MR_MOST_SAMPLES / (uint64_t)channels)
        mr_error(input->context, place, "sound-limit",
                 "the sound is past the limit of 500 million samples; shorten it");
    else
        return true;
    return false;
}

void mr_take_loop(const mr_input *input, mr_sound *sound, size_t start, size_t end)
{
    /* Some programs write a WAV's last sample one too high. */
    end -= end == sound->length + 1;
    if (start >= end || end > sound->length) {
        mr_warn(input->context, (mr_place){input->path}, "bad-loop",
                "the loop from sample %zu to %zu is not within the sound's %zu samples, and is "
                "left out; set it again",
                start, end, sound->length);
        sound->cwav = (mr_bytes){0};
        return;
    }
    sound->loops = true;
    sound->loop_start = start;
    sound->loop_end = end;
}
