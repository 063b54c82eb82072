#include "io/encodings.h"

#include "base/text.h"
#include "os/text.h"

/* By Shift_JIS, Windows means its own code page, in which a backslash is not a yen sign.
 * Libraries differ on the order of UTF-16 that has no mark. */
const char *mr_converter_name(const char *encoding)
{
    static const char *const aliases[][2] = {
        {"Shift_JIS", "CP932"}, {"Shift-JIS", "CP932"},  {"SJIS", "CP932"}, {"x-sjis", "CP932"},
        {"MS_Kanji", "CP932"},  {"csShiftJIS", "CP932"}, {"UTF8", "UTF-8"}, {"UTF-16", "UTF-16LE"},
    };
    for (int at = 0; at < MR_COUNT(aliases); at++)
        if (mr_same_ignoring_case(encoding, aliases[at][0]))
            return aliases[at][1];
    return encoding;
}

mr_bytes mr_decode_text(marrow_context *context, mr_arena *arena, const char *path, mr_bytes file)
{
    bool is_wide = mr_bytes_start_with(file, "\xFF\xFE") || mr_bytes_start_with(file, "\xFE\xFF");
    const char *encoding = is_wide ? "UTF-16" : context->encoding;
    if (!file.bytes || !*encoding || mr_without_mark(file).size < file.size)
        return mr_without_mark(file);
    char *text = mr_alloc(arena, file.size + 1, OS_MOST_UTF8_FOR_A_BYTE);
    if (!text)
        return (mr_bytes){0};
    size_t length = 0;
    os_decoding result = os_decode(is_wide ? encoding : mr_converter_name(encoding), file.bytes,
                                   file.size, text, &length);
    if (result == OS_DECODED)
        return (mr_bytes){(const uint8_t *)text, length};
    int line = 1;
    for (size_t at = 0; at < length; at++)
        line += text[at] == '\n';
    if (result == OS_UNKNOWN_ENCODING)
        mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-encoding",
                "there is no encoding called \"%s\"; give one such as Shift_JIS or Windows-1252",
                encoding);
    else
        mr_error(context, (mr_place){path, line}, "bad-encoding",
                 "the bytes here are not %s text; save it as UTF-8, or give its true encoding",
                 encoding);
    return (mr_bytes){0};
}
