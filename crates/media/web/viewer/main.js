// The viewer's entry point.
