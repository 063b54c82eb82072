#include "model/texture_uses.h"

#include "model/pbr.h"

static void note(uint8_t *uses, const mr_reference *texture, uint8_t user)
{
    if (texture->index != MR_NONE)
        uses[texture->index] |= user;
}

uint8_t *mr_find_texture_uses(mr_arena *arena, const marrow_model *model)
{
    uint8_t *uses = MR_NEW(arena, uint8_t, model->texture_count);
    for (int at = 0; uses && at < model->material_count; at++) {
        const mr_material *material = &model->materials[at];
        for (int unit = 0; unit < material->mapper_count; unit++)
            note(uses, &material->mappers[unit].texture, MR_USED_BY_CONSOLE);
        for (mr_map_role role = 0; material->pbr && role < MR_MAP_ROLES; role++)
            if (material->pbr->maps[role].present)
                note(uses, &material->pbr->maps[role].mapper.texture, MR_USED_BY_PBR);
    }
    for (int at = 0; uses && at < model->clip_count; at++) {
        const mr_clip *clip = &model->clips[at];
        for (int channel = 0; channel < clip->channel_count; channel++)
            for (int swap = 0; swap < clip->channels[channel].texture_count; swap++)
                note(uses, &clip->channels[channel].textures[swap], MR_USED_BY_CONSOLE);
    }
    return uses;
}
