#include "convert/following.h"

#include "convert/overlay.h"

/* Colours are in linear light, where a small step near black is a large one to the eye. */
#define COLOR_TOLERANCE 5e-4F
#define UV_TOLERANCE 1e-4F

mr_playback mr_begin_playing(const mr_follower *follower, int clip)
{
    const mr_clip *alone = &follower->motion.clips[clip].alone;
    bool stays = true;
    for (int at = 0; at < alone->channel_count; at++)
        stays &= !mr_is_of_console_material(alone->channels[at].target.property) ||
                 mr_curve_is_constant(&alone->channels[at].curve);
    const mr_clip *timed = stays ? &(mr_clip){""} : alone;
    return (mr_playback){alone, mr_moments_of(follower->model->arena, timed, MR_FRAMES_A_SECOND),
                         -1, *follower->rest};
}

bool mr_play_on(mr_playback *play)
{
    if (++play->at >= play->moments.count)
        return false;
    mr_play_material(play->alone, play->moments.times[play->at], &play->state);
    return true;
}

bool mr_have_same_colors(const mr_material *a, const mr_material *b)
{
    return mr_same_bytes(a->colors, b->colors, sizeof a->colors) &&
           a->vertex_color_scale == b->vertex_color_scale;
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
static void compare_units(const mr_follower *follower, const mr_material *state, unsigned *moving,
                          unsigned *apart)
{
    placement now[MR_TEXTURE_UNITS];
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        now[unit] = placement_of(state, unit);
        if (!lie_alike(now[unit], placement_of(follower->rest, unit)))
            *moving |= 1U << unit;
    }
    for (int pair = 0; pair < MR_TEXTURE_UNITS * MR_TEXTURE_UNITS; pair++)
        if (!lie_alike(now[pair / MR_TEXTURE_UNITS], now[pair % MR_TEXTURE_UNITS]))
            apart[pair / MR_TEXTURE_UNITS] |= 1U << pair % MR_TEXTURE_UNITS;
}

unsigned mr_moving_units(const mr_follower *follower, unsigned moving_with[MR_TEXTURE_UNITS])
{
    unsigned moving = 0, apart[MR_TEXTURE_UNITS] = {0};
    compare_units(follower, follower->rest, &moving, apart);
    for (int clip = 0; clip < follower->motion.count; clip++) {
        mr_playback play = mr_begin_playing(follower, clip);
        while (mr_play_on(&play))
            compare_units(follower, &play.state, &moving, apart);
        mr_release(follower->model->arena, play.moments.times);
    }
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++)
        moving_with[unit] = moving >> unit & 1 ? ~apart[unit] : ~moving;
    return moving;
}

void mr_add_following(const mr_follower *follower, int clip, mr_property property, int slot,
                      mr_moments moments, const float *values, const float *rest, int components)
{
    marrow_model *model = follower->model;
    const mr_clip_target target = {property, follower->index, slot};
    bool changes = false;
    for (ptrdiff_t at = 0; at < moments.count; at++)
        changes |= !are_near(values + at * components, rest, components);
    if (changes)
        mr_add_sampled_channel(model->arena, &model->clips[follower->motion.clips[clip].index],
                               target, moments, values, components,
                               property == MR_ANIMATES_PBR_VALUE ? COLOR_TOLERANCE : UV_TOLERANCE);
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

static bool animate_map(const mr_follower *follower, int clip, int unit, mr_map_role role,
                        const mr_coordinator *rest)
{
    mr_playback play = mr_begin_playing(follower, clip);
    const ptrdiff_t count = play.moments.count;
    float *scales = MR_NEW(follower->model->arena, float, 5 * (size_t)count);
    if (!scales)
        return true;
    float *offsets = scales + 2 * count, *angles = offsets + 2 * count;
    mr_coordinator now = *rest;
    bool follows = true;
    while (follows && mr_play_on(&play)) {
        follows = restate(placement_of(&play.state, unit), &now);
        memcpy(scales + (ptrdiff_t)2 * play.at, now.scale, sizeof now.scale);
        memcpy(offsets + (ptrdiff_t)2 * play.at, now.translate, sizeof now.translate);
        angles[play.at] = now.rotate;
    }
    const float *const values[] = {scales, angles, offsets}, *const rests[] = {rest->scale,
                                                                               &rest->rotate,
                                                                               rest->translate};
    for (int at = 0; follows && at < 3; at++)
        mr_add_following(follower, clip, MR_ANIMATES_MAP_SCALE + (mr_property)at, (int)role,
                         play.moments, values[at], rests[at], at == 1 ? 1 : 2);
    mr_release(follower->model->arena, scales);
    mr_release(follower->model->arena, play.moments.times);
    return follows;
}

bool mr_follow_unit(const mr_follower *follower, int unit, mr_map_role role,
                    mr_coordinator *coordinator)
{
    if (!restate(placement_of(follower->rest, unit), coordinator))
        return false;
    bool follows = true;
    for (int clip = 0; clip < follower->motion.count; clip++)
        follows &= animate_map(follower, clip, unit, role, coordinator);
    return follows;
}
