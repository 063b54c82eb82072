/* Bakes a whole run into a clip. Everything that is ever there gets a stand-in, in one tree that is
 * flattened like any moment's. What changes parents hangs from the root throughout. */
#include "anim/sampling.h"
#include "scene/keys.h"
#include "scene/run.h"
#include "scene/tints.h"

/* Of an instance, or of one form in one slot of it. */
typedef struct take {
    struct {
        const mr_instance *instance;
        const struct mr_form *form;
        intptr_t slot;
    } key;
    mr_instance *stand_in; /* of an instance */
    struct take *owner;
    int slot;       /* among the owner's */
    bool is_placed; /* a primitive that is not always in its instance's own space */
    mr_keys keys;
    mr_tints tints;
} take;

typedef struct {
    float *times, *weights;
    int count;
} morphing;

typedef struct {
    mr_arena *arena;
    marrow_scene *scene;
    float seconds_a_step;
    mr_map *wanderers; /* instances that change parents, by their numbers */
    mr_arena *wanderer_arena;
    mr_recording scope;
    bool found_wanderers, repainted; /* the second in ways that the clip lacks */
    take **takes;
    int take_count;
    mr_map takes_by_key;
    morphing *morphings; /* for each import */
    int morphing_count;
    mr_stage_key *stage_keys;
    const mr_light_set *first_lights; /* for a clip that cannot change them */
    bool relit;
    int stage_key_count, last_staged; /* a step */
    double samples;                   /* one for each take in each step that it is there */
} recorder;

static take *take_of(recorder *self, take wanted, const mr_slot *slot)
{
    self->samples++;
    int found = mr_map_get(&self->takes_by_key, &wanted.key, sizeof wanted.key);
    if (found != MR_NONE && self->takes)
        return self->takes[found];
    const mr_instance *instance = wanted.key.instance;
    mr_instance *above = wanted.owner ? wanted.owner->stand_in : NULL;
    if (!slot)
        wanted.stand_in = mr_copy(
            self->arena, &(mr_instance){instance->group, instance->name, .place = instance->place},
            1, sizeof *instance);
    wanted.slot = above ? above->slot_count : 0;
    take *added = mr_copy(self->arena, &wanted, 1, sizeof wanted);
    if (!added || (above && !MR_APPEND(self->arena, above->slots, above->slot_count)) ||
        !MR_APPEND(self->arena, self->takes, self->take_count))
        return NULL;
    if (above)
        above->slots[wanted.slot] =
            slot ? (mr_slot){NULL, slot->form, slot->pen} : (mr_slot){wanted.stand_in};
    self->takes[self->take_count - 1] = added;
    mr_map_put(self->arena, &self->takes_by_key, &added->key, sizeof added->key,
               self->take_count - 1);
    return mr_arena_state(self->arena) == MR_MEMORY_FINE ? added : NULL;
}

static void observe_primitive(recorder *self, take *owner, int index)
{
    const mr_instance *instance = owner->key.instance;
    const mr_slot *slot = &instance->slots[index];
    take *own = take_of(self, (take){{instance, slot->form, index}, .owner = owner}, slot);
    if (!own)
        return;
    const mat4s matrix =
        slot->carrier == MR_NONE ? glms_mat4_identity() : instance->slots[slot->carrier].spot.now;
    own->is_placed |= slot->carrier != MR_NONE;
    const mr_pen *first = &owner->stand_in->slots[own->slot].pen;
    self->repainted |= self->scope < MR_RECORD_COLORS
                           ? !mr_same_bytes(first, &slot->pen, sizeof *first)
                           : !mr_add_tint(self->arena, &own->tints, self->scene->step, first,
                                          &slot->pen, self->scope == MR_RECORD_COLORS);
    mr_add_key(self->arena, &own->keys, self->scene->step, &matrix);
}

static void observe(recorder *self, const mr_instance *instance, take *above)
{
    bool wanders =
        mr_map_get(self->wanderers, &instance->number, sizeof instance->number) != MR_NONE;
    above = wanders && self->takes ? self->takes[0] : above;
    take *own = take_of(self, (take){{instance}, .owner = above}, NULL);
    if (!own)
        return;
    if (own->owner != above && !wanders) {
        const int *number = mr_copy(self->wanderer_arena, &instance->number, 1, sizeof *number);
        self->found_wanderers =
            number && mr_map_put(self->wanderer_arena, self->wanderers, number, sizeof *number, 0);
    }
    const mat4s matrix = wanders ? mr_chain_matrix(instance, self->scene->troupe->root, MR_NONE)
                                 : instance->spot.now;
    mr_add_key(self->arena, &own->keys, self->scene->step, &matrix);
    for (int at = 0; at < instance->slot_count; at++) {
        if (instance->slots[at].child)
            observe(self, instance->slots[at].child, own);
        else
            observe_primitive(self, own, at);
    }
}

static void observe_weights(recorder *self)
{
    for (int at = 0; at < self->scene->import_count; at++) {
        const mr_import *import = self->scene->imports[at];
        size_t count = (size_t)import->file->model->weight_count;
        if (at == self->morphing_count &&
            !MR_APPEND(self->arena, self->morphings, self->morphing_count))
            return;
        morphing *own = &self->morphings[at];
        if (!count || !MR_RESERVE(self->arena, own->weights, (size_t)(own->count + 1) * count) ||
            !MR_APPEND(self->arena, own->times, own->count))
            continue;
        own->times[own->count - 1] = (float)self->scene->step * self->seconds_a_step;
        memcpy(own->weights + (size_t)(own->count - 1) * count, import->weights,
               count * sizeof(float));
    }
}

static void add_stage_key(recorder *self, int step, mr_stage_key key)
{
    key.seconds = (float)step * self->seconds_a_step;
    if (key.view && key.lights && MR_APPEND(self->arena, self->stage_keys, self->stage_key_count))
        self->stage_keys[self->stage_key_count - 1] = key;
    self->last_staged = step;
}

/* Keys share what has not changed. */
static void observe_stage(recorder *self, double scale)
{
    const marrow_view view = mr_view_at(self->scene, 1, scale);
    const mr_light_set lights = mr_lights_at(self->scene, (float)scale);
    const mr_stage_key last =
        self->stage_keys ? self->stage_keys[self->stage_key_count - 1] : (mr_stage_key){0};
    mr_stage_key key = last;
    if (!last.view || !mr_same_bytes(last.view, &view, sizeof view))
        key.view = mr_copy(self->arena, &view, 1, sizeof view);
    if (!last.lights || !mr_same_bytes(last.lights, &lights, sizeof lights))
        key.lights = mr_copy(self->arena, &lights, 1, sizeof lights);
    if (key.view == last.view && key.lights == last.lights)
        return;
    if (self->last_staged < self->scene->step - 1)
        add_stage_key(self, self->scene->step - 1, last);
    add_stage_key(self, self->scene->step, key);
}

static void observe_lights(recorder *self, double scale)
{
    const mr_light_set lights = mr_lights_at(self->scene, (float)scale);
    if (self->first_lights)
        self->relit |= !mr_same_bytes(self->first_lights, &lights, sizeof lights);
    else
        self->first_lights = mr_copy(self->arena, &lights, 1, sizeof lights);
}

static void add_weight_channel(const recorder *self, const struct mr_morphed *morphed,
                               marrow_model *model, mr_clip *clip)
{
    int index = 0;
    while (self->scene->imports[index] != morphed->import)
        index++;
    const morphing *own = &self->morphings[index];
    mr_range range = model->bones[morphed->bone].weights;
    size_t components = (size_t)range.count,
           stride = (size_t)morphed->import->file->model->weight_count;
    float *values = MR_NEW(model->arena, float, (size_t)own->count *components);
    if (!values)
        return;
    for (size_t at = 0; at < (size_t)own->count * components; at++)
        values[at] = own->weights[at / components * stride + (size_t)morphed->first_in_file +
                                  at % components];
    memcpy(model->weights + range.first, values, components * sizeof *values);
    mr_add_bone_keys(model->arena, clip, morphed->bone, MR_ANIMATES_WEIGHTS,
                     (mr_segment){MR_LINEAR, range.count, own->count, own->times, values});
}

/* NULL for a primitive that needs no bone of its own. */
static mr_spot *spot_of(const take *own)
{
    if (own->stand_in)
        return &own->stand_in->spot;
    mr_slot *slot = &own->owner->stand_in->slots[own->slot];
    bool needs_bone = own->is_placed || own->keys.steps_present < own->owner->keys.steps_present;
    slot->carrier = needs_bone ? own->slot : MR_NONE;
    return needs_bone ? &slot->spot : NULL;
}

static marrow_model *flatten_takes(recorder *self, const mr_scene_script *script,
                                   const marrow_scene *at_start)
{
    mr_tint_palette palette = {0};
    for (int at = 0; at < self->take_count; at++) {
        take *own = self->takes[at];
        if (own->tints.count)
            own->owner->stand_in->slots[own->slot].pen.tints =
                mr_number_tints(self->arena, &palette, &own->tints);
        mr_spot *spot = spot_of(own);
        if (spot)
            *spot = (mr_spot){.now = glms_mat4_identity(), .always_split = own->keys.shears};
    }
    mr_layout *layout = MR_NEW(self->arena, mr_layout, 1);
    if (!layout || !mr_lay_out(layout, self->scene, self->takes[0]->stand_in, 1))
        return layout ? layout->model : NULL;
    marrow_model *model = layout->model;
    mr_clip clip = {0};
    for (int at = 0; at < self->take_count; at++) {
        take *own = self->takes[at];
        const mr_spot *spot = spot_of(own);
        if (spot && self->scope >= MR_RECORD_COLORS && own->owner &&
            own->keys.steps_present < own->owner->keys.steps_present)
            mr_keys_to_switch(&own->keys, self->scene->step, self->seconds_a_step, spot->bone,
                              model, &clip);
        if (spot)
            mr_keys_to_channels(self->arena, &own->keys, self->scene->step, self->seconds_a_step,
                                spot, model, &clip);
    }
    if (self->scope == MR_RECORD_COLORS)
        mr_add_switchable_nodes(model, &clip);
    mr_tints_to_channels(&palette, layout, self->seconds_a_step, &clip);
    for (int at = 0; at < layout->morphed_count; at++)
        add_weight_channel(self, &layout->morphed[at], model, &clip);
    mr_stage_model(model, script, at_start, 1);
    if (model->clip_count)
        *model->clips =
            (mr_clip){model->clips->name, model->clips->seconds, clip.channels, clip.channel_count};
    model->stage_keys = self->stage_keys;
    model->stage_key_count = self->stage_key_count;
    model->clip_count &= clip.channel_count > 0 || self->stage_key_count > 1;
    return model;
}

/* The steps to come are taken to hold as much as this one, so that the limit is met at once. */
static bool observe_step(marrow_context *context, const mr_player *player, recorder *self,
                         int last_step)
{
    double before = self->samples;
    observe(self, self->scene->troupe->root, NULL);
    observe_weights(self);
    if (self->scope == MR_RECORD_STAGING)
        observe_stage(self, player->script->base.scale);
    else if (self->scope == MR_RECORD_COLORS)
        observe_lights(self, player->script->base.scale);
    double to_come = (self->samples - before) * (last_step - self->scene->step);
    return mr_scene_is_sound(self->scene) &&
           mr_allow_samples(context, player->script->model, self->samples + to_come,
                            MR_MOST_SAMPLES_PLAYED);
}

static bool record_run(marrow_context *context, mr_player *player, recorder *self,
                       marrow_scene *at_start)
{
    self->scene = mr_start_run(context, player);
    if (!self->scene)
        return false;
    self->arena = self->scene->arena;
    *at_start = *self->scene;
    int last_step = mr_step_at(player->script->length);
    while (observe_step(context, player, self, last_step) && self->scene->step < last_step &&
           mr_take_step(player, self->scene))
        continue;
    return context->status == MARROW_OK &&
           mr_finish(context, self->arena, self->scene->path) == MARROW_OK &&
           mr_finish(context, self->wanderer_arena, self->scene->path) == MARROW_OK;
}

marrow_model *mr_record_scene(marrow_context *context, const marrow_pose *pose, mr_recording scope)
{
    mr_player *player = pose->player;
    mr_map wanderers = {0};
    const recorder fresh = {.seconds_a_step =
                                (float)(1 / (MARROW_STEPS_A_SECOND * player->script->speed)),
                            &wanderers,
                            player->arena,
                            scope};
    recorder self = fresh;
    marrow_scene at_start;
    bool recorded = record_run(context, player, &self, &at_start);
    if (recorded && self.found_wanderers) {
        mr_arena_free(self.arena);
        self = fresh;
        recorded = record_run(context, player, &self, &at_start);
    }
    mr_map_release(player->arena, &wanderers);
    marrow_model *model = recorded ? flatten_takes(&self, player->script, &at_start) : NULL;
    if (recorded && context->status == MARROW_OK)
        mr_finish(context, self.arena, pose->source->path);
    if (model && context->status == MARROW_OK &&
        mr_finish(context, model->arena, model->path) == MARROW_OK) {
        if (self.repainted)
            mr_warn(context, mr_model_place(model), "dropped-color-changes",
                    "%s that change are kept as they start, since this clip cannot change them; "
                    "freezing a moment writes those of that moment",
                    scope < MR_RECORD_COLORS ? "colours"
                    : scope == MR_RECORD_COLORS
                        ? "pictures, kinds of gradient and pen settings other than colours"
                        : "gradients, patterns and pen settings other than colours");
        if (self.relit)
            mr_warn(context, mr_model_place(model), "dropped-animation",
                    "lights that change are kept as they start, since this clip cannot change "
                    "them; a .glb plays them");
        if (mr_free_arena_with(model->arena, self.arena))
            return model;
        self.arena = NULL;
        mr_finish(context, model->arena, model->path);
    }
    marrow_model_free(model);
    mr_arena_free(self.arena);
    return NULL;
}
