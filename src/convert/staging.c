#include "convert/staging.h"

#include "anim/clips.h"
#include "anim/sampling.h"
#include "base/names.h"
#include "model/check.h"
#include "model/staging.h"
#include "pose/camera.h"
#include "pose/file_camera.h"
#include "pose/staging.h"

void mr_choose_lamps(marrow_context *context, marrow_model *model, const marrow_pose *pose)
{
    int *places = MR_NEW(model->arena, int, model->lamp_count), kept = 0, ambient = 0;
    for (int at = 0; places && at < model->lamp_count; at++) {
        const mr_lamp *lamp = &model->lamps[at];
        ambient += lamp->kind == MR_LAMP_AMBIENT;
        places[at] =
            lamp->kind == MR_LAMP_AMBIENT || pose->hidden_bones[lamp->bone] ? MR_NONE : kept++;
        if (places[at] != MR_NONE)
            model->lamps[places[at]] = *lamp;
    }
    if (!places || kept == model->lamp_count)
        return;
    model->lamp_count = kept;
    for (mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        const mr_clip given = *clip;
        clip->channels = MR_NEW(model->arena, mr_clip_channel, given.channel_count);
        clip->channel_count = 0;
        for (int at = 0; clip->channels && at < given.channel_count; at++) {
            mr_clip_channel channel = given.channels[at];
            bool is_of_lamp =
                channel.target.property == MR_ANIMATES_LAMP && channel.target.item != MR_NONE;
            channel.target.item = is_of_lamp ? places[channel.target.item] : channel.target.item;
            if (!is_of_lamp || channel.target.item != MR_NONE)
                clip->channels[clip->channel_count++] = channel;
        }
    }
    if (ambient)
        mr_note(context, mr_model_place(model), "dropped-staging",
                "%d ambient light%s left out, since this format has none", ambient,
                ambient == 1 ? " is" : "s are");
}

typedef struct {
    marrow_context *context;
    marrow_model *model;
    marrow_pose *rest;
    mr_placed_bone *placed;
    mr_box box; /* of what is drawn at rest */
    mr_namer names;
    const mr_stage_key *keys;
    int key_count;
    float *times;
    int simplified; /* lights */
    mr_clip *clip;  /* that takes the channels; may be NULL */
    bool has_rest;  /* one more sample follows those of the keys, and is the one at rest */
} stager;

/* Where a camera or a light is at one key, and its other numbers there. */
typedef struct {
    vec3s position;
    vec4s rotation;
    float numbers[4];
} sample;

float mr_usual_distance(const mr_box *box, vec3s point)
{
    if (mr_box_is_empty(box))
        return 1;
    return fmaxf(glms_vec3_distance(point, glms_vec3_center(box->min, box->max)),
                 glms_vec3_distance(box->min, box->max) / 4);
}

static void simplify_lamp(stager *state, mr_lamp *lamp)
{
    if (lamp->kind == MR_LAMP_DIRECTIONAL || (lamp->kind <= MR_LAMP_SPOT && lamp->decay == 2))
        return;
    float distance =
        mr_usual_distance(&state->box, mr_column(&state->placed[lamp->bone].world_from_bone, 3));
    lamp->intensity *= powf(distance, 2 - lamp->decay);
    lamp->decay = 2;
    if (lamp->kind == MR_LAMP_AREA)
        *lamp = mr_spot_for_area(*lamp);
    lamp->kind = lamp->kind == MR_LAMP_SPOT ? MR_LAMP_SPOT : MR_LAMP_POINT;
    state->simplified++;
}

static sample facing(vec3s position, vec3s direction, vec3s up)
{
    return (sample){position, mr_quaternion_from_rotation(mr_rotation_facing(direction, up))};
}

/* `first` points into the first of the samples. A value that never changes gets no channel. */
static void add_channel(const stager *state, mr_clip_target target, const float *first,
                        int components)
{
    marrow_model *model = state->model;
    size_t size = (size_t)components * sizeof *first;
    char *values = mr_alloc(model->arena, (size_t)state->key_count, size);
    bool changes = false;
    for (size_t key = 0; values && key < (size_t)state->key_count; key++) {
        memcpy(values + key * size, (const char *)first + key * sizeof(sample), size);
        changes |= !mr_same_bytes(values + key * size, first, size);
    }
    if (values && state->has_rest)
        changes |= !mr_same_bytes((const char *)first + (size_t)state->key_count * sizeof(sample),
                                  first, size);
    if (changes && state->clip)
        mr_add_channel(
            model->arena, state->clip, target,
            mr_curve_of(model->arena, (mr_segment){MR_LINEAR, components, state->key_count,
                                                   state->times, (void *)values}));
    else
        mr_release(model->arena, values);
}

/* It faces along its -Z. MR_NONE if memory is short. */
static int add_bone(stager *state, const char *name, const sample *at_rest)
{
    marrow_model *model = state->model;
    mr_bone *bone = MR_APPEND(model->arena, model->bones, model->bone_count);
    if (!bone)
        return MR_NONE;
    *bone =
        (mr_bone){mr_unique_name(&state->names, name), MR_NONE,
                  .rest = {glms_vec3_one(),
                           mr_euler_from_rotation(mr_rotation_from_quaternion(at_rest->rotation)),
                           at_rest->position}};
    return model->bone_count - 1;
}

static void move_bone(const stager *state, int bone, sample *samples)
{
    for (int key = 1; key < state->key_count; key++)
        if (glms_vec4_dot(samples[key].rotation, samples[key - 1].rotation) < 0)
            samples[key].rotation = glms_vec4_negate(samples[key].rotation);
    add_channel(state, (mr_clip_target){MR_ANIMATES_TRANSLATION, bone}, samples->position.raw, 3);
    add_channel(state, (mr_clip_target){MR_ANIMATES_ROTATION, bone}, samples->rotation.raw, 4);
}

static int add_moving_bone(stager *state, const char *name, sample *samples)
{
    int bone = add_bone(state, name, samples);
    move_bone(state, bone, samples);
    return bone;
}

static void stand_on(int bone, mr_file_camera *camera)
{
    camera->bone = bone;
    camera->aiming = MR_CAMERA_LOOK_AT;
    camera->aim = mr_vec3(0, 0, -1);
    camera->up = mr_vec3(0, 1, 0);
}

/* The numbers are its field of view and its aspect, or else half its height and half its width; and
 * then its near and far planes. */
static sample sample_console_camera(const mr_file_camera *camera)
{
    mr_stance stance = mr_camera_stance(camera, NULL);
    sample own = facing(stance.position, stance.direction, stance.up);
    if (camera->lens == MR_LENS_ORTHOGRAPHIC)
        own.position = glms_vec3_add(
            own.position, glms_mat3_mulv(mr_rotation_from_quaternion(own.rotation),
                                         mr_vec3(camera->center[0], camera->center[1], 0)));
    const bool is_flat = camera->lens == MR_LENS_ORTHOGRAPHIC;
    const float opening = mr_camera_opening(camera) / (is_flat ? 2.0F : 1.0F),
                numbers[] = {opening, camera->aspect * (is_flat ? opening : 1), camera->near,
                             camera->far};
    memcpy(own.numbers, numbers, sizeof numbers);
    return own;
}

static void stage_console_camera(stager *state, mr_file_camera *camera)
{
    const sample own = sample_console_camera(camera);
    if (camera->lens == MR_LENS_FRUSTUM) {
        camera->height = mr_camera_opening(camera);
        camera->lens = MR_LENS_PERSPECTIVE;
    }
    stand_on(add_bone(state, camera->name, &own), camera);
}

static void stage_camera(stager *state, mr_file_camera *camera)
{
    if (mr_camera_is_off_axis(camera) &&
        (camera->lens != MR_LENS_ORTHOGRAPHIC || camera->bone != MR_NONE))
        mr_warn(state->context, mr_model_place(state->model), "centred-camera",
                "camera \"%s\" has a window to one side of its axis, and is centred on the axis "
                "here; keep the original file for it",
                camera->name);
    if (camera->bone == MR_NONE)
        stage_console_camera(state, camera);
}

/* A camera that has no eye of its own takes in the whole motion. */
static mr_viewer find_viewer(stager *state, const marrow_view *view)
{
    enum { MOMENTS = 32 };
    const marrow_model *model = state->rest->model;
    mr_viewer viewer = {0};
    mr_orient_viewer(view, &viewer);
    if (view->exact)
        return viewer;
    mr_framing frame = mr_begin_framing(view, &viewer);
    for (int at = 0; at <= (model->clip_count ? MOMENTS : 0); at++) {
        if (model->clip_count)
            mr_pose_at(state->rest, 0, (double)model->clips->seconds * at / MOMENTS);
        mr_place_bones(state->rest, NULL, state->placed);
        mr_visit_drawn_points(model->arena, state->rest, state->placed, mr_enclose, &frame);
    }
    return mr_framed_viewer(&frame);
}

/* The numbers are its field of view, or else half its height and half its width. */
static sample sample_view(stager *state, marrow_view view, bool is_flat, float *focus)
{
    view.orthographic = is_flat;
    const mr_viewer viewer = find_viewer(state, &view);
    marrow_camera camera = mr_camera_of(&view, &viewer);
    sample own = facing(viewer.eye, glms_vec3_negate(viewer.back), viewer.up);
    own.numbers[0] =
        (float)(is_flat ? camera.height / 2 : camera.vertical_degrees * MR_RADIANS_PER_DEGREE);
    own.numbers[1] = own.numbers[0] * (float)view.width / (float)view.height;
    *focus = fminf(*focus, viewer.focus);
    return own;
}

static void stage_view(stager *state, sample *samples)
{
    marrow_model *model = state->model;
    const marrow_view *first = state->keys->view;
    bool is_given = false, changes_lens = false, is_flat = first && first->orthographic;
    for (int key = 0; first && key < state->key_count; key++) {
        is_given |=
            (state->keys[key].view->given & (MR_GIVEN_PLACE | MR_GIVEN_LENS | MR_GIVEN_ZOOM)) != 0;
        changes_lens |= state->keys[key].view->orthographic != is_flat;
    }
    if (!is_given || !MR_APPEND(model->arena, model->cameras, model->camera_count))
        return;
    float focus = INFINITY;
    for (int key = 0; key < state->key_count; key++)
        samples[key] = key && !state->keys[key].view->exact
                           ? samples[key - 1]
                           : sample_view(state, *state->keys[key].view, is_flat, &focus);
    int index = model->camera_count - 1;
    model->cameras[index] = (mr_file_camera){
        "camera",
        mr_identity_transform(),
        MR_NONE,
        .lens = is_flat ? MR_LENS_ORTHOGRAPHIC : MR_LENS_PERSPECTIVE,
        .near = is_flat ? 0 : focus / 100,
        .far = is_flat ? 100 * mr_usual_distance(&state->box, samples->position) : 0,
        .aspect = is_flat || first->given & MR_GIVEN_SIZE
                      ? (float)first->width / (float)first->height
                      : 0,
        .height = samples->numbers[0] * (is_flat ? 2.0F : 1.0F)};
    stand_on(add_moving_bone(state, "camera", samples), &model->cameras[index]);
    add_channel(state,
                (mr_clip_target){MR_ANIMATES_CAMERA, index,
                                 is_flat ? MR_CAMERA_HALF_HEIGHT : MR_CAMERA_FIELD_OF_VIEW},
                samples->numbers, 1);
    if (is_flat)
        add_channel(state, (mr_clip_target){MR_ANIMATES_CAMERA, index, MR_CAMERA_HALF_WIDTH},
                    samples->numbers + 1, 1);
    if (changes_lens)
        mr_warn(state->context, mr_model_place(model), "dropped-animation",
                "the camera keeps the kind of lens that it starts with, since a clip cannot change "
                "that; a rendered sequence shows all of it");
}

/* A scene has each light as both kinds. */
static bool repeats_fragment_light(const mr_light_set *set, const mr_light *light)
{
    for (int at = 0; at < set->fragment_light_count; at++) {
        const mr_light *other = &set->fragment_lights[at];
        if (other->positional == light->positional &&
            mr_pack_color(other->diffuse) == mr_pack_color(light->diffuse) &&
            (light->positional ? glms_vec3_eqv(other->position, light->position)
                               : glms_vec3_eqv(other->direction, light->direction)))
            return true;
    }
    return false;
}

/* `index` counts the fragment lights, and then the vertex lights. NULL if there is no such light.
 */
static const mr_light *light_in(const mr_light_set *set, int index, bool is_positional)
{
    if (!set || index >= set->fragment_light_count + set->vertex_light_count)
        return NULL;
    const bool per_vertex = index >= set->fragment_light_count;
    const mr_light *light = per_vertex ? &set->vertex_lights[index - set->fragment_light_count]
                                       : &set->fragment_lights[index];
    return light->positional == is_positional && !(per_vertex && repeats_fragment_light(set, light))
               ? light
               : NULL;
}

/* The widest angle from its axis at which a spot has that share of its strength. Negative if the
 * light has no cone. */
static float cone_of(const mr_light *light, float share)
{
    if (!light->positional)
        return -1;
    if (light->is_spot && light->spot_cutoff > 0)
        return light->spot_exponent > 0
                   ? fminf(light->spot_cutoff, acosf(powf(share, 1 / light->spot_exponent)))
                   : light->spot_cutoff;
    if (!light->spot_table || light->spot_input != MR_COS_LIGHT_SPOT)
        return -1;
    float values[MR_TABLE_ENTRIES + 1];
    mr_sample_table(light->spot_table, values);
    int step = 0;
    while (step < MR_TABLE_ENTRIES && values[step] < share * values[MR_TABLE_ENTRIES])
        step++;
    const float place = (float)step / MR_TABLE_ENTRIES;
    return acosf(light->spot_table->absolute ? place : 2 * place - 1);
}

static bool has_cone(const mr_light *light)
{
    return cone_of(light, 1) >= 0;
}

/* The numbers are its colour and its intensity. */
static sample sample_light(const stager *state, const mr_light *light)
{
    sample own = light->positional ? (sample){light->position, {{0, 0, 0, 1}}}
                                   : facing(glms_vec3_zero(), light->direction, mr_vec3(0, 1, 0));
    if (has_cone(light))
        own = facing(light->position, light->direction, mr_vec3(0, 1, 0));
    float distance = light->positional ? mr_usual_distance(&state->box, light->position) : 1;
    const float numbers[] = {
        mr_linear_from_displayed(light->diffuse.r), mr_linear_from_displayed(light->diffuse.g),
        mr_linear_from_displayed(light->diffuse.b), GLM_PIf * distance * distance};
    memcpy(own.numbers, numbers, sizeof numbers);
    return own;
}

/* While the light is not there, its lamp is off. */
static void stage_light(stager *state, int index, bool is_positional, sample *samples)
{
    marrow_model *model = state->model;
    const mr_light *first = NULL;
    for (int key = 0; !first && key < state->key_count; key++)
        first = light_in(state->keys[key].lights, index, is_positional);
    const char *name = !first        ? NULL
                       : first->name ? first->name
                                     : mr_format(model->arena, "light%d", index);
    if (!name || !MR_APPEND(model->arena, model->lamps, model->lamp_count))
        return;
    for (int key = 0; key < state->key_count; key++) {
        const mr_light *light = light_in(state->keys[key].lights, index, is_positional);
        samples[key] =
            light || !key ? sample_light(state, light ? light : first) : samples[key - 1];
        samples[key].numbers[3] = light ? samples[key].numbers[3] : 0;
    }
    int lamp = model->lamp_count - 1;
    const float *numbers = samples->numbers;
    model->lamps[lamp] = (mr_lamp){name,
                                   is_positional ? MR_LAMP_POINT : MR_LAMP_DIRECTIONAL,
                                   add_moving_bone(state, name, samples),
                                   mr_vec3(0, 0, -1),
                                   mr_vec3(numbers[0], numbers[1], numbers[2]),
                                   numbers[3],
                                   is_positional ? 2 : 0,
                                   .is_photometric = true};
    if (has_cone(first)) {
        model->lamps[lamp].kind = MR_LAMP_SPOT;
        model->lamps[lamp].inner_cone = fminf(cone_of(first, 0.95F), GLM_PI_2f);
        model->lamps[lamp].outer_cone = fminf(cone_of(first, 0.01F), GLM_PI_2f);
    }
    add_channel(state, (mr_clip_target){MR_ANIMATES_LAMP, lamp, MR_LAMP_COLOR}, numbers, 3);
    add_channel(state, (mr_clip_target){MR_ANIMATES_LAMP, lamp, MR_LAMP_INTENSITY}, numbers + 3, 1);
    state->simplified += is_positional;
}

/* ---- Clips of the console's lights and cameras ---- */

/* The lamp that the console's light of that name has become, or MR_NONE. */
static int lamp_for(const stager *state, const char *name)
{
    for (int at = state->rest->source->lamp_count; at < state->model->lamp_count; at++)
        if (mr_same(state->model->lamps[at].name, name))
            return at;
    return MR_NONE;
}

/* `played` has one light, and one set for it. */
static sample sample_played(const stager *state, marrow_model *played)
{
    if (played->camera_count)
        return sample_console_camera(played->cameras);
    const bool is_on = played->lights->enabled;
    played->lights->enabled = true;
    mr_gather_lights(played);
    played->lights->enabled = is_on;
    const mr_light_set *set = played->light_sets;
    sample own =
        sample_light(state, set->fragment_light_count ? set->fragment_lights : set->vertex_lights);
    own.numbers[3] = is_on ? own.numbers[3] : 0;
    return own;
}

/* Plays what the clip does to one light or camera, in a model that has nothing else. */
static void play_alone(const stager *state, const mr_clip *alone, mr_clip_target subject,
                       sample *samples)
{
    const marrow_model *before = state->rest->source;
    const bool is_camera = subject.property == MR_ANIMATES_VIEW;
    mr_file_camera camera = is_camera ? before->cameras[subject.item] : (mr_file_camera){0};
    mr_file_light light = is_camera ? (mr_file_light){0} : before->lights[subject.item];
    mr_light_set set;
    marrow_model played = {.light_sets = &set,
                           .light_set_count = 1,
                           .lights = &light,
                           .light_count = !is_camera,
                           .cameras = &camera,
                           .camera_count = is_camera};
    samples[state->key_count] = sample_played(state, &played);
    for (int key = 0; key < state->key_count; key++) {
        MR_EACH_VALUE(value, alone)
            mr_change_staging(value, state->times[key], &played);
        samples[key] = sample_played(state, &played);
    }
}

static void follow_camera(const stager *state, int index, sample *samples)
{
    const mr_file_camera *camera = &state->model->cameras[index];
    const bool is_flat = camera->lens == MR_LENS_ORTHOGRAPHIC;
    const mr_camera_value values[] = {is_flat ? MR_CAMERA_HALF_HEIGHT : MR_CAMERA_FIELD_OF_VIEW,
                                      is_flat ? MR_CAMERA_HALF_WIDTH : MR_CAMERA_ASPECT,
                                      MR_CAMERA_NEAR, MR_CAMERA_FAR};
    move_bone(state, camera->bone, samples);
    for (int at = 0; at < MR_COUNT(values); at++)
        add_channel(state, (mr_clip_target){MR_ANIMATES_CAMERA, index, (int)values[at]},
                    samples->numbers + at, 1);
}

static void follow_light(const stager *state, const char *name, sample *samples)
{
    const int lamp = lamp_for(state, name);
    if (lamp == MR_NONE) {
        mr_warn(state->context, mr_model_place(state->model), "dropped-animation",
                "what clip \"%s\" does to light \"%s\" is left out with that light, though a .bch "
                "keeps it",
                state->clip->name, name);
        return;
    }
    move_bone(state, state->model->lamps[lamp].bone, samples);
    add_channel(state, (mr_clip_target){MR_ANIMATES_LAMP, lamp, MR_LAMP_COLOR}, samples->numbers,
                3);
    add_channel(state, (mr_clip_target){MR_ANIMATES_LAMP, lamp, MR_LAMP_INTENSITY},
                samples->numbers + 3, 1);
}

/* Takes the channels of the first light or camera out of `left`, aimed at the first of a model. */
static mr_clip take_first_subject(mr_arena *arena, mr_clip *left)
{
    const mr_clip_target subject = left->channels->target;
    mr_clip alone = mr_without_channels(left);
    int kept = 0;
    for (int at = 0; at < left->channel_count; at++) {
        mr_clip_channel channel = left->channels[at];
        if (channel.target.property != subject.property || channel.target.item != subject.item) {
            left->channels[kept++] = channel;
            continue;
        }
        channel.target.item = 0;
        mr_keep_channel(arena, &alone, &channel);
    }
    left->channel_count = kept;
    return alone;
}

/* Gives the clip a key for every frame of the nodes, lamps and lenses in their place. `taken`
 * counts the samples of all clips. */
static void follow_clip(stager state, mr_clip *clip, double *taken)
{
    mr_arena *arena = state.model->arena;
    mr_clip left = mr_without_channels(clip), others = left;
    for (int at = 0; at < clip->channel_count; at++)
        if (mr_is_of_staging(clip->channels[at].target.property))
            mr_keep_channel(arena, &left, &clip->channels[at]);
    if (left.channel_count == 0)
        return;
    for (int at = 0; at < clip->channel_count; at++)
        if (!mr_is_of_staging(clip->channels[at].target.property))
            mr_keep_channel(arena, &others, &clip->channels[at]);
    *clip = others;
    const double frames = ceil((double)clip->seconds * MR_FRAMES_A_SECOND - 1e-3) + 1;
    *taken += (frames + left.channel_count) * left.channel_count;
    if (!mr_allow_samples(state.context, state.model, *taken, MR_MOST_SAMPLES_KEPT))
        return;
    state.clip = clip;
    state.has_rest = true;
    state.key_count = (int)frames;
    state.times = MR_NEW(arena, float, state.key_count);
    sample *samples = MR_NEW(arena, sample, state.key_count + 1);
    for (int key = 0; state.times && key < state.key_count; key++)
        state.times[key] = fminf((float)key / MR_FRAMES_A_SECOND, clip->seconds);
    while (state.times && samples && left.channel_count) {
        const mr_clip_target subject = left.channels->target;
        const mr_clip alone = take_first_subject(arena, &left);
        play_alone(&state, &alone, subject, samples);
        if (subject.property == MR_ANIMATES_VIEW)
            follow_camera(&state, subject.item, samples);
        else
            follow_light(&state, state.rest->source->lights[subject.item].name, samples);
    }
    mr_release(arena, samples);
}

static void report_rest(const stager *state)
{
    const marrow_model *model = state->model;
    char list[200];
    if (snprintf(
            list, sizeof list, "%s%s%s%s%s",
            model->light_set_count ? ", the console's ambient light and its lights' other settings"
                                   : "",
            model->light_set_count > 1 ? ", all light sets but the first" : "",
            mr_has_idle_lights(model) ? ", lights that are off or in no set" : "",
            model->fog_count ? ", fog" : "",
            model->view && model->view->given & MR_GIVEN_BACKGROUND ? ", the background" : "") > 0)
        mr_note(state->context, mr_model_place(model), "dropped-staging",
                "this format has no place for%s", list + 1);
    if (state->simplified)
        mr_note(
            state->context, mr_model_place(model), "simplified-lights",
            "%d light%s from a point and fade%s with the square of the distance, as all do in this "
            "format, and %s as bright as before at the model's middle",
            state->simplified, state->simplified == 1 ? " now shines" : "s now shine",
            state->simplified == 1 ? "s" : "", state->simplified == 1 ? "is" : "are");
}

static void stage_all(stager *state, sample *samples)
{
    marrow_model *model = state->model;
    mr_place_bones(state->rest, NULL, state->placed);
    mr_drawn_bounds(model->arena, state->rest, state->placed, &state->box);
    for (int key = 0; key < state->key_count; key++)
        state->times[key] = state->keys[key].seconds;
    for (int at = 0; at < model->bone_count; at++)
        mr_unique_name(&state->names, model->bones[at].name);
    for (int at = 0; at < model->lamp_count; at++)
        simplify_lamp(state, &model->lamps[at]);
    for (int at = 0; at < model->camera_count; at++)
        stage_camera(state, &model->cameras[at]);
    stage_view(state, samples);
    for (int at = 0; at < 4 * MR_MAX_LIGHTS; at++)
        stage_light(state, at / 2, at % 2, samples);
    double taken = 0;
    for (int at = 0; at < model->clip_count && state->context->status == MARROW_OK &&
                     mr_arena_state(model->arena) == MR_MEMORY_FINE;
         at++)
        follow_clip(*state, &model->clips[at], &taken);
    if (mr_arena_state(model->arena) == MR_MEMORY_FINE)
        mr_order_bones(state->context, model);
}

void mr_stage_on_bones(marrow_context *context, marrow_model *model)
{
    mr_arena *arena = model->arena;
    const mr_stage_key only = {0, model->view, model->light_set_count ? model->light_sets : NULL};
    stager state = {context,
                    model,
                    .box = mr_empty_box(),
                    {arena},
                    model->stage_key_count ? model->stage_keys : &only,
                    MR_MAX(model->stage_key_count, 1),
                    .clip = model->clip_count ? model->clips : NULL};
    if (model->lamp_count || model->camera_count || model->light_count || only.view ||
        only.lights) {
        /* The pose is of the model as it is, before bones are added. */
        marrow_model before = *model;
        before.bones =
            mr_copy(arena, model->bones, (size_t)model->bone_count, sizeof *model->bones);
        before.cameras =
            mr_copy(arena, model->cameras, (size_t)model->camera_count, sizeof *model->cameras);
        state.rest = before.bones && before.cameras ? mr_pose_in(arena, &before) : NULL;
        state.placed = MR_NEW(arena, mr_placed_bone, model->bone_count);
        state.times = MR_NEW(arena, float, state.key_count);
        sample *samples = MR_NEW(arena, sample, state.key_count);
        if (state.rest && state.placed && state.times && samples)
            stage_all(&state, samples);
    }
    /* A recording keeps an empty clip in case its camera or its lights move. */
    if (model->stage_key_count && model->clip_count && model->clips->channel_count == 0)
        model->clip_count = 0;
    report_rest(&state);
}
