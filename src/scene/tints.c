#include "scene/tints.h"

#include "anim/reduce.h"
#include "model/pbr.h"

static bool is_gradient(const mr_pen *pen)
{
    return !pen->image && !pen->pattern.file && pen->gradient.mode != MARROW_NO_GRADIENT;
}

static bool is_projected(const mr_pen *pen)
{
    return pen->pattern.file || pen->gradient.mode != MARROW_NO_GRADIENT;
}

/* A picture shows its own colours, and takes only the alpha. */
static struct mr_paint paint_of(const mr_pen *pen)
{
    struct mr_paint paint = {
        {pen->image || pen->pattern.file
             ? (mr_color){1, 1, 1, pen->alpha}
             : (mr_color){pen->color[0], pen->color[1], pen->color[2], pen->alpha}}};
    for (int end = 0; is_gradient(pen) && end < 2; end++) {
        paint.colors[end] = pen->gradient.colors[end];
        paint.colors[end].a *= pen->alpha;
    }
    if (is_projected(pen) && !pen->image) {
        const mr_coordinator place = mr_projection_of(pen);
        memcpy(paint.scale, place.scale, sizeof paint.scale);
        paint.rotate = place.rotate;
        memcpy(paint.translate, place.translate, sizeof paint.translate);
    }
    return paint;
}

static void append(mr_arena *arena, mr_tints *tints, int step, struct mr_paint paint)
{
    if (MR_APPEND(arena, tints->keys, tints->count))
        tints->keys[tints->count - 1] = (struct mr_tint){(float)step, paint};
}

bool mr_add_tint(mr_arena *arena, mr_tints *tints, int step, const mr_pen *first, const mr_pen *pen,
                 bool is_for_console)
{
    mr_pen repainted = *first;
    memcpy(repainted.color, pen->color, sizeof pen->color);
    if (is_projected(first) && !is_for_console)
        return mr_same_bytes(&repainted, pen, sizeof *pen);
    repainted.alpha = pen->alpha;
    if (is_gradient(first) && pen->gradient.mode == first->gradient.mode)
        repainted.gradient = pen->gradient;
    if (first->pattern.file && pen->pattern.file == first->pattern.file) {
        repainted.pattern = pen->pattern;
        memcpy(repainted.pattern_origin, pen->pattern_origin, sizeof pen->pattern_origin);
    }
    struct mr_tint last =
        tints->count ? tints->keys[tints->count - 1] : (struct mr_tint){-1, paint_of(first)};
    const struct mr_paint paint = paint_of(&repainted);
    if (!mr_same_bytes(&last.paint, &paint, sizeof paint)) {
        if (last.step < (float)(step - 1))
            append(arena, tints, step - 1, last.paint);
        append(arena, tints, step, paint);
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

static void add_base_channel(marrow_model *model, int index, const mr_tints *tints,
                             float seconds_a_step, mr_clip *clip)
{
    mr_material *material = &model->materials[index];
    mr_pbr *pbr = material->pbr ? mr_copy(model->arena, material->pbr, 1, sizeof *pbr) : NULL;
    float *times = MR_NEW(model->arena, float, tints->count),
          *values = MR_NEW(model->arena, float, 4 * (size_t)tints->count);
    if (!pbr || !times || !values)
        return;
    for (int key = 0; key < tints->count; key++) {
        times[key] = tints->keys[key].step * seconds_a_step;
        pbr->base = tints->keys[key].paint.colors[0];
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

/* `first` points into the first key. A value that never changes gets no channels. */
static void add_console_channels(mr_arena *arena, const mr_tints *tints, float seconds_a_step,
                                 mr_clip_target target, const float *first, int components,
                                 mr_clip *clip)
{
    const size_t stride = sizeof *tints->keys / sizeof *first, count = (size_t)tints->count;
    bool changes = false;
    for (size_t key = 0; key < count; key++)
        changes |= !mr_same_bytes(first + key * stride, first, (size_t)components * sizeof *first);
    mr_key *keys = changes ? MR_NEW(arena, mr_key, count) : NULL;
    for (; keys && target.component < components; target.component++) {
        for (size_t key = 0; key < count; key++)
            keys[key] = (mr_key){tints->keys[key].step * seconds_a_step,
                                 first[key * stride + (size_t)target.component]};
        mr_add_channel(arena, clip, target, mr_reduce_keys(arena, keys, tints->count, 1e-4F));
    }
    mr_release(arena, keys);
}

/* A gradient or a pattern has only the console's form, as paint.c makes it. */
static void add_projected_channels(marrow_model *model, int index, const mr_pen *pen,
                                   const mr_tints *tints, float seconds_a_step, mr_clip *clip)
{
    mr_material *material = &model->materials[index];
    const struct mr_paint *first = &tints->keys->paint;
    const struct {
        mr_property property;
        int slot, components;
        const void *numbers;
    } values[] = {
        {MR_ANIMATES_COLOR, is_gradient(pen) ? MR_COLOR_CONSTANT0 : MR_COLOR_DIFFUSE, 4,
         &first->colors[0]},
        {MR_ANIMATES_COLOR, MR_COLOR_CONSTANT1, 4, &first->colors[1]},
        {MR_ANIMATES_UV_SCALE, 0, 2, first->scale},
        {MR_ANIMATES_UV_ROTATION, 0, 1, &first->rotate},
        {MR_ANIMATES_UV_TRANSLATION, 0, 2, first->translate},
    };
    for (int at = 0; at < MR_COUNT(values); at++)
        add_console_channels(
            model->arena, tints, seconds_a_step,
            (mr_clip_target){values[at].property, index, values[at].slot, .name = material->name},
            values[at].numbers, values[at].components, clip);
    for (int key = 0; key < tints->count; key++)
        for (int end = 0; end <= is_gradient(pen); end++)
            if (tints->keys[key].paint.colors[end].a < 1)
                mr_blend_over(material);
}

void mr_tints_to_channels(const mr_tint_palette *palette, const mr_layout *layout,
                          float seconds_a_step, mr_clip *clip)
{
    marrow_model *model = layout->model;
    /* Materials are numbered as the meshes first use them. */
    for (int at = 0, done = MR_NONE; at < layout->painted_count; at++) {
        int number = layout->painted[at].pen->tints,
            material = model->meshes[layout->painted[at].mesh].material;
        const mr_pen *pen = layout->painted[at].pen;
        if (number && material > done && is_projected(pen))
            add_projected_channels(model, material, pen, palette->all[number - 1], seconds_a_step,
                                   clip);
        else if (number && material > done)
            add_base_channel(model, material, palette->all[number - 1], seconds_a_step, clip);
        done = MR_MAX(done, material);
    }
}
