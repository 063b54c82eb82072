/* What a caller asks of an icon. All else stays as the source has it, or takes its default. */
#ifndef MR_CONVERT_ICON_SETTINGS_H
#define MR_CONVERT_ICON_SETTINGS_H

#include "model/icon.h"

typedef struct {
    bool is_given;
    uint16_t units[MR_LONGEST_TITLE]; /* as many as fit before a terminator */
    size_t length, kept;              /* in units, of the whole text and of those */
} mr_given_title;

enum { MR_EVERY_LANGUAGE = MR_LANGUAGES };

typedef struct {
    bool has_any;
    mr_given_title titles[MR_EVERY_LANGUAGE + 1][MR_TITLE_KINDS];
    mr_icon_settings values,
        given; /* the second has a bit set for each of the first's that counts */
} mr_icon_request;

/* Bytes that are not UTF-8 become U+FFFD. Returns whether there were none. */
bool mr_make_title(const char *text, marrow_title kind, mr_given_title *title);

#endif
