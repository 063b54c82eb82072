/* Small FBX files in text, for tests. In all of these, ' stands for ". */
#ifndef TESTS_FBX_TEXT_H
#define TESTS_FBX_TEXT_H

#include "support.h"

#define PROPERTY(name, values) "P: '" name "','','','A'," values "\n"
#define PROPERTIES(list) "Properties70: {\n" list "}\n"
#define NODE(id, name, properties)                                                                 \
    "Model: " #id ",'Model::" name "','Null' {\n" PROPERTIES(properties) "}\n"
#define GEOMETRY(id, records) "Geometry: " #id ",'Geometry::','Mesh' {\n" records "}\n"
/* From the origin to 1 along X and along Y. */
#define TRIANGLE "Vertices: *9 {a: 0,0,0,1,0,0,0,1,0}\nPolygonVertexIndex: *3 {a: 0,1,-3}\n"
#define JOIN(from, to) "C: 'OO'," #from "," #to "\n"
#define DRIVE(from, to, property) "C: 'OP'," #from "," #to ",'" property "'\n"
#define ELEMENT(kind, mapping, records)                                                            \
    "LayerElement" kind ": 0 {\nMappingInformationType: '" mapping "'\n" records "}\n"

#define TICKS_1 "46186158000"
#define TICKS_2 "92372316000"
#define TICKS_4 "184744632000"

/* `header` is more records for the top level. */
char *fbx_text(const char *header, const char *objects, const char *connections);
/* It must succeed. */
marrow_model *load_fbx(const char *header, const char *objects, const char *connections);

#endif
