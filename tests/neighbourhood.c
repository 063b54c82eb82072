#include "neighbourhood.h"

given_member written(const marrow_model *model, const char *extension)
{
    given_member file = {""};
    const char *path = text_of("part%s", extension);
    ck_assert_int_eq(marrow_convert(context, pose_of(model), NULL, path), MARROW_OK);
    file.bytes = read_file(path, &file.size);
    remove(path);
    marrow_context_clear_messages(context);
    return file;
}

static void free_arena(void *arena)
{
    mr_arena_free(arena);
}

marrow_model *load_bytes(given_member file)
{
    marrow_model *model = NULL;
    ck_assert_int_eq(marrow_model_load_memory(context, file.bytes, file.size, NULL, NULL, &model),
                     MARROW_OK);
    free_later(model->arena, free_arena);
    return model;
}

given_member bare_flag(const char *extension)
{
    marrow_model *model = load_bytes(flag_member("flag.cgfx", PURE_RED));
    model->texture_count = 0;
    model->materials[0].mappers[0].texture.index = MR_NONE;
    return written(model, extension);
}

given_member cloth(uint32_t color, const char *extension)
{
    marrow_model *model = load_bytes(flag_member("flag.cgfx", color));
    *model = (marrow_model){model->arena, "cloth", .textures = model->textures, .texture_count = 1};
    return written(model, extension);
}

given_member motion(const char *name, const char *bone, const char *extension)
{
    marrow_model *model = load_bytes(flag_member("flag.cgfx", PURE_RED));
    mr_clip *clip = zeroed(1, sizeof *clip);
    *clip = (mr_clip){name, 1, .counts_frames = true, .parts = {{true, false, 60}},
                      .binds_by_name = true};
    mr_add_channel(model->arena, clip,
                   (mr_clip_target){MR_ANIMATES_TRANSLATION, MR_NONE, .name = bone},
                   mr_constant_curve(model->arena, 2));
    *model = (marrow_model){model->arena, "motion", .clips = clip, .clip_count = 1};
    return written(model, extension);
}

given_member named(const char *name, given_member file)
{
    file.name = name;
    return file;
}

given_member pack_of(given_member file)
{
    return packed(&mr_lz11, archive_member("", AS_PACK, &file, 1));
}
