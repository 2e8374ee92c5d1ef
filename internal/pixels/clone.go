package pixels

import "image"

// Clone copies src, into the storage of spare if that is an earlier result of the same type.
// It keeps the pixel types that cameras deliver, and turns any other into RGBA.
func Clone(spare, src image.Image) image.Image {
	switch src := src.(type) {
	case *image.YCbCr:
		dst := *src
		dst.Y, dst.Cb, dst.Cr = nil, nil, nil
		if old, ok := spare.(*image.YCbCr); ok {
			dst.Y, dst.Cb, dst.Cr = old.Y[:0], old.Cb[:0], old.Cr[:0]
		}
		dst.Y, dst.Cb, dst.Cr = append(dst.Y, src.Y...), append(dst.Cb, src.Cb...), append(dst.Cr, src.Cr...)
		return &dst
	case *image.Gray:
		old, _ := spare.(*image.Gray)
		return Gray(old, src, Luma)
	}
	old, _ := spare.(*image.RGBA)
	return RGBA(old, src)
}
