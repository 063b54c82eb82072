/* The one model that everything is read into: plain data in one arena, linked by indices. */
#ifndef MR_MODEL_MODEL_H
#define MR_MODEL_MODEL_H

#include "base/context.h"
#include "base/map.h"
#include "model/banner_parts.h"
#include "model/clip.h"
#include "model/icon.h"
#include "model/light.h"
#include "model/origin.h"
#include "model/shape.h"
#include "model/sound.h"

enum { MR_MAX_BONES = 65535 };

typedef struct {
    vec3s scale, rotate /* radians: X, then Y, then Z */, translate;
} mr_transform;

typedef struct {
    int first, count;
} mr_range;

typedef enum { MR_SCALING_STANDARD, MR_SCALING_MAYA, MR_SCALING_SOFTIMAGE } mr_scaling_rule;

typedef enum {
    MR_BILLBOARD_OFF,
    MR_BILLBOARD_WORLD,
    MR_BILLBOARD_WORLD_VIEWPOINT,
    MR_BILLBOARD_SCREEN,
    MR_BILLBOARD_SCREEN_VIEWPOINT,
    MR_BILLBOARD_Y_AXIAL,
    MR_BILLBOARD_Y_AXIAL_VIEWPOINT
} mr_billboard;

typedef struct {
    const char *name;
    int parent; /* MR_NONE for a root; it may come later in the list */
    int submodel;
    mr_transform rest; /* in the parent's space; also the bind pose */
    bool compensates_scale;
    bool is_invisible; /* so are the mesh nodes and lamps on it, and on the bones below it */
    mr_billboard billboard;
    mr_range weights; /* of the morph targets of its shapes, in the model's `weights` */
    bool compressible, needed_for_rendering, has_skinning_matrix; /* hints for other tools */
    int copy_of;      /* the bone whose motion it repeats under another parent; 0 for none */
    bool only_places; /* in a scene: it holds one solid of its parent, and is no joint */
    bool is_instance; /* it places one copy of its parent's mesh; such bones come last */
    mr_extras extras;
} mr_bone;

typedef struct {
    const char *name;
    bool visible;
    int submodel;
    mr_extras extras;
    int bone; /* with which it becomes invisible, or MR_NONE */
} mr_mesh_node;

typedef struct {
    int variant, material;
} mr_variant_choice;

/* A shape drawn with a material. */
typedef struct {
    int shape, material;
    bool visible;
    int priority;
    const char *node_name;
    int node; /* MR_NONE if no node has that name */
    mr_extras extras;
    const mr_variant_choice *choices; /* the material that it takes in some of the variants */
    int choice_count;
} mr_mesh;

/* Its own first, at -1, and then those of its variants. */
static inline int mr_material_of_choice(const mr_mesh *mesh, int choice)
{
    return choice < 0 ? mesh->material : mesh->choices[choice].material;
}

static inline int mr_material_in_variant(const mr_mesh *mesh, int variant)
{
    for (int at = 0; at < mesh->choice_count; at++)
        if (mesh->choices[at].variant == variant)
            return mesh->choices[at].material;
    return mesh->material;
}

typedef enum { MR_CAMERA_AIM, MR_CAMERA_LOOK_AT, MR_CAMERA_ROTATE } mr_camera_aiming;
typedef enum { MR_LENS_PERSPECTIVE, MR_LENS_FRUSTUM, MR_LENS_ORTHOGRAPHIC } mr_camera_lens;

/* What a camera takes from its own transform, in `inheritance`. */
enum { MR_TARGET_TURNS = 1, MR_TARGET_MOVES = 2, MR_UP_TURNS = 4 };

/* As the console's files hold it, for the game to choose among. A picture uses one only if its
 * view asks. */
typedef struct {
    const char *name;
    mr_transform transform;
    int number; /* in the scene environment, or MR_NONE */
    int bone;   /* in whose space a modelling program's camera stands and aims; or MR_NONE */
    mr_camera_aiming aiming;
    uint32_t inheritance;
    vec3s aim; /* the target, or the rotation in radians */
    vec3s up;  /* of an aiming camera, x is its twist */
    mr_camera_lens lens;
    float near, far;       /* a far of 0 is endless */
    float aspect, w_scale; /* an aspect of 0 is the picture's */
    float height;          /* with perspective, the field of view in radians */
    float center[2];       /* of its window; with a field of view, at a distance of 1 */
    mr_extras extras;
} mr_file_camera;

/* A file usually holds one model. Several lie end to end in the same arrays. */
typedef struct {
    const char *name;
    mr_transform transform; /* acts after skinning */
    bool visible, branch_visible;
    bool skeletal;
    mr_scaling_rule scaling_rule;
    bool animates_translation;
    mr_range bones, shapes, materials, meshes, mesh_nodes;
    int view_culling, layer_id, bone_capacity; /* hints for other tools */
    bool nonuniform_scalable;
    const mr_map *animatable; /* the paths that its CGFX let clips change; NULL for all */
    mr_extras extras;
} mr_submodel;

/* Where a modelling program means something else by a model than the console does. Zeroed are the
 * console's ways. */
typedef struct {
    bool mirrors_keep_front; /* a mirrored surface is not turned inside out */
    bool lights_backs;       /* the back of a two-sided surface is lit as a front */
    bool implies_normals;    /* a lit surface without any is flat */
    bool has_loose_vertices; /* their number and order mean nothing, so fitting may change both */
    bool has_pbr_materials;  /* the console's materials here are only made from those */
    bool has_invented_root;  /* its root bone may stand for the whole file, not for a node of it */
    bool shades_physically;  /* pictures show the PBR materials, and not the console's */
} mr_conventions;

#define MR_MODELLING_CONVENTIONS ((mr_conventions){true, true, true, true, true, true, true})

/* A scene's camera and lights at one moment of its recording. */
typedef struct {
    float seconds;
    const marrow_view *view;
    const mr_light_set *lights;
} mr_stage_key;

struct marrow_model {
    mr_arena *arena;
    const char *path;

    mr_submodel *submodels;
    mr_bone *bones;
    mr_shape *shapes;
    mr_material *materials;
    mr_mesh *meshes;
    mr_mesh_node *mesh_nodes;
    mr_texture *textures;
    mr_table_set *table_sets;
    mr_light_set *light_sets;
    mr_lamp *lamps;
    mr_file_camera *cameras;
    /* These three are in model/staging.h. */
    struct mr_file_light *lights;
    struct mr_fog *fogs;
    struct mr_file_scene *scenes;
    const char *environment; /* the name of the light sets together; may be NULL */
    mr_clip *clips;
    float *weights;              /* of morph targets, at rest */
    const char *const *variants; /* the names of other ways to give the meshes their materials */
    int submodel_count, bone_count, shape_count, material_count, mesh_count, mesh_node_count;
    int texture_count, table_set_count, light_set_count, clip_count, weight_count;
    int lamp_count, camera_count, light_count, fog_count, scene_count, variant_count;

    /* What the HOME menu's files have besides, each of which may be NULL. */
    const mr_sound *sound;
    const mr_icon *icon;
    mr_banner_parts *banner;

    mr_conventions conventions;
    mr_origin origin;
    /* Set before reading: a skin stays as it was bound, where a cheaper mode would do. */
    bool keeps_skins;

    marrow_view *view;        /* the camera, size and background that it asks for; may be NULL */
    mr_stage_key *stage_keys; /* how that and the first light set change in the first clip */
    int stage_key_count;
    /* Of a scene, which makes a model of each moment as it plays: see pose/player.h. */
    struct mr_script *script;
    /* Changes whenever vertices or texels of an earlier moment may have been freed. */
    unsigned generation;

    /* Set by mr_check_model: every bone, each before its children, depth first. */
    int *bone_order;
    mr_extras extras;
};

/* An empty model under the context's memory limit, or NULL. Reports nothing. */
marrow_model *mr_model_new(const marrow_context *context, const char *path);

/* A copy whose items can be changed, added and removed. It shares their vertices, sets, texels and
 * keys with the original, which must outlive it. NULL if memory is short. */
marrow_model *mr_model_clone(const marrow_context *context, const marrow_model *model);

/* The first submodel's, or else the name of the file. */
const char *mr_model_name(const marrow_model *model);

static inline bool mr_is_only_sound(const marrow_model *model)
{
    return model->sound && !model->banner;
}

static inline mr_place mr_place_at(const marrow_model *model, mr_location location)
{
    return (mr_place){model->path, location.line, .offset = location.offset};
}

static inline mr_place mr_model_place(const marrow_model *model)
{
    return mr_place_at(model, MR_UNLOCATED);
}

/* The first of that name. Otherwise MR_NONE, and it reports that there is none for the `purpose`,
 * such as "to bend". */
int mr_find_bone(marrow_context *context, const marrow_model *model, const char *name,
                 const char *purpose);

/* Whether any bone is invisible, at rest or in a clip. */
bool mr_has_invisible_bones(const marrow_model *model);

/* Leaves each mesh only the material that it has now. */
void mr_forget_variants(marrow_model *model);

/* Of any one shape. */
int mr_most_vertices(const marrow_model *model);

mr_transform mr_identity_transform(void);
/* False if shear had to be left out. */
bool mr_transform_from_matrix(const mat4s *matrix, mr_transform *transform);
mat3s mr_transform_rotation(const mr_transform *transform);
mat4s mr_transform_matrix(const mr_transform *transform);

/* The builder. Each call appends an item with its defaults, as part of the last submodel if there
 * is one, and returns it; NULL if memory is short. The pointer lasts until the next item of that
 * kind is added. Names are not copied. */
mr_submodel *mr_add_submodel(marrow_model *model, const char *name);
mr_bone *mr_add_bone(marrow_model *model, const char *name, int parent);
mr_shape *mr_add_shape(marrow_model *model, const mr_vertices *vertices);
mr_material *mr_add_material(marrow_model *model, const char *name);
mr_mesh *mr_add_mesh(marrow_model *model, int shape, int material);
mr_mesh_node *mr_add_mesh_node(marrow_model *model, const char *name);

/* Finds what the clips' targets name. One that binds by name looks only in the submodel that has
 * its own name, if there is one. The arena is for scratch. */
void mr_bind_clips(mr_arena *arena, const marrow_model *model, mr_clip *clips, int count);
/* The name that its item has now; empty for a mesh, and for a submodel that it did not name. */
const char *mr_target_name(const marrow_model *model, const mr_clip_target *target);

/* Lists the meshes of each of that many materials, in their order: `first` has a place for each
 * material, and `next` for each mesh. MR_NONE ends a list. */
void mr_list_meshes_by_material(const marrow_model *model, int material_count, int *first,
                                int *next);

/* The table that a material's lookup names, or NULL. */
const mr_table *mr_lookup_table(const marrow_model *model, const mr_lookup *lookup);

#endif
