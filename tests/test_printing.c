/* Numbers and long lists as text, against the C library. */
#include <inttypes.h>

#include "base/number.h"
#include "base/printer.h"
#include "support.h"

/* The first of printf's roundings to six digits or more that strtof reads back, laid out by printf.
 */
static void print_by_the_c_library(char *text, size_t size, float value)
{
    int decimals = 5;
    while (snprintf(text, size, "%.*E", decimals, value), strtof(text, NULL) != value)
        decimals++;
    const double rounded = strtod(text, NULL);
    const int exponent = (int)strtol(strchr(text, 'E') + 1, NULL, 10);
    while (decimals > 0 && text[(*text == '-') + 1 + decimals] == '0')
        decimals--;
    if (exponent < -5 || exponent > 8)
        snprintf(text, size, "%.*E", decimals, rounded);
    else
        snprintf(text, size, "%.*f", MR_MAX(decimals - exponent, 0), rounded);
}

static float float_for_round(int round)
{
    uint32_t bits = random_bits();
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    const float ten = strtof(text_of("1e%d", round / 8 % 80 - 42), NULL);
    switch (round % 8) {
    case 0:
        return isfinite(value) ? value : 0;
    case 1:
        return ldexpf(1, round / 8 % 276 - 149);
    case 2:
        return nextafterf(ten, ten * (float)random_below(3));
    case 3: /* often halfway between two decimals */
        return ldexpf((float)random_below(1 << 14), -random_below(16));
    case 4:
        return (float)random_below(100000) / 1000;
    default:
        return ldexpf(random_between(-1, 1), random_below(70) - 46);
    }
}

TEST(floats_get_the_fewest_digits_that_the_c_library_reads_back)
{
    for (int round = 0; round < 40000;) {
        float values[100];
        char expected[MR_COUNT(values) * MR_NUMBER_ROOM] = "", list[sizeof expected],
                                         *end = expected;
        const int count = 1 + random_below(MR_COUNT(values));
        for (int at = 0; at < count; at++) {
            values[at] = float_for_round(round++);
            *end++ = ' ';
            print_by_the_c_library(end, MR_NUMBER_ROOM, values[at]);
            if (strcmp(mr_format_float(values[at]).text, end) != 0 ||
                mr_tidy_double(values[at]) != strtod(end, NULL))
                ck_abort_msg("%s is printed as %s", end, mr_format_float(values[at]).text);
            end += strlen(end);
        }
        *mr_put_floats(list, values, (size_t)count) = '\0';
        if (strcmp(list, expected) != 0)
            ck_abort_msg("%.900s is printed as %.900s", expected, list);
    }
}

TEST(a_zero_in_a_list_has_no_sign)
{
    char text[2 * MR_NUMBER_ROOM];
    *mr_put_floats(text, (const float[]){-0.0F, -1}, 2) = '\0';
    ck_assert_str_eq(text, " 0 -1");
}

static void assert_prints_as_printf(int64_t value)
{
    char ours[MR_NUMBER_ROOM], theirs[MR_NUMBER_ROOM];
    snprintf(theirs, sizeof theirs, "%" PRId64, value);
    *mr_put_integer(ours, value) = '\0';
    if (strcmp(ours, theirs) != 0)
        ck_abort_msg("%s is printed as %s", theirs, ours);
}

TEST(integers_are_printed_as_printf_does)
{
    for (int64_t value = -200; value < 11000; value++)
        assert_prints_as_printf(value);
    for (int64_t power = 1; power <= INT64_MAX / 10; power *= 10) {
        assert_prints_as_printf(10 * power);
        assert_prints_as_printf(10 * power - 1);
    }
    for (int round = 0; round < 20000; round++)
        assert_prints_as_printf((int64_t)((uint64_t)random_bits() << 32 | random_bits()) >>
                                round % 64);
    assert_prints_as_printf(INT64_MIN);
}

TEST_EACH(a_long_list_comes_out_in_order_on_any_number_of_threads, 3)
{
    enum { COUNT = 200003 };
    uint32_t *indices = zeroed(COUNT, sizeof *indices);
    char *expected = zeroed(COUNT, 12), *end = expected;
    for (int at = 0; at < COUNT; at++) {
        indices[at] = random_bits() >> at % 32;
        end += sprintf(end, "%s%u", at == 0 ? "" : at % 48 ? " " : "\n", indices[at]);
    }
    mr_printer printer = {fopen("list", "wb"), mr_arena_new(8 << 20), 1 + 2 * _i};
    mr_print_list(&printer, mr_put_indices, indices, COUNT, MR_NUMBER_ROOM);
    mr_print_list(&printer, mr_put_indices, indices, 0, MR_NUMBER_ROOM);
    ck_assert_int_eq(mr_arena_state(printer.arena), MR_MEMORY_FINE);
    mr_arena_free(printer.arena);
    fclose(printer.stream);
    ck_assert(strcmp(read_file("list", NULL), expected) == 0);
}

TEST_EACH(a_list_without_room_is_a_failure, 2)
{
    enum { COUNT = 100000 };
    mr_printer printer = {fopen("list", "wb"), mr_arena_new(1000), 1 + _i};
    mr_print_list(&printer, mr_put_indices, zeroed(COUNT, sizeof(uint32_t)), COUNT, MR_NUMBER_ROOM);
    ck_assert_int_eq(mr_arena_state(printer.arena), MR_MEMORY_OVER_LIMIT);
    mr_arena_free(printer.arena);
    fclose(printer.stream);
}
