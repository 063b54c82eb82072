/* The layout is bannertool's, to the byte. */
#include "formats/cwav/cwav.h"
#include "formats/cwav/layout.h"

enum { REVISION = 0x02010000, ALIGNMENT = 0x20 };
enum { INFO_KIND = 0x7000, DATA_KIND = 0x7001, CHANNEL_KIND = 0x7100, SAMPLES_KIND = 0x1F00 };

static void put_reference(uint8_t *at, size_t kind, size_t offset)
{
    mr_put_number(at, kind, 2);
    mr_put_number(at + MR_REF_OFFSET, offset, 4);
}

static void put_block(uint8_t *file, size_t reference, size_t kind, const char *magic,
                      size_t offset, size_t size)
{
    put_reference(file + reference, kind, offset);
    mr_put_number(file + reference + MR_REF_SIZE, size, 4);
    memcpy(file + offset, magic, MR_CWAV_BLOCK_LENGTH);
    mr_put_number(file + offset + MR_CWAV_BLOCK_LENGTH, size, 4);
}

static void put_info(uint8_t *info, const mr_sound *sound)
{
    size_t channels = (size_t)sound->channels;
    info[MR_INFO_ENCODING] = MR_CWAV_PCM16;
    info[MR_INFO_LOOPS] = sound->loops;
    mr_put_number(info + MR_INFO_RATE, (size_t)sound->rate, 4);
    mr_put_number(info + MR_INFO_LOOP_START, sound->loops ? sound->loop_start : 0, 4);
    mr_put_number(info + MR_INFO_SAMPLE_COUNT, sound->loops ? sound->loop_end : sound->length, 4);
    mr_put_number(info + MR_INFO_CHANNEL_COUNT, channels, 4);
    for (size_t at = 0; at < channels; at++) {
        size_t record = MR_INFO_CHANNELS + MR_REF_SIZE * channels + MR_CHANNEL_SIZE * at;
        put_reference(info + MR_INFO_CHANNELS + MR_REF_SIZE * at, CHANNEL_KIND,
                      record - MR_INFO_CHANNEL_COUNT);
        put_reference(info + record + MR_CHANNEL_SAMPLES, SAMPLES_KIND,
                      ALIGNMENT - MR_CWAV_BLOCK_CONTENT + sizeof(int16_t) * sound->length * at);
        put_reference(info + record + MR_CHANNEL_STATE, 0, UINT32_MAX);
    }
}

static void write_pcm16(mr_export *job, const mr_sound *sound)
{
    size_t channels = (size_t)sound->channels,
           info_size = MR_INFO_CHANNELS + (MR_REF_SIZE + MR_CHANNEL_SIZE) * channels;
    info_size += -info_size % ALIGNMENT;
    size_t data = MR_CWAV_HEADER_SIZE + info_size,
           size = data + ALIGNMENT + sizeof(int16_t) * mr_sample_count(sound);
    uint8_t *file = MR_NEW(job->arena, uint8_t, size);
    if (!file)
        return;
    memcpy(file, MR_CWAV_MAGIC, MR_CWAV_BYTE_ORDER);
    mr_put_number(file + MR_CWAV_BYTE_ORDER, MR_CWAV_LITTLE_ENDIAN, 2);
    mr_put_number(file + MR_CWAV_HEADER_LENGTH, MR_CWAV_HEADER_SIZE, 2);
    mr_put_number(file + MR_CWAV_VERSION, REVISION, 4);
    mr_put_number(file + MR_CWAV_LENGTH, size, 4);
    mr_put_number(file + MR_CWAV_BLOCK_COUNT, 2, 2);
    put_block(file, MR_CWAV_INFO, INFO_KIND, MR_CWAV_INFO_MAGIC, MR_CWAV_HEADER_SIZE, info_size);
    put_block(file, MR_CWAV_DATA, DATA_KIND, MR_CWAV_DATA_MAGIC, data, size - data);
    put_info(file + MR_CWAV_HEADER_SIZE, sound);
    uint8_t *end = file + data + ALIGNMENT;
    for (size_t channel = 0; channel < channels; channel++)
        for (size_t at = 0; at < sound->length; at++, end += sizeof(int16_t))
            memcpy(end, &sound->samples[at * channels + channel], sizeof(int16_t));
    fwrite(file, 1, size, job->stream);
    mr_release(job->arena, file);
}

void mr_cwav_save(mr_export *job)
{
    const mr_sound *sound = job->model->sound;
    if (sound->cwav.bytes) {
        fwrite(sound->cwav.bytes, 1, sound->cwav.size, job->stream);
        return;
    }
    if (sound->loops && sound->loop_end < sound->length)
        mr_warn(job->context, mr_model_place(job->model), "dropped-samples",
                "a CWAV ends with its loop, so the %zu samples after that are never played or "
                "read; end the loop with the sound to keep them",
                sound->length - sound->loop_end);
    write_pcm16(job, sound);
}
