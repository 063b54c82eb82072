/* Included before each of libsndfile's files, to leave out what Marrow never asks of it: the
 * encoders, and all containers but WAV, Ogg and FLAC. */
#define PACKAGE_NAME "libsndfile"
#define PACKAGE_VERSION "1"
#define COMPILER_IS_GCC 1
#define CPU_IS_LITTLE_ENDIAN 1
#define CPU_IS_BIG_ENDIAN 0
#define CPU_CLIPS_NEGATIVE 0
#define CPU_CLIPS_POSITIVE 0
#define HAVE_EXTERNAL_XIPH_LIBS 1
#define HAVE_GMTIME 1
#define HAVE_INTTYPES_H 1
#define HAVE_LRINT 1
#define HAVE_LRINTF 1
#define HAVE_SSIZE_T 1
#define HAVE_STDINT_H 1
#define HAVE_SYS_TYPES_H 1
#define HAVE_UNISTD_H 1
#define OS_IS_WIN32 0
#define SIZEOF_INT64_T 8
#define SIZEOF_OFF_T 8

#include <sys/stat.h>

#include "sfconfig.h"

/* It only rounds as lrint does, and its header takes longer to read than these files do. */
#undef USE_SSE2

#include "common.h"

#ifdef ONLY_READS
#include <FLAC/stream_encoder.h>
#include <opus/opus_multistream.h>

/* No mode equals this, so the compiler drops whatever is for writing. */
#define SFM_WRITE (1LL << 32)
#define FLAC__stream_encoder_new() NULL
#define FLAC__stream_encoder_delete(encoder)
#define opus_multistream_encoder_ctl(...) OPUS_UNIMPLEMENTED
#endif

#ifndef S_ISSOCK
#define S_ISSOCK(mode) 0
#endif

#define aiff_open(file) SFE_UNIMPLEMENTED
#define au_open(file) SFE_UNIMPLEMENTED
#define avr_open(file) SFE_UNIMPLEMENTED
#define caf_open(file) SFE_UNIMPLEMENTED
#define dwd_open(file) SFE_UNIMPLEMENTED
#define htk_open(file) SFE_UNIMPLEMENTED
#define ircam_open(file) SFE_UNIMPLEMENTED
#define mat4_open(file) SFE_UNIMPLEMENTED
#define mat5_open(file) SFE_UNIMPLEMENTED
#define mpc2k_open(file) SFE_UNIMPLEMENTED
#define nist_open(file) SFE_UNIMPLEMENTED
#define paf_open(file) SFE_UNIMPLEMENTED
#define pvf_open(file) SFE_UNIMPLEMENTED
#define raw_open(file) SFE_UNIMPLEMENTED
#define rx2_open(file) SFE_UNIMPLEMENTED
#define sd2_open(file) SFE_UNIMPLEMENTED
#define sds_open(file) SFE_UNIMPLEMENTED
#define svx_open(file) SFE_UNIMPLEMENTED
#define txw_open(file) SFE_UNIMPLEMENTED
#define voc_open(file) SFE_UNIMPLEMENTED
#define w64_open(file) SFE_UNIMPLEMENTED
#define wve_open(file) SFE_UNIMPLEMENTED
#define xi_open(file) SFE_UNIMPLEMENTED
