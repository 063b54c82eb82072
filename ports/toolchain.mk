# The compilers for $(port), which is windows or web, and the flags that all its code must share.

# The libraries' sources, and what is built from them.
libraries = build/libraries
built = $(libraries)/$(port)

optimise = -O2

ifeq ($(port),windows)
CC = $(CCACHE) x86_64-w64-mingw32-gcc-posix
CXX = $(CCACHE) x86_64-w64-mingw32-g++-posix
AR = x86_64-w64-mingw32-ar
# These choose C99's printf, a longjmp that does not unwind, and no inline x87 mathematics.
port_flags = -D__USE_MINGW_ANSI_STDIO=1 -D__USE_MINGW_SETJMP_NON_SEH -D__CRT__NO_INLINE
else ifeq ($(port),web)
# This is what emcc would run. Starting emcc takes longer than compiling most files does.
sysroot = /usr/share/emscripten/cache/sysroot
CC = $(CCACHE) clang-14
CXX = $(CCACHE) clang++-14
AR = llvm-ar-14
port_flags = --target=wasm32-unknown-emscripten --sysroot=$(sysroot) \
	-isystem $(sysroot)/include/compat -D_LIBCPP_ABI_VERSION=2 -fno-threadsafe-statics \
	-mllvm -combiner-global-alias-analysis=false -mllvm -enable-emscripten-sjlj \
	-mllvm -disable-lsr -msimd128 -mnontrapping-fptoint -msign-ext
# Before version 16, clang may move a load that it spreads over a vector to after a later store or
# call. Its vectorisers make such loads anywhere, so they stay off. These flags must follow -O2.
optimise += -fno-slp-vectorize -fno-vectorize
else
$(error port must be windows or web)
endif

port_flags += -pipe -D_GNU_SOURCE -DLIBXML_STATIC -DFLAC__NO_DLL -isystem $(built)/include

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
