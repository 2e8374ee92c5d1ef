// Package python holds driver.py, which drives a robot arm from the events of "crescent play", and its test.
package python
