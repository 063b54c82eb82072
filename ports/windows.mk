# Cross-compiles build/windows/marrow.exe. ./dev windows runs this after libraries.mk.

port = windows
include ports/common.mk

cpp_flags += -include ports/config/gnu.h

# GCC cannot align the stack beyond 16 bytes on Windows, yet spills vectors as if it had.
$(objects)/avx2/%.o $(objects)/avx512/%.o: own_flags = -Wa,-muse-unaligned-vector-move

library_objects += $(call objects_of,$(wildcard src/os/windows/*.c)) \
	$(call objects_of,$(kernel_sources),avx2) $(call objects_of,$(kernel_sources),avx512)
command_objects += $(call objects_of,$(if $(call have,libsdl2),$(view_sources),src/cli/view/absent.c))

link_flags = -static -s
link_libraries = -Wl,--start-group $(archives) -Wl,--end-group

all: $(result)/marrow.exe

$(result)/marrow.exe: $(command_objects) $(library_objects) $(archives)
	@mkdir -p $(@D)
	$(CXX) $(link_flags) $(filter %.o,$^) $(link_libraries) -o $@
