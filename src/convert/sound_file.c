/* A sound on its way to a file of its own. */
#include "convert/menu_files.h"
#include "convert/menu_sound.h"

const mr_sound *mr_need_sound(marrow_context *context, const marrow_model *model)
{
    const mr_banner_parts *banner = model->banner;
    if (banner && banner->sound_fault)
        mr_error(context, (mr_place){model->path, .offset = banner->sound.offset}, "bad-sound",
                 "%s", banner->sound_fault);
    else if (!model->sound)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-sound",
                "the file has no sound; give a WAV, an Ogg, a FLAC, a CWAV or a banner with one");
    return model->sound;
}

static void set_loop(const mr_export *job, mr_sound *sound, mr_loop_setting loop)
{
    loop.end = loop.end ? loop.end : sound->length;
    if (loop.loops && (loop.start >= loop.end || loop.end > sound->length))
        mr_fail(job->context, MARROW_BAD_ARGUMENT, mr_model_place(job->model), "bad-value",
                "the sound cannot loop from sample %zu to %zu; choose a stretch within its %zu "
                "samples",
                loop.start, loop.end, sound->length);
    else if (sound->loops && !loop.loops)
        mr_note(job->context, mr_model_place(job->model), "sound-loop",
                "the sound's own loop is left out");
    if (sound->loops || loop.loops)
        sound->cwav = (mr_bytes){0};
    sound->loops = loop.loops;
    sound->loop_start = loop.start;
    sound->loop_end = loop.end;
}

void mr_write_sound(mr_export *job, const mr_order *order)
{
    const mr_sound *own = mr_need_sound(job->context, job->model);
    mr_sound *sound = own ? mr_copy(job->arena, own, 1, sizeof *own) : NULL;
    if (!sound)
        return;
    job->model->sound = sound;
    if (order->asked->loop.is_given)
        set_loop(job, sound, order->asked->loop);
    if (mr_is_banner(order) && mr_export_is_sound(job))
        mr_fit_menu_sound(job->context, job->arena, mr_model_place(job->model), sound);
    if (mr_export_is_sound(job))
        order->format->write(job);
}
