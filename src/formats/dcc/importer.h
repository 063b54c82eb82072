/* The side that runs assimp. It has a process to itself, which ends when it is done, so it frees
 * nothing. */
#ifndef MR_DCC_IMPORTER_H
#define MR_DCC_IMPORTER_H

#include "formats/gltf/builder.h"
#include "io/input.h"

struct aiScene;
struct aiNode;
struct aiMatrix4x4;

typedef enum { MR_DCC_NONE, MR_DCC_FBX, MR_DCC_COLLADA, MR_DCC_OBJ } mr_dcc_format;

/* The first byte of the reply. A .glb follows, or the reason as text, or nothing. */
enum {
    MR_IMPORTED = 'g',
    MR_IMPORT_REFUSED = 'r',
    MR_IMPORTER_MISSING = 'm',
    MR_IMPORT_TOO_BIG = 'b'
};

typedef struct {
    marrow_context *context;
    const char *path;
    mr_bytes file;
    mr_dcc_format format;

    mr_arena *arena;
    const struct aiScene *scene;
    mr_gltf_builder out;
    json_t *extras;
    mr_map node_by_name;
    bool compensates_scale;
    bool *skin_is_placed; /* by mesh */
} mr_import;

void mr_run_importer(mr_import *import, FILE *reply);

/* For the user: something that the file has and the model will lack. Said once. */
void mr_import_warn(mr_import *import, const char *text);

/* Of what assimp is known to pose wrongly. */
bool mr_fbx_compensates_scale(mr_bytes file);
void mr_warn_of_fbx_limits(mr_import *import, const struct aiNode *node);

/* From the scene to glTF. */
void mr_translate_materials(mr_import *import);
void mr_translate_nodes(mr_import *import);
void mr_translate_meshes(mr_import *import, const struct aiNode *node, int index, json_t *entry);

/* MR_NONE if there is none. */
int mr_import_node(const mr_import *import, const char *name);
mat4s mr_import_matrix(const struct aiMatrix4x4 *matrix);

#endif
