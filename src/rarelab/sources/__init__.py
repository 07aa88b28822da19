"""A file, a folder or a frame as batches of rows, and the writers."""
