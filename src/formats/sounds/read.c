/* Has libsndfile decode a file in memory, and brings its samples to 16 bits. */
#include <sndfile.h>

#include "base/library.h"
#include "base/maths.h"
#include "base/path.h"
#include "formats/sound_checks.h"
#include "formats/sounds/sounds.h"
#include "image/raster.h"

#define SNDFILE_FUNCTIONS(X)                                                                       \
    X(sf_open_virtual)                                                                             \
    X(sf_readf_double)                                                                             \
    X(sf_command)                                                                                  \
    X(sf_error)                                                                                    \
    X(sf_close)
#define SLOT(name) OS_FUNCTION_SLOT(sndfile_calls, name)

typedef struct {
    SNDFILE_FUNCTIONS(OS_FUNCTION_POINTER)
} sndfile_calls;

static const os_function_slot slots[] = {SNDFILE_FUNCTIONS(SLOT){0}};

typedef struct {
    const char *name;
    mr_framing (*check_framing)(mr_bytes file); /* NULL where the decoder does */
} container;

/* NULL if it is none of the three. */
static const container *container_of(mr_bytes file)
{
    static const container wav = {"WAV", mr_check_wav_framing}, ogg = {"Ogg", mr_check_ogg_framing},
                           flac = {"FLAC"};
    bool is_riff = mr_bytes_start_with(file, "RIFF") || mr_bytes_start_with(file, "RIFX") ||
                   mr_bytes_start_with(file, "RF64");
    if (is_riff && mr_bytes_start_with(mr_bytes_from(file, 8), "WAVE"))
        return &wav;
    return mr_bytes_start_with(file, "OggS")   ? &ogg
           : mr_bytes_start_with(file, "fLaC") ? &flac
                                               : NULL;
}

/* Some programs put an MP3's tag before a FLAC. Its length has seven bits in each byte. */
static mr_bytes without_tag(mr_bytes file)
{
    enum { TAG_LENGTH = 6, TAG_CONTENT = 10 };
    size_t length = 0;
    for (size_t at = TAG_LENGTH; at < TAG_CONTENT; at++)
        length = length << 7 | (mr_little_endian(file, at, 1) & 0x7F);
    return mr_bytes_start_with(file, "ID3") ? mr_bytes_from(file, TAG_CONTENT + length) : file;
}

/* A tag may be longer than the head. */
static bool recognise(const mr_input *input)
{
    return container_of(without_tag(mr_head_of(input))) ||
           (mr_input_starts_with(input, "ID3") &&
            mr_same_ignoring_case(mr_path_extension(input->path), ".flac"));
}

typedef struct {
    mr_bytes file;
    sf_count_t position;
} cursor;

static sf_count_t length_of(void *user)
{
    return (sf_count_t)((const cursor *)user)->file.size;
}

static sf_count_t position_of(void *user)
{
    return ((const cursor *)user)->position;
}

static sf_count_t seek(sf_count_t offset, int whence, void *user)
{
    sf_count_t base = whence == SEEK_CUR   ? position_of(user)
                      : whence == SEEK_END ? length_of(user)
                                           : 0;
    if (offset < -base || offset > SF_COUNT_MAX - base)
        return -1;
    return ((cursor *)user)->position = base + offset;
}

static sf_count_t read_bytes(void *buffer, sf_count_t size, void *user)
{
    cursor *at = user;
    size = MR_MIN(size, length_of(at) - at->position);
    if (size <= 0)
        return 0;
    memcpy(buffer, at->file.bytes + at->position, (size_t)size);
    at->position += size;
    return size;
}

typedef struct {
    const char *name;
    int subtype;
    enum { EXACT, FINER, LOSSY } beside_16_bits;
} encoding;

static const encoding *encoding_of(const SF_INFO *info)
{
    static const encoding known[] = {{"PCM8", SF_FORMAT_PCM_S8},
                                     {"PCM8", SF_FORMAT_PCM_U8},
                                     {MR_PCM16, SF_FORMAT_PCM_16},
                                     {"PCM24", SF_FORMAT_PCM_24, FINER},
                                     {"PCM32", SF_FORMAT_PCM_32, FINER},
                                     {"float32", SF_FORMAT_FLOAT, FINER},
                                     {"float64", SF_FORMAT_DOUBLE, FINER},
                                     {"mu-law", SF_FORMAT_ULAW},
                                     {"A-law", SF_FORMAT_ALAW},
                                     {"IMA-ADPCM", SF_FORMAT_IMA_ADPCM},
                                     {"MS-ADPCM", SF_FORMAT_MS_ADPCM},
                                     {"Vorbis", SF_FORMAT_VORBIS, LOSSY},
                                     {"Opus", SF_FORMAT_OPUS, LOSSY},
                                     {"other", 0, LOSSY}};
    const encoding *at = known;
    while (at->subtype && at->subtype != (info->format & SF_FORMAT_SUBMASK))
        at++;
    return at;
}

typedef struct {
    const mr_input *input;
    mr_arena *arena;
    sndfile_calls calls;
    SNDFILE *handle;
    SF_INFO info;
    size_t clipped;
} decoder;

/* The library's own 16 bits would wrap a float that is too loud, and scale it by 32,767. */
static int16_t to_16_bits(decoder *self, double sample)
{
    self->clipped += !(fabs(sample) <= 1);
    return isnan(sample) ? 0 : (int16_t)lrint(MR_CLAMP(sample * 32768, INT16_MIN, INT16_MAX));
}

/* Memory grows with the samples that come, since the header's count may be false. */
static bool read_samples(decoder *self, mr_sound *sound)
{
    double block[16 * MR_MOST_CHANNELS];
    int16_t *samples = NULL;
    for (sf_count_t got = 1; got > 0; sound->length += (size_t)got) {
        size_t count = mr_sample_count(sound);
        if (!mr_allow_sound(self->input, sound->rate, sound->channels, sound->length) ||
            !MR_RESERVE(self->arena, samples, count + MR_COUNT(block)))
            return false;
        got = self->calls.sf_readf_double(self->handle, block, MR_COUNT(block) / sound->channels);
        if (got < 0 || self->calls.sf_error(self->handle))
            return mr_refuse_sound(self->input, 0, "its samples are damaged or cut short");
        for (sf_count_t at = 0; at < got * sound->channels; at++)
            samples[count + (size_t)at] = to_16_bits(self, block[at]);
    }
    sound->samples = samples;
    return self->info.frames == SF_COUNT_MAX || (sf_count_t)sound->length >= self->info.frames ||
           mr_refuse_sound(self->input, 0, "it has fewer samples than it says");
}

static void read_loop(const decoder *self, mr_sound *sound)
{
    SF_INSTRUMENT instrument = {0};
    if (!self->calls.sf_command(self->handle, SFC_GET_INSTRUMENT, &instrument, sizeof instrument) ||
        instrument.loop_count < 1)
        return;
    mr_take_loop(self->input, sound, instrument.loops->start, instrument.loops->end);
    if (sound->loops && (instrument.loop_count > 1 || instrument.loops->mode != SF_LOOP_FORWARD ||
                         instrument.loops->count))
        mr_warn(self->input->context, (mr_place){self->input->path}, "bad-loop",
                "only the sound's first loop is read, as one that plays forward without end; give "
                "it just such a loop");
}

static void report_changes(const decoder *self, const encoding *stored)
{
    marrow_context *context = self->input->context;
    mr_place place = {self->input->path};
    if (stored->beside_16_bits == FINER)
        mr_note(context, place, "sound-depth", "the sound's %s samples are rounded to 16 bits",
                stored->name);
    /* A lossy decoder overshoots a little wherever the sound was loud. */
    if (self->clipped && stored->beside_16_bits != LOSSY)
        mr_warn(context, place, "clipped-sound",
                "%zu sample%s past full scale %s clipped; lower the sound's volume", self->clipped,
                mr_plural(self->clipped), self->clipped == 1 ? "is" : "are");
    else if (self->clipped)
        mr_note(context, place, "sound-depth", "%zu decoded sample%s past full scale %s clipped",
                self->clipped, mr_plural(self->clipped), self->clipped == 1 ? "is" : "are");
}

static bool decode(decoder *self, mr_sound *sound)
{
    const SF_INFO *info = &self->info;
    sound->encoding = encoding_of(info)->name;
    sound->rate = info->samplerate;
    sound->channels = info->channels;
    if (!mr_allow_sound(self->input, sound->rate, sound->channels,
                        info->frames == SF_COUNT_MAX ? 0 : (uint64_t)info->frames) ||
        !read_samples(self, sound))
        return false;
    read_loop(self, sound);
    report_changes(self, encoding_of(info));
    return true;
}

static bool read_sound(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    decoder self = {input, model->arena};
    mr_bytes whole = mr_input_read_all(input, model->arena);
    if (!whole.bytes || !mr_need_functions(input->context, SNDFILE_SONAME, slots, &self.calls))
        return false;
    cursor source = {without_tag(whole)};
    const container *kind = container_of(source.file);
    if (!kind)
        return mr_refuse_sound(input, 0, "no FLAC follows its tag");
    mr_framing framing = kind->check_framing ? kind->check_framing(source.file) : (mr_framing){0};
    if (framing.fault)
        return mr_refuse_sound(input, framing.offset, framing.fault);
    if (framing.uncounted)
        mr_warn(input->context, (mr_place){input->path, .offset = whole.size - framing.uncounted},
                "unread-content",
                "the sound is read without the %zu byte%s after the samples that its header "
                "counts; if its end is missing, save it again from its source",
                framing.uncounted, mr_plural(framing.uncounted));
    self.handle =
        self.calls.sf_open_virtual(&(SF_VIRTUAL_IO){length_of, seek, read_bytes, NULL, position_of},
                                   SFM_READ, &self.info, &source);
    if (!self.handle)
        return mr_refuse_sound(input, 0, "its header is damaged, or names an unknown encoding");
    mr_sound sound = {kind->name, .file_size = whole.size};
    if (decode(&self, &sound))
        model->sound = mr_copy(model->arena, &sound, 1, sizeof sound);
    self.calls.sf_close(self.handle);
    mr_release_bytes(model->arena, whole);
    return model->sound != NULL;
}

const mr_codec mr_sound_codec = {recognise, mr_probe_sound, read_sound};
