/* The errors, warnings and notes that collect in a context. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/text.h"
#include "os/files.h"
#include "os/locale.h"
#include "os/shell.h"

enum { KEPT_OF_ONE_CODE = 20, LONGEST_MESSAGE = 1024, LONGEST_HINTED = 900 };

const marrow_message *marrow_context_message(const marrow_context *context, size_t index)
{
    static const marrow_message lost = {
        .severity = MARROW_ERROR,
        .code = "out-of-memory",
        .text = "the machine is out of memory, and messages were lost; close other programs",
    };
    if (index < (size_t)context->message_count)
        return &context->messages[index];
    return index == (size_t)context->message_count && context->lost_a_message ? &lost : NULL;
}

void marrow_context_clear_messages(marrow_context *context)
{
    mr_arena_free(context->message_arena);
    context->message_arena = NULL;
    context->messages = NULL;
    context->message_count = context->first_message = 0;
    context->lost_a_message = false;
}

const char *mr_severity_name(marrow_severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

static bool takes_color(FILE *stream)
{
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && os_shows_colors(stream);
}

void marrow_message_print(const marrow_message *message, FILE *stream)
{
    static const char *const colors[] = {"\033[1;36m", "\033[1;35m", "\033[1;31m"};
    bool in_color = takes_color(stream);
    mr_print_text(stream, message->file ? message->file : "marrow");
    if (message->line > 0)
        fprintf(stream, ":%d", message->line);
    if (message->pointer) {
        fputc(':', stream);
        mr_print_text(stream, message->pointer);
    }
    fprintf(stream, ": %s%s:%s ", in_color ? colors[message->severity] : "",
            mr_severity_name(message->severity), in_color ? "\033[m" : "");
    mr_print_text(stream, message->text);
    if (message->repeats)
        fprintf(stream, " (and %zu more of this kind)", message->repeats);
    fprintf(stream, " [%s]\n", message->code);
}

/* The last message of this code, if the call in progress has kept all that it may. */
static marrow_message *flooded_message(const marrow_context *context, const char *code)
{
    int kept = 0;
    for (int at = context->first_message; at < context->message_count; at++)
        if (mr_same(context->messages[at].code, code) && ++kept == KEPT_OF_ONE_CODE)
            return &context->messages[at];
    return NULL;
}

bool mr_is_flooded(const marrow_context *context, const char *code)
{
    return flooded_message(context, code) != NULL;
}

static bool keep_message(marrow_context *context, marrow_message message)
{
    if (!context->message_arena)
        context->message_arena = mr_arena_new(SIZE_MAX);
    mr_arena *arena = context->message_arena;
    if (!arena)
        return false;
    message.text = mr_copy_string(arena, message.text);
    message.file = message.file ? mr_copy_string(arena, message.file) : NULL;
    message.pointer =
        message.pointer && *message.pointer ? mr_copy_string(arena, message.pointer) : NULL;
    message.subject = message.subject ? mr_copy_string(arena, message.subject) : NULL;
    marrow_message *slot =
        message.text ? MR_APPEND(arena, context->messages, context->message_count) : NULL;
    if (slot)
        *slot = message;
    return slot != NULL;
}

MR_PRINTF(6, 0)
static void report(marrow_context *context, marrow_severity severity, marrow_status status,
                   mr_place place, const char *code, const char *format, va_list arguments)
{
    if (context->reading_into && mr_arena_state(context->reading_into) != MR_MEMORY_FINE)
        return;
    if (severity == MARROW_NOTE && context->drops_notes)
        return;
    context->status = MR_MAX(context->status, status);
    context->error_count += status != MARROW_OK;
    marrow_message *flooded = flooded_message(context, code);
    if (flooded) {
        flooded->repeats++;
        return;
    }
    char raw[LONGEST_MESSAGE + 1], text[LONGEST_MESSAGE], offset[24];
    os_vsnprintf(raw, sizeof raw, format, arguments);
    snprintf(offset, sizeof offset, "0x%" PRIX64, place.offset);
    marrow_message message = {
        .severity = severity,
        .code = code,
        .file = place.file,
        .line = place.line,
        .pointer = place.offset ? offset : place.pointer,
        .subject = place.subject,
        .text = mr_printable(text, sizeof text, raw),
    };
    const char *hint = context->hint ? context->hint(&message) : NULL;
    if (hint) {
        snprintf(raw, sizeof raw, "%.*s (%s)", LONGEST_HINTED, text, hint);
        mr_printable(text, sizeof text, raw);
    }
    if (!keep_message(context, message)) {
        context->lost_a_message = true;
        context->status = MR_MAX(context->status, MARROW_NO_MEMORY);
    }
}

void mr_note(marrow_context *context, mr_place place, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(context, MARROW_NOTE, MARROW_OK, place, code, format, arguments);
    va_end(arguments);
}

void mr_warn(marrow_context *context, mr_place place, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(context, MARROW_WARNING, MARROW_OK, place, code, format, arguments);
    va_end(arguments);
}

void mr_error(marrow_context *context, mr_place place, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(context, MARROW_ERROR, MARROW_BAD_INPUT, place, code, format, arguments);
    va_end(arguments);
}

marrow_status mr_fail(marrow_context *context, marrow_status status, mr_place place,
                      const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(context, MARROW_ERROR, status, place, code, format, arguments);
    va_end(arguments);
    return context->status;
}

void mr_begin(marrow_context *context)
{
    context->first_message = context->message_count;
    context->status = MARROW_OK;
    context->error_count = 0;
    mr_arena_forget_failure(context->arena);
}

marrow_status mr_finish(marrow_context *context, const mr_arena *arena, const char *file)
{
    mr_place place = {file, 0};
    mr_memory_state state = arena ? mr_arena_state(arena) : MR_MEMORY_EXHAUSTED;
    if (state == MR_MEMORY_OVER_LIMIT)
        return mr_fail(context, MARROW_NO_MEMORY, place, "memory-limit",
                       "this needs more than the memory limit of %.6g MiB; raise that limit",
                       (double)mr_arena_limit(arena) / (1 << 20));
    if (state != MR_MEMORY_FINE || mr_arena_state(context->arena) != MR_MEMORY_FINE)
        return mr_fail(context, MARROW_NO_MEMORY, place, "out-of-memory",
                       "the machine is out of memory; close other programs or ask for less");
    return context->status;
}
