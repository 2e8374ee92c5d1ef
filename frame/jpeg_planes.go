package frame

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"slices"
)

// A jpegHeader is a frame header, with what the segments before it say about colour.
type jpegHeader struct {
	size        image.Point
	progressive bool
	components  []jpegComponent
	unit        image.Point // the blocks that one coded unit spans at full resolution

	jfif, adobe bool
	transformed bool // the Adobe segment says that the first three components are YCbCr
}

type jpegComponent struct {
	id, table byte
	blocks    image.Point // in one coded unit
}

// readJPEGHeader returns nil unless the frame is a well-formed one of 8 bits.
func readJPEGHeader(data []byte) *jpegHeader {
	h := new(jpegHeader)
	for s := range jpegSegments(data) {
		switch b := s.body; {
		case s.marker == markerAPP0 && bytes.HasPrefix(b, []byte("JFIF\x00")):
			h.jfif = true
		case s.marker == markerAPP14 && bytes.HasPrefix(b, []byte("Adobe")) && len(b) >= 12:
			h.adobe, h.transformed = true, b[11] != 0
		case markerSOF0 <= s.marker && s.marker <= markerSOF2:
			if h.components != nil || !h.readFrame(b) {
				return nil
			}
			h.progressive = s.marker == markerSOF2
		case s.marker == markerSOS && h.components == nil:
			return nil
		case s.marker == markerSOS:
			return h
		}
	}
	return nil
}

func (h *jpegHeader) readFrame(b []byte) bool {
	if len(b) < 6 || b[0] != 8 || len(b) != 6+3*int(b[5]) || b[5] != 1 && b[5] != 3 && b[5] != 4 {
		return false
	}
	h.size = image.Pt(int(binary.BigEndian.Uint16(b[3:])), int(binary.BigEndian.Uint16(b[1:])))
	for b = b[6:]; len(b) > 0; b = b[3:] {
		blocks := image.Pt(int(b[1]>>4), int(b[1]&0x0f))
		if !blocks.In(image.Rect(1, 1, 5, 5)) {
			return false
		}
		h.components = append(h.components, jpegComponent{b[0], b[2], blocks})
		h.unit = image.Pt(max(h.unit.X, blocks.X), max(h.unit.Y, blocks.Y))
	}
	return true
}

// samples returns the size of a component's plane.
func (h *jpegHeader) samples(c jpegComponent) image.Point {
	return ceilDiv(image.Pt(h.size.X*c.blocks.X, h.size.Y*c.blocks.Y), h.unit)
}

// refusedSampling reports whether package image/jpeg refuses a file that [readJPEGHeader] accepts.
func refusedSampling(data []byte) bool {
	_, err := jpeg.DecodeConfig(bytes.NewReader(data))
	return errors.As(err, new(jpeg.UnsupportedError))
}

// miscounted reports whether package image/jpeg accepts the file but may lose count in it. In a scan
// of one component it takes restart intervals for whole units, and the plane's edge for the picture's.
func (h *jpegHeader) miscounted(o jpegOutline) bool {
	return o.scans > 1 && slices.ContainsFunc(h.components, func(c jpegComponent) bool {
		return c.blocks != image.Pt(1, 1) && (o.hasRestarts || c.blocks != h.unit)
	})
}

func jpegConfig(data []byte) (image.Config, error) {
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err == nil {
		return config, nil
	}
	if h := readJPEGHeader(data); h != nil && errors.As(err, new(jpeg.UnsupportedError)) {
		return image.Config{Width: h.size.X, Height: h.size.Y}, nil
	}
	for s := range jpegSegments(data) {
		if name := foreignCoding(s); name != "" {
			return config, jpeg.UnsupportedError(name)
		}
	}
	return config, err
}

// foreignCoding names what a frame header asks for beyond the common kinds of JPEG.
func foreignCoding(s segment) string {
	switch {
	case s.marker == markerSOF3:
		return "lossless coding"
	case s.marker == markerSOF9, s.marker == markerSOF10:
		return "arithmetic coding"
	case markerSOF0 <= s.marker && s.marker <= markerSOF2 && len(s.body) > 0 && s.body[0] == 12:
		return "12-bit samples"
	}
	return ""
}

// decodePlanes decodes each component as a grey picture, and joins them at full resolution.
func (h *jpegHeader) decodePlanes(data []byte) (image.Image, error) {
	if len(h.components) == 4 && !h.adobe {
		return nil, jpeg.UnsupportedError("four components and no colour model")
	}
	files, err := splitJPEG(h, data)
	if err != nil {
		return nil, err
	}
	planes := make([][]uint8, len(files))
	for i, file := range files {
		img, err := jpeg.Decode(bytes.NewReader(file))
		if err != nil {
			return nil, err
		}
		grey := img.(*image.Gray)
		planes[i] = enlarge(grey.Pix, grey.Stride, h.components[i].blocks, h.unit, h.size)
	}
	return h.join(planes), nil
}

func (h *jpegHeader) join(p [][]uint8) image.Image {
	bounds, c := image.Rectangle{Max: h.size}, h.components
	switch {
	case len(p) == 1:
		return &image.Gray{Pix: p[0], Stride: h.size.X, Rect: bounds}
	case len(p) == 4: // Adobe stores inks inverted
		img := image.NewCMYK(bounds)
		for i, black := range p[3] {
			cyan, magenta, yellow := ^p[0][i], ^p[1][i], ^p[2][i]
			if h.transformed {
				cyan, magenta, yellow = color.YCbCrToRGB(p[0][i], p[1][i], p[2][i])
			}
			copy(img.Pix[4*i:], []uint8{cyan, magenta, yellow, ^black})
		}
		return img
	case !h.jfif && (h.adobe && !h.transformed || c[0].id == 'R' && c[1].id == 'G' && c[2].id == 'B'):
		img := image.NewRGBA(bounds)
		for i, red := range p[0] {
			copy(img.Pix[4*i:], []uint8{red, p[1][i], p[2][i], 0xff})
		}
		return img
	}
	return &image.YCbCr{Y: p[0], Cb: p[1], Cr: p[2], YStride: h.size.X, CStride: h.size.X, Rect: bounds}
}
