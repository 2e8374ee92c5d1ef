module github.com/crescent/crescent/examples/chess

go 1.26.0

require (
	github.com/corentings/chess/v2 v2.3.2
	github.com/crescent/crescent v0.0.0
	gonum.org/v1/gonum v0.17.0
)

require (
	github.com/hhrutter/tiff v1.0.8 // indirect
	github.com/icholy/digest v1.2.0 // indirect
	github.com/jsummers/gobmp v0.0.0-20230614200233-a9de23ed2e25 // indirect
	golang.org/x/exp v0.0.0-20250128182459-e0ece0dbea4c // indirect
	golang.org/x/image v0.48.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)

replace github.com/crescent/crescent => ../..
