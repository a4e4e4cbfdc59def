// Writes the id and the depth of screen-space triangles. With DISCARD it also applies an alpha mask and a dither.
#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in uint vertex_id;
layout(location = 2) in vec4 vertex_uvw;
flat out uint id;
out vec4 uvw; // (u / w, v / w, 1 / w, alpha / w)

void main() {
    id = vertex_id;
    uvw = vertex_uvw;
    gl_Position = vec4(position, 1.0);
}
#else
flat in uint id;
in vec4 uvw;
out uint pixel;

uniform sampler2D mask;
uniform vec4 thresholds; // The alpha cutoff; and the coverage, in ninths.

void main() {
#ifdef DISCARD
    ivec2 phase = ivec2(gl_FragCoord.xy) % 3;
    float rank = float((3 * phase.y + phase.x) * 4 % 9);
    float alpha = texture(mask, uvw.xy / uvw.z).a * uvw.w;
    if (alpha < thresholds.x * uvw.z || rank >= thresholds.y) discard;
#endif
#ifndef DEPTH_ONLY
    pixel = id;
#endif
}
#endif
