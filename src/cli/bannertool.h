/* marrow bannertool: bannertool's own commands and flags, for the Makefiles that use them. */
#ifndef MARROW_CLI_BANNERTOOL_H
#define MARROW_CLI_BANNERTOOL_H

#include "cli/cli.h"

typedef enum { MAKE_BANNER, MAKE_SMDH, MAKE_CWAV, LZ11, TOOL_COUNT } tool_id;

typedef enum {
    TOOL_OUTPUT,
    TOOL_IMAGE,
    TOOL_CGFX,
    TOOL_AUDIO,
    TOOL_CWAV,
    TOOL_SHORT_TITLE, /* these three are in the order of marrow_title */
    TOOL_LONG_TITLE,
    TOOL_PUBLISHER,
    TOOL_ICON,
    TOOL_REGIONS,
    TOOL_FLAGS,
    TOOL_FIRST_NUMBER,
    TOOL_FIRST_RATING = TOOL_FIRST_NUMBER + 5,
    TOOL_INPUT = TOOL_FIRST_RATING + 9,
    TOOL_LOOP,
    TOOL_LOOP_START,
    TOOL_LOOP_END,
    TOOL_FLAG_COUNT
} tool_flag_id;

/* What goes before a flag's letters or its name to make it one language's. The first is empty. */
typedef struct {
    const char *letters, *name;
    const char *ours; /* as the library knows it */
} tool_language;

enum { BANNER_LANGUAGES = 14, ICON_LANGUAGES = 13 };
extern const tool_language banner_languages[BANNER_LANGUAGES], icon_languages[ICON_LANGUAGES];

typedef struct {
    const char *letters, *name;
    unsigned tools; /* a bit for each that takes it */
    const char *value, *help;
    const char *ours; /* the icon's setting or the rating board, as the library knows it */
    const tool_language *languages;
    int language_count;
} tool_flag;

extern const char *const tool_names[TOOL_COUNT];
extern const tool_flag tool_flags[TOOL_FLAG_COUNT];

/* Each flag's value for each language, or NULL. */
typedef struct {
    const char *of[TOOL_FLAG_COUNT][BANNER_LANGUAGES];
} tool_values;

/* Reads the words as bannertool does, and warns of those that it passes over. False once an
 * error is printed. */
bool parse_tool_words(tool_id tool, const char *const *words, size_t count, tool_values *values);

#endif
