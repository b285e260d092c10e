/* Gives a product to CLBlast or to the library's own kernel. */
#pragma once

#include "math/matrix/product.h"

/* As the call's last command. */
oclet_status route_multiply(operation *self, product wanted);
