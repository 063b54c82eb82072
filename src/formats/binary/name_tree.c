#include "formats/binary/name_tree.h"

static int bit_of(const mr_name_node *item, uint32_t bit)
{
    return bit / 8 < item->length && (uint8_t)item->key[bit / 8] >> bit % 8 & 1;
}

/* Returns the link at which the key's search stops, going no lower than that bit. */
static uint16_t *descend(mr_name_node *nodes, const mr_name_node *item, uint32_t lowest)
{
    const mr_name_node *parent = nodes;
    uint16_t *link = &nodes->sides[0];
    while (nodes[*link].bit < parent->bit && nodes[*link].bit >= lowest) {
        mr_name_node *next = &nodes[*link];
        link = &next->sides[bit_of(item, next->bit)];
        parent = next;
    }
    return link;
}

static void insert(mr_name_node *nodes, uint16_t index)
{
    mr_name_node *item = &nodes[index];
    const mr_name_node *nearest = &nodes[*descend(nodes, item, 0)];
    item->bit = (uint32_t)(8 * MR_MAX(MR_MAX(item->length, nearest->length), 1) - 1);
    while (item->bit && bit_of(item, item->bit) == bit_of(nearest, item->bit))
        item->bit--;
    uint16_t *link = descend(nodes, item, item->bit + 1);
    item->sides[bit_of(item, item->bit)] = index;
    item->sides[!bit_of(item, item->bit)] = *link;
    *link = index;
}

mr_name_node *mr_build_name_tree(mr_draft *out, const char *const *keys, size_t stride, int count)
{
    out->is_overfull |= count > UINT16_MAX;
    bool is_needed = count && keys && mr_arena_state(out->arena) == MR_MEMORY_FINE;
    mr_name_node *nodes = is_needed ? MR_NEW(out->arena, mr_name_node, count + 1) : NULL;
    if (!nodes)
        return NULL;
    nodes->bit = UINT32_MAX;
    for (int index = 1; index <= count && !out->is_overfull; index++) {
        memcpy((void *)&nodes[index].key, (const char *)keys + stride * (size_t)(index - 1),
               sizeof *keys);
        nodes[index].length = strlen(nodes[index].key);
        insert(nodes, (uint16_t)index);
    }
    return nodes;
}
