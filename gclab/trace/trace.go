// Package trace is the record of what happened in a heap.
//
// The simulator writes it and everything else reads it: pictures, narration and
// statistics are all functions of a [Trace].
//
//   - [Event] is one small change, with the reason for it.
//   - [Snapshot] is the whole heap at one moment; [State] carries one forward, event by event.
//   - [Collection] sums up one pause, and is kept even when its events are not.
//   - [Recorder] gathers all three within fixed bounds.
//   - [Figure] is what a cell asks to have drawn.
package trace

// Trace is the story of one heap. Its size is bounded, however long the run was.
//
// The story has three parts, in order: the collections before the window, known
// only as summaries; the window, which is Start and then Events; and End. End is
// present only when a heap too full for events was last asked to collect: Start
// and End then show it before and after.
type Trace struct {
	Collector  string    // "MarkSweep", "Serial" and so on
	Flags      string    `json:",omitempty"` // the JVM flags that shaped the heap, if any
	Counting   bool      `json:",omitempty"` // objects carry reference counts
	CardSize   int64     `json:",omitempty"` // bytes per card; 0 without a card table
	Threads    int       `json:",omitempty"` // simulated collector threads, if more than one
	Start      Snapshot  // the heap just before Events
	Events     []Event   `json:",omitempty"`
	End        *Snapshot `json:",omitempty"`
	Abridged   bool      `json:",omitempty"` // some steps happened outside the window
	Statements []string  `json:",omitempty"` // source lines; Event.Statement n means Statements[n-1]

	Collections []Collection `json:",omitempty"` // the whole run, oldest first
	Now         Sample       // the heap at the end of the run
	Failures    []Failure    `json:",omitempty"` // the latest OutOfMemoryErrors
	Totals      Totals
}

// Bounds of a [Trace].
const (
	MaxDetailObjects = 400  // a fuller heap is shown as crowds, without events
	MaxDetailEdges   = 2000 // likewise a heap with more pointers or roots
	MaxSummaries     = 500  // more collections than this are merged with their neighbours
)

// Sample is the occupancy of the heap at one moment.
type Sample struct {
	Allocated int64 // bytes allocated so far, which is the only clock that a heap needs
	Used      Usage
}

// Usage is a byte count for each [Role].
type Usage [roleCount]int64

// Heap is the sum over the Java heap, which leaves out the method area.
func (u Usage) Heap() int64 { return u[Whole] + u[Eden] + u[From] + u[To] + u[Old] }

// CollectionKind says how much of the heap a collection covers.
type CollectionKind string

// The kinds of collection.
const (
	Minor       CollectionKind = "young"
	Full        CollectionKind = "full"
	InitialMark CollectionKind = "initial-mark" // the pause that starts a CMS cycle
	Remark      CollectionKind = "remark"       // the pause that ends its marking
	// ConcurrentSweep ends a CMS cycle. It is no pause, so it has no pause work.
	ConcurrentSweep CollectionKind = "concurrent-sweep"
)

// Collection sums up one collection, or Merged neighbouring ones in a long run.
type Collection struct {
	Number    int // from 1
	Kind      CollectionKind
	Cause     Reason
	Allocated int64 // bytes allocated before it began
	Before    Usage
	After     Usage
	Work      Work
	Pause     int64 // work units for which the program stood still: the busiest thread's share
	Promoted  int64 `json:",omitempty"` // bytes moved into Old
	Statement int   `json:",omitempty"`

	// Only a minor collection that ran to the end has a threshold and ages.
	Threshold       int     `json:",omitempty"` // the tenuring threshold for the next one
	Ages            []int64 `json:",omitempty"` // survivor bytes by age; Ages[0] is age 1
	Skipped         bool    `json:",omitempty"` // judged unsafe, and not run
	PromotionFailed bool    `json:",omitempty"`

	// Merged counts the collections that this entry stands for, if more than one.
	// The other fields are then those of the one with the longest pause.
	Merged int `json:",omitempty"`
}

// Work counts what a collector did. It stands in for time, which a model cannot know.
type Work struct {
	Marked int64 `json:",omitempty"` // objects reached
	Swept  int64 `json:",omitempty"` // objects passed while walking a space
	Copied int64 `json:",omitempty"` // bytes moved
	Fixed  int64 `json:",omitempty"` // pointers rewritten
	Cards  int64 `json:",omitempty"` // dirty cards scanned
	Counts int64 `json:",omitempty"` // reference counts changed
}

// BytesPerUnit is how many copied bytes weigh as much as marking one object.
const BytesPerUnit = 64

// Units adds the kinds of work into one figure. The weights are a model.
func (w Work) Units() int64 {
	return w.Marked + w.Swept + w.Fixed + w.Cards + w.Counts + (w.Copied+BytesPerUnit-1)/BytesPerUnit
}

// Plus is the sum of two amounts of work.
func (w Work) Plus(v Work) Work {
	return Work{
		Marked: w.Marked + v.Marked, Swept: w.Swept + v.Swept, Copied: w.Copied + v.Copied,
		Fixed: w.Fixed + v.Fixed, Cards: w.Cards + v.Cards, Counts: w.Counts + v.Counts,
	}
}

// Totals sums up a whole run.
type Totals struct {
	Objects       int64   // allocated so far
	Collections   int     // of every kind
	MinorGCs      int     // skipped ones included, as in a JVM's log
	FullGCs       int     // stop-the-world collections of the whole heap
	Work          Work    // in pauses and beside the program
	Paused        int64   // the sum of all pauses, in work units
	LongestPause  int64   // in work units
	Promoted      int64   // bytes moved into Old
	Capacity      int64   // of the Java heap
	Usable        int64   // Capacity less the space that must stay empty
	Fragmentation float64 // 1 - largest hole / free bytes, in the main or Old space
	OutOfMemory   int     // errors thrown
}

// Failure is one OutOfMemoryError, with its post-mortem.
type Failure struct {
	Allocated   int64  // bytes allocated before it
	Name        string // of the object that was refused
	Size        int64
	Area        Role   // Metaspace or PermGen; Whole for the Java heap
	Diagnosis   Reason // Leak, Fragmented, TooLarge or Uncollected
	Free        int64  // in all the spaces that could have taken it
	LargestHole int64
	LargestRoom int64      // the capacity of the largest such space
	Live        int64      // reachable bytes
	Retainers   []Retainer `json:",omitempty"` // largest first
	Statement   int        `json:",omitempty"`
}

// Retainer is an object and what would be freed if it died.
type Retainer struct {
	Name    string
	Root    string // the root that leads to it
	Bytes   int64
	Objects int
}
