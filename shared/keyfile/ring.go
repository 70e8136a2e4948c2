package keyfile

import (
	"errors"
	"fmt"
	"slices"
)

// maxAccepted bounds the work that a bad signature causes, since each accepted key is tried on it.
const maxAccepted = 8

// Ring is all the keys that one file lists. Its methods return a new ring, and never change it.
type Ring struct {
	Step int   // how many changes it has had
	Keys []Key // the active one first
}

// RingOf returns a ring of one active key.
func RingOf(key Key) Ring { return Ring{Keys: []Key{key}} }

// Active returns the key in use.
func (r Ring) Active() Key { return r.Keys[0] }

// In returns the keys that are in any of some states, with the active one first.
func (r Ring) In(states ...State) []Key {
	return slices.DeleteFunc(slices.Clone(r.Keys), func(k Key) bool { return !slices.Contains(states, k.State) })
}

// Accepted returns the keys that are not retired, with the active one first.
func (r Ring) Accepted() []Key { return r.In(Active, Next, Previous) }

// Accepts reports whether a key is listed, and is not retired.
func (r Ring) Accepts(id string) bool {
	at := r.index(id)
	return at >= 0 && r.Keys[at].State != Retired
}

// Lists reports whether a key is listed, in any state.
func (r Ring) Lists(id string) bool { return r.index(id) >= 0 }

func (r Ring) index(id string) int {
	for i := range r.Keys {
		if r.Keys[i].ID == id {
			return i
		}
	}
	return -1
}

// Add returns the ring with a new key as its next.
func (r Ring) Add(key Key) (Ring, error) {
	switch waiting := r.In(Next); {
	case r.Lists(key.ID):
		return r, fmt.Errorf("the key %s has been added before", key)
	case len(waiting) > 0:
		return r, fmt.Errorf("the key %s has been added already: activate it, or retire it", waiting[0])
	case len(r.Accepted()) >= maxAccepted:
		return r, fmt.Errorf("%d keys are accepted, which is the most: retire the previous ones", maxAccepted)
	}
	key.State = Next
	return Ring{Step: r.Step + 1, Keys: slices.Insert(slices.Clone(r.Keys), 1, key)}, nil
}

// Activate returns the ring with another key in use. An empty id means the next key.
func (r Ring) Activate(id string) (Ring, error) {
	chosen, err := r.choose(id, Next)
	if err != nil {
		return r, err
	}
	keys, at := slices.Clone(r.Keys), r.index(chosen[0].ID)
	keys[0], keys[at] = keys[at], keys[0]
	keys[0].State, keys[at].State = Active, Previous
	return Ring{Step: r.Step + 1, Keys: keys}, nil
}

// Retirable returns the keys that Retire would retire.
func (r Ring) Retirable(id string) ([]Key, error) { return r.choose(id, Previous) }

// Retire returns the ring with a key retired. An empty id means every previous key.
// History up to last may still bear its signature.
func (r Ring) Retire(id string, last uint64) (Ring, error) {
	chosen, err := r.Retirable(id)
	if err != nil {
		return r, err
	}
	keys := slices.Clone(r.Keys)
	for _, key := range chosen {
		if key.State == Previous { // a key that was never used has signed nothing
			key.Last = last
		}
		key.State = Retired
		keys[r.index(key.ID)] = key
	}
	return Ring{Step: r.Step + 1, Keys: keys}, nil
}

// choose returns the key that has an id, or with no id those in a state. There is at least one.
func (r Ring) choose(id string, usual State) ([]Key, error) {
	switch at := r.index(id); {
	case id == "" && len(r.In(usual)) == 0:
		return nil, fmt.Errorf("there is no %s key: the steps are add, activate and retire, in that order", usual)
	case id == "":
		return r.In(usual), nil
	case at < 0:
		return nil, errors.New("no key has that id")
	case r.Keys[at].State == Active || r.Keys[at].State == Retired:
		return nil, fmt.Errorf("the key %s is %s", id, r.Keys[at].State)
	default:
		return r.Keys[at : at+1], nil
	}
}

// checkFollows fails if r cannot have come from an earlier ring by the steps of a rotation.
// It is then another bank's file, or an old copy, and what the earlier keys signed would be lost.
func (r Ring) checkFollows(earlier Ring) error {
	for _, key := range earlier.In(Active, Previous, Retired) {
		if !r.Lists(key.ID) {
			return fmt.Errorf("it lacks the %s key %s", key.State, key)
		}
		if key.State == Retired && r.Accepts(key.ID) {
			return fmt.Errorf("it brings back the retired key %s", key)
		}
	}
	return nil
}
