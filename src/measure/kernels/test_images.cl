
/* Writes the negative of an image, mirrored along its diagonal. */
kernel void test_images(read_only image2d_t from, write_only image2d_t to) {
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int item = get_global_id(0), side = get_image_width(from);
    int2 place = (int2)(item % side, item / side);
    write_imageui(to, place.yx, (uint4)255 - read_imageui(from, nearest, place));
}
