#include "convert/bake_motion.h"

/* The root of the mean square, in steps of a byte. */
#define MOST_ERROR_AT_REST 2
#define MOST_ERROR 6

/* Spots of the loaded surface, and their colours in the brightest state. */
typedef struct {
    mr_bake_motion *motion;
    const mr_look *look;
    mr_spot spots[MR_LOOK_SAMPLES];
    uint32_t brightest[MR_LOOK_SAMPLES];
} tinter;

mr_material_motion *mr_take_material_motions(marrow_model *model)
{
    mr_material_motion *motions = mr_find_material_motions(model);
    for (int at = 0; at < model->clip_count; at++)
        model->clips[at] =
            mr_clip_with_only(model->arena, &model->clips[at], ~(unsigned)MR_MATERIAL_MOTION);
    return motions;
}

static void brighten(mr_material *material, const mr_material *state)
{
    for (int at = 0; at < MR_COLOR_COUNT; at++) {
        const mr_color a = material->colors[at], b = state->colors[at];
        material->colors[at] =
            (mr_color){fmaxf(a.r, b.r), fmaxf(a.g, b.g), fmaxf(a.b, b.b), fmaxf(a.a, b.a)};
    }
    material->vertex_color_scale = fmaxf(material->vertex_color_scale, state->vertex_color_scale);
}

/* A factor can only darken, so each colour is taken at its greatest. False if none changes. */
static bool find_brightest(mr_bake_motion *motion)
{
    const mr_follower *follower = &motion->follower;
    bool changes = false;
    motion->brightest = *follower->rest;
    for (int clip = 0; clip < follower->motion.count; clip++) {
        mr_playback play = mr_begin_playing(follower, clip);
        while (mr_play_on(&play)) {
            changes |= !mr_have_same_colors(&play.state, follower->rest);
            brighten(&motion->brightest, &play.state);
        }
        mr_release(follower->model->arena, play.moments.times);
    }
    return changes;
}

/* A few triangles of the first surface stand for all. Vertex colours take the place of the diffuse
 * one, so that will not do if only some surfaces have them. */
static bool load_samples(tinter *state)
{
    const mr_look *look = state->look;
    const mr_part *whole = &look->surfaces->part;
    for (int at = 1; at < look->surface_count; at++)
        if (!look->surfaces[at].part.numbers[MR_VERTEX_COLOR] != !whole->numbers[MR_VERTEX_COLOR])
            return false;
    uint32_t indices[3 * MR_LOOK_SAMPLES];
    mr_scatter_spots(whole, state->spots);
    for (int at = 0; at < MR_LOOK_SAMPLES; at++) {
        for (int corner = 0; corner < whole->corners; corner++)
            indices[at * whole->corners + corner] =
                mr_vertex_at_corner(whole, state->spots[at].triangle, corner);
        state->spots[at].triangle = (uint32_t)at;
    }
    const mr_part piece = mr_piece_of(whole, indices, MR_LOOK_SAMPLES * whole->corners),
                  *kept = mr_copy(look->scratch, &piece, 1, sizeof piece);
    if (!kept || !kept->index_count ||
        !mr_load_surface(look->shader, look->surfaces->shape, kept, &state->motion->brightest))
        return false;
    mr_shade_spots(look->shader, state->spots, MR_LOOK_SAMPLES, state->brightest);
    return true;
}

/* Finds by least squares the factor that gives the look with those colours, if one does. */
static bool fit_tint(const tinter *state, const mr_material *colored, int most_error, vec4s *tint)
{
    mr_material material = state->motion->brightest;
    memcpy(material.colors, colored->colors, sizeof material.colors);
    material.vertex_color_scale = colored->vertex_color_scale;
    if (*state->motion->tries_left == 0 ||
        !mr_change_surface_material(state->look->shader, &material))
        return false;
    --*state->motion->tries_left;
    uint32_t wanted[MR_LOOK_SAMPLES];
    mr_shade_spots(state->look->shader, state->spots, MR_LOOK_SAMPLES, wanted);
    for (int k = 0; k < 4; k++) {
        double products = 0, squares = 0;
        for (int at = 0; at < MR_LOOK_SAMPLES; at++) {
            const double baked = mr_channel(state->brightest[at], k),
                         weight = k < 3 ? mr_channel(state->brightest[at], 3) : 1;
            products += weight * baked * mr_channel(wanted[at], k);
            squares += weight * baked * baked;
        }
        tint->raw[k] = squares > products ? (float)(products / squares) : 1;
    }
    float squares = 0;
    for (int at = 0; at < MR_LOOK_SAMPLES; at++)
        squares += mr_squared_gap(mr_look_color(wanted[at]),
                                  glms_vec4_mul(mr_look_color(state->brightest[at]), *tint));
    state->motion->fades |= tint->w < 1;
    return squares <= (float)(most_error * most_error * MR_LOOK_SAMPLES);
}

static bool fit_clip(const tinter *state, int clip)
{
    mr_bake_motion *motion = state->motion;
    mr_playback play = mr_begin_playing(&motion->follower, clip);
    vec4s *tints = MR_NEW(state->look->scratch, vec4s, play.moments.count),
          tint = motion->rest_tint;
    mr_material last = play.state;
    bool fits = tints != NULL;
    while (fits && mr_play_on(&play)) {
        fits = mr_have_same_colors(&play.state, &last) ||
               fit_tint(state, &play.state, MOST_ERROR, &tint);
        tints[play.at] = tint;
        last = play.state;
    }
    motion->tints[clip] = tints;
    mr_release(motion->follower.model->arena, play.moments.times);
    return fits;
}

static void find_tints(mr_bake_motion *motion, mr_look *look)
{
    const int clips = motion->follower.motion.count;
    if (!find_brightest(motion))
        return;
    tinter state = {motion, look};
    motion->tints = MR_NEW(look->scratch, vec4s *, clips);
    bool fits = motion->tints && load_samples(&state) &&
                fit_tint(&state, motion->follower.rest, MOST_ERROR_AT_REST, &motion->rest_tint);
    for (int clip = 0; fits && clip < clips; clip++)
        fits = fit_clip(&state, clip);
    motion->is_tinted = fits;
    motion->is_lost |= !fits;
    motion->fades &= fits;
    if (fits)
        look->material = &motion->brightest;
}

static bool changes_pbr(const mr_material_motion *motion)
{
    for (int clip = 0; clip < motion->count; clip++)
        for (int at = 0; at < motion->clips[clip].alone.channel_count; at++)
            if (mr_is_of_pbr(motion->clips[clip].alone.channels[at].target.property))
                return true;
    return false;
}

void mr_study_motion(mr_bake_motion *motion, mr_look *look)
{
    motion->is_lost = changes_pbr(&motion->follower.motion);
    if (motion->is_lost)
        return;
    unsigned shown = 0, moving_with[MR_TEXTURE_UNITS];
    for (int at = 0; at < look->surface_count; at++)
        shown |= look->surfaces[at].facts.sampled_units;
    look->moving_units = shown & mr_moving_units(&motion->follower, moving_with);
    find_tints(motion, look);
}

static mr_color tinted(mr_color color, vec4s tint)
{
    return (mr_color){color.r * tint.x, color.g * tint.y, color.b * tint.z, color.a * tint.w};
}

static void animate_base(const mr_bake_motion *motion, mr_arena *scratch, mr_pbr *pbr)
{
    const mr_follower *follower = &motion->follower;
    const mr_color brightest = pbr->base;
    float rest[4];
    pbr->base = tinted(brightest, motion->rest_tint);
    mr_get_pbr_value(pbr, MR_PBR_BASE, rest);
    mr_pbr now = *pbr;
    for (int clip = 0; clip < follower->motion.count; clip++) {
        const mr_moments moments = mr_begin_playing(follower, clip).moments;
        float *values = MR_NEW(scratch, float, 4 * (size_t)moments.count);
        for (ptrdiff_t at = 0; values && at < moments.count; at++) {
            now.base = tinted(brightest, motion->tints[clip][at]);
            mr_get_pbr_value(&now, MR_PBR_BASE, values + 4 * at);
        }
        if (values)
            mr_add_following(follower, clip, MR_ANIMATES_PBR_VALUE, MR_PBR_BASE, moments, values,
                             rest, 4);
        mr_release(follower->model->arena, moments.times);
    }
}

void mr_animate_baked(mr_bake_motion *motion, const mr_look *look, mr_pbr *pbr)
{
    if (motion->is_tinted)
        animate_base(motion, look->scratch, pbr);
    const mr_shading_facts *facts = &look->surfaces->facts;
    mr_pbr_texture *map = &pbr->maps[MR_BASE_MAP];
    if (look->moving_units)
        motion->is_lost |=
            !map->present || look->method == MR_BAKED_IN_ATLAS ||
            look->moving_units != 1U << facts->units[0] ||
            !mr_follow_unit(&motion->follower, facts->units[0], MR_BASE_MAP, &map->coordinator);
}
