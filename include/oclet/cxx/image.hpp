// Images and samplers (image.h, sampler.h). A queue moves pixels in and out.
//
//     oclet::image photo{ctx, {OCLET_SIZE(width, height)}, rgba};
#ifndef OCLET_CXX_IMAGE_HPP
#define OCLET_CXX_IMAGE_HPP

#include <oclet/cxx/buffer.hpp>

namespace oclet {

// Any range of channels, of whole pixels or of bytes. The library checks that its type suits the image (host.h).
template <class Range>
concept pixels = element<detail::item_of<Range>>;

class image : public handle<oclet_image> {
  public:
    using handle::handle;

    image(oclet_context *context, const oclet_image_desc &desc) : handle(take, oclet_image_create(context, &desc)) {
    }

    template <pixels Range>
    image(oclet_context *context, const oclet_image_desc &desc, Range &&data)
        : handle(detail::create_from(oclet_image_create, context, desc, detail::contiguous(data),
                                     [](auto &made) { return oclet_image_get_info(made)->bytes == 0; })) {
    }

    const oclet_image_info &info() const {
        return detail::described(oclet_image_get_info(*this));
    }
    size_t width() const {
        return info().size[0];
    }
    size_t height() const {
        return info().size[1];
    }
    size_t depth() const {
        return info().size[2];
    }
};

class sampler : public handle<oclet_sampler> {
  public:
    using handle::handle;

    explicit sampler(oclet_context *context, const oclet_sampler_desc &desc = {})
        : handle(take, oclet_sampler_create(context, &desc)) {
    }
};

} // namespace oclet

#endif
