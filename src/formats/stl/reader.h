/* An STL as it is being read. */
#ifndef MR_STL_READER_H
#define MR_STL_READER_H

#include "formats/import/lines.h"

enum { MR_STL_HEADER = 80, MR_STL_START = MR_STL_HEADER + 4, MR_STL_FACET = 50 };

typedef struct {
    mr_import import;
    mr_lines lines;
    mr_location first_reversed;
    size_t reversed_count;
} mr_stl_reader;

/* These return whether the file could be read to its end. */
bool mr_stl_read_text(mr_stl_reader *reader);
bool mr_stl_read_binary(mr_stl_reader *reader);

/* Counts a facet whose normal says that its front is not where the order of its corners does. */
void mr_stl_check_facet(mr_stl_reader *reader, mr_location location, const float normal[3],
                        const float corners[9]);

/* Adds a bone under the root, with those polygons. False after a failure. */
bool mr_stl_add_solid(mr_stl_reader *reader, const char *name, mr_location location,
                      const mr_polygons *mesh);

#endif
