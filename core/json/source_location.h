/* The parser's interface to source locations. document.h declares the functions for other callers. */
#pragma once

#include "core/json/document.h"

/* Returns the start of the source, after any byte-order mark. */
const char *json_get_text_start(const json_document *document);

/* Stores its source offset in each node of a document that has just been parsed. */
void json_record_source_locations(const json_document *document);

/* Reports an input error at `position` in the source. Returns false. */
bool json_report_syntax_error(const json_document *document, const char *position, const char *message,
                              error_info *error);
/* Reports `cause`, which concerns the file and has no position in it. Returns false. */
bool json_report_file_error(const json_document *document, const error_info *cause, error_info *error);
