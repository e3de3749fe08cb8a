package store

// ForgetArchives leaves only what a new process would have.
func ForgetArchives() { indexes.Clear() }
