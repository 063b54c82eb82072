#include "figure.h"

enum { RIG, HIPS, CHEST, HEAD, COLLAR, ARM, ELBOW, HAND, LEG, KNEE, FOOT, LIMBS = 6 };
enum { JOINTS = FOOT + 1 + LIMBS };

typedef struct {
    const char *name;
    int parent;
    vec3s offset; /* from its parent, in the world */
    versors axes; /* in the world */
} joint;

static versors turn_by(float degrees, float x, float y, float z)
{
    return glms_quatv(glm_rad(degrees), glms_vec3_normalize(mr_vec3(x, y, z)));
}

static void place_joints(figure build, versors world, joint *joints)
{
    const vec3s along = glms_quat_rotatev(turn_by(-build.droop, 0, 0, 1),
                                          mr_vec3(build.upper_arm, 0, 0)),
                down = mr_vec3(0, -build.leg / 2, 0);
    const joint one_side[] = {
        {"rig", MR_NONE},
        {"hips", RIG, mr_vec3(0, build.leg, 0)},
        {"chest", HIPS, mr_vec3(0, 1, 0)},
        {"head", CHEST, mr_vec3(0, 1, 0)},
        {"collar", build.has_collar ? CHEST : MR_NONE, mr_vec3(1, 0, 0)},
        {"arm", build.has_collar ? COLLAR : CHEST, mr_vec3(!build.has_collar, 0, 0)},
        {"elbow", ARM, along},
        {"hand", ELBOW, along},
        {"leg", HIPS, mr_vec3(0.5F, -build.hip_drop, 0)},
        {"knee", LEG, down},
        {"foot", KNEE, down}};
    for (int at = 0; at < JOINTS; at++) {
        joint own = one_side[at > FOOT ? at - LIMBS : at];
        if (at == ARM + LIMBS)
            own = (joint){"arm", CHEST, mr_vec3(1, 0, 0)};
        if (at > FOOT) {
            own.name = text_of("other_%s", own.name);
            own.parent += own.parent >= ARM ? LIMBS : 0;
            own.offset.x = -own.offset.x;
        }
        own.offset = glms_quat_rotatev(world, glms_vec3_scale(own.offset, build.unit));
        own.axes = build.has_other_axes && at ? turn_by(50.F * (float)at, 1, (float)(at % 3), 2)
                                              : glms_quat_identity();
        joints[at] = own;
    }
}

static versors from_world(const joint *joints, int at)
{
    return at == MR_NONE ? glms_quat_identity() : glms_quat_inv(joints[at].axes);
}

/* These two give a joint's own values, after it has moved or turned in the world. */
static char *translation_of(const joint *joints, int at, vec3s moved)
{
    const vec3s own = glms_quat_rotatev(from_world(joints, joints[at].parent),
                                        glms_vec3_add(joints[at].offset, moved));
    return text_of("%.9g %.9g %.9g", own.x, own.y, own.z);
}

static char *rotation_of(const joint *joints, int at, versors turned)
{
    const versors own = glms_quat_mul(from_world(joints, joints[at].parent),
                                      glms_quat_mul(turned, joints[at].axes));
    return text_of("%.9g %.9g %.9g %.9g", own.x, own.y, own.z, own.w);
}

static char *node_of(figure build, const joint *joints, int at)
{
    const char *children = "";
    for (int child = 0; child < JOINTS; child++)
        if (joints[child].parent == at)
            children = text_of("%s,%d", children, child);
    return text_of("{'name':'%s%s','translation':[%s],'rotation':[%s]%s%s}",
                   build.prefix && at ? build.prefix : "", joints[at].name,
                   replaced_everywhere(translation_of(joints, at, glms_vec3_zero()), " ", ","),
                   replaced_everywhere(rotation_of(joints, at, glms_quat_identity()), " ", ","),
                   at ? ",'mesh':0" : "",
                   *children ? text_of(",'children':[%s]", children + 1) : "");
}

const char *write_figure(const char *path, figure build)
{
    build.leg = build.leg > 0 ? build.leg : 2;
    build.upper_arm = build.upper_arm > 0 ? build.upper_arm : 1;
    build.unit = build.unit > 0 ? build.unit : 1;
    const versors world = glms_quat_mul(turn_by(build.is_z_up ? 90 : 0, 1, 0, 0),
                                        turn_by(build.facing, 0, 1, 0)),
                  still = glms_quat_identity();
    const vec3s forward = glms_quat_rotatev(world, mr_vec3(0, 0, 3 * build.unit));
    const versors raised = turn_by(90, forward.x, forward.y, forward.z);
    const int shoulder = build.has_collar ? COLLAR : ARM;
    joint joints[JOINTS];
    place_joints(build, world, joints);
    const char *nodes = "", *clips = "";
    for (int at = 0; at < JOINTS; at++)
        nodes = text_of("%s,%s", nodes, node_of(build, joints, at));
    for (const char *name = build.clips; name && *name; name += strspn(name, " ")) {
        const int length = (int)strcspn(name, " ");
        clips =
            text_of("%s,{'name':'%.*s','samplers':[{'input':1,'output':2},{'input':1,"
                    "'output':3},{'input':1,'output':4},{'input':1,'output':5}],'channels':[%s"
                    "{'sampler':0,'target':{'node':%d,'path':'translation'}},"
                    "{'sampler':1,'target':{'node':%d,'path':'rotation'}},"
                    "{'sampler':2,'target':{'node':%d,'path':'rotation'}}]}",
                    clips, length, name,
                    build.is_stood_up ? "{'sampler':3,'target':{'node':0,'path':'rotation'}}," : "",
                    HIPS, shoulder, ELBOW);
        name += length;
    }
    write_gltf(
        "figure.gltf",
        text_of("'scenes':[{'nodes':[%d]}],'nodes':[%s,{'name':'stage','children':[0]}],"
                "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]%s",
                JOINTS, nodes + 1, *clips ? text_of(",'animations':[%s]", clips + 1) : ""),
        (const char *const[]){text_of("VEC3 0 0 0 %g 0 0 0 %g 0", build.unit / 5, build.unit / 10),
                              "SCALAR 0 1",
                              text_of("VEC3 %s %s", translation_of(joints, HIPS, glms_vec3_zero()),
                                      translation_of(joints, HIPS, forward)),
                              text_of("VEC4 %s %s", rotation_of(joints, shoulder, still),
                                      rotation_of(joints, shoulder, raised)),
                              text_of("VEC4 %s %s", rotation_of(joints, ELBOW, still),
                                      rotation_of(joints, ELBOW, raised)),
                              "VEC4 -.70710678 0 0 .70710678 -.70710678 0 0 .70710678", NULL});
    converted(pose_of(load("figure.gltf")), NULL, path);
    marrow_context_clear_messages(context);
    return path;
}
