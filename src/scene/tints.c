#include "scene/tints.h"

#include "model/pbr.h"

/* A picture shows its own colours, and takes only the alpha. */
static mr_color color_of(const mr_pen *pen)
{
    return pen->image ? (mr_color){1, 1, 1, pen->alpha}
                      : (mr_color){pen->color[0], pen->color[1], pen->color[2], pen->alpha};
}

static void append(mr_arena *arena, mr_tints *tints, int step, mr_color color)
{
    if (MR_APPEND(arena, tints->keys, tints->count))
        tints->keys[tints->count - 1] = (struct mr_tint){(float)step, color};
}

bool mr_add_tint(mr_arena *arena, mr_tints *tints, int step, const mr_pen *first, const mr_pen *pen)
{
    mr_pen repainted = *first;
    memcpy(repainted.color, pen->color, sizeof pen->color);
    if (first->pattern.file || first->gradient.mode != MARROW_NO_GRADIENT)
        return mr_same_bytes(&repainted, pen, sizeof *pen);
    repainted.alpha = pen->alpha;
    struct mr_tint last =
        tints->count ? tints->keys[tints->count - 1] : (struct mr_tint){-1, color_of(first)};
    mr_color color = color_of(&repainted);
    if (!mr_same_bytes(&last.color, &color, sizeof color)) {
        if (last.step < (float)(step - 1))
            append(arena, tints, step - 1, last.color);
        append(arena, tints, step, color);
    }
    return mr_same_bytes(&repainted, pen, sizeof *pen);
}

int mr_number_tints(mr_arena *arena, mr_tint_palette *palette, const mr_tints *tints)
{
    size_t size = (size_t)tints->count * sizeof *tints->keys;
    int number = size ? mr_map_get(&palette->by_keys, tints->keys, size) : 0;
    if (number != MR_NONE)
        return number;
    if (!MR_APPEND(arena, palette->all, palette->count))
        return 0;
    palette->all[palette->count - 1] = tints;
    mr_map_put(arena, &palette->by_keys, tints->keys, size, palette->count);
    return palette->count;
}

static void add_channel(marrow_model *model, int index, const mr_tints *tints, float seconds_a_step,
                        mr_clip *clip)
{
    mr_material *material = &model->materials[index];
    mr_pbr *pbr = material->pbr ? mr_copy(model->arena, material->pbr, 1, sizeof *pbr) : NULL;
    float *times = MR_NEW(model->arena, float, tints->count),
          *values = MR_NEW(model->arena, float, 4 * (size_t)tints->count);
    if (!pbr || !times || !values)
        return;
    for (int key = 0; key < tints->count; key++) {
        times[key] = tints->keys[key].step * seconds_a_step;
        pbr->base = tints->keys[key].color;
        pbr->alpha_mode = pbr->base.a < 1 ? MR_ALPHA_BLEND : pbr->alpha_mode;
        mr_get_pbr_value(pbr, MR_PBR_BASE, values + (ptrdiff_t)4 * key);
    }
    pbr->base = material->pbr->base;
    material->pbr = pbr;
    mr_reapply_pbr(pbr, material);
    mr_add_channel(
        model->arena, clip, (mr_clip_target){MR_ANIMATES_PBR_VALUE, index, MR_PBR_BASE},
        mr_curve_of(model->arena, (mr_segment){MR_LINEAR, 4, tints->count, times, values}));
}

void mr_tints_to_channels(const mr_tint_palette *palette, const mr_layout *layout,
                          float seconds_a_step, mr_clip *clip)
{
    marrow_model *model = layout->model;
    /* Materials are numbered as the meshes first use them. */
    for (int at = 0, done = MR_NONE; at < layout->painted_count; at++) {
        int number = layout->painted[at].pen->tints,
            material = model->meshes[layout->painted[at].mesh].material;
        if (number && material > done)
            add_channel(model, material, palette->all[number - 1], seconds_a_step, clip);
        done = MR_MAX(done, material);
    }
}
