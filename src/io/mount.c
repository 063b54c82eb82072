/* Opening an archive, and opening its members. */
#include "io/mount.h"

#include "base/path.h"
#include "base/text.h"
#include "io/encodings.h"
#include "io/mount_cache.h"
#include "io/standard_input.h"
#include "io/wrappers.h"
#include "os/outer_file.h"

enum { BYTES_FOR_AN_ENTRY = 256 };

static const mr_archive_kind *kind_of(const mr_input *input)
{
    const bool is_stream = input->handle != OS_NO_FILE && input->facts.kind != OS_FILE;
    return is_stream ? NULL : mr_archive_kind_of(mr_extent_of_input(input), mr_head_of(input));
}

static mr_mount_terms terms_for(const mr_input *input)
{
    const mr_extent bytes = input->content;
    if (input->seat.mount)
        return (mr_mount_terms){mr_key_of_member(input->seat), .may_stay = true};
    if (input->facts.kind == OS_FILE)
        return (mr_mount_terms){mr_key_of_file(input->facts),
                                .may_stay = os_is_settled(input->facts)};
    if (input->context->callbacks.read && input->own_arena)
        return (mr_mount_terms){{.place = {mr_digest(0, input->path, strlen(input->path)),
                                           mr_digest(0, bytes.bytes, (size_t)bytes.size)},
                                 bytes.size},
                                input->path,
                                .may_stay = true};
    /* A pipe or the caller's memory goes by where its bytes lie. Of those, only standard input is
     * known to last. */
    return (mr_mount_terms){
        {.place = {input->identity.number, (uintptr_t)bytes.bytes}, bytes.size, MR_NONE},
        .may_stay = input->facts.kind == OS_DEVICE && !input->own_arena};
}

static void index_members(mr_mount *mount)
{
    _Static_assert(MR_DEEPEST_MOUNT == 16 && MR_MOST_MEMBERS == 1048576, "the texts state them");
    mr_archive *archive = &mount->archive;
    if (mount->depth > MR_DEEPEST_MOUNT)
        archive->fault = (mr_archive_fault){
            "archive-limit", "archives lie within each other deeper than the limit of 16; extract "
                             "an outer one first"};
    else
        archive->kind->index(archive);
    if (!archive->fault.code && !mr_plant_tree(&mount->tree, archive))
        archive->fault = (mr_archive_fault){
            "archive-limit",
            "the archive has more than the limit of 1,048,576 folders; split it with another tool"};
}

/* NULL after a failure, which it reports. */
static mr_mount *make_mount(mr_input *input, mr_mount draft, mr_mount_terms terms)
{
    mr_arena *arena = mr_arena_new(input->context->memory_limit);
    mr_mount *mount = arena ? mr_new_mount(arena) : NULL;
    terms.weight = input->own_arena ? input->size : 0;
    if (mount) {
        *mount = draft;
        mount->archive.arena = arena;
        terms.path = terms.path ? mr_copy_string(arena, terms.path) : NULL;
        if (*input->context->encoding)
            mount->archive.encoding =
                mr_copy_string(arena, mr_converter_name(input->context->encoding));
        mount->archive.extent = mr_extent_of_input(input);
        if (mr_input_hand_over(input, arena))
            index_members(mount);
    }
    if (!mount || mr_arena_state(arena) != MR_MEMORY_FINE) {
        mr_finish(input->context, arena, input->path);
        mr_arena_free(arena);
        return NULL;
    }
    terms.weight += (uint64_t)mount->tree.entry_count * BYTES_FOR_AN_ENTRY;
    mr_keep_mount(input->context, mount, terms);
    return mount;
}

static bool unwrap_and_mount(mr_input *input, mr_mount draft, mr_mount_terms terms,
                             mr_mount **mount)
{
    if (!draft.archive.kind) {
        if (!mr_input_is_within_limit(input) || !mr_unwrap(input))
            return false;
        draft.archive.kind = kind_of(input);
    }
    return !draft.archive.kind || (*mount = make_mount(input, draft, terms));
}

bool mr_mount_input(mr_input *input, mr_mount **mount)
{
    *mount = NULL;
    const bool may_be_stream =
        input->facts.kind == OS_DEVICE || mr_same(input->path, MR_STANDARD_STREAM);
    if (may_be_stream && !mr_settle_stream(input))
        return false;
    const mr_archive_kind *kind = kind_of(input);
    const mr_wrapper *wrapper =
        kind ? NULL : mr_wrapper_of(mr_head_of(input), input->size, input->path);
    if (!kind && !wrapper)
        return mr_input_is_within_limit(input) && mr_unwrap(input);
    const mr_mount draft = {{kind},
                            .outer = input->seat,
                            input->seat.mount ? input->seat.mount->depth + 1 : 1,
                            input->facts,
                            input->identity,
                            input->size,
                            wrapper ? wrapper->name : NULL};
    const mr_mount_terms terms = terms_for(input);
    mr_claim_to_mount claim = {terms.key};
    if (!mr_begin_claim(input->context, &claim, mount))
        return mr_finish(input->context, NULL, input->path) == MARROW_OK;
    if (*mount)
        return true;
    const bool is_fine = unwrap_and_mount(input, draft, terms, mount);
    mr_end_claim(input->context, &claim);
    return is_fine;
}

static bool report_fault(marrow_context *context, const char *path, const mr_archive_fault *fault)
{
    mr_error(context, (mr_place){path, .offset = fault->offset}, fault->code, "%s", fault->text);
    return false;
}

bool mr_check_mount(marrow_context *context, const mr_mount *mount, const char *path)
{
    return !mount->archive.fault.code || report_fault(context, path, &mount->archive.fault);
}

static bool expand(mr_input *input, const mr_archive *archive, const mr_member *member)
{
    mr_archive_fault fault = {0};
    mr_arena *arena = input->own_arena = mr_arena_new(input->context->memory_limit);
    const mr_bytes content =
        arena ? archive->kind->expand(archive, member, arena, &fault) : (mr_bytes){0};
    input->content = mr_extent_of(content);
    if (content.bytes)
        return true;
    if (arena && mr_arena_state(arena) == MR_MEMORY_FINE && fault.code)
        return report_fault(input->context, input->path, &fault);
    mr_finish(input->context, arena && mr_arena_state(arena) != MR_MEMORY_FINE ? arena : NULL,
              input->path);
    return false;
}

static bool find_content(mr_input *input)
{
    const mr_archive *archive = &input->seat.mount->archive;
    const mr_member *member = &archive->members[input->seat.member];
    mr_archive_fault fault = {0};
    if (member->fault)
        return report_fault(input->context, input->path, member->fault);
    if (member->is_compressed)
        return expand(input, archive, member);
    input->content = mr_extent_within(archive->extent, member->offset, member->size);
    return !archive->kind->verify || archive->kind->verify(archive, member, &fault) ||
           report_fault(input->context, input->path, &fault);
}

bool mr_input_open_member(mr_input *input, marrow_context *context, const char *path, mr_seat seat)
{
    os_identity identity = seat.mount->identity;
    identity.number = mr_digest(~identity.number, &seat.member, sizeof seat.member);
    *input =
        (mr_input){context, path, .handle = OS_NO_FILE, seat.mount->facts, identity, .seat = seat};
    mr_hold(seat.mount);
    input->failed = !find_content(input);
    return mr_input_start(input);
}
