#include "convert/menu_files.h"

static void report_banner(const mr_export *job, unsigned holds)
{
    const mr_banner_parts *banner = job->model->banner;
    bool takes_sound = holds & MARROW_HOLDS_SOUND;
    mr_advice slots = mr_list_slots(banner, takes_sound ? MR_NONE : banner->opened);
    bool loses_sound = !takes_sound && banner->sound.content.bytes;
    if (loses_sound || *slots.text)
        mr_note(job->context, mr_model_place(job->model), "dropped-parts",
                "the output leaves out the banner's %s%s%s%s", loses_sound ? "sound" : "",
                loses_sound && *slots.text ? " and its " : "",
                !*slots.text              ? ""
                : strchr(slots.text, ',') ? "models for "
                                          : "model for ",
                slots.text);
}

void mr_leave_out_other_parts(mr_export *job, const mr_file_format *format)
{
    marrow_model *model = job->model;
    unsigned holds = format->shown.holds;
    if (model->banner && !job->slot)
        report_banner(job, holds);
    if (!model->icon || holds & MARROW_HOLDS_ICON)
        return;
    bool takes_one = holds & MARROW_HOLDS_PICTURE || job->slot;
    if (model->texture_count == 0)
        mr_error(job->context, mr_model_place(model), "cut-short",
                 "the icon has no pictures to write; its tree lists its titles");
    else
        mr_note(job->context, mr_model_place(model), "dropped-parts",
                "the output leaves out the icon's %stitles and settings",
                takes_one ? "small picture, " : "");
    if (takes_one)
        model->texture_count = MR_MIN(model->texture_count, MR_LARGE_PICTURE + 1);
}
