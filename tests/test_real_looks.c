/* Khronos's samples, against the pictures that three.js drew of them. */
#include "support.h"

enum { ROWS = 26, SIDE = 256, BACKGROUND = 128, BLUR_REACH = 4 };

/* Under a Gaussian of one pixel, so that the placing of samples along an edge does not count. */
static double blurred_difference(const marrow_image pictures[2], int x, int y, int channel)
{
    static const double weights[BLUR_REACH + 1] = {0.398943, 0.241971, 0.053991, 0.004432,
                                                   0.000134};
    double sum = 0;
    for (int down = -BLUR_REACH; down <= BLUR_REACH; down++) {
        for (int across = -BLUR_REACH; across <= BLUR_REACH; across++) {
            int at = MR_CLAMP(y + down, 0, SIDE - 1) * SIDE + MR_CLAMP(x + across, 0, SIDE - 1);
            sum += weights[abs(down)] * weights[abs(across)] *
                   (mr_channel(pictures[0].pixels[at], channel) -
                    mr_channel(pictures[1].pixels[at], channel));
        }
    }
    return sum;
}

/* The PSNR of the pixels in which either shows something. */
static double decibels(const marrow_image pictures[2])
{
    const uint32_t background = mr_rgba(BACKGROUND, BACKGROUND, BACKGROUND, 255);
    double squares = 0, count = 0;
    for (int at = 0; at < SIDE * SIDE; at++) {
        if (pictures[0].pixels[at] == background && pictures[1].pixels[at] == background)
            continue;
        for (int channel = 0; channel < 3; channel++)
            squares += pow(blurred_difference(pictures, at % SIDE, at / SIDE, channel), 2);
        count += 3;
    }
    return 10 * log10(255.0 * 255 * count / squares);
}

SHARED_TEST_EACH(a_sample_looks_as_it_does_in_three_js, ROWS)
{
    enum { MODEL, FLAGS, REFERENCE, LEAST_DECIBELS, FIELDS };
    char *line = read_file(shared_path("gltf-looks/pictures.tsv"), NULL), *fields[FIELDS];
    for (int at = 0; at <= _i; at++)
        ck_assert(strsep(&line, "\n") && line);
    for (int at = 0; at < FIELDS; at++)
        fields[at] = strsep(&line, "\t");
    const char *folder = shared_path("gltf-looks");
    outcome drawn =
        run("cp '%s' . && marrow render '%s/%s' %s --size %d --background 808080 -o ours.png",
            shared_path("environments/studio.hdr"), folder, fields[MODEL], fields[FLAGS], SIDE);
    ck_assert_msg(drawn.status == 0, "%s", drawn.err);
    const marrow_image pictures[2] = {read_png("ours.png"),
                                      read_png(text_of("%s/%s", folder, fields[REFERENCE]))};
    ck_assert(pictures[1].width == SIDE && pictures[1].height == SIDE);
    ck_assert_double_ge(decibels(pictures), strtod(fields[LEAST_DECIBELS], NULL));
}
