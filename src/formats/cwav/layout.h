/* Where a CWAV's fields lie, and its four encodings. */
#ifndef MR_CWAV_LAYOUT_H
#define MR_CWAV_LAYOUT_H

#include "base/bytes.h"

#define MR_CWAV_MAGIC "CWAV"
#define MR_CWAV_INFO_MAGIC "INFO"
#define MR_CWAV_DATA_MAGIC "DATA"

/* A reference is a kind, and an offset from a base of its own. */
enum { MR_REF_OFFSET = 4, MR_REF_SIZE = 8 };

enum {
    MR_CWAV_BYTE_ORDER = 0x4,
    MR_CWAV_HEADER_LENGTH = 0x6,
    MR_CWAV_VERSION = 0x8,
    MR_CWAV_LENGTH = 0xC,
    MR_CWAV_BLOCK_COUNT = 0x10,
    MR_CWAV_INFO = 0x14, /* these two are a reference from the start, and then a length */
    MR_CWAV_DATA = 0x20,
    MR_CWAV_HEADER_SIZE = 0x40
};
enum { MR_CWAV_LITTLE_ENDIAN = 0xFEFF };

enum { MR_CWAV_BLOCK_LENGTH = 0x4, MR_CWAV_BLOCK_CONTENT = 0x8 };

enum {
    MR_INFO_ENCODING = 0x8,
    MR_INFO_LOOPS = 0x9,
    MR_INFO_RATE = 0xC,
    MR_INFO_LOOP_START = 0x10,
    MR_INFO_SAMPLE_COUNT = 0x14,
    MR_INFO_CHANNEL_COUNT = 0x1C, /* the references that follow count from here */
    MR_INFO_CHANNELS = 0x20
};

enum {
    MR_CHANNEL_SAMPLES = 0x0, /* from the content of DATA */
    MR_CHANNEL_STATE = 0x8,   /* from the channel */
    MR_CHANNEL_SIZE = 0x14
};

enum { MR_CWAV_PCM8, MR_CWAV_PCM16, MR_CWAV_DSP, MR_CWAV_IMA, MR_CWAV_ENCODINGS };

/* One channel, on its way to every `stride`-th sample. */
typedef struct {
    const uint8_t *state, *bytes;
    int16_t *samples;
    size_t length, stride;
} mr_cwav_channel;

typedef struct {
    const char *name;
    size_t state_size;
    uint64_t (*size_of)(uint64_t length);
    /* False if a value is out of its range. */
    bool (*decode)(const mr_cwav_channel *channel);
} mr_cwav_encoding;

/* encodings.c */
extern const mr_cwav_encoding mr_cwav_encodings[MR_CWAV_ENCODINGS];

#endif
