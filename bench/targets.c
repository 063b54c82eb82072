/* The figures that Marrow aims at, beside those of this run. */
#include "bench.h"

static struct {
    const char *work, *beside, *aim, *measured;
    bool is_met;
} targets[TARGET_COUNT] = {
    {"a frame", "llvmpipe", "geometric mean 5, and none under 2"},
    {"the same, capped to AVX2", "llvmpipe", "geometric mean 3"},
    {"two threads, on the heavy cases", "one", "1.7"},
    {"a physically based frame", "llvmpipe", "none under 3"},
    {"CesiumMan.glb to a PNG, whole process", "f3d under Xvfb", "25, in an eighth of the memory"},
    {"a 50 MB `.cmdl`, loaded and posed", "`xmllint --noout --huge`",
     "2, within the file's size plus 20 MB"},
    {"writing a rendered PNG", "libpng's defaults", "20, at 1.35 times the size; `best` no larger"},
    {"120 frames to PNGs, whole process", "drawing them alone", "at most 2.5 times as long"},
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
        printf("%s| %s | %s | %s | %s | %s |\n", heading, targets[at].work, targets[at].beside,
               targets[at].aim, targets[at].measured, targets[at].is_met ? "yes" : "no");
        heading = "";
    }
}
