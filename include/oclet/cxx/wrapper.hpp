// A program whose header `oclet gen` wrote, with a typed member function for each kernel.
//
//     #include "shapes.cl.h"
//
//     const oclet::program_of<shapes_kernels> shapes{ctx};
//     shapes.transform(q, pairs.size(), pairs, {1, 2});
#ifndef OCLET_CXX_WRAPPER_HPP
#define OCLET_CXX_WRAPPER_HPP

#include <oclet/cxx/launch.hpp>
#include <oclet/cxx/program.hpp>
#include <oclet/detail/wrapper.h>

namespace oclet {
namespace detail {

// What the generated members build on. A kernel may have any name, so they reach all of this through its type.
template <class Kernels> class generated_program : public program {
  public:
    generated_program() = default;

  protected:
    using range_type = oclet::range;

    explicit generated_program(const Kernels &built) : program(take, built.program), table(built) {
    }

    // Once this has been moved from, the kernels may be gone. Null ones fail their launch.
    const Kernels *kernels() const noexcept {
        static constexpr Kernels none{};
        return get() ? &table : &none;
    }

    static void check(oclet_status status) {
        oclet::check(status);
    }

  private:
    Kernels table{};
};

} // namespace detail

// It is made from a context, which builds it, or from a program that was built from the same file.
template <class Kernels> using program_of = oclet_generated_<Kernels, detail::generated_program<Kernels>>;

} // namespace oclet

#endif
