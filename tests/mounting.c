#include "mounting.h"

#include "image/picture.h"

given_member text_member(const char *name, const char *text)
{
    return (given_member){name, text, strlen(text)};
}

given_member file_member(const char *name, const char *path)
{
    size_t size = 0;
    const char *content = read_file(path, &size);
    return (given_member){name, content, size};
}

static given_member taken(const char *name, const char *path)
{
    const given_member member = file_member(name, path);
    remove(path);
    return member;
}

given_member flag_member(const char *name, uint32_t color)
{
    write_flag("member.cgfx", color);
    return taken(name, "member.cgfx");
}

given_member picture_member(const char *name, uint32_t color)
{
    const marrow_image image = {.width = 1, .height = 1, .pixels = &color};
    ck_assert_int_eq(marrow_image_save(context, &image, "member.png"), MARROW_OK);
    return taken(name, "member.png");
}

given_member archive_member(const char *name, archive_form form, const given_member *members,
                            int count)
{
    const mr_bytes file = built_archive(form, members, count);
    return (given_member){name, file.bytes, file.size};
}

given_member packed(const mr_wrapper *wrapper, given_member member)
{
    mr_arena *arena = mr_arena_new(SIZE_MAX);
    const mr_bytes file =
        wrapper->pack(arena, (mr_bytes){member.bytes, member.size}, (mr_bytes){0}).file;
    const void *copy = memcpy(zeroed(file.size, 1), file.bytes, file.size);
    mr_arena_free(arena);
    return (given_member){member.name, copy, file.size};
}

void write_member(given_member member)
{
    os_make_folders(member.name);
    write_bytes(member.name, member.bytes, member.size);
}

static void free_archive(void *archive)
{
    marrow_archive_free(archive);
}

const marrow_archive *opened(const char *path)
{
    marrow_archive *archive = NULL;
    ck_assert_msg(marrow_archive_open(context, path, &archive) == MARROW_OK, "%s", all_messages());
    return free_later(archive, free_archive);
}

const marrow_member *member_called(const marrow_archive *archive, const char *name)
{
    const marrow_member *member = NULL;
    for (size_t at = 0; (member = marrow_archive_member(archive, at)); at++)
        if (mr_same(member->name, name))
            break;
    ck_assert_msg(member, "there is no member %s", name);
    return member;
}

uint32_t first_texel(const marrow_model *model)
{
    ck_assert_msg(model && model->texture_count > 0, "%s", all_messages());
    return mr_image_of_texture(model->arena, model->textures).pixels[0];
}

char *files_under(const char *folder)
{
    return run("cd '%s' && find . ! -type d | cut -c3- | LC_ALL=C sort", folder).out;
}
