# Builds the page in build/web/. ./dev web runs this after libraries.mk.

port = web
include ports/common.mk

library_objects += $(call objects_of,$(wildcard src/os/web/*.c) src/os/posix/locale.c \
	src/os/posix/text.c)

all: $(library_objects) $(command_objects)
