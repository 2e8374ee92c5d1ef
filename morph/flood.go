package morph

import "math/bits"

type flood struct {
	dry      Mask
	diagonal bool
	todo     []seed
}

type seed struct {
	i    int
	bits uint64
}

func (f *flood) start(src *Mask, foreground bool, opts *FillOptions) *flood {
	if foreground {
		Copy(&f.dry, src)
	} else {
		Not(&f.dry, src)
	}
	f.diagonal = opts.diagonal(foreground)
	return f
}

func (f *flood) seed(i int, b uint64) {
	if uint(i) < uint(len(f.dry.words)) && f.dry.words[i]&b != 0 {
		f.todo = append(f.todo, seed{i, b})
	}
}

func (f *flood) seedBorder() {
	m := &f.dry
	if m.rect.Empty() {
		return
	}
	for i := range m.stride {
		f.seed(i, ^uint64(0))
		f.seed(len(m.words)-1-i, ^uint64(0))
	}
	for y := m.rect.Min.Y; y < m.rect.Max.Y; y++ {
		f.seed(m.locate(m.rect.Min.X, y))
		f.seed(m.locate(m.rect.Max.X-1, y))
	}
}

func (f *flood) spread() {
	for len(f.todo) > 0 {
		s := f.todo[len(f.todo)-1]
		f.todo = f.todo[:len(f.todo)-1]
		d := f.dry.words[s.i]
		w := s.bits & d
		if w == 0 {
			continue
		}
		w |= d &^ (d + w)
		rd := bits.Reverse64(d)
		w |= bits.Reverse64(rd &^ (rd + bits.Reverse64(w)))
		f.dry.words[s.i] = d &^ w
		f.seed(s.i-1, w<<63)
		f.seed(s.i+1, w>>63)
		for _, i := range [2]int{s.i - f.dry.stride, s.i + f.dry.stride} {
			if f.diagonal {
				f.seed(i-1, w<<63)
				f.seed(i+1, w>>63)
				f.seed(i, w|w<<1|w>>1)
			} else {
				f.seed(i, w)
			}
		}
	}
}
