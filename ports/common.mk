# Compiles Marrow for a port, once libraries.mk has compiled the libraries.

include ports/toolchain.mk
include src/sources.am

WERROR = $(if $(CI),-Werror)
objects = build/objects/$(port)
result = build/$(port)
version := $(shell sed -n 's/^AC_INIT..Marrow., .\([0-9.]*\).*/\1/p' configure.ac)

archives := $(wildcard $(built)/*.a)
# $(call have,PACKAGE) is empty if that optional library was left out.
have = $(filter $(built)/$1.a,$(archives))

# $(call objects_of,SOURCES[,KIND]), where a kind is a vector width of the kernels.
objects_of = $(patsubst %,$(objects)/$(if $2,$2/)%.o,$(filter %.c %.cpp,$1))

# A port adds its own src/os/ and its wider kernels to these.
library_objects = $(call objects_of,$(core_sources) $(linked_sources)) \
	$(call objects_of,$(kernel_sources),baseline) \
	$(if $(call have,draco),$(call objects_of,src/formats/gltf/shim_draco.cpp))
command_objects = $(call objects_of,$(command_sources))

cpp_flags = $(port_flags) -Isrc -include $(objects)/config.h -DOS_LINKED_LIBRARIES

# $(call compile,FLAGS) is a recipe. One file's own flags go in own_flags.
compile = mkdir -p $(@D) && $(CC) $(cpp_flags) $(optimise) $1 $(own_flags) -MMD -MP -c $< -o $@

$(objects)/%.c.o: %.c $(objects)/config.h
	$(call compile,$(c_flags))
$(objects)/baseline/%.c.o: %.c $(objects)/config.h
	$(call compile,$(baseline_flags))
$(objects)/avx2/%.c.o: %.c $(objects)/config.h
	$(call compile,$(avx2_flags))
$(objects)/avx512/%.c.o: %.c $(objects)/config.h
	$(call compile,$(avx512_flags))
$(objects)/%.cpp.o: %.cpp $(objects)/config.h
	$(call compile,-std=c++17 -Wall -Wextra $(WERROR) -isystem $(libraries)/sources/draco/src)

# Without their addresses, the decoder's functions are reported as left out.
$(call objects_of,src/formats/gltf/read_draco.c): own_flags = \
	$(if $(call have,draco),,-UOS_LINKED_LIBRARIES)

# What configure would define. The file keeps its date unless it changes.
$(objects)/config.h: FORCE
	@mkdir -p $(@D)
	@{ echo '#define PACKAGE_VERSION "$(version)"'; \
		for name in LIBGIF LIBPNG LIBXML2 MESHOPTIMIZER MINIZIP SNDFILE WEBPDEMUX \
			$(if $(call have,libsdl2),SDL2); do echo "#define $${name}_SONAME \"$$name\""; done; \
		echo '$(if $(call have,draco),#define HAVE_DRACO 1)'; } >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

all: $(result)/licences.txt
$(result)/licences.txt: ports/licences $(archives)
	@mkdir -p $(@D)
	ports/licences $(port) $(libraries)/sources \
		$(sort $(basename $(notdir $(archives)))) >$@

.PHONY: all FORCE
.DEFAULT_GOAL = all

-include $(shell find $(objects) -name '*.d' 2>/dev/null)
