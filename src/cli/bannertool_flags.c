/* The table of bannertool's flags, and all that follows from it: parsing, help and completions. */
#include <string.h>

#include "cli/bannertool.h"
#include "os/shell.h"

const char *const tool_names[TOOL_COUNT] = {"makebanner", "makesmdh", "makecwav", "lz11"};

const tool_language banner_languages[BANNER_LANGUAGES] = {{"", "", "COMMON"},
                                                          {"ee", "eurenglish", "EUR_EN"},
                                                          {"ef", "eurfrench", "EUR_FR"},
                                                          {"eg", "eurgerman", "EUR_GE"},
                                                          {"ei", "euritalian", "EUR_IT"},
                                                          {"es", "eurspanish", "EUR_SP"},
                                                          {"ed", "eurdutch", "EUR_DU"},
                                                          {"ep", "eurportuguese", "EUR_PO"},
                                                          {"er", "eurrussian", "EUR_RU"},
                                                          {"jj", "jpnjapanese", "JPN_JP"},
                                                          {"ue", "usaenglish", "USA_EN"},
                                                          {"uf", "usafrench", "USA_FR"},
                                                          {"us", "usaspanish", "USA_SP"},
                                                          {"up", "usaportuguese", "USA_PO"}};

const tool_language icon_languages[ICON_LANGUAGES] = {{"", "", NULL},
                                                      {"j", "japanese", "ja"},
                                                      {"e", "english", "en"},
                                                      {"f", "french", "fr"},
                                                      {"g", "german", "de"},
                                                      {"i", "italian", "it"},
                                                      {"s", "spanish", "es"},
                                                      {"sc", "simplifiedchinese", "zh-cn"},
                                                      {"k", "korean", "ko"},
                                                      {"d", "dutch", "nl"},
                                                      {"p", "portuguese", "pt"},
                                                      {"r", "russian", "ru"},
                                                      {"tc", "traditionalchinese", "zh-tw"}};

enum {
    BANNER = 1 << MAKE_BANNER,
    SMDH = 1 << MAKE_SMDH,
    CWAV = 1 << MAKE_CWAV,
    PACKING = 1 << LZ11
};

#define BY_SLOT NULL, banner_languages, BANNER_LANGUAGES
#define BY_LANGUAGE NULL, icon_languages, ICON_LANGUAGES
#define RATING(letters, name, ours)                                                                \
    {                                                                                              \
        letters, name, SMDH, "BYTE", "a rating; 140 is 12 and up", ours                            \
    }

const tool_flag tool_flags[TOOL_FLAG_COUNT] = {
    [TOOL_OUTPUT] = {"o", "output", BANNER | SMDH | CWAV | PACKING, "FILE", "the file to write"},
    [TOOL_IMAGE] = {"i", "image", BANNER, "FILE", "a 256x128 picture, for a flat banner", BY_SLOT},
    [TOOL_CGFX] = {"ci", "cgfximage", BANNER, "FILE", "a CGFX, which goes in as it is", BY_SLOT},
    [TOOL_AUDIO] = {"a", "audio", BANNER, "FILE", "a WAV, an Ogg or a FLAC"},
    [TOOL_CWAV] = {"ca", "cwavaudio", BANNER, "FILE", "a CWAV, which goes in as it is"},
    [TOOL_SHORT_TITLE] = {"s", "shorttitle", SMDH, "TEXT", "the title", BY_LANGUAGE},
    [TOOL_LONG_TITLE] = {"l", "longtitle", SMDH, "TEXT", "the description", BY_LANGUAGE},
    [TOOL_PUBLISHER] = {"p", "publisher", SMDH, "TEXT", "the publisher", BY_LANGUAGE},
    [TOOL_ICON] = {"i", "icon", SMDH, "FILE", "a 48x48 picture"},
    [TOOL_REGIONS] = {"r", "regions", SMDH, "WORDS", "default regionfree", "regions"},
    [TOOL_FLAGS] = {"f", "flags", SMDH, "WORDS", "default visible,allow3d,recordusage", "flags"},
    [TOOL_FIRST_NUMBER] = {"mmid", "matchmakerid", SMDH, "N", "for online play", "matchmaker-id"},
    {"mmbid", "matchmakerbitid", SMDH, "N", "for online play", "matchmaker-bit-id"},
    {"ev", "eulaversion", SMDH, "N", "of the user agreement", "eula-version"},
    {"obf", "optimalbannerframe", SMDH, "N", "the banner's best frame", "banner-frame"},
    {"spid", "streetpassid", SMDH, "N", "for StreetPass", "streetpass-id"},
    [TOOL_FIRST_RATING] = RATING("cer", "cero", "cero"),
    RATING("er", "esrb", "esrb"),
    RATING("ur", "usk", "usk"),
    RATING("pgr", "pegigen", "pegi"),
    RATING("ppr", "pegiptr", "pegi-portugal"),
    RATING("pbr", "pegibbfc", "bbfc"),
    RATING("cor", "cob", "cob"),
    RATING("gr", "grb", "grb"),
    RATING("cgr", "cgsrr", "cgsrr"),
    [TOOL_INPUT] = {"i", "input", CWAV | PACKING, "FILE", "the file to read"},
    [TOOL_LOOP] = {"l", "loop", CWAV, "true|false", "default false"},
    [TOOL_LOOP_START] = {"s", "loopstartframe", CWAV, "N", "the loop's first sample"},
    [TOOL_LOOP_END] = {"e", "loopendframe", CWAV, "N", "the sample after its last"},
};

#define EACH_TOOL_FLAG(at, bits)                                                                   \
    for (const tool_flag *at = tool_flags; at < tool_flags + TOOL_FLAG_COUNT; at++)                \
        if (at->tools & (bits))

typedef struct {
    char text[48];
} spelling;

static spelling spell(const tool_flag *shown, int language, bool is_short)
{
    const tool_language *prefix = shown->languages ? &shown->languages[language] : icon_languages;
    spelling word;
    snprintf(word.text, sizeof word.text, is_short ? "-%s%s" : "--%s%s",
             is_short ? prefix->letters : prefix->name, is_short ? shown->letters : shown->name);
    return word;
}

/* Where the value of that flag goes; NULL if the tool has none such. */
static const char **place_of(tool_id tool, const char *word, tool_values *values)
{
    EACH_TOOL_FLAG(at, 1U << tool)
    {
        for (int language = 0; language == 0 || language < at->language_count; language++)
            if (strcmp(word, spell(at, language, word[1] != '-').text) == 0)
                return &values->of[at - tool_flags][language];
    }
    return NULL;
}

/* Every flag takes the next word. A flag's short form beats its long one, and otherwise the last
 * counts. */
static void take_flags(tool_id tool, const char *const *words, size_t count, bool takes_short,
                       tool_values *values)
{
    for (size_t at = 0; at + 1 < count; at += *words[at] == '-' ? 2 : 1) {
        const char **place = *words[at] == '-' ? place_of(tool, words[at], values) : NULL;
        if (place && takes_short == (words[at][1] != '-'))
            *place = words[at + 1];
    }
}

static bool take_tool_paths(tool_values *values)
{
    for (tool_flag_id id = 0; id < TOOL_FLAG_COUNT; id++)
        for (const char **at = values->of[id]; at < values->of[id] + BANNER_LANGUAGES; at++)
            if (*at && strcmp(tool_flags[id].value, "FILE") == 0 && !(*at = os_take_path(*at, 0)))
                return complain_of_memory();
    return true;
}

bool parse_tool_words(tool_id tool, const char *const *words, size_t count, tool_values *values)
{
    take_flags(tool, words, count, false, values);
    take_flags(tool, words, count, true, values);
    for (size_t at = 0; at < count; at += *words[at] == '-' ? 2 : 1) {
        const char *word = words[at], **place = *word == '-' ? place_of(tool, word, values) : NULL;
        if (*word != '-')
            remark(MARROW_WARNING, NULL, "ignored-word",
                   "\"%s\" follows no flag, and is ignored; put quotes around a value with spaces",
                   word);
        else if (!place)
            remark(MARROW_WARNING, NULL, "ignored-word",
                   "%s has no flag %s, so it is ignored%s; see marrow bannertool --help",
                   tool_names[tool], word, at + 1 < count ? " with the word after it" : "");
        else if (at + 1 == count)
            remark(MARROW_WARNING, NULL, "ignored-word",
                   "%s has no value, and is ignored; put one after it", word);
        else if (strcmp(*place, words[at + 1]) != 0)
            remark(MARROW_WARNING, NULL, "ignored-word",
                   "%s \"%s\" is ignored, since that flag is also given \"%s\"; give it once", word,
                   words[at + 1], *place);
    }
    return take_tool_paths(values);
}

static void print_languages(FILE *stream, const tool_language *languages, int count)
{
    fputs("    For one language, put its letters or its name before a flag that has a *:", stream);
    for (int at = 1; at < count; at++)
        fprintf(stream, "%s%s %s%s", at % 4 == 1 ? "\n      " : " ", languages[at].letters,
                languages[at].name, at + 1 < count ? "," : "\n");
}

void print_bannertool_flags(FILE *stream)
{
    enum { HELP_COLUMN = 36 };
    for (tool_id tool = 0; tool < TOOL_COUNT; tool++) {
        const tool_flag *by_language = NULL;
        fprintf(stream, "  %s\n", tool_names[tool]);
        EACH_TOOL_FLAG(at, 1U << tool)
        {
            int column = fprintf(stream, "  %c -%s, --%s %s", at->languages ? '*' : ' ',
                                 at->letters, at->name, at->value);
            fprintf(stream, "%*s%s\n", HELP_COLUMN - column, "", at->help);
            by_language = at->languages ? at : by_language;
        }
        if (by_language)
            print_languages(stream, by_language->languages, by_language->language_count);
    }
}

void print_bannertool_words(bool are_flags)
{
    for (tool_id tool = 0; !are_flags && tool < TOOL_COUNT; tool++)
        printf(" %s", tool_names[tool]);
    EACH_TOOL_FLAG(at, are_flags ? ~0U : 0)
    printf(" %s", spell(at, 0, false).text);
}
