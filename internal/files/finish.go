package files

// Finish writes out all that is buffered, so that nothing but naming the file is left to [Commit]. It returns the path
// that the file will take, with links followed, or "" for a stream.
func (f *File) Finish() (target string, err error) { return f.target, f.finish() }
