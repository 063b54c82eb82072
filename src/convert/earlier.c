#include "convert/earlier.h"

#include "base/path.h"
#include "formats/load.h"
#include "io/guard.h"

static void free_context(void *context)
{
    marrow_context_free(context);
}

/* Its own reader knows best which files it names. If it is broken, it names fewer, which is safe.
 */
static void read_earlier(mr_earlier_output *self)
{
    marrow_context *reader = marrow_context_new();
    if (!reader || !mr_on_free(self->arena, free_context, reader)) {
        mr_arena_fail(self->arena, MR_MEMORY_EXHAUSTED);
        return;
    }
    self->reader = reader;
    self->sharers = (mr_sharers){self->arena, self->path};
    marrow_context_allow_scripts(reader, false);
    marrow_context_set_threads(reader, self->context->threads);
    marrow_context_set_memory_limit(reader, self->context->memory_limit);
    marrow_model *model = mr_model_new(reader, self->path);
    if (model)
        mr_read_model(reader, model, NULL);
    self->codec = model ? model->origin.codec : NULL;
    marrow_model_free(model);
}

bool mr_earlier_output_names(void *earlier, const char *name, os_facts facts)
{
    mr_earlier_output *self = earlier;
    if (!self->reader && !mr_same(self->path, MR_STANDARD_STREAM) &&
        os_look(self->path).kind == OS_FILE)
        read_earlier(self);
    if (!self->codec)
        return false;
    if (mr_was_read(self->reader, facts))
        return self->leads_names || !mr_is_shared(&self->sharers, self->reader, name);
    if (self->codec->lists_side_file && !self->bytes.bytes)
        self->bytes = mr_read_file(self->reader, self->arena, self->path);
    return self->bytes.bytes && self->codec->lists_side_file &&
           self->codec->lists_side_file(self->arena, self->bytes, name);
}
