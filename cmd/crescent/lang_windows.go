package main

import (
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
