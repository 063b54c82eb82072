/* The console's lights: our own, or those that a modelling program's lamps become. */
#include <stdlib.h>

#include "anim/curves.h"
#include "base/sort.h"
#include "convert/fit.h"
#include "convert/made_tables.h"
#include "convert/staging.h"

#define AMBIENT 0.3F
#define DIRECT 0.8F
/* The console adds light as it is displayed, which is about this root of the light itself. */
#define GAMMA 2.2F

static mr_color color_of(vec3s rgb)
{
    return (mr_color){rgb.x, rgb.y, rgb.z, 1};
}

static void use_only(marrow_model *model, mr_light_set *set)
{
    model->light_sets = set;
    model->light_set_count = 1;
    for (int at = 0; at < model->material_count; at++)
        model->materials[at].light_set = 0;
}

static bool is_lit(const marrow_model *model)
{
    for (int at = 0; at < model->material_count; at++)
        if (model->materials[at].fragment_lit)
            return true;
    return false;
}

void mr_add_default_light(marrow_context *context, marrow_model *model)
{
    bool has_light = false;
    for (int at = 0; at < model->light_set_count; at++)
        has_light |= model->light_sets[at].fragment_light_count > 0;
    mr_light_set *set = is_lit(model) && !has_light ? MR_NEW(model->arena, mr_light_set, 1) : NULL;
    if (!set)
        return;
    const mr_color ambient = {AMBIENT, AMBIENT, AMBIENT, 1}, direct = {DIRECT, DIRECT, DIRECT, 1};
    set->fragment_lights[set->fragment_light_count++] =
        (mr_light){.direction = glms_vec3_normalize(mr_vec3(0.3F, -0.4F, -1)),
                   ambient,
                   direct,
                   {direct, direct}};
    use_only(model, set);
    mr_note(context, mr_model_place(model), "added-light",
            "a directional light is added for the lit materials");
}

/* It goes first, since a Fresnel table follows the last. */
static void add_black_light(mr_light_set *set)
{
    memmove(set->fragment_lights + 1, set->fragment_lights,
            (size_t)set->fragment_light_count++ * sizeof(mr_light));
    *set->fragment_lights = (mr_light){.direction = mr_vec3(0, 0, -1), .name = "Ambient"};
}

void mr_carry_ambient_light(mr_light_set *set)
{
    if (set->fragment_light_count == 0)
        add_black_light(set);
}

/* Blender's default lamp stands behind what faces its front view. The menu looks down -Z at the
 * origin. */
void mr_warn_of_backlight(marrow_context *context, const marrow_model *model)
{
    const mr_light_set *set = model->light_sets;
    float facing = 0;
    for (int at = 0; at < set->fragment_light_count; at++) {
        const mr_light *light = &set->fragment_lights[at];
        const vec3s toward = glms_vec3_normalize(
            light->positional ? light->position : glms_vec3_negate(light->direction));
        facing +=
            fmaxf(toward.z, 0) * fmaxf(light->diffuse.r, fmaxf(light->diffuse.g, light->diffuse.b));
    }
    if (facing < 0.1F)
        mr_warn(context, mr_model_place(model), "dark-front",
                "the file's lights leave the side that faces the player dark; move one in front of "
                "the model, or export it without lights to get the default one");
}

/* ---- Lamps ---- */

/* A lamp as the model sees it. */
typedef struct {
    mr_lamp lamp;
    int index;
    vec3s position, direction, toward;
    float distance;
    vec3s shown;    /* a white face that is turned to it, as displayed; it may be far above 1 */
    float strength; /* the most of that */
} beam;

static bool fades(const mr_lamp *lamp)
{
    return lamp->kind != MR_LAMP_DIRECTIONAL &&
           (lamp->decay > 0 || lamp->range > 0 || lamp->kind == MR_LAMP_SPOT);
}

static beam beam_of(mr_lamp lamp, int index, const mr_placed_bone *placed, const mr_box *box)
{
    const mat4s *world_from_bone = &placed[lamp.bone].world_from_bone;
    beam own = {lamp.kind == MR_LAMP_AREA ? mr_spot_for_area(lamp) : lamp, index,
                mr_column(world_from_bone, 3),
                glms_vec3_normalize(mr_transform_direction(world_from_bone, lamp.direction))};
    own.distance =
        fminf(mr_usual_distance(box, own.position), lamp.range > 0 ? lamp.range : INFINITY);
    own.toward = lamp.kind == MR_LAMP_DIRECTIONAL || mr_box_is_empty(box)
                     ? glms_vec3_negate(own.direction)
                     : glms_vec3_normalize(
                           glms_vec3_sub(own.position, glms_vec3_center(box->min, box->max)));
    const double light =
        mr_photometric_intensity(&lamp) / GLM_PI / pow((double)own.distance, mr_decay_of(&lamp));
    for (int at = 0; at < 3; at++)
        own.shown.raw[at] = (float)pow(MR_CLAMP(light * lamp.color.raw[at], 0, 1e30), 1 / GAMMA);
    own.strength =
        mr_is_finite(own.position) && mr_is_finite(own.direction) && isfinite(own.distance)
            ? glms_vec3_max(own.shown)
            : 0;
    return own;
}

static int strongest_first(const void *left, const void *right)
{
    const beam *a = left, *b = right;
    return a->strength != b->strength ? a->strength > b->strength ? -1 : 1 : a->index - b->index;
}

/* Programs disagree about their units by a factor of thousands, so the lamps keep their balance and
 * the brightest face is brought between dim and white. */
static float exposure_for(const beam *beams, int count)
{
    const float dimmest = 0.8F;
    float brightest = 0, together = 0;
    vec3s between = glms_vec3_zero();
    for (int face = 0; face <= count; face++) {
        const vec3s normal = face < count ? beams[face].toward : glms_vec3_normalize(between);
        vec3s shown = glms_vec3_zero();
        double light = 0;
        for (const beam *at = beams; at < beams + count; at++) {
            const float facing =
                at - beams == face ? 1 : fmaxf(glms_vec3_dot(normal, at->toward), 0);
            shown = glms_vec3_muladds(at->shown, facing, shown);
            light += facing * pow((double)at->strength, GAMMA);
        }
        together = fmaxf(together, glms_vec3_max(shown));
        brightest = fmaxf(brightest, (float)pow(light, 1 / GAMMA));
        between = face < count ? glms_vec3_muladds(normal, beams[face].strength, between) : between;
    }
    return count ? DIRECT * MR_CLAMP(brightest, dimmest, 1) / together : 0;
}

/* The light is made as bright as it can be, and its table takes it down to `level` at the model. */
static int make_distance_table(mr_table_maker *tables, const beam *own, float level, float end)
{
    float values[MR_TABLE_ENTRIES];
    for (int at = 0; at < MR_TABLE_ENTRIES; at++) {
        const float distance = end * fmaxf((float)at, 0.5F) / (MR_TABLE_ENTRIES - 1),
                    window = own->lamp.range > 0 ? 1 - powf(distance / own->lamp.range, 4) : 1;
        values[at] = level * powf(own->distance / distance, own->lamp.decay / GAMMA) *
                     powf(fmaxf(window, 0), 1 / GAMMA);
    }
    return mr_make_table(tables, "distance", MR_COS_NORMAL_HALF, values).table;
}

/* The last entry is all within 5 degrees of the axis, and so is lit however narrow the cone. */
static int make_spot_table(mr_table_maker *tables, const mr_lamp *lamp)
{
    float values[MR_TABLE_ENTRIES];
    const float outer = cosf(lamp->outer_cone),
                width = fmaxf(cosf(lamp->inner_cone) - outer, 1e-3F);
    for (int at = 0; at < MR_TABLE_ENTRIES; at++)
        values[at] =
            powf(MR_CLAMP(((float)at / MR_TABLE_ENTRIES - outer) / width, 0, 1), 2 / GAMMA);
    values[MR_TABLE_ENTRIES - 1] = 1;
    return mr_make_table(tables, "spot", MR_COS_LIGHT_SPOT, values).table;
}

/* Tables are given by number at first, since their set moves as it grows. */
static mr_light light_of(mr_table_maker *tables, const beam *own, float exposure, const mr_box *box,
                         int numbers[2])
{
    const mr_lamp *lamp = &own->lamp;
    mr_light light = {lamp->kind != MR_LAMP_DIRECTIONAL, own->position, own->direction,
                      .spot_input = MR_COS_LIGHT_SPOT, .name = lamp->name};
    const float strength = own->strength * exposure;
    float boost = 1;
    numbers[0] = numbers[1] = MR_NONE;
    if (light.positional && (lamp->decay > 0 || lamp->range > 0)) {
        const float size = mr_box_is_empty(box) ? 0 : glms_vec3_distance(box->min, box->max);
        light.distance_end =
            fminf(2 * (own->distance + size), lamp->range > 0 ? lamp->range : INFINITY);
        light.fades = true;
        boost = fminf(1 / strength, 4);
        numbers[0] = make_distance_table(tables, own, 1 / boost, light.distance_end);
    }
    if (lamp->kind == MR_LAMP_SPOT)
        numbers[1] = make_spot_table(tables, lamp);
    light.diffuse = light.specular[0] = light.specular[1] =
        color_of(glms_vec3_scale(own->shown, exposure * boost));
    return light;
}

/* The ambient light must go with one that does not fade. The strongest goes last. */
static void fill_set(marrow_model *model, const beam *beams, int count, const mr_box *box,
                     mr_light_set *set)
{
    mr_table_maker tables = {model, "lamps"};
    const float exposure = exposure_for(beams, count);
    int numbers[MR_MAX_LIGHTS][2], steady = MR_NONE;
    for (int at = 0; at < count; at++) {
        const beam *own = &beams[count - 1 - at];
        set->fragment_lights[at] = light_of(&tables, own, exposure, box, numbers[at]);
        steady = steady == MR_NONE && !fades(&own->lamp) ? at : steady;
    }
    set->fragment_light_count = count;
    const mr_table *made =
        tables.set_plus_one ? model->table_sets[tables.set_plus_one - 1].tables : NULL;
    for (int at = 0; made && at < count; at++) {
        mr_light *light = &set->fragment_lights[at];
        light->distance_table = numbers[at][0] == MR_NONE ? NULL : &made[numbers[at][0]];
        light->spot_table = numbers[at][1] == MR_NONE ? NULL : &made[numbers[at][1]];
    }
    if (steady == MR_NONE)
        add_black_light(set);
    set->fragment_lights[MR_MAX(steady, 0)].ambient = set->ambient;
    set->ambient = (mr_color){0};
}

/* The first of the lamps whose place or whose being there a clip changes, or NULL. */
static const char *moving_lamp(const mr_export *job)
{
    const marrow_model *model = job->original;
    bool *moves = job->model->clip_count ? MR_NEW(job->arena, bool, model->bone_count) : NULL;
    for (int clip = 0; moves && clip < model->clip_count; clip++) {
        for (int at = 0; at < model->clips[clip].channel_count; at++) {
            const mr_clip_channel *channel = &model->clips[clip].channels[at];
            if (mr_owner_of(channel->target.property) == MR_OF_BONE &&
                channel->target.property != MR_ANIMATES_WEIGHTS && channel->target.item != MR_NONE)
                moves[channel->target.item] |= mr_curve_changes(&channel->curve);
        }
    }
    for (int at = 0; moves && at < model->bone_count; at++) {
        const int bone = model->bone_order[at], parent = model->bones[bone].parent;
        moves[bone] |= parent != MR_NONE && moves[parent];
    }
    for (int at = 0; moves && at < model->lamp_count; at++)
        if (moves[model->lamps[at].bone] && model->lamps[at].kind != MR_LAMP_AMBIENT)
            return model->bones[model->lamps[at].bone].name;
    return NULL;
}

/* Leaves the strongest that there is room for. Returns how many those are. */
static int choose_beams(const mr_export *job, beam *beams, int count)
{
    mr_sort(beams, (size_t)count, sizeof *beams, strongest_first);
    bool has_steady = false;
    for (int at = 0; at < MR_MIN(count, MR_MAX_LIGHTS); at++)
        has_steady |= !fades(&beams[at].lamp);
    const int kept = MR_MIN(count, MR_MAX_LIGHTS - !has_steady);
    if (kept < count)
        mr_warn(
            job->context, mr_model_place(job->model), "light-limit",
            "only the strongest %d of the file's %d lights shine on the console; export it with "
            "fewer",
            kept, count);
    return kept;
}

/* A file has no word for the light of its surroundings, unless it has an ambient lamp. Without any,
 * the side that a banner turns away from its lamps would be black. */
static mr_color ambient_of(vec3s lamps)
{
    const float level = glms_vec3_max(lamps);
    return color_of(level > 0
                        ? glms_vec3_scale(lamps, MR_CLAMP(level, AMBIENT, 2 * AMBIENT) / level)
                        : glms_vec3_broadcast(AMBIENT));
}

bool mr_light_by_lamps(const mr_export *job, const marrow_pose *pose)
{
    marrow_model *model = job->model;
    if (model->lamp_count == 0 || !is_lit(model))
        return false;
    const marrow_pose *rest = mr_pose_in(job->arena, model);
    mr_placed_bone *placed = MR_NEW(job->arena, mr_placed_bone, model->bone_count);
    beam *beams = MR_NEW(job->arena, beam, model->lamp_count);
    mr_light_set *set = MR_NEW(job->arena, mr_light_set, 1);
    mr_box box = mr_empty_box();
    if (!rest || !placed || !beams || !set)
        return false;
    mr_place_bones(rest, NULL, placed);
    mr_drawn_bounds(job->arena, rest, placed, &box);
    vec3s ambient = glms_vec3_zero();
    int count = 0;
    for (int at = 0; at < model->lamp_count; at++) {
        const beam own = beam_of(model->lamps[at], at, placed, &box);
        if (!mr_lamp_is_shown(pose, at) || !(own.strength > 0))
            continue;
        if (own.lamp.kind == MR_LAMP_AMBIENT)
            ambient = glms_vec3_add(ambient, own.shown);
        else
            beams[count++] = own;
    }
    /* An ambient lamp alone is what exporters add of their own accord, and shows no shape. */
    if (count == 0)
        return false;
    count = choose_beams(job, beams, count);
    set->ambient = ambient_of(ambient);
    fill_set(model, beams, count, &box, set);
    use_only(model, set);
    const char *moving = moving_lamp(job);
    if (moving)
        mr_warn(job->context, mr_model_place(model), "dropped-animation",
                "lights that move or are switched, such as \"%.200s\", stay as they are at rest, "
                "since the console's clips cannot change them; a .glb plays them",
                moving);
    mr_note(job->context, mr_model_place(model), "converted-lights",
            "the file's %d light%s kept, at an exposure that suits the console", count,
            count == 1 ? " is" : "s are");
    return true;
}
