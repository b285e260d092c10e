// Matrices and Fourier transforms (math.h), for C++20. Link with oclet-math.
//
//     oclet::matmul(q, c, a, b.transpose());
//     oclet::fft(q, {.in = samples, .out = spectrum, .size = {n}});
#ifndef OCLET_MATH_HPP
#define OCLET_MATH_HPP

#include <oclet/math.h>
#include <oclet/oclet.hpp>

namespace oclet {

// A parameter that borrows a matrix. It takes a buffer or view, whose last two axes are the rows and the columns and
// whose others are a batch; or an oclet_matrix, for a layout that is spelt out.
class matrix {
  public:
    template <class T> matrix(const buffer<T> &items) : layout(oclet_matrix_of(items)) {
        check(layout.buffer);
    }
    matrix(const oclet_matrix &given) noexcept : layout(given) {
    }

    operator oclet_matrix() const noexcept {
        return layout;
    }

  private:
    oclet_matrix layout;
};

// c = a b
inline void matmul(oclet_queue *queue, matrix c, matrix a, matrix b, const oclet_sync &sync = {}) {
    check(oclet_matmul(queue, c, a, b, &sync));
}

// c = alpha a b + beta c
inline void gemm(oclet_queue *queue, matrix c, double alpha, matrix a, matrix b, double beta,
                 const oclet_sync &sync = {}) {
    check(oclet_gemm(queue, c, alpha, a, b, beta, &sync));
}

// y = a x
inline void matvec(oclet_queue *queue, oclet_buffer *y, matrix a, oclet_buffer *x, const oclet_sync &sync = {}) {
    check(oclet_matvec(queue, y, a, x, &sync));
}

inline void matrix_copy(oclet_queue *queue, matrix to, matrix from, const oclet_sync &sync = {}) {
    check(oclet_matrix_copy(queue, to, from, &sync));
}

inline void transpose(oclet_queue *queue, matrix to, matrix from, const oclet_sync &sync = {}) {
    check(oclet_transpose(queue, to, from, &sync));
}

// Complex elements are std::complex or cl_float2 and cl_double2.
inline void fft(oclet_queue *queue, const oclet_fft_desc &desc, const oclet_sync &sync = {}) {
    check(oclet_fft(queue, &desc, &sync));
}

} // namespace oclet

#endif
