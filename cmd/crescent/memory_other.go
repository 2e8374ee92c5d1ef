//go:build !linux

package main

// useHugePages has nothing to ask of other systems.
func useHugePages() {}
