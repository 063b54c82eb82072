/* Puts another file's clip in the place of one of a model's. */
#include "anim/curves.h"
#include "edit/clip_donor.h"
#include "edit/edit.h"
#include "pose/pose.h"

/* Blender names an action CLIP_OBJECT on import, may number it, and puts "OBJECT|" before it in an
 * FBX. */
static bool is_renamed(const mr_map *objects, const char *given, const char *name)
{
    const char *bar = strrchr(given, '|');
    given = bar ? bar + 1 : given;
    if (!mr_starts_with(given, name))
        return false;
    const size_t first = strlen(name), end = mr_unnumbered_length(given);
    return !given[first] || (end == first && given[first] == '.') ||
           (given[first] == '_' && end > first &&
            (mr_map_get_name(objects, given + first + 1) != MR_NONE ||
             mr_map_get(objects, given + first + 1, end - first - 1) != MR_NONE));
}

/* The only clip, or the one with that name. Otherwise MR_NONE, which it reports. */
static int choose_clip(marrow_context *context, const marrow_model *donor, const char *name)
{
    mr_map objects = {0};
    for (int bone = 0; bone < donor->bone_count; bone++)
        mr_map_put_name(donor->arena, &objects, donor->bones[bone].name, bone);
    mr_advice names = {""};
    int found = MR_NONE, count = 0;
    for (int at = 0; at < donor->clip_count; at++) {
        if (donor->clip_count == 1 || mr_same(donor->clips[at].name, name))
            return at;
        mr_add_to_list(&names, donor->clips[at].name);
        if (is_renamed(&objects, donor->clips[at].name, name)) {
            found = at;
            count++;
        }
    }
    if (mr_finish(context, donor->arena, donor->path) != MARROW_OK)
        return MR_NONE;
    if (count == 1)
        return found;
    if (count)
        mr_error(
            context, mr_model_place(donor), "which-clip",
            "%d of this file's clips might be \"%s\"; export it as one clip, which for Blender's "
            "FBX means without All Actions and NLA Strips. The clips are: %s",
            count, name, names.text);
    else
        mr_error(context, mr_model_place(donor), "which-clip",
                 "none of this file's %d clips is named \"%s\"; give the right one that name, or "
                 "convert it to a file of its own. The clips are: %s",
                 donor->clip_count, name, names.text);
    return MR_NONE;
}

/* A clip of the console's finds its bones in the submodel that has its name, if there is one. */
static mr_range bones_moved_by(const marrow_model *model, const mr_clip *clip)
{
    for (int at = 0; clip->binds_by_name && at < model->submodel_count; at++)
        if (mr_same(model->submodels[at].name, clip->name))
            return model->submodels[at].bones;
    return (mr_range){0, model->bone_count};
}

typedef struct {
    marrow_context *context;
    mr_arena *arena;
    const marrow_model *model, *donor;
    const mr_clip *old, *given;
} splice;

/* The console hides meshes and not bones, and has no lamps or cameras on them. */
static bool can_take(const splice *state, const mr_clip_target *target)
{
    const mr_property property = target->property;
    return !state->old->counts_frames ||
           (property != MR_ANIMATES_BONE_VISIBILITY && property != MR_ANIMATES_LAMP &&
            property != MR_ANIMATES_CAMERA);
}

/* A bit for each part in which the given clip does something to the model. A file of clips alone
 * has nothing to bind to, and takes the console's as they are. */
static unsigned parts_given(const splice *state)
{
    const mr_clip *given = state->given;
    const bool takes_names = state->model->submodel_count == 0 && given->counts_frames;
    unsigned parts = 0;
    bool loses = false;
    for (int at = 0; at < given->channel_count; at++) {
        const mr_clip_target *target = &given->channels[at].target;
        loses |= !can_take(state, target);
        if (can_take(state, target) && (target->item != MR_NONE || takes_names))
            parts |= 1U << mr_part_with(target->property);
    }
    if (loses)
        mr_warn(state->context, mr_model_place(state->donor), "dropped-animation",
                "what this file's clip does to the visibility of nodes, to lights and to cameras "
                "is left out, since a clip of the console's has no place for it");
    return parts;
}

static void add_part(const splice *state, const mr_clip *from, mr_part_kind part, mr_clip *clip)
{
    const float factor = mr_ticks_a_second(clip) / mr_ticks_a_second(from),
                seconds = from->counts_frames ? from->parts[part].frames / MR_FRAMES_A_SECOND
                                              : from->seconds;
    bool is_present = from->counts_frames && from->parts[part].is_present;
    for (const mr_clip_channel *at = from->channels; at < from->channels + from->channel_count;
         at++) {
        if (mr_part_with(at->target.property) != part || !can_take(state, &at->target))
            continue;
        mr_clip_channel *added = mr_add_channel(
            state->arena, clip, at->target,
            factor == 1 ? at->curve : mr_scaled_curve(state->arena, at->curve, factor, 1));
        if (added) {
            added->textures = at->textures
                                  ? mr_copy(state->arena, at->textures, (size_t)at->texture_count,
                                            sizeof *at->textures)
                                  : NULL;
            added->texture_count = at->texture_count;
        }
        is_present = true;
    }
    if (!is_present)
        return;
    /* The game has chosen whether the clip loops, and other formats cannot say. */
    const mr_clip_part *old = &state->old->parts[part];
    const float frames = seconds * MR_FRAMES_A_SECOND, whole = roundf(frames);
    if (clip->counts_frames)
        clip->parts[part] = from->counts_frames
                                ? from->parts[part]
                                : (mr_clip_part){true, !old->is_present || old->loops,
                                                 fabsf(frames - whole) < 1e-3F ? whole : frames};
    clip->parts[part].extras = old->extras;
    clip->seconds = fmaxf(clip->seconds, seconds);
}

static void note_splice(const splice *state, unsigned parts, const char *given_name)
{
    static const char *const words[MR_PART_COUNT] = {"bones",  "materials", "visibility",
                                                     "lights", "cameras",   "fog"};
    const mr_clip *old = state->old;
    unsigned had = 0;
    for (int at = 0; at < old->channel_count; at++)
        had |= 1U << mr_part_with(old->channels[at].target.property);
    mr_advice kept = {""};
    for (int part = 0; part < MR_PART_COUNT; part++)
        if ((had & ~parts) >> part & 1)
            mr_add_to_list(&kept, words[part]);
    mr_note(state->context, mr_model_place(state->donor), "replaced-clip",
            "clip \"%s\", of %.5g seconds, takes the place of \"%s\", of %.5g%s%s", given_name,
            state->given->seconds, old->name, old->seconds,
            *kept.text ? "; that keeps its own tracks for: " : "", kept.text);
}

/* The parts that the given clip leaves alone stay, such as the colours that Blender has lost. */
static mr_clip spliced(const splice *state, unsigned parts)
{
    const mr_clip *old = state->old;
    mr_clip clip = {old->name, .counts_frames = old->counts_frames,
                    .binds_by_name = old->binds_by_name, .first_key = state->given->first_key};
    for (mr_part_kind part = 0; part < MR_PART_COUNT; part++)
        add_part(state, parts >> part & 1 ? state->given : old, part, &clip);
    return clip;
}

static bool moves_a_bone(const mr_clip *clip)
{
    for (int at = 0; at < clip->channel_count; at++)
        if (mr_part_with(clip->channels[at].target.property) == MR_SKELETAL_PART)
            return true;
    return false;
}

static mr_clip make_clip(splice state, int chosen)
{
    const marrow_model *model = state.model;
    mr_clip *theirs = &state.donor->clips[chosen];
    const char *given_name = theirs->name;
    theirs->name = state.old->name; /* which chooses the submodel that it binds to */
    const mr_clip_request request = {
        model, state.donor, bones_moved_by(model, state.old), {chosen, 1}, MR_RETARGET_SAME_RIG};
    const mr_borrowed taken = mr_take_clips(state.context, state.arena, request);
    if (!taken.clips)
        return (mr_clip){0};
    state.given = taken.clips;
    /* A clip that holds every bone at rest may be left without channels. */
    const unsigned parts = parts_given(&state) | (unsigned)taken.moves_bones << MR_SKELETAL_PART;
    if (parts && (taken.moves_bones || !moves_a_bone(theirs) || model->submodel_count == 0)) {
        note_splice(&state, parts, given_name);
        return spliced(&state, parts);
    }
    if (model->submodel_count == 0)
        mr_error(state.context, mr_model_place(model), "no-skeleton",
                 "this file has no skeleton to fit the clip to; open its model, add this file's "
                 "clips, and replace the clip there");
    else
        mr_error(state.context, mr_model_place(state.donor), "unbound-clip",
                 "clip \"%s\" moves nothing that the model has; give the bones the model's names, "
                 "or pair them in a bone map",
                 given_name);
    return (mr_clip){0};
}

static void replace_clip(marrow_context *context, marrow_model *model, int index,
                         const marrow_model *donor)
{
    const int chosen = choose_clip(context, donor, model->clips[index].name);
    if (chosen == MR_NONE ||
        !MR_RESERVE(model->arena, model->origin.edits,
                    (size_t)model->origin.edit_count + 1 + (size_t)donor->texture_count))
        return;
    mr_arena *draft = mr_draft_of(model->arena);
    mr_clip clip =
        draft ? make_clip((splice){context, draft, model, donor, &model->clips[index]}, chosen)
              : (mr_clip){0};
    const mr_texture_list textures =
        mr_take_clip_textures(context, draft, model, donor, &clip, clip.channel_count > 0);
    if (mr_finish(context, draft, model->path) != MARROW_OK) {
        mr_arena_free(draft);
        return;
    }
    mr_keep_draft(model->arena, draft);
    /* One that the donor found in a third file stays out of a patch, since the game has it. */
    for (model->textures = textures.textures; model->texture_count < textures.count;
         model->texture_count++)
        if (!model->textures[model->texture_count].lender)
            mr_record_edit(model->arena, &model->origin,
                           (mr_model_edit){MR_EDITED_TEXTURE, model->texture_count});
    if (model->clips[index].lender) {
        mr_warn(context, mr_model_place(model), "replaced-borrowed",
                "clip \"%s\" lies in %s, which stays as it is, and the model now has its own; to "
                "change the clip that a game plays, replace it in that file",
                clip.name, model->clips[index].lender);
        model->origin.is_outgrown = true;
    }
    model->clips[index] = clip;
    mr_record_edit(model->arena, &model->origin, (mr_model_edit){MR_EDITED_CLIP, index});
}

marrow_status marrow_model_replace_clip(marrow_context *context, marrow_model *model,
                                        const char *name, const char *path)
{
    mr_begin(context);
    const int index = mr_find_clip(context, model, name);
    marrow_model *donor = index == MR_NONE ? NULL : mr_load_clip_donor(context, model, path);
    if (donor)
        replace_clip(context, model, index, donor);
    marrow_model_free(donor);
    return mr_finish_editing(context, model);
}
