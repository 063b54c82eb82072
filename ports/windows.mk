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
# Only the window needs these, so the other commands do not wait for them to load.
delayed_dlls = advapi32 gdi32 imm32 ole32 oleaut32 shell32 user32 version winmm
delayed = $(if $(call have,libsdl2),$(delayed_dlls:%=$(objects)/delayed/%.a))
link_libraries = -Wl,--start-group $(archives) -Wl,--end-group $(delayed) -luuid
resources = $(objects)/resources.o

all: $(result)/marrow.exe

$(result)/marrow.exe: $(command_objects) $(library_objects) $(resources) $(archives) $(delayed)
	@mkdir -p $(@D)
	$(CXX) $(link_flags) $(filter %.o,$^) $(link_libraries) -o $@

$(resources): $(addprefix ports/windows/marrow.,rc manifest ico) $(objects)/config.h
	x86_64-w64-mingw32-windres --preprocessor=x86_64-w64-mingw32-cpp-posix \
		--preprocessor-arg=-DRC_INVOKED -Iports/windows \
		$(join -DMAJOR= -DMINOR= -DPATCH=,$(subst ., ,$(version))) $< -o $@

# dlltool starts the assembler for each function, so it gets only those that SDL calls.
$(objects)/delayed/%.a: $(built)/libsdl2.a
	@mkdir -p $(@D)
	x86_64-w64-mingw32-nm -uj $< | sed 's/^__imp_//' >$@.called
	{ echo EXPORTS; x86_64-w64-mingw32-nm -j $$($(CC) -print-file-name=lib$*.a) | \
		sed -n 's/^__imp_//p' | grep -Fxf $@.called || true; } >$@.def
	cd $(@D) && x86_64-w64-mingw32-dlltool -D $*.dll -d $(@F).def -y $(@F)

# What tests/lint gives clang-tidy for Windows' own files. The libraries' headers are Linux's.
lint-flags:
	@echo --target=x86_64-w64-mingw32 $(port_flags) $(c_flags) -Isrc -iquote tests \
		-include ports/config/gnu.h -idirafter /usr/include -DOS_LINKED_LIBRARIES \
		$(foreach name,SOURCE_FOLDER BUILD_FOLDER COMPILER PACKAGE_VERSION,'-D$(name)="."')
.PHONY: lint-flags
