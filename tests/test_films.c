/* Films and numbered frames: what a viewer would show of them, by giflib and libpng. */
#include <gif_lib.h>
#include <libdeflate.h>

#include "image/lzw.h"
#include "render/reel.h"
#include "support.h"

enum { WIDTH = 150, HEIGHT = 61, PIXELS = WIDTH * HEIGHT, FRAMES = 12 };

/* Two balls move on either side of a fence, rest, and one of them then leaves the picture. */
static const char balls[] =
    "scene.camera = {eye = {0, 0, 5}, target = {0, 0, 0}, fov = 25}\n"
    "scene.length = 1.2\n"
    "for i = -6, 6 do for j = -3, 3 do sphere{position = {i / 5, j / 5, 0}, radius = 0.09} end "
    "end\n"
    "local left = world:joint('left', {-2, -0.6, 0}):sphere{radius = 0.3, color = 'red'}\n"
    "local right = world:joint('right', {2, 0.6, 0}):sphere{radius = 0.3, color = 'blue'}\n"
    "together(function() left:move({0.9, 1, 0.3}, 0.5) end,\n"
    "         function() right:move({0, -1, 0}, 0.5) end)\n"
    "left:move({0, 0, 0}, 0.3)\n"
    "right:move({3, 0, 0}, 0.3)\n";

static const char *const backgrounds[] = {"transparent", "white"};

static void film_balls(const char *background, const char *output)
{
    write_text("balls.lua", balls);
    assert_runs(run("for o in %s '{frame}.png'; do marrow render balls.lua --animate --fps 10 "
                    "--size 150x61 --background %s -o $o || exit; done",
                    output, background));
}

static marrow_image frame_file(int frame)
{
    return read_png(text_of("%d.png", frame));
}

static void append_to_file(void *stream, const uint8_t *bytes, size_t size)
{
    fwrite(bytes, 1, size, stream);
}

TEST_EACH(giflib_unpacks_runs_and_noise_of_any_length, 4)
{
    seed_random(_i);
    for (int round = 0; round < 40; round++) {
        /* The short ones end around the first change in the width of codes. */
        const int width = round < 36 ? round < 4 ? 1 + round : 240 + round : 1000,
                  height = round < 36 ? 1 : 60, count = width * height;
        const int longest = (const int[]){1, 3, 40, 9000}[_i], colors = round % 2 ? 256 : 3;
        uint8_t *indices = zeroed((size_t)count, 1);
        for (int at = 0, length = 0; at < count; at += length) {
            length = 1 + random_below(MR_MIN(longest, count - at));
            memset(indices + at, random_below(colors), (size_t)length);
        }
        const uint8_t size[] = {(uint8_t)width, (uint8_t)(width >> 8), (uint8_t)height, 0};
        FILE *file = fopen("a.gif", "wb");
        ck_assert(file);
        fputs("GIF89a", file);
        fwrite(size, 1, sizeof size, file);
        fwrite("\0\0\0,\0\0\0\0", 1, 8, file);
        fwrite(size, 1, sizeof size, file);
        fputc(0, file);
        ck_assert(mr_compress_lzw(indices, (size_t)count, append_to_file, file));
        fputc(';', file);
        fclose(file);
        GifFileType *gif = DGifOpenFileName("a.gif", NULL);
        ck_assert(gif && DGifSlurp(gif) == GIF_OK && gif->ImageCount == 1);
        ck_assert(memcmp(gif->SavedImages->RasterBits, indices, (size_t)count) == 0);
        DGifCloseFile(gif, NULL);
    }
}

static bool looks_alike(uint32_t shown, uint32_t drawn)
{
    if (!shown || mr_channel(drawn, 3) < 128)
        return !shown && mr_channel(drawn, 3) < 128;
    int gap = 0;
    for (int channel = 0; channel < 3; channel++)
        gap = MR_MAX(gap, abs(mr_channel(shown, channel) - mr_channel(drawn, channel)));
    return gap <= 24;
}

TEST_EACH(a_gif_of_patches_shows_each_frame_even_the_second_time_round, 2)
{
    film_balls(backgrounds[_i], "a.gif");
    GifFileType *gif = DGifOpenFileName("a.gif", NULL);
    ck_assert(gif && DGifSlurp(gif) == GIF_OK && gif->ImageCount == FRAMES);
    uint32_t *screen = zeroed(PIXELS, sizeof *screen);
    int smallest = PIXELS;
    for (int turn = 0; turn < 2 * FRAMES; turn++) {
        const SavedImage *frame = &gif->SavedImages[turn % FRAMES];
        const GifImageDesc place = frame->ImageDesc;
        GraphicsControlBlock control;
        ck_assert(DGifSavedExtensionToGCB(gif, turn % FRAMES, &control) == GIF_OK);
        ck_assert(place.Left + place.Width <= WIDTH && place.Top + place.Height <= HEIGHT);
        uint32_t *corner = screen + (ptrdiff_t)place.Top * WIDTH + place.Left;
        for (int at = 0; at < place.Width * place.Height; at++) {
            GifColorType color = gif->SColorMap->Colors[frame->RasterBits[at]];
            if (frame->RasterBits[at] != control.TransparentColor)
                corner[at / place.Width * WIDTH + at % place.Width] =
                    mr_rgba(color.Red, color.Green, color.Blue, 255);
        }
        const uint32_t *drawn = frame_file(turn % FRAMES).pixels;
        int wrong = 0;
        for (int at = 0; at < PIXELS; at++)
            wrong += !looks_alike(screen[at], drawn[at]);
        ck_assert_msg(wrong == 0, "%d pixels of frame %d are wrong", wrong, turn);
        for (ptrdiff_t y = 0; control.DisposalMode == DISPOSE_BACKGROUND && y < place.Height; y++)
            memset(corner + y * WIDTH, 0, (size_t)place.Width * sizeof *corner);
        smallest = MR_MIN(smallest, place.Width * place.Height);
    }
    DGifCloseFile(gif, NULL);
    ck_assert_int_eq(smallest, 1);
}

static uint32_t big_endian_at(const char *bytes)
{
    return __builtin_bswap32(word_at(bytes));
}

static void append_chunk(FILE *file, const char *type, const char *data, uint32_t size)
{
    uint32_t sum = libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size);
    fwrite(&(uint32_t){__builtin_bswap32(size)}, 4, 1, file);
    fwrite(type, 1, 4, file);
    fwrite(data, 1, size, file);
    fwrite(&(uint32_t){__builtin_bswap32(sum)}, 4, 1, file);
}

/* Makes a still PNG of one frame, for libpng. `control` is its fcTL's data. */
static marrow_image read_patch(const char *control, const char *data, uint32_t size)
{
    char header[13] = {[8] = 8, 6};
    memcpy(header, control + 4, 8);
    FILE *file = fopen("patch.png", "wb");
    ck_assert(file);
    fputs("\x89PNG\r\n\x1A\n", file);
    append_chunk(file, "IHDR", header, sizeof header);
    append_chunk(file, "IDAT", data, size);
    append_chunk(file, "IEND", "", 0);
    fclose(file);
    return read_png("patch.png");
}

TEST_EACH(an_apng_of_patches_shows_exactly_each_frame, 2)
{
    film_balls(backgrounds[_i], "a.apng");
    size_t size = 0, stills = 0;
    const char *file = read_file("a.apng", &size), *control = NULL;
    uint32_t *screen = zeroed(PIXELS, sizeof *screen), numbered = 0;
    int frame = 0, blended = 0;
    for (const char *chunk = file + 8; chunk < file + size; chunk += 12 + big_endian_at(chunk)) {
        const bool is_control = !memcmp(chunk + 4, "fcTL", 4),
                   is_later = !memcmp(chunk + 4, "fdAT", 4);
        control = is_control ? chunk + 8 : control;
        if (is_control || is_later)
            ck_assert_uint_eq(big_endian_at(chunk + 8), numbered++);
        if (!control || (!is_later && memcmp(chunk + 4, "IDAT", 4) != 0))
            continue;
        const uint32_t skipped = is_later ? 4 : 0;
        marrow_image patch =
            read_patch(control, chunk + 8 + skipped, big_endian_at(chunk) - skipped);
        const int left = (int)big_endian_at(control + 12), top = (int)big_endian_at(control + 16);
        const bool blends = control[25];
        ck_assert(left + patch.width <= WIDTH && top + patch.height <= HEIGHT && control[24] == 0);
        /* Viewers would round a faint pixel's blend in their own ways, so it must not come to that.
         */
        int faint = 0;
        for (int at = 0; at < patch.width * patch.height; at++) {
            faint += blends && mr_channel(patch.pixels[at], 3) % 255;
            if (!blends || mr_channel(patch.pixels[at], 3))
                screen[(top + at / patch.width) * WIDTH + left + at % patch.width] =
                    patch.pixels[at];
        }
        ck_assert_int_eq(faint, 0);
        ck_assert_msg(!memcmp(screen, frame_file(frame).pixels, PIXELS * sizeof *screen),
                      "frame %d is wrong", frame);
        size_t still = 0;
        read_file(text_of("%d.png", frame++), &still);
        stills += still;
        blended += blends;
    }
    ck_assert_int_eq(frame, FRAMES);
    ck_assert(_i == 0 || (blended > 0 && size < stills / 2));
}

TEST(films_and_frames_are_the_same_on_any_number_of_threads)
{
    write_text("balls.lua", balls);
    assert_runs(
        run("for t in 1 5; do for o in a.gif a.apng '{frame}.png'; do marrow render "
            "balls.lua --animate --fps 10 --size 64x32 --threads $t -o $t/$o || exit; done; "
            "done; diff -r 1 5 && marrow render balls.lua --time 0.3 --size 64x32 -o a.png "
            "&& cmp a.png 5/3.png"));
}

static void preview_all(mr_reel *reel)
{
    for (int number = 0; number < reel->count; number++)
        ck_assert(mr_preview_frame(reel, number));
}

static bool encode_nothing(const mr_reel *reel, const mr_reel_frame *frame, mr_byte_sink *sink,
                           void *user)
{
    return reel && frame && sink && user;
}

static bool count_frame(mr_reel *reel, const mr_reel_frame *frame)
{
    return frame->number == (*(int *)reel->writer)++;
}

/* A picture is 4 KiB, so a quarter of these limits holds none, two and all of them. */
TEST_EACH(spare_copies_of_frames_keep_to_a_quarter_of_the_memory_limit, 3)
{
    static const mr_reel_format format = {preview_all, NULL, encode_nothing, count_frame};
    stage set = new_stage();
    marrow_view_set_size(set.view, 32, 32);
    draw(&set);
    marrow_pose *pose = pose_of(set.model);
    mr_reel reel = {context, .count = 6, .path = "film"};
    ck_assert(!marrow_renderer_new(context, set.model, &reel.renderer) &&
              !marrow_sequence_new(context, pose, set.view, 10, false, 6, &reel.sequence));
    marrow_context_set_memory_limit(context, (const size_t[]){12 << 10, 40 << 10, 1 << 20}[_i]);
    int written = 0;
    mr_run_reel(&reel, &format, &written);
    ck_assert_int_eq(written, 6);
    ck_assert_int_eq(reel.preview_count, ((const int[]){0, 2, 6}[_i]));
    ck_assert_int_eq(reel.ring_size, ((const int[]){1, 2, 4}[_i]));
    marrow_sequence_free(reel.sequence);
    marrow_renderer_free(reel.renderer);
}

/* A picture is 4 MB, so under this limit the fewest frames wait to be written. */
TEST(a_tight_memory_limit_changes_no_film)
{
    write_text("s.lua", "scene.length = 0.4\n"
                        "world:joint('ball'):sphere{radius = 0.1}:move({1, 0, 0}, 0.4)\n");
    assert_runs(run("for m in 15M 4G; do for o in a.gif a.apng; do marrow render s.lua --animate "
                    "--fps 10 --size 1000 --aa 1 --threads 2 --max-memory $m -o $m/$o || exit; "
                    "done; done; diff -r 15M 4G"));
}

/* A long write passes the stream's buffer by, so no later flush finds the cause again. */
TEST_EACH(a_long_write_that_fails_is_reported_with_its_cause, 4)
{
    needs_posix("EFBIG from ulimit");
    static const char *const commands[] = {
        "render --turntable 3 -o a.gif", "render --turntable 3 -o a.apng",
        "render --turntable 3 -o '{frame}.png'", "convert -o a.glb"};
    outcome result =
        run("ulimit -f 8; marrow %s '%s'", commands[_i], source_path("samples/octopus.cmdl"));
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, "File too large");
}

TEST_EACH(frames_stop_at_the_first_that_cannot_be_written_or_drawn, 2)
{
    const char *command = text_of("marrow render s.lua --animate --fps 10 --size 16 --threads %d "
                                  "-o 'f/{frame}.png'; ls -A f",
                                  1 + 3 * _i);
    write_text("s.lua", balls);
    outcome blocked = run("mkdir -p f/2.png; %s", command);
    ck_assert_str_eq(blocked.out, "0.png\n1.png\n2.png\n");
    assert_contains(blocked.err, "2.png: error: cannot write");

    write_text("s.lua", replaced(balls, "left:move({0, 0, 0}, 0.3)",
                                 "left:move({0, 0, 0}, 0.05) error('tripped')"));
    outcome failed = run("mv f blocked; %s", command);
    ck_assert_str_eq(failed.out, "0.png\n1.png\n2.png\n3.png\n4.png\n5.png\n");
    assert_contains(failed.err, "tripped");
}
