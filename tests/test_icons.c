/* Icons. */
#include "support.h"
