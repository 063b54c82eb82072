/* A merge sort. Runs that are too long for its small buffer are first split, by exchanging the end
 * of the left one with the start of the right. */
#include "base/sort.h"

enum { SPARE_BYTES = 16384 };

typedef struct {
    size_t size;
    mr_comparison *compare;
    _Alignas(16) char spare[SPARE_BYTES];
} sorter;

static inline void copy_item(char *to, const char *from, size_t size)
{
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, size);
}

static void swap_bytes(sorter *self, char *a, char *b, size_t bytes)
{
    for (size_t done = 0, piece = 0; done < bytes; done += piece) {
        piece = MR_MIN(bytes - done, SPARE_BYTES);
        memcpy(self->spare, a + done, piece);
        memcpy(a + done, b + done, piece);
        memcpy(b + done, self->spare, piece);
    }
}

/* Puts the `right` bytes before the `left` bytes that they follow. */
static void exchange(sorter *self, char *start, size_t left, size_t right)
{
    while (left && right) {
        size_t shorter = MR_MIN(left, right);
        if (shorter <= SPARE_BYTES && left <= right) {
            memcpy(self->spare, start, left);
            memmove(start, start + left, right);
            memcpy(start + right, self->spare, left);
            return;
        }
        if (shorter <= SPARE_BYTES) {
            memcpy(self->spare, start + left, right);
            memmove(start + right, start, left);
            memcpy(start, self->spare, right);
            return;
        }
        swap_bytes(self, start + left - shorter, start + left, shorter);
        if (left <= right) {
            start += shorter;
            right -= shorter;
        } else {
            left -= shorter;
        }
    }
}

static void merge_through_spare(sorter *self, char *to, size_t left_count, size_t right_count)
{
    const size_t size = self->size;
    const char *left = memcpy(self->spare, to, left_count * size),
               *left_end = left + left_count * size, *right = to + left_count * size,
               *right_end = right + right_count * size;
    for (; left < left_end && right < right_end; to += size) {
        const bool takes_right = self->compare(left, right) > 0;
        copy_item(to, takes_right ? right : left, size);
        right += takes_right * size;
        left += !takes_right * size;
    }
    memcpy(to, left, (size_t)(left_end - left));
}

/* How many items of a sorted run belong before one from the other run. */
static size_t count_before(const sorter *self, const char *run, size_t count, const char *item,
                           bool is_left_run)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        const char *own = run + middle * self->size;
        if (is_left_run ? self->compare(own, item) <= 0 : self->compare(item, own) > 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void merge(sorter *self, char *left, size_t left_count, size_t right_count)
{
    const size_t size = self->size;
    char *right = left + left_count * size;
    if (!left_count || !right_count || self->compare(right - size, right) <= 0)
        return;
    if (left_count * size <= SPARE_BYTES) {
        merge_through_spare(self, left, left_count, right_count);
        return;
    }
    /* The middle item of the longer run goes to its place, with the lesser items before it. */
    const bool from_left = left_count >= right_count;
    size_t lefts = left_count / 2, rights = right_count / 2;
    if (from_left)
        rights = count_before(self, right, right_count, left + lefts * size, false);
    else
        lefts = count_before(self, left, left_count, right + rights * size, true);
    exchange(self, left + lefts * size, (left_count - lefts) * size, (rights + !from_left) * size);
    merge(self, left, lefts, rights);
    merge(self, left + (lefts + rights + 1) * size, left_count - lefts - from_left,
          right_count - rights - !from_left);
}

static void sort(sorter *self, char *items, size_t count)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    sort(self, items, half);
    sort(self, items + half * self->size, count - half);
    merge(self, items, half, count - half);
}

void mr_sort(void *items, size_t count, size_t size, mr_comparison *compare)
{
    sorter self;
    self.size = size;
    self.compare = compare;
    sort(&self, items, count);
}
