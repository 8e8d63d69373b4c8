// Package gclab is a laboratory for JVM garbage collection: build objects, mark roots,
// run a collector and watch what it does.
//
//	lab := gclab.New(gclab.MarkSweep)
//	lab.Graph("A -> B -> C; J -> K -> M -> J")
//	lab.Root("A", gclab.StackLocal)
//	lab.GC()
//	lab.Show()
//
// In a notebook Show draws an interactive chart. Anywhere else it prints text.
//
// Objects go by name. A name means what the variable of that name holds, or else the latest
// object with that label; "tmp#2" is the second object ever labelled tmp.
//
// There are no errors to check. A call that makes no sense panics with a [Misuse] that says
// what to try instead. OutOfMemoryError is no misuse but a result, to be shown and examined.
//
// The machinery is in the packages below this one: heap, collector and trace.
package gclab
