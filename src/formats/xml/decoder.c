#include "formats/xml/decoder.h"

#include <string.h>

#include "base/text.h"
#include "formats/xml/content.h"
#include "io/encodings.h"
#include "os/text.h"

enum { PIECE = 1 << 16, LONGEST_CHARACTER = 4 };

typedef enum { BY_DEFAULT, BY_DECLARATION, BY_CALLER, BY_MARK } authority;

struct mr_decoder {
    mr_arena *arena;
    mr_input *input;
    char encoding[48];
    authority chosen;
    const mr_libxml *calls;
    xmlCharEncodingHandler *converter; /* NULL for UTF-8 */
    xmlBuffer *unconverted, *converted;
    int line; /* at the end of what has been converted */
    bool met_bad_bytes;
    char piece[PIECE];
};

typedef struct {
    const char *bytes;
    size_t size;
    const char *encoding;
    authority kind;
} signature;

/* As in appendix F of XML 1.0. The last two are how a declaration of UTF-16 begins. */
static const signature *find_signature(const mr_input *input)
{
    static const signature signatures[] = {
        {"\xEF\xBB\xBF", 3, "UTF-8", BY_MARK},    {"\xFF\xFE\0\0", 4, "UTF-32LE", BY_MARK},
        {"\0\0\xFE\xFF", 4, "UTF-32BE", BY_MARK}, {"\xFF\xFE", 2, "UTF-16LE", BY_MARK},
        {"\xFE\xFF", 2, "UTF-16BE", BY_MARK},     {"<\0", 2, "UTF-16LE", BY_DECLARATION},
        {"\0<", 2, "UTF-16BE", BY_DECLARATION},
    };
    for (const signature *at = signatures; at < signatures + MR_COUNT(signatures); at++)
        if (input->head_size >= at->size && memcmp(input->head, at->bytes, at->size) == 0)
            return at;
    return NULL;
}

static size_t mark_size(const signature *found)
{
    return found && found->kind == BY_MARK ? found->size : 0;
}

bool mr_looks_like_xml(const mr_input *input)
{
    const signature *found = find_signature(input);
    for (size_t at = mark_size(found); at < input->head_size; at++)
        if (!mr_is_space((char)input->head[at]) && (input->head[at] || !found))
            return input->head[at] == '<';
    return input->head_size == sizeof input->head;
}

static void choose(mr_decoder *self, authority chosen, const char *name, size_t length)
{
    self->chosen = chosen;
    snprintf(self->encoding, sizeof self->encoding, "%.*s", (int)length, name);
}

static void read_declaration(mr_decoder *self)
{
    char head[sizeof self->input->head + 1] = "";
    memcpy(head, self->input->head, self->input->head_size);
    char *end = strstr(head, "?>");
    if (!end || !mr_starts_with(head + strspn(head, " \t\r\n"), "<?xml"))
        return;
    *end = '\0';
    const char *value = strstr(head, "encoding");
    value = value ? strpbrk(value, "\"'") : NULL;
    if (value)
        choose(self, BY_DECLARATION, value + 1, strcspn(value + 1, "\"'"));
}

static bool same_encoding(const char *a, const char *b)
{
    return mr_same_ignoring_case(mr_converter_name(a), mr_converter_name(b));
}

static xmlCharEncodingHandler *open_converter(const mr_decoder *self, const char *encoding)
{
    /* After a slash, iconv takes options, such as to skip what it cannot convert. */
    return *encoding && !strchr(encoding, '/')
               ? self->calls->xmlFindCharEncodingHandler(mr_converter_name(encoding))
               : NULL;
}

/* The whole file must be seen for that, so it is then read from memory. */
static bool keeps_its_declaration(mr_decoder *self)
{
    mr_arena *arena = mr_arena_new(self->input->context->memory_limit);
    mr_bytes file = arena ? mr_input_read_all(self->input, arena) : (mr_bytes){0};
    char *text = file.bytes ? mr_alloc(arena, file.size + 1, OS_MOST_UTF8_FOR_A_BYTE) : NULL;
    if (mr_pass_on_failure(arena, self->arena) || !text) {
        self->input->failed = true;
        mr_arena_free(arena);
        return true;
    }
    size_t length = 0;
    bool is_valid = os_decode(mr_converter_name(self->encoding), file.bytes, file.size, text,
                              &length) == OS_DECODED;
    /* Text that declares UTF-16 in single bytes can be valid UTF-16, but says something else. */
    is_valid = is_valid && text[strspn(text, " \t\r\n")] == '<';
    mr_release(arena, text);
    mr_input_replace(self->input, arena, mr_extent_of(file));
    return is_valid;
}

static bool take_given_encoding(mr_decoder *self, const char *given)
{
    const mr_input *input = self->input;
    xmlCharEncodingHandler *trial = open_converter(self, given);
    if (!trial) {
        mr_fail(input->context, MARROW_BAD_ARGUMENT, (mr_place){input->path}, "bad-encoding",
                "there is no encoding called \"%s\"; give one such as Shift_JIS or Windows-1252",
                given);
        return false;
    }
    self->calls->xmlCharEncCloseFunc(trial);
    bool differs = self->chosen == BY_DECLARATION && !same_encoding(self->encoding, given);
    if (self->chosen == BY_MARK)
        return true;
    if (differs && keeps_its_declaration(self)) {
        mr_note(input->context, (mr_place){input->path, 1}, "declared-encoding",
                "the file is read as %s, which it declares and fits, and not as %s; if that is "
                "wrong, correct the declaration",
                self->encoding, given);
        return !input->failed;
    }
    if (differs)
        mr_note(input->context, (mr_place){input->path, 1}, "overridden-encoding",
                "the file is not in %s, which it declares, and is read as %s, which was given",
                self->encoding, given);
    choose(self, BY_CALLER, given, strlen(given));
    return true;
}

static bool start_converting(mr_decoder *self)
{
    self->converter = open_converter(self, self->encoding);
    if (!self->converter) {
        mr_error(self->input->context, (mr_place){self->input->path, 1}, "bad-encoding",
                 "the file declares the encoding \"%s\", which is not known; save it as UTF-8, or "
                 "give its encoding",
                 self->encoding);
        return false;
    }
    self->unconverted = self->calls->xmlBufferCreateSize((size_t)2 * PIECE);
    if (!self->unconverted)
        mr_arena_fail(self->arena, MR_MEMORY_EXHAUSTED);
    return self->unconverted != NULL;
}

mr_decoder *mr_decoder_new(mr_arena *arena, mr_input *input, const mr_libxml *calls)
{
    mr_decoder *self = MR_NEW(arena, mr_decoder, 1);
    if (!self)
        return NULL;
    self->arena = arena;
    self->input = input;
    self->calls = calls;
    self->line = 1;
    strcpy(self->encoding, "UTF-8");
    const signature *found = find_signature(input);
    if (found)
        choose(self, found->kind, found->encoding, strlen(found->encoding));
    else
        read_declaration(self);
    mr_input_read(input, self->piece, mark_size(found));

    const char *given = input->context->encoding;
    if ((!*given || take_given_encoding(self, given)) &&
        (same_encoding(self->encoding, "UTF-8") || start_converting(self)))
        return self;
    mr_decoder_free(self);
    return NULL;
}

void mr_decoder_free(mr_decoder *decoder)
{
    if (decoder->converter) {
        decoder->calls->xmlCharEncCloseFunc(decoder->converter);
        decoder->calls->xmlBufferFree(decoder->unconverted);
        decoder->calls->xmlBufferFree(decoder->converted);
    }
    mr_release(decoder->arena, decoder);
}

void mr_report_bad_bytes(const mr_decoder *decoder, int line)
{
    static const char *const endings[] = {
        [BY_DEFAULT] = "and the file declares no other encoding; save it as UTF-8, or give its "
                       "encoding",
        [BY_DECLARATION] = "which the file declares; correct the declaration, or give its encoding",
        [BY_CALLER] = "which was given for the file; give its true encoding",
        [BY_MARK] = "which the file's byte order mark stands for; correct them, or remove the mark "
                    "and give its encoding",
    };
    mr_error(decoder->input->context, (mr_place){decoder->input->path, line}, "bad-encoding",
             "the bytes here are not %s text, %s", decoder->encoding, endings[decoder->chosen]);
}

static void on_conversion_error(void *user, mr_libxml_error *error)
{
    (void)error;
    ((mr_decoder *)user)->met_bad_bytes = true;
}

/* Converts as far as the first bad byte. A character that the piece cuts in two waits. */
static size_t convert(mr_decoder *self, size_t size, const char **text)
{
    const mr_libxml *calls = self->calls;
    /* A new buffer costs less than emptying the old one, which clears every byte. */
    calls->xmlBufferFree(self->converted);
    self->converted = calls->xmlBufferCreateSize((size_t)(LONGEST_CHARACTER + 1) * PIECE);
    if (!self->converted ||
        calls->xmlBufferAdd(self->unconverted, (const xmlChar *)self->piece, (int)size) != 0) {
        mr_arena_fail(self->arena, MR_MEMORY_EXHAUSTED);
        self->input->failed = true;
        return 0;
    }
    /* Older versions would print the fault, or send it to the host's handler for this thread. */
    xmlStructuredErrorFunc hosts_handler = *calls->__xmlStructuredError();
    void *hosts_data = *calls->__xmlStructuredErrorContext();
    calls->xmlSetStructuredErrorFunc(self, on_conversion_error);
    calls->xmlCharEncInFunc(self->converter, self->converted, self->unconverted);
    calls->xmlSetStructuredErrorFunc(hosts_data, hosts_handler);
    self->met_bad_bytes |= calls->xmlBufferLength(self->unconverted) >= LONGEST_CHARACTER;

    *text = (const char *)calls->xmlBufferContent(self->converted);
    size_t length = (size_t)calls->xmlBufferLength(self->converted);
    self->line += mr_widest_list_kernels()->count_lines(*text, length);
    return length;
}

bool mr_decoder_read(mr_decoder *decoder, const char **text, size_t *length)
{
    if (decoder->met_bad_bytes) {
        mr_report_bad_bytes(decoder, decoder->line);
        decoder->input->failed = true;
        return false;
    }
    size_t size = mr_input_read(decoder->input, decoder->piece, PIECE);
    if (size == 0 || decoder->input->failed)
        return false;
    *text = decoder->piece;
    *length = decoder->converter ? convert(decoder, size, text) : size;
    /* DOS editors end a file with Ctrl-Z, and some tools pad it with NULs. */
    while (size < PIECE && *length && ((*text)[*length - 1] == 0 || (*text)[*length - 1] == 0x1A))
        --*length;
    return true;
}
