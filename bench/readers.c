/* Each reader of a modelling program's format beside assimp info, at two sizes. */
#include <sys/stat.h>

#include "bench.h"

/* All but the binary FBX are made from the OBJ, and so have no skin, over which assimp takes a time
 * that grows with the square of the size. assimp writes those that Marrow does not, from a
 * glTF, which it reads quickest. It crashes on its own FBX of a .glb, whose texture is embedded. */
static const struct {
    const char *name, *extension, *assimp_format;
} kinds[] = {{"OBJ", "obj"},
             {"COLLADA", "dae"},
             {"SMD", "smd"},
             {"FBX, binary", "fbx"},
             {"FBX, text", "fbx", "fbxa"},
             {"PLY, binary", "ply", "plyb"},
             {"PLY, text", "ply", "ply"},
             {"STL, binary", "stl", "stlb"},
             {"STL, text", "stl", "stl"}};

static void compare_reader(int kind, int triangles)
{
    const char *path = text_of(WORK_FOLDER "read.%s", kinds[kind].extension);
    if (kinds[kind].assimp_format)
        run_command(text_of("assimp export " WORK_FOLDER "read.gltf %s -f%s", path,
                            kinds[kind].assimp_format));
    else if (mr_same(kinds[kind].extension, "fbx"))
        write_ellipsoid_as_fbx(triangles, path);
    else if (!mr_same(kinds[kind].extension, "obj"))
        run_command(text_of(MARROW_COMMAND " convert " WORK_FOLDER "read.obj -o %s", path));
    struct stat facts;
    if (stat(path, &facts) != 0)
        give_up(path);
    /* assimp takes twenty seconds over the smaller SMD. */
    const bool is_slow = triangles > 200000 || mr_same(kinds[kind].extension, "smd");
    race result = race_commands(text_of(MARROW_COMMAND " tree %s", path),
                                text_of("assimp info %s", path), is_slow ? 1 : 3);
    printf("| %s | %d | %.0f | %.0f | %.0f | %.1f | %.0f | %.0f |\n", kinds[kind].name, triangles,
           (double)facts.st_size / 1e6, result.seconds.median * 1e3,
           result.peer_seconds.median * 1e3, result.ratio.median, result.memory,
           result.peer_memory);
    fflush(stdout);
    if (kind > 0)
        remove(path);
}

void compare_readers(int threads)
{
    (void)threads; /* neither command takes a number of threads */
    puts("\n| Format | Triangles | MB | Marrow ms | assimp ms | Ratio | Marrow MiB | assimp MiB |\n"
         "|---|--:|--:|--:|--:|--:|--:|--:|");
    for (int triangles = 200000; triangles <= 2000000; triangles *= 10) {
        write_ellipsoid(triangles, WORK_FOLDER "read.obj");
        run_command(MARROW_COMMAND " convert " WORK_FOLDER "read.obj -o " WORK_FOLDER "read.gltf");
        for (int kind = 0; kind < MR_COUNT(kinds); kind++)
            compare_reader(kind, triangles);
    }
    remove(WORK_FOLDER "read.obj");
    remove(WORK_FOLDER "read.bin");
}
