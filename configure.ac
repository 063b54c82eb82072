AC_PREREQ([2.69])
AC_INIT([Marrow], [1.0.0], [], [marrow])
AC_CONFIG_SRCDIR([src/marrow.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

# Libtool would fail halfway through installing.
AS_CASE(["$prefix$exec_prefix$bindir$libdir"], [*" "*],
  [AC_MSG_ERROR([libtool cannot install under a path with a space; use a symbolic link to it])])

AC_CANONICAL_HOST
AC_PROG_CC
# Only for Draco.
AC_PROG_CXX
AC_PROG_SED
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
# The command and the shared library are linked from the same objects.
LT_INIT([disable-static pic-only])

AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([timer_create], [rt])
AC_SEARCH_LIBS([iconv_open], [iconv])
AC_SEARCH_LIBS([dlopen], [dl])
# Debian names Lua's module for its version, and most other systems do not.
PKG_PROG_PKG_CONFIG
PKG_CHECK_EXISTS([lua5.4], [lua_module=lua5.4], [lua_module="lua >= 5.4 lua < 5.5"])
PKG_CHECK_MODULES([DEPS], [jansson >= 2.10 libdeflate libjpeg $lua_module libmd])
# It is compiled in.
AC_CHECK_HEADER([stb/stb_image.h], [], [AC_MSG_ERROR([stb_image is needed])])

# MARROW_LOADED_LIBRARY(NAME, FUNCTION, LIBS, IF-MISSING)
# For one that is loaded only when it is needed: defines NAME_SONAME, the file to ask for.
AC_DEFUN([MARROW_LOADED_LIBRARY], [
  AC_MSG_CHECKING([for the library of $2])
  linked_libs=$LIBS soname=
  LIBS=$3
  AC_LINK_IFELSE([AC_LANG_CALL([], [$2])],
    [soname=$($OBJDUMP -p conftest$EXEEXT | $AWK '/NEEDED/ && toupper($NF) ~ /$1/ { print $NF }')])
  LIBS=$linked_libs
  AC_MSG_RESULT([${soname:-no}])
  $1_SONAME=$soname
  AS_IF([test -n "$soname"],
    [AC_DEFINE_UNQUOTED([$1_SONAME], ["$soname"], [The library of $2.])], [$4])])

PKG_CHECK_MODULES([XML], [libxml-2.0 >= 2.9])
MARROW_LOADED_LIBRARY([LIBXML2], [xmlParseChunk], [$XML_LIBS], [AC_MSG_ERROR([libxml2 is needed])])
MARROW_LOADED_LIBRARY([MESHOPTIMIZER], [meshopt_optimizeVertexCache], [-lmeshoptimizer],
  [AC_MSG_ERROR([meshoptimizer is needed])])
PKG_CHECK_MODULES([PNG], [libpng])
MARROW_LOADED_LIBRARY([LIBPNG], [png_read_row], [$PNG_LIBS], [AC_MSG_ERROR([libpng is needed])])
MARROW_LOADED_LIBRARY([LIBGIF], [DGifGetImageHeader], [-lgif],
  [AC_MSG_ERROR([giflib 5.2 or later is needed])])
PKG_CHECK_MODULES([WEBP], [libwebpdemux])
MARROW_LOADED_LIBRARY([WEBPDEMUX], [WebPDemuxInternal], [$WEBP_LIBS],
  [AC_MSG_ERROR([libwebp is needed])])
PKG_CHECK_MODULES([MINIZIP], [minizip])
MARROW_LOADED_LIBRARY([MINIZIP], [unzOpen2_64], [$MINIZIP_LIBS],
  [AC_MSG_ERROR([minizip is needed])])
PKG_CHECK_MODULES([SNDFILE], [sndfile >= 1.0.29])
MARROW_LOADED_LIBRARY([SNDFILE], [sf_open_virtual], [$SNDFILE_LIBS],
  [AC_MSG_ERROR([libsndfile is needed])])

# MARROW_OPTIONAL_LIBRARY(NAME, OPTION, MODULE, FUNCTION, PURPOSE)
AC_DEFUN([MARROW_OPTIONAL_LIBRARY], [
  AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [do without $5])])
  AS_IF([test "$with_$2" != no],
    [PKG_CHECK_MODULES([$1], [$3], [MARROW_LOADED_LIBRARY([$1], [$4], [$$1_LIBS])], [:])])
  AS_IF([test -n "$$1_SONAME"], [],
    [test "$with_$2" = yes], [AC_MSG_ERROR([$3 was not found])],
    [AC_MSG_WARN([building without $2, and so without $5])])
  AM_CONDITIONAL([HAVE_$1], [test -n "$$1_SONAME"])])

MARROW_OPTIONAL_LIBRARY([SDL2], [sdl2], [sdl2 >= 2.0.5], [SDL_Init], [marrow view])

AC_ARG_WITH([draco], [AS_HELP_STRING([--without-draco], [do without Draco-compressed glTF])])
have_draco=no
AS_IF([test "$with_draco" != no], [PKG_CHECK_MODULES([DRACO], [draco >= 1.5], [
  AC_LANG_PUSH([C++])
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [have_draco=yes])
  AC_LANG_POP], [:])])
AS_IF([test "$have_draco" = yes],
  [AC_DEFINE([HAVE_DRACO], [1], [Whether the module that unpacks Draco is built.])],
  [test "$with_draco" = yes], [AC_MSG_ERROR([draco 1.5 or a C++ compiler was not found])],
  [AC_MSG_WARN([building without draco, and so without Draco-compressed glTF])])
AM_CONDITIONAL([HAVE_DRACO], [test "$have_draco" = yes])

# Only its headers are used.
PKG_CHECK_MODULES([CGLM], [cglm >= 0.8])

PKG_CHECK_MODULES([TEST], [check >= 0.13], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
PKG_CHECK_MODULES([OSMESA], [osmesa], [have_osmesa=yes], [have_osmesa=no])
AM_CONDITIONAL([HAVE_OSMESA], [test "$have_osmesa" = yes])

# Warnings are for our own code.
for name in DEPS XML PNG WEBP SNDFILE SDL2 DRACO CGLM TEST OSMESA; do
  eval "${name}_CFLAGS=\$(echo \" \$${name}_CFLAGS\" | sed 's/ -I/ -isystem /g')"
done

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
