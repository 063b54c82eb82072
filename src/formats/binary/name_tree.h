/* The Patricia tree in which the console looks for a name. */
#ifndef MR_BINARY_NAME_TREE_H
#define MR_BINARY_NAME_TREE_H

#include "formats/binary/draft.h"

typedef struct {
    uint32_t bit;
    uint16_t sides[2];
    const char *key;
    size_t length;
} mr_name_node;

/* The root, and then a node for each key, in a block of the draft's arena. The keys are `stride`
 * bytes apart, and must be distinct and not empty. NULL if there are none, or memory is short. */
mr_name_node *mr_build_name_tree(mr_draft *out, const char *const *keys, size_t stride, int count);

#endif
