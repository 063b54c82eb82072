/* Where a model came from, and what has been done to it since. A format that can be patched writes
 * those same bytes again, changed only by the edits. */
#ifndef MR_MODEL_ORIGIN_H
#define MR_MODEL_ORIGIN_H

#include "model/texture.h"

typedef enum {
    MR_EDITED_TEXTURE, /* each of these three was put in, in another's place or after the last */
    MR_EDITED_TABLE_SET,
    MR_EDITED_MATERIAL,
    MR_EDITED_USER_DATA, /* of a material */
    MR_EDITED_BILLBOARD, /* of a bone */
    /* Of a submodel, whose shapes and meshes are new. Its bones, materials and mesh nodes are the
     * origin's, in their order, and then any that were added. A mesh or a shape that takes the
     * place of one of the origin's has that one's location; all that was added has none. */
    MR_EDITED_GEOMETRY,
    MR_EDITED_CLIP /* it has the name and the place of one of the origin's */
} mr_model_edit_kind;

typedef struct {
    mr_model_edit_kind kind;
    int item;
    const mr_texture *former; /* a console texture, whose format its replacement takes if it can */
} mr_model_edit;

typedef struct {
    const struct mr_codec *codec; /* that read it; NULL if it was built */
    mr_bytes bytes;               /* unwrapped; kept only by a codec that patches */
    bool is_outgrown;             /* the model differs from them by more than its edits */
    mr_model_edit *edits;
    int edit_count;
    const char *copyright; /* as the file states it; may be NULL */
    const char *unread;    /* lists what the file has that no picture shows and no model holds */
    /* That exporter shuffles vertex colours, and misplaces the children of posed bones. */
    bool is_blender_3_4_gltf;
    bool could_hold_fog; /* its format has fog that can be drawn */
    bool has_old_curves; /* of a BCH, one of whose versions may have either form */
} mr_origin;

/* False if memory is short. */
bool mr_record_edit(mr_arena *arena, mr_origin *origin, mr_model_edit edit);
/* The latest, or NULL. */
const mr_model_edit *mr_edit_of(const mr_origin *origin, mr_model_edit_kind kind, int item);

#endif
