/* A title's icon: its names and settings. Its two pictures are the model's textures. */
#ifndef MR_MODEL_ICON_H
#define MR_MODEL_ICON_H

#include "base/bytes.h"
#include "marrow.h"

enum { MR_LARGE_PICTURE, MR_SMALL_PICTURE, MR_ICON_PICTURES }; /* among the textures */
enum { MR_LARGE_SIDE = 48, MR_SMALL_SIDE = 24 };

/* The last four slots have no language. */
enum { MR_ENGLISH = 1, MR_LANGUAGES = 12, MR_TITLE_SLOTS = 16 };
enum { MR_TITLE_KINDS = MARROW_PUBLISHER + 1, MR_LONGEST_TITLE = 128 };

enum { MR_RATING_BOARDS = 16 };
enum { MR_RATED = 0x80, MR_RATING_PENDING = 0x40, MR_FOR_ALL_AGES = 0x20, MR_RATING_AGE = 0x1F };

enum { MR_EVERY_REGION = 0x7FFFFFFF, MR_KNOWN_REGIONS = 0x7F };
enum { MR_ICON_VISIBLE = 0x1, MR_USUAL_ICON_FLAGS = 0x105 };

typedef struct {
    uint8_t ratings[MR_RATING_BOARDS];
    uint32_t regions, flags;
    uint64_t matchmaker_bit_id;
    uint32_t matchmaker_id, streetpass_id;
    float banner_frame; /* that best shows the banner's animation */
    uint16_t eula_version;
} mr_icon_settings;

typedef struct {
    /* UTF-16, with no terminator where it fills the room that its kind has. */
    uint16_t titles[MR_TITLE_SLOTS][MR_TITLE_KINDS][MR_LONGEST_TITLE];
    mr_icon_settings settings;
    mr_bytes file; /* that it was read from, whose other bytes a rewrite keeps; or empty */
} mr_icon;

/* In units of UTF-16. */
static inline int mr_title_room(marrow_title kind)
{
    return kind == MARROW_DESCRIPTION ? MR_LONGEST_TITLE : MR_LONGEST_TITLE / 2;
}

typedef struct {
    char text[3 * MR_LONGEST_TITLE + 1];
} mr_title_text;

/* As UTF-8. Half of a surrogate pair, at which iconv would stop, becomes U+FFFD. */
mr_title_text mr_title_of(const mr_icon *icon, int slot, marrow_title kind);

#endif
