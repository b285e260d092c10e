// mpirun -n N mandelbrot-mpi OUT.png draws the same picture as mandelbrot, with a device for each rank. Ranks take rows
// in turn, so that each gets its part of the slow ones.
#include "render.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

// Puts each rank's rows in their places in rank 0's picture.
static void gather(const rows *own, unsigned width, unsigned char *picture) {
    int row_bytes = (int)(3 * width);
    MPI_Datatype row, spread, interleaved;
    MPI_Type_contiguous(row_bytes, MPI_BYTE, &row);
    MPI_Type_vector((int)own->count, 1, (int)own->step, row, &spread);
    MPI_Type_create_resized(spread, 0, row_bytes, &interleaved);
    MPI_Type_commit(&row);
    MPI_Type_commit(&interleaved);
    MPI_Gather(own->rgb, (int)own->count, row, picture, 1, interleaved, 0, MPI_COMM_WORLD);
    MPI_Type_free(&interleaved);
    MPI_Type_free(&spread);
    MPI_Type_free(&row);
}

static int draw(settings *chosen, unsigned rank, unsigned ranks) {
    if (!chosen->selector && !getenv("OCLET_DEVICE"))
        chosen->selector = "rank";
    char prefix[32];
    snprintf(prefix, sizeof prefix, "rank %u: ", rank);

    // All draw as many rows, so a few may lie below the picture.
    rows own = {rank, ranks, (chosen->height + ranks - 1) / ranks};
    own.rgb = calloc(own.count, (size_t)3 * chosen->width);
    unsigned char *picture = rank == 0 ? calloc((size_t)own.count * ranks, (size_t)3 * chosen->width) : NULL;
    bool has_memory = own.rgb && (picture || rank > 0);
    int failed = !has_memory || render(chosen, own, prefix, rank == 0), any_failed;

    MPI_Allreduce(&failed, &any_failed, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    if (!any_failed) {
        gather(&own, chosen->width, picture);
        failed = rank == 0 && save(chosen, picture);
    }
    if (failed)
        fprintf(stderr, "%s%s\n", prefix, has_memory ? oclet_last_error()->message : "out of memory");
    free(own.rgb);
    free(picture);
    return failed || any_failed;
}

int main(int argc, char **argv) {
    int threading, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading); // the team has threads, but only this one calls MPI
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    settings chosen;
    int exit_status = read_settings(&chosen, argv, rank == 0);
    if (exit_status < 0)
        exit_status = draw(&chosen, (unsigned)rank, (unsigned)ranks);
    MPI_Finalize();
    return exit_status;
}
