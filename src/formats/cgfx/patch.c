/* Changes some things in a CGFX and keeps its other bytes, understood or not. */
#include "formats/cgfx/cgfx.h"
#include "formats/cgfx/patcher.h"

static mr_bytes draft_of(const mr_patcher *patch)
{
    return (mr_bytes){patch->out.bytes, patch->out.size};
}

static bool is_sound(const mr_patcher *patch)
{
    return mr_is_sound(patch->data.reader) && mr_export_is_sound(patch->job);
}

static mr_census census_of(mr_patcher *patch, mr_bytes file)
{
    mr_census found = mr_take_census(patch->out.arena, file);
    if (!found.work_left)
        mr_record_fault(patch->data, 0, "cgfx-range", "has more pointers than any real file has");
    return found;
}

static void patch_submodel(mr_patcher *patch, mr_records models, int index)
{
    const marrow_model *model = patch->out.model;
    const mr_submodel *submodel = &model->submodels[index];
    mr_record old = mr_record_at(models, index);
    size_t at = mr_edit_of(&model->origin, MR_EDITED_GEOMETRY, index)
                    ? mr_patch_geometry(patch, mr_element_at(models, index).at, old, index)
                    : old.at;
    mr_patch_materials(patch, at + MR_MODEL_MATERIALS,
                       mr_dictionary(old, MR_MODEL_MATERIALS, "material"), submodel->materials,
                       mr_u32(old, MR_NODE_ANIMATION_GROUPS));
    mr_patch_groups(patch, at, old, index);
}

static void set_billboards(mr_patcher *patch)
{
    const marrow_model *model = patch->out.model;
    for (const mr_bone *at = model->bones; at < model->bones + model->bone_count; at++)
        if (at->extras.location.offset)
            mr_set_word(&patch->out, at->extras.location.offset + MR_BONE_BILLBOARD, at->billboard);
}

static void make_edits(mr_patcher *patch)
{
    const marrow_model *model = patch->out.model;
    mr_patch_clips(patch);
    mr_patch_materials(patch, mr_slot_field(MR_SLOT_MATERIALS),
                       mr_cgfx_contents(patch->data, MR_SLOT_MATERIALS),
                       (mr_range){0, mr_count_free_materials(model)}, false);
    mr_records models = mr_cgfx_contents(patch->data, MR_SLOT_MODELS);
    for (int at = 0; at < MR_MIN(models.count, model->submodel_count) && is_sound(patch); at++)
        patch_submodel(patch, models, at);
    mr_patch_textures_and_tables(patch);
    set_billboards(patch);
}

/* A file has each distinct string once. */
static void place_strings(mr_patcher *patch)
{
    mr_map places = {0};
    const uint16_t *marks = patch->before.marks;
    for (size_t at = 0; at < patch->before.file.size; at++)
        if (marks[at] & MR_MARK_TEXT && !(marks[at] & MR_MARK_JOINED))
            mr_map_put_name(patch->out.arena, &places, (const char *)patch->before.file.bytes + at,
                            (int)at);
    mr_place_strings_among(&patch->out, &places);
}

/* Appends a copy of the field's dictionary, if it has one. */
static bool move_dictionary(mr_patcher *patch, size_t field)
{
    mr_cgfx_writer *out = &patch->out;
    size_t from = mr_target_in(draft_of(patch), field + MR_COUNTED_POINTER);
    size_t size = mr_size_of_dictionary_in(draft_of(patch), from);
    if (!size)
        return false;
    size_t to = mr_new_child(out, field + MR_COUNTED_POINTER, size);
    mr_set_bytes(out, to, out->bytes + from, size);
    for (size_t node = MR_DICT_ROOT; node < size; node += MR_DICT_NODE_SIZE)
        for (size_t at = node + MR_DICT_NODE_KEY; at < node + MR_DICT_NODE_SIZE; at += 4)
            if (mr_target_in(draft_of(patch), from + at))
                mr_set_pointer(out, to + at, mr_target_in(draft_of(patch), from + at));
    return true;
}

/* They go straight after the table of contents. Programs tell a table of fifteen slots by that. */
static void gather_dictionaries(mr_patcher *patch)
{
    size_t contents_end = patch->before.contents_end;
    int count = 0;
    for (size_t field = MR_FIRST_SLOT; field < contents_end; field += MR_COUNTED_SIZE)
        count += move_dictionary(patch, field);
    for (; contents_end == MR_FIFTEEN_SLOTS_END && count < MR_LEADING_DICTIONARIES; count++)
        mr_new_empty_dictionary(&patch->out);
}

static void place_blobs(mr_patcher *patch)
{
    mr_cgfx_writer *out = &patch->out;
    if (out->blob_count && !patch->before.images) {
        mr_new_block(out, -(out->size + MR_BLOCK_CONTENT) % MR_IMAG_ALIGNMENT);
        size_t images = mr_new_block(out, MR_BLOCK_CONTENT);
        mr_set_bytes(out, images, MR_MAGIC_IMAG, 4);
        mr_set_word(out, MR_FILE_BLOCK_COUNT, 2);
        mr_set_word(out, MR_DATA_BLOCK + MR_BLOCK_LENGTH, (uint32_t)(images - MR_DATA_BLOCK));
    }
    mr_place_blobs(out);
}

/* Whether nothing was added or cut off, so that every byte can stay in its place. */
static bool has_same_layout(const mr_patcher *patch)
{
    const mr_census *before = &patch->before;
    if (patch->out.size != before->file.size || patch->out.blob_count || patch->out.string_count)
        return false;
    for (size_t at = 0; at < before->file.size; at++)
        if (before->marks[at] & MR_MARK_POINTER &&
            mr_word_in(before->file, at) != mr_word_in(draft_of(patch), at))
            return false;
    return true;
}

static mr_bytes finish(mr_patcher *patch)
{
    mr_cgfx_writer *out = &patch->out;
    if (has_same_layout(patch))
        return draft_of(patch);
    /* What is missing is of a kind that we do not read, and new bytes would take its place. */
    uint32_t length = mr_word_in(patch->before.file, MR_FILE_LENGTH);
    if (length > patch->before.file.size)
        mr_record_fault((mr_record){patch->data.reader, 0, "header"}, MR_FILE_LENGTH, "cgfx-range",
                        "counts %u bytes, but the file ends after %zu", length,
                        patch->before.file.size);
    place_strings(patch);
    mr_appended appended = {mr_new_block(out, 0)};
    gather_dictionaries(patch);
    appended.blobs = out->size;
    place_blobs(patch);
    mr_census after = census_of(patch, draft_of(patch));
    if (after.contents_end != patch->before.contents_end)
        mr_record_fault(patch->data, 0, "cgfx-structure", "has structures that overlap");
    return is_sound(patch) ? mr_repack_cgfx(out->arena, &patch->before, &after, appended)
                           : (mr_bytes){0};
}

void mr_cgfx_patch(mr_export *job)
{
    marrow_model *model = job->model;
    mr_bytes file = model->origin.bytes;
    mr_binary reader = {&mr_cgfx_dialect, job->context, model, model->path, file, UINT64_MAX};
    mr_record header = {&reader, 0, "header"};
    mr_patcher patch = {job, {job->arena, model}, mr_record_within(header, MR_DATA_BLOCK, "file")};
    patch.before = census_of(&patch, file);
    patch.animated = MR_NEW(job->arena, mr_map, model->submodel_count + 1);
    mr_record_bytes(header, 0, patch.before.contents_end);
    mr_set_bytes(&patch.out, mr_new_block(&patch.out, file.size), file.bytes, file.size);
    if (is_sound(&patch)) {
        mr_mark_fillers(&patch.before);
        make_edits(&patch);
    }
    mr_report_limits(job, &patch.out);
    mr_bytes patched = is_sound(&patch) ? finish(&patch) : (mr_bytes){0};
    if (patched.bytes && is_sound(&patch))
        mr_write_patched(job, patched);
}
