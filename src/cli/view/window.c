/* SDL is loaded here, so that the other commands never wait for it and run where it is absent. */
#include "cli/view/screen.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <stdlib.h>
#include <string.h>

#include "os/process.h"
#include "os/shell.h"

#define SDL_FUNCTIONS(f)                                                                           \
    f(SDL_Init) f(SDL_Quit) f(SDL_GetError) f(SDL_SetHint) f(SDL_GetCurrentVideoDriver)            \
        f(SDL_CreateWindow) f(SDL_DestroyWindow) f(SDL_GetWindowSize) f(SDL_SetWindowTitle)        \
            f(SDL_GetWindowSurface) f(SDL_UpdateWindowSurface)                                     \
                f(SDL_CreateRGBSurfaceWithFormatFrom) f(SDL_FreeSurface) f(SDL_UpperBlit)          \
                    f(SDL_FillRect) f(SDL_MapRGB) f(SDL_PollEvent) f(SDL_Delay) f(SDL_GetModState)

enum { MILLISECONDS_A_NAP = 5 };

struct window {
    SDL_FUNCTIONS(OS_FUNCTION_POINTER)
    SDL_Window *shown;
    int bar_height; /* 0 without one */
    bool is_scrubbing;
};

static bool load_sdl(window *self)
{
#define SLOT(name) OS_FUNCTION_SLOT(window, name)
    static const os_function_slot slots[] = {SDL_FUNCTIONS(SLOT){0}};
    const char *reason = os_load_functions(SDL2_SONAME, slots, self);
    return !reason ||
           complain(
               "library-missing",
               "view needs SDL2, which could not be loaded (%s); install it, or use marrow render",
               reason);
}

/* Without a display, SDL falls back on a driver that shows nothing. */
static bool find_display(const window *self)
{
    self->SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    self->SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    const char *driver = os_has_display() && self->SDL_Init(SDL_INIT_VIDEO) == 0
                             ? self->SDL_GetCurrentVideoDriver()
                             : NULL;
    return (driver && strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0 &&
            strcmp(driver, "evdev") != 0) ||
           complain("no-display", "there is no display to open a window on; use marrow render, "
                                  "which writes a picture");
}

window *open_window(int width, int height)
{
    window *self = calloc(1, sizeof *self);
    if (!self)
        complain_of_memory();
    if (!self || !load_sdl(self)) {
        free(self);
        return NULL;
    }
    if (find_display(self)) {
        self->shown =
            self->SDL_CreateWindow("marrow", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                                   width, height, SDL_WINDOW_RESIZABLE);
        if (self->shown)
            return self;
        complain("no-display",
                 "no window could be opened (%s); use marrow render, which writes a picture",
                 self->SDL_GetError());
    }
    close_window(self);
    return NULL;
}

void close_window(window *self)
{
    if (self && self->shown)
        self->SDL_DestroyWindow(self->shown);
    if (self)
        self->SDL_Quit();
    free(self);
}

void get_window_size(window *self, int *width, int *height)
{
    self->SDL_GetWindowSize(self->shown, width, height);
}

static event from_key(SDL_Keycode key)
{
    static const SDL_Keycode keys[] = {SDLK_LEFT, SDLK_RIGHT, SDLK_UP, SDLK_DOWN, SDLK_HOME};
    for (int at = 0; at < (int)COUNT(keys); at++)
        if (keys[at] == key)
            return (event){PRESSED, KEY_LEFT + at};
    return (event){key == SDLK_ESCAPE ? CLOSED : NOTHING};
}

static event from_mouse(window *self, const SDL_Event *raw)
{
    int width = 1, height = 1;
    get_window_size(self, &width, &height);
    if (raw->type == SDL_MOUSEBUTTONDOWN) {
        self->is_scrubbing = self->bar_height && raw->button.y >= height - self->bar_height;
        return (event){self->is_scrubbing ? SCRUBBED : NOTHING, .x = (double)raw->button.x / width};
    }
    const SDL_MouseMotionEvent *motion = &raw->motion;
    if (!motion->state)
        return (event){NOTHING};
    if (self->is_scrubbing)
        return (event){SCRUBBED, .x = (double)motion->x / width};
    bool pans = motion->state != SDL_BUTTON_LMASK || self->SDL_GetModState() & KMOD_SHIFT;
    return (event){pans ? PANNED : ORBITED, .x = (double)motion->xrel / height,
                   (double)motion->yrel / height};
}

bool next_event(window *self, int milliseconds, event *next)
{
    SDL_Event raw;
    /* SDL's own waiting sends the window wake-ups, and on X11 one that lands after it closes is
     * fatal. */
    for (; !self->SDL_PollEvent(&raw); milliseconds -= MILLISECONDS_A_NAP) {
        if (milliseconds <= 0)
            return false;
        self->SDL_Delay(MILLISECONDS_A_NAP);
    }
    switch (raw.type) {
    case SDL_TEXTINPUT:
        *next = (event){PRESSED, (unsigned char)raw.text.text[0]};
        break;
    case SDL_KEYDOWN:
        *next = from_key(raw.key.keysym.sym);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEMOTION:
        *next = from_mouse(self, &raw);
        break;
    case SDL_MOUSEWHEEL:
        *next = (event){WHEELED, .y = raw.wheel.y};
        break;
    case SDL_WINDOWEVENT:
        *next = (event){raw.window.event == SDL_WINDOWEVENT_EXPOSED ||
                                raw.window.event == SDL_WINDOWEVENT_SIZE_CHANGED
                            ? UNCOVERED
                            : NOTHING};
        break;
    default:
        *next = (event){raw.type == SDL_QUIT ? CLOSED : NOTHING};
    }
    return true;
}

static void fill(const window *self, SDL_Surface *screen, SDL_Rect area, uint32_t rgb)
{
    self->SDL_FillRect(
        screen, &area,
        self->SDL_MapRGB(screen->format, (Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb));
}

static void paste(const window *self, SDL_Surface *screen, const uint8_t *rgba, SDL_Rect area)
{
    union {
        const uint8_t *lent;
        void *only_read;
    } pixels = {rgba};
    SDL_Surface *source = self->SDL_CreateRGBSurfaceWithFormatFrom(
        pixels.only_read, area.w, area.h, 32, 4 * area.w, SDL_PIXELFORMAT_RGBA32);
    if (source)
        self->SDL_UpperBlit(source, NULL, screen, &area);
    self->SDL_FreeSurface(source);
}

void show_in_window(window *self, const marrow_image *picture, const overlay *over,
                    const char *title)
{
    self->SDL_SetWindowTitle(self->shown, title);
    SDL_Surface *screen = self->SDL_GetWindowSurface(self->shown);
    if (!screen)
        return;
    fill(self, screen, (SDL_Rect){0, 0, screen->w, screen->h}, 0x50555C);
    if (picture)
        paste(self, screen, marrow_image_pixels(picture),
              (SDL_Rect){0, 0, marrow_image_width(picture), marrow_image_height(picture)});
    for (const panel *at = over->panels; at < over->panels + PANEL_COUNT; at++)
        if (at->pixels)
            paste(self, screen, at->pixels, (SDL_Rect){at->x, at->y, at->width, at->height});
    const int bar = self->bar_height = over->bar_height, rim = bar / 4;
    if (bar) {
        fill(self, screen, (SDL_Rect){0, screen->h - bar, screen->w, bar}, 0x26292E);
        fill(self, screen,
             (SDL_Rect){0, screen->h - bar + rim, (int)(over->progress * screen->w), bar - 2 * rim},
             0xFF8C1A);
    }
    self->SDL_UpdateWindowSurface(self->shown);
}
