#include "convert/menu_sound.h"

enum { STEREO = 2, MOST_SECONDS = 3, LOWEST_RATE = 8000, USUAL_RATE = 44100, HIGHEST_RATE = 48000 };
enum { FADES_A_SECOND = 50, SILENT_SAMPLES = 4096 };

#define FITTING "giving it as a new banner's sound"

static size_t most_samples(const mr_sound *sound)
{
    return MOST_SECONDS * (size_t)sound->rate;
}

/* Any other sound than a CWAV is encoded anew. */
static bool has_untried_encoding(const mr_sound *sound)
{
    return sound->cwav.bytes && !mr_same(sound->encoding, MR_PCM16) &&
           !mr_same(sound->encoding, MR_DSP_ADPCM);
}

static void check_rate(marrow_context *context, mr_place place, const mr_sound *sound)
{
    if (sound->rate < LOWEST_RATE || sound->rate > HIGHEST_RATE)
        mr_warn(context, place, "sound-rate",
                "the sound's rate stays at %d Hz, and known banners have 32,000 to 48,000; save it "
                "at 44,100 Hz to be safe",
                sound->rate);
}

void mr_check_menu_sound(marrow_context *context, mr_place place, const mr_sound *sound)
{
    if (sound->channels != STEREO)
        mr_warn(context, place, "sound-channels",
                "the sound has %d channel%s, and the HOME menu is said to need 2; " FITTING
                " makes it stereo",
                sound->channels, mr_plural((size_t)sound->channels));
    if (sound->length > most_samples(sound))
        mr_warn(context, place, "sound-length",
                "the sound lasts %.2f s, and the HOME menu is said to beep in place of one over "
                "3 s; " FITTING " shortens it",
                mr_sound_seconds(sound));
    check_rate(context, place, sound);
    if (sound->loops)
        mr_warn(context, place, "sound-loop",
                "the sound loops, which no known banner's does; " FITTING " plays it once");
    if (has_untried_encoding(sound))
        mr_warn(context, place, "sound-encoding",
                "the sound is %s, and known banners use PCM16 or DSP-ADPCM; " FITTING
                " makes it PCM16",
                sound->encoding);
}

/* Formats order their further channels differently, so no side is guessed for them. */
static int stereo_sample(const mr_sound *sound, size_t moment, int side)
{
    const int16_t *samples = sound->samples + moment * (size_t)sound->channels;
    int sum = 0;
    for (int at = 0; at < sound->channels; at++)
        sum += samples[at];
    return sound->channels == STEREO ? samples[side] : sum / sound->channels;
}

/* A sound that is cut fades out, or it would end with a click. */
static void make_short_stereo(mr_arena *arena, mr_sound *sound)
{
    size_t length = MR_MIN(sound->length, most_samples(sound));
    int fade = length < sound->length ? sound->rate / FADES_A_SECOND : 0;
    int16_t *samples = MR_NEW(arena, int16_t, STEREO * length);
    if (!samples)
        return;
    for (size_t at = 0; at < STEREO * length; at++) {
        int sample = stereo_sample(sound, at / STEREO, (int)(at % STEREO)),
            left = (int)(length - 1 - at / STEREO);
        samples[at] = (int16_t)(left < fade ? sample * left / fade : sample);
    }
    sound->samples = samples;
    sound->length = length;
    sound->channels = STEREO;
}

void mr_fit_menu_sound(marrow_context *context, mr_arena *arena, mr_place place, mr_sound *sound)
{
    bool is_long = sound->length > most_samples(sound);
    if (sound->channels == 1)
        mr_note(context, place, "sound-channels", "the mono sound is copied to both channels");
    else if (sound->channels != STEREO)
        mr_warn(context, place, "sound-channels",
                "the sound's %d channels are mixed equally into both of a banner's; save it as "
                "stereo to choose the mix",
                sound->channels);
    if (is_long)
        mr_warn(context, place, "sound-length",
                "the sound of %.2f s is cut to its first 3 s, since the HOME menu is said to beep "
                "in place of a longer one; shorten it to choose its end",
                mr_sound_seconds(sound));
    if (sound->loops)
        mr_warn(context, place, "sound-loop",
                "the sound's loop is left out, since no known banner's loops; it plays once");
    if (has_untried_encoding(sound))
        mr_note(context, place, "sound-encoding",
                "the %s sound becomes PCM16, which the HOME menu is known to play",
                sound->encoding);
    check_rate(context, place, sound);
    if (sound->channels == STEREO && !is_long && !sound->loops && !has_untried_encoding(sound))
        return;
    make_short_stereo(arena, sound);
    sound->loops = false;
    sound->cwav = (mr_bytes){0};
}

mr_sound mr_short_silence(mr_arena *arena)
{
    return (mr_sound){.rate = USUAL_RATE,
                      STEREO,
                      SILENT_SAMPLES,
                      MR_NEW(arena, int16_t, STEREO * SILENT_SAMPLES)};
}
