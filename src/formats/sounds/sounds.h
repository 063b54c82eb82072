/* Other programs' sounds: WAV, Ogg and FLAC. libsndfile decodes them. */
#ifndef MR_SOUNDS_SOUNDS_H
#define MR_SOUNDS_SOUNDS_H

#include "formats/format.h"

extern const mr_codec mr_sound_codec;

/* As 16-bit PCM. It is a header and the samples, which is less than the calls that would have
 * libsndfile write it to a stream. */
void mr_wav_save(mr_export *job);

typedef struct {
    const char *fault; /* NULL if there is none */
    size_t offset;     /* of the fault */
    size_t uncounted;  /* the bytes at the file's end that may be further samples */
} mr_framing;

/* framing.c. libsndfile takes a WAV or an Ogg that is cut short for a shorter sound, so these look
 * for that first. */
mr_framing mr_check_wav_framing(mr_bytes file);
mr_framing mr_check_ogg_framing(mr_bytes file);

enum { MR_OGG_CHECKSUM = 22 };

/* Of the page that the bytes start with; 0 if it is not all there. */
size_t mr_ogg_page_size(mr_bytes page);
/* What a whole page should have at the offset above. */
uint32_t mr_ogg_checksum(mr_bytes page);

#endif
