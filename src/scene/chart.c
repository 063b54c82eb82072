/* The groups of the present moment, each once, and who holds whom. */
#include "scene/run.h"

typedef struct {
    mr_arena *arena;
    mr_chart *chart;
    int *node_of;  /* for each group, plus one */
    int *arrow_to; /* for each group: its latest arrow, plus one */
} charter;

static int node_for(charter *self, const marrow_group *group)
{
    mr_chart *chart = self->chart;
    if (!self->node_of[group->number] && MR_APPEND(self->arena, chart->nodes, chart->node_count))
        self->node_of[group->number] = chart->node_count;
    return self->node_of[group->number] - 1;
}

static void add_arrow(charter *self, int from, const marrow_group *child)
{
    mr_chart *chart = self->chart;
    int *latest = &self->arrow_to[child->number], to = node_for(self, child);
    if ((!*latest || chart->arrows[*latest - 1].from != from) &&
        MR_APPEND(self->arena, chart->arrows, chart->arrow_count)) {
        *latest = chart->arrow_count;
        chart->arrows[*latest - 1] = (struct mr_chart_arrow){from, to};
    }
    if (*latest)
        chart->arrows[*latest - 1].uses++;
}

/* Where logic makes a group's instances differ, the first speaks for it. */
static void chart_instance(charter *self, const mr_instance *instance)
{
    const marrow_group *group = instance->group;
    int node = node_for(self, group);
    if (node != MR_NONE && !self->chart->nodes[node].name) {
        int primitives =
            group->import && group->bone == MR_NONE ? group->import->file->model->mesh_count : 0;
        for (int at = 0; at < instance->slot_count; at++) {
            primitives += !instance->slots[at].child;
            if (instance->slots[at].child)
                add_arrow(self, node, instance->slots[at].child->group);
        }
        self->chart->nodes[node] = (struct mr_chart_node){
            group->name || !instance->name ? mr_group_name(group) : instance->name, primitives,
            group->logic != NULL};
    }
    for (int at = 0; at < instance->slot_count; at++)
        if (instance->slots[at].child)
            chart_instance(self, instance->slots[at].child);
}

bool mr_chart_scene(mr_arena *arena, const marrow_pose *pose, mr_chart *chart)
{
    const marrow_scene *scene = pose->player->scene;
    int groups = scene ? scene->group_count : 0;
    charter self = {arena, chart, MR_NEW(arena, int, groups), MR_NEW(arena, int, groups)};
    if (scene && self.node_of && self.arrow_to)
        chart_instance(&self, scene->troupe->root);
    return mr_arena_state(arena) == MR_MEMORY_FINE;
}
