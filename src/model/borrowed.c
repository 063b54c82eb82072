#include "model/borrowed.h"

#include "model/staging.h"

/* For each item, the index that it now has, or MR_NONE. */
typedef struct {
    int *textures, *table_sets, *clips;
} places;

#define CLOSE_UP(items, count, kind, moved_to)                                                     \
    do {                                                                                           \
        int kept = 0;                                                                              \
        for (int at = 0; at < (count); at++) {                                                     \
            const bool stays = !(items)[at].lender || mr_edit_of(&clone->origin, kind, at);        \
            (moved_to)[at] = stays ? kept : MR_NONE;                                               \
            if (stays)                                                                             \
                (items)[kept++] = (items)[at];                                                     \
        }                                                                                          \
        (count) = kept;                                                                            \
    } while (0)

static void follow(int *index, const int *moved_to)
{
    if (*index != MR_NONE)
        *index = moved_to[*index];
}

static void relink_lookups(mr_lookup *lookups, int count, const places *moved)
{
    for (mr_lookup *lookup = lookups; lookup < lookups + count; lookup++) {
        follow(&lookup->set.index, moved->table_sets);
        if (lookup->set.index == MR_NONE)
            lookup->table = MR_NONE;
    }
}

static void relink_material(mr_material *material, const places *moved)
{
    for (int unit = 0; unit < material->mapper_count; unit++)
        follow(&material->mappers[unit].texture.index, moved->textures);
    relink_lookups(material->lighting.lookups, MR_LOOKUP_COUNT, moved);
}

/* A clone shares its channels with the original, so they are copied. */
static void relink_clip(mr_arena *arena, mr_clip *clip, const places *moved)
{
    mr_clip_channel *channels =
        mr_copy(arena, clip->channels, (size_t)clip->channel_count, sizeof *channels);
    for (int at = 0; channels && at < clip->channel_count; at++) {
        mr_clip_channel *channel = &channels[at];
        if (channel->texture_count)
            channel->textures = mr_copy(arena, channel->textures, (size_t)channel->texture_count,
                                        sizeof *channel->textures);
        for (int swap = 0; channel->textures && swap < channel->texture_count; swap++)
            follow(&channel->textures[swap].index, moved->textures);
    }
    clip->channels = channels;
}

bool mr_leave_out_borrowed(marrow_model *clone)
{
    mr_arena *arena = clone->arena;
    const places moved = {MR_NEW(arena, int, clone->texture_count),
                          MR_NEW(arena, int, clone->table_set_count),
                          MR_NEW(arena, int, clone->clip_count)};
    if (!moved.textures || !moved.table_sets || !moved.clips)
        return false;
    CLOSE_UP(clone->textures, clone->texture_count, MR_EDITED_TEXTURE, moved.textures);
    CLOSE_UP(clone->table_sets, clone->table_set_count, MR_EDITED_TABLE_SET, moved.table_sets);
    CLOSE_UP(clone->clips, clone->clip_count, MR_EDITED_CLIP, moved.clips);
    for (int at = 0; at < clone->material_count; at++)
        relink_material(&clone->materials[at], &moved);
    for (int at = 0; at < clone->light_count; at++)
        relink_lookups(clone->lights[at].lookups, MR_LIGHT_LOOKUPS, &moved);
    for (int at = 0; at < clone->clip_count; at++)
        relink_clip(arena, &clone->clips[at], &moved);
    for (int at = 0; at < clone->origin.edit_count; at++) {
        mr_model_edit *edit = &clone->origin.edits[at];
        if (edit->kind == MR_EDITED_TEXTURE)
            follow(&edit->item, moved.textures);
        else if (edit->kind == MR_EDITED_TABLE_SET)
            follow(&edit->item, moved.table_sets);
        else if (edit->kind == MR_EDITED_CLIP)
            follow(&edit->item, moved.clips);
    }
    return mr_arena_state(arena) == MR_MEMORY_FINE;
}
