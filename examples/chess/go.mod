module github.com/crescent/crescent/examples/chess

go 1.26.0

require (
	github.com/corentings/chess/v2 v2.3.2
	github.com/crescent/crescent v0.0.0
	gonum.org/v1/gonum v0.17.0
)

require (
	github.com/disintegration/imaging v1.6.2 // indirect
	golang.org/x/exp v0.0.0-20250128182459-e0ece0dbea4c // indirect
	golang.org/x/image v0.48.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/crescent/crescent => ../..
