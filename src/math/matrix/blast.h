/* CLBlast's product as a command. */
#pragma once

#include "math/matrix/product.h"

/* Whether it has a routine for the product's type, and can address its matrices. */
bool blast_takes(const product *wanted);

/* Multiplies a batch one matrix at a time. Where the device cannot run CLBlast's kernels, the tiles take over. */
oclet_status blast_multiply(operation *self, const product *wanted, const oclet_sync *sync);
