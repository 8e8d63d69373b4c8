package layout

import (
	"slices"
	"sort"
)

// Range is the addresses from Start up to End.
type Range struct{ Start, End int64 }

// Ruler maps addresses to pixels along a bar. It is linear, except that it stretches where things would be too small to see.
type Ruler struct {
	Stretched bool
	addresses []int64
	pixels    []float64
}

// stretchShare is the most of a bar that stretching may take, so that large things still look large.
const stretchShare = 0.4

// NewRuler spreads a range over a width, and tries to give each of the things within it the wanted width.
func NewRuler(whole Range, width float64, things []Range, wanted float64) Ruler {
	r := Ruler{addresses: []int64{whole.Start, max(whole.End, whole.Start+1)}}
	scale := width / float64(r.addresses[1]-whole.Start)
	// What is nearly wide enough is left alone: an even scale is worth more than a label.
	things = slices.DeleteFunc(slices.Clone(things), func(t Range) bool {
		return t.End <= t.Start || t.Start < whole.Start || t.End > whole.End || float64(t.End-t.Start)*scale >= wanted/2
	})
	for _, thing := range things {
		r.addresses = append(r.addresses, thing.Start, thing.End)
	}
	slices.Sort(r.addresses)
	r.addresses = slices.Compact(r.addresses)

	// extra[i] is what the stretch from address i to the next needs beyond its fair share.
	extra, total := make([]float64, len(r.addresses)-1), 0.0
	for _, thing := range things {
		lack := wanted/float64(thing.End-thing.Start) - scale
		for i, _ := slices.BinarySearch(r.addresses, thing.Start); r.addresses[i] < thing.End; i++ {
			need := max(extra[i], lack*float64(r.addresses[i+1]-r.addresses[i]))
			total, extra[i] = total+need-extra[i], need
		}
	}
	granted := min(total, stretchShare*width)
	r.Stretched = granted > 0
	r.pixels = make([]float64, len(r.addresses))
	for i, need := range extra {
		r.pixels[i+1] = r.pixels[i] + float64(r.addresses[i+1]-r.addresses[i])*scale*(1-granted/width)
		if r.Stretched {
			r.pixels[i+1] += need * granted / total
		}
	}
	return r
}

// At gives the pixel of an address.
func (r Ruler) At(address int64) float64 {
	last := len(r.addresses) - 1
	address = min(max(address, r.addresses[0]), r.addresses[last])
	i := sort.Search(last-1, func(i int) bool { return r.addresses[i+1] >= address })
	share := float64(address-r.addresses[i]) / float64(r.addresses[i+1]-r.addresses[i])
	return r.pixels[i] + share*(r.pixels[i+1]-r.pixels[i])
}
