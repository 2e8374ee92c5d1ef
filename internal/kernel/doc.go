// Package kernel holds the module's innermost loops, and all of its assembly.
//
// Every kernel has a twin in plain Go, which is the definition of what it
// computes. The exported function picks the assembly where the processor
// allows, and the twin elsewhere or under the build tag purego. Tests hold the
// two against each other.
//
// Kernels keep no state, so calls that write to different buffers may run
// concurrently.
package kernel
