/* What musl's sources expect of musl's headers, for compiling them against MinGW's. */
#define hidden
#define weak_alias(old, new) extern __typeof(old) new __attribute__((alias(#old)))
