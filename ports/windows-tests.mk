# Cross-compiles the tests, which tests/windows/run runs under Wine.

include ports/windows.mk
include tests/sources.am

tests = build/windows-tests
.DEFAULT_GOAL = $(tests)/unit.exe

# The window's tests cannot be compiled for Windows, so each is replaced by one that is skipped.
left_out = tests/test_window.c
test_objects = $(call objects_of,$(filter-out $(left_out),$(test_sources)) $(windows_test_sources) \
	$(tests)/$(left_out))

$(tests)/$(left_out): $(left_out)
	@mkdir -p $(@D)
	sed -nE -e '1i #include "support.h"' \
		-e 's/^[A-Z_]*TEST[A-Z_]*\((\w+).*/TEST(\1) { needs_posix("it forks an X server"); }/p' $< >$@

# ---- Compiling ----

compiler = $(filter-out $(CCACHE),$(CC))
# Each test runs once, so it is not worth optimising. Most of the time would go on its headers.
test_flags = $(c_flags) -O0 -iquote . -iquote tests -isystem $(tests)/include -DSOURCE_FOLDER='"$(CURDIR)"' \
	-DBUILD_FOLDER='"$(CURDIR)/$(tests)/bin"' -DCOMPILER='"$(compiler)"'
common_header = $(objects)/tests/common.h

$(test_objects): $(objects)/%.c.o: %.c $(common_header).gch
	@mkdir -p $(@D)
	$(compiler) -include $(common_header) $(cpp_flags) $(test_flags) \
		-MMD -MP -c $< -o $@

$(common_header).gch: $(objects)/config.h $(tests)/include/check.h
	@mkdir -p $(@D)
	printf '#include "%s"\n' ports/config/gnu.h pose/skin.h >$(common_header)
	$(compiler) $(cpp_flags) $(test_flags) -MMD -MP $(common_header) -o $@

# Only Check's assertions are used, which are the same on every system. To MinGW, a plain "printf"
# means Microsoft's.
$(tests)/include/check.h: /usr/include/check.h /usr/include/check_stdint.h
	@mkdir -p $(@D)
	cp $^ $(@D) && sed -i 's/FORMAT(printf/FORMAT(gnu_printf/' $@

$(objects)/portable/%.c.o: %.c $(objects)/config.h
	$(call compile,$(portable_flags))

# ---- Linking ----

# The tests make our allocations fail, but not those of other libraries. Here those are in the same
# program, so the linker's --wrap would reach them too.
allocators = malloc calloc realloc

$(tests)/marrow.a: $(library_objects) $(call objects_of,$(kernel_sources),portable)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcS $@ $^
	x86_64-w64-mingw32-objcopy $(foreach name,$(allocators),--redefine-sym $(name)=__wrap_$(name)) $@
	$(AR) s $@

$(tests)/unit.exe: $(test_objects) $(tests)/marrow.a $(resources) $(archives) $(delayed)
	$(CXX) $(link_flags) -Wl,--wrap=os_rename \
		$(foreach name,$(allocators),-Wl,-u,$(name),--defsym,__real_$(name)=$(name)) \
		$(filter %.o,$^) -Wl,--whole-archive $(tests)/marrow.a -Wl,--no-whole-archive \
		$(link_libraries) -o $@
