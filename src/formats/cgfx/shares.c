/* Counts the file's own bytes, since a model has a copy of shared data for each of its users. */
#include "formats/cgfx/shares.h"

#include "formats/cgfx/census.h"
#include "model/texture.h"

enum { COUNTED = MR_FIRST_FREE_MARK };

/* Those with the mark that nothing has counted yet. */
static size_t count_bytes(mr_census *census, size_t first, uint64_t size, unsigned mark)
{
    size_t count = 0;
    const size_t end = (size_t)MR_MIN(first + MR_MIN(size, census->work_left), census->file.size);
    for (size_t at = first; at < end; at++, census->work_left--)
        if ((census->marks[at] & (mark | COUNTED)) == mark) {
            census->marks[at] |= COUNTED;
            count++;
        }
    return count;
}

static size_t count_texels(mr_census *census, size_t texture)
{
    const mr_bytes file = census->file;
    const uint32_t type = mr_word_in(file, texture + MR_OBJECT_TYPE);
    const size_t faces =
        type == MR_TYPE_CUBE_TEXTURE ? MR_CUBE_FACES : type == MR_TYPE_IMAGE_TEXTURE;
    size_t count = 0;
    for (size_t face = 0; face < faces; face++) {
        const size_t texels =
            mr_target_in(file, texture + MR_TEXTURE_IMAGES + 4 * face) + MR_IMAGE_TEXELS;
        count += count_bytes(census, mr_target_in(file, texels + MR_COUNTED_POINTER),
                             mr_word_in(file, texels), MR_MARK_BLOB);
    }
    return count;
}

mr_cgfx_shares mr_share_out_cgfx(mr_arena *arena, mr_bytes file)
{
    mr_cgfx_shares shares = {.rest = file.size};
    mr_census census = mr_take_census(arena, file);
    if (!census.marks)
        return shares;
    census.work_left = file.size + mr_most_work(file.size);
    shares.geometry = count_bytes(&census, 0, file.size, MR_MARK_GEOMETRY);
    shares.rest -= shares.geometry;
    const size_t list = mr_target_in(file, mr_slot_field(MR_SLOT_TEXTURES) + MR_COUNTED_POINTER),
                 end = list ? list + mr_size_of_dictionary_in(file, list) : 0;
    for (size_t node = list + MR_DICT_ROOT + MR_DICT_NODE_SIZE;
         node < end && MR_APPEND(arena, shares.textures, shares.texture_count);
         node += MR_DICT_NODE_SIZE) {
        const size_t key = mr_target_in(file, node + MR_DICT_NODE_KEY),
                     bytes = count_texels(&census, mr_target_in(file, node + MR_DICT_NODE_OBJECT));
        const bool is_named = key && memchr(file.bytes + key, 0, file.size - key);
        shares.textures[shares.texture_count - 1] =
            (mr_texture_share){is_named ? (const char *)file.bytes + key : "", bytes};
        shares.rest -= bytes;
    }
    mr_release(arena, census.marks);
    return shares;
}
