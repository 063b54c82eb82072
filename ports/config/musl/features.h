/* What musl's sources expect of musl's headers, for compiling them against MinGW's. */
#define hidden
#define weak_alias(old, new) extern __typeof(old) new __attribute__((alias(#old)))

/* MinGW's own call x87 code. */
#include <math.h>
#undef isnan
#undef signbit
#define isnan __builtin_isnan
#define signbit __builtin_signbit
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
