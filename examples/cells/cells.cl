#include <oclet/host_types.cl>
#include <oclet/random.cl>

#include "cells.h"

uint key_of(int3 cell, int side) {
    cell = (cell + side) % side;
    return (cell.z * side + cell.y) * side + cell.x;
}

int3 cell_of(int key, int side) {
    return (int3)(key % side, key / side % side, key / side / side);
}

// Of a position's images in the wrapped world, the one that is nearest to `centre`.
float3 nearest(float3 position, float3 centre, int side) {
    return position - side * rint((position - centre) / side);
}

// It is 0 for a particle and itself.
float3 repulsion(float3 apart) {
    return max(1 - dot(apart, apart), 0.0f) * apart;
}

kernel void scatter(global particle *particles, world w, ulong seed) {
    size_t i = get_global_id(0);
    particles[i].position = w.side * oclet_random_float4(seed, 0, i).xyz;
    particles[i].velocity = oclet_random_normal_float4(seed, 1, i).xyz;
}

kernel void locate(global const particle *particles, global uint *keys, global uint *counts, world w) {
    size_t i = get_global_id(0);
    keys[i] = key_of(convert_int3(particles[i].position), w.side);
    atomic_inc(&counts[keys[i]]);
}

// A group takes one cell, and an item one of its particles at a time. Neighbours pass through `tile`, so that the group
// reads each of them once. Every item of a group takes the same path to each barrier.
kernel void push(global const particle *particles, global const uint *starts, global float3 *forces, local float3 *tile,
                 world w) {
    uint home = get_group_id(0), lane = get_local_id(0), lanes = get_local_size(0), end = starts[home + 1];
    float3 centre = convert_float3(cell_of(home, w.side)) + 0.5f;
    for (uint first = starts[home]; first < end; first += lanes) {
        float3 here = nearest(particles[min(first + lane, end - 1)].position, centre, w.side), sum = 0;
        for (int neighbour = 0; neighbour < 27; neighbour++) {
            uint key = key_of(cell_of(home, w.side) + cell_of(neighbour, 3) - 1, w.side);
            for (uint next = starts[key]; next < starts[key + 1]; next += lanes) {
                uint count = min(lanes, starts[key + 1] - next);
                tile[lane] = nearest(particles[next + min(lane, count - 1)].position, centre, w.side);
                barrier(CLK_LOCAL_MEM_FENCE);
                for (uint k = 0; k < count; k++)
                    sum += repulsion(here - tile[k]);
                barrier(CLK_LOCAL_MEM_FENCE);
            }
        }
        if (first + lane < end)
            forces[first + lane] = w.stiffness * sum;
    }
}

kernel void move(global particle *particles, global const float3 *forces, world w) {
    size_t i = get_global_id(0);
    particles[i].velocity += w.time_step * forces[i];
    float3 position = particles[i].position + w.time_step * particles[i].velocity;
    particles[i].position = position - w.side * floor(position / w.side);
}
