/* What the tests of banners, sounds and icons share. */
#ifndef TESTS_MENU_FILES_H
#define TESTS_MENU_FILES_H

#include "support.h"

typedef struct {
    int encoding; /* 1 for integers, 3 for floats */
    int bits, channels, rate;
} wav_form;

void write_wav(const char *path, wav_form form, const void *samples, size_t size);
/* Of 16 bits. Sample n of channel c is 1000 * (c + 1) + n % 100. */
void write_ramps(const char *path, int channels, int rate, int length);

/* The pixels run from the top left. */
void write_picture(const char *path, int width, int height, const uint32_t *pixels);
void write_plain_picture(const char *path, int width, int height, uint32_t color);

/* Links the folder `data` to the shared one, and `fixtures` and `seeds` to ours. */
void link_inputs(void);

mr_bytes bytes_of(const char *path);
/* Straight from the bytes of a banner: its slot unpacked, or NULL bytes; and its sound. */
mr_bytes slot_of(const char *path, int slot);
mr_bytes sound_of(const char *path);
/* That slot as it is stored, up to the next part and without the zeros at its end. */
mr_bytes packed_slot_of(const char *path, int slot);

/* The JSON tree for those arguments, which must follow its schema. */
json_t *tree_for(const char *arguments);
/* An entry of the archives' expected.json. */
json_t *expected_of(const char *name);
char *sha256_of(mr_bytes content);

#define assert_same_bytes(first, second)                                                           \
    do {                                                                                           \
        mr_bytes one = (first), other = (second);                                                  \
        ck_assert_msg(one.bytes &&one.size == other.size &&                                        \
                          mr_same_bytes(one.bytes, other.bytes, one.size),                         \
                      "%s is not %s", #first, #second);                                            \
    } while (0)
#define assert_ends(command, expected_status, words)                                               \
    do {                                                                                           \
        outcome ended = (command);                                                                 \
        const char *said = text_of("%s%s", ended.out, ended.err);                                  \
        ck_assert_msg(ended.status == (expected_status) && strstr(said, words),                    \
                      "status %d, or no \"%s\", in: %.2000s", ended.status, words, said);          \
    } while (0)
#define assert_json(value, path, expected)                                                         \
    ck_assert_msg(json_equal(json_at(value, path), json_at(parse_json("[" expected "]"), "0")),    \
                  "%s is %s", path, json_dumps(json_at(value, path), JSON_ENCODE_ANY))

#endif
