/* Jansson's settings. */
#include <stdio.h>

#define HAVE_ATOMIC_BUILTINS 1
#define HAVE_STDINT_H 1
#define HAVE_UNISTD_H 1

/* On Windows it asks for Microsoft's printf, which writes other digits and exponents. */
#define _snprintf __mingw_snprintf
#define _vsnprintf __mingw_vsnprintf
