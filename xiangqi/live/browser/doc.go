// Package browser tests the page in headless Chromium, at the size of a phone and of a desktop,
// and its main uses in Firefox and WebKit.
// It is a module of its own, so that no user of the library depends on what drives the browser.
//
// The tests skip without Chromium on the PATH or in $CHROMIUM, without geckodriver for Firefox,
// and without WebKitWebDriver and Xvfb for WebKit. With -shots DIR they
// also save a screenshot of each state, in both languages.
package browser
