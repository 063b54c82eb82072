#include "formats/cbmd/cbmd.h"

#define MAGIC "CBMD"

/* The header, as 32-bit words. Some tools take those between the slots and the sound for slots. */
enum { FIRST_SLOT = 2, SPARE_SLOTS = FIRST_SLOT + MR_BANNER_SLOTS, SOUND = 33, HEADER_WORDS };
enum { STREAM_ALIGNMENT = 4, SOUND_ALIGNMENT = 0x20 };

static bool recognise(const mr_input *input)
{
    return mr_input_starts_with(input, MAGIC);
}

static unsigned probe(mr_input *input)
{
    (void)input;
    return MARROW_HOLDS_MODELS;
}

/* No length is stored, so a part runs up to the next. One that starts past the end is empty. */
static mr_banner_part part_at(mr_bytes file, const uint32_t *header, int word)
{
    size_t start = MR_MIN(header[word], file.size), end = file.size;
    for (int other = FIRST_SLOT; other < HEADER_WORDS; other++)
        if (header[other] > start && (other < SPARE_SLOTS || other == SOUND))
            end = MR_MIN(end, header[other]);
    return header[word] ? (mr_banner_part){{file.bytes + start, end - start}, start}
                        : (mr_banner_part){0};
}

static bool read_parts(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    uint32_t header[HEADER_WORDS];
    mr_bytes file = mr_input_read_all(input, model->arena);
    mr_banner_parts *banner = file.bytes ? MR_NEW(model->arena, mr_banner_parts, 1) : NULL;
    if (!banner)
        return false;
    if (file.size < sizeof header) {
        mr_error(input->context, (mr_place){input->path, .offset = file.size}, "cgfx-range",
                 "the banner ends within its header; the file is cut short, so copy it again");
        return false;
    }
    memcpy(header, file.bytes, sizeof header);
    banner->file_size = file.size;
    for (int slot = 0; slot < MR_BANNER_SLOTS; slot++)
        banner->slots[slot] = part_at(file, header, FIRST_SLOT + slot);
    if (header[SOUND] < file.size)
        banner->sound = part_at(file, header, SOUND);
    for (int word = SPARE_SLOTS; word < SOUND; word++)
        if (header[word])
            mr_warn(input->context, (mr_place){input->path, .offset = sizeof *header * word},
                    "unread-content",
                    "the banner fills slot %d, which no known console reads, so it is left out; "
                    "keep the original file if you need it",
                    word - FIRST_SLOT);
    model->banner = banner;
    return true;
}

const mr_codec mr_cbmd_codec = {recognise, probe, read_parts, .has_slots = true};

static void write_part(FILE *stream, size_t *written, size_t start, mr_bytes content)
{
    for (; *written < start; ++*written)
        fputc(0, stream);
    *written += fwrite(content.bytes, 1, content.size, stream);
}

void mr_cbmd_save(mr_export *job)
{
    const mr_banner_parts *banner = job->model->banner;
    uint32_t header[HEADER_WORDS] = {0};
    uint64_t end = sizeof header;
    memcpy(header, MAGIC, sizeof *header);
    for (int slot = 0; slot < MR_BANNER_SLOTS; slot++) {
        header[FIRST_SLOT + slot] = mr_is_filled(banner, slot) ? (uint32_t)end : 0;
        end += banner->slots[slot].content.size;
        end += -end % STREAM_ALIGNMENT;
    }
    end += -end % SOUND_ALIGNMENT;
    header[SOUND] = (uint32_t)end;
    if (end + banner->sound.content.size > INT32_MAX) {
        mr_error(job->context, (mr_place){job->path}, "file-limit",
                 "the banner would be larger than the limit of 2 GiB; give it smaller parts");
        return;
    }
    size_t written = fwrite(header, 1, sizeof header, job->stream);
    for (int slot = 0; slot < MR_BANNER_SLOTS; slot++)
        if (mr_is_filled(banner, slot))
            write_part(job->stream, &written, header[FIRST_SLOT + slot],
                       banner->slots[slot].content);
    write_part(job->stream, &written, header[SOUND], banner->sound.content);
}
