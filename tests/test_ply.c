/* PLY. */
#include "text_formats.h"

#define START "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define RGB(type) "property " type " red\nproperty " type " green\nproperty " type " blue\n"
#define CORNERS "0 0 0\n2 0 0\n2 3 0\n0 3 0\n"
#define QUAD START "element vertex 4\n" XYZ FACES(1) "end_header\n" CORNERS "4 0 1 2 3\n"

TEST_EACH(a_text_ply_reads_alike_however_it_is_saved, SAVED_FORMS)
{
    marrow_model *model = load_saved_form(QUAD, _i);
    assert_no_messages();
    ck_assert_str_eq(bone_names(model), "root,saved");
    ck_assert_double_eq(area_of(model, 0), 6);
}

static char *put_number(char *at, const void *number, size_t size, bool is_big_endian)
{
    for (size_t byte = 0; byte < size; byte++)
        *at++ = ((const char *)number)[is_big_endian ? size - 1 - byte : byte];
    return at;
}

#define PUT(type, value) end = put_number(end, &(type){(type)(value)}, sizeof(type), _i)

/* Its first byte of data is a line feed, and it has what no text does. */
TEST_EACH(a_binary_ply_is_read_in_either_byte_order, 2)
{
    char *bytes = zeroed(1024, 1);
    char *end = bytes + snprintf(bytes, 512,
                                 "ply\r\nformat binary_%s_endian 1.0\r\nelement face 1\nproperty "
                                 "list uint8 uint16 skipped\n"
                                 "property list ushort uint vertex_index\nelement vertex "
                                 "3\nproperty double x\nproperty float32 y\n"
                                 "property short z\nproperty ushort red\nproperty char s\nproperty "
                                 "int t\nend_header\r\n",
                                 _i ? "big" : "little");
    *end = '\n';
    end += 21;
    PUT(uint16_t, 3);
    for (int at = 0; at < 3; at++)
        PUT(uint32_t, 2 - at);
    for (int at = 0; at < 3; at++) {
        PUT(double, 0.5 * at);
        PUT(float, at *at);
        PUT(int16_t, -300);
        PUT(uint16_t, 13107);
        PUT(int8_t, -1);
        PUT(int32_t, -70000);
    }
    write_bytes("model", bytes, (size_t)(end - bytes));
    assert_runs(run("marrow tree model --encoding Shift_JIS"));
    marrow_model *model = load("model");
    assert_message("unread-content", 4);
    assert_corner(model, 0, MR_POSITION, 0, 1, 4, -300);
    assert_corner(model, 0, MR_VERTEX_COLOR, 0, 0.2F, 0, 0);
    assert_corner(model, 0, MR_UV0, 0, -1, -70000, 0);
}

TEST_EACH(a_cloud_keeps_its_colours_and_normals, 4)
{
    static const char *const forms[][2] = {{"uchar", "255 51 0 51"},
                                           {"float", "1 .2 0 .2"},
                                           {"float", "255 51 0 51"},
                                           {"uchar", "255 51 0 0"}};
    const char *type = forms[_i][0];
    marrow_model *model =
        load_as("a.ply",
                text_of(START "element vertex 1\n" XYZ RGB(
                            "%s") "property %s alpha\n"
                                  "property float nx\nproperty float ny\nproperty float nz\n" FACES(
                                      0) "end_header\n1 2 3 %s 0 1 0\n",
                        type, type, type, type, forms[_i][1]));
    assert_no_messages();
    ck_assert_int_eq(model->shapes->sets->streams->topology, MR_POINTS);
    assert_corner(model, 0, MR_VERTEX_COLOR, 0, 1, 0.2F, 0);
    assert_corner(model, 0, MR_NORMAL, 0, 0, 1, 0);
    ck_assert_float_eq(corner_value(model, 0, MR_VERTEX_COLOR, 0).w, _i == 3 ? 1 : 0.2F);
    ck_assert_int_eq(model->materials->pbr->alpha_mode, _i == 3 ? MR_ALPHA_OPAQUE : MR_ALPHA_BLEND);
}

TEST(faces_and_edges_have_colours_of_their_own)
{
    marrow_model *model = load_as(
        "a.ply",
        START "element vertex 4\n" XYZ FACES(2)
            RGB("uchar") "element edge 1\nproperty int vertex1\nproperty int vertex2\n" RGB(
                "uchar") "end_header\n" CORNERS "3 0 1 2 255 0 0\n3 0 2 3 0 255 0\n3 1 0 0 255\n");
    assert_no_messages();
    assert_corner(model, 0, MR_VERTEX_COLOR, 0, 1, 0, 0);
    assert_corner(model, 0, MR_VERTEX_COLOR, 3, 0, 1, 0);
    ck_assert_int_eq(model->shapes[1].sets->streams->topology, MR_LINES);
    assert_corner(model, 1, MR_POSITION, 0, 0, 3, 0);
    assert_corner(model, 1, MR_VERTEX_COLOR, 1, 0, 0, 1);
}

TEST(a_strips_triangles_all_face_one_way)
{
    marrow_model *model = load_as(
        "a.ply", START "element vertex 4\n" XYZ "element tristrips 1\nproperty list int int "
                       "vertex_indices\nend_header\n" CORNERS "8 0 1 3 2 -1 0 1 2\n");
    ck_assert_double_eq(area_of(model, 0), 9);
}

TEST(each_texture_file_is_a_material)
{
    write_pair("red one.png", PURE_RED, PURE_RED);
    write_pair("blue.png", PURE_BLUE, PURE_BLUE);
    marrow_model *model = load_as(
        "a.ply", START
        "comment TextureFile red one.png\ncomment TextureFile blue.png\n"
        "element vertex 4\n" XYZ FACES(
            2) "property list uchar float texcoord\nproperty int texnumber\nend_header\n" CORNERS
               "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 .5 .25 1 1 0 1 0\n");
    assert_no_messages();
    ck_assert_str_eq(material_names(model), "red one,blue");
    ck_assert_uint_eq(base_texel(model, model->meshes[0].material, 0), PURE_BLUE);
    ck_assert_uint_eq(base_texel(model, model->meshes[1].material, 0), PURE_RED);
    assert_corner(model, 1, MR_UV0, 0, 0.5F, 0.25F, 0);
}

static const text_fault faults[] = {
    {"ascii", "morse", "bad-statement", 2, MARROW_BAD_INPUT},
    {"float y", "real y", "bad-statement", 5, MARROW_BAD_INPUT},
    {"vertex 4", "vertex -4", "bad-statement", 3, MARROW_BAD_INPUT},
    {"float x", "float w", "missing-position", 3, MARROW_BAD_INPUT},
    {"end_header\n", "", "bad-statement", 9, MARROW_BAD_INPUT},
    {"2 3 0", "2 three 0", "bad-number", 12, MARROW_BAD_INPUT},
    {"2 3 0", "2 nan 0", "bad-number", 12, MARROW_BAD_INPUT},
    {"2 3 0", "2 3", "wrong-count", 12, MARROW_BAD_INPUT},
    {"vertex 4", "vertex 5", "wrong-count", 14, MARROW_BAD_INPUT},
    {"face 1", "face 999999999999", "cut-short", 14, MARROW_BAD_INPUT},
    {"4 0 1 2 3", "4 0 1 2 4", "index-range", 14, MARROW_BAD_INPUT},
    {"4 0 1 2 3", "4 0 1 2 3\n3 0 1 2", "unread-content", 15},
    {"element face", "element cell", "unread-content", 7},
    {"element v", "comment TextureFile a.png\nelement v", "unread-content", 3},
    {"element v", "Created by hand\nelement v", "unknown-element", 3},
};

TEST_EACH(a_fault_of_a_ply_is_told_with_its_line, MR_COUNT(faults))
{
    assert_fault("a.ply", QUAD, &faults[_i]);
}
