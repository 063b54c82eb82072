#include "formats/xml/charset.h"

#include <string.h>

#include "base/scan.h"
#include "base/text.h"

typedef struct {
    const char *bytes;
    size_t size, skipped;
    const char *encoding;
} signature;

static const signature *find_signature(const mr_input *input)
{
    static const signature signatures[] = {
        {"\xEF\xBB\xBF", 3, 3, "UTF-8"},    {"\xFF\xFE\0\0", 4, 4, "UTF-32LE"},
        {"\0\0\xFE\xFF", 4, 4, "UTF-32BE"}, {"\xFF\xFE", 2, 2, "UTF-16LE"},
        {"\xFE\xFF", 2, 2, "UTF-16BE"},     {"<\0", 2, 0, "UTF-16LE"},
        {"\0<", 2, 0, "UTF-16BE"},
    };
    for (const signature *at = signatures; at < signatures + MR_COUNT(signatures); at++)
        if (input->head_size >= at->size && memcmp(input->head, at->bytes, at->size) == 0)
            return at;
    return NULL;
}

bool mr_looks_like_xml(const mr_input *input)
{
    const signature *marked = find_signature(input);
    for (size_t at = marked ? marked->skipped : 0; at < input->head_size; at++)
        if (!mr_is_space((char)input->head[at]) && (input->head[at] || !marked))
            return input->head[at] == '<';
    return input->head_size == sizeof input->head;
}

static void find_declared_encoding(const mr_input *input, char *name, size_t size)
{
    char head[sizeof input->head + 1] = "";
    memcpy(head, input->head, input->head_size);
    char *end = strstr(head, "?>");
    if (!end || !mr_starts_with(head + strspn(head, " \t\r\n"), "<?xml"))
        return;
    *end = '\0';
    const char *value = strstr(head, "encoding");
    value = value ? strpbrk(value, "\"'") : NULL;
    if (value)
        snprintf(name, size, "%.*s", (int)strcspn(value + 1, "\"'/"), value + 1);
}

static bool is_one_of(const char *name, const char *const *names)
{
    while (*names && !mr_same_ignoring_case(name, *names))
        names++;
    return *names != NULL;
}

static bool open_converter(iconv_t *converter, const char *encoding)
{
    static const char *const shift_jis[] = {"Shift_JIS", "Shift-JIS", "SJIS", "x-sjis", NULL};
    /* Windows means its own code page, in which a backslash is not a yen sign. */
    *converter = iconv_open("UTF-8", is_one_of(encoding, shift_jis) ? "CP932" : encoding);
    return (intptr_t)*converter != -1;
}

static bool start_converting(mr_charset *charset)
{
    if (open_converter(&charset->converter, charset->encoding)) {
        charset->mode = MR_CONVERTING;
        return true;
    }
    mr_error(charset->input->context, (mr_place){charset->input->path, 1}, "bad-encoding",
             "the encoding \"%s\" is not known here; save the file as UTF-8", charset->encoding);
    charset->input->failed = true;
    return false;
}

static void refill(mr_charset *charset)
{
    size_t kept = charset->raw_end - charset->raw_start;
    memmove(charset->raw, charset->raw + charset->raw_start, kept);
    charset->raw_start = 0;
    charset->raw_end =
        kept + mr_input_read(charset->input, charset->raw + kept, MR_CHARSET_CHUNK - kept);
}

bool mr_charset_open(mr_charset *charset, mr_input *input)
{
    /* A declaration that reads as ASCII is not in UTF-16, whatever it says. */
    static const char *const undecided[] = {"",         "UTF-8",    "UTF8",    "UTF-16",   "UTF16",
                                            "UTF-16LE", "UTF-16BE", "Unicode", "US-ASCII", NULL};
    charset->input = input;
    charset->mode = MR_ASCII_SO_FAR;
    charset->encoding[0] = '\0';
    charset->raw_start = charset->raw_end = 0;
    refill(charset);

    const signature *marked = find_signature(input);
    if (!marked) {
        find_declared_encoding(input, charset->encoding, sizeof charset->encoding);
        return is_one_of(charset->encoding, undecided) || start_converting(charset);
    }
    charset->raw_start = MR_MIN(marked->skipped, charset->raw_end);
    charset->mode = MR_UTF8;
    snprintf(charset->encoding, sizeof charset->encoding, "%s", marked->encoding);
    return mr_same(marked->encoding, "UTF-8") || start_converting(charset);
}

void mr_charset_close(mr_charset *charset)
{
    if (charset->mode == MR_CONVERTING)
        iconv_close(charset->converter);
}

static size_t ascii_length(const char *text, size_t size)
{
    size_t length = 0;
    while (length + sizeof(mr_sixteen) <= size && !mr_bits_of(mr_sixteen_at(text + length) < 0))
        length += sizeof(mr_sixteen);
    while (length < size && (unsigned char)text[length] < 0x80)
        length++;
    return length;
}

static bool is_mostly_utf8(const char *text, size_t size)
{
    int balance = 0;
    for (size_t at = 0; at < size;) {
        uint32_t character = 0;
        int length = mr_decode_utf8(text + at, size - at, &character);
        balance += (length > 1) - (length == 0);
        at += (size_t)MR_MAX(length, 1);
    }
    return balance >= 0;
}

/* Western accents stand alone among letters; kana and common kanji have lead bytes from 0x81 to
 * 0x9F, where Windows-1252 has only rare punctuation. */
static bool looks_like_shift_jis(const unsigned char *text, size_t size)
{
    int pairs = 0, common_pairs = 0;
    for (size_t at = 0; at + 1 < size; at++) {
        unsigned lead = text[at], trail = text[at + 1];
        if (lead < 0x80 || (lead >= 0xA1 && lead <= 0xDF))
            continue;
        if (lead == 0x80 || lead == 0xA0 || lead > 0xFC || trail < 0x40 || trail > 0xFC)
            return false;
        pairs++;
        common_pairs += lead <= 0x9F;
        at++;
    }
    return common_pairs * 2 > pairs;
}

static void guess_encoding(mr_charset *charset, int line)
{
    if (is_mostly_utf8(charset->raw, charset->raw_end)) {
        charset->mode = MR_UTF8;
        return;
    }
    bool japanese = looks_like_shift_jis((unsigned char *)charset->raw, charset->raw_end);
    snprintf(charset->encoding, sizeof charset->encoding, japanese ? "Shift_JIS" : "Windows-1252");
    if (start_converting(charset))
        mr_warn(charset->input->context, (mr_place){charset->input->path, line}, "guessed-encoding",
                "the text is not UTF-8 and was read as %s; name its encoding in the XML "
                "declaration, or save it as UTF-8",
                charset->encoding);
}

static size_t convert(mr_charset *charset, int line)
{
    char *from = charset->raw, *to = charset->converted;
    size_t unread = charset->raw_end, room = sizeof charset->converted;
    iconv(charset->converter, &from, &unread, &to, &room);
    charset->raw_start = (size_t)(from - charset->raw);
    if (to == charset->converted && unread) {
        mr_error(charset->input->context, (mr_place){charset->input->path, line}, "bad-encoding",
                 "the bytes here are not %s text; correct them, or the XML declaration",
                 charset->encoding);
        charset->input->failed = true;
    }
    return (size_t)(to - charset->converted);
}

size_t mr_charset_read(mr_charset *charset, int line, const char **text)
{
    refill(charset);
    size_t length = charset->raw_end;
    if (charset->mode == MR_ASCII_SO_FAR && length) {
        size_t ascii = ascii_length(charset->raw, length);
        if (ascii)
            length = ascii;
        else
            guess_encoding(charset, line);
    }
    if (charset->input->failed)
        return 0;
    if (charset->mode == MR_CONVERTING) {
        *text = charset->converted;
        return convert(charset, line);
    }
    *text = charset->raw;
    charset->raw_start = length;
    return length;
}
