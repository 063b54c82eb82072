/* The many notes of making a banner, as one. */
#include "base/context.h"
#include "base/text.h"

/* The summary starts with these, in this order. Their texts have a short form before the colon. */
static const char *const headlines[] = {"banner-size", "framed-banner", "joined-clips"};

/* Other codes speak for themselves. */
static const struct {
    const char *code, *words;
} phrases[] = {
    {"added-light", "added a light"},
    {"added-silence", "added silence as its sound"},
    {"averaged-finish", "averaged maps of a finish"},
    {"banner-languages", "read one of the input's slots"},
    {"coarse-occlusion", "kept occlusion only at vertices"},
    {"converted-lights", "used the file's lights"},
    {"dropped-finish", "left out part of a finish"},
    {"dropped-markup", "left out edit data and unknown XML"},
    {"dropped-parts", "left out parts of the input"},
    {"dropped-staging", "left out the camera"},
    {"dropped-unread", "left out parts that no picture shows"},
    {"empty-alpha", "read a clear picture as opaque"},
    {"encoded-texture", "encoded textures"},
    {"rigid-skin", "made the skin rigid"},
    {"sound-channels", "made the sound stereo"},
    {"sound-depth", "rounded the sound to 16 bits"},
    {"sound-encoding", "made the sound PCM16"},
    {"substitute-texture", "took another file for a texture"},
    {"unused-materials", "left out unused materials"},
};

typedef struct {
    mr_arena *arena;
    const marrow_message *first, *end;
    char text[1024];
} summary;

static void append(summary *self, const char *separator, const char *words, size_t length)
{
    size_t used = strlen(self->text);
    snprintf(self->text + used, sizeof self->text - used, "%s%.*s", used ? separator : "",
             (int)length, words);
}

/* What a scene prints is its author's own words. */
static bool is_folded(const marrow_message *message)
{
    return message->severity == MARROW_NOTE && !mr_same(message->code, "print");
}

static const marrow_message *first_note(const summary *self, const char *code)
{
    for (const marrow_message *at = self->first; at < self->end; at++)
        if (is_folded(at) && mr_same(at->code, code))
            return at;
    return NULL;
}

static void append_phrase(summary *self, const char *separator, const char *code)
{
    char words[64];
    snprintf(words, sizeof words, "%s", code);
    for (char *dash = strchr(words, '-'); dash; dash = strchr(dash, '-'))
        *dash = ' ';
    for (int at = 0; at < MR_COUNT(phrases); at++)
        if (mr_same(phrases[at].code, code))
            snprintf(words, sizeof words, "%s", phrases[at].words);
    append(self, separator, words, strlen(words));
}

static void summarize(summary *self)
{
    for (int at = 0; at < MR_COUNT(headlines); at++) {
        const marrow_message *note = first_note(self, headlines[at]);
        if (note)
            append(self, "; ", note->text, strcspn(note->text, ":"));
    }
    const char *separator = "; also: ";
    for (const marrow_message *note = self->first; note < self->end; note++) {
        bool is_told = first_note(self, note->code) != note;
        for (int at = 0; at < MR_COUNT(headlines); at++)
            is_told |= mr_same(headlines[at], note->code);
        if (is_told)
            continue;
        append_phrase(self, separator, note->code);
        separator = ", ";
    }
}

/* Each model that is written anew ends with its size, and then with what its writer leaves out. */
static int end_of_model(const marrow_context *context, int first, const char **file)
{
    int end = MR_NONE;
    for (int at = first; at < context->message_count; at++) {
        const marrow_message *message = &context->messages[at];
        if (end == MR_NONE && mr_same(message->code, headlines[0])) {
            *file = message->file;
            end = at + 1;
        } else if (end != MR_NONE && is_folded(message)) {
            if (!mr_same(message->code, "dropped-markup") &&
                !mr_same(message->code, "dropped-unread"))
                break;
            end = at + 1;
        }
    }
    return end;
}

void marrow_context_summarize_notes(marrow_context *context)
{
    marrow_message *messages = context->messages, whole = {MARROW_NOTE, "summary"};
    int kept = 0, next = 0;
    for (int end = 0; (end = end_of_model(context, next, &whole.file)) != MR_NONE;) {
        summary self = {context->message_arena, messages + next, messages + end};
        summarize(&self);
        whole.text = self.text;
        const char *hint = context->hint ? context->hint(&whole) : NULL;
        whole.text = hint ? mr_format(self.arena, "%s (%s)", self.text, hint)
                          : mr_copy_string(self.arena, self.text);
        bool folds = whole.text && *self.text;
        for (; next < end; next++)
            if (!is_folded(&messages[next]) || !folds)
                messages[kept++] = messages[next];
        if (folds)
            messages[kept++] = whole;
    }
    while (next < context->message_count)
        messages[kept++] = messages[next++];
    context->message_count = kept;
}
