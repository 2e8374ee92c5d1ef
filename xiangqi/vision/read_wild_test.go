package vision_test

import (
	"encoding/json"
	"hash/fnv"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/crescent/crescent/filter"
	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// labelledPhotos returns the frames of the sets under a folder of the labelled data, each File a whole path.
func labelledPhotos(t *testing.T, folder string) (photos []labelledPhoto) {
	t.Helper()
	sets, _ := filepath.Glob(filepath.Join("../../../shared", folder, "labels.json"))
	if len(sets) == 0 || os.Getenv("CRESCENT_LONG") == "" {
		t.Skip("needs the labelled photos and CRESCENT_LONG=1")
	}
	for _, set := range sets {
		var labels struct{ Frames []labelledPhoto }
		data, err := os.ReadFile(set)
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(data, &labels); err != nil {
			t.Fatal(err)
		}
		for _, photo := range labels.Frames {
			photo.File = filepath.Join(filepath.Dir(set), photo.File)
			photos = append(photos, photo)
		}
	}
	return photos
}

func (p labelledPhoto) name() string {
	return filepath.Base(filepath.Dir(p.File)) + "/" + filepath.Base(p.File)
}

// seed is the photo's own, whatever others there are.
func (p labelledPhoto) seed() uint64 {
	h := fnv.New64a()
	h.Write([]byte(p.name()))
	return h.Sum64() >> 20
}

// A wildScore counts readings of labelled photos.
type wildScore struct {
	photos, found, right int
	sure                 int // right, with no visible point doubtful
	silent               int // wrong, with no wrong point doubtful
}

// judge reads a picture of p and counts the result. It returns the wrong points if none of them is doubtful.
func (s *wildScore) judge(t *testing.T, p labelledPhoto, img image.Image) (silent points.Set) {
	t.Helper()
	s.photos++
	board, err := vision.Locate(img, nil)
	if err != nil {
		return silent
	}
	s.found++
	reading, err := vision.Read(board, img, nil)
	if err != nil {
		t.Fatal(err)
	}
	truth, got, doubtful := placementOf(t, p.FEN), reading.Position.Placement(), points.Of(reading.Doubtful...)
	hidden := points.Where(func(sq xiangqi.Square) bool { return slices.Contains(strings.Fields(p.Hidden), sq.String()) })
	wrong := points.Differing(truth, got).Without(hidden)
	// A position that no game can reach may be read either way up.
	turned, turnedDoubt := got, doubtful
	slices.Reverse(turned[:])
	slices.Reverse(turnedDoubt[:])
	if other := points.Differing(truth, turned).Without(hidden); p.Legal != nil && !*p.Legal && other.Len() < wrong.Len() {
		wrong, doubtful = other, turnedDoubt
	}
	switch {
	case wrong.Empty():
		if s.right++; doubtful.Without(hidden).Empty() {
			s.sure++
		}
	case wrong.And(doubtful).Empty():
		s.silent++
		return wrong
	}
	return silent
}

// TestReadSpoiltPhotos holds the readings that are wrong without a mark to under 1 in 200.
// CRESCENT_SEED draws other blurs and lights.
func TestReadSpoiltPhotos(t *testing.T) {
	seed, _ := strconv.ParseUint(os.Getenv("CRESCENT_SEED"), 10, 32)
	scores := make([]wildScore, len(spoilers))
	for _, photo := range labelledPhotos(t, "boards/wild/*") {
		img, err := frame.Load(photo.File)
		if err != nil {
			t.Fatal(err)
		}
		for i, s := range spoilers {
			spoilt := s.spoil(pixels.OnWhite(img), rand.New(rand.NewPCG(photo.seed(), seed<<8+uint64(i))))
			if photo.FEN == "" {
				if _, err := vision.Locate(spoilt, nil); err == nil {
					t.Errorf("%s, %s: found a board that is not there", photo.name(), s.name)
				}
			} else if wrong := scores[i].judge(t, photo, spoilt); !wrong.Empty() {
				t.Logf("%s, %s: wrong at %v, and sure", photo.name(), s.name, wrong)
			}
		}
	}
	var found, silent int
	for i, s := range scores {
		t.Logf("%s: %+v", spoilers[i].name, s)
		found, silent = found+s.found, silent+s.silent
	}
	if 200*silent >= found {
		t.Errorf("%d of %d readings are wrong without a mark", silent, found)
	}
}

// spoilers are ordinary ways in which a photo is worse than it might be.
var spoilers = []struct {
	name  string
	spoil func(image.Image, *rand.Rand) image.Image
}{
	{"as it is", func(img image.Image, _ *rand.Rand) image.Image { return img }},
	{"halved", halved},
	{"blurred", blurred},
	{"relit", relit},
	{"all three", func(img image.Image, rng *rand.Rand) image.Image { return relit(blurred(halved(img, rng), rng), rng) }},
}

func halved(img image.Image, _ *rand.Rand) image.Image {
	return imaging.Resize(img, img.Bounds().Dx()/2, 0, imaging.Box)
}

// blurred blurs by 2% to 4% of a cell, if the board fills the picture with its 11 cells each way, and else by more.
func blurred(img image.Image, rng *rand.Rand) image.Image {
	return filter.Gaussian(new(image.RGBA), img, float64(min(img.Bounds().Dx(), img.Bounds().Dy()))/11*(0.02+0.02*rng.Float64()))
}

// relit returns img under another exposure and colour of light, which falls off to one side.
func relit(img image.Image, rng *rand.Rand) image.Image {
	between := func(lo, hi float64) float64 { return lo + (hi-lo)*rng.Float64() }
	lit := imaging.AdjustGamma(img, between(0.7, 1.4))
	exposure, warmth := between(0.55, 1.25), between(-0.2, 0.2)
	gains := [3]float64{exposure * (1 + warmth), exposure, exposure * (1 - warmth)}
	sin, cos := math.Sincos(between(0, 2*math.Pi))
	w, h := lit.Rect.Dx(), lit.Rect.Dy()
	for i := range w * h {
		shade := 1 + 0.6*(cos*(float64(i%w)/float64(w)-0.5)+sin*(float64(i/w)/float64(h)-0.5))
		for c, gain := range gains {
			lit.Pix[4*i+c] = uint8(min(float64(lit.Pix[4*i+c])*gain*shade, 255))
		}
	}
	return lit
}
