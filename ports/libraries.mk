# Compiles the libraries for a port from Debian 12's sources. Their own build systems would take
# longer to configure than this takes to compile.
#
#     make -f ports/libraries.mk port=windows fetch
#     make -f ports/libraries.mk port=windows
#
# Each NAME is a source package, and becomes NAME.a. Within the package, NAME_files are compiled
# with NAME_flags, and NAME_headers are copied for Marrow to include.

include ports/toolchain.mk

required = giflib jansson libdeflate libjpeg-turbo libmd libpng1.6 libwebp libxml2 lua5.4 \
	meshoptimizer zlib
optional =
ifeq ($(port),windows)
required += musl
endif

sources = $(libraries)/sources
include = $(built)/include

all: $(required:%=$(built)/lib%.a) $(optional:%=try-%)

fetch:
	ports/fetch $(sources) $(required)
	$(foreach name,$(optional),ports/fetch $(sources) $(name) || true;)

try-%: $(built)/headers
	@$(MAKE) -f ports/libraries.mk $(built)/lib$*.a || \
		{ rm -f $(built)/lib$*.a; echo "The $(port) build leaves out $*, which did not compile."; }

# ---- The libraries ----

giflib_files = dgif_lib.c gif_err.c gifalloc.c openbsd-reallocarray.c
giflib_headers = gif_lib.h

jansson_files = src/*.c
jansson_flags = -DHAVE_STDINT_H -DHAVE_UNISTD_H -DHAVE_ATOMIC_BUILTINS
jansson_headers = src/jansson.h

libdeflate_files = lib/*32.c lib/deflate*.c lib/gzip*.c lib/utils.c lib/zlib*.c lib/x86/*.c
libdeflate_headers = libdeflate.h

libjpeg-turbo_files = jaricom.c jerror.c jfdct*.c jidct*.c jmem*.c jquant*.c jsimd_none.c jutils.c \
	$(patsubst %,jc%.c,api* arith coefct color dctmgr huff init ma* omapi param phuff prepct sample) \
	$(patsubst %,jd%.c,api* arith atadst atasrc coefct color dctmgr huff input ma* merge phuff \
	postct sample)
libjpeg-turbo_headers = jerror.h jmorecfg.h jpeglib.h

libmd_files = src/md5.c src/sha2.c
libmd_flags = -include ports/config/byte_order.h
libmd_headers = include/md5.h include/sha2.h

libpng1.6_files = png.c pngerror.c pngget.c pngmem.c pngr*.c pngset.c pngtrans.c pngw*.c
libpng1.6_headers = png.h pngconf.h

libwebp_files = sharpyuv/*.c src/dec/*.c src/demux/demux.c src/enc/*.c src/utils/*.c \
	$(patsubst %,src/dsp/%.c,alpha_processing cost cpu dec dec_clip_tables enc filters lossless \
	lossless_enc rescaler ssim upsampling yuv)
libwebp_flags = -DHAVE_CONFIG_H -DNDEBUG -DWEBP_DISABLE_STATS -DHAVE_BUILTIN_BSWAP16 \
	-DHAVE_BUILTIN_BSWAP32 -DHAVE_BUILTIN_BSWAP64
libwebp_headers = src/webp

libxml2_files = SAX2.c buf.c chvalid.c dict.c encoding.c entities.c error.c globals.c hash.c \
	list.c parser.c parserInternals.c threads.c tree.c uri.c valid.c xmlIO.c xmlmemory.c \
	xmlstring.c
libxml2_flags = -DNDEBUG -DICONV_CONST= -DVA_LIST_IS_ARRAY -DHAVE_VA_COPY -DHAVE_STAT \
	$(patsubst %,-DHAVE_%_H,CTYPE ERRNO FCNTL FLOAT LIMITS MATH STDINT STDLIB SYS_STAT UNISTD)
libxml2_headers = include/libxml
xml_features = ICONV|ISO8859X|PUSH|SAX1|TREE
ifeq ($(port),windows)
libxml2_flags += -DHAVE_WIN32_THREADS -DHAVE_COMPILER_TLS -DWIN32_LEAN_AND_MEAN
xml_features := $(xml_features)|THREADS
endif

lua5.4_files = $(patsubst %,src/l%.c,api auxlib baselib code corolib ctype debug do dump func gc \
	lex mathlib mem object opcodes parser state string strlib table tablib tm undump utf8lib vm zio)
lua5.4_flags = -DLUA_COMPAT_5_3 -include $(include)/luaconf.h
lua5.4_headers = src/lauxlib.h src/lua.h src/lualib.h

meshoptimizer_files = $(patsubst %,src/%.cpp,allocator indexcodec vcacheoptimizer vertexcodec \
	vertexfilter)
meshoptimizer_flags = -fno-exceptions
meshoptimizer_headers = src/meshoptimizer.h

# MinGW's own mathematics is slow and inexact, and it lacks GNU's string functions.
musl_functions = __expo2 __math_divzero __math_invalid __math_oflow __math_uflow __math_xflow \
	__rem_pio2 acos asin atan atan2 cbrt ceil cos cosh exp exp2 expm1 floor fmax fmin fmod frexp \
	hypot ldexp llround log log10 log1p log2 lround modf nearbyint nextafter pow remainder remquo \
	rint round scalbn sin sincos sinh tan tanh trunc
musl_files = $(foreach name,$(musl_functions),src/math/$(name).c src/math/$(name)f.c) \
	$(patsubst %,src/math/%.c,*_data __cos __cosdf __rem_pio2_large __sin __sindf __tan __tandf \
	x86_64/*rint x86_64/*rintf x86_64/sqrt x86_64/sqrtf) \
	$(patsubst %,src/string/%.c,memmem memrchr stpcpy strcasestr strchrnul strndup strsep) \
	src/malloc/reallocarray.c
musl_flags = -std=c99 -ffreestanding -frounding-math -Iports/config/musl \
	-iquote $(sources)/musl/src/internal -iquote $(sources)/musl/arch/generic \
	-include ports/config/musl/features.h

zlib_files = adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c \
	contrib/minizip/ioapi.c contrib/minizip/unzip.c contrib/minizip/zip.c
zlib_flags = -DNOCRYPT -DNOUNCRYPT
zlib_headers = zconf.h zlib.h

# ---- Their headers, with those that their build systems would have filled in ----

# $(call fill,TEMPLATE,NAME=VALUE...) prints it with each @NAME@ replaced, and 0 for the rest.
fill = sed -E $(foreach pair,$2,-e 's/@$(subst =,@/,$(pair))/') -e 's/@\w+@/0/' \
	-e '/cmakedefine (WITH_SIMD|RIGHT_SHIFT|HAVE_INTRIN|HAVE_BUILTIN_CTZL)/d' \
	-e 's/cmakedefine/define/' $(sources)/$1

# A header that has not changed keeps its date, so nothing is compiled again for it.
$(built)/headers: new = $@.new
$(built)/headers: ports/libraries.mk $(wildcard ports/config/*.h)
	rm -rf $(new) && mkdir -p $(new)/minizip $(new)/stb $(new)/src/webp $(include)
	cp -r $(foreach name,$(required),$(addprefix $(sources)/$(name)/,$($(name)_headers))) $(new)
	cp -r /usr/include/cglm ports/config/iconv.h $(new)
	cp /usr/include/stb/stb_image.h $(new)/stb
	cp $(sources)/libsndfile/include/sndfile.h $(new)
	cp $(addprefix $(sources)/zlib/contrib/minizip/,ioapi.h unzip.h zip.h) $(new)/minizip
	cp $(sources)/libpng1.6/scripts/pnglibconf.h.prebuilt $(new)/pnglibconf.h
	touch $(new)/config.h $(new)/jansson_private_config.h $(new)/src/webp/config.h
	sed -e '/^#define LUA_USE_WINDOWS/d' -e '/deb-multiarch/d' $(sources)/lua5.4/src/luaconf.h \
		>$(new)/luaconf.h
	$(call fill,jansson/src/jansson_config.h.in,json_inline=inline json_have_\w+=1) \
		>$(new)/jansson_config.h
	$(call fill,libjpeg-turbo/jconfig.h.in,JPEG_LIB_VERSION=62 BITS_IN_JSAMPLE=8) >$(new)/jconfig.h
	$(call fill,libjpeg-turbo/jconfigint.h.in,INLINE=inline THREAD_LOCAL=__thread \
		SIZE_T=__SIZEOF_SIZE_T__) >$(new)/jconfigint.h
	$(call fill,libjpeg-turbo/jversion.h.in,COPYRIGHT_YEAR=1991-2023) >$(new)/jversion.h
	$(call fill,libxml2/include/libxml/xmlversion.h.in,LIBXML_VERSION_NUMBER=20914 \
		WITH_($(xml_features))=1) >$(new)/libxml/xmlversion.h
	cd $(new) && find . -name '*.h' | while read -r file; do \
		cmp -s $$file ../include/$$file || cp --parents $$file ../include; done
	rm -r $(new) && touch $@

# ---- Rules ----

flags = $(port_flags) -O2 -ffp-contract=off -fno-math-errno -fno-strict-aliasing -w

define library
$1_objects = $$(patsubst $(sources)/%,$(built)/objects/%.o, \
	$$(sort $$(wildcard $$(addprefix $(sources)/$1/,$$($1_files)))))
$(built)/lib$1.a: $$($1_objects)
$$($1_objects): own_flags = -I$(sources)/$1 $$($1_flags)
$$($1_objects): $(built)/headers
endef
$(foreach name,$(required) $(optional),$(eval $(call library,$(name))))

$(built)/lib%.a:
	rm -f $@.new && $(AR) qcs $@.new $^ && mv $@.new $@

$(built)/objects/%.c.o: $(sources)/%.c
	@mkdir -p $(@D)
	$(CC) $(flags) $(own_flags) -c $< -o $@

$(built)/objects/%.cpp.o: $(sources)/%.cpp
	@mkdir -p $(@D)
	$(CXX) $(flags) $(own_flags) -c $< -o $@

.PHONY: all fetch
