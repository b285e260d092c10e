/* A built program's binaries, logs and signatures, on their way into an archive and back. */
#pragma once

#include "program/program.h"

/* Without `with_code`, restoring builds the source again, which the driver's own cache makes quick. Sets no error. */
cl_int pack_add(archive_writer *writer, const oclet_program *program, bool with_code);

/* Makes the program ready if the archive has a binary for each of its devices, and the driver takes them. Otherwise the
 * program is left unbuilt, and `reason` says why. */
bool pack_restore(oclet_program *program, const archive *from, text *reason);
