/* Paths that go on past a file, as those into an archive do. */
#ifndef OS_OUTER_FILE_H
#define OS_OUTER_FILE_H

#include "os/files.h"

/* What is at the path, or else the file that it goes on past. `*length` becomes that of the part
 * which names it, unless it is NULL. */
os_facts os_look_at_outer_file(const char *path, size_t *length);

/* Whether any later change to the file will show in its facts. A disk's clock moves in steps, so
 * that is not so just after a change. */
bool os_is_settled(os_facts facts);

#endif
