package gclab_test

import (
	"fmt"

	"github.com/heaplab/gclab/gclab"
)

func Example() {
	lab := gclab.New(gclab.MarkSweep)
	lab.Graph("A -> B -> C; J -> K -> M -> J")
	lab.Root("A", gclab.StackLocal)
	lab.GC()
	lab.Why("C", "J")
	// Output:
	// C is alive: local variable A → A → B → C.
	// J was freed in collection #1: no root led to it.
}

func ExampleFlags() {
	lab := gclab.New(gclab.Serial, gclab.Flags("-Xms20M -Xmx20M -Xmn10M"))
	for _, name := range []string{"a", "b", "c", "d"} {
		lab.Alloc(name, 2*gclab.MB)
	}
	fmt.Println(lab.Objects(gclab.Old), lab.Used(gclab.Eden))
	// Output: [a b c] 2097168
}

func ExampleLab_Retainers() {
	lab := gclab.New(gclab.MarkSweep)
	lab.Graph("list -> x, y; view -> y")
	lab.Root("list", gclab.StaticField)
	lab.Root("view", gclab.StackLocal)
	lab.Retainers(1)
	// Output: list retains 64 B in 2 objects (root: list).
}

func ExampleLab_Show() {
	lab := gclab.New(gclab.RefCount, gclab.HeapSize(64))
	lab.Alloc("a", 16)
	lab.Drop("a")
	lab.Show()
	// Output:
	// RefCount, with a heap of 64 B
	//   a (16 B) is allocated in the heap, at address 0.
	//   The count of a goes from 0 to 1.
	//   Local variable a is now null.
	//   The count of a goes from 1 to 0.
	//   Nothing points to a any more, so it is freed at once (16 B).
	//   Neighbouring holes merge into one of 64 B.
	// The heap: 0 B of 64 B used.
}
