/* SDL's own settings for Windows, less all but a plain window and its events. */
#ifndef SDL_config_h_
#define SDL_config_h_

#define HAVE_LIBC 1
#define SDL_VIDEO_OPENGL 0
#define SDL_VIDEO_OPENGL_EGL 0
#define SDL_VIDEO_OPENGL_ES2 0
#define SDL_VIDEO_OPENGL_WGL 0

#include "SDL_config_windows.h"

#undef HAVE_DDRAW_H
#undef HAVE_DINPUT_H
#undef HAVE_DXGI_H
#undef HAVE_XINPUT_H
#undef SDL_VIDEO_DRIVER_DUMMY
#undef SDL_VIDEO_VULKAN

#define SDL_AUDIO_DISABLED 1
#define SDL_HAPTIC_DISABLED 1
#define SDL_HIDAPI_DISABLED 1
#define SDL_JOYSTICK_DISABLED 1
#define SDL_RENDER_DISABLED 1
#define SDL_SENSOR_DISABLED 1
#define SDL_DISABLE_WINDOWS_IME 1
#define SDL_LEAN_AND_MEAN 1
#define SDL_HAVE_BLIT_N 1

#define SDL_MAIN_HANDLED

#endif
