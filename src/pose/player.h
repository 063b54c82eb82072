/* A scene's model holds only its script. Each pose of it has a player, which runs that and flattens
 * the present moment into an ordinary model. These calls are all that other layers know of it. */
#ifndef MR_POSE_PLAYER_H
#define MR_POSE_PLAYER_H

#include "pose/pose.h"

/* A scene as it was built: each model once, and how often each holds another. */
typedef struct {
    struct mr_chart_node {
        const char *name;
        int primitives;
        bool has_logic;
    } * nodes;
    struct mr_chart_arrow {
        int from, to, uses;
    } * arrows;
    int node_count, arrow_count;
} mr_chart;

/* How much of a scene its clip is to hold. Each has all that those before it have. */
typedef enum {
    MR_RECORD_BONES,
    MR_RECORD_COLORS,
    MR_RECORD_STAGING /* switches for what comes and goes, and keys of the camera and the lights */
} mr_recording;

/* Each returns false or NULL after a failure. Those with a context report it. */
typedef struct {
    bool (*attach)(marrow_context *context, marrow_pose *pose);
    bool (*seek)(marrow_context *context, marrow_pose *pose, double seconds);
    /* The whole scene as a model with one clip. The caller frees it, before the pose. */
    marrow_model *(*record)(marrow_context *context, const marrow_pose *pose, mr_recording scope);
    bool (*chart)(mr_arena *arena, const marrow_pose *pose, mr_chart *chart);
} mr_player_calls;

struct mr_script {
    const mr_player_calls *calls;
    double scale; /* of every length */
};

#endif
