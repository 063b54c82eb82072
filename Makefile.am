ACLOCAL_AMFLAGS = -I build-aux/m4
ARFLAGS = cr
AR_FLAGS = cr

include src/sources.am

AM_CPPFLAGS = -include config.h -I$(srcdir)/src $(DEPS_CFLAGS) $(XML_CFLAGS) $(PNG_CFLAGS) $(CGLM_CFLAGS) \
	$(WEBP_CFLAGS) $(SDL2_CFLAGS) -DMODULE_FOLDER='"$(pkglibdir)"' $(SNDFILE_CFLAGS)
AM_CFLAGS = $(c_flags)

# ---- The library ----

include_HEADERS = src/marrow.h
lib_LTLIBRARIES = libmarrow.la
libmarrow_la_SOURCES =
libmarrow_la_LIBADD = libcore.la
# For a release that adds functions, raise the first and last numbers. None may be removed.
libmarrow_la_LDFLAGS = -version-info 2:0:1 -no-undefined -export-symbols-regex '^marrow_'

noinst_LTLIBRARIES = libcore.la libbaseline.la
libcore_la_LIBADD = libbaseline.la $(DEPS_LIBS)
libcore_la_SOURCES = $(core_sources) $(posix_sources)

libbaseline_la_SOURCES = $(kernel_sources)
libbaseline_la_CFLAGS = $(baseline_flags)
if X86_64
noinst_LTLIBRARIES += libavx2.la libavx512.la
libcore_la_LIBADD += libavx2.la libavx512.la
libavx2_la_SOURCES = $(kernel_sources)
libavx2_la_CFLAGS = $(avx2_flags)
libavx512_la_SOURCES = $(kernel_sources)
libavx512_la_CFLAGS = $(avx512_flags)
endif

# ---- The command: linked with the library's objects, so that it runs from anywhere ----

bin_PROGRAMS = marrow
marrow_LDADD = libcore.la
marrow_SOURCES = $(command_sources)

if HAVE_SDL2
marrow_SOURCES += $(view_sources)
else
marrow_SOURCES += src/cli/view/absent.c
endif

# ---- Built on request: the program that makes the samples, and the benchmark ----

EXTRA_PROGRAMS = samples/make-samples
samples_make_samples_LDADD = libcore.la
samples_make_samples_SOURCES = \
	samples/source/hourglass.c \
	samples/source/main.c \
	samples/source/octopus.c \
	samples/source/samples.h \
	samples/source/windmill.c

EXTRA_PROGRAMS += bench/page
bench_page_LDADD = libcore.la
bench_page_SOURCES = bench/bench.h bench/measure.c bench/page.c

if HAVE_OSMESA
EXTRA_PROGRAMS += bench/bench
bench_bench_CPPFLAGS = $(AM_CPPFLAGS) $(OSMESA_CFLAGS)
bench_bench_LDADD = libcore.la $(OSMESA_LIBS) $(PNG_LIBS)
bench_bench_SOURCES = \
	bench/archives.c \
	bench/balloons.c \
	bench/batches.c \
	bench/bench.h \
	bench/binary_fbx.c \
	bench/boulder.c \
	bench/chart.c \
	bench/console_scenes.c \
	bench/console_shader.c \
	bench/converting.c \
	bench/ellipsoid.c \
	bench/etc1.c \
	bench/first_picture.c \
	bench/frames.c \
	bench/game_files.c \
	bench/llvmpipe.c \
	bench/main.c \
	bench/measure.c \
	bench/physical_scenes.c \
	bench/physical_shader.c \
	bench/png.c \
	bench/readers.c \
	bench/reading.c \
	bench/scenes.c \
	bench/sequence.c \
	bench/shaders.c \
	bench/splitting.c \
	bench/targets.c
endif

CLEANFILES = $(EXTRA_PROGRAMS)

# ---- The module that unpacks Draco, and a link to it beside each program that may load it ----

if HAVE_DRACO
pkglib_LTLIBRARIES = marrow-draco.la
marrow_draco_la_SOURCES = src/formats/gltf/shim_draco.cpp
marrow_draco_la_CXXFLAGS = -std=c++17 -Wall -Wextra $(WERROR) $(DRACO_CFLAGS)
marrow_draco_la_LDFLAGS = -module -avoid-version -shared -no-undefined \
	-export-symbols-regex '^mr_draco_'
marrow_draco_la_LIBADD = $(DRACO_LIBS)

module_links = marrow-draco.so tests/marrow-draco.so tests/fuzz/marrow-draco.so
EXTRA_marrow_DEPENDENCIES = $(module_links)
CLEANFILES += $(module_links)
$(module_links): marrow-draco.la
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ln -sf '$(abs_builddir)/.libs/marrow-draco.so' $@ && touch $@
endif

# It holds the folder that modules are installed in.
src/os/posix/process.lo: config.status

include install/install.am
include tests/robustness.am

# ---- Tests ----

include tests/sources.am

if HAVE_CHECK
check_PROGRAMS = tests/unit
tests_unit_CPPFLAGS = $(AM_CPPFLAGS) $(TEST_CFLAGS) -DSOURCE_FOLDER='"$(abs_srcdir)"' \
	-DBUILD_FOLDER='"$(abs_builddir)"' -DCOMPILER='"$(CC) $(CFLAGS)"'
tests_unit_LDADD = libcore.la libportable.la $(TEST_LIBS) $(XML_LIBS) $(PNG_LIBS) -lgif
tests_unit_SOURCES = $(test_sources) $(posix_test_sources)

check_LTLIBRARIES = libportable.la
libportable_la_SOURCES = $(kernel_sources)
libportable_la_CFLAGS = $(portable_flags)

check-local: all tests/unit$(EXEEXT)
	tests/unit
else
check-local:
	@echo 'The tests need Check; install it and run configure again.'; exit 1
endif

EXTRA_DIST += dev .clang-format .clang-tidy .luacheckrc src/marrow.symbols tests/fixtures \
	tests/releases

# The ports have makefiles of their own.
EXTRA_DIST += ports src/cli/page src/os/linked src/os/web src/os/windows tests/page tests/ports \
	tests/windows web eslint.config.js package.json package-lock.json tsconfig.json

# What ./dev lint gives clang-tidy, for every file.
lint-flags: config.h
	@echo -I$(abs_builddir) -I$(abs_srcdir)/src $(AM_CPPFLAGS) \
		$(TEST_CFLAGS) $(OSMESA_CFLAGS) $(AM_CFLAGS) -fwrapv -Wno-psabi $(avx2_features) \
		-DMR_LANES=8 -DMR_KERNEL_SUFFIX=lint '-DSOURCE_FOLDER="."' '-DBUILD_FOLDER="."' \
		'-DCOMPILER="cc"' -UMODULE_FOLDER '-DMODULE_FOLDER="."'
.PHONY: lint-flags
