/* Puts a donor file's geometry on a console model's bones and materials.
 *
 * Both models' triangles are taken to the original's home pose: where its skins were bound, in the
 * world. A donor's face that lies on one of the original's is its match, and takes from it all that
 * a round trip loses or rounds. A mesh whose faces all come back unchanged keeps its own shape. */
#ifndef MR_GRAFT_GRAFT_H
#define MR_GRAFT_GRAFT_H

#include "mesh/part.h"
#include "mesh/places.h"
#include "model/builder.h"
#include "model/pbr.h"
#include "pose/skin.h"

/* Blender cuts a name to so many bytes. */
enum { MR_BLENDERS_LONGEST_NAME = 63 };

/* One primitive set in the home pose, with its shown sides anticlockwise. Its table lists the
 * result's bones, or MR_NONE for the model itself. */
typedef struct {
    mr_part part;
    int *places; /* of its vertices among the original's; MR_NONE where there is none */
    int material;
    const mr_mesh *mesh; /* that it was taken from */
    const mr_set *set;
    const mr_pbr_texture *base_map; /* of a donor's piece: what its author saw on it; or NULL */
    bool is_loose;                  /* the donor does not say which bones move it */
    bool is_shuffled;               /* its colours are those of other vertices */
} mr_graft_piece;

typedef struct {
    const mr_graft_piece *piece; /* NULL for no corner */
    uint32_t vertex;
} mr_corner;

/* A triangle of the donor's, on its way into a mesh. */
typedef struct {
    mr_corner given[3];
    /* The original's corners that the given ones are compared with, if any are known. */
    mr_corner judges[3];
    /* Those that it takes values from: the judges, or a lost double's own, or else the nearest. */
    mr_corner sources[3];
    unsigned kept[3]; /* MR_WITH of each usage that comes from the source */
    int mesh;         /* the original's, or after those one for each material */
    int match;        /* among the original's faces, or MR_NONE */
    int rank, number; /* in the order of drawing, and among those of one rank */
    bool is_back;     /* it is the given face turned over */
    bool is_moved;    /* it has no match, but its place in the list says which face it was */
    bool is_flipped;  /* its match faces the other way */
} mr_graft_face;

/* The bit of `kept` for a colour's alpha, which some formats lack. */
#define MR_WITH_ALPHA MR_WITH(MR_USAGE_COUNT)

typedef struct {
    mr_range pieces;  /* the original's */
    mr_range faces;   /* the donor's, once they are sorted */
    int vacancies;    /* how many of its faces have no match */
    bool needs_backs; /* its faces lay back to back, and the donor's do not */
    bool is_hidden;   /* at rest, so that an export may have left it out */
    bool is_changed;
    bool is_drawn; /* the result has it, with faces */
} mr_graft_mesh;

typedef struct {
    mr_graft_piece *pieces;
    int count;
} mr_graft_pieces;

/* Names for one line of a message: the first few. */
typedef struct {
    mr_advice first;
    int count;
} mr_roll;

typedef enum {
    MR_OTHER_PICTURE,
    MR_OTHER_COLOR,
    MR_BAKED_LOOK,
    MR_GUESSED_VALUES,
    MR_GUESSED_WEIGHTS,
    MR_DROPPED_COLORS,
    MR_SHUFFLED_COLORS,
    MR_RESTORED_COLORS,
    MR_JOINED_COLORS,
    MR_OTHER_SKINNING,
    MR_OTHER_BONE,
    MR_LOST_SWITCH,
    MR_WIDER_NUMBERS,
    MR_KEPT_UNSEEN,
    MR_GRAFT_REMARKS
} mr_graft_remark;

/* A moment of one of the original's clips; or its rest pose, for MR_NONE. */
typedef struct {
    int clip;
    double seconds;
} mr_graft_moment;

/* The first moment stands for the home pose, and the second is rest. */
enum { MR_AT_HOME, MR_AT_FIRST_CLIP = 2 };

/* Of meshes. */
typedef struct {
    int unchanged, changed, added, removed;
} mr_graft_tally;

typedef struct {
    marrow_context *context;
    mr_arena *scratch;
    const marrow_model *original, *donor;
    /* A copy of the original in a draft arena. New bones and materials follow all of the
     * original's, until they are settled into their submodels. */
    marrow_model result;

    bool *is_joint, *has_faces; /* for each of the donor's bones: of a skin, and of its own */
    int *bone_partners;         /* for each of the donor's: the result's, or MR_NONE */
    int *anchors;           /* the partner of that bone, or of its nearest ancestor that has one */
    int *material_partners; /* for each of the donor's: the result's */
    mr_map *bones_by_name;  /* for each submodel */
    int *submodel_of;       /* for each of the result's materials */
    bool *is_baked; /* for each of those: the donor's UVs and colours are for a baked look */
    /* The original's materials as a glTF gets them, and as a format without tints does. */
    mr_pbr *exported, *untinted;
    marrow_model *exporter; /* the clone that has their pictures */
    marrow_model *fitted;   /* the donor, with only its new materials, readied for the console */

    mat4s *homes;   /* world_from_bone, for each of the result's bones */
    bool *is_bound; /* whether that is a bind pose that the original states */
    mat4s
        *unposings; /* for each of the original's bones: from where the donor has it to its home */
    /* Home, rest and the start of each clip come before the later frames. */
    mr_graft_moment *moments;
    int moment_count, first_later_moment;
    marrow_pose *pose; /* the original's, as the donor is supposed to have it */
    mr_placed_bone *supposed;
    marrow_pose *donor_rest;
    mr_placed_bone *donor_placed;
    mat4s world_from_donor;
    /* For each of the donor's bones, if any is an object that hangs from a joint. */
    const bool *is_hung;
    mat4s *hung_homes;
    bool donor_has_skeleton, donor_has_skins;
    bool donor_was_frozen; /* in a pose, for which its program made the normals anew */
    float size;            /* the diagonal of the original */

    mr_graft_pieces old, given;
    mr_places places; /* of the original's vertices */
    mr_graft_face *faces;
    int face_count;
    mr_graft_mesh *meshes;
    int mesh_count;

    /* The materials of the meshes that each of these befell, to be said once. */
    mr_roll rolls[MR_GRAFT_REMARKS];
    float lost_weight;
    mr_graft_tally tally;
} mr_graft;

static inline bool mr_graft_is_sound(const mr_graft *graft)
{
    return graft->context->status == MARROW_OK && mr_arena_state(graft->scratch) == MR_MEMORY_FINE;
}

static inline mr_place mr_donor_place(const mr_graft *graft)
{
    return mr_model_place(graft->donor);
}

static inline bool mr_corner_has(mr_corner corner, mr_usage usage)
{
    return corner.piece && corner.piece->part.numbers[usage];
}

static inline vec4s mr_corner_value(mr_corner corner, mr_usage usage)
{
    return mr_vertex_value(&corner.piece->part.vertices, usage, corner.vertex);
}

static inline vec3s mr_corner_position(mr_corner corner)
{
    return glms_vec3(mr_corner_value(corner, MR_POSITION));
}

static inline int mr_material_of_graft_mesh(const mr_graft *graft, int mesh)
{
    const marrow_model *original = graft->original;
    return mesh < original->mesh_count ? original->meshes[mesh].material
                                       : mesh - original->mesh_count;
}

/* ---- names.c ---- */

void mr_add_to_roll(mr_roll *roll, const char *name);
/* Such as '"a", "b", "c" and more'. */
mr_advice mr_read_roll(const mr_roll *roll);
/* Seeks the name, and then what is left of it without each number that follows that mark at its
 * end. */
int mr_find_stem(const mr_map *names, const char *name, char mark);
void mr_remark(mr_graft *graft, mr_graft_remark remark, int mesh);
void mr_report_remarks(const mr_graft *graft);

/* ---- renumbering.c ---- */

/* Gives the donor's objects and materials the numbers that they had in the original's names. */
void mr_undo_renumbering(mr_graft *graft);

/* ---- bones.c ---- */

void mr_find_bone_partners(mr_graft *graft);
/* The bone of that name in the submodel; MR_NONE if it has none. */
int mr_bone_within(const mr_graft *graft, int bone, int submodel);
/* Adds those joints of a donor's skin that the original lacks, and that hang from one of its bones.
 * The part is the set's, and the matrix is NULL for a rigid skin. */
void mr_add_joints(mr_graft *graft, const mr_set *set, const mr_part *part,
                   const mat4s *world_from_bind);

/* ---- materials.c ---- */

/* Also adds the new ones, with their textures and tables, and makes `fitted` if there are any. */
void mr_find_material_partners(mr_graft *graft);

/* ---- pictures.c ---- */

/* The original's texture that the donor's was exported from, and is still like; or MR_NONE. */
int mr_find_same_texture(const mr_graft *graft, const mr_texture *given);
/* A material that has a partner keeps that one's look, so any other is remarked on. Sets
 * `is_baked` and `exported`. */
void mr_find_other_looks(mr_graft *graft);
/* That which a glTF gets for one of the original's materials, for its placement; or NULL. */
const mr_pbr_texture *mr_exported_base_map(const mr_graft *graft, int material);

/* ---- poses.c ---- */

/* Sets `homes`, lists the moments, and places the donor's bones. */
void mr_find_homes(mr_graft *graft);
/* Sets `supposed` and `unposings` as if the donor was exported at that one of the moments. */
void mr_suppose_moment(const mr_graft *graft, int moment);

/* ---- placement.c ---- */

/* Finds the donor's units, axes and pose. The original's pieces must have been taken. */
void mr_place_donor(mr_graft *graft);
mat4s mr_donor_bone_from_bind(const mr_graft *graft, const mr_set *set, int entry);
/* Takes the vertices of a donor's smooth set to the home pose, and lists the joints that then stand
 * elsewhere. */
mat4s mr_place_skin(const mr_graft *graft, const mr_set *set, mr_roll *strays);
/* Takes to the home pose those that lie in the space of one of the donor's bones, or in none. */
mat4s mr_place_on_bone(const mr_graft *graft, int bone, int submodel);

/* ---- hanging.c ---- */

void mr_place_hung_objects(mr_graft *graft);

/* ---- pieces.c ---- */

/* The bones that move a vertex, heaviest first, with weights that sum to one. */
typedef struct {
    int bones[MR_MAX_INFLUENCES], count;
    float weights[MR_MAX_INFLUENCES];
} mr_binding;

mr_binding mr_binding_of(mr_corner corner);
/* As mr_transform_part. With `has_one`, every vertex goes through just the first matrix, whatever
 * its weights sum to. */
void mr_move_part(mr_part *part, const mat4s *matrices, bool has_one);
void mr_take_original_pieces(mr_graft *graft);
void mr_take_donor_pieces(mr_graft *graft);

/* ---- frozen.c ---- */

/* For a donor without a skeleton: takes its pieces home from any pose that they stand in. */
void mr_thaw_donor(mr_graft *graft);

/* ---- shuffles.c ---- */

void mr_find_shuffles(mr_graft *graft);

/* ---- faces.c ---- */

/* Gives each face its mesh and any match, restores lost doubles, and sorts them all by mesh. */
void mr_sort_faces(mr_graft *graft);

/* ---- readings.c ---- */

/* Blender keeps a colour in 8 bits. */
#define MR_COLOR_SLACK (1.6F / 255)

/* How the donor holds one mesh's values. */
typedef struct {
    struct mr_uv_reading {
        int set; /* MR_NONE if it is lost, or MR_UV_SETS for that of the piece's base map */
        bool takes_placement; /* it goes through the base map's matrix first */
        mat3s from_placed;    /* the inverse of the original's texture matrix, or the identity */
    } uvs[MR_UV_SETS];
    bool colors_are_linear;
    unsigned lost; /* MR_WITH of each usage that it has only as filler */
} mr_reading;

/* For a mesh with faces. */
mr_reading mr_choose_reading(mr_graft *graft, int mesh);
/* The other two are only for a value that is given. */
bool mr_is_given(const mr_reading *reading, mr_corner given, mr_usage usage);
vec4s mr_given_value(const mr_reading *reading, mr_corner given, mr_usage usage);
bool mr_corners_agree(const mr_reading *reading, mr_corner given, mr_corner old, mr_usage usage);

/* ---- corners.c ---- */

/* Decides what each corner of one of the original's meshes keeps, and whether that is changed. */
void mr_compare_faces(mr_graft *graft, int mesh, const mr_reading *reading);
/* What a corner of the result has. */
vec4s mr_face_value(const mr_reading *reading, const mr_graft_face *face, int corner,
                    mr_usage usage);

mr_binding mr_face_binding(const mr_graft_face *face, int corner);

/* ---- shapes.c ---- */

/* Appends the shapes of a changed mesh: several if one cannot hold it. */
void mr_build_shapes(mr_graft *graft, int mesh, const mr_reading *reading, mr_shape **shapes,
                     int *count);

/* ---- meshes.c ---- */

/* Gives the result its shapes and meshes, each submodel's together. */
void mr_build_meshes(mr_graft *graft);

/* ---- storage.c ---- */

/* Stores a shape's real values as `former` did, or as is usual if that is NULL. Returns whether any
 * needs a wider form than it had. */
bool mr_store_like(mr_arena *arena, const mr_vertices *former, mr_vertices *vertices);

/* ---- settle.c ---- */

/* Moves new bones and materials to the ends of their submodels, and binds the clips again. */
void mr_settle_graft(mr_graft *graft);

#endif
