#include "formats/sounds/sounds.h"

enum { CHUNK_HEADER = 8, INTEGER_PCM = 1, MIDDLE_C = 60 };

static void start_chunk(FILE *stream, const char *name, size_t length)
{
    fputs(name, stream);
    fwrite(&(uint32_t){(uint32_t)length}, sizeof(uint32_t), 1, stream);
}

void mr_wav_save(mr_export *job)
{
    const mr_sound *sound = job->model->sound;
    uint32_t rate = (uint32_t)sound->rate;
    uint16_t moment_size = (uint16_t)(sizeof(int16_t) * (size_t)sound->channels);
    const struct {
        uint16_t encoding, channels;
        uint32_t rate, bytes_a_second;
        uint16_t moment_size, bits;
    } form = {INTEGER_PCM, (uint16_t)sound->channels, rate, rate * moment_size, moment_size, 16};
    /* A sampler's settings. Its loop plays forward without end. */
    const struct {
        uint32_t maker, product, nanoseconds_a_sample, note, pitch, time_code[2], loop_count, more;
        uint32_t cue, direction, first, last, fraction, times;
    } loop = {.nanoseconds_a_sample = 1000000000 / rate,
              MIDDLE_C,
              .loop_count = 1,
              .first = (uint32_t)sound->loop_start,
              (uint32_t)sound->loop_end - 1};
    size_t size = moment_size * sound->length;
    start_chunk(job->stream, "RIFF",
                strlen("WAVE") + CHUNK_HEADER + sizeof form + CHUNK_HEADER + size +
                    (sound->loops ? CHUNK_HEADER + sizeof loop : 0));
    fputs("WAVE", job->stream);
    start_chunk(job->stream, "fmt ", sizeof form);
    fwrite(&form, sizeof form, 1, job->stream);
    start_chunk(job->stream, "data", size);
    fwrite(sound->samples, 1, size, job->stream);
    if (sound->loops) {
        start_chunk(job->stream, "smpl", sizeof loop);
        fwrite(&loop, sizeof loop, 1, job->stream);
    }
}
