"""Reading and writing the file formats of argodds. A format knows nothing of inference."""
