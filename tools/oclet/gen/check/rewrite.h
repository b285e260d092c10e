/* Puts checks into a program, for the library's checked contexts (program/check/ in the core).
 *
 * The text has been preprocessed already, so every change is an edit at a place that Clang names. Each function that
 * needs checks gets a copy that has them, and takes the origin of each pointer as a further argument. The originals
 * stay, for sizeof and the like to refer to.
 */
#pragma once

#include <oclet/error.h>

/* Reads a rewriting_request from one file, and writes the rewriting to the other. */
oclet_status rewrite_file(const char *request_path, const char *rewriting_path);
