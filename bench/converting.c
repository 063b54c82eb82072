/* marrow convert beside assimp export, on the skinned, textured scene of the frame benchmark. */
#include "bench.h"

void compare_conversions(int threads)
{
    /* assimp writes no .cmdl, so there its COLLADA stands in: also XML, with a skin. */
    static const struct {
        const char *from, *to, *peer_to, *peer_format;
    } routes[] = {{"glb", "glb", "glb", "glb2"},
                  {"glb", "dae", "dae", "collada"},
                  {"glb", "obj", "obj", "obj"},
                  {"glb", "cmdl", "dae", "collada"},
                  {"dae", "glb", "glb", "glb2"}};
    puts("\n| Triangles | Route | Marrow ms | assimp ms | Ratio (quartiles) | Marrow MiB | assimp "
         "MiB |\n|---|---|---|---|---|---|---|");
    for (int triangles = 20000; triangles <= 200000; triangles *= 10) {
        write_ellipsoid(triangles, WORK_FOLDER "in.glb");
        write_ellipsoid(triangles, WORK_FOLDER "in.dae");
        for (int at = 0; at < MR_COUNT(routes); at++) {
            char ours[256], peers[256];
            snprintf(ours, sizeof ours,
                     MARROW_COMMAND " convert " WORK_FOLDER "in.%s -o " WORK_FOLDER
                                    "ours.%s --threads %d",
                     routes[at].from, routes[at].to, threads);
            snprintf(peers, sizeof peers,
                     "assimp export " WORK_FOLDER "in.%s " WORK_FOLDER "peer.%s -f%s",
                     routes[at].from, routes[at].peer_to, routes[at].peer_format);
            race result = race_commands(ours, peers, 5);
            printf("| %d | %s to %s | %.0f | %.0f | %.1f (%.1f to %.1f) | %.0f | %.0f |\n",
                   triangles, routes[at].from, routes[at].to, result.seconds.median * 1e3,
                   result.peer_seconds.median * 1e3, result.ratio.median, result.ratio.low,
                   result.ratio.high, result.memory, result.peer_memory);
        }
    }
}
