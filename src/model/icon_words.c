#include "model/icon_words.h"

const mr_word mr_language_words[] = {{"japanese", 0},
                                     {"ja", 0},
                                     {"english", 1},
                                     {"en", 1},
                                     {"french", 2},
                                     {"fr", 2},
                                     {"german", 3},
                                     {"de", 3},
                                     {"italian", 4},
                                     {"it", 4},
                                     {"spanish", 5},
                                     {"es", 5},
                                     {"simplified-chinese", 6},
                                     {"zh-cn", 6},
                                     {"korean", 7},
                                     {"ko", 7},
                                     {"dutch", 8},
                                     {"nl", 8},
                                     {"portuguese", 9},
                                     {"pt", 9},
                                     {"russian", 10},
                                     {"ru", 10},
                                     {"traditional-chinese", 11},
                                     {"zh-tw", 11},
                                     {0}};

const mr_word mr_region_words[] = {{"japan", 0x01},
                                   {"north-america", 0x02},
                                   {"europe", 0x04},
                                   {"australia", 0x08},
                                   {"china", 0x10},
                                   {"korea", 0x20},
                                   {"taiwan", 0x40},
                                   {"all", MR_EVERY_REGION},
                                   {"region-free", MR_EVERY_REGION},
                                   {0}};

const mr_word mr_icon_flag_words[] = {
    {"visible", MR_ICON_VISIBLE}, {"auto-boot", 0x2},  {"allow-3d", 0x4},
    {"require-eula", 0x8},        {"auto-save", 0x10}, {"extended-banner", 0x20},
    {"rating-required", 0x40},    {"save-data", 0x80}, {"record-usage", 0x100},
    {"no-save-backups", 0x400},   {"new-3ds", 0x1000}, {0}};

const mr_word mr_rating_board_words[] = {{"cero", 0},          {"esrb", 1}, {"usk", 3}, {"pegi", 4},
                                         {"pegi-portugal", 6}, {"bbfc", 7}, {"cob", 8}, {"grb", 9},
                                         {"cgsrr", 10},        {0}};

const char *mr_title_noun(marrow_title kind)
{
    return (const char *[]){"title", "description", "publisher"}[kind];
}

mr_advice mr_title_slot_name(int slot)
{
    mr_advice name;
    if (slot < MR_LANGUAGES)
        snprintf(name.text, sizeof name.text, "%s", mr_spell(mr_language_words, slot));
    else
        snprintf(name.text, sizeof name.text, "slot %d", slot);
    return name;
}

mr_advice mr_spell_bits(const mr_word *words, uint32_t bits)
{
    mr_advice list = {""};
    for (const mr_word *word = words; word->spelling; word++)
        if (bits & (uint32_t)word->value && !(word->value & (word->value - 1)))
            mr_add_to_list(&list, word->spelling);
    return list;
}

mr_advice mr_spell_ratings(const mr_icon_settings *settings)
{
    mr_advice list = {""};
    for (const mr_word *board = mr_rating_board_words; board->spelling; board++) {
        int rating = settings->ratings[board->value];
        char age[4], item[32];
        snprintf(age, sizeof age, "%d", rating & MR_RATING_AGE);
        snprintf(item, sizeof item, "%s=%s", board->spelling,
                 rating & MR_RATING_PENDING ? "pending"
                 : rating & MR_FOR_ALL_AGES ? "all"
                                            : age);
        if (rating & MR_RATED)
            mr_add_to_list(&list, item);
    }
    return list;
}
