/* STL. */
#include "text_formats.h"

#define FACET(a, b, c)                                                                             \
    "facet normal 0 0 1\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet"  \
    "\n"
#define SOLID "solid roof\n" FACET("0 0 0", "2 0 0", "0 1.5e0 0") "endsolid roof\n"

TEST_EACH(a_text_stl_reads_alike_however_it_is_saved, SAVED_FORMS)
{
    marrow_model *model = load_saved_form(SOLID, _i);
    assert_no_messages();
    ck_assert_str_eq(bone_names(model), "root,roof");
    ck_assert_double_eq(area_of(model, 0), 1.5);
}

TEST(each_solid_is_a_bone)
{
    marrow_model *model = load_as(
        "a.stl",
        SOLID "solid\nendsolid\nSOLID left wall\nFACET NORMAL nan nan nan OUTER LOOP "
              "VERTEX 0 0 5 VERTEX 2 0 5 VERTEX 2 2 5 VERTEX 0 2 5 ENDLOOP ENDFACET\nEND SOLID\n");
    assert_no_messages();
    ck_assert_str_eq(bone_names(model), "root,roof,solid,left wall");
    ck_assert_str_eq(model->meshes[1].node_name, "left wall");
    ck_assert_double_eq(area_of(model, 1), 4);
    ck_assert_int_eq(model->material_count, 1);
}

TEST(a_line_that_repeats_gives_the_same_vertex_in_any_solid)
{
    marrow_model *model = load_as(
        "a.stl", "solid a\n" FACET("0.0 0.0 0", "2.0 0.0 0", "0.0 3.0 0")
                     FACET("2.0 0.0 0", "2.0 3.0 0", "0.0 3.0 0") "endsolid\nsolid b\n" FACET(
                         "2.0 3.0 0", "0.0 0.0 0", "4.0 0.0 0") "endsolid\n");
    ck_assert_int_eq(model->shapes->vertices->count, 4);
    ck_assert_double_eq(area_of(model, 0), 6);
    ck_assert_double_eq(area_of(model, 1), 6);
}

enum { BINARY_SIZE = 84 + 2 * 50 };

/* Two facets make a rectangle of 2 by 3. */
static char *binary(const char *header, uint16_t first, uint16_t second)
{
    static const float facets[2][12] = {{0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0},
                                        {0, 0, 1, 2, 0, 0, 2, 3, 0, 0, 3, 0}};
    char *bytes = zeroed(BINARY_SIZE + 50, 1);
    snprintf(bytes, 81, "%-80s", header);
    bytes[80] = 2;
    for (size_t at = 0; at < 2; at++) {
        memcpy(bytes + 84 + 50 * at, facets[at], sizeof *facets);
        memcpy(bytes + 132 + 50 * at, at ? &second : &first, sizeof first);
    }
    write_bytes("model", bytes, BINARY_SIZE);
    return bytes;
}

TEST_EACH(a_binary_stl_is_known_whatever_its_header_says, 3)
{
    static const char *const headers[] = {"", "solid roof",
                                          "solid a\nfacet normal 0 0 1\nv 1 2 3\n"};
    binary(headers[_i], 0, 0);
    marrow_model *model = load("model");
    assert_no_messages();
    ck_assert_double_eq(area_of(model, 0), 6);
    ck_assert(!mr_has_attribute(model->shapes->vertices, MR_VERTEX_COLOR));
    if (_i < 2)
        assert_contains(run("cat model | marrow tree -").out, "2 triangles");
}

TEST(both_kinds_of_facet_colour_are_read)
{
    binary("", 0x8000 | 31 << 10 | 10 << 5, 0);
    marrow_model *model = load("model");
    assert_corner(model, 0, MR_VERTEX_COLOR, 2, 1, 10 / 31.F, 0);
    assert_corner(model, 0, MR_VERTEX_COLOR, 3, 0.8F, 0.8F, 0.8F);
    assert_rgb(model->materials->pbr->base, 1, 1, 1);
    binary("COLOR=\x33\x66\xFF\xFF", 31 << 10 | 10 << 5, 0x8000);
    model = load("model");
    assert_corner(model, 0, MR_VERTEX_COLOR, 2, 0, 10 / 31.F, 1);
    assert_corner(model, 0, MR_VERTEX_COLOR, 3, 0.2F, 0.4F, 1);
}

TEST_EACH(a_fault_of_a_binary_stl_is_told_with_its_offset, 3)
{
    static const char *const codes[] = {"cut-short", "wrong-count", "bad-number"};
    char *bytes = binary("solid", 0, 0);
    bytes[80] = (char)(_i == 0 ? 3 : _i == 1 ? 1 : 2);
    if (_i == 2)
        memcpy(bytes + 150, &(float){NAN}, sizeof(float));
    write_bytes("a.stl", bytes, BINARY_SIZE);
    ck_assert_int_eq(try_loading("a.stl"), MARROW_BAD_INPUT);
    ck_assert_str_eq(find_message(codes[_i])->pointer, _i ? "0x86" : "0xB8");
}

static const text_fault faults[] = {
    {"2 0 0", "2 x 0", "bad-number", 5, MARROW_BAD_INPUT},
    {"2 0 0", "2 0", "wrong-count", 5, MARROW_BAD_INPUT},
    {"2 0 0", "2 0 0 7", "bad-statement", 5, MARROW_BAD_INPUT},
    {"vertex 2 0 0\n", "", "partial-triangle", 2, MARROW_BAD_INPUT},
    {"endsolid roof\n", "", "cut-short", 8, MARROW_BAD_INPUT},
    {"normal 0 0 1", "normal 0 0 -1", "reversed-facet", 2},
    {"facet n", "color 1 0 0\nfacet n", "unread-content", 2},
    {"2 0 0", "2,0 0 0", "decimal-comma", 5},
};

TEST_EACH(a_fault_of_a_text_stl_is_told_with_its_line, MR_COUNT(faults))
{
    assert_fault("a.stl", SOLID, &faults[_i]);
}
