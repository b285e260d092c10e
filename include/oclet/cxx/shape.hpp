// The sizes of a buffer's axes, in NumPy's order (shape.h).
#ifndef OCLET_CXX_SHAPE_HPP
#define OCLET_CXX_SHAPE_HPP

#include <oclet/cxx/error.hpp>
#include <oclet/shape.h>

#include <concepts>
#include <span>
#include <string.h>

namespace oclet {

class shape {
  public:
    template <std::integral First, std::integral... Rest>
    shape(First first, Rest... rest) noexcept
        : axes{1 + sizeof...(Rest), {static_cast<size_t>(first), static_cast<size_t>(rest)...}} {
        static_assert(sizeof...(Rest) < OCLET_MAX_RANK, "a shape has at most OCLET_MAX_RANK axes");
    }

    // For a rank that is known only at run time.
    explicit shape(std::span<const size_t> given) : axes{} {
        if (given.size() > OCLET_MAX_RANK)
            check(oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "a shape has at most %d axes, not %zu",
                                  OCLET_MAX_RANK, given.size()));
        for (size_t size : given)
            axes.shape[axes.rank++] = size;
    }

    size_t rank() const noexcept {
        return axes.rank;
    }
    size_t operator[](size_t axis) const noexcept {
        return axes.shape[axis];
    }
    std::span<const size_t> sizes() const noexcept {
        return {axes.shape, axes.rank};
    }

    friend bool operator==(const shape &a, const shape &b) noexcept {
        return a.rank() == b.rank() && memcmp(a.axes.shape, b.axes.shape, a.rank() * sizeof(size_t)) == 0;
    }

    // The descriptor, with this as its `rank` and `shape`.
    template <class Desc = oclet_shape> Desc into(Desc desc = {}) const noexcept {
        desc.rank = axes.rank;
        memcpy(desc.shape, axes.shape, sizeof axes.shape);
        return desc;
    }

  private:
    oclet_shape axes;
};

} // namespace oclet

#endif
