/* Replacing one member of an archive, as parsers other than the library's see it. */
#include "archive_builders.h"
#include "io/rewriting/replace.h"
#include "plain_readers.h"

static const archive_form forms[] = {
    AS_SARC, AS_BIG_ENDIAN_SARC,  AS_NAMELESS_SARC, AS_NARC,   AS_NAMELESS_NARC, AS_DARC,
    AS_PACK, AS_DARC_WITHOUT_DOT, AS_GARC_2,        AS_GARC_4, AS_GARC_6};

static mr_bytes filler(size_t size)
{
    return (mr_bytes){memset(zeroed(size + 1, 1), 'x', size), size};
}

static mr_bytes sample(archive_form form)
{
    const given_member members[] = {{"a", repeated("a", 301), 301},
                                    {"d/empty", "", 0},
                                    {"d/b", repeated("b", 600), 600},
                                    {"e", "the end", 7}};
    return built_archive(form, members, MR_COUNT(members));
}

static mr_archive indexed(mr_bytes file)
{
    mr_archive archive = {mr_archive_kind_of(mr_extent_of(file), file), mr_extent_of(file),
                          context->arena};
    if (archive.kind)
        archive.kind->index(&archive);
    return archive;
}

static mr_replaced try_replacing(const mr_archive *archive, int member, mr_bytes content)
{
    const mr_splice splice = mr_splice_of(context->arena, mr_extent_of(content));
    return mr_replace_member(archive, member, &splice, false);
}

static mr_bytes with_member(mr_bytes file, int member, mr_bytes content)
{
    const mr_archive archive = indexed(file);
    const mr_replaced result = try_replacing(&archive, member, content);
    ck_assert_msg(!result.fault.code, "%s", result.fault.text);
    return mr_join_splice(&result.file);
}

/* In a pack, a member's size includes its padding. */
static mr_bytes check_replacing(mr_bytes file, int member, size_t size)
{
    const mr_bytes content = filler(size), after = with_member(file, member, content),
                   found = sole_change(file, after, member);
    const bool is_pack = plain_parse(file).is_pack;
    ck_assert(found.size >= size && found.size - size < (is_pack ? 0x80U : 1U));
    ck_assert(mr_same_bytes(found.bytes, content.bytes, size));
    for (size_t at = size; at < found.size; at++)
        ck_assert(found.bytes[at] == 0);
    return after;
}

static void check_every_member(mr_bytes file)
{
    const plain_archive archive = plain_parse(file);
    for (int at = 0; at < archive.count; at++) {
        const size_t size = archive.members[at].size;
        check_replacing(check_replacing(file, at, size + 0x2345), at, size / 3 + 1);
        check_replacing(file, at, size + 1);
        ck_assert(check_replacing(file, at, size / 2).size <= file.size || size == 0);
        if (size)
            assert_same_bytes(with_member(file, at, plain_content(&archive, at)), file);
    }
}

TEST_EACH(every_member_is_replaced_by_a_larger_and_a_smaller_one, MR_COUNT(forms))
{
    check_every_member(sample(forms[_i]));
}

SHARED_TEST_EACH(every_member_of_other_tools_archives_is_replaced, 8)
{
    static const struct {
        const char *name;
        bool is_packed, takes_pack;
    } files[] = {{"named.szs", true},
                 {"hashed.szs", true},
                 {"narc.szs", true},
                 {"darc.arc.lz", true},
                 {"v4.garc"},
                 {"v6.garc"},
                 {"v4.garc", false, true},
                 {"v6.garc", false, true}};
    mr_bytes file = bytes_of(shared_path(text_of("archives/%s", files[_i].name)));
    file = files[_i].is_packed ? plain_unpack(file).content : file;
    if (!files[_i].takes_pack) {
        check_every_member(file);
        return;
    }
    const plain_archive garc = plain_parse(file);
    int packs = 0;
    for (int at = 0; at < garc.count; at++) {
        mr_bytes member = plain_content(&garc, at);
        member =
            member.size > 1000 && member.bytes[0] == 0x11 ? plain_unpack(member).content : member;
        if (mr_bytes_start_with(member, "PC") || mr_bytes_start_with(member, "GR")) {
            check_every_member(member);
            packs++;
        }
    }
    ck_assert_int_gt(packs, 0);
}

/* A nameless SARC with its data at 0x80, and three members at these starts and ends from there. */
static uint8_t *sarc_with(const uint32_t ranges[6], size_t size)
{
    uint8_t *file = zeroed(size, 1);
    const uint32_t head[] = {0x43524153, 0xFEFF0014, (uint32_t)size, 0x80,
                             0x100,      0x54414653, 0x0003000C,     0x65};
    memcpy(file, head, sizeof head);
    for (size_t at = 0; at < 3; at++) {
        memcpy(file + 0x20 + 16 * at,
               (uint32_t[]){(uint32_t)at, 0, ranges[2 * at], ranges[2 * at + 1]}, 16);
        memset(file + 0x80 + ranges[2 * at], 'a' + (int)at, ranges[2 * at + 1] - ranges[2 * at]);
    }
    memcpy(file + 0x50, (uint32_t[]){0x544E4653, 8}, 8);
    return file;
}

/* The later members lie at 0x180 and 0x400, so they move by multiples of 0x400. */
TEST_EACH(what_follows_moves_by_its_greatest_alignment, 4)
{
    static const size_t sizes[][2] = {{1, 0}, {0x100, 0}, {0x101, 0x400}, {0x501, 0x800}};
    const mr_bytes file = {sarc_with((uint32_t[]){0, 0x20, 0x100, 0x110, 0x380, 0x390}, 0x410),
                           0x410},
                   after = check_replacing(file, 0, sizes[_i][0]);
    ck_assert_uint_eq(after.size, 0x410 + sizes[_i][1]);
    ck_assert_uint_eq(plain_parse(after).members[1].offset, 0x180 + sizes[_i][1]);
    /* Whatever they have moved by, they come back as far as their alignment then allows. */
    ck_assert_uint_eq(check_replacing(after, 0, 1).size, _i == 2 ? 0x810 : 0x410);
}

TEST(a_member_that_shares_its_bytes_goes_to_the_end)
{
    const mr_bytes file = {sarc_with((uint32_t[]){0, 0x20, 0x10, 0x30, 0x30, 0x35}, 0xB5), 0xB5};
    for (int member = 0; member < 2; member++)
        ck_assert_uint_eq(plain_parse(check_replacing(file, member, 0x20)).members[member].offset,
                          0x100);
}

TEST(bytes_that_belong_to_no_member_are_kept)
{
    uint8_t *bytes = sarc_with((uint32_t[]){0, 0x20, 0x80, 0x90, 0x90, 0xA0}, 0x130);
    memcpy(bytes + 0xB0, "between", 8);
    memcpy(bytes + 0x128, "trailer", 8);
    memcpy(bytes + 8, &(uint32_t){0x120}, 4);
    const mr_bytes after = check_replacing((mr_bytes){bytes, 0x130}, 0, 0x70);
    ck_assert_mem_eq(after.bytes + 0x1B0, "between", 8);
    ck_assert_mem_eq(after.bytes + after.size - 8, "trailer", 8);
}

TEST(a_garcs_parts_stay_tight_and_its_spare_room_stays)
{
    const mr_bytes file = built_archive(
        AS_GARC_4, (given_member[]){{"a", "12345", 5}, {"b", "1", 1}, {"c", "1", 1}}, 3);
    const plain_archive after = plain_parse(check_replacing(file, 0, 9));
    ck_assert_uint_eq(after.members[1].offset - after.members[0].offset, 12);
    uint8_t *roomy = memcpy(zeroed(file.size, 1), file.bytes, file.size);
    roomy[0x18] = 100;
    ck_assert_uint_eq(with_member((mr_bytes){roomy, file.size}, 0, filler(9)).bytes[0x18], 100);
    ck_assert_uint_eq(with_member((mr_bytes){roomy, file.size}, 0, filler(101)).bytes[0x18], 101);
}

/* No piece is read until the archive is written, so the content need not exist. */
TEST_EACH(an_archive_past_4_gib_is_refused, MR_COUNT(forms))
{
    const mr_archive archive = indexed(sample(forms[_i]));
    mr_splice content = {context->arena};
    mr_pad_splice(&content, UINT32_MAX - 0x10000, 0);
    ck_assert_ptr_null(mr_replace_member(&archive, 0, &content, false).fault.code);
    mr_pad_splice(&content, UINT32_MAX - 8, 0);
    ck_assert_str_eq(mr_replace_member(&archive, 0, &content, false).fault.code, "archive-limit");
}

/* Whatever is not refused still has every other member, by the reader that was given it. */
static void replace_in_damaged(mr_bytes file)
{
    const mr_archive archive = indexed(file);
    for (int at = 0; !archive.fault.code && at < archive.member_count; at++) {
        const mr_replaced result = try_replacing(&archive, at, filler(700));
        if (result.fault.code)
            continue;
        const mr_bytes after = mr_join_splice(&result.file);
        const mr_archive again = indexed(after);
        bool is_kept = again.member_count == archive.member_count;
        for (int other = 0; is_kept && other < archive.member_count; other++) {
            const mr_member *old = &archive.members[other], *now = &again.members[other];
            is_kept =
                !now->fault &&
                (other == at ? now->size >= 700 && after.bytes[now->offset + 699] == 'x'
                             : now->size == old->size &&
                                   mr_same_bytes(after.bytes + now->offset,
                                                 file.bytes + old->offset, (size_t)old->size));
        }
        if (!is_kept)
            ck_abort_msg("replacing member %d of %zu bytes has changed another", at, file.size);
    }
}

TEST_EACH(a_cut_or_damaged_archive_is_refused_or_keeps_its_members, MR_COUNT(forms))
{
    const mr_bytes file = built_archive(
        forms[_i], (given_member[]){{"a", "12345", 5}, {"b", "", 0}, {"c", "6789", 4}}, 3);
    for (size_t size = 0; size < file.size; size++)
        replace_in_damaged((mr_bytes){memcpy(zeroed(size + !size, 1), file.bytes, size), size});
    uint8_t *bytes = memcpy(zeroed(file.size, 1), file.bytes, file.size);
    for (size_t at = 0; at < plain_parse(file).fixed.size; at++) {
        for (int bit = 0; bit < 8; bit += 2) {
            bytes[at] ^= (uint8_t)(1 << bit);
            replace_in_damaged((mr_bytes){bytes, file.size});
            bytes[at] = file.bytes[at];
        }
    }
}
