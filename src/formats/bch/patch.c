/* Changes some things in a BCH and keeps its other bytes, understood or not. */
#include "formats/bch/bch.h"
#include "formats/bch/patcher.h"

static bool is_sound(const mr_bch_patcher *patch)
{
    return mr_is_sound(patch->root.reader) && mr_export_is_sound(patch->job);
}

static bool needs_comparing(const mr_origin *origin)
{
    for (int at = 0; at < origin->edit_count; at++)
        if (origin->edits[at].kind == MR_EDITED_GEOMETRY ||
            origin->edits[at].kind == MR_EDITED_CLIP)
            return true;
    return false;
}

static void read_again(const marrow_model *model, marrow_model *stored)
{
    mr_bch quiet;
    *stored = (marrow_model){model->arena, model->path, .origin = model->origin};
    if (!needs_comparing(&model->origin))
        return;
    mr_bch_read_contents(mr_bch_open_origin(&quiet, stored), NULL);
    mr_bch_close(&quiet);
}

static void make_edits(mr_bch_patcher *patch)
{
    marrow_model *model = patch->job->model;
    mr_hide_unseen_meshes(model);
    mr_bch_patch_clips(patch);
    mr_records models = mr_bch_contents(patch->root, MR_BCH_MODELS);
    for (int at = 0; at < MR_MIN(models.count, model->submodel_count) && is_sound(patch); at++) {
        const mr_record old = mr_record_at(models, at);
        const int *material_numbers = mr_bch_patch_materials(patch, old, at);
        mr_bch_patch_bones(patch, old, at);
        if (material_numbers && is_sound(patch))
            mr_bch_patch_meshes(patch, old, at, material_numbers);
    }
    if (patch->settings.count)
        mr_bch_relist(patch, MR_BCH_SETTINGS, patch->settings);
    mr_bch_patch_textures_and_tables(patch);
}

/* A pointer that led into the middle of another structure may have taken the rest of that with it.
 */
static void check_result(const mr_bch_patcher *patch, mr_bytes file)
{
    const marrow_model *model = patch->job->model;
    marrow_model result = {mr_scratch_of(model->arena), model->path,
                           .origin = {model->origin.codec, file}};
    if (!result.arena)
        return;
    mr_bch quiet;
    mr_bch_read_contents(mr_bch_open_origin(&quiet, &result), NULL);
    if (quiet.binary.failed)
        mr_record_fault((mr_record){patch->root.reader, 0, "file"}, 0, "bch-structure",
                        "has structures that overlap, so its parts cannot be moved to make room; "
                        "convert it to a new BCH first, and change that");
    mr_arena_free(result.arena);
}

static mr_bytes finish(mr_bch_patcher *patch)
{
    mr_draft *draft = &patch->out.draft;
    const mr_bch *source = mr_bch_of(patch->root);
    if (mr_bch_has_same_layout(patch)) {
        for (int at = 0; at < source->pointer_count; at++)
            mr_set_bytes(draft, source->pointers[at].at,
                         patch->original.file.bytes + source->pointers[at].at, sizeof(uint32_t));
        return (mr_bytes){draft->bytes, draft->size};
    }
    if (!patch->rigidity) {
        const mr_bytes file = mr_bch_finish(patch->job, &patch->out, &patch->original);
        if (file.size)
            check_result(patch, file);
        return file;
    }
    mr_record_fault((mr_record){patch->root.reader, 0, "file"}, 0, "bch-structure",
                    "has %s, so its parts cannot be moved to make room; convert it to a new BCH "
                    "first, and change that",
                    patch->rigidity);
    return (mr_bytes){0};
}

void mr_bch_patch(mr_export *job)
{
    mr_bch source;
    marrow_model stored;
    mr_bch_patcher patch = {job, .root = mr_bch_open_origin(&source, job->model),
                            .stored = &stored};
    source.binary.context = job->context;
    read_again(job->model, &stored);
    if (is_sound(&patch))
        mr_bch_adopt(&patch);
    if (is_sound(&patch))
        make_edits(&patch);
    mr_bytes patched = is_sound(&patch) ? finish(&patch) : (mr_bytes){0};
    if (patched.size && is_sound(&patch))
        mr_write_patched(job, patched);
    mr_bch_close(&source);
}
