module github.com/crescent/crescent/internal/lab/peers

go 1.26.0

require (
	github.com/anthonynsimon/bild v0.14.0
	github.com/disintegration/gift v1.2.1
)

require golang.org/x/image v0.18.0 // indirect
