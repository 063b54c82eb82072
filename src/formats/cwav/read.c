/* Follows a CWAV's offsets and insists on nothing else, since older tools wrote other versions,
 * kinds and padding. */
#include "formats/cwav/cwav.h"
#include "formats/cwav/layout.h"
#include "formats/sound_checks.h"
#include "image/raster.h"

typedef struct {
    const mr_input *input;
    mr_bytes file;
    bool failed;
} reader;

static void fail(reader *self, uint64_t offset, const char *fault)
{
    if (!self->failed)
        mr_refuse_sound(self->input, (size_t)MR_MIN(offset, self->file.size), fault);
    self->failed = true;
}

/* NULL after a failure. */
static const uint8_t *bytes_at(reader *self, uint64_t offset, uint64_t size)
{
    if (offset + size > self->file.size)
        fail(self, offset, MR_SOUND_IS_CUT);
    return self->failed ? NULL : self->file.bytes + offset;
}

static uint32_t number_at(reader *self, uint64_t offset, int size)
{
    return bytes_at(self, offset, (uint64_t)size)
               ? (uint32_t)mr_little_endian(self->file, offset, size)
               : 0;
}

static uint64_t follow(reader *self, uint64_t base, uint64_t reference)
{
    return base + number_at(self, reference + MR_REF_OFFSET, 4);
}

static uint64_t find_block(reader *self, uint64_t reference, const char *magic)
{
    uint64_t block = follow(self, 0, reference);
    const uint8_t *start = bytes_at(self, block, MR_CWAV_BLOCK_CONTENT);
    if (start && !mr_same_bytes(start, magic, strlen(magic)))
        fail(self, reference, "a block is not where its header says");
    return block;
}

static void read_samples(reader *self, mr_arena *arena, uint64_t info,
                         const mr_cwav_encoding *encoding, mr_sound *sound)
{
    mr_cwav_channel channels[MR_MOST_CHANNELS];
    uint64_t data = find_block(self, MR_CWAV_DATA, MR_CWAV_DATA_MAGIC) + MR_CWAV_BLOCK_CONTENT;
    for (int at = 0; at < sound->channels; at++) {
        uint64_t record = follow(self, info + MR_INFO_CHANNEL_COUNT,
                                 info + MR_INFO_CHANNELS + MR_REF_SIZE * (uint64_t)at);
        channels[at] = (mr_cwav_channel){.length = sound->length, (size_t)sound->channels};
        channels[at].bytes = bytes_at(self, follow(self, data, record + MR_CHANNEL_SAMPLES),
                                      encoding->size_of(sound->length));
        if (encoding->state_size)
            channels[at].state = bytes_at(self, follow(self, record, record + MR_CHANNEL_STATE),
                                          encoding->state_size);
    }
    int16_t *samples =
        self->failed ? NULL : MR_NEW(arena, int16_t, mr_sample_count(sound) + MR_MOST_CHANNELS);
    for (int at = 0; samples && at < sound->channels; at++) {
        channels[at].samples = samples + at;
        if (!encoding->decode(&channels[at]))
            fail(self, (uint64_t)(channels[at].bytes - self->file.bytes),
                 "a channel's ADPCM has a value out of its range");
    }
    sound->samples = samples;
}

static bool read_cwav(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    reader self = {input, mr_input_read_all(input, model->arena)};
    if (!self.file.bytes)
        return false;
    if (number_at(&self, MR_CWAV_BYTE_ORDER, 2) != MR_CWAV_LITTLE_ENDIAN)
        fail(&self, MR_CWAV_BYTE_ORDER, "it is not little-endian, as those of the 3DS are");
    uint64_t info = find_block(&self, MR_CWAV_INFO, MR_CWAV_INFO_MAGIC);
    uint32_t encoding = number_at(&self, info + MR_INFO_ENCODING, 1),
             rate = number_at(&self, info + MR_INFO_RATE, 4),
             length = number_at(&self, info + MR_INFO_SAMPLE_COUNT, 4),
             channels = number_at(&self, info + MR_INFO_CHANNEL_COUNT, 4);
    if (encoding >= MR_CWAV_ENCODINGS)
        fail(&self, info + MR_INFO_ENCODING, "its encoding is none of the four that a CWAV has");
    if (self.failed || !mr_allow_sound(input, rate, channels, length))
        return false;
    mr_sound sound = {MR_CWAV_MAGIC,    mr_cwav_encodings[encoding].name,
                      self.file.size,   (int)rate,
                      (int)channels,    length,
                      .cwav = self.file};
    read_samples(&self, model->arena, info, &mr_cwav_encodings[encoding], &sound);
    if (number_at(&self, info + MR_INFO_LOOPS, 1))
        mr_take_loop(input, &sound, number_at(&self, info + MR_INFO_LOOP_START, 4), length);
    if (sound.samples && !self.failed)
        model->sound = mr_copy(model->arena, &sound, 1, sizeof sound);
    return model->sound != NULL;
}

static bool recognise(const mr_input *input)
{
    return mr_input_starts_with(input, MR_CWAV_MAGIC);
}

const mr_codec mr_cwav_codec = {recognise, mr_probe_sound, read_cwav};
