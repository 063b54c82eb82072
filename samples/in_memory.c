/* Loads a model from memory, prints its posed vertices, and converts it into memory.
 *
 *     cc in_memory.c $(pkg-config --cflags --libs marrow) -o in_memory && ./in_memory
 */
#include <marrow.h>
#include <string.h>

/* A triangle that slides 2 units along X in a second. Its numbers are in a second file. */
static const char gltf[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
    " \"nodes\": [{\"name\": \"sail\", \"mesh\": 0}],"
    " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
    " \"animations\": [{\"samplers\": [{\"input\": 1, \"output\": 2}], \"channels\":"
    "  [{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": \"translation\"}}]}],"
    " \"buffers\": [{\"uri\": \"sail.bin\", \"byteLength\": 68}],"
    " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 68}], \"accessors\": ["
    "  {\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"},"
    "  {\"bufferView\": 0, \"componentType\": 5126, \"count\": 2, \"type\": \"SCALAR\","
    "   \"byteOffset\": 36},"
    "  {\"bufferView\": 0, \"componentType\": 5126, \"count\": 2, \"type\": \"VEC3\","
    "   \"byteOffset\": 44}]}";
static const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 2, 0, 0};

static bool give_file(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    *bytes = numbers;
    *size = sizeof numbers;
    return strcmp(path, "sail.bin") == 0;
}

/* A real program would copy the bytes here. */
static bool take_file(void *user, const char *path, const void *bytes, size_t size)
{
    (void)user;
    printf("%s: %zu bytes that begin %.4s\n", path, size, (const char *)bytes);
    return true;
}

static void print_vertices(const marrow_snapshot *snapshot)
{
    const marrow_shape *shape = NULL;
    for (size_t at = 0; (shape = marrow_snapshot_shape(snapshot, at)); at++)
        for (const float *v = shape->posed_positions;
             v < shape->posed_positions + 3 * shape->vertex_count; v += 3)
            printf("%g %g %g\n", v[0], v[1], v[2]);
}

int main(void)
{
    marrow_context *context = marrow_context_new();
    if (!context)
        return 1;
    marrow_context_set_reader(context, give_file, NULL, NULL);
    marrow_context_set_writer(context, take_file, NULL);

    marrow_model *model = NULL;
    marrow_pose *pose = NULL;
    marrow_snapshot *snapshot = NULL;
    bool failed =
        marrow_model_load_memory(context, gltf, strlen(gltf), "sail.gltf", NULL, &model) ||
        marrow_pose_new(context, model, &pose) || marrow_pose_play(context, pose, NULL, 0.25) ||
        marrow_snapshot_new(context, pose, &snapshot);
    if (!failed) {
        print_vertices(snapshot);
        failed = marrow_convert(context, pose, NULL, "sail.cgfx") != MARROW_OK;
    }

    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(context, at)); at++)
        marrow_message_print(message, stderr);
    marrow_snapshot_free(snapshot);
    marrow_pose_free(pose);
    marrow_model_free(model);
    marrow_context_free(context);
    return failed;
}
