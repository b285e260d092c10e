#pragma once

typedef struct {
    int a, b;
} Pair;
