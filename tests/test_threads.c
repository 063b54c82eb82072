/* Threads that use the library at once. tests/tsan runs these under ThreadSanitizer. */
#include <libdeflate.h>
#include <pthread.h>

#include "image/picture.h"
#include "image/texels.h"
#include "support.h"

enum { THREADS = 2, SIDE = 96 };

typedef struct {
    const char *path, *output;
    const marrow_model *shared; /* or NULL, to load its own */
    uint32_t checksum;          /* of the picture; 0 after a failure */
} errand;

static void *run_errand(void *data)
{
    errand *self = data;
    marrow_context *own = marrow_context_new();
    marrow_view *view = marrow_view_new();
    marrow_conversion *conversion = marrow_conversion_new();
    marrow_context_set_threads(own, 3);
    marrow_view_set_size(view, SIDE, SIDE);
    marrow_conversion_set_texture_format(conversion, "ETC1A4");
    marrow_model *loaded = NULL;
    marrow_pose *pose = NULL;
    marrow_renderer *renderer = NULL;
    const marrow_image *picture = NULL;
    if (!self->shared)
        marrow_model_load(own, self->path, NULL, &loaded);
    const marrow_model *model = self->shared ? self->shared : loaded;
    bool failed = !model || marrow_pose_new(own, model, &pose) ||
                  (model->clip_count && marrow_pose_play(own, pose, NULL, 0.05)) ||
                  marrow_renderer_new(own, model, &renderer) ||
                  marrow_render(own, renderer, pose, view, &picture) ||
                  marrow_convert(own, pose, conversion, self->output);
    if (!failed)
        self->checksum = libdeflate_crc32(0, marrow_image_pixels(picture), (size_t)SIDE * SIDE * 4);
    marrow_renderer_free(renderer);
    marrow_pose_free(pose);
    marrow_model_free(loaded);
    marrow_conversion_free(conversion);
    marrow_view_free(view);
    marrow_context_free(own);
    return NULL;
}

static const struct {
    const char *input, *output;
} errands[] = {
    {"tests/fuzz/seeds/everything.cmdl", "a.glb"},
    {"tests/fuzz/seeds/everything.gltf", "a.cmdl"},
    {"tests/fuzz/seeds/scene.lua", "a.gltf"},
    {"samples/windmill.cmdl", "a.cmdl"},
};

/* The threads come first, so that they also race to whatever a library sets up once. */
TEST_EACH(two_threads_at_once_do_as_one_alone, 2 * MR_COUNT(errands))
{
    const char *path = source_path(errands[_i / 2].input), *output = errands[_i / 2].output;
    const marrow_model *shared = _i % 2 ? load(path) : NULL;
    errand each[THREADS + 1];
    pthread_t threads[THREADS];
    for (int at = 0; at <= THREADS; at++)
        each[at] = (errand){path, text_of("%d/%s", at, output), shared};
    for (int at = 0; at < THREADS; at++)
        ck_assert_int_eq(pthread_create(&threads[at], NULL, run_errand, &each[at]), 0);
    for (int at = 0; at < THREADS; at++)
        pthread_join(threads[at], NULL);
    run_errand(&each[THREADS]);
    ck_assert_uint_ne(each[THREADS].checksum, 0);
    for (int at = 0; at < THREADS; at++) {
        ck_assert_uint_eq(each[at].checksum, each[THREADS].checksum);
        ck_assert_int_eq(run("diff -r %d %d", at, THREADS).status, 0);
    }
}

/* Its colour is at half size, so each band's edge needs rows of the next. Bands of an even
 * height also make their part of the next level. */
TEST_EACH(a_jpeg_decoded_in_bands_has_the_same_pixels, 3)
{
    marrow_image noise = {_i < 2 ? 1021 : 1024, _i < 1 ? 1043 : 1056};
    noise.pixels = zeroed(mr_pixel_count(&noise), sizeof(uint32_t));
    for (size_t at = 0; at < mr_pixel_count(&noise); at++)
        noise.pixels[at] = random_bits();
    FILE *stream = fopen("noise.jpg", "wb");
    ck_assert(stream && mr_jpeg_write(stream, &noise) && fclose(stream) == 0);
    mr_bytes file = mr_read_file(context, context->arena, "noise.jpg");
    mr_texture results[4] = {0};
    for (int threads = 1, bands = 0; threads <= 4; threads++) {
        mr_decoding *whole = mr_begin_decoding(
            context->arena, file, (mr_picture_use){MR_AVERAGE_LIGHT, .threads = threads}, &bands);
        ck_assert_int_eq(bands, threads);
        while (bands-- > 0)
            mr_decode_band(whole, bands);
        ck_assert_ptr_null(mr_finish_decoding(whole, &results[threads - 1], NULL));
    }
    uint32_t *banded = zeroed(mr_pixel_count(&noise), sizeof(uint32_t));
    for (int level = 0; level < results->level_count; level++) {
        int width = MR_MAX(noise.width >> level, 1), height = MR_MAX(noise.height >> level, 1);
        mr_decode_level(results, 0, level, noise.pixels, width);
        for (int at = 1; at < 4; at++) {
            mr_decode_level(&results[at], 0, level, banded, width);
            ck_assert(mr_same_bytes(noise.pixels, banded, (size_t)width * (size_t)height * 4));
        }
    }
}

TEST(a_renderer_s_earlier_frames_leave_nothing_behind)
{
    marrow_model *model = load(source_path("samples/windmill.cmdl"));
    marrow_pose *pose = pose_of(model);
    marrow_renderer *renderer = NULL;
    ck_assert_int_eq(marrow_renderer_new(context, model, &renderer), MARROW_OK);
    marrow_view *view = new_view();
    for (int frame = 0; frame < 12; frame++) {
        marrow_view_set_size(view, frame < 8 ? 200 : 150, frame < 8 ? 150 : 200);
        marrow_view_set_samples(view, frame % 6 < 4 ? 4 : 1);
        marrow_view_set_zoom(view, frame % 3 == 1 ? 3 : 0.2);
        marrow_view_set_background(view, frame % 4 == 3 ? (const uint8_t[]){9, 9, 9} : NULL);
        const marrow_image *picture = NULL;
        ck_assert_int_eq(marrow_render(context, renderer, pose, view, &picture), MARROW_OK);
        ck_assert(mr_same_bytes(picture->pixels, draw_pose(pose, view).pixels,
                                mr_pixel_count(picture) * 4));
    }
    marrow_renderer_free(renderer);
}
