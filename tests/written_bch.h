/* BCH files for the tests of writing and patching, and their pictures. */
#ifndef TESTS_WRITTEN_BCH_H
#define TESTS_WRITTEN_BCH_H

#include "bch_audit.h"

enum { BCH_VERSION_COUNT = 8, REAL_BCH_COUNT = 10 };
int bch_version(int index);
const char *real_bch(int index);
/* Writes the model as a new BCH of that version, and returns the path. */
const char *write_bch(marrow_model *model, int version, const char *path);
/* Both files draw alike, at rest and in the middle of each of the first one's clips. `slack` is how
 * far a channel may differ. */
void assert_same_pictures(const marrow_model *first, const marrow_model *second, int slack);

#endif
