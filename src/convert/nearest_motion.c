/* What clips do to a console material, said as changes of the nearest PBR material's factors and of
 * its maps' transforms. The clips must have been readied for exchange. */
#include "convert/following.h"
#include "convert/nearest.h"

static mr_follower follower_of(const mr_nearest *work)
{
    return (mr_follower){work->job->model, work->index, work->states, work->motion};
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

void mr_find_peak_states(mr_nearest *work)
{
    const mr_follower follower = follower_of(work);
    mr_material peaks[4 * MR_LAYERS];
    int sums[4 * MR_LAYERS] = {0};
    if (!work->motion.count)
        return;
    note_peaks(work, work->states, sums, peaks);
    for (int clip = 0; clip < work->motion.count; clip++) {
        mr_playback play = mr_begin_playing(&follower, clip);
        while (changes_colors(play.alone) && mr_play_on(&play))
            note_peaks(work, &play.state, sums, peaks);
        mr_release(work->job->arena, play.moments.times);
    }
    work->state_count = 1;
    for (int which = 0; which < 4 * MR_LAYERS; which++) {
        int state = 0;
        while (state < work->state_count &&
               !mr_have_same_colors(&work->states[state], &peaks[which]))
            state++;
        if (state == work->state_count)
            work->states[work->state_count++] = peaks[which];
        work->layers[which / 4].peak_states[which % 4] = state;
    }
}

void mr_find_moving_units(mr_nearest *work)
{
    const mr_follower follower = follower_of(work);
    work->moving = mr_moving_units(&follower, work->moving_with);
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
    const mr_follower follower = follower_of(work);
    const mr_pbr_value which = mr_value_under(mr_role_of_layer(layer));
    mr_playback play = mr_begin_playing(&follower, clip);
    mr_pbr pbr = work->pbr;
    float rest[4], *values = MR_NEW(work->job->arena, float, 4 * (size_t)play.moments.count);
    const int components = mr_get_pbr_value(&pbr, which, rest);
    bool follows = true;
    while (values && mr_play_on(&play)) {
        follows &= mr_fit_factor(work, layer, &play.state, &pbr) &&
                   (pbr.unlit || !changes_only_ambient(work->states, &play.state));
        mr_get_pbr_value(&pbr, which, values + (ptrdiff_t)play.at * components);
        work->is_partly_clear |= pbr.base.a < 1;
    }
    work->loses_motion |= !follows;
    if (values)
        mr_add_following(&follower, clip, MR_ANIMATES_PBR_VALUE, (int)which, play.moments, values,
                         rest, components);
    mr_release(work->job->arena, values);
    mr_release(work->job->arena, play.moments.times);
}

void mr_animate_nearest(mr_nearest *work)
{
    const mr_follower follower = follower_of(work);
    for (int clip = 0; clip < work->motion.count; clip++)
        for (mr_layer_kind layer = 0;
             layer < MR_LAYERS && changes_colors(&work->motion.clips[clip].alone); layer++)
            animate_factor(work, clip, layer);
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        const int unit = work->unit_of_map[role];
        if (unit != MR_NONE && work->moving >> unit & 1)
            work->loses_motion |=
                !mr_follow_unit(&follower, unit, role, &work->pbr.maps[role].coordinator);
    }
}
