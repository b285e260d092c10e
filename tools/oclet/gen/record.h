/* Structs and unions, laid out on the host as they are on the device. */
#pragma once

#include "header.h"

/* Writes the types of its fields, then the record itself as `name`, and assertions of its layout. */
oclet_status record_write(header *self, CXCursor declaration, const char *name);

/* "struct" or "union". */
const char *record_keyword(CXCursor declaration);

/* Whether a field is a record with no name, whose own fields count as its parent's. */
bool record_is_anonymous(CXCursor field);
