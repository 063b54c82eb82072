/* Reads an icon's titles and settings from a caller's words. */
#include "convert/settings.h"

#include <errno.h>
#include <stdlib.h>

#include "model/icon_words.h"

enum { LONGEST_WORD = 64 };

bool mr_make_title(const char *text, marrow_title kind, mr_given_title *title)
{
    bool is_utf8 = true;
    *title = (mr_given_title){true};
    for (size_t left = strlen(text); left > 0;) {
        uint32_t character = 0;
        size_t size = (size_t)mr_decode_utf8(text, left, &character);
        is_utf8 &= size > 0;
        character = size ? character : 0xFFFD;
        text += MR_MAX(size, 1);
        left -= MR_MAX(size, 1);
        bool is_pair = character > 0xFFFF;
        title->length += is_pair ? 2 : 1;
        if (title->length >= (size_t)mr_title_room(kind))
            continue;
        if (is_pair)
            title->units[title->kept++] = (uint16_t)(0xD800 | (character - 0x10000) >> 10);
        title->units[title->kept++] =
            (uint16_t)(is_pair ? 0xDC00 | (character & 0x3FF) : character);
    }
    return is_utf8;
}

static const char *skip_joiners(const char *text)
{
    return text + strspn(text, "-_ ");
}

/* So "north-america" is also "North America", and bannertool's "northamerica". */
static bool is_spelling_of(const char *word, const char *text)
{
    for (text = skip_joiners(text); *word && *word == mr_lower(*text);
         text = skip_joiners(text + 1))
        word = skip_joiners(word + 1);
    return !*word && !*text;
}

/* NULL after a failure, which it reports. */
static const mr_word *find_word(marrow_context *context, const mr_word *words, const char *noun,
                                const char *text)
{
    mr_advice list = {""};
    for (const mr_word *word = words; word->spelling; word++) {
        if (is_spelling_of(word->spelling, text))
            return word;
        if (word == words || word->value != word[-1].value)
            mr_add_to_list(&list, word->spelling);
    }
    mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
            "an icon has no %s \"%s\"; choose from %s", noun, text, list.text);
    return NULL;
}

marrow_status marrow_conversion_set_title(marrow_context *context, marrow_conversion *conversion,
                                          marrow_title kind, const char *language, const char *text)
{
    mr_begin(context);
    if ((unsigned)kind >= MR_TITLE_KINDS)
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "an icon has no title of kind %d; choose one of the three", kind);
    const mr_word *named =
        language ? find_word(context, mr_language_words, "language", language) : NULL;
    mr_given_title title;
    if (!mr_make_title(text, kind, &title))
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                "the %s \"%s\" is not UTF-8; give it in that encoding", mr_title_noun(kind), text);
    if (context->status == MARROW_OK) {
        conversion->icon.titles[named ? named->value : MR_EVERY_LANGUAGE][kind] = title;
        conversion->icon.has_any = true;
    }
    return context->status;
}

/* A change that is made only if all of it is sound. */
typedef struct {
    marrow_context *context;
    const char *setting;
    mr_icon_settings values, given;
} draft;

typedef struct {
    char text[LONGEST_WORD];
} item;

/* Up to the next comma, and without the space around it. `*rest` is NULL after the last. */
static item next_item(const char **rest)
{
    size_t length = strcspn(*rest, ","), trimmed = 0;
    item whole, found;
    snprintf(whole.text, sizeof whole.text, "%.*s", (int)MR_MIN(length, LONGEST_WORD), *rest);
    *rest = (*rest)[length] ? *rest + length + 1 : NULL;
    const char *start = mr_trim(whole.text, &trimmed);
    snprintf(found.text, sizeof found.text, "%.*s", (int)trimmed, start);
    return found;
}

/* A list starts from nothing, unless its first word adds or takes away. */
static void set_bits(draft *self, const mr_word *words, const char *noun, const char *list,
                     uint32_t *bits, uint32_t *given)
{
    for (bool is_first = true; list; is_first = false) {
        item word = next_item(&list);
        bool has_sign = *word.text == '+' || *word.text == '-';
        if (is_first && !has_sign) {
            *bits = 0;
            *given = UINT32_MAX;
        }
        const mr_word *found = is_spelling_of("none", word.text)
                                   ? NULL
                                   : find_word(self->context, words, noun, word.text + has_sign);
        uint32_t named = found ? (uint32_t)found->value : 0;
        *bits = *word.text == '-' ? *bits & ~named : *bits | named;
        *given |= named;
    }
}

static bool parse_whole(const char *text, uint64_t most, uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, mr_starts_with(text, "0x") ? 16 : 10);
    return mr_is_digit(*text) && !*end && errno == 0 && *number <= most;
}

static uint64_t read_whole(const draft *self, const char *text, uint64_t most)
{
    uint64_t number = 0;
    if (!parse_whole(text, most, &number))
        mr_fail(self->context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                "an icon's %s cannot be \"%s\"; give a whole number from 0 to %llu", self->setting,
                text, (unsigned long long)most);
    return number;
}

static uint8_t read_rating(const draft *self, const char *text)
{
    static const mr_word others[] = {{"all", MR_RATED | MR_FOR_ALL_AGES},
                                     {"pending", MR_RATED | MR_RATING_PENDING},
                                     {"none", 0},
                                     {0}};
    const mr_word *other = mr_find_word(others, text);
    uint64_t age = 0;
    if (!other && !parse_whole(text, MR_RATING_AGE, &age))
        mr_fail(self->context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                "a rating cannot be \"%s\"; give a board and an age up to 31, as in pegi=12, or "
                "all, pending or none in the age's place",
                text);
    return (uint8_t)(other ? (uint64_t)other->value : MR_RATED | age);
}

static void set_ratings(draft *self, const char *list, bool as_bytes)
{
    while (list && self->context->status == MARROW_OK) {
        item word = next_item(&list);
        char *value = word.text + strcspn(word.text, "=");
        if (*value)
            *value++ = '\0';
        const mr_word *board =
            find_word(self->context, mr_rating_board_words, "rating board", word.text);
        if (!board)
            return;
        self->values.ratings[board->value] =
            as_bytes ? (uint8_t)read_whole(self, value, UINT8_MAX) : read_rating(self, value);
        self->given.ratings[board->value] = UINT8_MAX;
    }
}

static void set_one(draft *self, const char *value)
{
    mr_icon_settings *values = &self->values, *given = &self->given;
    const char *setting = self->setting;
#define SET_NUMBER(field, type, most)                                                              \
    (values->field = (type)read_whole(self, value, most),                                          \
     memset(&given->field, 0xFF, sizeof given->field))
    if (mr_same(setting, "regions"))
        set_bits(self, mr_region_words, "region", value, &values->regions, &given->regions);
    else if (mr_same(setting, "flags"))
        set_bits(self, mr_icon_flag_words, "flag", value, &values->flags, &given->flags);
    else if (mr_same(setting, "ratings") || mr_same(setting, "rating-bytes"))
        set_ratings(self, value, mr_same(setting, "rating-bytes"));
    else if (mr_same(setting, "matchmaker-id"))
        SET_NUMBER(matchmaker_id, uint32_t, UINT32_MAX);
    else if (mr_same(setting, "matchmaker-bit-id"))
        SET_NUMBER(matchmaker_bit_id, uint64_t, UINT64_MAX);
    else if (mr_same(setting, "eula-version"))
        SET_NUMBER(eula_version, uint16_t, UINT16_MAX);
    else if (mr_same(setting, "banner-frame"))
        SET_NUMBER(banner_frame, float, 1 << 24);
    else if (mr_same(setting, "streetpass-id"))
        SET_NUMBER(streetpass_id, uint32_t, UINT32_MAX);
    else
        mr_fail(self->context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                "an icon has no setting \"%s\"; choose one such as regions, flags or ratings",
                setting);
}

marrow_status marrow_conversion_set_icon(marrow_context *context, marrow_conversion *conversion,
                                         const char *setting, const char *value)
{
    mr_begin(context);
    mr_icon_request *request = &conversion->icon;
    draft self = {context, setting, request->values, request->given};
    set_one(&self, value);
    if (context->status == MARROW_OK) {
        request->values = self.values;
        request->given = self.given;
        request->has_any = true;
    }
    return context->status;
}
