/* How people spell an icon's languages and settings. */
#ifndef MR_MODEL_ICON_WORDS_H
#define MR_MODEL_ICON_WORDS_H

#include "base/text.h"
#include "model/icon.h"
#include "model/words.h"

/* "title", "description" or "publisher". */
const char *mr_title_noun(marrow_title kind);

/* Its language, or else its number. */
mr_advice mr_title_slot_name(int slot);

/* The values are slots of titles, bits, bits and places among the ratings. */
extern const mr_word mr_language_words[], mr_region_words[], mr_icon_flag_words[],
    mr_rating_board_words[];

/* The first spelling of each value that has a bit among those, with commas between. */
mr_advice mr_spell_bits(const mr_word *words, uint32_t bits);
/* Such as "pegi=12, esrb=pending". */
mr_advice mr_spell_ratings(const mr_icon_settings *settings);

#endif
