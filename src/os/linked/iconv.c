/* An iconv that decodes into UTF-8, for the ports. Windows has none, and Emscripten's lacks code
 * page 932, which is what Japanese tools write. */
#include "os/linked/iconv.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/linked/encodings.h"

typedef struct {
    int unit; /* the bytes in one of Unicode's units, or 0 where the tables serve */
    bool is_big_endian, may_have_mark;
    int first_row;
    bool encodes;
} decoder;

/* What reading gives in place of a character. */
enum { INVALID = -1, CUT_SHORT = -2, BYTE_ORDER_MARK = 0xFEFF };

static bool is_surrogate(uint32_t code)
{
    return code >= 0xD800 && code <= 0xDFFF;
}

static bool find_unicode(const char *name, decoder *found)
{
    static const struct {
        const char *ending;
        decoder how;
    } forms[] = {{"8", {1}},
                 {"16", {2, .may_have_mark = true}},
                 {"16LE", {2}},
                 {"16BE", {2, .is_big_endian = true}},
                 {"32", {4, .may_have_mark = true}},
                 {"32LE", {4}},
                 {"32BE", {4, .is_big_endian = true}}};
    if (strncasecmp(name, "UTF", 3) != 0)
        return false;
    for (size_t at = 0; at < sizeof forms / sizeof *forms; at++)
        if (strcasecmp(name + 3 + (name[3] == '-'), forms[at].ending) == 0) {
            *found = forms[at].how;
            return true;
        }
    return false;
}

static bool find(const char *name, decoder *found)
{
    for (const os_encoding *at = os_encodings; at->name; at++)
        if (strcasecmp(name, at->name) == 0) {
            *found = (decoder){.first_row = at->first_row};
            return true;
        }
    return find_unicode(name, found);
}

/* libxml2 takes an encoding only if it opens both ways, though we never let it encode. */
iconv_t iconv_open(const char *to, const char *from)
{
    decoder target, source, *self = NULL;
    if (!find(to, &target) || !find(from, &source) || (target.unit != 1 && source.unit != 1))
        errno = EINVAL;
    else if ((self = malloc(sizeof *self))) {
        *self = source;
        self->encodes = target.unit != 1;
    }
    return self ? self : (iconv_t)-1; /* NOLINT(performance-no-int-to-ptr) */
}

int iconv_close(iconv_t converter)
{
    free(converter);
    return 0;
}

static int32_t read_by_table(int row, const uint8_t **at, const uint8_t *end)
{
    while (*at < end) {
        const uint8_t byte = *(*at)++;
        const uint16_t cell = (uint16_t)(os_encoding_rows[row][byte] + byte);
        if (!is_surrogate(cell))
            return cell;
        if (cell >= OS_NO_CHARACTER)
            return INVALID;
        row = cell - OS_FIRST_ROW;
    }
    return CUT_SHORT;
}

static int32_t checked(uint32_t code)
{
    return is_surrogate(code) || code > 0x10FFFF ? INVALID : (int32_t)code;
}

static int32_t read_utf8(const uint8_t **at, const uint8_t *end)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t first = *(*at)++;
    if (first < 0x80)
        return first;
    if (first < 0xC2 || first > 0xF4)
        return INVALID;
    const int more = 1 + (first >= 0xE0) + (first >= 0xF0);
    uint32_t code = first & 0x3F >> more;
    for (int left = more; left > 0; left--) {
        if (*at == end)
            return CUT_SHORT;
        if (**at >> 6 != 2)
            return INVALID;
        code = code << 6 | (*(*at)++ & 0x3F);
    }
    return code < least[more] ? INVALID : checked(code);
}

static bool read_unit(const decoder *self, const uint8_t **at, const uint8_t *end, uint32_t *unit)
{
    if (end - *at < self->unit)
        return false;
    *unit = 0;
    for (int byte = 0; byte < self->unit; byte++)
        *unit = *unit << 8 | (*at)[self->is_big_endian ? byte : self->unit - 1 - byte];
    *at += self->unit;
    return true;
}

static int32_t read_wide(const decoder *self, const uint8_t **at, const uint8_t *end)
{
    uint32_t high = 0, low = 0;
    if (!read_unit(self, at, end, &high))
        return CUT_SHORT;
    if (self->unit == 4 || high >> 10 != 0xD800 >> 10)
        return checked(high);
    if (!read_unit(self, at, end, &low))
        return CUT_SHORT;
    return low >> 10 == 0xDC00 >> 10 ? checked(0x10000 + (high % 1024 << 10) + low % 1024)
                                     : INVALID;
}

/* Returns the size of the mark. Without one, the text is little-endian. */
static int take_mark(decoder *self, const uint8_t *start, const uint8_t *end)
{
    if (!self->may_have_mark || end - start < self->unit)
        return 0;
    self->may_have_mark = false;
    for (int order = 0; order < 2; order++) {
        const uint8_t *at = start;
        self->is_big_endian = order == 0;
        if (read_wide(self, &at, end) == BYTE_ORDER_MARK)
            return self->unit;
    }
    return 0;
}

static size_t write_utf8(int32_t code, char *text)
{
    const size_t length = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t at = length - 1; at > 0; at--, code >>= 6)
        text[at] = (char)(0x80 | (code & 0x3F));
    text[0] = (char)(length == 1 ? code : 0xF00 >> length | code);
    return length;
}

size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left)
{
    decoder *self = converter;
    if (!in || !*in)
        return 0;
    const uint8_t *start = (const uint8_t *)*in, *end = start + *in_left;
    const uint8_t *done = start + take_mark(self, start, end);
    int fault = self->encodes ? EILSEQ : 0;
    while (done < end && !fault) {
        const uint8_t *at = done;
        const int32_t code = self->unit == 0   ? read_by_table(self->first_row, &at, end)
                             : self->unit == 1 ? read_utf8(&at, end)
                                               : read_wide(self, &at, end);
        char text[4];
        const size_t length = code < 0 ? 0 : write_utf8(code, text);
        fault = code == INVALID ? EILSEQ : code == CUT_SHORT ? EINVAL : length > *out_left ? E2BIG : 0;
        if (fault)
            break;
        for (size_t byte = 0; byte < length; byte++)
            *(*out)++ = text[byte];
        *out_left -= length;
        done = at;
    }
    *in += done - start;
    *in_left -= (size_t)(done - start);
    if (fault)
        errno = fault;
    return fault ? (size_t)-1 : 0;
}
