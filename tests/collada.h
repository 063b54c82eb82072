/* COLLADA files made of small pieces, for the tests of reading it. */
#ifndef TESTS_COLLADA_H
#define TESTS_COLLADA_H

#include "model/pbr.h"
#include "support.h"

#define IDENTITY "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"
#define VERTEX "<input semantic='VERTEX' source='#v' offset='0'/>"
#define SHOWN "<instance_geometry url='#g'/>"

/* Its array holds numbers unless it starts with a letter. */
static inline char *source(const char *id, int stride, const char *items)
{
    const char *array = *items >= 'A' ? "Name_array" : "float_array";
    return text_of("<source id='%s'><%s id='%s-array'>%s</%s><technique_common><accessor "
                   "source='#%s-array' stride='%d'/></technique_common></source>",
                   id, array, id, items, array, id, stride);
}

/* `parts` are its primitives, and any other sources. */
static inline char *geometry(const char *id, const char *positions, const char *parts)
{
    return text_of("<library_geometries><geometry id='%s'><mesh>%s<vertices id='v'><input "
                   "semantic='POSITION' source='#p'/></vertices>%s</mesh></geometry>"
                   "</library_geometries>",
                   id, source("p", 3, positions), parts);
}

/* Geometry g, from the origin to 1 on X and on Y. */
static inline char *triangle(void)
{
    return geometry("g", "0 0 0 1 0 0 0 1 0", "<triangles>" VERTEX "<p>0 1 2</p></triangles>");
}

/* The libraries start on line 2, and the nodes on the line after them. */
static inline char *collada(const char *libraries, const char *nodes)
{
    return text_of("<COLLADA>\n%s\n<library_visual_scenes><visual_scene id='s'>%s</visual_scene>"
                   "</library_visual_scenes></COLLADA>",
                   libraries, nodes);
}

static inline marrow_status try_collada(const char *libraries, const char *nodes)
{
    write_text("in.dae", collada(libraries, nodes));
    return try_loading("in.dae");
}

/* It may be warned of. */
static inline marrow_model *open_collada(const char *libraries, const char *nodes)
{
    write_text("in.dae", collada(libraries, nodes));
    return load("in.dae");
}

static inline marrow_model *load_collada(const char *libraries, const char *nodes)
{
    marrow_model *model = open_collada(libraries, nodes);
    assert_no_messages();
    return model;
}

/* An <animation> of one channel. `ways` and `tangents` may be NULL; those are in and then out. */
static inline char *animation(const char *target, const char *times, const char *values,
                              const char *ways, const char *const tangents[2])
{
    return text_of(
        "<animation>%s%s%s%s%s<sampler id='k'><input semantic='INPUT' source='#t'/><input "
        "semantic='OUTPUT' source='#o'/>%s%s</sampler><channel source='#k' "
        "target='%s'/></animation>",
        source("t", 1, times), source("o", 1, values), ways ? source("w", 1, ways) : "",
        tangents ? source("in", 1, tangents[0]) : "", tangents ? source("out", 1, tangents[1]) : "",
        ways ? "<input semantic='INTERPOLATION' source='#w'/>" : "",
        tangents ? "<input semantic='IN_TANGENT' source='#in'/><input semantic='OUT_TANGENT' "
                   "source='#out'/>"
                 : "",
        target);
}

static inline char *animations(const char *all)
{
    return text_of("<library_animations>%s</library_animations>", all);
}

#endif
