"""One reader for each transcript format. All of them write to a `Recorder`."""
