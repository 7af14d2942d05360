"""Bytes to typed rows, in column batches. Knows no cluster, store or cause."""
