package filter

import (
	"image"

	"github.com/crescent/crescent/internal/pixels"
)

// FullScale prepares a picture of any depth for calls that read 8 bits, such as a warp. Those take
// the top byte of 16, which leaves a 10-bit camera's picture all but black. FullScale instead keeps
// the top 8 of the 8, 10, 12, 14 or 16 bits that hold the levels, and lays what is transparent on
// white. A picture of 8 bits is returned as it is.
func FullScale(src image.Image) image.Image { return pixels.FullScale(src) }
