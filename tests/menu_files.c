#include "menu_files.h"

#include "io/packing/packing.h"

void write_wav(const char *path, wav_form form, const void *samples, size_t size)
{
    uint8_t *file = zeroed(44 + size, 1);
    size_t moment_size = (size_t)(form.channels * form.bits / 8);
    memcpy(file, "RIFF....WAVEfmt \x10\0\0\0................data", 41);
    mr_put_number(file + 4, 36 + size, 4);
    mr_put_number(file + 20, (size_t)form.encoding, 2);
    mr_put_number(file + 22, (size_t)form.channels, 2);
    mr_put_number(file + 24, (size_t)form.rate, 4);
    mr_put_number(file + 28, (size_t)form.rate * moment_size, 4);
    mr_put_number(file + 32, moment_size, 2);
    mr_put_number(file + 34, (size_t)form.bits, 2);
    mr_put_number(file + 40, size, 4);
    memcpy(file + 44, samples, size);
    write_bytes(path, file, 44 + size);
}

void write_ramps(const char *path, int channels, int rate, int length)
{
    size_t count = (size_t)channels * (size_t)length;
    int16_t *samples = zeroed(count + 1, sizeof *samples);
    for (int at = 0; at < channels * length; at++)
        samples[at] = (int16_t)(1000 * (at % channels + 1) + at / channels % 100);
    write_wav(path, (wav_form){1, 16, channels, rate}, samples, count * sizeof *samples);
}

void write_picture(const char *path, int width, int height, const uint32_t *pixels)
{
    marrow_image image = {width, height, zeroed((size_t)width * (size_t)height, sizeof *pixels)};
    memcpy(image.pixels, pixels, mr_pixel_count(&image) * sizeof *pixels);
    ck_assert_int_eq(marrow_image_save(context, &image, path), MARROW_OK);
}

void write_plain_picture(const char *path, int width, int height, uint32_t color)
{
    uint32_t *pixels = zeroed((size_t)width * (size_t)height, sizeof *pixels);
    for (int at = 0; at < width * height; at++)
        pixels[at] = color;
    write_picture(path, width, height, pixels);
}

void link_inputs(void)
{
    assert_runs(run("ln -s '%s' data && ln -s '%s' fixtures && ln -s '%s' seeds",
                    source_path("../shared/data"), source_path("tests/fixtures"),
                    source_path("tests/fuzz/seeds")));
}

mr_bytes bytes_of(const char *path)
{
    mr_bytes file = {0};
    file.bytes = (const uint8_t *)read_file(path, &file.size);
    return file;
}

static size_t header_word(mr_bytes file, int offset)
{
    return word_at((const char *)file.bytes + offset);
}

mr_bytes slot_of(const char *path, int slot)
{
    mr_bytes file = bytes_of(path);
    size_t start = header_word(file, 8 + 4 * slot);
    return start ? mr_lz11_unpack(context->arena, (mr_bytes){file.bytes + start, file.size - start})
                       .content
                 : (mr_bytes){0};
}

mr_bytes sound_of(const char *path)
{
    mr_bytes file = bytes_of(path);
    size_t start = header_word(file, 0x84);
    return (mr_bytes){file.bytes + start, file.size - start};
}

mr_bytes packed_slot_of(const char *path, int slot)
{
    mr_bytes file = bytes_of(path);
    size_t start = header_word(file, 8 + 4 * slot), end = 0;
    for (int offset = 12 + 4 * slot; !end; offset += 4)
        end = header_word(file, offset);
    while (file.bytes[end - 1] == 0)
        end--;
    return (mr_bytes){file.bytes + start, end - start};
}

json_t *tree_for(const char *arguments)
{
    outcome result = run("marrow tree --format json %s", arguments);
    assert_runs(result);
    return described_by("tree", result.out);
}

json_t *expected_of(const char *name)
{
    return json_object_get(parse_json(read_file(shared_path("archives/expected.json"), NULL)),
                           name);
}

char *sha256_of(mr_bytes content)
{
    write_bytes("hashed", content.bytes, content.size);
    return text_of("%.64s", run("sha256sum hashed").out);
}
