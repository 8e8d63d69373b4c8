package exercise

import (
	"slices"

	"github.com/heaplab/gclab/gclab"
)

// allocate makes objects whose sizes are multiples of 8, from least to most.
func allocate(q *Question, lab *gclab.Lab, names []string, least, most int) {
	for _, name := range names {
		lab.Alloc(name, 8*q.Between(least/8, most/8))
	}
}

// some draws n of the names, and keeps them in order.
func some(q *Question, names []string, n int) []string {
	return slices.Sorted(slices.Values(q.Shuffle(names...)[:n]))
}

func algorithmPredictions(t translator) []Exercise {
	return []Exercise{{
		ID: "how-many-collections", topic: whyAndWhen,
		Title:     t("How many collections?", "会回收几次？"),
		statement: t("A loop makes nothing but garbage. Work out how often the collector runs.", "一个循环不断制造垃圾。算一算回收器会运行几次。"),
		Hints: []string{
			t("Making garbage starts no collection. A request that does not fit does.", "产生垃圾不会触发回收，放不下的分配请求才会。"),
			t("How many temporary objects fit beside the one that stays? The next one after those starts a collection, and is the first of the next batch.",
				"常驻对象旁边放得下几个临时对象？再下一个就会触发回收，并成为下一批的第一个。"),
		},
		Explanation: t("A collection runs when an allocation fails, and not before. The last batch of garbage is never collected, because nothing needs its room.",
			"分配失败时才会回收，不会提前。最后一批垃圾不会被回收，因为没有谁需要它们占的空间。"),
		Ask: func(q *Question) {
			size, batches := 8*q.Between(10, 25), q.Between(3, 9)
			lab := gclab.New(gclab.MarkSweep, gclab.HeapSize(1000))
			lab.Alloc("keep", q.Pick(200, 400))
			q.List(lab)
			turns := batches * (lab.Free() / size)
			q.Ask(t("Next, a loop runs lab.Alloc(\"tmp\", %d) and lab.Drop(\"tmp\"), %d times. How many collections are there?",
				"接着，一个循环把 lab.Alloc(\"tmp\", %d) 和 lab.Drop(\"tmp\") 执行 %d 遍。一共会发生几次回收？"), size, turns)
			q.IfAnswer(turns, t("Dropping a variable frees nothing and starts nothing.", "把变量置为 null 既不释放内存，也不触发回收。"))
			q.IfAnswer(batches, t("A heap that is full is not collected until one more request arrives.", "堆即使满了，也要等下一个分配请求到来才会回收。"))
			for range turns {
				lab.Alloc("tmp", size)
				lab.Drop("tmp")
			}
			q.ExpectNumber(lab.Totals().Collections)
		},
	}, {
		ID: "after-sliding", topic: algorithms,
		Title:     t("Where does it slide to?", "它会滑到哪里？"),
		statement: t("Mark-compact plans every object's new address before it moves any. Do the planning for one.", "标记-整理在移动任何对象之前，会先算好每个对象的新地址。请你来算其中一个。"),
		Hints: []string{
			t("The live objects keep their order, and end up with no gaps between them, starting at address 0.", "存活对象保持原有顺序，从地址 0 开始紧挨着排列。"),
			t("Add up the sizes of the live objects below it.", "把排在它前面的存活对象的大小加起来。"),
		},
		Explanation: t("An object's new address is the total size of the live objects below it. It slides down by exactly the garbage below it.",
			"对象的新地址，等于排在它前面的存活对象的总大小；它下滑的距离，正好是前面垃圾的总大小。"),
		Ask: func(q *Question) {
			names := variables(7)
			lab := gclab.New(gclab.MarkCompact)
			allocate(q, lab, names, 40, 136)
			lab.Drop(some(q, names[:5], q.Between(2, 3))...)
			asked := anyOf(q, names[5:])
			q.Show(lab, gclab.MemoryView)
			q.Ask(t("At what address does %s start after lab.GC()?", "执行 lab.GC() 之后，%s 的起始地址是多少？"), asked)
			q.IfAnswer(lab.Address(asked), t("That is where mark-sweep would leave it.", "标记-清除才会把它留在原地。"))
			lab.GC()
			q.ExpectNumber(lab.Address(asked))
			q.IfAnswer(lab.Address(asked)+lab.Size(asked), t("An object's address is where it starts, not where it ends.", "对象的地址是它的起点，而不是终点。"))
		},
	}, {
		ID: "copying-order", topic: algorithms,
		Title:     t("Who is copied first?", "谁先被复制？"),
		statement: t("A copying collector lays the survivors out in the order in which it finds them.", "复制算法按发现对象的先后顺序来摆放存活对象。"),
		Hints: []string{
			t("The root's object is copied first. Then the collector scans the copies in order, and each one's fields in order.", "最先复制根指向的对象。之后回收器按顺序扫描各个副本，每个副本的字段也按顺序扫描。"),
			t("That is breadth first: all of an object's children are copied before any grandchild.", "这是广度优先：一个对象的所有孩子都复制完，才轮到孙辈。"),
		},
		Explanation: t("To-space serves as a queue, so the search is breadth first. Where an object used to be plays no part, and garbage takes no turn.",
			"To 区充当队列，所以搜索是广度优先的。对象原来的位置无关紧要，垃圾也不占名次。"),
		Ask: func(q *Question) {
			n := letters(q, 8)
			lab := gclab.New(gclab.Copying)
			lab.Graph(arrow(n[7], n[2]) + "; " + arrow(n[1], n[3]+", "+n[4]) + "; " + arrow(n[0], n[1]+", "+n[2]) + "; " + arrow(n[2], n[5]) + "; " + arrow(n[3], n[6]))
			lab.Root(n[0], gclab.StackLocal)
			asked := n[q.Pick(2, 3, 5, 6)]
			q.Show(lab, gclab.GraphView)
			q.Ask(t("During lab.GC(), %s is copy number 1. Which number is %s?", "在 lab.GC() 过程中，%s 是第 1 个被复制的。%s 是第几个？"), n[0], asked)
			depthFirst := []string{n[0], n[1], n[3], n[6], n[4], n[2], n[5]}
			q.IfAnswer(1+slices.Index(depthFirst, asked), t("That is the depth-first order. This collector uses a queue, not recursion.", "这是深度优先的顺序。这个回收器用的是队列，而不是递归。"))
			lab.GC()
			q.ExpectNumber(1 + slices.Index(lab.Objects(), asked))
		},
	}, {
		ID: "bytes-copied", topic: survivalCost,
		Title:     t("What does copying cost?", "复制的代价是多少？"),
		statement: t("Add up the bill for a copying collector over several collections.", "算一算复制回收器在几次回收中的总账。"),
		Hints: []string{
			t("Garbage costs a copying collector nothing.", "对复制算法来说，垃圾不产生任何开销。"),
			t("An object is copied again at every collection that it survives.", "对象每熬过一次回收，就要再被复制一次。"),
		},
		Explanation: t("Copying pays for each survivor at each collection, and nothing for the dead. It is cheap where few survive, and wasteful for objects that live long.",
			"复制算法每次回收都要为每个存活对象付出代价，死去的对象则分文不花。存活者少时它很便宜，用在长寿对象上就很浪费。"),
		Ask: func(q *Question) {
			names := variables(5)
			lab := gclab.New(gclab.Copying)
			allocate(q, lab, names, 16, 96)
			dead := some(q, names, 3)
			lab.Drop(dead...)
			lab.GC()
			once := lab.Used()
			lab.GC()
			lab.Drop(anyOf(q, without(names, dead...)))
			lab.GC()
			q.List(lab)
			q.Ask(t("How many bytes do the three collections copy in all?", "这三次回收一共复制了多少字节？"))
			q.IfAnswer(once, t("A survivor is not copied just once.", "存活对象不是只复制一次。"))
			q.IfAnswer(3*once, t("Look at what happens before the last collection.", "看看最后一次回收之前发生了什么。"))
			q.ExpectSize(int(lab.Totals().Work.Copied))
		},
	}, {
		ID: "largest-hole", topic: fragmentation,
		Title:     t("The largest hole", "最大的空洞"),
		statement: t("After a sweep, what matters is not how much is free but how much is free in one piece.", "清除之后，要紧的不是空闲了多少，而是连续的空闲有多少。"),
		Hints: []string{
			t("Mark-sweep moves nothing. Each dead object leaves a hole where it was.", "标记-清除不移动对象。每个死去的对象都在原地留下一个空洞。"),
			t("Holes that touch become one. Do not forget the unused end of the heap.", "相邻的空洞会合并。别忘了堆末尾还没用过的那一段。"),
		},
		Explanation: t("Neighbouring holes coalesce, but a single live object keeps two apart. The largest hole, not the total, decides whether an allocation succeeds.",
			"相邻的空洞会合并，但只要隔着一个存活对象就合并不了。决定分配能否成功的是最大的空洞，而不是空闲总量。"),
		Ask: func(q *Question) {
			names := variables(8)
			lab := gclab.New(gclab.MarkSweep)
			allocate(q, lab, names, 104, 128)
			pair := q.Between(0, 2)
			lab.Drop(names[pair], names[pair+1], names[q.Between(5, 7)])
			q.Show(lab, gclab.MemoryView)
			q.Ask(t("The heap has 1024 bytes. After lab.GC(), how large is the largest object that fits?", "堆共有 1024 字节。执行 lab.GC() 之后，最大能放下多大的对象？"))
			q.IfAnswer(max(lab.Size(names[pair]), lab.Size(names[pair+1])), t("Holes that touch are merged.", "相邻的空洞会被合并。"))
			lab.GC()
			q.IfAnswer(lab.Free(), t("That many bytes are free, but an object needs them in one piece.", "空闲的确有这么多，但对象需要的是连续的空间。"))
			q.ExpectSize(lab.LargestHole())
		},
	}}
}
