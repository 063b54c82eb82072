/* Lights, cameras, fog, and the scenes that number them. */
#ifndef MR_BCH_LAYOUT_SCENE_H
#define MR_BCH_LAYOUT_SCENE_H

#include "formats/bch/layout_file.h"

/* Lights, cameras and fogs begin alike. */
enum { MR_BCH_NODE_NAME = 0x00, MR_BCH_NODE_TRANSFORM = 0x04 };

/* ---- Lights ---- */

enum {
    MR_BCH_LIGHT_TYPE = 0x28,        /* 8 bits */
    MR_BCH_LIGHT_ENABLED = 0x29,     /* 8 bits */
    MR_BCH_LIGHT_FLAGS = 0x2A,       /* 8 bits */
    MR_BCH_LIGHT_ANGLE_TABLE = 0x2B, /* its input in the low 4 bits, and its scale in the high 4 */
    MR_BCH_LIGHT_METADATA = 0x2C
};
enum { MR_BCH_LIGHT_IS_TWO_SIDED = 1, MR_BCH_LIGHT_FADES = 2 };

/* A vertex or fragment light's type is the sum of its family and its shape. */
enum {
    MR_BCH_HEMISPHERE_TYPE = 1,
    MR_BCH_AMBIENT_TYPE = 2,
    MR_BCH_VERTEX_FAMILY = 4,
    MR_BCH_FRAGMENT_FAMILY = 8,
    MR_BCH_LIGHT_TYPES = 12
};
enum {
    MR_BCH_SPICA_DIRECTIONAL, /* SPICA's conversions from CGFX number each shape one too low */
    MR_BCH_DIRECTIONAL,
    MR_BCH_POINT,
    MR_BCH_SPOT,
    MR_BCH_LIGHT_SHAPES
};

enum {
    MR_BCH_HEMISPHERE_GROUND = 0x30,
    MR_BCH_HEMISPHERE_SKY = 0x40,
    MR_BCH_HEMISPHERE_DIRECTION = 0x50,
    MR_BCH_HEMISPHERE_BLEND_FACTOR = 0x5C,
    MR_BCH_HEMISPHERE_SIZE = 0x60
};
enum { MR_BCH_AMBIENT_COLOR = 0x30 /* four bytes */, MR_BCH_AMBIENT_SIZE = 0x34 };
enum {
    MR_BCH_VERTEX_LIGHT_AMBIENT = 0x30,
    MR_BCH_VERTEX_LIGHT_DIFFUSE = 0x40,
    MR_BCH_VERTEX_LIGHT_DIRECTION = 0x50,
    MR_BCH_VERTEX_LIGHT_ATTENUATION = 0x5C, /* constant, linear and quadratic */
    MR_BCH_VERTEX_LIGHT_SPOT_EXPONENT = 0x68,
    MR_BCH_VERTEX_LIGHT_SPOT_CUTOFF = 0x6C,
    MR_BCH_VERTEX_LIGHT_SIZE = 0x70
};
enum {
    MR_BCH_FRAGMENT_LIGHT_AMBIENT = 0x30, /* each colour has four bytes */
    MR_BCH_FRAGMENT_LIGHT_DIFFUSE = 0x34,
    MR_BCH_FRAGMENT_LIGHT_SPECULAR0 = 0x38,
    MR_BCH_FRAGMENT_LIGHT_SPECULAR1 = 0x3C,
    MR_BCH_FRAGMENT_LIGHT_DIRECTION = 0x40,
    MR_BCH_FRAGMENT_LIGHT_ATTENUATION_START = 0x54,
    MR_BCH_FRAGMENT_LIGHT_ATTENUATION_END = 0x58,
    MR_BCH_FRAGMENT_LIGHT_TABLES = 0x5C, /* the names of the distance table, and of the angle one */
    MR_BCH_FRAGMENT_LIGHT_SIZE = 0x6C
};
enum { MR_BCH_NAMED_SET = 0x00, MR_BCH_NAMED_TABLE = 0x04, MR_BCH_NAMED_SIZE = 0x08 };

/* ---- Cameras ---- */

enum {
    MR_BCH_CAMERA_VIEW_KIND = 0x28,       /* 8 bits */
    MR_BCH_CAMERA_PROJECTION_KIND = 0x29, /* 8 bits */
    MR_BCH_CAMERA_INHERITANCE = 0x2A,     /* 8 bits */
    MR_BCH_CAMERA_W_SCALE = 0x2C,
    MR_BCH_CAMERA_VIEW = 0x30,
    MR_BCH_CAMERA_PROJECTION = 0x34,
    MR_BCH_CAMERA_METADATA = 0x38,
    MR_BCH_CAMERA_SIZE = 0x3C
};
enum {
    MR_BCH_VIEW_TARGET = 0x00, /* a rotate view has its rotation here, and ends after it */
    MR_BCH_VIEW_UP = 0x0C      /* an aim view has only its twist here */
};
enum { MR_BCH_PERSPECTIVE, MR_BCH_ORTHOGRAPHIC, MR_BCH_PROJECTION_KINDS };
enum {
    MR_BCH_PROJECTION_NEAR = 0x00,
    MR_BCH_PROJECTION_FAR = 0x04,
    MR_BCH_PROJECTION_ASPECT = 0x08,
    MR_BCH_PROJECTION_HEIGHT = 0x0C, /* a perspective has its field of view here */
    MR_BCH_PROJECTION_SIZE = 0x10
};

/* ---- Fog ---- */

enum {
    MR_BCH_FOG_KIND = 0x28,  /* 8 bits */
    MR_BCH_FOG_FLAGS = 0x29, /* 8 bits */
    MR_BCH_FOG_COLOR = 0x2C, /* four bytes */
    MR_BCH_FOG_NEAR = 0x30,
    MR_BCH_FOG_FAR = 0x34,
    MR_BCH_FOG_DENSITY = 0x38,
    MR_BCH_FOG_METADATA = 0x3C,
    MR_BCH_FOG_SIZE = 0x40
};
enum { MR_BCH_FOG_FLIPS_DEPTH = 1, MR_BCH_FOG_ATTENUATES_BY_DISTANCE = 2 };

/* ---- Scenes ---- */

enum {
    MR_BCH_SCENE_NAME = 0x00,
    MR_BCH_SCENE_CAMERAS = 0x04,
    MR_BCH_SCENE_LIGHT_SETS = 0x0C,
    MR_BCH_SCENE_FOGS = 0x14,
    MR_BCH_SCENE_METADATA = 0x1C,
    MR_BCH_SCENE_SIZE = 0x20
};

/* These give a number to a camera or a fog, and to an array of the names of lights. */
enum { MR_BCH_NUMBERED_INDEX = 0x00, MR_BCH_NUMBERED_NAME = 0x04, MR_BCH_NUMBERED_SIZE = 0x08 };
enum { MR_BCH_LIGHT_SET_NAMES = 0x04, MR_BCH_LIGHT_SET_SIZE = 0x0C };

#endif
