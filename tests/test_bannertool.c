/* marrow bannertool. */
#include "support.h"
