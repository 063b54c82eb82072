/* The lookup tables that a conversion makes, in one set that holds each curve once. */
#ifndef MR_CONVERT_MADE_TABLES_H
#define MR_CONVERT_MADE_TABLES_H

#include "base/names.h"
#include "model/model.h"

/* Zeroed apart from the first two. */
typedef struct {
    marrow_model *model;
    const char *purpose; /* which ends the set's name */
    int set_plus_one;
    mr_map by_values;
    mr_namer names;
} mr_table_maker;

/* A lookup of those values, whose input runs from 0 to 1. It has no table if memory is short. */
mr_lookup mr_make_table(mr_table_maker *maker, const char *name, mr_lookup_input input,
                        const float values[MR_TABLE_ENTRIES]);

#endif
