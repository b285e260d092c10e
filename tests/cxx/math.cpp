// <oclet/math.hpp>, beside sums that are written out.
#include "support.hpp"

#include <oclet/math.hpp>

#include <complex>
#include <numbers>

TEST(a_matrix_is_a_shaped_buffer_a_view_or_a_layout) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const oclet::buffer a{ctx, {2, 3}, std::vector<float>{1, 2, 3, 4, 5, 6}};
    const oclet::buffer<float> c{ctx, oclet::shape{2, 2}}, y{ctx, 2}, turned{ctx, oclet::shape{3, 2}};
    oclet::matmul(q, c, a, a.transpose());
    assert_elements(c, 14, 32, 32, 77);
    oclet::gemm(q, c, 2, a, oclet_matrix{.buffer = a, .rows = 3, .columns = 2, .column_major = true}, -1);
    assert_elements(c, 14, 32, 32, 77);
    oclet::matvec(q, y, a, a.view(0, 3));
    assert_elements(y, 14, 32);
    oclet::transpose(q, turned, a);
    assert_elements(turned, 1, 4, 2, 5, 3, 6);
    oclet::matrix_copy(q, c, turned.slice(0, 1, 2));
    assert_elements(c, 2, 5, 3, 6);
    assert_invalid(oclet::matmul(q, c, a, a), "oclet_matmul");
    assert_invalid(oclet::matmul(q, c, a, oclet::buffer<float>{}), "the buffer");
}

TEST(earlier_axes_are_a_batch_of_halves_or_complex_numbers) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const oclet::buffer a{ctx, {2, 1, 2}, std::vector{oclet::half{1}, oclet::half{2}, oclet::half{3}, oclet::half{4}}};
    const oclet::buffer<float> lengths{ctx, oclet::shape{2, 1, 1}};
    oclet::matmul(q, lengths, a, a.transpose({0, 2, 1}));
    assert_elements(lengths, 5, 25);

    const oclet::buffer z{ctx, {1, 1}, std::vector<std::complex<float>>{{1, 2}}};
    const oclet::buffer<std::complex<float>> square{ctx, z.shape()};
    oclet::matmul(q, square, z, z);
    assert_elements(square, {-3, 4});
}

TEST(a_transform_gives_complex_numbers) {
    skip_unless(HAS_FFT, "oclet-math was built without VkFFT");
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const std::vector<float> samples{3, 1, 4, 1, 5, 9, 2, 6};
    const oclet::buffer<std::complex<float>> spectrum{ctx, 5};
    oclet::fft(q, {.in = oclet::buffer{ctx, samples}, .out = spectrum, .size = {8}});
    const auto found = q.read(spectrum);
    for (size_t k = 0; k < found.size(); k++) {
        std::complex<float> expected;
        for (size_t j = 0; j < samples.size(); j++)
            expected += std::polar(samples[j], -std::numbers::pi_v<float> * static_cast<float>(j * k) / 4);
        assert_true(std::abs(found[k] - expected) < 1e-3f);
    }
}
