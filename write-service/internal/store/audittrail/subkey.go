package audittrail

// KeyFor derives a key for another purpose from the trail's active key. That key is rotated,
// so check what was made with this one against all of KeysFor, and store nothing that needs it for long.
func (t Trail) KeyFor(purpose string) []byte { return t.keys.Issue().Derive(purpose) }

// KeysFor returns every key that KeyFor may have given any instance, and that has not been retired since.
func (t Trail) KeysFor(purpose string) (derived [][]byte) {
	for _, key := range t.keys.Ring().Accepted() {
		derived = append(derived, key.Derive(purpose))
	}
	return derived
}
