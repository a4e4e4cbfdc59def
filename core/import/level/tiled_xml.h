/* Converts Tiled's XML files (.tmx, .tsx and .tx) to the tree of their JSON forms, so that one reader serves both. */
#pragma once

#include "core/import/level/level_document.h"

/* Each node gets the source location of its element. Tile data in CSV stays a string, with the encoding "csv". No DTD
 * or entity is read. The rest is as for level_document_parse. */
bool tiled_xml_parse(level_document *document, const char *name, const char *text, error_info *error);
