/* A part that only a clip makes visible would be lost to a program that plays no keys of materials.
 * So its material rests as it is when it shows most. */
#include "anim/material_clips.h"
#include "convert/fit.h"
#include "convert/layers.h"
#include "pose/channels.h"

typedef struct {
    mr_material material;
    mr_pbr pbr; /* if the material has one */
    int opacity;
} look;

static int opacity_of(const mr_material *material)
{
    const mr_probe probe = mr_probe_for(material, false);
    mr_layers layers;
    mr_try_layers(&probe, material, &layers);
    int most = 0;
    for (int at = 0; at < MR_TRIALS; at++)
        most = MR_MAX(most, mr_channel(layers.of[MR_BASE_LAYER][at], 3));
    return most;
}

static bool changes_color(const mr_material *material, const mr_clip_target *target)
{
    return material->pbr ? target->property == MR_ANIMATES_PBR_VALUE && target->slot == MR_PBR_BASE
                         : target->property == MR_ANIMATES_COLOR;
}

static void try_moment(const mr_material *rest, const mr_clip *alone, float time, look *best)
{
    look now = {*rest};
    if (rest->pbr)
        now.pbr = *rest->pbr;
    MR_EACH_VALUE(value, alone) {
        if (!changes_color(rest, &value.first->target))
            continue;
        if (rest->pbr)
            mr_change_pbr(value, time, &now.pbr);
        else
            mr_change_material(value, time, &now.material);
    }
    if (rest->pbr)
        mr_reapply_pbr(&now.pbr, &now.material);
    now.opacity = opacity_of(&now.material);
    if (now.opacity > best->opacity)
        *best = now;
}

static void try_keys(const mr_material *rest, const mr_clip *alone, look *best)
{
    for (int at = 0; at < alone->channel_count; at++) {
        const mr_curve *curve = &alone->channels[at].curve;
        for (int piece = 0;
             piece < curve->segment_count && changes_color(rest, &alone->channels[at].target);
             piece++)
            for (int key = 0; key < curve->segments[piece].key_count && best->opacity < 255; key++)
                try_moment(rest, alone, curve->segments[piece].times[key], best);
    }
}

/* Adds channels that put back the material's colours at rest. */
static void note_changes(marrow_model *model, int index, const mr_material *shown,
                         mr_clip *restoring)
{
    const mr_material *rest = &model->materials[index];
    for (int at = 0; at < 4 * MR_COLOR_COUNT; at++) {
        float was[4], is[4];
        memcpy(was, &rest->colors[at / 4], sizeof was);
        memcpy(is, &shown->colors[at / 4], sizeof is);
        if (at / 4 == MR_COLOR_AMBIENT) {
            was[3] = rest->vertex_color_scale;
            is[3] = shown->vertex_color_scale;
        }
        if (was[at % 4] != is[at % 4])
            mr_add_channel(model->arena, restoring,
                           (mr_clip_target){MR_ANIMATES_COLOR, index, at / 4, at % 4},
                           mr_constant_curve(model->arena, was[at % 4]));
    }
}

/* Each clip first puts back the colours that it would have found. */
static void restore_in_clips(marrow_model *model, const mr_clip *restoring)
{
    const int added = restoring->channel_count;
    for (mr_clip *clip = model->clips; added && clip < model->clips + model->clip_count; clip++) {
        mr_clip_channel *channels =
            MR_NEW(model->arena, mr_clip_channel, added + clip->channel_count);
        for (int at = 0; channels && at < added + clip->channel_count; at++)
            channels[at] = at < added ? restoring->channels[at] : clip->channels[at - added];
        if (channels) {
            clip->channels = channels;
            clip->channel_count += added;
        }
    }
}

void mr_show_what_clips_reveal(marrow_context *context, marrow_model *model, bool keeps_keys)
{
    enum { UNSEEN = 2 };
    const mr_material_motion *motions = model->clip_count ? mr_find_material_motions(model) : NULL;
    mr_clip restoring = {0};
    for (int index = 0; motions && index < model->material_count; index++) {
        mr_material *material = &model->materials[index];
        /* A glTF's own material goes back as it came. */
        if (!motions[index].count || (material->pbr && keeps_keys) || opacity_of(material) > UNSEEN)
            continue;
        look best = {.opacity = UNSEEN};
        for (int clip = 0; clip < motions[index].count; clip++)
            try_keys(material, &motions[index].clips[clip].alone, &best);
        if (best.opacity == UNSEEN)
            continue;
        if (material->pbr)
            best.material.pbr = mr_copy(model->arena, &best.pbr, 1, sizeof best.pbr);
        if (keeps_keys)
            note_changes(model, index, &best.material, &restoring);
        *material = best.material;
        mr_note(context, mr_place_at(model, material->extras.location), "clear-at-rest",
                "material \"%s\" is clear until a clip shows it, so it is written as it is when it "
                "shows most",
                material->name);
    }
    restore_in_clips(model, &restoring);
}
