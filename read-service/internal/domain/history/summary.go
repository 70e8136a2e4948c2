package history

import (
	"cmp"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
)

const (
	// BlockSize is how many entries share a summary.
	BlockSize = 1024
	// SummaryVersion must rise with any change to which bits a text sets, since stored summaries outlive a release.
	SummaryVersion = 1

	summaryShift = 17 // a summary has this power of two of bits, which is 16 bytes for each entry
	longestGram  = 4  // in characters
	gramsProbed  = 16
	maskedWord   = "\x00" // starts the key of a masked word, and no text has it
)

// Block is a run of BlockSize entries. It is full, so it gains no more.
type Block struct {
	Account id.Account
	First   int64
	Last    id.Transaction // of its last entry, which tells it from a block that a restore has lost
}

// BlockStart returns the first sequence number of the run that an entry is in, when a history is cut into runs of a size.
func BlockStart(sequenceNo, size int64) int64 { return (sequenceNo-1)/size*size + 1 }

// Summary is a Bloom filter of the short runs of characters in a block's texts, and of its masked words.
// It can show that a search has no match in the block, and never that it has one. Its first bit is a byte's highest.
type Summary []byte

// Summarise returns the summary of entries, as their account's owner sees them.
func Summarise(entries []Entry) Summary {
	summary := make(Summary, 1<<summaryShift/8)
	add := func(key string) {
		for _, bit := range bitsOf(key) {
			summary[bit/8] |= 0x80 >> (bit % 8)
		}
	}
	for _, e := range entries {
		for _, text := range e.texts() {
			eachGram(fold(text), add)
		}
		for _, word := range e.maskedWords() {
			add(maskedWord + word)
		}
	}
	return summary
}

// eachGram visits every run of up to longestGram characters.
func eachGram(text string, visit func(string)) {
	var starts []int
	for start := range text {
		starts = append(starts, start)
	}
	starts = append(starts, len(text))
	for length := longestGram; length > 0; length-- { // the longest come first, since they rule out the most
		for i := range len(starts) - length {
			visit(text[starts[i]:starts[i+length]])
		}
	}
}

// bitsOf returns the three bits that stand for a key. The hash is FNV-1a, and then SplitMix64's last step.
func bitsOf(key string) [3]int {
	hash := uint64(14695981039346656037)
	for i := range len(key) {
		hash = (hash ^ uint64(key[i])) * 1099511628211
	}
	hash = (hash ^ hash>>30) * 0xbf58476d1ce4e5b9
	hash = (hash ^ hash>>27) * 0x94d049bb133111eb
	hash ^= hash >> 31
	const last = 1<<summaryShift - 1
	return [3]int{int(hash & last), int(hash >> summaryShift & last), int(hash >> (2 * summaryShift) & last)}
}

// Probe says which bits of a summary matter to a search. Each group is a way to match, and needs all of its bits.
type Probe [][]int

// Probe returns the probe of a text that is not empty.
func (t Text) Probe() Probe {
	var grams []string
	eachGram(t.folded, func(gram string) { grams = append(grams, gram) })
	// Any part of a long text may be the rare one, so the grams are taken from all along it.
	longest := max(len([]rune(t.folded))-longestGram+1, 1)
	var plain []int
	for i := range min(len(grams), gramsProbed) {
		bits := bitsOf(grams[max(i, i*(longest-1)/(gramsProbed-1))])
		plain = append(plain, bits[:]...)
	}
	probe := Probe{plain}
	if len(t.masks) > 0 {
		for _, word := range slices.MaxFunc(t.masks, func(a, b []string) int { return cmp.Compare(len(a[0]), len(b[0])) }) {
			if bits := bitsOf(maskedWord + word); len(t.masks) > 1 || showsALetter(word) {
				probe = append(probe, bits[:])
			}
		}
	}
	return probe
}

// Bits returns the bits to read.
func (p Probe) Bits() []int { return slices.Concat(p...) }

// MayMatch takes the values of those bits in a block's summary, and reports whether the block has to be read.
func (p Probe) MayMatch(values []bool) bool {
	for _, group := range p {
		if !slices.Contains(values[:len(group)], false) {
			return true
		}
		values = values[len(group):]
	}
	return false
}
