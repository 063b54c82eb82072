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
# These are emcc's flags. Starting emcc takes longer than compiling most files does, and its
# clang 14 may move a load that it spreads over a vector to after a later store.
sysroot = /usr/share/emscripten/cache/sysroot
CC = $(CCACHE) clang-16
CXX = $(CCACHE) clang++-16
AR = llvm-ar-14
port_flags = --target=wasm32-unknown-emscripten --sysroot=$(sysroot) \
	-isystem $(sysroot)/include/compat -D_LIBCPP_ABI_VERSION=2 -fno-threadsafe-statics \
	-mllvm -combiner-global-alias-analysis=false -mllvm -enable-emscripten-sjlj \
	-mllvm -disable-lsr -msimd128 -mnontrapping-fptoint -msign-ext
else
$(error port must be windows or web)
endif

port_flags += -pipe -D_GNU_SOURCE -DLIBXML_STATIC -DFLAC__NO_DLL -isystem $(built)/include

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
