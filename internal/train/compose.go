package main

import (
	"math"

	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/internal/scene"
	"github.com/crescent/crescent/xiangqi"
)

// deck holds each character about as often as it is worth learning.
var deck = []rune("帥帥帥帅將將将将仕仕士士相相相象象象象傌傌馬馬馬馬马俥俥車車車車车炮炮炮砲砲包包兵兵兵卒卒卒")

// compose returns a scene that teaches as much as one can: it is crowded, each piece
// is in a script of its own, and a character's colour says nothing of what it is.
func compose(d dice, faces []glyph.Face) *scene.Scene {
	options := &scene.Options{Wild: true, Faces: faces, Cell: d.between(25, pick(d, 36.0, 56)), MaxTilt: pick(d, 20.0, 35, 48)}
	s := scene.Random(d.Uint64(), options)
	s.Habits = scene.Habits{Offset: d.between(0.03, 0.16), Spin: math.Pi}
	s.Scatter(d.between(0.25, 0.8))
	mixed := d.chance(0.5)
	for i := range s.Pieces {
		p := &s.Pieces[i]
		other := scene.Random(d.Uint64(), options).Set.Looks[p.Piece.Side()]
		look := s.Set.Looks[p.Piece.Side()]
		if mixed {
			look = other
		}
		look.Script = other.Script
		character := pick(d, deck...)
		for (*look.Script.Face)[character] == nil {
			character = pick(d, deck...)
		}
		look.Characters[p.Piece.Kind()-xiangqi.General] = character
		p.Look = &look
	}
	for d.chance(0.25) {
		o := s.Reach(pick(d, scene.Hand, scene.Hand, scene.Sleeve, scene.Robot), xiangqi.Square(d.IntN(xiangqi.NumSquares)))
		o.Size *= d.between(0.8, 1.6)
	}
	return s
}
