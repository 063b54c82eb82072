/* What the parts of the COLLADA reader share. References may point forward, so the whole tree of
 * elements is kept, with its lists already parsed, and is read once the root has closed. */
#ifndef MR_DAE_READER_H
#define MR_DAE_READER_H

#include "formats/dae/motion.h"
#include "formats/import/import.h"
#include "formats/xml/xml.h"

/* An element's role is its number in the order of the file, and these go by that. */
typedef struct {
    int last;                        /* the number of its last descendant, or its own */
    bool was_read, is_accounted_for; /* the second: it has been used, or warned of */
    void *made;                      /* what reading it gave; NULL after a fault */
    mr_dae_step *step;               /* if a channel can drive it */
} mr_dae_facts;

typedef struct {
    const char *kind, *text;
    int place;
    mr_element *element;
} mr_dae_entry;

/* A <node> as it is written. */
typedef struct {
    mr_element *element;
    const char *name;                     /* NULL if it has none */
    mr_element **children, **attachments; /* nodes, with the instanced ones; other instances */
    int child_count, attachment_count;
    int own_child_count; /* those come before the instanced ones */
    mat4s parent_from_node;
    mr_dae_track *transform, *visibility; /* the second may be NULL */
    bool is_being_placed;
    int first_place;
} mr_dae_node;

/* One of a node's places in the scene. */
typedef struct {
    mr_dae_node *node;
    /* The place at the top of the <instance_node> that it is part of; or MR_NONE. */
    int copy;
    mat4s copy_from_node; /* at rest, in the space in which that instance or the scene stands */
} mr_dae_place;

typedef struct {
    mr_import import;
    marrow_context *context;
    marrow_model *model;
    mr_arena *scratch;
    mr_content_parser parser;
    mr_element *root;

    mr_dae_facts *facts;
    mr_dae_entry *entries;
    int element_count, entry_count;
    int foreign_depth; /* within <extra> and the profiles of shaders */
    size_t steps;      /* of searching, which the size of the file does not bound */
    bool is_refused;   /* it is past a limit */

    bool is_from_later_blender; /* since 2.8, with lamps in watts, and faults in placing rigs */
    bool is_from_blender;       /* its colours are linear, and it instances no morphs */
    bool counts_transparency_from_zero;

    mr_node *nodes;
    mr_dae_place *places; /* one for each of those */
    int place_count, unnamed_count;
    mr_map places_by_key;

    mr_dae_channel *channels; /* in the order of the file */
    mr_dae_clip *clips;
    int channel_count, clip_count, cue_count;
} mr_dae_reader;

/* ---- read_index.c: finding elements. Each takes NULL for an element, and then finds nothing. */

/* Kinds of entry. Besides these, each element's name is a kind, whose texts are ids. */
#define MR_DAE_ANY_ID "#id"
#define MR_DAE_SID "#sid"
#define MR_DAE_TAG                                                                                 \
    "#tag" /* the names of elements: those within <extra> or <asset>, and a few more */
#define MR_DAE_NODE_NAME "#name"
#define MR_DAE_MORPHED "#morphed" /* the id of the geometry that a <morph> rests on */
#define MR_DAE_BINDING "#binding" /* a material's symbol, a parameter or the name of a UV set */

bool mr_dae_index(mr_dae_reader *self, mr_element *element);
void mr_dae_sort_index(mr_dae_reader *self);
/* The first that is the scope or lies within it. */
mr_element *mr_dae_find(const mr_dae_reader *self, const mr_element *scope, const char *kind,
                        const char *text);
/* Whether another follows that first one of the file. */
bool mr_dae_repeats(const mr_dae_reader *self, const mr_element *first, const char *kind,
                    const char *text);
/* The first of that sid, where the scope's own children come first. */
mr_element *mr_dae_find_sid(const mr_dae_reader *self, const mr_element *scope, const char *sid);
/* Where ids repeat, the one nearest to the referrer. */
mr_element *mr_dae_resolve(mr_dae_reader *self, const mr_element *referrer, const char *url,
                           const char *kind);
/* The same for an attribute, with a warning if it leads nowhere. */
mr_element *mr_dae_follow(mr_dae_reader *self, mr_element *referrer, const char *attribute,
                          const char *kind);
void mr_dae_warn_of_reference(mr_dae_reader *self, const mr_element *referrer, const char *url,
                              const char *kind);

mr_element *mr_dae_child(mr_dae_reader *self, const mr_element *parent, const char *name);
/* The next sibling of that name. */
mr_element *mr_dae_next(mr_dae_reader *self, const mr_element *element, const char *name);
#define MR_DAE_EACH(child, self, parent, name)                                                     \
    for (mr_element * (child) = mr_dae_child(self, parent, name); child;                           \
         (child) = mr_dae_next(self, child, name))
mr_element *mr_dae_input(mr_dae_reader *self, const mr_element *parent, const char *semantic);
/* The first element of that name within any <extra> of the scope. */
mr_element *mr_dae_extra(const mr_dae_reader *self, const mr_element *scope, const char *name);

/* False once memory has run short or a limit is passed. A mere fault does not stop the reading. */
bool mr_dae_goes_on(mr_dae_reader *self);

static inline mr_dae_facts *mr_dae_facts_of(const mr_dae_reader *self, const mr_element *element)
{
    return &self->facts[element->role];
}

/* Calls `read` for each element only once, and remembers what it gave. */
void *mr_dae_once(mr_dae_reader *self, mr_element *element,
                  void *(*read)(mr_dae_reader *self, mr_element *element));

/* ---- read_values.c: attributes, texts and messages. These take NULL for an element too. */

static inline mr_location mr_dae_line(const mr_element *element)
{
    return (mr_location){element ? element->line : 0};
}

static inline mr_place mr_dae_at(const mr_dae_reader *self, const mr_element *element)
{
    return mr_place_at(self->model, mr_dae_line(element));
}

static inline bool mr_dae_is(const mr_element *element, const char *name)
{
    return element && mr_same(element->name, name);
}

/* These give "" for none. Only a name keeps the white space around it. */
const char *mr_dae_attribute(mr_element *element, const char *name);
const char *mr_dae_text(mr_element *element);
/* For a message: its name, or else its id. */
const char *mr_dae_label(mr_element *element);
/* For the model: the name that our writer had to change, or else its own; NULL if it has none. */
const char *mr_dae_name(mr_dae_reader *self, mr_element *element);
/* The same, but its id if it has none. Never NULL. */
const char *mr_dae_name_or_id(mr_dae_reader *self, mr_element *element);

/* An attribute that is a whole number from 0. */
size_t mr_dae_count(mr_dae_reader *self, mr_element *element, const char *name, size_t otherwise);
float mr_dae_number(mr_dae_reader *self, mr_element *element, float otherwise);
bool mr_dae_flag(mr_element *element, bool otherwise);
/* Its place in a list that ends in NULL. An unknown word gets a warning, and is `otherwise`. */
int mr_dae_choice(mr_dae_reader *self, const mr_element *element, const char *word,
                  const char *const *words, int otherwise);
/* Its content, if that is so many floats; otherwise NULL, with an error. */
const float *mr_dae_floats(mr_dae_reader *self, mr_element *element, size_t count);
mat4s mr_dae_matrix(const float by_rows[16]);

/* The error for an element without a part that it needs. */
void mr_dae_lacks(mr_dae_reader *self, const mr_element *element, const char *part);
/* Warns that it is left out, unless it is empty or only describes its parent. */
void mr_dae_pass_over(mr_dae_reader *self, mr_element *element);
/* Warns if its `count` differs from the number of `things` that it has. */
void mr_dae_check_count(mr_dae_reader *self, mr_element *element, size_t found, const char *things);

/* ---- read_sources.c ---- */

/* A <source>, as its accessor selects it. */
typedef struct {
    mr_element *element;
    size_t count, width;
    const float *numbers;     /* NULL if it holds words */
    const char *const *words; /* NULL if it holds numbers */
    const float *fitted[5];   /* by their width */
} mr_dae_table;

/* The source of an <input>. NULL if that is NULL, or after a message. */
mr_dae_table *mr_dae_numbers_of(mr_dae_reader *self, mr_element *input);
mr_dae_table *mr_dae_words_of(mr_dae_reader *self, mr_element *input);
/* Its items, each cut or filled with zeros to up to 4 numbers. NULL if memory is short. */
const float *mr_dae_fit(mr_dae_reader *self, mr_dae_table *table, size_t width);

/* ---- read_corners.c and read_holes.c ---- */

/* The polygons of a <triangles> or its like. Each corner is `stride` indices. */
typedef struct {
    uint32_t *indices, *ends; /* the second as in mr_polygons */
    size_t stride, count, polygon_count;
    /* For joining holes to their outlines. */
    const float *positions;
    size_t point_count, point_offset;
} mr_dae_corners;

bool mr_dae_is_primitive(const mr_element *element);
/* Takes the lists out of the element. False after a fault. */
bool mr_dae_read_corners(mr_dae_reader *self, mr_element *primitive, mr_dae_corners *corners);

/* `points` has an outline and then its holes, and `ends` says where each of those ends. Gives the
 * order in which one outline visits them all, with two more corners for each hole. NULL if the
 * reading cannot go on. */
uint32_t *mr_dae_join_holes(mr_dae_reader *self, const float *positions, const uint32_t *points,
                            const uint32_t *ends, size_t ring_count);

/* ---- read_geometry.c and read_controllers.c ---- */

typedef struct {
    size_t set;
    mr_layer layer;
} mr_dae_uvs;

typedef struct {
    mr_element *element;
    mr_polygons polygons; /* without UVs, which go by the material */
    mr_dae_uvs *uvs;
    int uv_count;
} mr_dae_primitive;

typedef struct {
    mr_element *element;
    const float *positions;
    uint32_t point_count;
    mr_dae_primitive *primitives; /* none is empty */
    int primitive_count;
    bool is_two_sided;
} mr_dae_geometry;

/* A geometry with whatever deforms it. */
typedef struct {
    const mr_dae_geometry *geometry;

    /* The entry after the last joint is for the points that follow none. */
    const mr_dae_table *joints; /* NULL without a skin */
    mat4s bind_shape, *inverse_binds;
    mr_layer bone_indices, bone_weights;
    bool has_loose_points;

    mr_dae_track *weights; /* NULL without morph targets */
    const mr_dae_geometry **targets;
    bool targets_are_relative;

    struct mr_dae_cut **cuts; /* for each primitive, the ways in which it has been split */
    uint32_t *local_points;   /* scratch for read_meshes.c */
} mr_dae_mesh;

/* NULL after a message. The second takes a <geometry> or a <controller>. */
mr_dae_mesh *mr_dae_read_geometry(mr_dae_reader *self, mr_element *geometry);
mr_dae_mesh *mr_dae_read_mesh(mr_dae_reader *self, mr_element *element);
/* Makes the source of a <morph>'s weights, and its array, a target for channels. */
mr_dae_track *mr_dae_morph_weights(mr_dae_reader *self, mr_element *morph);

/* ---- read_meshes.c ---- */

/* `uvs` says which of the primitive's sets becomes each of ours; MR_NONE for none. */
mr_split_mesh mr_dae_split(mr_dae_reader *self, mr_dae_mesh *mesh, int primitive,
                           const int uvs[MR_UV_SETS]);

/* ---- read_materials.c and read_maps.c ---- */

/* What a <material> is made into. */
typedef struct {
    mr_element *element, *effect;
    int index;
    const char *uv_names[MR_DRAWN_MAPS]; /* of the maps that are drawn */
    bool is_bound;                       /* its maps have been given their UV sets */
} mr_dae_material;

void mr_dae_read_materials(mr_dae_reader *self);
/* The <setparam> or <newparam> of that name, or NULL. */
mr_element *mr_dae_parameter(const mr_dae_reader *self, const mr_dae_material *material,
                             const char *name);
/* The <texture> of a <diffuse> or its like. It is not present if there is none. */
mr_pbr_texture mr_dae_read_map(mr_dae_reader *self, mr_dae_material *material, mr_map_role role,
                               mr_element *channel);
void mr_dae_spare_images(mr_dae_reader *self);

/* ---- read_nodes.c ---- */

bool mr_dae_is_joint(mr_element *element);
/* Lists the places of the scene's nodes. False if the reading cannot go on. */
bool mr_dae_place_nodes(mr_dae_reader *self, mr_element *scene);
/* The place of a <node> that is nearest to that one, or MR_NONE. */
int mr_dae_place_of(mr_dae_reader *self, const mr_element *node, int near);
bool mr_dae_make_bones(mr_dae_reader *self, mr_element *scene, vec3s root_angles);

/* ---- read_objects.c, read_bindings.c and read_staging.c ---- */

void mr_dae_read_attachments(mr_dae_reader *self);
/* The material that the instance gives a primitive, or MR_NONE; and the UVs for mr_dae_split. */
int mr_dae_bind(mr_dae_reader *self, mr_element *instance, const mr_dae_geometry *geometry,
                const mr_dae_primitive *primitive, int uvs[MR_UV_SETS]);
void mr_dae_add_camera(mr_dae_reader *self, mr_element *instance, int bone);
void mr_dae_add_light(mr_dae_reader *self, mr_element *instance, int bone);

/* ---- read_samplers.c, read_channels.c, read_takes.c and read_clips.c ---- */

/* NULL if it has no keys, or after a message. */
const mr_dae_curve *mr_dae_read_sampler(mr_dae_reader *self, mr_element *sampler);

/* A track of no numbers; NULL if memory is short. */
mr_dae_track *mr_dae_new_track(mr_dae_reader *self, mr_dae_track_kind kind);
/* Adds numbers to it, as the step that the element stands for. */
void mr_dae_add_step(mr_dae_reader *self, mr_dae_track *track, const mr_element *element,
                     mr_dae_step_kind kind, const float *numbers, size_t count);
/* Adds a bone or a mesh node to those that it drives. */
void mr_dae_add_item(mr_dae_reader *self, mr_dae_track *track, int item);
void mr_dae_read_channels(mr_dae_reader *self);
/* The channels within an element. */
mr_range mr_dae_channels_in(const mr_dae_reader *self, const mr_element *element);

/* Lists the clips, and which channels each plays when. */
void mr_dae_plan_clips(mr_dae_reader *self);
/* Finds each transform that needs more than its steps' own rotations and scales. */
void mr_dae_survey_transforms(mr_dae_reader *self);
void mr_dae_make_clips(mr_dae_reader *self);

#endif
