/* Our own mathematical functions and our sort, with the C library's as the judge. A name in
 * brackets is the library's function. */
#include "base/maths.h"
#include "base/sort.h"
#include "support.h"

static double random_double(double low, double high)
{
    double share = random_bits() * 0x1p-32;
    return low + (high - low) * (share + random_bits() * 0x1p-64);
}

/* Each side may be nearly a unit in the last place off. */
static void assert_close(const char *name, double x, double y, double ours, double theirs,
                         double units)
{
    bool agree =
        isfinite(theirs) && theirs != 0
            ? fabs(ours - theirs) <= units * (nextafter(fabs(theirs), INFINITY) - fabs(theirs))
        : isnan(theirs) ? isnan(ours)
                        : ours == theirs && signbit(ours) == signbit(theirs);
    if (!agree)
        ck_abort_msg("%s(%a, %a) is %a, not %a", name, x, y, ours, theirs);
}

#define ASSERT_OF_ONE(name, x) assert_close(#name, x, 0, name(x), (name)(x), 2)
#define ASSERT_OF_TWO(name, x, y) assert_close(#name, x, y, name(x, y), (name)(x, y), 2)

static void assert_all_agree(double x, double y)
{
    if (!(fabs(x) > 1e13 && isfinite(x))) {
        ASSERT_OF_ONE(sin, x);
        ASSERT_OF_ONE(cos, x);
        ASSERT_OF_ONE(tan, x);
    }
    ASSERT_OF_ONE(asin, x);
    ASSERT_OF_ONE(acos, x);
    ASSERT_OF_ONE(atan, x);
    ASSERT_OF_ONE(exp, x);
    ASSERT_OF_ONE(log, x);
    ASSERT_OF_ONE(log2, x);
    ASSERT_OF_ONE(log10, x);
    ASSERT_OF_TWO(atan2, x, y);
    ASSERT_OF_TWO(pow, x, y);
    ASSERT_OF_TWO(hypot, x, y);
    assert_close("quick acos", x, 0, mr_quick_acos(x), (acos)(x), 1e4);
    assert_close("quick atan2", x, y, mr_quick_atan2(x, y), (atan2)(x, y), 1e4);
    assert_close("quick pow", x, y, mr_quick_pow(x, y), (pow)(x, y), 1e4);
}

TEST(our_mathematics_is_within_the_last_place_of_the_librarys)
{
    static const double reaches[] = {1e-9, 1, 7, 800, 1e13};
    for (int round = 0; round < 20000; round++) {
        double reach = reaches[round % MR_COUNT(reaches)], x = random_double(-reach, reach);
        assert_all_agree(x, random_double(-9, 9));
        x = ldexp(x, random_below(2000) - 1050);
        assert_all_agree(x, x * random_double(-9, 9));
    }
}

TEST(zeros_and_infinities_give_what_iso_c_asks)
{
    static const double ends[] = {0, 5e-324, 0.5, 1, 2, 3, 1e20, 1e308, INFINITY, NAN};
    for (int x = 0; x < 2 * MR_COUNT(ends); x++)
        for (int y = 0; y < 2 * MR_COUNT(ends); y++)
            assert_all_agree(ends[x / 2] * (x % 2 ? -1 : 1), ends[y / 2] * (y % 2 ? -1 : 1));
    ck_assert(!signbit(fmax(-0.0, 0)) && !signbit(fminf(-0.0F, 0)) && signbit(fmax(0, -0.0)));
    ck_assert(fmax(NAN, 1) == 1 && fmax(1, NAN) == 1 && fminf(NAN, 1) == 1 && fminf(1, NAN) == 1);
}

TEST(results_that_can_be_exact_are)
{
    for (int base = 2; base <= 12; base++) {
        double product = 1;
        for (int power = 0; power <= 14; power++) {
            ck_assert(pow(base, power) == product);
            ck_assert(base != 10 || log10(product) == power);
            ck_assert(base != 2 || log2(product) == power);
            product *= base;
        }
    }
    ck_assert(hypot(3, 4) == 5 && pow(81, 0.25) == 3 && powf(10, 3) == 1000);
    ck_assert(acos(-1) == GLM_PI && atan2(1, 1) == GLM_PI / 4 && sin(GLM_PI / 2) == 1);
}

typedef struct {
    int key, place;
} entry;

static int by_key(const void *left, const void *right)
{
    return ((const entry *)left)->key - ((const entry *)right)->key;
}

/* The wider items overflow the sort's buffer soon, and the widest at once. */
TEST_EACH(sorting_keeps_equal_items_in_order, 4)
{
    const size_t widths[] = {1, 3, 100, 3000}, width = widths[_i];
    for (int round = 0; round < 12; round++) {
        int count = round < 3 ? round : random_below(60000 / (int)width + 40), keys = 1 << round;
        entry *items = zeroed((size_t)count * width + 1, sizeof *items);
        for (int at = 0; at < count; at++)
            items[at * width] = items[at * width + width - 1] = (entry){random_below(keys), at};
        mr_sort(items, (size_t)count, width * sizeof *items, by_key);
        bool *is_seen = zeroed((size_t)count + 1, sizeof *is_seen), is_right = true;
        for (const entry *own = items; own < items + count * width; own += width) {
            const entry *before = own > items ? own - width : &(entry){-1};
            is_right &= (before->key < own->key ||
                         (before->key == own->key && before->place < own->place)) &&
                        own[width - 1].place == own->place && !is_seen[own->place];
            is_seen[own->place] = true;
        }
        ck_assert(is_right);
    }
}
