/* The OpenGL functions in use, resolved at run time. libepoxy cannot replace this table: it resolves through libGL or
 * libEGL, and neither dispatches to an OSMesa context. */
#pragma once

#include <GL/glcorearb.h>

/* ActiveTexture and Uniform1i are for the test of the shader in docs/library.md. */
#define GL_FUNCTIONS(X) \
    X(ActiveTexture, ACTIVETEXTURE) \
    X(AttachShader, ATTACHSHADER) \
    X(BindBuffer, BINDBUFFER) \
    X(BindFramebuffer, BINDFRAMEBUFFER) \
    X(BindTexture, BINDTEXTURE) \
    X(BindVertexArray, BINDVERTEXARRAY) \
    X(BlitFramebuffer, BLITFRAMEBUFFER) \
    X(BufferData, BUFFERDATA) \
    X(CheckFramebufferStatus, CHECKFRAMEBUFFERSTATUS) \
    X(Clear, CLEAR) \
    X(ClearBufferuiv, CLEARBUFFERUIV) \
    X(CompileShader, COMPILESHADER) \
    X(CreateProgram, CREATEPROGRAM) \
    X(CreateShader, CREATESHADER) \
    X(DeleteTextures, DELETETEXTURES) \
    X(DepthFunc, DEPTHFUNC) \
    X(Disable, DISABLE) \
    X(DisableVertexAttribArray, DISABLEVERTEXATTRIBARRAY) \
    X(DrawArrays, DRAWARRAYS) \
    X(DrawBuffer, DRAWBUFFER) \
    X(Enable, ENABLE) \
    X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY) \
    X(Finish, FINISH) \
    X(Flush, FLUSH) \
    X(FramebufferTexture2D, FRAMEBUFFERTEXTURE2D) \
    X(GenBuffers, GENBUFFERS) \
    X(GenFramebuffers, GENFRAMEBUFFERS) \
    X(GenTextures, GENTEXTURES) \
    X(GenVertexArrays, GENVERTEXARRAYS) \
    X(GetError, GETERROR) \
    X(GetProgramInfoLog, GETPROGRAMINFOLOG) \
    X(GetProgramiv, GETPROGRAMIV) \
    X(GetString, GETSTRING) \
    X(GetUniformLocation, GETUNIFORMLOCATION) \
    X(LinkProgram, LINKPROGRAM) \
    X(PixelStorei, PIXELSTOREI) \
    X(ReadBuffer, READBUFFER) \
    X(ReadPixels, READPIXELS) \
    X(Scissor, SCISSOR) \
    X(ShaderSource, SHADERSOURCE) \
    X(TexImage2D, TEXIMAGE2D) \
    X(TexParameteri, TEXPARAMETERI) \
    X(Uniform1i, UNIFORM1I) \
    X(Uniform4fv, UNIFORM4FV) \
    X(UseProgram, USEPROGRAM) \
    X(VertexAttribIPointer, VERTEXATTRIBIPOINTER) \
    X(VertexAttribPointer, VERTEXATTRIBPOINTER) \
    X(Viewport, VIEWPORT)

typedef struct {
#define GL_MEMBER(name, NAME) PFNGL##NAME##PROC name;
    GL_FUNCTIONS(GL_MEMBER)
#undef GL_MEMBER
} gl_api;
