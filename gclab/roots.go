package gclab

import (
	"fmt"

	"github.com/heaplab/gclab/gclab/heap"
	"github.com/heaplab/gclab/gclab/trace"
)

// RootKind is one of the seven kinds of GC root.
type RootKind = trace.RootKind

// The kinds of root.
const (
	StackLocal  = trace.StackLocal  // a local variable or parameter in a stack frame
	StaticField = trace.StaticField // a static field of a class
	Constant    = trace.Constant    // a constant, such as a string literal
	JNIHandle   = trace.JNIHandle   // a reference held by native code
	JVMInternal = trace.JVMInternal // the JVM's own: basic classes, spare exceptions, the system loader
	Monitor     = trace.Monitor     // an object that a thread has locked
	Callback    = trace.Callback    // JMX beans, JVMTI callbacks and the code cache
)

func rootKindInGo(kind int) string {
	kinds := []string{"StackLocal", "StaticField", "Constant", "JNIHandle", "JVMInternal", "Monitor", "Callback"}
	if kind < 0 || kind >= len(kinds) {
		return fmt.Sprintf("RootKind(%d)", kind)
	}
	return kinds[kind]
}

// Root makes a root of some kind, named after the object that it holds.
func (l *Lab) Root(object string, kind RootKind) { l.do(Op{Code: OpRoot, Name: object, N: int(kind)}) }

// Unroot undoes [Lab.Root], for every kind of root with that name.
func (l *Lab) Unroot(object string) { l.do(Op{Code: OpUnroot, Name: object}) }

// Lock enters synchronized (object). A held lock is a root.
func (l *Lab) Lock(object string) { l.do(Op{Code: OpLock, Name: object}) }

// Unlock leaves synchronized (object).
func (l *Lab) Unlock(object string) { l.do(Op{Code: OpUnlock, Name: object}) }

// globalName identifies a root that belongs to no stack frame.
type globalName struct {
	name string
	kind RootKind
}

// lock is a monitor, which its thread may enter more than once.
type lock struct {
	*heap.Root
	depth int
}

func (l *Lab) root(name string, kind int) {
	switch {
	case kind == int(StackLocal):
		l.assign(name, name)
	case kind == int(Monitor):
		l.lock(name)
	case kind < 0 || kind > int(Callback):
		fail(t("There are seven kinds of root: gclab.StackLocal, StaticField, Constant, JNIHandle, JVMInternal, Monitor and Callback.",
			"根只有七种：gclab.StackLocal、StaticField、Constant、JNIHandle、JVMInternal、Monitor 和 Callback。"))
	default:
		l.setGlobal(name, RootKind(kind), l.object(name))
	}
}

func (l *Lab) setGlobal(name string, kind RootKind, o *heap.Object) {
	key := globalName{name, kind}
	if l.globals[key] == nil {
		l.globals[key] = l.heap.AddRoot(name, kind, "")
	}
	l.setRoot(l.globals[key], o, "")
}

func (l *Lab) unroot(name string) {
	o := l.known(name)
	var roots []*heap.Root
	for kind := range Callback + 1 {
		if key := (globalName{name, kind}); l.globals[key] != nil {
			roots = append(roots, l.globals[key])
			delete(l.globals, key)
		}
	}
	if held := l.locks[o]; held != nil {
		roots = append(roots, held.Root)
		delete(l.locks, o)
	}
	if v := l.variables[name]; v != nil && v.Target != nil {
		l.setRoot(v.Root, nil, "")
	} else if len(roots) == 0 {
		fail(t("No root is called %q. lab.Why(%[1]q) tells what holds it.", "没有叫 %q 的根。lab.Why(%[1]q) 可以告诉你是谁引用着它。"), name)
	}
	for _, root := range roots {
		l.letGo(l.heap.RemoveRoot(root))
	}
}

func (l *Lab) lock(name string) {
	o := l.object(name)
	if l.locks[o] == nil {
		held := &lock{Root: l.heap.AddRoot(o.Name(), Monitor, l.top().name)}
		if l.locks[o] = held; len(l.stack) > 1 {
			f := l.top()
			for len(f.locks) > 0 && f.locks[len(f.locks)-1].Target == nil {
				f.locks = f.locks[:len(f.locks)-1]
			}
			f.locks = append(f.locks, held)
		}
		l.setRoot(held.Root, o, "")
	}
	l.locks[o].depth++
}

func (l *Lab) unlock(name string) {
	o := l.known(name)
	held := l.locks[o]
	if held == nil {
		fail(t("IllegalMonitorStateException: %s is not locked. Lock it first.", "IllegalMonitorStateException：%s 并没有被锁住，请先调用 Lock。"), o.Name())
	}
	if held.depth--; held.depth == 0 {
		delete(l.locks, o)
		l.letGo(l.heap.RemoveRoot(held.Root))
	}
}
