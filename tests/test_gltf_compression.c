/* Draco and meshopt. Each fixture is one tetrahedron, packed by its library's own encoder. */
#include <meshoptimizer.h>

#include "support.h"

#define CORNERS "v 0 0 0\nv 4 0 0\nv 0 2 0\nv 0 0 1"

enum { JSON_START = 20, CHUNK_HEADER = 8 };

/* Leaves the fixture's buffer in packed.bin, and returns its JSON with ' for ". */
static char *take_apart(const char *name)
{
    size_t size = 0;
    char *file = read_file(source_path(text_of("tests/fixtures/gltf/%s.glb", name)), &size);
    size_t length = word_at(file + 12), start = JSON_START + length + CHUNK_HEADER;
    write_bytes("packed.bin", file + start, size - start);
    return replaced(replaced_everywhere(text_of("%.*s", (int)length, file + JSON_START), "\"", "'"),
                    "'buffers':[{", "'buffers':[{'uri':'packed.bin',");
}

static const char *saved(const char *json)
{
    write_text("in.gltf", replaced_everywhere(json, "'", "\""));
    return "in.gltf";
}

static void change_byte(size_t at, uint8_t value)
{
    size_t size = 0;
    char *bytes = read_file("packed.bin", &size);
    bytes[at] = (char)value;
    write_bytes("packed.bin", bytes, size);
}

static void assert_refused(const char *json, const char *code, const char *words)
{
    ck_assert_int_ne(try_loading(saved(json)), MARROW_OK);
    ck_assert_msg(find_message(code), "%.2000s", all_messages());
    assert_contains(all_messages(), words);
}

/* Its volume is 4 x 2 x 1 / 6 only if all four faces are there and look outwards. */
static void assert_tetrahedron(const marrow_model *model)
{
    assert_points(pose_of(model), CORNERS, 1e-4);
    const mr_shape *shape = model->shapes;
    vec3s inside = mr_vec3(0.5F, 0.25F, 0.25F);
    float volume = 0;
    for (mr_triangle_walk walk = {shape->sets}; mr_next_triangle(&walk);) {
        vec3s to[3];
        for (int at = 0; at < 3; at++)
            to[at] = glms_vec3_sub(mr_vertex_position(shape->vertices, walk.corners[at]), inside);
        volume += glms_vec3_dot(to[0], glms_vec3_cross(to[1], to[2])) / 6;
    }
    ck_assert_float_eq_tol(volume, 8.0F / 6, 1e-3F);
}

static vec4s value_near(const marrow_model *model, mr_usage usage, float x, float y, float z)
{
    const mr_vertices *vertices = model->shapes->vertices;
    uint32_t at = 0;
    while (glms_vec3_distance(mr_vertex_position(vertices, at), mr_vec3(x, y, z)) > 0.01F)
        ck_assert_int_lt(++at, vertices->count);
    return mr_vertex_value(vertices, usage, at);
}

TEST_EACH(meshopt_unpacks_each_mode_and_filter_under_either_name, 2)
{
    marrow_model *model =
        load(saved(replaced_everywhere(take_apart("meshopt"), "EXT_", _i ? "KHR_" : "EXT_")));
    assert_no_messages();
    assert_tetrahedron(model);
    assert_near(glms_vec3(value_near(model, MR_NORMAL, 0, 0, 0)), 0, 0, -1);
    assert_near(glms_vec3(value_near(model, MR_NORMAL, 4, 0, 0)), 1, 0, 0);
    assert_points(playing(model, NULL, 1), "v 0 0 0\nv 0 4 0\nv -2 0 0\nv 0 0 1", 1e-3);
}

static const char *const bad_views[][4] = {
    {"'byteStride':12,'mode'", "'byteStride':10,'mode'", "bad-gltf", "a multiple of 4"},
    {"'byteStride':12,'mode'", "'byteStride':260,'mode'", "bad-gltf", "up to 256"},
    {"'byteStride':2,'mode'", "'byteStride':1,'mode'", "bad-gltf", "2 or 4"},
    {"'count':9,'byteStride'", "'count':8,'byteStride'", "bad-gltf", "whole triangles"},
    {"EXPONENTIAL", "OCTAHEDRAL", "bad-gltf", "4 or 8"},
    {"EXPONENTIAL", "SHINY", "bad-gltf", "NONE, OCTAHEDRAL"},
    {"'mode':'INDICES'", "'mode':'INDICES','filter':'OCTAHEDRAL'", "bad-gltf", "without a filter"},
    {"'mode':'INDICES'", "'style':'INDICES'", "bad-gltf", "ATTRIBUTES, TRIANGLES or INDICES"},
    {"'count':4,'byteStride'", "'count':400,'byteStride'", "bad-compression", "400 elements"},
    {"'buffer':0,'byteOffset':0", "'buffer':0,'byteOffset':900", "buffer-range", "cut short"},
};

TEST_EACH(a_bad_meshopt_view_is_refused, MR_COUNT(bad_views))
{
    assert_refused(replaced(take_apart("meshopt"), bad_views[_i][0], bad_views[_i][1]),
                   bad_views[_i][2], bad_views[_i][3]);
}

enum { BLOCK = 256 };

/* The plainest coding of whole blocks: each byte's change from the last, with its sign lowest. */
static int pack_plainly(const int8_t *vertices, int count, uint8_t *packed)
{
    enum { OLDER_CODING = 0xa0, WIDTHS = BLOCK / 64, TAIL = 32 };
    uint8_t *next = packed;
    *next++ = OLDER_CODING;
    for (int first = 0; first < 4 * count; first += 4 * BLOCK) {
        for (int byte = first; byte < first + 4; byte++) {
            next = (uint8_t *)memset(next, 0xFF, WIDTHS) + WIDTHS;
            for (int at = byte; at < first + 4 * BLOCK; at += 4) {
                const uint8_t change = (uint8_t)(vertices[at] - (at < 4 ? 0 : vertices[at - 4]));
                *next++ = (uint8_t)(change < 128 ? 2 * change : 511 - 2 * change);
            }
        }
    }
    memset(next, 0, TAIL);
    return (int)(next - packed) + TAIL;
}

/* They are read as positions, which are kept as they are. The formula is the extension's. */
TEST(each_octahedral_byte_becomes_the_nearest_step_on_every_processor)
{
    enum { COUNT = BLOCK * 255 };
    static int8_t codes[COUNT][4];
    static uint8_t packed[2 * sizeof codes];
    for (int at = 0; at < COUNT; at++)
        memcpy(codes[at], (int8_t[]){(int8_t)(at % BLOCK - 128), (int8_t)(at / BLOCK - 127), 127},
               3);
    const int size = pack_plainly((const int8_t *)codes, COUNT, packed);
    write_bytes("packed.bin", packed, (size_t)size);
    const marrow_model *model = load(saved(
        text_of("{'asset':{'version':'2.0'},'extensionsUsed':['EXT_meshopt_compression',"
                "'KHR_mesh_quantization'],'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
                "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
                "'accessors':[{'bufferView':0,'componentType':5120,'type':'VEC3','count':%d}],"
                "'buffers':[{'uri':'packed.bin','byteLength':%d},{'byteLength':%d}],"
                "'bufferViews':[{'buffer':1,'byteLength':%d,'byteStride':4,'extensions':{"
                "'EXT_meshopt_compression':{'buffer':0,'byteLength':%d,'byteStride':4,'count':%d,"
                "'mode':'ATTRIBUTES','filter':'OCTAHEDRAL'}}}]}",
                COUNT, size, 4 * COUNT, 4 * COUNT, size, COUNT)));
    ck_assert_int_eq(model->shapes->vertices->count, COUNT);
    double worst = 0;
    for (uint32_t at = 0; at < COUNT; at++) {
        const double x = codes[at][0], y = codes[at][1], z = 127 - fabs(x) - fabs(y);
        const double way[3] = {x - copysign(fmin(z, 0), x), y - copysign(fmin(z, 0), y), z};
        const double length = sqrt(way[0] * way[0] + way[1] * way[1] + z * z);
        const vec3s read = mr_vertex_position(model->shapes->vertices, at);
        for (int axis = 0; axis < 3; axis++)
            worst = fmax(worst, fabs(read.raw[axis] - 127 * way[axis] / length));
    }
    ck_assert(worst < 0.5001);
}

/* Later versions have these. */
#if MESHOPTIMIZER_VERSION < 230
TEST(what_the_installed_meshoptimizer_lacks_is_refused_by_name)
{
    char *json = replaced_everywhere(take_apart("meshopt"), "EXT_", "KHR_");
    assert_refused(replaced(json, "OCTAHEDRAL", "COLOR"), "unsupported-extension", "COLOR filter");
    change_byte(0, 0xa1);
    assert_refused(json, "unsupported-extension", "newer coding (0xa1) of KHR_meshopt_compression");
}

TEST(a_plain_copy_serves_where_meshoptimizer_is_too_old)
{
    char *json = replaced_everywhere(take_apart("meshopt"), "EXT_", "KHR_");
    change_byte(0, 0xa1);
    write_bytes("plain.bin", (const float[]){0, 0, 0, 4, 0, 0, 0, 2, 0, 0, 0, 1}, 48);
    json = replaced(json, "Required':['KHR_meshopt_compression',", "Required':[");
    assert_tetrahedron(
        load(saved(replaced(json, "},{'byteLength'", "},{'uri':'plain.bin','byteLength'"))));
}
#endif

TEST(a_plain_copy_serves_where_draco_is_not_required)
{
    marrow_model *model = load_gltf(
        "'extensionsUsed':['KHR_draco_mesh_compression'],'nodes':[{'mesh':0}],'meshes':[{"
        "'primitives':[{'attributes':{'POSITION':0},'extensions':{'KHR_draco_mesh_compression':{"
        "'bufferView':0,'attributes':{'POSITION':0}}}}]}]",
        (const char *[]){"VEC3 0 0 0  1 0 0  0 1 0", NULL});
    assert_no_messages();
    assert_bounds(pose_of(model), 0, 0, 0, 1, 1, 0);
}

#ifdef HAVE_DRACO
/* The unique ids are 7, 0 and 1. A strip's faces are triangles too, and counts are Draco's own. */
TEST_EACH(draco_gives_faces_and_each_attribute_by_its_id, 3)
{
    char *json = take_apart("draco");
    marrow_model *model = load(saved(_i == 0   ? json
                                     : _i == 1 ? replaced(json, "'mode':4", "'mode':5")
                                               : replaced(json, "'count':4", "'count':6")));
    assert_no_messages();
    assert_tetrahedron(model);
    ck_assert(glms_vec4_distance(value_near(model, MR_VERTEX_COLOR, 0, 0, 1),
                                 (vec4s){{0, 0, 1, 0.2F}}) < 1e-5F);
    ck_assert_float_eq_tol(value_near(model, MR_UV0, 4, 0, 0).x, 1, 1e-3F);
    ck_assert_float_eq_tol(value_near(model, MR_UV0, 0, 2, 0).y, 0.5F, 1e-3F);
}

static const char *const bad_meshes[][4] = {
    {"'POSITION':7", "'POSITION':2", "bad-compression", "no attribute of this id"},
    {"'POSITION':7", "'POSITION':1", "bad-compression", "its accessor's type"},
    {"'buffer':0,'byteLength':", "'buffer':0,'byteLength':40,'was':", "bad-compression", "unpack"},
    {"'buffer':0,'byteLength':", "'buffer':0,'byteLength':3,'was':", "bad-compression", "begin"},
    {"'bufferView':0", "'bufferView':5", "bad-gltf", "bufferView"},
};

TEST_EACH(a_bad_draco_mesh_is_refused, MR_COUNT(bad_meshes))
{
    assert_refused(replaced(take_apart("draco"), bad_meshes[_i][0], bad_meshes[_i][1]),
                   bad_meshes[_i][2], bad_meshes[_i][3]);
}

/* Its count of vertices, at byte 12, becomes 2^28 - 1. */
TEST(a_draco_mesh_that_promises_too_much_is_not_unpacked)
{
    char *json = take_apart("draco");
    for (size_t at = 12; at < 16; at++)
        change_byte(at, at < 15 ? 0xff : 0x7f);
    assert_refused(json, "memory-limit", "memory");
}
#else
TEST(a_build_without_draco_says_so)
{
    assert_refused(take_apart("draco"), "unsupported-extension", "install Marrow with libdraco");
}
#endif

TEST(the_library_does_not_start_with_the_cxx_runtime)
{
    needs_posix("the shared library");
    outcome needed = run("objdump -p '%s/.libs/libmarrow.so.1' | grep NEEDED", BUILD_FOLDER);
    assert_contains(needed.out, "libc.so");
    ck_assert(!strstr(needed.out, "draco") && !strstr(needed.out, "stdc++"));
}
