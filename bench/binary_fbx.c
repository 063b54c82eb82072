/* A plain binary FBX, with packed arrays as modelling programs write them. assimp 5.2 cannot read
 * the binary files that it writes itself. */
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static void put_word(FILE *file, size_t value)
{
    fwrite(&(uint32_t){(uint32_t)value}, sizeof(uint32_t), 1, file);
}

static void put_word_at(FILE *file, long place, size_t value)
{
    fseek(file, place, SEEK_SET);
    put_word(file, value);
    fseek(file, 0, SEEK_END);
}

static void put_array(FILE *file, const void *items, size_t count, size_t size)
{
    struct libdeflate_compressor *packer = need(libdeflate_alloc_compressor(1));
    size_t room = libdeflate_zlib_compress_bound(packer, count * size);
    void *packed = need(malloc(room));
    size_t length = libdeflate_zlib_compress(packer, items, count * size, packed, room);
    put_word(file, count);
    put_word(file, 1);
    put_word(file, length);
    fwrite(packed, 1, length, file);
    free(packed);
    libdeflate_free_compressor(packer);
}

/* An array, or a string, with its count; or a number. */
typedef struct {
    char type;
    size_t count;
    const void *items;
} property;

#define TEXT(text) ((property){'S', sizeof(text) - 1, text})
#define PROPERTIES(...) ((const property[]){__VA_ARGS__, {0}})

/* Returns its place, for end_record. */
static long begin_record(FILE *file, const char *name, const property *properties)
{
    long start = ftell(file);
    fwrite((uint32_t[3]){0}, sizeof(uint32_t), 3, file);
    fprintf(file, "%c%s", (int)strlen(name), name);
    long first = ftell(file);
    const property *next = properties;
    for (; next->type; next++) {
        fputc(next->type, file);
        if (next->type == 'd' || next->type == 'i')
            put_array(file, next->items, next->count, next->type == 'd' ? 8 : 4);
        else
            put_word(file, next->count);
        if (next->type == 'S')
            fwrite(next->items, 1, next->count, file);
        if (next->type == 'L')
            put_word(file, 0);
    }
    put_word_at(file, start + 4, (size_t)(next - properties));
    put_word_at(file, start + 8, (size_t)(ftell(file) - first));
    put_word_at(file, start, (size_t)ftell(file));
    return start;
}

static long begin_group(FILE *file, const char *name)
{
    return begin_record(file, name, &(property){0});
}

/* For one that has others inside it. */
static void end_record(FILE *file, long start)
{
    fwrite((char[13]){0}, 1, 13, file);
    put_word_at(file, start, (size_t)ftell(file));
}

static void put_values(FILE *file, const char *name, const mr_vertices *vertices, mr_usage usage,
                       const int32_t *corners, size_t count)
{
    size_t components = usage == MR_UV0 ? 2 : 3;
    double *numbers = need(calloc(count * components + 1, sizeof *numbers));
    for (size_t at = 0; at < count * components; at++) {
        size_t item = at / components;
        int32_t vertex = corners ? MR_MAX(corners[item], ~corners[item]) : (int32_t)item;
        numbers[at] = mr_vertex_value(vertices, usage, (uint32_t)vertex).raw[at % components];
    }
    begin_record(file, name, PROPERTIES({'d', count * components, numbers}));
    free(numbers);
}

static long begin_layer_element(FILE *file, const char *name, bool is_indexed)
{
    long start = begin_record(file, name, PROPERTIES({'I'}));
    begin_record(file, "MappingInformationType", PROPERTIES(TEXT("ByPolygonVertex")));
    begin_record(file, "ReferenceInformationType",
                 PROPERTIES(is_indexed ? TEXT("IndexToDirect") : TEXT("Direct")));
    return start;
}

static void put_geometry(FILE *file, const mr_shape *shape)
{
    const mr_vertices *vertices = shape->vertices;
    size_t count = 0, room = 3 * mr_count_triangles(shape->sets);
    int32_t *indices = need(calloc(2 * room, sizeof *indices)), *corners = indices + room;
    for (mr_triangle_walk walk = {.set = shape->sets}; mr_next_triangle(&walk);) {
        for (int corner = 0; corner < 3; corner++, count++) {
            indices[count] = (int32_t)walk.corners[corner];
            corners[count] = corner == 2 ? ~indices[count] : indices[count];
        }
    }
    long geometry = begin_record(file, "Geometry",
                                 PROPERTIES({'L', 1}, TEXT("shape\0\1Geometry"), TEXT("Mesh")));
    put_values(file, "Vertices", vertices, MR_POSITION, NULL, (size_t)vertices->count);
    begin_record(file, "PolygonVertexIndex", PROPERTIES({'i', count, corners}));
    long element = begin_layer_element(file, "LayerElementNormal", false);
    put_values(file, "Normals", vertices, MR_NORMAL, corners, count);
    end_record(file, element);
    element = begin_layer_element(file, "LayerElementUV", true);
    put_values(file, "UV", vertices, MR_UV0, NULL, (size_t)vertices->count);
    begin_record(file, "UVIndex", PROPERTIES({'i', count, indices}));
    end_record(file, element);
    long layer = begin_record(file, "Layer", PROPERTIES({'I'}));
    for (int at = 0; at < 2; at++) {
        element = begin_group(file, "LayerElement");
        begin_record(file, "Type",
                     PROPERTIES(at ? TEXT("LayerElementUV") : TEXT("LayerElementNormal")));
        begin_record(file, "TypedIndex", PROPERTIES({'I'}));
        end_record(file, element);
    }
    end_record(file, layer);
    end_record(file, geometry);
    free(indices);
}

static void write_file(const void *argument)
{
    enum { FBX_VERSION = 7400 };
    const frame_case *which = argument;
    scene made = make_scene(which, 1);
    FILE *file = need(fopen(which->name, "wb"));
    fwrite("Kaydara FBX Binary  \0\x1a", 1, 23, file);
    put_word(file, FBX_VERSION);
    long group = begin_group(file, "FBXHeaderExtension");
    begin_record(file, "FBXVersion", PROPERTIES({'I', FBX_VERSION}));
    end_record(file, group);
    group = begin_group(file, "Objects");
    put_geometry(file, made.model->shapes);
    long model =
        begin_record(file, "Model", PROPERTIES({'L', 2}, TEXT("object\0\1Model"), TEXT("Mesh")));
    begin_record(file, "Version", PROPERTIES({'I', 232}));
    end_record(file, model);
    end_record(file, group);
    group = begin_group(file, "Connections");
    begin_record(file, "C", PROPERTIES(TEXT("OO"), {'L', 2}, {'L', 0}));
    begin_record(file, "C", PROPERTIES(TEXT("OO"), {'L', 1}, {'L', 2}));
    end_record(file, group);
    fwrite((char[13]){0}, 1, 13, file);
    if (fclose(file) != 0)
        give_up(which->name);
    free_scene(&made);
}

void write_ellipsoid_as_fbx(int triangles, const char *path)
{
    peak_memory_of(write_file, &(frame_case){build_ellipsoid, path, 64, 64, 1, triangles});
}
