/* Animation clips. A clip is a list of channels, and a channel is a target and a curve. */
#ifndef MR_MODEL_CLIP_H
#define MR_MODEL_CLIP_H

#include "model/curve.h"
#include "model/extras.h"
#include "model/material.h"

enum { MR_FRAMES_A_SECOND = 60 };  /* no file of the console's stores a rate; this is its menu's */
enum { MR_MOST_FRAMES = 1 << 24 }; /* as many as a float can count */

typedef enum {
    /* Of a bone. */
    MR_ANIMATES_TRANSLATION,
    MR_ANIMATES_ROTATION, /* a quaternion: x, y, z, w */
    MR_ANIMATES_SCALE,
    MR_ANIMATES_WEIGHTS, /* of morph targets: as many as the bone has */
    MR_ANIMATES_EULER,   /* the rotation again, as a bone's rest has it */
    /* Three rows of four numbers, which place it in the model whatever its parent does. */
    MR_ANIMATES_MATRIX,
    /* Of a material. A colour is red, green, blue and alpha. */
    MR_ANIMATES_COLOR,
    MR_ANIMATES_BORDER,
    MR_ANIMATES_TEXTURE, /* an index into the channel's textures */
    MR_ANIMATES_BLEND_COLOR,
    MR_ANIMATES_UV_SCALE,
    MR_ANIMATES_UV_ROTATION,
    MR_ANIMATES_UV_TRANSLATION,
    /* Of a PBR material, which the console's then follows. */
    MR_ANIMATES_PBR_VALUE, /* the slot is an mr_pbr_value */
    MR_ANIMATES_MAP_SCALE, /* the slot is an mr_map_role, and the numbers are glTF's */
    MR_ANIMATES_MAP_ROTATION,
    MR_ANIMATES_MAP_OFFSET,
    /* These keep time with the materials. */
    MR_ANIMATES_LAMP,   /* the slot is an mr_lamp_value */
    MR_ANIMATES_CAMERA, /* the slot is an mr_camera_value */
    /* Whether it is shown, which it is unless the value is 0. */
    MR_ANIMATES_MODEL_VISIBILITY,
    MR_ANIMATES_BRANCH_VISIBILITY,
    MR_ANIMATES_MESH_VISIBILITY,
    MR_ANIMATES_NODE_VISIBILITY,
    MR_ANIMATES_BONE_VISIBILITY,
    /* Of the console's staging. Each keeps its own time. */
    MR_ANIMATES_LIGHT, /* the slot is an mr_light_value */
    MR_ANIMATES_VIEW,  /* of a camera; the slot is an mr_view_value */
    MR_ANIMATES_FOG_COLOR
} mr_property;

enum { MR_MATRIX_COMPONENTS = 12 };

/* The first slots of the console's lights and cameras. The rotation is as a bone's rest has it. */
enum { MR_NODE_SCALE, MR_NODE_ROTATION, MR_NODE_TRANSLATION, MR_NODE_VALUES };

typedef enum {
    MR_LIGHT_VALUE_AMBIENT = MR_NODE_VALUES,
    MR_LIGHT_VALUE_DIFFUSE,
    MR_LIGHT_VALUE_SPECULAR0,
    MR_LIGHT_VALUE_SPECULAR1,
    MR_LIGHT_VALUE_GROUND,
    MR_LIGHT_VALUE_SKY,
    MR_LIGHT_VALUE_DIRECTION,
    MR_LIGHT_VALUE_FADE_START,
    MR_LIGHT_VALUE_FADE_END,
    MR_LIGHT_VALUE_LERP,
    MR_LIGHT_VALUE_ENABLED,
    MR_LIGHT_VALUES
} mr_light_value;

/* One that belongs to another kind of aiming or of lens than the camera's does nothing. */
typedef enum {
    MR_VIEW_TARGET = MR_NODE_VALUES,
    MR_VIEW_TWIST,
    MR_VIEW_UP,
    MR_VIEW_TURN,
    MR_VIEW_NEAR,
    MR_VIEW_FAR,
    MR_VIEW_FIELD,
    MR_VIEW_ASPECT,
    MR_VIEW_HEIGHT,
    MR_VIEW_VALUES
} mr_view_value;

typedef enum {
    MR_LAMP_COLOR,
    MR_LAMP_INTENSITY,
    MR_LAMP_RANGE,
    MR_LAMP_INNER_CONE,
    MR_LAMP_OUTER_CONE,
    MR_LAMP_VALUES
} mr_lamp_value;

typedef enum {
    MR_CAMERA_FIELD_OF_VIEW, /* this and the aspect are of a camera with perspective */
    MR_CAMERA_ASPECT,
    MR_CAMERA_HALF_WIDTH, /* this and the half height are of one without */
    MR_CAMERA_HALF_HEIGHT,
    MR_CAMERA_NEAR,
    MR_CAMERA_FAR,
    MR_CAMERA_VALUES
} mr_camera_value;

/* The slot of a channel that gives a single morph weight, which is its `component`. */
enum { MR_ONE_WEIGHT = 1 };

/* The list that a target's item is in. */
typedef enum {
    MR_OF_BONE,
    MR_OF_MATERIAL,
    MR_OF_MESH_NODE,
    MR_OF_LAMP,
    MR_OF_CAMERA,
    MR_OF_LIGHT,
    MR_OF_FOG,
    MR_NAMED_OWNERS,
    MR_OF_SUBMODEL = MR_NAMED_OWNERS,
    MR_OF_MESH
} mr_owner;

typedef struct {
    mr_property property;
    int item;         /* in its owner's list; MR_NONE if not found */
    int slot;         /* the colour, the texture unit, or the mesh's number in its submodel */
    int component;    /* the first that the curve gives; the others stay as they are */
    const char *name; /* what the item was sought by; NULL if the file gave the item itself */
    /* Its file does not tell a mesh node's visibility from a model's for sure, so the name does. */
    bool is_node_or_model;
} mr_clip_target;

typedef struct {
    mr_clip_target target;
    mr_curve curve;         /* empty where a file names a target and leaves it alone */
    mr_reference *textures; /* what a texture swap selects from */
    int texture_count;
} mr_clip_channel;

typedef enum {
    MR_SKELETAL_PART,
    MR_MATERIAL_PART,
    MR_VISIBILITY_PART,
    MR_MODEL_PARTS, /* those before change a model, and the rest its staging */
    MR_LIGHT_PART = MR_MODEL_PARTS,
    MR_CAMERA_PART,
    MR_FOG_PART,
    MR_PART_COUNT
} mr_part_kind;

/* The console plays the parts of a clip together, each at its own length. */
typedef struct {
    bool is_present, loops;
    float frames;
    /* The kind of light, or of aiming and of lens, that it was made for, as a BCH numbers them. */
    uint8_t made_for[2];
    mr_extras extras;
} mr_clip_part;

typedef struct {
    const char *name;
    float seconds;
    /* Those of one value are neighbours, in order of component. Of two alike, the later acts. */
    mr_clip_channel *channels;
    int channel_count;
    /* Its curves are over frames, within `parts`. Otherwise they are over seconds, and play once.
     */
    bool counts_frames;
    mr_clip_part parts[MR_PART_COUNT];
    /* It is made for any model with the right names, and not for one skeleton and its rest pose. */
    bool binds_by_name;
    bool plays_once;    /* it counts seconds, and is not to loop once it counts frames */
    float first_key;    /* in seconds, where its reader has put keys before the file's own */
    const char *lender; /* the neighbour that it came from; NULL for the model's own */
} mr_clip;

/* Neighbouring channels of a clip. */
typedef struct {
    const mr_clip_channel *first, *end;
} mr_channels;

static inline mr_part_kind mr_part_with(mr_property property)
{
    return property < MR_ANIMATES_COLOR              ? MR_SKELETAL_PART
           : property < MR_ANIMATES_MODEL_VISIBILITY ? MR_MATERIAL_PART
           : property < MR_ANIMATES_LIGHT            ? MR_VISIBILITY_PART
           : property == MR_ANIMATES_LIGHT           ? MR_LIGHT_PART
           : property == MR_ANIMATES_VIEW            ? MR_CAMERA_PART
                                                     : MR_FOG_PART;
}

static inline bool mr_is_of_staging(mr_property property)
{
    return mr_part_with(property) >= MR_MODEL_PARTS;
}

static inline bool mr_has_staging_part(const mr_clip *clip)
{
    return clip->parts[MR_LIGHT_PART].is_present || clip->parts[MR_CAMERA_PART].is_present ||
           clip->parts[MR_FOG_PART].is_present;
}

/* Whether it is the scale, rotation or translation of one of the console's lights or cameras. */
static inline bool mr_places_a_node(const mr_clip_target *target)
{
    return (target->property == MR_ANIMATES_LIGHT || target->property == MR_ANIMATES_VIEW) &&
           target->slot < MR_NODE_VALUES;
}

mr_owner mr_owner_of(mr_property property);

static inline bool mr_is_of_pbr(mr_property property)
{
    return property >= MR_ANIMATES_PBR_VALUE && property <= MR_ANIMATES_MAP_OFFSET;
}

static inline mr_clip mr_without_channels(const mr_clip *clip)
{
    mr_clip bare = *clip;
    bare.channels = NULL;
    bare.channel_count = 0;
    return bare;
}

/* Euler angles and matrices count as a rotation, and every other property as itself. */
static inline mr_property mr_property_moved_by(mr_property property)
{
    return property == MR_ANIMATES_EULER || property == MR_ANIMATES_MATRIX ? MR_ANIMATES_ROTATION
                                                                           : property;
}

/* Of a bone's translation, rotation or scale. */
static inline int mr_components_of(mr_property property)
{
    return property == MR_ANIMATES_ROTATION ? 4 : 3;
}

/* The unit of its curves' times. */
static inline float mr_ticks_a_second(const mr_clip *clip)
{
    return clip->counts_frames ? MR_FRAMES_A_SECOND : 1;
}

/* NULL once memory has run short, so that no clip keeps a curve that is empty for that reason. */
mr_clip_channel *mr_add_channel(mr_arena *arena, mr_clip *clip, mr_clip_target target,
                                mr_curve curve);
/* The same for keys that give the whole of a bone's property. */
mr_clip_channel *mr_add_bone_keys(mr_arena *arena, mr_clip *clip, int bone, mr_property property,
                                  mr_segment keys);

/* The channels from `first` on that make up one value. There are none at the clip's end. */
mr_channels mr_value_at(const mr_clip *clip, const mr_clip_channel *first);
#define MR_EACH_VALUE(value, clip)                                                                 \
    for (mr_channels value = mr_value_at(clip, (clip)->channels); (value).first != (value).end;    \
         (value) = mr_value_at(clip, (value).end))

/* The same for one entry of the clip's file, where the console has all of a transform in one. */
mr_channels mr_entry_at(const mr_clip *clip, const mr_clip_channel *first);
int mr_count_entries(const mr_clip *clip, bool only_unbound);

/* The time on the curves of that part, so far into the clip. */
float mr_curve_time(const mr_clip *clip, mr_part_kind part, double seconds);

/* Replaces those of the value's components that have a curve. */
void mr_sample_value(mr_channels value, float time, float *components);

#endif
