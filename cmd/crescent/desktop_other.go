//go:build !windows

package main

// desktopLanguage returns the value of --lang after a double click, which only Windows tells of.
func desktopLanguage() string { return "en" }

// prepareWideConsole reports false: other systems' terminals draw block characters one column wide.
func prepareWideConsole() bool { return false }
