/* Numbers and text, against the C library. */
#include <locale.h>

#include "base/number.h"
#include "formats/xml/content.h"
#include "support.h"

static void assert_parses_as_strtof(const char *text)
{
    float ours = 0, theirs = strtof(text, NULL);
    bool saw_comma = false;
    const char *end = mr_parse_float(text, &ours, &saw_comma);
    if (!end || *end || ours != theirs || signbit(ours) != signbit(theirs))
        ck_abort_msg("%s is %a, not %a", text, ours, theirs);
}

TEST(hard_numbers_round_as_strtof_does)
{
    static const char *const texts[] = {
        "0", "-0", "+1", ".5", "5.", "1E-05", "1e+10", "0.003921569", "16777217", "3.4028235E38",
        "1e39", "1e-45", "1e-46", "1e-99999999999", "0.000000000000000000000000000000123",
        /* Halfway between two floats, and a hair to either side. */
        "1.000000059604644775390625", "1.000000059604644775390626", "1.00000005960464477539062",
        "1.0000001788139343", "9007199254740993", "123456789012345678901234567890"};
    for (int at = 0; at < MR_COUNT(texts); at++)
        assert_parses_as_strtof(texts[at]);
    assert_parses_as_strtof(text_of("1.000000059604644775390625%s1", repeated("0", 150)));
}

TEST(random_floats_survive_printing_and_parsing)
{
    for (int round = 0; round < 100000; round++) {
        uint32_t bits = random_bits();
        float value = random_between(-100, 100);
        if (round % 2)
            memcpy(&value, &bits, sizeof value);
        if (!isfinite(value))
            continue;
        char text[64];
        snprintf(text, sizeof text, "%.*g", 1 + round % 17, value);
        assert_parses_as_strtof(text);
        if (strtof(mr_format_float(value).text, NULL) != value)
            ck_abort_msg("%a is printed as %s", value, mr_format_float(value).text);
    }
}

/* Over the characters of numbers, so that many are malformed. */
static void spell_word(char *word, int longest)
{
    const int length = 1 + random_below(longest), letters = random_below(4) ? 10 : 18;
    for (int at = 0; at < length; at++)
        word[at] = "0123456789.-+E,/:\xB1"[random_below(letters)];
    if (random_below(2))
        word[random_below(length)] = '.';
    if (!random_below(3))
        word[0] = '-';
    word[length] = '\0';
}

/* Whether it has nothing but a minus, digits and a point, and is not long. */
static bool is_plain(const char *word, bool as_float)
{
    const char *digits = "0123456789", *rest = word + (as_float && *word == '-');
    rest += strspn(rest, digits);
    if (as_float && *rest == '.' && strspn(rest + 1, digits))
        rest += 1 + strspn(rest + 1, digits);
    return !*rest && strpbrk(word, digits) && strlen(word) <= (as_float ? 13 : 7);
}

extern const mr_list_kernels mr_list_kernels_portable;

TEST_EACH(the_list_parser_takes_only_what_strtof_and_strtoul_do, 3)
{
    enum { MOST_WORDS = 150 };
    static const char *const gaps[] = {" ", " ", " ", "\r\n", "\n\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t"};
    const mr_list_kernels *kernels = (const mr_list_kernels *[]){
        &mr_list_kernels_baseline, &mr_list_kernels_portable, mr_widest_list_kernels()}[_i];
    for (int round = 0; round < 600; round++) {
        const bool as_floats = round % 3;
        const int count = 1 + random_below(MOST_WORDS), longest = 1 + round / 3 % 19;
        char words[MOST_WORDS][20], text[MOST_WORDS * 40], *end = text;
        for (int at = 0; at < count; at++) {
            spell_word(words[at], longest);
            end = stpcpy(stpcpy(end, words[at]), gaps[random_below(MR_COUNT(gaps))]);
        }
        uint32_t numbers[MOST_WORDS + MR_SPARE_NUMBERS];
        mr_stretch found;
        kernels->read(text, (size_t)(end - text), as_floats, numbers, &found);
        ck_assert_int_eq(found.count, count);
        for (int at = 0, odd = 0; at < count; at++) {
            const float real = strtof(words[at], &end);
            const uint32_t whole = as_floats ? 0 : (uint32_t)strtoul(words[at], &end, 10);
            const bool is_left = odd < found.odd_count && found.odd[odd] == at;
            odd += is_left;
            if (is_left ? is_plain(words[at], as_floats)
                        : *end || !mr_same_bytes(numbers + at,
                                                 as_floats ? (const void *)&real : &whole, 4))
                ck_abort_msg("%s is %s", words[at], is_left ? "not taken" : "misread");
        }
    }
}

/* Rounding to a double first would put some of the longer ones on the wrong side. */
TEST(a_list_rounds_what_is_nearly_halfway_as_strtof_does)
{
    for (int round = 0; round < 20000; round++) {
        const float low = random_between(0, round % 2 ? 1 : 100);
        char text[32];
        const int length = snprintf(text, sizeof text, "%.*f ", 9 + round % 6,
                                    ((double)low + nextafterf(low, 200)) / 2);
        float numbers[1 + MR_SPARE_NUMBERS];
        mr_stretch found;
        mr_widest_list_kernels()->read(text, (size_t)length, true, numbers, &found);
        if (!found.odd_count && *numbers != strtof(text, NULL))
            ck_abort_msg("%s is misread", text);
    }
}

TEST(a_word_longer_than_a_stretch_is_read)
{
    mr_content_parser parser = {context, context->arena, {"a", 1}, mr_widest_list_kernels()};
    mr_content list = {MR_CONTENT_FLOATS};
    const char *text = text_of("1\n%s2.5\n%s3e1 ", repeated("0", 5000), repeated("\n", 9000));
    ck_assert(mr_content_add(&parser, &list, text, strlen(text)));
    ck_assert_uint_eq(list.count, 3);
    ck_assert_mem_eq(list.items, ((float[]){1, 2.5F, 30}), 12);
    ck_assert_int_eq(parser.place.line, 9003);
}

/* The file is read in pieces of 64 KiB, and the middle ones go past libxml2. */
TEST_EACH(faults_in_and_after_a_long_list_have_their_lines, 2)
{
    enum { LINES = 40000 };
    const char *before = repeated("0.25 -1 3\r\n", LINES);
    const char *fault = _i ? "&nonsense;" : "1.5x";
    write_text("a.cmdl",
               replaced(lamp(), "1.5 0 0",
                        text_of("%s0 <!-- %s --> 0 %s\n%s", before, before, fault, before)));
    int first = 1;
    for (const char *text = lamp(), *end = strstr(text, "1.5 0 0"); text < end; text++)
        first += *text == '\n';
    ck_assert_int_eq(try_loading("a.cmdl"), MARROW_BAD_INPUT);
    assert_message(_i ? "malformed-xml" : "bad-number", first + 2 * LINES);
}

TEST(floats_are_printed_briefly)
{
    static const char *const texts[] = {"0",    "-0",      "1",       "0.1",   "-12.5",
                                        "1000", "0.00001", "1.5E-07", "1E+20", "0.33333334"};
    for (int at = 0; at < MR_COUNT(texts); at++) {
        mr_number_text printed = mr_format_float(strtof(texts[at], NULL));
        ck_assert_str_eq(printed.text, texts[at]);
    }
}

TEST(a_french_locale_changes_nothing)
{
    char *expected = tree_of(pose_of(load_text(lamp())), MARROW_TREE_JSON);
    adopt_locale(LC_NUMERIC, "fr_FR", "UTF-8");
    ck_assert_str_eq(text_of("%.1f", 1.5), "1,5");

    char *long_number = replaced(lamp(), "1.5 0 0", "1.50000000000000000000000 0 0");
    marrow_pose *pose = pose_of(load_text(long_number));
    ck_assert_str_eq(tree_of(pose, MARROW_TREE_JSON), expected);
    assert_contains(tree_of(pose, MARROW_TREE_TEXT), "(1.5, 4, 0)");
    setlocale(LC_NUMERIC, "C");
}

TEST(control_characters_and_invalid_bytes_are_spelled_out)
{
    char text[64];
    ck_assert_str_eq(mr_printable(text, sizeof text, "a\x1B[2J\n\xFF\xC2\x9B骨"),
                     "a\\x1B[2J\\x0A\\xFF\\xC2\\x9B骨");
    ck_assert_str_eq(mr_printable(text, 12, "骨骨骨骨骨"), "骨骨...");
}

TEST(only_a_near_word_is_suggested)
{
    static const char *const words[] = {"size", "background", "b_Neck_04"};
    ck_assert_str_eq(marrow_closest_word("szie", words, 3), "size");
    ck_assert_str_eq(marrow_closest_word("Backgrund", words, 3), "background");
    ck_assert_str_eq(marrow_closest_word("neck", words, 3), "b_Neck_04");
    ck_assert_ptr_null(marrow_closest_word("wheel", words, 3));
}
