/* What clips do to a console material, said as changes of the nearest PBR material's factors and of
 * its maps' transforms. The clips must have been readied for exchange. */
#include "convert/nearest.h"

/* Colours are in linear light, where a small step near black is a large one to the eye. */
#define COLOR_TOLERANCE 5e-4F
#define UV_TOLERANCE 1e-4F

/* Over the moments of one of the material's clips. */
typedef struct {
    const mr_clip *alone;
    mr_moments moments;
    int at;
    mr_material state;
} playback;

static playback begin_playing(const mr_nearest *work, int clip)
{
    const mr_clip *alone = &work->motion.clips[clip].alone;
    bool stays = true;
    for (int at = 0; at < alone->channel_count; at++)
        stays &= !mr_is_of_console_material(alone->channels[at].target.property) ||
                 mr_curve_is_constant(&alone->channels[at].curve);
    const mr_clip *timed = stays ? &(mr_clip){""} : alone;
    return (playback){alone, mr_moments_of(work->job->arena, timed, MR_FRAMES_A_SECOND), -1,
                      work->states[0]};
}

static bool play_on(playback *play)
{
    if (++play->at >= play->moments.count)
        return false;
    mr_play_material(play->alone, play->moments.times[play->at], &play->state);
    return true;
}

static bool changes_colors(const mr_clip *alone)
{
    for (int at = 0; at < alone->channel_count; at++)
        if (alone->channels[at].target.property == MR_ANIMATES_COLOR)
            return true;
    return false;
}

/* `sums` has the greatest so far of each layer's channels, and `peaks` the states that gave them.
 */
static void note_peaks(const mr_nearest *work, const mr_material *state, int *sums,
                       mr_material *peaks)
{
    mr_layers layers;
    mr_try_layers(&work->probe, state, &layers);
    for (int which = 0; which < 4 * MR_LAYERS; which++) {
        int sum = 1;
        for (int at = 0; at < MR_TRIALS; at++)
            sum += mr_channel(layers.of[which / 4][at], which % 4);
        if (sum > sums[which])
            peaks[which] = *state;
        sums[which] = MR_MAX(sums[which], sum);
    }
}

static bool have_same_colors(const mr_material *a, const mr_material *b)
{
    return mr_same_bytes(a->colors, b->colors, sizeof a->colors) &&
           a->vertex_color_scale == b->vertex_color_scale;
}

void mr_find_peak_states(mr_nearest *work)
{
    mr_material peaks[4 * MR_LAYERS];
    int sums[4 * MR_LAYERS] = {0};
    if (!work->motion.count)
        return;
    note_peaks(work, work->states, sums, peaks);
    for (int clip = 0; clip < work->motion.count; clip++) {
        playback play = begin_playing(work, clip);
        while (changes_colors(play.alone) && play_on(&play))
            note_peaks(work, &play.state, sums, peaks);
        mr_release(work->job->arena, play.moments.times);
    }
    work->state_count = 1;
    for (int which = 0; which < 4 * MR_LAYERS; which++) {
        int state = 0;
        while (state < work->state_count && !have_same_colors(&work->states[state], &peaks[which]))
            state++;
        if (state == work->state_count)
            work->states[work->state_count++] = peaks[which];
        work->layers[which / 4].peak_states[which % 4] = state;
    }
}

typedef struct {
    float rows[2][3];
} placement;

static placement placement_of(const mr_material *material, int unit)
{
    const mr_pbr_texture map = mr_map_of_unit(material, unit);
    placement result;
    mr_texture_matrix(&map.coordinator, result.rows);
    return result;
}

static bool are_near(const float *a, const float *b, int count)
{
    bool near = true;
    for (int at = 0; at < count; at++)
        near &= fabsf(a[at] - b[at]) <= UV_TOLERANCE;
    return near;
}

static bool lie_alike(placement a, placement b)
{
    return are_near(a.rows[0], b.rows[0], 3) && are_near(a.rows[1], b.rows[1], 3);
}

/* `apart` has, for each unit, a bit for each that has lain otherwise. */
static void compare_units(mr_nearest *work, const mr_material *state, unsigned *apart)
{
    placement now[MR_TEXTURE_UNITS];
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        now[unit] = placement_of(state, unit);
        if (!lie_alike(now[unit], placement_of(work->states, unit)))
            work->moving |= 1U << unit;
    }
    for (int pair = 0; pair < MR_TEXTURE_UNITS * MR_TEXTURE_UNITS; pair++)
        if (!lie_alike(now[pair / MR_TEXTURE_UNITS], now[pair % MR_TEXTURE_UNITS]))
            apart[pair / MR_TEXTURE_UNITS] |= 1U << pair % MR_TEXTURE_UNITS;
}

void mr_find_moving_units(mr_nearest *work)
{
    unsigned apart[MR_TEXTURE_UNITS] = {0};
    compare_units(work, work->states, apart);
    for (int clip = 0; clip < work->motion.count; clip++) {
        playback play = begin_playing(work, clip);
        while (play_on(&play))
            compare_units(work, &play.state, apart);
        mr_release(work->job->arena, play.moments.times);
    }
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++)
        work->moving_with[unit] = work->moving >> unit & 1 ? ~apart[unit] : ~work->moving;
}

/* It is left out if it is always as at rest. */
static void add_channel(mr_nearest *work, int clip, mr_clip_target target, mr_moments moments,
                        const float *values, const float *rest, int components)
{
    marrow_model *model = work->job->model;
    bool changes = false;
    for (ptrdiff_t at = 0; at < moments.count; at++)
        changes |= !are_near(values + at * components, rest, components);
    if (changes)
        mr_add_sampled_channel(
            model->arena, &model->clips[work->motion.clips[clip].index], target, moments, values,
            components, target.property == MR_ANIMATES_PBR_VALUE ? COLOR_TOLERANCE : UV_TOLERANCE);
}

/* No other format has a colour of its own for ambient light. */
static bool changes_only_ambient(const mr_material *rest, const mr_material *state)
{
    const size_t size = 3 * sizeof(float);
    return !mr_same_bytes(&rest->colors[MR_COLOR_AMBIENT], &state->colors[MR_COLOR_AMBIENT],
                          size) &&
           mr_same_bytes(&rest->colors[MR_COLOR_DIFFUSE], &state->colors[MR_COLOR_DIFFUSE], size);
}

static void animate_factor(mr_nearest *work, int clip, mr_layer_kind layer)
{
    const mr_pbr_value which = mr_value_under(mr_role_of_layer(layer));
    playback play = begin_playing(work, clip);
    mr_pbr pbr = work->pbr;
    float rest[4], *values = MR_NEW(work->job->arena, float, 4 * (size_t)play.moments.count);
    const int components = mr_get_pbr_value(&pbr, which, rest);
    bool follows = true;
    while (values && play_on(&play)) {
        follows &= mr_fit_factor(work, layer, &play.state, &pbr) &&
                   (pbr.unlit || !changes_only_ambient(work->states, &play.state));
        mr_get_pbr_value(&pbr, which, values + (ptrdiff_t)play.at * components);
        work->is_partly_clear |= pbr.base.a < 1;
    }
    work->loses_motion |= !follows;
    if (values)
        add_channel(work, clip, (mr_clip_target){MR_ANIMATES_PBR_VALUE, work->index, (int)which},
                    play.moments, values, rest, components);
    mr_release(work->job->arena, values);
    mr_release(work->job->arena, play.moments.times);
}

/* Of the angles that give that placement, it takes the nearest to the one that `result` has. */
static bool restate(placement given, mr_coordinator *result)
{
    const float last = result->rotate;
    if (!mr_gltf_coordinator_from_matrix(given.rows, result))
        return false;
    const float half_turns = roundf((last - result->rotate) / GLM_PIf),
                sign = fmodf(half_turns, 2) == 0 ? 1 : -1;
    result->rotate += half_turns * GLM_PIf;
    result->scale[0] *= sign;
    result->scale[1] *= sign;
    return true;
}

static void animate_map(mr_nearest *work, int clip, mr_map_role role)
{
    const mr_coordinator *rest = &work->pbr.maps[role].coordinator;
    playback play = begin_playing(work, clip);
    const ptrdiff_t count = play.moments.count;
    float *scales = MR_NEW(work->job->arena, float, 5 * (size_t)count);
    if (!scales)
        return;
    float *offsets = scales + 2 * count, *angles = offsets + 2 * count;
    mr_coordinator now = *rest;
    bool follows = true;
    while (follows && play_on(&play)) {
        follows = restate(placement_of(&play.state, work->unit_of_map[role]), &now);
        memcpy(scales + (ptrdiff_t)2 * play.at, now.scale, sizeof now.scale);
        memcpy(offsets + (ptrdiff_t)2 * play.at, now.translate, sizeof now.translate);
        angles[play.at] = now.rotate;
    }
    work->loses_motion |= !follows;
    const float *const values[] = {scales, angles, offsets}, *const rests[] = {rest->scale,
                                                                               &rest->rotate,
                                                                               rest->translate};
    for (int at = 0; follows && at < 3; at++)
        add_channel(
            work, clip,
            (mr_clip_target){MR_ANIMATES_MAP_SCALE + (mr_property)at, work->index, (int)role},
            play.moments, values[at], rests[at], at == 1 ? 1 : 2);
    mr_release(work->job->arena, scales);
    mr_release(work->job->arena, play.moments.times);
}

void mr_animate_nearest(mr_nearest *work)
{
    for (int clip = 0; clip < work->motion.count; clip++)
        for (mr_layer_kind layer = 0;
             layer < MR_LAYERS && changes_colors(&work->motion.clips[clip].alone); layer++)
            animate_factor(work, clip, layer);
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        const int unit = work->unit_of_map[role];
        if (unit == MR_NONE || !(work->moving >> unit & 1))
            continue;
        const bool holds =
            restate(placement_of(work->states, unit), &work->pbr.maps[role].coordinator);
        work->loses_motion |= !holds;
        for (int clip = 0; holds && clip < work->motion.count; clip++)
            animate_map(work, clip, role);
    }
}
