package main

import (
	"slices"
	"strings"

	"golang.org/x/sys/windows"
)

// desktopLanguage returns the value of --lang for someone who has no way to give it.
func desktopLanguage() string {
	if names, _ := windows.GetUserPreferredUILanguages(windows.MUI_LANGUAGE_NAME); len(names) > 0 && strings.HasPrefix(names[0], "zh") {
		return "zh"
	}
	return "en"
}

// prepareWideConsole reports whether standard error is a console that draws block characters two
// columns wide, as those of Japanese, Chinese and Korean Windows do. It turns on that console's colours.
func prepareWideConsole() bool {
	var mode uint32
	page, _ := windows.GetConsoleOutputCP()
	return slices.Contains([]uint32{932, 936, 949, 950}, page) && windows.GetConsoleMode(windows.Stderr, &mode) == nil &&
		windows.SetConsoleMode(windows.Stderr, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
