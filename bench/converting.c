/* marrow convert beside assimp export, on the skinned, textured scene of the frame benchmark. */
#include "bench.h"

void compare_conversions(int threads)
{
    /* assimp writes no .cmdl, so there its COLLADA stands in: also XML, with a skin. The time of
     * its glTF writer grows faster than the mesh, so that gets a smaller one. */
    enum { LARGE = 200000, SMALL = 20000 };
    static const struct {
        int triangles;
        const char *from, *to, *peer_to, *peer_format;
    } routes[] = {
        {SMALL, "glb", "glb", "glb", "glb2"},     {SMALL, "dae", "glb", "glb", "glb2"},
        {SMALL, "glb", "dae", "dae", "collada"},  {SMALL, "glb", "obj", "obj", "obj"},
        {SMALL, "glb", "cmdl", "dae", "collada"}, {LARGE, "glb", "dae", "dae", "collada"},
        {LARGE, "glb", "obj", "obj", "obj"},      {LARGE, "glb", "cmdl", "dae", "collada"}};
    puts("\n| Triangles | Route | Marrow ms | assimp ms | Ratio (quartiles) | Marrow MiB | assimp "
         "MiB |\n|---|---|---|---|---|---|---|");
    const char *measured = "";
    bool is_met = true;
    for (int at = 0; at < MR_COUNT(routes); at++) {
        const char *input = text_of(WORK_FOLDER "in.%s", routes[at].from);
        write_ellipsoid(routes[at].triangles, input);
        race result = race_commands(text_of(MARROW_COMMAND " convert %s -o " WORK_FOLDER
                                                           "ours.%s --threads %d",
                                            input, routes[at].to, threads),
                                    text_of("assimp export %s " WORK_FOLDER "peer.%s -f%s", input,
                                            routes[at].peer_to, routes[at].peer_format),
                                    9);
        const char *ratio = text_of("%.1f (%.1f to %.1f)", result.ratio.median, result.ratio.low,
                                    result.ratio.high);
        printf("| %d | %s to %s | %.0f | %.0f | %s | %.0f | %.0f |\n", routes[at].triangles,
               routes[at].from, routes[at].to, result.seconds.median * 1e3,
               result.peer_seconds.median * 1e3, ratio, result.memory, result.peer_memory);
        if (routes[at].triangles < LARGE)
            continue;
        measured = text_of("%s%s%s", measured, *measured ? ", " : "", ratio);
        is_met &= result.ratio.median >= 5;
    }
    record_target(TARGET_TEXT, is_met, measured);
}
