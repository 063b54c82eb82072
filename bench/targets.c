/* The figures that Marrow aims at, beside those of this run. */
#include "bench.h"

static struct {
    const char *work, *beside, *aim, *measured;
    bool is_met;
} targets[TARGET_COUNT] = {
    [TARGET_AVX2] = {"the console frames, with AVX2", "llvmpipe",
                     "geometric mean 8, and none under 4"},
    [TARGET_WIDEST] = {"the console frames, with the widest vectors", "llvmpipe",
                       "geometric mean 8, and none under 4"},
    [TARGET_THREADS] = {"two threads, on the heavy cases", "one", "1.7"},
    [TARGET_PHYSICAL] = {"the physically based frames", "llvmpipe", "none under 5"},
    [TARGET_BANNER] = {"a frame of `fbi.cgfx`, up to AVX2", "llvmpipe", NULL},
    [TARGET_SHOE] = {"a frame with lighting, tables and three textures, up to AVX2", "llvmpipe",
                     NULL},
    [TARGET_PICTURE] = {"CesiumMan.glb to a PNG, whole process", "f3d under Xvfb",
                        "40, in an eighth of the memory"},
    [TARGET_LARGE_MAPS] = {"a model with five 2048² JPEG maps to a 512² PNG", "f3d under Xvfb",
                           "20, in a quarter of the memory"},
    [TARGET_CONSOLE_PICTURE] = {"`fbi.cgfx` to a PNG, whole process", "release 1.0", "1.5"},
    [TARGET_TEXT] = {"200,000 triangles to `.dae`, `.obj` and `.cmdl`", "`assimp export`",
                     "none under 5"},
    [TARGET_CGFX] = {"a textured model to CGFX, with ETC1", "release 1.0", "2, at no lower PSNR"},
    [TARGET_GIF] = {"the horse as a GIF", "release 1.0", "2.5, and no larger"},
    [TARGET_APNG] = {"a clip as an APNG", "release 1.0",
                     "no slower, and at most half the size where little moves"},
    [TARGET_READING] = {"a 50 MB `.cmdl`, loaded and posed", "`xmllint --noout --huge`",
                        "3.5, within the file's size plus 20 MB"},
    [TARGET_PNG] = {"writing a rendered PNG", "libpng's defaults",
                    "20, at 1.35 times the size; `best` no larger"},
    [TARGET_SEQUENCE] = {"120 frames to PNGs, whole process", "drawing them alone",
                         "at most 1.4 times as long"},
};

void record_target(target_id which, bool is_met, const char *measured)
{
    targets[which].is_met = is_met;
    targets[which].measured = measured;
}

void print_targets(void)
{
    const char *heading =
        "\n| Work | Beside | Target ratio | Measured (quartiles) | Met |\n|---|---|---|---|---|\n";
    for (target_id at = 0; at < TARGET_COUNT; at++) {
        if (!targets[at].measured)
            continue;
        const char *aim = targets[at].aim, *verdict = targets[at].is_met ? "yes" : "no";
        printf("%s| %s | %s | %s | %s | %s |\n", heading, targets[at].work, targets[at].beside,
               aim ? aim : "none: it is not tuned for", targets[at].measured, aim ? verdict : "");
        heading = "";
    }
}
