#include "archive_exercise.h"

const mr_archive_kind *kind_of_archive(mr_extent extent)
{
    uint8_t head[1024];
    size_t size = (size_t)MR_MIN(extent.size, sizeof head);
    /* At the end of the buffer, so that a sanitizer sees a read past it. */
    uint8_t *start = head + sizeof head - size;
    return mr_extent_read(extent, 0, start, size)
               ? mr_archive_kind_of(extent, (mr_bytes){start, size})
               : NULL;
}

mr_archive indexed_archive(mr_extent extent, mr_arena *arena)
{
    mr_archive archive = {kind_of_archive(extent), extent, arena};
    if (archive.kind)
        archive.kind->index(&archive);
    return archive;
}

mr_bytes bytes_of_member(const mr_archive *archive, const mr_member *member,
                         mr_archive_fault *fault)
{
    *fault = member->fault ? *member->fault : (mr_archive_fault){0};
    if (member->fault)
        return (mr_bytes){0};
    if (member->is_compressed)
        return archive->kind->expand(archive, member, archive->arena, fault);
    if (archive->kind->verify && !archive->kind->verify(archive, member, fault))
        return (mr_bytes){0};
    size_t size = (size_t)member->size;
    uint8_t *bytes = mr_resize(archive->arena, NULL, size, 1);
    return (mr_bytes){
        bytes && mr_extent_read(archive->extent, member->offset, bytes, size) ? bytes : NULL, size};
}

static bool is_unexplained(const mr_archive_fault *fault)
{
    return fault->code && (!fault->text || !strstr(fault->text, "; "));
}

static const char *exercise_member(const mr_archive *archive, const mr_member *member)
{
    if (!member->name || strlen(member->name) > MR_LONGEST_MEMBER_NAME)
        return "a member has a name within the limit";
    if (!member->fault &&
        !mr_extent_holds(archive->extent, member->offset,
                         member->is_compressed ? member->packed_size : member->size))
        return "a sound member lies within its archive";
    if (archive->kind->hash)
        archive->kind->hash(archive, member->name);
    mr_archive_fault fault;
    mr_bytes found = bytes_of_member(archive, member, &fault);
    bool is_right = found.bytes ? found.size == member->size && !fault.code
                                : fault.code || mr_arena_state(archive->arena) != MR_MEMORY_FINE;
    mr_release_bytes(archive->arena, found);
    return is_right && !is_unexplained(&fault)
               ? NULL
               : "a member is read whole, or has a fault with advice";
}

const char *exercise_archive(mr_bytes file)
{
    mr_arena *arena = mr_arena_new(64 << 20);
    if (!arena)
        return NULL;
    mr_archive archive = indexed_archive(mr_extent_of(file), arena);
    const char *broken = NULL;
    if (is_unexplained(&archive.fault) || (archive.fault.code && archive.member_count))
        broken = "a refused archive has advice, and no members";
    for (int at = 0; at < archive.member_count && !broken; at++)
        broken = exercise_member(&archive, &archive.members[at]);
    mr_arena_free(arena);
    return broken;
}
