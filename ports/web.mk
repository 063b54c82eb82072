# Builds the page in build/web/. ./dev web runs this after libraries.mk.

port = web
include ports/common.mk

library_objects += $(call objects_of,$(web_sources) \
	$(patsubst %,src/os/posix/%.c,buffers locale paths shell text))

# The page takes the place of the terminal and of the window.
program_objects = $(library_objects) $(filter-out %/cli/terminal.c.o,$(command_objects)) \
	$(call objects_of,$(page_sources) \
		$(patsubst %,src/cli/view/%.c,absent controls orbit viewer watch))

# Each version of clang has another symbol for main.
$(call objects_of,src/cli/main.c): own_flags = -Dmain=page_main -include cli/page/page.h

exports := malloc free fflush marrow_version \
	$(shell grep -o '\<page_[a-z]*' src/cli/page/page.h)

# The objects are optimised already: -O2 would take half a minute to save a twentieth of the size.
# The stack is as large as Linux's. A failed allocation is the library's to report. "web" also
# serves a worker and Node, since web/program.js does the loading.
link_flags = -O1 --no-entry -fexceptions --js-library src/os/web/imports.js -sFILESYSTEM=0 \
	-sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sINVOKE_RUN=0 -sDYNAMIC_EXECUTION=0 \
	-sTOTAL_STACK=8MB -sINITIAL_MEMORY=32MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB \
	-Wl,--wrap=iconv_open,--wrap=iconv,--wrap=iconv_close -sEXPORTED_FUNCTIONS=@$(objects)/exports

$(result)/marrow.js: $(program_objects) $(archives) src/os/web/imports.js ports/web.mk
	mkdir -p $(@D)
	printf '_%s\n' $(exports) >$(objects)/exports
	NODE_PATH=/usr/share/nodejs em++ $(link_flags) $(program_objects) $(archives) -o $@

page := $(patsubst web/%,$(result)/%,$(shell find web -type f ! -name '*.d.ts'))
samples = $(addprefix $(result)/samples/,windmill.cmdl octopus.cmdl octopus_arm.ctex \
	octopus_face.ctex octopus_shine.clts hourglass.gltf hourglass.bin horse.lua)
pictures = $(patsubst %,$(result)/samples/%.png,horse hourglass octopus windmill)
hosted = $(result)/marrow.js $(page) $(samples) $(pictures)

$(page): $(result)/%: web/%
	install -D -m 644 $< $@
$(samples): $(result)/%: %
	install -D -m 644 $< $@
$(pictures): $(result)/samples/%: docs/pictures/%
	install -D -m 644 $< $@

all: $(hosted)
