/* Writing an archive's members into a folder, one whole file at a time. */
#include "formats/contents/contents.h"

#include "base/text.h"
#include "io/output.h"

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

static void extract(marrow_context *context, const marrow_archive *archive, const mr_listed *member,
                    const char *folder)
{
    const marrow_member *shown = &member->shown;
    const char *slash = *folder && !mr_ends_with(folder, "/") ? "/" : "";
    const char *start = !*folder && mr_same(shown->name, "-") ? "./" : folder;
    char *path = mr_format(archive->arena, "%s%s%s", start, slash, shown->name);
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

marrow_status marrow_archive_extract(marrow_context *context, const char *path, const char *folder)
{
    mr_begin(context);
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
