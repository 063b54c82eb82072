/* Reads a file, runs the rules on what can be saved of it, and puts the findings in order. */
#include <stdlib.h>

#include "convert/menu_files.h"
#include "formats/banner_slots.h"
#include "formats/load.h"
#include "model/check.h"
#include "pose/player.h"
#include "report/rules.h"

enum { MOST_RULES = 256 };

struct marrow_validation {
    marrow_profile profile;
    bool strict, ignored[MOST_RULES];
};

marrow_validation *marrow_validation_new(void)
{
    return calloc(1, sizeof(marrow_validation));
}

void marrow_validation_free(marrow_validation *validation)
{
    free(validation);
}

void marrow_validation_set_profile(marrow_validation *validation, marrow_profile profile)
{
    validation->profile = profile;
}

void marrow_validation_set_strict(marrow_validation *validation, bool strict)
{
    validation->strict = strict;
}

static int rule_number(const char *code)
{
    const marrow_rule *rule = NULL;
    for (int at = 0; at < MOST_RULES && (rule = marrow_rule_at((size_t)at)); at++)
        if (mr_same(rule->code, code))
            return at;
    return MR_NONE;
}

bool marrow_validation_ignore(marrow_validation *validation, const char *code)
{
    int number = rule_number(code);
    if (number != MR_NONE)
        validation->ignored[number] = true;
    const char *const *retired = mr_retired_codes;
    while (*retired && !mr_same(*retired, code))
        retired++;
    return number != MR_NONE || *retired;
}

static bool note_uses(mr_inspection *at)
{
    const marrow_model *model = at->model;
    at->first_mesh = MR_NEW(at->arena, int, model->shape_count);
    at->used_materials = MR_NEW(at->arena, bool, model->material_count);
    at->texture_uses = mr_find_texture_uses(at->arena, model);
    if (!at->first_mesh || !at->used_materials || !at->texture_uses)
        return false;
    for (int shape = 0; shape < model->shape_count; shape++)
        at->first_mesh[shape] = MR_NONE;
    for (int index = model->mesh_count - 1; index >= 0; index--) {
        const mr_mesh *mesh = &model->meshes[index];
        if (mesh->shape != MR_NONE)
            at->first_mesh[mesh->shape] = index;
        if (mesh->material != MR_NONE)
            at->used_materials[mesh->material] = true;
        for (int choice = 0; choice < mesh->choice_count; choice++)
            at->used_materials[mesh->choices[choice].material] = true;
    }
    return true;
}

/* The one item that holds that line, if just one does. */
static mr_advice subject_on(const mr_inspection *at, int line)
{
    const marrow_model *model = at->model;
    const struct {
        mr_scope scope;
        int count;
        const void *items;
        size_t size, extras;
    } lists[] = {
        {MR_EACH_BONE, model->bone_count, model->bones, sizeof(mr_bone), offsetof(mr_bone, extras)},
        {MR_EACH_SHAPE, model->shape_count, model->shapes, sizeof(mr_shape),
         offsetof(mr_shape, extras)},
        {MR_EACH_MESH, model->mesh_count, model->meshes, sizeof(mr_mesh),
         offsetof(mr_mesh, extras)},
        {MR_EACH_MATERIAL, model->material_count, model->materials, sizeof(mr_material),
         offsetof(mr_material, extras)},
        {MR_EACH_TEXTURE, model->texture_count, model->textures, sizeof(mr_texture),
         offsetof(mr_texture, extras)}};
    mr_advice subject = {""};
    for (int list = 0; list < MR_COUNT(lists); list++) {
        for (int index = 0; index < lists[list].count; index++) {
            const mr_extras *extras =
                (const void *)((const char *)lists[list].items + (size_t)index * lists[list].size +
                               lists[list].extras);
            if (extras->file || line < extras->location.line || line > extras->last_line)
                continue;
            if (*subject.text)
                return (mr_advice){""};
            subject = mr_subject_of(model, at->first_mesh, lists[list].scope, index);
        }
    }
    return subject;
}

/* A reader often meets a fault before the name of what has it. */
static void name_subjects(const mr_inspection *at)
{
    marrow_context *context = at->context;
    for (int index = context->first_message; index < context->message_count; index++) {
        marrow_message *message = &context->messages[index];
        bool is_here = message->line && message->file && mr_same(message->file, at->model->path);
        mr_advice subject = is_here ? subject_on(at, message->line) : (mr_advice){""};
        if (!*subject.text)
            continue;
        message->subject = mr_copy_string(context->message_arena, subject.text);
        const char *of = strstr(subject.text, " of \"");
        bool is_said = memmem(message->text, strlen(message->text), subject.text,
                              of ? (size_t)(of - subject.text) : strlen(subject.text));
        const char *text =
            is_said ? NULL
                    : mr_format(context->message_arena, "in %s, %s", subject.text, message->text);
        message->text = text ? text : message->text;
    }
}

static void inspect(marrow_context *context, marrow_model *model, marrow_profile profile,
                    bool is_in_banner)
{
    mr_inspection at = {context, model->arena, model, .is_in_banner = is_in_banner,
                        .is_whole = context->status == MARROW_OK};
    if (!at.is_whole)
        mr_salvage_model(context, model);
    marrow_pose *pose =
        mr_arena_state(model->arena) == MR_MEMORY_FINE ? mr_pose_in(model->arena, model) : NULL;
    if (!pose || (model->script && !(model->script->calls->attach(context, pose) &&
                                     mr_seek(context, pose, MR_NONE, 0))))
        return;
    at.model = pose->model;
    at.rest = pose;
    mr_placed_bone *placed = MR_NEW(model->arena, mr_placed_bone, at.model->bone_count);
    if (!placed || !note_uses(&at))
        return;
    mr_place_bones_in_model(pose, placed);
    at.placed = placed;
    name_subjects(&at);
    mr_run_rules(&at, profile);
    /* A script's faults show only as it runs. */
    if (pose->player) {
        marrow_status so_far = context->status;
        context->status = MARROW_OK;
        mr_seek(context, pose, 0, model->clips->seconds);
        context->status = MR_MAX(context->status, so_far);
    }
}

static void name_slot(marrow_context *context, int first, int slot)
{
    for (int at = first; at < context->message_count; at++) {
        marrow_message *message = &context->messages[at];
        const char *name = mr_slot_name(slot),
                   *text =
                       strstr(message->text, name)
                           ? NULL
                           : mr_format(context->message_arena, "in %s, %s", name, message->text);
        message->text = text ? text : message->text;
    }
}

static void inspect_slot(marrow_context *context, const marrow_model *banner, int slot,
                         marrow_profile profile)
{
    marrow_status so_far = context->status;
    int first = context->message_count;
    context->status = MARROW_OK;
    marrow_model *model = mr_model_new(context, banner->path);
    if (model && mr_read_slot(context, banner, slot, model))
        inspect(context, model, profile, true);
    name_slot(context, first, slot);
    mr_finish(context, model ? model->arena : NULL, banner->path);
    marrow_model_free(model);
    context->status = MR_MAX(context->status, so_far);
}

/* All that loading leaves for later: the other slots, and a fault in the sound. */
static void inspect_other_parts(marrow_context *context, const marrow_model *model,
                                marrow_profile profile)
{
    const mr_banner_parts *banner = model->banner;
    for (int slot = 0; slot < MR_BANNER_SLOTS && context->status != MARROW_NO_MEMORY; slot++)
        if (slot != banner->opened && mr_is_filled(banner, slot))
            inspect_slot(context, model, slot, profile);
    if (banner->sound_fault)
        mr_need_sound(context, model);
}

/* Those about the file itself come first, by line. There are few, so insertion will do. */
static void sort_findings(marrow_message *messages, int count, const char *path)
{
    for (int next = 1; next < count; next++) {
        marrow_message moved = messages[next];
        bool is_here = moved.file && mr_same(moved.file, path);
        int at = next;
        for (; at > 0 && is_here; at--) {
            const marrow_message *before = &messages[at - 1];
            if (before->file && mr_same(before->file, path) && before->line <= moved.line)
                break;
            messages[at] = *before;
        }
        messages[at] = moved;
    }
}

static void sift_findings(marrow_context *context, const marrow_validation *validation,
                          const char *path)
{
    int kept = context->first_message;
    bool fails = false;
    for (int at = kept; at < context->message_count; at++) {
        marrow_message message = context->messages[at];
        int number = rule_number(message.code);
        if (number == MR_NONE ? message.severity == MARROW_NOTE : validation->ignored[number])
            continue;
        /* A banner is told of its own profile's rules, but fails only by those that were asked for.
         */
        bool only_advises = number != MR_NONE && validation->profile < MARROW_PROFILE_BANNER &&
                            marrow_rule_at((size_t)number)->profile == MARROW_PROFILE_BANNER;
        if (only_advises && message.severity == MARROW_NOTE)
            continue;
        if (only_advises)
            message.severity = MARROW_WARNING;
        else if (validation->strict && message.severity == MARROW_WARNING)
            message.severity = MARROW_ERROR;
        fails |= message.severity == MARROW_ERROR;
        context->messages[kept++] = message;
    }
    context->message_count = kept;
    if (kept)
        sort_findings(context->messages + context->first_message, kept - context->first_message,
                      path);
    if (context->status <= MARROW_BAD_INPUT)
        context->status = fails ? MARROW_BAD_INPUT : MARROW_OK;
}

marrow_status marrow_validate(marrow_context *context, const char *path,
                              const marrow_validation *validation)
{
    static const marrow_validation defaults = {0};
    validation = validation ? validation : &defaults;
    mr_begin(context);
    marrow_model *model = mr_model_new(context, path);
    if (model && mr_read_model(context, model, NULL) &&
        !(model->script && context->status != MARROW_OK))
        inspect(context, model, validation->profile, model->banner != NULL);
    if (model && model->banner && mr_arena_state(model->arena) == MR_MEMORY_FINE)
        inspect_other_parts(context, model, validation->profile);
    mr_finish(context, model ? model->arena : NULL, path);
    marrow_model_free(model);
    sift_findings(context, validation, path);
    return context->status;
}
