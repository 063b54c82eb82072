/* Writing an archive's members into a folder, one whole file at a time. */
#include "formats/contents/contents.h"

#include "base/path.h"
#include "base/text.h"
#include "io/output.h"
#include "io/store.h"
#include "io/wrappers.h"

/* A link that is already in the folder could lead anywhere, and a pipe could hang. */
static bool stays_in_folder(marrow_context *context, char *path, size_t folder_length)
{
    if (context->callbacks.write)
        return true;
    os_kind kind = OS_FOLDER;
    for (char *end = path + folder_length; kind == OS_FOLDER && *end;) {
        end += 1 + strcspn(end + 1, "/");
        const char after = *end;
        *end = '\0';
        kind = os_look_at_name(path).kind;
        const bool is_in_the_way = kind != OS_NOTHING && kind != (after ? OS_FOLDER : OS_FILE);
        if (is_in_the_way)
            mr_fail(context, MARROW_BAD_PATH, (mr_place){path}, "cannot-write",
                    "this is %s, where the archive has a %s; extract into an empty folder",
                    kind == OS_LINK     ? "a link"
                    : kind == OS_FILE   ? "a file"
                    : kind == OS_FOLDER ? "a folder"
                                        : "a device",
                    after ? "folder" : "file");
        *end = after;
        if (is_in_the_way)
            return false;
    }
    return true;
}

static bool copy_bytes(const mr_input *input, FILE *stream)
{
    unsigned char block[1 << 15];
    for (uint64_t done = 0; done < input->size && !ferror(stream); done += sizeof block) {
        const size_t size = (size_t)MR_MIN(input->size - done, sizeof block);
        if (!mr_extent_read(input->content, done, block, size)) {
            mr_fail(input->context, MARROW_BAD_PATH, (mr_place){input->path}, "cannot-read",
                    "cannot read it to its end; check the disk, and that the file is not changing");
            return false;
        }
        fwrite(block, 1, size, stream);
    }
    return true;
}

static void write_member(const mr_input *input, const char *path)
{
    marrow_context *context = input->context;
    mr_output output;
    if (!mr_output_open(&output, context, path))
        return;
    /* Nobody has named this file, so it takes no other's place, unless that has the same bytes. */
    output.is_side_file = output.needs_free_name = !context->may_replace_inputs;
    if (!copy_bytes(input, output.stream))
        mr_output_abandon(&output);
    else if (mr_commit_together(&(mr_output *){&output}, 1) == MR_COMMIT_OVERTAKEN)
        mr_fail(context, MARROW_BAD_PATH, (mr_place){path}, "would-replace-file",
                "a file with other content is here already; extract into an empty folder, or allow "
                "replacing");
}

/* NULL if memory is short. */
static char *path_in(mr_arena *arena, const char *folder, const char *name)
{
    const char *slash = *folder && !mr_ends_with(folder, "/") ? "/" : "";
    return mr_format(arena, "%s%s%s", !*folder && mr_same(name, "-") ? "./" : folder, slash, name);
}

static void extract(marrow_context *context, const marrow_archive *archive, const mr_listed *member,
                    const char *folder)
{
    const marrow_member *shown = &member->shown;
    char *path = path_in(archive->arena, folder, shown->name);
    const mr_seat seat = {archive->mount, archive->mount->tree.entries[member->entry].member};
    mr_input input;
    mr_report_member_fault(context, member);
    if (path && !shown->fault &&
        stays_in_folder(context, path, strlen(path) - strlen(shown->name)) &&
        mr_input_open_member(&input, context, shown->path, seat)) {
        if (member->is_renamed)
            mr_warn(context, (mr_place){shown->path}, "renamed-member",
                    "the archive calls this \"%.300s\", which is unsafe or taken; use the name "
                    "that it has here",
                    shown->stored_name);
        write_member(&input, path);
        mr_input_close(&input);
    }
    mr_release(archive->arena, path);
}

/* A packed file that is no archive has one thing to give, which goes without the wrapper's
 * extension. False, with nothing reported, for any other file. */
static bool extract_content(marrow_context *context, const char *path, const char *folder)
{
    mr_input input;
    if (marrow_archive_kind(context, path) || mr_lies_in_archive(context, path) ||
        mr_same(path, MR_STANDARD_STREAM) || mr_store_of(context)->look(context, path) != OS_FILE)
        return false;
    if (!mr_input_open_any(&input, context, path))
        return true;
    const bool is_packed = mr_unwrap(&input) && input.packing;
    if (is_packed) {
        mr_arena *arena = input.own_arena;
        const char *name = mr_is_packed_extension(mr_path_extension(path))
                               ? mr_path_stem(arena, path)
                               : mr_path_name(path);
        char *output = name ? path_in(arena, folder, name) : NULL;
        if (output && stays_in_folder(context, output, strlen(output) - strlen(name)))
            write_member(&input, output);
        mr_finish(context, arena, path);
    }
    mr_input_close(&input);
    return is_packed || context->status != MARROW_OK;
}

marrow_status marrow_archive_extract(marrow_context *context, const char *path, const char *folder)
{
    mr_begin(context);
    if (extract_content(context, path, folder))
        return context->status;
    marrow_archive *archive = mr_open_archive(context, path, MR_WALK_NAMES);
    if (!archive)
        return mr_finish(context, context->arena, path);
    for (int at = 0; at < archive->member_count; at++)
        extract(context, archive, &archive->members[at], folder);
    if (archive->top == MR_TOP_ENTRY)
        mr_note_left_out(context, path, archive->mount->archive.left_out);
    if (!archive->member_count)
        mr_warn(
            context, (mr_place){path}, "empty-archive",
            "the archive has no members, so nothing is written; check that it is the right file");
    mr_finish(context, archive->arena, path);
    marrow_archive_free(archive);
    return context->status;
}
