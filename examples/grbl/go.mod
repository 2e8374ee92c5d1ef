module github.com/crescent/crescent/examples/grbl

go 1.26.0

require (
	github.com/crescent/crescent v0.0.0
	go.bug.st/serial v1.8.0
	gonum.org/v1/gonum v0.17.0
)

require (
	golang.org/x/image v0.48.0 // indirect
	golang.org/x/net v0.56.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)

replace github.com/crescent/crescent => ../..
