# Compiles the libraries for a port from Debian 12's sources. Their own build systems would take
# longer to configure than this takes to compile.
#
#     make -f ports/libraries.mk port=windows fetch
#     make -f ports/libraries.mk port=windows
#
# Each NAME is a source package, and becomes NAME.a. Within the package, NAME_files are compiled
# with NAME_flags, and NAME_headers are copied for others to include. Any others of NAME_together
# are compiled as one file, which saves reading their headers again for each.

include ports/toolchain.mk

required = libxml2 libwebp lua5.4 libjpeg-turbo libsndfile opus libpng1.6 libdeflate libvorbis \
	flac zlib jansson meshoptimizer giflib libmd libogg musl
optional = draco
ifeq ($(port),windows)
required += glib2.0
optional += libsdl2
endif

sources = $(libraries)/sources
include = $(built)/include

all: $(optional:%=try-%) $(required:%=$(built)/%.a)

fetch:
	ports/fetch $(sources) $(required) $(optional) || ports/fetch $(sources) $(required)

try-%: $(built)/headers
	@$(MAKE) -f ports/libraries.mk $(built)/$*.a || \
		{ rm -f $(built)/$*.a; echo "The $(port) build leaves out $*, which did not compile."; }

# ---- The libraries ----

draco_together = $(addprefix src/draco/,attributes/*.cc compression/decode.cc \
	compression/*/*decoder*.cc compression/*/*decoding.cc \
	compression/point_cloud/algorithms/*decoder.cc core/*.cc mesh/corner_table.cc mesh/mesh.cc \
	mesh/mesh_attribute_corner_table.cc mesh/mesh_misc_functions.cc metadata/*metadata.cc \
	metadata/metadata_decoder.cc point_cloud/point_cloud.cc)
draco_flags = -I$(sources)/draco/src -std=c++17 -O1 -DNDEBUG
draco_features = MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER PREDICTIVE_EDGEBREAKER \
	BACKWARDS_COMPATIBILITY

flac_together = $(patsubst %,src/libFLAC/%.c,bitmath bitreader cpu crc fixed format lpc md5 memory \
	metadata_object ogg_decoder_aspect ogg_mapping stream_decoder)
flac_flags = -I$(sources)/flac/src/libFLAC/include -I$(sources)/flac/include -O1 -DNDEBUG \
	-DFLAC__HAS_OGG=1 -DFLAC__NO_ASM -DHAVE_FSEEKO -DHAVE_LROUND -DHAVE_STDINT_H \
	-DPACKAGE_VERSION='"1"' -Dfopen_utf8=fopen -include sys/param.h
flac_headers = include/FLAC

giflib_files = dgif_lib.c gif_err.c gifalloc.c openbsd-reallocarray.c
giflib_headers = gif_lib.h

# This is win-iconv, of which Debian 12 has no package.
glib2.0_files = glib/win_iconv.c
glib2.0_flags = -O1 -DWIN32_LEAN_AND_MEAN

jansson_files = src/*.c
jansson_flags = -iquote ports/config -include jansson_private_config.h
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

libogg_files = src/*.c
libogg_flags = -O1
libogg_headers = include/ogg

libpng1.6_together = png.c pngerror.c pngget.c pngmem.c pngr*.c pngset.c pngtrans.c pngw*.c
libpng1.6_headers = png.h pngconf.h

libsdl2_together = $(patsubst %,src/%.c,* atomic/* core/windows/SDL_windows cpuinfo/* events/* \
	file/* loadso/windows/* render/SDL_render stdlib/* thread/* thread/generic/SDL_syscond \
	thread/windows/* timer/* timer/windows/* video/* video/windows/*)
libsdl2_files = $(patsubst %,src/%.c,events/SDL_scancode_tables stdlib/SDL_qsort \
	thread/windows/SDL_syscond_cv video/windows/SDL_windowskeyboard video/windows/SDL_windowswindow)
libsdl2_flags = -O1 -DDYNAPI_NEEDS_DLOPEN

libsndfile_files = $(patsubst %,src/%.c,G72x/g72[1-9]* G72x/g72x GSM610/* alaw audio_detect \
	broadcast cart chanmap chunk command common dither double64 file_io flac float32 g72x gsm610 \
	id3 ima_adpcm mpeg mpeg_decode mpeg_l3_encode ms_adpcm nms_adpcm ogg* pcm rf64 sndfile strings \
	ulaw wav wavlike)
libsndfile_flags = -O1 -I$(sources)/libsndfile/src $(if $(filter ogg% flac%,$(<F)),-DONLY_READS) \
	$(if $(filter %/src,$(<D)),-include ports/config/sound_reader.h)
libsndfile_headers = include/sndfile.h

libvorbis_files = $(patsubst %,lib/%.c,bitrate block codebook envelope floor* info lpc lsp \
	mapping0 mdct psy registry res0 sharedbook smallft synthesis window)
# With Debian's flags, GCC rounds as it does on Linux. Clang cannot be made to.
libvorbis_flags = $(if $(filter windows,$(port)),-ffast-math,-O1)
libvorbis_headers = include/vorbis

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
xml_for_tests = pattern.c xmlregexp.c xmlschemas.c xmlschemastypes.c xmlunicode.c xpath.c
libxml2_files += $(xml_for_tests)
libxml2_flags += -DHAVE_WIN32_THREADS -DHAVE_COMPILER_TLS -DWIN32_LEAN_AND_MEAN \
	-DxmlRelaxNGCleanupTypes=xmlSchemaCleanupTypes $(if $(filter $(xml_for_tests),$(<F)),-O0)
xml_features := $(xml_features)|THREADS|PATTERN|REGEXPS|SCHEMAS|XPATH
endif

lua5.4_files = $(patsubst %,src/l%.c,api auxlib baselib code corolib ctype debug do dump func gc \
	lex mathlib mem object opcodes parser state string strlib table tablib tm undump utf8lib vm zio)
lua5.4_flags = -DLUA_COMPAT_5_3 -DLUA_CORE= -include $(include)/luaconf.h
lua5.4_headers = src/lauxlib.h src/lua.h src/lualib.h

meshoptimizer_files = $(patsubst %,src/%.cpp,allocator indexcodec vcacheoptimizer vertexcodec \
	vertexfilter)
meshoptimizer_flags = -fno-exceptions
meshoptimizer_headers = src/meshoptimizer.h

musl_files = src/malloc/reallocarray.c
ifeq ($(port),windows)
# MinGW's own mathematics is slow and inexact, and it lacks GNU's string functions.
musl_functions = __expo2 __math_divzero __math_invalid __math_oflow __math_uflow __math_xflow \
	__rem_pio2 acos asin atan atan2 cbrt ceil cos cosh exp exp2 expm1 floor fmax fmin fmod frexp \
	hypot ldexp llround log log10 log1p log2 lround modf nearbyint nextafter pow remainder remquo \
	rint round scalbn sin sincos sinh tan tanh trunc
musl_files += $(foreach name,$(musl_functions),src/math/$(name).c src/math/$(name)f.c) \
	$(patsubst %,src/math/%.c,*_data __cos __cosdf __rem_pio2_large __sin __sindf __tan __tandf \
	x86_64/*rint x86_64/*rintf x86_64/sqrt x86_64/sqrtf) \
	$(patsubst %,src/string/%.c,memmem memrchr stpcpy strcasestr strchrnul strndup strsep)
musl_flags = -std=c99 -ffreestanding -frounding-math -Iports/config/musl \
	-iquote $(sources)/musl/src/internal -iquote $(sources)/musl/arch/generic \
	-include ports/config/musl/features.h
endif

opus_together = $(patsubst %,celt/%.c,bands celt celt_decoder celt_lpc cwrs ent* kiss_fft laplace \
	mathops mdct modes pitch quant_bands rate vq x86/pitch_sse x86/vq_sse2) \
	$(patsubst %,silk/%.c,CNG LPC_analysis_filter LPC_fit LPC_inv_pred_gain NLSF2A NLSF_decode \
	NLSF_stabilize NLSF_unpack PLC bwexpander* code_signs dec* gain_quant init_decoder lin2log \
	log2lin pitch_est_tables resampler resampler_[pr]* shell_coder sort stereo_MS_to_LR \
	stereo_decode_pred sum_sqr_shift table*) \
	$(patsubst %,src/%.c,opus opus_decoder opus_multistream opus_multistream_decoder)
# Debian's adds in the order of its SSE code, which Emscripten's headers translate.
opus_flags = -O1 -DOPUS_BUILD -DVAR_ARRAYS -DHAVE_LRINT -DHAVE_LRINTF -DENABLE_HARDENING \
	$(foreach set,SSE SSE2,-D__$(set)__ -DOPUS_X86_MAY_HAVE_$(set) -DOPUS_X86_PRESUME_$(set)) \
	-DCELT_DECODER_C -DCELT_C $(addprefix -I$(sources)/opus/,include celt silk)

zlib_files = adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c \
	contrib/minizip/ioapi.c contrib/minizip/unzip.c contrib/minizip/zip.c
zlib_flags = -DNOCRYPT -DNOUNCRYPT
zlib_headers = zconf.h zlib.h

# ---- Their headers, with those that their build systems would have filled in ----

# $(call fill,TEMPLATE,NAME=VALUE...) prints it with each @NAME@ replaced, and 0 for the rest.
fill = sed -E $(foreach pair,$2,-e 's/@$(subst =,@/,$(pair))/') -e 's/@\w+@/0/' \
	-e '/cmakedefine (WITH_SIMD|RIGHT_SHIFT|HAVE_INTRIN|HAVE_BUILTIN_CTZL)/d' \
	-e 's/cmakedefine/define/' $(sources)/$1

# Everything is compiled again when these change, but not when only their dates do.
settings = ports/libraries.mk ports/toolchain.mk \
	$(sort $(wildcard ports/config/*.h ports/config/*/*.h))
$(built)/settings: FORCE
	@mkdir -p $(@D) && cat $(settings) | cmp -s - $@ || cat $(settings) >$@

# cglm and stb_image are only headers, so Debian's binary packages of them serve.
$(built)/headers: new = $@.new
$(built)/headers: $(built)/settings
	rm -rf $(new) && mkdir -p $(include) $(addprefix $(new)/,draco minizip opus src/webp stb)
	cp -r $(foreach name,$(required),$(addprefix $(sources)/$(name)/,$($(name)_headers))) $(new)
	cp -r /usr/include/cglm $(new)
	cp /usr/include/stb/stb_image.h $(new)/stb
	cp $(sources)/opus/include/*.h $(new)/opus
	cp $(addprefix $(sources)/zlib/contrib/minizip/,ioapi.h unzip.h zip.h) $(new)/minizip
	cp $(sources)/libpng1.6/scripts/pnglibconf.h.prebuilt $(new)/pnglibconf.h
ifeq ($(port),windows)
	-cp $(sources)/libsdl2/include/*.h $(new)
	cp ports/config/SDL_config.h ports/config/iconv.h $(new)
endif
	touch $(new)/config.h $(new)/src/webp/config.h
	printf '#define DRACO_%s_SUPPORTED\n' $(draco_features) >$(new)/draco/draco_features.h
	sed -e '/^#define LUA_USE_WINDOWS/d' -e '/deb-multiarch/d' $(sources)/lua5.4/src/luaconf.h \
		>$(new)/luaconf.h
	$(call fill,jansson/src/jansson_config.h.in,json_inline=inline json_have_\w+=1) \
		>$(new)/jansson_config.h
	$(call fill,libjpeg-turbo/jconfig.h.in,JPEG_LIB_VERSION=62 BITS_IN_JSAMPLE=8) >$(new)/jconfig.h
	$(call fill,libjpeg-turbo/jconfigint.h.in,INLINE=inline THREAD_LOCAL=__thread \
		SIZE_T=__SIZEOF_SIZE_T__) >$(new)/jconfigint.h
	$(call fill,libjpeg-turbo/jversion.h.in,COPYRIGHT_YEAR=1991-2023) >$(new)/jversion.h
	$(call fill,libogg/include/ogg/config_types.h.in,INCLUDE_STDINT_H=1 SIZE(..)=int\1_t \
		USIZE(..)=uint\1_t) >$(new)/ogg/config_types.h
	$(call fill,libxml2/include/libxml/xmlversion.h.in,LIBXML_VERSION_NUMBER=20914 \
		WITH_($(xml_features))=1) >$(new)/libxml/xmlversion.h
	cd $(new) && find . -name '*.h' | while read -r file; do \
		cmp -s $$file ../include/$$file || cp --parents $$file ../include; done
	rm -r $(new) && touch $@

# ---- Rules ----

flags = $(port_flags) $(optimise) -ffp-contract=off -fno-math-errno -fno-strict-aliasing -w
compile = mkdir -p $(@D) && $(CC) $(flags) $(own_flags) -c $< -o $@

# $(call files,NAME,PATTERNS)
files = $(filter-out %_test.cc %_test_utils.cc,$(sort $(wildcard $(addprefix $(sources)/$1/,$2))))

define library
$1_unit = $(if $($1_together),$(built)/objects/$1$(suffix $(firstword $($1_together))))
$1_objects = $$(patsubst $(sources)/%,$(built)/objects/%.o,$$(call files,$1,$$($1_files))) \
	$$($1_unit:=.o)
$(built)/$1.a: $$($1_objects)
$$($1_objects): own_flags = -I$(sources)/$1 $$($1_flags)
$$($1_objects): $(built)/headers
$$($1_unit): $(built)/headers
	@mkdir -p $$(@D)
	printf '#include "%s"\n' $$(filter-out $$($1_files), \
		$$(patsubst $(sources)/$1/%,%,$$(call files,$1,$$($1_together)))) >$$@
endef
$(foreach name,$(required) $(optional),$(eval $(call library,$(name))))

$(built)/%.a:
	rm -f $@.new && $(AR) qcs $@.new $^ && mv $@.new $@
$(built)/objects/%.o: $(sources)/%
	$(compile)
$(built)/objects/%.o: $(built)/objects/%
	$(compile)

.PHONY: all fetch FORCE
