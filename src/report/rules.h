/* The validator's rules. To add one, write a function and give it a row in that file's table, a
 * row in docs/rules.md, and a case in tests/test_rules.c. */
#ifndef MR_REPORT_RULES_H
#define MR_REPORT_RULES_H

#include "model/texture_uses.h"
#include "pose/skin.h"

/* What a rule is called for, each in turn. */
typedef enum {
    MR_EACH_FILE,
    MR_EACH_MODEL,
    MR_EACH_BONE,
    MR_EACH_SHAPE,
    MR_EACH_SET,
    MR_EACH_MESH,
    MR_EACH_MATERIAL,
    MR_EACH_TEXTURE,
    MR_EACH_SOUND,
    MR_EACH_ICON
} mr_scope;

typedef struct mr_rule mr_rule;

/* Of the items, those are set that the rule's scope has. A set has its shape, and a mesh its shape
 * and its material. */
typedef struct {
    marrow_context *context;
    mr_arena *arena;
    const marrow_model *model;
    const marrow_pose *rest;
    const mr_placed_bone *placed; /* in the model's space */
    bool is_in_banner;            /* so the banner's rules run under any profile */
    bool is_whole;                /* nothing broken has been left out */
    int *first_mesh;              /* of each shape, or MR_NONE */
    bool *used_materials;
    const uint8_t *texture_uses; /* see model/texture_uses.h */

    const mr_rule *rule;
    int index;
    const mr_submodel *submodel;
    const mr_bone *bone;
    const mr_shape *shape;
    const mr_set *set;
    const mr_mesh *mesh;
    const mr_material *material;
    const mr_texture *texture;
} mr_inspection;

struct mr_rule {
    marrow_rule facts;
    mr_scope scope;
    void (*check)(const mr_inspection *at); /* NULL where a reader or another rule finds it */
};

#define MR_RULE(profile, severity, code, summary, scope, check)                                    \
    {                                                                                              \
        {code, MARROW_##severity, MARROW_PROFILE_##profile, summary}, MR_EACH_##scope, check       \
    }

/* Each ends with a NULL code. */
extern const mr_rule mr_reading_rules[], mr_format_rules[], mr_console_rules[], mr_banner_rules[],
    mr_menu_rules[];

/* Codes that a release raised and nothing raises now. They may still be ignored. Ends with NULL. */
extern const char *const mr_retired_codes[];

/* A finding of the present rule. The text goes on from the item's name. Without a location it is
 * about the item as a whole. */
void mr_find_at(const mr_inspection *at, mr_location location, const char *format, ...)
    MR_PRINTF(3, 4);
#define mr_find(at, ...) mr_find_at(at, MR_UNLOCATED, __VA_ARGS__)

/* How a finding names an item of that scope, such as: bone "arm". */
mr_advice mr_subject_of(const marrow_model *model, const int *first_mesh, mr_scope scope,
                        int index);

/* Runs the rules of that profile and of those before it. */
void mr_run_rules(mr_inspection *at, marrow_profile profile);

#endif
