package heap

import "github.com/heaplab/gclab/gclab/trace"

// Settings is every number that shapes a heap. [Textbook] and [HotSpot] fill it
// differently, which is why no collector has to ask which kind of heap it is in.
type Settings struct {
	HeapSize      int64
	YoungSize     int64 // 0 to derive it from NewRatio
	NewRatio      int64
	SurvivorRatio int64
	SpaceGrain    int64 // spaces are multiples of this
	CardSize      int64

	ArrayHeader   int64
	PointerSize   int64
	ReferentAt    int64 // the offset of a reference object's referent
	ReferenceSize int64
	SoftRefSize   int64

	MaxTenuring    int
	TargetSurvivor int64 // percent of a survivor space
	Pretenure      int64 // objects this large start in Old; 0 for none
	OldReserve     int64 // with fewer free bytes in Old, a Full GC follows a minor one
	DeadRatio      int64 // percent of Old that a Full GC may leave as garbage
	Threads        int
	CMSOccupancy   int64 // percent of Old at which a CMS cycle starts
	IgnoreSystemGC bool

	SoftMillisPerUnit int64 // how long an unread soft reference lasts, for each free SoftUnit
	SoftUnit          int64

	MethodAreaRole trace.Role
	MethodAreaSize int64

	JVMOwn    int64 // bytes of the JVM's own objects, which are there before the program starts
	WarmUpGCs int   // minor collections before the program starts, which promoted nothing
}

const (
	// Alignment is the multiple to which every object is rounded up.
	Alignment = 8
	// MaxHeap is the largest heap. Pointers are compressed to 32 bits as in HotSpot,
	// which reach 32 GB, and the last of those is for the method area.
	MaxHeap = 31 << 30
	// MaxMethodArea is the size of a method area that has no limit of its own.
	MaxMethodArea = 1 << 30
)

// Textbook is a toy heap that can be checked by hand: no headers, and nothing of the JVM's own.
func Textbook(size int64) Settings {
	return Settings{
		HeapSize: size / Alignment * Alignment, NewRatio: 2, SurvivorRatio: 8, SpaceGrain: Alignment, CardSize: 64,
		PointerSize: 8, ReferenceSize: 16, SoftRefSize: 16,
		MaxTenuring: 15, TargetSurvivor: 50, Threads: 4, CMSOccupancy: 70,
		SoftMillisPerUnit: 1000, SoftUnit: 64,
		MethodAreaRole: trace.Metaspace, MethodAreaSize: MaxMethodArea,
	}
}

// HotSpot is the heap of a 64-bit JDK 17 or 21 started with equal -Xms and -Xmx.
func HotSpot(size int64) Settings {
	s := Textbook(roundUp(size, 2<<20))
	s.SpaceGrain, s.CardSize = 64<<10, 512
	s.ArrayHeader, s.PointerSize, s.ReferentAt, s.ReferenceSize, s.SoftRefSize = 16, 4, 12, 32, 40
	s.OldReserve, s.DeadRatio, s.SoftUnit = 10000, 5, 1<<20
	s.JVMOwn, s.WarmUpGCs = 1<<20, 1
	return s
}

// Generations divides the heap into Eden, each of the two survivor spaces, and Old.
func (s *Settings) Generations() (eden, survivor, old int64) {
	young := s.YoungSize
	if young == 0 {
		young = s.HeapSize / (s.NewRatio + 1)
	}
	young = max(s.RoundDown(young), 3*s.SpaceGrain)
	survivor = max(s.RoundDown(young/(s.SurvivorRatio+2)), s.SpaceGrain)
	return young - 2*survivor, survivor, s.HeapSize - young
}

// RoundDown gives the largest possible size of a space that is not above size.
func (s *Settings) RoundDown(size int64) int64 { return size / s.SpaceGrain * s.SpaceGrain }

// BytesSize is the size of a byte[length].
func (s *Settings) BytesSize(length int64) int64 { return Aligned(s.ArrayHeader + length) }

// ArraySize is the size of an Object[length].
func (s *Settings) ArraySize(length int64) int64 { return s.BytesSize(length * s.PointerSize) }

// Aligned rounds the size of an object up. Even an empty one needs an address of its own.
func Aligned(size int64) int64 { return max(roundUp(size, Alignment), Alignment) }

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }
