#include "io/rewriting/splice.h"

#include "base/sizes.h"

enum { BLOCK = 32 << 10 };

static void add(mr_splice *splice, mr_splice_piece piece)
{
    if (piece.from.size && MR_APPEND(splice->arena, splice->pieces, splice->piece_count)) {
        splice->pieces[splice->piece_count - 1] = piece;
        splice->size += piece.from.size;
    }
}

mr_splice mr_splice_of(mr_arena *arena, mr_extent whole)
{
    mr_splice splice = {arena};
    mr_splice_extent(&splice, whole);
    return splice;
}

void mr_splice_extent(mr_splice *splice, mr_extent from)
{
    add(splice, (mr_splice_piece){from});
}

void mr_splice_other(mr_splice *splice, const mr_splice *other)
{
    for (int at = 0; at < other->piece_count; at++)
        add(splice, other->pieces[at]);
}

void mr_pad_splice(mr_splice *splice, uint64_t size, uint8_t padding)
{
    if (size > splice->size)
        add(splice, (mr_splice_piece){{OS_NO_FILE, .size = size - splice->size}, true, padding});
}

static bool read_piece(const mr_splice_piece *piece, uint64_t offset, uint8_t *buffer, size_t size)
{
    if (piece->is_padding)
        memset(buffer, piece->padding, size);
    return piece->is_padding || mr_extent_read(piece->from, offset, buffer, size);
}

bool mr_write_splice(const mr_splice *splice, FILE *stream)
{
    uint8_t block[BLOCK];
    for (int at = 0; at < splice->piece_count; at++) {
        const mr_splice_piece *piece = &splice->pieces[at];
        for (uint64_t done = 0; done < piece->from.size && !ferror(stream); done += BLOCK) {
            size_t size = (size_t)MR_MIN(piece->from.size - done, BLOCK);
            if (!read_piece(piece, done, block, size))
                return false;
            fwrite(block, 1, size, stream);
        }
    }
    return true;
}

mr_bytes mr_join_splice(const mr_splice *splice)
{
    uint8_t *whole = mr_resize(splice->arena, NULL, mr_size_to_ask(splice->size + 1), 1);
    size_t size = 0;
    for (int at = 0; whole && at < splice->piece_count; at++) {
        const mr_splice_piece *piece = &splice->pieces[at];
        if (!read_piece(piece, 0, whole + size, (size_t)piece->from.size))
            return (mr_bytes){0};
        size += (size_t)piece->from.size;
    }
    return (mr_bytes){whole, size};
}
