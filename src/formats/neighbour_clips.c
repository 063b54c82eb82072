/* Games keep a model's clips in files of their own too. */
#include "formats/lenders.h"
#include "io/guard.h"
#include "io/mount.h"
#include "io/wrappers.h"

/* A game's clips may move a few helpers that one of its models does without. That is believed only
 * of a file that is known to go with the model. */
static bool fits(const mr_clip *clip, mr_standing standing)
{
    int named = 0, found = 0, others = 0, others_found = 0;
    for (mr_channels entry = mr_entry_at(clip, clip->channels); entry.first != entry.end;
         entry = mr_entry_at(clip, entry.end)) {
        const mr_clip_target *target = &entry.first->target;
        const bool has_name = target->name && *target->name;
        *(has_name ? &named : &others) += 1;
        *(has_name ? &found : &others_found) += target->item != MR_NONE;
    }
    if (standing != MR_ITS_OWN)
        return named > 0 && found == named && others_found == others;
    return named ? 4 * found >= 3 * named : others > 0 && others_found == others;
}

static bool share_a_part(const mr_clip *a, const mr_clip *b)
{
    for (int part = 0; part < MR_PART_COUNT; part++)
        if (a->parts[part].is_present && b->parts[part].is_present)
            return true;
    return false;
}

/* Animations of one name are parts of one clip, in whichever files they lie. */
static void add_clip(mr_vicinity *around, mr_map *borrowed, const mr_clip *clip)
{
    marrow_model *model = around->model;
    const int namesake = mr_map_get_name(borrowed, clip->name);
    if (namesake == MR_NONE || share_a_part(&model->clips[namesake], clip)) {
        if (MR_APPEND(model->arena, model->clips, model->clip_count))
            model->clips[model->clip_count - 1] = *clip;
        if (namesake == MR_NONE && mr_arena_state(model->arena) == MR_MEMORY_FINE)
            mr_map_put_name(around->scratch, borrowed, clip->name, model->clip_count - 1);
        return;
    }
    mr_clip *whole = &model->clips[namesake], joined = mr_without_channels(whole);
    joined.channels = MR_NEW(model->arena, mr_clip_channel,
                             (size_t)whole->channel_count + (size_t)clip->channel_count);
    joined.seconds = MR_MAX(whole->seconds, clip->seconds);
    for (mr_part_kind part = 0; joined.channels && part < MR_PART_COUNT; part++) {
        const mr_clip *from = clip->parts[part].is_present ? clip : whole;
        joined.parts[part] = from->parts[part];
        for (int at = 0; at < from->channel_count; at++)
            if (mr_part_with(from->channels[at].target.property) == part)
                joined.channels[joined.channel_count++] = from->channels[at];
    }
    *whole = joined;
}

static bool read_donor(const mr_vicinity *around, marrow_context *quiet, marrow_model *donor)
{
    mr_input input;
    if (!mr_input_open(&input, quiet, donor->path))
        return false;
    mr_note_input(around->context, donor->path, input.facts);
    quiet->reading_into = donor->arena;
    const bool is_whole = mr_unwrap(&input) && mr_recognise(&input) == around->codec &&
                          around->codec->read(&input, donor, NULL);
    quiet->reading_into = NULL;
    mr_input_close(&input);
    return mr_finish(quiet, donor->arena, donor->path) == MARROW_OK && is_whole;
}

static void pass_on_warnings(marrow_context *context, const marrow_context *quiet)
{
    for (const marrow_message *at = quiet->messages; at < quiet->messages + quiet->message_count;
         at++)
        if (at->severity == MARROW_WARNING)
            mr_warn(context, (mr_place){at->file, at->line, at->pointer}, at->code, "%s", at->text);
}

/* Moves them to the front, and returns how many there are. */
static int keep_fitting(mr_vicinity *around, marrow_model *donor, mr_standing standing)
{
    int kept = 0;
    mr_bind_clips(donor->arena, around->model, donor->clips, donor->clip_count);
    for (int at = 0; at < donor->clip_count; at++) {
        donor->clips[at].lender = donor->path;
        if (fits(&donor->clips[at], standing))
            donor->clips[kept++] = donor->clips[at];
    }
    return kept;
}

static void borrow_from(mr_vicinity *around, mr_lender lender, mr_map *borrowed)
{
    marrow_context *context = around->context, *quiet = mr_context_new_apart(context);
    marrow_model *model = around->model, donor = {quiet ? mr_draft_of(model->arena) : NULL};
    const char *path = lender.offer->path;
    donor.path = donor.arena ? mr_copy_string(donor.arena, path) : NULL;
    const bool is_read = donor.path && read_donor(around, quiet, &donor);
    const int kept = is_read ? keep_fitting(around, &donor, lender.standing) : 0;
    if (!quiet || mr_ran_out_of_memory(quiet)) {
        mr_arena_fail(model->arena, MR_MEMORY_EXHAUSTED);
    } else if (!donor.arena || mr_arena_state(donor.arena) != MR_MEMORY_FINE) {
        mr_pass_on_failure(donor.arena, model->arena);
    } else if (!is_read) {
        mr_warn(context, mr_model_place(model), "unread-neighbour",
                "%s has clips that may be this model's, but it cannot be read; validate it to see "
                "why",
                path);
    } else if (kept) {
        mr_keep_draft(model->arena, donor.arena);
        donor.arena = NULL;
        for (int at = 0; at < kept; at++)
            add_clip(around, borrowed, &donor.clips[at]);
        pass_on_warnings(context, quiet);
        mr_note(context, mr_model_place(model), "borrowed-clips", "%d clip%s from %s", kept,
                kept == 1 ? " comes" : "s come", path);
    }
    if (is_read && kept < donor.clip_count && lender.standing == MR_ITS_OWN)
        mr_note(context, mr_model_place(model), "unfitting-clips",
                "%d of the %d clips in %s move too much that the model lacks, and are left out; "
                "add that file's clips to take them all",
                donor.clip_count - kept, donor.clip_count, path);
    mr_arena_free(donor.arena);
    marrow_context_free(quiet);
}

void mr_borrow_nearby_clips(mr_vicinity *around)
{
    mr_map borrowed = {0};
    mr_gather_lenders(around);
    for (int at = 0; at < around->lender_count; at++) {
        const mr_lender lender = around->lenders[at];
        if (lender.offer->holds & MARROW_HOLDS_CLIPS && lender.standing <= MR_SHARED &&
            mr_arena_state(around->model->arena) == MR_MEMORY_FINE)
            borrow_from(around, lender, &borrowed);
    }
}
