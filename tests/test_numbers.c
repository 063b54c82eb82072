/* Numbers and text, against the C library. */
#include <locale.h>

#include "base/number.h"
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

static char *list_of(const char *token)
{
    return text_of("%s%s\r\n%s", repeated("7 ", random_below(40)), token, repeated("7\t", 90));
}

/* Short tokens over the characters of numbers, so that most are malformed. */
TEST(the_list_parser_takes_only_what_strtof_and_strtoul_do)
{
    for (int round = 0, taken = 0; round < 40000 || taken < 10000; round++) {
        char token[24] = "", *end = NULL;
        for (int at = 0, length = 1 + random_below(18); at < length; at++)
            token[at] = "0123456789.-+E,/:"[random_below(random_below(4) ? 11 - round % 2 : 17)];
        char *text = list_of(token);
        size_t position = (size_t)(strchr(text, '\r') - text - strlen(token)) / 2, count = 0;
        float floats[200], expected = strtof(token, &end);
        mr_parse_plain_numbers(text, text + strlen(text), true, floats, &count);
        if (*end || !isfinite(expected)
                ? count != position
                : count <= position || !mr_same_bytes(&floats[position], &expected, 4))
            ck_abort_msg("%s is misread as a float", token);
        taken += count > position;

        uint32_t indices[200];
        count = 0;
        mr_parse_plain_numbers(text, text + strlen(text), false, indices, &count);
        bool is_index = strspn(token, "0123456789") == strlen(token) && strlen(token) <= 8;
        if (is_index ? count <= position || indices[position] != strtoul(token, NULL, 10)
                     : count != position)
            ck_abort_msg("%s is misread as an index", token);
    }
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
    outcome made = run("localedef -i fr_FR -f UTF-8 ./fr_FR.UTF-8");
    setenv("LOCPATH", ".", 1);
    ck_assert_msg(setlocale(LC_NUMERIC, "fr_FR.UTF-8"), "no French locale: %s", made.err);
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
