package trace

// Event is one small change to a heap. Each [Kind] says which fields it uses.
type Event struct {
	Kind      Kind
	Reason    Reason `json:",omitempty"`
	Object    ID     `json:",omitempty"`
	Other     ID     `json:",omitempty"`
	Root      *Root  `json:",omitempty"`
	Name      string `json:",omitempty"`
	Type      Type   `json:",omitempty"`
	Space     int    `json:",omitempty"` // index into Spaces
	Addr      int64  `json:",omitempty"`
	Size      int64  `json:",omitempty"`
	N         int    `json:",omitempty"`
	Thread    int    `json:",omitempty"` // the collector thread, from 1, if there are several
	Statement int    `json:",omitempty"` // see Trace.Statements
}

// Kind says what an event did.
type Kind string

// What the program does.
const (
	Alloc       Kind = "alloc"       // Object, called Name, of Type and Size, is put at Addr in Space; a Reason if not the usual space
	Link        Kind = "link"        // field N of Object now points to Other
	SetRoot     Kind = "set-root"    // Root now points to Root.Target, which may be null
	RemoveRoot  Kind = "remove-root" // Root is gone
	Call        Kind = "call"        // frame Name is pushed
	Return      Kind = "return"      // frame Name is popped, with all its roots
	Read        Kind = "read"        // get() on reference Object gives Other
	Tick        Kind = "tick"        // the clock moves on N milliseconds
	NoRoom      Kind = "no-room"     // Size bytes for Name do not fit in Space, whose largest hole is Addr bytes
	OutOfMemory Kind = "oom"         // Size bytes for Name are refused in Space; Reason is the diagnosis
	Note        Kind = "note"        // nothing changes, for Reason; may concern Object, Size and N
)

// What a collector does.
const (
	Begin     Kind = "begin"      // collection N, of CollectionKind Name, starts for Reason
	Phase     Kind = "phase"      // the phase Reason starts
	End       Kind = "end"        // collection N, of CollectionKind Name, is over, having freed Size bytes
	Shade     Kind = "shade"      // Object turns grey, reached from Other or Root; a Reason if not plainly
	Blacken   Kind = "blacken"    // Object's fields have been scanned
	Unmark    Kind = "unmark"     // Object turns white; if Object is null, every object in Space does
	Count     Kind = "count"      // Object's reference count becomes N
	Free      Kind = "free"       // Object dies, for Reason
	Coalesce  Kind = "coalesce"   // neighbouring holes in Space become one, at Addr, of Size
	Forward   Kind = "forward"    // Object is promised Addr in Space
	Move      Kind = "move"       // Object goes to Addr in Space, with age N, for Reason; a copy turns grey
	Fix       Kind = "fix"        // the pointer to Other in Root, or in field N of Object, is rewritten
	Empty     Kind = "empty"      // Space is emptied, and the N objects of Size bytes left in it die
	Retract   Kind = "retract"    // after sliding, the allocation pointer of Space falls to Addr
	Swap      Kind = "swap"       // From and To trade roles
	Threshold Kind = "threshold"  // the tenuring threshold becomes N; Size bytes survive, against a target of Addr
	DirtyCard Kind = "dirty-card" // the cards at Addr, of Size, become dirty, for Reason
	CleanCard Kind = "clean-card" // the cards at Addr, of Size, become clean, for Reason
	ClearRef  Kind = "clear-ref"  // reference Object lets go of Other, for Reason, and is enqueued
)

// Reason says why something happened, or names a phase.
type Reason string

// Why a collection starts (also [Fragmented], when CMS has to compact). The first three are spelled as in a JVM's log.
const (
	AllocationFailure Reason = "Allocation Failure"
	SystemGC          Reason = "System.gc()"
	MetadataFull      Reason = "Metadata GC Threshold"
	LastResort        Reason = "last-resort"     // the final try before OutOfMemoryError
	Requested         Reason = "requested"       // the learner asked for this very collection
	Stress            Reason = "stress"          // the lab collects at every allocation
	OldFilling        Reason = "old-filling"     // Old passed CMS's occupancy threshold
	ConcurrentFailure Reason = "concurrent-fail" // Old ran out while CMS was still at work
)

// Phases.
const (
	Marking            Reason = "mark"
	Sweeping           Reason = "sweep"
	Copying            Reason = "copy"
	ScanningCards      Reason = "scan-cards"
	References         Reason = "references"
	Clearing           Reason = "clear"
	Planning           Reason = "plan"
	Adjusting          Reason = "adjust"
	Sliding            Reason = "slide"
	ConcurrentMarking  Reason = "concurrent-mark"
	ConcurrentSweeping Reason = "concurrent-sweep"
)

// Why an object starts outside Eden.
const (
	Pretenured     Reason = "pretenured"
	LargerThanEden Reason = "larger-than-eden"
	EdenFull       Reason = "eden-full" // even after collecting
	DeadSpace      Reason = "dead-space"
)

// Bound is the Reason of a SetRoot that only gives a new object its variable.
const Bound Reason = "bound"

// Why an object moves.
const (
	Survived Reason = "survived" // copied to To
	Tenured  Reason = "tenured"  // promoted: old enough
	Overflow Reason = "overflow" // promoted: To had no room
	Slid     Reason = "slid"     // compacted within its generation
	Gathered Reason = "gathered" // promoted: a Full GC moves all that it can into Old
)

// IsCopy reports whether a move is the work of a copying collector rather than a sliding one.
func (r Reason) IsCopy() bool { return r == Survived || r == Tenured || r == Overflow }

// IsPromotion reports whether a move is from the young generation into Old.
func (r Reason) IsPromotion() bool { return r == Tenured || r == Overflow || r == Gathered }

// Why an object dies.
const (
	Unreachable Reason = "unreachable"
	CountZero   Reason = "count-zero"
	Unloaded    Reason = "unloaded" // a class whose loader died
	Lost        Reason = "lost"     // reachable, but no card said so
)

// Why a reference is cleared (also [LastResort]), or why its referent is kept.
const (
	OnlyWeak     Reason = "only-weak" // nothing stronger reaches the referent
	Expired      Reason = "expired"
	SoftKept     Reason = "soft-kept"
	ReferenceOld Reason = "reference-old" // in a minor collection, a reference in Old counts as strong
)

// Why a card changes, or an object is shaded out of turn.
const (
	Barrier     Reason = "barrier"      // the write barrier saw a store
	Enqueued    Reason = "enqueued"     // the store that put a reference on its queue
	StillYoung  Reason = "still-young"  // an Old object points to a young one after the collection
	Scanned     Reason = "scanned"      // the collector reads the card
	AfterFullGC Reason = "after-full"   // a Full GC resets the table
	BornBlack   Reason = "born-black"   // it entered Old during a CMS cycle
	Rescanned   Reason = "rescanned"    // it was written to during concurrent marking
	FromYoung   Reason = "from-young"   // CMS treats every young object as a root
	InPlace     Reason = "in-place"     // it could not be copied
	JustCleared Reason = "just-cleared" // a reference on its way to its queue
)

// Notes.
const (
	BarrierOff      Reason = "barrier-off"      // a store into Object went unrecorded
	Unsafe          Reason = "unsafe"           // Old's Addr free bytes cannot guarantee Size bytes of promotion
	PromotionFailed Reason = "promotion-failed" // Object fits nowhere, and stays put
	OldNearlyFull   Reason = "old-nearly-full"  // Old has only Size bytes free
	GCDisabled      Reason = "gc-disabled"      // System.gc() is ignored
	NoCollector     Reason = "no-collector"     // System.gc() has nothing to run
	Floating        Reason = "floating"         // Object died after CMS marked it, and waits for the next cycle
	Mistake         Reason = "mistake"          // a learner's collector went wrong here; Name says how
)

// Diagnoses of an OutOfMemoryError.
const (
	Leak        Reason = "leak"        // reachable objects fill the heap
	Fragmented  Reason = "fragmented"  // enough bytes are free, but not in one piece
	TooLarge    Reason = "too-large"   // no space could hold it even if empty
	Uncollected Reason = "uncollected" // garbage that this collector cannot reclaim fills the heap
)
