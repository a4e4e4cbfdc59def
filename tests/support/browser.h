/* Drives one page of headless Chromium through the DevTools protocol. Each function fails the test on an error, on an
 * uncaught exception in the page, or after a timeout. A process has one browser at a time. */
#pragma once

#include "core/base/error.h"

/* Starts `chromium` from the PATH. It stores all its files below the absolute path `profile_directory`. */
void browser_start(const char *profile_directory);
/* Does nothing if there is no browser. */
void browser_stop(void);

/* Returns after the page's load event. It defines `select` there, as document.querySelector. */
void browser_open_page(const char *url);
void browser_resize_viewport(int width, int height);

/* Evaluates JavaScript, and awaits its result. Returns that as a string, which is valid until the next call. */
PRINTF_LIKE(1) const char *browser_evaluate_script(const char *format, ...);
/* Returns once the JavaScript expression `condition` is truthy. It is tested after each mutation of the document. */
void browser_wait_until(const char *condition);

/* Focuses the element `selector`, and presses the key that has the DOM's `key` and `keyCode`. */
void browser_press_key(const char *selector, const char *key, int key_code);
/* Drags the mouse from a position in the viewport, by an offset in pixels. */
void browser_drag_mouse(int x, int y, int offset_x, int offset_y);
