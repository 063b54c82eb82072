#include "formats/smdh/smdh.h"

#define MAGIC "SMDH"

enum { TITLES = 0x8, TITLES_OF_A_SLOT = 0x200, PICTURES = 0x2040, FILE_SIZE = 0x36C0 };

static const size_t title_offsets[MR_TITLE_KINDS] = {0x0, 0x80, 0x180};

#define SETTING(offset, name)                                                                      \
    {                                                                                              \
        offset, offsetof(mr_icon_settings, name), sizeof(((mr_icon_settings *)0)->name)            \
    }

static const struct {
    size_t in_file, in_settings, size;
} settings[] = {SETTING(0x2008, ratings),       SETTING(0x2018, regions),
                SETTING(0x201C, matchmaker_id), SETTING(0x2020, matchmaker_bit_id),
                SETTING(0x2028, flags),         SETTING(0x202C, eula_version),
                SETTING(0x2030, banner_frame),  SETTING(0x2034, streetpass_id)};

static const struct {
    const char *name;
    int side;
    size_t offset;
} pictures[MR_ICON_PICTURES] = {[MR_LARGE_PICTURE] = {"large", MR_LARGE_SIDE, 0x24C0},
                                [MR_SMALL_PICTURE] = {"small", MR_SMALL_SIDE, PICTURES}};

static size_t title_offset(int slot, marrow_title kind)
{
    return TITLES + TITLES_OF_A_SLOT * (size_t)slot + title_offsets[kind];
}

static size_t title_size(marrow_title kind)
{
    return sizeof(uint16_t) * (size_t)mr_title_room(kind);
}

static bool recognise(const mr_input *input)
{
    return mr_input_starts_with(input, MAGIC);
}

static unsigned probe(mr_input *input)
{
    (void)input;
    return MARROW_HOLDS_ICON;
}

static void read_pictures(marrow_model *model, mr_bytes file)
{
    for (int at = 0; at < MR_ICON_PICTURES; at++)
        if (MR_APPEND(model->arena, model->textures, model->texture_count))
            model->textures[model->texture_count - 1] =
                (mr_texture){pictures[at].name,   pictures[at].side,
                             pictures[at].side,   1,
                             .format = MR_RGB565, file.bytes + pictures[at].offset};
}

static bool read_icon(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    mr_bytes file = mr_input_read_all(input, model->arena);
    mr_icon *icon = file.bytes ? MR_NEW(model->arena, mr_icon, 1) : NULL;
    if (!icon)
        return false;
    mr_place end = {input->path, .offset = file.size};
    if (file.size < PICTURES) {
        mr_error(input->context, end, "cut-short",
                 "the icon ends after %zu of its %d bytes; copy it again", file.size, FILE_SIZE);
        return false;
    }
    icon->file = file;
    for (int slot = 0; slot < MR_TITLE_SLOTS; slot++)
        for (marrow_title kind = 0; (int)kind < MR_TITLE_KINDS; kind++)
            memcpy(icon->titles[slot][kind], file.bytes + title_offset(slot, kind),
                   title_size(kind));
    for (int at = 0; at < MR_COUNT(settings); at++)
        memcpy((char *)&icon->settings + settings[at].in_settings,
               file.bytes + settings[at].in_file, settings[at].size);
    model->icon = icon;
    if (file.size >= FILE_SIZE)
        read_pictures(model, file);
    else if (file.size == PICTURES)
        mr_warn(input->context, end, "icon-pictures",
                "the icon ends before its pictures, so only its titles and settings are read; make "
                "it again from a picture");
    else
        mr_error(input->context, end, "cut-short",
                 "the icon ends within its pictures, after %zu of its %d bytes; copy it again",
                 file.size, FILE_SIZE);
    return true;
}

const mr_codec mr_smdh_codec = {recognise, probe, read_icon};

void mr_smdh_save(mr_export *job)
{
    const marrow_model *model = job->model;
    const mr_icon *icon = model->icon;
    size_t size = icon->file.size ? icon->file.size : FILE_SIZE;
    uint8_t *file = MR_NEW(job->arena, uint8_t, MR_MAX(size, FILE_SIZE));
    if (!file)
        return;
    mr_bytes start =
        icon->file.size ? icon->file : (mr_bytes){(const uint8_t *)MAGIC, strlen(MAGIC)};
    memcpy(file, start.bytes, start.size);
    for (int slot = 0; slot < MR_TITLE_SLOTS; slot++)
        for (marrow_title kind = 0; (int)kind < MR_TITLE_KINDS; kind++)
            memcpy(file + title_offset(slot, kind), icon->titles[slot][kind], title_size(kind));
    for (int at = 0; at < MR_COUNT(settings); at++)
        memcpy(file + settings[at].in_file,
               (const char *)&icon->settings + settings[at].in_settings, settings[at].size);
    for (int at = 0; at < model->texture_count; at++)
        memcpy(file + pictures[at].offset, model->textures[at].texels,
               mr_texture_bytes(&model->textures[at]));
    fwrite(file, 1, size, job->stream);
}
