// Package browser tests the page in headless Chromium, at the size of a phone and of a desktop.
// It is a module of its own, so that no user of the library depends on what drives the browser.
//
// The tests skip without Chromium on the PATH or in $CHROMIUM. With -shots DIR they
// also save a screenshot of each state, in both languages.
package browser
