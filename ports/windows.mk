# Cross-compiles build/windows/marrow.exe. ./dev windows runs this after libraries.mk.

port = windows
include ports/common.mk

cpp_flags += -include ports/config/gnu.h

# GCC cannot align the stack beyond 16 bytes on Windows, yet spills vectors as if it had.
$(objects)/avx2/%.o $(objects)/avx512/%.o: own_flags = -Wa,-muse-unaligned-vector-move

library_objects += $(call objects_of,$(wildcard src/os/windows/*.c) src/os/posix/text.c) \
	$(call objects_of,$(kernel_sources),avx2) $(call objects_of,$(kernel_sources),avx512)
command_objects += $(call objects_of,$(if $(call have,libsdl2),$(view_sources),src/cli/view/absent.c))

# These go to src/os/windows/streams.c.
wrapped = fwrite fputc putc putchar fputs puts fflush ferror fclose __mingw_vfprintf
# The stack is as large as on Linux, for the main thread and a batch's workers.
link_flags = -static -s -Wl,--stack,8388608 $(wrapped:%=-Wl,--wrap=%)
link_libraries = -Wl,--start-group $(archives) -Wl,--end-group
resources = $(objects)/resources.o

all: $(result)/marrow.exe

$(result)/marrow.exe: $(command_objects) $(library_objects) $(resources) $(archives)
	@mkdir -p $(@D)
	$(CXX) $(link_flags) $(filter %.o,$^) $(link_libraries) -o $@

$(resources): $(addprefix ports/windows/marrow.,rc manifest ico) $(objects)/config.h
	x86_64-w64-mingw32-windres --preprocessor=x86_64-w64-mingw32-cpp-posix \
		--preprocessor-arg=-DRC_INVOKED -Iports/windows \
		$(join -DMAJOR= -DMINOR= -DPATCH=,$(subst ., ,$(version))) $< -o $@
