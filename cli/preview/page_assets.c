/* The table of embedded files. */
#include "cli/preview/page_assets.h"

#include "core/base/memory.h"

#include <string.h>

static const unsigned char index_html[] = {
#embed "page/index.html"
};
static const unsigned char style_css[] = {
#embed "page/style.css"
};
static const unsigned char icon_svg[] = {
#embed "page/icon.svg"
};
static const unsigned char actions_js[] = {
#embed "page/actions.js"
};
static const unsigned char api_js[] = {
#embed "page/api.js"
};
static const unsigned char changes_js[] = {
#embed "page/changes.js"
};
static const unsigned char controls_js[] = {
#embed "page/controls.js"
};
static const unsigned char dom_js[] = {
#embed "page/dom.js"
};
static const unsigned char export_js[] = {
#embed "page/export.js"
};
static const unsigned char fields_js[] = {
#embed "page/fields.js"
};
static const unsigned char frames_js[] = {
#embed "page/frames.js"
};
static const unsigned char main_js[] = {
#embed "page/main.js"
};
static const unsigned char orbit_js[] = {
#embed "page/orbit.js"
};
static const unsigned char paths_js[] = {
#embed "page/paths.js"
};
static const unsigned char panel_js[] = {
#embed "page/panel.js"
};
static const unsigned char session_js[] = {
#embed "page/session.js"
};
static const unsigned char timeline_js[] = {
#embed "page/timeline.js"
};

#define ASSET(stem, extension, type) \
    {#stem "." #extension, type "; charset=utf-8", stem##_##extension, sizeof stem##_##extension}
#define SCRIPT(stem) ASSET(stem, js, "text/javascript")

static const page_asset assets[] = {ASSET(index, html, "text/html"),
                                    ASSET(style, css, "text/css"),
                                    ASSET(icon, svg, "image/svg+xml"),
                                    SCRIPT(actions),
                                    SCRIPT(api),
                                    SCRIPT(changes),
                                    SCRIPT(controls),
                                    SCRIPT(dom),
                                    SCRIPT(export),
                                    SCRIPT(fields),
                                    SCRIPT(frames),
                                    SCRIPT(main),
                                    SCRIPT(orbit),
                                    SCRIPT(panel),
                                    SCRIPT(paths),
                                    SCRIPT(session),
                                    SCRIPT(timeline)};

const page_asset *page_assets_find_file(const char *name) {
    for (int i = 0; i < COUNT_OF(assets); i++)
        if (strcmp(assets[i].name, *name ? name : "index.html") == 0) return &assets[i];
    return nullptr;
}
